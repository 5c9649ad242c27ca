"""Takes one phone to a page: by Back, else over the known graph, and by a restart last."""

import logging
from collections.abc import Mapping
from http import HTTPStatus

from crawler.actions.form_filler import FormFiller
from crawler.actions.prober import Prober
from crawler.actions.recognizer import PageRecognizer
from crawler.actions.recovery import Recovery
from crawler.actions.sign_in import SignIn
from crawler.model.graph import PageGraph
from crawler.model.page import CrawledPage
from crawler.planning.frontier import Probe
from crawler.planning.router import Router, RouteStep
from crawler.planning.sign_in import SignInPlan, is_wall
from navigation.session import DeviceSession
from viewtree.screen.forms import is_sign_in

log = logging.getLogger(__name__)
_SPARE_STEPS = 25


class Navigator:
    """Walks the router's steps, and plans afresh after each from wherever it really led."""

    def __init__(
        self,
        session: DeviceSession,
        graph: PageGraph,
        plan: SignInPlan,
        router: Router,
        recognizer: PageRecognizer,
        recovery: Recovery,
        prober: Prober,
        forms: FormFiller,
        sign_in: SignIn,
        links: Mapping[str, str],
        may_clear_data: bool,
    ) -> None:
        """`links` has each deep link in full, under the form without secrets that the dump knows it by."""
        self._session, self._graph, self._plan, self._router = session, graph, plan, router
        self._recognizer, self._recovery, self._prober = recognizer, recovery, prober
        self._forms, self._sign_in, self._links, self._may_clear_data = forms, sign_in, links, may_clear_data

    def go_to(self, goal: CrawledPage) -> bool:
        if self._walk(goal):
            return True
        # What shows only on a first run can be reached again only with the app's data gone.
        if self._may_clear_data and not self._graph.signed_in:
            self._session.clear_data()
            self._recovery.launch()
            self._router.forget_failures()
            return self._walk(goal)
        return False

    def open_afresh(self, page: CrawledPage) -> None:
        """Leave the page and enter it by its shortest way, which is likeliest to show it as it was first seen."""
        self._recovery.return_to_known_page(page)
        opener, via = self._graph.opener(page), page.via
        if opener is None or via is None:
            self._take(
                None, RouteStep("link", page, link=page.found.link) if page.found.link else RouteStep("launch", page)
            )
        elif self._walk(source := self._graph[via.page]):
            self._take(source, RouteStep("move", page, Probe(opener, via.gesture)))

    def open_link(self, link: str, expected: CrawledPage | None = None) -> CrawledPage | None:
        """Open a link, and return the app's page that it shows. The phone may be anywhere if there is none."""
        here = self._router.here
        if not (here and here.found.entry == "launch") and not self._has_addresses():
            self._recovery.launch()  # the page's Up returns to what lies beneath, which must be the same each time
        self._session.open_link(self._links.get(link, link))
        if not self._recovery.clear_system().in_app:
            return None
        status = self._session.refusal() if self._has_addresses() else 0
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            return None
        page = self._recognizer.identify(expected)  # a host may serve a whole single-page app as its 404 page
        if page is None and not status and self._recovery.clear_launch(not self._has_addresses()).in_app:
            page = self._recognizer.identify(expected) or self._recognizer.loaded_again(link)
            page = page or self._recognizer.enter("link", link)
        self._router.reset(page)
        return page

    def sign_in(self, form: CrawledPage | None) -> bool:
        """Sign in on this page, or by the set-up script. Return False if the page could not be reached."""
        if form and not self._plan.awaits_script:
            if reached := self.go_to(form):
                self._sign_in.by_form(form)
            return reached
        if failure := self._sign_in.by_script():
            # A script that reported a failure is believed only if the sign-in page still bars the way.
            if not self._gets_past_sign_in():
                raise failure
            log.warning("%s The app is signed in all the same.", failure.cause)
        self._sign_in.note_success()
        return True

    def sign_in_as_before(self) -> None:
        """Sign a new browser in as the crawl has. Many pages show without it, but not as the crawl knows them."""
        if self._plan.has_script:
            self._sign_in.by_script()
        elif (form := self._plan.first_form_sent()) and self._walk(form):
            self._sign_in.again()

    def _walk(self, goal: CrawledPage) -> bool:
        graph, router = self._graph, self._router
        for _ in range(_SPARE_STEPS + 2 * len(graph.path(goal)[1])):
            here, route = router.here, router.nearest(lambda page: page is graph[goal.name])
            if route is None or not route[1]:
                return route is not None
            step, started = route[1][0], self._session.device.clock.now()
            self._take(here, step)
            if goal.location.way_back:
                router.note_time(step, self._session.device.clock.now() - started)
            worked = router.here is graph[step.target.name]
            if worked or not self._sign_in.again():
                router.note_outcome(here, step, worked)
        return False

    def _take(self, here: CrawledPage | None, step: RouteStep) -> None:
        if step.kind == "launch":
            self._recovery.launch()
        elif step.kind == "setup":
            self._sign_in.by_script()
        elif step.kind == "link":
            if self.open_link(step.link, step.target) is None:
                self._recovery.return_to_known_page(here)
        elif step.kind == "back":
            if self._session.back().changed:
                self._router.went_back()
            self._recovery.return_to_known_page(step.target)
        elif here and step.probe:
            known = step.probe.control.moves.get(step.probe.gesture)
            if known and any(field.secret for field in known.typed):
                walked = self._plan.fits(here, again=True)
                if walked:
                    self._sign_in.by_form(here)
            elif known and known.typed:
                walked = self._forms.replay(here, step.probe, step.target)
            else:
                walked = self._prober.try_control(here, step.probe, step.target)
            if not walked:
                self._recovery.return_to_known_page(here)

    def _has_addresses(self) -> bool:
        return any(page.location.way_back for page in self._graph)

    def _gets_past_sign_in(self) -> bool:
        turned_away, start = self._plan.turned_away(), next(iter(self._graph))
        if not turned_away:
            return is_sign_in(start.screen) and self._router.here is not start
        source, probe = turned_away[0]
        if not self._walk(source) or not self._prober.try_control(source, probe, source):
            return False
        return self._router.here is not None and not is_wall(self._router.here)
