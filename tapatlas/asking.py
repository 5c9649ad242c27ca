"""`tapatlas.open_map` and `tapatlas.path`: questions to a map, which need no device."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, get_args

from converter import AppMap, Flow, load
from schemas.config import May
from schemas.errors import InputError
from tapatlas.report.pinyin import pinyin_of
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
_LEAST_PINYIN = 4  # letters, for a part of a spelling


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

    def __init__(self, app_map: AppMap, guard: Guard, may: May = "open") -> None:
        self.app_map, self.guard = app_map, guard
        self.may: May = may
        self._ways, self._names = Ways(app_map, guard), MapNames(app_map)
        self.viewport = self._ways.shared.viewport or None  # the screen's size during the crawl
        self._depth = {page: place for place, page in enumerate(self._ways.routes.plain.tree)}

    def search(self, words: str = "", limit: int = 20) -> Data:
        """Return the pages that have the words, best first, each with what it has. No words give every page."""
        found: dict[str, list[str]] = {} if words.strip() else {page: [] for page in self.app_map.pages}
        for named in (named for tier in self._tiers(words) for named in tier):
            found.setdefault(named.page, []).append(named.words)
        pages = [self._brief(p) | ({"has": list(dict.fromkeys(has))[:3]} if has else {}) for p, has in found.items()]
        return {"total": len(pages), "pages": pages[:limit]} | ({} if pages else self._nearest(words))

    def describe(self, page: str) -> Data:
        """Return a page's text, its controls with what they do, and the ways into it."""
        own = self.app_map.pages[self.page_id(page)]
        opens = {flow.element: flow.target for flow in self.app_map.flows if flow.source == own.id}
        rows = {element.group: element for element in sorted(own.elements, key=lambda e: e in opens) if element.data}
        controls = [
            {"words": element.name}
            | (
                {"kind": "list row" if element.data else element.kind}
                if element.data or element.kind != "button"
                else {}
            )
            | (
                {"opens": opens[element]}
                if element in opens
                else {"effect": self._ways.decision(own.id, element).effect}
            )
            for element in own.elements
            if not element.data or rows[element.group] is element
        ]
        texts = list(dict.fromkeys(text.text for text in own.texts))
        sources = dict.fromkeys(
            f.source for f in self.app_map.flows if f.target == own.id and f.source and not f.returns
        )
        more = max(len(controls) - _MAX_LISTED, 0) + max(len(texts) - _MAX_LISTED, 0)
        lists = {
            "controls": controls[:_MAX_LISTED],
            "texts": texts[:_MAX_LISTED],
            "opened_from": [*sources][:_MAX_LISTED],
        }
        return self._brief(own.id) | {"shape": own.shape} | lists | ({"not_listed": more} if more else {})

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
        kinds = [entry["type"] for entry in entries]
        entries.sort(key=lambda entry: kinds.count(entry["type"]))  # so that the limit cuts the commonest type
        counts = {kind: kinds.count(kind) for kind in dict.fromkeys(kinds)}
        return {"complete": self.app_map.complete, "counts": counts, "gaps": entries[:limit]}

    def path(self, words: str) -> list[Route]:
        """Return the way to each page or control that fits the words best, nearest first. A page's id fits too."""
        if page := self.app_map.page(words.strip()):
            return [self._route(Named("page", page.name, page.id))]
        best = next(filter(None, self._tiers(words)), [])
        pages = {named.page for named in best if named.kind == "page"}
        routes: dict[tuple[str, str], Route] = {}
        for named in best:
            flows = self._ways.flows_of(named.page, named.element) if named.element else []
            # A tab is on many pages, and a row that opens a page of its own name is only the way there.
            key = (flows[0].target, "page") if flows else (named.page, "page" if named.kind == "page" else named.words)
            is_echo = named.kind != "page" and (key[0] in pages or (named.page in pages and not flows))
            if key not in routes and not is_echo and (named.kind != "text" or not routes):
                routes[key] = self._route(named, next(iter(flows), None))
        return list(routes.values())

    def path_data(self, words: str, limit: int | None = None) -> Data:
        """Return what `path` finds as `total` and `routes`; where nothing fits, with the `nearest` copy."""
        routes = [route.as_data() for route in self.path(words)]
        return {"total": len(routes), "routes": routes[:limit]} | ({} if routes else self._nearest(words))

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
        scenario = scenario_of(f"Go to {page}", (*at.steps, *filter(None, [arrival])), account, suite)
        return {"way.yaml": yaml_text(scenario), **native.support(suite)}

    def page_id(self, words: str) -> str:
        """Return the one page that an id or some words mean. Raise `InputError` with the choices otherwise."""
        routes = self.path(words)
        pages = list(dict.fromkeys(r.opens or r.page for r in [r for r in routes if r.kind == "page"] or routes))
        if not pages:
            near = self._names.nearest(words)
            raise InputError(
                f"The map has nothing like {words!r}.", f"Did you mean {near!r}?" if near else "Search it."
            )
        if pages[1:]:
            choices = ", ".join(f"{page} ({self.app_map.pages[page].name})" for page in pages[:_MAX_CHOICES])
            raise InputError(f"{len(pages)} pages fit {words!r}: {choices}.", "Give the id of one.")
        return pages[0]

    def _nearest(self, words: str) -> Data:
        return {"nearest": near} if (near := self._names.nearest(words)) else {}

    def _brief(self, page: str) -> Data:
        return {"page": page, "name": self.app_map.pages[page].name}

    def _tiers(self, words: str) -> Iterator[list[Named]]:
        """Yield what fits whole, then by its whole pinyin or initials, then by a part, then by a part of its pinyin."""
        key, kinds = key_of(words), ("page", "control", "text")
        if not key:
            return
        every = [named for named in self._names.all if named.kind in kinds]
        every.sort(key=lambda named: (kinds.index(named.kind), self._depth.get(named.page, len(self._depth))))
        whole = set(self._names.named(words))
        yield [named for named in every if named in whole]
        spelled = pinyin_of(named.words for named in every) if key.isascii() else {}
        forms = {text: [key_of(form) for form in spelling.split(" ")] for text, spelling in spelled.items()}
        yield [named for named in every if key in forms.get(named.words, ())]
        yield [named for named in every if key in key_of(named.words)]
        yield [n for n in every if len(key) >= _LEAST_PINYIN and n.words in forms and key in forms[n.words][0]]

    def _route(self, named: Named, flow: Flow | None = None) -> Route:
        at, element, effect = self._ways.from_launch(Position(), named.page), named.element, ""
        if element:
            decision = self._ways.decision(named.page, element)
            there = self._ways.take(at, flow) if at and flow and decision.tap and not decision.restore else None
            effect = "" if there else decision.effect
            at = there or (at and at.then(*self._ways.scroll_to(named.page, element)))
        steps = [_step_data(step) for step in at.steps] if at else None
        name, opens = self.app_map.pages[named.page].name, flow.target if flow else ""
        return Route(named.kind, named.words, named.page, name, steps, opens, effect, at.account if at else "any", at)

    def _arrival(self, route: Route) -> Iterator[WayStep]:
        page = route.position.page if route.position else route.page
        yield from filter(None, [self._ways.arrivals.at(page) or self._ways.check_of(page)])
        if route.kind != "page" and page == route.page:
            fields = (e for e in self.app_map.pages[page].elements if e.kind == "field" and e.label == route.words)
            part = FixedPart("fields" if any(fields) else "texts", route.words, None)
            yield ShowsParts(page, route.name, (part,))


def open_map(
    dump: str | PathLike[str],
    *,
    may: str = "open",
    allow: Sequence[str] = (),
    avoid: Sequence[str] = (),
    vocabulary: Iterable[str | PathLike[str]] = (),
) -> MapGuide:
    """Read a dump, or the one that holds this `ui_elements.json`, for several questions. Raises `InputError`."""
    mays: dict[str, May] = {name: name for name in get_args(May)}
    if may not in mays:
        raise InputError(f"--may cannot be {may!r}.", f"Use one of: {', '.join(mays)}.")
    folder = Path(dump).parent if Path(dump).is_file() else Path(dump)
    app_map = load(folder, vocabulary=load_vocabulary(vocabulary))
    return MapGuide(app_map, Guard(mays[may], [*app_map.avoid, *avoid], allow), mays[may])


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
            do = ("long-press" if step.hold else "tap") + " any item like" * step.target.any_item
            return {"do": do, "words": step.target.name} | ({"optional": True} if step.optional else {"on": step.page})
        case Type():
            return {"do": "type into", "words": step.target.name, "input": step.variable}
    return {"do": {PressEnter: "press Enter", PressBack: "press Back"}[type(step)]}
