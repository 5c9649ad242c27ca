"""A page's fixed parts: its controls, fields, tabs, column heads, fixed text and lists, scrolled or not."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from converter import AppMap
from schemas.proof import Proof
from schemas.selector import ItemSelector, Selector
from testgen.checks.stable_text import StableText
from testgen.formats.locators import locator_within, row_locator
from testgen.plan import FixedPart, Locator, PartKind
from viewtree.data.page_data import PageData
from viewtree.node import Node
from viewtree.platforms.common import is_generated
from viewtree.safety.guard import Guard
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.selectors.any_item import any_item_selector, items_of
from viewtree.selectors.building import selectors_for
from viewtree.selectors.matching import WORD_FIELDS
from viewtree.text.marks import has_mark
from viewtree.text.urls import ANY_ID
from viewtree.text.words import has_figures, lines

_MAX_WORDS = 120  # characters; prose is too often edited, or is data
_Entry = tuple[Node, FixedPart]


class ContentReader:
    """Finds each page's fixed parts in its saved trees. Which rows and words are data is for `viewtree.data`."""

    def __init__(self, app_map: AppMap, stable: StableText, proof: Proof) -> None:
        self._map, self._stable, self._proof = app_map, stable, proof
        self.parts = cache(self._read)

    def _read(self, page_id: str) -> tuple[FixedPart, ...]:
        """Return the page's fixed parts in reading order, each once."""
        data = self._stable.of(page_id)
        groups = {element.group for element in self._map.pages[page_id].elements if element.data}
        if self._stable.shows_item(page_id):
            groups = set()  # another item may have no rows of its own
        found: dict[tuple[PartKind, str], FixedPart] = {}
        for index, screen in data.views.items():
            entries = [*_controls(screen, data), *_texts(screen, data), *_lists(screen, groups)]
            for node, part in sorted(entries, key=lambda entry: entry[0].order):
                row = screen.control_of(node) if part.kind == "lists" else None
                key = row.group if row else part.words or str(part.selector)
                in_frame = node.landmark not in ("", "main")
                first = found.setdefault((part.kind, key), replace(part, scroll_index=index, in_frame=in_frame))
                if first.enabled and not part.enabled:  # a check by its words may meet either twin
                    found[part.kind, key] = replace(first, enabled=False)
        dropped = self._proof.of(page_id).dropped_parts
        parts = (part for part in found.values() if part.key not in dropped)
        # A web page's layout moves with its data, so a place alone says nothing there.
        return tuple(part for part in parts if not (self._map.url and getattr(part.selector, "rect", None)))


def _controls(screen: Screen, data: PageData) -> Iterator[_Entry]:
    links = Counter(control.node.href for control in screen.controls)
    blocked = [(c, Selector(tagName=c.node.cls or "*")) for c in screen.blocked if c.label and screen.shows(c.node)]
    for control, selector in (*zip(screen.controls, selectors_for(screen), strict=True), *blocked):
        if control.cut or screen.is_backdrop(control) or data.is_data(control, screen):
            continue
        label = _label(control)
        words = _if_fit(data.label_part(control, screen)) if label else ""
        part = None
        if words:
            part = _by_words(control, words, selector, sole_link=links[control.node.href] == 1)
        elif not label or control.kind == "field":
            part = _without_words(control, selector)
        if part:
            yield control.node, replace(part, enabled=data.was_always_enabled(control))


def _label(control: Control) -> str:
    """Return the control's label. A field's own text may be a value, so only a label or a hint names it."""
    node = control.node
    is_value = control.kind == "field" and control.label in lines(node.text) and not (node.hint or node.label)
    return "" if is_value else control.label


def _by_words(control: Control, words: str, full: Selector, sole_link: bool) -> FixedPart:
    node, kind = control.node, _kind_of(control)
    locator = locator_within(control.label, words, node)
    if words != control.label:
        return FixedPart(kind, words, locator, whole=False)
    evidence = _lasting_names(node, full)
    if sole_link and node.href and node.href == node.route and not {'"', "\\"} & set(node.href):
        evidence["cssSelector"] = f'[href="{node.href}"]'
    wording = {name: words for name in WORD_FIELDS if getattr(full, name) == words}
    return FixedPart(kind, words, locator, Selector(**wording, **evidence) if wording and evidence else None)


def _without_words(control: Control, full: Selector) -> FixedPart | None:
    """Return the part for a bare icon or a field with no label: by its id, its `name`, or else its place."""
    node, kind = control.node, _kind_of(control)
    if evidence := _lasting_names(node, full):
        locator = Locator("resource-id", node.rid) if node.rid and not is_generated(node.rid) else None
        return FixedPart(kind, "", locator, Selector(**evidence))
    if node.name and not has_figures(node.name):
        return FixedPart(kind, "", None, Selector(name=node.name))
    if kind != "fields" and control.container is None:
        return FixedPart(kind, "", None, Selector(rect=full.rect, tagName=full.tagName))
    return None


def _lasting_names(node: Node, full: Selector) -> dict[str, str]:
    names = {"id": full.id if node.own_id else None, "dataTestId": full.dataTestId}
    return {name: value for name, value in names.items() if value}


def _texts(screen: Screen, data: PageData) -> Iterator[_Entry]:
    tabs = {node for _, bar in screen.tab_bars for tab in bar for node in tab.walk()}
    blocked = {node for control in screen.blocked for node in control.node.walk()}
    labels = {control.label for control in screen.controls if control.kind != "button"} - {screen.title}
    for line, node in screen.texts:
        if line in labels or node in blocked:
            continue
        kind: PartKind = "tabs" if node in tabs else "columns" if node.column_head else "texts"
        words = data.tab_part(line, node, screen) if kind == "tabs" else data.text_part(line, node, screen)
        if _if_fit(words):
            yield node, FixedPart(kind, words, locator_within(line, words, node), whole=words == line)


def _if_fit(words: str) -> str:
    """Return the words, unless they are too many or too few to check, as a weekday's initial or a cross is."""
    says_little = len(words) == 1 and words.isascii()
    return "" if says_little or len(words) > _MAX_WORDS or has_mark(words) else words


def _lists(screen: Screen, groups: set[str]) -> Iterator[_Entry]:
    rows = (c for c in reversed(screen.controls) if c.group in groups and not c.cut and not c.node.column_head)
    for row in {row.group: row for row in rows}.values():
        shape = any_item_selector(row, screen).anyItem
        # A link is as large as its words, so with other data only its address can tell its list.
        if (ANY_ID in (shape.route or "") or not row.route) and items_of(shape, screen, Guard()):
            any_row = ItemSelector(anyItem=shape.model_copy(update={"example": None, "group": None}))
            yield row.node, FixedPart("lists", "", row_locator(row.node, row.group, screen), any_row)


def _kind_of(control: Control) -> PartKind:
    if control.kind == "field":
        return "fields"
    if control.tab:
        return "tabs"
    return "columns" if control.node.column_head else "controls"
