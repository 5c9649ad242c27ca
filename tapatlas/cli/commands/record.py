"""`tapatlas record`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tapatlas.cli.project_options import current_project, with_project
from tapatlas.cli.run_options import AdbFlag, BrowserFlag, StorageStateFlag, TrustFlag, VocabularyFlag, labelled
from tapatlas.cli.terminal import note, say


def record(
    package: Annotated[str | None, typer.Option("--package", "-p", help="The Android app.")] = None,
    url: Annotated[str | None, typer.Option(help="A web app's start page.")] = None,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where the test is saved.")] = Path(
        "recorded/test.yaml"
    ),
    map: Annotated[Path | None, typer.Option(metavar="DUMP", help="A crawl, whose pages one can go to.")] = None,
    dump: Annotated[Path | None, typer.Option(help="Where captured pages go.  [default: the map, or dump]")] = None,
    device: Annotated[str | None, typer.Option(metavar="SERIAL", help="The phone, if there are several.")] = None,
    inputs: Annotated[
        list[str] | None, typer.Option("--input", metavar="NAME=VALUE", help="Fills {{NAME}}. VALUE may be env:NAME.")
    ] = None,
    setup: Annotated[Path | None, typer.Option(metavar="SCENARIO", help="Signs in first.")] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The page's port. By default any free one.")] = 0,
    opens: Annotated[bool, typer.Option("--open/--no-open", help="Open the page in your browser.")] = True,
    vocabulary: VocabularyFlag = None,
    viewport: Annotated[str | None, typer.Option(metavar="WxH", help="The browser's size.")] = None,
    storage_state: StorageStateFlag = None,
    browser: BrowserFlag = None,
    adb_path: AdbFlag = None,
    trust_certificate: TrustFlag = False,
) -> None:
    """Record a test by using the app. It serves a page on this machine that shows the app's screen.

    \b
    Examples:
      tapatlas record --package com.example.shop -o tests/add-to-basket.yaml
      tapatlas record --url http://localhost:8000/admin/ --map dump
    """
    import webbrowser

    from tapatlas.recorder.starting import recording

    options: dict[str, Any] = {
        "package": package,
        "url": url,
        "map": map,
        "inputs": labelled(inputs or []),
        "setup": setup,
        "vocabulary": vocabulary or (),
        "viewport": viewport,
        "storage_state": storage_state,
        "browser": browser,
        "adb_path": adb_path,
        "trust_certificate": trust_certificate,
    }
    options = with_project(options, current_project(package, url))
    with recording(output, dump, device, port, say, **options) as server:
        say(server.url)
        note("Open that address to record. To end, press Finish there, or Ctrl-C here.")
        if opens:
            webbrowser.open(server.url)
        server.run()
    raise typer.Exit(int(server.has_failed))
