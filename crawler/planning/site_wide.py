"""Controls that many pages of a web app share: what they can be taken to do, and which are worth trying first."""

from collections.abc import Mapping, Sequence

from crawler.model.graph import PageGraph
from crawler.model.page import CrawledPage, KnownControl
from schemas.journal import Moved
from viewtree.platforms.common import is_path

_WITNESSES = 2


def shared_move(graph: PageGraph, page: CrawledPage, known: KnownControl) -> Moved | None:
    """Return a tap on the same control of other pages, if it can be taken to do the same on this one."""
    taps = graph.taps_elsewhere(page, known)
    ends = {(move.outcome, graph.target(move) or move.target) for move in taps}
    if len(ends) != 1 or known.tab or taps[0].outcome == "crash":
        return None
    if known.link and taps[0].outcome == "external":
        return taps[0]
    # Each page may have a section of that name, with something else in it.
    elsewhere = taps[0].outcome == "same" and any(tap.control.bounds != known.ref.bounds for tap in taps)
    return taps[0] if len(taps) >= _WITNESSES and not elsewhere else None


def promising(graph: PageGraph, untried: Mapping[CrawledPage, Sequence[KnownControl]]) -> set[KnownControl]:
    """Return those of all pages' untried controls that are likely to show something new.

    A link is left to the pages nearest the start that have it, so that one tap also gives its shortest path.
    """
    paths = {graph.index.common_path(page.found.activity) for page in graph if graph.is_current(page)}
    depths = {page: graph.distance(page) for page in untried if graph.is_current(page)}
    nearest: dict[str, float] = {}
    found = set()
    for page in sorted(depths, key=depths.__getitem__):
        for known in untried[page]:
            path = graph.index.common_path(known.ref.route)
            if path in paths:
                is_new = path != page.found.activity and _is_second_item(page, known)
            elif graph.taps_elsewhere(page, known) or (path and not is_path(path)):
                is_new = False
            else:
                is_new = not path or nearest.setdefault(path, depths[page]) == depths[page]
            if is_new:
                found.add(known)
    return found


def _is_second_item(page: CrawledPage, known: KnownControl) -> bool:
    """A page is known to show any item of a list only once two rows have opened it."""
    rows = (row for row in page.groups[known.ref.group] if row.ref.route == known.ref.route)
    return sum("tap" in row.moves and not row.moves["tap"].inferred for row in rows) == 1
