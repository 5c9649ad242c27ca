"""The full selector of a control: one that finds it again, and no other."""

import re
from collections import Counter, defaultdict
from itertools import islice
from typing import Any

from schemas.selector import MAX_INNER_TEXT, Rect, Selector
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
_MAX_LOOK_ALIKES = 3
_MAX_NEIGHBOUR = 60  # characters


def selector_for(control: Control, screen: Screen) -> Selector:
    """Return a control's selector. For all of a screen's controls, `selectors_for` is quicker."""
    return _SelectorBuilder(screen).selector(screen.controls.index(control))


def selectors_for(screen: Screen) -> list[Selector]:
    """Return a selector for each of `screen.controls`."""
    builder = _SelectorBuilder(screen)
    return [builder.selector(place) for place in range(len(screen.controls))]


def selector_for_node(node: Node, screen: Screen) -> Selector:
    """The selector of the control that the node is part of; for plain text or a picture, its own."""
    if control := screen.control_of(node):
        return selector_for(control, screen)
    text = next(iter(lines(node.text)), "")[:MAX_INNER_TEXT]
    fields = {"id": node.rid, "innerText": text, "ariaLabel": "" if text else node.desc, "tagName": node.cls}
    return Selector(**{name: value for name, value in fields.items() if value}, rect=_rect(node))


def beside(place: int, controls: list[Control]) -> list[str]:
    """The words of the controls before and after this one."""
    near = controls[max(place - 1, 0) : place] + controls[place + 1 : place + 2]
    return [other.label for other in near if other.kind != "field" and 0 < len(other.label) <= _MAX_NEIGHBOUR]


class _SelectorBuilder:
    """Counts a screen's ids, labels and boxes once, to tell which of them name one control only."""

    def __init__(self, screen: Screen) -> None:
        self.screen, self.controls = screen, screen.controls
        self.ids = Counter(control.node.rid for control in self.controls)
        self.labels = Counter(control.label for control in self.controls)
        self.links = Counter(control.node.href for control in self.controls)
        self.boxes = Counter(control.box for control in self.controls)
        self.words = {c.label: frozenset(tokens(c.label)) for c in self.controls if c.kind != "field"}
        self.order = {label: place for place, label in enumerate(self.words)}
        self.with_word: defaultdict[str, list[str]] = defaultdict(list)
        self.by_rarest: defaultdict[str, list[str]] = defaultdict(list)
        short = {label: words for label, words in self.words.items() if words and len(label) <= _MAX_NEIGHBOUR}
        for label, words in short.items():
            for word in words:
                self.with_word[word].append(label)
        for label, words in short.items():
            self.by_rarest[self._rarest(words)].append(label)

    def selector(self, place: int) -> Selector:
        control = self.controls[place]
        node = control.node
        fields: dict[str, Any] = self._wording(control)
        # An id that rows share says nothing that their words do not, and would vouch for the wrong one.
        if node.rid and (self.ids[node.rid] == 1 or not fields):
            fields["dataTestId" if node.rid == node.test_id else "id"] = node.rid
        if node.test_id and node.test_id != node.rid:
            fields["dataTestId"] = node.test_id
        href = node.href
        # A link's address outlasts its words, unless it is shared or has a query, which can change with each visit.
        is_telling = self.labels[control.label] > 1 or (self.links[href] == 1 and "?" not in href)
        if is_telling and _PLAIN_HREF.fullmatch(href) and "{" not in node.route:
            fields["cssSelector"] = f'[href="{href}"]'
        if self.boxes[node.box] > 1:
            fields["xPath"] = path_of(node, self.screen)
        if neighbours := self._neighbours(place):
            fields["neighbours"] = neighbours
        return Selector(
            **fields,
            name=node.name or None,
            rect=_rect(node),
            tagName=node.cls or None,
            role=role_of(node, self.screen, control),
            inputType=node.input_type or None,
        )

    def _wording(self, control: Control) -> dict[str, Any]:
        node, label = control.node, control.label
        if control.kind != "field" and label:
            in_text = any(label in lines(n.text) for n in node.walk() if n.text)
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

    def _neighbours(self, place: int) -> tuple[str, ...]:
        label = self.controls[place].label
        own = self.words.get(label) if self.controls[place].kind != "field" else None
        alike: list[str] = []
        if own:
            # A longer label has this one's rarest word, and a shorter one's rarest word is among this one's.
            longer = (other for other in self.with_word[self._rarest(own)] if own <= self.words[other])
            shorter = (other for word in own for other in self.by_rarest[word] if self.words[other] < own)
            found = {*islice(longer, _MAX_LOOK_ALIKES + 1), *shorter} - {label}
            alike = sorted(found, key=self.order.__getitem__)[:_MAX_LOOK_ALIKES]
        return tuple(other for other in dict.fromkeys([*beside(place, self.controls), *alike]) if other != label)

    def _rarest(self, words: frozenset[str]) -> str:
        return min(words, key=lambda word: (len(self.with_word[word]), word))


def _rect(node: Node) -> Rect:
    box = node.box
    return Rect(x=box.left, y=box.top, width=max(box.width, 0), height=max(box.height, 0))
