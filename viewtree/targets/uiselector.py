"""Android's `new UiSelector()...` chains, run over a tree in hand."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from schemas.errors import InputError
from schemas.text import nearest
from viewtree.node import Node
from viewtree.text.rewording import spelled

Test = Callable[[Node], bool]

_START = re.compile(r"\s*(?:new\s+)?UiSelector\s*\(\s*\)")
_CALL = re.compile(r"\s*\.\s*(\w+)\s*\(")
_ARGUMENT = re.compile(r'\s*(?:"((?:[^"\\]|\\.)*)"|([\w.]+))', re.DOTALL)
_CLOSE = re.compile(r"\s*\)")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|[nt\"'\\])")
_MAX_NESTING = 20
_STRINGS = {
    "text": "text",
    "description": "content-desc",
    "resourceId": "resource-id",
    "className": "class",
    "packageName": "package",
}
_FLAGS = {
    **{name: name for name in ("checkable", "checked", "clickable", "enabled", "focusable", "focused", "scrollable")},
    "selected": "selected",
    "longClickable": "long-clickable",
}
_COMPARISONS = {
    name + way: (attribute, way)
    for name, attribute in _STRINGS.items()
    for way in (("", "Matches", "Contains", "StartsWith") if name in ("text", "description") else ("", "Matches"))
}
_RELATIONS = ("childSelector", "fromParent")
_METHODS = (*_COMPARISONS, *_FLAGS, *_RELATIONS, "index", "instance")


@dataclass
class UiSelector:
    """One parsed chain: its tests on a node, and the chains that lead on from that node."""

    tests: list[Test] = field(default_factory=list)
    instance: int | None = None
    relatives: list[tuple[str, "UiSelector"]] = field(default_factory=list)

    def among(self, nodes: list[Node]) -> list[Node]:
        found = [node for node in nodes if all(test(node) for test in self.tests)]
        if self.instance is not None:
            found = found[self.instance : self.instance + 1]
        for relation, inner in self.relatives:
            roots = found if relation == "childSelector" else [node.parent for node in found if node.parent]
            found = list(dict.fromkeys(n for root in roots for n in inner.among(list(root.walk())[1:])))
        return found


def parse_chain(chain: str) -> UiSelector:
    if chain.lstrip().startswith("new UiScrollable"):
        raise InputError("UiScrollable is not supported.", "Use a scroll step with `until`, then the inner UiSelector.")
    selector, end = _chain(chain, 0, 0)
    if chain[end:].strip() not in ("", ";"):
        raise _malformed(chain, end)
    return selector


def _chain(text: str, at: int, depth: int) -> tuple[UiSelector, int]:
    selector, at = UiSelector(), _expect(_START, text, at).end()
    while call := _CALL.match(text, at):
        method = call[1]
        if method not in _METHODS:
            raise InputError(f"UiSelector has no method {method!r}.", f"Did you mean {nearest(method, _METHODS)!r}?")
        if method in _RELATIONS and depth < _MAX_NESTING:
            inner, at = _chain(text, call.end(), depth + 1)
            selector.relatives.append((method, inner))
        else:
            argument = _expect(_ARGUMENT, text, call.end())
            if not _add(selector, method, argument[1], argument[2] or ""):
                raise _malformed(text, call.end())
            at = argument.end()
        at = _expect(_CLOSE, text, at).end()
    return selector, at


def _add(selector: UiSelector, method: str, quoted: str | None, bare: str) -> bool:
    """False where the argument is not of the method's type."""
    counts = bare.isdecimal() and len(bare) < 9
    if method in _FLAGS and bare in ("true", "false"):
        selector.tests.append(lambda node: (node.attrs.get(_FLAGS[method]) == "true") == (bare == "true"))
    elif method == "instance" and counts:
        selector.instance = int(bare)
    elif method == "index" and counts:
        selector.tests.append(lambda node: node.attrs.get("index") == bare)
    elif method == "className" and bare:
        selector.tests.append(lambda node: node.cls == bare.removesuffix(".class"))
    elif method in _COMPARISONS and quoted is not None:
        selector.tests.append(_comparison(*_COMPARISONS[method], _ESCAPE.sub(_unescape, quoted)))
    else:
        return False
    return True


def _comparison(attribute: str, way: str, wanted: str) -> Test:
    """As on a phone, Contains and StartsWith ignore case."""
    if way == "Matches":
        try:
            pattern = re.compile(wanted, re.DOTALL)
        except re.error as error:
            raise InputError(
                f"{wanted!r} is not a regular expression ({error}).", "Check its brackets and backslashes."
            ) from error
        return lambda node: pattern.fullmatch(node.attrs.get(attribute, "")) is not None
    wanted = spelled(wanted)
    if way == "Contains":
        return lambda node: wanted.lower() in spelled(node.attrs.get(attribute, "")).lower()
    if way == "StartsWith":
        return lambda node: spelled(node.attrs.get(attribute, "")).lower().startswith(wanted.lower())
    return lambda node: spelled(node.attrs.get(attribute, "")) == wanted


def _unescape(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code[1:], 16)) if code[0] == "u" else {"n": "\n", "t": "\t"}.get(code, code)


def _expect(pattern: re.Pattern[str], text: str, at: int) -> re.Match[str]:
    if found := pattern.match(text, at):
        return found
    raise _malformed(text, at)


def _malformed(text: str, at: int) -> InputError:
    return InputError(
        f"The UiSelector chain cannot be read at {text[at : at + 30] or 'its end'!r}.",
        'Write it like new UiSelector().text("OK").',
    )
