"""Asks the identity mechanism which of a page's words are fixed, with what only the whole map knows."""

from collections import Counter, defaultdict

from converter import AppMap
from viewtree.identity.data import tells_time
from viewtree.identity.fixed_text import ItemWords, fixed_part
from viewtree.text.words import fold, without_figures, without_running


class StableText:
    """Tells a page's fixed words from its data. An item's words follow it to every page behind its row."""

    def __init__(self, app_map: AppMap) -> None:
        self._index, self._indexed = app_map.index, set(app_map.index.pages)
        opened: defaultdict[str, set[str]] = defaultdict(set)
        for flow in app_map.flows:
            if flow.any_item and flow.element and flow.source:
                rows = (row for row in app_map.pages[flow.source].elements if row.group == flow.element.group)
                opened[flow.target].update(flow.element.words, (row.label for row in rows))
        carried: dict[str, frozenset[str]] = {}
        ways_in = app_map.routes.tree
        for page_id in dict.fromkeys((*ways_in, *app_map.pages)):
            way_in = ways_in.get(page_id)
            before = carried[way_in.source] if way_in and way_in.source else frozenset()
            own = opened[page_id] | app_map.pages[page_id].data_words
            carried[page_id] = before | own if own else before
        patterns = {words: ItemWords(words) for words in set(carried.values())}
        self._items = {page_id: patterns[words] for page_id, words in carried.items()}
        # A number that tells one page's title from another's, as in `Level 2`, is no count.
        titles = {page.title for page in app_map.pages.values() if not page.any_title and not tells_time(page.title)}
        forms = Counter(map(without_figures, {without_running(title) for title in titles}))
        self._numbered = {t for t in titles if forms[without_figures(t)] > 1 and without_running(t) == fold(t)}
        self.item_pages = {page.id for page in app_map.pages.values() if opened[page.id] or page.data_words}

    def part(self, page: str, line: str) -> str:
        """Return the line if it is fixed, else its longest fixed part. Empty if it is all data."""
        if line in self._numbered and not self.has_item(page, line):
            return line
        is_data = page in self._indexed and not self.has_item(page, line) and not line
        return "" if is_data else fixed_part(line, self._items[page])

    def has_item(self, page: str, line: str) -> bool:
        """Return True if the line has the words of an item that the page may be showing."""
        return self._items[page].are_in(line)
