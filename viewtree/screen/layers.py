"""What is drawn over what inside one window. A tree lists covered nodes too; only their boxes and order tell."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from viewtree.geometry import Box
from viewtree.node import Node
from viewtree.screen.windows import worded
from viewtree.text.words import id_words

Shape = Literal["page", "dialog", "drawer"]

_HEAD = 0.15  # of the window's height: where a page has its title
_DIALOG_WORDS = frozenset({"dialog", "dlg", "alert", "modal", "popup"})


class Layer(NamedTuple):
    """The front page, dialog or drawer of a window."""

    nodes: list[Node]  # in drawing order
    shape: Shape
    frame: Box
    in_doubt: tuple[Node, ...] = ()  # pages taken to lie beneath, in a dump that gives no drawing order


def front_layer(window: Node) -> Layer:
    """Return the window's nodes, less those under a drawer, a sheet or a later page."""
    nodes: list[Node] = []
    in_doubt: list[Node] = []
    stack, half = [window], window.box.area / 2
    while stack:
        node = stack.pop()
        children = node.children
        if not node.visible:
            continue
        if node.modal and node is not window:
            return Layer(front_layer(node).nodes, "dialog", node.box)
        nodes.append(node)
        if len(children) > 1 and node.box.area >= half:
            children = _in_drawing_order(children)
            if drawer := _drawer(children, window.box):
                return Layer(front_layer(drawer).nodes, "drawer", drawer.box)
            if sheet := _sheet(children, window.box) or _named_dialog(children, window.box):
                return Layer(front_layer(sheet).nodes, "dialog", sheet.box)
            if hidden := _stacked_under(children, window.box):
                in_doubt += [page for page in hidden if not page.drawing_order]
                children = [child for child in children if child not in hidden]
        stack += children[::-1]
    return Layer(nodes, _shape(nodes, window.box), window.box, tuple(in_doubt))


def is_scrim(node: Node, window: Box) -> bool:
    """Return True for the dimmed area round a sheet, a tap on which closes the sheet."""
    return node.clickable and not node.children and node.box.area * 3 > window.area and not node.text


def bars_over_lists(nodes: Sequence[Node], frame: Box) -> dict[Node, list[Box]]:
    """Return, for each list that runs on under a bar, the boxes of those bars. `nodes` are in drawing order."""
    bars: dict[Node, list[Box]] = {}
    lists: list[Node] = []
    for node in nodes:
        box = node.box
        if lists and box.width >= 0.9 * frame.width and 0 < box.height < frame.height / 3:
            under = [other for other in lists if not other.contains(node) and other.box.overlaps(box)]
            if under and _is_filled(node):
                for other in under:
                    bars.setdefault(other, []).append(box)
        if node.axis == "down" and node.scrollable and node.box.height >= frame.height / 3:
            lists.append(node)
    return bars


def uncovered_part(box: Box, bars: Sequence[Box]) -> Box:
    """Return the taller part of the box that lies above or below each bar that spans its middle."""
    for bar in bars:
        if bar.overlaps(box) and bar.left <= box.center[0] < bar.right:
            above, below = box._replace(bottom=bar.top), box._replace(top=bar.bottom)
            box = above if above.height >= below.height else below
    return box


def _is_filled(bar: Node) -> bool:
    """A strip with things along it has a background. One that only places a floating button has none."""
    parts = [node.box for node in bar.walk() if node.text or node.desc or node.clickable]
    return bool(parts) and max(box.right for box in parts) - min(box.left for box in parts) > bar.box.width / 2


def _in_drawing_order(siblings: list[Node]) -> list[Node]:
    return sorted(siblings, key=lambda n: n.drawing_order) if all(n.drawing_order for n in siblings) else siblings


def _drawer(siblings: list[Node], window: Box) -> Node | None:
    """A tall panel at one side, on top of the words of a wider page. Old dumps can list it before that page."""
    for panel in (siblings[-1], *(siblings[:1] if siblings[0].parent and siblings[0].parent.holds_drawer else ())):
        box = panel.box
        if box.height < 0.85 * window.height or not 0.45 * window.width <= box.width <= 0.95 * window.width:
            continue
        if (box.left > window.left and box.right < window.right) or not worded(panel):
            continue
        under = (node for sibling in siblings if sibling.box.width > box.width for node in worded(sibling))
        if any(box.holds(node.box.center) for node in under):
            return panel
    return None


def _sheet(siblings: list[Node], window: Box) -> Node | None:
    """A panel that lies on a page which is still in the tree, with a scrim beside the two."""
    *under, panel = siblings
    if not 0.15 * window.height <= panel.box.height <= 0.9 * window.height or not worded(panel):
        return None
    scrims = [node for node in under if is_scrim(node, window) and node.box.area >= 0.85 * window.area]
    pages = (node for node in under if node not in scrims and node.box.clip(panel.box).area * 2 > panel.box.area)
    return panel if scrims and any(map(worded, pages)) else None


def _named_dialog(siblings: list[Node], window: Box) -> Node | None:
    """A panel in the middle of a page that the app's id calls a dialog. Web views draw theirs so, with no scrim."""
    *under, panel = siblings
    box = panel.box
    if _DIALOG_WORDS.isdisjoint(id_words(panel.own_id).split()) or not box.holds(window.center):
        return None
    is_inset = box.left > window.left and box.right < window.right and box.height < 0.9 * window.height
    return panel if is_inset and worded(panel) and any(n.box.holds(box.center) and worded(n) for n in under) else None


def _stacked_under(siblings: list[Node], window: Box) -> list[Node]:
    large = [node for node in siblings if node.box.area * 2 >= window.area]
    return [low for i, low in enumerate(large) if any(_hides(high, low, window) for high in large[i + 1 :])]


def _hides(upper: Node, lower: Node, window: Box) -> bool:
    """Two layers whose words collide are not both on show, unless the upper only floats over a list."""
    if upper.box.clip(lower.box).area < 0.9 * lower.box.area:
        return False
    over, under = ([n for n in worded(root) if n.box.area * 8 < window.area] for root in (upper, lower))
    clashes = [[low for low in under if low.box.overlaps(high.box)] for high in over[:40]]
    if len(over) >= 6 and sum(map(bool, clashes)) * 4 >= len(clashes):
        return True
    head = upper.box.top + _HEAD * window.height
    in_heads = (low for lows in clashes for low in lows if low.box.center[1] < head)
    return any(not any(node.scrollable and lower.contains(node) for node in low.ancestors()) for low in in_heads)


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
