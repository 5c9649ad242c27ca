"""A screen's controls, and the words that a person would call each by."""

from dataclasses import dataclass

from schemas.journal import ControlKind
from viewtree.geometry import Box, Point
from viewtree.node import Node
from viewtree.screen.layers import is_scrim
from viewtree.text.words import has_letters, lines

_STATED_KINDS: dict[str, ControlKind] = {"checkbox": "toggle", "switch": "toggle", "radio": "choice"}
_TAP_SPOTS = [(x, y) for y in (0.5, 0.25, 0.75, 0.08, 0.92) for x in (0.5, 0.25, 0.75, 0.06, 0.94)]


@dataclass(eq=False, slots=True)
class Control:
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
    if node.clickable or node.long_clickable:
        # A ListView is marked clickable on behalf of its rows.
        return not (node.children and node.children[0].adapter_row)
    if node.adapter_row:
        return not any(n.clickable and n.box.area * 1.2 >= node.box.area for n in node.walk())
    return node.editable and not node.stated_role


def find_controls(nodes: list[Node], containers: dict[Node, Node], window: Box) -> list[Control]:
    """`nodes` are in drawing order; `containers` maps a node to its list."""
    takers = [node for node in nodes if takes_touch(node) and not node.box.empty]
    taker_set = set(takers)
    controls = []
    for i, node in enumerate(takers):
        box = node.box.clip(window) if node.box.overlaps(window) else node.box
        point = _free_point(node, box, takers[i + 1 :], window) if node.enabled else None
        if point is None:
            continue
        own = _own_nodes(node, taker_set)
        kind = _kind(node, own)
        words = _field_words(node, own) if kind == "field" else _words(own)
        label = next((line for line in words if has_letters(line)), words[0] if words else "")
        taps = node.clickable or kind == "field" or node.adapter_row
        holds = node.long_clickable and kind != "field"
        checked = any(n.checked for n in own)
        controls.append(Control(node, label, words, kind, point, taps, holds, checked, containers.get(node)))
    controls.sort(key=lambda control: control.node.order)
    _group_rows(controls)
    return controls


def _free_point(node: Node, box: Box, later: list[Node], window: Box) -> Point | None:
    if is_scrim(node, window):
        return next((p for p in (box.at(0.5, 0.06), box.at(0.96, 0.5)) if not any(n.box.holds(p) for n in later)), None)
    over = [other.box for other in later if box.overlaps(other.box) and _covers(other, node)]
    if not over:
        return box.center
    spots = (box.at(across, down) for across, down in _TAP_SPOTS)
    return next((spot for spot in spots if not any(other.holds(spot) for other in over)), None)


def _covers(later: Node, node: Node) -> bool:
    """Compose and Flutter list nodes in reading order, so their large backdrops can come last yet lie beneath."""
    backdrop = later.box.area > 4 * node.box.area and later.in_reading_order
    return not backdrop


def _own_nodes(root: Node, takers: set[Node]) -> list[Node]:
    """The subtree less other controls. A switch or a radio button in a row belongs to the row."""
    if not root.children:
        return [root]
    own, stack = [], [root]
    while stack:
        node = stack.pop()
        own.append(node)
        stack.extend(child for child in reversed(node.children) if child not in takers or child.checkable)
    return own


def _kind(node: Node, own: list[Node]) -> ControlKind:
    if node.editable:
        return "field"
    if node.stated_role and node.role in _STATED_KINDS:
        return _STATED_KINDS[node.role]
    if node.role == "slider":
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
    node, children = own[0], own[1:]
    sources = [node.text, node.desc, *(n.text for n in children), *(n.desc for n in children)]
    return tuple(dict.fromkeys(line for source in sources if source for line in lines(source)))


def _field_words(node: Node, own: list[Node]) -> tuple[str, ...]:
    """What names a field. Its text may be what someone typed, so that comes last, and never for a filled password."""
    text = "" if node.password and not has_letters(node.text) else node.text
    names = [node.label, node.hint, node.desc, *(n.text or n.desc for n in own[1:])]
    return tuple(dict.fromkeys(line for source in (*names, text) for line in lines(source)))


def _group_rows(controls: list[Control]) -> None:
    for control in controls:
        control.group = _group(control)
    for i, control in enumerate(controls):
        container = control.container
        if edge := control.node.cut:  # the tree knows, so there is nothing to guess
            control.cut = edge if edge in ("top", "bottom") else ""
            continue
        if container is None or not container.scrollable:
            continue
        at_top, at_bottom = control.box.top <= container.box.top, control.box.bottom >= container.box.bottom
        if at_top == at_bottom:
            continue
        rows = controls[i + 1 :] if at_top else controls[:i][::-1]
        like = [c for c in rows if c.container is container and c.node.cls == control.node.cls]
        like = [c for c in like if c.node.rid == control.node.rid or c.box.width == control.box.width]
        inner = [c for c in like if c.box.top > container.box.top and c.box.bottom < container.box.bottom]
        if not inner or any(c.group == control.group and c.box.height <= control.box.height + 2 for c in inner):
            continue
        missing = inner[0].box.height - control.box.height
        if 0 <= missing <= inner[0].box.height / 16 and not control.node.rid:
            control.group = inner[0].group  # only its margin is hidden
        elif missing > 2 and not _evenly_padded(control.node):
            control.cut = "top" if at_top else "bottom"


def _evenly_padded(row: Node) -> bool:
    """A whole row has its words at the middle of its height, with room above and below."""
    boxes = [node.box for node in row.walk() if node is not row and (node.text or node.desc)]
    if not boxes:
        return False
    above, below = min(b.top for b in boxes) - row.box.top, row.box.bottom - max(b.bottom for b in boxes)
    return min(above, below) > 0 and abs(above - below) <= row.box.height / 16


def _group(control: Control) -> str:
    """Rows of one list have one id, or else one build. Where nothing has an id, their size must tell."""
    node = control.node
    if kin := node.row_key:
        return f"{node.short_class}/{kin}"
    home = control.container or node.parent or node
    build = node.short_id or ",".join(sorted({n.short_id for n in node.walk() if n.rid}))
    size = f"{node.box.width // 16}x{node.box.height // 4}" if control.container else f"x{node.box.height // 4}"
    return f"{home.short_id}/{node.short_class}/{build or size}"
