"""Tells which page one phone is showing, and saves it if it is new."""

from crawler.judgement import Arrival, Verdict, data_shown, duplicates, judge, recognise
from crawler.logbook import Entry, Logbook
from crawler.page import Page
from crawler.trail import Trail
from device.protocol import Foreground
from navigation.session import DeviceSession
from schemas.journal import Moved
from viewtree.identity.template import Template, template_of

_MAX_VARIANTS = 6


class Lookout:
    def __init__(self, session: DeviceSession, book: Logbook, trail: Trail) -> None:
        self.session, self.book, self.trail, self.atlas = session, book, trail, book.atlas
        self._known: dict[int, str] = {}  # a digest, and its page: seen again, it costs no call to the phone
        self._front: tuple[int, Foreground] | None = None

    def front(self) -> Foreground:
        digest = self.session.snapshot.digest
        if self._front is None or self._front[0] != digest:
            self._front = digest, self.session.foreground()
        return self._front[1]

    def sign(self) -> Template:
        return template_of(self.session.snapshot.screen, self.front().activity)

    def remembered(self) -> Page | None:
        name = self._known.get(self.session.snapshot.digest)
        return self.atlas[name] if name else None

    def identify(self, expected: Page | None = None, item: tuple[str, ...] = ()) -> Page | None:
        """The known page in front, if it is one."""
        if not self.session.snapshot.in_app:
            return None
        if page := self.remembered():
            return page
        sign = self.sign()
        with self.book.lock:
            page = self._heed(recognise(self.atlas, sign, expected, self.trail.carried + item), sign)
        return self.save_variant(page) if page else None

    def land(self, arrival: Arrival, move: Moved, item: tuple[str, ...]) -> tuple[Page, bool]:
        """The page that a first try opened, and whether it is new. A new page is recorded together with `move`."""
        if page := self.remembered():
            return page, False
        sign, carried, session = self.sign(), self.trail.carried + item, self.session
        with self.book.lock:
            verdict = judge(self.atlas, sign, arrival, carried, session.vocabulary)
            if page := self._heed(verdict, sign):
                return page, False
        if verdict.unless_ticking and self._ticks():
            self.claim(verdict.unless_ticking)
            return self.atlas[verdict.unless_ticking.name], False
        screenshot = session.screenshot()
        with self.book.lock:
            # Another phone may have found it meanwhile.
            if page := self._heed(judge(self.atlas, sign, arrival, carried, session.vocabulary), sign):
                return page, False
            page = self.book.add_page(session.snapshot, self.front(), screenshot, "move", move)
            self._heed(Verdict(page, data_shown(page, sign, carried)), sign)
            return self.atlas[page.name], True

    def _ticks(self) -> bool:
        """Whether a text changes by itself."""
        before = self.session.snapshot
        after = self.session.await_change(self.session.waits.settle, lambda now: now.digest != before.digest)
        return after.changed and after.layout == before.layout

    def enter(self, entry: Entry, link: str = "") -> Page:
        """The page that a launch or a link opened, saved as a start if it is new."""
        if page := self.identify():
            return page
        screenshot, sign = self.session.screenshot(), self.sign()
        with self.book.lock:
            page = recognise(self.atlas, sign, None, ()).page
            page = page or self.book.add_page(self.session.snapshot, self.front(), screenshot, entry, link=link)
            self.claim(page)
            return page

    def claim(self, page: Page) -> None:
        """Takes the screen in front for this page, as after scrolling it."""
        with self.book.lock:
            self._known[self.session.snapshot.digest] = page.name
            self.atlas.index.add(
                self.atlas[page.name].name, template_of(self.session.snapshot.screen, page.found.activity)
            )

    def _heed(self, verdict: Verdict, sign: Template) -> Page | None:
        if verdict.page is None:
            return None
        self.atlas.index.add(verdict.page.name, sign)
        self._known[self.session.snapshot.digest] = verdict.page.name
        self.learn(verdict)
        return self.atlas[verdict.page.name]

    def learn(self, verdict: Verdict | None) -> None:
        if verdict and verdict.page and verdict.lesson:
            self.book.record(verdict.lesson)
            for merged in duplicates(self.atlas, verdict.page, verdict.twins):
                self.book.record(merged)

    def save_variant(self, page: Page) -> Page:
        """Keeps another state of a page if it has controls that the others lack."""
        screen = self.session.snapshot.screen
        with self.book.lock:
            looks = self.atlas.index.looks[page.name]
            new = [c for c in page.strangers(screen) if not page.is_data(c.group) and not c.cut and c.kind != "field"]
            # Another item's own rows and tags are no new controls of the page.
            known_groups = {spot.ref.group for spot in page.spots} if looks.data_words else set()
            worth_saving = (
                any(c.group not in known_groups for c in new) and len(page.views_of("variant")) < _MAX_VARIANTS
            )
        if worth_saving:
            self.book.add_view(page, self.session.snapshot, self.session.screenshot(), "variant")
        return page

    def save_new_rows(self, page: Page, out_of_sight: set[str]) -> bool:
        """Keeps the rows that have taken the place of these groups' own: another item's, or a feed that moved on."""
        screen = self.session.snapshot.screen
        with self.book.lock:
            shows_item = bool(self.atlas.index.looks[self.atlas[page.name].name].data_words)
            gone = {group for group in out_of_sight if shows_item or page.is_data(group)}
            replaced = bool(gone) and any(c.group in gone and not c.cut for c in page.strangers(screen))
            worth_saving = replaced and len(page.views_of("variant")) < _MAX_VARIANTS
        if worth_saving:
            self.book.add_view(page, self.session.snapshot, self.session.screenshot(), "variant")
        return worth_saving
