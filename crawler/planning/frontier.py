"""What is left to try on a page, and in which order."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from crawler.model.graph import PageGraph
from crawler.model.page import CrawledPage, KnownControl
from crawler.planning.choices import is_original
from crawler.planning.sampling import tried_rows
from crawler.planning.site_wide import is_kept_from_elsewhere, parameters_of, quiet_queries, shared_move
from schemas.journal import Gesture, Moved
from viewtree.screen.controls import Control
from viewtree.screen.swipes import panes, strips
from viewtree.text.urls import ANY_ID

_TAB_WITNESSES = 2


@dataclass(frozen=True)
class Probe:
    """One gesture on one control."""

    control: KnownControl
    gesture: Gesture = "tap"


def pending(graph: PageGraph, page: CrawledPage) -> list[Probe]:
    """Return the probes that have not been tried, skipped, or made needless by what others did."""
    return [
        Probe(known, gesture)
        for known in page.controls
        if known.skip is None or (known.ref.kind == "field" and known.skip.gap == "input_required")
        for gesture in known.gestures
        if gesture not in known.moves and (known.ref.group, gesture) not in page.lists
        if not page.was_passed(known) and not graph.goes_up(page, known) and not _is_another_pages(graph, page, known)
    ]


def _is_another_pages(graph: PageGraph, page: CrawledPage, known: KnownControl) -> bool:
    """Return True for a link or a tab that a web page has only kept from the page before it."""
    if known.link and is_kept_from_elsewhere(graph, page, known):
        return graph.linked_page(known.link) is not None
    return _in_other_bar(graph, page, known) or _is_beside_a_panel(graph, page, known)


def _is_beside_a_panel(graph: PageGraph, page: CrawledPage, known: KnownControl) -> bool:
    """Return True for a link to an item that stayed when a panel or a tab opened at the same address."""
    before = graph[page.via.page] if page.via else None
    if before is None or before.found.activity != page.found.activity or ANY_ID not in known.ref.route:
        return False
    return not known.tab and any(other.link == known.link for other in before.groups.get(known.ref.group, ()))


def _in_other_bar(graph: PageGraph, page: CrawledPage, known: KnownControl) -> bool:
    """Return True for a tab that a web page kept when a tab of another bar was turned. Each pair would be a page."""
    opener = graph.opener(page) if known.tab and page.location.is_address else None
    if opener is None or page.via is None or not opener.tab or opener.ref.group == known.ref.group:
        return False
    return known.ref.group in graph[page.via.page].groups


def needs_scrolling(page: CrawledPage, max_scrolls: int) -> bool:
    if page.scrolled:
        return not page.scrolled.to_end and not page.scrolled.endless and page.scrolled.count < max_scrolls
    return max_scrolls > 0 and bool(panes(page.screen) or strips(page.screen))


def leaves_page(page: CrawledPage, known: KnownControl) -> bool:
    """Return True for a tab or a Cancel, after which Back does not return to where the page was scrolled."""
    return known.tab or page.screen.vocabulary["refusal"].is_all_of(known.ref.label)


def ready_probes(
    page: CrawledPage, probes: Iterable[Probe], in_view: Mapping[KnownControl, Control], more_below: bool
) -> list[Probe]:
    """Return the probes that are wholly in view, from the top. An open section stays so until its content is tried."""
    ready = [p for p in probes if p.control in in_view and not p.control.cut and not in_view[p.control].node.expanded]
    if more_below and page.location.way_back:  # what a tap unfolds would pass for part of the page further down
        ready = [p for p in ready if p.control.ref.route.partition("#")[0] not in ("", page.found.activity)]
    return sorted(ready, key=lambda probe: in_view[probe.control].node.order)


def next_probe(graph: PageGraph, page: CrawledPage, probes: Iterable[Probe]) -> Probe | None:
    """Return the probe to try first. OK goes before any choice; the first choice, Cancel and the tabs go last."""
    paths = {other.found.activity for other in graph}

    def rank(probe: Probe) -> int:
        known = probe.control
        if leaves_page(page, known):
            return 5
        if known.ref.kind == "choice" or page.floating:
            if is_original(graph, page, known):
                return 4
            if known.ref.kind == "choice":
                return 3
        if page.screen.vocabulary["assent"].is_all_of(known.ref.label):
            return 0
        # A page is best first seen from its top.
        is_new = known.link and not known.to_anchor and graph.index.common_path(known.ref.route) not in paths
        return 1 if is_new else 2

    ranks = {probe: rank(probe) for probe in probes}
    first = min(ranks, key=ranks.__getitem__, default=None)
    if first is None or len(tried_rows(page, first.control.ref.group, first.gesture)) != 2:
        return first
    # If two rows agree but this is a menu after all, its last row is the likeliest to show it.
    kind = first.control.ref.group, first.gesture, ranks[first]
    return [probe for probe in ranks if (probe.control.ref.group, probe.gesture, ranks[probe]) == kind][-1]


def inferred_moves(graph: PageGraph, page: CrawledPage) -> list[Moved]:
    """Return the moves of tabs, links and buttons that other pages share, which need not be tapped on each."""
    untried = [probe.control for probe in pending(graph, page) if probe.gesture == "tap"]
    quiet = quiet_queries(graph) if any(parameters_of(page, known) for known in untried) else set()
    moves = (
        Moved(page=page.name, control=known.ref, outcome="same", inferred=True)
        if parameters_of(page, known) in quiet
        else _as_elsewhere(graph, page, known)
        for known in untried
    )
    return [move for move in moves if move]


def _as_elsewhere(graph: PageGraph, page: CrawledPage, known: KnownControl) -> Moved | None:
    """Return the move that this control has made on other pages. None if it must be tapped here."""
    target, confirmed = tab_target(graph, page, known) if known.tab else (None, False)
    shared = shared_move(graph, page, known)
    if not confirmed:
        target = (graph.linked_page(known.link) if known.link else None) or graph.target(shared)
        if target is page and parameters_of(page, known) and not graph.taps_elsewhere(page, known):
            return None  # another query may show another page of the same item
        if target and graph.distance(target) > graph.distance(page) + 1:
            return None  # a shorter way is walked
    if target and (target is not page or known.link):
        outcome, name = ("same", "") if target is page else ("page", target.name)
        return Moved(page=page.name, control=known.ref, outcome=outcome, target=name, inferred=True)
    if shared and not target:
        return shared.model_copy(update={"page": page.name, "control": known.ref, "inferred": True})
    return None


def tab_target(graph: PageGraph, page: CrawledPage, tab: KnownControl) -> tuple[CrawledPage | None, bool]:
    """Return where a tab should lead, judged by other pages with the same bar, and whether enough have shown it."""
    bar, name = _bar(page), _tab_name(tab)
    peers = [other for other in graph if other is not page and not other.floating and _bar(other) == bar]
    seen = [
        graph.target(move)
        for other in peers
        for twin, move in graph.moves(other)
        if twin.tab and move.gesture == "tap" and not move.inferred and move.outcome == "page"
        if _tab_name(twin) == name
    ]
    if seen:
        return seen[0], len(seen) >= _TAB_WITNESSES and all(target is seen[0] for target in seen)
    showing = (other for other in peers if any(words == tab.ref.label for words, _ in other.screen.selected_tabs))
    return next(showing, None), False


def _bar(page: CrawledPage) -> tuple[str, frozenset[object]]:
    names = {known.ref.label for known in page.controls if known.tab}
    names |= {words for words, _ in page.screen.selected_tabs}
    return page.found.activity, frozenset(name for name in names if not name.startswith("tab "))


def _tab_name(tab: KnownControl) -> object:
    return tab.ref.label or tab.ref.bounds
