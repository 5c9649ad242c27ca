"""One look at the screen."""

from dataclasses import dataclass
from functools import cached_property

from viewtree.screen.screen import Screen
from viewtree.text.words import without_running


@dataclass(frozen=True)
class Snapshot:
    """One dump of a device, and what the wait for it showed."""

    xml: str  # as served, but for secrets
    screen: Screen
    changed: bool = True  # whether the last input changed anything
    restless: bool = False  # it never stood still, or never stopped loading
    final: bool = False  # the device knows that the app has finished what the last input started
    unreadable: str = ""  # why no dump of this screen could be had; `screen` is then empty

    @property
    def in_app(self) -> bool:
        return self.screen.front_package == self.screen.package

    @cached_property
    def digest(self) -> int:
        """Equal for two dumps of a screen at rest, whatever its clocks say."""
        screen = self.screen
        front = (
            screen.nodes
            if self.in_app
            else [n for w in screen.foreign if w.package == screen.front_package for n in w.walk()]
        )
        words = [(without_running(n.text), without_running(n.desc)) for n in front if n.text or n.desc]
        marks = [(n.cls, n.box.top, n.box.left, n.checked, n.selected) for n in front]
        return hash((screen.front_package, screen.keyboard, *words, *marks))

    @cached_property
    def layout(self) -> int:
        """Equal while only text that nobody can tap moves on, as a ticker's does."""
        screen = self.screen
        controls = [(c.box, c.checked, without_running(c.label)) for c in screen.controls]
        tabs = [words for words, _ in screen.selected_tabs]
        return hash((screen.front_package, screen.shape, without_running(screen.title), *tabs, *controls))
