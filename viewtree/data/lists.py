"""Whether a set of like controls is a list of items or a menu, by what its rows show."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote_plus

from viewtree.data.wording import is_prose
from viewtree.screen.controls import Control
from viewtree.text.urls import ANY_ID
from viewtree.text.words import has_figures, id_words

LONG_LIST = 12
SAMPLE = 3  # rows
_MOST = 0.75
_BARE_COUNT = re.compile(r"\(?\d{1,4}\+?\)?")
_SEPARATOR = re.compile(r"\S\s?[·•|｜]\s?\S")
_ADDRESS_MARKS = re.compile(r"([/?&=#])")
_ID_PARAMETER = re.compile(r"(?i)[?&](?:\w*_)?(?:id|pk)(?:_\w*)?=\d")
# What programmers call the parts of a record. Ids are English whatever the app's language.
_RECORD_PARTS = re.compile(
    r"\b(?:artist|author|sender|album|duration|avatar|cover|thumb\w*|snippet|timestamp|publisher"
    r"|article|story|headline|episode|song|track)\b"
)


class ListRow(NamedTuple):
    """What a row shows. `is_record` is True if its source or the ids of its parts say that it is one."""

    words: tuple[str, ...]
    route: str = ""
    is_record: bool = False

    @classmethod
    def of(cls, control: Control) -> "ListRow":
        parts = control.node.walk()
        is_record = any(node.from_reply or (node.own_id and _names_a_record(node.own_id)) for node in parts)
        return cls(control.words, control.route, is_record)

    @property
    def has_figure(self) -> bool:
        """True for a date, a price or a size under its name. A bare count is none, since menus are full of them."""
        return any(has_figures(line) and not _BARE_COUNT.fullmatch(line) for line in self.words[1:])

    @property
    def is_item(self) -> bool:
        """True if it is known as a record, links to an id, reads like a headline, or gives several facts."""
        if self.is_record or ANY_ID in self.route or any(map(is_prose, self.words[:1])):
            return True
        return self.has_figure and (len(self.words) > 2 or _SEPARATOR.search(self.words[1]) is not None)


@dataclass(frozen=True)
class ListShape:
    """How much a list looks like data before any of its rows is tried."""

    count: int
    is_likely_data: bool  # most rows are items or have a figure, as those of some menus have too
    is_data: bool  # most rows are items

    @classmethod
    def of(cls, rows: Sequence[ListRow]) -> "ListShape":
        routes = Counter(row.route for row in rows)
        # Links that have an id but each go to a route of their own are one item's menu, and no list of items.
        rows = [row._replace(route="") if routes[row.route] == 1 else row for row in rows]
        most = max(_MOST * len(rows), 2)
        is_data = sum(row.is_item for row in rows) >= most
        have_figures = sum(row.has_figure for row in rows) >= max(most, SAMPLE)
        return cls(len(rows), is_data or have_figures, is_data)

    @property
    def sample(self) -> int:
        """How many rows must open one page before the others are taken to do the same."""
        if self.is_likely_data:
            return 2
        return SAMPLE if self.count >= LONG_LIST else max(self.count, SAMPLE)


def links_to_items(links: Sequence[Control]) -> Iterator[Control]:
    """Yield those of some like links whose addresses name an item: by an id, or by the link's own words."""
    differing: defaultdict[tuple[str, ...], dict[Control, str]] = defaultdict(dict)
    for link in links:
        address = unquote_plus(link.node.href).rstrip("/")
        if _ID_PARAMETER.search(address) or (link.label and address.endswith((f"/{link.label}", f":{link.label}"))):
            yield link
        parts = _ADDRESS_MARKS.split(address)
        for place, part in enumerate(parts):
            if part and (part.isdigit() or part == link.label):
                differing[(*parts[:place], "", *parts[place + 1 :])][link] = part
    for alike in differing.values():
        if len(set(alike.values())) > 1:
            yield from alike


@lru_cache(maxsize=1 << 12)
def _names_a_record(own_id: str) -> bool:
    return _RECORD_PARTS.search(id_words(own_id)) is not None
