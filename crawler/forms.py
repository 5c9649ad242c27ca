"""Which fields get which `--input`, and which control sends them. No I/O."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from navigation.secrets import input_value
from schemas.errors import InputError
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.text.vocabulary import Vocabulary, plain
from viewtree.text.words import id_words


@dataclass(frozen=True)
class Input:
    label: str
    value: str = field(repr=False)
    secret: bool


def resolve_inputs(given: Mapping[str, str], environment: Mapping[str, str], vocabulary: Vocabulary) -> list[Input]:
    if not all(map(plain, given)):
        raise InputError("An input has no label.", "Write it as --input 'LABEL=VALUE'.")
    return [
        Input(label, input_value(label, value, environment), bool(vocabulary["secret"].find(id_words(label))))
        for label, value in given.items()
    ]


def fields(screen: Screen) -> list[Control]:
    return [control for control in screen.controls if control.kind == "field"]


def input_for(control: Control, screen: Screen, inputs: list[Input]) -> Input | None:
    """The input whose label is the field's whole hint, label or id."""
    names = [*control.words, control.node.rid, control.node.short_id, control.node.attrs.get("name", "")]
    if not control.node.hint:
        names.append(_caption(control, screen))
    wanted = {plain(name) for name in names}
    return next((given for given in inputs if plain(given.label) in wanted), None)


def _caption(control: Control, screen: Screen) -> str:
    """The text just before a field, which names one that has no hint."""
    before = [(line, node) for line, node in screen.texts if node.order < control.node.order]
    if not before or any(before[-1][1].order < other.node.order < control.node.order for other in fields(screen)):
        return ""
    line, node = before[-1]
    return line if control.box.top - node.box.bottom < control.box.height else ""


def takes_secret(control: Control, vocabulary: Vocabulary) -> bool:
    names = (*control.words[:1], id_words(control.node.rid))
    return control.kind == "field" and (control.password or any(map(vocabulary["secret"].find, names)))


def is_sign_in(screen: Screen, vocabulary: Vocabulary) -> bool:
    return sign_in_button(screen, vocabulary) is not None


def signs_in_by_code(screen: Screen, vocabulary: Vocabulary) -> bool:
    """Two fields or more above a Sign in, as for a number and its code. A test account's code often never changes."""
    boxes = [control.box for control in fields(screen)]
    if len(boxes) < 2:
        return False
    return any(c.box.top >= boxes[-1].center[1] and vocabulary["sign_in"].is_all_of(c.label) for c in screen.controls)


def sign_in_button(screen: Screen, vocabulary: Vocabulary) -> Control | None:
    """The button of a form that signs in. One that registers or changes a password has none."""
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


def filling(screen: Screen, inputs: list[Input], vocabulary: Vocabulary) -> list[tuple[Control, Input]]:
    """What to type on this screen. A form with a secret in it is filled only if it signs in, and only in full."""
    pairs = [(control, given) for control in fields(screen) if (given := input_for(control, screen, inputs))]
    secrets = [control for control in fields(screen) if takes_secret(control, vocabulary)]
    if not secrets:
        return [(control, given) for control, given in pairs if not given.secret]
    if is_sign_in(screen, vocabulary) and any(control in secrets for control, _ in pairs):
        return [(control, given) for control, given in pairs if control in secrets or not given.secret]
    return []
