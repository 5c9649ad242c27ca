"""One dump, read as a person would see it."""

from functools import cached_property

from viewtree.geometry import NOWHERE, Box, Point
from viewtree.node import Axis, Node
from viewtree.platforms.parse import parse_windows
from viewtree.screen.controls import Control, find_controls, takes_touch
from viewtree.screen.layers import Shape, front_windows, is_scrim, main_package, reachable
from viewtree.screen.tabs import first_words, tab_bar
from viewtree.text.vocabulary import Vocabulary, builtin
from viewtree.text.words import has_letters, lines

_TITLE_BAND = 0.14  # of the window's height: the status bar and one toolbar


class Screen:
    """`nodes` are those of the app that are on show, in drawing order. `windows` has every root, of any package."""

    def __init__(self, windows: list[Node], package: str | None = None, vocabulary: Vocabulary | None = None) -> None:
        self.windows, self.vocabulary = windows, vocabulary or builtin()
        self.package = package or main_package(windows)
        self.nodes: list[Node] = []
        self.shape: Shape = "page"
        self.frame = NOWHERE  # of the page, dialog or drawer
        for window in front_windows([window for window in windows if window.package == self.package]):
            nodes, shape, frame = reachable(window)
            if not self.nodes:
                self.shape, self.frame = shape, frame
            self.nodes += nodes

    @classmethod
    def parse(
        cls,
        source: str | bytes,
        package: str | None = None,
        name: str = "the view tree",
        vocabulary: Vocabulary | None = None,
    ) -> "Screen":
        """Without `package`, the app is whichever has the largest window. Raises `TreeError`."""
        return cls(parse_windows(source, name), package, vocabulary)

    @cached_property
    def keyboard(self) -> Box | None:
        for window in self.windows:
            if window.package != self.package and window.window_kind == "keyboard":
                # Some keyboards have a window as tall as the screen, of which the keys fill the foot.
                keys = [n.box.top for n in window.walk() if n.clickable or n.keys_area]
                tall = window.box.height > window.box.bottom * 0.7
                return window.box._replace(top=min(keys, default=window.box.center[1])) if tall else window.box
        return None

    @cached_property
    def foreign(self) -> list[Node]:
        """Windows of other apps and of the system, but not the keyboard."""
        return [w for w in self.windows if w.package != self.package and w.window_kind != "keyboard"]

    @cached_property
    def front_package(self) -> str:
        """The app's own package, unless it is gone or a large window of another lies over it. Empty for no window."""
        large = [
            w for w in self.foreign if w.window_kind != "system" and w.box.clip(self.frame).area * 6 > self.frame.area
        ]
        if self.nodes and not any(node.text for window in large for node in window.walk()):
            return self.package
        display = max((window.box.bottom for window in self.windows), default=0)
        return main_package(
            [w for w in self.foreign if w.window_kind != "system" or w.box.height > max(display / 2, 400)]
        )

    @cached_property
    def lists(self) -> dict[Node, Axis]:
        """Every list and pager, whether or not it is long enough to scroll."""
        return {node: node.axis for node in self.nodes if node.axis}

    @cached_property
    def containers(self) -> dict[Node, Node]:
        """The innermost list round each node that is in one. A pager holds whole pages, so it does not count."""
        found: dict[Node, Node] = {}
        lists = self.lists
        for node in self.nodes:
            if (parent := node.parent) is not None and not node.pinned:
                if lists.get(parent, "pager") != "pager":
                    found[node] = parent
                elif parent in found:
                    found[node] = found[parent]
        return found

    def scrollers(self, *axes: Axis) -> list[Node]:
        """The lists that can scroll along these axes, largest first."""
        found = [node for node, axis in self.lists.items() if axis in axes and node.scrollable]
        return sorted(found, key=lambda node: -node.box.area)

    def scrolls_away(self, node: Node) -> bool:
        """Whether the node is in a list that runs down the page."""
        container = self.containers.get(node)
        return container is not None and (self.lists[container] == "down" or self.scrolls_away(container))

    @cached_property
    def controls(self) -> list[Control]:
        """In document order, without empty, disabled or covered boxes."""
        window = next((w.box for w in self.windows if self.nodes and w.contains(self.nodes[0])), self.frame)
        controls = find_controls(self.nodes, self.containers, window)
        for _, tabs in self.tab_bars:
            for control in controls:
                if any(tab.contains(control.node) for tab in tabs):
                    control.tab, control.kind = True, "button"
        return controls

    def control_of(self, node: Node) -> Control | None:
        """The innermost control that the node is, or is part of."""
        return next((control for control in reversed(self.controls) if control.node.contains(node)), None)

    def free_point(self, node: Node) -> Point | None:
        """Return a point at which a tap reaches the node or its control. None if it is disabled or covered."""
        holder = next(filter(takes_touch, (node, *node.ancestors())), None)
        if holder is None:
            return node.box.center if node.enabled and node in self.nodes and not node.box.empty else None
        control = self.control_of(holder)
        if control is None or control.node is not holder:
            return None
        return node.box.center if node is not holder and self.control_at(node.box.center) is control else control.point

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

    @cached_property
    def title(self) -> str:
        """The words in the toolbar, or at the head of a dialog. Empty where there are none."""
        tabs = [tab for _, bar in self.tab_bars for tab in bar]
        texts = [(line, n) for line, n in self.texts if not any(tab.contains(n) for tab in tabs)]
        texts = [(line, n) for line, n in texts if n.box.area * 3 < self.frame.area or self.shape == "dialog"]
        headings = [line for line, n in texts if n.heading == 1]
        if headings := headings or [line for line, n in texts if n.heading]:
            return headings[0]
        if self.nodes and (scrolled_away := self.nodes[0].page_title):
            return scrolled_away
        if self.shape == "dialog":
            tops = (
                c.box.top
                for c in self.controls
                if c.label and not self.is_backdrop(c) and not _is_barrier(c, self.frame)
            )
            first_control = min(tops, default=self.frame.bottom)
            texts = [(line, n) for line, n in texts if n.box.top <= first_control]
        else:
            band = self.frame.top + _TITLE_BAND * max(self.frame.height, self.frame.width)
            texts = [(line, n) for line, n in texts if n.box.center[1] < band and not self.scrolls_away(n)]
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
