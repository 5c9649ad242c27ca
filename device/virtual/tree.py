"""What is on the screen: widgets that take touches, and the XML that a dump makes of them."""

import hashlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from xml.sax.saxutils import escape

from schemas.text import xml_safe
from viewtree.geometry import Box, Point
from viewtree.platforms.parse import parse_windows

Action = Callable[[], None]
FRAME = "android.widget.FrameLayout"
TEXT = "android.widget.TextView"
VIEW = "android.view.View"
BUTTON = "android.widget.Button"
FLAGS = (
    "checkable", "checked", "clickable", "enabled", "focusable", "focused", "scrollable", "long-clickable", "password",
    "selected",
)  # fmt: skip
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_ENTITIES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}


@dataclass(slots=True)
class Widget:
    """One node of the view tree, with what it does when touched."""

    cls: str
    box: Box
    text: str = ""
    rid: str = ""
    desc: str = ""
    hint: str = ""
    flags: set[str] = field(default_factory=set)  # of FLAGS, with "disabled" in place of "enabled"
    children: list["Widget"] = field(default_factory=list)
    tap: Action | None = None
    hold: Action | None = None
    write: Callable[[str], None] | None = None
    drag: Callable[[int], None] | None = None  # takes swipes that begin on it, so that the list does not scroll
    control: str = ""  # its true name, which no client sees
    look: str = ""  # how it is painted
    opaque: bool = False  # its children are painted and take touches, but no dump shows them
    display: int = 0  # of a window's root

    def walk(self) -> Iterator["Widget"]:
        stack = [self]
        while stack:
            widget = stack.pop()
            yield widget
            stack.extend(reversed(widget.children))

    def hit(self, point: Point) -> "Widget | None":
        """The last-drawn widget under the point that takes touches."""
        takers = [widget for widget in self.walk() if (widget.tap or widget.hold) and widget.box.holds(point)]
        return takers[-1] if takers else None

    def cover(self) -> None:
        """Make it and its descendants take no touches, because something is drawn over them."""
        for widget in self.walk():
            widget.tap = widget.hold = widget.drag = None

    def labels(self) -> set[str]:
        return {label.strip() for w in self.walk() for label in (w.text, w.desc, w.hint) if label.strip()}

    def has(self, flag: str) -> bool:
        return "disabled" not in self.flags if flag == "enabled" else flag in self.flags


@dataclass
class Popup:
    """A small second window of the app, such as a tooltip or a field's suggestions."""

    root: Widget
    close: Action  # on Back, and on a tap that hits none of its controls
    swallows: bool  # whether that tap ends there


@dataclass
class FrontWindow:
    """The window in front."""

    package: str
    activity: str
    root: Widget
    screen: str = ""  # the true screen's name; empty while it loads, and outside the app
    title: str = ""  # the window's title, where it is not the activity's name
    restless: bool = False  # animates for ever, so the UI never goes idle
    modal: bool = False  # Back does not close it
    secure: bool = False
    behind: Callable[[], Widget] | None = None  # the page that shows dimmed around a dialog
    popup: Popup | None = None
    garbled: bool = False

    @property
    def panel(self) -> Widget:
        """The part outside which a tap dismisses it."""
        return next((widget for widget in self.root.walk() if widget.look == "drawer"), self.root)

    def half_drawn(self) -> "FrontWindow":
        leaves = [widget for widget in self.panel.walk() if not widget.children]
        late = {id(widget) for widget in leaves[(len(leaves) + 1) // 2 :]}

        def prune(widget: Widget) -> list[Widget]:
            children = [kept for child in widget.children for kept in prune(child)]
            gone = id(widget) in late or (widget.children and not children)
            return [] if gone else [replace(widget, children=children)]

        return replace(self, screen="", root=prune(self.root)[0])


def to_xml(windows: list[tuple[str, Widget]], rich: bool, max_depth: int = 999) -> str:
    """Write windows as a dump: uiautomator2's indented dialect if `rich`, else that of `uiautomator dump`."""
    out = ["<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>", '<hierarchy rotation="0">']

    def emit(widget: Widget, package: str, index: int, depth: int, display: int) -> None:
        pad = "  " * (depth + 1) if rich else ""
        place = f'bounds="{widget.box}"'
        if rich:
            hint = _quoted(widget.hint)
            place = f'visible-to-user="true" {place} drawing-order="{index + 1}" hint="{hint}" display-id="{display}"'
        children = widget.children if depth < max_depth and not widget.opaque else []
        out.append(
            f'{pad}<node index="{index}" text="{_quoted(widget.text)}" resource-id="{_quoted(widget.rid)}" '
            f'class="{widget.cls}" package="{package}" content-desc="{_quoted(widget.desc)}" '
            f"{_flags(frozenset(widget.flags))} {place}{'>' if children else ' />'}"
        )
        for i, child in enumerate(children):
            emit(child, package, i, depth + 1, display)
        if children:
            out.append(f"{pad}</node>")

    for package, root in windows:
        emit(root, package, 0, 0, root.display)
    return ("\r\n" if rich else "").join([*out, "</hierarchy>"])


@lru_cache(maxsize=4096)
def _quoted(value: str) -> str:
    """Escape an attribute's value. As on a phone, each half of an emoji becomes a dot."""
    return escape(_ASTRAL.sub("..", xml_safe(value)), _ENTITIES)


@lru_cache(maxsize=256)
def _flags(flags: frozenset[str]) -> str:
    states = flags if "disabled" in flags else flags | {"enabled"}
    return " ".join(f'{flag}="{str(flag in states).lower()}"' for flag in FLAGS)


@lru_cache(maxsize=256)
def fingerprint(xml: str | bytes, package: str) -> str:
    """Hash the app's nodes on the main display, so that a saved dump matches the one that was served."""
    rows = [
        (node.cls, node.attrs.get("text", ""), node.attrs.get("content-desc", ""), node.box)
        for root in parse_windows(xml)
        for node in root.walk()
        if node.package == package and node.attrs.get("display-id", "0") == "0"
    ]
    return hashlib.sha256(repr(rows).encode()).hexdigest()
