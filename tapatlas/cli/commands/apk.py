from pathlib import Path
from typing import Annotated

import typer

from tapatlas.cli.terminal import say, say_json


def apk(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An APK, or a folder or archive of split APKs.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print it as JSON.")] = False,
) -> None:
    """Show an APK's activities, deep links and languages. Needs the `apk` extra.

    \b
    Example:
      tapatlas apk app-release.apk
    """
    from device.apk import read_apk
    from tapatlas.cli import apk_summary

    package = read_apk(file)
    if as_json:
        say_json(apk_summary.document(package))
    else:
        say(*apk_summary.lines(package))
