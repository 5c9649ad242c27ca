"""What the executor needs of an app's map."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from schemas.journal import Gesture
from schemas.selector import ItemSelector, Selector
from viewtree.identity.index import PageIndex
from viewtree.text.rewording import EXTENDED, SAME, likeness, spelled


@dataclass(frozen=True, eq=False)
class Way:
    """A move that needs no typing."""

    target: str
    control: Selector | ItemSelector
    gesture: Gesture = "tap"
    cost: float = 1


@dataclass(frozen=True)
class KnownPage:
    title: str
    controls: Sequence[Selector | ItemSelector]
    ways: Sequence[Way]


@dataclass(frozen=True)
class KnownMap:
    pages: Mapping[str, KnownPage]
    index: PageIndex
    aliases: Mapping[str, str]  # other names by which a scenario may call a page

    def page_named(self, name: str) -> str | None:
        return name if name in self.pages else self.aliases.get(name)

    def pages_with(self, wanted: Selector | ItemSelector) -> set[str]:
        """The pages that had such a control when they were crawled."""
        return {page for page, known in self.pages.items() if any(_same(wanted, other) for other in known.controls)}

    def with_look_alikes(self, wanted: Selector, page: str) -> Selector:
        """The selector, told of every other control of that page that reads like it, on show or not."""
        others = (words for known in self.pages[page].controls if isinstance(known, Selector) for words in known.words)
        alike = [other for other in others if any(EXTENDED <= likeness(own, other) < SAME for own in wanted.words)]
        neighbours = tuple(dict.fromkeys([*(wanted.neighbours or ()), *alike]))
        return wanted.model_copy(update={"neighbours": neighbours or None})


def _same(wanted: Selector | ItemSelector, known: Selector | ItemSelector) -> bool:
    if not isinstance(wanted, Selector) or not isinstance(known, Selector):
        return wanted == known
    if wanted.words:
        return not set(map(spelled, wanted.words)).isdisjoint(map(spelled, known.words))
    if ids := _ids(wanted):
        return not ids.isdisjoint(_ids(known))
    return wanted.rect is not None and wanted.rect == known.rect and not known.words


def _ids(selector: Selector) -> set[str]:
    return {name.rpartition(":id/")[2] for name in (selector.id, selector.dataTestId, selector.name) if name}
