"""What the shape of a line's words says: the weakest evidence of data, and the only kind that needs no tree."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from viewtree.text.dates import has_age, has_date
from viewtree.text.phrases import plain
from viewtree.text.vocabulary import Vocabulary
from viewtree.text.words import as_read, fold, has_figures, has_letters

_FIGURE = re.compile(
    r"[\w.+-]*@\w[\w.-]*|https?://\S+"  # an address or a handle
    r"|\b(?=[a-f-]*\d)[\da-f][\da-f-]{6,}\b"  # a hash or a UUID
    r"|[(（\[]?[$€£¥￥#]?\d[\d.,:/%+-]*[)）\]]?"  # a number with its signs
    r"|\.\.+"  # what a dump leaves of an emoji
)
_CAPTIONED = re.compile(r"([^:：]{2,30})(?:: |：)\s*\S")
_HAN, _KANA = re.compile("[\u3400-\u9fff]"), re.compile("[\u3040-\u30ff]")  # these put no space between words
_EDGE = " \t,.:;·|/-–—›()[]“”\"'，。：；、（）【】「」《》"
_LETTERS = re.compile(r"[^\W\d_]+")
_MIN_LETTERS = 4
_MAX_WORDS, _MAX_CHARACTERS = 8, 70  # of a name


def tells_time(line: str) -> bool:
    """Return True if the line has a date or a time, or a word that depends on one, so that it changes by itself."""
    return has_date(fold(line))


def is_date(line: str) -> bool:
    """Return True for a line that is a date and nothing else, such as "Mon Feb 06"."""
    return has_figures(line) and tells_time(line) and all(map(has_date, _LETTERS.findall(fold(line))))


def tells_age(line: str) -> bool:
    """Return True for a time that is counted from now, such as "5 minutes ago". The same item will read otherwise."""
    return has_age(fold(line))


@lru_cache(maxsize=1 << 14)
def is_prose(line: str) -> bool:
    """Return True for a line that is too long for the name of a control, as a headline or a post is."""
    words = len(as_read(line).split()) + len(_HAN.findall(line)) / 2 + len(_KANA.findall(line)) / 3
    return words > _MAX_WORDS or len(line) > _MAX_CHARACTERS


def tells_of_absence(line: str, vocabulary: Vocabulary) -> bool:
    """Return True for a line such as "No due date", which goes when the data comes."""
    found = vocabulary["absence_first"].begins(line) or vocabulary["absence_last"].ends(line)
    return bool(found) and found != plain(line) and not vocabulary.is_plain_answer(line)


def caption_in(line: str) -> str:
    """Return "Author" for "Author: ken". Empty for a line that is not a caption and a short value."""
    found = _CAPTIONED.match(line)
    return found[1].strip() if found and not is_prose(line) else ""


def value_in(line: str) -> str:
    """Return "ken" for "Author: ken". Empty for a line that is not a caption and a short value."""
    caption = caption_in(line)
    return line.partition(caption)[2].lstrip(" :：") if caption else ""


class ItemWords:
    """The words of items of data, which show wherever a page repeats its item."""

    def __init__(self, words: Iterable[str] = ()) -> None:
        own = sorted({word for word in words if sum(map(str.isalpha, word)) > 1}, key=lambda word: (-len(word), word))
        patterns = [rf"(?<![A-Za-z]){re.escape(word)}(?![A-Za-z])" for word in own]
        self._pattern = re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)

    def are_in(self, line: str) -> bool:
        return self._pattern.search(line) is not None

    def around(self, line: str) -> list[str]:
        return self._pattern.split(line)


NO_ITEM = ItemWords()


def fixed_runs(line: str, items: ItemWords = NO_ITEM) -> list[str]:
    """Return the runs of words that lie between a line's figures and its items' words."""
    runs = (run.strip(_EDGE) for part in items.around(line) for run in _FIGURE.split(part))
    return [run for run in runs if has_letters(run)]


def without_numbered(words: Iterable[str]) -> set[str]:
    """Return the words of some items, less those like "Issue 5" and "Issue 8", in which only the number is data."""
    stems = {word: fixed_runs(word)[:1] if has_figures(word) else [] for word in words}
    counts = Counter(stem for own in stems.values() for stem in own)
    return {word for word, own in stems.items() if not own or counts[own[0]] < 2}


def fixed_part(line: str, items: ItemWords = NO_ITEM) -> str:
    """Return the line, or its longest run without figures and items' words. Empty where too little is left."""
    if tells_time(line) or not has_letters(line):
        return ""
    if not items.are_in(line):
        if not _FIGURE.search(line):
            return line
        if is_prose(line):
            return ""
    longest = max(fixed_runs(line, items), key=_letters, default="")
    return longest if _letters(longest) >= _MIN_LETTERS else ""


def _letters(text: str) -> int:
    """Return how much the text says, in letters. A Chinese character counts as two."""
    return sum(1 if char < "\u2e80" else 2 for char in text if char.isalpha())
