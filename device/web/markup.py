"""Writes what tree.js found as the XML of an Android dump."""

import re
import zlib
from collections.abc import Iterator
from typing import Any
from xml.sax.saxutils import escape

from schemas.text import xml_safe
from viewtree.geometry import Box
from viewtree.text.urls import SECRET_NAME, origin_of, route_of, without_secrets

EMPTY = '<hierarchy rotation="0"/>'
_NAME = re.compile(r"[A-Za-z_][\w.-]*", re.ASCII)
_ESCAPES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}


def page_xml(root: list[Any], origin: str, url: str) -> str:
    """Return a page's dump. An element is `[tag, box, attributes, children]`, or `[tag]` if it is off the screen."""
    return _document("".join(_elements(root, origin, url)))


def outside_xml(place: str, size: tuple[int, int]) -> str:
    """Return a dump that shows `place` as another app in front of the site."""
    attributes = {"package": place, "class": "window", "text": place, "bounds": str(Box(0, 0, *size))}
    return _document(f"<node{_written(attributes)}/>")


def _document(nodes: str) -> str:
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<hierarchy rotation="0">\n{nodes}</hierarchy>\n'


def _elements(root: list[Any], origin: str, url: str) -> Iterator[str]:
    stack: list[list[Any] | None] = [root]
    while stack:
        element = stack.pop()
        if element is None:
            yield "</node>\n"
        elif len(element) == 1:
            yield f"<node{_written({'class': element[0], 'visible-to-user': 'false'})}/>\n"
        else:
            tag, box, found, children = element
            own = {"class": tag, "package": origin, **_attributes(found, origin, url), "bounds": str(Box(*box))}
            yield f"<node{_written(own)}{'' if children else '/'}>\n"
            stack += [None, *reversed(children)] if children else []


def _attributes(found: dict[str, Any], origin: str, url: str) -> dict[str, str]:
    kept = {
        name: "true" if value is True else str(value)
        for name, value in found.items()
        if value and _NAME.fullmatch(name) and not (name.startswith("data-") and SECRET_NAME.search(name))
    }
    addresses = [name for name in kept if name in ("href", "form-action") or name.startswith("data-")]
    kept |= {name: without_secrets(kept[name]) for name in addresses}
    if "clickable" in kept:
        kept["enabled"] = "false" if kept.pop("disabled", "") else "true"
    if "kin" in kept:
        kept["kin"] = f"{zlib.crc32(kept['kin'].encode(errors='replace')):08x}"
    link = kept.pop("link", "")
    # A link to `#` or to a place in this page is a button: only a script knows what it does.
    if origin_of(link) and not _is_anchor(link, url):
        kept["route"] = ("" if origin_of(link) == origin else origin_of(link)) + route_of(link)
    return kept


def _is_anchor(link: str, url: str) -> bool:
    document, mark, place = link.partition("#")
    return bool(mark) and not place.startswith(("/", "!/")) and document == url.partition("#")[0]


def _written(attributes: dict[str, str]) -> str:
    return "".join(f' {name}="{escape(xml_safe(value), _ESCAPES)}"' for name, value in attributes.items())
