"""`tapatlas demo`."""

from pathlib import Path
from typing import Annotated

import typer


def demo(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="A new folder, or that of an earlier demo.")
    ] = Path("tapatlas-demo"),
) -> None:
    """See it all on a virtual phone, in about two minutes.

    It crawls a small app, converts the dump, generates a suite and runs it, and then runs that suite on the app's
    next release. It needs no phone, no adb and no network.

    \b
    Example:
      tapatlas demo --output tapatlas-demo
    """
    from tapatlas.cli.demo_session import narrate_demo

    raise typer.Exit(narrate_demo(output))
