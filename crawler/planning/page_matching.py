"""Puts what a crawl has seen taps do to `viewtree.identity`, and turns its answers into journal events."""

from dataclasses import dataclass, replace

from crawler.model.graph import PageGraph
from crawler.model.page import CrawledPage, KnownControl
from crawler.planning.frontier import Probe, needs_scrolling, pending
from crawler.planning.record_menus import menu_merges
from crawler.planning.sampling import tried_rows
from schemas.journal import DataPage, Event, Gesture, Merged
from viewtree.data.lists import LONG_LIST, ListRow
from viewtree.identity.behaviour import (
    EXPECTED,
    LIKELY,
    SWAPPED,
    UNLIKELY,
    Opened,
    are_namesakes,
    item_pages,
    opened_a_folder,
    shown_words,
    turned_a_tab,
)
from viewtree.identity.similarity import shared_share, similarity
from viewtree.identity.template import Template, template_of
from viewtree.screen.screen import Screen
from viewtree.text.urls import is_own_route
from viewtree.text.words import without_figures, without_running

_LONGEST_WIZARD = 8
_MOST_WORDS = 0.7


@dataclass(frozen=True)
class Arrival:
    """A first try of a probe on `source`. `words` are those of the control that was really tapped."""

    source: CrawledPage
    probe: Probe
    words: tuple[str, ...]
    before: Screen
    after: Screen
    below: CrawledPage | None  # the page that Back would lead to


def doubts_after(graph: PageGraph, arrival: Arrival, now: Template) -> dict[str, float]:
    """Return, for each page that the way here speaks for or against, how much its differences count."""
    source, known = graph[arrival.source.name], arrival.probe.control
    group, words = known.ref.group, source.screen.vocabulary
    is_data = source.is_data(group)
    doubts = {} if is_data else dict.fromkeys(_opened_by_others(graph, source, known), UNLIKELY)
    doubts |= dict.fromkeys(_opened_by_namesakes(graph, ListRow(arrival.words), group), UNLIKELY)
    if now.location.is_address:
        doubts |= dict.fromkeys(_known_layers(graph, source, known), EXPECTED)
    if known.link and (linked := graph.linked_page((known.link[0], ""))):
        doubts[linked.name] = LIKELY
    if arrival.below and words.is_plain_answer(known.ref.label):
        # In some languages one word is both OK and Next.
        doubts[arrival.below.name] = LIKELY if words["assent"].is_all_of(known.ref.label) else EXPECTED
    if _stays(graph, arrival, now):
        doubts[source.name] = EXPECTED
    elif not is_data:
        # A link that keeps its path only filters or sorts.
        swapped = not known.link and turned_a_tab(known.ref.label, arrival.before, arrival.after)
        doubts |= dict.fromkeys([source.name, *(doubts if swapped else ())], SWAPPED if swapped else UNLIKELY)
    return doubts


def web_page_stayed_on(graph: PageGraph, arrival: Arrival, now: Template) -> CrawledPage | None:
    """Return the web page that an input on it, or on its menu, has left in front and much as it was.

    It may have unfolded a section or begun to edit a part in place, and so be unlike each of its saved trees.
    """
    source, known = graph[arrival.source.name], arrival.probe.control
    page = graph[arrival.below.name] if source.floating and arrival.below else source
    if not now.location.is_address or known.tab or page.floating:
        return None
    if (now.location, now.shape) != (arrival.source.location, "page"):
        return None
    is_own_input = page is source
    earlier = [template_of(arrival.before, source.found.activity)] if is_own_input else graph.index[page.name].seen
    earlier = [template for template in earlier if _has_kept_its_title(template, now, arrival.after)]
    if earlier and is_own_input and _opens_nothing(source, known, arrival.before):
        return page
    if is_own_input and known.link:
        return None  # a link to its own path may open another page by its query
    return page if any(_is_much_as_before(before, now) for before in earlier) else None


def _opens_nothing(page: CrawledPage, known: KnownControl, screen: Screen) -> bool:
    """Return True for a control that cannot have opened another page, given that the address has stayed."""
    names_other_address = known.link is not None and known.ref.route != page.found.activity
    return known.discloses or names_other_address or _jumps_within(page, known, screen)


def _is_much_as_before(before: Template, now: Template) -> bool:
    after = replace(now, title=before.title)
    return similarity(before, after, UNLIKELY) >= 0 and shared_share(before, after) > _MOST_WORDS


def _jumps_within(page: CrawledPage, known: KnownControl, screen: Screen) -> bool:
    """Return True for a link to a named place in its own page, which only scrolls there."""
    control = page.locate(screen).get(known)
    return (
        control is not None and not control.route and control.node.href.startswith("#") and len(control.node.href) > 2
    )


def _has_kept_its_title(before: Template, now: Template, after: Screen) -> bool:
    """Return True if a page has its old title, or has that title in a field, where it is being edited."""
    values = tuple(without_running(c.node.text) for c in after.controls if c.kind == "field" and c.node.text)
    is_edited = not now.title and before.title.startswith(values)
    return before.shape == "page" and (before.title == now.title or is_edited)


def _known_layers(graph: PageGraph, source: CrawledPage, known: KnownControl) -> list[str]:
    """Return the layers that this control's twins have opened, as each date field's button opens one calendar."""
    label, group = known.ref.label, known.ref.group
    twins = (move for row, move in graph.moves(source) if row.ref.label == label != "" and row.ref.group == group)
    targets = map(graph.target, (*twins, *graph.taps_elsewhere(source, known)))
    return [page.name for page in targets if page and page.floating]


def _opened_by_others(graph: PageGraph, source: CrawledPage, known: KnownControl) -> list[str]:
    """Return the deeper pages that the source's other controls have opened."""
    others = (graph.target(move) for row, move in graph.moves(source) if row is not known and not row.tab)
    return [page.name for page in others if page and page.depth > source.depth]


def _opened_by_namesakes(graph: PageGraph, row: ListRow, group: str) -> list[str]:
    """Return the pages that another kind of item with this row's name has opened."""
    if not row.has_figure:
        return []
    openers = ((page, graph.opener(page)) for page in graph)
    return [page.name for page, by in openers if by and are_namesakes(row, group, ListRow(by.words), by.ref.group)]


def _stays(graph: PageGraph, arrival: Arrival, now: Template) -> bool:
    """Return True if the tap was of a kind that changes its page, and does not open another."""
    source, known = arrival.source, arrival.probe.control
    in_section = known.discloses or bool(known.tab and known.revealed_by and known.revealed_by.discloses)
    if known.ref.kind in ("toggle", "choice", "slider") or in_section:
        return True
    before = template_of(arrival.before, source.found.activity)
    if known.ref.route == source.found.activity != "":
        # With another title it is judged as it would be from any other page, whichever the crawl tries it on first.
        return without_figures(before.title) == without_figures(now.title)
    if arrival.words and opened_a_folder(arrival.words[0], known.ref.group, before, now):
        return True
    # A button that swaps the content time after time is Refresh or Shuffle, unless it is a wizard's Next.
    label = known.ref.label
    repeats = sum(label != "" and move.control.label == label for move in graph.path(source)[1][-_LONGEST_WIZARD:])
    enough = _LONGEST_WIZARD if source.screen.vocabulary["next"].is_all_of(label) else 1
    return repeats >= enough and _same_title(graph, source)


def _same_title(graph: PageGraph, page: CrawledPage) -> bool:
    return page.via is not None and graph[page.via.page].screen.title == page.screen.title


def item_shown(page: CrawledPage, template: Template, carried: tuple[str, ...]) -> list[Event]:
    """A new page that repeats the words of a row of data tapped on the way shows that item."""
    shown = shown_words(carried, template)
    any_title = template.without_words(shown).title != template.title
    return [DataPage(page=page.name, words=shown, any_title=any_title)] if shown else []


def merges(graph: PageGraph, source: CrawledPage, group: str, gesture: Gesture) -> list[Event]:
    """Return the events that make one page of those which this list's rows opened, and of menus that lead alike."""
    opened = [
        Opened(page.name, ListRow(row.words, row.ref.route), _template(graph, page), _leads(graph, page))
        for row, move in tried_rows(source, group, gesture)
        if (page := graph.target(move)) and page is not source and page.depth > 0 and not row.tab
    ]
    if _are_a_menus_links(graph, source, group, opened):
        opened = [one for one in opened if not one.row.route]  # however alike their pages are
    events: list[Event] = []
    rows_left = any((probe.control.ref.group, probe.gesture) == (group, gesture) for probe in pending(graph, source))
    for item in item_pages(source.shape_of(group), opened, rows_left or needs_scrolling(source, 1)):
        first, *rest = sorted((graph[name] for name in item.pages), key=lambda page: (page.depth, page.name))
        known = graph.index[first.name]
        if rest or not known.data_words.issuperset(item.words):
            paths = {page.found.activity for page in rest} - {first.found.activity}
            if paths and first.location.is_address and len(opened) == sum(o.page in item.pages for o in opened):
                paths |= {
                    row.ref.route for row in source.groups[group] if row.ref.route.count("/") == min(paths).count("/")
                }
            events += [Merged(page=page.name, into=first.name) for page in rest]
            paths = {path.rstrip("/") for path in paths if is_own_route(path)}
            events.append(
                DataPage(page=first.name, words=item.words, any_title=item.any_title, paths=tuple(sorted(paths)))
            )
    return [*events, *menu_merges(graph)]


def _are_a_menus_links(graph: PageGraph, source: CrawledPage, group: str, opened: list[Opened]) -> bool:
    """Return True for links to several routes that drop down, or that each of their pages offers again."""
    routes = {one.row.route for one in opened}
    if len(routes) < len(opened) or source.is_data(group):
        return False
    return source.floating or all(routes <= {known.ref.route for known in graph[one.page].controls} for one in opened)


def _template(graph: PageGraph, page: CrawledPage) -> Template:
    return graph.index.first(page.name).without_rows(graph.index[page.name].data_groups)


def _leads(graph: PageGraph, page: CrawledPage) -> frozenset[str] | None:
    """Return the pages that the page's own lists of data open. None while one of them is still to be tried."""
    groups = {group for group in page.groups if page.is_data(group) or page.shape_of(group).count >= LONG_LIST}
    targets = (graph.target(move) for group in groups for _, move in tried_rows(page, group, "tap"))
    untried = any(probe.control.ref.group in groups and probe.gesture == "tap" for probe in pending(graph, page))
    return None if untried else frozenset(target.name for target in targets if target)
