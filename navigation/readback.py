"""Did a field take what was typed? Android reports success either way."""

import re

from viewtree.screen.controls import Control
from viewtree.screen.forms import fields
from viewtree.screen.same_control import find_again, refs_of
from viewtree.screen.screen import Screen
from viewtree.text.rewording import as_dumped
from viewtree.text.words import fold

_NUMBER = re.compile(r"(?P<sign>[-−])?[^\w.,+(-]*(?P<digits>[.,]?\d[\d.,' ]*)[^\w.,]*")
_SEPARATORS = re.compile(r"\s|[()]|(?<=\w)-(?=\w)|(?<=\d)[/:](?=\d)")
_DOTTED = re.compile(r"\d+(?:\.\d+){2,}")  # a date or a phone number, whose dots are no decimal points


def same_field(field: Control, before: Screen, after: Screen) -> Control | None:
    """Return the field as the later screen has it, or None if it is gone."""
    was, now = fields(before), fields(after)
    # A field with no id and no hint is known by its text, which has just changed; its place among the fields has not.
    if len(now) == len(was) and field in was:
        return now[was.index(field)]
    return find_again(refs_of([field])[0], now)


def took_text(field: Control, before: Screen, after: Screen, text: str) -> bool:
    """Return True if the field holds the text afterwards. A password field cannot be read, and is believed."""
    found = same_field(field, before, after)
    if found is None:
        return not fields(after) or after.title != before.title  # a code field can move on by itself when it is full
    if found.password:
        return True
    if not text:
        return found.node.text in ("", found.node.hint) or found.node.text != field.node.text
    return reads_as(text, found.node.text) and (any(map(str.isalnum, text)) or found.node.text != field.node.text)


def reads_as(typed: str, shown: str) -> bool:
    """Return True if a field that shows `shown` holds the value `typed`, in its own format.

    A field may change case, add punctuation, and regroup digits. It may not change a number or drop a symbol.
    """
    typed, shown = (fold(as_dumped(text)) for text in (typed, shown))
    if typed == shown:
        return True
    if (number := _NUMBER.fullmatch(typed)) and (other := _NUMBER.fullmatch(shown)):
        return _values(number)[0] in _values(other)
    if [char for char in typed if char.isalnum()] != [char for char in shown if char.isalnum()]:
        return False
    rest = iter(shown)
    return all(char in rest for char in _SEPARATORS.sub("", _DOTTED.sub("", typed)))


def _values(number: re.Match[str]) -> list[tuple[str, str, str]]:
    """The sign, whole part and fraction that a written number can mean, likeliest first: `1,250` can mean two."""
    sign = "-" if number["sign"] else ""
    digits = re.sub("[ ']", "", number["digits"])
    whole = (sign, re.sub(r"\D", "", digits), "")
    last = re.fullmatch(r"(.*)([.,])(\d*)", digits)
    if last is None or last[2] in last[1]:
        return [whole]
    decimal = (sign, re.sub(r"\D", "", last[1]) or "0", last[3].rstrip("0"))
    if len(last[3]) != 3:
        return [decimal]
    return [decimal, whole] if last[2] == "." else [whole, decimal]
