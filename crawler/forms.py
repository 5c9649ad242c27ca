"""Which fields get which `--input`, and which control sends them. No I/O."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from navigation.secrets import input_value
from schemas.errors import InputError
from viewtree.screen.controls import Control
from viewtree.screen.forms import caption, fields, is_sign_in, takes_secret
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


def input_for(control: Control, screen: Screen, inputs: list[Input]) -> Input | None:
    """The input whose label is the field's whole hint, label or id."""
    names = [*control.words, control.node.rid, control.node.short_id, control.node.name]
    if not control.node.hint:
        names.append(caption(control, screen))
    wanted = {plain(name) for name in names}
    return next((given for given in inputs if plain(given.label) in wanted), None)


def filling(screen: Screen, inputs: list[Input], vocabulary: Vocabulary) -> list[tuple[Control, Input]]:
    """What to type on this screen. A form with a secret in it is filled only if it signs in, and only in full."""
    pairs = [(control, given) for control in fields(screen) if (given := input_for(control, screen, inputs))]
    secrets = [control for control in fields(screen) if takes_secret(control, vocabulary)]
    if not secrets:
        return [(control, given) for control, given in pairs if not given.secret]
    if is_sign_in(screen) and any(control in secrets for control, _ in pairs):
        return [(control, given) for control, given in pairs if control in secrets or not given.secret]
    return []
