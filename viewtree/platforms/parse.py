"""The one parser, for `uiautomator dump`, uiautomator2 and Appium XML."""

import re
from functools import lru_cache
from xml.parsers import expat

from schemas.errors import InputError
from schemas.files import MEGABYTE, decode
from schemas.text import xml_safe
from viewtree.geometry import NOWHERE, Box
from viewtree.node import Node
from viewtree.platforms.known import read_window

MAX_TREE_BYTES = 32 * MEGABYTE
MAX_DEPTH = 500
MAX_NODES = 200_000

_RECAPTURE = "Capture the screen again."
_START = re.compile(r"<hierarchy[\s/>]")
_END = "</hierarchy>"
_BOUNDS = re.compile(r"\[(-?\d{1,10}),(-?\d{1,10})\]\[(-?\d{1,10}),(-?\d{1,10})\]")
_REFERENCES = re.compile(r"(?:&#(?:x[0-9a-fA-F]{1,8}|\d{1,10});)+")
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d{1,10}|#x[0-9a-fA-F]{1,8});)")
_TAG = re.compile(r"(</?)([\w.]*\$[\w.$]*)")


class TreeError(InputError):
    """The text is not a view tree."""


def parse_windows(source: str | bytes, name: str = "the view tree") -> list[Node]:
    """The root of each window. An empty hierarchy has none."""
    if len(source) > MAX_TREE_BYTES:
        raise TreeError(f"{name} is over the limit of {MAX_TREE_BYTES // MEGABYTE} MB.", _RECAPTURE)
    text = _decoded(source, name) if isinstance(source, bytes) else source
    nodes = _parse_xml(_hierarchy_part(text, name), name)
    roots = [node for node in nodes if node.parent is None]
    for root in roots:
        read_window(nodes[root.order : root.last + 1])
    return roots


def _decoded(source: bytes, name: str) -> str:
    try:
        return decode(source, name)
    except InputError as error:
        raise TreeError(error.cause, error.next_step) from error


def _hierarchy_part(text: str, name: str) -> str:
    """Leaves out the declaration, which can lie, and whatever adb printed around the XML."""
    start = _START.search(text)
    if start is None:
        said = f" It begins {text.strip()[:60]!r}." if text.strip() else " It is empty."
        raise TreeError(f"{name} holds no <hierarchy>.{said}", _RECAPTURE)
    if "<!DOCTYPE" in text[: start.start()]:
        raise TreeError(f"{name} declares a DOCTYPE, which no view tree has; entities are refused.", _RECAPTURE)
    end = text.rfind(_END)
    return text[start.start() : end + len(_END) if end >= 0 else text.rfind(">") + 1]


def _parse_xml(text: str, name: str) -> list[Node]:
    try:
        return _build(text, name)
    except expat.ExpatError:
        try:
            return _build(_mend(text), name)
        except expat.ExpatError as error:
            raise TreeError(f"{name} is damaged or cut short: {error}.", _RECAPTURE) from error


def _mend(text: str) -> str:
    """Characters that XML forbids become dots, as they do in uiautomator2's own dumps."""
    text = _REFERENCES.sub(_mend_references, _BARE_AMPERSAND.sub("&amp;", xml_safe(text)))
    return _TAG.sub(lambda tag: tag[1] + tag[2].replace("$", "."), text)


def _mend_references(run: re.Match[str]) -> str:
    """Old dumpers write an emoji as two references, one for each surrogate half."""
    codes = [int(code[1:], 16) if code[0] == "x" else int(code) for code in run[0][2:-1].split(";&#")]
    halves = "".join(chr(code) if code <= 0x10FFFF else "." for code in codes)
    joined = halves.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    return "".join(f"&#{ord(char)};" for char in xml_safe(joined))


def _build(text: str, name: str) -> list[Node]:
    """Return the nodes in document order. They are made as the parser goes, which is quicker than copying its tree."""
    nodes: list[Node] = []
    around: list[Node | None] = []  # the elements that are open; None is the <hierarchy>

    def start(tag: str, attrs: dict[str, str]) -> None:
        if not around:
            around.append(None)
            return
        if len(around) > MAX_DEPTH or len(nodes) >= MAX_NODES:
            raise TreeError(f"{name} is over the limit of {MAX_DEPTH} levels or {MAX_NODES} nodes.", _RECAPTURE)
        cls, parent = attrs.get("class") or ("" if tag == "node" else tag), around[-1]
        node = Node(attrs, cls, parse_bounds(attrs.get("bounds", "")), parent, len(nodes))
        nodes.append(node)
        around.append(node)
        if parent:
            parent.children.append(node)

    def end(_tag: str) -> None:
        if node := around.pop():
            node.last = len(nodes) - 1

    parser = expat.ParserCreate("utf-8")
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.Parse(text.encode("utf-8", "replace"), True)
    return nodes


@lru_cache(maxsize=4096)
def parse_bounds(bounds: str) -> Box:
    """`[l,t][r,b]` as a box; anything else is an empty one."""
    found = _BOUNDS.fullmatch(bounds)
    return Box(*map(int, found.groups())) if found else NOWHERE
