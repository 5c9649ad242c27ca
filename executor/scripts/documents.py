"""Reads YAML or JSON into plain data, and knows the line of each value.

In YAML every scalar stays the text that was typed, so `No`, `1.10` and `0123` are not turned into anything else.
The models make numbers and flags of those that should be.
"""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from schemas.errors import InputError
from schemas.files import MEGABYTE, read_text
from schemas.text import pasting_slip

MAX_BYTES = MEGABYTE
MAX_DEPTH = 32
MAX_EXPANDED = 4 * MEGABYTE  # characters, with every alias written out

Place = tuple[str | int, ...]

_VALUE_COST = 16  # what a value counts for beside its characters
_NULLS = ("", "~", "null")
_ALWAYS_TEXT = ("value", "innerText", "ariaLabel", "labelText", "placeholder")
_TARGETS = ("target", "until", "selector", "contains", "pageTitle", "to", "cssSelector")
_PLAIN_TAGS = {f"tag:yaml.org,2002:{kind}" for kind in ("str", "seq", "map")}
_TIGHT_COMMENT = re.compile(r"[ \t]+(#[^\s#].*)")  # as in `text=Order #12`
_WRONG_FILE = "Check that it is the right file."
_BARE_VARIABLE = re.compile(r"\{\{[^{}\n]+\}\}")


class DocumentError(InputError):
    def __init__(self, path: Path, line: int, problem: str, next_step: str) -> None:
        super().__init__(f"{path}:{line}: {problem}.", next_step)


@dataclass(frozen=True)
class Document:
    """A file's data, with the line of each value by its path."""

    data: Any
    lines: dict[Place, int]

    def line_of(self, place: Place) -> int:
        """Return the line of a value or, if it is missing, of the nearest value that holds it."""
        return next((self.lines[place[:end]] for end in range(len(place), 0, -1) if place[:end] in self.lines), 1)


def read_document(path: Path) -> Document:
    """Raises `InputError` for a file that is not YAML or JSON, or is over a limit."""
    return parse_document(path, read_text(path, MAX_BYTES))


def parse_document(path: Path, text: str) -> Document:
    """Return the data of a file's text. Raises as `read_document` does."""
    text = text.rstrip("\x1a")
    if not text.strip():
        raise DocumentError(path, 1, "the file is empty", "Write a scenario with meta and steps.")
    try:
        return _read(path, text)
    except json.JSONDecodeError as error:
        advice = pasting_slip(text) or "Check its commas and quotes."
        raise DocumentError(path, error.lineno, f"not valid JSON ({error.msg})", advice) from error
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = ", ".join(filter(None, (getattr(error, part, "") for part in ("context", "problem"))))
        advice = "Indent with spaces, and put quotes round text that has a colon, a # or a leading *."
        raise DocumentError(
            path, mark.line + 1 if mark else 1, f"not valid YAML ({problem or error})", pasting_slip(text) or advice
        ) from error
    except (RecursionError, ValueError) as error:
        raise DocumentError(path, 1, "it is nested too deeply or holds an overlong number", _WRONG_FILE) from error


def _read(path: Path, text: str) -> Document:
    try:
        data = json.loads(text, strict=False)
    except json.JSONDecodeError:
        if path.suffix.lower() == ".json":
            raise
        return _NodeReader(path, text).document()
    # JSON is YAML but for tabs and a few escapes, so the same reader gives the lines and holds the limits.
    try:
        return Document(data, _NodeReader(path, re.sub(r"[\t\x85\u2028\u2029]", " ", text)).document().lines)
    except yaml.YAMLError:
        return Document(data, {})


class _TextLoader(yaml.BaseLoader):
    def check_printable(self, data: str) -> None:
        """An app's text can hold any control character but NUL, which ends the scanner's input."""
        if "\0" in data:
            raise yaml.YAMLError("it holds a NUL character")


class _NodeReader:
    """Turns PyYAML's nodes into data. An alias is a shared node, so the limits stop its expansion early."""

    def __init__(self, path: Path, text: str) -> None:
        self._path, self._text = path, text
        self._lines: dict[Place, int] = {}
        self._size = 0

    def document(self) -> Document:
        root = yaml.compose(self._text, _TextLoader)
        return Document(root and self._value(root, ()), self._lines)

    def _value(self, node: yaml.Node, place: Place) -> Any:
        self._lines.setdefault(place, _line(node))
        self._size += _VALUE_COST + len(node.value)
        if len(place) > MAX_DEPTH:
            raise self._refusal(node, f"it is nested over {MAX_DEPTH} levels deep", _WRONG_FILE)
        if self._size > MAX_EXPANDED:
            problem = f"with its aliases written out it is over the limit of {MAX_EXPANDED // MEGABYTE} MB"
            raise self._refusal(node, problem, "Use fewer aliases, or split it.")
        if node.tag not in _PLAIN_TAGS:
            raise self._refusal(node, f"the tag {node.tag} is not supported", "Remove it, or put the text in quotes.")
        if isinstance(node, yaml.ScalarNode):
            return self._scalar(node, place[-1] if place else "")
        if isinstance(node, yaml.SequenceNode):
            return [self._value(item, (*place, i)) for i, item in enumerate(node.value)]
        written = self._text[node.start_mark.index : node.end_mark.index]
        return written if _BARE_VARIABLE.fullmatch(written) else self._mapping(node, place)

    def _mapping(self, node: yaml.Node, place: Place) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, inner in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._refusal(key, "a key must be plain text", "Put quotes round text that begins with { or [.")
            if key.value in own:
                raise self._refusal(key, f"the key {key.value!r} is given twice", "Keep one of them.")
            self._lines[*place, key.value] = _line(key)
            value = self._value(inner, (*place, key.value))
            sources = value if isinstance(value, list) else [value]
            if key.value == "<<" and all(isinstance(source, dict) for source in sources):
                merged = {name: item for source in (*sources[::-1], merged) for name, item in source.items()}
            else:
                own[key.value] = value
        return merged | own

    def _scalar(self, node: yaml.ScalarNode, key: str | int) -> str | None:
        is_copy = key in (*_ALWAYS_TEXT, *_TARGETS) or isinstance(key, int)
        if not node.style and is_copy and (cut := _TIGHT_COMMENT.match(self._text, node.end_mark.index)):
            problem = f"YAML takes {cut[1]!r} for a comment, which leaves only {node.value!r}"
            raise self._refusal(node, problem, "Put the whole text in quotes, or a space after the # of a comment.")
        if not node.style and node.value in _NULLS and not (node.value and key in _ALWAYS_TEXT):
            return None
        # An emoji can be written as two escapes, one for each half.
        return str(node.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _refusal(self, node: yaml.Node, problem: str, next_step: str) -> DocumentError:
        return DocumentError(self._path, _line(node), problem, next_step)


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1
