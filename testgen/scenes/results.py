"""Turns a scene's expected results into checks."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property

from converter import AppMap
from schemas.route_cost import LAUNCH
from schemas.scenario import literal
from testgen.journeys import FIND_OWN_RECORD
from testgen.names import MapNames, Named, key_of, part_of
from testgen.plan import Arrive, FixedPart, Locator, PartKind, Verbatim
from testgen.routes.ways import IsChecked, Position, ShowsParts, Ways, WayStep
from testgen.scenes.clauses import Clause
from testgen.scenes.progress import SceneProgress
from viewtree.text.words import has_figures

_MAX_PLACES = 24  # that are tried for one name, nearest first
_UNMET = 100 * LAUNCH  # so that any reading that the map bears out goes first


class Results:
    """A result is checked where the steps end. Going on to a page that has it would prove nothing.

    One that the map does not bear out is checked all the same. It is noted as unmet, and its test should fail today.
    """

    def __init__(self, app_map: AppMap, ways: Ways, names: MapNames) -> None:
        self._map, self._ways, self._names = app_map, ways, names
        self._depth = {page: place for place, page in enumerate(ways.routes.plain.tree)}
        self._checking: dict[str, Callable[[SceneProgress, Clause], SceneProgress | None]] = {
            **dict.fromkeys(("page", "start", "details"), self._page),
            **dict.fromkeys(("is_on", "is_off"), self._state),
            "shows": self._shows,
            "hides": self._hides,
            "list": self._list,
            "toast": self._toast,
            "value": self._value,
            "closed": self._closed,
        }

    @cached_property
    def start_pages(self) -> list[str]:
        return [start.page for start in self._ways.launches(Position())]

    def after(self, progress: SceneProgress, clause: Clause) -> Iterator[SceneProgress]:
        """Yield each way in which the result can be checked. Until the scene has acted, a result says where it is."""
        at, readings = progress.at, [progress]
        if not progress.has_acted and (clause.is_place or not at.page):
            named = [] if clause.kind == "hides" else [n.page for n in self._names.named(clause.name)]
            pages = self.pages_named(clause.name) if clause.kind == "page" else named
            places = self.ways_to(at, pages or self.start_pages)
            readings = [replace(progress, at=there, page_checked=False) for there in places]
        if not progress.left_app:
            yield from filter(None, (self._checking[clause.kind](reading, clause) for reading in readings))

    def ways_to(self, at: Position, pages: list[str]) -> Iterator[Position]:
        yield from filter(None, (self._ways.onward(at, page) for page in self.nearest_first(pages)))

    def nearest_first(self, pages: list[str]) -> list[str]:
        return sorted(dict.fromkeys(pages), key=lambda page: self._depth.get(page, len(self._depth)))[:_MAX_PLACES]

    def pages_named(self, name: str) -> list[str]:
        """Return the pages with this title or tab, and those that a control of this name opens."""
        return list(dict.fromkeys(n.page for n in self._names.named(name) if n.kind in ("page", "opener")))

    def on_arrival(self, progress: SceneProgress) -> SceneProgress | None:
        """Check the page itself. Return None where the map does not say which it is, or nothing would show it."""
        at = progress.at
        check = self._ways.check_of(at.page) if at.page and not at.unsure and not progress.left_app else None
        if check is None:
            return None
        if progress.commits and check.plan.arrival.present:  # its content may have changed, as an emptied basket's
            check = replace(check, plan=replace(check.plan, content=()))
        steps = () if progress.page_checked else (check,)
        return replace(self._checked(progress, *steps), page_checked=True)

    def _page(self, progress: SceneProgress, clause: Clause) -> SceneProgress | None:
        at = progress.at
        if clause.kind == "details":
            return self.on_arrival(progress) if progress.opened_item else None
        pages = self.start_pages if clause.kind == "start" else self.pages_named(clause.name)
        if not pages:
            return self._shows(progress, clause)
        if at.page in pages and not at.unsure:
            return self.on_arrival(progress)
        page = at.page if at.page in pages else self.nearest_first(pages)[0]
        arrived = self.on_arrival(replace(progress, at=self._ways.assume(at, page), page_checked=False))
        return arrived if at.unsure or arrived is None else _unmet(arrived, clause)

    def _shows(self, progress: SceneProgress, clause: Clause) -> SceneProgress | None:
        at, created = progress.at, progress.created
        if created and key_of(clause.name) == key_of(created.name):
            there = self._ways.from_launch(at, created.home)
            return self._checked(progress.moved(there), Verbatim(FIND_OWN_RECORD)) if there else None
        named = [n for n in self._names.named(clause.name) if n.kind in ("control", "text")]
        if own := [n for n in named if n.page == at.page]:
            return self._showing(progress, _part(own[0]))
        if at.page in self.pages_named(clause.name):
            return self.on_arrival(progress)
        if any(part_of(text, clause.name) for text in progress.texts):
            return self._with_arrival(progress, _assertion(type="visible", target=literal(f"text={clause.name}")))
        spelled = next(filter(None, (part_of(clause.name, line) for line in self._names.lines_on(at.page))), "")
        checked = self._showing(progress, _part(Named("text", spelled or clause.name, at.page), whole=False))
        return checked if spelled or at.unsure else _unmet(checked, clause)

    def _hides(self, progress: SceneProgress, clause: Clause) -> SceneProgress:
        page, named = self._map.pages[progress.at.page], self._names.named(clause.name)
        is_part_of_a_line = any(part_of(clause.name, line) for line in self._names.lines_on(page.id))
        absent = Locator("text", named[0].words if named else clause.name, whole=is_part_of_a_line and bool(named))
        checked = self._with_arrival(progress, Arrive(page.id, page.name, (), (absent,)))
        checked = replace(checked, hidden=(*checked.hidden, clause.name))
        return _unmet(checked, clause) if is_part_of_a_line and not progress.at.unsure else checked

    def _state(self, progress: SceneProgress, clause: Clause) -> SceneProgress | None:
        page = self._map.pages[progress.at.page]
        own = (n.element for n in self._names.named(clause.name) if n.page == page.id and n.element)
        if mark := next((element for element in own if element.kind in ("toggle", "choice")), None):
            check = IsChecked(self._ways.target_of(mark), clause.kind == "is_on")
            return self._with_arrival(progress, *self._ways.scroll_to(page.id, mark), check)
        if clause.kind == "is_off" or key_of(page.clues.tab) != key_of(clause.name):
            return None
        return self._showing(
            progress, FixedPart("tabs", page.clues.tab, Locator("text", page.clues.tab, selected="itself"))
        )

    def _list(self, progress: SceneProgress, _: Clause) -> SceneProgress | None:
        check = self._ways.check_of(progress.at.page)
        return self.on_arrival(progress) if check and any(p.kind == "lists" for p in check.plan.content) else None

    def _toast(self, progress: SceneProgress, clause: Clause) -> SceneProgress | None:
        """Words that the map has as a text are no toast, since a tree never holds one."""
        words = clause.value or ""
        if self._names.has(words):
            return self._shows(progress, replace(clause, name=words))
        return self._checked(progress, _assertion(type="toast", target=literal(words)))

    def _value(self, progress: SceneProgress, clause: Clause) -> SceneProgress:
        check = _assertion(type="value", target=literal(clause.name), value=literal(clause.value or ""))
        return self._checked(progress, check)

    def _closed(self, progress: SceneProgress, _: Clause) -> SceneProgress | None:
        at, under = progress.at, self._ways.beneath(progress.at)
        if self._map.pages[at.page].shape == "page":
            return self.on_arrival(progress)
        return self.on_arrival(replace(progress, at=self._ways.assume(at, under))) if at.unsure and under else None

    def _showing(self, progress: SceneProgress, part: FixedPart) -> SceneProgress:
        page = self._map.pages[progress.at.page]
        return self._with_arrival(progress, ShowsParts(page.id, page.name, (part,)))

    def _with_arrival(self, progress: SceneProgress, *checks: WayStep) -> SceneProgress:
        """The same words may be on another page, so the page is checked first where it is known."""
        return self._checked(self.on_arrival(progress) or progress, *checks)

    def _checked(self, progress: SceneProgress, *checks: WayStep) -> SceneProgress:
        at = progress.at
        return replace(progress, at=at.then(*checks), is_checked=True, pages=progress.pages | {at.page})


def _unmet(progress: SceneProgress, clause: Clause) -> SceneProgress:
    at = replace(progress.at, cost=progress.at.cost + _UNMET)
    return replace(progress, at=at, unmet=(*progress.unmet, clause.text))


def _assertion(**args: str) -> Verbatim:
    return Verbatim({"command": "assert", "args": args})


def _part(named: Named, whole: bool = True) -> FixedPart:
    """A whole line would pass with other figures in it, so one that has figures is looked for to the letter."""
    kind: PartKind = "texts" if named.element is None else "fields" if named.element.kind == "field" else "controls"
    whole = whole and not has_figures(named.words)
    return FixedPart(kind, named.words, Locator("text", named.words, whole), whole=whole)
