"""An item's words follow it from the row that was tapped to every page behind that."""

from collections import defaultdict

from converter import AppMap
from testgen.steady import ItemWords


def item_words(app_map: AppMap) -> dict[str, ItemWords]:
    """For each page, the words of the items that it may be showing."""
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
    return {page_id: patterns[words] for page_id, words in carried.items()}
