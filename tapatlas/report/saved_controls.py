"""Works out from the saved trees what a dump does not say of a control: its effect, and the rule that allows it."""

import logging
import shlex
from functools import lru_cache

from converter import AppMap, Element, Omission, Page
from schemas.errors import InputError
from viewtree.safety.guard import Guard
from viewtree.safety.policy import GAPS, Decision, Place
from viewtree.safety.rules import target_for
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen

log = logging.getLogger(__name__)


class SavedControls:
    """Asks the guard about controls that a crawl never judged, and about all those of an older or a foreign dump."""

    def __init__(self, app_map: AppMap) -> None:
        self._map, self._guard = app_map, Guard()
        self._controls_of = lru_cache(maxsize=16)(self._read)

    def decision(self, page: Page, element: Element) -> Decision | None:
        """Return how the guard judges the control, or None if no saved tree shows it."""
        found = self._find(element)
        return self._guard.decide(*found, Place(page.activity)) if found else None

    def remedy(self, omission: Omission) -> str:
        """Return the option that has the crawl try what it left out, or nothing if no option does."""
        if omission.remedy or omission.element is None or omission.type not in GAPS.values():
            return omission.remedy
        found = self._find(omission.element)
        return f"--allow {shlex.quote(target_for(*found))}" if found else ""

    def _find(self, element: Element) -> tuple[Control, Screen] | None:
        return self._controls_of(element.view).get((element.label, element.box)) if element.view else None

    def _read(self, view: str) -> dict[object, tuple[Control, Screen]]:
        try:
            screen = self._map.screen(view)
        except InputError as error:
            log.warning("The report cannot say what the controls of %s do. %s", view, error.cause)
            return {}
        return {(control.label, control.box): (control, screen) for control in screen.controls}
