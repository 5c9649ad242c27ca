"""A crawl's map, in the form that the executor asks for."""

from collections import defaultdict
from pathlib import Path

import converter
from executor.known_map import KnownMap, KnownPage, Way

_DOUBTFUL = 0.5  # added to the cost of a move for each reason to prefer another


def load_known_map(path: Path) -> KnownMap:
    """`path` is a dump, or the `ui_elements.json` in one."""
    app = converter.load(path.parent if path.is_file() else path)
    ways = defaultdict(list)
    for flow in app.flows:
        element = flow.element
        if flow.source and element and not (flow.inputs or flow.enter or flow.outdated or flow.lead_up):
            doubts = (flow.inferred, flow.any_item, flow.signed_in, not element.label, element.scroll_index > 0)
            control = (element.any_item_selector if flow.any_item else None) or element.selector
            ways[flow.source].append(Way(flow.target, control, flow.gesture, 1 + _DOUBTFUL * sum(doubts)))
    pages = {
        page.id: KnownPage(page.title, [e.any_item_selector or e.selector for e in page.elements], ways[page.id])
        for page in app.pages.values()
    }
    parts = ((page.id, part) for page in app.pages.values() for part in (page, *page.duplicates))
    aliases = {name: page for page, part in parts for name in (part.id, part.folder)}
    return KnownMap(pages, app.index, aliases)
