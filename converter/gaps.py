"""The three structural gaps of a map."""

from collections.abc import Iterable, Iterator

from converter.model import Flow, Page
from schemas.ui_elements import UiGap


def structural_gaps(pages: Iterable[Page], flows: Iterable[Flow]) -> Iterator[UiGap]:
    for page in pages:
        if damage := [cause for part in (page, *page.duplicates) for cause in part.damage]:
            yield UiGap(type="page", location=page.id, reason=" ".join(damage))
        elif not any(element.label for element in page.elements):
            had = "has only bare icons" if page.elements else "has a bare tree" if page.bare else "has no controls"
            yield UiGap(type="element", location=page.id, reason=f"No control has a text locator: the page {had}.")
    for flow in flows:
        if flow.link:
            reason = f"The link {flow.link} opens it, so this flow starts on no page."
            yield UiGap(type="flow", location=flow.target, reason=reason)
        elif flow.source is None:
            reason = f"No single page of the dump has the click path that comes before '{flow.label}'."
            yield UiGap(type="flow", location=flow.target, reason=reason)
