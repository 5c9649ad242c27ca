"""The one way in which words on a screen are compared."""

import re
import unicodedata
from functools import lru_cache

from viewtree.platforms.common import short_id
from viewtree.text.dates import without_dates

_FIGURES = re.compile(r"\d+(?:[.,:/-]\d+)*[+%]?")
_ICON_GLYPHS = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff]")
_NOT_DRAWN = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff]"
)
_COUNTER = re.compile(r"[(（\[]\s*\d+\+?\s*[)）\]]")
# A break with a space beside it was put into a caption to wrap it, whereas a title and its subtitle have none.
_WRAP = re.compile(r"(?<=\S)(?: \n ?|\n )(?=\S)")
_CAPTION = 40  # characters
# What a screen reader is told of a tab's place: ", 1 of 5", "Tab 1 of 5", "第 1 个标签，共 5 个".
_PLACE_IN_BAR = re.compile(
    r"(?i)(?:, (?:tab,? )?|\ntab )\d{1,2} of \d{1,2}$|[,，\n] ?第 ?\d+ ?[个個].{0,3}，共 ?\d+ ?[个個]$"
)


def has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def has_figures(text: str) -> bool:
    return _FIGURES.search(text) is not None


@lru_cache(maxsize=1 << 14)
def lines(text: str) -> tuple[str, ...]:
    """Return the lines that a person reads in a node's text.

    A wrapped caption is one line. Icon-font glyphs, a tab's place in its bar, and the dots that a dump leaves of an
    emoji are left out.
    """
    text = _PLACE_IN_BAR.sub("", text)
    if len(text) <= _CAPTION:
        text = _WRAP.sub(" ", text)
    stripped = (_without_glyphs(line) for line in text.split("\n"))
    return tuple(line for line in stripped if as_read(line).strip(" .") or line == "...")


def _without_glyphs(line: str) -> str:
    """Return the line without its icon-font glyphs, and without the commas that joined them to its words."""
    parts = _ICON_GLYPHS.split(line)
    if len(parts) == 1:
        return line.strip()
    return " ".join(filter(None, (part.strip().strip(",").strip() for part in parts)))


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
    folded = fold(text)
    if not has_figures(folded):
        return folded
    return " ".join(without_dates(_COUNTER.sub(" ", folded)).split()) or "#"


def id_words(resource_id: str) -> str:
    """Return the words of an id: `com.x:id/btnDeleteAll` gives `btn delete all`."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", short_id(resource_id))
    return " ".join(re.split(r"[\W_]+", name.lower())).strip()
