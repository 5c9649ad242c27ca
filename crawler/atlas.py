"""The state of a crawl, which is nothing but its journal's events applied in order. No I/O."""

from collections import defaultdict, deque
from collections.abc import Iterator

from crawler.page import Page, Spot
from schemas import journal
from schemas.dump import VIEW_FILE
from schemas.journal import Event, Moved
from viewtree.identity.index import PageIndex
from viewtree.identity.template import template_of
from viewtree.screen.screen import Screen

_WITNESSES = 2


class Atlas:
    def __init__(self) -> None:
        self.pages: dict[str, Page] = {}  # every folder, merged or not
        self.merged: dict[str, str] = {}
        self.index = PageIndex()
        self.links: dict[str, str] = {}  # a deep link, and the page that it opens
        self.followed: dict[tuple[str, str], str] = {}  # a `Spot.link` that led where it said, and that page
        self.crashes: list[journal.Crashed] = []
        self.interruptions: list[journal.Interrupted] = []
        self.choices: list[journal.Chose] = []
        self.sign_ins: list[journal.SignInTried] = []
        self.seconds = 0.0
        self._corner_moves: defaultdict[object, list[bool]] = defaultdict(list)

    def __getitem__(self, name: str) -> Page:
        """The canonical page that a folder stands for."""
        while name in self.merged:
            name = self.merged[name]
        return self.pages[name]

    def __iter__(self) -> Iterator[Page]:
        return (page for name, page in self.pages.items() if name not in self.merged)

    def __len__(self) -> int:
        return len(self.pages) - len(self.merged)

    @property
    def signed_in(self) -> bool:
        return any(tried.succeeded for tried in self.sign_ins)

    def target(self, move: Moved | None) -> Page | None:
        return self[move.target] if move and move.outcome == "page" else None

    def moves(self, page: Page) -> Iterator[tuple[Spot, Moved]]:
        return ((spot, move) for spot in page.spots for move in spot.moves.values())

    def path(self, page: Page) -> tuple[Page, list[Moved]]:
        """The page that the way to this one begins on, and the moves from there."""
        moves: list[Moved] = []
        while page.via:
            moves.insert(0, page.via)
            page = self[page.via.page]
        return page, moves

    def apply(self, event: Event, screen: Screen | None = None) -> None:
        """`screen` is the tree that a `PageFound` or a `ViewSaved` names."""
        match event:
            case journal.PageFound() if screen:
                self._add_page(event, screen)
            case journal.ViewSaved() if screen:
                page = self[event.page]
                page.views.append(event)
                # An open section can go on below the fold.
                opener = page.last_stayed if event.cause == "variant" else page.last_disclosed
                page.absorb(screen, event.view, event.scroll_index, opener)
                self.index.add(page.name, template_of(screen, page.found.activity))
            case journal.Entered():
                self.links[event.link] = event.page
            case journal.Moved():
                self._add_move(event)
            case journal.Skipped():
                self[event.page].spot(event.control).skip = event
            case journal.Reopened():
                spot = self[event.page].spot(event.control)
                spot.moves.pop(event.gesture, None)
                spot.skip = None
            case journal.ListLearned():
                page = self[event.page]
                page.lists[event.group, event.gesture] = event.target
                if event.gesture == "tap":
                    self.index.learn_list(page.name, event.group)
            case journal.DataPage():
                self.index.learn_data_page(self[event.page].name, event.words, event.any_title)
            case journal.Merged():
                self._merge(self[event.page], self[event.into])
            case journal.Scrolled():
                self[event.page].scrolled = event
            case journal.Chose():
                self.choices.append(event)
                groups = self[event.page].changed_choices
                (groups.discard if event.restored else groups.add)(event.control.group)
            case journal.Crashed():
                self.crashes.append(event)
            case journal.Interrupted():
                self.interruptions.append(event)
            case journal.SignInTried():
                self.sign_ins.append(event)
                self.followed.clear()  # the same address may show another page now
            case journal.Ended():
                self.seconds += event.seconds

    def _add_page(self, event: journal.PageFound, screen: Screen) -> None:
        page = self.pages[event.page] = Page(event, screen)
        page.depth = {"launch": 0, "link": 1}.get(event.entry, page.depth)
        page.absorb(screen, f"{event.page}/{VIEW_FILE}")
        self.index.add(event.page, template_of(screen, event.activity))
        if event.link:
            self.links[event.link] = event.page

    def _add_move(self, move: Moved) -> None:
        page = self[move.page]
        spot = page.spot(move.control)
        spot.moves[move.gesture] = move
        page.last_stayed = spot if move.outcome == "same" and move.gesture == "tap" and not move.typed else None
        if page.last_stayed and spot.discloses:
            page.last_disclosed = spot
        target = self.target(move)
        if spot.link and target and move.gesture == "tap" and target.found.activity == spot.ref.route:
            self.followed[spot.link] = target.name
        if not move.enter:
            spot.skip = None
        self._shorten_from(page)
        if spot is page.corner_icon:
            self._corner_moves[_look(spot)].append(
                move.outcome == "nothing" or bool(target and target.depth < page.depth)
            )
        # A new page has its depth only now.
        for other in self if spot is page.corner_icon else filter(None, [target]):
            if icon := other.corner_icon:
                went_up = self._corner_moves[_look(icon)]
                icon.goes_up = len(went_up) >= _WITNESSES and all(went_up) and not other.screen.tab_bars

    def _shorten_from(self, start: Page) -> None:
        """Keeps every path a shortest one when a way turns up late, as after a sign-in or on a second phone."""
        queue = deque([start])
        while queue:
            page = queue.popleft()
            for _, move in self.moves(page):
                target = self.target(move)
                if target and not move.inferred and page.depth + 1 < target.depth:
                    target.depth, target.via = page.depth + 1, move
                    queue.append(target)

    def _merge(self, page: Page, into: Page) -> None:
        self.merged[page.name] = into.name
        self.index.merge(page.name, into.name)
        into.lists |= page.lists
        into.rich_groups |= page.rich_groups
        for spot in page.spots:
            if spot.moves:
                kept = into.spot(spot.ref)
                kept.moves = spot.moves | kept.moves
        if page.depth < into.depth:
            into.depth, into.via = page.depth, page.via
        self._shorten_from(into)


def _look(icon: Spot) -> object:
    return icon.ref.cls, icon.ref.resource_id, icon.ref.bounds
