"""Reads YAML or JSON into plain data, and knows the line of each value.

In YAML every scalar stays the text that was typed, so `No`, `1.10` and `0123` are not turned into anything else.
The models make numbers and flags of those that should be.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from schemas.errors import InputError
from schemas.files import MEGABYTE, read_text

MAX_BYTES = MEGABYTE
MAX_DEPTH = 32
MAX_EXPANDED = 4 * MEGABYTE  # characters, with every alias written out

Place = tuple[str | int, ...]

_VALUE_COST = 16  # what a value counts for beside its characters
_NULLS = ("", "~", "null")
_ALWAYS_TEXT = ("value", "innerText", "ariaLabel", "labelText", "placeholder")
_BARE_VARIABLE = re.compile(r"\{\{[^{}\n]+\}\}")


class DocumentError(InputError):
    def __init__(self, path: Path, line: int, problem: str, next_step: str) -> None:
        super().__init__(f"{path}:{line}: {problem}.", next_step)


@dataclass(frozen=True)
class Document:
    data: Any
    lines: dict[Place, int]

    def line_of(self, place: Place) -> int:
        """Of the value, or of the nearest one round it."""
        return next((self.lines[place[:end]] for end in range(len(place), 0, -1) if place[:end] in self.lines), 1)


def read_document(path: Path) -> Document:
    text = read_text(path, MAX_BYTES).rstrip("\x1a")
    if not text.strip():
        raise DocumentError(path, 1, "the file is empty", "Write a scenario with meta and steps.")
    is_json = path.suffix.lower() == ".json"
    if is_json or text.lstrip().startswith("{"):
        try:
            return _read_json(path, text)
        except json.JSONDecodeError as error:
            if is_json:
                raise DocumentError(path, error.lineno, f"not valid JSON ({error.msg})", "Mend that line.") from error
    try:
        return _Builder(path, text).document()
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", "it holds a NUL character")
        advice = "Indent with spaces, and put quotes round text that has a colon or a #."
        raise DocumentError(path, mark.line + 1 if mark else 1, f"not valid YAML ({problem})", advice) from error


def _read_json(path: Path, text: str) -> Document:
    # JSON is YAML but for tabs and a few escapes, so the same reader gives the lines and holds the limits.
    builder = _Builder(path, re.sub(r"[\t\x85\u2028\u2029]", " ", text))
    try:
        builder.document()
    except yaml.YAMLError:
        builder.lines.clear()  # the JSON parser has the last word
    try:
        return Document(json.loads(text, strict=False), builder.lines)
    except json.JSONDecodeError:
        raise
    except (RecursionError, ValueError) as error:
        raise DocumentError(path, 1, "it is nested too deeply or holds an overlong number", "Mend it.") from error


class _Scanner(yaml.BaseLoader):
    def check_printable(self, data: str) -> None:
        """An app's text can hold any control character but NUL, which ends the scanner's input."""
        if "\0" in data:
            raise yaml.YAMLError


class _Builder:
    """Builds from the parser's events, so that it can stop at a limit before anything is expanded."""

    def __init__(self, path: Path, text: str) -> None:
        self.path, self.text = path, text
        self.lines: dict[Place, int] = {}
        self._events: Iterator[Any] = yaml.parse(text, _Scanner)
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._size = 0

    def document(self) -> Document:
        data, begun = None, False
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                if begun:
                    raise self._refusal(event, "a second document begins here", "Keep one scenario in each file.")
                data, begun = self._value(event, ()), True
        return Document(data, self.lines)

    def _value(self, event: Any, place: Place) -> Any:
        self.lines.setdefault(place, _line(event))
        if len(place) > MAX_DEPTH:
            raise self._refusal(event, f"it is nested over {MAX_DEPTH} levels deep", "Check that it is the right file.")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._refusal(event, f"the alias *{event.anchor} names nothing above it", "Put text in quotes.")
            value, size = self._anchors[event.anchor]
            self._grow(event, size)
            return value
        if event.tag not in (None, "!", "tag:yaml.org,2002:str"):
            raise self._refusal(event, f"the tag {event.tag} is not supported", "Remove it, or put the text in quotes.")
        before = self._size
        self._grow(event, _VALUE_COST + len(getattr(event, "value", "")))
        if isinstance(event, yaml.ScalarEvent):
            value = _scalar(event, place)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, (*place, i)) for i, item in enumerate(self._until(yaml.SequenceEndEvent))]
        elif variable := event.flow_style and _BARE_VARIABLE.match(self.text, event.start_mark.index):
            value = variable[0]
            next(later for later in self._events if later.end_mark.index >= variable.end() and _ends_mapping(later))
        else:
            value = self._mapping(place)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - before
        return value

    def _mapping(self, place: Place) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key in self._until(yaml.MappingEndEvent):
            if not isinstance(key, yaml.ScalarEvent):
                raise self._refusal(key, "a key must be plain text", "Put quotes round text that begins with { or [.")
            if key.value in own:
                raise self._refusal(key, f"the key {key.value!r} is given twice", "Keep one of them.")
            self.lines[*place, key.value] = _line(key)
            value = self._value(next(self._events), (*place, key.value))
            sources = value if isinstance(value, list) else [value]
            if key.value == "<<" and all(isinstance(source, dict) for source in sources):
                merged = {name: item for source in (*sources[::-1], merged) for name, item in source.items()}
            else:
                own[key.value] = value
        return merged | own

    def _until(self, end: type[yaml.Event]) -> Iterator[Any]:
        while not isinstance(event := next(self._events), end):
            yield event

    def _grow(self, event: Any, size: int) -> None:
        self._size += size
        if self._size > MAX_EXPANDED:
            problem = f"with its aliases written out it is over the limit of {MAX_EXPANDED // MEGABYTE} MB"
            raise self._refusal(event, problem, "Use fewer aliases, or split it.")

    def _refusal(self, event: Any, problem: str, next_step: str) -> DocumentError:
        return DocumentError(self.path, _line(event), problem, next_step)


def _scalar(event: yaml.ScalarEvent, place: Place) -> str | None:
    unquoted = not event.style and event.tag is None
    is_text = bool(event.value) and bool(place) and place[-1] in _ALWAYS_TEXT
    if unquoted and event.value in _NULLS and not is_text:
        return None
    # An emoji can be written as two escapes, one for each half.
    return str(event.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _ends_mapping(event: yaml.Event) -> bool:
    return isinstance(event, yaml.MappingEndEvent)


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1
