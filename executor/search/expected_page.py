"""Compares the screen in front with the page on which a step expects its control."""

from executor.context import RunContext
from executor.search.located import by_similarity
from navigation.snapshot import Snapshot
from schemas.selector import Selector
from viewtree.selectors.healing import THRESHOLD
from viewtree.selectors.matching import Use


class ExpectedPage:
    """`page` is an id in the run's map, or None for a step that names no page."""

    def __init__(self, context: RunContext, page: str | None, selector: Selector | None, use: Use) -> None:
        self._context, self._page, self._selector, self._use = context, page, selector, use

    def is_elsewhere(self, snapshot: Snapshot) -> bool:
        """Return True on another page that the map knows, where a control of the same name would be the wrong one."""
        here = self._context.pages_here(snapshot) if self._page else {}
        known = self._context.healing.known_map
        if not (here and known and self._page) or self._page in here:
            return False
        # A message or a filter can make two pages of one address and title, and both have the same controls.
        expected, found = known.index.first(self._page), known.index.first(next(iter(here)))
        are_twins = (expected.location, expected.title, expected.tabs) == (found.location, found.title, found.tabs)
        return not (expected.location.is_address and expected.shape == found.shape == "page" and are_twins)

    def is_obstructed(self, snapshot: Snapshot) -> bool:
        """Return True if another page is in front, or a dialog that the control is not part of."""
        popped_up = self._context.interruption(snapshot) and not self.is_in_front(snapshot, {self._page or ""})
        return bool(popped_up) or self.is_elsewhere(snapshot)

    def is_in_front(self, snapshot: Snapshot, pages: set[str]) -> bool:
        """Return True on one of these pages, or in a dialog that has the control's neighbours or its likeness."""
        if not pages.isdisjoint(self._context.pages_here(snapshot)):
            return True
        screen, selector = snapshot.screen, self._selector
        if selector is None or not snapshot.in_app or screen.shape == "page":
            return False
        own = {words for words in selector.neighbours or () if not screen.vocabulary.is_plain_answer(words)}
        beside_it = any(control.label in own for control in screen.controls)
        return beside_it or by_similarity(selector, screen, self._use, THRESHOLD) is not None

    def mismatch(self) -> str:
        """Return the sentence that names both pages. Call it only when `is_elsewhere`."""
        known, here = self._context.healing.known_map, self._context.pages_here(self._context.snapshot)
        assert known and self._page
        return f"Expected page {known.describe(self._page)}, but the app shows {known.describe(next(iter(here)))}"
