"""Turns a walk over the map's flows into the steps of a scenario."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from converter import AppMap, Element, Flow, Page
from testgen.checks.arrival import Arrivals
from testgen.checks.stable_text import StableText
from testgen.plan import ControlTarget, Dismiss, Launch, OpenLink, PressEnter, ScrollTo, Step, Tap, Type
from testgen.routes.targets import Targets
from testgen.routes.walks import Walk
from testgen.saved_trees import SavedTrees
from viewtree.safety.guard import Guard
from viewtree.safety.interruptions import find_interruption
from viewtree.text.words import fold


class StepBuilder:
    """Makes each flow's steps once, so that the scenarios of a deep app share them. `flows` may be taken."""

    def __init__(
        self, app_map: AppMap, flows: Sequence[Flow], trees: SavedTrees, stable: StableText, arrivals: Arrivals
    ) -> None:
        self._map, self._trees, self._stable, self._arrivals = app_map, trees, stable, arrivals
        self._targets = Targets(trees, stable)
        self.greetings = self._dialogs_at_start(flows)  # the start pages that are dialogs, and the way past each
        self._launch_dialogs = self._dialogs_at_launch()
        self._tab_to = {flow.target: flow.element for flow in reversed(flows) if flow.element and flow.element.tab}
        self._take = cache(lambda flow, optional: tuple(self._steps_of(flow, optional)))

    def dialogs(self) -> tuple[Dismiss, ...]:
        """Return every dialog that the crawl had to get past."""
        met = (Dismiss(one.title, self._trees.target(one.element), one.at_launch) for one in self._map.dialogs)
        return (*met, *self.greetings.values())

    def steps(self, walk: Walk, check: Collection[Flow] = (), signed_in: Flow | None = None) -> tuple[Step, ...]:
        """Return a launch and the walk's steps, with the arrival checked after each flow in `check`.

        `signed_in` is a sign-in that was done before. Its form does not show again, and the way to it may not.
        """
        steps = list(self._start(walk))
        walk, form = _without_round_trip(walk, signed_in)
        for place, flow in enumerate(walk):
            is_sign_in = place == form or (place < form and bool(flow.inputs))
            if not is_sign_in and not self._passes_greeting(flow):
                is_optional = place < form or (flow.signs_in and signed_in is not None)
                steps += self._on_the_walked_item(self._take(flow, is_optional), flow, walk[place + 1 :])
            if flow in check and place >= form and (arrive := self._arrivals.at(flow.target)):
                steps.append(arrive)
        return tuple(steps)

    def _passes_greeting(self, flow: Flow) -> bool:
        greeting = self.greetings.get(flow.source or "")
        return greeting is not None and flow.label == greeting.target.name

    def _on_the_walked_item(self, steps: tuple[Step, ...], flow: Flow, rest: Walk) -> tuple[Step, ...]:
        """Return the steps with the item on which the crawl took the next flow as the row to prefer."""
        last, onward = steps[-1], rest[0].element if rest else None
        if not (isinstance(last, Tap) and last.target.any_item and flow.element and onward):
            return steps
        rows = [row for row in self._map.pages[last.page].elements if row.group == flow.element.group and row.label]
        target = self._targets.leading_to(last.target, rows, onward.view)
        return steps if target is last.target else (*steps[:-1], replace(last, target=target))

    def of_flow(self, flow: Flow) -> tuple[Step, ...]:
        """Return the steps that take one flow from its source page."""
        return self._take(flow, False)

    def _start(self, walk: Walk) -> Iterator[Step]:
        yield Launch()
        first = walk[0] if walk else None
        for page, dismiss in self.greetings.items():
            # A walk that leaves the dialog by another control needs it to stay.
            if not first or first.source != page or first.label == dismiss.target.name:
                yield dismiss
        yield from self._launch_dialogs
        # An app that remembers its tab starts wherever the last run left it.
        start = (first.source if first else self._map.starts[0]) or ""
        if (tab := self._tab_to.get(start)) and not self._map.pages[start].location.is_address:
            yield Tap(self._trees.target(tab), "", optional=True)

    def _steps_of(self, flow: Flow, optional: bool) -> Iterator[Step]:
        if flow.element is None or flow.source is None:
            yield OpenLink(flow.link, flow.id)
            return
        page, element = self._map.pages[flow.source], flow.element
        target_of, title = partial(self._targets.of, page.id), self._fixed_title(page)
        rows = (other for other in page.elements if other.group == element.group)
        rows_at_once = flow.any_item and any(row.view == page.first_view for row in rows)
        for revealer, gesture in () if rows_at_once else flow.lead_up:
            yield from self._scroll_to(revealer, page, target_of(revealer))
            yield Tap(target_of(revealer), page.id, gesture == "hold", optional, title, flow.id)
        for given in flow.inputs:
            yield from self._scroll_to(given.field, page, target_of(given.field))
            yield Type(target_of(given.field), page.id, given.label, given.secret, optional, title)
        if flow.enter:
            yield PressEnter()
            return
        target = target_of(element, flow.any_item)
        if not rows_at_once:
            yield from self._scroll_to(element, page, target)
        yield Tap(target, page.id, flow.gesture == "hold", optional, title, flow.id)

    def _fixed_title(self, page: Page) -> str:
        return page.title if not page.any_title and self._stable.part(page.id, page.title) == page.title else ""

    def target_of(self, page: str, element: Element) -> ControlTarget:
        return self._targets.of(page, element)

    def _scroll_to(self, element: Element, page: Page, target: ControlTarget) -> Iterator[ScrollTo]:
        sideways = [view.path for view in page.views if view.cause == "sideways"]
        if element.view in sideways:
            yield ScrollTo(target, "right", sideways.index(element.view) + 1)
        elif element.scroll_index and not self._shows_unscrolled(element, page):
            yield ScrollTo(target, "down", element.scroll_index)

    def _shows_unscrolled(self, element: Element, page: Page) -> bool:
        """A toolbar's icon shows at every scroll position, whichever the crawl tried it at."""
        screen = self._trees.screen(page.first_view)
        return screen is not None and any((c.label, c.box) == (element.label, element.box) for c in screen.controls)

    def _dialogs_at_launch(self) -> list[Dismiss]:
        """Leave out those whose button the start page has too: a tap for a dialog must not land on the page's OK."""
        starts = [self._map.pages[page] for page in self._map.starts if page not in self.greetings]
        labels = {"", *(fold(element.label) for page in starts for element in page.elements)}
        dialogs = (dialog for dialog in self._map.launch_dialogs if fold(dialog.element.label) not in labels)
        return [Dismiss(dialog.title, self._trees.target(dialog.element)) for dialog in dialogs]

    def _dialogs_at_start(self, flows: Sequence[Flow]) -> dict[str, Dismiss]:
        """Another tool can take a first-run dialog for the start page. Return the way past each such page."""
        found = {}
        for page in (self._map.pages[start] for start in self._map.starts):
            screen = self._trees.screen(page.first_view)
            leaving = (flow for flow in flows if flow.source == page.id)
            exits = [flow.element for flow in leaving if flow.element and self._map.pages[flow.target].shape == "page"]
            if screen and exits and screen.shape != "page" and (dialog := find_interruption(screen, Guard(), "launch")):
                usual = [element for element in exits if dialog.control and element.box == dialog.control.box]
                if usual or len(exits) == 1:
                    found[page.id] = Dismiss(page.title, self._trees.target((usual or exits)[0]))
        return found


def _without_round_trip(walk: Walk, sign_in: Flow | None) -> tuple[Walk, int]:
    """Return the walk and the sign-in's place in it, or -1. A form that goes back to where it was opened is cut out."""
    if sign_in not in walk:
        return walk, -1
    form = walk.index(sign_in)
    sources = [flow.source for flow in walk[: form + 1]]
    if walk[form].target in sources:
        return (*walk[: sources.index(walk[form].target)], *walk[form + 1 :]), -1
    return walk, form
