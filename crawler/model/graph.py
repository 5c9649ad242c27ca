"""The state of a crawl: the journal's history, together with what the saved trees show. No I/O."""

from collections import defaultdict, deque
from collections.abc import Iterator
from functools import partial

from crawler.model.page import CrawledPage, KnownControl, Link
from schemas import journal
from schemas.dump import VIEW_FILE
from schemas.history import History
from schemas.journal import Event, Moved
from viewtree.identity.index import PageIndex
from viewtree.identity.template import template_of
from viewtree.screen.screen import Screen

_WITNESSES = 2


class PageGraph:
    """The pages found so far and the moves between them. It changes only by `apply`, so a replay rebuilds it."""

    def __init__(self) -> None:
        self.history = History()
        self.index = PageIndex()
        self.version = 0  # how many events have been applied
        self.folders: dict[str, CrawledPage] = {}  # every page that was saved, merged or not
        self._pages: dict[str, CrawledPage] = {}
        self._followed: dict[Link, str] = {}  # links that led where they said, and that page
        self._went_up: defaultdict[object, list[bool]] = defaultdict(list)
        self._last_disclosed: dict[str, KnownControl] = {}
        self._taps: defaultdict[object, dict[str, Moved]] = defaultdict(dict)  # on the web, by control and page
        self._signed_out: set[CrawledPage] = set()  # pages that have only been seen before the sign-in

    def __getitem__(self, name: str) -> CrawledPage:
        """Return the canonical page that a folder stands for."""
        return self.folders[self.history.canonical(name)]

    def __iter__(self) -> Iterator[CrawledPage]:
        return iter(list(self._pages.values()))

    def __len__(self) -> int:
        return len(self._pages)

    @property
    def signed_in(self) -> bool:
        return self.history.first_signed_in is not None

    @property
    def links(self) -> dict[str, str]:
        """Each deep link that was opened, and its page."""
        return {link: page for page, link in self.history.entries if link}

    def target(self, move: Moved | None) -> CrawledPage | None:
        return self[move.target] if move and move.outcome == "page" else None

    def moves(self, page: CrawledPage) -> list[tuple[KnownControl, Moved]]:
        return [(known, move) for known in page.controls for move in known.moves.values()]

    def opener(self, page: CrawledPage) -> KnownControl | None:
        return self[page.via.page].control(page.via.control) if page.via else None

    def path(self, page: CrawledPage) -> tuple[CrawledPage, list[Moved]]:
        """Return the page that the shortest way to this one begins on, and the moves from there."""
        moves: list[Moved] = []
        while page.via:
            moves.insert(0, page.via)
            page = self[page.via.page]
        return page, moves

    def way_from_home(self, page: CrawledPage) -> list[Moved]:
        """Return the shortest way to a page, less the part that ends with the sign-in."""
        moves = self.path(page)[1]
        signs_in = [place for place, move in enumerate(moves) if any(field.secret for field in move.typed)]
        return moves[signs_in[-1] + 1 :] if signs_in else moves

    def distance(self, page: CrawledPage) -> float:
        """Return the page's depth. Behind a web app's sign-in, it counts from the page that the sign-in led to."""
        way = self.way_from_home(page) if self.signed_in and page.location.is_address else None
        return page.depth if way is None or len(way) == len(self.path(page)[1]) else len(way)

    def is_current(self, page: CrawledPage) -> bool:
        """Return False for a page that has only been seen before the sign-in, and may be gone since."""
        return page not in self._signed_out

    def linked_page(self, link: Link) -> CrawledPage | None:
        """Return where a link leads, if one to the same address, or to another item of the same kind, was followed."""
        path = self.index.common_path(link[0])
        name = self._followed.get((path, link[1])) or self._followed.get((path, "*"))
        return self[name] if name else None

    def taps_elsewhere(self, page: CrawledPage, known: KnownControl) -> list[Moved]:
        """Return the taps, since any sign-in, on this link anywhere, or on this button on other pages of a site."""
        taps = self._taps.get(shared_key(known), {})
        return [move for name, move in taps.items() if known.link or self[name] is not page]

    def goes_up(self, page: CrawledPage, known: KnownControl) -> bool:
        """Return True for a bare icon like those that have proved to be the up arrow on other pages."""
        if known.ref.label or known is not page.corner_icon or page.screen.tab_bars:
            return False
        went_up = self._went_up[_look(known)]
        return len(went_up) >= _WITNESSES and all(went_up)

    def apply(self, event: Event, screen: Screen | None = None) -> None:
        """`screen` is the tree that a `PageFound`, a `ViewSaved` or a `Seen` names."""
        if isinstance(event, Moved | journal.Skipped | journal.Reopened):
            page = self[event.page]
            event = event.model_copy(update={"page": page.name, "control": page.control(event.control).ref})
        gone = self[event.page] if isinstance(event, journal.Merged) else None
        self.history.apply(event)
        self.version += 1
        match event:
            case journal.PageFound() if screen:
                self._add_page(event, screen)
            case journal.ViewSaved() | journal.Seen() if screen:
                self._add_tree(event, screen)
            case Moved():
                self._add_move(event)
            case journal.ListLearned():
                self._learn_list(event)
            case journal.DataPage():
                self._learn_data_page(event)
            case journal.Merged() if gone:
                self._merge(gone, self[event.into])
            case journal.Split():
                self.index.remove(self[event.page].name, self.index.first(event.new))
                self.index.add(event.new, self.index.first(event.new))
            case journal.Scrolled():
                self[event.page].scrolled = event
            case journal.Chose():
                self._note_choice(event)
            case journal.SignInTried(succeeded=True):
                self._note_sign_in(event)

    def _learn_list(self, event: journal.ListLearned) -> None:
        page = self[event.page]
        page.lists[event.group, event.gesture] = event.target
        if event.gesture == "tap":
            self.index.learn_list(page.name, event.group)

    def _learn_data_page(self, event: journal.DataPage) -> None:
        page = self[event.page]
        self.index.learn_data_page(page.name, event.words, event.any_title, event.paths)
        if event.paths:
            self._followed = {(self.index.common_path(a), b): name for (a, b), name in self._followed.items()}
        if any(self[name] is page for name in self._followed.values()):
            self._followed[self.index.common_path(page.found.activity), "*"] = page.name

    def _note_choice(self, event: journal.Chose) -> None:
        groups = self[event.page].changed_choices
        if event.restored:
            groups.discard(event.control.group)
        else:
            groups.add(event.control.group)

    def _note_sign_in(self, event: journal.SignInTried) -> None:
        self._followed.clear()  # the same address may show another page now
        self._taps.clear()
        if not event.page:  # by a script, which ends on a start page
            self._signed_out = {page for page in self if page.depth != 0}
        else:
            sent = self.history.moves[-1] if self.history.moves else None
            self._signed_out = set(self) - {self.target(sent)}

    def _add_page(self, event: journal.PageFound, screen: Screen) -> None:
        page = CrawledPage(event, screen, partial(self.history.record_of, event.page))
        self.folders[event.page] = self._pages[event.page] = page
        page.depth = {"launch": 0, "link": 1}.get(event.entry, page.depth)
        page.add_tree(screen, f"{event.page}/{VIEW_FILE}")
        self.index.add(event.page, template_of(screen, event.activity))

    def _add_tree(self, event: journal.ViewSaved | journal.Seen, screen: Screen) -> None:
        page = self[event.page]
        self.index.add(page.name, template_of(screen, page.found.activity))
        if isinstance(event, journal.ViewSaved):
            page.views.append(event)
            place = self.history.opener_of(event) if event.cause == "variant" else None
            move = None if place is None else self.history.moves[place]
            opener = page.control(move.control) if move and move.gesture == "tap" else None
            below = None if event.cause == "variant" else self._last_disclosed.get(page.name)
            page.add_tree(screen, event.view, event.scroll_index, opener or below)

    def _note_followed(self, known: KnownControl, target: CrawledPage) -> None:
        """Remember the page that a link opened, if that is at the link's own address."""
        if known.link:
            path = self.index.common_path(known.ref.route)
            if self.index.common_path(target.found.activity) == path:
                self._followed[path, known.link[1]] = target.name

    def _add_move(self, move: Moved) -> None:
        page, target = self[move.page], self.target(move)
        known = page.control(move.control)
        if not move.inferred:
            self._signed_out -= {page, target}
            if page.location.is_address and move.gesture == "tap" and move.outcome != "unreachable":
                self._taps[shared_key(known)] |= {} if move.typed else {page.name: move}
        if known.discloses and move.outcome == "same":
            self._last_disclosed[page.name] = known
        if target and move.gesture == "tap":
            self._note_followed(known, target)
        if target and self._is_shorter(page, move, target):
            target.depth, target.via = page.depth + 1, move
            self._shorten_from(target)
        if known is page.corner_icon:
            self._went_up[_look(known)].append(move.outcome == "nothing" or bool(target and target.depth < page.depth))

    def _is_shorter(self, page: CrawledPage, move: Moved, target: CrawledPage) -> bool:
        """Return True if the move is a shorter way to its target. Closing a dialog that several pages share is none."""
        if move.inferred or page.depth + 1 >= target.depth:
            return False
        return target.via is None or not page.floating or page not in self._layers_over(target)

    def _layers_over(self, page: CrawledPage) -> list[CrawledPage]:
        """Return the page with the dialogs and menus that it opens, and those that they open."""
        found = [page]
        for opener in found:
            targets = dict.fromkeys(self.target(move) for _, move in self.moves(opener))
            found += [layer for layer in targets if layer and layer.floating and layer not in found]
        return found

    def _shorten_from(self, start: CrawledPage) -> None:
        """Keep every path a shortest one when a way turns up late, as after a sign-in or on a second phone."""
        queue = deque([start])
        while queue:
            page = queue.popleft()
            for _, move in self.moves(page):
                target = self.target(move)
                if target and self._is_shorter(page, move, target):
                    target.depth, target.via = page.depth + 1, move
                    queue.append(target)

    def _merge(self, page: CrawledPage, into: CrawledPage) -> None:
        if page is into:
            return
        del self._pages[page.name]
        self.index.merge(page.name, into.name)
        into.lists |= page.lists
        for known in page.controls:
            if known.moves:
                kept = into.control(known.ref).moves
                kept.update(known.moves | kept)
        if page.depth < into.depth:
            into.depth, into.via = page.depth, page.via
        self._shorten_from(into)


def shared_key(known: KnownControl) -> object:
    """Equal for one link, or one button of a header or a side bar, on any page. A group names a place in the DOM."""
    return known.link or (known.ref.group, known.ref.resource_id, known.ref.label or known.ref.bounds)


def _look(icon: KnownControl) -> object:
    return icon.ref.cls, icon.ref.resource_id, icon.ref.bounds
