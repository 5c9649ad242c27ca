"""Which fields get which `--input`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from navigation.secrets import FROM_ENVIRONMENT, input_value
from schemas.errors import InputError
from viewtree.screen.controls import Control
from viewtree.screen.forms import caption, fields, is_sign_in, names_a_code, takes_secret
from viewtree.screen.screen import Screen
from viewtree.text.phrases import plain
from viewtree.text.vocabulary import Vocabulary
from viewtree.text.words import id_words


@dataclass(frozen=True)
class CrawlInput:
    label: str
    value: str = field(repr=False)
    secret: bool  # it is masked wherever it shows
    is_password: bool  # it is typed only into a form that signs in


def resolve_inputs(given: Mapping[str, str], environment: Mapping[str, str], words: Vocabulary) -> list[CrawlInput]:
    if not all(map(plain, given)):
        raise InputError("An input has no label.", "Write it as --input 'LABEL=VALUE'.")
    inputs = []
    for label, value in given.items():
        is_password = bool(words["secret"].find(id_words(label)))
        secret = is_password or names_a_code(label) or value.startswith(FROM_ENVIRONMENT)
        inputs.append(CrawlInput(label, input_value(label, value, environment), secret, is_password))
    return inputs


def input_for(control: Control, screen: Screen, inputs: Sequence[CrawlInput]) -> CrawlInput | None:
    """Return the input whose label is the field's whole hint, label, id or name."""
    node = control.node
    names = [*control.words, node.rid, node.short_id, node.name, *([] if node.hint else [caption(control, screen)])]
    wanted = {plain(name) for name in names}
    return next((given for given in inputs if plain(given.label) in wanted), None)


def filling(screen: Screen, inputs: Sequence[CrawlInput]) -> list[tuple[Control, CrawlInput]]:
    """Return what to type on this screen. A form that takes a password is filled only if it signs in."""
    pairs = [(control, given) for control in fields(screen) if (given := input_for(control, screen, inputs))]
    secrets = [control for control in fields(screen) if takes_secret(control, screen.vocabulary)]
    if secrets and not (is_sign_in(screen) and any(control in secrets for control, _ in pairs)):
        return []
    return [(control, given) for control, given in pairs if control in secrets or not given.is_password]
