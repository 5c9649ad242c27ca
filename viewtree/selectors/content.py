"""Compares the parts that a content assertion lists with what a page shows over all of its views."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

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
from viewtree.text.rewording import (
    EXTENDED,
    TOUCHED_UP,
    id_likeness,
    is_broken,
    likeness,
    spelled,
    without_counters,
    wording,
)
from viewtree.text.words import has_letters, lines, without_figures

Role = Literal["control", "field", "text"]
Change = Literal["gone", "reworded", "disabled", "garbled"]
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

    @property
    def is_disabled(self) -> bool:
        return self.match.control is not None and self.match.control.blocked == "disabled"


@dataclass(eq=False)
class ExpectedPart:
    """One entry of the assertion. `named` has the items that its id, its link or its other fields have named."""

    kind: str
    index: int  # in the assertion's list of its kind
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


class Difference(NamedTuple):
    """What has become of a part that the page lacks, and the item that stands in its place, if that is known."""

    change: Change
    item: ShownItem | None = None


@dataclass
class ContentComparison:
    """How a page differs from a content assertion."""

    respelled: dict[ExpectedPart, ShownItem]  # these hold: only case, spacing or punctuation differs
    missing: dict[ExpectedPart, Difference]
    empty_lists: list[ItemShape]

    @property
    def holds(self) -> bool:
        return not self.missing and not self.empty_lists


class PageContent:
    """Gathers a page's items view by view. One item satisfies one part only.

    `others` are words that the page is known to have had already, so they are no part's new wording.
    """

    def __init__(self, check: Check, heals: bool, others: Collection[str] = ()) -> None:
        self.parts = [
            ExpectedPart(kind, index, written)
            for kind in CONTENT_KINDS
            for index, written in enumerate(getattr(check, kind))
        ]
        self._wants_enabled = check.enabled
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
            if known.is_disabled:
                known.match = item.match  # it may have been enabled since
        for part in self.parts:
            if selector := _without_words(part.written):
                nodes = {match.subject for match in find(selector, screen, by_place=not self._views).matches}
                part.named += [item for match, item in items.items() if match.subject in nodes]
        self._empty_lists = [shape for shape in self._empty_lists if not rows_of(shape, screen)]
        self._views += 1

    def compare(self, whole: bool = True) -> ContentComparison:
        """Return how the views so far differ from the assertion. Until the `whole` page is seen, less is guessed.

        Other words never hold, since no program can tell a harmless rewording from a changed meaning. They are only
        named, so that a person can accept them.
        """
        free = dict.fromkeys(self._items.values())
        # A text can be met by any control with its words, so it must not take the one that is a selected tab.
        choosy_first = sorted(self.parts, key=lambda part: (part.kind != "selectedTabs", part.role == "text"))
        found: dict[ExpectedPart, ShownItem] = {}
        for fits in _EXACT_TESTS:
            found |= _take([part for part in choosy_first if part not in found], free, fits)
        rest = [part for part in self.parts if part not in found and not self._is_shown_anyway(part, found)]
        respelled = _take(rest, free, _is_respelled) if self._heals else {}
        rest = [part for part in rest if part not in respelled]
        successors = self._successors(rest, list(free), found, whole) if rest else {}
        if self._heals:  # a bare icon has no words that could have changed their meaning
            respelled |= {part: item for part, item in successors.items() if not part.words}
        missing = {
            part: self._difference(part, successors.get(part), list(free)) for part in rest if part not in respelled
        }
        return ContentComparison(respelled, missing | self._disabled(found | respelled), self._empty_lists)

    def _disabled(self, found: dict[ExpectedPart, ShownItem]) -> dict[ExpectedPart, Difference]:
        if not self._wants_enabled:
            return {}
        controls = (part for part in found if part.kind in ("controls", "fields"))
        return {part: Difference("disabled", found[part]) for part in controls if found[part].is_disabled}

    def _difference(self, part: ExpectedPart, successor: ShownItem | None, free: list[ShownItem]) -> Difference:
        others = (item for item in free if item in part.named or _is_garbled(part, item))
        item = successor or next(others, None)
        if item and is_broken(part.words, item.label):
            return Difference("garbled", item)
        return Difference("reworded", successor) if successor else Difference("gone", item)

    def _is_shown_anyway(self, part: ExpectedPart, found: dict[ExpectedPart, ShownItem]) -> bool:
        """A text may be a later line of a control. And equal items of two views cannot be counted."""
        subtitles = (line for item in self._items.values() if item.role == "control" for line in item.names[1:])
        if part.role == "text" and any(_says(part, line) for line in subtitles):
            return True
        return self._views > 1 and any((part.kind, part.written) == (other.kind, other.written) for other in found)

    def _successors(
        self, parts: list[ExpectedPart], free: list[ShownItem], found: dict[ExpectedPart, ShownItem], whole: bool
    ) -> dict[ExpectedPart, ShownItem]:
        """Return, for each part that has one, the item that is the same thing under other words."""
        free = [item for item in free if spelled(item.label) not in self._others]
        pairs = _by_name(parts, free)
        for role in ("control", "field", "text"):
            roles = (role, "control") if role == "text" else (role,)
            old = [p for p in parts if p.role == role and p not in pairs and not isinstance(p.written, PartialText)]
            new = [item for item in free if item not in pairs.values() and item.role in roles]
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
        if has_letters(part.words) and without_figures(part.words) == without_figures(item.label):
            return True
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


def _take(
    parts: list[ExpectedPart], free: dict[ShownItem, None], fits: Callable[[ExpectedPart, ShownItem], bool]
) -> dict[ExpectedPart, ShownItem]:
    """Give each part the first free item that fits it, and take that item out of `free`."""
    taken = {}
    for part in parts:
        if item := next((item for item in free if _may_be(part, item) and fits(part, item)), None):
            taken[part] = item
            del free[item]
    return taken


def _by_name(parts: list[ExpectedPart], free: list[ShownItem]) -> dict[ExpectedPart, ShownItem]:
    """Pair each control with the one item that its id or its link names."""
    pairs: dict[ExpectedPart, ShownItem] = {}
    for part in parts:
        named = [item for item in free if item in part.named and _may_be(part, item) and item not in pairs.values()]
        if len(named) == 1 and part.role != "text" and named[0].label:
            pairs[part] = named[0]
    return pairs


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
    if part.kind == "mayBeDisabled":
        return item.role != "text"
    return item.role == part.role or (part.role == "text" and item.role == "control")


def _says(part: ExpectedPart, shown: str) -> bool:
    """Return True for the same words, whatever a counter in brackets says today."""
    wanted, line = spelled(part.words), spelled(shown)
    if isinstance(part.written, PartialText):
        return wanted in line
    if wanted in (line, line[:MAX_INNER_TEXT]) or (part.role == "field" and wanted.strip(" *:") == line.strip(" *:")):
        return True
    return without_counters(wanted) == without_counters(line)


def _is_respelled(part: ExpectedPart, item: ShownItem) -> bool:
    """Return True if only case, spacing or punctuation tells the item's label from the part's words."""
    wanted, shown = (wording(without_counters(text)) for text in (part.words, item.label))
    return bool(wanted) and (wanted in shown if isinstance(part.written, PartialText) else wanted == shown)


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
    lambda part, item: item.role == part.role and bool(part.words) and _says(part, item.label) and not item.is_disabled,
    lambda part, item: item.role == part.role and bool(part.words) and _says(part, item.label),
    lambda part, item: (item.role == part.role or _says(part, item.label)) and _has_its_words(part, item),
)
