"""`tapatlas generate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tapatlas.cli.project_options import current_project, dump_of, rules_of
from tapatlas.cli.run_options import MayFlag
from tapatlas.cli.terminal import note, say, say_json
from tapatlas.wording import command_line, counted

if TYPE_CHECKING:
    from tapatlas.generating import Generation


def generate(
    dump: Annotated[Path | None, typer.Argument(metavar="DUMP", help="The folder that a crawl wrote.")] = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="DIR", help="The folder for the suite.  [default: suite]")
    ] = None,
    cover: Annotated[
        str,
        typer.Option("--cover", metavar="pages|flows", help="A scenario for each page, or a few that walk every flow."),
    ] = "pages",
    format_name: Annotated[
        str,
        typer.Option(
            "--format", metavar="NAME", help="tapatlas, visor, maestro, pytest, playwright, markdown or hometrans."
        ),
    ] = "tapatlas",
    requirements: Annotated[
        Path | None,
        typer.Option("--requirements", metavar="FILE", help="Also write a test case for each of its scenes."),
    ] = None,
    app_name: Annotated[str | None, typer.Option(help="What the hometrans format calls the app.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite files that were edited.")] = False,
    may: MayFlag = None,
    allow: Annotated[
        list[str] | None, typer.Option("--allow", metavar="TARGET", help="Write taps on this control in any case.")
    ] = None,
    vocabulary: Annotated[
        list[Path] | None, typer.Option("--vocabulary", metavar="FILE", help="More words for the app's language.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")] = False,
) -> None:
    """Write a regression suite from a crawl, and notes on what a person must check.

    Each page's scenario checks the page's fixed content and taps its harmless controls. A file that you have edited
    is kept, unless you give --force.

    \b
    Examples:
      tapatlas generate dump --out suite
      tapatlas generate dump --out flows --cover flows --format maestro
      tapatlas generate dump --out cases --requirements req.md --format hometrans
    """
    from tapatlas import generating

    project = current_project()
    dump, out = dump_of(dump, project, "generate"), out or (project.suite if project else Path("suite"))
    done = generating.generate(
        dump,
        out,
        cover=cover,
        format=format_name,
        requirements=requirements or (project.requirements if project else None),
        glossary=project.glossary if project else None,
        app_name=app_name,
        force=force,
        may=may or (),
        allow=[*rules_of(project), *(allow or ())],
        vocabulary=[*rules_of(project, "vocabulary"), *(vocabulary or ())],
    )
    _warn(done)
    if as_json:
        say_json({key: _as_json(value) for key, value in vars(done).items()})
    else:
        _sum_up(done, format_name, dump, out)


def _as_json(value: object) -> object:
    return list(map(str, value)) if isinstance(value, tuple) else str(value) if isinstance(value, Path) else value


def _warn(done: "Generation") -> None:
    if done.kept:
        note(*(f"warning: {path} was edited, so it is kept as it is." for path in done.kept))
        note("--force overwrites edited files; it deletes none.")
    if done.not_renewed:
        names = ", ".join(path.name for path in done.not_renewed[:5]) + (", ..." if len(done.not_renewed) > 5 else "")
        note(
            f"warning: {counted(len(done.not_renewed), 'earlier scenario')} stayed unchanged, because this crawl was "
            f"cut short or did not reach the page: {names}",
            "Crawl further and generate again, or delete the files of pages that you know are gone.",
        )


def _sum_up(done: "Generation", format_name: str, dump: Path, out: Path) -> None:
    from testgen.formats import FORMATS

    form = FORMATS.get(format_name)
    holds = f"{out} has {counted(len(done.scenarios), 'scenario')}" if form else f"Wrote {done.scenarios[0]}"
    say(f"{holds}. Read {done.review_notes} before you rely on {'them' if form else 'it'}.")
    if done.cases:
        ready = done.cases - done.skipped - done.commits
        states = f"{ready} ready, {done.skipped} skipped" + (f", {done.commits} that commit" if done.commits else "")
        say(f"The requirements give {counted(done.cases, 'case')}: {states}.")
    if done.unmet:
        say(f"{counted(done.unmet, 'case')} should fail today, since the map does not have what is expected.")
    if done.cases and form and format_name != "tapatlas":
        note(f"warning: the {format_name} format cannot hold them. Generate them in the tapatlas or hometrans format.")
    if done.left_out:
        say(f"Left out {counted(done.left_out, 'scenario')} that the {format_name} format cannot express.")
    if done.removed:
        say(f"Removed {counted(len(done.removed), 'file')} for pages, flows or scenes that are gone.")
    if done.journeys:
        say(f"To run the {counted(done.journeys, 'journey')}, give --may create, since journeys make records.")
    if form and (usage := form.usage) and done.scenarios:
        blanks = {"folder": out, "first": done.scenarios[0], "dump": dump, "package": done.package}
        say(f"Next: {command_line(*(word.format_map(blanks) for word in usage.split()))}")
