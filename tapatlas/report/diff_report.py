"""Two crawls side by side."""

from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Literal

from schemas.diff import MapDiff, PageChange
from tapatlas.report.pictures import Gallery
from tapatlas.report.rendering import write_page
from tapatlas.report.shots import Mark, screenshot_path, shot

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


@dataclass(frozen=True)
class _Marked:
    path: Path | None
    marks: list[Mark]


def write_diff_report(diff: MapDiff, path: str | PathLike[str]) -> Path:
    """The screenshots are read from the two dumps, and go inside the page."""
    marked = [{side: list(_marked(diff, page, side)) for side in _SIDES} for page in diff.pages]
    gallery = Gallery(m.path for sides in marked for each in sides.values() for m in each if m.path)
    shots = [
        {side: [found for m in each if (found := shot(gallery, m.path, m.marks))] for side, each in sides.items()}
        for sides in marked
    ]
    pages = sorted(zip(diff.pages, shots, strict=True), key=lambda pair: list(_TONES).index(pair[0].change))
    return write_page(Path(path), "diff", diff=diff, pages=pages, tones=_TONES, gallery=gallery)


def _marked(diff: MapDiff, page: PageChange, side: Side) -> Iterator[_Marked]:
    """The page's own screenshot, and each scrolled one on which a control changed."""
    if (own := getattr(page, side)) is None:
        return
    marks: dict[str | None, list[Mark]] = {own.screenshot: []}
    for change in page.controls:
        if control := getattr(change, side):
            marks.setdefault(control.screenshot, []).append(Mark(control.bounds, _TONES[change.change], control.name))
    for screenshot, boxes in marks.items():
        yield _Marked(screenshot_path(getattr(diff, side).dump, screenshot), boxes)
