"""Turns a control on a saved tree, or one that the crawl only recorded, into an element of the map."""

import math
from collections.abc import Iterator, Sequence
from sys import intern
from typing import NamedTuple

from converter.clickpaths import ClickStep
from converter.model import Element, View
from converter.naming import element_id
from schemas.journal import ControlRef, Effect
from schemas.selector import MAX_INNER_TEXT, ItemSelector, Rect, Selector
from viewtree.geometry import Box
from viewtree.screen.controls import Control
from viewtree.screen.same_control import find_again
from viewtree.screen.screen import Screen
from viewtree.text.words import lines

Mention = ControlRef | ClickStep  # how a journal, or a click path, speaks of a control


class Usage(NamedTuple):
    """What the crawl did with a control that it mentions, and what it took a tap on it to do."""

    used: bool
    effect: Effect | None = None
    why: str = ""


class Tree(NamedTuple):
    view: View
    screen: Screen


class Sighting(NamedTuple):
    tree: Tree
    control: Control


def sighted_element(
    sighting: Sighting,
    position: int,
    selector: Selector,
    data: bool = False,
    any_item: ItemSelector | None = None,
    usage: Usage | None = None,
) -> Element:
    view, control = sighting.tree.view, sighting.control
    return Element(
        id=element_id(control.label, position),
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
        data=data,
        effect=usage.effect if usage else None,
        why=usage.why if usage else "",
        any_item_json=_packed(any_item) if any_item else "",
    )


def recorded_element(ref: ControlRef, position: int, data: bool = False, usage: Usage | None = None) -> Element:
    """The crawl used it, so it was there; the selector says no more than the record does."""
    box = Box(*ref.bounds)
    selector = Selector(
        id=ref.resource_id if ref.resource_id and (ref.sole_id or not ref.label) else None,
        innerText=ref.label[:MAX_INNER_TEXT] or None,
        rect=Rect(x=box.left, y=box.top, width=max(box.width, 0), height=max(box.height, 0)),
        tagName=ref.cls or None,
    )
    return Element(
        id=element_id(ref.label, position),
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
    )


def _packed(selector: Selector | ItemSelector) -> str:
    return selector.model_dump_json(exclude_none=True)


def record_of(mention: Mention) -> ControlRef:
    return mention.control if isinstance(mention, ClickStep) else mention


def find_mentioned(mention: Mention, trees: Sequence[Tree]) -> Sighting | None:
    """The very control that was used: one with other words, or a bare icon in another place, is not it."""
    ref = record_of(mention)
    likeliest = sorted(trees, key=lambda tree: (tree.view.path != ref.view, tree.view.scroll_index != ref.scroll_index))
    found = _for_step(mention, likeliest) if isinstance(mention, ClickStep) else _for_ref(ref, likeliest)
    return next(found, None)


def _for_ref(ref: ControlRef, trees: Sequence[Tree]) -> Iterator[Sighting]:
    for tree in trees:
        control = find_again(ref, tree.screen.controls)
        if control and control.label == ref.label and (ref.label or control.box == ref.bounds):
            yield Sighting(tree, control)


def _for_step(step: ClickStep, trees: Sequence[Tree]) -> Iterator[Sighting]:
    """By its box, else by the point tapped, else by its words alone."""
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
    yield from sorted(named, key=lambda s: math.dist(s.control.point, ref.point))


def _says(control: Control, step: ClickStep) -> bool:
    """A step has the first text under the control, even one that belongs to a control inside it."""
    shown = (line for node in control.node.walk() for text in (node.text, node.desc) for line in lines(text))
    return not step.words or not step.words.isdisjoint(shown)
