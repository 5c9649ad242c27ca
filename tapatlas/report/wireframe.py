"""Draws a view tree, for a page that has no screenshot."""

import unicodedata
from dataclasses import dataclass

from schemas.text import xml_safe
from tapatlas.report.pictures import Picture, data_uri
from tapatlas.report.rendering import render
from viewtree.geometry import Box
from viewtree.node import Node
from viewtree.screen.screen import Screen

_LETTERS_ACROSS = 24  # a full-width letter is this part of the screen's shorter side
_MAX_SHAPES = 400


@dataclass(frozen=True)
class _Line:
    text: str
    x: int
    y: int
    size: int


def wireframe(screen: Screen, display: tuple[int, int]) -> Picture:
    """Return an SVG of the screen. `display` is the size of a full page, since a dialog's tree may be smaller."""
    least_width, least_height = (1, 1) if screen.shape == "page" else display
    width = max([least_width, *(window.box.right for window in screen.windows)])
    height = max([least_height, *(window.box.bottom for window in screen.windows)])
    size = max(1, min(width, height) // _LETTERS_ACROSS)
    shown = [node for node in screen.nodes if not node.box.empty]
    worded = [(_words(node, size), node) for node in shown]
    icons = [
        node.box for words, node in worded if not words and not node.children and (node.role == "img" or node.desc)
    ]
    svg = render(
        "wireframe.svg",
        width=width,
        height=height,
        unit=max(1, size // 14),
        frame=screen.frame,
        floats=screen.shape != "page",
        controls=[c.box for c in screen.controls if not screen.is_backdrop(c)][:_MAX_SHAPES],
        icons=[_shrunk(box, size) for box in icons[:_MAX_SHAPES]],
        lines=[_line(words, node.box, size) for words, node in worded if words][:_MAX_SHAPES],
    )
    return Picture(data_uri("image/svg+xml", svg.encode()), width, height)


def _words(node: Node, size: int) -> str:
    """Return the words to draw. Compose and Flutter put them in the description, unless the node is an icon."""
    if node.text or node.hint:
        return node.text or node.hint
    return node.desc if node.box.width > 6 * size and not node.children else ""


def _shrunk(box: Box, size: int) -> Box:
    """Return a small icon's box without its padding, and a large picture's as it is."""
    if max(box.width, box.height) > 4 * size:
        return box
    (x, y), half = box.center, min(box.width, box.height, size * 5 // 4) // 2
    return Box(x - half, y - half, x + half, y + half)


def _line(words: str, box: Box, size: int) -> _Line:
    size = max(1, min(size, box.height * 4 // 5))
    room, text = box.width / size + 0.6, ""
    for letter in xml_safe(words, " "):
        room -= 1 if unicodedata.east_asian_width(letter) in "WF" else 0.52
        if room < 0:
            text = text[:-1] + "…"
            break
        text += letter
    return _Line(text, box.left + int(min(size / 2, max(0, room - 1) * size / 2)), box.center[1] + size // 3, size)
