"""Finds the tab bar that a selected node is in."""

from viewtree.node import Node
from viewtree.text.words import has_letters, lines

_MAX_TABS = 12


def first_words(root: Node) -> str:
    """The first line with letters at or under a node, so that a badge's count is passed over."""
    return next((line for n in root.walk() for line in lines(n.text or n.desc) if has_letters(line)), "")


def tab_bar(chosen: Node) -> tuple[Node, list[Node]] | None:
    """For a selected node: its tab and all the tabs of its bar, if it is in one."""
    tab: Node | None = chosen
    for _ in range(4):
        if tab is None or tab.parent is None:
            return None
        for in_line in (_side_by_side, _stacked) if _may_be_stacked(tab, tab.parent) else (_side_by_side,):
            peers = [n for n in tab.parent.children if in_line(n, tab)]
            others = [peer for peer in peers if peer is not tab and _takes_taps(peer)]
            if others and len(peers) <= _MAX_TABS and _alike(tab, others):
                return tab, peers
        tab = tab.parent if tab.parent.box.height <= 4 * max(chosen.box.height, 1) else None
    return None


def _side_by_side(node: Node, tab: Node) -> bool:
    level = abs(node.box.center[1] - tab.box.center[1]) * 4 <= tab.box.height
    return level and not node.box.empty and 0.6 <= node.box.height / max(tab.box.height, 1) <= 1.6


def _stacked(node: Node, tab: Node) -> bool:
    in_column = abs(node.box.center[0] - tab.box.center[0]) * 4 <= tab.box.width
    return in_column and not node.box.empty and 0.6 <= node.box.height / max(tab.box.height, 1) <= 1.6


def _may_be_stacked(tab: Node, bar: Node) -> bool:
    """Tabs that run down the screen say what they are, or stand in a narrow rail. A list's selected row is no tab."""
    narrow = bar.box.width * 4 <= max(node.box.width for node in tab.ancestors())
    return any(node.stated_role == "tab" for node in tab.walk()) or (narrow and not bar.scrollable)


def _takes_taps(root: Node) -> bool:
    return any(node.clickable for node in root.walk())


def _alike(tab: Node, others: list[Node]) -> bool:
    """Tabs all have words, or are all icons of one size. Days in a calendar and a scrolling title are neither."""
    if first_words(tab):
        return any(first_words(other) and other.cls == tab.cls for other in others)
    bare = not any(node.text or node.desc for peer in (tab, *others) for node in peer.walk())
    return bare and all(abs(other.box.width - tab.box.width) <= 2 for other in others)
