"""Turns a control on a saved tree, or one that the crawl only recorded, into an element of the map."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from sys import intern
from typing import Any, NamedTuple

from pydantic_core import to_json

from converter.clickpaths import ClickStep
from converter.model import Element, View
from schemas.journal import ControlRef, Effect
from schemas.selector import MAX_INNER_TEXT, ItemSelector, Rect, Selector
from viewtree.geometry import Box
from viewtree.screen.controls import Control
from viewtree.screen.same_control import ControlFacts, facts_of, pair_controls
from viewtree.screen.screen import Screen
from viewtree.text.words import lines

Mention = ControlRef | ClickStep  # how a journal, or a click path, speaks of a control


class Usage(NamedTuple):
    """What the crawl did with a control that it mentions, and what it took a tap on it to do."""

    used: bool
    effect: Effect | None = None
    why: str = ""
    allowed: bool = False
    observed: bool = False  # `effect` was seen, and not only judged
    stopped: tuple[str, ...] = ()
    options: tuple[str, ...] = ()

    @property
    def observed_effect(self) -> Effect | None:
        return self.effect if self.observed else None


class Tree(NamedTuple):
    """A saved tree, read."""

    view: View
    screen: Screen


class Sighting(NamedTuple):
    """A control, and the tree that shows it."""

    tree: Tree
    control: Control


def sighted_element(
    sighting: Sighting,
    position: int,
    selector: Selector | dict[str, Any],
    data: bool = False,
    any_item: ItemSelector | None = None,
    usage: Usage | None = None,
) -> Element:
    view, control = sighting.tree.view, sighting.control
    return Element(
        position=position,
        label=control.label,
        kind=control.kind,
        cls=intern(control.node.cls),
        resource_id=intern(control.node.rid),
        box=control.box,
        point=control.point,
        selector_json=_packed(selector),
        view=view.path,
        scroll_index=view.scroll_index,
        description=control.node.desc,
        words=control.words,
        group=intern(control.group),
        holds=control.holds,
        tab=control.tab,
        route=control.route,
        data=data,
        effect=usage.effect if usage else None,
        why=usage.why if usage else "",
        allowed=bool(usage and usage.allowed),
        observed=usage.observed_effect if usage else None,
        stopped=usage.stopped if usage else (),
        options=(usage.options if usage else ()) or control.node.options,
        any_item_json=_packed(any_item) if any_item else "",
    )


def recorded_element(ref: ControlRef, position: int, data: bool = False, usage: Usage | None = None) -> Element:
    """Return an element for a control that the crawl used but that no saved tree shows."""
    box = Box(*ref.bounds)
    selector = Selector(
        id=ref.resource_id if ref.resource_id and (ref.sole_id or not ref.label) else None,
        innerText=ref.label[:MAX_INNER_TEXT] or None,
        rect=Rect(x=box.left, y=box.top, width=max(box.width, 0), height=max(box.height, 0)),
        tagName=ref.cls or None,
    )
    return Element(
        position=position,
        label=ref.label,
        kind=ref.kind,
        cls=ref.cls,
        resource_id=ref.resource_id,
        box=box,
        point=ref.point,
        selector_json=_packed(selector),
        scroll_index=ref.scroll_index,
        words=(ref.label,) if ref.label else (),
        group=ref.group,
        data=data,
        effect=usage.effect if usage else None,
        why=usage.why if usage else "",
        allowed=bool(usage and usage.allowed),
        observed=usage.observed_effect if usage else None,
        stopped=usage.stopped if usage else (),
    )


def _packed(selector: Selector | ItemSelector | dict[str, Any]) -> str:
    return to_json(selector, exclude_none=True).decode()


def record_of(mention: Mention) -> ControlRef:
    return mention.control if isinstance(mention, ClickStep) else mention


def find_mentioned(mentions: Iterable[Mention], trees: Sequence[Tree]) -> dict[Mention, Sighting | None]:
    """Find each control on the page's trees. One with other words, or a bare icon in another place, does not count."""
    alike: defaultdict[Hashable, list[Control]] = defaultdict(list)
    for view, screen in trees:
        for control in screen.controls:
            alike[view.path, control.label, control.box].append(control)
            if control.label:
                alike[view.path, control.label].append(control)
    facts = cache(lambda screen: dict(zip(screen.controls, facts_of(screen.controls), strict=True)))

    def recorded(ref: ControlRef, likeliest: Sequence[Tree]) -> Iterator[Sighting]:
        for tree in likeliest:
            for key in ((tree.view.path, ref.label, ref.bounds), (tree.view.path, ref.label)):
                controls = alike.get(key, [])
                pairs = pair_controls([ControlFacts.of_ref(ref)], [facts(tree.screen)[c] for c in controls])
                yield from (Sighting(tree, controls[place]) for place in pairs.values())

    def find(mention: Mention) -> Sighting | None:
        ref = record_of(mention)
        likeliest = sorted(trees, key=lambda t: (t.view.path != ref.view, t.view.scroll_index != ref.scroll_index))
        return next(_for_step(mention, likeliest) if isinstance(mention, ClickStep) else recorded(ref, likeliest), None)

    return {mention: find(mention) for mention in mentions}


def _for_step(step: ClickStep, trees: Sequence[Tree]) -> Iterator[Sighting]:
    """Yield the controls that a click path's step may mean: by its box, then by the point tapped, then by its words."""
    ref = step.control
    kin = [
        Sighting(tree, control)
        for tree in trees
        for control in tree.screen.controls
        if not ref.resource_id or control.node.rid == ref.resource_id
    ]
    yield from (s for s in kin if s.control.box == ref.bounds and _says(s.control, step))
    if Box(*ref.bounds).empty:
        under = [s for s in kin if s.control.box.holds(ref.point) and _says(s.control, step)]
        yield from sorted(under, key=lambda s: s.control.box.area)
    named = [s for s in kin if ref.label and s.control.label == ref.label]
    others = [ControlFacts(ref.label, box=s.control.box) for s in named]
    yield from (
        named[place] for place in pair_controls([ControlFacts(ref.label, box=Box(*ref.bounds))], others).values()
    )


def _says(control: Control, step: ClickStep) -> bool:
    """Return True if the control shows the step's words. HomeTrans may take them from another control inside it."""
    shown = (line for node in control.node.walk() for text in (node.text, node.desc) for line in lines(text))
    return not step.words or not step.words.isdisjoint(shown)
