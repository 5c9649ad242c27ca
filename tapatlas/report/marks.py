"""Screenshots with boxes marked on them, which the templates' `screenshot` macro draws."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from schemas.files import inside
from tapatlas.report.pictures import PictureStore


@dataclass(frozen=True)
class Mark:
    """A box on a screenshot. `tone` is the CSS class that gives its colour, and `title` its tooltip."""

    box: tuple[int, int, int, int]
    tone: str
    title: str


@dataclass(frozen=True)
class MarkedPicture:
    """`number` is the picture's in its `PictureStore`. The size is the screen's, which the marks refer to."""

    number: int
    width: int
    height: int
    marks: tuple[Mark, ...]


def screenshot_path(folder: str | Path, relative: str | None) -> Path | None:
    return inside(Path(folder), relative) if relative else None


def marked(store: PictureStore, path: Path | None, marks: Iterable[Mark] = ()) -> MarkedPicture | None:
    """Return the screenshot at `path` with these marks, or None if there is none that can be shown."""
    picture = store.screenshot(path)
    return MarkedPicture(store.number(picture), picture.width, picture.height, tuple(marks)) if picture else None
