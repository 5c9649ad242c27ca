"""visor's target strings, such as `text=Settings` or `id=sync`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache

from schemas.errors import InputError
from viewtree.node import Node
from viewtree.screen.screen import Screen
from viewtree.targets.queries import Query, active_windows, xpath
from viewtree.targets.uiselector import parse_chain
from viewtree.text.rewording import as_dumped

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
class Target:
    text: str  # as written
    kind: str  # one of `PREFIXES`
    value: str
    _query: Query = field(compare=False, repr=False)

    def __str__(self) -> str:
        return self.text

    def find(self, screen: Screen) -> list[Node]:
        """Every match in the front window, in document order; those under a drawer or a later page come last."""
        shown = set(screen.nodes)
        return sorted(self._query(screen), key=lambda node: node not in shown)


@lru_cache(maxsize=256)
def parse_target(text: str) -> Target:
    """Raises `InputError` for a string that is malformed, or that only iOS understands."""
    kind, value = _split(text)
    if not value.strip():
        raise InputError(f"The target {text!r} is empty.", "Say what to look for, as in text=Settings.")
    return Target(text, kind, value, _query(kind, value))


def _split(text: str) -> tuple[str, str]:
    found = _PREFIX.fullmatch(text)
    if found is None:
        return "accessibility", text
    written, prefix, value = found[1], found[2].lower(), found[3]
    if written in PREFIXES:
        return written, value
    if prefix in _IOS_PREFIXES:
        raise InputError(f"{prefix}= targets are for iOS only.", "Use text=, id=, xpath= or uiautomator=.")
    if meant := _OTHER_TOOLS.get(prefix) or next(iter(get_close_matches(prefix, PREFIXES, 1, 0.72)), None):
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
    words = as_dumped(value)
    tests: dict[str, Callable[[Node], bool]] = {
        "text": lambda node: any(words in as_dumped(node.attrs.get(name, "")) for name in ("text", "content-desc")),
        "id": lambda node: value in (node.rid, node.short_id),
        "accessibility": lambda node: as_dumped(node.desc) == words.strip(),
    }
    return lambda screen: list(filter(tests[kind], _nodes(screen)))


def _nodes(screen: Screen) -> list[Node]:
    nodes = (node for window in active_windows(screen) for node in window.walk())
    return [node for node in nodes if node.visible]
