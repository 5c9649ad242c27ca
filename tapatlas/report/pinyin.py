"""Finds Chinese text by pinyin, under every reading of each character. `assets/pinyin.js` does the same in a report."""

import re
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from typing import NamedTuple

from viewtree.text.words import fold

_HAN_RANGES = "\u3400-\u9fff\uf900-\ufaff"
_HAN = re.compile(f"[{_HAN_RANGES}]")
_UNIT = re.compile(f"[{_HAN_RANGES}]|[^\\W_{_HAN_RANGES}]+")  # a Chinese character, or a word of another script
_U_UMLAUT = re.compile("[üǖǘǚǜ]")
_TONE_MARKS = str.maketrans("āáǎàēéěèīíǐìōóǒòūúǔù", "aaaaeeeeiiiioooouuuu")


class Fit(Enum):
    """How much of a text a query spells."""

    WHOLE = "whole"
    PART = "part"
    NONE = "none"


class Spelling(NamedTuple):
    """How a query fits a text, read as full syllables (`shezhi`) and read as initials (`sz`)."""

    in_full: Fit
    by_initials: Fit


def readings_of(texts: Iterable[str]) -> dict[str, list[str]]:
    """Return every reading of each Chinese character in the texts: 还 gives `hai`, `huan` and `fu`."""
    characters = sorted({character for text in texts for character in _HAN.findall(fold(text))})
    if not characters:
        return {}
    from pypinyin import Style, pinyin  # its tables are slow to load

    return {character: pinyin(character, style=Style.NORMAL, heteronym=True)[0] for character in characters}


def spelling(query: str, text: str, readings: Mapping[str, Sequence[str]]) -> Spelling:
    """Return how the query spells the text. It may mix characters and pinyin, as in `通知shezhi`."""
    units = _UNIT.findall(fold(text))
    if not any(unit in readings for unit in units):
        return Spelling(Fit.NONE, Fit.NONE)
    letters = "".join(_UNIT.findall(_U_UMLAUT.sub("v", fold(query)).translate(_TONE_MARKS)))
    in_full = [{unit, *readings.get(unit, ())} for unit in units]
    initials = [{unit, unit[0], *(reading[0] for reading in readings.get(unit, ()))} for unit in units]
    return Spelling(_fit(letters, in_full), _fit(letters, initials))


def _fit(query: str, units: Sequence[set[str]]) -> Fit:
    """Each unit is the set of ways to write one character or word."""
    if not query:
        return Fit.NONE
    typed = {0}
    for ways in units:
        typed = _after(query, typed, ways)
    if len(query) in typed:
        return Fit.WHOLE
    typed = set()
    for ways in units:
        typed.add(0)  # a part may begin at any unit
        if any(way.startswith(query[at:]) for way in ways for at in typed):
            return Fit.PART
        typed = _after(query, typed, ways)
    return Fit.NONE


def _after(query: str, typed: set[int], ways: set[str]) -> set[int]:
    """Return the places in the query that one more unit leads to, from the places in `typed`."""
    return {at + len(way) for at in typed for way in ways if query.startswith(way, at)}
