"""Reads the words in a screenshot, with the `ocr` extra."""

import importlib
import logging
import threading
from functools import cache
from typing import Any

from viewtree.geometry import Box

log = logging.getLogger(__name__)
_MIN_CONFIDENCE = 0.8
_lock = threading.Lock()


def installed() -> bool:
    """Importing is the only test: OpenCV can be there and still lack a library of the system's."""
    try:
        for name in ("onnxruntime", "cv2", "rapidocr"):
            importlib.import_module(name)
    except ImportError as error:
        log.debug("OCR is not available: %s", error)
        return False
    return True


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
