"""The trees that a crawl saved, read again for planning."""

from functools import lru_cache

from converter import AppMap, Element
from schemas.errors import InputError
from testgen.formats.locators import target_of
from testgen.plan import ControlTarget
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen


class SavedTrees:
    """Gives the screen of a view, and the control or the target of an element. It keeps the latest few screens."""

    def __init__(self, app_map: AppMap) -> None:
        self._map = app_map
        self.screen = lru_cache(maxsize=64)(self._read)
        rows = (flow.element for flow in app_map.flows if flow.any_item)
        self._items = {(row.group, row.label) for row in rows if row and row.label}
        self.target = lru_cache(maxsize=None)(self._target)

    def control(self, element: Element) -> Control | None:
        screen = self.screen(element.view)
        controls = screen.controls if screen else ()
        return next((c for c in controls if (c.box, c.label) == (element.box, element.label)), None)

    def repeats_item(self, element: Element) -> bool:
        """Return True for a row that is known as an item of data, even if this flow was not seen for every row."""
        return bool(element.any_item_json) and (element.group, element.label) in self._items

    def is_column_head(self, element: Element) -> bool:
        """Return True if the control heads a column. Such controls look like rows of data, but are fixed."""
        control = self.control(element) if self._map.url else None
        return control is not None and any(node.column_head for node in (control.node, *control.node.ancestors()))

    def _read(self, view: str) -> Screen | None:
        try:
            screen = self._map.screen(view) if view else None
        except InputError:
            return None  # the map has a page gap for it
        return screen if screen and screen.nodes else None

    def _target(self, element: Element, any_item: bool = False) -> ControlTarget:
        return target_of(element, self.screen(element.view), any_item or self.repeats_item(element))
