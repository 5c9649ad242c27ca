"""What the attributes mean that the web driver writes for a page's elements."""

from viewtree.node import Node
from viewtree.platforms.common import is_generated, read_common

_LIST_ROLES = {"list", "listbox", "table", "grid", "feed"}
_ROLES = {"searchbox": "textbox", "menuitemradio": "radio", "option": "radio"}
_COPIED = {
    "data-testid": "test_id",
    "name": "name",
    "input-type": "input_type",
    "page-title": "page_title",
    "document-title": "document_title",
    "landmark": "landmark",
    "kin": "row_key",
    "cut": "cut",
    "href": "href",
    "route": "route",
    "submits": "submits",
    "form": "form",
    "form-action": "form_action",
    "form-method": "form_method",
}


_OF_A_FIELD = {
    "error": "error",
    "min": "minimum",
    "max": "maximum",
    "step": "step",
    "pattern": "pattern",
    "autocomplete": "autocomplete",
    "accept": "accepts",
}


def is_web_window(root: Node) -> bool:
    """Return True if the window is a web page. Its `package` is then its origin."""
    return "://" in root.package


def read_window(nodes: list[Node]) -> None:
    """Set the typed fields of one page's nodes."""
    for node in nodes:
        read_common(node)
        get = node.attrs.get
        for attribute, field in _COPIED.items():
            if value := get(attribute):
                setattr(node, field, value)
        role = node.stated_role = get("role", "")
        node.role = _ROLES.get(role, role)
        node.editable = node.editable or node.role == "textbox"
        if not node.input_type and (node.editable or node.password):
            node.input_type = "password" if node.password else "text"
        node.short_id = node.rid
        node.own_id = "" if is_generated(node.rid) else node.rid
        node.style_names = tuple(get("html-class", "").split())
        node.label = get("label", "").strip()
        node.heading = 1 if get("headline") == "true" else 2 if get("heading-level") == "1" else 0
        if "expanded" in node.attrs:
            node.expanded = get("expanded") == "true"
        node.column_head = get("column-head") == "true"
        is_label = node.cls in ("label", "dt", "legend", "th") and not node.column_head
        node.caption = is_label or role in ("rowheader", "term")
        node.from_reply = get("from-reply") == "true"
        node.has_popup = get("aria-haspopup", "false") != "false"
        node.pinned = get("pinned") == "true"
        node.modal = role in ("dialog", "alertdialog") or get("floating") == "true"
        _read_list(node)
        if node.clickable:
            _read_field(node)


def _read_field(node: Node) -> None:
    get = node.attrs.get
    for attribute, field in _OF_A_FIELD.items():
        setattr(node, field, get(attribute, ""))
    node.required, node.read_only = get("required") == "true", get("readonly") == "true"
    node.invalid, node.multiple, node.vacant = (get(name) == "true" for name in ("invalid", "multiple", "vacant"))
    node.min_length, node.max_length = _count(get("minlength", "")), _count(get("maxlength", ""))
    node.options = tuple(get("options", "").splitlines())


def _count(written: str) -> int | None:
    return int(written) if written.isascii() and written.isdecimal() and len(written) < 10 else None


def _read_list(node: Node) -> None:
    if stated := node.attrs.get("scroll-axis"):
        node.axis = "sideways" if stated == "sideways" else "down"
    elif (node.scrollable or node.role in _LIST_ROLES) and not node.editable and not node.box.empty:
        tops = [child.box.top for child in node.children if not child.box.empty]
        in_one_row = len(tops) > 1 and len(set(tops)) == 1
        node.axis = "sideways" if in_one_row and node.box.width > 1.5 * node.box.height else "down"
    node.recycles = node.axis is not None
