"""One field of a form: its name, its kind, its value, and what the app says that it takes."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from viewtree.node import Node
from viewtree.screen.controls import Control
from viewtree.screen.roles import label_of, text_beside
from viewtree.screen.screen import Screen
from viewtree.text.vocabulary import Vocabulary
from viewtree.text.words import has_letters, id_words, lines

_CODE = re.compile(
    r"\b(?:otp|totp|2fa|mfa|(?:verification|sms|security|login|sign in|one time) code)\b|^code$"
    r"|[验驗][证證][码碼]|認証コード|인증 ?번호"
)
_LABEL_MARKS = " \u00a0:：*＊"


class FieldKind(StrEnum):
    """How a field is filled. A phone does not say what a text field is for, so there most are `TEXT`."""

    TEXT = "text"
    EMAIL = "email"
    URL = "url"
    PHONE = "tel"
    NUMBER = "number"
    DATE = "date"
    TIME = "time"
    DATE_AND_TIME = "datetime-local"
    MONTH = "month"
    WEEK = "week"
    PASSWORD = "password"
    SELECT = "select"  # its options are known, and one is set by its words
    PICKER = "picker"  # a tap opens a list or a calendar
    RADIO = "radio"
    TOGGLE = "toggle"
    FILE = "file"


@dataclass(frozen=True, eq=False)
class FormField:
    """A control that holds one of a form's values. Its limits, such as `max_length`, are on `node`."""

    control: Control
    screen: Screen
    choices: tuple[Control, ...] = ()  # of a radio group; `control` is the first

    @property
    def node(self) -> Node:
        return self.control.node

    @cached_property
    def kind(self) -> FieldKind:
        node = self.node
        if self.choices:
            return FieldKind.RADIO
        if self.control.kind == "toggle":
            return FieldKind.TOGGLE
        if takes_secret(self.control, self.screen.vocabulary):
            return FieldKind.PASSWORD
        if node.input_type == "select":
            return FieldKind.SELECT
        if node.input_type != "file" and _opens_a_picker(self.control):
            return FieldKind.PICKER
        return next((kind for kind in FieldKind if kind == node.input_type), FieldKind.TEXT)

    @property
    def takes_text(self) -> bool:
        return self.control.kind == "field"

    @cached_property
    def searches(self) -> bool:
        return self.takes_text and is_search_box(self.control, self.screen)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The words that name it on the screen, as they are written, the surest first."""
        node, control = self.node, self.control
        if self.choices:
            return tuple(filter(None, [text_beside(control, self.screen)]))
        if control.kind == "toggle":
            return tuple(filter(None, [control.label or label_of(control, self.screen)]))
        inner = self._inner_lines[:1] if self.takes_text else []
        found = (node.label, node.desc, *inner, node.hint, text_beside(control, self.screen))
        return tuple(dict.fromkeys(line for words in found for line in lines(words)[:1] if has_letters(line)))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """All that it can be called by: its labels, then the names that only its code has."""
        node = self.node
        shown = (label.strip(_LABEL_MARKS) for label in self.labels)
        return tuple(dict.fromkeys(filter(None, (*shown, node.name, node.short_id, node.rid))))

    @property
    def name(self) -> str:
        return next(iter(self.names), self.control.label)

    @cached_property
    def value(self) -> str:
        """What it holds, or nothing. A box that is ticked holds `true`, and a radio group its chosen option."""
        node = self.node
        if self.choices:
            return next((label_of_choice(choice, self.screen) for choice in self.choices if choice.checked), "")
        if self.kind is FieldKind.TOGGLE:
            return "true" if self.control.checked else ""
        if node.vacant or node.text == node.hint:
            return ""
        if self.takes_text or node.text:
            return node.text
        return next(iter(self._inner_lines), "")

    @property
    def options(self) -> tuple[str, ...]:
        """What can be chosen, where the screen shows that without a tap."""
        return tuple(label_of_choice(choice, self.screen) for choice in self.choices) or self.node.options

    @property
    def required(self) -> bool:
        """True if the app says so beforehand. Many say so only once the form has been sent."""
        return self.node.required or any(mark in label for label in self.labels for mark in "*＊")

    @cached_property
    def error(self) -> str:
        """What the app says of a value that it has refused, as far as one tree ties that to the field."""
        if self.node.error:
            return self.node.error
        box = self.control.box
        reach = box._replace(bottom=box.bottom + box.height // 2)
        named = (node for node in self.screen.nodes if node.text and "error" in id_words(node.short_id))
        return next((node.text for node in named if reach.holds(node.box.center)), "")

    @property
    def _inner_lines(self) -> list[str]:
        inner = (part for part in self.node.walk() if part is not self.node)
        return [line for part in inner for line in lines(part.text)]


def fields(screen: Screen) -> list[Control]:
    """Return the controls that take text."""
    return [control for control in screen.controls if control.kind == "field"]


def read_fields(screen: Screen) -> list[FormField]:
    """Return all that can hold a form's value, in document order. A group of radio buttons is one field."""
    found, groups = [], _radio_groups(screen)
    for control in screen.controls:
        if control in groups:
            found.append(FormField(control, screen, groups[control]))
        elif control.kind in ("field", "toggle") or _is_chooser(control):
            found.append(FormField(control, screen))
    return found


def label_of_choice(choice: Control, screen: Screen) -> str:
    return choice.label or label_of(choice, screen)


def takes_secret(control: Control, vocabulary: Vocabulary) -> bool:
    names = (*control.words[:1], id_words(control.node.rid))
    return control.kind == "field" and (control.password or any(map(vocabulary["secret"].find, names)))


def names_a_code(label: str) -> bool:
    """Return True if a field's name asks for a one-time code, which a test account often has fixed."""
    return _CODE.search(id_words(label)) is not None


def is_search_box(field: Control, screen: Screen) -> bool:
    """Return True if its role, its names or its page's title say so. A form that is posted is more than its title."""
    node = field.node
    title = "" if node.form_method == "post" else screen.title
    names = (field.label, id_words(node.rid), title)
    return node.stated_role == "searchbox" or any(map(screen.vocabulary["search"].find, names))


def _is_chooser(control: Control) -> bool:
    """Return True for a button that stands for a value: a drop-down list's, or a file's."""
    if control.kind != "button" or control.tab:
        return False
    if any(part.editable for part in control.node.walk()):
        return False  # the box round a field that suggests options
    return control.node.input_type == "file" or _opens_a_picker(control)


def _opens_a_picker(control: Control) -> bool:
    node = control.node
    return node.read_only or any(part.role == "combobox" for part in (node, *node.children))


def _radio_groups(screen: Screen) -> dict[Control, tuple[Control, ...]]:
    """Return each group of radio buttons under its first. The rows of an open list are none."""
    groups: dict[object, list[Control]] = {}
    for control in screen.controls:
        node = control.node
        if control.kind == "choice" and node.stated_role != "option":
            key = (node.form, node.name) if node.name else (node.parent, control.group)
            groups.setdefault(key, []).append(control)
    return {group[0]: tuple(group) for group in groups.values()}
