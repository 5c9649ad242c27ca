"""What is wrong with a scenario, each fault with its place and the nearest valid word."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from executor.scripts.documents import Document, Place
from schemas import scenario as models
from schemas.errors import InputError
from schemas.selector import ItemSelector, ItemShape, Rect, Selector
from schemas.text import nearest

_MAX_LISTED = 20
_STEPS = {
    command: step for step in get_args(models.Step) for command in get_args(step.model_fields["command"].annotation)
}
_MODELS: dict[str, type[BaseModel]] = {
    "meta": models.Meta,
    "config": models.Config,
    "output": models.Output,
    "assertions": models.Assertion,
    "action": models.Action,
    "rect": Rect,
    "anyItem": ItemShape,
    "lists": ItemShape,
    "opens": models.Check,
    "<partial>": models.PartialText,
    "<action>": models.ActionStep,
    "<selector>": Selector,
    "<item>": ItemSelector,
}
_OTHER_WORDS = {"click": "tap", "type": "act", "back": "act", "swipe": "scroll", "sleep": "wait", "text": "innerText"}


@dataclass(frozen=True)
class ScenarioFault:
    """One thing that is wrong in a file. `place` is its path in the data, such as `steps[0].args`."""

    file: Path
    line: int
    place: str
    message: str
    warning: bool = False

    def __str__(self) -> str:
        parts = (f"{self.file}:{self.line}", "warning" * self.warning, self.place, self.message)
        return ": ".join(filter(None, parts))


class InvalidScenario(InputError):
    """Every fault of one or more scenario files."""

    def __init__(self, faults: list[ScenarioFault]) -> None:
        self.faults = faults
        more = [f"and {len(faults) - _MAX_LISTED} more"] * (len(faults) > _MAX_LISTED)
        super().__init__("\n".join([*map(str, faults[:_MAX_LISTED]), *more]), "\nCorrect that first. Nothing was run.")


def fault_at(file: Path, document: Document, place: Place, message: str, warning: bool = False) -> ScenarioFault:
    written = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in place).lstrip(".")
    return ScenarioFault(file, document.line_of(place), written, message, warning)


def suggestion(word: object, valid: Iterable[str]) -> str:
    """Return a sentence that offers the likeliest of the valid words, or else lists them."""
    names, wanted = list(valid), str(word)[:100]
    if close := nearest(_OTHER_WORDS.get(wanted.lower(), ""), names, 1) or nearest(wanted, names, 0.6):
        return f"Did you mean {close!r}?"
    return f"Use one of: {', '.join(names[:_MAX_LISTED])}." if names else "It takes none."


def explained(error: ValidationError, data: Any, root: type[BaseModel]) -> Iterator[tuple[Place, str]]:
    """Yield pydantic's complaints in a user's words, one for each place."""
    seen: set[Place] = set()
    for details in error.errors(include_url=False):
        place, message = _explain(details, _place(details["loc"], data), root)
        if place not in seen:
            seen.add(place)
            yield place, message


def _explain(details: ErrorDetails, place: Place, root: type[BaseModel]) -> tuple[Place, str]:
    kind, last, context = details["type"], (details["loc"] or ("",))[-1], details.get("ctx", {})
    if kind == "extra_forbidden":
        return place, f"unknown key {last!r}. {suggestion(last, _model_at(details['loc'][:-1], root).model_fields)}"
    if kind == "missing":
        return (*place, last), "it is missing."
    if kind == "union_tag_invalid":
        return (*place, "command"), f"unknown command {context['tag']!r}. {suggestion(context['tag'], _STEPS)}"
    if kind == "union_tag_not_found":
        return place, "a step needs a command, or an action."
    if kind == "literal_error":
        valid = re.findall(r"'([^']*)'", context["expected"])
        return place, f"{str(details['input'])[:60]!r} is not valid here. {suggestion(details['input'], valid)}"
    if kind in ("model_type", "model_attributes_type", "dict_type"):
        return place, "it should be a mapping of keys to values."
    if kind in ("too_short", "string_too_short") or details["input"] is None:
        return place, "it is empty."
    return place, re.sub(
        r"^Value error, |^(?:Input|String)", lambda lead: "it" * lead[0].isalpha(), details["msg"]
    ) + "."


def _place(location: Place, data: Any) -> Place:
    """The location less the names of union members, which are not in the file."""
    place: list[str | int] = []
    for part in location:
        if (isinstance(data, dict) and part in data) or (isinstance(data, list) and isinstance(part, int)):
            place.append(part)
            data = data[part]  # type: ignore[index]
    return tuple(place)


def _model_at(location: Place, model: Any) -> Any:
    for part in map(str, location):
        if part == "args":
            model = model.model_fields["args"].annotation
        elif part == "controls" and model is models.Scenario:
            model = models.ControlTest
        else:
            model = _MODELS.get(part) or _STEPS.get(part, model)
    return model
