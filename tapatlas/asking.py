"""`tapatlas.open_map` and `tapatlas.path`: questions to a map, which need no device."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from converter import AppMap, Element, Flow, Page, load
from schemas.config import May, read_may
from schemas.errors import InputError
from tapatlas.report.pinyin import Fit, readings_of, spelling
from tapatlas.settings import load_vocabulary
from testgen.formats import native
from testgen.formats.yaml_text import yaml_text
from testgen.names import MapNames, Named, key_of
from testgen.plan import Account, Dismiss, FixedPart, Launch, OpenLink, PressEnter, ScrollTo, Tap, Type
from testgen.routes.ways import Position, PressBack, ShowsParts, Ways, WayStep
from testgen.scenes.scenario_file import scenario_of
from viewtree.safety.guard import Guard

Data = dict[str, Any]  # ready for JSON
_MAX_LISTED = 40  # controls, or lines of text, of one page
_MAX_CHOICES = 8  # that an error names
_MAX_FOUND = 3  # words that a search lists for one page
_LEAST_PINYIN = 4  # letters, for a part of a spelling
_KINDS = ("page", "control", "text")  # of what a search finds, best first


@dataclass(frozen=True)
class Route:
    """The way to a page, or to a control or a text on it. A control that opens a page is tapped at the end."""

    kind: str  # page, control or text
    words: str  # verbatim screen copy
    page: str  # the id of the page that has the words
    name: str  # of that page
    steps: list[Data] | None  # each has `do`, and most have `words`. None where the map knows no allowed way
    opens: str = ""  # for a control, the page that it opens
    effect: str = ""  # for a control that is not tapped: opens, changes, commits or unknown
    account: str = "any"  # or signed_in, or signed_out
    position: Position | None = field(default=None, repr=False, compare=False)

    def as_data(self) -> Data:
        return {key: value for key, value in vars(self).items() if key != "position" and value not in ("", "any")}


class MapGuide:
    """Answers questions about one map. Its ways take only the taps that the guard allows."""

    def __init__(self, app_map: AppMap, guard: Guard, may: May = "open", may_create: bool = False) -> None:
        self.app_map, self.guard, self.may_create = app_map, guard, may_create
        self.may: May = may
        self._ways, self._names = Ways(app_map, guard), MapNames(app_map)
        self.viewport = self._ways.shared.viewport or None  # the screen's size during the crawl
        self._depth = {page: place for place, page in enumerate(self._ways.routes.plain.tree)}

    def search(self, words: str = "", limit: int = 20) -> Data:
        """Return the pages that have the words, best first, each with what it has. No words give every page."""
        found: dict[str, list[str]] = {} if words.strip() else {page: [] for page in self.app_map.pages}
        for tier in self._tiers(words):
            for named in tier:
                found.setdefault(named.page, []).append(named.words)
        if not found:
            return {"total": 0, "pages": [], **self._nearest(words)}
        pages = []
        for page, has in found.items():
            entry = self._brief(page)
            if has:
                entry["has"] = list(dict.fromkeys(has))[:_MAX_FOUND]
            pages.append(entry)
        return {"total": len(pages), "pages": pages[:limit]}

    def describe(self, page: str) -> Data:
        """Return a page's text, its controls with what they do, and the ways into it."""
        own = self.app_map.pages[self.page_id(page)]
        controls = self._controls(own)
        texts = list(dict.fromkeys(text.text for text in own.texts))
        ways_in = (flow for flow in self.app_map.flows if flow.target == own.id and not flow.returns)
        sources = list(dict.fromkeys(flow.source for flow in ways_in if flow.source))
        described = {
            **self._brief(own.id),
            "shape": own.shape,
            "controls": controls[:_MAX_LISTED],
            "texts": texts[:_MAX_LISTED],
            "opened_from": sources[:_MAX_LISTED],
        }
        if not_listed := len(controls[_MAX_LISTED:]) + len(texts[_MAX_LISTED:]):
            described["not_listed"] = not_listed
        return described

    def gaps(self, page: str | None = None, limit: int = 30) -> Data:
        """Return what the crawl left out, on one page or on all: counts by type, and the first entries."""
        wanted = self.page_id(page) if page else None
        omissions = [gap for gap in self.app_map.omissions if wanted in (None, gap.page)]
        entries = [{"type": g.type, "page": g.page, "words": g.label, "reason": g.reason} for g in omissions]
        entries += [
            {"type": g.type, "page": g.location, "reason": g.reason}
            for g in self.app_map.gaps
            if wanted in (None, g.location)
        ]
        counts = Counter(entry["type"] for entry in entries)
        entries.sort(key=lambda entry: counts[entry["type"]])  # so that the limit cuts the commonest type
        return {"complete": self.app_map.complete, "counts": dict(counts), "gaps": entries[:limit]}

    def path(self, words: str) -> list[Route]:
        """Return the way to each page or control that fits the words best, nearest first. A page's id fits too."""
        if page := self.app_map.page(words.strip()):
            return [self._route(Named("page", page.name, page.id))]
        best = next(filter(None, self._tiers(words)), [])
        pages = {named.page for named in best if named.kind == "page"}
        routes: dict[tuple[str, str], Route] = {}
        for named in best:
            flows = self._ways.flows_of(named.page, named.element) if named.element else []
            flow = flows[0] if flows else None
            # A tab is on many pages, and a row that opens a page of its own name is only the way there.
            page_meant = flow.target if flow else named.page
            if named.kind != "page" and page_meant in pages:
                continue
            if named.kind == "text" and routes:
                continue
            key = (page_meant, "page" if flow or named.kind == "page" else named.words)
            if key not in routes:
                routes[key] = self._route(named, flow)
        return list(routes.values())

    def path_data(self, words: str, limit: int | None = None) -> Data:
        """Return what `path` finds as `total` and `routes`; where nothing fits, with the `nearest` copy."""
        routes = [route.as_data() for route in self.path(words)]
        if not routes:
            return {"total": 0, "routes": [], **self._nearest(words)}
        return {"total": len(routes), "routes": routes[:limit]}

    def scenario(self, route: Route) -> str:
        """Return the route as a scenario's YAML. It signs in by itself where the map knows how."""
        if route.position is None:
            raise InputError(f"The map has no allowed way to {route.page}.", "See its gaps, or give --may or --allow.")
        steps = (*self._ways.sign_in_steps(route.position), *self._arrival(route))
        return yaml_text(scenario_of(f"Go to {route.words}", steps, "any", self._ways.shared))

    def scenarios_to(self, page: str, start: str | None, inputs: Collection[str]) -> dict[str, str] | None:
        """Return `way.yaml` and the files that it needs, for the way from a page or else from a launch.

        It signs in only if `inputs` has the label of each value that this takes.
        """
        at = self._ways.onward(Position(start or ""), page)
        if at is None:
            return None
        arrival = self._ways.arrivals.at(page)
        suite = self._ways.shared
        can_sign_in = suite.sign_in and all(step.variable in inputs for step in suite.sign_in.typing)
        account: Account = "signed_in" if can_sign_in and at.account == "signed_in" else "any"
        steps = (*at.steps, arrival) if arrival else at.steps
        scenario = scenario_of(f"Go to {page}", steps, account, suite)
        return {"way.yaml": yaml_text(scenario), **native.support(suite)}

    def page_id(self, words: str) -> str:
        """Return the one page that an id or some words mean. Raise `InputError` with the choices otherwise."""
        routes = self.path(words)
        to_pages = [route for route in routes if route.kind == "page"]
        pages = list(dict.fromkeys(route.opens or route.page for route in to_pages or routes))
        if not pages:
            near = self._names.nearest(words)
            raise InputError(
                f"The map has nothing like {words!r}.", f"Did you mean {near!r}?" if near else "Search it."
            )
        if len(pages) > 1:
            choices = ", ".join(f"{page} ({self.app_map.pages[page].name})" for page in pages[:_MAX_CHOICES])
            raise InputError(f"{len(pages)} pages fit {words!r}: {choices}.", "Give the id of one.")
        return pages[0]

    def _nearest(self, words: str) -> Data:
        return {"nearest": near} if (near := self._names.nearest(words)) else {}

    def _brief(self, page: str) -> Data:
        return {"page": page, "name": self.app_map.pages[page].name}

    def _controls(self, page: Page) -> list[Data]:
        """Describe the page's controls. One row stands for each list of data: one that opens a page, if any does."""
        opens = {flow.element: flow.target for flow in self.app_map.flows if flow.source == page.id}
        rows: dict[str, Element] = {}
        for element in sorted(page.elements, key=lambda element: element in opens):
            if element.data:
                rows[element.group] = element
        controls = []
        for element in page.elements:
            if element.data and rows[element.group] is not element:
                continue
            control = {"words": element.name}
            if element.data:
                control["kind"] = "list row"
            elif element.kind != "button":
                control["kind"] = element.kind
            if element in opens:
                control["opens"] = opens[element]
            else:
                control["effect"] = self._ways.decision(page.id, element).effect
            controls.append(control)
        return controls

    @cached_property
    def _searched(self) -> list[Named]:
        """Pages, then controls, then texts, each with the nearest to the launch first."""
        every = [named for named in self._names.all if named.kind in _KINDS]
        unreached = len(self._depth)
        return sorted(every, key=lambda named: (_KINDS.index(named.kind), self._depth.get(named.page, unreached)))

    @cached_property
    def _readings(self) -> dict[str, list[str]]:
        return readings_of(named.words for named in self._searched)

    def _tiers(self, words: str) -> Iterator[list[Named]]:
        """Yield what fits whole, then by its whole pinyin or initials, then by a part, then by a part of its pinyin."""
        key, every = key_of(words), self._searched
        if not key:
            return
        whole = set(self._names.named(words))
        yield [named for named in every if named in whole]
        spelled = {text: spelling(words, text, self._readings) for text in {named.words for named in every}}
        yield [named for named in every if Fit.WHOLE in spelled[named.words]]
        yield [named for named in every if key in key_of(named.words)]
        if len(key) >= _LEAST_PINYIN or not key.isascii():
            yield [named for named in every if spelled[named.words].in_full is Fit.PART]

    def _route(self, named: Named, flow: Flow | None = None) -> Route:
        at, effect = self._ways.from_launch(Position(), named.page), ""
        if named.element:
            at, effect = self._to_control(at, named.page, named.element, flow)
        return Route(
            kind=named.kind,
            words=named.words,
            page=named.page,
            name=self.app_map.pages[named.page].name,
            steps=[_step_data(step) for step in at.steps] if at else None,
            opens=flow.target if flow else "",
            effect=effect,
            account=at.account if at else "any",
            position=at,
        )

    def _to_control(
        self, at: Position | None, page: str, element: Element, flow: Flow | None
    ) -> tuple[Position | None, str]:
        """Return the way on through a control that only opens a page. For any other, the way to it and its effect."""
        decision = self._ways.decision(page, element)
        if at is None:
            return None, decision.effect
        if flow and decision.tap and not decision.restore and (beyond := self._ways.take(at, flow)):
            return beyond, ""
        return at.then(*self._ways.scroll_to(page, element)), decision.effect

    def _arrival(self, route: Route) -> Iterator[WayStep]:
        page = route.position.page if route.position else route.page
        if check := self._ways.arrivals.at(page) or self._ways.check_of(page):
            yield check
        if route.kind != "page" and page == route.page:
            elements = self.app_map.pages[page].elements
            is_field = any(element.kind == "field" and element.label == route.words for element in elements)
            part = FixedPart("fields" if is_field else "texts", route.words, None)
            yield ShowsParts(page, route.name, (part,))


def open_map(
    dump: str | PathLike[str],
    *,
    may: str | Sequence[str] = "open",
    allow: Sequence[str] = (),
    avoid: Sequence[str] = (),
    vocabulary: Iterable[str | PathLike[str]] = (),
) -> MapGuide:
    """Read a dump, or the one that holds this `ui_elements.json`, for several questions. Raises `InputError`."""
    level, create = read_may(may)
    folder = Path(dump).parent if Path(dump).is_file() else Path(dump)
    app_map = load(folder, vocabulary=load_vocabulary(vocabulary))
    return MapGuide(app_map, Guard(level, [*app_map.avoid, *avoid], allow), level, create)


def path(dump: str | PathLike[str], words: str, **options: Any) -> list[Route]:
    """Return the shortest way to each page or control that fits the words. `options` are those of `open_map`."""
    return open_map(dump, **options).path(words)


def _step_data(step: WayStep) -> Data:
    match step:
        case Launch():
            return {"do": "launch"}
        case OpenLink():
            return {"do": "open", "words": step.url}
        case Dismiss():
            return {"do": "tap", "words": step.target.name, "optional": True}
        case ScrollTo():
            return {"do": f"scroll {step.direction} to", "words": step.target.name}
        case Tap():
            return _tap_data(step)
        case Type():
            return {"do": "type into", "words": step.target.name, "input": step.variable}
    return {"do": {PressEnter: "press Enter", PressBack: "press Back"}[type(step)]}


def _tap_data(step: Tap) -> Data:
    do = "long-press" if step.hold else "tap"
    if step.target.any_item:
        do += " any item like"
    if step.optional:
        return {"do": do, "words": step.target.name, "optional": True}
    return {"do": do, "words": step.target.name, "on": step.page}
