"""`tapatlas accept`."""

from pathlib import Path
from typing import Annotated

import typer

from schemas.errors import InputError
from tapatlas.cli.terminal import say, say_json


def accept(
    results: Annotated[
        Path, typer.Argument(metavar="RESULTS", help="A run's folder. By default, the latest run in artifacts.")
    ] = Path("artifacts"),
    more: Annotated[list[str] | None, typer.Argument(metavar="", hidden=True)] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="ID...", help="Accept only these causes, by the ids that the run gave.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the changes as JSON.")] = False,
) -> None:
    """Write the changes that a run found into its scenario files.

    Rewordings, moves, and controls that are gone or disabled can be accepted. A crash, a dead control, a wrong page
    and a value that was not stored never are. Comments and order are kept.

    \b
    Examples:
      tapatlas accept
      tapatlas accept artifacts/suite_20260105-101500_3fa2c1 --only reworded-5d41aa gone-09c2f7
    """
    from tapatlas import accepting
    from tapatlas.cli.run_summary import acceptance_json, acceptance_lines

    if more and not only:
        raise InputError(f"Expected one folder of results, but got {more[0]} too.", "Put --only before ids.")
    done = accepting.accept(results, [*(only or ()), *(more or ())])
    if as_json:
        say_json(acceptance_json(done))
    else:
        say(*acceptance_lines(done))
