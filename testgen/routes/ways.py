"""Walks over a map one move at a time, with the steps that a scenario needs for it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property

from converter import AppMap, Element, Flow
from converter.routes import Routes, cost
from schemas import route_cost
from schemas.journal import Gesture
from schemas.proof import Proof
from testgen.formats.locators import target_of
from testgen.plan import Account, Arrive, ControlTarget, FixedPart, Plan, ScrollTo, Step, Suite, Tap, Type
from testgen.planning import Planner
from testgen.routes.launch_routes import LaunchRoutes
from testgen.routes.walks import Walk, beneath
from viewtree.safety.guard import Guard
from viewtree.safety.policy import Decision


@dataclass(frozen=True, eq=False)
class TypeText:
    """Type a value that is written in the scenario."""

    target: ControlTarget
    text: str


@dataclass(frozen=True, eq=False)
class PressBack:
    pass


@dataclass(frozen=True, eq=False)
class ShowsPage:
    """Check a page as its own scenario does: its arrival and all of its fixed content."""

    plan: Plan


@dataclass(frozen=True, eq=False)
class ShowsParts:
    """Check that the page has these, scrolled or not."""

    page: str
    name: str
    parts: tuple[FixedPart, ...]


@dataclass(frozen=True, eq=False)
class IsChecked:
    target: ControlTarget
    on: bool


WayStep = Step | TypeText | PressBack | ShowsPage | ShowsParts | IsChecked


@dataclass(frozen=True)
class Position:
    """Where some steps have brought the app. Before a launch, `page` is empty."""

    page: str = ""
    steps: tuple[WayStep, ...] = ()
    walk: Walk = ()  # since the latest launch
    cost: int = 0
    account: Account = "any"  # the state that the steps need the app in
    signed_in: bool = False
    unsure: str = ""  # a control that was tapped on `page`, where the crawl did not see what follows

    def then(self, *steps: WayStep) -> "Position":
        return replace(self, steps=(*self.steps, *steps))


class Ways(Planner):
    """Finds ways from any position, over the flows that the guard allows."""

    def __init__(
        self, app_map: AppMap, guard: Guard | None = None, proof: Proof | None = None, stops_writes: bool = False
    ) -> None:
        super().__init__(app_map, guard, proof, stops_writes)
        # A link leads to its address, wherever its page was opened from.
        flows = [
            replace(f, returns=False) if f.returns and f.element and self._href(f.element) else f for f in self._flows
        ]
        self._from_launch = LaunchRoutes(app_map, [flow for flow in flows if flow.id not in self._proof.failed_flows])
        usable = [flow for flow in flows if not flow.signs_in]
        self._routes_by_account = {
            False: Routes(app_map.pages, [flow for flow in usable if not flow.signed_in], app_map.starts),
            True: Routes(app_map.pages, [flow for flow in usable if not flow.outdated], app_map.starts),
        }
        self._leaving: defaultdict[str | None, list[Flow]] = defaultdict(list)
        for flow in app_map.flows:
            self._leaving[flow.source].append(flow)
        self.shared: Suite = self.suite_of(())
        self.check_of = cache(self._check_of)

    def launches(self, start: Position) -> Iterator[Position]:
        """Yield where a launch ends. An app that opens on its sign-in form has a second start, once signed in."""
        first = self._map.starts[0]
        pages = [first] if first not in self._steps.greetings else []
        pages += [flow.target for flow in self._flows if flow.source == first and (flow.signs_in or not pages)]
        if self.routes.account_of(first):
            pages = [first, self._map.signed_in_start]
        yield from filter(None, (self.from_launch(start, page) for page in dict.fromkeys(pages)))

    def from_launch(self, start: Position, page: str) -> Position | None:
        """Launch the app, and take the shortest way to the page."""
        walk = self._from_launch.path_to(page)
        if walk is None or (start.signed_in and any(flow.outdated for flow in walk)):
            return None
        plan = self.plan_of(walk, Arrive(page, "", ()))
        spent = route_cost.LAUNCH + sum(map(cost, walk))
        return self._arrived(replace(start.then(*plan.steps), walk=(), cost=start.cost + spent), walk, page)

    def onward(self, start: Position, page: str) -> Position | None:
        """Go to the page: forwards if a way leads there, else back as far as needed, else from a new launch."""
        here = start if start.page and not start.unsure else None
        while here:
            states = (True,) if here.signed_in else (False,) if here.account == "signed_out" else (False, True)
            ways = (self._routes_by_account[state].way(here.page, page) for state in states)
            if (walk := next((way for way in ways if way is not None), None)) is not None:
                for flow in walk:
                    here = here and self.take(here, flow, named=False)
                return here or self.from_launch(start, page)
            here = self.back(here) if self.beneath(here) else None
        return self.from_launch(start, page)

    def take(
        self, start: Position, flow: Flow, typed: frozenset[Element] = frozenset(), named: bool = True
    ) -> Position | None:
        """Take one flow, whose fields but those in `typed` are filled. Return None if it needs the other account.

        A row of data that was `named` is tapped itself, and not whichever row its list shows today.
        """
        rest = replace(flow, inputs=tuple(given for given in flow.inputs if given.field not in typed))
        steps = self._steps.of_flow(rest if typed else flow)
        if named and flow.element and not flow.any_item:
            steps = self._on_that_very_row(steps, flow.source or "", flow.element)
        moved = replace(start.then(*steps), cost=start.cost + flow.cost)
        if flow.target == flow.source:
            return replace(moved, unsure="")
        if flow.outdated and start.signed_in:
            return None
        if flow.signs_in:
            return replace(moved, page=flow.target, walk=(), account="signed_out", signed_in=True, unsure="")
        under = self.beneath(start) if flow.returns and flow.element and self.closes(start.page, flow.element) else None
        target = under or flow.target
        return self._arrived(moved, (replace(flow, target=target, returns=target == self.beneath(start)),), target)

    def _on_that_very_row(self, steps: tuple[Step, ...], page: str, row: Element) -> tuple[Step, ...]:
        """Return the steps with this row as their target, where they would take any row of its list."""
        usual = self._steps.target_of(page, row)
        exact = self.target_of(row) if usual.any_item else usual
        return tuple(
            replace(s, target=exact) if isinstance(s, Tap | ScrollTo) and s.target == usual else s for s in steps
        )

    def closes(self, page: str, element: Element) -> bool:
        """Return True for a control such as Back or Cancel, which leads to wherever its page was opened from."""
        is_layer, words = self._map.pages[page].shape != "page", self._map.vocabulary
        returns = any(flow.element is element and flow.returns for flow in self._leaving[page])
        kinds = ("back", "refusal", "acknowledgement") if is_layer or returns else ("back",)
        return (returns and (is_layer or not element.label)) or any(words[k].is_all_of(element.label) for k in kinds)

    def back(self, start: Position) -> Position:
        """Press Back. Where the steps so far do not say what lies beneath, the result is unsure."""
        moved, target = replace(start.then(PressBack()), cost=start.cost + route_cost.BACK), self.beneath(start)
        if target is None or start.unsure:
            return replace(moved, unsure=start.unsure or "Back")
        return self.assume(moved, target)

    def assume(self, start: Position, page: str) -> Position:
        """Return the position on a page that the last step is taken to have opened."""
        flow = Flow("", start.page, page, None, "bfs-inferred", returns=page == self.beneath(start))
        walk = start.walk if page == start.page else (*start.walk, flow)
        return replace(start, page=page, walk=walk, unsure="")

    def beneath(self, start: Position) -> str | None:
        """Return the page that Back would show."""
        page = beneath(start.walk, self._map) if start.walk else None
        return None if any(flow.signs_in and flow.source == page for flow in start.walk) else page

    def flows_of(self, page: str, element: Element, gesture: Gesture = "tap") -> list[Flow]:
        """Return the control's flows, or else that of a link to the same address, or of a row of the same list."""
        seen = [f for f in self._leaving[page] if f.element and f.gesture == gesture and not f.enter]
        if own := [flow for flow in seen if flow.element is element]:
            return [replace(flow, any_item=False) for flow in own]
        rows = (f for f in seen if element.data and f.any_item and f.element and f.element.group == element.group)
        like = self._links.get(self._href(element)) if gesture == "tap" else None
        like = like or next(rows, None)
        return (
            [replace(self.untried(page, element, gesture), target=like.target, signed_in=like.signed_in)]
            if like
            else []
        )

    @cached_property
    def _links(self) -> dict[str, Flow]:
        """A flow for each address that a link of the map has. A crawl follows a link from one page only."""
        flows = (f for f in self._flows if self._map.url and f.element and not (f.inputs or f.outdated or f.enter))
        return {href: flow for flow in flows if flow.element and (href := self._href(flow.element))}

    def _href(self, element: Element) -> str:
        control = self._trees.control(element) if self._map.url else None
        return (
            f"{control.route} {control.node.href}" if control and control.route and "#" not in control.node.href else ""
        )

    def untried(self, page: str, element: Element, gesture: Gesture = "tap") -> Flow:
        """Return a flow that uses the control and stays on its page."""
        near = (f.lead_up for f in self._leaving[page] if f.element and f.element.view == element.view)
        return Flow("", page, page, element, "bfs-inferred", gesture, element.name, lead_up=next(near, ()))

    def scroll_to(self, page: str, element: Element) -> tuple[Step, ...]:
        """Return the steps that bring the control into view on its page."""
        return self._steps.of_flow(self.untried(page, element))[:-1]

    def sign_in_steps(self, at: Position) -> tuple[WayStep, ...]:
        """Return the position's steps, after a sign-in that is skipped where its form does not show."""
        if at.account != "signed_in" or self.shared.sign_in is None:
            return at.steps
        way = self.shared.sign_in.steps
        return (*(replace(step, optional=True) if isinstance(step, Tap | Type) else step for step in way), *at.steps)

    def decision(self, page: str, element: Element) -> Decision:
        return self._taps.decision(element, self._map.pages[page])

    def target_of(self, element: Element) -> ControlTarget:
        return target_of(element, self._trees.screen(element.view))

    def was_checked(self, element: Element) -> bool:
        control = self._trees.control(element)
        return control is not None and control.checked

    def _check_of(self, page: str) -> ShowsPage | None:
        """Return the page's check, or None if nothing on it could show that a test has arrived."""
        arrival, name = self.arrivals.at(page), self._map.pages[page].name
        plan = self.plan_of(self.routes.path_to(page) or (), arrival or Arrive(page, name, ()))
        content = tuple(part for part in self._content.parts(page) if self._shows(part.words, plan))
        plan = replace(plan, content=content, has_look_alike=self.arrivals.shares_content(page))
        return ShowsPage(plan) if arrival or content else None

    def _arrived(self, start: Position, flows: Walk, page: str) -> Position | None:
        walk = (*start.walk, *flows)
        needed = self._account(walk, self._map.pages[page])
        if start.signed_in and needed == "signed_out" and self._sign_in and page == self._sign_in[-1].source:
            return None
        if start.account == "signed_out" and needed == "signed_in" and not start.signed_in:
            return None
        account = needed if start.account == "any" else start.account
        signed_in = start.signed_in or account == "signed_in"
        return replace(start, page=page, walk=walk, account=account, signed_in=signed_in, unsure="")
