"""Telling a list of data from a menu, by the pages that its rows open."""

from dataclasses import dataclass
from functools import cached_property

from viewtree.identity.template import (
    BLANK,
    Template,
    jaccard,
    same_screen,
    same_template,
    substance,
    without_groups,
    without_words,
)


@dataclass(frozen=True)
class Opened:
    """A row's own words, and the screen that it opened. `feeds` are the kinds of row that hold data elsewhere."""

    words: tuple[str, ...]
    sign: Template
    feeds: frozenset[str] = frozenset()

    @cached_property
    def echoes(self) -> bool:
        """Whether the screen repeats the row's words."""
        blanked = without_words(self.sign, self.words)
        return any(BLANK in text for text in (blanked.title, *blanked.content))

    @cached_property
    def quotes(self) -> bool:
        """Whether it does so in a text other than its title."""
        return any(BLANK in text for text in without_words(self.sign, self.words).texts)

    @property
    def lists(self) -> bool:
        """Whether it holds a list of data itself."""
        return bool(self.sign.items or self.feeds & self.sign.builds)


def one_layout(a: Opened, b: Opened, rows_like_data: bool) -> bool:
    """Whether two rows opened screens that differ only in what belongs to the row.

    Where the rows look like data, each item may have a text of its own, and a title that its row did not show.
    """
    if not rows_like_data:
        one, other = (without_words(opened.sign, a.words + b.words) for opened in (a, b))
        same_texts = jaccard(one.texts, other.texts) >= 0.75 or _fixed_controls(a) >= 3
        return same_texts and substance(one) == substance(other) and same_screen(one, other)
    if same_template(a.sign, a.words, b.sign, b.words):
        return True
    titled = (a.sign, (*a.words, a.sign.title), b.sign, (*b.words, b.sign.title))
    return _fixed_controls(a) >= 2 and same_template(*titled)


def proves_data(a: Opened, b: Opened, rows_like_data: bool, rows_suffice: bool) -> bool:
    """Terms and Privacy are one layout too, and so are Downloads and History, each with its count beside it.

    So pages with no fixed control need more: rows that look like data, and either a text that quotes the row or
    `rows_suffice`, which is the caller's word that the list is no menu.
    """
    if not one_layout(a, b, rows_like_data):
        return False
    has_control = _fixed_controls(a) > 0 or a.sign.icons == b.sign.icons > 0
    return has_control or (rows_like_data and (rows_suffice or a.quotes))


def says_little(opened: Opened) -> bool:
    """Whether pages of many kinds look like this one: mere text, or a list under a toolbar."""
    return _fixed_controls(opened) <= int(opened.lists and not opened.quotes)


def _fixed_controls(opened: Opened) -> int:
    names = substance(without_words(without_groups(opened.sign, opened.feeds), opened.words))
    return sum(name != BLANK and not name.startswith(("toggle ", "field ")) for name in names)
