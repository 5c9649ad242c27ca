"""Which controls are rows of one list, and which of them the list's edge cuts."""

from viewtree.node import Node
from viewtree.screen.controls import Control


def group_rows(controls: list[Control]) -> None:
    """Set `group` and `cut` of one screen's controls, which are in document order."""
    for control in controls:
        control.group = _group(control)
    for i, control in enumerate(controls):
        container = control.container
        if control.cut:
            continue
        if edge := control.node.cut:  # the tree knows, so there is nothing to guess
            control.cut = edge if edge in ("top", "bottom") else ""
            continue
        if container is None or not container.scrollable:
            continue
        at_top, at_bottom = control.box.top <= container.box.top, control.box.bottom >= container.box.bottom
        if at_top == at_bottom:
            continue
        inner = _whole_rows_like(control, container, controls[i + 1 :] if at_top else controls[:i][::-1])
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


def _whole_rows_like(control: Control, container: Node, rows: list[Control]) -> list[Control]:
    """Return those of the rows that are built like the control, and that no edge of their list touches."""
    like = [c for c in rows if c.container is container and c.node.cls == control.node.cls]
    like = [c for c in like if c.node.rid == control.node.rid or c.box.width == control.box.width]
    return [c for c in like if c.box.top > container.box.top and c.box.bottom < container.box.bottom]


def _group(control: Control) -> str:
    """Rows of one list have one id, or else one build. Where nothing has an id, their size must tell."""
    node = control.node
    if kin := node.row_key:
        return f"{node.short_class}/{kin}"
    home = control.container or node.parent or node
    build = node.short_id or ",".join(sorted({n.short_id for n in node.walk() if n.rid}))
    size = f"{node.box.width // 16}x{node.box.height // 4}" if control.container else f"x{node.box.height // 4}"
    return f"{home.short_id}/{node.short_class}/{build or size}"
