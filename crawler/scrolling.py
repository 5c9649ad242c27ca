"""Brings the rest of a page into view, and finds a known control again."""

from collections import Counter
from collections.abc import Callable

from crawler.logbook import Cause, Logbook
from crawler.lookout import Lookout
from crawler.page import Page, Spot
from navigation.scrolling import scroller, seek
from navigation.session import DeviceSession, Direction
from schemas.journal import Scrolled
from viewtree.node import Node
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.screen.swipes import strips
from viewtree.text.words import without_figures

RowPicker = Callable[[Screen], Control | None]

_WORDY_LEAVES = 5
_FLING_AFTER, _ENDLESS_AFTER = 1, 4  # views in a row with nothing but data in them


class Scroller:
    """One pass over one page."""

    def __init__(self, session: DeviceSession, book: Logbook, lookout: Lookout, page: Page, max_scrolls: int) -> None:
        self.session, self.book, self.lookout, self.page, self.max_scrolls = session, book, lookout, page, max_scrolls
        self._texts = _texts(page.screen)
        self._strip_swipes: Counter[object] = Counter()
        self._strips_done: set[object] = set()
        self._swipes = self._data_views = 0

    def advance(self) -> bool:
        """One swipe further, sideways before down. False if it left the page."""
        screen, page = self.session.snapshot.screen, self.page
        if strip := self._next_strip(screen):
            return self._sideways(strip)
        container, count = scroller(screen, "down"), len(page.views_of("scroll"))
        endless = self._data_views >= _ENDLESS_AFTER
        # Coming back to a page can mean scrolling through its known part again.
        if container is None or endless or count >= self.max_scrolls or self._swipes >= 4 * self.max_scrolls:
            return self._finish(to_end=container is None, endless=endless or count < self.max_scrolls)
        self._swipes += 1
        snapshot = self.session.scroll(container, "down", fling=self._data_views > _FLING_AFTER)
        if not snapshot.changed:
            return self._finish(to_end=True)
        if not _still_on(page, snapshot.screen):
            return False
        new = self._take("scroll", count + 1)
        only_data = all(page.is_data(c.group) or c.cut for c in snapshot.screen.controls if c.container is not None)
        self._data_views = self._data_views + 1 if only_data and page.lists and new else 0
        if _came_to_rest(screen, snapshot.screen):
            self._finish(to_end=True)
        return True

    def _next_strip(self, screen: Screen) -> Node | None:
        return next((strip for strip in strips(screen) if _strip_key(strip) not in self._strips_done), None)

    def _sideways(self, strip: Node) -> bool:
        key, before = _strip_key(strip), self.session.snapshot.screen
        self._strip_swipes[key] += 1
        snapshot = self.session.scroll(strip, "right")
        tabs = _tabs(before), _tabs(snapshot.screen)
        if not _still_on(self.page, snapshot.screen) or (all(tabs) and tabs[0] != tabs[1]):
            self._strips_done.add(key)
            return False
        new_controls = any(not self.page.is_data(control.group) for control in self.page.strangers(snapshot.screen))
        new_words = self._take("sideways", self._position(snapshot.screen))
        # A tour has a few leaves of mere words before its button; a calendar's pager has no end.
        bound = self.max_scrolls if new_controls else _WORDY_LEAVES if new_words else 0
        if self._strip_swipes[key] >= min(bound, self.max_scrolls):
            self._strips_done.add(key)
        return True

    def _take(self, cause: Cause, scroll_index: int) -> bool:
        snapshot = self.session.snapshot
        self.lookout.claim(self.page)
        new = bool(self.page.strangers(snapshot.screen) or _texts(snapshot.screen) - self._texts)
        new = new or any(spot.cut and not c.cut for spot, c in self.page.locate(snapshot.screen).items())
        self._texts |= _texts(snapshot.screen)
        if new and snapshot.changed:
            self.book.add_view(self.page, snapshot, self.session.screenshot(), cause, scroll_index)
        return new and snapshot.changed

    def _position(self, screen: Screen) -> int:
        return max((spot.ref.scroll_index for spot in self.page.locate(screen)), default=0)

    def _finish(self, to_end: bool, endless: bool = False) -> bool:
        count = len(self.page.views_of("scroll"))
        self.book.record(Scrolled(page=self.page.name, count=count, to_end=to_end, endless=endless and not to_end))
        return True


def bring_into_view(
    session: DeviceSession, lookout: Lookout, page: Page, spot: Spot, any_row: RowPicker, limit: int
) -> Control | None:
    """The spot's control, or for a list of data whichever row `any_row` picks. Scrolls the likelier way first."""

    def find(screen: Screen) -> Control | None:
        return page.locate(screen).get(spot) or any_row(screen)

    screen = session.snapshot.screen
    if control := find(screen):
        return control
    cause = next((view.cause for view in page.views if view.view == spot.ref.view), "")
    if cause == "variant":
        return None
    in_list = [s.ref.scroll_index for s, c in page.locate(screen).items() if screen.scrolls_away(c.node)]
    above = not in_list or spot.ref.scroll_index < max(in_list) or spot.ref.scroll_index == 0
    if spot.ref.scroll_index == 0 and max(in_list, default=2) > 1:
        _fling_to_top(session, page, find, limit)
    sideways: tuple[Direction, ...] = ("right", "left") if cause == "sideways" else ("left",)
    vertical: tuple[Direction, ...] = ("up", "down") if above else ("down", "up")
    ways = (*sideways, *vertical) if cause == "sideways" or spot.tab else (*vertical, *sideways)
    control = seek(session, find, ways, limit)
    if not _still_on(page, session.snapshot.screen):
        return None
    lookout.claim(page)
    return control


def _fling_to_top(session: DeviceSession, page: Page, find: RowPicker, limit: int) -> None:
    for _ in range(limit):
        screen = session.snapshot.screen
        container = scroller(screen, "up")
        if container is None or find(screen) or not session.scroll(container, "up", fling=True).changed:
            return


def _came_to_rest(before: Screen, after: Screen) -> bool:
    """The list moved much less than the finger did, and no row is cut off at its foot: that was its end."""
    container = scroller(after, "down")
    tops = {(c.label, c.group): c.box.top for c in before.controls if c.label and not c.cut and c.container is not None}
    moved = [tops[key] - c.box.top for c in after.controls if (key := (c.label, c.group)) in tops and not c.cut]
    if container is None or len(moved) < 2 or len(set(moved)) > 1 or any(c.cut == "bottom" for c in after.controls):
        return False
    waits_for_more = any(node.role == "progressbar" for node in after.nodes)
    return 0 < moved[0] < container.box.height / 2 and not waits_for_more


def _still_on(page: Page, screen: Screen) -> bool:
    return screen.front_package == screen.package and screen.shape == page.screen.shape


def _strip_key(node: Node) -> object:
    return node.rid, node.cls, node.box.width, node.box.height


def _tabs(screen: Screen) -> list[str]:
    return [words for words, _ in screen.selected_tabs]


def _texts(screen: Screen) -> set[str]:
    return {without_figures(line) for line, _ in screen.texts}
