"""The flags that `crawl` and `build` share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tapatlas.cli.project_options import current_project
from tapatlas.cli.run_options import AdbFlag, BrowserFlag, StorageStateFlag, TrustFlag, labelled, with_flags

if TYPE_CHECKING:
    from schemas.config import CrawlConfig
    from schemas.project import Project


def with_crawl_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give the command these flags, and hand them to it as `options`, for `crawl_settings`."""
    return with_flags(command, _flags, lambda given: given | {"inputs": labelled(given["inputs"] or [])})


def crawl_settings(options: dict[str, Any]) -> tuple["CrawlConfig", "Project | None"]:
    """Return the crawl's settings, and the folder's project if it has supplied some. `--config` takes its place."""
    from tapatlas.project import crawl_values
    from tapatlas.settings import load_config

    given = {name: value for name, value in options.items() if value is not False}
    config = given.pop("config")
    project = None if config else current_project(given["package"], given["url"])
    return load_config(config, base=crawl_values(project) if project else None, **given), project


def _flags(
    package: Annotated[str | None, typer.Option("--package", "-p", help="The Android app.")] = None,
    url: Annotated[str | None, typer.Option(help="A web app's start page, in place of --package.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The dump folder.  [default: dump]")] = None,
    devices: Annotated[
        list[str] | None, typer.Option("--device", help="A phone's serial. Repeat it to share the work.")
    ] = None,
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
        list[str] | None,
        typer.Option(
            metavar="change|destroy|create",
            help="Also tap what changes or destroys data; with create, make records and edit and delete only those.",
        ),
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
    deep_links: Annotated[
        list[str] | None, typer.Option("--deep-link", metavar="URL", help="Another place to start from.")
    ] = None,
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
    adb_path: AdbFlag = None,
    viewport: Annotated[
        str | None, typer.Option(metavar="WxH", help="The browser's size; a phone's by default.")
    ] = None,
    storage_state: StorageStateFlag = None,
    browser: BrowserFlag = None,
    browsers: Annotated[
        int | None, typer.Option(min=1, help="How many browsers share a site.  [default: one for each core, up to 4]")
    ] = None,
    trust_certificate: TrustFlag = False,
) -> None:
    """Only its signature is used."""
