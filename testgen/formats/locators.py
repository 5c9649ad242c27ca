"""How other tools, which read a tree's attributes as they are written, are to find an element of the map."""

from collections.abc import Iterator
from itertools import islice

from converter import Element
from testgen.plan import Attribute, ControlTarget, Locator
from viewtree.node import Node
from viewtree.screen.screen import Screen
from viewtree.targets.queries import active_windows
from viewtree.text.words import fold, lines

_WORDED: tuple[Attribute, ...] = ("text", "content-desc", "hint")


def target_of(element: Element, screen: Screen | None, any_item: bool = False) -> ControlTarget:
    """Return how each kind of tool finds the element. `screen` is the element's own view, where one was saved."""
    nodes = shown_nodes(screen) if screen else []
    root = next(
        (n for n in nodes if n.box == element.box and (n.cls, n.rid) == (element.cls, element.resource_id)), None
    )
    locator: Locator | None = None
    rank = order = None
    if root is None:
        locator = None if any_item else _recorded_locator(element)
    elif any_item:
        locator = row_locator(root, element.group, screen)
        rank = order = 0 if locator else None
    elif ways := list(_ways(element, root)):
        # The first that is unique; else the first, with a count.
        locator, node = next((way for way in ways if len(_loosely(way[0], nodes)) == 1), ways[0])
        if len(found := _loosely(locator, nodes)) > 1:
            rank = _rank(node, found)
            order = [n for n in found if _holds(locator, n)].index(node)
    return ControlTarget(
        name=element.name,
        selector=(element.any_item_selector if any_item else None) or element.selector,
        box=element.box,
        point=element.point,
        locator=locator,
        rank=rank,
        order=order,
        labelled=bool(element.label),
        is_described=bool(element.label) and element.label == element.description,
        scrolled=element.scroll_index > 0,
        in_content=root is not None and any(above.rid == "android:id/content" for above in root.ancestors()),
    )


def _rank(node: Node, matches: list[Node]) -> int:
    """Return the node's place among the matches, of which Maestro counts only those with no other match inside."""
    deepest = [match for match in matches if not any(match.contains(other) and other is not match for other in matches)]
    deepest.sort(key=lambda match: (match.box.top, match.box.left))
    return next(place for place, match in enumerate(deepest) if node.contains(match))


def shown_nodes(screen: Screen) -> list[Node]:
    """Return all that another tool sees of the app, in document order; so also a page under its drawer."""
    return [node for window in active_windows(screen) for node in window.walk()]


def worded_values(node: Node) -> list[tuple[Attribute, str]]:
    """Return each attribute that can hold words, with its value as written."""
    return [(attribute, node.attrs.get(attribute, "")) for attribute in _WORDED]


def locator_within(line: str, words: str, root: Node) -> Locator | None:
    """Return a locator for `words`, which are all or part of a line at or under the node."""
    values = (pair for node in root.walk() for pair in worded_values(node))
    return next((Locator(name, words, whole=value == words) for name, value in values if line in lines(value)), None)


def _holds(locator: Locator, node: Node) -> bool:
    value = node.attrs.get(locator.attribute, "")
    return value == locator.value if locator.whole else locator.value in value


def _ways(element: Element, root: Node) -> Iterator[tuple[Locator, Node]]:
    """Yield the element's locators, best first. A field's text is whatever was typed, so its id goes first."""
    by_id = [(Locator("resource-id", root.rid), root)] if root.rid else []
    label = element.label
    own = (node for node in root.walk() if any(label in lines(value) for _, value in worded_values(node)))
    by_words = [(locator, node) for node in islice(own, 1) if (locator := locator_within(label, label, node))]
    if element.kind == "field" and root.hint:
        by_words = [(Locator("hint", root.attrs["hint"]), root)]
    yield from (*by_id, *by_words) if element.kind == "field" else (*by_words, *by_id)


def _loosely(locator: Locator, nodes: list[Node]) -> list[Node]:
    """Return the nodes that fit as Maestro matches: words in any of the three attributes, and in any case."""
    if locator.attribute == "resource-id":
        return [node for node in nodes if node.rid == locator.value]
    wanted = fold(locator.value)
    values = ((node, [fold(value) for _, value in worded_values(node)]) for node in nodes)
    return [node for node, own in values if (wanted in own if locator.whole else any(wanted in value for value in own))]


def _recorded_locator(element: Element) -> Locator | None:
    if element.label:
        return Locator("text", element.label)
    return Locator("resource-id", element.resource_id) if element.resource_id else None


def row_locator(root: Node, group: str, screen: Screen | None) -> Locator | None:
    """Return an id that only the rows of this list have, on them or in them."""
    rows = [control.node for control in screen.controls if control.group == group] if screen else []
    inside = {node for row in rows for node in row.walk()}
    outside = {node.rid for node in (screen.nodes if screen else []) if node not in inside}
    own = (node for node in root.walk() if node is root or not node.clickable)
    return next((Locator("resource-id", node.rid) for node in own if node.rid and node.rid not in outside), None)
