"""Which items of data each page may be showing. An item's words follow it to every page behind its row."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

from converter.model import Flow, Page
from viewtree.data.wording import ItemWords, without_numbered
from viewtree.text.marks import MARK, has_mark
from viewtree.text.urls import ANY_ID

MoreWords = Callable[[Flow], Iterable[str]]

_OUR_VALUE = re.compile(rf"(?:[A-Z][a-z]+ )?{MARK.pattern}(?: edited)?")  # as a crawl fills a form


class ItemsShown:
    """Gathers, for each page, the words of the rows that were tapped on the way to it, and the values that were typed.

    `more` gives other words of the item that a flow opens, for a caller that has read the trees.
    """

    def __init__(
        self, pages: Mapping[str, Page], flows: Sequence[Flow], typed: Iterable[str], more: MoreWords = lambda _: ()
    ) -> None:
        self._pages, self._typed = pages, frozenset(typed)
        self._first_way = {flow.target: flow for flow in reversed(flows) if flow.origin == "bfs-click-path"}
        self._own: defaultdict[str, set[str]] = defaultdict(set)
        self._rows = cache(self._read_rows)
        for flow in flows:
            if flow.any_item or self._first_way.get(flow.target) is flow:
                self._own[flow.target].update(self._words_of_row(flow), more(flow))
        self._pattern = cache(ItemWords)
        words_at = {page.location.parts: page.data_words for page in pages.values() if page.data_words}
        self._names_under: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
        for steps in filter(None, words_at):
            self._names_under[steps[:-1]].update(words_at[steps])
        self._carried: dict[str, frozenset[str]] = {}

    def shows_item(self, page_id: str) -> bool:
        """Return True if the page is that of one item."""
        page = self._pages[page_id]
        return bool(self._own[page_id] or page.data_words or page.location.names_an_item)

    def on(self, page_id: str) -> ItemWords:
        """Return the words that are data wherever they stand on the page."""
        page = self._pages[page_id]
        ours = (line for line in (page.title, *(text.text for text in page.texts)) if has_mark(line))
        marked = {found[0] for line in ours for found in _OUR_VALUE.finditer(line)}
        return self._pattern(self._typed | self.carried_to(page_id) | self._in_address(page) | marked)

    def _in_address(self, page: Page) -> set[str]:
        """Return the steps of the page's address that name an item, as `alpha` does in `/alpha/issues`."""
        steps = page.location.parts
        return {step for place, step in enumerate(steps) if step in self._names_under.get(steps[:place], ())}

    def carried_to(self, page_id: str) -> frozenset[str]:
        """Return the words of the items of this page, and of those on the way to it."""
        way: dict[str, None] = {}
        at: str | None = page_id
        while at is not None and at not in self._carried and at not in way:
            way[at] = None
            at = self._first_way[at].source if at in self._first_way else None
        words = self._carried.get(at or "", frozenset())
        for page in reversed(way):
            if own := without_numbered(self._own[page] | self._pages[page].data_words):
                words |= own
            self._carried[page] = words
        return self._carried[page_id]

    def _words_of_row(self, flow: Flow) -> set[str]:
        """Return the words of the items that the flow may open; none if its control is no item."""
        element = flow.element
        if element is None or flow.source is None:
            return set()
        if flow.any_item or (element.data and self._pages[flow.target].data_words):
            return {*element.words, *self._rows(flow.source)[element.group]}
        if ANY_ID in element.route and not self._pages[flow.source].location.names_an_item:
            return {element.label}
        return set()

    def _read_rows(self, page_id: str) -> defaultdict[str, set[str]]:
        labels: defaultdict[str, set[str]] = defaultdict(set)
        for element in self._pages[page_id].elements:
            labels[element.group].add(element.label)
        return labels
