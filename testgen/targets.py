"""How each kind of tool is to find an element of the map."""

from collections.abc import Iterator

from converter import Element
from testgen.plan import Attribute, Match, Target
from viewtree.node import Node
from viewtree.screen.screen import Screen
from viewtree.targets.queries import active_windows
from viewtree.text.words import fold, lines

WORDED: tuple[Attribute, ...] = ("text", "content-desc", "hint")


def target_of(element: Element, screen: Screen | None, any_item: bool = False) -> Target:
    """`screen` is the element's own view, where one was saved."""
    nodes = shown_nodes(screen) if screen else []
    root = next(
        (n for n in nodes if n.box == element.box and (n.cls, n.rid) == (element.cls, element.resource_id)), None
    )
    match: Match | None = None
    rank = order = None
    if root is None:
        match = None if any_item else _recorded_match(element)
    elif any_item:
        match = _row_match(element, root, screen)
        rank = order = 0 if match else None
    elif ways := list(_ways(element, root)):
        # The first that is unique; else the first, with a count.
        match, node = next((way for way in ways if len(_loosely(way[0], nodes)) == 1), ways[0])
        if len(found := _loosely(match, nodes)) > 1:
            rank = sorted(found, key=lambda n: (n.box.top, n.box.left)).index(node)
            order = [n for n in found if holds(match, n)].index(node)
    return Target(
        name=element.name,
        selector=(element.any_item_selector if any_item else None) or element.selector,
        box=element.box,
        point=element.point,
        match=match,
        rank=rank,
        order=order,
        labelled=bool(element.label),
        scrolled=element.scroll_index > 0,
    )


def shown_nodes(screen: Screen) -> list[Node]:
    """All that another tool sees of the app, in document order; so also a page under its drawer."""
    return [node for window in active_windows(screen) for node in window.walk()]


def match_for(line: str, node: Node) -> Match | None:
    """The node's attribute that has this line of copy."""
    for attribute in WORDED:
        if line in lines(value := node.attrs.get(attribute, "")):
            return Match(attribute, line, whole=value == line)
    return None


def holds(match: Match, node: Node) -> bool:
    value = node.attrs.get(match.attribute, "")
    return value == match.value if match.whole else match.value in value


def _ways(element: Element, root: Node) -> Iterator[tuple[Match, Node]]:
    """A field's text is whatever was typed, so its id goes first."""
    by_id = [(Match("resource-id", root.rid), root)] if root.rid else []
    by_words = [(match, node) for node in root.walk() if (match := match_for(element.label, node))][:1]
    if element.kind == "field" and root.hint:
        by_words = [(Match("hint", root.attrs["hint"]), root)]
    yield from (*by_id, *by_words) if element.kind == "field" else (*by_words, *by_id)


def _loosely(match: Match, nodes: list[Node]) -> list[Node]:
    """As Maestro matches: words in any of the three attributes, and in any case."""
    if match.attribute == "resource-id":
        return [node for node in nodes if node.rid == match.value]
    wanted = fold(match.value)
    values = ((node, [fold(node.attrs.get(attribute, "")) for attribute in WORDED]) for node in nodes)
    return [node for node, own in values if (wanted in own if match.whole else any(wanted in value for value in own))]


def _recorded_match(element: Element) -> Match | None:
    if element.label:
        return Match("text", element.label)
    return Match("resource-id", element.resource_id) if element.resource_id else None


def _row_match(element: Element, root: Node, screen: Screen | None) -> Match | None:
    """An id that only the rows of this list have, on them or in them."""
    rows = [control.node for control in screen.controls if control.group == element.group] if screen else []
    outside = {node.rid for node in (screen.nodes if screen else []) if not any(row.contains(node) for row in rows)}
    own = (node for node in root.walk() if node is root or not node.clickable)
    return next((Match("resource-id", node.rid) for node in own if node.rid and node.rid not in outside), None)
