"""A page's elements and display texts, gathered from all of its trees."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from converter.elements import (
    Mention,
    Sighting,
    Tree,
    Usage,
    find_mentioned,
    record_of,
    recorded_element,
    sighted_element,
)
from converter.model import Element, Text, View
from converter.naming import element_id
from viewtree.geometry import Box
from viewtree.screen.controls import Control
from viewtree.selectors.any_item import any_item_selector
from viewtree.selectors.building import selectors_for


@dataclass(slots=True)
class Contents:
    elements: list[Element] = field(default_factory=list)
    texts: dict[str, Text] = field(default_factory=dict)
    mentioned: dict[Mention, Element] = field(default_factory=dict)

    def absorb(self, duplicate: "Contents") -> dict[Mention, Element]:
        """Takes in what only the duplicate has. Returns its mentioned controls as elements of this page."""
        known: dict[Hashable, list[Element]] = {}
        for element in self.elements:
            known.setdefault(_element_key(element), []).append(element)
        here: dict[Element, Element] = {}
        for element in duplicate.elements:
            if twins := known.get(_element_key(element)):
                here[element] = twins.pop(0)
            else:
                here[element] = replace(element, id=element_id(element.label, len(self.elements)))
                self.elements.append(here[element])
        for line, text in duplicate.texts.items():
            self.texts.setdefault(line, text)
        return {mention: here[element] for mention, element in duplicate.mentioned.items()}


def gather(trees: Sequence[Tree], mentions: Mapping[Mention, Usage], data_groups: Collection[str]) -> Contents:
    """`mentions` says of each whether the crawl used it; one that it did is an element even if no tree shows it."""
    found = {mention: find_mentioned(mention, trees) for mention in mentions}
    contents, of_control = Contents(), {}
    by_effect = sorted(found.items(), key=lambda entry: mentions[entry[0]].effect is not None)
    used = {sighting.control: mentions[mention] for mention, sighting in by_effect if sighting}
    screens = [tree.screen for tree in trees]
    selectors = {c: s for screen in screens for c, s in zip(screen.controls, selectors_for(screen), strict=True)}
    for sighting in _distinct(trees, used):
        control = sighting.control
        data = control.group in data_groups
        any_item = any_item_selector(control, sighting.tree.screen, screens) if data and control in used else None
        of_control[control] = sighted_element(
            sighting, len(contents.elements), selectors[control], data, any_item, used.get(control)
        )
        contents.elements.append(of_control[control])
    recorded: dict[Hashable, Element] = {}
    for mention, seen in found.items():
        ref = record_of(mention)
        if seen:
            contents.mentioned[mention] = of_control[seen.control]
        elif mentions[mention].used:
            key = (ref.label, ref.resource_id, ref.bounds)
            if key not in recorded:
                recorded[key] = recorded_element(
                    ref, len(contents.elements), ref.group in data_groups, mentions[mention]
                )
                contents.elements.append(recorded[key])
            contents.mentioned[mention] = recorded[key]
    for view, screen in trees:
        for line, node in screen.texts:
            if line not in contents.texts:
                contents.texts[line] = Text(line, node.box, view.path)
    return contents


def _distinct(trees: Sequence[Tree], mentioned: Collection[Control]) -> Iterable[Sighting]:
    """Each control once, though it shows at several scroll positions; and each mentioned one as it was then."""
    chosen: dict[Hashable, Sighting] = {}
    for tree in trees:
        seen: Counter[Hashable] = Counter()
        for control in tree.screen.controls:
            if len(trees) > 1 and _is_fragment(control, tree.view) and control not in mentioned:
                continue
            kind = _control_key(control)
            seen[kind] += 1
            key: Hashable = (kind, seen[kind])
            earlier = chosen[key].control if key in chosen else None
            if earlier in mentioned and control in mentioned:
                chosen[control] = Sighting(tree, control)
            elif (
                earlier is None
                or control in mentioned
                or (earlier.cut and not control.cut and earlier not in mentioned)
            ):
                chosen[key] = Sighting(tree, control)
    return chosen.values()


def _is_fragment(control: Control, view: View) -> bool:
    """A row whose name the list's edge hides. Another tree has all of it."""
    return (control.cut == "top" and view.scroll_index > 0) or (control.cut == "bottom" and not control.label)


def _control_key(control: Control) -> Hashable:
    """Only its place tells a bare icon from its neighbours; in a list, only its column does."""
    box = control.box
    place = None if control.label else (box.left, box.right) if control.container else box
    return control.node.rid, control.node.cls, control.label, place


def _element_key(element: Element) -> tuple[str, str, Box | None]:
    return element.resource_id, element.label, None if element.label else element.box
