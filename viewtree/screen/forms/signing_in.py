"""Whether a form signs in, and by which button."""

from collections.abc import Sequence

from viewtree.screen.controls import Control
from viewtree.screen.forms.field import FieldKind, FormField
from viewtree.screen.screen import Screen

_MAX_FIELDS_WITHOUT_PASSWORD = 3


def button_that_signs_in(fields: Sequence[FormField], buttons: Sequence[Control], screen: Screen) -> Control | None:
    """Return the button of a form that signs in: by a password, by a code, or as the step that asks for the name.

    `buttons` are those that may send it, the likeliest first. A form that registers or changes a password has none.
    """
    boxes = [field for field in fields if field.takes_text and (not field.searches or field.node.password)]
    secrets = [field for field in boxes if field.kind is FieldKind.PASSWORD]
    if not boxes or len(secrets) > 1:
        return None
    last = (secrets or boxes)[-1]
    worded = [button for button in buttons if button.label and button.box.center[1] > last.control.box.top]
    if not worded or _makes_secret(last, worded[0], screen):
        return None
    return _with_password(boxes, worded, screen) if secrets else _without_password(boxes, worded, screen)


def _makes_secret(last: FormField, button: Control, screen: Screen) -> bool:
    words = screen.vocabulary
    if words["new_secret"].find(last.control.label):
        return True
    return any(words["new_secret"].find(t) and not words["sign_in"].find(t) for t in (screen.title, button.label))


def _with_password(boxes: Sequence[FormField], buttons: Sequence[Control], screen: Screen) -> Control | None:
    words, own = screen.vocabulary, buttons[0]
    signs_in = words["sign_in"].find
    if not (signs_in(own.label) or signs_in(screen.title) or _is_for_returning(boxes, buttons, screen)):
        return None
    if own.node.submits and signs_in(own.label):
        return own
    return next((button for button in buttons if words["sign_in"].is_all_of(button.label)), own)


def _is_for_returning(boxes: Sequence[FormField], buttons: Sequence[Control], screen: Screen) -> bool:
    """Return True for a name and a password beside words such as Forgot, or beside a link to Sign up."""
    words = screen.vocabulary
    lines = [*(line for line, _ in screen.texts), *(control.label for control in screen.controls)]
    offers_sign_up = any(words["new_secret"].is_all_of(button.label) for button in buttons)
    if len(boxes) > 2:
        return False
    if offers_sign_up and not any(map(words["sign_in"].find, lines)):
        return True
    return any(map(words["returning"].find, lines))


def _without_password(boxes: Sequence[FormField], buttons: Sequence[Control], screen: Screen) -> Control | None:
    """A number and its code above a Sign in; or one field on a page that is headed so."""
    if len(boxes) > _MAX_FIELDS_WITHOUT_PASSWORD:
        return None
    words, reach = screen.vocabulary, boxes[-1].control.box.bottom + screen.frame.height / 3
    titled = bool(words["sign_in"].find(screen.title))
    in_order = sorted(buttons, key=lambda button: button.node.order)
    near = [b for b in in_order if words["sign_in"].is_all_of(b.label) and not b.route and b.box.top < reach]
    if near and (len(boxes) > 1 or titled or near[0] is in_order[0]):
        return near[0]
    onward = (b for b in in_order if words["next"].is_all_of(b.label) or words["submit"].is_all_of(b.label))
    return next(onward, None) if titled else None
