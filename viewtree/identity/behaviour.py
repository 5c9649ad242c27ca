"""What taps say about identity. One tree cannot tell which of its words are data; the ways to it and from it can."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse
from typing import NamedTuple

from viewtree.data.lists import LONG_LIST, SAMPLE, ListRow, ListShape
from viewtree.data.wording import is_prose
from viewtree.identity.similarity import have_same_fields, may_be_same, shared_share, similarity
from viewtree.identity.template import FIELD, ITEM, Template
from viewtree.platforms.location import UNKNOWN
from viewtree.screen.screen import Screen
from viewtree.text.words import has_letters, without_figures, without_running

# The `doubt` with which a screen is compared to a page, by what the way there says about that page.
EXPECTED = 0.3  # a known move or Back leads there, or the input was one that stays on its page
LIKELY = 0.6  # OK or a link to its address may lead there, or another row of the same list of data opened it
UNLIKELY = 2.0  # a button that may open a page was tapped on it, or another button of the same menu opens it
SWAPPED = 12.0  # a button that works like a tab was tapped, though none is marked as selected: one line then decides

_SEVERAL_ROWS = 6
_MOST = 0.8  # of the pages that a list has opened
_MOST_WORDS = 0.75
_PATH = re.compile(rf"[/\\>›] ?{ITEM}")
_SIBLINGS = 0.7  # added to the similarity of two pages that rows of one list opened


@dataclass(frozen=True)
class Opened:
    """A page that a row opened. `template` is without the rows of its own lists of data."""

    page: str
    row: ListRow
    template: Template
    leads: frozenset[str] | None = frozenset()  # the pages that its lists open; None until they have been tried


class ItemPage(NamedTuple):
    """Pages that are one page with another item in it, oldest first, and what that says about the page."""

    pages: tuple[str, ...]
    words: tuple[str, ...]
    any_title: bool


def item_pages(shape: ListShape, opened: Sequence[Opened], rows_left: bool = True) -> list[ItemPage]:
    """Return the pages that differ only in the item that they show, of those that one list's rows have opened.

    Rows that are plainly data may open several kinds of page, so any two that are alike are one. Other rows may be
    a menu whose pages happen to share a layout, so nearly all of a sample must agree.
    """
    clusters: list[list[Opened]] = []
    for this in opened:
        alike = (c for c in clusters if any(_alike(other, this, shape) for other in c))
        if cluster := next(alike, None):
            cluster.append(this)
        else:
            clusters.append([this])
    found = []
    for cluster in (cluster for cluster in clusters if len(cluster) > 1):
        sample = shape.sample if rows_left else min(shape.sample, SAMPLE)
        agreed = len(cluster) >= sample and len(cluster) >= _MOST * len(opened)
        if shape.is_data or (agreed and _are_items(shape, cluster)):
            pages = tuple(sorted({member.page for member in cluster}))
            words = dict.fromkeys(
                word for member in cluster for word in shown_words(_own(member, cluster), member.template)
            )
            titles = dict.fromkeys(member.template.title for member in cluster)
            any_title = len(titles) > 1 or any(
                _masked(member, cluster).title != member.template.title for member in cluster
            )
            if len(pages) > 1 or words:
                found.append(ItemPage(pages, tuple(words or titles), any_title))
    return found


def shown_words(words: Sequence[str], template: Template) -> tuple[str, ...]:
    """Return those of an item's words that a screen repeats."""
    masked = ((word, template.without_words([word])) for word in words)
    return tuple(word for word, other in masked if any(ITEM in line for line in (other.title, *other.content)))


def are_namesakes(row: ListRow, group: str, other: ListRow, other_group: str) -> bool:
    """Return True for two kinds of item that have one name, as an album and a folder may. So will their pages."""
    return group != other_group and row.has_figure and other.has_figure and row.words[0] == other.words[0]


def opened_a_folder(name: str, group: str, before: Template, after: Template) -> bool:
    """Return True if the title and the kind of list have stayed, and a path now names the row that was tapped."""
    name = name.strip("/\\>› ")
    was, now = (template.without_words([name]).content for template in (before, after))
    names_it = any(_PATH.search(line) and line not in was for line in now)
    return names_it and before.title == after.title and group in before.list_layout & after.list_layout


def turned_a_tab(label: str, before: Screen, after: Screen) -> bool:
    """Return True if one of a set of buttons that stay in place has swapped both a heading and the list under it."""
    was, now = ({(c.label, c.box) for c in screen.controls if c.label} for screen in (before, after))
    stayed = {name for name, _ in was & now}
    old, new = ({without_figures(line) for line, _ in screen.texts} for screen in (before, after))
    return len(stayed) > 1 and label in stayed and was != now and bool(old - new and new - old)


def _alike(a: Opened, b: Opened, shape: ListShape) -> bool:
    if a.page == b.page:
        return True
    if not _may_lead_alike(a, b, shape):
        return False
    one, other = _masked(a, (a, b)), _masked(b, (a, b))
    if not may_be_same(one, other) or _keeps_menu(a, b) or not have_same_fields(one, other):
        return False
    if any(ITEM in line and has_letters(line) for line in one.texts & other.texts):
        # One sentence with each item's name in it was written once, so the prose beside it is the item's own.
        one, other = (replace(t, texts=frozenset(filterfalse(is_prose, t.texts))) for t in (one, other))
    if shape.is_likely_data:  # each item may have a text of its own, and a title that its row did not show
        one, other = (replace(t, title=ITEM, channels=frozenset(), texts=one.texts & other.texts) for t in (one, other))
    elif shared_share(one, other) < _MOST_WORDS:
        return False
    return similarity(one, other) + _SIBLINGS >= 0


def _may_lead_alike(a: Opened, b: Opened, shape: ListShape) -> bool:
    """Return False if the lists on two pages open different pages, or may yet turn out to."""
    trusted = shape.is_data or shape.count >= LONG_LIST or (_quotes(a) and _quotes(b))
    if (a.leads is None or b.leads is None) and not trusted:
        return False  # Albums and Artists look like two genres until their own rows have been tried
    return not (a.leads and b.leads and a.leads.isdisjoint(b.leads))


def _are_items(shape: ListShape, cluster: Sequence[Opened]) -> bool:
    """Return True if these alike pages are those of items. Pages with no control and no list look alike anyway."""
    first = _masked(cluster[0], cluster)
    if any(name != ITEM and not name.startswith(FIELD) for name in first.controls | first.row_names):
        return True
    if cluster[0].leads == frozenset() and first.shape != "dialog":
        return False
    return shape.is_likely_data or shape.count >= _SEVERAL_ROWS or any(member.template.texts for member in cluster)


def _own(opened: Opened, others: Sequence[Opened]) -> tuple[str, ...]:
    """The row's words, and on the web the parts of its path that the other rows' paths lack."""
    paths = [set(other.template.location.parts) for other in others]
    parts = set(opened.template.location.parts) - set.intersection(*paths)
    return *opened.row.words, *sorted(parts)


def _masked(opened: Opened, others: Sequence[Opened]) -> Template:
    """Each item's page may list the others, so the words of all are masked in each."""
    template = opened.template.without_words(word for other in others for word in _own(other, others))
    depths = {len(other.template.location.parts) for other in others}
    return replace(template, location=UNKNOWN) if template.location.is_address and len(depths) == 1 else template


def _quotes(opened: Opened) -> bool:
    """Return True if the page repeats the row's words in a text, or amid fixed words of its title."""
    masked = opened.template.without_words(opened.row.words[:1])
    return any(ITEM in line for line in masked.texts) or (ITEM in masked.title and has_letters(masked.title))


def _keeps_menu(*opened: Opened) -> bool:
    """Rows that stay on each page that they open are a navigation bar, and its buttons prove no template."""
    names = {without_running(word) for one in opened for word in one.row.words[:1]}
    return len(names) > 1 and all(names <= one.template.controls | one.template.row_names for one in opened)
