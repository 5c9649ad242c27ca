"""Is this the same control? Pairs the controls of two trees of one page, by the surest evidence first."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from schemas.journal import ControlKind, ControlRef
from viewtree.geometry import NOWHERE, Box
from viewtree.platforms.common import is_generated
from viewtree.screen.controls import Control
from viewtree.text.rewording import EXTENDED, TOUCHED_UP, id_likeness, likeness
from viewtree.text.words import has_letters, without_figures

_SLACK = 4  # pixels by which a control's size may differ between two dumps
_MAX_COUPLES = 40_000  # comparing each with each is quadratic, so larger sets are paired by exact evidence alone


class ControlFacts(NamedTuple):
    """What is compared of a control, whether it comes from a tree, a journal, a map or a selector."""

    label: str = ""
    resource_id: str = ""
    cls: str = ""
    kind: ControlKind = "button"
    box: Box = NOWHERE
    route: str = ""
    sole_id: bool = False  # no other control of its page has its id, so the id holds when the words change
    in_list: bool = False  # it can move up and down
    leads_to: Hashable = None  # the pages that it opens, named alike on both sides

    @classmethod
    def of_ref(cls, ref: ControlRef) -> "ControlFacts":
        return cls(ref.label, ref.resource_id, ref.cls, ref.kind, Box(*ref.bounds), ref.route, ref.sole_id)


def facts_of(controls: Sequence[Control]) -> list[ControlFacts]:
    """Return the facts of each of one screen's controls."""
    ids = Counter(control.node.rid for control in controls)

    def facts(control: Control) -> ControlFacts:
        node, container = control.node, control.container
        # A recycled row that is alone today has others beside it tomorrow.
        recycled = container is not None and container.recycles and control.kind != "field"
        sole = bool(node.rid) and ids[node.rid] == 1 and not recycled
        return ControlFacts(
            control.label, node.rid, node.cls, control.kind, node.box, node.route, sole, bool(container)
        )

    return [facts(control) for control in controls]


def refs_of(controls: Sequence[Control], view: str = "", scroll_index: int = 0) -> list[ControlRef]:
    """Return the journal's record of each of one screen's controls."""
    return [
        ControlRef(
            label=facts.label,
            resource_id=facts.resource_id,
            cls=facts.cls,
            kind=facts.kind,
            bounds=facts.box,
            point=control.point,
            group=control.group,
            route=facts.route,
            sole_id=facts.sole_id,
            scroll_index=scroll_index,
            view=view,
        )
        for control, facts in zip(controls, facts_of(controls), strict=True)
    ]


def find_again(ref: ControlRef, controls: Sequence[Control]) -> Control | None:
    """Return the control of another tree of the page that `ref` records, or None if it is not there."""
    pairs = pair_controls([ControlFacts.of_ref(ref)], facts_of(controls))
    return controls[pairs[0]] if pairs else None


def pair_controls(old: Sequence[ControlFacts], new: Sequence[ControlFacts], released: bool = False) -> dict[int, int]:
    """Return, for each place in `old`, the place of the same control in `new`.

    Values, counts and positions may have changed. With `released`, a new release lies between the two, so words and
    ids may have changed too. Of two candidates that only weak evidence names, neither is paired.
    """
    pairing = _Pairing(old, new)
    pairing.by_key(lambda c: c.label and (c.label, _build(c)))
    pairing.by_key(lambda c: not c.label and _build(c), _same_place)
    pairing.by_key(lambda c: c.sole_id and not c.label and _build(c), unique=True)
    if released:
        pairing.by_key(lambda c: c.label)
        pairing.by_key(lambda c: without_figures(c.label))
        pairing.by_key(lambda c: not c.label and c.resource_id)
        pairing.by_key(lambda c: c.leads_to, unique=True)
    pairing.by_key(lambda c: c.sole_id and (c.resource_id if released else _build(c)), unique=True)
    pairing.by_key(lambda c: c.kind == "field" and (c.box, _build(c)))  # its words may be what was typed
    # A count in the label has moved on. Elsewhere in a list, that would be another row.
    pairing.by_key(lambda c: has_letters(c.label) and (without_figures(c.label), _build(c)), _overlap, unique=True)
    if released:
        _pair_the_changed(pairing)
    return pairing.pairs


def _pair_the_changed(pairing: "_Pairing") -> None:
    """Pair what a release has reworded or renamed, by ever weaker evidence."""
    pairing.by_test(lambda a, b: _likeness(a, b) >= TOUCHED_UP)
    pairing.by_test(lambda a, b: a.sole_id and b.sole_id and id_likeness(a.resource_id, b.resource_id) >= TOUCHED_UP)
    pairing.by_test(lambda a, b: _likeness(a, b) >= EXTENDED)
    pairing.by_key(lambda c: not c.label and not c.box.empty and c.box, unique=True)
    pairing.by_key(lambda c: not c.label and not c.box.empty and (c.cls, c.box.width, c.box.height))


def _build(control: ControlFacts) -> tuple[str, str, str]:
    return "" if is_generated(control.resource_id) else control.resource_id, control.cls, control.route


def _same_place(old: ControlFacts, new: ControlFacts) -> bool:
    """Only its place tells a bare icon from its neighbours; in a list, only its column does."""
    (x, y), was, now = old.box.center, old.box, new.box
    sized = abs(was.width - now.width) <= _SLACK and abs(was.height - now.height) <= _SLACK
    return sized and now.left <= x < now.right and (old.in_list or new.in_list or now.top <= y < now.bottom)


def _overlap(old: ControlFacts, new: ControlFacts) -> bool:
    return new.box.holds(old.box.center)


def _likeness(old: ControlFacts, new: ControlFacts) -> float:
    return likeness(old.label, new.label) if old.label and new.label else 0


Test = Callable[[ControlFacts, ControlFacts], bool]


class _Pairing:
    """The pairs so far, and the controls of each side that are still free."""

    def __init__(self, old: Sequence[ControlFacts], new: Sequence[ControlFacts]) -> None:
        self.pairs: dict[int, int] = {}
        self._old, self._new = dict(enumerate(old)), dict(enumerate(new))

    def by_key(self, key: Callable[[ControlFacts], Hashable], test: Test | None = None, unique: bool = False) -> None:
        """Pair controls with equal keys, the nearest first. A false key pairs none, nor with `unique` a shared one."""
        if not self._old or not self._new:
            return
        groups: defaultdict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, controls in enumerate((self._old, self._new)):
            for place, control in controls.items():
                if value := key(control):
                    groups[value][side].append(place)
        for olds, news in groups.values():
            if olds and news and (not unique or len(olds) == len(news) == 1):
                for a, b in self._couples(olds, news):
                    if a in self._old and b in self._new and (test is None or test(self._old[a], self._new[b])):
                        self._pair(a, b)

    def by_test(self, test: Test) -> None:
        """Pair two controls that are each other's only candidate, unless their kinds or their targets differ."""
        if len(self._old) * len(self._new) > _MAX_COUPLES:
            return
        couples = [
            (a, b)
            for a, old in self._old.items()
            for b, new in self._new.items()
            if old.kind == new.kind and (old.leads_to == new.leads_to or not old.leads_to or not new.leads_to)
            if test(old, new)
        ]
        olds, news = Counter(a for a, _ in couples), Counter(b for _, b in couples)
        for a, b in couples:
            if olds[a] == news[b] == 1:
                self._pair(a, b)

    def _couples(self, olds: list[int], news: list[int]) -> list[tuple[int, int]]:
        if len(olds) * len(news) > _MAX_COUPLES:
            return list(zip(olds, news, strict=False))
        couples = [(a, b) for a in olds for b in news]
        if len(couples) > 1:
            couples.sort(key=lambda couple: math.dist(self._old[couple[0]].box.center, self._new[couple[1]].box.center))
        return couples

    def _pair(self, a: int, b: int) -> None:
        self.pairs[a] = b
        del self._old[a], self._new[b]
