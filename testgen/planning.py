"""From a map to plans."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from converter import AppMap, Element, Flow, Page
from converter.naming import slug
from converter.routes import Routes
from testgen.arrival import Arrivals
from testgen.plan import Dismiss, Launch, Note, OpenLink, Plan, PressEnter, ScrollTo, Step, Suite, Tap, Target, Type
from testgen.targets import target_of
from testgen.walks import Walk, covering_walks
from viewtree.safety.effects import commitment, harm_of
from viewtree.safety.interruptions import app_dialog
from viewtree.text.vocabulary import builtin
from viewtree.text.words import fold

Cover = Literal["pages", "flows"]


class Planner:
    def __init__(self, app_map: AppMap) -> None:
        self._map = app_map
        self._arrivals = Arrivals(app_map)
        self._targets: dict[tuple[Element, bool], Target] = {}
        self.notes: list[Note] = []
        self._flows = [flow for flow in app_map.flows if self._is_safe(flow)]
        self._routes = Routes(app_map.pages, self._flows, app_map.starts)
        self._greetings = self._dialogs_at_start()
        self._tab_to = {
            flow.target: flow.element for flow in reversed(self._flows) if flow.element and flow.element.tab
        }

    def suite(self, cover: Cover) -> Suite:
        plans = list(self._page_plans() if cover == "pages" else self._flow_plans())
        for page, others in self._arrivals.look_alikes.items():
            if others:
                self.notes.append(Note("weak", page, f"its checks would also pass on {', '.join(others)}."))
        dialogs = [Dismiss(dialog.title, self._target(dialog.element)) for dialog in self._map.dialogs]
        dialogs += self._greetings.values()
        return Suite(
            self._map.package, self._map.platform, self._map.url, tuple(plans), tuple(dialogs), self._viewport()
        )

    def _viewport(self) -> str:
        views = (view for page in self._map.pages.values() for view in page.views if self._map.url)
        screen = next(filter(None, (self._arrivals.screen(view.path) for view in views)), None)
        box = max((window.box for window in screen.windows), key=lambda box: box.area) if screen else None
        return f"{box.width}x{box.height}" if box else ""

    def _page_plans(self) -> Iterator[Plan]:
        for page in self._map.pages.values():
            path = self._routes.path_to(page.id)
            if page.id in self._greetings:
                self.notes.append(Note("no_scenario", page.id, "it is a dialog at launch, which scenarios dismiss."))
            elif path is None:
                why = "it was captured by hand" if page.manual else "no usable flow leads to it from a launch or a link"
                self.notes.append(Note("no_scenario", page.id, f"{why}."))
            elif arrive := self._arrivals.at(page.id):
                yield Plan(self._stem(page), f"Open {page.name}", (*self._steps(path), arrive))
            else:
                self.notes.append(Note("no_scenario", page.id, "nothing on it could show that a test has arrived."))

    def _flow_plans(self) -> Iterator[Plan]:
        walked: set[Flow] = set()
        ends: Counter[str] = Counter()
        for walk in covering_walks(self._map, self._flows, self._routes):
            while walk and not self._arrivals.at(walk[-1].target):
                walk = walk[:-1]
            if walked.issuperset(walk):
                continue
            steps = list(self._steps(walk, check=set(walk) - walked | {walk[-1]}))
            walked.update(walk)
            page = self._map.pages[walk[-1].target]
            ends[page.id] += 1
            stem = f"{self._stem(page)}_walk{ends[page.id]}"
            yield Plan(stem, f"Walk {', '.join(flow.id for flow in walk)} to {page.name}", tuple(steps))
        for flow in self._flows:
            if flow not in walked and flow.source:
                self.notes.append(Note("no_scenario", flow.id, "its source cannot be reached, or its target checked."))

    def _stem(self, page: Page) -> str:
        return f"{page.id}_{slug(page.name) or slug(page.component) or 'page'}"

    def _steps(self, walk: Walk, check: set[Flow] | None = None) -> Iterator[Step]:
        """`check` has the flows after which the arrival is checked."""
        first_gated = next((flow for flow in walk if flow.signed_in or flow.signs_in), None)
        if first_gated and first_gated.signed_in and (sign_in := self._sign_in()):
            yield from self._walk(sign_in, set(), may_be_signed_in=True)
        yield from self._walk(walk, check or set(), may_be_signed_in=False)

    def _sign_in(self) -> Walk:
        ways = ((self._routes.path_to(flow.source or ""), flow) for flow in self._flows if flow.signs_in)
        return next(((*path, flow) for path, flow in ways if path is not None), ())

    def _walk(self, walk: Walk, check: set[Flow], may_be_signed_in: bool) -> Iterator[Step]:
        yield from self._start(walk)
        for flow, following in zip(walk, (*walk[1:], None), strict=False):
            # On a phone that is signed in already there is no form, and maybe no way to it either.
            to_form = may_be_signed_in and following is not None and following.signs_in and not flow.outdated
            greeting = self._greetings.get(flow.source or "")
            if greeting is None or flow.label != greeting.target.name:
                yield from self._take(flow, optional=flow.signs_in or to_form)
            if flow in check and (arrive := self._arrivals.at(flow.target)):
                yield arrive

    def _start(self, walk: Walk) -> Iterator[Step]:
        yield Launch()
        first = walk[0] if walk else None
        # A walk that leaves the dialog by another control needs it to stay.
        yield from (
            d
            for page, d in self._greetings.items()
            if not first or first.source != page or first.label == d.target.name
        )
        starts = [self._map.pages[page] for page in self._map.starts if page not in self._greetings]
        labels = {fold(element.label) for page in starts for element in page.elements}
        for dialog in self._map.launch_dialogs:
            # A tap that is meant for a dialog must not land on the start page's own OK.
            if dialog.element.label and fold(dialog.element.label) not in labels:
                yield Dismiss(dialog.title, self._target(dialog.element))
        # An app that remembers its tab starts wherever the last run left it.
        home = walk[0].source if walk else self._map.starts[0]
        if tab := self._tab_to.get(home or ""):
            yield Tap(self._target(tab), "", optional=True)

    def _take(self, flow: Flow, optional: bool) -> Iterator[Step]:
        if flow.element is None or flow.source is None:
            yield OpenLink(flow.link)
            return
        page = self._map.pages[flow.source]
        element = flow.element
        rows_at_once = flow.any_item and any(
            e.group == element.group and e.view == page.first_view for e in page.elements
        )
        for revealer, gesture in () if rows_at_once else flow.lead_up:
            yield from self._scroll_to(revealer, page, self._target(revealer))
            yield Tap(self._target(revealer), page.id, gesture == "hold", optional)
        for given in flow.inputs:
            yield from self._scroll_to(given.field, page, self._target(given.field))
            yield Type(self._target(given.field), page.id, given.label, given.secret, optional)
        if flow.enter:
            yield PressEnter()
            return
        target = self._target(element, flow.any_item)
        if not rows_at_once:
            yield from self._scroll_to(element, page, target)
        yield Tap(target, page.id, flow.gesture == "hold", optional)

    def _scroll_to(self, element: Element, page: Page, target: Target) -> Iterator[ScrollTo]:
        sideways = [view.path for view in page.views if view.cause == "sideways"]
        if element.scroll_index and element.view not in sideways and not self._at_top(element, page):
            yield ScrollTo(target, "down", element.scroll_index)
        elif element.view in sideways:
            yield ScrollTo(target, "right", sideways.index(element.view) + 1)

    def _at_top(self, element: Element, page: Page) -> bool:
        """A toolbar's icon shows at every scroll position, whichever the crawl tried it at."""
        screen = self._arrivals.screen(page.first_view)
        return screen is not None and any((c.label, c.box) == (element.label, element.box) for c in screen.controls)

    def _target(self, element: Element, any_item: bool = False) -> Target:
        if (element, any_item) not in self._targets:
            self._targets[element, any_item] = target_of(element, self._arrivals.screen(element.view), any_item)
        return self._targets[element, any_item]

    def _is_safe(self, flow: Flow) -> bool:
        """Our crawler tapped only what its guard or its user allowed. Another tool's dump promises no such thing."""
        used: Sequence[Element] = [*(element for element, _ in flow.lead_up), *filter(None, [flow.element])]
        for element in () if self._map.journaled else used:
            if harm := self._harm_of(element):
                self.notes.append(Note("no_scenario", flow.id, f"“{element.name}” may do harm: {harm}."))
                return False
        return True

    def _harm_of(self, element: Element) -> str:
        screen = self._arrivals.screen(element.view)
        control = next((c for c in screen.controls if c.box == element.box), None) if screen else None
        if screen and control:
            return harm_of(control, screen)
        phrase = commitment(element.label, builtin())
        return phrase and f"it says “{phrase}”"

    def _dialogs_at_start(self) -> dict[str, Dismiss]:
        """A crawl can take a first-run dialog for the start page. By page, the way past it that the dump has."""
        found = {}
        for page in (self._map.pages[start] for start in self._map.starts):
            screen = self._arrivals.screen(page.first_view)
            leaving = [flow for flow in self._flows if flow.source == page.id and flow.element]
            exits = [flow.element for flow in leaving if self._map.pages[flow.target].shape == "page" and flow.element]
            if screen and exits and (dialog := app_dialog(screen, builtin())):
                usual = [element for element in exits if dialog.control and element.box == dialog.control.box]
                if usual or len(exits) == 1:
                    found[page.id] = Dismiss(page.title, self._target((usual or exits)[0]))
        return found
