"""A screenshot with boxes marked on it, as the `shot` macro of the templates draws it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from schemas.files import inside
from tapatlas.report.pictures import Gallery


@dataclass(frozen=True)
class Mark:
    box: tuple[int, int, int, int]
    tone: str
    title: str


@dataclass(frozen=True)
class Shot:
    picture: int
    width: int
    height: int
    marks: tuple[Mark, ...]


def screenshot_path(folder: str, relative: str | None) -> Path | None:
    return inside(Path(folder), relative) if relative else None


def shot(gallery: Gallery, path: Path | None, marks: Iterable[Mark] = ()) -> Shot | None:
    picture = gallery.screenshot(path)
    return Shot(gallery.number(picture), picture.width, picture.height, tuple(marks)) if picture else None
