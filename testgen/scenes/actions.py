"""Turns a scene's actions into steps, with the navigation between them filled in from the map."""

from collections.abc import Iterator
from dataclasses import replace

from converter import AppMap, Element, Flow
from schemas.journal import Gesture
from schemas.route_cost import TAP
from testgen.names import MapNames, Named, key_of
from testgen.plan import ControlTarget, PressEnter, Type
from testgen.routes.ways import IsChecked, Position, TypeText, Ways
from testgen.scenes.nouns import Clause
from testgen.scenes.progress import SceneProgress
from testgen.scenes.results import Results


class Actions:
    """Only taps that the scene names may change anything. Those in between are the guard's to allow."""

    def __init__(self, app_map: AppMap, ways: Ways, names: MapNames, results: Results) -> None:
        self._map, self._ways, self._names, self._results = app_map, ways, names, results
        self._outcomes = {attempt.element: attempt.outcome for attempt in app_map.attempts}

    def after(self, progress: SceneProgress, clause: Clause, goes_on: bool) -> Iterator[SceneProgress]:
        """Yield each way in which the clause can be carried out. `goes_on` says that more actions follow."""
        at = progress.at
        match clause.kind:
            case "wait":
                yield from [progress] if not clause.name or self._names.has(clause.name) else []
            case "unchecked":
                yield from [] if clause.name else [progress]
            case "given":
                yield replace(progress, givens=(*progress.givens, clause.text))
            case "signed_out":
                yield from [] if at.signed_in else [replace(progress, at=replace(at, account="signed_out"))]
            case "sign_in":
                yield from self._sign_in(progress, clause, goes_on)
            case "launch":
                starts = self._ways.launches(at if progress.has_acted else replace(at, steps=(), cost=0))
                yield from (replace(progress.moved(s), has_acted=False, launched=True, left_app="") for s in starts)
            case _ if progress.left_app:
                return
            case "back":
                yield from [progress.moved(self._ways.back(at))] if at.unsure or self._ways.beneath(at) else []
            case "enter":
                yield from self._send(progress, goes_on)
            case "type" | "search":
                yield from self._type(progress, clause, goes_on)
            case "go" | "at":
                yield from self._go(progress, clause, goes_on)
            case "tap" | "hold" | "on" | "off":
                yield from self._tap(progress, clause, goes_on)

    def put_back(self, progress: SceneProgress) -> SceneProgress:
        """Flip the scene's switches again, so that the next run finds them as this one did."""
        at = progress.at
        for switch in () if progress.commits else reversed(progress.flipped):
            page = next(page.id for page in self._map.pages.values() if switch in page.elements)
            there = self._ways.onward(at, page)
            at = (there and self._ways.take(there, self._ways.untried(page, switch))) or at
        return replace(progress, at=at)

    def _sign_in(self, progress: SceneProgress, clause: Clause, goes_on: bool) -> Iterator[SceneProgress]:
        at = progress.at
        forms = [flow for flow in self._map.flows if flow.signs_in and flow.source == at.page]
        if self._ways.shared.sign_in is None:
            yield replace(progress, givens=(*progress.givens, clause.text))
        elif forms and progress.has_acted:
            yield from self._take(progress, forms[0], goes_on)
        elif at.signed_in:
            yield progress
        elif not progress.has_acted:
            fresh = replace(progress, at=Position(account="signed_in", signed_in=True))
            yield from self.after(fresh, replace(clause, kind="launch"), goes_on) if progress.launched else [fresh]
        elif at.account == "any":
            yield replace(progress, at=replace(at, account="signed_in", signed_in=True))

    def _go(self, progress: SceneProgress, clause: Clause, goes_on: bool) -> Iterator[SceneProgress]:
        """Go to a page. A control of that name is tapped, unless the clause only says where the next one happens."""
        at, as_page = progress.at, replace(clause, what=clause.what or "page")
        is_item = progress.opened_item is not None and (
            clause.what == "details" or key_of(progress.opened_item) == key_of(clause.name)
        )
        if is_item:
            yield progress
        elif clause.what == "layer":
            for start in [at] if at.page else self._ways.launches(at):
                own = (f for f in self._map.flows if f.source == start.page and f.element and not f.element.data)
                for flow in (f for f in own if self._map.pages[f.target].shape != "page" and not start.unsure):
                    yield from self._take(replace(progress, at=start), flow, goes_on)
        elif clause.what in ("any_item", "details") or not clause.name or self._names_a_row(progress, clause):
            yield from self._tap(progress, clause, goes_on)
        elif clause.what == "start" or (self._results.pages_named(as_page) and not self._is_at_hand(progress, clause)):
            for there in self._results.places(at, as_page):
                is_new = len(there.steps) > len(at.steps)
                last = there.walk[-1].element if there.walk else None
                moved = progress.moved(there) if is_new else replace(progress, has_acted=True)
                yield replace(moved, opened_item="") if is_new and last and last.data else moved
            if clause.kind == "go" and clause.what != "start":  # a link that the crawl followed from another page
                tapped = self._tap(progress, clause, goes_on)
                pages = self._results.pages_named(as_page)
                yield from (
                    p for p in tapped if p.at.page in pages and not p.at.unsure and p.commits == progress.commits
                )
        elif clause.kind == "go" and self._names.is_control(clause.name) and not self._names.is_field(clause.name):
            yield from self._tap(progress, replace(clause, kind="on"), goes_on)
        else:
            for there in self._results.places(at, replace(clause, what="")):
                moved = progress.moved(there)
                seen = (
                    self._results.here(moved, replace(clause, kind="shows", what="")) if clause.kind == "go" else moved
                )
                yield from [seen] if seen else []

    def _names_a_row(self, progress: SceneProgress, clause: Clause) -> bool:
        """Return True if the clause means one item's page, which only that item's own row opens."""
        named = self._names.named(clause.name)
        is_page = any(n.kind == "page" and not self._map.pages[n.page].any_title for n in named)
        is_open = key_of(progress.opened_item or "") == key_of(clause.name)
        return not is_page and not is_open and any(n.element and n.element.data for n in named)

    def _is_at_hand(self, progress: SceneProgress, clause: Clause) -> bool:
        """Return True if the clause opens something by a control of the page in front."""
        own = (n.element for n in self._names.named(clause.name) if n.page == progress.at.page and n.element)
        return clause.kind == "go" and any(self._ways.flows_of(progress.at.page, element) for element in own)

    def _tap(self, progress: SceneProgress, clause: Clause, goes_on: bool) -> Iterator[SceneProgress]:
        at, gesture = progress.at, "hold" if clause.kind == "hold" else "tap"
        if clause.what in ("any_item", "details"):
            for start in [at] if at.page else self._ways.launches(at):
                rows = (f for f in self._map.flows if f.source == start.page and f.any_item and f.gesture == gesture)
                for flow in rows if not start.unsure else ():
                    yield from self._take(replace(progress, at=start), flow, goes_on)
            return
        named = self._names.named(clause.name)
        controls = [n for n in named if n.element]
        pages = [n.page for n in named if n.kind == "page"]
        own = [n for n in controls if n.page == at.page]
        if not own and self._map.vocabulary["back"].is_all_of(clause.name):  # whatever the app calls its arrow
            yield from self.after(progress, replace(clause, kind="back"), goes_on)
            return
        if clause.kind == "off" and not any(n.element and n.element.kind == "toggle" for n in controls):
            yield from [progress.moved(self._ways.back(at))] if at.page in pages else []  # "close the dialog"
            return
        if at.unsure and not own and (under := self._ways.beneath(at)) and self._map.pages[at.page].shape != "page":
            yield from self._tap(
                replace(progress, at=self._ways.assume(at, under)), clause, goes_on
            )  # a choice closed it
            return
        places = own if (own and progress.has_acted) or at.unsure else controls
        nearest = self._results.nearest_first([n.page for n in places])
        places = list({n.element: n for n in places if n.page in nearest}.values())
        for control in places:
            there = replace(at, unsure="") if control.page == at.page else self._ways.onward(at, control.page)
            if there and control.element and not self._may_be_wrong(progress, there, control, places):
                yield from self._use(progress.moved(there), control.element, clause, goes_on)
        if not own and not at.unsure and gesture == "tap":  # a tab that is selected, or an icon that opens such a page
            as_page = clause if clause.what == "start" else replace(clause, what="page")
            for there in (
                self._results.places(at, as_page)
                if clause.what == "start" or self._results.pages_named(as_page)
                else ()
            ):
                last = there.walk[-1].element if there.walk else None
                is_icon = last is not None and not last.label and there.page != at.page
                if is_icon or there.page in pages or clause.what == "start":
                    is_near = is_icon or last is None or there.page == at.page
                    yield progress.moved(replace(there, cost=there.cost + (0 if is_near else 4 * TAP)))

    def _may_be_wrong(self, progress: SceneProgress, there: Position, control: Named, others: list[Named]) -> bool:
        """Return True for a tap that commits, if the scene could mean another control of that name."""
        if control.element is None or not self._commits(control.page, control.element):
            return False
        walked = there.walk[len(progress.at.walk) :]
        strays = progress.has_acted and any(f.returns or (f.element and f.element.tab) for f in walked)
        strays |= progress.has_acted and there.walk[: len(progress.at.walk)] != progress.at.walk
        twins = [n for n in others if n.element and (n.page != control.page or n.element.data or n.element.group)]
        return strays or any(n is not control for n in twins)

    def _use(self, progress: SceneProgress, element: Element, clause: Clause, goes_on: bool) -> Iterator[SceneProgress]:
        page, gesture = progress.at.page, "hold" if clause.kind == "hold" else "tap"
        if element.kind == "toggle" and gesture == "tap":
            yield from self._switch(progress, element, clause)
            return
        flows = self._ways.flows_of(page, element, "hold" if gesture == "hold" else "tap")
        for flow in flows:
            yield from self._take(progress, flow, goes_on)
        if not flows or any(flow.inputs for flow in flows):  # other values may have another outcome
            yield from self._try(progress, element, "hold" if gesture == "hold" else "tap", doubts=10 * bool(flows))

    def _take(self, progress: SceneProgress, flow: Flow, goes_on: bool) -> Iterator[SceneProgress]:
        at, typed = progress.at, progress.typed
        if flow.signs_in:  # with the crawl's own values, which stay out of the files
            at = replace(
                at, steps=tuple(s for s in at.steps if not _types_into(s, [self._ways.target_of(e) for e in typed]))
            )
            typed = frozenset()
        if flow.signs_in and goes_on and not progress.has_checks:
            there = self._ways.from_launch(Position(account="signed_in", signed_in=True), flow.target)
        else:
            there = self._ways.take(at, flow, typed)
        if there and flow.element and flow.source:
            item = None if not flow.element.data else "" if flow.any_item else flow.element.label
            moved = replace(progress.moved(there), opened_item=item)
            yield moved if flow.signs_in or flow.enter else self._marked(moved, flow.source, flow.element, seen=True)

    def _try(self, progress: SceneProgress, element: Element, gesture: Gesture, doubts: int) -> Iterator[SceneProgress]:
        """Use a control that the crawl did not see open a page."""
        at = progress.at
        flow, under = self._ways.untried(at.page, element, gesture), self._ways.beneath(at)
        if under and self._ways.closes(at.page, element):
            yield from self._take(progress, replace(flow, target=under, returns=True), goes_on=True)
        elif there := self._ways.take(at, flow):
            outcome = self._outcomes.get(element)
            stays = outcome in ("same", "nothing") or element.kind == "field"
            there = replace(
                there, unsure="" if stays and not doubts else element.name, cost=there.cost + (1 + doubts) * TAP
            )
            moved = replace(progress.moved(there), left_app=element.name if outcome == "external" else "")
            yield self._marked(moved, at.page, element, seen=outcome is not None)

    def _switch(self, progress: SceneProgress, switch: Element, clause: Clause) -> Iterator[SceneProgress]:
        at, is_on = progress.at, self._ways.was_checked(switch) != (switch in progress.flipped)
        wanted = not is_on if clause.kind == "tap" else clause.kind == "on"
        check = IsChecked(self._ways.target_of(switch), wanted)
        if wanted == is_on:
            yield progress.moved(at.then(*self._ways.scroll_to(at.page, switch), check))
        elif there := self._ways.take(at, self._ways.untried(at.page, switch)):
            flipped = tuple(e for e in (*progress.flipped, switch) if e is not switch or switch not in progress.flipped)
            moved = replace(progress.moved(there.then(check)), flipped=flipped)
            yield self._marked(moved, at.page, switch, seen=True)

    def _type(self, progress: SceneProgress, clause: Clause, goes_on: bool) -> Iterator[SceneProgress]:
        at = progress.at
        fields = [n for n in self._names.all if n.element and n.element.kind == "field" and n.words == n.element.label]
        if named := [n for n in self._names.named(clause.name) if n.element and n.element.kind == "field"]:
            fields = named
        elif clause.name or clause.kind == "search":
            is_search = clause.kind == "search" or self._map.vocabulary["search"].is_all_of(clause.name)
            fields = [n for n in fields if is_search and self._map.vocabulary["search"].find(n.words)]
        else:  # "types x" means the page's only field
            fields = [n for n in fields if n.page == at.page]
            searching = [n for n in fields if self._map.vocabulary["search"].find(n.words)]
            fields = fields if len(fields) == 1 else searching * bool(self._map.vocabulary["search"].find(clause.text))
        fields = [n for n in fields if n.page == at.page] * progress.has_acted or fields
        for field in fields if not at.unsure else ():
            there = (
                self._ways.onward(at, field.page)
                if field.page in self._results.nearest_first([n.page for n in fields])
                else None
            )
            if there and field.element and (step := self._typing(field.element, field.page, clause.value)):
                moved = progress.moved(there.then(*self._ways.scroll_to(field.page, field.element), step))
                moved = replace(moved, typed=moved.typed | {field.element})
                yield from self._send(moved, goes_on) if clause.kind == "search" else [moved]

    def _typing(self, field: Element, page: str, value: str | None) -> Type | TypeText | None:
        """Without a value of the scene's own, type the crawl's `--input` for that field."""
        target = self._ways.target_of(field)
        given = next((g for flow in self._map.flows for g in flow.inputs if g.field is field), None)
        if value is not None:
            return TypeText(target, value)
        return Type(target, page, given.label, given.secret) if given else None

    def _send(self, progress: SceneProgress, goes_on: bool) -> Iterator[SceneProgress]:
        """Send what was typed: as the crawl did, or else with Enter."""
        at = progress.at
        flows = [f for f in self._map.flows if f.source == at.page and progress.typed & {g.field for g in f.inputs}]
        for flow in flows:
            yield from self._take(progress, flow, goes_on)
        if progress.typed and not flows:
            searches = all(self._map.vocabulary["search"].find(field.label) for field in progress.typed)
            moved = progress.moved(replace(at.then(PressEnter()), unsure="Enter"))
            yield replace(moved, commits=progress.commits + ("Enter",) * (not searches))

    def _commits(self, page: str, element: Element, seen: bool = True) -> bool:
        """A control whose effect nobody knows, and that the crawl left alone, counts as one that commits."""
        decision = self._ways.decision(page, element)
        return decision.effect == "commits" or (decision.effect == "unknown" and not seen and element.kind != "field")

    def _marked(self, progress: SceneProgress, page: str, element: Element, seen: bool) -> SceneProgress:
        return replace(progress, commits=progress.commits + (element.name,) * self._commits(page, element, seen))


def _types_into(step: object, targets: list[ControlTarget]) -> bool:
    return isinstance(step, Type | TypeText) and step.target in targets
