"""Asks the guard about each tap that a generated scenario would make."""

from dataclasses import replace

from converter import AppMap, Element, Flow, Page
from testgen.saved_trees import SavedTrees
from viewtree.node import Node
from viewtree.safety.guard import Guard
from viewtree.safety.interruptions import find_interruption
from viewtree.safety.policy import Decision, Place
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.screen.surroundings import row_lines
from viewtree.selectors.any_item import items_of
from viewtree.text.marks import has_mark


class TapFilter:
    """A dump may come from another tool or from a bolder crawl, and a suite repeats its taps at every run."""

    def __init__(self, app_map: AppMap, trees: SavedTrees, guard: Guard) -> None:
        self._map, self._trees, self._guard = app_map, trees, guard
        self._opened_by = {flow.target: flow.label for flow in reversed(app_map.flows) if not flow.returns}

    def decision(self, element: Element, page: Page) -> Decision:
        place = Place(page.activity, self._opened_by.get(page.id, ""), element.observed)
        return self._guard.decide(*self._on_screen(element), place)

    def refusal(self, element: Element, page: Page) -> str:
        """Return why the control must not be tapped, or an empty string if it may be."""
        decision = self.decision(element, page)
        return "" if decision.tap else f"“{element.name}” may do harm: {decision.why}."

    def finds_row(self, element: Element) -> bool:
        """Return True if the element's list has a row that a run would be willing to tap."""
        screen, any_row = self._trees.screen(element.view), element.any_item_selector
        control = self._trees.control(element)
        if not (screen and any_row and control) or (control.route and not any_row.anyItem.route):
            return False  # a link is as large as its words, so with other data only its address can tell its list
        return bool(items_of(any_row.anyItem, screen, self._guard))

    def flow_refusal(self, flow: Flow) -> str:
        """Return why the flow must not be taken, or an empty string."""
        if flow.element is None or flow.source is None or self._passes_launch_dialog(flow.element, flow.source):
            return ""
        if self.needs_our_record(flow.element, self._map.pages[flow.source]):
            return "it opens a record that the crawl made and deleted. That kind's journey goes there."
        if flow.enter and not flow.signs_in and not self._guard.may_press_enter(*self._on_screen(flow.element)):
            return f"Enter in “{flow.element.name}” may send or save something."
        taps = [e for e in (*(element for element, _ in flow.lead_up), flow.element) if not self._was_allowed(e)]
        return next(filter(None, (self.refusal(element, self._map.pages[flow.source]) for element in taps)), "")

    def needs_our_record(self, element: Element, page: Page) -> bool:
        """Return True for a control of a record that the crawl made, in a list that has no other."""
        if not self._map.record_kinds:
            return False
        control, screen = self._on_screen(element)
        if not any(map(has_mark, (*element.words, *row_lines(control.node, screen)))):
            return False
        others = (other for other in page.elements if other.group == element.group and other.view == page.first_view)
        return not (element.any_item_json and any(not has_mark(other.label) for other in others))

    def only_sends_on_the_side(self, flow: Flow) -> bool:
        """Return True if the flow's control opens its page whether or not its writes, such as a read mark, arrive."""
        element = flow.element
        if (
            element is None
            or flow.source is None
            or flow.lead_up
            or element.observed != "changes"
            or not element.stopped
        ):
            return False
        place = Place(self._map.pages[flow.source].activity, observed="opens")
        return self._guard.decide(*self._on_screen(element), place).tap

    def is_revealed_without_writes(self, flow: Flow) -> bool:
        """Return True if only the taps that reveal the flow's control are in doubt, and they sent nothing to a site."""
        if not (self._map.url and flow.lead_up) or self.flow_refusal(replace(flow, lead_up=())):
            return False
        return all(
            not element.stopped and self._guard.decide(*self._on_screen(element), Place(writes_blocked=True)).tap
            for element, _ in flow.lead_up
        )

    def needs_writes(self, flow: Flow) -> bool:
        """Return True if the flow was taken with writes let through: it signs in, or an option unlocked it."""
        if flow.element is None or flow.source is None:
            return False
        decision = self.decision(flow.element, self._map.pages[flow.source])
        return flow.signs_in or flow.element.allowed or decision.allowed or decision.last

    def _was_allowed(self, element: Element) -> bool:
        """Return True if the crawl's own `--allow` named the control, and no later `--avoid` does."""
        return element.allowed and self._guard.decide(*self._on_screen(element)).gap != "avoided"

    def _passes_launch_dialog(self, element: Element, page_id: str) -> bool:
        if page_id not in self._map.starts or self._map.pages[page_id].shape == "page":
            return False
        control, screen = self._on_screen(element)
        dialog = find_interruption(screen, self._guard, "launch")
        return dialog is not None and dialog.control is control

    def _on_screen(self, element: Element) -> tuple[Control, Screen]:
        """Return the element as a control of its screen. One that no saved tree shows stands alone on an empty one."""
        screen, control = self._trees.screen(element.view), self._trees.control(element)
        if screen and control:
            return control, screen
        node = Node({}, element.cls, element.box, None, 0)
        node.rid, node.text = element.resource_id, element.label
        control = Control(node, element.label, element.words, element.kind, element.point, True, False, False, None)
        return control, Screen([], self._map.package, self._map.vocabulary)
