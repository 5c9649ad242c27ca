"""Recognises the pages of an earlier suite in a new map, so that its files keep their names."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import count

from converter import AppMap
from schemas.generated import Generated, RecordedPage
from viewtree.text.rewording import EXTENDED, likeness, tokens

_STEM = re.compile(r"([pm]\d+(?:-\d+)?_.+?)(?:_walk\d+)?\.\w+")
_MAX_COUPLES = 250_000  # comparing each page with each is quadratic; past this only exact matches count


def _is_finished(app_map: AppMap) -> bool:
    """Return True if no budget and no interruption cut the crawl short. It may still have skipped controls."""
    unbounded = all(omission.type != "budget_reached" for omission in app_map.omissions)
    return app_map.complete or (app_map.journaled and app_map.ended_by == "normal" and unbounded)


class PageKeys:
    """Gives each page of a map the key that an earlier suite had for it, or else a new one.

    `pages` describes the map's pages by id, with ids as their parents. `stems` are the names that they would get.
    """

    def __init__(
        self, app_map: AppMap, pages: Mapping[str, RecordedPage], stems: Mapping[str, str], record: Generated
    ) -> None:
        self._map, self._pages, self._earlier = app_map, pages, record.pages
        self.is_finished = _is_finished(app_map)
        # A record of the first release has no pages, so there a file's name must tell.
        named = {found[1] for name in record.files if (found := _STEM.fullmatch(name))} - set(record.pages)
        self.recognised = _pair_pages(record.pages, pages)  # a key, and its page's id
        taken = set(self.recognised.values())
        self.recognised |= _pair_names(named, {page: stem for page, stem in stems.items() if page not in taken})
        self.key_of = {page: key for key, page in self.recognised.items()}
        used = {*record.pages, *named}
        for page in (page for page in stems if page not in self.key_of):
            names = (stems[page] + (f"_{number}" if number > 1 else "") for number in count(1))
            self.key_of[page] = next(name for name in names if name not in used)

    def recorded_pages(self) -> dict[str, RecordedPage]:
        """Return this map's pages, and the earlier ones that are not known to be gone."""
        kept = {key: page for key, page in self._earlier.items() if not self.is_gone(key)}
        return kept | {
            self.key_of[page_id]: page.model_copy(update={"parent": self.key_of.get(page.parent, "")})
            for page_id, page in self._pages.items()
        }

    def is_gone(self, key: str) -> bool:
        """Return True only if a finished crawl saw that a control on the way to the page is no longer there."""
        seen = set()
        while self.is_finished and key in self._earlier and key not in self.recognised and key not in seen:
            seen.add(key)
            page = self._earlier[key]
            if page.parent in self.recognised:
                return self._lacks_opener(page)
            key = page.parent
        return False

    def _lacks_opener(self, page: RecordedPage) -> bool:
        parent = self._map.pages[self.recognised[page.parent]]
        signed_out = page.signed_in and not any(flow.signs_in or flow.signed_in for flow in self._map.flows)
        if not page.opener or signed_out or parent.damage or not parent.scrolled_to_end:
            return False
        # A control that is new, and that the crawl skipped, may be the same one under another name.
        skipped = (o.element.label for o in self._map.omissions if o.page == parent.id and o.element)
        known = self._earlier[page.parent].words
        if any(label in self._pages[parent.id].words and not _is_among(label, known) for label in skipped):
            return False
        return not any(page.opener in e.label or _is_among(e.label, [page.opener]) for e in parent.elements)


def _is_among(label: str, earlier: list[str]) -> bool:
    return any(likeness(words, label) >= EXTENDED for words in earlier)


def _pair_names(keys: set[str], stems: Mapping[str, str]) -> dict[str, str]:
    """Pair a key with the page that has its name: the only such page, or else the one with its number too."""
    namesakes: defaultdict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for key in keys:
        namesakes[key.partition("_")[2]][0].append(key)
    for page, stem in stems.items():
        namesakes[stem.partition("_")[2]][1].append(page)
    pairs = {stem: page for page, stem in stems.items() if stem in keys}
    if 2 * len(pairs) > len(keys):  # the numbers have held, so they also tell a page that has another name now
        pairs |= {key: page for key in keys if (page := key.partition("_")[0]) in stems}
    return pairs | {old[0]: new[0] for old, new in namesakes.values() if len(old) == len(new) == 1}


def _pair_pages(old: Mapping[str, RecordedPage], new: Mapping[str, RecordedPage]) -> dict[str, str]:
    """Pair equal pages first; then, best first, those with two of a like title, a like way in and like words."""

    def parent_title(page: RecordedPage, pages: Mapping[str, RecordedPage]) -> str | None:
        return pages[page.parent].title if page.parent in pages else None

    def exact(page: RecordedPage, pages: Mapping[str, RecordedPage]) -> tuple[str | None, ...]:
        return page.shape, page.title, parent_title(page, pages), page.opener, *page.words

    def score(a: RecordedPage, b: RecordedPage) -> float:
        before, now = ({t for line in p.words if line != p.title for t in tokens(line)} for p in (a, b))
        words = len(before & now) / len(before | now) if before or now else 1.0
        title = likeness(a.title, b.title) if a.title or b.title else float(words >= 0.25)
        way = likeness(a.opener, b.opener) * (parent_title(a, old) == parent_title(b, new))
        votes = (title >= EXTENDED) + (way >= EXTENDED) + (words >= 0.5)
        return title + way + words if votes >= 2 and a.shape == b.shape else 0

    equal = defaultdict(list)
    for page_id, page in reversed(list(new.items())):
        equal[exact(page, new)].append(page_id)
    pairs = {key: ids.pop() for key, page in old.items() if (ids := equal[exact(page, old)])}
    keys, free = [key for key in old if key not in pairs], {page_id for ids in equal.values() for page_id in ids}
    if len(keys) * len(free) <= _MAX_COUPLES:
        for value, key, page_id in sorted((-score(old[key], new[p]), key, p) for key in keys for p in free):
            if value and key not in pairs and page_id in free:
                pairs[key] = page_id
                free.remove(page_id)
    return pairs
