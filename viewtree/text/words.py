"""The one way in which words on a screen are compared."""

import re
import unicodedata
from functools import lru_cache

from viewtree.platforms.common import short_id

_FIGURES = re.compile(r"\d+(?:[.,:/-]\d+)*[+%]?")
_ICON_GLYPHS = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff]")
_NOT_DRAWN = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff]"
)
_RUNNING = re.compile(
    r"[(（\[]\s*\d+\+?\s*[)）\]]"  # a counter
    r"|\b(?:january|february|march|april|june|july|august|september|october|november|december"
    r"|jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec) 20\d\d\b"  # a month
    r"|\d+:\d\d(?::\d\d)?"  # a time
    r"|\d{1,4}[./-]\d{1,2}[./-]\d{1,4}|\d+\s*[年月日]|\b(?:19|20)\d\d\b"  # a date
)


def has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def has_figures(text: str) -> bool:
    return _FIGURES.search(text) is not None


@lru_cache(maxsize=1 << 14)
def lines(text: str) -> tuple[str, ...]:
    """Return the lines that can be read: not icon-font glyphs, nor the dots that a dump leaves of an emoji."""
    stripped = (line.strip() for line in text.split("\n"))
    return tuple(line for line in stripped if _ICON_GLYPHS.sub("", as_read(line)).strip(" .") or line == "...")


@lru_cache(maxsize=1 << 14)
def as_read(text: str) -> str:
    """Return the text as a person reads it, case kept. Whatever compares words compares this, or its `fold`.

    Characters that are not drawn (zero-width ones, soft hyphens, direction marks) are dropped, full-width forms and
    curly apostrophes become plain, and each run of white space becomes one space.
    """
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _NOT_DRAWN.sub("", text)).replace("’", "'")
    return " ".join(text.split())


@lru_cache(maxsize=1 << 14)
def fold(text: str) -> str:
    """Return `as_read(text)` without case."""
    return as_read(text).casefold()


@lru_cache(maxsize=1 << 14)
def without_figures(text: str) -> str:
    """Return a form that is equal for texts that differ in their numbers only."""
    return _FIGURES.sub("#", without_running(text))


def without_running(text: str) -> str:
    """Return the text without counters, times and dates. Other numbers stay: they tell `Level 1` from `Level 2`."""
    return " ".join(_RUNNING.sub(" ", fold(text)).split()) or "#" * bool(text)


def id_words(resource_id: str) -> str:
    """Return the words of an id: `com.x:id/btnDeleteAll` gives `btn delete all`."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", short_id(resource_id))
    return " ".join(re.split(r"[\W_]+", name.lower())).strip()
