"""`tapatlas diff`."""

from pathlib import Path
from typing import Annotated

import typer

from schemas.errors import InputError
from tapatlas.cli.project_options import current_project, rules_of
from tapatlas.cli.terminal import note, say, say_json

_CHANGES = ("added", "removed", "reworded", "dead", "crash")
_GATES = {"any": (*_CHANGES, "partial"), "not-reached": ("not_reached",), **{name: (name,) for name in _CHANGES}}


def diff(
    old: Annotated[Path, typer.Argument(metavar="OLD", help="The dump of the earlier crawl.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="The dump of the later crawl.")],
    fail_on: Annotated[
        list[str] | None,
        typer.Option(
            "--fail-on",
            metavar="KIND,...",
            help="Exit with status 1 on added, removed, reworded, dead, crash, not-reached, or any: the first five, "
            "and a new crawl that missed pages or was cut short of what the old one saw.",
        ),
    ] = None,
    html: Annotated[
        str | None, typer.Option("--html", metavar="FILE", help="Also write a page with the screenshots side by side.")
    ] = None,
    vocabulary: Annotated[
        list[Path] | None, typer.Option("--vocabulary", metavar="FILE", help="More words for the app's language.")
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
    vocabulary = [*rules_of(current_project(), "vocabulary"), *(vocabulary or ())]
    from schemas.outputs import REPORT, output_file
    from tapatlas import diffing
    from testgen.diff.text import diff_lines

    report = output_file(html, REPORT, "--html") if html else None
    result = diffing.diff(old, new, vocabulary=vocabulary or ())
    if report:
        from tapatlas.report import write_diff_report

        note(f"Wrote {write_diff_report(result, report)}")
    if as_json:
        say_json(result.model_dump(mode="json"))
    else:
        say(*diff_lines(result))
    missed = sum(page.change == "not_reached" for page in result.pages)
    if partial := bool(missed) or ("not_reached" in result.counts and not result.new.complete):
        reached = f"{result.old.pages - missed} of the old crawl's {result.old.pages} pages"
        note(f"warning: the comparison is partial. The new crawl did not get to everything; it covers {reached}.")
    gates |= {"not_reached"} if partial and "partial" in gates else set()
    if failed := [change for change in result.counts if change in gates]:
        note(f"Failed on: {', '.join(change.replace('_', '-') for change in failed)}")
        raise typer.Exit(1)


def _gates(given: list[str]) -> set[str]:
    names = [name.strip().replace("_", "-") for value in given for name in value.split(",")]
    if unknown := [name for name in names if name not in _GATES]:
        raise InputError(f"--fail-on cannot be {unknown[0]!r}.", f"Use any of: {', '.join(_GATES)}.")
    return {change for name in names for change in _GATES[name]}
