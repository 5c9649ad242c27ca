"""A crawl's map, in the form that the executor asks for."""

from collections import Counter, defaultdict
from pathlib import Path

import converter
from converter.model import Page
from executor.search.known_map import KnownEffect, KnownMap, KnownPage, Way
from viewtree.geometry import Box
from viewtree.text.vocabulary import Vocabulary


def load_known_map(path: Path, vocabulary: Vocabulary | None = None) -> KnownMap:
    """Read a dump, or the one that holds this `ui_elements.json`."""
    dump = path.parent if path.is_file() else path
    app = converter.load(dump, vocabulary=vocabulary)
    ways = defaultdict(list)
    for flow in app.flows:
        element = flow.element
        if flow.source and element and not (flow.inputs or flow.enter or flow.outdated or flow.lead_up):
            control = (element.any_item_selector if flow.any_item else None) or element.selector
            ways[flow.source].append(Way(flow.target, control, flow.gesture, flow.cost))
    pages = {
        page.id: KnownPage(
            page.title,
            page.name,
            [e.any_item_selector or e.selector for e in page.elements],
            ways[page.id],
            _places(page),
            _effects(page),
        )
        for page in app.pages.values()
    }
    parts = ((page.id, part) for page in app.pages.values() for part in (page, *page.duplicates))
    aliases = {name: page for page, part in parts for name in (part.id, part.folder)}
    titles = Counter(page.title for page in app.pages.values())
    aliases = {page.title: page.id for page in app.pages.values() if titles[page.title] == 1} | aliases
    aliases.pop("", None)
    return KnownMap(pages, app.index, aliases, app.vocabulary, str(dump.resolve()), app.starts)


def _effects(page: Page) -> list[KnownEffect]:
    return [
        KnownEffect(e.observed, e.label, e.resource_id, e.box, e.group if e.data else "")
        for e in page.elements
        if e.observed
    ]


def _places(page: Page) -> dict[str, Box | None]:
    shown = [*((e.label, e.box, e.view) for e in page.elements), *((t.text, t.box, t.view) for t in page.texts)]
    return {words: None for words, _, _ in shown} | {w: box for w, box, view in shown[::-1] if view == page.first_view}
