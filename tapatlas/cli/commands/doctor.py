"""`tapatlas doctor`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from schemas.errors import DeviceError
from tapatlas.cli.terminal import note, say, say_json
from tapatlas.wording import command_line

if TYPE_CHECKING:
    from tapatlas.checkup import Checkup


def doctor(
    device: Annotated[
        str | None, typer.Option("--device", metavar="SERIAL", help="The phone to check, if several are connected.")
    ] = None,
    package: Annotated[
        str | None, typer.Option("--package", "-p", metavar="NAME", help="Also check that this app can be started.")
    ] = None,
    adb_path: Annotated[
        str | None, typer.Option("--adb-path", metavar="FILE", help="The adb program, if it is not on the PATH.")
    ] = None,
    self_test: Annotated[
        bool,
        typer.Option(
            "--self-test",
            help="Also try the driver on the phone's Settings app, in about a minute. It changes no setting, "
            "and prints a table without personal data for a bug report.",
        ),
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Check adb and the phone, time a dump, and list the installed apps.

    Exits with status 3 if a check fails.

    \b
    Example:
      tapatlas doctor --package com.example.app
    """
    from tapatlas import checkup

    if self_test and not as_json:
        note("Testing on the Settings app, which takes about a minute. Do not touch the phone.")
    found = (checkup.self_test if self_test else checkup.check_up)(device, package, adb_path)
    if as_json:
        say_json({"version": checkup.REPORT_VERSION, "ok": found.ok, **asdict(found)})
    else:
        say(*_lines(found, package, None if self_test else device))
    if not found.ok:
        raise typer.Exit(DeviceError.exit_status)


def _lines(found: "Checkup", package: str | None, device: str | None) -> list[str]:
    lines = ["Installed apps:", *(f"  {name}" for name in found.apps), ""] if found.apps else []
    for check in found.checks:
        lines.append(f"{'ok' if check.ok else 'FAILED':7} {check.name:11} {check.detail}")
        if check.next_step:
            lines.append(f"{'':19} {check.next_step}")
    if found.ok:
        example = package or (found.app_in_front if found.app_in_front in found.apps else "NAME")
        chosen = ["--device", device] if device else []
        lines += ["", f"Ready. Next: {command_line('tapatlas', 'build', '--package', example, *chosen)}"]
    return lines
