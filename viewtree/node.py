"""One node of a view tree, with the same typed fields on every platform."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from viewtree.geometry import Box

Axis = Literal["down", "sideways", "pager"]
WindowKind = Literal["app", "system", "keyboard"]


@dataclass(slots=True, eq=False, repr=False)
class Node:
    """A view or an element. `viewtree.platforms` sets the fields; one that it does not set keeps its default here.

    `attrs` has the attributes as written, for XPath, UiSelector and the exports. `cls` and `rid` may be compared
    and stored, but what they mean is for `viewtree.platforms` to say.
    """

    attrs: dict[str, str]
    cls: str
    box: Box
    parent: "Node | None"
    order: int  # its place in the document
    last: int = 0  # that of its last descendant
    children: list["Node"] = field(default_factory=list)
    rid: str = ""
    package: str = ""

    # What it is
    role: str = ""  # in ARIA's words where ARIA has one; also `wheel`, `canvas` and `checkedrow`
    stated_role: str = ""  # the role that a web page gives it
    short_id: str = ""  # the id without the app's package
    own_id: str = ""  # `short_id`, if the app's authors chose it; not the system's, nor one made up by code
    test_id: str = ""  # `data-testid`, or a Compose or Flutter tag
    name: str = ""  # a web field's `name`
    input_type: str = ""
    style_names: tuple[str, ...] = ()  # CSS classes

    # Its words, stripped
    text: str = ""
    desc: str = ""
    hint: str = ""
    label: str = ""  # the words of the label that the platform ties to a field
    heading: int = 0  # 1 for the page's main heading, 2 for another of the top level
    page_title: str = ""  # on a root: the main heading, even while it is scrolled out of view
    document_title: str = ""  # on a root: the title of the browser's tab
    landmark: str = ""  # the ARIA landmark round it, such as `navigation` or `main`
    column_head: bool = False
    caption: bool = False  # it names the field or the value beside it
    from_reply: bool = False  # its words came as a value in one of the page's own JSON replies

    # Its state
    visible: bool = True
    enabled: bool = True
    clickable: bool = False
    long_clickable: bool = False
    focusable: bool = False
    focused: bool = False
    checkable: bool = False
    checked: bool = False
    selected: bool = False
    editable: bool = False
    password: bool = False
    expanded: bool | None = None  # None unless it opens and closes a section

    # Lists
    axis: Axis | None = None  # how its content moves, or would if it were longer; None unless it is a list
    scrollable: bool = False
    recycles: bool = False  # a list whose rows are reused for other items, ids and all
    adapter_row: bool = False  # a row whose taps the list takes, so that it is not marked clickable
    touchable: bool = False  # its toolkit handles touches itself, so that it takes taps without being marked
    row_key: str = ""  # equal for the rows of one list, where the platform can tell
    cut: str = ""  # "top", "bottom" or "none", where the platform knows which edge hides part of it
    pinned: bool = False  # it stays while its list scrolls

    # Layers
    drawing_order: int = 0  # among its siblings, from 1; 0 where the dump does not say
    in_reading_order: bool = False  # its place in the tree says nothing of what it is drawn over
    modal: bool = False  # a dialog or a menu that lies inside its page's window
    holds_drawer: bool = False  # a narrow child of it is drawn over the others, in whatever order they are listed
    dialog_part: bool = False  # only a dialog or a sheet has such a node
    window_kind: WindowKind = "app"  # on a root
    keys_area: bool = False  # the part of a keyboard's window that has the keys
    display: int = 0  # on a root

    # Links and forms
    href: str = ""
    route: str = ""  # the path that a link names, with ids masked
    submits: str = ""  # how a tap sends a form: `get`, `post`, another method, or `script`
    form: str = ""  # equal for the fields and buttons of one declared form; empty outside one
    form_action: str = ""  # the path and query that its form is sent to
    form_method: str = ""  # how its form is sent, in the words of `submits`
    has_popup: bool = False  # it says that it opens a menu, a list or a dialog

    # What a field takes
    required: bool = False
    read_only: bool = False
    invalid: bool = False  # the page has refused its value
    error: str = ""  # what the page says of a refused value
    minimum: str = ""  # these three are as written, since they can be dates
    maximum: str = ""
    step: str = ""
    min_length: int | None = None
    max_length: int | None = None
    pattern: str = ""
    autocomplete: str = ""  # what it holds, in HTML's words, such as `current-password`
    options: tuple[str, ...] = ()  # the words of its choices; the chosen one is in `text`
    multiple: bool = False
    vacant: bool = False  # its `text` only says that nothing is chosen
    accepts: str = ""  # the types of file that it takes, as in HTML's `accept`

    def __post_init__(self) -> None:
        self.last, self.rid = self.order, self.attrs.get("resource-id", "")
        self.package = self.attrs.get("package") or (self.parent.package if self.parent else "")

    def __repr__(self) -> str:
        return f"<{self.short_class} {self.text or self.desc or self.short_id!r} {self.box}>"

    @property
    def short_class(self) -> str:
        return self.cls.rpartition(".")[2]

    def contains(self, other: "Node") -> bool:
        """Return True if `other`, of the same tree, is this node or lies beneath it."""
        return self.order <= other.order <= self.last

    def walk(self) -> Iterator["Node"]:
        """Yield this node and all beneath it, in document order."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            if node.children:
                stack += node.children[::-1]

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node is not None:
            yield node
            node = node.parent
