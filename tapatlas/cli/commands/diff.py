"""`tapatlas diff`."""

from pathlib import Path
from typing import Annotated

import typer

from schemas.errors import InputError
from tapatlas.cli.terminal import note, say, say_json

_CHANGES = ("added", "removed", "reworded", "dead", "crash")
_GATES = {"any": _CHANGES, "not-reached": ("not_reached",), **{name: (name,) for name in _CHANGES}}


def diff(
    old: Annotated[Path, typer.Argument(metavar="OLD", help="The dump of the earlier crawl.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="The dump of the later crawl.")],
    fail_on: Annotated[
        list[str] | None,
        typer.Option(
            "--fail-on",
            metavar="KIND,...",
            help="Exit with status 1 on added, removed, reworded, dead, crash, any (of those five) or not-reached.",
        ),
    ] = None,
    html: Annotated[
        Path | None, typer.Option("--html", metavar="FILE", help="Also write a page with the screenshots side by side.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Show what changed between two crawls: pages, controls, flows and crashes.

    What a crawl did not get to is "not reached", never "removed".

    \b
    Example:
      tapatlas diff dump-1.4 dump-1.5 --html diff.html --fail-on removed,dead,crash
    """
    gates = _gates(fail_on or [])
    from tapatlas import diffing
    from testgen.diff.text import diff_lines

    result = diffing.diff(old, new)
    if html:
        from tapatlas.report import write_diff_report

        note(f"Wrote {write_diff_report(result, html)}")
    if as_json:
        say_json(result.model_dump(mode="json"))
    else:
        say(*diff_lines(result))
    if failed := [change for change in result.counts if change in gates]:
        note(f"Failed on: {', '.join(change.replace('_', '-') for change in failed)}")
        raise typer.Exit(1)


def _gates(given: list[str]) -> set[str]:
    names = [name.strip().replace("_", "-") for value in given for name in value.split(",")]
    if unknown := [name for name in names if name not in _GATES]:
        raise InputError(f"--fail-on cannot be {unknown[0]!r}.", f"Use any of: {', '.join(_GATES)}.")
    return {change for name in names for change in _GATES[name]}
