"""Reads the words in a screenshot, with the `ocr` extra."""

import importlib.util
import threading
from functools import cache
from typing import Any

from viewtree.geometry import Box

_MIN_CONFIDENCE = 0.8
_lock = threading.Lock()


def installed() -> bool:
    return all(importlib.util.find_spec(name) for name in ("rapidocr", "onnxruntime"))


def read_lines(image: bytes) -> list[tuple[str, Box]]:
    """Each line of text, with its box in the picture's pixels."""
    with _lock:
        result = _engine()(image, use_cls=False)
    if not getattr(result, "txts", None):
        return []
    return [
        (text, Box(*map(int, corners.min(axis=0)), *map(int, corners.max(axis=0))))
        for text, corners, confidence in zip(result.txts, result.boxes, result.scores, strict=True)
        if confidence >= _MIN_CONFIDENCE
    ]


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "error", "Global.max_side_len": 1280})
