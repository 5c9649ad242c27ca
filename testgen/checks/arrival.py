"""Chooses the few checks that tell a page from every other page of the map."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from converter import AppMap
from testgen.checks.assertion_candidates import AssertionCandidate, Grade, candidates_of
from testgen.checks.content import ContentReader
from testgen.checks.text_index import TextIndex
from testgen.plan import Arrive
from testgen.saved_trees import SavedTrees

_MAX_CHECKS = 5
_MAX_RIVALS_ASKED = 12
_FEW_PAGES = 2
# That a rival's words are absent outlasts a rewording, so it goes before the page's own controls; but after its text.
_ABSENCE = Grade.TEXT + 0.5


class _Option(NamedTuple):
    """A check that could be added."""

    rank: float
    candidate: AssertionCandidate
    shows: bool  # else it must be absent
    rivals: set[str]  # the views of other pages that would still pass

    def cost(self) -> tuple[bool, bool, float, int]:
        """Among checks that outlast a rewording, one that leaves no rival beats a better one that does."""
        return self.rank >= Grade.INERT_CONTROL, bool(self.rivals), self.rank, len(self.rivals)


class Arrivals:
    """Starts from a page's best check, and adds others while a saved tree of another page would pass too."""

    def __init__(self, app_map: AppMap, trees: SavedTrees, content: ContentReader) -> None:
        self._map, self._trees, self._content = app_map, trees, content
        self._index = TextIndex()
        self._page_of: dict[str, str] = {}
        self._leading: defaultdict[str | None, set[str]] = defaultdict(set)
        for flow in (flow for flow in app_map.flows if not flow.returns):
            self._leading[flow.source].add(flow.label)
        for omission in app_map.omissions:
            if omission.element and omission.element.kind == "button":
                self._leading[omission.page].add(omission.element.label)
        self._candidates: dict[str, list[AssertionCandidate]] = {}
        for page in app_map.pages.values():
            for view in page.views:
                if screen := trees.screen(view.path):
                    self._index.add(view.path, screen)
                    self._page_of[view.path] = page.id
            self._candidates[page.id] = self._read_candidates(page.id)
        self._checks = cache(self._choose)

    def at(self, page_id: str, worst: Grade = Grade.PLAIN_ANSWER) -> Arrive | None:
        """Return the page's checks that are of grade `worst` or better, or None if it has none."""
        checks = self._checks(page_id)
        present = tuple(check.candidate.part for check in checks if check.shows and check.candidate.grade <= worst)
        absent = tuple(check.candidate.locator for check in checks if not check.shows)
        return Arrive(page_id, self._map.pages[page_id].name, present, absent) if present else None

    def look_alikes(self, page_id: str) -> list[str]:
        """Return the other pages on which the page's checks would pass."""
        return sorted({self._page_of[view] for check in self._checks(page_id)[-1:] for view in check.rivals})

    def shares_content(self, page_id: str) -> bool:
        """Return True if another page has all of this page's unscrolled content but for its best check."""
        best = [check.candidate.part.words for check in self._checks(page_id)[:1]]
        rest = [part for part in self._content.parts(page_id) if part.words not in best and not part.scroll_index]
        holding = sorted((self._index.may_hold(part.locator) for part in rest if part.locator), key=len)
        return not holding or any(self._page_of[view] != page_id for view in set.intersection(*holding))

    def _choose(self, page_id: str) -> list[_Option]:
        candidates = self._candidates[page_id]
        if not candidates:
            return []
        own = {view.path for view in self._map.pages[page_id].views if view.path in self._page_of}
        first = self._first(candidates, own)
        checks = [_Option(first.grade, first, True, self._index.may_hold(first.locator) - own)]
        while (rivals := checks[-1].rivals) and len(checks) < _MAX_CHECKS:
            useful = [option for option in self._options(candidates, own, rivals) if option.rivals != rivals]
            if not useful:
                break
            checks.append(min(useful, key=_Option.cost))
        return checks

    def _first(self, candidates: list[AssertionCandidate], own: set[str]) -> AssertionCandidate:
        """Return the title or the tab; else the best that few other pages have, since Search or More says little."""

        def cost(candidate: AssertionCandidate) -> tuple[bool, bool, Grade, int]:
            others = len({self._page_of[view] for view in self._index.may_hold(candidate.locator) - own})
            return candidate.grade >= Grade.ID, others > _FEW_PAGES, candidate.grade, others

        return candidates[0] if candidates[0].grade <= Grade.TAB else min(candidates, key=cost)

    def _options(self, candidates: list[AssertionCandidate], own: set[str], rivals: set[str]) -> Iterator[_Option]:
        index = self._index
        for candidate in candidates:
            yield _Option(candidate.grade, candidate, True, rivals & index.may_hold(candidate.locator))
        for rival in sorted({self._page_of[view] for view in rivals})[:_MAX_RIVALS_ASKED]:
            for candidate in self._candidates[rival]:
                grade, locator, _ = candidate
                if grade <= Grade.CONTROL and not locator.selected and not index.mentions(locator, own):
                    yield _Option(
                        _ABSENCE + grade / 100, candidate, False, rivals - index.surely_holds(locator, rivals)
                    )

    def _read_candidates(self, page_id: str) -> list[AssertionCandidate]:
        page = self._map.pages[page_id]
        screen = self._trees.screen(page.first_view)
        found = candidates_of(self._content.parts(page_id), screen, self._leading[page_id]) if screen else []
        states = [view.path for view in page.views if view.cause in ("top", "variant") and not view.scroll_index]
        states = [view for view in states if view in self._page_of]
        # A flow may end on the page in any of its states.
        return [c for c in found if len(self._index.surely_holds(c.locator, states)) == len(states)] or found
