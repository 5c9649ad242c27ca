"""Brings the rest of a page into view, and finds a known control again."""

from collections import Counter
from collections.abc import Callable

from crawler.actions.recognizer import PageRecognizer
from crawler.model.journal import Cause, Journal
from crawler.model.page import CrawledPage, KnownControl
from navigation.scrolling import scroll_on, seek
from navigation.session import DeviceSession
from navigation.snapshot import Snapshot
from schemas.journal import Scrolled
from viewtree.node import Node
from viewtree.screen.controls import Control
from viewtree.screen.loading import is_loading_more, may_load_more
from viewtree.screen.screen import Screen
from viewtree.screen.swipes import Direction, is_filled_by_one_item, panes, strips, swipeable
from viewtree.text.words import without_figures

Finder = Callable[[Screen], Control | None]

_WORDY_SLIDES = 5
_FLING_AFTER, _ENDLESS_AFTER = 1, 4  # views in a row with nothing but data in them


class Scroller:
    """One pass over one page: along each strip, then down each pane, saving every tree that shows something new."""

    def __init__(
        self, session: DeviceSession, journal: Journal, recognizer: PageRecognizer, page: CrawledPage, max_scrolls: int
    ) -> None:
        self._session, self._journal, self._recognizer = session, journal, recognizer
        self._page, self._max_scrolls = page, max_scrolls
        self._texts = _texts(page.screen)
        self._strip_swipes: Counter[object] = Counter()
        self._backwards: set[object] = set()  # pagers of an app that is written from right to left
        self._finished: set[object] = set()
        self._moved: set[object] = set()  # panes that a swipe has moved
        self._swipes = self._data_views = 0
        self._endless = False

    def advance(self) -> bool:
        """Make one more swipe. Return False if it left the page."""
        screen, page = self._session.snapshot.screen, self._page
        if strip := next((strip for strip in strips(screen) if _key(strip) not in self._finished), None):
            return self._sideways(strip)
        pane = next((pane for pane in panes(screen) if _key(pane) not in self._finished), None)
        count = len(page.views_of("scroll"))
        # Coming back to a page can mean scrolling through its known part again.
        if pane is None or count >= self._max_scrolls or self._swipes >= 4 * self._max_scrolls:
            endless = self._endless if pane is None else count < self._max_scrolls
            self._journal.record(Scrolled(page=page.name, count=count, to_end=not (pane or endless), endless=endless))
            return True
        return self._down(pane, count + 1)

    def _down(self, pane: Node, scroll_index: int) -> bool:
        screen, page, key = self._session.snapshot.screen, self._page, _key(pane)
        self._swipes += 1
        snapshot = scroll_on(self._session, pane, "down", key in self._moved, fling=self._data_views > _FLING_AFTER)
        if snapshot.changed and not _still_on(page, snapshot.screen):
            return False
        self._moved.add(key)
        new = snapshot.changed and self._save("scroll", scroll_index)
        only_data = all(page.is_data(c.group) or c.cut for c in snapshot.screen.controls if c.container is not None)
        self._data_views = self._data_views + 1 if only_data and page.lists and new else 0
        self._endless |= self._data_views >= _ENDLESS_AFTER
        if not snapshot.changed or self._data_views >= _ENDLESS_AFTER or _came_to_rest(pane, screen, snapshot):
            self._finished.add(key)
            self._data_views = 0
        return True

    def _sideways(self, strip: Node) -> bool:
        key, before = _key(strip), self._session.snapshot.screen
        self._strip_swipes[key] += 1
        snapshot = self._session.scroll(strip, "left" if key in self._backwards else "right")
        tabs = [[words for words, _ in screen.selected_tabs] for screen in (before, snapshot.screen)]
        if not _still_on(self._page, snapshot.screen) or (all(tabs) and tabs[0] != tabs[1]):
            self._finished.add(key)
            return False
        if not snapshot.changed and self._strip_swipes[key] == 1 and strip.box.area * 2 > before.frame.area:
            self._backwards.add(key)
            return True
        new_controls = any(
            not self._page.is_data(control.group) for control in self._page.new_controls(snapshot.screen)
        )
        position = max((known.ref.scroll_index for known in self._page.locate(snapshot.screen)), default=0)
        new_words = snapshot.changed and self._save("sideways", position)
        # An intro has a few slides of mere words before its button; a calendar's pager has no end.
        bound = self._max_scrolls if new_controls else _WORDY_SLIDES if new_words else 0
        if self._strip_swipes[key] >= min(bound, self._max_scrolls):
            self._finished.add(key)
        return True

    def _save(self, cause: Cause, scroll_index: int) -> bool:
        """Save the tree in front if it shows something new, and return whether it did."""
        snapshot, page = self._session.snapshot, self._page
        self._recognizer.claim(page)
        texts = _texts(snapshot.screen)
        whole_now = any(known.cut and not control.cut for known, control in page.locate(snapshot.screen).items())
        if new := bool(page.new_controls(snapshot.screen) or texts - self._texts or whole_now):
            self._journal.add_view(page, snapshot, self._session.screenshot(), cause, scroll_index)
        self._texts |= texts
        return new


def scroll_to(
    session: DeviceSession, page: CrawledPage, known: KnownControl, find: Finder, limit: int
) -> Control | None:
    """Return what `find` finds on the page, scrolling first the way in which the known control should lie."""
    screen, index = session.snapshot.screen, known.ref.scroll_index
    cause = next((view.cause for view in page.views if view.view == known.ref.view), "")
    if (control := find(screen)) or cause == "variant":
        return control
    in_view = [other.ref.scroll_index for other, c in page.locate(screen).items() if screen.scrolls_away(c.node)]
    if index == 0 and max(in_view, default=2) > 1:
        _fling_to_top(session, find, limit)
    vertical: tuple[Direction, ...] = (
        ("up", "down") if index < max(in_view, default=index + 1) or not index else ("down", "up")
    )
    sideways: tuple[Direction, ...] = ("right", "left") if cause == "sideways" else ("left",)
    control = seek(
        session, find, (*sideways, *vertical) if cause == "sideways" or known.tab else (*vertical, *sideways), limit
    )
    return control if _still_on(page, session.snapshot.screen) else None


def _fling_to_top(session: DeviceSession, find: Finder, limit: int) -> None:
    for _ in range(limit):
        screen = session.snapshot.screen
        lists = swipeable(screen, "up")
        if len(lists) != 1 or find(screen) or not session.scroll(lists[0], "up", fling=True).changed:
            return


def _came_to_rest(pane: Node, before: Screen, now: Snapshot) -> bool:
    """Return True if the list moved much less than the finger did, and nothing suggests more at its foot."""
    after = now.screen
    if is_loading_more(after) or (may_load_more(after) and not now.final):
        return False
    tops = {(c.label, c.group): c.box.top for c in before.controls if c.label and not c.cut and pane.contains(c.node)}
    moved = [tops[key] - c.box.top for c in after.controls if (key := (c.label, c.group)) in tops and not c.cut]
    if len(moved) < 2 or len(set(moved)) > 1 or any(c.cut == "bottom" for c in after.controls) or after.blocked:
        return False
    more_to_come = any(node.role == "canvas" for node in after.nodes) or is_filled_by_one_item(pane)
    return 0 < moved[0] < pane.box.height / 2 and not more_to_come


def _still_on(page: CrawledPage, screen: Screen) -> bool:
    return screen.front_package == screen.package and screen.shape == page.screen.shape


def _key(container: Node) -> object:
    """Equal for one list on two trees. A strip moves up and down with its page, and a header can fold above a pane."""
    box = container.box
    return container.rid, container.cls, box.left, box.width, box.bottom if container.axis == "down" else box.height


def _texts(screen: Screen) -> set[str]:
    return {without_figures(line) for line, _ in screen.texts}
