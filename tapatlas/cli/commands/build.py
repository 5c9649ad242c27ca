"""`tapatlas build`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tapatlas.cli.crawl_options import crawl_settings, with_crawl_options


@with_crawl_options
def build(
    suite: Annotated[Path | None, typer.Option(metavar="DIR", help="The suite's folder.  [default: suite]")] = None,
    requirements: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a scenario for each of its scenes.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")] = False,
    *,
    options: dict[str, Any],
) -> None:
    """Make a suite that passes on an app: crawl, convert, generate, and prove each scenario on the live app.

    It writes tapatlas.toml, dump/ and suite/ in the current folder. After Ctrl-C the same command goes on. On the
    app's next release it crawls afresh, keeps file names and your edits, and shows what has changed.

    \b
    Examples:
      tapatlas build --package com.example.shop
      tapatlas build --url http://localhost:8000/admin/ --input Username=ada --input Password=env:PW --may create
    """
    from tapatlas.cli.build_session import build_with_display

    settings, project = crawl_settings(options)
    suite = suite or (project.suite if project else Path("suite"))
    requirements = requirements or (project.requirements if project else None)
    raise typer.Exit(build_with_display(settings, suite, requirements, project.glossary if project else {}, as_json))
