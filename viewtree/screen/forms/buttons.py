"""Which button sends a form."""

from collections.abc import Sequence

from viewtree.screen.controls import Control
from viewtree.screen.forms.field import FieldKind, FormField
from viewtree.screen.roles import in_toolbar
from viewtree.screen.screen import Screen

_END = 0.7  # of the screen's width


def rank_buttons(fields: Sequence[FormField], screen: Screen) -> tuple[Control, ...]:
    """Return the controls that may send these fields, enabled or not, the likeliest first.

    What the page declares comes first. After that a button's words and its width count, and last its place.
    """
    own = {control for field in fields for control in (field.control, *field.choices)}
    controls = sorted((*screen.controls, *screen.blocked), key=lambda control: control.node.order)
    buttons = [c for c in controls if c.kind == "button" and c not in own and not _does_something_else(c, screen)]
    last = _last_field(fields)
    has_worded = any(_is_worded_button_below(button, last, screen) for button in buttons)
    has_secret = last.kind is FieldKind.PASSWORD

    def rank(button: Control) -> tuple[bool, ...]:
        is_above = button.box.bottom <= last.control.box.top
        named, wide = names_sending(button, screen), _is_wide(button, screen)
        # A form that signs in and one that registers link to each other, so there the words say least.
        signs = (not is_above, wide, named and not wide) if has_secret else (named, not is_above, wide)
        is_after = button.node.order > fields[0].node.order
        return is_declared(button, fields), is_declared(button, fields) and is_after, bool(button.label), *signs

    found = [b for b in buttons if is_declared(b, fields) or _sits_like_one(b, fields, last, screen, has_worded)]
    return tuple(sorted(found, key=rank, reverse=True))


def is_declared(button: Control, fields: Sequence[FormField]) -> bool:
    """Return True if the page says that the button sends these fields."""
    return bool(button.node.submits and button.node.form and button.node.form == fields[0].node.form)


def names_sending(button: Control, screen: Screen) -> bool:
    words, label = screen.vocabulary, button.label
    is_plain = words["submit"].is_all_of(label) or words["assent"].is_all_of(label)
    return is_plain or bool(words["sign_in"].find(label) or words["new_secret"].find(label))


def _last_field(fields: Sequence[FormField]) -> FormField:
    """Return the field that the button follows. A box such as Remember me can come after the button."""
    secrets = [field for field in fields if field.kind is FieldKind.PASSWORD]
    return secrets[0] if secrets else ([field for field in fields if field.takes_text] or fields)[-1]


def _does_something_else(button: Control, screen: Screen) -> bool:
    words, label = screen.vocabulary, button.label
    if words["returning"].find(label) and not words["sign_in"].find(label):
        return True
    return words["back"].is_all_of(label) or words["refusal"].is_all_of(label) or bool(words["reveal"].find(label))


def _is_wide(button: Control, screen: Screen) -> bool:
    return button.box.width * 2 > screen.frame.width


def _is_worded_button_below(button: Control, last: FormField, screen: Screen) -> bool:
    if button.box.top < last.control.box.bottom or not button.label:
        return False
    is_button = any(part.role == "button" for part in button.node.walk())
    return (is_button and _is_wide(button, screen)) or screen.vocabulary["sign_in"].is_all_of(button.label)


def _sits_like_one(
    button: Control, fields: Sequence[FormField], last: FormField, screen: Screen, has_worded: bool
) -> bool:
    """Return True beside, below or right above the fields, and at the toolbar's end. Another form's button is none."""
    if button.node.submits and button.node.form and fields[0].node.form:
        return False
    (x, y), box = button.box.center, last.control.box
    at_end = x > screen.frame.left + _END * screen.frame.width
    if not button.label and has_worded:
        return at_end and box.top < y < box.bottom
    if in_toolbar(button, screen) and not (button.label and box.top < y and box.right <= x):
        # A bare icon there is as often a close, and empty fields have nothing to store.
        return at_end and (bool(button.label) or any(field.value for field in fields if field.takes_text))
    return _is_right_above(button, fields[0], box.height) or y > (box.top if at_end or button.label else box.bottom)


def _is_right_above(button: Control, first: FormField, reach: int) -> bool:
    is_worded = button.node.role == "button" and bool(button.node.text)
    return is_worded and 0 <= first.control.box.top - button.box.bottom < reach
