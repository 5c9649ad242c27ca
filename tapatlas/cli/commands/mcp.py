"""`tapatlas mcp`."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from schemas.errors import InputError, how_to_install
from tapatlas.cli.project_options import current_project, dump_of, rules_of, with_project
from tapatlas.cli.run_options import (
    AdbFlag,
    BrowserFlag,
    MayFlag,
    StorageStateFlag,
    TrustFlag,
    VocabularyFlag,
    labelled,
)


def mcp(
    map: Annotated[Path | None, typer.Option(metavar="DUMP", help="The folder that a crawl wrote.")] = None,
    folder: Annotated[
        Path | None, typer.Option(help="Work in this folder: its tapatlas.toml is read, and tests are saved under it.")
    ] = None,
    package: Annotated[str | None, typer.Option("--package", "-p", help="The Android app, if not the map's.")] = None,
    url: Annotated[str | None, typer.Option(help="A web app's start page, if not the map's.")] = None,
    device: Annotated[str | None, typer.Option(metavar="SERIAL", help="The phone, if there are several.")] = None,
    may: MayFlag = None,
    allow: Annotated[list[str] | None, typer.Option(metavar="RULE", help="Allow this control in any case.")] = None,
    inputs: Annotated[
        list[str] | None, typer.Option("--input", metavar="NAME=VALUE", help="Fills {{NAME}}. VALUE may be env:NAME.")
    ] = None,
    setup: Annotated[Path | None, typer.Option(metavar="SCENARIO", help="Signs in, in place of the map's way.")] = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="Where scenarios' results go.")] = Path("artifacts"),
    vocabulary: VocabularyFlag = None,
    storage_state: StorageStateFlag = None,
    browser: BrowserFlag = None,
    adb_path: AdbFlag = None,
    trust_certificate: TrustFlag = False,
) -> None:
    """Serve a map, and the app itself, to a coding agent. It speaks MCP on standard input and output.

    The phone or the browser is opened only when a tool needs it.

    \b
    Examples:
      tapatlas mcp --folder /home/me/shop-tests --may create
      tapatlas mcp --map dump --input Password=env:SHOP_PASSWORD --may destroy
    """
    if find_spec("mcp") is None:
        raise InputError("The MCP server needs the `mcp` extra.", how_to_install("mcp"))
    from tapatlas import LiveApp, open_map
    from tapatlas.mcp_server import serve

    if folder:
        if not folder.is_dir():
            raise InputError(f"There is no folder {folder}.", "Give --folder the full path of your tests' folder.")
        os.chdir(folder)
    project = current_project(package, url)
    guide = open_map(
        dump_of(map, project, "mcp --map"),
        may=may or (),
        allow=[*rules_of(project), *(allow or ())],
        vocabulary=[*rules_of(project, "vocabulary"), *(vocabulary or ())],
    )
    given = {
        "package": package,
        "url": url,
        "inputs": labelled(inputs or []),
        "setup": setup,
        "storage_state": storage_state,
        "browser": browser,
        "adb_path": adb_path,
        "trust_certificate": trust_certificate,
    }
    options = {name: value for name, value in with_project(given, project).items() if name in given}
    serve(guide, LiveApp(guide, device=device, output=output, **options))
