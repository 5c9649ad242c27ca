"""What a control's place and build show, in any language."""

import re
from functools import cached_property

from viewtree.data.screen_data import data_of
from viewtree.node import Node
from viewtree.safety.wording import has_price
from viewtree.screen.controls import Control
from viewtree.screen.forms import fields, forms_of, is_search_box
from viewtree.screen.roles import in_toolbar
from viewtree.screen.screen import Screen
from viewtree.text.words import as_read, has_figures, has_letters, id_words

_VALUE_ROLES = ("wheel", "slider", "spinbutton")
_SAVED_CARD = re.compile(
    r"(?i)(?:[*•·x]{2}|\.{3}|ending(?: in)?|尾[号號])\s?\d{4}\b"
    r"|\b(?:visa|mastercard|amex|maestro|unionpay|jcb)\b\D{0,20}\d{4}\b|\b(?:paypal|apple pay|google pay)\b"
)
_MANY_ALIKE = 5  # controls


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

    def is_data_row(self, control: Control) -> bool:
        """Return True for a song, a message or a headline, whose words are no command."""
        is_small = self.is_icon(control) and control.box.width * 6 < self._frame.width
        if is_small and not control.route and not control.node.text and len(control.words) == 1:
            return False  # an icon's description is a command, even with an item's name in it
        return data_of(self._screen).is_item(control)

    def many_alike(self, control: Control) -> list[Control]:
        """Return the labelled controls of a page that are built like this one, if there are many. Else none."""
        if self._screen.shape == "dialog":
            return []
        alike = [other for other in self._screen.controls if other.group == control.group and other.label]
        return alike if len(alike) >= _MANY_ALIKE else []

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

    def opens_beside_its_switch(self, row: Control) -> bool:
        """Return True for a row, such as an alarm's, that holds a switch which is a control of its own."""
        inner = (c.node for c in self._screen.controls if c is not row and row.node.contains(c.node))
        has_own_switch = any(node.role == "switch" and node.clickable for node in inner)
        return has_own_switch and not row.node.checkable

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
