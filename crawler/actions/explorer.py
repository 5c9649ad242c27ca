"""One phone's share of a crawl: take a page, try its controls, take the next."""

import contextlib
from collections import Counter
from collections.abc import Callable

from crawler.actions.entries import EntryOpener
from crawler.actions.form_filler import FormFiller
from crawler.actions.navigator import Navigator
from crawler.actions.prober import Prober
from crawler.actions.recognizer import PageRecognizer
from crawler.actions.recovery import Recovery
from crawler.actions.reloading import Reloader
from crawler.actions.scrolling import Scroller
from crawler.actions.sign_in import SignIn
from crawler.model.graph import PageGraph
from crawler.model.journal import Journal
from crawler.model.page import CrawledPage
from crawler.planning.choices import to_restore
from crawler.planning.frontier import Probe, inferred_moves, leaves_page, next_probe, ready_probes
from crawler.planning.router import Router
from crawler.planning.scheduler import Scheduler, Stop
from crawler.records.keeper import RecordKeeper
from navigation.session import DeviceSession
from schemas.journal import Moved
from viewtree.screen.forms import is_sign_in

_MAX_TRIES = 3
_MAX_BOXES = 3  # an app may ask for several ticks before it lets the user go on
_IDLE_POLL = 0.2


class Explorer:
    """Does the scheduler's tasks on one phone until none is left, then puts back the choices that it changed."""

    def __init__(
        self,
        session: DeviceSession,
        journal: Journal,
        graph: PageGraph,
        scheduler: Scheduler,
        router: Router,
        recognizer: PageRecognizer,
        recovery: Recovery,
        prober: Prober,
        forms: FormFiller,
        sign_in: SignIn,
        navigator: Navigator,
        entries: EntryOpener,
        max_scrolls: int,
        records: RecordKeeper | None = None,
    ) -> None:
        self._session, self._journal, self._graph, self._scheduler = session, journal, graph, scheduler
        self._router, self._recognizer, self._recovery, self._prober = router, recognizer, recovery, prober
        self._forms, self._sign_in, self._navigator, self._entries = forms, sign_in, navigator, entries
        self._max_scrolls, self._records = max_scrolls, records
        self._started = session.device.clock.now()
        self._must_leave: Callable[[], bool] = lambda: False
        self._tries: Counter[Probe] = Counter()
        self._as_first_seen: set[CrawledPage] = set()  # opened afresh, and not changed by any tap since
        self._reloader = Reloader(session, graph, router, recognizer, recovery, prober, navigator)
        self._visited: dict[CrawledPage, None] = dict.fromkeys(page for page in graph if page.changed_choices)

    @property
    def seconds(self) -> float:
        return self._session.device.clock.now() - self._started

    def run(
        self,
        links: list[str],
        before_task: Callable[[], None],
        declared: Callable[[], list[str]],
        must_leave: Callable[[], bool],
    ) -> None:
        """`links` are the user's. `declared` gives the app's own, which are opened once the taps are done.

        Once `must_leave` holds, this device takes no more work, and the others go on.
        """
        self._must_leave = must_leave
        with contextlib.suppress(Stop):  # the scheduler has the reason
            self._start(links)
            while not must_leave():
                before_task()
                if self._scheduler.is_time_for_forms() and self._try_a_form():
                    continue
                task = self._scheduler.next_task(self._router)
                if task == "done" and self._try_a_form():
                    continue
                if task == "done":
                    break
                try:
                    self._do(task, declared)
                finally:
                    self._scheduler.release(task)
        # What needs no tap is not left untried, be its page out of reach or the budget spent.
        for page in filter(self._scheduler.within_depth, self._graph):
            self._journal.record(*inferred_moves(self._graph, page))
        # A way to a page can lead through a choice, so some are put back a second time.
        for page in list(self._visited):
            self._restore_choices(self._graph[page.name])
        if self._scheduler.reason != "interrupted":
            self._launch_if_signed_in()
            if self._records:
                self._records.remove_all()

    def _try_a_form(self) -> bool:
        """Make a record with the next form. Return False if there is none, or this phone makes no records."""
        form = self._records.next_form() if self._records else None
        if self._records is None or form is None:
            return False
        self._scheduler.check(self.seconds, form)
        self._records.try_form(form)
        return True

    def _start(self, links: list[str]) -> None:
        self._scheduler.claim(self)
        try:
            if self._recovery.launch().location.is_address and self._graph.signed_in:
                self._navigator.sign_in_as_before()
            self._entries.open_given([link for link in links if self._scheduler.claim(link)])
        finally:
            for task in (self, *links):
                self._scheduler.release(task)

    def _do(self, task: object, declared: Callable[[], list[str]]) -> None:
        if isinstance(task, CrawledPage):
            self._visit(task)
        elif task == "sign in":
            self._do_sign_in()
        elif task == "entries":
            self._launch_if_signed_in()
            while links := declared():  # a link may reach an activity that was still to be started
                self._scheduler.check(self.seconds, None)
                self._entries.open_declared(links[0])
        else:
            self._journal.await_others(_IDLE_POLL)

    def _do_sign_in(self) -> None:
        form = self._scheduler.sign_in_form()
        if not self._navigator.sign_in(form) and form:
            self._scheduler.give_up(form, self._router)
        if self._graph.signed_in and self._router.here and self._router.here.location.is_address:
            self._prober.try_refused_again(self._graph)
            self._recovery.launch_after_sign_in()

    def _launch_if_signed_in(self) -> None:
        """A restart is slow on a phone, so it is put off in the hope that the crawl makes one anyway."""
        here = self._router.here
        if here and not here.location.is_address:
            self._recovery.launch_after_sign_in()

    def _visit(self, page: CrawledPage) -> None:
        scheduler = self._scheduler
        scroller = Scroller(self._session, self._journal, self._recognizer, page, self._max_scrolls)
        within_share = True
        while self._graph[page.name] is page and within_share and not self._must_leave():
            self._journal.record(*inferred_moves(self._graph, page))
            if not scheduler.has_work(page):
                break
            scheduler.check(started := self.seconds, page)
            self._visited[page] = None
            self._reloader.before_going_to(page)
            if self._router.here is not page and not self._navigator.go_to(page):
                scheduler.give_up(page, self._router)
                break
            self._reloader.after_arriving_on(page)
            started = self.seconds if page.location.way_back else started  # a reload is not the page's own doing
            pages = len(self._graph)
            if self._graph[page.name] is page and self._router.here is page:
                self._do_next(page, scroller)
            self._sign_in.again()
            within_share = scheduler.spend(page, self.seconds - started, len(self._graph) > pages)
            self._visit_while_open(page)
        self._restore_choices(self._graph[page.name])

    def _visit_while_open(self, source: CrawledPage) -> None:
        """A page that was opened after taps had changed its source may not open from the source as it first was."""
        here = self._router.here
        if (
            here is None
            or here in self._visited
            or not here.via
            or here.via.page != source.name
            or here.location.way_back
        ):
            return
        if any(move.outcome == "same" for _, move in self._graph.moves(source)) and self._scheduler.claim(here):
            try:
                self._visit(here)
            finally:
                self._scheduler.release(here)

    def _do_next(self, page: CrawledPage, scroller: Scroller) -> None:
        """Try what is in view, then what is further down, then what was passed or is half hidden, then the form."""
        scheduler, screen = self._scheduler, self._session.snapshot.screen
        groups = {probe.control.ref.group for probe in scheduler.probes(page)}
        self._recognizer.save_new_rows(page, groups - {known.ref.group for known in page.locate(screen)})
        more_below = scheduler.has_more_below(page)
        if probe := self._choose_probe(page, more_below):
            self._try(page, probe)
        elif more_below:
            if not scroller.advance():
                self._recovery.return_to_known_page(page)
        elif scheduler.has_form(page):
            scheduler.note_tried(page, "form")
            self._forms.send(page)
        else:
            scheduler.note_tried(page, "disabled")
            self._enable_buttons(page)

    def _choose_probe(self, page: CrawledPage, more_below: bool) -> Probe | None:
        """Return the probe to try now. What leaves the page for good waits while there is more to do on it."""
        scheduler, in_view = self._scheduler, page.locate(self._session.snapshot.screen)
        stays = scheduler.has_form(page) or scheduler.has_disabled(page)
        probes = [p for p in scheduler.probes(page) if not ((more_below or stays) and leaves_page(page, p.control))]
        ready = ready_probes(page, probes, in_view, more_below)
        return next_probe(self._graph, page, ready if ready or more_below else probes)

    def _try(self, page: CrawledPage, probe: Probe) -> None:
        if self._reloader.before_following(page, probe.control):
            return
        self._tries[probe] += 1
        if self._tries[probe] <= _MAX_TRIES and self._prober.try_control(page, probe):
            move, here = probe.control.moves.get(probe.gesture), self._router.here
            if move is None or move.outcome != "nothing":
                self._as_first_seen.discard(page)
            if here and here is not page and here.floating:
                self._close_notice(here)
        elif not self._is_as_first_seen(page) and self._tries[probe] < _MAX_TRIES:
            # A tap, or another way in, may have left the page in a state that lacks the control.
            self._as_first_seen.add(page)
            self._navigator.open_afresh(page)
        else:
            self._journal.record(
                Moved(page=page.name, control=probe.control.ref, gesture=probe.gesture, outcome="unreachable")
            )
            self._recovery.return_to_known_page(page)

    def _is_as_first_seen(self, page: CrawledPage) -> bool:
        """Return True if opening the page afresh would change nothing. A start page has no other way in."""
        return page in self._as_first_seen or (page.via is None and self._prober.is_as_loaded(page))

    def _close_notice(self, notice: CrawledPage) -> None:
        """A notice's one button is the way back anyway, so tapping it now spares a visit."""
        left = self._scheduler.probes(notice) if self._scheduler.within_depth(notice) else []
        if len(left) == 1 and leaves_page(notice, left[0].control) and self._scheduler.claim(notice):
            try:
                self._prober.try_control(notice, left[0])
            finally:
                self._scheduler.release(notice)

    def _enable_buttons(self, page: CrawledPage) -> None:
        """A disabled button may wait for its page's data, or for a box to be ticked."""
        session, labels = self._session, {ref.label for ref, why in page.blocked.items() if why == "disabled"}

        def is_enabled() -> bool:
            return any(control.label in labels for control in session.snapshot.screen.controls)

        if not is_enabled() and not session.snapshot.final:
            session.await_change(session.waits.settle, lambda now: any(c.label in labels for c in now.screen.controls))
        boxes = [
            known for known, c in page.locate(session.snapshot.screen).items() if c.kind == "toggle" and not c.checked
        ]
        for box in boxes[:_MAX_BOXES] if not is_sign_in(page.screen) else ():
            if is_enabled() or not self._prober.tick(page, box, True):
                break
        if is_enabled() or self._recognizer.identify(page) is page:
            self._recognizer.claim(page)
            self._recognizer.save_variant(page)
        else:
            self._recovery.return_to_known_page(page)

    def _restore_choices(self, page: CrawledPage) -> None:
        for _ in range(len(page.changed_choices)):
            known = to_restore(self._graph, page)
            if known is None or page in self._scheduler.out_of_reach or not self._navigator.go_to(page):
                return
            if known.ref.kind != "toggle":
                self._prober.try_control(page, Probe(known), self._graph.target(known.moves.get("tap")))
            for box in [k for k in page.groups[known.ref.group] if k.ref.kind == "toggle" and k.moves]:
                self._prober.tick(page, box, box.checked)
