"""`tapatlas.convert`."""

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from converter.documents import app_info
from converter.loading import collecting_seldom, load
from converter.writing import write_map
from schemas.outputs import MAP, output_file
from schemas.ui_elements import UiGap
from tapatlas.settings import load_vocabulary


@dataclass(frozen=True)
class Conversion:
    """Where the map was written, and how much is in it."""

    path: Path
    pages: int
    duplicates: int
    elements: int
    flows: int
    gaps: tuple[UiGap, ...]
    partial: str = ""  # why the map may lack pages; empty unless the dump says that its crawl was not complete


@collecting_seldom()
def convert(
    dump: str | PathLike[str],
    *,
    app_name: str | None = None,
    package: str | None = None,
    description: str | None = None,
    out: str | PathLike[str] | None = None,
    vocabulary: Iterable[str | PathLike[str]] = (),
) -> Conversion:
    """Write `ui_elements.json`, in the dump unless `out` is given, and each page's `page.parsed.json`.

    Raise `InputError` where there is no dump, and `StorageError` where a file cannot be written.
    """
    path = None if out is None else output_file(out, MAP)  # before the dump is read, which may take a while
    app_map = load(Path(dump), load_vocabulary(vocabulary))
    path = path or output_file(dump, MAP)
    write_map(app_map, app_info(app_map, app_name, package, description), path)
    pages = app_map.pages.values()
    return Conversion(
        path=path,
        pages=len(pages),
        duplicates=sum(len(page.duplicates) for page in pages),
        elements=sum(len(page.elements) for page in pages),
        flows=len(app_map.flows),
        gaps=app_map.gaps,
        partial=app_map.partial.reason if app_map.partial else "",
    )
