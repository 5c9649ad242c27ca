"""`tapatlas mcp`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

import typer

from schemas.errors import InputError
from tapatlas.cli.run_options import VocabularyFlag, labelled


def mcp(
    map: Annotated[Path, typer.Option(metavar="DUMP", help="The folder that a crawl wrote.")],
    package: Annotated[str | None, typer.Option("--package", "-p", help="The Android app, if not the map's.")] = None,
    url: Annotated[str | None, typer.Option(help="A web app's start page, if not the map's.")] = None,
    device: Annotated[str | None, typer.Option(metavar="SERIAL", help="The phone, if there are several.")] = None,
    may: Annotated[
        Literal["open", "change", "destroy"], typer.Option(help="`destroy` allows taps that commit.")
    ] = "open",
    allow: Annotated[list[str] | None, typer.Option(metavar="RULE", help="Allow this control in any case.")] = None,
    inputs: Annotated[
        list[str] | None, typer.Option("--input", metavar="NAME=VALUE", help="Fills {{NAME}}. VALUE may be env:NAME.")
    ] = None,
    setup: Annotated[Path | None, typer.Option(metavar="SCENARIO", help="Signs in, in place of the map's way.")] = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="Where scenarios' results go.")] = Path("artifacts"),
    vocabulary: VocabularyFlag = None,
    storage_state: Annotated[Path | None, typer.Option(help="A signed-in Playwright storage state.")] = None,
    browser: Annotated[str | None, typer.Option(help="The Chromium or Chrome program.")] = None,
    adb_path: Annotated[str | None, typer.Option(help="The adb program, if it is not on the PATH.")] = None,
) -> None:
    """Serve a map, and the app itself, to a coding agent. It speaks MCP on standard input and output.

    The phone or the browser is opened only when a tool needs it.

    \b
    Examples:
      tapatlas mcp --map dump
      tapatlas mcp --map dump --input Password=env:SHOP_PASSWORD --may destroy
    """
    if find_spec("mcp") is None:
        raise InputError("The MCP server needs the mcp extra.", "Install tapatlas[mcp].")
    from tapatlas import LiveApp, open_map
    from tapatlas.mcp_server import serve

    guide = open_map(map, may=may, allow=allow or (), vocabulary=vocabulary or ())
    app = LiveApp(
        guide,
        package=package,
        url=url,
        device=device,
        inputs=labelled(inputs or []),
        setup=setup,
        output=output,
        storage_state=storage_state,
        browser=browser,
        adb_path=adb_path,
    )
    serve(guide, app)
