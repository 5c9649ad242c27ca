"""Finds the phrases of a vocabulary's list in a text."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from viewtree.text.words import fold

UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")  # scripts matched inside words too
STRUCK = "#"  # what `struck_from` leaves
_PUNCTUATION = re.compile(r"[^\w'&#?]+|_")
_SPACED_OUT = re.compile(r"(?<=[\u3400-\u9fff]) | (?=[\u3400-\u9fff])")
_SCRIPT_EDGE = re.compile(r"(?<=[\u3040-\ud7af])(?=[a-z])|(?<=[a-z])(?=[\u3040-\ud7af])")
_WILDCARD = re.compile(r"(\.\.\.|\*)")

Where = Literal["anywhere", "first", "last", "whole"]


class Found(NamedTuple):
    """A phrase, and the words of `plain(text)` that it matched."""

    phrase: str
    words: str


@lru_cache(maxsize=1 << 14)
def plain(text: str) -> str:
    """Return the text folded, with punctuation as spaces, and `删 除` closed up."""
    words = " ".join(_PUNCTUATION.sub(" ", fold(text).replace("ё", "е")).split())
    return words if words.isascii() else _SCRIPT_EDGE.sub(" ", _SPACED_OUT.sub("", words))


class Phrases:
    """One list. A phrase becomes a pattern only once a text has its letters, so a long list costs little."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self.phrases = frozenset(phrases)
        self._by_start: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for phrase in self.phrases:
            letters = max(map(plain, _WILDCARD.split(phrase)), key=len)
            self._by_start[letters[:3]].append((letters, phrase))
        self._starts = frozenset(self._by_start)

    def matches(self, text: str, where: Where = "anywhere") -> list[Found]:
        """Return each phrase that stands at that place in the text, the longest first."""
        words = plain(text) if where in ("anywhere", "first") else plain(text).rstrip("? ")
        if not (starts := self._starts & _pieces(words)):
            return []
        found = [
            Found(phrase, match[0])
            for start in starts
            for letters, phrase in self._by_start[start]
            if letters in words and (match := _pattern(phrase, where).search(words))
        ]
        return sorted(found, key=lambda one: (-length_of(one.phrase), one.phrase))

    def find(self, text: str, where: Where = "anywhere") -> str:
        """Return the words of the longest phrase at that place in the text, or nothing."""
        return next((found.words for found in self.matches(text, where)), "")

    def begins(self, text: str) -> str:
        return self.find(text, "first")

    def ends(self, text: str) -> str:
        return self.find(text, "last")

    def is_all_of(self, text: str) -> bool:
        return bool(self.matches(text, "whole"))

    def after(self, text: str) -> str:
        """Return what follows the longest phrase in the text, or nothing."""
        found = self.matches(text)
        return _pattern(found[0].phrase, "anywhere").split(plain(text), 1)[1].strip() if found else ""

    def struck_from(self, text: str, mark: str = STRUCK) -> str:
        """Return `plain(text)` with a mark in place of each phrase."""
        words = plain(text)
        for found in self.matches(words):
            words = _pattern(found.phrase, "anywhere").sub(f" {mark} ", words)
        return words.strip()


def length_of(phrase: str) -> int:
    """Return how many characters a phrase spells out. Of two that match, the longer says more."""
    return len(phrase) - 3 * phrase.count("...") - phrase.count("*")


@lru_cache(maxsize=1 << 10)
def _pieces(words: str) -> frozenset[str]:
    return frozenset(words[i : i + size] for size in (1, 2, 3) for i in range(len(words)))


@lru_cache(maxsize=1 << 13)
def _pattern(phrase: str, where: Where) -> re.Pattern[str]:
    tokens = _WILDCARD.split(fold(phrase).replace("ё", "е"))
    if UNSPACED.search(phrase):
        gap = ".{0,6}" if tokens[0] and tokens[-1] else ".{1,6}"
        pattern = "".join({"...": gap, "*": ""}.get(token, re.escape(plain(token))) for token in tokens)
    else:
        pattern = "".join({"...": "\0", "*": r"\w*"}.get(token) or _literal(token) for token in tokens).strip()
        pattern = pattern.replace(" \0 ", r"(?: \S+){0,3} ").replace(" \0", r"(?: \S+){1,3}")
        pattern = pattern.replace("\0 ", r"(?:\S+ ){1,3}").replace("\0", r"\w*")
        pattern = rf"(?<!\w){pattern}" + ("" if phrase.endswith("'") else r"(?!\w)")
    return re.compile("^" * (where in ("first", "whole")) + pattern + "$" * (where in ("last", "whole")))


def _literal(token: str) -> str:
    return " ".join(re.escape(word) for word in _PUNCTUATION.sub(" ", token).split(" "))
