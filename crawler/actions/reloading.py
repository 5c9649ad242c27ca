"""Loads a web page again where the crawl's own steps have left it as no new visitor would find it.

Otherwise the pages that it opens would be saved with an item, a menu or a mode that no test of them meets.
"""

from crawler.actions.navigator import Navigator
from crawler.actions.prober import Prober
from crawler.actions.recognizer import PageRecognizer
from crawler.actions.recovery import Recovery
from crawler.model.graph import PageGraph
from crawler.model.page import CrawledPage, KnownControl
from crawler.planning.router import Router
from crawler.planning.site_wide import controls_on_the_way
from navigation.session import DeviceSession


class Reloader:
    """Each method does nothing on a phone, whose pages have no addresses."""

    def __init__(
        self,
        session: DeviceSession,
        graph: PageGraph,
        router: Router,
        recognizer: PageRecognizer,
        recovery: Recovery,
        prober: Prober,
        navigator: Navigator,
    ) -> None:
        self._session, self._graph, self._router, self._recognizer = session, graph, router, recognizer
        self._recovery, self._prober, self._navigator = recovery, prober, navigator
        self._checked_links: set[KnownControl] = set()
        self._same_when_loaded: set[CrawledPage] = set()  # loading them again took no link away

    def before_going_to(self, page: CrawledPage) -> None:
        """Leave another item of the page, and any mode that the way to the page does not set."""
        if self._router.here is page:
            self._leave_other_item(page)
        if self._router.here is not page:
            self._leave_other_mode(page, None)

    def after_arriving_on(self, page: CrawledPage) -> None:
        """Load a page again that has kept links of the page before it, as a side bar keeps the last project's."""
        if page.floating or not page.location.way_back or page in self._same_when_loaded:
            return
        if not self._has_kept_links(page):
            return
        if self._navigator.open_link(page.location.way_back, page) is not page:
            self._navigator.go_to(page)
        if self._has_kept_links(page):
            self._same_when_loaded.add(page)

    def before_following(self, page: CrawledPage, known: KnownControl) -> bool:
        """Leave any mode that the way to a link does not set, once for each link. Return True if a page was loaded."""
        if known.link is None or page.floating or known in self._checked_links:
            return False
        self._checked_links.add(known)
        return self._leave_other_mode(page, known)

    def _leave_other_item(self, page: CrawledPage) -> None:
        """The links of `/beta` are not on `/alpha`, to which the map's path leads, though the two are one page."""
        if not page.location.is_address or page.floating or self._recognizer.front().activity == page.found.activity:
            return
        if page.location.way_back:
            self._load(page)
        else:
            self._navigator.open_afresh(page)

    def _leave_other_mode(self, page: CrawledPage, link: KnownControl | None) -> bool:
        if self._prober.applied <= controls_on_the_way(self._graph, page, link):
            return False
        way_up = [page, *(self._graph[move.page] for move in reversed(self._graph.path(page)[1]))]
        start = next((step for step in way_up if step.location.way_back and not step.floating), None)
        if start:
            self._load(start)
        return start is not None

    def _has_kept_links(self, page: CrawledPage) -> bool:
        shown = page.locate(self._session.snapshot.screen)
        return any(known.link and known.depends_on_history for known in shown)

    def _load(self, page: CrawledPage) -> None:
        if self._navigator.open_link(page.location.way_back, page) is None:
            self._recovery.return_to_known_page(page)
