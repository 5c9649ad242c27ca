"""`tapatlas path`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from schemas.errors import InputError
from tapatlas.cli.project_options import current_project, rules_of
from tapatlas.cli.run_options import VocabularyFlag
from tapatlas.cli.terminal import note, say, say_json

_MAX_SHOWN = 10
_ACCOUNTS = {"signed_in": "  Sign in first.", "signed_out": "  The app must be signed out."}


def path(
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="[DUMP] WORDS",
            help="The folder that a crawl wrote, unless it is tapatlas.toml's. Then text, pinyin, or a page's id.",
        ),
    ],
    scenario: Annotated[bool, typer.Option("--scenario", help="Print the way as a scenario for `run`.")] = False,
    may: Annotated[
        Literal["open", "change", "destroy"], typer.Option(help="Also take the taps that it unlocks.")
    ] = "open",
    allow: Annotated[list[str] | None, typer.Option(metavar="RULE", help="Also tap this control.")] = None,
    vocabulary: VocabularyFlag = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the ways as JSON.")] = False,
) -> None:
    """Show the shortest way to the page or the control that has these words.

    It lists each that fits, and exits with 1 when none does.

    \b
    Examples:
      tapatlas path dump Dark mode
      tapatlas path dump shezhi --json
      tapatlas path dump p0017 --scenario
    """
    from tapatlas.asking import open_map

    if scenario and as_json:
        raise InputError("--scenario and --json cannot both be printed.", "Give one of them.")
    project = current_project()
    dump, *words = [str(project.output), *words] if project and not Path(words[0]).exists() else words
    wanted = " ".join(words)
    if not wanted:
        raise InputError("No words were given.", f"Name a page or a control, as in: tapatlas path {dump} Settings")
    rules, files = [*rules_of(project), *(allow or ())], [*rules_of(project, "vocabulary"), *(vocabulary or ())]
    guide = open_map(dump, may=may, allow=rules, vocabulary=files)
    found = guide.path_data(wanted)
    if as_json:
        say_json(found)
    elif not found["total"]:
        offer = f" Did you mean “{found['nearest']}”?" if "nearest" in found else ""
        note(f"The map has nothing like “{wanted}”.{offer}")
    elif scenario:
        route = guide.path(wanted if found["total"] == 1 else guide.page_id(wanted))[0]
        say(*guide.scenario(route).rstrip("\n").split("\n"))
    else:
        say(*_listing(wanted, found["routes"]))
    raise typer.Exit(0 if found["total"] else 1)


def _listing(wanted: str, routes: list[dict[str, Any]]) -> Iterator[str]:
    if len(routes) > 1:
        yield f"{len(routes)} fit “{wanted}”."
    for route in routes[:_MAX_SHOWN]:
        if len(routes) > 1:
            yield ""
        yield from _lines(route)
    if len(routes) > _MAX_SHOWN:
        yield ""
        yield "Give more words, or --json, for the rest."


def _lines(route: dict[str, Any]) -> Iterator[str]:
    page = f"{route['page']} {route['name']}"
    opens = f", which opens {route['opens']}" if "opens" in route else ""
    yield page if route["kind"] == "page" else f"The {route['kind']} “{route['words']}” on {page}{opens}"
    if route["steps"] is None:
        yield "  The map has no way to it that the guard allows."
        return
    if "account" in route:
        yield _ACCOUNTS[route["account"]]
    for number, step in enumerate(route["steps"], 1):
        words = f" “{step['words']}”" if "words" in step else ""
        condition = ", if it shows" if "optional" in step else ""
        yield f"  {number}. {step['do']}{words}{condition}"
    if "effect" in route:
        yield f"  “{route['words']}” is then on the screen. Its effect: {route['effect']}."
