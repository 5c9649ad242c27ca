"""Which known page is this, in a release that has reworded some controls, renamed some ids and dropped some rows?

The screen is put back into the page's old words, and then the index judges it as it would any other.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

from viewtree.identity.index import PageIndex
from viewtree.identity.template import Template, Words, containment, substance, without_groups, without_words
from viewtree.text.rewording import EXTENDED, TOUCHED_UP, id_likeness, likeness

_TIE = 0.1  # of overlap: pages this close cannot be told apart
_FIELD = "field "


class Recogniser:
    """Build it once the index is complete. A signature with an empty activity matches pages of any activity."""

    def __init__(self, index: PageIndex) -> None:
        self.index = index
        self._titled: defaultdict[str, list[str]] = defaultdict(list)
        for page, looks in index.looks.items():
            for title in {look.title for look in looks.seen}:
                self._titled[title].append(page)
        self._any_title = [page for page, looks in index.looks.items() if looks.any_title]
        self._activities = {look.activity for looks in index.looks.values() for look in looks.seen}

    def recognise(self, sign: Template) -> str | None:
        return next(iter(self.fits(sign)), None)

    def is_page(self, page: str, sign: Template) -> bool:
        """Whether it is that page, and no other page fits it clearly better."""
        fits = self.fits(sign)
        return page in fits and max(fits.values()) - fits[page] <= _TIE

    def fits(self, sign: Template) -> dict[str, float]:
        """The pages that it could be, best first, each with its overlap from 0 to 1."""
        if sign.activity not in self._activities:
            sign = replace(sign, activity="")  # renamed, so it says nothing
        titled = self._titled.get(sign.title, [])
        for pages in (titled, [page for page in self._any_title if page not in titled]):
            signs = {page: self.in_words_of(page, sign) for page in pages}
            found = [page for page in pages if any(self.index.accepts(page, s) for s in {sign, signs[page]})]
            found = found or [page for page in pages if self._is_remnant(page, signs[page])]
            if found:
                overlaps = {page: self.index.overlap(page, signs[page]) for page in found}
                return dict(sorted(overlaps.items(), key=lambda pair: -pair[1]))
        return {}

    def in_words_of(self, page: str, sign: Template) -> Template:
        """The signature with each reworded name and renamed id as the page used to have it."""
        seen = self.index.looks[page].seen
        names = _renames(sign.fixed | sign.rows, (n for s in seen for n in s.fixed | s.rows), _name_likeness, EXTENDED)
        tabs = _renames(sign.tabs | sign.inner_tabs, (t for s in seen for t in s.tabs | s.inner_tabs), likeness)
        ids = _renames(sign.ids | sign.list_ids, (i for s in seen for i in s.ids | s.list_ids), id_likeness)
        groups = _renames(_groups(sign), (group for s in seen for group in _groups(s)), _group_likeness)
        return replace(
            sign,
            tabs=_mapped(sign.tabs, tabs),
            inner_tabs=_mapped(sign.inner_tabs, tabs),
            ids=_mapped(sign.ids, ids),
            list_ids=_mapped(sign.list_ids, ids),
            fixed=_mapped(sign.fixed, names),
            rows=_mapped(sign.rows, names),
            builds=_mapped(sign.builds, groups),
            members=frozenset((groups.get(group, group), names.get(name, name)) for group, name in sign.members),
        )

    def _is_remnant(self, page: str, sign: Template) -> bool:
        """Whether it is the page less some of its rows: it has nothing that the page lacked, and enough that it had."""
        looks = self.index.looks[page]
        known, other = (without_groups(s, looks.data_groups) for s in (looks.first, sign))
        if known.frame[1:] != other.frame[1:] or (known.activity and other.activity not in ("", known.activity)):
            return False
        had, has = substance(known), substance(other)
        named = bool(known.title) and known.title == other.title and not looks.any_title
        if not has <= had or (len(has) * 2 < len(had) and not named):
            return False
        old_texts = without_words(known, {*looks.data_words, known.title} if not named else looks.data_words).texts
        new_texts = without_words(other, () if named else (other.title,)).texts
        if named:
            return (
                bool(has)
                or bool(known.builds & other.builds)
                or containment(old_texts, new_texts) >= 0.5
                or (bool(looks.data_words) and len(had) == 1)
            )
        return len(has) > 1 or (bool(has) and bool(old_texts & new_texts))


def _renames(
    new: Words, old: Iterable[str], alike: Callable[[str, str], float], at_least: float = TOUCHED_UP
) -> dict[str, str]:
    """Each new name that stands for one which is gone, the closest pairs first."""
    known = set(old)
    pairs = sorted((-alike(was, now), now, was) for now in new - known for was in known - new)
    renames: dict[str, str] = {}
    for score, now, was in pairs:
        if -score >= at_least and now not in renames and was not in renames.values():
            renames[now] = was
    return renames


def _mapped(names: Words, renames: dict[str, str]) -> Words:
    return frozenset(renames.get(name, name) for name in names)


def _groups(sign: Template) -> Words:
    return sign.builds | {group for group, _ in sign.members}


def _name_likeness(old: str, new: str) -> float:
    if old.startswith(_FIELD) != new.startswith(_FIELD):
        return 0
    return max(likeness(old, new), id_likeness(old, new) if old.startswith(_FIELD) else 0)


def _group_likeness(old: str, new: str) -> float:
    parts = [group.replace(",", "/").split("/") for group in (old, new)]
    if len(parts[0]) != len(parts[1]):
        return 0
    return min(1 if was == now else id_likeness(was, now) for was, now in zip(*parts, strict=True))
