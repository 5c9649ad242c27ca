"""One phone's share of a crawl: take a page, try all of it, take the next."""

import contextlib
import logging
from collections import Counter

from crawler.dispatch import Dispatch, Stop
from crawler.frontier import Probe, link_target, needs_scrolling, next_probe, pending, tab_target, to_restore
from crawler.page import Page, Spot
from crawler.prober import Prober
from crawler.scrolling import Scroller
from crawler.travel import Traveller
from crawler.typist import Setup, Typist
from navigation.session import DeviceSession
from schemas.journal import Entered, Moved
from viewtree.screen.controls import Control
from viewtree.text.urls import without_secrets

log = logging.getLogger(__name__)
_MAX_TRIES = 3


class Explorer:
    def __init__(self, session: DeviceSession, dispatch: Dispatch, setup: Setup | None) -> None:
        self.session, self.dispatch, self.config = session, dispatch, dispatch.config
        self.book, self.atlas, self.vocabulary = dispatch.book, dispatch.atlas, session.vocabulary
        self.prober = Prober(session, dispatch.book, self.config.max_scrolls)
        self.typist = Typist(self.prober, setup)
        self._links = {without_secrets(link): link for link in self.config.deep_links}
        self.traveller = Traveller(self.prober, self.typist, self.config.allow_pm_clear, self._links)
        self.trail = self.prober.trail
        self._started = session.device.clock.now()
        self._tries: Counter[Probe] = Counter()
        self._chose_on: dict[Page, None] = dict.fromkeys(page for page in self.atlas if page.changed_choices)

    @property
    def seconds(self) -> float:
        return self.session.device.clock.now() - self._started

    def has_work(self) -> bool:
        """False for a crawl that was finished by an earlier run, which then leaves the phone alone."""
        with self.book.lock:
            links = any(link not in self.atlas.links for link in self._links)
            pages = any(self.dispatch.has_work(page) or to_restore(self.atlas, page) for page in self.atlas)
            started = any(page.found.entry == "launch" for page in self.atlas.pages.values())
            return not started or links or pages or self._may_sign_in()

    def run(self) -> None:
        with contextlib.suppress(Stop):  # the dispatch has the reason
            self._explore()
        self._restore_choices()

    def _explore(self) -> None:
        task = object()
        self.dispatch.claim(task)
        try:
            self.prober.recovery.launch()
            self._open_links()
        finally:
            self.dispatch.release(task)
        while True:
            while page := self.dispatch.claim_page(self.trail):
                try:
                    self._visit(page)
                finally:
                    self.dispatch.release(page)
            if not self._sign_in():
                return

    def _open_links(self) -> None:
        for link in self._links:
            if link in self.atlas.links or not self.dispatch.claim(link):
                continue
            try:
                page = self.traveller.open_link(link)
            finally:
                self.dispatch.release(link)
            if page is None:
                log.warning("The link %s opened no page of the app.", link)
            elif link not in self.atlas.links:
                self.book.record(Entered(page=page.name, link=link))

    def _may_sign_in(self) -> bool:
        forms = (page for page in self.atlas if page not in self.dispatch.out_of_reach)
        return not self.atlas.signed_in and (self.typist.setup is not None or any(map(self.typist.may_sign_in, forms)))

    def _sign_in(self) -> bool:
        """Last, since the sign-in page and its links are out of reach afterwards. True if there may be more to do."""
        with self.book.lock:
            if not self._may_sign_in():
                return False
            if not self.dispatch.claim("sign in"):
                return True
            forms = [
                page for page in self.atlas if self.typist.may_sign_in(page) and page not in self.dispatch.out_of_reach
            ]
        try:
            if self.typist.setup:
                self.traveller.run_setup()
            elif self.traveller.go_to(forms[0]):
                self.typist.sign_in(forms[0])
            else:
                self.dispatch.out_of_reach.add(forms[0])
        finally:
            self.dispatch.release("sign in")
        return True

    def _visit(self, page: Page) -> None:
        scroller = Scroller(self.session, self.book, self.prober.lookout, page, self.config.max_scrolls)
        while True:
            with self.book.lock:
                self._infer(page)
                if page.name in self.atlas.merged or not self.dispatch.has_work(page):
                    break
            self.dispatch.check(self.seconds, page)
            self._chose_on[page] = None
            if self.trail.here is page or self.traveller.go_to(page):
                self._do_next(page, scroller)
                self.traveller.sign_in_again()
            else:
                self.dispatch.give_up(page, self.trail)
                break
        self._restore_choice(page)

    def _do_next(self, page: Page, scroller: Scroller) -> None:
        """What is in view first, then further down, then what was passed or is half hidden, then the form."""
        probes, in_view = self._survey(page)
        out_of_sight = {probe.spot.ref.group for probe in probes} - {spot.ref.group for spot in in_view}
        if self.prober.lookout.save_new_rows(page, out_of_sight):
            probes, in_view = self._survey(page)
        with self.book.lock:
            more_below = needs_scrolling(page, self.config.max_scrolls)
            ready = [p for p in probes if p.spot in in_view and not p.spot.cut]
            # A section that is open stays so, until what it shows has been tried.
            ready = [p for p in ready if not in_view[p.spot].node.expanded]
            if more_below or self.dispatch.has_form(page):
                # What leaves the page for good would lose the scroll position.
                ready = [
                    p for p in ready if not p.spot.tab and not self.vocabulary["refusal"].is_all_of(p.spot.ref.label)
                ]
            ready.sort(key=lambda probe: in_view[probe.spot].node.order)
            probe = next_probe(self.atlas, page, ready, self.vocabulary)
            if probe is None and not more_below:
                probe = next_probe(
                    self.atlas,
                    page,
                    [p for p in probes if not p.spot.tab or not self.dispatch.has_form(page)],
                    self.vocabulary,
                )
        if probe:
            self._try(page, probe)
        elif more_below:
            if not scroller.advance():
                self.prober.recovery.find_feet(page)
        else:
            self.dispatch.forms_tried.add(page)
            self.typist.send_form(page)

    def _survey(self, page: Page) -> tuple[list[Probe], dict[Spot, Control]]:
        """What is left to try, and which of the page's controls are in view."""
        with self.book.lock:
            return pending(page, self.vocabulary), page.locate(self.session.snapshot.screen)

    def _try(self, page: Page, probe: Probe) -> None:
        self._tries[probe] += 1
        if self._tries[probe] > _MAX_TRIES or not self.prober.try_control(page, probe):
            self.book.record(
                Moved(page=page.name, control=probe.spot.ref, gesture=probe.gesture, outcome="unreachable")
            )
            self.prober.recovery.find_feet(page)
            return
        here = self.trail.here
        if here and here is not page and here.floating and self.dispatch.within_depth(here):
            # A notice's one button is the way back anyway, which spares a visit.
            with self.book.lock:
                left = pending(here, self.vocabulary)
                lone = len(left) == 1 and self.vocabulary["refusal"].is_all_of(left[0].spot.ref.label)
                lone = lone and self.dispatch.claim(here)
            if lone:
                try:
                    self.prober.try_control(here, left[0])
                finally:
                    self.dispatch.release(here)

    def _infer(self, page: Page) -> None:
        """Tabs and links that other pages share need not be tapped on each."""
        for probe in pending(page, self.vocabulary):
            spot = probe.spot
            if probe.gesture != "tap":
                continue
            target, confirmed = tab_target(self.atlas, page, spot) if spot.tab else (None, False)
            target = target if confirmed else link_target(self.atlas, page, spot)
            if target and target is not page:
                self.book.record(
                    Moved(page=page.name, control=spot.ref, outcome="page", target=target.name, inferred=True)
                )

    def _restore_choices(self) -> None:
        """A way to a page can lead through a choice, so some are put back a second time."""
        for page in list(self._chose_on):
            self._restore_choice(self.atlas[page.name])

    def _restore_choice(self, page: Page) -> None:
        for _ in range(len(page.changed_choices)):
            with self.book.lock:
                spot = to_restore(self.atlas, page)
            if spot is None or page in self.dispatch.out_of_reach or not self.traveller.go_to(page):
                return
            self.prober.try_control(page, Probe(spot), self.atlas.target(spot.moves.get("tap")))
