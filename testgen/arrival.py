"""Chooses the checks that tell a page from every other page of the map."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from converter import AppMap, Page
from schemas.errors import InputError
from testgen.census import Census
from testgen.items import item_words
from testgen.marks import Grade, Mark, Setting, marks_of
from testgen.plan import Arrive, Match
from viewtree.screen import Screen

_MAX_CHECKS = 5
_MAX_RIVALS_ASKED = 12
# That a rival's words are absent outlasts a rewording, so it goes before the page's own controls; but after its copy.
_ABSENCE = Grade.COPY + 0.5


class Arrivals:
    def __init__(self, app_map: AppMap) -> None:
        self._map = app_map
        self.screen = lru_cache(maxsize=256)(self._read)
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
        present, absent = [first], []
        rivals = self._census.may_hold(first) - own
        while rivals and len(present) + len(absent) < _MAX_CHECKS:
            options = [
                (rank, len(left), left, match, there)
                for rank, match, there, left in self._options(marks, own, rivals)
                if left != rivals
            ]
            if not options:
                break
            # One sound check that settles it beats two better ones.
            _, _, rivals, match, there = min(options, key=lambda o: (o[0] >= Grade.INERT_CONTROL, o[1] > 0, o[0], o[1]))
            (present if there else absent).append(match)
        self.look_alikes[page.id] = sorted({self._page_of[view] for view in rivals})
        return Arrive(page.id, page.name, tuple(present), tuple(absent))

    def _first(self, marks: list[Mark], own: set[str]) -> Match:
        """The rarest of the best grade. What many pages have, such as Search or More, says little of this one."""
        if marks[0].grade <= Grade.TAB:
            return marks[0].match
        pages = {mark: len({self._page_of[v] for v in self._census.may_hold(mark.match) - own}) for mark in marks}
        return min(
            marks, key=lambda mark: (mark.grade >= Grade.DOUBTFUL, pages[mark] > 2, mark.grade, pages[mark])
        ).match

    def _options(
        self, marks: list[Mark], own: set[str], rivals: set[str]
    ) -> Iterator[tuple[float, Match, bool, set[str]]]:
        """Each further check, with its rank, whether it must show, and the rivals that it leaves."""
        for mark in marks:
            yield mark.grade, mark.match, True, rivals & self._census.may_hold(mark.match)
        for rival in sorted({self._page_of[view] for view in rivals})[:_MAX_RIVALS_ASKED]:
            for mark in self._marks_of(self._map.pages[rival]):
                match = mark.match
                if mark.grade <= Grade.CONTROL and not match.selected and not self._census.mentions(match, own):
                    yield _ABSENCE + mark.grade / 100, match, False, rivals - self._census.surely_holds(match, rivals)

    def _marks_of(self, page: Page) -> list[Mark]:
        if page.id not in self._marks:
            screen = self.screen(page.views[0].path) if page.views else None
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
