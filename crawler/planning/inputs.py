"""Which fields get which `--input`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from navigation.secrets import FROM_ENVIRONMENT, input_value
from schemas.errors import InputError
from viewtree.screen.controls import Control
from viewtree.screen.forms import FieldKind, Form, FormField, Purpose, forms_of, names_a_code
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


def input_for(box: FormField, inputs: Sequence[CrawlInput]) -> CrawlInput | None:
    """Return the input whose label is the field's whole hint, label, id or name."""
    wanted = {plain(name) for name in (*box.names, *box.control.words)}
    return next((given for given in inputs if plain(given.label) in wanted), None)


def filling_of(form: Form, inputs: Sequence[CrawlInput]) -> list[tuple[FormField, CrawlInput]]:
    """Return what to type into a form. One that takes a password is filled only if it signs in."""
    boxes = [box for box in form.fields if box.takes_text]
    pairs = [(box, given) for box in boxes if (given := input_for(box, inputs))]
    secrets = [box for box in boxes if box.kind is FieldKind.PASSWORD]
    if secrets and not (form.purpose is Purpose.SIGN_IN and any(box in secrets for box, _ in pairs)):
        return []
    return [(box, given) for box, given in pairs if box in secrets or not given.is_password]


def filling(screen: Screen, inputs: Sequence[CrawlInput]) -> list[tuple[Control, CrawlInput]]:
    """Return what to type into all the forms of a screen."""
    return [(box.control, given) for form in forms_of(screen) for box, given in filling_of(form, inputs)]
