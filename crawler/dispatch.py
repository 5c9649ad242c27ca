"""Shares one frontier between phones, and says when the crawl is over."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from crawler.forms import filling
from crawler.frontier import needs_scrolling, pending
from crawler.logbook import Logbook
from crawler.page import Page
from crawler.trail import Trail
from schemas.config import CrawlConfig
from viewtree.screen.forms import is_sign_in

_IDLE_POLL = 0.2


@dataclass(frozen=True)
class Progress:
    pages: int
    controls_left: int
    seconds: float
    page: str  # the label of the page being tried


class Stop(Exception):
    """Unwinds a visit when a budget is spent or the user has had enough."""


class Dispatch:
    def __init__(
        self,
        book: Logbook,
        config: CrawlConfig,
        cancel: threading.Event,
        on_progress: Callable[[Progress], None] | None,
    ) -> None:
        self.book, self.atlas, self.config, self.cancel = book, book.atlas, config, cancel
        self.vocabulary, self._on_progress = book.guard.vocabulary, on_progress
        self.reason = ""  # why the crawl is stopping early
        self.seconds = 0.0
        self.out_of_reach: set[Page] = set()
        self.forms_tried: set[Page] = set()
        self._busy: set[object] = set()
        self._changed = threading.Condition(book.lock)

    def check(self, seconds: float, page: Page) -> None:
        """Called before each control. Raises `Stop` when the crawl must end."""
        with self.book.lock:
            self.seconds = max(self.seconds, seconds)
            if self.cancel.is_set():
                self.reason = "interrupted"
            elif len(self.atlas) >= self.config.max_pages:
                self.reason = "max_pages"
            elif seconds >= self.config.max_minutes * 60:
                self.reason = "max_minutes"
            if self.reason:
                raise Stop
            if self._on_progress:
                self._on_progress(Progress(len(self.atlas), self.controls_left(), self.seconds, page.label))
            self._changed.notify_all()

    def controls_left(self) -> int:
        return sum(len(pending(page, self.vocabulary)) for page in self.atlas if self.within_depth(page))

    def within_depth(self, page: Page) -> bool:
        return page.depth < self.config.max_depth

    def has_form(self, page: Page) -> bool:
        """Whether an input is still to be typed here. Signing in is apart: it waits until all else is done."""
        inputs = self.book.guard.inputs
        if not inputs or page in self.forms_tried or is_sign_in(page.screen):
            return False
        sent = {field.input for _, move in self.atlas.moves(page) for field in move.typed}
        return any(given.label not in sent for _, given in filling(page.screen, inputs, self.vocabulary))

    def has_work(self, page: Page) -> bool:
        if page in self.out_of_reach or not self.within_depth(page):
            return False
        return (
            bool(pending(page, self.vocabulary))
            or needs_scrolling(page, self.config.max_scrolls)
            or self.has_form(page)
        )

    def claim_page(self, trail: Trail) -> Page | None:
        """The nearest of the shallowest pages that have work. None once no phone has any; until then it waits.

        If no way to those is known, a deeper page goes first, since its controls may show one.
        """
        with self._changed:
            while not self.reason and not self.cancel.is_set():
                if waiting := self._waiting():
                    depth = min(page.depth for page in waiting)
                    level = [page for page in waiting if page.depth == depth]
                    route = trail.nearest(set(level).__contains__) or trail.nearest(set(waiting).__contains__)
                    page = route[0] if route else level[0]
                    self._busy.add(page)
                    return page
                if not self._busy:
                    return None
                self._changed.wait(_IDLE_POLL)
            self.reason = self.reason or "interrupted"
            raise Stop

    def give_up(self, page: Page, trail: Trail) -> None:
        """After a failed walk. A page that no known way leads to is kept while work in reach may still show one."""
        with self.book.lock:
            if trail.nearest(lambda other: other is page) or not trail.nearest(set(self._waiting()).__contains__):
                self.out_of_reach.add(page)

    def _waiting(self) -> list[Page]:
        return [page for page in self.atlas if page not in self._busy and self.has_work(page)]

    def claim(self, task: object) -> bool:
        """For work that is no visit, which other phones should wait for."""
        with self._changed:
            free = task not in self._busy
            self._busy.add(task)
            return free

    def release(self, task: object) -> None:
        with self._changed:
            self._busy.discard(task)
            self._changed.notify_all()
