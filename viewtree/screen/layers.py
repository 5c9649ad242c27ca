"""Which part of a dump a finger can reach: the app's front window, less what a drawer or a later page hides."""

from typing import Literal

from viewtree.geometry import Box
from viewtree.node import Node

Shape = Literal["page", "dialog", "drawer"]

_STACKED_PAGE_LABELS = 6


def main_package(windows: list[Node]) -> str:
    """The package of the largest window that is neither system bars nor keyboard."""
    ranked = sorted(windows, key=lambda w: (w.window_kind == "app", w.box.area))
    return ranked[-1].package if ranked else ""


def front_windows(windows: list[Node]) -> list[Node]:
    """Back to front. A dump does not give the order, but what floats is the smaller.

    A dialog or a menu stands alone. A bubble or a slim bar floats over every page, so it joins the page under it.
    """
    if len(windows) < 2:
        return windows
    filled = [window for window in windows if _labels(window)] or windows
    base, *floating = sorted(filled, key=lambda window: (-window.box.area, window.order - window.last))
    modal = [w for w in floating if w.box.height >= base.box.height / 10 or len({n.box.top for n in _labels(w)}) > 2]
    return modal[-1:] or [base, *floating]


def reachable(window: Node) -> tuple[list[Node], Shape, Box]:
    """The window's nodes that are on show, what kind of surface they make, and its box."""
    nodes: list[Node] = []
    stack, half = [window], window.box.area / 2
    while stack:
        node = stack.pop()
        children = node.children
        if not node.visible:
            continue
        if node.modal and node is not window:
            return reachable(node)[0], "dialog", node.box
        nodes.append(node)
        if len(children) > 1 and node.box.area >= half:
            children = in_drawing_order(children)
            if drawer := _drawer(children, window.box):
                return reachable(drawer)[0], "drawer", drawer.box
            children = [
                c for i, c in enumerate(children) if c.box.area < half or not _hidden(c, children[i + 1 :], window.box)
            ]
        stack += children[::-1]
    return nodes, _shape(nodes, window.box), window.box


def in_drawing_order(siblings: list[Node]) -> list[Node]:
    return sorted(siblings, key=lambda node: node.drawing_order) if all(n.drawing_order for n in siblings) else siblings


def is_scrim(node: Node, window: Box) -> bool:
    """The dimmed glass round a sheet, which closes it."""
    return node.clickable and not node.children and node.box.area * 3 > window.area and not node.text


def _labels(root: Node) -> list[Node]:
    return [node for node in root.walk() if node.text or node.desc]


def _drawer(siblings: list[Node], window: Box) -> Node | None:
    """A tall panel at one side, drawn over the controls of a page that is still in the tree."""
    panel = siblings[-1]
    box = panel.box
    if box.height < 0.85 * window.height or not 0.45 * window.width <= box.width <= 0.95 * window.width:
        return None
    if (box.left > window.left and box.right < window.right) or not _labels(panel):
        return None
    under = (node for sibling in siblings[:-1] if sibling.box.width > box.width for node in _labels(sibling))
    return panel if any(box.holds(node.box.center) for node in under) else None


def _hidden(node: Node, later: list[Node], window: Box) -> bool:
    """Whether a whole page was laid over this one, as apps that stack their fragments do."""
    for other in later:
        if other.box.clip(node.box).area >= 0.9 * node.box.area and len(over := _labels(other)) >= _STACKED_PAGE_LABELS:
            under = [n.box for n in _labels(node) if n.box.area * 8 < window.area]
            clashes = sum(any(n.box.overlaps(box) for box in under) for n in over if n.box.area * 8 < window.area)
            if clashes * 4 >= len(over):
                return True
    return False


def _shape(nodes: list[Node], window: Box) -> Shape:
    if (window.left > 0 and window.top > 0) or window.top > 0.15 * window.bottom:
        return "dialog"
    if any(node.dialog_part for node in nodes):
        return "dialog"
    content = [node.box for node in nodes if (node.text or node.desc) and node.box.area * 3 <= window.area]
    if not content:
        return "page"
    if min(box.top for box in content) > window.top + window.height / 5 and any(is_scrim(n, window) for n in nodes):
        return "dialog"
    # Compose and Flutter leave the page out of the tree, and only the panel's box tells a drawer.
    panels = (n.box for n in nodes if n.box.left == window.left and n.box.height >= 0.85 * window.height)
    right = max(box.right for box in content)
    narrow = any(right <= box.right and 0.45 <= box.width / max(window.width, 1) <= 0.9 for box in panels)
    return "drawer" if narrow else "page"
