"""visor's target strings, such as `text=Settings` or `id=sync`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

from schemas.errors import InputError
from schemas.text import nearest
from viewtree.node import Node
from viewtree.screen.screen import Screen
from viewtree.targets.queries import Query, active_windows, xpath
from viewtree.targets.uiselector import parse_chain
from viewtree.text.rewording import spelled

PREFIXES = ("text", "id", "xpath", "accessibility", "uiautomator")
_IOS_PREFIXES = ("predicate", "classchain")
_OTHER_TOOLS = {
    **dict.fromkeys(("desc", "description", "content-desc", "contentdesc", "arialabel"), "accessibility"),
    **dict.fromkeys(("resource-id", "resourceid", "resource_id", "rid"), "id"),
    **dict.fromkeys(("css", "class", "classname"), "xpath"),
    "label": "text",
}
_PREFIX = re.compile(r"(\s*([A-Za-z][\w -]{0,24}?)\s*)=(.*)", re.DOTALL)


@dataclass(frozen=True)
class TargetString:
    """A parsed target, which can be looked for on any screen."""

    text: str  # as written
    kind: str  # one of `PREFIXES`
    value: str
    _query: Query = field(compare=False, repr=False)

    def __str__(self) -> str:
        return self.text

    def find(self, screen: Screen) -> list[Node]:
        """Every match in the front window, in document order; those under a drawer or a later page come last."""
        return sorted(self._query(screen), key=lambda node: not screen.shows(node))


@lru_cache(maxsize=256)
def parse_target(text: str) -> TargetString:
    """Raises `InputError` for a string that is malformed, or that only iOS understands."""
    kind, value = _split(text)
    if not value.strip():
        raise InputError(f"The target {text!r} is empty.", "Say what to look for, as in text=Settings.")
    return TargetString(text, kind, value, _query(kind, value))


def _split(text: str) -> tuple[str, str]:
    found = _PREFIX.fullmatch(text)
    if found is None:
        return "accessibility", text
    written, prefix, value = found[1], found[2].lower(), found[3]
    if written in PREFIXES:
        return written, value
    if prefix in _IOS_PREFIXES:
        raise InputError(f"{prefix}= targets are for iOS only.", "Use text=, id=, xpath= or uiautomator=.")
    if meant := _OTHER_TOOLS.get(prefix) or nearest(prefix, PREFIXES, 0.72):
        raise InputError(
            f"The target {text!r} has the unknown prefix {written + '='!r}.",
            f"Did you mean '{meant}='? For a description that reads like this, put accessibility= before it.",
        )
    return "accessibility", text


def _query(kind: str, value: str) -> Query:
    if kind == "xpath":
        return xpath(value)
    if kind == "uiautomator":
        chain = parse_chain(value)
        return lambda screen: chain.among(_nodes(screen))
    words = spelled(value)
    # A space at either end, as in `text=Order 1 `, asks for the end of a word.
    part = " " * value[0].isspace() + words + " " * value[-1].isspace() if words else "\0"
    tests: dict[str, Callable[[Node], bool]] = {
        "text": lambda node: any(part in f" {spelled(shown)} " for shown in (node.text, node.desc)),
        "id": lambda node: value in (node.rid, node.short_id),
        "accessibility": lambda node: bool(words) and spelled(node.desc) == words,
    }
    return lambda screen: list(filter(tests[kind], _nodes(screen)))


def _nodes(screen: Screen) -> list[Node]:
    nodes = (node for window in active_windows(screen) for node in window.walk())
    return [node for node in nodes if node.visible]
