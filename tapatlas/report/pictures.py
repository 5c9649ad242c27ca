"""Shrinks screenshots so that they can be embedded in a report."""

import base64
import hashlib
import io
import logging
import math
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, UnidentifiedImageError

from schemas.errors import InputError
from schemas.files import read_bytes

log = logging.getLogger(__name__)

# A report's pictures share one budget, so that it opens quickly however many there are.
_ALL_PIXELS, _MOST_PIXELS, _LEAST_PIXELS = 120_000_000, 640_000, 100_000
_ALL_BYTES, _LEAST_BYTES = 12_000_000, 4_000
_WORTH_A_NOTE = 200
_MAX_SOURCE_PIXELS = 40_000_000


@dataclass(frozen=True)
class Picture:
    """An image as a data URI. `width` and `height` are the screen's, which bounds refer to."""

    uri: str
    width: int
    height: int


class PictureStore:
    """The pictures of one report. Each is stored once, and is referred to by its number."""

    def __init__(self, screenshots: Iterable[Path]) -> None:
        paths = list(dict.fromkeys(screenshots))
        self._pixels = min(_MOST_PIXELS, max(_LEAST_PIXELS, _ALL_PIXELS // max(len(paths), 1)))
        self._bytes = max(_LEAST_BYTES, _ALL_BYTES // max(len(paths), 1))
        self._by_content: dict[bytes, Picture] = {}  # the runs of a suite pass the same screens again and again
        self._numbers: dict[str, int] = {}
        if len(paths) > _WORTH_A_NOTE:
            log.info("Putting %d screenshots into the report.", len(paths))
        with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as pool:
            self._shrunk = dict(zip(paths, pool.map(self._read, paths), strict=True))

    def screenshot(self, path: Path | None) -> Picture | None:
        """Return one of the screenshots that the store was given, or None if it cannot be shown."""
        return self._shrunk[path] if path else None

    def number(self, picture: Picture) -> int:
        return self._numbers.setdefault(picture.uri, len(self._numbers))

    @property
    def uris(self) -> list[str]:
        return list(self._numbers)

    def _read(self, path: Path) -> Picture | None:
        try:
            data = read_bytes(path)
            if (digest := hashlib.sha256(data).digest()) not in self._by_content:
                self._by_content[digest] = _shrink(data, self._pixels, self._bytes)
        except (InputError, OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
            cause = "it is not a picture" if isinstance(error, UnidentifiedImageError) else error
            log.warning("The report does without %s: %s", path, cause)
            return None
        return self._by_content[digest]


def data_uri(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def _shrink(data: bytes, pixels: int, most_bytes: int) -> Picture:
    with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP")) as image:
        width, height = image.size
        if width * height > _MAX_SOURCE_PIXELS:
            raise ValueError(f"it is {width} by {height} pixels")
        size = _scaled(image.size, pixels / (width * height))
        image.draft(None, size)
        plain = image if image.mode in ("RGB", "L") else image.convert("RGB")
        small = plain.resize(size, Image.Resampling.BILINEAR, reducing_gap=1.0)
    encoded = _webp(small)
    if len(encoded) > most_bytes:  # a screen full of photographs
        encoded = _webp(small.resize(_scaled(size, most_bytes / len(encoded)), Image.Resampling.BILINEAR))
    return Picture(data_uri("image/webp", encoded), width, height)


def _scaled(size: tuple[int, int], part_of_area: float) -> tuple[int, int]:
    scale = min(1.0, math.sqrt(part_of_area))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _webp(image: Image.Image) -> bytes:
    encoded = io.BytesIO()
    image.save(encoded, "WEBP", quality=65, method=0)
    return encoded.getvalue()
