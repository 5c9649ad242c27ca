"""One of the two maps that are compared."""

from collections import defaultdict

from converter import AppMap, Attempt, Element, Flow, Page
from schemas.diff import ControlSide, FlowSide, PageSide
from schemas.journal import Gesture
from testgen.checks.stable_text import StableText
from testgen.saved_trees import SavedTrees
from viewtree.text.words import has_letters


class Release:
    """A map, with its flows and attempts indexed by page and by control."""

    def __init__(self, app_map: AppMap) -> None:
        self.map = app_map
        self._trees = SavedTrees(app_map)
        self._stable = StableText(app_map, self._trees)
        self.leaving: defaultdict[str | None, list[Flow]] = defaultdict(list)
        self._flows: defaultdict[Element | None, list[Flow]] = defaultdict(list)
        # Where Back led depends on how the crawl got there, not on the release.
        for flow in (flow for flow in app_map.flows if not flow.returns):
            self.leaving[flow.source].append(flow)
        for flow in app_map.flows:
            self._flows[flow.element].append(flow)
        self._attempts = {(attempt.element, attempt.gesture): attempt for attempt in app_map.attempts}

    def flows_of(self, element: Element, gesture: Gesture | None = None) -> list[Flow]:
        return [flow for flow in self._flows.get(element, ()) if gesture in (None, flow.gesture)]

    def opened_by(self, element: Element) -> list[str]:
        return [flow.target for flow in self.flows_of(element) if not flow.returns and not flow.outdated]

    def attempt(self, element: Element, gesture: Gesture) -> Attempt | None:
        found = self._attempts.get((element, gesture))
        return found if found and found.outcome != "unreachable" else None

    def is_data(self, page_id: str, element: Element) -> bool:
        """Return True if the control is a row of data or is labelled with data, and so changes with no release."""
        is_data = element.data or (has_letters(element.label) and not self._stable.part(page_id, element.label))
        return is_data and not self.is_column_head(element)

    def is_column_head(self, element: Element) -> bool:
        return has_letters(element.label) and self._trees.is_column_head(element)

    def without_data(self, page_id: str) -> list[Element]:
        return [element for element in self.map.pages[page_id].elements if not self.is_data(page_id, element)]

    def has_fixed_title(self, page: Page) -> bool:
        return not page.any_title and (not page.title or bool(self._stable.part(page.id, page.title)))

    def is_transient(self, page: Page, element: Element) -> bool:
        """Return True if the control was seen in only one state of its page, which another crawl may not meet."""
        own = (view for view in page.views if view.path == element.view and view.path.startswith(f"{page.folder}/"))
        return all(view.cause == "variant" for view in own)

    def page_side(self, page_id: str) -> PageSide:
        page = self.map.pages[page_id]
        return PageSide(id=page.id, name=page.name, screenshot=page.screenshot or None)

    def control_side(self, page: Page, element: Element) -> ControlSide:
        screenshot = next((view.screenshot for view in page.views if view.path == element.view), "")
        return ControlSide(id=element.id, name=element.name, bounds=element.box, screenshot=screenshot or None)

    def flow_side(self, flow: Flow) -> FlowSide:
        control = "any item" if flow.any_item else flow.label or flow.link
        return FlowSide(id=flow.id, control=control, target=self.page_side(flow.target))
