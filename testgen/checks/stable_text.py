"""Asks the identity mechanism which of a page's words are fixed, with what only the whole map knows."""

from collections import Counter, defaultdict
from functools import cache

from converter import AppMap, Flow
from testgen.saved_trees import SavedTrees
from viewtree.identity.data import tells_time
from viewtree.identity.fixed_text import ItemWords, changing_lines, fixed_part, names_in_links, rows_of_items
from viewtree.identity.template import control_name
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.text.urls import ANY_ID
from viewtree.text.words import fold, has_figures, lines, without_figures, without_running


class StableText:
    """Tells a page's fixed words from its data. An item's words follow it to every page behind its row."""

    def __init__(self, app_map: AppMap, trees: SavedTrees) -> None:
        self._map, self._trees = app_map, trees
        self._changing = cache(self._read_changing)
        pages, ways_in = app_map.pages, app_map.routes.tree
        opened: defaultdict[str, set[str]] = defaultdict(set)
        for flow in app_map.flows:
            if flow.any_item or ways_in.get(flow.target) is flow:
                opened[flow.target] |= self._item_of(flow)
        self.item_pages = {p.id for p in pages.values() if opened[p.id] or p.data_words or ANY_ID in p.activity}
        screens = (trees.screen(page.first_view) for page in pages.values() if app_map.url)
        names = frozenset(name for screen in screens if screen for name in names_in_links(screen))
        carried: dict[str, frozenset[str]] = {}
        for page_id in dict.fromkeys((*ways_in, *pages)):
            way_in = ways_in.get(page_id)
            before = carried[way_in.source] if way_in and way_in.source else names
            own = opened[page_id] | pages[page_id].data_words
            carried[page_id] = before | own if own else before
        patterns = {words: ItemWords(words) for words in set(carried.values())}
        self._items = {page_id: patterns[words] for page_id, words in carried.items()}
        # The crawl may have come to a page by another way than a scenario does, and so with another list's item.
        self._any_item = ItemWords(names.union(*carried.values()))
        self._behind_item = {page_id for page_id, words in carried.items() if words != names}
        # A number that tells one page's title from another's, as in `Level 2`, is no count.
        titles = {page.title for page in pages.values() if not page.any_title and not tells_time(page.title)}
        forms = Counter(map(without_figures, {without_running(title) for title in titles}))
        self._numbered = {t for t in titles if forms[without_figures(t)] > 1 and without_running(t) == fold(t)}

    def part(self, page: str, line: str, is_text: bool = False) -> str:
        """Return the line if it is fixed, else its longest fixed part. Empty if it is all data."""
        items = self._words(page, is_text)
        if items.are_in(line):
            return fixed_part(line, items)
        if line in self._changing(page) or (page in self._map.index and not self._map.index.is_fixed(page, line)):
            return ""
        if ANY_ID in self._map.pages[page].activity and line == self._map.pages[page].title and has_figures(line):
            return ""  # an item's name and number
        return line if line in self._numbered and page not in self.item_pages else fixed_part(line, items)

    def always_shows(self, page: str, control: Control, screen: Screen) -> bool:
        """Return False for a control that was not there on every visit to its page."""
        return page not in self._map.index or self._map.index.always_shows(page, control_name(control, screen))

    def has_item(self, page: str, text: str) -> bool:
        """Return True if a line of text has the words of an item that the page may be showing."""
        return self._words(page, True).are_in(text)

    def name_of_field(self, page: str, label: str) -> str:
        """Return the fixed part of a field's label. A form's rows repeat, but they are no list of data."""
        return fixed_part(label, self._items[page])

    def _read_changing(self, page: str) -> set[str]:
        views = (v for v in self._map.pages[page].views if v.cause in ("top", "variant") and not v.scroll_index)
        return changing_lines([screen for view in views if (screen := self._trees.screen(view.path))])

    def _words(self, page: str, is_text: bool) -> ItemWords:
        return self._any_item if is_text and page in self._behind_item else self._items[page]

    def _item_of(self, flow: Flow) -> set[str]:
        """Return the words of the items that the flow may open; none if its control is not part of an item."""
        if flow.element is None or flow.source is None:
            return set()
        source = self._map.pages[flow.source]
        if flow.any_item or self._trees.repeats_item(flow.element):
            return {*flow.element.words, *(row.label for row in source.elements if row.group == flow.element.group)}
        screen, control = self._trees.screen(flow.element.view), self._trees.control(flow.element)
        if screen is None or control is None or not (control.container or ANY_ID in control.route):
            return set()
        if ANY_ID in control.route and ANY_ID not in source.activity:
            return {control.label}
        # A row that opens a page of its own is a menu's. A control inside a row, such as a post's author, is an item's.
        rows = (row for row in rows_of_items(screen, ()) if row.contains(control.node))
        row = next((row for row in rows if sum(row.contains(other.node) for other in screen.controls) > 2), None)
        return {line for node in (row.walk() if row else ()) for line in lines(node.text)}
