"""Compares the parts that a content assertion lists with what a page shows over all of its views."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import Literal

from schemas.scenario import CONTENT_KINDS, Check, PartialText
from schemas.selector import MAX_INNER_TEXT, ItemShape, Selector
from viewtree.geometry import NOWHERE
from viewtree.platforms.common import short_id
from viewtree.screen.roles import label_of
from viewtree.screen.same_control import ControlFacts, pair_controls
from viewtree.screen.screen import Screen
from viewtree.selectors.any_item import rows_of
from viewtree.selectors.fields import ControlMatch
from viewtree.selectors.matching import box_of, find
from viewtree.text.rewording import EXTENDED, TOUCHED_UP, id_likeness, is_broken, likeness, spelled
from viewtree.text.words import lines, without_running

Role = Literal["control", "field", "text"]
_ROLES: dict[str, Role] = {"fields": "field", "columns": "text", "texts": "text"}


@dataclass(eq=False)
class ShownItem:
    """A control, a field or a line of text. `names` has every line of a control, its label first."""

    role: Role
    names: tuple[str, ...]
    match: ControlMatch
    selected: bool = False

    @property
    def label(self) -> str:
        return next(iter(self.names), "")


@dataclass(eq=False)
class ExpectedPart:
    """One entry of the assertion. `named` has the items that its id, its link or its other fields have named."""

    kind: str
    written: str | Selector | PartialText
    named: list[ShownItem] = field(default_factory=list)

    @property
    def role(self) -> Role:
        return _ROLES.get(self.kind, "control")

    @property
    def words(self) -> str:
        if isinstance(self.written, Selector):
            return next(iter(self.written.words), "")
        return self.written if isinstance(self.written, str) else self.written.contains


@dataclass
class ContentComparison:
    reworded: dict[ExpectedPart, ShownItem]
    missing: dict[ExpectedPart, str]  # with the words that stand in its place, where that is known
    empty_lists: list[ItemShape]

    @property
    def holds(self) -> bool:
        return not self.missing and not self.empty_lists


class PageContent:
    """Gathers a page's items view by view. One item satisfies one part only.

    `others` are words that the page is known to have had already, so they are no part's new wording.
    """

    def __init__(self, check: Check, heals: bool, others: Collection[str] = ()) -> None:
        self.parts = [ExpectedPart(kind, written) for kind in CONTENT_KINDS for written in getattr(check, kind)]
        self._empty_lists = list(check.lists)
        self._heals, self._others = heals, set(map(spelled, others))
        self._items: dict[tuple[object, ...], ShownItem] = {}
        self._views = 0
        self._latest: Screen | None = None

    def add(self, screen: Screen) -> None:
        if screen is self._latest:
            return
        self._latest = screen
        seen: Counter[tuple[object, ...]] = Counter()
        items = {}
        for item in _items_on(screen):
            node = item.match.subject
            key = (item.role, item.label, node.rid, node.href, item.label or node.box.left)
            seen[key] += 1
            items[item.match] = known = self._items.setdefault((*key, seen[key]), item)
            known.names = tuple(dict.fromkeys((*known.names, *item.names)))
        for part in self.parts:
            if selector := _without_words(part.written):
                nodes = {match.subject for match in find(selector, screen, by_place=not self._views).matches}
                part.named += [item for match, item in items.items() if match.subject in nodes]
        self._empty_lists = [shape for shape in self._empty_lists if not rows_of(shape, screen)]
        self._views += 1

    def compare(self, whole: bool = True) -> ContentComparison:
        """Until the `whole` page has been seen, only the surest rewordings count."""
        found: dict[ExpectedPart, ShownItem] = {}
        free = dict.fromkeys(self._items.values())
        # A text can be met by any control with its words, so it must not take the one that is a selected tab.
        choosy_first = sorted(self.parts, key=lambda part: (part.kind != "selectedTabs", part.role == "text"))
        for fits in _EXACT_TESTS:
            for part in choosy_first:
                if part not in found and (item := next((i for i in free if _may_be(part, i) and fits(part, i)), None)):
                    found[part] = item
                    del free[item]
        rest = [part for part in self.parts if part not in found and not self._is_shown_anyway(part, found)]
        reworded = self._rewordings(rest, list(free), found, whole) if self._heals and rest else {}
        missing = {
            part: next((item.label for item in free if item in part.named or _is_garbled(part, item)), "")
            for part in rest
            if part not in reworded
        }
        return ContentComparison(reworded, missing, self._empty_lists)

    def _is_shown_anyway(self, part: ExpectedPart, found: dict[ExpectedPart, ShownItem]) -> bool:
        """A text may be a later line of a control. And equal items of two views cannot be counted."""
        subtitles = (line for item in self._items.values() if item.role == "control" for line in item.names[1:])
        if part.role == "text" and any(_says(part, line) for line in subtitles):
            return True
        return self._views > 1 and any((part.kind, part.written) == (other.kind, other.written) for other in found)

    def _rewordings(
        self, parts: list[ExpectedPart], free: list[ShownItem], found: dict[ExpectedPart, ShownItem], whole: bool
    ) -> dict[ExpectedPart, ShownItem]:
        pairs: dict[ExpectedPart, ShownItem] = {}
        free = [item for item in free if spelled(item.label) not in self._others]
        for part in parts:  # its id or its link vouches for any new words
            named = [item for item in free if item in part.named and _may_be(part, item)]
            if len(named) == 1 and part.role != "text" and named[0].label and not is_broken(part.words, named[0].label):
                pairs[part] = named[0]
                free.remove(named[0])
        for role in ("control", "field", "text"):
            old = [p for p in parts if p.role == role and p not in pairs and not isinstance(p.written, PartialText)]
            new = [i for i in free if i not in pairs.values() and i.role in (role, "control" * (role == "text"))]
            for a, b in pair_controls(list(map(_old_facts, old)), list(map(_new_facts, new)), released=True).items():
                if _may_be(old[a], new[b]) and self._is_believable(old[a], new[b], found, whole):
                    pairs[old[a]] = new[b]
        return pairs

    def _is_believable(
        self, part: ExpectedPart, item: ShownItem, found: dict[ExpectedPart, ShownItem], whole: bool
    ) -> bool:
        old_id = _old_facts(part).resource_id
        same_id = id_likeness(old_id, item.match.subject.short_id) >= TOUCHED_UP
        if not part.words:
            return same_id or (whole and not old_id and not item.label)
        alike = likeness(part.words, item.label)
        if alike >= TOUCHED_UP or not whole or not item.label or is_broken(part.words, item.label):
            return alike >= TOUCHED_UP
        return (same_id and part.role != "text") or (alike >= EXTENDED and self._is_in_order(part, item, found))

    def _is_in_order(self, part: ExpectedPart, item: ShownItem, found: dict[ExpectedPart, ShownItem]) -> bool:
        """Whether the item still follows the parts before this one and precedes those after it, but for a moved few."""
        order, place = list(self._items.values()), self.parts.index(part)
        before, after = (
            [order.index(found[other]) for other in side if other in found and other.kind == part.kind]
            for side in (self.parts[:place], self.parts[place:])
        )
        here = order.index(item)
        kept = [*(other < here for other in before), *(other > here for other in after)]
        is_between = (before or [-1])[-1] < here < (after or [len(order)])[0]
        return is_between or (3 * sum(kept) >= 2 * len(kept) and (here - 1 in before[-1:] or here + 1 in after[:1]))


def _items_on(screen: Screen) -> Iterator[ShownItem]:
    """Disabled controls are there too. A selected tab is often no control, since it takes no tap."""
    controls = [c for c in (*screen.controls, *screen.blocked) if screen.shows(c.node) or c.blocked == "covered"]
    selected = [tab for _, tab in screen.selected_tabs]
    for control in sorted(controls, key=lambda control: control.node.order):
        node = control.node
        match = ControlMatch(node, node, control, screen)
        if control.kind == "field":
            yield ShownItem("field", tuple(dict.fromkeys((*match.names, *control.words))), match)
        else:
            names = (control.label, *control.words, " ".join(control.words), label_of(control, screen))
            is_selected = any(tab.contains(node) or node.contains(tab) for tab in selected)
            yield ShownItem("control", tuple(dict.fromkeys(filter(None, names))), match, is_selected)
    for tab in (tab for _, bar in screen.tab_bars for tab in bar):
        if not any(tab.contains(control.node) for control in controls):
            names = tuple(line for node in tab.walk() for line in lines(node.text or node.desc))
            yield ShownItem("control", names, ControlMatch(tab, tab, None, screen), tab in selected)
    for line, node in screen.texts:
        yield ShownItem("text", (line,), ControlMatch(node, node, None, screen))


def _without_words(written: str | Selector | PartialText) -> Selector | None:
    """The selector's other evidence. Beside words, a place is none, since rows move up when one is removed."""
    if not isinstance(written, Selector) or not written.words:
        return written if isinstance(written, Selector) else None
    fields = written.model_dump(include={"id", "dataTestId", "dataAttributes", "cssSelector", "xPath", "name"})
    return Selector(**fields) if any(fields.values()) else None


def _may_be(part: ExpectedPart, item: ShownItem) -> bool:
    """A column's head, or a text, may have become a link."""
    if part.kind == "selectedTabs":
        return item.selected
    return item.role == part.role or (part.role == "text" and item.role == "control")


def _says(part: ExpectedPart, shown: str) -> bool:
    """The same words, whatever a counter or a date in them says today."""
    wanted, line = spelled(part.words), spelled(shown)
    if isinstance(part.written, PartialText):
        return wanted in line
    if wanted in (line, line[:MAX_INNER_TEXT]) or (part.role == "field" and wanted.strip(" *:") == line.strip(" *:")):
        return True
    same_letters = [char for char in wanted if not char.isdigit()] == [char for char in line if not char.isdigit()]
    return same_letters and without_running(wanted) == without_running(line)


def _has_its_words(part: ExpectedPart, item: ShownItem) -> bool:
    return bool(part.words) and any(_says(part, name) for name in item.names)


def _is_garbled(part: ExpectedPart, item: ShownItem) -> bool:
    """Whether the item is a resource name that spells the part's words."""
    return is_broken(part.words, item.label) and id_likeness(part.words, item.label) >= EXTENDED


def _old_facts(part: ExpectedPart) -> ControlFacts:
    if not isinstance(part.written, Selector):
        return ControlFacts(part.words)
    name, rect = short_id(part.written.id or part.written.dataTestId or ""), part.written.rect
    return ControlFacts(part.words, name, box=box_of(rect) if rect else NOWHERE, sole_id=bool(name))


def _new_facts(item: ShownItem) -> ControlFacts:
    node = item.match.subject
    container = item.match.screen.containers.get(node)
    is_row = container is not None and container.recycles and item.role != "field"
    return ControlFacts(item.label, node.short_id, box=node.box, sole_id=bool(node.own_id) and not is_row)


_EXACT_TESTS: tuple[Callable[[ExpectedPart, ShownItem], bool], ...] = (
    lambda part, item: item in part.named and (not part.words or _has_its_words(part, item)),
    lambda part, item: item.role == part.role and bool(part.words) and _says(part, item.label),
    lambda part, item: (item.role == part.role or _says(part, item.label)) and _has_its_words(part, item),
)
