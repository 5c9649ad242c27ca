"""`{{name}}` in a scenario. A secret's value goes to the device and nowhere else."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import Any, TypeVar

from pydantic import BaseModel

from executor.documents import Place
from executor.faults import ScenarioFault
from executor.loading import Script
from navigation.secrets import FROM_ENVIRONMENT, MASK, Secrets, input_value
from schemas.scenario import VARIABLE, ActStep
from schemas.selector import Selector
from viewtree.text.vocabulary import builtin
from viewtree.text.words import id_words

T = TypeVar("T")

_SECRET_NAME = re.compile(r"\b(?:pass|pw|key|apikey|otp|credentials?)\b|password|passwd|secret|token")


class Variables:
    """Those that one script uses. What comes from the environment is a secret, and so is what is named like one."""

    def __init__(self, script: Script, inputs: Mapping[str, str], environment: Mapping[str, str]) -> None:
        self.missing: list[ScenarioFault] = []
        self._values: dict[str, str] = {}
        self._secret = set(script.scenario.config.secrets)
        sections = {key: script.document.data.get(key) for key in ("steps", "assertions")}
        for place, name in _uses({**sections, "meta": {"url": script.scenario.meta.url}}, ()):
            given = inputs.get(name, FROM_ENVIRONMENT + name)
            if name in inputs or name in environment:
                self._values[name] = input_value(name, given, environment)
            else:
                hint = "".join(f"Did you mean {other!r}?" for other in get_close_matches(name, inputs, 1))
                advice = f"Give --input '{name}=...', or set it in the environment. {hint}".strip()
                self.missing.append(script.fault(place, f"{{{{{name}}}}} has no value. {advice}"))
            if given.startswith(FROM_ENVIRONMENT) or _sounds_secret(name):
                self._secret.add(name)
        for step in script.steps:
            if isinstance(step, ActStep) and _sounds_secret(_field_words(step.args.target)):
                self._secret.update(name for _, name in _uses(step.args.value, ()))

    def __len__(self) -> int:
        return len(self._values)

    def guard(self, secrets: Secrets) -> None:
        for name in self._secret & self._values.keys():
            secrets.add(self._values[name])

    def conceal(self, text: str, secrets: Secrets) -> None:
        """The variables in this text turn out to be secrets: it is about to go into a password field."""
        self._secret.update(name for _, name in _uses(text, ()))
        self.guard(secrets)

    def real(self, written: T) -> T:
        return self._filled(written, self._values.__getitem__)

    def on_screen(self, written: T) -> T:
        """As a tree would show it, since trees are masked as they are read."""
        return self._filled(written, lambda name: MASK if self._values[name] else "")

    def shown(self, written: T) -> T:
        """For results and hashes: a secret stays its placeholder."""
        return self._filled(written, lambda name: f"{{{{{name}}}}}")

    def filled_script(self, script: Script) -> Script:
        return replace(script, steps=self.on_screen(script.steps), assertions=self.on_screen(script.assertions))

    def _filled(self, written: T, secret: Callable[[str], str]) -> T:
        def value(found: re.Match[str]) -> str:
            name = found["name"]
            return found["braces"] or (secret(name) if name in self._secret else self._values[name])

        filled: T = _with_strings(written, lambda text: VARIABLE.sub(value, text))
        return filled


def _sounds_secret(name: str) -> bool:
    words = id_words(name)
    return bool(builtin()["secret"].find(words) or _SECRET_NAME.search(words))


def _field_words(target: object) -> str:
    if isinstance(target, Selector):
        return " ".join(
            filter(None, (*target.words, target.inputType, target.name, (target.id or "").rpartition("/")[2]))
        )
    return target if isinstance(target, str) else ""


def _uses(data: Any, place: Place) -> Iterator[tuple[Place, str]]:
    if isinstance(data, str):
        yield from ((place, found["name"]) for found in VARIABLE.finditer(data) if found["name"])
    elif isinstance(data, dict | list):
        for key, item in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _uses(item, (*place, key))


def _with_strings(data: Any, change: Callable[[str], str]) -> Any:
    if isinstance(data, str):
        return change(data)
    if isinstance(data, BaseModel):
        return data.model_copy(
            update={name: _with_strings(getattr(data, name), change) for name in data.model_fields_set}
        )
    if isinstance(data, dict):
        return {key: _with_strings(item, change) for key, item in data.items()}
    if isinstance(data, list | tuple):
        return type(data)(_with_strings(item, change) for item in data)
    return data
