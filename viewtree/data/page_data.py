"""Which words of a page are the app's own, by all that a crawl saw of it. In doubt, they are not."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from viewtree.data.looks import Differences, Look
from viewtree.data.screen_data import ScreenData
from viewtree.data.wording import NO_ITEM, ItemWords, caption_in, fixed_part, tells_of_absence, tells_time, value_in
from viewtree.node import Node
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.text.urls import ANY_ID
from viewtree.text.words import fold, has_figures, lines, without_figures, without_running


@dataclass(frozen=True)
class Observations:
    """What a crawl has learned, beside the page's own trees."""

    items: ItemWords = NO_ITEM  # the values that were typed, and the words of the items that the page may show
    records: Collection[str] = ()  # the lines that are data somewhere in the app
    served: Collection[str] = ()  # the lines that came in a server's reply, on any page
    packaged: Collection[str] = ()  # the lines that are among the strings of the app's package
    lists: Collection[str] = ()  # the page's groups of rows that have proved to be data
    openers: Collection[str] = ()  # the labels on the page that have each opened a page of their own
    numbered_titles: Collection[str] = ()  # such as "Level 2", where the number tells two pages apart
    shows_item: bool = False
    any_title: bool = False  # its title is an item's
    restless: bool = False  # it never stood still


class PageData:
    """Tells a page's own words from its data.

    `views` are the page as a visitor finds it, by scroll position. `looks` are its trees that were not scrolled on
    purpose, those of other items and of other visits included.
    """

    def __init__(self, views: Mapping[int, Screen], looks: Sequence[Look], seen: Observations) -> None:
        self.views, self._looks, self._seen = views, looks, seen
        self._screens: dict[Screen, tuple[ScreenData, Differences]] = {}

    def label_part(self, control: Control, screen: Screen) -> str:
        """Return the control's label, or the part of it that is the app's own. Empty if it is all data."""
        label = control.label
        if self.is_data(control, screen) or tells_of_absence(label, screen.vocabulary):
            return ""
        if control.kind == "field":
            return fixed_part(label, self._seen.items)
        worded = next((node for node in control.node.walk() if label in (node.text or node.desc)), control.node)
        return self._part(label, worded, screen)

    def is_data(self, control: Control, screen: Screen) -> bool:
        """Return True if the control is an item, is part of one, or comes and goes."""
        data, differences = self._read(screen)
        node, label = control.node, control.label
        if not label or control.kind == "field":
            comes_and_goes = node in differences.lacked or data.is_docked(node)
            return comes_and_goes or (node in data.in_items and not _is_page_field(control))
        if (control.group in self._seen.lists and not node.column_head) or label in data.item_names:
            return True
        if self._is_in_a_menu(control, data) or self._is_surely_own(label):
            return False
        return data.is_data_label(control) or data.is_docked(node) or self._is_of_an_item(control, screen)

    def _is_in_a_menu(self, control: Control, data: ScreenData) -> bool:
        """Return True for a control that opened a page of its own, however much its row looks like an item's.

        On the web such a menu is one of links, and a button in a row is that row's.
        """
        node, label = control.node, control.label
        if data.is_in_items_menu(control) and not node.from_reply:
            return True
        if label not in self._seen.openers or ANY_ID in control.route or data.is_rows_button(control):
            return False
        return not any(part.from_reply and part.text == label for part in node.walk())

    def text_part(self, line: str, node: Node, screen: Screen) -> str:
        """Return a line that is only there to be read, or the part of it that is the app's own."""
        data, _ = self._read(screen)
        if line == screen.title:
            return self._title_part(line, node, screen)
        if data.is_in_doubt(node) and not self._seen.items.are_in(line):
            return ""
        if self._is_surely_own(line):
            return self._part(line, node, screen)
        if data.is_data(node) or self._echoes_a_row(line, node, screen):
            return ""
        part = self._part(line, node, screen)
        return part if self._seen.items.are_in(line) or self._names_a_part(node, screen) else self._if_sure(part, line)

    def _if_sure(self, part: str, line: str) -> str:
        """Return the fixed part of a line that nothing shows to be the app's own, unless something speaks against."""
        seen = self._seen
        if line in seen.records or seen.restless or has_figures(line):
            return ""
        return "" if seen.shows_item and part == line else part

    def tab_part(self, line: str, node: Node, screen: Screen) -> str:
        """Return the words of a tab that takes no tap, or the part of them that is the app's own."""
        return "" if node.from_reply else self._part(line, node, screen)

    def part(self, line: str) -> str:
        """Return what is the app's own of a label or a text that stands anywhere on the page."""
        for screen in self._all_screens:
            parts = [self.label_part(control, screen) for control in screen.controls if control.label == line]
            parts += [self.text_part(line, node, screen) for text, node in screen.texts if text == line]
            if parts:
                return max(parts, key=len)
        return fixed_part(line, self._seen.items)

    def was_always_enabled(self, control: Control) -> bool:
        """Return True unless some look at the page had the control disabled."""
        return control.node.enabled and _name_of(control) not in self._disabled

    @cached_property
    def _disabled(self) -> set[tuple[str, str]]:
        blocked = (control for screen in self._all_screens for control in screen.blocked)
        return {_name_of(control) for control in blocked if control.blocked == "disabled"}

    @cached_property
    def _all_screens(self) -> list[Screen]:
        return list(dict.fromkeys([*self.views.values(), *(look.screen for look in self._looks)]))

    def _read(self, screen: Screen) -> tuple[ScreenData, Differences]:
        if screen not in self._screens:
            # A scrolled view is no second look: its rows only stand where others stood.
            is_scrolled = any(view is screen for index, view in self.views.items() if index)
            others = () if is_scrolled else self._looks
            self._screens[screen] = ScreenData(screen, self._seen.lists), Differences(screen, others)
        return self._screens[screen]

    def _is_surely_own(self, line: str) -> bool:
        return line in self._seen.packaged and line not in self._seen.records

    def _part(self, line: str, node: Node, screen: Screen) -> str:
        """Return what is left of a line once its item, its value and its figures are taken out."""
        items = self._seen.items
        if items.are_in(line):
            return fixed_part(caption_in(line) or line, items)
        if node in self._read(screen)[1]:
            return ""
        if self._is_surely_own(line) or (node.column_head and not has_figures(line)):
            return fixed_part(line)
        return fixed_part(caption_in(line) or line)

    def _title_part(self, title: str, node: Node, screen: Screen) -> str:
        seen = self._seen
        if title in seen.numbered_titles and not seen.shows_item:
            return title
        if seen.items.are_in(title):
            return fixed_part(title, seen.items)
        if value_in(title) in seen.records or value_in(title) in seen.served:
            return fixed_part(caption_in(title))
        others = {without_figures(look.screen.title) for look in self._looks} - {"", without_figures(title)}
        is_a_rows = title in seen.records or fixed_part(title) in seen.records  # as "Slow search #3" is
        if others or node.from_reply or (seen.shows_item and is_a_rows):
            return ""
        # The titles of two items have differed in their numbers only, or the one that was seen has no number.
        return "" if seen.any_title and not has_figures(title) else fixed_part(title)

    def _is_of_an_item(self, control: Control, screen: Screen) -> bool:
        data, _ = self._read(screen)
        node, label = control.node, control.label
        if any(data.is_data(part) for part in node.walk() if part is node or label in part.text):
            return True
        if node.column_head or control.tab or node.role == "button":
            return False
        is_echo = label in self._seen.records and (
            node.landmark != "navigation" or "?" in node.href or ANY_ID in control.route
        )
        return is_echo or self._echoes_a_row(label, node, screen)

    def _echoes_a_row(self, line: str, node: Node, screen: Screen) -> bool:
        """Return True for a line of a row that is cut or alone here, and that another view shows among its like."""
        is_named = node.column_head or node in self._read(screen)[0].captions
        return not is_named and screen.scrolls_away(node) and line in self._row_lines

    @cached_property
    def _row_lines(self) -> set[str]:
        nodes = (node for screen in self.views.values() for node in self._read(screen)[0].in_items)
        return {line for node in nodes for line in lines(node.text or node.desc)}

    def _names_a_part(self, node: Node, screen: Screen) -> bool:
        """Return True for a column's head or a caption, or a text that stayed while the next one differed."""
        data, differences = self._read(screen)
        if node.column_head or node in data.captions:
            return True
        if not differences.replaced or not self._seen.shows_item or (node.text or node.desc) in self._seen.records:
            return False
        texts = [text for _, text in screen.texts]
        return bool(node.heading) or any(a is node and b in differences.replaced for a, b in pairwise(texts))


def record_lines(data: ScreenData) -> Iterator[str]:
    """Yield the lines of a screen that are an item's own. Those that each row has, such as "Edit", are the app's."""
    in_rows = [{line for node in row.walk() for line in _values_of(node)} for row in data.rows]
    everywhere = set.intersection(*in_rows) if len(in_rows) > 1 else set()
    for found in in_rows:
        yield from found - everywhere
    yield from (link.label for link in data.item_links if link.label)


def numbered_titles(titles: Collection[str]) -> set[str]:
    """Return the titles that only a number tells from another page's, as in "Level 2". That number is no count."""
    steady = {title for title in titles if not tells_time(title) and without_running(title) == fold(title)}
    forms: dict[str, set[str]] = {}
    for title in steady:
        forms.setdefault(without_figures(title), set()).add(title)
    return {title for alike in forms.values() if len(alike) > 1 for title in alike}


def _values_of(node: Node) -> tuple[str, ...]:
    return () if node.role == "button" else lines(node.text)


def _is_page_field(control: Control) -> bool:
    """Return True for a field that is the page's, wherever it stands. The fields of an item are numbered."""
    return control.kind == "field" and not has_figures(control.node.name)


def _name_of(control: Control) -> tuple[str, str]:
    return without_figures(control.label), control.node.own_id
