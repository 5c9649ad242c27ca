"""Which of a group of choices was in force, so that the crawl can put it back."""

from collections.abc import Iterable

from crawler.model.graph import PageGraph
from crawler.model.page import CrawledPage, KnownControl
from viewtree.text.words import fold


def shown_choice(opener: KnownControl | None, options: Iterable[KnownControl]) -> KnownControl | None:
    """Return the option that the row which opens them shows as its value, perhaps with more words after it."""
    values = [f"{fold(value)} " for value in opener.words[1:]] if opener else []

    def is_shown(option: KnownControl) -> bool:
        name = fold(option.ref.label)
        return bool(name) and any(value.startswith(name) and value[len(name)] in " ,(·，（" for value in values)

    return max(filter(is_shown, options), key=lambda option: len(option.ref.label), default=None) if values else None


def is_original(graph: PageGraph, page: CrawledPage, known: KnownControl) -> bool:
    """Return True if this is the choice that was set: it was marked, or the row that opens its dialog showed it."""
    if known.ref.kind == "choice":
        return known.checked
    return known is shown_choice(graph.opener(page), page.groups[known.ref.group])


def to_restore(graph: PageGraph, page: CrawledPage) -> KnownControl | None:
    """Return the control that puts back a choice which the crawl has changed: the first option, or a box it ticked."""
    changed = (known for known in page.controls if known.ref.group in page.changed_choices and not known.skip)
    return next((k for k in changed if (k.moves if k.ref.kind == "toggle" else is_original(graph, page, k))), None)
