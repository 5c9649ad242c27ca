"""The full selector of a control: one that finds it again, and no other."""

import re
from collections import Counter, defaultdict
from itertools import chain, islice
from typing import Any

from schemas.selector import MAX_INNER_TEXT, Selector
from viewtree.data.wording import tells_age
from viewtree.node import Node
from viewtree.screen.controls import Control
from viewtree.screen.roles import label_of, role_of
from viewtree.screen.screen import Screen
from viewtree.targets.queries import path_of
from viewtree.text.rewording import tokens
from viewtree.text.words import lines

_PLAIN_HREF = re.compile(
    r'(?!javascript:|#!?$)[^"\\\s\x00-\x1f•]{2,200}'
)  # needs no escape in CSS, and has no masked secret
_NO_FIELDS = dict.fromkeys(Selector.model_fields)
_MAX_LOOK_ALIKES = 3
_MAX_NEIGHBOUR = 60  # characters


def selector_for(control: Control, screen: Screen) -> Selector:
    """Return a control's selector. For all of a screen's controls, `selectors_for` is quicker."""
    return Selector(**_SelectorBuilder(screen).fields(screen.controls.index(control)))


def selectors_for(screen: Screen) -> list[Selector]:
    """Return a selector for each of `screen.controls`."""
    return [Selector(**fields) for fields in selector_fields(screen)]


def selector_fields(screen: Screen) -> list[dict[str, Any]]:
    """Return `selectors_for(screen)` as plain data, which is quicker for a caller that only stores it."""
    return list(map(_SelectorBuilder(screen).fields, range(len(screen.controls))))


def selector_for_node(node: Node, screen: Screen) -> Selector:
    """The selector of the control that the node is part of; for plain text or a picture, its own."""
    if control := screen.control_of(node):
        return selector_for(control, screen)
    text = next(iter(lines(node.text)), "")[:MAX_INNER_TEXT]
    return Selector(**_completed({"id": node.rid, "innerText": text, "ariaLabel": "" if text else node.desc}, node))


def beside(place: int, controls: list[Control]) -> list[str]:
    """Return the lasting words of the controls before and after this one."""
    near = controls[max(place - 1, 0) : place] + controls[place + 1 : place + 2]
    labels = (other.label for other in near if other.kind != "field")
    return [label for label in labels if 0 < len(label) <= _MAX_NEIGHBOUR and not tells_age(label)]


class _SelectorBuilder:
    """Counts a screen's ids, labels and boxes once, to tell which of them name one control only."""

    def __init__(self, screen: Screen) -> None:
        self.screen, self.controls = screen, screen.controls
        self.ids = Counter([control.node.rid for control in self.controls])
        self.labels = Counter([control.label for control in self.controls])
        self.links = Counter([control.node.href for control in self.controls])
        self.boxes = Counter([control.node.box for control in self.controls])
        self.look_alikes = _look_alikes([control.label for control in self.controls if control.kind != "field"])

    def fields(self, place: int) -> dict[str, Any]:
        control = self.controls[place]
        node = control.node
        fields: dict[str, Any] = self._wording(control)
        # An id that rows share says nothing that their words do not, and would vouch for the wrong one.
        if node.rid and (self.ids[node.rid] == 1 or not fields):
            fields["dataTestId" if node.rid == node.test_id else "id"] = node.rid
        if node.test_id and node.test_id != node.rid:
            fields["dataTestId"] = node.test_id
        if (href := node.href) and _PLAIN_HREF.fullmatch(href) and "{" not in node.route:
            # A link's address outlasts its words, unless it is shared or has a query, which can change with each visit.
            is_telling = self.labels[control.label] > 1 or (self.links[href] == 1 and "?" not in href)
            fields["cssSelector"] = f'[href="{href}"]' if is_telling else ""
        if self.boxes[node.box] > 1:
            fields["xPath"] = path_of(node, self.screen)
        alike = () if control.kind == "field" else self.look_alikes.get(control.label, ())
        near = dict.fromkeys([*beside(place, self.controls), *alike])
        near.pop(control.label, None)
        role = role_of(node, self.screen, control)
        fields.update(name=node.name, role=role, inputType=node.input_type, neighbours=tuple(near))
        return _completed(fields, node)

    def _wording(self, control: Control) -> dict[str, Any]:
        node, label = control.node, control.label
        if control.kind != "field" and label:
            in_text = label == node.text or any(label in lines(n.text) for n in node.walk() if n.text)
            return {"innerText": label[:MAX_INNER_TEXT]} if in_text else {"ariaLabel": label[:MAX_INNER_TEXT]}
        hint = node.hint if control.kind == "field" else ""
        fields = {"ariaLabel": node.desc, "labelText": label_of(control, self.screen), "placeholder": hint}
        named = {name: value for name, value in fields.items() if lines(value)}
        if label and not any(label in lines(own) for own in (node.text, node.hint, node.desc)):
            return named | {"labelText": label}  # a floating label, inside the field
        if named or not label:
            return named
        # The text may be what someone typed, so it names the field only where nothing else does.
        return {} if node.rid or node.hint else {"placeholder": node.text}


def _look_alikes(labels: list[str]) -> dict[str, list[str]]:
    """Return, for each label, the first few short ones that have all of its words or only some of them."""
    words = {label: own for label in labels if (own := frozenset(tokens(label)))}
    counts = Counter(chain.from_iterable(words.values()))
    rarest = {label: min(own, key=counts.__getitem__) for label, own in words.items()}
    if all(counts[word] == 1 for word in rarest.values()):  # each has a word that no other has
        return {}
    with_word, by_rarest = defaultdict(list), defaultdict(list)
    for label in (label for label in words if len(label) <= _MAX_NEIGHBOUR):
        by_rarest[rarest[label]].append(label)
        for word in words[label]:
            with_word[word].append(label)
    order, alike = {label: place for place, label in enumerate(words)}, {}
    for label, own in words.items():
        # A longer label has this one's rarest word, and a shorter one's rarest word is among this one's.
        longer = (other for other in with_word[rarest[label]] if other != label and own <= words[other])
        shorter = [other for word in own for other in by_rarest[word] if words[other] < own]
        alike[label] = sorted([*islice(longer, _MAX_LOOK_ALIKES), *shorter], key=order.__getitem__)[:_MAX_LOOK_ALIKES]
    return alike


def _completed(fields: dict[str, Any], node: Node) -> dict[str, Any]:
    """Return the fields that are not empty, with the node's place and class, in the order of `Selector`."""
    left, top, right, bottom = node.box
    rect = {"x": left, "y": top, "width": max(right - left, 0), "height": max(bottom - top, 0)}
    ordered = {**_NO_FIELDS, **fields, "rect": rect, "tagName": node.cls}
    return {name: value for name, value in ordered.items() if value}
