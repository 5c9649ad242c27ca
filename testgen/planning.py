"""Plans a suite from a map: which scenarios there are, and what each one checks."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Literal

from converter import AppMap, Flow, Page
from converter.naming import slug
from converter.routes import Routes
from schemas.generated import RecordedPage
from schemas.proof import Proof
from testgen.checks.arrival import Arrivals
from testgen.checks.assertion_candidates import Grade
from testgen.checks.content import ContentReader
from testgen.checks.control_checks import ControlChooser
from testgen.checks.known_faults import KnownFaults
from testgen.checks.shared_parts import without_repeats
from testgen.checks.stable_text import StableText
from testgen.journeys import JourneyPlanner
from testgen.plan import Account, Arrive, Note, Plan, Suite, Tap, Verbatim
from testgen.routes.launch_routes import LaunchRoutes
from testgen.routes.steps import StepBuilder
from testgen.routes.tap_filter import TapFilter
from testgen.routes.walks import Walk, covering_walks
from testgen.saved_trees import SavedTrees
from viewtree.safety.guard import Guard
from viewtree.screen.forms import form_of
from viewtree.screen.records import search_box

Cover = Literal["pages", "flows"]
SIGN_IN_STEM = "sign_in"


class Planner:
    """Builds a suite's plans over the flows that the guard allows. `notes` says what it left out, and why.

    `stops_writes` says that the suite's tool stops a web page's writes, as the crawl did.
    """

    def __init__(
        self, app_map: AppMap, guard: Guard | None = None, proof: Proof | None = None, stops_writes: bool = False
    ) -> None:
        self._map, self._proof = app_map, proof or Proof()
        self._tries_searches = stops_writes and bool(self._proof.crawl)  # no crawl has tried them, but a build does
        self.stems = {p.id: f"{p.id}_{slug(p.name) or slug(p.component) or 'page'}" for p in app_map.pages.values()}
        self._trees = trees = SavedTrees(app_map)
        self._stable = stable = StableText(app_map, trees)
        self._content = ContentReader(app_map, stable, self._proof)
        self.arrivals = Arrivals(app_map, trees, self._content)
        self._taps = taps = TapFilter(app_map, trees, guard or Guard())
        refusals = {flow: taps.flow_refusal(flow) for flow in app_map.flows}
        doubted = (flow for flow, why in refusals.items() if why)
        # These are harmless as long as writes are stopped.
        on_the_side = [f for f in doubted if taps.only_sends_on_the_side(f) or taps.is_revealed_without_writes(f)]
        self._flows = [flow for flow, why in refusals.items() if not why]
        usable = [*self._flows, *on_the_side] if stops_writes else self._flows
        refused = (flow for flow in refusals.keys() - set(usable) if not flow.returns)
        self.notes = [Note("no_scenario", flow.id, refusals[flow]) for flow in sorted(refused, key=lambda f: f.id)]
        self._reached = {flow.target for flow in (*self._flows, *on_the_side)}
        self._unproved = LaunchRoutes(app_map, usable, self._reached)
        self.routes = self._proved(usable) if self._proof.failed_flows else self._unproved
        self._steps = StepBuilder(app_map, self._flows, trees, stable, self.arrivals)
        self._findings = KnownFaults(app_map)
        self._controls = ControlChooser(app_map, trees, stable, self.arrivals, taps, self._findings)
        self._plain = Routes(app_map.pages, self._flows, app_map.starts)
        ways = ((self._plain.path_to(flow.source or ""), flow) for flow in self._flows if flow.signs_in)
        self._sign_in: Walk = next(((*way, flow) for way, flow in ways if way is not None), ())

    def _proved(self, flows: Sequence[Flow]) -> LaunchRoutes:
        """Return the routes without the flows that have failed on the live app."""
        failed = self._proof.failed_flows
        by_address = {page for page in self._reached if f"{page}_address" not in failed}
        return LaunchRoutes(self._map, [flow for flow in flows if flow.id not in failed], by_address)

    def suite(self, cover: Cover, stems: Mapping[str, str] | None = None) -> Suite:
        """Return the suite. `stems` names each page's files, in place of its id and its name."""
        plans = [*(self._page_plans() if cover == "pages" else self._flow_plans()), *self._journey_plans()]
        plans += self._search_plans() if cover == "pages" and self._tries_searches else ()
        names, pages = stems or self.stems, self.stems
        renamed = (replace(p, stem=names[p.arrival.page] + p.stem.removeprefix(pages[p.arrival.page])) for p in plans)
        return self.suite_of(tuple(renamed))

    def described_pages(self) -> dict[str, RecordedPage]:
        """Return what each page can be recognised by in a later crawl."""
        described = {}
        for page in self._map.pages.values():
            flow, arrival = self._map.routes.tree.get(page.id), self.arrivals.at(page.id, Grade.TAB)
            label = flow.element.label if flow and flow.element and not flow.element.data else ""
            parent = (flow.source or "") if flow else ""
            described[page.id] = RecordedPage(
                title=" ".join(part.words for part in arrival.present) if arrival else "",
                shape=page.shape,
                words=[part.words for part in self._content.parts(page.id) if part.words],
                parent=parent,
                opener=self._stable.part(parent, label) if label else "",
                signed_in=bool(flow and (flow.signed_in or flow.signs_in)),
            )
        return described

    def suite_of(self, plans: tuple[Plan, ...]) -> Suite:
        """Return the plans together with what they share: the app, its dialogs and its sign-in."""
        views = (view.path for page in self._map.pages.values() for view in page.views)
        screen = next(filter(None, map(self._trees.screen, views)), None)
        box = max((window.box for window in screen.windows), key=lambda box: box.area) if screen else None
        app, size = self._map, (box.width, box.height) if box else None
        return Suite(app.package, app.platform, app.url, plans, self._steps.dialogs(), size, self._sign_in_plan())

    def plan_of(self, walk: Walk, arrival: Arrive, check: set[Flow] | None = None) -> Plan:
        """Return a plan that takes the walk from a launch. The arrival is also checked after each flow in `check`."""
        page = self._map.pages[arrival.page]
        steps = self._steps.steps(walk, check or (), self._sign_in[-1] if self._sign_in else None)
        stem = self.stems[page.id]
        return Plan(
            stem,
            f"Open {page.name}",
            steps,
            arrival,
            account=self._account(walk, page),
            pages=(page.id,),
            only_looks=not any(self._taps.needs_writes(flow) for flow in walk if flow not in self._sign_in),
            known_writes=tuple(write for flow in walk if flow.element for write in flow.element.stopped),
            known_crashes=tuple(self._crashes_along(walk, page)),
        )

    def _crashes_along(self, walk: Walk, end: Page) -> list[str]:
        return self._findings.on({end.id, *(flow.source for flow in walk)})

    def _page_plans(self) -> Iterator[Plan]:
        plans = [plan for page in self._map.pages.values() if (plan := self._page_plan(page))]
        walks = (self.routes.path_to(plan.arrival.page) for plan in plans)
        self._controls.mark_walked([walk[-1] for walk in walks if walk])
        plans = [self._as_proved(self._with_controls(plan)) for plan in plans]
        pages = [page for page in self._map.pages.values() if page.shape == "page" and page.location.is_address]
        yield from without_repeats(plans, len(pages)) if pages else plans

    def _search_plans(self) -> Iterator[Plan]:
        """Yield a scenario for each list with a search box, but for those that did not work on the live app."""
        for page in (page for page in self._map.pages.values() if page.shape == "page"):
            screen = self._trees.screen(page.first_view)
            lists = (p.selector for p in self._content.parts(page.id) if p.kind == "lists" and not p.scroll_index)
            rows, plan = next(lists, None), self.plan_to(page.id)
            box = search_box(screen) if screen else None
            form = form_of(box.control, box.screen) if box else None
            if rows and plan and form and not form.is_aside:  # a site's own search need not find this list's rows
                search = Verbatim({"command": "find", "args": rows.model_dump(mode="json", exclude_none=True)})
                plan = replace(plan, stem=f"{plan.stem}_list_search", name=f"Search {page.name}", searches=True)
                if not (plan := self._as_proved(replace(plan, steps=(*plan.steps, search)))).skip:
                    yield plan

    def _journey_plans(self) -> Iterator[Plan]:
        return map(self._as_proved, JourneyPlanner(self._map, cache(self.plan_to)).plans())

    def plan_to(self, page: str) -> Plan | None:
        """Return the plan that only opens the page, or None if no way leads there."""
        way = self.routes.path_to(page)
        return None if way is None else self.plan_of(way, Arrive(page, self._map.pages[page].name, ()))

    def _with_controls(self, plan: Plan) -> Plan:
        checks = self._controls.take(self._map.pages[plan.arrival.page], plan.account == "signed_in")
        return replace(plan, controls=tuple(check for check in checks if self._shows(check.target.name, plan)))

    def _as_proved(self, plan: Plan) -> Plan:
        """Return the plan without what has failed on the live app, and with the faults that it is known to meet."""
        proved = self._proof.of(plan.subject)
        kept = [check for check in plan.controls if check.key not in proved.dropped_controls]
        controls = [replace(check, opens=None) if check.key in proved.dropped_results else check for check in kept]
        crashes = (*plan.known_crashes, *(crash for check in controls for crash in check.crashes))
        writes = (*plan.known_writes, *(write for check in controls for write in check.writes))
        return replace(
            plan,
            controls=tuple(controls),
            has_look_alike=plan.has_look_alike and not proved.loose,
            known_crashes=tuple(dict.fromkeys((*crashes, *proved.known_crashes))),
            known_writes=tuple(dict.fromkeys((*writes, *proved.known_writes))),
            skip=proved.skip or plan.skip,
        )

    def _page_plan(self, page: Page) -> Plan | None:
        way, skip = self._way_to(page)
        arrival, content = self.arrivals.at(page.id), self._content.parts(page.id)
        if page.id in self._steps.greetings:
            why = "it is a dialog at launch, which scenarios dismiss"
        elif way is None:
            why = "it was captured by hand" if page.manual else "no usable flow leads to it from a launch or a link"
        elif arrival is None and not content:
            why = "nothing on it could show that a test has arrived"
        else:
            plan = self.plan_of(way, arrival or Arrive(page.id, page.name, ()))
            self._note_weaknesses(plan, way)
            content = tuple(part for part in content if self._shows(part.words, plan))
            return replace(plan, content=content, has_look_alike=self.arrivals.shares_content(page.id), skip=skip)
        self.notes.append(Note("no_scenario", page.id, f"{why}."))
        return None

    def _way_to(self, page: Page) -> tuple[Walk | None, str]:
        """Return the walk to the page. If every way has failed on the live app, also return why it is to be skipped."""
        if (way := self.routes.path_to(page.id)) is not None:
            return way, ""
        way, failed = self._unproved.path_to(page.id), self._proof.failed_flows
        reason = next((failed[flow.id] for flow in way or () if flow.id in failed), "")
        return way, f"No way to it worked on the app that it was made from. {reason}"

    def _flow_plans(self) -> Iterator[Plan]:
        walked: set[Flow] = set()
        ends: Counter[str] = Counter()
        for walk in covering_walks(self._map, self._flows, self.routes.path_to, self._plain):
            while walk and not self.arrivals.at(walk[-1].target):
                walk = walk[:-1]
            if walked.issuperset(walk) or not (arrival := self.arrivals.at(walk[-1].target)):
                continue
            plan = self.plan_of(walk, arrival, set(walk[:-1]) - walked)
            walked.update(walk)
            ends[arrival.page] += 1
            self._note_weaknesses(plan, walk)
            yield replace(
                plan,
                stem=f"{plan.stem}_walk{ends[arrival.page]}",
                name=f"Walk {', '.join(flow.id for flow in walk)} to {arrival.name}",
                pages=tuple(flow.target for flow in walk),
            )
        ends_walked = {(flow.source, flow.target) for flow in walked}
        for flow in self._flows:
            if flow not in walked and flow.source and not (flow.any_item and (flow.source, flow.target) in ends_walked):
                self.notes.append(Note("no_scenario", flow.id, "its source cannot be reached, or its target checked."))

    def _sign_in_plan(self) -> Plan | None:
        """Return the shared sign-in. If it can, it ends on what a signed-in app shows in place of the form."""
        if not self._sign_in:
            return None
        *way, flow = walk = self._sign_in
        later = (other for other in self._flows if way and other.element is way[-1].element and not other.outdated)
        gated = next((other for other in later if other.target != flow.source), None)
        if gated and gated.source == flow.target:
            walk = (*walk, gated)
        page = self._map.pages[walk[-1].target]
        is_proof = self._plain.tree.get(page.id) is flow or (gated is not None and gated.target == page.id)
        arrival = self.arrivals.at(page.id) if is_proof and not self._proof.of(SIGN_IN_STEM).loose else None
        fields = (self._trees.target(given.field).locator for given in flow.inputs[-1:])
        arrival = Arrive(page.id, page.name, arrival.present if arrival else (), tuple(filter(None, fields)))
        crashes = (*self._crashes_along(walk, page), *self._proof.of(SIGN_IN_STEM).known_crashes)
        return Plan(
            SIGN_IN_STEM, "Sign in", self._steps.steps(walk), arrival, known_crashes=tuple(dict.fromkeys(crashes))
        )

    def _account(self, walk: Walk, end: Page) -> Account:
        if account := self.routes.account_of(end.id):
            return account
        if not self._sign_in:
            return "any"
        flow = self._sign_in[-1]
        if any(step.signs_in or step.signed_in for step in walk) and end.id != flow.source:
            return "signed_in"
        # Where a launch opens the form, or once signed in opens another page, nothing before the form shows again.
        walled = len(self._sign_in) == 1 or flow.target in self._map.starts[1:]
        by_form = flow.source in (end.id, *(step.source for step in walk))
        return "signed_out" if by_form or (walled and not flow.returns) or any(s.outdated for s in walk) else "any"

    def _shows(self, words: str, plan: Plan) -> bool:
        """Return False for an offer to sign in or to register, which goes once the suite has signed in."""
        lists = (self._map.vocabulary[name] for name in ("sign_in", "new_secret"))
        return not self._sign_in or plan.account != "any" or not any(phrases.find(words) for phrases in lists)

    def _note_weaknesses(self, plan: Plan, walk: Walk) -> None:
        page, last = plan.arrival.page, walk[-1] if walk else None
        notes = []
        if others := self.arrivals.look_alikes(page):
            notes.append(f"its checks would also pass on {', '.join(others)}.")
        step = plan.steps[-1]
        tapped = last.element if last and isinstance(step, Tap) and not step.target.any_item else None
        if last and tapped and tapped.label and (tapped.data or not self._stable.part(last.source or "", tapped.label)):
            notes.append(f"the way to it taps “{tapped.label}”, which is data and may change.")
        self.notes += [note for text in notes if (note := Note("weak", page, text)) not in self.notes[-2:]]
