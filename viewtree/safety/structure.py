"""What a control's place and build show, in any language."""

import re
from functools import cached_property

from viewtree.node import Node
from viewtree.safety.wording import has_price, is_prose
from viewtree.screen.controls import Control
from viewtree.screen.forms import fields, forms_of, is_search_box
from viewtree.screen.roles import in_toolbar
from viewtree.screen.screen import Screen
from viewtree.text.urls import ANY_ID
from viewtree.text.words import as_read, has_figures, has_letters, id_words

_VALUE_ROLES = ("wheel", "slider", "spinbutton")
_DATA_PARTS = re.compile(
    r"\b(?:artist|author|sender|album|duration|avatar|cover|thumb\w*|snippet|timestamp|publisher)\b"
)
_CONTENT = re.compile(r"\b(?:article|story|headline|episode|song|track)\b")
_SIZE = re.compile(r"(?i)\d[\d.,]*\s?[kmgкмг]?[bбo]\b")  # beside a row, the sign of Clear cache in any language
_SAVED_CARD = re.compile(
    r"(?i)(?:[*•·x]{2}|\.{3}|ending(?: in)?|尾[号號])\s?\d{4}\b"
    r"|\b(?:visa|mastercard|amex|maestro|unionpay|jcb)\b\D{0,20}\d{4}\b|\b(?:paypal|apple pay|google pay)\b"
)
_LIST_OF_DATA = 3  # rows


def sets_a_value(node: Node) -> bool:
    """Return True if the node is part of a wheel or a slider, which stores its value as it moves."""
    parts = node.ancestors() if node.editable else (node, *node.ancestors())  # a number field is only typed in
    return any(part.role in _VALUE_ROLES or _is_drawn_wheel(part) for part in parts)


def _is_drawn_wheel(node: Node) -> bool:
    """Return True for a list that serves as a wheel: a narrow column of a few numbers."""
    if not (node.scrollable and node.axis == "down" and node.parent):
        return False
    texts = [part.text or part.desc for part in node.walk() if part.text or part.desc]
    narrow = node.box.width * 2 <= max(part.box.width for part in node.ancestors())
    numbers = 3 <= len(texts) <= 9 and all(len(text) <= 6 and has_figures(text) for text in texts)
    return (narrow and numbers) or "wheel" in id_words(node.short_id).split()


class Structure:
    """The parts of one screen that bear on a tap's effect: its toolbar, its form and its lists of data."""

    def __init__(self, screen: Screen) -> None:
        self._screen, self._frame = screen, screen.frame

    @cached_property
    def form(self) -> list[Control]:
        """The fields whose values a button could store or send. A search box is none."""
        return [field for field in fields(self._screen) if not is_search_box(field, self._screen)]

    @cached_property
    def sells(self) -> bool:
        """True if the screen shows a price."""
        return any(has_price(node.text or node.desc) for node in self._screen.nodes)

    @cached_property
    def can_charge(self) -> bool:
        """True if the screen shows a price and a saved means of payment, so that one tap can pay."""
        return self.sells and any(_SAVED_CARD.search(as_read(node.text or node.desc)) for node in self._screen.nodes)

    @cached_property
    def _data_groups(self) -> set[str]:
        groups: dict[str, list[Control]] = {}
        for control in self._screen.controls:
            if control.kind == "button" and control.label and not self.is_text_button(control):
                groups.setdefault(control.group, []).append(control)
        lists = {group: rows for group, rows in groups.items() if len(rows) >= _LIST_OF_DATA and rows[0].container}
        return {group for group, rows in lists.items() if 3 * sum(map(_shows_data, rows)) > 2 * len(rows)}

    def is_data_row(self, control: Control) -> bool:
        """Return True for a song, a message or a headline: a row like its neighbours, which show data."""
        if ANY_ID in control.route and "?" not in control.node.href:  # one of several titles that link to items
            return len({other.label for other in self._screen.controls if other.route == control.route}) > 1
        if (
            self.is_icon(control)
            and control.box.width * 6 < self._frame.width
            and not control.node.text
            and len(control.words) == 1
        ):
            return False  # its description is a command, even with an item's name in it
        if control.group in self._data_groups:  # in a menu a long label is still a command
            return _shows_data(control) and (self._screen.shape == "page" or len(control.words) > 1)
        wide = control.container is not None and control.box.width * 2 > self._frame.width
        return wide and control.node.role != "button" and _has_part(control, _CONTENT)

    def is_text_button(self, control: Control) -> bool:
        """Return True for a button with one line on it. Not an icon with a description, nor one of a row of chips."""
        node = control.node
        parts = (node, *(child for child in node.children if child.box == node.box))
        if len(control.words) != 1 or not any(part.role == "button" for part in parts):
            return False
        return bool(node.text) or control.box.width > 2 * control.box.height

    def is_call_to_action(self, control: Control) -> bool:
        """Return True for a text button that stands out: not in the toolbar, nor one of many alike."""
        alike = sum(other.box.top == control.box.top for other in self._screen.controls)
        return self.is_text_button(control) and not self.in_toolbar(control) and alike < 3

    def is_folder_row(self, control: Control) -> bool:
        """Return True in a drawer, or for one of a page's rows, where Trash is a place and not a deed."""
        row = control.box.width > 0.93 * self._frame.width and control.node.role != "button"
        alike = sum(other.box.width == control.box.width for other in self._screen.controls)
        return self._screen.shape == "drawer" or (row and self._screen.shape == "page" and alike > 1)

    def is_icon(self, control: Control) -> bool:
        return control.box.width * 4 < self._frame.width and control.box.width < 2.5 * control.box.height

    def in_toolbar(self, control: Control) -> bool:
        return in_toolbar(control, self._screen)

    def is_up_button(self, control: Control) -> bool:
        """Return True for the icon at the start of the toolbar, which goes back or opens the drawer."""
        at_start = control.box.center[0] < self._frame.left + self._frame.width / 7
        return at_start and self.in_toolbar(control) and self.is_icon(control) and not control.node.text

    def is_overflow_button(self, control: Control) -> bool:
        """Return True for the picture without an id that Android puts at the end of the toolbar to open its menu."""
        at_end = control.box.right > self._frame.right - self._frame.width / 20
        return at_end and self.in_toolbar(control) and control.node.role == "img" and not control.node.rid

    def may_submit(self, control: Control) -> bool:
        """Return True for a control that may send a form which stores what was typed."""
        forms = (form for form in forms_of(self._screen) if any(f.control in self.form for f in form.fields))
        return any(control in form.buttons for form in forms)

    def is_row_action(self, control: Control) -> bool:
        """Return True for an icon where a row has its switch, delete or like: at its end, or in a bar of icons."""
        if not self.is_icon(control):
            return False
        at_end = control.box.center[0] > self._frame.left + 0.7 * self._frame.width
        if not self._screen.scrolls_away(control.node):
            return at_end and not self.in_toolbar(control) and self._follows_its_words(control)
        if at_end:
            return True
        beside = [c for c in self._screen.controls if c.box.top <= control.box.center[1] < c.box.bottom]
        return sum(self.is_icon(other) and not has_letters(other.label) for other in beside) >= 3

    def _follows_its_words(self, control: Control) -> bool:
        """Return True if the words just before the control stand on its line, and are not the screen's title."""
        box = control.box
        before = [node for node in self._screen.nodes if node.text and node.order < control.node.order][-2:]
        beside = [node for node in before if box.top <= node.box.center[1] < box.bottom and node.box.left < box.left]
        in_its_list = all(self._screen.containers.get(node) is control.container for node in beside)  # else it floats
        return bool(beside) and in_its_list and all(node.text != self._screen.title for node in beside)

    def is_way_in(self, control: Control) -> bool:
        """Return True for a button of a welcome page: some text and a few buttons, with no way back and no form."""
        screen = self._screen
        if screen.shape != "page" or len(screen.controls) > 4 or not any(t != screen.title for t, _ in screen.texts):
            return False
        plain = all(c.kind == "button" and len(c.words) <= 1 and not self.is_up_button(c) for c in screen.controls)
        stands_out = self.is_text_button(control) or len(screen.controls) == 1
        return plain and stands_out and not self.sells


def _shows_data(row: Control) -> bool:
    if is_prose(row.label) or any(has_figures(_SIZE.sub("", line)) and not is_prose(line) for line in row.words[1:]):
        return True
    return _has_part(row, _DATA_PARTS) or _has_part(row, _CONTENT)


def _has_part(row: Control, names: re.Pattern[str]) -> bool:
    return any(names.search(id_words(node.own_id)) for node in row.node.walk() if node.own_id)
