"""What is to be entered in each field of one form, and how that changes when the app refuses it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from crawler.planning.inputs import CrawlInput, input_for
from crawler.records.values import values_for, values_from_error
from schemas.scenario import MARK_VARIABLE
from viewtree.screen.forms import FieldKind, FormField, field_named
from viewtree.text.marks import has_mark
from viewtree.text.phrases import plain
from viewtree.text.words import id_words

_CHOSEN = (FieldKind.SELECT, FieldKind.PICKER, FieldKind.RADIO)


@dataclass
class Entry:
    """One field, and the values that are left to try in it. The first is the one in use."""

    name: str
    command: str  # `fill` or `choose`
    values: list[str]  # as a scenario writes them; an empty one chooses any option
    required: bool  # the form has declared it, or has complained when it was empty
    declares: bool  # the form says which of its fields are required
    left_empty: bool = False
    initial: str = ""  # what the field holds in a fresh form
    held: str = ""  # what it held once it was filled
    tried: set[str] = field(default_factory=set)

    @property
    def value(self) -> str:
        return self.values[0] if self.values else ""

    @property
    def is_marked(self) -> bool:
        return self.command == "fill" and MARK_VARIABLE in self.value and not self.left_empty

    def take_next(self, suggested: Sequence[str] = ()) -> bool:
        """Go on to another value. Return False if none is left."""
        self.tried.add(self.value)
        left = [value for value in dict.fromkeys((*suggested, *self.values)) if value not in self.tried]
        self.values = left or self.values
        return bool(left)


class Draft:
    """The entries of one form, in the order in which its fields were met."""

    def __init__(self, inputs: Sequence[CrawlInput], examples: Mapping[str, str], today: date) -> None:
        self._inputs, self._examples, self._today = inputs, examples, today
        self.entries: dict[str, Entry] = {}
        self._box_groups: set[str] = set()
        self.refers_to_ours = False  # no field takes a mark, so one of our records is chosen wherever it is offered

    @property
    def naming(self) -> Entry | None:
        """The first entry with the mark, which a list is likeliest to show."""
        return next((entry for entry in self.entries.values() if entry.is_marked), None)

    def entry_for(self, box: FormField, declares: bool) -> Entry | None:
        """Return the field's entry, or None for a field that no name leads back to."""
        if any(map(has_mark, box.labels)):
            return None  # a box for another record of ours, which will not be there when a test runs
        names = (name for name in box.names if _is_same(field_named(name, box.screen), box))
        name = next(names, None)
        if name is not None and name not in self.entries:
            self.entries[name] = self._new_entry(name, box, declares)
        return self.entries[name] if name else None

    def _new_entry(self, name: str, box: FormField, declares: bool) -> Entry:
        command, values = self._first_values(name, box)
        is_sensitive = any(
            box.screen.vocabulary["not_records"].find(label) for label in (*box.names[:2], id_words(box.node.name))
        )
        is_second_box = box.kind is FieldKind.TOGGLE and bool(box.node.name) and box.node.name in self._box_groups
        self._box_groups.add(box.node.name)
        is_extra = box.kind is FieldKind.FILE or box.node.multiple or is_sensitive or is_second_box
        given = input_for(box, self._inputs)
        if given and not given.secret:
            values, is_extra = [f"{{{{{given.label}}}}}"], False
        return Entry(name, command, values, box.required, declares, is_extra and not box.required, box.value)

    def _first_values(self, name: str, box: FormField) -> tuple[str, list[str]]:
        if box.kind in _CHOSEN:
            return "choose", [""]
        if box.kind is FieldKind.TOGGLE:
            return "fill", ["true"]
        if box.kind is FieldKind.FILE:
            return "fill", [""]
        place = sum(entry.is_marked for entry in self.entries.values())
        return "fill", values_for(box, place, self._today, self._examples.get(plain(name), ""))

    def revise(self, errors: Mapping[str, str]) -> bool:
        """Change the entries that the app has complained about. Return False if nothing is left to change."""
        changed = [
            self._revise_one(self.entries[name], error) for name, error in errors.items() if name in self.entries
        ]
        return any(changed) or self._simplify()

    def _revise_one(self, entry: Entry, error: str) -> bool:
        if entry.left_empty:
            entry.left_empty, entry.required = False, True
            return True
        suggested = values_from_error(error, entry.held, self._today) if entry.command == "fill" else []
        may_stay_empty = not entry.required and entry is not self.naming
        if may_stay_empty and ((entry.declares and not suggested) or len(entry.tried) > 1):
            entry.left_empty = True
            return True
        if entry.take_next(suggested):
            return True
        entry.left_empty = may_stay_empty
        return may_stay_empty

    def _simplify(self) -> bool:
        """With no complaint to go by: leave out what is optional, and after that try the plainest name."""
        naming = self.naming
        optional = [e for e in self.entries.values() if not (e.required or e.left_empty or e is naming)]
        typed = [entry for entry in optional if entry.command == "fill"]
        for entry in typed or optional:
            entry.left_empty = True
        return bool(optional) or (
            naming is not None and naming.value != MARK_VARIABLE and naming.take_next([MARK_VARIABLE])
        )


def _is_same(found: FormField | None, box: FormField) -> bool:
    return found is not None and found.control is box.control
