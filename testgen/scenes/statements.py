"""Cuts a scene's text into statements, each with the role that its label gives it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

from testgen.scenes.patterns import any_language

# `free` text has no label, `about` only describes the scene, and a `note` is no part of it.
Role = Literal["given", "step", "expect", "free", "about", "note"]

NUMBER = r"[0-9０-９]+|[零〇一二两三四五六七八九十百]+"
NUMBERED = re.compile(
    rf"(?:[(（]?(?:{NUMBER})(?:\.\d+)*(?:[)）、．]|\.(?!\d))|\d+(?:\.\d+)+\s|[①-⑳]"
    rf"|(?:步骤|[Ss]tep )(?:{NUMBER})[.:：、]?)\s*"
)
_BULLET = re.compile(r"^\s*(?:[-*+]\s+|[•·●▪◦]\s*|-(?=[\u2e80-\u9fff]))?(?:\[[ xX]\]\s*)?")
_LABEL = r"[*_【\[\s]*(?:{})\s*\d*[*_\s]*(?:[】\]][:：]?|[:：]|$)(?:\*\*(?![^*]+\*\*)|\*\*(?=\s))?\s*"
_LABELS = {role: re.compile(_LABEL.format(any_language("labels", role)), re.I) for role in get_args(Role)}
_KEYWORDS: dict[Role, re.Pattern[str]] = {
    role: re.compile(rf"(?:{any_language('keywords', role)})[:：,\s]*", re.I) for role in ("given", "free")
}
_BOLD_KEYWORD = re.compile(r"\*\*(given|when|then|and|but|假如|当|那么|并且)\*\*", re.I)
_STEP_OR_RESULT = f"{any_language('labels', 'step')}|{any_language('labels', 'expect')}"
# Where a new statement begins within a line: at a label, at a Gherkin keyword, or at a step's number.
_WITHIN_A_LINE = re.compile(
    rf"(?<=[。；;.]) ?(?=[*_]*(?:{_STEP_OR_RESULT})[*_]*[:：])|,\s(?=when\b)|(?<=[。；;])(?=\d+[.、)](?!\d))", re.I
)


@dataclass(frozen=True)
class Statement:
    text: str
    role: Role
    line: int


def unnumbered(text: str) -> str:
    """Return the text without the number that it begins with."""
    number = NUMBERED.match(text)
    return text[number.end() :] if number else text


def label_of(text: str) -> tuple[Role | None, str]:
    """Return the role that a label at the start gives the text, and the rest of it."""
    for role, label in _LABELS.items():
        if found := label.match(text):
            return role, text[found.end() :]
    return None, text


def is_header(cells: Sequence[str]) -> bool:
    """Return True for the row that names a table's columns, one of them its steps or its results."""
    roles = {role for role, rest in map(label_of, cells) if not rest}
    return len(cells) > 1 and bool(roles & {"step", "expect", "free"}) and max(map(len, cells)) < 40


def statements_of(texts: Iterable[tuple[int, str]], role: Role = "free") -> list[Statement]:
    """Return the statements of these paragraphs, each given with its line. A wrapped line stays with the one above.

    A label holds until the next one. But a precondition, a summary or a note on the label's own line ends there.
    """
    found: list[Statement] = []
    for first_line, text in texts:
        goes_on = False
        for line, piece in _pieces(first_line, text):
            bare = unnumbered(_BULLET.sub("", piece))
            label, rest = _marked(bare)
            if label and not (rest and label in ("given", "about", "note")):
                role = label
            if goes_on and label is None and bare == piece.strip() and not rest.startswith(("And ", "But ")):
                found[-1] = replace(found[-1], text=f"{found[-1].text}\n{rest}")
            elif rest.strip("-—/ "):
                found.append(Statement(rest, label or role, line))
            goes_on = bool(found) and bool(rest) and found[-1].role == role
    return found


def _pieces(first_line: int, text: str) -> Iterator[tuple[int, str]]:
    for line, words in enumerate(_BOLD_KEYWORD.sub(r"\1", text).replace("\u3000", " ").split("\n"), first_line):
        yield from ((line, piece.strip()) for piece in _WITHIN_A_LINE.split(words))


def _marked(text: str) -> tuple[Role | None, str]:
    for role, keyword in _KEYWORDS.items():
        if found := keyword.match(text):
            return role, text[found.end() :]
    return label_of(text)
