"""What Android's class names, resource ids and packages mean."""

import re
from functools import lru_cache

from viewtree.node import Axis, Node, WindowKind
from viewtree.platforms.common import is_generated, is_system_id, read_common, short_id

SYSTEM_UI = "com.android.systemui"
_KEYBOARD = re.compile(r"inputmethod|\bime\b|keyboard|honeyboard|swiftkey|sogou|baidu\.input|iflytek|wetype|\.input\b")
_HOME_SCREEN = re.compile(r"(?i)launcher|\.home$")
_DIALOG_IDS = {"design_bottom_sheet", "parentPanel", "touch_outside"}
_LISTS = ("RecyclerView", "ListView", "GridView", "ScrollView")
_ROLES = (
    (("EditText", "AutoCompleteTextView", "SearchAutoComplete"), "textbox"),
    (("Switch", "SwitchCompat", "SwitchMaterial", "ToggleButton"), "switch"),
    (("CheckBox",), "checkbox"),
    (("RadioButton",), "radio"),
    (("CheckedTextView",), "checkedrow"),
    (("SeekBar", "RatingBar", "Slider"), "slider"),
    (("NumberPicker", "TimePicker", "DatePicker", "WheelView", "WheelPicker"), "wheel"),
    (("Spinner",), "combobox"),
    (("ProgressBar", "ProgressIndicator"), "progressbar"),
    (("Button",), "button"),
    (("WebView", "SurfaceView", "TextureView"), "canvas"),
)


def read_window(nodes: list[Node]) -> None:
    """Set the typed fields of one window's nodes, which are in document order."""
    for node in nodes:
        read_common(node)
        node.role = _role(node.cls)
        if node.role == "textbox":
            node.editable = True
        if node.editable or node.password:
            node.input_type = "password" if node.password else "text"
        if node.rid:
            node.short_id, node.own_id, node.test_id = _ids(node.rid)
            node.dialog_part, node.keys_area = node.short_id in _DIALOG_IDS, node.rid == "android:id/inputArea"
        if node.cls == "android.view.View" and ":id/" not in node.rid:  # a Compose or Flutter node
            node.in_reading_order = True
        elif node.cls.endswith("DrawerLayout"):
            node.holds_drawer = True
        elif node.focusable and node.cls == "android.view.ViewGroup" and ":id/" not in node.rid:  # React Native
            node.touchable = True
        if (rank := _number(node, "drawing-order")) is not None:
            node.drawing_order = rank
        if node.scrollable or node.cls.endswith(_LISTS):
            _read_list(node)
    root = nodes[0]
    root.window_kind = _window_kind(nodes)
    root.display = _number(root, "display-id") or 0


def _number(node: Node, attribute: str) -> int | None:
    written = node.attrs.get(attribute, "")
    return int(written) if written.isdecimal() and len(written) < 9 else None


def is_home_screen(package: str) -> bool:
    return _HOME_SCREEN.search(package) is not None


@lru_cache(maxsize=1024)
def _role(cls: str) -> str:
    role = next((role for endings, role in _ROLES if cls.endswith(endings)), "")
    return role or ("radio" if "Radio" in cls and "Group" not in cls else "img" if "Image" in cls else "")


@lru_cache(maxsize=4096)
def _ids(rid: str) -> tuple[str, str, str]:
    """Return a resource id as a node's `short_id`, `own_id` and `test_id`."""
    short = short_id(rid)
    return short, "" if is_system_id(rid) or is_generated(rid) else short, "" if ":id/" in rid else rid


def _read_list(node: Node) -> None:
    node.axis = _axis(node)
    node.recycles = not node.cls.endswith(("ScrollView", "WebView"))
    if node.cls.endswith(("ListView", "GridView")):
        for row in node.children:
            row.adapter_row = True


def _is_named_a_pager(node: Node, children: list[Node]) -> bool:
    return "Pager" in node.cls or (node.parent is not None and "Pager" in node.parent.cls and len(children) == 1)


def _axis(node: Node) -> Axis | None:
    if node.editable or node.role in ("combobox", "slider", "wheel") or node.box.empty:
        return None
    children = [child for child in node.children if not child.box.empty]
    if _is_named_a_pager(node, children):
        return "pager"
    if "Horizontal" in node.cls:
        return "sideways"
    if node.cls.endswith(("ScrollView", "ListView", "WebView")):
        return "down"
    # In an obfuscated app a ViewPager has a name such as `b`, and shows one child that fills it.
    if len(children) == 1 and children[0].box == node.box and len(node.short_class) <= 2 and node.scrollable:
        return "pager"
    in_one_row = len(children) > 1 and all(child.box.top == children[0].box.top for child in children)
    return "sideways" if in_one_row and node.box.width > 1.5 * node.box.height else "down"


def _window_kind(nodes: list[Node]) -> WindowKind:
    package = nodes[0].package
    if _KEYBOARD.search(package) or any(node.keys_area for node in nodes):
        return "keyboard"
    return "system" if package == SYSTEM_UI else "app"
