"""What the executor needs of an app's map."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from schemas.journal import Effect, Gesture
from schemas.route_cost import TAP
from schemas.selector import ItemSelector, Selector
from viewtree.geometry import NOWHERE, Box
from viewtree.identity.index import PageIndex
from viewtree.platforms.common import short_id
from viewtree.screen.controls import Control
from viewtree.screen.same_control import ControlFacts, pair_controls
from viewtree.selectors.matching import box_of
from viewtree.text.rewording import EXTENDED, SAME, TOUCHED_UP, likeness
from viewtree.text.vocabulary import Vocabulary

_WORST_FIRST: tuple[Effect, ...] = ("commits", "changes", "opens")


@dataclass(frozen=True, eq=False)
class Way:
    """A move to the page `target` that needs no typing."""

    target: str
    control: Selector | ItemSelector
    gesture: Gesture = "tap"
    cost: int = TAP


@dataclass(frozen=True)
class KnownEffect:
    """What the crawl saw a tap on one control do."""

    effect: Effect
    label: str
    resource_id: str
    box: Box
    group: str = ""  # for a row of data, its list, all of whose rows do the same

    def is_of(self, control: Control) -> bool:
        if self.group and self.effect != "opens":
            return self.group == control.group
        if (self.label, self.resource_id) != (control.label, control.node.rid):
            return False
        return bool(self.label or self.resource_id) or self.box.holds(control.point)


@dataclass(frozen=True)
class KnownPage:
    """A page of the map, with its controls and the ways that lead on from it."""

    title: str
    name: str
    controls: Sequence[Selector | ItemSelector]
    ways: Sequence[Way]
    places: Mapping[str, Box | None] = field(default_factory=dict)  # of its words; None below the first screenful
    effects: Sequence[KnownEffect] = ()


@dataclass(frozen=True)
class KnownMap:
    """The pages of a crawl, the ways between them, and the index that recognises them."""

    pages: Mapping[str, KnownPage]
    index: PageIndex
    aliases: Mapping[str, str]  # other names by which a scenario may call a page
    vocabulary: Vocabulary
    dump: str
    starts: Collection[str] = ()  # the pages that a launch has shown

    def observed(self, control: Control, pages: Collection[str]) -> Effect | None:
        """Return the worst that a tap on the control was seen to do, on any of the pages that may be in front.

        On a screen that the map does not know, a namesake on any page counts, but only to warn.
        """
        if pages:
            seen = {known.effect for page in pages for known in self.pages[page].effects if known.is_of(control)}
        else:
            anywhere = (known for page in self.pages.values() for known in page.effects if known.label)
            seen = {known.effect for known in anywhere if known.is_of(control)} - {"opens"}
        return next((effect for effect in _WORST_FIRST if effect in seen), None)

    def observed_for(self, wanted: Selector, pages: Collection[str]) -> Effect | None:
        """Return the worst that a control with the selector's words was seen to do on these pages."""
        seen = {known.effect for page in pages for known in self.pages[page].effects if known.label in wanted.words}
        return next((effect for effect in _WORST_FIRST if effect in seen), None)

    def page_named(self, name: str) -> str | None:
        return name if name in self.pages else self.aliases.get(name)

    def describe(self, page: str) -> str:
        return f"{page} ({self.pages[page].name})"

    def page_for(
        self, name: str | None, title: str | None, wanted: Selector | ItemSelector | None = None
    ) -> str | None:
        """Return the page that a scenario means, or None if the map cannot tell.

        A new crawl can give an id to another page, so the page must have the title and the control that are given.
        """

        def has_title(page: str) -> bool:
            known = self.pages[page]
            return title is None or max(likeness(title, known.title), likeness(title, known.name)) >= TOUCHED_UP

        def fits(page: str) -> bool:
            return has_title(page) and (wanted is None or self._has(page, wanted, released=True))

        if (page := self.page_named(name or "")) and fits(page):
            return page
        others = list(filter(fits, self.pages)) if title else []
        return others[0] if len(others) == 1 else None

    def leads_to(self, words: str, pages: Collection[str]) -> bool:
        """Return True if a control with these words opens one of the pages."""
        ways = (way for known in self.pages.values() for way in known.ways if way.target in pages)
        return any(isinstance(way.control, Selector) and words in way.control.words for way in ways)

    def pages_with(self, wanted: Selector | ItemSelector) -> set[str]:
        """Return the pages that had such a control when they were crawled."""
        return {page for page in self.pages if self._has(page, wanted, released=False)}

    def completed(self, wanted: Selector, page: str) -> Selector:
        """Return the selector with what the map knows and a short selector leaves out, which helps it to heal.

        That is its control's place and class, and as `neighbours` every other control that reads like it.
        """
        known = [selector for selector in self.pages[page].controls if isinstance(selector, Selector)]
        others = (words for selector in known for words in selector.words)
        alike = [other for other in others if any(EXTENDED <= likeness(own, other) < SAME for own in wanted.words)]
        neighbours = [*(wanted.neighbours or ()), *alike]
        update: dict[str, object] = {}
        same = [selector for selector in known if selector.words == wanted.words != () and selector.role == wanted.role]
        if len(same) == 1 and wanted.rect is None:
            update = {"rect": same[0].rect, "tagName": wanted.tagName or same[0].tagName}
            neighbours += same[0].neighbours or ()
        return wanted.model_copy(update=update | {"neighbours": tuple(dict.fromkeys(neighbours)) or None})

    def _has(self, page: str, wanted: Selector | ItemSelector, released: bool) -> bool:
        controls = self.pages[page].controls
        if isinstance(wanted, ItemSelector):
            return wanted in controls or (released and any(isinstance(known, ItemSelector) for known in controls))
        by_id = released or not wanted.words  # elsewhere, a shared id such as `title` would fit every page
        known = [_facts(other, by_id, bool(wanted.words)) for other in controls if isinstance(other, Selector)]
        return bool(pair_controls([_facts(wanted, by_id, bool(wanted.words))], known, released))


def _facts(selector: Selector, with_id: bool, with_words: bool) -> ControlFacts:
    name = short_id(selector.id or selector.dataTestId or selector.name or "") if with_id else ""
    label = next(iter(selector.words), "") if with_words or not name else ""
    return ControlFacts(label, name, box=box_of(selector.rect) if selector.rect else NOWHERE, sole_id=bool(name))
