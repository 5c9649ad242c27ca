from pathlib import Path
from typing import Annotated

import typer

from tapatlas.cli.run_options import labelled


def crawl(
    package: Annotated[str | None, typer.Option("--package", "-p", help="The Android app.")] = None,
    url: Annotated[str | None, typer.Option(help="A web app's start page, in place of --package.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The dump folder.  [default: dump]")] = None,
    device: Annotated[list[str] | None, typer.Option(help="A phone's serial. Repeat it to share the work.")] = None,
    all_devices: Annotated[bool, typer.Option("--all-devices", help="Use every phone that is online.")] = False,
    inputs: Annotated[
        list[str] | None,
        typer.Option("--input", metavar="LABEL=VALUE", help="What to type into a field. VALUE may be env:NAME."),
    ] = None,
    avoid: Annotated[list[str] | None, typer.Option(metavar="TARGET", help="Never tap this, as text=Archive.")] = None,
    allow: Annotated[list[str] | None, typer.Option(metavar="TARGET", help="Tap this despite the guard.")] = None,
    drop_avoid: Annotated[
        list[str] | None, typer.Option(metavar="RULE", help="Drop an --avoid or --exclude that the dump remembers.")
    ] = None,
    may: Annotated[
        str | None,
        typer.Option(metavar="change|destroy", help="Also tap what changes, or destroys, data. Last of all."),
    ] = None,
    include: Annotated[
        list[str] | None, typer.Option(metavar="PATH", help="Follow only links under this path.")
    ] = None,
    exclude: Annotated[list[str] | None, typer.Option(metavar="PATH", help="Follow no link under this path.")] = None,
    apk: Annotated[Path | None, typer.Option(metavar="FILE", help="The app's package; by default the phone's.")] = None,
    start_activities: Annotated[
        bool, typer.Option("--start-activities", help="Also start the exported activities that no tap reached.")
    ] = False,
    baseline: Annotated[
        Path | None, typer.Option(metavar="DUMP", help="An earlier crawl, whose pages keep their ids and names.")
    ] = None,
    vocabulary: Annotated[list[Path] | None, typer.Option(help="A TOML file of words for another language.")] = None,
    setup: Annotated[Path | None, typer.Option(metavar="SCENARIO", help="A scripted sign-in.")] = None,
    deep_link: Annotated[list[str] | None, typer.Option(metavar="URL", help="Another place to start from.")] = None,
    max_pages: Annotated[int | None, typer.Option(help="[default: 500]")] = None,
    max_depth: Annotated[int | None, typer.Option(help="Taps from the start page.  [default: 12]")] = None,
    max_scrolls: Annotated[int | None, typer.Option(help="For each page.  [default: 10]")] = None,
    max_minutes: Annotated[float | None, typer.Option(help="For this run.  [default: 120]")] = None,
    manual: Annotated[bool, typer.Option("--manual", help="Move by hand; press Enter to capture a page.")] = False,
    allow_pm_clear: Annotated[
        bool, typer.Option("--allow-pm-clear", help="Clear the app's data where nothing else gets back to a page.")
    ] = False,
    fresh: Annotated[bool, typer.Option("--fresh", help="Move the old dump aside and start again.")] = False,
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="These options, in TOML.")] = None,
    adb_path: Annotated[str | None, typer.Option(help="The adb program, if it is not on the PATH.")] = None,
    viewport: Annotated[
        str | None, typer.Option(metavar="WxH", help="The browser's size; a phone's by default.")
    ] = None,
    storage_state: Annotated[Path | None, typer.Option(help="A signed-in Playwright storage state.")] = None,
    browser: Annotated[str | None, typer.Option(help="The Chromium or Chrome program.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")] = False,
    skip_same_activity: Annotated[bool, typer.Option("--skip-same-activity", hidden=True)] = False,
) -> None:
    """Crawl an app into a dump folder. The same command again resumes.

    \b
    Example:
      tapatlas crawl --package com.example.shop --input 'Password=env:SHOP_PASSWORD'
    """
    from tapatlas.cli.crawl_session import crawl_with_display
    from tapatlas.settings import load_config

    settings = load_config(
        config,
        package=package,
        url=url,
        output=output,
        devices=device,
        all_devices=all_devices or None,
        inputs=labelled(inputs or []),
        avoid=avoid,
        allow=allow,
        drop_avoid=drop_avoid,
        may=may,
        include=include,
        exclude=exclude,
        apk=apk,
        start_activities=start_activities or None,
        baseline=baseline,
        vocabulary=vocabulary,
        setup=setup,
        deep_links=deep_link,
        max_pages=max_pages,
        max_depth=max_depth,
        max_scrolls=max_scrolls,
        max_minutes=max_minutes,
        manual=manual or None,
        allow_pm_clear=allow_pm_clear or None,
        fresh=fresh or None,
        adb_path=adb_path,
        viewport=viewport,
        storage_state=storage_state,
        browser=browser,
    )
    raise typer.Exit(crawl_with_display(settings, as_json))
