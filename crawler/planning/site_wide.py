"""Controls that many pages of a web app share: what they can be taken to do, and which are worth trying first."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from urllib.parse import parse_qs

from crawler.model.graph import PageGraph, shared_key
from crawler.model.page import CrawledPage, KnownControl
from schemas.journal import Moved
from viewtree.text.urls import ANY_ID, is_own_route

_WITNESSES = 2
_LINKS_AHEAD = 2
_IN_VAIN = 3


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


def quiet_queries(graph: PageGraph) -> set[frozenset[str]]:
    """Return the sets of parameters that only sort or filter: each link that has set them has stayed on its page."""
    outcomes: defaultdict[frozenset[str], list[str]] = defaultdict(list)
    for page in graph:
        for known, move in graph.moves(page):
            if not move.inferred and move.outcome != "unreachable" and (names := parameters_of(page, known)):
                outcomes[names].append(move.outcome)
    return {names for names, seen in outcomes.items() if len(seen) >= _WITNESSES and set(seen) == {"same"}}


def parameters_of(page: CrawledPage, known: KnownControl) -> frozenset[str]:
    """Return the names in the query of a link to its own page's path. Empty for any other control, and for a tab."""
    if known.link is None or known.tab or known.ref.route != page.found.activity:
        return frozenset()
    query = known.link[1].partition("?")[2] if ANY_ID in known.ref.route else known.link[1]
    return frozenset(parse_qs(query, keep_blank_values=True))


def is_kept_from_elsewhere(graph: PageGraph, page: CrawledPage, known: KnownControl) -> bool:
    """Return True for a control that the page has only kept from an earlier one. An item's page may have its own."""
    return known.depends_on_history and not graph.index[page.name].data_words


def controls_on_the_way(graph: PageGraph, page: CrawledPage, known: KnownControl | None) -> set[KnownControl]:
    """Return what the shortest way to a page, or to one of its controls, taps. That includes taps that only reveal."""
    found: set[KnownControl] = set()
    for last in (known, *(graph[move.page].control(move.control) for move in graph.path(page)[1])):
        step: KnownControl | None = last
        while step and step not in found:
            found.add(step)
            step = step.revealed_by
    return found


def promising(
    graph: PageGraph, untried: Mapping[CrawledPage, Sequence[KnownControl]], level: Callable[[CrawledPage], float]
) -> set[KnownControl]:
    """Return those of all pages' untried controls that are likeliest to show something new.

    A link to a new address is sure to, so a button waits for those of pages up to `_LINKS_AHEAD` levels below its own.
    Each is left to the pages nearest the start that have it, so that one tap also gives its shortest path.
    """
    paths = {graph.index.common_path(page.found.activity) for page in graph if graph.is_current(page)}
    depths = {page: graph.distance(page) for page in untried if graph.is_current(page)}
    nearest: dict[object, float] = {}
    links: dict[KnownControl, float] = {}
    buttons: dict[KnownControl, float] = {}
    for page in sorted(depths, key=depths.__getitem__):
        depth, place, spent = depths[page], level(page), _spent_groups(graph, page)
        for known in untried[page]:
            path = graph.index.common_path(known.ref.route)
            if is_kept_from_elsewhere(graph, page, known):
                continue
            if path in paths:
                if path != page.found.activity and _is_second_item(page, known):
                    links[known] = place
            elif known.ref.kind != "button" or known.ref.group in spent or graph.taps_elsewhere(page, known):
                continue
            elif (not path or is_own_route(path)) and depth == nearest.setdefault(path or shared_key(known), depth):
                (links if path else buttons)[known] = place
    first_link = min(links.values(), default=math.inf)
    return {*links, *(known for known, place in buttons.items() if place + _LINKS_AHEAD < first_link)}


def _spent_groups(graph: PageGraph, page: CrawledPage) -> set[str]:
    """Return the groups of which several controls have been tried, and none has led further in."""
    opened: defaultdict[str, list[bool]] = defaultdict(list)
    for known, move in graph.moves(page):
        opened[known.ref.group].append((graph.target(move) or page).depth > page.depth)
    return {group for group, results in opened.items() if len(results) >= _IN_VAIN and not any(results)}


def _is_second_item(page: CrawledPage, known: KnownControl) -> bool:
    """A page is known to show any item of a list only once two rows have opened it."""
    rows = (row for row in page.groups[known.ref.group] if row.ref.route == known.ref.route)
    return sum("tap" in row.moves and not row.moves["tap"].inferred for row in rows) == 1
