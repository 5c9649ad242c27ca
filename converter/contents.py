"""A page's elements and display texts, gathered from all of its trees."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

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
from viewtree.screen.controls import Control
from viewtree.screen.same_control import ControlFacts, facts_of, pair_controls
from viewtree.selectors.any_item import any_item_selector
from viewtree.selectors.building import selector_fields


@dataclass
class Contents:
    """A page's elements, its display texts, and the element for each control that the crawl mentions."""

    elements: list[Element] = field(default_factory=list)
    texts: dict[str, Text] = field(default_factory=dict)
    mentioned: dict[Mention, Element] = field(default_factory=dict)

    @cached_property
    def _facts(self) -> list[ControlFacts]:
        return list(map(_facts_of, self.elements))

    def absorb(self, duplicate: "Contents") -> dict[Mention, Element]:
        """Add the elements and texts that only a duplicate has. Return its mentioned controls as this page's."""
        theirs = list(map(_facts_of, duplicate.elements))
        same = _same_controls(theirs, self._facts)
        here: dict[Element, Element] = {}
        for place, element in enumerate(duplicate.elements):
            if place in same:
                here[element] = self.elements[same[place]]
            else:
                here[element] = replace(element, position=len(self.elements))
                self.elements.append(here[element])
                self._facts.append(theirs[place])
        for line, text in duplicate.texts.items():
            self.texts.setdefault(line, text)
        return {mention: here[element] for mention, element in duplicate.mentioned.items()}


def gather(trees: Sequence[Tree], mentions: Mapping[Mention, Usage], data_groups: Collection[str]) -> Contents:
    """Return a page's contents. A control that the crawl used is an element even if no tree shows it."""
    found = find_mentioned(mentions, trees) if mentions else {}
    contents, of_control = Contents(), {}
    by_effect = sorted(found.items(), key=lambda entry: mentions[entry[0]].effect is not None)
    used = {sighting.control: mentions[mention] for mention, sighting in by_effect if sighting}
    screens = [tree.screen for tree in trees]
    selectors = {c: s for screen in screens for c, s in zip(screen.controls, selector_fields(screen), strict=True)}
    sightings, whole_of = _distinct(trees, used)
    for sighting in sightings:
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
            contents.mentioned[mention] = of_control[whole_of.get(seen.control, seen.control)]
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


def _distinct(
    trees: Sequence[Tree], mentioned: Mapping[Control, Usage]
) -> tuple[list[Sighting], dict[Control, Control]]:
    """Return each control once, though several trees show it, and for each cut row the whole row that replaced it.

    A control that the crawl mentions is taken from the tree that it was used on.
    """
    if len(trees) == 1:
        return [Sighting(trees[0], control) for control in trees[0].screen.controls], {}
    chosen: list[Sighting] = []
    known: list[ControlFacts] = []
    whole_of: dict[Control, Control] = {}
    for tree in trees:
        shown = [
            (control, facts)
            for control, facts in zip(tree.screen.controls, facts_of(tree.screen.controls), strict=True)
            if control in mentioned or not _is_fragment(control, tree.view)
        ]
        same = _same_controls([facts for _, facts in shown], known)
        for place, (control, facts) in enumerate(shown):
            earlier = chosen[same[place]].control if place in same else None
            if earlier and _replaces(control, earlier, mentioned):
                chosen[same[place]], known[same[place]] = Sighting(tree, control), facts
                whole_of[earlier] = control
            elif earlier is None or control in mentioned:
                chosen.append(Sighting(tree, control))
                known.append(facts)
    return chosen, whole_of


def _replaces(later: Control, earlier: Control, mentioned: Mapping[Control, Usage]) -> bool:
    """Return True if a later tree's sighting of a control is the better one: the crawl used it, or it is whole."""
    is_fuller = bool(earlier.cut) and not later.cut
    if earlier in mentioned:
        return is_fuller and later in mentioned and not mentioned[earlier].used
    return is_fuller or later in mentioned


def _same_controls(new: Sequence[ControlFacts], known: Sequence[ControlFacts]) -> dict[int, int]:
    """Pair controls with known ones. One whose words have changed is left out, since it needs a locator of its own."""
    if not known or new == known[: len(new)]:  # the usual cases, answered quickly
        return {place: place for place in range(min(len(new), len(known)))}
    labels = {facts.label for facts in new}.intersection(facts.label for facts in known)
    ours, theirs = ([place for place, facts in enumerate(side) if facts.label in labels] for side in (new, known))
    pairs = pair_controls([new[a] for a in ours], [known[b] for b in theirs])
    return {ours[a]: theirs[b] for a, b in pairs.items() if new[ours[a]].label == known[theirs[b]].label}


def _facts_of(element: Element) -> ControlFacts:
    return ControlFacts(element.label, element.resource_id, element.cls, element.kind, element.box)


def _is_fragment(control: Control, view: View) -> bool:
    """Return True for a row whose name is hidden by its list's edge. Another tree shows the whole row."""
    return (control.cut == "top" and view.scroll_index > 0) or (control.cut == "bottom" and not control.label)
