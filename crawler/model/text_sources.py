"""Finds where the words on a crawl's saved trees came from: its own typing, or the strings of the app's package."""

from collections.abc import Callable, Mapping, Sequence

from crawler.app_package import AppPackage
from schemas.dump import VIEW_FILE
from schemas.history import History
from schemas.journal import Event, Moved, PageFound, TextSources
from viewtree.data.wording import ItemWords
from viewtree.screen.screen import Screen
from viewtree.text.words import fold, lines


def text_sources(
    events: Sequence[Event],
    history: History,
    read: Callable[[str], Screen],
    inputs: Mapping[str, str],
    package: AppPackage,
) -> list[TextSources]:
    """Return, for each page, the sources that the journal lacks. `inputs` has the values that are no secret, by label.

    A value is named only if a saved tree shows it outside a field, so the journal tells nothing that the dump does not.
    """
    if not inputs and package.apk is None:
        return []
    first_lines = {page: _lines(read(f"{page}/{VIEW_FILE}")) for page in history.pages}
    values = {value: ItemWords([value]) for value in _typed_values(events, inputs, first_lines)}
    named_values, named_lines = set(history.typed_words), set(history.packaged_lines)
    found = []
    for page, first in first_lines.items():
        views = [*(saved.view for saved in history.views[page]), *history.seen[page]]
        own = first.union(*(_lines(read(view)) for view in views))
        typed = {value for value, words in values.items() if any(map(words.are_in, own))} - named_values
        packaged = set(filter(package.has_string, own - named_lines))
        if typed or packaged:
            found.append(TextSources(page=page, typed=tuple(sorted(typed)), packaged=tuple(sorted(packaged))))
        named_values |= typed
        named_lines |= packaged
    return found


def _typed_values(events: Sequence[Event], inputs: Mapping[str, str], first_lines: Mapping[str, set[str]]) -> set[str]:
    """Return the values that were typed, less any that was typed as a secret or was a line of the app already."""
    pages: list[str] = []
    earlier_pages: dict[str, list[str]] = {}  # by an input's label, those found before it was first typed
    secret_labels = set()
    for event in events:
        if isinstance(event, PageFound):
            pages.append(event.page)
        elif isinstance(event, Moved):
            for field in event.typed:
                # A new page is journaled just before the move that opened it.
                earlier_pages.setdefault(field.input, [page for page in pages if page != event.target])
                if field.secret:
                    secret_labels.add(field.input)
    values = set()
    for label in (earlier_pages.keys() & inputs.keys()) - secret_labels:
        earlier_lines = {fold(line) for page in earlier_pages[label] for line in first_lines[page]}
        if fold(inputs[label]) not in earlier_lines:
            values.add(inputs[label])
    return values


def _lines(screen: Screen) -> set[str]:
    """Return the lines on show, but for what fields hold."""
    return {line for node in screen.nodes if not node.editable for line in lines(node.text or node.desc)}
