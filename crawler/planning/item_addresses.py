"""Finds, from their addresses and their trees, web pages that are one page with another item in each.

`/issues/7` and `/issues/8` say so themselves. `/alpha/issues` and `/beta/issues` do when each shows its own name and
offers the same pages under it, or when two rows of one list have those very names; then all that is under `/beta`
stands for what is under `/alpha`.
"""

from dataclasses import replace

from crawler.model.graph import PageGraph
from crawler.model.page import CrawledPage
from schemas.journal import DataPage, Event, Merged
from viewtree.data.screen_data import data_of
from viewtree.identity.behaviour import LIKELY
from viewtree.identity.similarity import have_same_fields, similarity
from viewtree.platforms.location import UNKNOWN
from viewtree.text.urls import ANY_ID
from viewtree.text.words import id_words

_SUB_PAGES, _SHARED = 3, 0.7  # how many pages, and what share of theirs, two items must both offer


def _differing_steps(old: CrawledPage, new: CrawledPage) -> tuple[str, ...]:
    """Return the steps of two pages' paths that are not the same in both."""
    pairs = zip(old.found.activity.split("/"), new.found.activity.split("/"), strict=False)
    return tuple(name for pair in pairs if pair[0] != pair[1] for name in pair)


def same_template(graph: PageGraph, new: CrawledPage) -> list[Event]:
    """Return the events that join a new page to another item's, with all the pages that this shows to be pairs."""
    if new.floating or not new.location.is_address:
        return []
    pages, parts = [page for page in graph if not page.floating], _parts(graph, new)
    for old in (page for page in pages if page is not new):
        known = _parts(graph, old)
        differing = [place for place, (a, b) in enumerate(zip(known, parts, strict=False)) if a != b]
        if len(known) != len(parts) or len(differing) > 1:
            continue
        if not differing and _path(old) != _path(new):
            names = _differing_steps(old, new)
            if (names or ANY_ID in new.found.activity) and _alike(graph, old, new, names):
                return _joined(old, new, names)
        elif differing and _name_items(graph, old, new, differing[0] + 1):
            first, second = known[: differing[0] + 1], parts[: differing[0] + 1]
            if _alike(graph, old, new, (first[-1], second[-1])):
                return _all_joined(graph, pages, first, second)
    return []


def _all_joined(graph: PageGraph, pages: list[CrawledPage], first: list[str], second: list[str]) -> list[Event]:
    names, end = (first[-1], second[-1]), len(first)
    originals = [page for page in pages if _parts(graph, page)[:end] == first]
    events: list[Event] = []
    for page in (page for page in pages if _parts(graph, page)[:end] == second):
        twins = (old for old in originals if _parts(graph, old)[end:] == _parts(graph, page)[end:])
        if twin := next((old for old in twins if _alike(graph, old, page, names)), None):
            events += _joined(twin, page, names, "/".join(second))
    return events


def _joined(old: CrawledPage, new: CrawledPage, names: tuple[str, ...], *paths: str) -> list[Event]:
    titles = tuple({old.screen.title, new.screen.title})
    retitled = len(titles) > 1
    own = titles if retitled and not any(name in old.screen.title for name in names) else ()
    item = DataPage(page=old.name, words=(*names, *sorted(own)), any_title=retitled, paths=paths)
    return [Merged(page=new.name, into=old.name), item]


def _name_items(graph: PageGraph, a: CrawledPage, b: CrawledPage, end: int) -> bool:
    """Return True if the first `end` parts of each page's path name an item, and not a section of the site."""
    heads = [_parts(graph, page)[:end] for page in (a, b)]
    if _are_rows_of_one_list(graph, a, b, (heads[0][-1], heads[1][-1])):
        return True
    offered = [_sub_pages(graph, page, head) for page, head in zip((a, b), heads, strict=True)]
    shared = offered[0] & offered[1]
    if len(shared) < max(_SUB_PAGES, _SHARED * min(map(len, offered))):
        return False
    in_one_menu = _links_under(graph, a, heads[1]) and _links_under(graph, b, heads[0])
    return not in_one_menu and _shows(a, heads[0][-1]) and _shows(b, heads[1][-1])


def _are_rows_of_one_list(graph: PageGraph, a: CrawledPage, b: CrawledPage, names: tuple[str, ...]) -> bool:
    """Return True if rows of one list of data, which read as these names, have opened the two pages."""
    lists = {_list_that_names(graph, page, names) for page in (a, b)}
    return len(lists) == 1 and None not in lists


def _list_that_names(graph: PageGraph, page: CrawledPage, names: tuple[str, ...]) -> tuple[CrawledPage, str] | None:
    """Return the page and the group of the row that opened this page, if the row's data is one of the names."""
    opener = graph.opener(page)
    if opener is None or page.via is None or opener.ref.label not in names:
        return None
    source = graph[page.via.page]
    row = next((row for row in source.screen.controls if row.group == opener.ref.group), None)
    return (source, opener.ref.group) if row and data_of(source.screen).is_data(row.node) else None


def _links_under(graph: PageGraph, page: CrawledPage, head: list[str]) -> list[list[str]]:
    routes = (graph.index.common_path(known.ref.route).rstrip("/").split("/") for known in page.controls if known.link)
    return [route[len(head) :] for route in routes if route[: len(head)] == head]


def _sub_pages(graph: PageGraph, page: CrawledPage, head: list[str]) -> set[str]:
    return {rest[0] for rest in _links_under(graph, page, head) if rest and ANY_ID not in rest[0]}


def _shows(page: CrawledPage, name: str) -> bool:
    return id_words(name) in map(id_words, (page.screen.title, *(known.ref.label for known in page.controls)))


def _alike(graph: PageGraph, a: CrawledPage, b: CrawledPage, names: tuple[str, ...]) -> bool:
    """Two items' pages have the same fields and tabs, and much the same tree, whatever their titles."""
    one, other = (replace(graph.index.first(p.name).without_words(names), location=UNKNOWN, title="?") for p in (a, b))
    if _are_rows_of_one_list(graph, a, b, names):  # so the texts that differ are each item's own
        one, other = (replace(template, texts=one.texts & other.texts) for template in (one, other))
    return have_same_fields(one, other) and one.tabs == other.tabs and similarity(one, other, LIKELY) >= 0


def _parts(graph: PageGraph, page: CrawledPage) -> list[str]:
    return graph.index.common_path(page.found.activity).rstrip("/").split("/")


def _path(page: CrawledPage) -> str:
    return page.found.address.partition("?")[0]
