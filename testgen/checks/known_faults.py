"""Which of the crashes that a crawl met a scenario will meet again."""

from collections import defaultdict
from collections.abc import Collection

from converter import AppMap, Element


class KnownFaults:
    """A crash that followed a way into a page is that page's, as a script error is, by whichever way it is opened."""

    def __init__(self, app_map: AppMap) -> None:
        self._of_control: defaultdict[Element, list[str]] = defaultdict(list)
        self._of_page: defaultdict[str | None, list[str]] = defaultdict(list)
        for crash in app_map.crashes:
            (self._of_control[crash.element] if crash.element else self._of_page[crash.page]).append(crash.summary)
        for flow in app_map.flows:
            if flow.element and flow.element in self._of_control:
                self._of_page[flow.target] += self._of_control[flow.element]

    def of(self, control: Element) -> list[str]:
        return self._of_control.get(control, [])

    def on(self, pages: Collection[str | None]) -> list[str]:
        """Return the crashes of these pages, and those at launch."""
        return [crash for page, crashes in self._of_page.items() if page is None or page in pages for crash in crashes]
