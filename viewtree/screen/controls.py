"""A screen's controls, and the words that a person would call each by."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, starmap
from typing import Literal

from schemas.journal import ControlKind
from viewtree.geometry import Box, Point
from viewtree.node import Node
from viewtree.screen.layers import is_scrim, uncovered_part
from viewtree.text.words import has_letters, lines

_STATED_KINDS: dict[str, ControlKind] = {"checkbox": "toggle", "switch": "toggle", "radio": "choice"}
_LEAST_SHOWN, _FINGER = 0.3, 48  # a control is covered unless this share of its height shows, or this many pixels
_MAX_BANDS = 16
_TAP_SPOTS = [(x, y) for y in (0.5, 0.25, 0.75, 0.08, 0.92) for x in (0.5, 0.25, 0.75, 0.06, 0.94)]


@dataclass(eq=False, slots=True)
class Control:
    """Something on the screen that takes a tap, a long press or text."""

    node: Node
    label: str  # verbatim screen copy; empty for a bare icon
    words: tuple[str, ...]  # every line on it, less those of controls inside it
    kind: ControlKind
    point: Point  # a spot that no other control takes
    taps: bool
    holds: bool
    checked: bool
    container: Node | None  # the list that it is in
    group: str = ""  # equal for the rows of one list, on every tree of the page
    cut: str = ""  # "top" or "bottom" where the list's edge hides part of it
    tab: bool = False
    blocked: Literal["", "disabled", "covered"] = ""  # why it cannot take a tap now

    @property
    def box(self) -> Box:
        return self.node.box

    @property
    def password(self) -> bool:
        return self.node.password

    @property
    def route(self) -> str:
        """Where a link says that it leads, with ids masked. Empty for any other control."""
        return self.node.route


def takes_touch(node: Node) -> bool:
    """Return True if the tree marks the node as one that takes taps, itself or through its list."""
    if node.clickable or node.long_clickable:
        # A ListView is marked clickable on behalf of its rows.
        return not (node.children and node.children[0].adapter_row)
    if node.adapter_row:
        return not any(n.clickable and n.box.area * 1.2 >= node.box.area for n in node.walk())
    return node.editable and not node.stated_role


def find_controls(
    nodes: list[Node], containers: dict[Node, Node], window: Box, bars_over: Callable[[Node], Sequence[Box]]
) -> list[Control]:
    """Return every control in document order, the disabled and the covered ones too.

    `nodes` are in drawing order, `containers` maps a node to its list, and `bars_over` gives the bars drawn over it.
    """
    takers = _takers(nodes, window)
    taker_set, covers = set(takers), _Covers(takers, window)
    controls = []
    for node in reversed(takers):
        whole = node.box.clip(window) if node.box.overlaps(window) else node.box
        box = uncovered_part(whole, bars_over(node))
        shows = box is whole or box.height >= min(_LEAST_SHOWN * whole.height, _FINGER)
        point = covers.free_point(node, box) if shows else None
        covers.add(node)
        own = [node] if node.role == "wheel" else _own_nodes(node, taker_set)
        kind = _kind(node, own)
        words = _field_words(node, own) if kind == "field" else _words(own)
        label = next(filter(has_letters, words), words[0] if words else "")
        taps = node.clickable or kind == "field" or node.adapter_row or not node.long_clickable
        holds = node.long_clickable and kind != "field"
        checked = any(n.checked for n in own)
        control = Control(node, label, words, kind, point or whole.center, taps, holds, checked, containers.get(node))
        control.blocked = "disabled" if not node.enabled else "covered" if point is None else ""
        controls.append(control)
    controls.sort(key=lambda control: control.node.order)
    return controls


def _takers(nodes: list[Node], window: Box) -> list[Node]:
    """The nodes that take taps, in drawing order. A wheel is one control, whatever its parts say."""
    takers = {node for node in nodes if takes_touch(node) and not node.box.empty}
    marked = bool(takers)
    for node in nodes:
        if node.role == "wheel" and node.scrollable:
            takers = (takers - set(node.walk())) | {node}
        elif (node.touchable or (node.focusable and not marked)) and _is_unmarked_control(node, window):
            takers.add(node)
    return [node for node in nodes if node in takers]


def _is_unmarked_control(node: Node, window: Box) -> bool:
    """A box that can take the focus as a whole, and is too small to be a pane, is there to be tapped."""
    if node.axis or not node.children or not 0 < node.box.area * 3 < window.area:
        return False
    return not any(part.focusable or part.clickable for part in node.walk() if part is not node)


class _Covers:
    """Finds where a tap reaches a node, and none of the controls that were added. Add them from the front back."""

    def __init__(self, takers: list[Node], window: Box) -> None:
        self._window = window
        # Comparing each control with every other is too slow on a page of thousands.
        self._band = max(sorted([node.box.height for node in takers])[len(takers) // 2], 1) if takers else 1
        self._all: list[Node] = []
        self._tall: list[Node] = []
        self._in_band: defaultdict[int, list[Node]] = defaultdict(list)

    def add(self, node: Node) -> None:
        self._all.append(node)
        if len(bands := self._bands(node.box)) > _MAX_BANDS:
            self._tall.append(node)
        else:
            for band in bands:
                self._in_band[band].append(node)

    def free_point(self, node: Node, box: Box) -> Point | None:
        bands = self._bands(box)
        near = [self._all] if len(bands) > _MAX_BANDS else [self._tall, *map(self._in_band.__getitem__, bands)]
        later = [other for nodes in near for other in nodes if box.overlaps(other.box)]
        if is_scrim(node, self._window):
            spots = [(0.5, 0.06), (0.96, 0.5)]
        # A large backdrop that is listed in reading order can come last and yet lie beneath.
        elif later := [other for other in later if not (other.in_reading_order and other.box.area > 4 * node.box.area)]:
            spots = _TAP_SPOTS
        else:
            return box.center
        return next((spot for spot in starmap(box.at, spots) if not any(n.box.holds(spot) for n in later)), None)

    def _bands(self, box: Box) -> range:
        return range(box.top // self._band, (box.bottom - 1) // self._band + 1)


def _own_nodes(root: Node, takers: set[Node]) -> list[Node]:
    """The subtree less other controls. A switch or a radio button in a row belongs to the row."""
    if not root.children:
        return [root]
    own, stack = [], [root]
    while stack:
        node = stack.pop()
        own.append(node)
        if node.children:
            stack += [child for child in reversed(node.children) if child not in takers or child.checkable]
    return own


def _kind(node: Node, own: list[Node]) -> ControlKind:
    if node.editable:
        return "field"
    if node.stated_role and node.role in _STATED_KINDS:
        return _STATED_KINDS[node.role]
    if node.role in ("slider", "wheel"):
        return "slider"
    if any(n.role == "radio" and not n.stated_role for n in own):
        return "choice"
    marks = [n for n in own if n.checkable or n.role in ("switch", "checkbox")]
    if not marks:
        return "button"
    return "choice" if marks[0].role == "checkedrow" and _single_choice(node) else "toggle"


def _single_choice(row: Node) -> bool:
    """Single and multiple choice lists use one class of row; only the count of marks tells them apart."""
    rows = row.parent.walk() if row.parent else [row]
    return sum(node.checked for node in rows) == 1


def _words(own: list[Node]) -> tuple[str, ...]:
    """The control's own text and description first, then its children's texts, then their descriptions."""
    sources = [own[0].text, own[0].desc] + [n.text for n in own[1:]] + [n.desc for n in own[1:]]
    return tuple(dict.fromkeys(chain.from_iterable(map(lines, filter(None, sources)))))


def _field_words(node: Node, own: list[Node]) -> tuple[str, ...]:
    """What names a field. Its text may be what someone typed, so that comes last, and never for a filled password."""
    text = "" if node.password and not has_letters(node.text) else node.text
    names = [node.label, node.hint, node.desc, *(n.text or n.desc for n in own[1:])]
    return tuple(dict.fromkeys(line for source in (*names, text) for line in lines(source)))
