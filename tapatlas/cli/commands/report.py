"""`tapatlas report`."""

from pathlib import Path
from typing import Annotated

import typer

from tapatlas.cli import terminal
from tapatlas.cli.project_options import current_project, dump_of


def report(
    dump: Annotated[Path | None, typer.Argument(metavar="DUMP", help="The folder that a crawl wrote.")] = None,
    out: Annotated[
        str | None, typer.Option("--out", metavar="FILE", help="Where to write; by default DUMP/report.html.")
    ] = None,
    show: Annotated[bool, typer.Option("--open", help="Open it in the browser.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report's path as JSON.")] = False,
) -> None:
    """Draw a dump's map as one HTML page.

    The page holds its own pictures and needs no network. HomeTrans dumps work too.

    \b
    Example:
      tapatlas report dump --open
    """
    import webbrowser

    from tapatlas.report import write_report

    path = write_report(dump or dump_of(None, current_project(), "report"), out)
    if as_json:
        terminal.say_json({"path": str(path)})
    else:
        terminal.say(f"Wrote {path}")
    if show and not webbrowser.open(path.resolve().as_uri()):
        terminal.note("warning: No browser was found. Open the file yourself.")
