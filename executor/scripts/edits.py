"""Describes changes to one scenario's file, by the places of its steps and checks."""

from typing import Any

from executor.scripts.documents import Place
from executor.scripts.loading import Script
from executor.scripts.masking import with_strings
from schemas.causes import Edit
from schemas.scenario import VARIABLE, literal
from viewtree.selectors.matching import WORD_FIELDS

_WORD_KEYS = (*WORD_FIELDS, "contains")


class ScriptEdits:
    """Makes `Edit`s that hold the value which they change, so that they find it after other edits have moved it."""

    def __init__(self, script: Script) -> None:
        self._data = script.document.data

    def value_at(self, place: Place) -> Any:
        value = self._data
        for key in place:
            value = value[key]
        return value

    def has_variable(self, place: Place) -> bool:
        """Return True if what is expected at this place depends on an input, and so is not the app's own text."""
        return any(found["name"] for found in VARIABLE.finditer(str(self.value_at(place))))

    def set(self, place: Place, value: Any) -> Edit:
        return Edit(operation="set", place=list(place), was=self.value_at(place), value=value)

    def set_target(self, place: Place, target: Any) -> Edit:
        """Return the edit that writes a selector, whose words are the app's own and so hold no variable."""
        return self.set(place, with_strings(target, literal))

    def remove(self, place: Place) -> Edit:
        return Edit(operation="remove", place=list(place), was=self.value_at(place))

    def insert_before(self, place: Place, values: list[Any]) -> Edit:
        return Edit(
            operation="insert", place=list(place), was=self.value_at(place), value=with_strings(values, literal)
        )

    def move_to_list(self, place: Place, key: str) -> list[Edit]:
        """Return the edits that move an entry of one of a check's lists to its list named `key`."""
        check, entry = place[:-2], self.value_at(place)
        return [Edit(operation="append", place=[*check, key], value=entry), self.remove(place)]

    def skip(self, reason: str) -> Edit:
        return Edit(operation="set", place=["config", "skip"], value=literal(reason))

    def reword(self, place: Place, old: str, new: str) -> Edit:
        """Return the edit that puts the new words in place of the old, in a string or in a selector's word fields."""
        written, old, new = self.value_at(place), literal(old), literal(new)
        if isinstance(written, str):
            head, _, tail = written.rpartition(old)
            return self.set(place, f"{head}{new}{tail}" if old in written else new)
        changed = {key: new if key in _WORD_KEYS and value == old else value for key, value in written.items()}
        return self.set(place, changed)
