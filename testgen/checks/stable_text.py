"""Puts what a whole map knows to `viewtree.data`, which says which of a page's words are the app's own."""

from collections import Counter, defaultdict
from functools import cache, cached_property, lru_cache

from converter import AppMap, Flow, Page
from converter.items import ItemsShown
from testgen.saved_trees import SavedTrees
from viewtree.data.lists import SAMPLE
from viewtree.data.looks import Look
from viewtree.data.page_data import Observations, PageData, numbered_titles, record_lines
from viewtree.data.screen_data import ScreenData, data_of
from viewtree.screen.screen import Screen
from viewtree.text.words import lines

_MAX_LOOKS = 16


class StableText:
    """Gives each page's `PageData`. It gathers the observations, and judges nothing itself."""

    def __init__(self, app_map: AppMap, trees: SavedTrees) -> None:
        self._map, self._trees = app_map, trees
        self.of = lru_cache(maxsize=4)(self._read)
        self._part = cache(lambda page, line: self.of(page).part(line))
        self._items = ItemsShown(app_map.pages, app_map.flows, app_map.typed_words, self._words_round)
        self._numbered = numbered_titles({page.title for page in app_map.pages.values() if not page.any_title})
        self._served = {line for page in app_map.pages.values() for line in page.clues.served}
        self._openers: defaultdict[str | None, set[str]] = defaultdict(set)
        for flow in app_map.flows:
            if flow.element and not flow.element.data and not app_map.pages[flow.target].data_words:
                self._openers[flow.source].add(flow.label)

    def part(self, page: str, line: str) -> str:
        """Return a label or a text of the page if it is fixed, else its longest fixed part. Empty if it is all data."""
        return self._part(page, line) if line and page in self._map.pages else ""

    def shows_item(self, page: str) -> bool:
        """Return True if the page is that of one item of data."""
        return self._items.shows_item(page)

    def _read(self, page_id: str) -> PageData:
        page = self._map.pages[page_id]
        paths = [view.path for view in page.views if view.cause in ("top", "variant") and not view.scroll_index]
        screens = ((path, self._trees.screen(path)) for path in [*paths, *page.seen][:_MAX_LOOKS])
        looks = [Look(screen, path in self._map.tapped_views) for path, screen in screens if screen]
        seen = Observations(
            items=self._items.on(page_id),
            records=self._records,
            served=self._served,
            packaged=self._map.packaged_lines,
            lists=_data_groups(page),
            openers=self._openers[page_id],
            numbered_titles=self._numbered,
            shows_item=self._items.shows_item(page_id),
            any_title=page.any_title,
            restless=page.restless,
        )
        return PageData(self._views(page), looks, seen)

    def _views(self, page: Page) -> dict[int, Screen]:
        """Return the page from its top down, by scroll position. A later view at one position is another state."""
        views = {view.scroll_index: view.path for view in reversed(page.views) if view.cause in ("top", "scroll")}
        return {index: screen for index, view in sorted(views.items()) if (screen := self._trees.screen(view))}

    @cached_property
    def _records(self) -> set[str]:
        """The lines that are an item's own on some page."""
        found: set[str] = set()
        for page in self._map.pages.values():
            for screen in self._views(page).values():
                found.update(record_lines(ScreenData(screen, _data_groups(page))))
        return found.difference(*self._openers.values())

    def _words_round(self, flow: Flow) -> set[str]:
        """Return the words of the item whose row holds the flow's control, as a post holds the link to its author."""
        screen = self._trees.screen(flow.element.view) if flow.element else None
        control = self._trees.control(flow.element) if flow.element else None
        if screen is None or control is None or control.container is None:
            return set()
        rows = (row for row in data_of(screen).rows if row.contains(control.node))
        row = next((row for row in rows if sum(row.contains(other.node) for other in screen.controls) > 2), None)
        return {line for node in row.walk() for line in lines(node.text)} if row else set()


def _data_groups(page: Page) -> set[str]:
    """Return the groups of rows that are data, and those that may be, since none of their rows could be tried."""
    rows = Counter(element.group for element in page.elements)
    unknown = Counter(element.group for element in page.elements if element.effect == "unknown" and not element.tab)
    untried = {group for group, count in unknown.items() if count == rows[group] > SAMPLE}
    return untried | {element.group for element in page.elements if element.data}
