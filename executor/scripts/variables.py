"""`{{name}}` in a scenario. A secret's value goes to the device and nowhere else."""

import copy
import re
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from executor.scripts.documents import Place
from executor.scripts.faults import ScenarioFault
from executor.scripts.loading import Script
from executor.scripts.masking import with_strings
from navigation.secrets import FROM_ENVIRONMENT, input_value
from schemas.scenario import UNIQUE, UNIQUE_NUMBER, VARIABLE, ActStep, FillStep
from schemas.selector import Selector
from schemas.text import nearest
from viewtree.platforms.common import short_id
from viewtree.text.marks import number_of
from viewtree.text.vocabulary import Vocabulary
from viewtree.text.words import id_words

T = TypeVar("T")

_SECRET_NAME = re.compile(r"\b(?:pass|pw|key|apikey|otp|credentials?)\b|password|passwd|secret|token")


class Variables:
    """The values of the variables that one script uses.

    A secret is one that comes from the environment, is listed in the scenario, or is named or typed like a password.
    """

    def __init__(
        self, script: Script, inputs: Mapping[str, str], environment: Mapping[str, str], words: Vocabulary
    ) -> None:
        self.missing: list[ScenarioFault] = []
        self._values: dict[str, str] = {}
        self._secret = set(script.scenario.config.secrets)
        sections = {key: script.document.data.get(key) for key in ("steps", "assertions", "controls", "cleanUp")}
        self.uses_mark = False
        self._unique: dict[str, str] = {}
        for place, name in _uses({**sections, "meta": {"url": script.scenario.meta.url}}, ()):
            given = inputs.get(name, FROM_ENVIRONMENT + name)
            if name in (UNIQUE, UNIQUE_NUMBER) and name not in inputs and name not in environment:
                self.uses_mark = True
                self._unique = {UNIQUE: "x", UNIQUE_NUMBER: "1"}  # until a run has its mark
                continue
            if name in inputs or name in environment:
                self._values[name] = input_value(name, given, environment)
            else:
                hint = f"Did you mean {other!r}?" if (other := nearest(name, inputs, 0.6)) else ""
                advice = f"Give --input '{name}=...', or set it in the environment. {hint}".strip()
                self.missing.append(script.fault(place, f"{{{{{name}}}}} has no value. {advice}"))
            if given.startswith(FROM_ENVIRONMENT) or _sounds_secret(name, words):
                self._secret.add(name)
        for step in script.steps:
            if isinstance(step, ActStep) and _sounds_secret(_field_words(step.args.target), words):
                self.mark_secret(str(step.args.value))
            elif isinstance(step, FillStep) and _sounds_secret(step.args.field, words):
                self.mark_secret(step.args.value)

    @property
    def mark(self) -> str:
        """This run's value of `{{unique}}`. Empty if the script has no use for one."""
        return self._unique.get(UNIQUE, "") if self.uses_mark else ""

    def marked(self, mark: str, given: Mapping[str, str] | None = None) -> "Variables":
        """Return these variables for one run: with its mark, and with the values that a `runFile` step gives."""
        own = copy.copy(self)
        own._unique = {UNIQUE: mark, UNIQUE_NUMBER: number_of(mark)}
        own._values = self._values | dict(given or {})
        return own

    @property
    def run_mark(self) -> str:
        """The run's mark, for the files that it runs."""
        return self._unique.get(UNIQUE, "")

    @property
    def names(self) -> list[str]:
        return list(self._values)

    @property
    def secret_values(self) -> list[str]:
        return [value for name, value in self._values.items() if name in self._secret]

    def mark_secret(self, text: str) -> None:
        """Make secrets of the variables in a text that goes into a password field."""
        self._secret.update(name for _, name in _uses(text, ()))

    def real(self, written: T) -> T:
        """Return a step, an assertion or a text with each variable's value."""
        return self._filled(written, hides=False)

    def shown(self, written: T) -> T:
        """As `real`, but a secret stays its placeholder. This is for results and hashes."""
        return self._filled(written, hides=True)

    def _filled(self, written: T, hides: bool) -> T:
        def value(found: re.Match[str]) -> str:
            name = found["name"]
            if name in self._unique and name not in self._values and not hides:  # hashes must not differ by it
                return self._unique[name]
            is_hidden = name not in self._values or (hides and name in self._secret)  # a skipped scenario needs none
            return found["braces"] or (f"{{{{{name}}}}}" if is_hidden else self._values[name])

        return with_strings(written, lambda text: VARIABLE.sub(value, text))


def _sounds_secret(name: str, vocabulary: Vocabulary) -> bool:
    words = id_words(name)
    return bool(vocabulary["secret"].find(words) or _SECRET_NAME.search(words))


def _field_words(target: object) -> str:
    if isinstance(target, Selector):
        return " ".join(filter(None, (*target.words, target.inputType, target.name, short_id(target.id or ""))))
    return target if isinstance(target, str) else ""


def _uses(data: Any, place: Place) -> Iterator[tuple[Place, str]]:
    if isinstance(data, str):
        yield from ((place, found["name"]) for found in VARIABLE.finditer(data) if found["name"])
    elif isinstance(data, dict | list):
        for key, item in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _uses(item, (*place, key))
