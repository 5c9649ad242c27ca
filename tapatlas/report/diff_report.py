"""The report that compares two crawls."""

from collections import Counter
from os import PathLike
from pathlib import Path
from typing import Literal

from schemas.diff import MapDiff, PageChange
from tapatlas.report.marks import Mark, MarkedPicture, marked, screenshot_path
from tapatlas.report.pictures import PictureStore
from tapatlas.report.rendering import write_page
from testgen.diff.grouping import distinct_changes

Side = Literal["old", "new"]
_SIDES: tuple[Side, ...] = ("old", "new")
_TONES = {
    "crash": "bad",
    "removed": "bad",
    "dead": "bad",
    "reworded": "warn",
    "changed": "warn",
    "added": "good",
    "newly_reached": "plain",
    "not_reached": "plain",
}


def write_diff_report(diff: MapDiff, path: str | PathLike[str]) -> Path:
    """Write the report to `path`, and return that. The screenshots are read from the two dumps."""
    pages = sorted(diff.pages, key=lambda page: list(_TONES).index(page.change))
    marks = [{side: _marks(diff, page, side) for side in _SIDES} for page in pages]
    store = PictureStore(file for sides in marks for files in sides.values() for file in files)
    pictures = [{side: _pictures(store, files) for side, files in sides.items()} for sides in marks]
    changes = diff.changes or distinct_changes(diff.pages)  # release 0.1 did not group them
    counts = Counter("crash" for _ in diff.crashes) + Counter(change.change for change in changes)
    return write_page(
        Path(path),
        "diff",
        diff=diff,
        counts=counts,
        changes=changes,
        pages=list(zip(pages, pictures, strict=True)),
        # The number of a page's card, by the page's old id and by the line that says that it came or went.
        card_of_page={page.old.id: number for number, page in enumerate(pages) if page.old},
        card_of_change={
            (change.change, change.what): number
            for number, page in enumerate(pages)
            for change in distinct_changes([page])
            if change.kind == "page"
        },
        tones=_TONES,
        store=store,
    )


def _pictures(store: PictureStore, marks_by_file: dict[Path, list[Mark]]) -> list[MarkedPicture]:
    pictures = (marked(store, file, marks) for file, marks in marks_by_file.items())
    return [picture for picture in pictures if picture]


def _marks(diff: MapDiff, page: PageChange, side: Side) -> dict[Path, list[Mark]]:
    """Return the page's own screenshot and each scrolled one on which a control changed, with their marks."""
    if (own := getattr(page, side)) is None:
        return {}
    marks: dict[str | None, list[Mark]] = {own.screenshot: []}
    for change in page.controls:
        if control := getattr(change, side):
            marks.setdefault(control.screenshot, []).append(Mark(control.bounds, _TONES[change.change], control.name))
    return {file: boxes for name, boxes in marks.items() if (file := screenshot_path(getattr(diff, side).dump, name))}
