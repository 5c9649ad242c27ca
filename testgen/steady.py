"""Which part of a line of screen copy will read the same tomorrow."""

import re
from collections.abc import Iterable

from viewtree.text.words import fold

_MAX_LENGTH = 48
_SHORT_MONTH = "(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
_DATE_OR_TIME = re.compile(
    r"\d:\d\d|\d{1,4}[./-]\d{1,2}[./-]\d{1,4}|\d\s*[年月日]|\b(?:19|20)\d\d\b"
    r"|\b(?:january|february|march|april|may|june|july|august|september|october|november|december)\b"
    rf"|\b{_SHORT_MONTH}\.? \d|\d {_SHORT_MONTH}\b"
    r"|\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b|\b(?:today|yesterday|tomorrow|ago|just now)\b"
    r"|\bgood (?:morning|afternoon|evening)\b"
    r"|(?:星期|周)[一二三四五六日天]|[一二三四五六七八九十]月|[今昨明]天|刚刚|(?:分钟|小时|天)前|(?:早上|[上中下]午|晚上)好"
)
# A number with its unit, which may be a plural; and the dots that a dump leaves of an emoji.
_CHANGING = r"[(（\[]?[$€£¥￥]?\d[\d.,:/%+-]*[)）\]]?|\.\.+"
_EDGE = " \t,.:;·|/-–—()[]“”\"'，。：；、（）【】「」《》"


class ItemWords:
    """The words of items of data, which show wherever a page repeats its item."""

    def __init__(self, words: Iterable[str]) -> None:
        own = sorted({word for word in words if sum(map(str.isalpha, word)) > 1}, key=lambda word: (-len(word), word))
        patterns = [rf"(?<![A-Za-z]){re.escape(word)}(?![A-Za-z])" for word in own]
        self._pattern = re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)

    def are_in(self, line: str) -> bool:
        return self._pattern.search(line) is not None

    def is_one(self, line: str) -> bool:
        return self._pattern.fullmatch(line) is not None

    def around(self, line: str) -> list[str]:
        return self._pattern.split(line)


def tells_time(line: str) -> bool:
    return _DATE_OR_TIME.search(fold(line)) is not None


def steady_part(line: str, items: ItemWords) -> str:
    """The line itself, or its longest run without figures and items' words. Empty where too little is left."""
    if tells_time(line):
        return ""
    runs = [run for part in items.around(line) for run in re.split(_CHANGING, part)]
    if runs == [line] and len(line) <= _MAX_LENGTH:
        return line if any(map(str.isalpha, line)) else ""
    longest = max((run.strip(_EDGE) for run in runs), key=_weight)
    if len(longest) > _MAX_LENGTH:
        longest = longest[:_MAX_LENGTH].rsplit(" ", 1)[0]
    return longest if _weight(longest) >= 4 else ""


def _weight(text: str) -> int:
    """A Chinese character says about as much as two letters."""
    return sum(1 if char < "\u2e80" else 2 for char in text if char.isalpha())
