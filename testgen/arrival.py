"""Chooses the checks that tell a page from every other page of the map."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from converter import AppMap, Page
from schemas.errors import InputError
from testgen.census import Census
from testgen.items import item_words
from testgen.marks import Grade, Mark, Setting, marks_of
from testgen.plan import Arrive, Match
from viewtree.screen.screen import Screen

_MAX_CHECKS = 5
_MAX_RIVALS_ASKED = 12
_FEW_PAGES = 2
# That a rival's words are absent outlasts a rewording, so it goes before the page's own controls; but after its copy.
_ABSENCE = Grade.COPY + 0.5


class Option(NamedTuple):
    """A check that could be added."""

    rank: float
    match: Match
    shows: bool  # else it must be absent
    rivals: set[str]  # the views of other pages that would still pass

    def cost(self) -> tuple[bool, bool, float, int]:
        """Among checks that outlast a rewording, one that settles it beats a better one that does not."""
        return self.rank >= Grade.INERT_CONTROL, bool(self.rivals), self.rank, len(self.rivals)


class Arrivals:
    def __init__(self, app_map: AppMap) -> None:
        self._map = app_map
        self.screen = lru_cache(maxsize=64)(self._read)
        self._census = Census()
        self._page_of: dict[str, str] = {}
        for page in app_map.pages.values():
            self._census.add_heading(page.title)
            for view in page.views:
                if screen := self.screen(view.path):
                    self._census.add(view.path, screen)
                    self._page_of[view.path] = page.id
        self._settings = _settings(app_map)
        self._marks: dict[str, list[Mark]] = {}
        self._chosen: dict[str, Arrive | None] = {}
        self.look_alikes: dict[str, list[str]] = {}  # for each page asked about, those that pass its checks too

    def at(self, page_id: str) -> Arrive | None:
        """None where nothing on the page can be checked."""
        if page_id not in self._chosen:
            self._chosen[page_id] = self._choose(self._map.pages[page_id])
        return self._chosen[page_id]

    def _read(self, view: str) -> Screen | None:
        try:
            screen = self._map.screen(view) if view else None
        except InputError:
            return None  # the map has a page gap for it
        return screen if screen and screen.nodes else None

    def _choose(self, page: Page) -> Arrive | None:
        marks = self._marks_of(page)
        if not marks:
            return None
        own = {view.path for view in page.views if view.path in self._page_of}
        first = self._first(marks, own)
        checks = [Option(first.grade, first.match, True, self._census.may_hold(first.match) - own)]
        while (rivals := checks[-1].rivals) and len(checks) < _MAX_CHECKS:
            useful = [option for option in self._options(marks, own, rivals) if option.rivals != rivals]
            if not useful:
                break
            checks.append(min(useful, key=Option.cost))
        self.look_alikes[page.id] = sorted({self._page_of[view] for view in checks[-1].rivals})
        present, absent = (tuple(check.match for check in checks if check.shows is shows) for shows in (True, False))
        return Arrive(page.id, page.name, present, absent)

    def _first(self, marks: list[Mark], own: set[str]) -> Mark:
        """The title or the tab; else the best mark that few other pages have, since Search or More says little."""

        def cost(mark: Mark) -> tuple[bool, bool, Grade, int]:
            others = len({self._page_of[view] for view in self._census.may_hold(mark.match) - own})
            return mark.grade >= Grade.DOUBTFUL, others > _FEW_PAGES, mark.grade, others

        return marks[0] if marks[0].grade <= Grade.TAB else min(marks, key=cost)

    def _options(self, marks: list[Mark], own: set[str], rivals: set[str]) -> Iterator[Option]:
        census = self._census
        for mark in marks:
            yield Option(mark.grade, mark.match, True, rivals & census.may_hold(mark.match))
        for rival in sorted({self._page_of[view] for view in rivals})[:_MAX_RIVALS_ASKED]:
            for mark in self._marks_of(self._map.pages[rival]):
                match = mark.match
                if mark.grade <= Grade.CONTROL and not match.selected and not census.mentions(match, own):
                    yield Option(_ABSENCE + mark.grade / 100, match, False, rivals - census.surely_holds(match, rivals))

    def _marks_of(self, page: Page) -> list[Mark]:
        if page.id not in self._marks:
            screen = self.screen(page.first_view)
            marks = marks_of(page, screen, self._settings[page.id], self._census) if screen else []
            states = [v.path for v in page.views if v.cause in ("top", "variant") and not v.scroll_index]
            states = [view for view in states if view in self._page_of]
            # What one state of the page lacks is a ticker, an item's own, or a toggle's.
            self._marks[page.id] = [
                m for m in marks if len(self._census.surely_holds(m.match, states)) == len(states)
            ] or marks
        return self._marks[page.id]


def _settings(app_map: AppMap) -> dict[str, Setting]:
    leading = defaultdict(set)
    for flow in app_map.flows:
        if not flow.returns:
            leading[flow.source].add(flow.label)
    for omission in app_map.omissions:
        if omission.element and omission.element.kind == "button":
            leading[omission.page].add(omission.element.label)
    items, opened = item_words(app_map), {flow.target for flow in app_map.flows if flow.any_item}
    return {
        page.id: Setting(items[page.id], page.id in opened or bool(page.data_words), leading[page.id])
        for page in app_map.pages.values()
    }
