"""Shares one crawl's pages between phones and its time between the app's sections, and says when it is over."""

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from crawler.model.graph import PageGraph
from crawler.model.page import CrawledPage, KnownControl
from crawler.planning.frontier import Probe, needs_scrolling, pending
from crawler.planning.inputs import CrawlInput, filling
from crawler.planning.router import Router
from crawler.planning.sign_in import SignInPlan
from crawler.planning.site_wide import promising
from crawler.planning.triage import Triage
from schemas.config import CrawlConfig
from viewtree.screen.forms import is_sign_in

# Shares of --max-minutes. Each one that a page or a section has used up puts it one level further down the queue.
_PAGE_SHARE, _SECTION_SHARE = 0.02, 0.06
_SIGN_IN_BY, _FORMS_BY = 0.2, 0.5
_PAGES_TO_SHARE = 6

Task = CrawledPage | Literal["sign in", "entries", "wait", "done"]


@dataclass(frozen=True)
class Progress:
    pages: int
    controls_left: int
    seconds: float
    page: str  # the label of the page being tried


class Stop(Exception):
    """Unwinds a visit when a budget is spent or the user has interrupted the crawl."""


class Scheduler:
    """Hands out the work in this order: taps, the sign-in as soon as it can, declared entries, what `--may` unlocks."""

    def __init__(
        self,
        graph: PageGraph,
        config: CrawlConfig,
        triage: Triage,
        sign_in: SignInPlan,
        inputs: Sequence[CrawlInput],
        cancel: threading.Event,
        on_progress: Callable[[Progress], None] | None,
    ) -> None:
        self._graph, self._config, self._triage, self._sign_in, self._inputs = graph, config, triage, sign_in, inputs
        self._cancel, self._on_progress = cancel, on_progress
        self.reason = ""  # why the crawl is stopping early
        self.seconds = 0.0
        self.out_of_reach: set[CrawledPage] = set()
        self._done: set[tuple[CrawledPage, str]] = set()  # what is tried once a run on each page
        self._busy: set[object] = set()
        self._spent: Counter[object] = Counter()  # milliseconds, by page and by section
        self._stage: Literal["taps", "entries", "last"] = "taps"
        self._promising: tuple[object, set[KnownControl] | None] = None, None

    def check(self, seconds: float, page: CrawledPage | None) -> None:
        """Raise `Stop` if the crawl must end. It is called before each control."""
        self.note_time(seconds)
        if self._cancel.is_set():
            self.reason = "interrupted"
        elif len(self._graph) >= self._config.max_pages:
            self.reason = "max_pages"
        elif seconds >= self._config.max_minutes * 60:
            self.reason = "max_minutes"
        if self.reason:
            raise Stop
        if self._on_progress and page:
            self._on_progress(Progress(len(self._graph), self.controls_left(), self.seconds, page.label))

    def note_time(self, seconds: float) -> None:
        self.seconds = max(self.seconds, seconds)

    def is_time_for_forms(self) -> bool:
        """Return True once so much of the budget is spent that records must not wait for the taps to end."""
        is_late = self.seconds >= _FORMS_BY * self._config.max_minutes * 60
        return is_late and not self.sign_in_form() and not self._sign_in.awaits_script

    def sign_in_form(self) -> CrawledPage | None:
        return self._sign_in.next_form(self.out_of_reach)

    def has_work_to_share(self) -> bool:
        """Return True once the crawl has signed in if it is to, and enough pages wait to repay a browser's start."""
        if self.reason or self.sign_in_form() or self._sign_in.awaits_script:
            return False
        waiting = (page for page in self._graph if self._graph.is_current(page) and self._is_open(page))
        return sum(bool(self._due(page)) for page in waiting) >= _PAGES_TO_SHARE

    def has_more_below(self, page: CrawledPage) -> bool:
        return needs_scrolling(page, self._config.max_scrolls)

    def controls_left(self) -> int:
        return sum(len(pending(self._graph, page)) for page in self._graph if self.within_depth(page))

    def within_depth(self, page: CrawledPage) -> bool:
        return page.depth < self._config.max_depth

    def probes(self, page: CrawledPage) -> list[Probe]:
        """Return the page's probes whose turn has come."""
        first = self._first_to_try()
        return [probe for probe in self._due(page) if first is None or probe.control in first]

    def _due(self, page: CrawledPage) -> list[Probe]:
        return [p for p in pending(self._graph, page) if self._stage == "last" or not self._triage.goes_last(p.control)]

    def _first_to_try(self) -> set[KnownControl] | None:
        """On the web, return the controls that go before all others. None when no page has one, or more below."""
        graph = self._graph
        if self._promising[0] != (state := (graph.version, len(self.out_of_reach), self._stage)):
            pages = [page for page in graph if page.location.is_address and self._is_open(page)]
            untried = {page: [probe.control for probe in self._due(page)] for page in pages}
            first = promising(graph, untried, self._level)
            unseen = any(graph.is_current(page) and self.has_more_below(page) for page in pages)
            self._promising = state, first if first or unseen else None
        return self._promising[1]

    def _is_open(self, page: CrawledPage) -> bool:
        return page not in self.out_of_reach and self.within_depth(page)

    def has_form(self, page: CrawledPage) -> bool:
        """Return True if an input is still to be typed here, other than for signing in."""
        if not self._inputs or (page, "form") in self._done or is_sign_in(page.screen):
            return False
        sent = {field.input for _, move in self._graph.moves(page) for field in move.typed}
        return any(given.label not in sent for _, given in filling(page.screen, self._inputs))

    def has_disabled(self, page: CrawledPage) -> bool:
        """Return True if a button is disabled on a page without a field, so that time or a choice may enable it."""
        waits = "disabled" in page.blocked.values() and (page, "disabled") not in self._done
        return waits and not any(known.ref.kind == "field" for known in page.controls)

    def note_tried(self, page: CrawledPage, what: Literal["form", "disabled"]) -> None:
        self._done.add((page, what))

    def has_work(self, page: CrawledPage) -> bool:
        if not self._is_open(page) or not (self._graph.is_current(page) or self._first_to_try() is None):
            return False
        return bool(self.probes(page)) or self.has_more_below(page) or self.has_form(page) or self.has_disabled(page)

    def next_task(self, router: Router) -> Task:
        """Return what a phone is to do next, and keep it from the others until `release`."""
        if self.reason or self._cancel.is_set():
            self.reason = self.reason or "interrupted"
            raise Stop
        waiting = list(filter(self._is_waiting, self._graph))
        late = self.seconds >= _SIGN_IN_BY * self._config.max_minutes * 60
        if form := self.sign_in_form():
            around = [] if late else self._sign_in.pages_around(form)
            waiting = [page for page in waiting if page in around]
        if form or (self._sign_in.awaits_script and (late or not waiting)):
            if not (form and waiting):
                return "wait" if self._busy else self._claim("sign in")
        elif not waiting:
            return "wait" if self._busy else self._next_stage(router)
        return self._claim(self._first_of(waiting, router))

    def _is_waiting(self, page: CrawledPage) -> bool:
        return page not in self._busy and self.has_work(page)

    def _first_of(self, waiting: list[CrawledPage], router: Router) -> CrawledPage:
        """Return the nearest of the pages whose level comes first."""
        first = min(map(self._level, waiting))
        level = {page: None for page in waiting if self._level(page) == first}
        # If no way to those is known, a deeper page goes first, since its controls may show one.
        route = router.nearest(level.__contains__) or router.nearest(set(waiting).__contains__)
        return route[0] if route else next(iter(level))

    def spend(self, page: CrawledPage, seconds: float, found_page: bool) -> bool:
        """Charge a section for a try, and its page too unless it found one. Return False if the page's turn is over."""
        before = self._level(page)
        for account in (self._section(page),) if found_page else (page, self._section(page)):
            self._spent[account] += round(seconds * 1000)
        return self._level(page) == before

    def give_up(self, page: CrawledPage, router: Router) -> None:
        """Note a failed walk. A page that no known way leads to is kept while work in reach may still show one."""
        others = {other for other in self._graph if other not in self._busy and self.has_work(other)}
        if (
            router.nearest(lambda other: other is page)
            or not router.nearest(others.__contains__)
            or self.sign_in_form()
        ):
            self.out_of_reach.add(page)

    def claim(self, task: object) -> bool:
        """Keep a page, or any other task, from the other phones. Return False if one of them has it."""
        free = task not in self._busy
        self._busy.add(task)
        return free

    def release(self, task: object) -> None:
        self._busy.discard(task)

    def _claim(self, task: Task) -> Task:
        self._busy.add(task)
        return task

    def _next_stage(self, router: Router) -> Task:
        if self._stage == "taps":
            self._stage = "entries"
            return self._claim("entries")
        if self._stage == "entries":
            self._stage = "last"
            return self.next_task(router)
        return "done"

    def _level(self, page: CrawledPage) -> float:
        budget = self._config.max_minutes * 60_000
        overdrawn = self._spent[page] // (_PAGE_SHARE * budget)
        return self._graph.distance(page) + overdrawn + self._spent[self._section(page)] // (_SECTION_SHARE * budget)

    def _section(self, page: CrawledPage) -> str:
        """The first page on the way there from the start or the sign-in. A menu or a drawer only leads to sections."""
        way = (self._graph[move.target] for move in self._graph.way_from_home(page))
        return next((step for step in way if not step.floating), page).name
