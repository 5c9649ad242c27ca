"""`tapatlas crawl`."""

from typing import Annotated, Any

import typer

from tapatlas.cli.crawl_options import crawl_settings, with_crawl_options


@with_crawl_options
def crawl(
    as_json: Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")] = False,
    skip_same_activity: Annotated[bool, typer.Option("--skip-same-activity", hidden=True)] = False,
    *,
    options: dict[str, Any],
) -> None:
    """Crawl an app into a dump folder. The same command again resumes.

    \b
    Example:
      tapatlas crawl --package com.example.shop --input 'Password=env:SHOP_PASSWORD'
    """
    from tapatlas.cli.crawl_session import crawl_with_display

    raise typer.Exit(crawl_with_display(crawl_settings(options)[0], as_json))
