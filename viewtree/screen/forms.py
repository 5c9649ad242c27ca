"""A screen's fields, and whether they make a form that signs in."""

import re
from functools import lru_cache

from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.text.vocabulary import Vocabulary
from viewtree.text.words import id_words

_CODE = re.compile(
    r"\b(?:otp|totp|2fa|mfa|(?:verification|sms|security|login|sign in|one time) code)\b|^code$"
    r"|[验驗][证證][码碼]|認証コード|인증 ?번호"
)


def fields(screen: Screen) -> list[Control]:
    return [control for control in screen.controls if control.kind == "field"]


def caption(control: Control, screen: Screen) -> str:
    """The text just before a field, which names one that has no hint."""
    before = [(line, node) for line, node in screen.texts if node.order < control.node.order]
    if not before or any(before[-1][1].order < other.node.order < control.node.order for other in fields(screen)):
        return ""
    line, node = before[-1]
    return line if control.box.top - node.box.bottom < control.box.height else ""


def takes_secret(control: Control, vocabulary: Vocabulary) -> bool:
    names = (*control.words[:1], id_words(control.node.rid))
    return control.kind == "field" and (control.password or any(map(vocabulary["secret"].find, names)))


def names_a_code(label: str) -> bool:
    """Return True if a field's name asks for a one-time code, which a test account often has fixed."""
    return _CODE.search(id_words(label)) is not None


def is_sign_in(screen: Screen) -> bool:
    return sign_in_button(screen) is not None


@lru_cache(maxsize=256)
def sign_in_button(screen: Screen) -> Control | None:
    """Return the button of a form that signs in: by a password, by a code, or as the step that asks for the name.

    It may be disabled until the fields are filled. A form that registers or changes a password has none.
    """
    words, boxes = screen.vocabulary, fields(screen)
    signs_in, makes_secret = words["sign_in"].find, words["new_secret"].find
    secrets = [control for control in boxes if takes_secret(control, words)]
    last = secrets[0] if secrets else boxes[-1] if boxes else None
    if last is None or len(secrets) > 1 or makes_secret(last.label):
        return None
    titled = bool(signs_in(screen.title))
    if makes_secret(screen.title) and not titled:
        return None
    buttons = sorted((*screen.controls, *screen.blocked), key=lambda control: control.node.order)
    below = [c for c in buttons if c.kind == "button" and c.label and c.box.top >= last.box.center[1]]
    below = [c for c in below if not words["returning"].find(c.label) and not words["reveal"].find(c.label)]
    named = [c for c in below if signs_in(c.label) or makes_secret(c.label)]
    # Each kind of form links to the other, so its own button tells which it is: the nearest wide one, as a rule.
    wide = [c for c in below if c.box.width * 2 > screen.frame.width]
    whole = [c for c in named if words["sign_in"].is_all_of(c.label)]
    own = next(iter(wide or named or below), None)
    if own is None or (makes_secret(own.label) and not signs_in(own.label)):
        return None
    if not secrets:
        return _without_password(screen, boxes, below, whole, titled)
    lines = [*(line for line, _ in screen.texts), *(control.label for control in screen.controls)]
    offers_sign_up = any(words["new_secret"].is_all_of(c.label) for c in named) and not any(map(signs_in, lines))
    returning = len(boxes) <= 2 and (offers_sign_up or any(map(words["returning"].find, lines)))
    return next(iter(whole), own) if signs_in(own.label) or titled or returning else None


def _without_password(
    screen: Screen, boxes: list[Control], below: list[Control], whole: list[Control], titled: bool
) -> Control | None:
    """A number and its code above a Sign in; or one field on a page that is headed so. A search box is neither."""
    words = screen.vocabulary
    if len(boxes) > 3 or any(words["search"].find(box.label) for box in boxes):
        return None
    near = [c for c in whole if not c.route and c.box.top - boxes[-1].box.bottom < screen.frame.height / 3]
    if near and (len(boxes) > 1 or titled or near[0] is below[0]):
        return near[0]
    onward = (c for c in below if words["next"].is_all_of(c.label) or words["submit"].is_all_of(c.label))
    return next(onward, None) if titled else None
