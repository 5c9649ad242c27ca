from pathlib import Path
from typing import Annotated, Any

import typer

from schemas.errors import InputError
from tapatlas.cli.project_options import current_project, with_project
from tapatlas.cli.run_options import with_run_options
from tapatlas.cli.terminal import note, say, say_json


@with_run_options
def run(
    scenarios: Annotated[
        list[Path] | None,
        typer.Argument(metavar="SCENARIO...", help="Files, or folders of them. By default, tapatlas.toml's suite."),
    ] = None,
    update: Annotated[
        bool, typer.Option("--update", help="Accept all that can be accepted, and run those scenarios again.")
    ] = False,
    tags: Annotated[
        list[str] | None, typer.Option("--tag", metavar="TAG", help="Run only those with this tag.")
    ] = None,
    exclude_tags: Annotated[
        list[str] | None, typer.Option("--exclude-tag", metavar="TAG", help="Leave out those with this tag.")
    ] = None,
    retries: Annotated[int, typer.Option(min=0, help="Try a failed scenario again. If it passes, it is flaky.")] = 0,
    last_failed: Annotated[bool, typer.Option("--last-failed", help="Run only what failed in the latest run.")] = False,
    shard: Annotated[str | None, typer.Option(metavar="1/4", help="Run this machine's share of the suite.")] = None,
    browsers: Annotated[
        int | None, typer.Option(min=1, max=32, help="How many run at once. For a generated suite, one for each core.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    *,
    options: dict[str, Any],
) -> None:
    """Run scenarios, healing their selectors where the app has changed.

    \b
    Examples:
      tapatlas run login.yaml --package com.example.shop --input password=env:SHOP_PASSWORD
      tapatlas run suite/ --tag journey --may create --retries 1
      tapatlas run suite/ --map dump --device emulator-5554 --device emulator-5556
    """
    from tapatlas import accepting, running
    from tapatlas.cli.run_summary import acceptance_lines, exit_status, run_lines, suite_lines

    project = current_project(options["package"], options["url"])
    scenarios = scenarios or ([project.suite] if project else None)
    if not scenarios:
        raise InputError("No scenario was given.", "Name a file or a folder, as in: tapatlas run suite")
    show = note if as_json else say
    options = with_project(options, project, scenarios) | {
        "tags": tags or (),
        "exclude_tags": exclude_tags or (),
        "retries": retries,
        "last_failed": last_failed,
        "shard": shard,
        "browsers": browsers,
        "on_result": lambda result: show(*run_lines(result)),
    }
    if update:
        suite, accepted = accepting.update(scenarios, **options)
        show(*acceptance_lines(accepted, says_refused=False))
    else:
        suite = running.run_suite(scenarios, **options)
    show(*suite_lines(suite))
    if as_json:
        one_file = len(scenarios) == 1 and not scenarios[0].is_dir() and bool(suite.runs)
        say_json((suite.runs[0] if one_file else suite).model_dump(mode="json"))
    raise typer.Exit(exit_status(suite.runs))
