"""`tapatlas convert`."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from schemas.errors import InputError


def convert(
    folder: Annotated[Path | None, typer.Argument(metavar="DUMP", help="The folder that a crawl wrote.")] = None,
    app_name: Annotated[
        str | None, typer.Option("--app-name", metavar="NAME", help="The app's name, for app_info.")
    ] = None,
    package: Annotated[
        str | None, typer.Option("--package", metavar="NAME", help="The app's package; by default the dump's.")
    ] = None,
    description: Annotated[
        str | None, typer.Option("--description", metavar="TEXT", help="A line about the app, for app_info.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--out", metavar="FILE", help="Where to write; by default DUMP/ui_elements.json.")
    ] = None,
    dump: Annotated[Path | None, typer.Option("--dump", metavar="DUMP", help="Another way to give DUMP.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")] = False,
) -> None:
    """Turn a crawl's dump into ui_elements.json, the map of the app.

    Also writes each page's page.parsed.json. It needs no device, and reads HomeTrans dumps too.

    \b
    Example:
      tapatlas convert dump --app-name Notes
    """
    source = folder or dump
    if source is None:
        raise InputError("No dump was given.", "Name the folder that a crawl wrote, as in: tapatlas convert dump")
    if folder and dump and folder != dump:
        raise InputError(f"Two dumps were given, {folder} and {dump}.", "Give one.")
    from converter.naming import printable
    from tapatlas import converting

    done = converting.convert(source, app_name=app_name, package=package, description=description, out=out)
    if as_json:
        print(
            json.dumps(
                {**vars(done), "path": str(done.path), "gaps": [gap.model_dump() for gap in done.gaps]}, indent=2
            )
        )
        return
    for gap in done.gaps:
        if gap.type == "page":
            typer.echo(f"warning: {gap.location}: {printable(gap.reason)}", err=True)
    gaps = ", ".join(f"{count} {kind}" for kind, count in sorted(Counter(gap.type for gap in done.gaps).items()))
    print(f"Wrote {done.path}")
    print(f"pages: {done.pages} ({done.duplicates} duplicates merged), elements: {done.elements}, flows: {done.flows}")
    print(f"gaps: {gaps or 'none'}")
