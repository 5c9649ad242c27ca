"""Lists, pagers and tab bars."""

from typing import Literal

from viewtree.node import Node
from viewtree.text.words import has_letters, lines

Axis = Literal["down", "sideways", "pager"]

_LIST_CLASSES = ("RecyclerView", "ListView", "GridView", "ScrollView")
_LIST_ROLES = {"list", "listbox", "table", "grid", "feed"}
_MAX_TABS = 12


def list_axis(node: Node) -> Axis | None:
    """How the node's content moves, or would if it were longer. None where it is no list."""
    if stated := node.attrs.get("scroll-axis"):
        return "sideways" if stated == "sideways" else "down"
    if not (node.has("scrollable") or node.cls.endswith(_LIST_CLASSES) or node.attrs.get("role") in _LIST_ROLES):
        return None
    if node.cls.endswith(("EditText", "Spinner", "SeekBar")) or node.has("editable") or node.box.empty:
        return None
    children = [child for child in node.children if not child.box.empty]
    if "Pager" in node.cls or (node.parent is not None and "Pager" in node.parent.cls and len(children) == 1):
        return "pager"
    if "Horizontal" in node.cls:
        return "sideways"
    if node.cls.endswith(("ScrollView", "ListView", "WebView")):
        return "down"
    # A shrunk app's ViewPager has a name such as `b`, and shows one child that fills it.
    if len(children) == 1 and children[0].box == node.box and len(node.short_class) <= 2 and node.has("scrollable"):
        return "pager"
    in_one_row = len(children) > 1 and all(child.box.top == children[0].box.top for child in children)
    return "sideways" if in_one_row and node.box.width > 1.5 * node.box.height else "down"


def is_adapter_row(node: Node) -> bool:
    """A ListView takes the taps for its rows, so they are not marked clickable."""
    return node.parent is not None and node.parent.cls.endswith(("ListView", "GridView"))


def first_words(root: Node) -> str:
    """The first line with letters at or under a node, so that a badge's count is passed over."""
    return next((line for n in root.walk() for line in lines(n.text or n.desc) if has_letters(line)), "")


def tab_bar(chosen: Node) -> tuple[Node, list[Node]] | None:
    """For a selected node: its tab and all the tabs of its bar, if it is in one."""
    tab: Node | None = chosen
    for _ in range(4):
        if tab is None or tab.parent is None:
            return None
        peers = [n for n in tab.parent.children if _side_by_side(n, tab)]
        others = [peer for peer in peers if peer is not tab and _takes_taps(peer)]
        if others and len(peers) <= _MAX_TABS and _alike(tab, others):
            return tab, peers
        tab = tab.parent if tab.parent.box.height <= 4 * max(chosen.box.height, 1) else None
    return None


def _side_by_side(node: Node, tab: Node) -> bool:
    level = abs(node.box.center[1] - tab.box.center[1]) * 4 <= tab.box.height
    return level and not node.box.empty and 0.6 <= node.box.height / max(tab.box.height, 1) <= 1.6


def _takes_taps(root: Node) -> bool:
    return any(node.has("clickable") for node in root.walk())


def _alike(tab: Node, others: list[Node]) -> bool:
    """Tabs all have words, or are all icons of one size. Days in a calendar and a scrolling title are neither."""
    if first_words(tab):
        return any(first_words(other) and other.cls == tab.cls for other in others)
    bare = not any(node.text or node.desc for peer in (tab, *others) for node in peer.walk())
    return bare and all(abs(other.box.width - tab.box.width) <= 2 for other in others)
