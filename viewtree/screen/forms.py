"""A screen's fields, and whether they make a form that signs in."""

from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.text.vocabulary import Vocabulary
from viewtree.text.words import id_words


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


def is_sign_in(screen: Screen) -> bool:
    return sign_in_button(screen) is not None


def signs_in_by_code(screen: Screen) -> bool:
    """Two fields or more above a Sign in, as for a number and its code. A test account's code often never changes."""
    vocabulary = screen.vocabulary
    boxes = [control.box for control in fields(screen)]
    if len(boxes) < 2:
        return False
    return any(c.box.top >= boxes[-1].center[1] and vocabulary["sign_in"].is_all_of(c.label) for c in screen.controls)


def sign_in_button(screen: Screen) -> Control | None:
    """The button of a form that signs in. One that registers or changes a password has none."""
    vocabulary = screen.vocabulary
    secrets = [control for control in screen.controls if takes_secret(control, vocabulary)]
    signs_in, makes_secret = vocabulary["sign_in"].find, vocabulary["new_secret"].find
    titled = bool(signs_in(screen.title))
    if len(secrets) != 1 or makes_secret(secrets[0].label) or (makes_secret(screen.title) and not titled):
        return None
    below = [c for c in screen.controls if c.kind == "button" and c.label and c.box.top >= secrets[0].box.center[1]]
    below = [c for c in below if not vocabulary["returning"].find(c.label) and not vocabulary["reveal"].find(c.label)]
    named = [c for c in below if signs_in(c.label) or makes_secret(c.label)]
    # Each kind of form links to the other, so its own button tells which it is: the nearest wide one, as a rule.
    wide = [c for c in below if c.box.width * 2 > screen.frame.width]
    whole = [c for c in named if vocabulary["sign_in"].is_all_of(c.label)]
    own = next(iter(wide or named or below), None)
    if own is None or (makes_secret(own.label) and not signs_in(own.label)):
        return None
    words = [*(line for line, _ in screen.texts), *(control.label for control in screen.controls)]
    offers_sign_up = any(vocabulary["new_secret"].is_all_of(c.label) for c in named) and not any(map(signs_in, words))
    returning = len(fields(screen)) <= 2 and (offers_sign_up or any(map(vocabulary["returning"].find, words)))
    if signs_in(own.label) or titled or returning:
        return next(iter(whole), own)
    return None
