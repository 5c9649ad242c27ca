"""Turns a scene's actions into steps, with the navigation between them filled in from the map."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from converter import AppMap, Element, Flow
from schemas.journal import Gesture
from schemas.route_cost import TAP
from testgen.journeys import JourneyPlanner
from testgen.names import MapNames, Named, part_of
from testgen.plan import PressEnter, Type
from testgen.routes.ways import IsChecked, Position, ShowsPage, TypeText, Ways
from testgen.scenes.clauses import Clause
from testgen.scenes.progress import Created, SceneProgress
from testgen.scenes.results import Results

Readings = Iterator[SceneProgress]

_IN_DOUBT = 10 * TAP  # added where the crawl saw the control do something else, with other values


class Actions:
    """Only taps that the scene names may change anything. Those in between are the guard's to allow."""

    def __init__(self, app_map: AppMap, ways: Ways, names: MapNames, results: Results) -> None:
        self._map, self._ways, self._names, self._results = app_map, ways, names, results
        self._outcomes = {attempt.element: attempt.outcome for attempt in app_map.attempts}
        self._fields = [n for n in names.all if _is(n, "field") and n.element and n.words == n.element.label]
        self._doing: dict[str, Callable[[SceneProgress, Clause], Readings]] = {
            **dict.fromkeys(("tap", "hold", "on", "off"), self._tap),
            **dict.fromkeys(("tap_any", "hold_any"), self._tap_any),
            **dict.fromkeys(("type", "search"), self._type),
            **dict.fromkeys(("go", "at"), self._go),
            **dict.fromkeys(("given", "nothing", "scroll"), self._note),
            "go_start": self._go_to_start,
            "launch": self._launch,
            "sign_in": self._sign_in,
            "signed_out": self._signed_out,
            "back": self._back,
            "enter": self._send,
            "confirm": self._confirm,
            "create": self._create,
        }

    def after(self, progress: SceneProgress, clause: Clause) -> Readings:
        """Yield each way in which the clause can be carried out."""
        if not progress.left_app or clause.kind == "launch":
            yield from self._doing[clause.kind](progress, clause)

    def put_back(self, progress: SceneProgress) -> SceneProgress:
        """Flip the scene's switches again, so that the next run finds them as this one did."""
        at = progress.at
        for page, switch in () if progress.commits else reversed(progress.flipped):
            there = self._ways.onward(at, page)
            at = (there and self._ways.take(there, self._ways.untried(page, switch))) or at
        return replace(progress, at=at)

    def _note(self, progress: SceneProgress, clause: Clause) -> Readings:
        """A precondition is only noted. Scrolling needs no step, since each later one scrolls for itself."""
        if clause.kind == "given":
            yield replace(progress, givens=(*progress.givens, clause.text))
        elif not clause.name or self._names.has(clause.name):
            yield progress

    def _launch(self, progress: SceneProgress, _: Clause) -> Readings:
        at = progress.at if progress.has_acted or progress.was_launched else replace(progress.at, steps=(), cost=0)
        for start in self._ways.launches(at):
            yield replace(progress.moved(start), has_acted=False, was_launched=True, left_app="")

    def _sign_in(self, progress: SceneProgress, clause: Clause) -> Readings:
        at = progress.at
        forms = [flow for flow in self._map.flows if flow.signs_in and flow.source == at.page]
        if self._ways.shared.sign_in is None:
            yield replace(progress, givens=(*progress.givens, clause.text))
        elif forms and progress.has_acted:
            yield from self._take(progress, forms[0])
        elif at.signed_in:
            yield progress
        elif not progress.has_acted:
            yield replace(progress, at=Position(account="signed_in", signed_in=True))

    def _signed_out(self, progress: SceneProgress, _: Clause) -> Readings:
        if not progress.at.signed_in:
            yield replace(progress, at=replace(progress.at, account="signed_out"))

    def _back(self, progress: SceneProgress, _: Clause) -> Readings:
        if progress.at.unsure or self._ways.beneath(progress.at):
            yield progress.moved(self._ways.back(progress.at))

    def _go_to_start(self, progress: SceneProgress, _: Clause) -> Readings:
        yield from map(progress.moved, self._results.ways_to(progress.at, self._results.start_pages))

    def _go(self, progress: SceneProgress, clause: Clause) -> Readings:
        """Go to a page. In "tap A, 进入 B", where B is not a tap away, B is what the tap should have opened."""
        at, named = progress.at, self._names.named(clause.name)
        pages = self._results.pages_named(clause.name)
        is_at_hand = any(n.page == at.page and n.element and self._ways.flows_of(at.page, n.element) for n in named)
        if clause.follows_tap and pages and not is_at_hand and not clause.text.isascii():
            yield from self._results.after(progress, replace(clause, kind="page"))
        elif clause.kind == "go" and (is_at_hand or not pages or any(n.element and n.element.data for n in named)):
            yield from self._tap(progress, replace(clause, kind="on"))
        else:
            yield from map(progress.moved, self._results.ways_to(at, pages or [n.page for n in named]))

    def _tap_any(self, progress: SceneProgress, clause: Clause) -> Readings:
        at, gesture = progress.at, _gesture(clause)
        for start in [at] if at.page else self._ways.launches(at):
            for flow in self._map.flows:
                if flow.source == start.page and flow.any_item and flow.gesture == gesture and not start.unsure:
                    yield from self._take(replace(progress, at=start), flow)

    def _tap(self, progress: SceneProgress, clause: Clause) -> Readings:
        """Use the named control: that of the page in front if it has one, and else the nearest."""
        at = progress.at
        controls = {n.element: n.page for n in self._names.named(clause.name) if n.element}
        own = {element: page for element, page in controls.items() if page == at.page}
        if at.unsure or (own and progress.has_acted):
            controls = own
        nearest = self._results.nearest_first(list(controls.values()))
        for element, page in ((element, page) for element, page in controls.items() if page in nearest):
            # What commits is tapped only where the scene cannot mean another control of that name.
            is_doubtful = len(controls) > 1 or (progress.has_acted and page != at.page)
            if is_doubtful and self._commits(page, element):
                continue
            if there := replace(at, unsure="") if page == at.page else self._ways.onward(at, page):
                yield from self._use(progress.moved(there), element, clause)
        if not (controls or at.unsure) and clause.kind != "hold":  # a selected tab, or an icon that opens such a page
            yield from map(progress.moved, self._results.ways_to(at, self._results.pages_named(clause.name)))

    def _confirm(self, progress: SceneProgress, clause: Clause) -> Readings:
        """Tap the one answer of the question in front that does not refuse."""
        page, words = self._map.pages.get(progress.at.page), self._map.vocabulary
        buttons = page.elements if page and page.shape == "dialog" and not progress.at.unsure else []
        answers = [e for e in buttons if e.kind == "button" and e.label and not words["refusal"].is_all_of(e.label)]
        if len(answers) == 1:
            yield from self._use(progress.moved(progress.at), answers[0], clause)

    def _use(self, progress: SceneProgress, element: Element, clause: Clause) -> Readings:
        gesture = _gesture(clause)
        if element.kind == "toggle" and gesture == "tap":
            yield from self._switch(progress, element, clause)
        elif clause.kind != "off":
            flows = self._ways.flows_of(progress.at.page, element, gesture)
            for flow in flows:
                yield from self._take(progress, flow)
            if all(flow.inputs for flow in flows):
                yield from self._try(progress, element, gesture, _IN_DOUBT if flows else 0)

    def _take(self, progress: SceneProgress, flow: Flow) -> Readings:
        if flow.signs_in and progress.texts:
            return  # the scene's own values may well be refused
        if flow.signs_in and not any(isinstance(step, ShowsPage) for step in progress.at.steps):
            there = self._ways.from_launch(Position(account="signed_in", signed_in=True), flow.target)  # by the set-up
        else:
            there = self._ways.take(progress.at, flow, progress.typed)
        if there and flow.element and flow.source:
            moved = replace(progress.moved(there), opened_item=flow.element.data)
            yield moved if flow.signs_in or flow.enter else self._marked(moved, flow.source, flow.element)

    def _try(self, progress: SceneProgress, element: Element, gesture: Gesture, doubt: int) -> Readings:
        """Use a control that the crawl did not see open a page."""
        at, outcome = progress.at, self._outcomes.get(element)
        flow, under = self._ways.untried(at.page, element, gesture), self._ways.beneath(at)
        if under and self._ways.closes(at.page, element):
            yield from self._take(progress, replace(flow, target=under, returns=True))
        elif there := self._ways.take(at, flow):
            stays = not doubt and (outcome in ("same", "nothing") or element.kind == "field")
            there = replace(there, unsure="" if stays else element.name, cost=there.cost + TAP + doubt)
            moved = replace(progress.moved(there), left_app=element.name if outcome == "external" else "")
            yield self._marked(moved, at.page, element, was_tried=outcome is not None or element.kind == "field")

    def _switch(self, progress: SceneProgress, switch: Element, clause: Clause) -> Readings:
        at, entry = progress.at, (progress.at.page, switch)
        is_on = self._ways.was_checked(switch) != (entry in progress.flipped)
        check = IsChecked(self._ways.target_of(switch), {"on": True, "off": False}.get(clause.kind, not is_on))
        if check.on == is_on:
            yield progress.moved(at.then(*self._ways.scroll_to(at.page, switch), check))
        elif there := self._ways.take(at, self._ways.untried(at.page, switch)):
            others = tuple(other for other in progress.flipped if other != entry)
            flipped = others if entry in progress.flipped else (*others, entry)
            yield self._marked(replace(progress.moved(there.then(check)), flipped=flipped), at.page, switch)

    def _type(self, progress: SceneProgress, clause: Clause) -> Readings:
        for field in () if progress.at.unsure else self._fields_meant(progress, clause):
            there = self._ways.onward(progress.at, field.page)
            if there and field.element and (step := self._typing(field.element, field.page, clause.value)):
                moved = progress.moved(there.then(*self._ways.scroll_to(field.page, field.element), step))
                texts = (*moved.texts, *filter(None, [clause.value]))
                moved = replace(moved, typed=moved.typed | {field.element}, texts=texts)
                yield from self._send(moved, clause) if clause.kind == "search" else [moved]

    def _fields_meant(self, progress: SceneProgress, clause: Clause) -> list[Named]:
        """Return the fields of that name, or the search boxes, or with no name the page's only field."""
        if clause.name:
            fields = [named for named in self._names.named(clause.name) if _is(named, "field")]
        elif clause.kind == "search":
            fields = [named for named in self._fields if self._map.vocabulary["search"].find(named.words)]
        else:
            fields = [named for named in self._fields if named.page == progress.at.page]
            return fields if len(fields) == 1 else []
        nearest = self._results.nearest_first([named.page for named in fields])
        return [n for n in fields if n.page == progress.at.page] or [n for n in fields if n.page in nearest]

    def _typing(self, field: Element, page: str, value: str | None) -> Type | TypeText | None:
        """Without a value of the scene's own, type the crawl's `--input` for that field."""
        target = self._ways.target_of(field)
        if value is not None:
            return TypeText(target, value)
        inputs = (given for flow in self._map.flows for given in flow.inputs if given.field is field)
        return next((Type(target, page, given.label, given.secret) for given in inputs), None)

    def _send(self, progress: SceneProgress, _: Clause) -> Readings:
        """Send what was typed: as the crawl did, or else with Enter."""
        at = progress.at
        flows = [f for f in self._map.flows if f.source == at.page and progress.typed & {g.field for g in f.inputs}]
        sent = [after for flow in flows for after in self._take(progress, flow)]
        yield from sent
        if progress.typed and not sent:
            searches = all(self._map.vocabulary["search"].find(field.label) for field in progress.typed)
            moved = progress.moved(replace(at.then(PressEnter()), unsure="Enter"))
            yield moved if searches else replace(moved, commits=(*progress.commits, "Enter"))

    def _create(self, progress: SceneProgress, clause: Clause) -> Readings:
        """Make a record as the crawl's own journey does. A kind is known by a word of its form's or its list's name."""
        planner, pages = JourneyPlanner(self._map, self._ways.plan_to), self._map.pages
        noun = self._names.spelling(clause.name)
        kinds = [k for k in self._map.record_kinds if any(part_of(noun, pages[p].name) for p in (k.form, k.home))]
        plan = planner.creation(kinds[0], clause.value) if len(kinds) == 1 and not progress.created else None
        if plan and plan.journey:
            account = progress.at.account if plan.account == "any" else plan.account
            earlier = progress.at.steps if progress.has_acted else ()
            at = Position(kinds[0].form, (*earlier, *plan.steps), account=account, signed_in=account == "signed_in")
            created = Created(clause.value or "", kinds[0].home, plan.journey)
            yield replace(progress.moved(replace(at, unsure=clause.text)), created=created)

    def _commits(self, page: str, element: Element, was_tried: bool = True) -> bool:
        """A control whose effect nobody knows, and that the crawl left alone, counts as one that commits."""
        effect = self._ways.decision(page, element).effect
        return effect == "commits" or (effect == "unknown" and not was_tried)

    def _marked(self, progress: SceneProgress, page: str, element: Element, was_tried: bool = True) -> SceneProgress:
        if self._commits(page, element, was_tried):
            return replace(progress, commits=(*progress.commits, element.name))
        return progress


def _gesture(clause: Clause) -> Gesture:
    return "hold" if clause.kind in ("hold", "hold_any") else "tap"


def _is(named: Named, kind: str) -> bool:
    return named.element is not None and named.element.kind == kind
