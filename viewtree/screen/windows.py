"""Which windows of a dump count: the app's front ones, the bars and the keyboard over them, and other apps'."""

from viewtree.geometry import NOWHERE, Box
from viewtree.node import Node

_BAR = 0.15  # of the display: a window no thicker than this, along an edge, is a bar
_BUBBLE = 0.04  # of the display: a window smaller than this floats beside an app without taking its place


def main_package(windows: list[Node]) -> str:
    """Return the package of the largest window that is neither a system bar nor the keyboard."""
    ranked = sorted(windows, key=lambda window: (window.window_kind == "app", not window.display, window.box.area))
    return ranked[-1].package if ranked else ""


def on_display_of(package: str, windows: list[Node]) -> list[Node]:
    """Return the windows of the app's display. A dump has those of every display, such as a foldable's cover."""
    display = min((window.display for window in windows if window.package == package), default=0)
    return [window for window in windows if window.display == display] or windows


def display_box(windows: list[Node]) -> Box:
    if not windows:
        return NOWHERE
    return Box(0, 0, max(window.box.right for window in windows), max(window.box.bottom for window in windows))


def is_bar(window: Node, display: Box) -> bool:
    """Return True for a status bar, a navigation bar, a taskbar or a banner, whichever package draws it."""
    box = window.box
    slim = box.height <= _BAR * display.height and (box.top <= _BAR * display.height or box.bottom >= display.bottom)
    narrow = box.width <= _BAR * display.width and (box.left <= 0 or box.right >= display.right)
    banner = window.window_kind == "system" and box.area * 3 < display.area
    return slim or narrow or banner


def takes_over(window: Node, display: Box) -> bool:
    """Return True if another package's window stands between the user and the app beneath it."""
    if window.window_kind != "app" or is_bar(window, display) or window.box.area < _BUBBLE * display.area:
        return False
    return any(node.text for node in window.walk())


def front_windows(windows: list[Node]) -> list[Node]:
    """Return those of the app's windows that can be touched, back to front.

    A dump does not give their order, but what floats is the smaller. A dialog or a menu stands alone. A bubble or a
    slim bar floats over every page, so it joins the page under it.
    """
    if len(windows) < 2:
        return windows
    filled = [window for window in windows if worded(window)] or windows
    base, *floating = sorted(filled, key=lambda window: (-window.box.area, window.order - window.last))
    modal = [w for w in floating if w.box.height >= base.box.height / 10 or len({n.box.top for n in worded(w)}) > 2]
    return modal[-1:] or [base, *floating]


def keys_box(keyboard: Node) -> Box:
    """Return the part of a keyboard's window that has the keys. Some windows are as tall as the display."""
    box = keyboard.box
    if box.height <= box.bottom * 0.7:
        return box
    tops = (node.box.top for node in keyboard.walk() if node.clickable or node.keys_area)
    return box._replace(top=min(tops, default=box.center[1]))


def worded(root: Node) -> list[Node]:
    """Return the nodes at or under `root` that have a text or a description."""
    return [node for node in root.walk() if node.text or node.desc]
