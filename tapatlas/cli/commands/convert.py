"""`tapatlas convert`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from schemas.errors import InputError
from tapatlas.cli.project_options import current_project, dump_of, rules_of
from tapatlas.cli.terminal import note, say, say_json
from tapatlas.wording import counted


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
        str | None, typer.Option("--out", metavar="FILE", help="A file or a folder; by default DUMP/ui_elements.json.")
    ] = None,
    vocabulary: Annotated[
        list[Path] | None,
        typer.Option("--vocabulary", metavar="FILE", help="More words, beside those that the crawl was given."),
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
    project = current_project()
    source, vocabulary = (
        dump_of(folder or dump, project, "convert"),
        [*rules_of(project, "vocabulary"), *(vocabulary or ())],
    )
    if folder and dump and folder != dump:
        raise InputError(f"Two dumps were given, {folder} and {dump}.", "Give one.")
    from tapatlas import converting

    done = converting.convert(
        source, app_name=app_name, package=package, description=description, out=out, vocabulary=vocabulary or ()
    )
    if as_json:
        say_json({**vars(done), "path": str(done.path), "gaps": [gap.model_dump() for gap in done.gaps]})
        return
    note(*(f"warning: {gap.location}: {gap.reason}" for gap in done.gaps if gap.type == "page"))
    merged = f" ({counted(done.duplicates, 'duplicate')} merged)" if done.duplicates else ""
    gaps = [counted(count, f"{kind} gap") for kind, count in sorted(Counter(gap.type for gap in done.gaps).items())]
    counts = [counted(done.pages, "page") + merged, counted(done.elements, "element"), counted(done.flows, "flow")]
    say(f"Wrote {done.path}: {', '.join([*counts, *(gaps or ([] if done.partial else ['no gaps']))])}.")
    if done.partial:
        say(f"The map is partial. {done.partial}")
