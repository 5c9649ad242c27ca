"""Which known page is this screen? The crawler, the converter, the executor and diff all ask here."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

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

_MAX_LOOKS = 60
_CROWD = 64  # pages with one title, or with none
_FEW = 8


@dataclass
class Looks:
    """All the ways in which one page has looked, and which parts of it are data."""

    first: Template
    seen: list[Template] = field(default_factory=list)
    data_groups: set[str] = field(default_factory=set)
    data_words: set[str] = field(default_factory=set)
    any_title: bool = False


class PageIndex:
    """A signature with an empty activity matches pages of any activity."""

    def __init__(self) -> None:
        self.looks: dict[str, Looks] = {}
        self.feeds: set[str] = set()  # the kinds of row that hold data on some page
        self._by_title: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._any_title: dict[str, None] = {}
        self._by_words: defaultdict[str, list[str]] = defaultdict(list)  # the first few pages that showed them

    def add(self, page: str, sign: Template) -> None:
        """The first look of a page should be its unscrolled one."""
        looks = self.looks.setdefault(page, Looks(sign))
        if sign not in looks.seen:
            looks.seen.append(sign)
            if len(looks.seen) > _MAX_LOOKS:
                del looks.seen[_MAX_LOOKS // 2]
            self._by_title[sign.title][page] = None
            for words in sign.content:
                if len(pages := self._by_words[words]) < _FEW and page not in pages:
                    pages.append(page)

    @property
    def pages(self) -> list[str]:
        return list(self.looks)

    def first(self, page: str) -> Template:
        """Return the template of the page's first, unscrolled tree."""
        return self.looks[page].first

    def learn_list(self, page: str, group: str) -> None:
        self.looks[page].data_groups.add(group)
        self.feeds.add(group)

    def learn_data_page(self, page: str, words: Iterable[str], any_title: bool) -> None:
        looks = self.looks[page]
        looks.data_words.update(words)
        if any_title:
            looks.any_title = True
            self._any_title[page] = None

    def merge(self, page: str, into: str) -> None:
        gone = self.looks.pop(page)
        for sign in gone.seen:
            self.add(into, sign)
        self.looks[into].data_groups |= gone.data_groups
        self.learn_data_page(into, gone.data_words, gone.any_title)

    def recognise(self, sign: Template) -> str | None:
        """The page that it is. Of several, the one that shares most with it; then the oldest."""
        return max(self.matches(sign), key=lambda page: self.overlap(page, sign), default=None)

    def matches(self, sign: Template, item: Iterable[str] = ()) -> list[str]:
        """A page that has shown this very title goes before one that takes any. `item` is data that it may show."""
        titled = [page for page in self._namesakes(sign) if page in self.looks and self._seen_as(page, sign, item)]
        return titled or [page for page in self._any_title if page in self.looks and self.fills(page, sign)]

    def fits(self, sign: Template) -> dict[str, float]:
        """Return the pages that the screen could be in this or a later release, best first, each with its score."""
        from viewtree.identity.recognition import Recogniser

        return Recogniser(self).fits(sign)

    def is_page(self, page: str, sign: Template) -> bool:
        """Return True if the screen is that page, and no other page fits it clearly better."""
        from viewtree.identity.recognition import Recogniser

        return Recogniser(self).is_page(page, sign)

    def accepts(self, page: str, sign: Template) -> bool:
        return self._seen_as(page, sign) or (self.looks[page].any_title and self.fills(page, sign))

    def overlap(self, page: str, sign: Template) -> float:
        """From 0 to 1: how much of its content is that of the page's nearest look, data aside."""
        return max(jaccard(known.content, other.content) for known, other in self._pairs(page, sign))

    def fills(self, page: str, sign: Template) -> bool:
        """Whether the screen is this page of data, filled with an item that has not been seen."""
        looks = self.looks[page]
        known, other = (without_groups(s, looks.data_groups) for s in _comparable(looks.first, sign))
        if (known.shape, known.tabs) != (other.shape, other.tabs):
            return False
        template = without_words(known, looks.data_words).title
        parts = template.split(BLANK) if BLANK in template else ["", ""]
        item = re.fullmatch("(.+)".join(map(re.escape, parts[:2])) + ".*" * (len(parts) > 2), other.title)
        if item is None:
            return False
        # Each item's page may list the others, so the words of all are blanked in both.
        words = {*looks.data_words, *item.groups(), *([] if BLANK in template else [known.title])}
        known, other = without_words(known, words), without_words(other, words)
        own = substance(known)
        if known.activity != other.activity:  # one fragment can live in several activities, but a path is one page's
            if not own or known.activity.startswith("/") or known.content != other.content:
                return False
            other = replace(other, activity=known.activity)
        # Two pages that list the same items are not thereby one page.
        bare = without_groups(known, self.feeds), without_groups(other, self.feeds)
        if not same_template(known, (), other, ()) or jaccard(*map(substance, bare)) < 0.75:
            return False
        # With any title allowed, something else must show that it is this page.
        same_texts = bool(known.texts) and jaccard(known.texts, other.texts) >= 0.75
        return same_texts or len(own) > 1 or (bool(own) and (any(parts) or known.content == other.content))

    def _namesakes(self, sign: Template) -> Iterable[str]:
        """The pages with this title. Of a crowd, the few that share most words with it, or a large map takes hours."""
        pages = self._by_title.get(sign.title, {})
        if len(pages) <= _CROWD:
            return pages
        shared = Counter(
            page for words in sorted(sign.content) for page in self._by_words.get(words, ()) if page in pages
        )
        return [page for page, _ in shared.most_common(_FEW)] if shared else islice(pages, _FEW)

    def _seen_as(self, page: str, sign: Template, item: Iterable[str] = ()) -> bool:
        words = self.looks[page].data_words
        words = words and words.union(item)
        return any(
            same_screen(known, other)
            or (bool(words) and same_screen(*(without_words(s, words) for s in (known, other))))
            for known, other in self._pairs(page, sign)
            if known.title == other.title
        )

    def _pairs(self, page: str, sign: Template) -> Iterator[tuple[Template, Template]]:
        looks = self.looks[page]
        other = without_groups(sign, looks.data_groups)
        for known in looks.seen:
            yield _comparable(without_groups(known, looks.data_groups), other)


def _comparable(known: Template, other: Template) -> tuple[Template, Template]:
    if known.activity and other.activity:
        return known, other
    return replace(known, activity=""), replace(other, activity="")
