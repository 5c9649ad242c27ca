"""A page's fixed parts: its controls, fields, tabs, column heads, fixed text and lists, scrolled or not."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from converter import AppMap, Page
from schemas.selector import ItemSelector, Selector
from testgen.checks.stable_text import StableText
from testgen.formats.locators import locator_within, row_locator
from testgen.plan import FixedPart, Locator, PartKind
from testgen.saved_trees import SavedTrees
from viewtree.identity.data import is_prose, tells_time
from viewtree.identity.fixed_text import item_nodes, stands_for_data
from viewtree.identity.template import texts_at_foot
from viewtree.node import Node
from viewtree.safety.guard import Guard
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.selectors.any_item import any_item_selector, items_of
from viewtree.selectors.building import selectors_for
from viewtree.text.urls import ANY_ID
from viewtree.text.words import has_figures, has_letters, lines

_MAX_WORDS = 120  # characters; prose is too often edited, or is data
_Entry = tuple[Node, str, FixedPart]  # with what is equal for the same part on another view
_WORDING = ("innerText", "ariaLabel", "labelText", "placeholder")


class ContentReader:
    """Finds each page's fixed parts in its saved trees. Which rows and words are data is for `viewtree.identity`."""

    def __init__(self, app_map: AppMap, trees: SavedTrees, stable: StableText) -> None:
        self._map, self._trees, self._stable = app_map, trees, stable
        self.parts = cache(self._read)
        # A control that opened a page of its own is part of a menu, however much its row looks like an item's.
        openers = (flow for flow in app_map.flows if flow.element and not flow.element.data)
        self._menu_rows = {(flow.source, flow.label) for flow in openers}

    def _read(self, page_id: str) -> tuple[FixedPart, ...]:
        """Return the page's fixed parts in reading order, each once."""
        page = self._map.pages[page_id]
        found: dict[tuple[PartKind, str], FixedPart] = {}
        groups = {element.group for element in page.elements if element.data}
        # A later view at the same scroll position is another state of the page, which a scenario does not bring about.
        views = {view.scroll_index: view.path for view in reversed(page.views) if view.cause in ("top", "scroll")}
        screens = {index: screen for index, view in sorted(views.items()) if (screen := self._trees.screen(view))}
        items = {index: item_nodes(screen, groups) for index, screen in screens.items()}
        # A row that the screen's edge cuts, or that is alone there, is known from the view that shows it whole.
        data = {line for nodes in items.values() for node in nodes for line in lines(node.text or node.desc)}
        for index, screen in screens.items():
            outside = [*self._controls(page, screen, groups, items[index]), *self._texts(page, screen, items[index])]
            for node, key, part in sorted([*outside, *_lists(screen, groups)], key=lambda entry: entry[0].order):
                echoes = (node.text or node.desc or part.words) in data and screen.scrolls_away(node)
                if not echoes or part.kind in ("columns", "fields", "lists") or (page.id, key) in self._menu_rows:
                    found.setdefault((part.kind, key), replace(part, scroll_index=index))
        return tuple(found.values())

    def _controls(self, page: Page, screen: Screen, groups: set[str], items: set[Node]) -> Iterator[_Entry]:
        links = Counter(control.node.href for control in screen.controls)
        disabled = [
            (c, Selector(tagName=c.node.cls or "*")) for c in screen.blocked if c.label and screen.shows(c.node)
        ]
        for control, selector in (*zip(screen.controls, selectors_for(screen), strict=True), *disabled):
            in_menu = (page.id, control.label) in self._menu_rows and ANY_ID not in control.route
            is_data = control.node in items and (control.group in groups or not in_menu)
            is_headline = is_prose(control.label) and control.kind == "button" and not in_menu
            if control.cut or is_data or is_headline or stands_for_data(control.label) or screen.is_backdrop(control):
                continue
            if not control.label and not self._stable.always_shows(page.id, control, screen):
                continue
            if part := self._control(page, control, selector, sole_link=links[control.node.href] == 1):
                yield control.node, part.words or str(part.selector), part

    def _control(self, page: Page, control: Control, full: Selector, sole_link: bool) -> FixedPart | None:
        node = control.node
        kind: PartKind = "fields" if control.kind == "field" else "tabs" if control.tab else _kind(node, "controls")
        lasting = {"id": full.id if node.own_id else None, "dataTestId": full.dataTestId}
        evidence = {name: value for name, value in lasting.items() if value}
        # A field's own text may be a value, so only a label or a hint names it.
        label = control.label if kind != "fields" or control.label != node.text or node.hint else ""
        words = self._fixed(page, label, kind)
        if not words:
            if evidence and (not label or kind == "fields"):
                return FixedPart(kind, "", Locator("resource-id", node.rid), Selector(**evidence))
            if not label and kind != "fields" and control.container is None:
                return FixedPart(kind, "", None, Selector(rect=full.rect, tagName=full.tagName))
            return None
        locator = locator_within(label, words, node)
        if words != label:
            return FixedPart(kind, words, locator, whole=False)
        if sole_link and node.href and node.href == node.route and not {'"', "\\"} & set(node.href):
            evidence["cssSelector"] = f'[href="{node.href}"]'
        wording = {name: words for name in _WORDING if getattr(full, name) == words}
        return FixedPart(kind, words, locator, Selector(**wording, **evidence) if wording and evidence else None)

    def _texts(self, page: Page, screen: Screen, items: set[Node]) -> Iterator[_Entry]:
        tabs = {tab for _, bar in screen.tab_bars for tab in bar}
        disabled = {control.node for control in screen.blocked}
        labels = {control.label for control in screen.controls if control.kind != "button"} - {screen.title}
        before, at_foot = None, texts_at_foot(screen)
        for line, node in screen.texts:
            lineage = (node, *node.ancestors())
            explains = before is not None and before.parent is node.parent  # why there is no data
            before = node if stands_for_data(line) else None
            kind = "tabs" if tabs.intersection(lineage) else _kind(node, "texts")
            if line in labels or node in items or before or explains or disabled.intersection(lineage):
                continue
            words = "" if kind == "texts" and node in at_foot else self._fixed(page, line, kind)
            if words and (kind != "texts" or line == screen.title or self._is_page_text(page, line, words)):
                yield node, words, FixedPart(kind, words, locator_within(line, words, node), whole=words == line)

    def _is_page_text(self, page: Page, line: str, words: str) -> bool:
        """Return True unless the line may be an item's own, or has a figure as a count or a banner does."""
        if self._stable.has_item(page.id, line):
            return True  # what stands round an item's words is fixed
        return words == line and page.id not in self._stable.item_pages and not page.restless

    def _fixed(self, page: Page, line: str, kind: PartKind) -> str:
        if kind == "columns" and has_letters(line) and not has_figures(line) and not tells_time(line):
            return line
        if kind == "fields":
            return self._stable.name_of_field(page.id, line) if len(line) <= _MAX_WORDS else ""
        words = self._stable.part(page.id, line, kind == "texts" and line != page.title) if line else ""
        says_little = len(words) == 1 and words.isascii()  # a weekday's initial, or a cross
        return "" if says_little or len(words) > _MAX_WORDS else words


def _lists(screen: Screen, groups: set[str]) -> Iterator[_Entry]:
    rows = (c for c in reversed(screen.controls) if c.group in groups and not c.cut)
    for row in {row.group: row for row in rows if _kind(row.node, "lists") == "lists"}.values():
        shape = any_item_selector(row, screen).anyItem
        # A link is as large as its words, so with other data only its address can tell its list.
        if (shape.route or not row.route) and items_of(shape, screen, Guard()):
            any_row = ItemSelector(anyItem=shape.model_copy(update={"example": None}))
            yield row.node, row.group, FixedPart("lists", "", row_locator(row.node, row.group, screen), any_row)


def _kind(node: Node, otherwise: PartKind) -> PartKind:
    return "columns" if any(n.column_head for n in (node, *node.ancestors())) else otherwise
