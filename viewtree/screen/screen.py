"""One dump, read as a person would see it."""

from functools import cached_property

from viewtree.geometry import NOWHERE, Box, Point
from viewtree.node import Axis, Node
from viewtree.platforms.parse import parse_windows
from viewtree.screen.controls import Control, find_controls
from viewtree.screen.layers import Shape, bars_over_lists, front_layer, is_scrim, uncovered_part
from viewtree.screen.rows import group_rows
from viewtree.screen.tabs import first_words, tab_bar
from viewtree.screen.unmarked_lists import unmarked_lists
from viewtree.screen.windows import (
    display_box,
    front_windows,
    is_bar,
    keys_box,
    main_package,
    on_display_of,
    takes_over,
)
from viewtree.text.vocabulary import Vocabulary, builtin
from viewtree.text.words import has_letters, lines

_TITLE_BAND = 0.14  # of the window's longer side: the status bar and one toolbar


class Screen:
    """What one dump shows of an app: its front page, dialog or drawer, with its controls, lists, tabs and title.

    `nodes` are those of the app that are on show, in drawing order. `windows` has every root on the app's display,
    of any package. `vocabulary` has the words with which every decision about this screen is made.
    """

    def __init__(self, windows: list[Node], package: str | None = None, vocabulary: Vocabulary | None = None) -> None:
        self.package = package or main_package(windows)
        self.windows, self.vocabulary = on_display_of(self.package, windows), vocabulary or builtin()
        self.display = display_box(self.windows)
        own = front_windows([window for window in self.windows if window.package == self.package])
        layers = [front_layer(window) for window in own]
        self.shape: Shape = layers[0].shape if layers else "page"
        self.frame = layers[0].frame if layers else NOWHERE  # of the page, dialog or drawer
        self._window = own[0].box if own else NOWHERE
        self.has_page_beneath = any(w.package == self.package and w.box.area > self._window.area for w in self.windows)
        self.in_doubt = layers[0].in_doubt if layers else ()
        self._layer = [node for layer in layers for node in layer.nodes]
        self._list_bars = bars_over_lists(self._layer, self.frame)
        self._system_bars = [window.box for window in self.foreign if is_bar(window, self.display)]
        self.nodes = [node for node in self._layer if not self._is_under_bar(node)] if self._list_bars else self._layer

    @classmethod
    def parse(
        cls,
        source: str | bytes,
        package: str | None = None,
        name: str = "the view tree",
        vocabulary: Vocabulary | None = None,
    ) -> "Screen":
        """Read a dump. Without `package`, the app is whichever has the largest window. Raises `TreeError`."""
        return cls(parse_windows(source, name), package, vocabulary)

    @cached_property
    def keyboard(self) -> Box | None:
        """Where the keyboard's keys are, if it is up."""
        others = (window for window in self.windows if window.package != self.package)
        return next((keys_box(window) for window in others if window.window_kind == "keyboard"), None)

    @cached_property
    def foreign(self) -> list[Node]:
        """Windows of other apps and of the system, but not the keyboard."""
        return [w for w in self.windows if w.package != self.package and w.window_kind != "keyboard"]

    @cached_property
    def front_package(self) -> str:
        """The app's own package, unless it is gone or another's window lies over it. Empty for no window."""
        over = [w for w in self.foreign if takes_over(w, self.display) and w.box.overlaps(self._window)]
        if self.nodes and not over:
            return self.package
        large = [w for w in self.foreign if not is_bar(w, self.display) and w.box.height > self.display.height / 8]
        return main_package(over or [w for w in large if w.window_kind == "app" or w.box.height > 400])

    def bars_over(self, node: Node) -> list[Box]:
        """Return the boxes of the system's bars, and of the app's own bars that the node's list runs under."""
        own = [box for under, boxes in self._list_bars.items() if under.contains(node) for box in boxes]
        return own + self._system_bars if own else self._system_bars

    def _is_under_bar(self, node: Node) -> bool:
        bars = [box for under, boxes in self._list_bars.items() if under.contains(node) for box in boxes]
        return bool(bars) and uncovered_part(node.box, bars).height * 10 < node.box.height

    @cached_property
    def lists(self) -> dict[Node, Axis]:
        """Every list and pager, whether or not it is long enough to scroll."""
        return {node: node.axis for node in self._layer if node.axis}

    @cached_property
    def containers(self) -> dict[Node, Node]:
        """The innermost list round each node that is in one. A pager holds whole pages, so it does not count."""
        found: dict[Node, Node] = {}
        lists = self.lists
        for node in self._layer:
            if (parent := node.parent) is not None and not node.pinned:
                if lists.get(parent, "pager") != "pager":
                    found[node] = parent
                elif parent in found:
                    found[node] = found[parent]
        return found

    def scrollers(self, *axes: Axis) -> list[Node]:
        """Return the lists that can scroll along these axes, largest first."""
        found = [node for node, axis in self.lists.items() if axis in axes and node.scrollable]
        if "down" in axes:
            found += self._unmarked_lists
        return sorted(found, key=lambda node: -node.box.area)

    @cached_property
    def _unmarked_lists(self) -> list[Node]:
        # What lies in or round a marked list moves with that one.
        marked = [node for node, axis in self.lists.items() if axis == "down" and node.scrollable]
        found = unmarked_lists(self._layer, self.frame)
        return [node for node in found if not any(other.box.overlaps(node.box) for other in marked)]

    @property
    def toolbar_bottom(self) -> float:
        """How far down the screen the status bar and one toolbar reach."""
        return self.frame.top + _TITLE_BAND * max(self.frame.height, self.frame.width)

    def scrolls_away(self, node: Node) -> bool:
        """Whether the node is in a list that runs down the page."""
        container = self.containers.get(node)
        return container is not None and (self.lists[container] == "down" or self.scrolls_away(container))

    @cached_property
    def controls(self) -> list[Control]:
        """Those that can take a tap now, in document order."""
        controls = [control for control in self._all_controls if not control.blocked]
        group_rows(controls)
        tabs = {node for _, bar in self.tab_bars for tab in bar for node in tab.walk()}
        for control in controls:
            if control.node in tabs:
                control.tab, control.kind = True, "button"
        return controls

    @cached_property
    def blocked(self) -> list[Control]:
        """The controls that are disabled, or have something drawn over them."""
        return [control for control in self._all_controls if control.blocked]

    @cached_property
    def _all_controls(self) -> list[Control]:
        return find_controls(self._layer, self.containers, self._window, self.bars_over)

    @cached_property
    def _owners(self) -> dict[Node, Control]:
        return {node: control for control in self.controls for node in control.node.walk()}

    @cached_property
    def _shown(self) -> set[Node]:
        return set(self.nodes)

    def shows(self, node: Node) -> bool:
        """Return True if the node is on show: not under a dialog, a drawer, a later page or a bar."""
        return node in self._shown

    def control_of(self, node: Node) -> Control | None:
        """Return the innermost control that the node is, or is part of."""
        return self._owners.get(node)

    def free_point(self, node: Node) -> Point | None:
        """Return a point at which a tap reaches the node or its control. None if it is disabled or covered."""
        control, center = self.control_of(node), uncovered_part(node.box, self.bars_over(node)).center
        nearer = (other for other in self.blocked if not control or control.node.contains(other.node))
        if not self.shows(node) or not node.enabled or any(other.node.contains(node) for other in nearer):
            return None
        if control is None:
            return center if node.box.holds(center) else None
        return center if node is not control.node and self.control_at(center) is control else control.point

    def control_at(self, point: Point) -> Control | None:
        return min((c for c in self.controls if c.box.holds(point)), key=lambda c: c.box.area, default=None)

    @cached_property
    def texts(self) -> list[tuple[str, Node]]:
        """Each line that is only there to be read, with its node: not a control's words, nor a slider's value."""
        owned = {node for c in self.controls for node in ([c.node] if self.is_backdrop(c) else c.node.walk())}
        return [
            (line, node)
            for node in self.nodes
            if (node.text or node.desc)
            and node not in owned
            and not node.box.empty
            and node.role not in ("slider", "progressbar")
            for line in lines(node.text or node.desc)
        ]

    def is_backdrop(self, control: Control) -> bool:
        """A large surface that takes taps only so that they go no further. The words on it are the page's."""
        if control.box.area * 3 < self.frame.area:
            return False
        holds_others = any(other is not control and control.node.contains(other.node) for other in self.controls)
        return (
            holds_others
            or self.shape == "page"
            or len(control.words) > 3
            or (is_scrim(control.node, self.frame) and not control.label)
        )

    @cached_property
    def tab_bars(self) -> list[tuple[Node, list[Node]]]:
        """The selected tab of each bar, with all the bar's tabs."""
        bars: list[tuple[Node, list[Node]]] = []
        for node in self.nodes:
            chosen = node.selected or (node.checked and self._in_bar(node))
            if chosen and not any(tab.contains(node) for _, tabs in bars for tab in tabs) and (bar := tab_bar(node)):
                bars.append(bar)
        return bars

    def _in_bar(self, node: Node) -> bool:
        """Radio buttons along the foot of a page are its tabs."""
        low = node.box.top > self.frame.top + 0.85 * self.frame.height
        return low and self.shape == "page" and node.role == "radio" and not node.stated_role

    @cached_property
    def selected_tabs(self) -> list[tuple[str, Node]]:
        return [(first_words(tab) or f"tab {tabs.index(tab) + 1}", tab) for tab, tabs in self.tab_bars]

    def is_beside_main(self, node: Node) -> bool:
        """Return True if a web page marks its main part, and the node stands wholly to the left or the right of it."""
        main = self._main
        return main is not None and (node.box.left >= main.box.right or node.box.right <= main.box.left)

    @cached_property
    def _main(self) -> Node | None:
        return next((node for node in self.nodes if node.role == "main" and not node.box.empty), None)

    @property
    def document_title(self) -> str:
        """What a browser shows on the page's tab. Empty on a phone."""
        return self.nodes[0].document_title if self.nodes else ""

    @cached_property
    def title(self) -> str:
        """The words in the toolbar, or at the head of a dialog. Empty where there are none."""
        tabs = [tab for _, bar in self.tab_bars for tab in bar]
        texts = [(line, n) for line, n in self.texts if not any(tab.contains(n) for tab in tabs)]
        texts = [(line, n) for line, n in texts if not self.is_beside_main(n)]
        texts = [(line, n) for line, n in texts if n.box.area * 3 < self.frame.area or self.shape == "dialog"]
        headings = [line for line, n in texts if n.heading == 1]
        if headings := headings or [line for line, n in texts if n.heading]:
            return headings[0]
        if self.nodes and (scrolled_away := self.nodes[0].page_title):
            return scrolled_away
        return self._line_at_the_head(texts)

    def _line_at_the_head(self, texts: list[tuple[str, Node]]) -> str:
        """Return the likeliest title among the lines above a dialog's first control, or in a page's toolbar."""
        if self.shape == "dialog":
            tops = (
                c.box.top
                for c in self.controls
                if c.label and not self.is_backdrop(c) and not _is_barrier(c, self.frame)
            )
            first_control = min(tops, default=self.frame.bottom)
            texts = [(line, n) for line, n in texts if n.box.top <= first_control]
        else:
            texts = [
                (line, n) for line, n in texts if n.box.center[1] < self.toolbar_bottom and not self.scrolls_away(n)
            ]
        texts = [(line, n) for line, n in texts if has_letters(line)]
        # Shown text before a picture's description; a node that is named as a title before any other.
        ranked = sorted(texts, key=lambda pair: (not pair[1].text, "title" not in pair[1].rid.lower()))
        return ranked[0][0] if ranked else ""

    @property
    def bare(self) -> bool:
        """Nothing to read or tap over most of it: a canvas, a game, some WebViews, or a page not drawn yet."""
        if not self.texts and not any(
            control.label or control.box.area * 3 < self.frame.area for control in self.controls
        ):
            return True
        surfaces = [n for n in self.nodes if n.role == "canvas" and n.box.area * 2 > self.frame.area]
        inner = [n.box.center for n in self.nodes if (n.text or n.desc) and n not in surfaces]
        return any(not any(surface.box.holds(center) for center in inner) for surface in surfaces)


def _is_barrier(control: Control, frame: Box) -> bool:
    """Flutter's and Compose's glass behind a dialog has a description, such as "Dismiss"."""
    return not control.node.children and control.box.area * 1.25 > frame.area
