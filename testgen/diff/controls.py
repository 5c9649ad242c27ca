"""Which control of a page is which in the other crawl."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from converter import Element
from viewtree.text.rewording import EXTENDED, TOUCHED_UP, id_likeness, likeness
from viewtree.text.words import without_figures

Pairs = dict[Element, Element]
Leads = Callable[[Element], Hashable]  # the pages that a control opens, named alike for both crawls


def pair_controls(old: Sequence[Element], new: Sequence[Element], old_leads: Leads, new_leads: Leads) -> Pairs:
    """By the surest evidence first. Words that merely read alike come last, and only where nothing contradicts them."""
    pairing = _Pairing(old, new)
    pairing.by_key(lambda e: e.label and (e.label, e.resource_id), ties_by_place=True)
    pairing.by_key(lambda e: e.label, ties_by_place=True)
    pairing.by_key(lambda e: without_figures(e.label), ties_by_place=True)
    pairing.by_key(lambda e: not e.label and e.resource_id, ties_by_place=True)
    pairing.by_key(old_leads, new_leads)
    sole = _sole_ids(old), _sole_ids(new)
    pairing.by_key(
        lambda e: e.resource_id in sole[0] and e.resource_id, lambda e: e.resource_id in sole[1] and e.resource_id
    )

    def agree(a: Element, b: Element) -> bool:
        return a.kind == b.kind and not (old_leads(a) and new_leads(b) and old_leads(a) != new_leads(b))

    def by_words(a: Element, b: Element) -> float:
        return likeness(a.label, b.label) if a.label and b.label and agree(a, b) else 0

    def by_id(a: Element, b: Element) -> float:
        both_sole = a.resource_id in sole[0] and b.resource_id in sole[1]
        return id_likeness(a.resource_id, b.resource_id) if both_sole and agree(a, b) else 0

    pairing.by_score(by_words, TOUCHED_UP)
    pairing.by_score(by_id, TOUCHED_UP)
    pairing.by_score(by_words, EXTENDED)
    pairing.by_key(lambda e: not e.label and e.box)
    pairing.by_key(lambda e: not e.label and (e.cls, e.box.width, e.box.height), ties_by_place=True)
    return pairing.pairs


def _sole_ids(elements: Iterable[Element]) -> set[str]:
    return {rid for rid, count in Counter(element.resource_id for element in elements).items() if rid and count == 1}


class _Pairing:
    def __init__(self, old: Sequence[Element], new: Sequence[Element]) -> None:
        self.pairs: Pairs = {}
        self._old, self._new = dict.fromkeys(old), dict.fromkeys(new)

    def by_key(self, key: Leads, new_key: Leads | None = None, ties_by_place: bool = False) -> None:
        """A false key pairs nothing. Nor does one that several have, unless their places may decide."""
        groups: defaultdict[Hashable, tuple[list[Element], list[Element]]] = defaultdict(lambda: ([], []))
        for side, (elements, key_of) in enumerate(((self._old, key), (self._new, new_key or key))):
            for element in elements:
                if value := key_of(element):
                    groups[value][side].append(element)
        for olds, news in groups.values():
            if ties_by_place or len(olds) == len(news) == 1:
                couples = ((a, b) for a in olds for b in news)
                for a, b in sorted(couples, key=lambda couple: math.dist(couple[0].point, couple[1].point)):
                    self._pair(a, b)

    def by_score(self, score: Callable[[Element, Element], float], least: float) -> None:
        """Pairs two controls that are each other's only candidate."""
        couples = [(a, b) for a in self._old for b in self._new if score(a, b) >= least]
        uses = Counter(element for couple in couples for element in couple)
        for a, b in couples:
            if uses[a] == uses[b] == 1:
                self._pair(a, b)

    def _pair(self, a: Element, b: Element) -> None:
        if a in self._old and b in self._new:
            self.pairs[a] = b
            del self._old[a], self._new[b]
