"""What kind of thing a node is, in ARIA's words, and the label that stands beside a field."""

from viewtree.node import Node
from viewtree.screen.controls import Control, takes_touch
from viewtree.screen.screen import Screen

_WIDGETS = ("switch", "checkbox", "radio", "slider", "combobox", "progressbar", "button")
_BY_KIND = {"field": "textbox", "toggle": "checkbox", "choice": "radio", "slider": "slider", "button": "button"}
_LABEL_REACH = 1.5  # heights of the field


def role_of(node: Node, screen: Screen, control: Control | None = None) -> str:
    """`control` is the control that the node is, if it is one."""
    if node.stated_role:
        return node.stated_role
    if node.editable:
        return "textbox"
    if control.tab if control else any(node in tabs for _, tabs in screen.tab_bars):
        return "tab"
    for mark in node.walk() if control and control.kind == "toggle" else (node,):
        if mark.role in _WIDGETS and not mark.stated_role:
            return mark.role
    if control:
        return _BY_KIND[control.kind]
    if node.checkable:
        return "checkbox"
    if takes_touch(node):
        return "button"
    if node in screen.lists:
        return "list"
    return "img" if node.role == "img" else "text" if node.text or node.desc else "group"


def plays(role: str, wanted: str) -> bool:
    """A tab will do for a button, and a switch for a check box, since trees seldom tell them apart."""
    wider = {"tab": "button", "switch": "checkbox", "searchbox": "textbox"}
    return wanted.lower() in (role, wider.get(role)) or (role, wanted.lower()) == ("checkbox", "switch")


def label_of(control: Control, screen: Screen) -> str:
    """The text to the left of a field or just above it; for a bare switch or box, the text on its line."""
    if label := control.node.label:
        return label
    if control.kind == "button" or (control.kind != "field" and control.label):
        return ""
    return text_beside(control, screen)


def in_toolbar(control: Control, screen: Screen) -> bool:
    return screen.shape == "page" and control.box.center[1] < screen.toolbar_bottom and control.container is None


def text_beside(control: Control, screen: Screen) -> str:
    """Return the nearest line on the control's own line or just above it, with no other field between the two."""
    box = control.box
    inputs = [other.box for other in screen.controls if other.kind != "button" and other is not control]
    found = []
    for line, text in screen.texts:
        other = text.box
        if box.top <= other.center[1] < box.bottom and (other.left < box.left or control.kind != "field"):
            gap = other._replace(left=min(other.right, box.right), right=max(other.left, box.left))
            rank = (0, gap.width)
        elif other.center[1] < box.top and other.left < box.right and box.left < other.right:
            gap = box._replace(top=other.center[1], bottom=box.top)
            rank = (1, box.top - other.bottom)
            if rank[1] > _LABEL_REACH * box.height or line == screen.title:
                continue
        else:
            continue
        if not any(gap.overlaps(between) for between in inputs):
            found.append((rank, line))
    return min(found, key=lambda pair: pair[0])[1] if found else ""
