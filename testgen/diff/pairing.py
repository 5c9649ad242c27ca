"""Pairs the pages of two crawls, and their controls, by what they are and never by their numbers."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import replace

from converter import AppMap, Element, Flow
from testgen.diff.release import Release
from viewtree.identity.similarity import similarity
from viewtree.screen.same_control import ControlFacts, pair_controls

_DOUBT = 0.3  # how much the differences count between two pages that the same control opens


def pair_pages(old: AppMap, new: AppMap) -> dict[str, str]:
    """Return the id in the new map of each page of the old map that it has too."""
    return PagePairing(Release(old), Release(new)).pages


class PagePairing:
    """Asks `PageIndex` which pages are the same, and `pair_controls` which controls are. `pages` maps old to new."""

    def __init__(self, old: Release, new: Release) -> None:
        self._old, self._new = old, new
        self.pages: dict[str, str] = {}
        self._taken: set[str] = set()
        before, after = old.map.index, new.map.index
        self._pair_best(
            [(a, b) for b in after.pages for a in before.fits(after.first(b))]
            + [(a, b) for a in before.pages for b in after.fits(before.first(a))]
        )
        self._pair_by_openers()
        self._pair_by_address()
        self._pair_by_openers()

    def controls(self, old_id: str, new_id: str) -> dict[Element, Element]:
        """Return each control of the old page that the new page has too, with that one. Data is left out."""
        old, new = self._old.without_data(old_id), self._new.without_data(new_id)
        # One crawl may take for data what the other takes for fixed, so those are still looked among.
        every_old, every_new = self._old.map.pages[old_id].elements, self._new.map.pages[new_id].elements
        kept_old, kept_new = {e.label for e in old}, {e.label for e in new}
        fixed = {*old, *new}
        old += [e for e in every_old if (e.label in kept_new or not e.data) and self._old.is_data(old_id, e)]
        new += [e for e in every_new if (e.label in kept_old or not e.data) and self._new.is_data(new_id, e)]
        pairs = pair_controls(
            _facts(old, lambda e: frozenset(self.pages[p] for p in self._old.opened_by(e) if p in self.pages)),
            _facts(new, lambda e: frozenset(self._taken.intersection(self._new.opened_by(e)))),
            released=True,
        )
        return {old[a]: new[b] for a, b in pairs.items() if old[a] in fixed or new[b] in fixed}

    def _pair(self, old_id: str, new_id: str) -> bool:
        free = old_id not in self.pages and new_id not in self._taken
        if free:
            self.pages[old_id] = new_id
            self._taken.add(new_id)
        return free

    def _pair_best(self, couples: Sequence[tuple[str, str]]) -> None:
        """Pair the most similar first. Of equally similar pages, those that the same controls open go together."""

        def strength(couple: tuple[str, str]) -> tuple[float, list[bool]]:
            a, b = couple
            ways = (reversed(side.map.path_to(page) or ()) for side, page in ((self._old, a), (self._new, b)))
            score = self._old.map.index.score(a, self._new.map.index.first(b), _DOUBT)
            return round(score, 1), [x.label == y.label for x, y in zip(*ways, strict=False)]

        for a, b in sorted(dict.fromkeys(couples), key=strength, reverse=True):
            self._pair(a, b)

    def _pair_by_openers(self) -> None:
        """Pair pages that changed too much to be recognised, but are similar and are opened by the same control."""
        for starts in zip(self._old.map.starts[:1], self._new.map.starts[:1], strict=False):
            if self._are_similar(*starts):
                self._pair(*starts)
        queue = list(self.pages.items())
        for old_id, new_id in queue:
            if any(flow.target not in self.pages for flow in self._old.leaving[old_id]):
                for a, b in self._same_flows(old_id, new_id):
                    if self._are_similar(a.target, b.target) and self._pair(a.target, b.target):
                        queue.append((a.target, b.target))

    def _pair_by_address(self) -> None:
        """Pair web pages that are each the only one left at their address, however much they have changed."""

        def left(app_map: AppMap, taken: Collection[str]) -> dict[str, str]:
            pages = [
                p for p in app_map.pages.values() if p.id not in taken and p.shape == "page" and p.location.is_address
            ]
            counts = Counter(page.location.template for page in pages)
            return {page.location.template: page.id for page in pages if counts[page.location.template] == 1}

        old, new = left(self._old.map, self.pages), left(self._new.map, self._taken)
        for address in sorted(old.keys() & new.keys()):
            self._pair(old[address], new[address])

    def _same_flows(self, old_id: str, new_id: str) -> Iterator[tuple[Flow, Flow]]:
        controls = self.controls(old_id, new_id)
        any_item = [flow for flow in self._new.leaving[new_id] if flow.any_item]
        for a in self._old.leaving[old_id]:
            twin = controls.get(a.element) if a.element else None
            others = any_item if a.any_item else self._new.flows_of(twin) if twin else []
            yield from ((a, b) for b in others if a.gesture == b.gesture and a.target not in self.pages)

    def _are_similar(self, old_id: str, new_id: str) -> bool:
        a, b = self._old.map.pages[old_id], self._new.map.pages[new_id]
        if a.shape != b.shape or old_id not in self._old.map.index or new_id not in self._new.map.index:
            return False
        before, after = (replace(r.map.index.first(p.id), title="") for r, p in ((self._old, a), (self._new, b)))
        return bool(a.title and a.title == b.title) or similarity(before, after, _DOUBT) >= 0


def _facts(elements: Sequence[Element], leads_to: Callable[[Element], Hashable]) -> list[ControlFacts]:
    ids = Counter(element.resource_id for element in elements)
    return [
        ControlFacts(
            e.label,
            e.resource_id,
            e.cls,
            e.kind,
            e.box,
            sole_id=bool(e.resource_id) and ids[e.resource_id] == 1,
            leads_to=leads_to(e),
        )
        for e in elements
    ]
