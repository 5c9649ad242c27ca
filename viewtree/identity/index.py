"""Which known page is this screen? The crawler, the converter, the executor and `diff` all ask here."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice

from viewtree.identity.similarity import WEIGHTS, in_old_words, may_be_same, similarity
from viewtree.identity.template import ITEM, Template
from viewtree.platforms.known import location_of
from viewtree.platforms.location import UNKNOWN, PageLocation

_MAX_TEMPLATES = 40  # of one page
_MAX_CANDIDATES = 12
_RARE = 8  # a word or an id is looked up in the first few pages that showed it
_RELEASE_DOUBT = 0.7  # a release drops and adds things, so differences count for less
_TIE = 0.1


@dataclass
class PageTemplates:
    """The ways in which one page has looked, and which parts of it are known to be data."""

    seen: list[Template]  # the first is its unscrolled tree
    data_groups: set[str] = field(default_factory=set)
    data_words: set[str] = field(default_factory=set)  # it shows one item, and these were the items' own words
    any_title: bool = False  # its title is an item's too


class PageIndex:
    """The known pages of one app. Each screen belongs to one page at most, so "the same page" is transitive."""

    def __init__(self, weights: Mapping[str, float] = WEIGHTS) -> None:
        self._weights = weights
        self._pages: dict[str, PageTemplates] = {}
        self._exact: dict[Template, str] = {}
        self._showing: defaultdict[str, list[str]] = defaultdict(list)
        self._any_title: dict[str, None] = {}
        self._item_paths: dict[str, str] = {}  # the path of an item's page, and that of the page which stands for it
        self._locations: set[PageLocation] = set()

    def __contains__(self, page: object) -> bool:
        return page in self._pages

    def __getitem__(self, page: str) -> PageTemplates:
        return self._pages[page]

    @property
    def pages(self) -> list[str]:
        return list(self._pages)

    @property
    def has_addresses(self) -> bool:
        """True if the pages have addresses, which tell them apart and cost nothing to read."""
        return any(location.is_address for location in self._locations)

    def first(self, page: str) -> Template:
        """Return the template of the page's first, unscrolled tree."""
        return self._pages[page].seen[0]

    def add(self, page: str, template: Template) -> None:
        seen = self._pages.setdefault(page, PageTemplates([])).seen
        self._exact.setdefault(template, page)
        self._locations.add(template.location)
        if template in seen:
            return
        seen.append(template)
        if len(seen) > _MAX_TEMPLATES:
            del seen[_MAX_TEMPLATES // 2]
        for token in _tokens(template):
            if len(pages := self._showing[token]) < _RARE and page not in pages:
                pages.append(page)

    def remove(self, page: str, template: Template) -> None:
        """Forget that the page looked like this, since it has proved to be another page."""
        seen = self._pages[page].seen
        seen[1:] = [other for other in seen[1:] if other != template]
        self._exact.pop(template, None)

    def learn_list(self, page: str, group: str) -> None:
        self._pages[page].data_groups.add(group)

    def learn_data_page(self, page: str, words: Iterable[str], any_title: bool, paths: Iterable[str] = ()) -> None:
        """Note that the page shows one item of data. On the web, other items' paths begin with `paths`."""
        known = self._pages[page]
        known.data_words.update(words)
        for path in paths:
            self._learn_path(path, known.seen[0].location.template)
        if any_title:
            known.any_title, self._any_title[page] = True, None

    def _learn_path(self, other: str, own: str) -> None:
        other = self.common_path(other)
        head = "/".join(self.common_path(own).split("/")[: other.count("/") + 1])
        if head != other:
            old, self._item_paths = self._item_paths, {other: head}
            self._item_paths |= {self.common_path(a): self.common_path(b) for a, b in old.items()}

    def merge(self, page: str, into: str) -> None:
        gone = self._pages.pop(page)
        self._any_title.pop(page, None)
        self._exact |= {template: into for template, owner in self._exact.items() if owner == page}
        for template in gone.seen:
            self.add(into, template)
        self._pages[into].data_groups |= gone.data_groups
        self.learn_data_page(into, gone.data_words, gone.any_title)

    def common_path(self, path: str) -> str:
        """Return the path with the part that names an item as it is for the item that stands for all of them."""
        head = path if self._item_paths else ""
        while head and head not in self._item_paths:
            head = head.rpartition("/")[0]
        return self._item_paths[head] + path[len(head) :] if head else path

    def has_seen(self, template: Template) -> bool:
        return template in self._exact

    def recognise(
        self, template: Template, doubts: Mapping[str, float] | None = None, item: Iterable[str] = ()
    ) -> str | None:
        """Return the page that the screen is, or None for a new one.

        `doubts` has, for the pages that the way there speaks for or against, the factor of `similarity`. `item` has
        the words of the items of data that the screen may be showing.
        """
        if exact := self._exact.get(template):
            return exact
        doubts, item = doubts or {}, tuple(item)
        pages = dict.fromkeys([*self._candidates(template), *(page for page in doubts if page in self._pages)])
        passing = [p for p in pages if any(s >= 0 for s in self._scores(p, template, doubts.get(p, 1.0), item))]
        if len(passing) > 1:  # the likest wins, whatever was expected
            return max(passing, key=lambda page: self.score(page, template, 1.0, item))
        return passing[0] if passing else None

    def matching(self, template: Template, doubt: float) -> list[str]:
        """Return every page that the screen passes for, with its differences counted `doubt` times."""
        pages = self._candidates(template)
        return [page for page in pages if any(score >= 0 for score in self._scores(page, template, doubt, ()))]

    def score(self, page: str, template: Template, doubt: float = 1.0, item: Iterable[str] = ()) -> float:
        """Return the screen's similarity to the likest of the page's templates, with the page's data left out."""
        return max(self._scores(page, template, doubt, item), default=-float("inf"))

    def _scores(self, page: str, template: Template, doubt: float, item: Iterable[str]) -> Iterator[float]:
        known = self._pages[page]
        words, unknown = known.data_words.union(item) if known.data_words else set(), False
        other = self._without_data(known, template, words)
        if known.any_title and other.title != (title := known.seen[0].without_words(words).title):
            # The title has the page's form, with an item in it that has not been seen.
            form = "(.+)".join(map(re.escape, title.split(ITEM))) if ITEM in title else "(.*)"
            if found := re.fullmatch(form, template.title):
                words, unknown = words.union(found.groups()), True
                other = self._without_data(known, template, words)
        for seen in known.seen:
            mine = self._without_data(known, seen, words)
            if may_be_same(mine, other):
                retitled = unknown and seen.title != template.title
                score = similarity(replace(mine, title=other.title) if retitled else mine, other, doubt, self._weights)
                yield score - doubt * self._title_credit(other) if retitled else score

    def fits(self, template: Template) -> dict[str, float]:
        """Return the pages that the screen could be in this or a later release, best first, each with its score.

        Controls may have been reworded, ids renamed and rows dropped, but the title must be one that the page can have.
        """
        if self._locations.isdisjoint((template.location, self._at_common_location(template).location)):
            template = replace(template, location=UNKNOWN)  # renamed, so it says nothing
        scores = {}
        for page in self._candidates(template):
            known = self._pages[page]
            titles = {seen.title for seen in known.seen}
            if known.any_title or template.title in titles or len(titles) > 1:
                forms = {template, in_old_words(template, known.seen)}
                scores[page] = max(self.score(page, form, _RELEASE_DOUBT) for form in forms)
        return dict(sorted(((page, s) for page, s in scores.items() if s >= 0), key=lambda pair: -pair[1]))

    def is_page(self, page: str, template: Template) -> bool:
        """Return True if the screen is that page, and no other page fits it clearly better."""
        fits = self.fits(template)
        return page in fits and max(fits.values()) - fits[page] <= _TIE

    def _title_credit(self, template: Template) -> float:
        """A title that was only made to agree is no evidence, but for the fixed words round the item."""
        return self._weights["same title"] if template.title and ITEM not in template.title else 0.0

    def _without_data(self, known: PageTemplates, template: Template, words: set[str]) -> Template:
        return self._at_common_location(template).without_rows(known.data_groups).without_words(words)

    def _at_common_location(self, template: Template) -> Template:
        path = self.common_path(template.location.template)
        return template if path == template.location.template else replace(template, location=location_of(path))

    def _candidates(self, template: Template) -> Iterable[str]:
        """Return the known pages that share most words and ids with it. Comparing with all is slow on a large map."""
        if len(self._pages) <= _MAX_CANDIDATES:
            return self._pages
        shared: Counter[str] = Counter()
        for token in sorted(self._showing.keys() & _tokens(self._at_common_location(template))):
            pages = self._showing[token]
            rarity = 1 + (_RARE - len(pages)) * (_RARE if token.startswith(ITEM) else 1)
            for page in pages:
                shared[page] += rarity
        ranked = (page for page, _ in shared.most_common() if page in self._pages)
        likest = islice((page for page in ranked if self._may_be(page, template)), _MAX_CANDIDATES)
        return dict.fromkeys([*likest, *(page for page in self._any_title if self._may_be(page, template))])

    def _may_be(self, page: str, template: Template) -> bool:
        return bool(self._item_paths) or any(may_be_same(seen, template) for seen in self._pages[page].seen)


def _tokens(template: Template) -> set[str]:
    name = f"{ITEM}{template.title}{sorted(template.tabs)}"
    content, place = template.content, template.location.template
    # Each word may be too common to lead to the page, and yet all of them together be its own.
    whole = name + "\n".join(sorted(content))
    return {name, whole, name + place, place, *content, *template.layout}
