"""Keeps apart the identical menus of two kinds of record, until their commands have proved to lead to the same pages.

A song and an album may both offer "Details" and "Edit". No tree tells those menus apart, so the way in does.
"""

from collections import defaultdict
from dataclasses import replace
from itertools import combinations

from crawler.model.graph import PageGraph
from crawler.model.page import CrawledPage
from crawler.planning.frontier import pending
from crawler.planning.sampling import tried_rows
from schemas.journal import Merged, Moved
from viewtree.identity.template import Template, template_of
from viewtree.platforms.location import UNKNOWN
from viewtree.screen.screen import Screen


def are_identical_menus(graph: PageGraph, a: CrawledPage, b: CrawledPage) -> bool:
    """Return True if no tree can tell the two pages apart, and both are menus."""
    return _is_menu(a) and _look(graph.index.first(a.name)) == _look(graph.index.first(b.name))


def menu_opened(graph: PageGraph, move: Moved, matched: CrawledPage, shown: Screen) -> CrawledPage | None:
    """Return the page that a move opened, given the page that its tree matched. None if it is a new kind's menu."""
    kind = _record_kind(graph, move) if _is_menu(matched) else None
    if kind is None or _look(template_of(shown)) != _look(graph.index.first(matched.name)):
        return matched
    menus: dict[CrawledPage | None, CrawledPage] = {}
    for earlier in graph.history.moves:
        if (target := graph.target(earlier)) and are_identical_menus(graph, matched, target):
            menus.setdefault(_record_kind(graph, earlier), target)
    if kind in menus:
        return menus[kind]
    is_another_kinds = any(menus) and (pending(graph, matched) or _pages_opened(graph, matched))
    return None if is_another_kinds else matched


def menu_merges(graph: PageGraph) -> list[Merged]:
    """Return the events that join identical menus whose commands lead to the same pages."""
    identical: defaultdict[Template, list[CrawledPage]] = defaultdict(list)
    for menu in sorted(filter(_is_menu, graph), key=lambda page: (page.depth, page.name)):
        identical[_look(graph.index.first(menu.name))].append(menu)
    pairs = (pair for menus in identical.values() for pair in combinations(menus, 2))
    return [Merged(page=later.name, into=first.name) for first, later in pairs if _lead_alike(graph, first, later)]


def _look(menu: Template) -> Template:
    """Return the template without its location, since one menu can open over several activities."""
    return replace(menu, location=UNKNOWN)


def _is_menu(page: CrawledPage) -> bool:
    """The web is left out: its menus are mostly the site's own, and their links say where they lead."""
    return page.floating and not page.location.is_address and all(k.ref.kind == "button" for k in page.controls)


def _record_kind(graph: PageGraph, move: Moved) -> CrawledPage | None:
    """Return the page that stands for the kind of record that the move acts on: the record's own, else its list's."""
    source, group = graph[move.page], move.control.group
    if source.floating:
        return None
    if move.gesture == "hold":
        shown_on = (graph.target(tap) for _, tap in tried_rows(source, group, "tap"))
        return next(shown_on, None) or source
    # Each row may have a button of its own, such as "More".
    in_each_row = sum(known.ref.label == move.control.label != "" for known in source.groups[group]) > 1
    return source if in_each_row or source.is_data(group) or graph.index[source.name].data_words else None


def _lead_alike(graph: PageGraph, a: CrawledPage, b: CrawledPage) -> bool:
    """Return True if no command leads to two pages, and none that is still to be tried could."""
    opened_a, opened_b = _pages_opened(graph, a), _pages_opened(graph, b)
    untried_a, untried_b = ({probe.control.ref.label for probe in pending(graph, menu)} for menu in (a, b))
    if untried_a & untried_b or untried_a & opened_b.keys() or untried_b & opened_a.keys():
        return False
    return all(opened_a[label] is opened_b[label] for label in opened_a.keys() & opened_b.keys())


def _pages_opened(graph: PageGraph, menu: CrawledPage) -> dict[str, CrawledPage]:
    """Return, by label, the pages that the menu's commands open. A return to where it came from opens none."""
    on_the_way = {graph[move.page] for move in graph.path(menu)[1]}
    targets = ((known.ref.label, graph.target(move)) for known, move in graph.moves(menu))
    return {label: page for label, page in targets if page and page not in on_the_way}
