"""Finds dates and times in a line of any language. The names of days and months come from Babel's locale data."""

import pickle
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

_LATIN = "ca cs da de en es fi fil fr hr hu id it lt lv ms nl no pl pt ro sk sl sv sw tr vi"
_NOT_LATIN = "am ar bg bn el fa gu he hi hy ja ka kk km kn ko ml mr my ne ru sr ta te th uk ur zh zh_Hant"
_UNITS = ("second", "minute", "hour", "day", "week", "month", "year")
_SHORTEST_SURE = 5  # letters; a shorter word for a day, such as the French "hier", is another word somewhere else

_BEYOND_LATIN = re.compile("[\u0370-\u1dff\u2e80-\ud7af]")
_UNSPACED = re.compile("[\u0e00-\u17ff\u2e80-\ud7af]")
_WORD = re.compile("[^\\W\\d_](?:[^\\W\\d_]|[\u0300-\u036f\u0900-\u0dff-])*")
_NUMBER = re.compile(r"\d+")
_BESIDE_NUMBER = re.compile(r"\d\W{0,2}(?:de |of )?([^\s\d.,]+)|([^\s\d.,]+)\.? (?=\d)")
_IN_FIGURES = r"\d+:\d\d(?::\d\d)?|\d{1,4}[./-]\d{1,2}[./-]\d{1,4}|\d+\s*[年月日년월일]"
_DATE = re.compile(rf"{_IN_FIGURES}|(?:(?P<word>\b[^\W\d_]+) )?\b(?:19|20)\d\d\b")
# What the locale data lacks: a time since now that has no figure, and a greeting that follows the clock.
_AGE_IN_WORDS = re.compile(r"\w ago\b|\bjust now\b|刚刚")
_GREETING = re.compile(r"\bgood (?:morning|afternoon|evening)\b|(?:早上|[上中下]午|晚上)好")


@lru_cache(maxsize=1 << 14)
def has_date(line: str) -> bool:
    """Return True if a folded line has a date or a time, or a word that depends on one."""
    if _DATE.search(line) or _GREETING.search(line) or has_age(line):
        return True
    names = _names_for(line)
    beside_numbers = {word for pair in _BESIDE_NUMBER.findall(line) for word in pair}
    if line in names.alone or not beside_numbers.isdisjoint(names.months):
        return True
    return names.weekdays.are_in(line)


@lru_cache(maxsize=1 << 14)
def has_age(line: str) -> bool:
    """Return True if a folded line has a time that is counted from now, such as "5 minutes ago" or "gestern"."""
    names = _names_for(line)
    if line in names.moments or _AGE_IN_WORDS.search(line) or names.near_days.are_in(line):
        return True
    masked = _NUMBER.sub("{0}", line)
    return masked != line and any(form in masked.replace(" ", "") for form in names.ages)


def without_dates(line: str) -> str:
    """Return a folded line with a space in place of each date or time that has figures."""

    def blank(found: re.Match[str]) -> str:
        word = found["word"]
        return f"{word} " if word and word not in _names_for(line).months else " "

    return _DATE.sub(blank, line)


class _Words:
    """Some words, to be found in a line. A short one counts only beside a figure."""

    def __init__(self, words: Iterable[str]) -> None:
        self.all = frozenset(words)
        spaced = {word for word in self.all if _WORD.fullmatch(word) and not _UNSPACED.search(word)}
        self._spaced = frozenset(spaced)
        self._sure = frozenset(word for word in spaced if len(word) >= _SHORTEST_SURE or _BEYOND_LATIN.search(word))
        phrases = (rf"\b{re.escape(word)}\b" for word in self.all - spaced if not _UNSPACED.search(word))
        unspaced = (re.escape(word) for word in self.all if len(word) > 1 and _UNSPACED.search(word))
        self._others = re.compile("|".join(sorted([*phrases, *unspaced])) or "(?!)")

    def are_in(self, line: str) -> bool:
        words = self._spaced if _NUMBER.search(line) else self._sure
        return not words.isdisjoint(_WORD.findall(line)) or self._others.search(line) is not None


class _Names:
    """What some languages call days, months and times since now, folded."""

    def __init__(self, codes: str) -> None:
        self._locales = [_read_locale(code) for code in codes.split()]

    @cached_property
    def months(self) -> frozenset[str]:
        return frozenset(self._names("months", "wide") | self._names("months", "abbreviated"))

    @cached_property
    def weekdays(self) -> _Words:
        short = {name for name in self._names("days", "abbreviated") if _UNSPACED.search(name)}
        return _Words(self._names("days", "wide") | short)

    @cached_property
    def near_days(self) -> _Words:
        """Yesterday, today and tomorrow."""
        days = (forms.get("relative", {}) for forms in self._fields("day"))
        return _Words(names[offset].casefold() for names in days for offset in (-1, 0, 1) if offset in names)

    @cached_property
    def moments(self) -> frozenset[str]:
        """The words that count from now if they are all of a line: those for now, and for the near days."""
        now = (name for forms in self._fields("second") for name in forms.get("relative", {}).values())
        return self.near_days.all.union(map(str.casefold, now))

    @cached_property
    def alone(self) -> frozenset[str]:
        """The words that are a date if they are all of a line. Most abbreviations are plain words somewhere."""
        english = (_read_locale("en")[kind]["format"]["abbreviated"].values() for kind in ("months", "days"))
        short = {name.casefold() for names in english for name in names}
        return frozenset(self._names("months", "wide") | self.weekdays.all | short)

    @cached_property
    def ages(self) -> frozenset[str]:
        """Forms such as `{0}daysago`, without their spaces."""
        past = (forms.get("past", {}) for unit in _UNITS for forms in self._fields(unit, f"{unit}-short"))
        spelt = {"".join(form.casefold().split()).rstrip(".") for forms in past for form in forms.values()}
        return frozenset(form for form in spelt if "{0}" in form and not form.startswith("-"))

    def _names(self, kind: str, width: str) -> set[str]:
        contexts = (context for locale in self._locales for context in locale[kind].values())
        tables = (context.get(width) for context in contexts)
        names = (name for table in tables if isinstance(table, dict) for name in table.values())
        return {name.casefold().rstrip(".") for name in names if not name.isdigit()}

    def _fields(self, *units: str) -> Iterator[Mapping[str, Any]]:
        for locale in self._locales:
            yield from (locale["date_fields"][unit] for unit in units if unit in locale["date_fields"])


def _names_for(line: str) -> _Names:
    return _names(not line.isascii() and _BEYOND_LATIN.search(line) is not None)


@cache
def _names(beyond_latin: bool) -> _Names:
    return _Names(f"en {_NOT_LATIN}" if beyond_latin else _LATIN)


@cache
def _read_locale(code: str) -> Mapping[str, Any]:
    """Return the calendar's part of one of Babel's files. `babel.Locale` would keep all of each, a megabyte apiece."""
    from babel.localedata import resolve_locale_filename

    with Path(resolve_locale_filename(code)).open("rb") as file:
        locale = pickle.load(file)
    return {key: locale[key] for key in ("months", "days", "date_fields")}
