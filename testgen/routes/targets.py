"""Describes the controls that scenarios tap: briefly, and by nothing that is data."""

from dataclasses import replace
from functools import cache, partial

from converter import Element
from schemas.selector import ItemSelector
from testgen.checks.stable_text import StableText
from testgen.plan import ControlTarget
from testgen.saved_trees import SavedTrees
from viewtree.data.screen_data import data_of
from viewtree.safety.guard import Guard
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.selectors.any_item import any_item_selector, items_of
from viewtree.selectors.brief import brief_selector
from viewtree.text.urls import ANY_ID, fits_route
from viewtree.text.words import lines


class Targets:
    """Gives the target for an element of a page."""

    def __init__(self, trees: SavedTrees, stable: StableText) -> None:
        self._trees, self._stable = trees, stable
        self._of = cache(self._describe)

    def of(self, page: str, element: Element, any_item: bool = False) -> ControlTarget:
        """Return the element's target. A row of data becomes any row of its list, also where `any_item` is False."""
        return self._of(page, element, any_item)

    def leading_to(self, target: ControlTarget, rows: list[Element], view: str) -> ControlTarget:
        """Return a target for any row with, as its example, the row whose item this saved tree shows."""
        screen = self._trees.screen(view)
        if screen is None or not isinstance(target.selector, ItemSelector):
            return target
        shown = {line for node in screen.nodes for line in lines(node.text)}
        shape = target.selector.anyItem
        fitting = (row for row in rows if not shape.route or fits_route(row.route, shape.route))
        row = next((row for row in fitting if row.label in shown), None)
        if row is None or shape.example in shown:
            return target
        return replace(target, selector=ItemSelector(anyItem=shape.model_copy(update={"example": row.label})))

    def _describe(self, page: str, element: Element, any_item: bool) -> ControlTarget:
        target = self._trees.target(element, any_item)
        screen, control = self._trees.screen(element.view), self._trees.control(element)
        if target.any_item or screen is None or control is None:
            return target
        if self._is_item(page, element, control, screen):
            any_row = any_item_selector(control, screen)
            if items_of(any_row.anyItem, screen, Guard()):
                return replace(target, selector=any_row)
        return replace(target, brief=brief_selector(control, screen, partial(self._is_fixed, page)))

    def _is_fixed(self, page: str, line: str) -> bool:
        return self._stable.part(page, line) == line

    def _is_item(self, page: str, element: Element, control: Control, screen: Screen) -> bool:
        """Return True for a link that is named by a record, and for a link or a button that each record's row has."""
        if control.kind != "button" or control.tab or self._trees.is_column_head(element):
            return False
        if not control.route:
            alike = [other for other in screen.controls if (other.label, other.group) == (control.label, control.group)]
            is_each_rows = len(alike) > 1 or not self._stable.part(page, element.label)
            return is_each_rows and data_of(screen).is_rows_button(control)
        if data_of(screen).is_in_items_menu(control):
            return False
        twins = {
            other.node.href for other in screen.controls if (other.label, other.group) == (control.label, control.group)
        }
        if len(twins) > 1 and (ANY_ID in control.route or "?" in control.node.href):
            return True
        fixed = self._stable.part(page, element.label)
        return fixed != element.label and (not fixed or ANY_ID in control.route)
