"""What a crawl's journal says, sorted by kind. Pages are named by their folders."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from schemas import journal
from schemas.journal import ControlRef, Event


@dataclass
class History:
    """Empty for a dump without a journal."""

    started: journal.Started | None = None
    ended: journal.Ended | None = None  # None unless the last run ended in good order
    pages: dict[str, journal.PageFound] = field(default_factory=dict)
    entries: list[tuple[str, str]] = field(default_factory=list)  # a page and the link that opened it, or none
    moves: list[journal.Moved] = field(default_factory=list)
    first_signed_in: int | None = None  # the index of the first move after a sign-in
    skips: list[journal.Skipped] = field(default_factory=list)
    crashes: list[journal.Crashed] = field(default_factory=list)
    interruptions: list[journal.Interrupted] = field(default_factory=list)
    lists: list[journal.ListLearned] = field(default_factory=list)
    data_pages: list[journal.DataPage] = field(default_factory=list)
    scrolled_to_end: dict[str, bool] = field(default_factory=dict)
    revealed: dict[int, list[str]] = field(default_factory=dict)  # by a move's index, the trees that it brought about
    _merged: dict[str, str] = field(default_factory=dict)

    def canonical(self, page: str) -> str:
        while page in self._merged:
            page = self._merged[page]
        return page

    def merge(self, page: str, into: str) -> None:
        page, into = self.canonical(page), self.canonical(into)
        if page != into:
            self._merged[page] = into

    def data_groups(self) -> dict[str, set[str]]:
        groups = defaultdict(set)
        for learned in self.lists:
            groups[self.canonical(learned.page)].add(learned.group)
        return groups


def digest(events: Iterable[Event]) -> History:
    history = History()
    skips: dict[tuple[str, ControlRef], journal.Skipped] = {}
    stayed: dict[str, int | None] = {}  # each page's latest move, if that changed it in place
    for event in events:
        match event:
            case journal.Started():
                history.started, history.ended = event, None
            case journal.Ended():
                history.ended = event
            case journal.PageFound():
                history.pages[event.page] = event
                if event.entry in ("launch", "link"):
                    history.entries.append((event.page, event.link))
            case journal.Entered():
                history.entries.append((event.page, event.link))
            case journal.ViewSaved() if (opener := stayed.get(event.page)) is not None:
                # A section that a tap opened can go on below the fold.
                if event.cause == "variant" or event.page in history.scrolled_to_end:
                    history.revealed.setdefault(opener, []).append(event.view)
            case journal.Moved():
                stayed[event.page] = len(history.moves) if event.outcome == "same" and not event.typed else None
                history.moves.append(event)
                skips.pop((event.page, event.control), None)
            case journal.Skipped():
                skips[event.page, event.control] = event
            case journal.Merged():
                history.merge(event.page, event.into)
            case journal.ListLearned():
                history.lists.append(event)
            case journal.DataPage():
                history.data_pages.append(event)
            case journal.Scrolled():
                history.scrolled_to_end[event.page] = event.to_end
            case journal.Interrupted():
                history.interruptions.append(event)
            case journal.Crashed():
                history.crashes.append(event)
            case journal.SignInTried(succeeded=True) if history.first_signed_in is None:
                history.first_signed_in = len(history.moves)
    history.skips = list(skips.values())
    return history
