"""How a recording names what was tapped or checked, so that a later run finds it again."""

from collections.abc import Collection, Iterable
from typing import Any

from schemas.selector import MAX_INNER_TEXT, ItemSelector, Selector
from viewtree.data.screen_data import ScreenData
from viewtree.node import Node
from viewtree.safety.guard import Guard
from viewtree.screen.controls import Control
from viewtree.screen.roles import role_of
from viewtree.screen.screen import Screen
from viewtree.screen.surroundings import row_lines
from viewtree.selectors.any_item import any_item_selector, items_of
from viewtree.selectors.brief import brief_selector
from viewtree.selectors.building import selector_for_node
from viewtree.selectors.matching import WORD_FIELDS, find
from viewtree.text.urls import ANY_ID
from viewtree.text.words import fold, lines

_LEAST_TYPED = 3  # letters; a shorter text is part of too many lines by chance


def rows_of_data(screen: Screen, known_groups: Collection[str] = ()) -> set[Control]:
    """Return the controls that are rows of a list of data. `known_groups` are those that the map has as such."""
    data = ScreenData(screen, known_groups)
    buttons = (control for control in screen.controls if control.kind == "button")
    return {c for c in buttons if c.group in data.groups or (ANY_ID in c.route and c.node in data.in_items)}


def any_item_for(control: Control, screen: Screen, guard: Guard) -> ItemSelector | None:
    """Return the target that takes any row of this one's list. None if a run would not take this very row by it."""
    target = any_item_selector(control, screen)
    return target if control in items_of(target.anyItem, screen, guard) else None


def typed_line(node: Node, screen: Screen, typed: Iterable[str]) -> str:
    """Return the line of the node's row that shows a text which was typed, or an empty string."""
    texts = [fold(text) for text in typed if len(text.encode()) >= _LEAST_TYPED]
    if not texts or any(part.editable for part in node.walk()):
        return ""
    fields = {field.node.text for field in screen.controls if field.kind == "field"}
    shown = (line for line in row_lines(node, screen) if line not in fields)
    return next((line for line in shown if any(text in fold(line) for text in texts)), "")


def control_selector(control: Control, screen: Screen, is_data: bool = False, row: str = "") -> Selector:
    """Return a selector of the control. `row` is a line of its row that says which row is meant.

    A row of data goes by its words alone, since its id and its neighbours are every row's.
    """
    brief = brief_selector(control, screen)
    if row and row not in control.words:
        in_row = brief.model_dump(exclude_none=True, exclude={"rect", "neighbours", "xPath", "cssSelector"})
        return _if_it_finds(in_row | {"row": row}, control.node, screen) or brief
    if (is_data or row) and brief.words:
        words = brief.model_dump(exclude_none=True, include={*WORD_FIELDS, "role"})
        return _if_it_finds(words, control.node, screen) or brief
    return brief


def node_selector(node: Node, screen: Screen, with_words: bool = True) -> Selector:
    """Return a selector of what takes no tap now: a text, a selected tab, a list or a disabled control.

    Without `with_words`, it goes by its id where it has one, so that a check can ask what it reads.
    """
    named = {"id": node.rid} if node.own_id else {}
    worded = next((part for part in node.walk() if lines(part.text or part.desc or part.hint)), node)
    words = {} if node.axis else _words_of(worded) | {"role": role_of(worded, screen)}
    choices = (named | words, words) if with_words else (named, words)
    found = (_if_it_finds(fields, node, screen) for fields in choices if fields.keys() - {"role"})
    return next(filter(None, found), None) or selector_for_node(node, screen)


def _words_of(node: Node) -> dict[str, Any]:
    if node.editable:
        return {"placeholder": node.hint} if node.hint else {}
    field, words = ("innerText", lines(node.text)) if lines(node.text) else ("ariaLabel", lines(node.desc))
    return {field: words[0][:MAX_INNER_TEXT]} if words else {}


def _if_it_finds(fields: dict[str, Any], node: Node, screen: Screen) -> Selector | None:
    selector = Selector(**fields)
    match = find(selector, screen, by_place=False, exact=True).only
    return selector if match and (match.subject is node or node.contains(match.node)) else None
