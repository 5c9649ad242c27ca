"""What looks like data on one screen: dates and counts, and the rows of a list of items."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.text.urls import ANY_ID
from viewtree.text.words import fold, has_figures

_BARE_COUNT = re.compile(r"\(?\d{1,4}\+?\)?")
_SEPARATOR = re.compile(r"\S\s?[·•|｜]\s?\S")
_WIDE = re.compile("[^\0-\u2e7f]")
_LONGEST_NAME = 40  # letters; a Chinese character counts as two
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)"
_TIME_SINCE = re.compile(r"\b(?:today|yesterday|tomorrow|ago|just now)\b|^now$|[今昨明]天|刚刚|(?:分钟|小时|天)前")
_DATE_OR_TIME = re.compile(
    r"\d:\d\d|\d{1,4}[./-]\d{1,2}[./-]\d{1,4}|\d\s*[年月日년월일]|\b(?:19|20)\d\d\b"
    r"|\b(?:january|february|march|april|june|july|august|september|october|november|december)\b"
    rf"|\b{_MONTH}\.? \d|\d {_MONTH}\b|^{_MONTH}$|^(?:mon|tue|wed|thu|fri|sat|sun)$"
    r"|\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b|\bgood (?:morning|afternoon|evening)\b"
    r"|(?:星期|周)[一二三四五六日天]|[一二三四五六七八九十]月|(?:早上|[上中下]午|晚上)好"
    rf"|{_TIME_SINCE.pattern}"
)


@lru_cache(maxsize=1 << 14)
def tells_time(line: str) -> bool:
    """Return True if the line has a date or a time, or a word that depends on one, so that it changes by itself."""
    return _DATE_OR_TIME.search(fold(line)) is not None


@lru_cache(maxsize=1 << 14)
def tells_age(line: str) -> bool:
    """Return True for a time that is counted from now, such as "5 minutes ago". The same item will read otherwise."""
    return _TIME_SINCE.search(fold(line)) is not None


def data_groups(screen: Screen) -> set[str]:
    """Return the groups whose rows each have a figure beside their name, or each link to an id."""
    groups: defaultdict[str, list[Control]] = defaultdict(list)
    for control in screen.controls:
        if control.kind == "button" and not control.cut and not control.tab:
            groups[control.group].append(control)
    return {group for group, rows in groups.items() if len(rows) > 1 and _look_like_data(rows)}


def is_prose(line: str) -> bool:
    """Return True for a line that is too long for the name of a control, as a headline or a post is."""
    return len(line) + len(_WIDE.findall(line)) > _LONGEST_NAME


def gives_facts(words: Sequence[str]) -> bool:
    """Return True if a row gives several facts under its name, as in "Ann Lee · 34 min". A row of a menu gives one."""
    details = words[1:]
    return has_figure(details) and (len(details) > 1 or _SEPARATOR.search(details[0]) is not None)


def has_figure(details: Iterable[str]) -> bool:
    """Return True for a date, a price or a size. A bare count is none, since menus are full of them."""
    return any(has_figures(line) and not _BARE_COUNT.fullmatch(line) for line in details)


def _look_like_data(rows: list[Control]) -> bool:
    routes = {row.route for row in rows}
    if len(routes) == 1 and ANY_ID in min(routes) and len({row.node.href for row in rows}) > 1:
        return True
    figures = sum(has_figure(row.words[1:]) for row in rows)
    return (len(rows) > 2 and figures >= 0.85 * len(rows)) or all(gives_facts(row.words) for row in rows)
