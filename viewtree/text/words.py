"""Comparing screen copy."""

import re
import unicodedata
from functools import lru_cache

from viewtree.platforms.common import short_id

_FIGURES = re.compile(r"\d+(?:[.,:/-]\d+)*[+%]?")
_ICON_GLYPHS = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff]")
_RUNNING = re.compile(
    r"[(（\[]\s*\d+\+?\s*[)）\]]"  # a counter
    r"|\b(?:january|february|march|april|june|july|august|september|october|november|december"
    r"|jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec) 20\d\d\b"  # a month
    r"|\d+:\d\d(?::\d\d)?"  # a time
    r"|\d{1,4}[./-]\d{1,2}[./-]\d{1,4}|\d+\s*[年月日]|\b(?:19|20)\d\d\b"  # a date
)


def has_letters(text: str) -> bool:
    return any(char.isalpha() for char in text)


def has_figures(text: str) -> bool:
    return _FIGURES.search(text) is not None


@lru_cache(maxsize=1 << 14)
def lines(text: str) -> tuple[str, ...]:
    """The lines that a person could read. Icon-font glyphs, and the dots left of an emoji, are none."""
    stripped = (line.strip() for line in text.split("\n"))
    return tuple(line for line in stripped if _ICON_GLYPHS.sub("", line).strip(" .") or line == "...")


@lru_cache(maxsize=1 << 14)
def fold(text: str) -> str:
    """Without case, width or runs of space."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


@lru_cache(maxsize=1 << 14)
def without_figures(text: str) -> str:
    """Equal for texts that differ in their numbers only."""
    return _FIGURES.sub("#", without_running(text))


def without_running(text: str) -> str:
    """Without counters, times and dates. Other numbers stay: they tell `Level 1` from `Level 2`."""
    return " ".join(_RUNNING.sub(" ", fold(text)).split()) or "#" * bool(text)


def id_words(resource_id: str) -> str:
    """`com.x:id/btnDeleteAll` reads `btn delete all`."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", short_id(resource_id))
    return " ".join(re.split(r"[\W_]+", name.lower())).strip()
