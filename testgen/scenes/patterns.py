"""The notation of the step patterns in `languages/`, and the matching of one pattern against a text."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

_PIECE = re.compile(r"<\w+>|\{\w+\}|[()\[\]|]|[^\s()\[\]|]+")
_SPACE = re.compile(r"\s*")


class Filled(NamedTuple):
    """A slot of a pattern, with the words that filled it."""

    slot: str
    words: str
    quoted: bool = False
    is_known: bool = True  # False for unquoted words that the app does not have


Match = tuple[int, tuple[Filled, ...]]  # where it ends, and its slots in order
Filler = Callable[[str, int], Iterator[tuple[int, Filled]]]  # each way to fill a slot at a position, with its end


@dataclass(frozen=True, eq=False)
class Pattern:
    """A choice between sequences. A sequence's string is a word, a `<phrase>` or a `{slot}`."""

    choices: tuple[tuple["Pattern | str", ...], ...]


@dataclass(frozen=True)
class StepPattern:
    """One kind of clause, as one language words it."""

    section: str  # given, steps, results or alone
    kind: str
    example: str
    pattern: Pattern


@dataclass(frozen=True, eq=False)
class StepLanguage:
    """One file of `languages/`. `table` has its other entries as they are written."""

    phrases: Mapping[str, Pattern]
    steps: tuple[StepPattern, ...]
    table: Mapping[str, Any]

    def inside(self, part: Pattern | str) -> Pattern | None:
        """Return the pattern that a part stands for. None for a word or a slot."""
        return part if isinstance(part, Pattern) else self.phrases[part[1:-1]] if part[0] == "<" else None

    def words_of(self, pattern: Pattern) -> set[str]:
        """Return each word that the pattern can match, through its phrases too."""
        seen: set[Pattern | str] = set()
        waiting: list[Pattern | str] = [pattern]
        for part in waiting:
            inner = self.inside(part)
            waiting += {own for sequence in inner.choices for own in sequence} - seen if inner else ()
            seen.update(waiting)
        return {part for part in seen if isinstance(part, str) and part.isalpha()}


@cache
def languages() -> tuple[StepLanguage, ...]:
    found = sorted(files("testgen.scenes").joinpath("languages").iterdir(), key=lambda file: file.name)
    return tuple(_language(tomllib.loads(file.read_text("utf-8"))) for file in found)


def any_language(section: str, key: str) -> str:
    """Return one regular expression for this entry of every language that has it."""
    return "|".join(filter(None, (language.table[section].get(key) for language in languages())))


def _language(table: Mapping[str, Any]) -> StepLanguage:
    phrases = {name: parse(text) for name, text in (table["phrases"] | {"joiner": table["joiner"]}).items()}
    steps = tuple(
        StepPattern(section, kind, entry["example"], parse("|".join(entry["patterns"])))
        for section in ("given", "steps", "results", "alone")
        for kind, entry in table[section].items()
    )
    return StepLanguage(phrases, steps, table)


def parse(notation: str) -> Pattern:
    return _choice(iter(_PIECE.findall(notation.lower())))


def _choice(pieces: Iterator[str]) -> Pattern:
    """Read pieces up to the bracket that closes this choice."""
    choices: list[list[Pattern | str]] = [[]]
    for piece in pieces:
        if piece == "|":
            choices.append([])
        elif piece in ("(", "["):
            choices[-1].append(_choice(pieces))
        elif piece in (")", "]"):
            choices += [[]] if piece == "]" else []
            break
        else:
            choices[-1].append(piece)
    return Pattern(tuple(map(tuple, choices)))


@cache
def _needed_words(pattern: Pattern, language: StepLanguage) -> frozenset[str]:
    """Return words of which a text must have one for the pattern to match. An empty one is in every text."""
    needed: set[str] = set()
    for sequence in pattern.choices:
        options = [frozenset([""])]
        for part in sequence:
            inner = language.inside(part)
            if isinstance(part, str) and inner is None:
                options.append(frozenset([part if part.isalpha() else ""]))
            elif inner and () not in inner.choices:  # what is optional needs nothing, and may refer to itself
                options.append(_needed_words(inner, language))
        needed |= max(options, key=lambda words: min(map(len, words)))
    return frozenset(needed)


class Matcher:
    """Finds every way in which a pattern matches one text from a position. Case and spacing do not count."""

    def __init__(self, text: str, language: StepLanguage, fill: Filler) -> None:
        # Each character stays one, so that a position is the same in both spellings.
        self._text = "".join(char.lower()[0] for char in text).replace("’", "'")
        self._phrases, self._fill = language.phrases, fill
        may_match = (
            s for s in language.steps if any(word in self._text for word in _needed_words(s.pattern, language))
        )
        self.steps = list(may_match)  # most patterns need a word that the text lacks
        self._known: dict[tuple[Pattern | str, int], list[Match]] = {}

    def matches(self, part: Pattern | str, start: int) -> list[Match]:
        if (part, start) not in self._known:
            self._known[part, start] = list(dict.fromkeys(self._match(part, start)))
        return self._known[part, start]

    def _match(self, part: Pattern | str, start: int) -> Iterator[Match]:
        if isinstance(part, Pattern):
            for sequence in part.choices:
                yield from self._sequence(sequence, start)
            return
        start = after_space(self._text, start)
        if part[0] == "<":
            yield from self.matches(self._phrases[part[1:-1]], start)
        elif part[0] == "{":
            yield from ((end, (filled,)) for end, filled in self._fill(part[1:-1], start))
        elif self._text.startswith(part, start) and is_word_end(self._text, start + len(part)):
            yield start + len(part), ()

    def _sequence(self, parts: tuple[Pattern | str, ...], start: int) -> list[Match]:
        found: list[Match] = [(start, ())]
        for part in parts:
            found = [(end, (*slots, *more)) for at, slots in found for end, more in self.matches(part, at)]
            if not found:
                break
        return found


def after_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def is_word_end(text: str, position: int) -> bool:
    """Return False inside a word of Latin letters or figures. Chinese has no spaces, so a word may end anywhere."""
    return re.fullmatch("[A-Za-z0-9]{2}", text[position - 1 : position + 1]) is None
