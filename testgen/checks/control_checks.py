"""Chooses the controls that each page's scenario taps, and what each must do."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator

from converter import AppMap, Attempt, Element, Flow, Page
from testgen.checks.arrival import Arrivals
from testgen.checks.assertion_candidates import Grade
from testgen.checks.known_faults import KnownFaults
from testgen.checks.stable_text import StableText
from testgen.plan import Arrive, ControlCheck
from testgen.routes.tap_filter import TapFilter
from testgen.routes.targets import Targets
from testgen.saved_trees import SavedTrees

# Waiting for nothing to happen is slow. Of more like controls that did nothing, as in a grid, one is tried.
_MAX_ALIKE = 4


class ControlChooser:
    """Gives each harmless control that the crawl tried to one scenario, unless some scenario's way takes it already."""

    def __init__(
        self,
        app_map: AppMap,
        trees: SavedTrees,
        stable: StableText,
        arrivals: Arrivals,
        taps: TapFilter,
        faults: KnownFaults,
    ) -> None:
        self._map, self._trees, self._stable, self._arrivals, self._taps = app_map, trees, stable, arrivals, taps
        self._targets = Targets(trees, stable)
        self._faults = faults
        self._attempts: defaultdict[str, list[Attempt]] = defaultdict(list)
        for attempt in app_map.attempts:
            if attempt.outcome != "unreachable" and attempt.element.kind != "field":
                self._attempts[attempt.page].append(attempt)
        self._flows: defaultdict[tuple[Element | None, str], list[Flow]] = defaultdict(list)
        for flow in app_map.flows:
            self._flows[flow.element, flow.gesture].append(flow)
        self._forms = {flow.source for flow in app_map.flows if flow.signs_in}
        self._used: set[Hashable] = set()

    def mark_walked(self, flows: Collection[Flow]) -> None:
        """Note that scenarios take these flows on their way, so that their controls need no other check."""
        for flow in flows:
            if flow.element and flow.source:
                self._used.add(self._key(Attempt(flow.source, flow.element, flow.gesture, "page", flow.target)))

    def take(self, page: Page, signed_in: bool) -> Iterator[ControlCheck]:
        """Yield the checks of the controls that no earlier page has taken: from the top down, and crashes last."""
        attempts = self._attempts[page.id]
        alike = Counter(_build(attempt.element) for attempt in attempts if attempt.outcome == "nothing")
        sampled = set()
        for attempt in sorted(attempts, key=_order):
            element = attempt.element
            if self._key(attempt) in self._used or not self._can_be_repeated(attempt, page):
                continue
            if attempt.outcome == "nothing" and alike[_build(element)] > _MAX_ALIKE:
                if _build(element) in sampled:
                    continue
                sampled.add(_build(element))
            self._used.add(self._key(attempt))
            yield self._check(attempt, page, signed_in)

    def _can_be_repeated(self, attempt: Attempt, page: Page) -> bool:
        """Return True if a scenario that has just arrived can make this tap, and leaves nothing changed by it."""
        element = attempt.element
        base = {view.path for view in page.views if view.cause != "variant"}
        if not self._lasts(page, element, base) or (attempt.outcome == "nothing" and self._has_only_a_place(element)):
            return False
        if self._taps.needs_our_record(element, page):
            return False
        if any(flow.inputs or flow.lead_up for flow in self._flows[element, attempt.gesture]):
            return False
        decision = self._taps.decision(element, page)
        # A crawl puts a changed choice back, and a scenario would not.
        return decision.tap and not decision.restore and element.kind != "toggle"

    def _check(self, attempt: Attempt, page: Page, signed_in: bool) -> ControlCheck:
        element, has_effect = attempt.element, self._has_effect(attempt, page)
        return ControlCheck(
            self._targets.of(page.id, element, self._is_row(element)),
            hold=attempt.gesture == "hold",
            has_effect=has_effect,
            opens=self._opens(self._flows[element, attempt.gesture], signed_in) if has_effect else None,
            crashes=(*self._faults.of(element), *self._faults.on({attempt.target} - {""})),
            writes=element.stopped,
        )

    def _has_effect(self, attempt: Attempt, page: Page) -> bool:
        if self._is_row(attempt.element):  # any row may be tapped, so all must have opened something
            rows = (other for other in self._attempts[page.id] if self._key(other) == self._key(attempt))
            return all(row.outcome in ("page", "external") for row in rows)
        if attempt.outcome == "same":  # a form that the crawl had filled in is empty now, and may then do nothing
            return not page.restless and all(other.kind != "field" for other in page.elements)
        return attempt.outcome not in ("nothing", "crash")

    def _has_only_a_place(self, element: Element) -> bool:
        """Return True for a bare icon with no id in a list, which cannot be found again once the list has moved."""
        control = None if element.label or element.resource_id or element.data else self._trees.control(element)
        return control is not None and control.container is not None

    def _is_row(self, element: Element) -> bool:
        return element.data and not self._trees.is_column_head(element)

    def _lasts(self, page: Page, element: Element, base: Collection[str]) -> bool:
        """Return True if a scenario that has just arrived will find the control, whatever the data."""
        if self._is_row(element):
            return self._taps.finds_row(element)
        if element.view not in base:
            screen = self._trees.screen(page.first_view)
            if not screen or all((c.label, c.box) != (element.label, element.box) for c in screen.controls):
                return False
        if not element.label or self._trees.is_column_head(element):
            return True
        fixed = self._stable.part(page.id, element.label)
        # On an item's page, "Order 3" is that item's, and a test may have opened another.
        return fixed == element.label if page.location.names_an_item else bool(fixed)

    def _key(self, attempt: Attempt) -> Hashable:
        """Return what is equal for the rows of one list, and for a tab or a link that many pages share."""
        element = attempt.element
        control = self._trees.control(element)
        if element.data:
            return attempt.page, element.group, attempt.gesture
        if element.tab or (control and control.route):
            return element.label or element.box, attempt.gesture, attempt.target
        if control and control.node.row_key:  # on the web, a group names a place in the markup of any page
            return element.group, element.resource_id, element.label, attempt.gesture, attempt.outcome, attempt.target
        return element, attempt.gesture

    def _opens(self, flows: list[Flow], signed_in: bool) -> Arrive | None:
        """Return None where the page was not seen to open, or depends on the way here or on being signed in."""
        if (
            len(flows) != 1
            or flows[0].returns
            or flows[0].outdated
            or flows[0].inferred
            or flows[0].target in self._forms
        ):
            return None
        return self._arrivals.at(flows[0].target, Grade.TEXT) if signed_in or not flows[0].signed_in else None


def _order(attempt: Attempt) -> tuple[bool, int, int]:
    return attempt.outcome == "crash", attempt.element.scroll_index, attempt.element.box.top


def _build(element: Element) -> Hashable:
    return element.cls, element.box.width // 8, element.box.height // 8
