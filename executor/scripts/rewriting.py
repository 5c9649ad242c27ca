"""Applies edits to the text of a scenario, and keeps its comments, its order and the layout of every other line."""

import copy
import io
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import DoubleQuotedScalarString
from ruamel.yaml.util import load_yaml_guess_indent

from executor.scripts.documents import Place, parse_document
from schemas.causes import Edit
from schemas.errors import InputError
from schemas.scenario import CONTENT_KINDS

_PART_LISTS = (*CONTENT_KINDS, "lists")


@dataclass(frozen=True)
class Rewritten:
    text: str
    applied: list[Edit]
    stale: list[Edit]  # the file no longer has what they change


def rewrite(file: Path, text: str, edits: Sequence[Edit]) -> Rewritten:
    """Return the text with the edits made. Raises `InputError` if it cannot be read or safely written."""
    data = parse_document(file, text).data
    found = [(edit, _find(edit, data)) for edit in edits]
    placed = [(edit, place) for edit, place in found if place is not None]
    if placed:
        text = _rewrite_json(text, placed) if file.suffix.lower() == ".json" else _rewrite_yaml(file, text, placed)
    return Rewritten(text, [edit for edit, _ in placed], [edit for edit, place in found if place is None])


def _find(edit: Edit, data: Any) -> Place | None:
    """Return where the edit's value is now. Earlier edits, or a person, may have moved it within its lists."""
    place = tuple(edit.place)
    if edit.was is None:
        holder = _at(data, place[:-1])
        return place if isinstance(holder, dict) or place[:-1] == ("config",) else None
    if _at(data, place) == edit.was:
        return place
    moved = [other for other in _like(place, data) if _at(data, other) == edit.was]
    return moved[0] if len(moved) == 1 else None


def _at(data: Any, place: Place) -> Any:
    for key in place:
        try:
            data = data[key]
        except (LookupError, TypeError):
            return None
    return data


def _like(place: Place, data: Any, start: Place = ()) -> Iterator[Place]:
    """Yield the places that differ from this one only in their positions in lists."""
    if not place:
        yield start
    elif isinstance(place[0], int) and isinstance(data, list):
        for index, item in enumerate(data):
            yield from _like(place[1:], item, (*start, index))
    elif isinstance(data, dict) and place[0] in data:
        yield from _like(place[1:], data[place[0]], (*start, place[0]))


def _rewrite_json(text: str, placed: list[tuple[Edit, Place]]) -> str:
    data = json.loads(text, strict=False)
    _apply(data, placed)
    return json.dumps(data, ensure_ascii=False, indent=2) + "\n"


def _rewrite_yaml(file: Path, text: str, placed: list[tuple[Edit, Place]]) -> str:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 1 << 20
    try:
        _, indent, offset = load_yaml_guess_indent(text)
        yaml.indent(mapping=2, sequence=max(indent or 2, (offset or 0) + 2), offset=offset or 0)
        document = yaml.load(text)
    except YAMLError as error:
        raise InputError(f"{file} cannot be edited in place ({error}).", "Make the change by hand.") from error
    before = _dumped(yaml, document)
    _apply(document, placed)
    after = _dumped(yaml, document)
    wanted = copy.deepcopy(parse_document(file, text).data)
    _apply(wanted, placed)
    for candidate in (_with_own_lines(text, before, after), after):
        if _reads_as(file, candidate, wanted):
            return candidate
    raise InputError(f"{file} cannot be edited in place without changing what it says.", "Make the change by hand.")


def _dumped(yaml: YAML, document: Any) -> str:
    out = io.StringIO()
    yaml.dump(document, out)
    return out.getvalue()


def _with_own_lines(own: str, before: str, after: str) -> str:
    """Return `own` with the changes from `before` to `after`, which are how the library writes it."""
    ours, old, new = (text.splitlines(keepends=True) for text in (own.rstrip("\n") + "\n", before, after))
    ours_squeezed, old_squeezed = (["".join(line.split()) for line in lines] for lines in (ours, old))
    blocks = SequenceMatcher(None, ours_squeezed, old_squeezed, autojunk=False).get_opcodes()
    spelling = {j1 + n: [ours[i1 + n]] for _, i1, i2, j1, j2 in blocks if i2 - i1 == j2 - j1 for n in range(j2 - j1)}
    lines: list[str] = []
    for tag, i1, i2, j1, j2 in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        lines += [line for i in range(i1, i2) for line in spelling.get(i, [old[i]])] if tag == "equal" else new[j1:j2]
    return "".join(lines)


def _reads_as(file: Path, text: str, wanted: Any) -> bool:
    try:
        return bool(_as_text(parse_document(file, text).data) == _as_text(wanted))
    except InputError:
        return False


def _as_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_text(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_as_text, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _apply(data: Any, placed: list[tuple[Edit, Place]]) -> None:
    """Make the edits. Those that shift a list go last, and from the end, so that the other places stay true."""
    for edit, place in placed:
        if place[0] == "config" and not data.get("config"):
            data["config"] = {}
        holder, key = _at(data, place[:-1]), place[-1]
        if edit.operation == "set":
            holder[key] = _changed(_at(holder, (key,)), edit.was, edit.value)
        elif edit.operation == "append":
            holder.setdefault(key, []).append(_styled(edit.value))
    shifts = {(place, edit.operation): edit for edit, place in placed if edit.operation in ("remove", "insert")}
    for (place, operation), edit in sorted(shifts.items(), key=lambda entry: _order(*entry[0]), reverse=True):
        holder, key = _at(data, place[:-1]), place[-1]
        if operation == "remove":
            _remove(holder, key)
        else:
            for value in reversed(edit.value):
                holder.insert(key, _styled(value))
    _drop_emptied(data)


def _order(place: Place, operation: str) -> tuple[list[str], str]:
    return [f"{key:09}" if isinstance(key, int) else key for key in place], operation


def _remove(holder: Any, key: str | int) -> None:
    """Remove an entry. The library keeps the comment lines that follow an entry with it, so they are handed on."""
    comments = holder.ca.items if isinstance(holder, CommentedSeq) else {}
    token = comments[key][0] if key in comments else None
    following = token.value.partition("\n")[2] if token else ""
    del holder[key]
    if following.strip() and isinstance(key, int) and key > 0 and token:
        earlier = comments.setdefault(key - 1, [None, None, None, None])
        token.value = (earlier[0].value if earlier[0] else "\n") + following
        earlier[0] = token


def _changed(current: Any, was: Any, value: Any) -> Any:
    """Return the new value. A mapping keeps its style, and those of its entries that have not changed."""
    if not (isinstance(current, dict) and isinstance(was, dict) and isinstance(value, dict)):
        return _styled(value)
    for key in [key for key in current if key not in value]:
        del current[key]
    for key, inner in value.items():
        if _as_text(was.get(key)) != _as_text(inner):
            current[key] = _styled(inner)
    return current


def _styled(value: Any) -> Any:
    if isinstance(value, dict):
        mapping = CommentedMap((key, _styled(inner)) for key, inner in value.items())
        mapping.fa.set_flow_style()
        return mapping
    if isinstance(value, list):
        return [_styled(inner) for inner in value]
    return DoubleQuotedScalarString(value) if isinstance(value, str) and not value.isprintable() else value


def _drop_emptied(data: Any) -> None:
    """Remove the lists that are now empty, and the content checks that are left with nothing to check."""
    tests = data.get("controls") or []
    for checks in (data.get("assertions") or [], *(test.get("opens") or [] for test in tests), data["steps"]):
        for index in reversed(range(len(checks))):
            check = checks[index].get("args") or checks[index]
            for key in [key for key in _PART_LISTS if check.get(key) == []]:
                del check[key]
            if check.get("type") == "content" and not any(key in check for key in _PART_LISTS):
                del checks[index]
    for holder, key in ((data, "controls"), (data, "assertions"), *((test, "opens") for test in tests)):
        if holder.get(key) == []:
            del holder[key]
