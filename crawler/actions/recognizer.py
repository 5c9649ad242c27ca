"""Tells which page one phone is showing, and saves it if it is new."""

from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import urlsplit

from crawler.model.graph import PageGraph
from crawler.model.journal import Entry, Journal
from crawler.model.page import CrawledPage
from crawler.planning.page_matching import Arrival, doubts_after, item_shown, web_page_stayed_on
from crawler.planning.record_menus import are_identical_menus, menu_opened
from crawler.planning.router import Router
from device.protocol import Foreground
from navigation.session import DeviceSession
from navigation.snapshot import Snapshot
from schemas.journal import Moved, Split
from viewtree.identity.behaviour import EXPECTED
from viewtree.identity.template import Template, template_of
from viewtree.screen.forms import is_sign_in

_MAX_VARIANTS = 8
_MAX_SEEN = 8


class PageRecognizer:
    """Asks the page index about the screen in front, and keeps each tree that adds to what is known of its page."""

    def __init__(self, session: DeviceSession, journal: Journal, graph: PageGraph, router: Router) -> None:
        self._session, self._journal, self._graph, self._router = session, journal, graph, router
        self._known: dict[int, str] = {}  # a digest and its page: seen again, it costs no call to the phone
        self._front: tuple[int, Foreground] | None = None

    def front(self) -> Foreground:
        digest = self._session.snapshot.digest
        # Two addresses can show the very same tree, and a browser tells its address for nothing.
        if self._front is None or self._front[0] != digest or self._front[1].address:
            self._front = digest, self._session.foreground()
        return self._front[1]

    def remembered(self) -> CrawledPage | None:
        """Return the page if this very screen has been recognised before."""
        name = self._known.get(self._session.snapshot.digest)
        page = self._graph[name] if name else None
        return None if page and self.is_at_other_pages_address(page) else page

    def is_at_other_pages_address(self, page: CrawledPage) -> bool:
        """Return True if a browser is not at this page's address, and shows a known page of the one it is at."""
        if not page.location.is_address or page.floating:
            return False
        path = self._session.foreground().activity
        if path == page.found.activity:
            return False
        there = self._graph.index.recognise(template_of(self._session.snapshot.screen, path))
        return there is not None and self._graph[there] is not page

    def identify(self, expected: CrawledPage | None = None, item: tuple[str, ...] = ()) -> CrawledPage | None:
        """Return the known page in front, if it is one."""
        if not self._session.snapshot.in_app:
            return None
        page = self.remembered()
        if page is None:
            page = self._match(self._template(), {self._graph[expected.name].name: EXPECTED} if expected else {}, item)
            page = self.save_variant(page) if page else None
        if page and expected and are_identical_menus(self._graph, page, self._graph[expected.name]):
            return self.claim(expected)
        return page

    def land(self, arrival: Arrival, move: Moved, item: tuple[str, ...]) -> tuple[CrawledPage, bool]:
        """Return the page that a first try opened, and whether it is new. A new page is recorded with `move`."""
        if page := self._known_after(arrival, move, item):
            return self.claim(page), False
        pages = len(self._graph.folders)
        front, screenshot = self.front(), self._session.screenshot()
        others_found_some = len(self._graph.folders) > pages  # on their phones, meanwhile
        if others_found_some and (page := self._known_after(arrival, move, item)):
            return self.claim(page), False
        page = self._journal.add_page(self._session.snapshot, front, screenshot, "move", move)
        self._journal.record(*item_shown(page, self._graph.index.first(page.name), self._router.carried + item))
        return self.claim(page), True

    def enter(self, entry: Entry, link: str = "") -> CrawledPage:
        """Return the page that a launch or a link opened, saved as a start if it is new."""
        if page := self.identify():
            return page
        front, screenshot = self.front(), self._session.screenshot()
        page = self._match(self._template(), {}, ())
        return self.claim(page or self._journal.add_page(self._session.snapshot, front, screenshot, entry, link=link))

    def loaded_again(self, address: str) -> CrawledPage | None:
        """Return the web page whose own address was just loaded, if the document's title is still its own.

        A panel or an advert can come and go between two loads. What differed is kept, so that no test checks it.
        """
        screen = self._session.snapshot.screen
        if screen.shape != "page" or is_sign_in(screen):
            return None
        shown = address, self.front().activity, screen.document_title
        for page in filter(self._graph.is_current, self._graph):
            if not page.floating and (page.location.way_back, page.found.activity, page.screen.document_title) == shown:
                return self.save_variant(self.claim(page))
        return None

    def split(self, page: CrawledPage, shown: Snapshot, way_in: Moved) -> CrawledPage:
        """Make a page of its own of a screen that `way_in` opened and that was taken for `page`."""
        found = page.found
        front = Foreground(activity=found.activity, resumed_line=found.resumed_line, focus_line=found.focus_line)
        new = self._journal.add_page(shown, front, None, "move", way_in)
        self._journal.record(Split(page=page.name, new=new.name))
        self._known[shown.digest] = new.name
        return new

    def claim(self, page: CrawledPage) -> CrawledPage:
        """Take the screen in front for this page, as after scrolling it, and return the page."""
        self._known[self._session.snapshot.digest] = page.name
        return self._graph[page.name]

    def save_variant(self, page: CrawledPage, by_own_tap: bool = False) -> CrawledPage:
        """Keep another state of a page if it has controls that the others lack, or else if it looks different.

        `by_own_tap` says that a tap on the page has just brought this state about.
        """
        page, snapshot = self._graph[page.name], self._session.snapshot
        new = [c for c in page.new_controls(snapshot.screen) if not page.is_data(c.group) and not c.cut]
        # Another item's own rows and tags are no new controls of the page.
        known_groups = page.groups if self._graph.index[page.name].data_words else {}
        adds = any(control.kind != "field" and not known_groups.get(control.group) for control in new)
        is_repeatable = by_own_tap or not self._has_other_query(page)
        if adds and is_repeatable and len(page.views_of("variant")) < _MAX_VARIANTS:
            self._journal.add_view(page, snapshot, self._session.screenshot(), "variant")
        elif len(self._graph.history.seen[page.name]) < _MAX_SEEN and not self._graph.index.has_seen(
            template_of(snapshot.screen, page.found.activity)
        ):
            self._journal.add_seen(page, snapshot)
        return page

    def _has_other_query(self, page: CrawledPage) -> bool:
        """Return True if another page's link has set a filter, whose controls the usual way here does not show."""
        if not page.location.way_back or page.floating or self._graph.index[page.name].data_words:
            return False
        return urlsplit(self.front().address).query != urlsplit(page.location.way_back).query

    def save_new_rows(self, page: CrawledPage, out_of_view: set[str]) -> bool:
        """Keep the rows that have taken the place of these groups' own: another item's, or a feed that moved on."""
        snapshot = self._session.snapshot
        shows_item = bool(self._graph.index[self._graph[page.name].name].data_words)
        gone = {group for group in out_of_view if shows_item or page.is_data(group)}
        replaced = bool(gone) and any(c.group in gone and not c.cut for c in page.new_controls(snapshot.screen))
        if worth_saving := replaced and len(page.views_of("variant")) < _MAX_VARIANTS:
            self._journal.add_view(page, snapshot, self._session.screenshot(), "variant")
        return worth_saving

    def _known_after(self, arrival: Arrival, move: Moved, item: tuple[str, ...]) -> CrawledPage | None:
        """Return the known page that a first try opened, if it is one."""
        page = self.remembered()
        if page is None:
            template = self._template()
            doubts = doubts_after(self._graph, arrival, template)
            page = (
                web_page_stayed_on(self._graph, arrival, template)
                or self._match(template, doubts, item or arrival.words)
                or self._match_but_for_a_ticker(template, doubts)
            )
        return menu_opened(self._graph, move, page, self._session.snapshot.screen) if page else None

    def _template(self) -> Template:
        return template_of(self._session.snapshot.screen, self.front().activity)

    def _match(self, template: Template, doubts: Mapping[str, float], item: tuple[str, ...]) -> CrawledPage | None:
        name = self._graph.index.recognise(template, doubts, self._router.carried + item)
        return self.claim(self._graph[name]) if name else None

    def _match_but_for_a_ticker(self, template: Template, doubts: Mapping[str, float]) -> CrawledPage | None:
        """A screen that only its text tells from a known page is that page, if the text changes by itself."""
        index, session = self._graph.index, self._session
        before = session.snapshot
        namesakes = (page for page in doubts if page in index and index.first(page).title == template.title)
        page = next((p for p in namesakes if replace(template, texts=index.first(p).texts) == index.first(p)), None)
        if page is None or session.snapshot.screen.shape != "page":
            return None
        after = session.await_change(session.waits.settle, lambda now: now.digest != before.digest)
        if not after.changed or after.layout != before.layout:
            return None
        return self._graph[page]
