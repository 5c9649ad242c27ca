from pathlib import Path
from typing import Annotated, Any

import typer

from tapatlas.cli.run_options import with_run_options
from tapatlas.cli.terminal import note, say, say_json


@with_run_options
def run(
    scenarios: Annotated[list[Path], typer.Argument(metavar="SCENARIO...", help="Files, or folders of them.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    *,
    options: dict[str, Any],
) -> None:
    """Run scenarios, healing their selectors where the app has changed.

    \b
    Examples:
      tapatlas run login.yaml --package com.example.shop --input password=env:SHOP_PASSWORD
      tapatlas run suite/ --map dump --device emulator-5554 --device emulator-5556
    """
    from tapatlas.cli.run_summary import exit_status, run_lines, suite_lines
    from tapatlas.running import run_suite

    show = note if as_json else say
    suite = run_suite(scenarios, **options, on_result=lambda result: show(*run_lines(result)))
    show(*suite_lines(suite))
    if as_json:
        one_file = len(scenarios) == 1 and not scenarios[0].is_dir()
        say_json((suite.runs[0] if one_file else suite).model_dump(mode="json"))
    raise typer.Exit(exit_status(suite.runs))
