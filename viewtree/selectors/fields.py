"""What each field of a selector means on a screen."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from schemas.selector import MAX_INNER_TEXT, Selector
from viewtree.geometry import Point
from viewtree.node import Node
from viewtree.screen.controls import Control
from viewtree.screen.roles import label_of, plays, role_of
from viewtree.screen.screen import Screen
from viewtree.screen.surroundings import holder_names, is_in_row, landmark_of
from viewtree.targets.queries import attribute_of, css, xpath
from viewtree.text.rewording import spelled
from viewtree.text.words import lines

Tiers = list[list[Node]]  # the surest matches first


@dataclass(frozen=True)
class ControlMatch:
    """A node that a target names, with the control that a tap on it would reach."""

    node: Node
    subject: Node  # the control or tab that it is part of, or else itself
    control: Control | None
    screen: Screen

    @property
    def point(self) -> Point:
        """Where to tap: on the node itself, unless another control would take the tap there."""
        return self.screen.free_point(self.node) or self.node.box.center

    @property
    def takes_taps(self) -> bool:
        """False while it is disabled or covered, or is the label of something that is."""
        return self.is_selected_tab or self.screen.free_point(self.node) is not None

    @property
    def label(self) -> str:
        return self.control.label if self.control else next(iter(self.names), "")

    @property
    def is_selected_tab(self) -> bool:
        return self.control is None and any(tab.contains(self.subject) for _, tab in self.screen.selected_tabs)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """All that a selector's words could fairly be compared with. What was typed into a field is none of it."""
        node, control = self.node, self.control
        if control and control.kind == "field":
            found = [control.node.hint, control.node.desc, label_of(control, self.screen)]
            found += [line for line in control.words if line not in lines(control.node.text)]
        elif control:
            found = [control.label, node.text, node.desc, " ".join(control.words), label_of(control, self.screen)]
        else:
            found = [line for n in (node, *self.subject.walk()) for line in lines(n.text or n.desc)[:1]][:2]
            found += [node.text, node.desc, node.hint]
        return tuple(dict.fromkeys(words[:MAX_INNER_TEXT] for words in found if lines(words)))


class FieldMatcher:
    """Finds the nodes of one screen that each field of one selector names."""

    def __init__(self, selector: Selector, screen: Screen) -> None:
        self.selector, self.screen = selector, screen
        self.nodes = [node for node in screen.nodes if not node.box.empty]
        self._controls = {control.node: control for control in screen.controls}
        holders = sorted({*self._controls, *(tab for _, tab in screen.selected_tabs)}, key=lambda node: node.order)
        self._owners = {node: holder for holder in holders for node in holder.walk()}

    def match(self, node: Node) -> ControlMatch:
        subject = self._owners.get(node, node)
        return ControlMatch(node, subject, self._controls.get(subject), self.screen)

    def matches(self, field: str) -> list[list[ControlMatch]]:
        """What the field names and the filters let through, in tiers."""
        return [self.filtered(tier) for tier in _FIELDS[field](self, getattr(self.selector, field))]

    def filtered(self, nodes: list[Node]) -> list[ControlMatch]:
        """One for each subject. A filter may describe the node, or the control that it is part of."""
        found: dict[Node, ControlMatch] = {}
        for match in map(self.match, nodes):
            if (self.passes(match.subject) or self.passes(match.node)) and self.has_surroundings(match.subject):
                found.setdefault(match.subject, match)
        return list(found.values())

    def passes(self, node: Node) -> bool:
        return self.has_tag(node) and self.has_role(node) and self.has_input_type(node)

    def has_surroundings(self, node: Node) -> bool:
        selector = self.selector
        if selector.landmark and selector.landmark != landmark_of(node):
            return False
        if selector.within and selector.within not in holder_names(node):
            return False
        return not selector.row or is_in_row(node, selector.row, self.screen)

    def has_tag(self, node: Node) -> bool:
        tag = self.selector.tagName
        return tag is None or tag.lower() in (node.cls.lower(), node.short_class.lower())

    def has_role(self, node: Node) -> bool:
        role = self.selector.role
        return role is None or plays(role_of(node, self.screen, self._controls.get(node)), role)

    def has_input_type(self, node: Node) -> bool:
        return self.selector.inputType is None or self.selector.inputType.lower() == node.input_type.lower()

    def where(self, test: Callable[[Node], object]) -> list[Node]:
        return list(filter(test, self.nodes))

    def shown(self, nodes: list[Node]) -> Tiers:
        chosen = set(nodes)
        return [self.where(chosen.__contains__)]

    def saying(self, words: str, attribute: str) -> Tiers:
        """What goes by these words, and then what has them anywhere, as a subtitle does."""
        said = [node for node in self.nodes if _has_line(getattr(node, attribute), words)]
        called = [
            control.node
            for control in self.screen.controls
            if (_same(control.label, words) or _same(getattr(control.node, attribute), words))
            and any(control.node.contains(node) for node in said)
        ]
        return [called + [node for node in said if self._owners.get(node) not in self._controls], said]


def _same(shown: str, words: str) -> bool:
    return spelled(words) in (spelled(shown), spelled(shown[:MAX_INNER_TEXT]))


def _has_line(text: str, words: str) -> bool:
    return bool(text) and any(_same(line, words) for line in (text, *lines(text)))


def _inner_text(matcher: FieldMatcher, words: str) -> Tiers:
    """Flutter and some WebViews keep their text in descriptions."""
    whole = [control.node for control in matcher.screen.controls if _same(" ".join(control.words), words)]
    described = [tier for tier in matcher.saying(words, "desc") if not any(node.text for node in tier)]
    return [*matcher.saying(words, "text"), [node for node in whole if node.children], *described]


def _data_attributes(matcher: FieldMatcher, wanted: dict[str, str]) -> Tiers:
    def has_all(node: Node) -> bool:
        return all(attribute_of(node, name) == value for name, value in wanted.items())

    return [matcher.where(has_all)]


def _label_text(matcher: FieldMatcher, words: str) -> Tiers:
    def bare(label: str) -> str:
        return spelled(label).strip(" *:：")

    screen = matcher.screen
    labels = {control.node: label_of(control, screen) for control in screen.controls}
    inside = [c.node for c in screen.controls if c.kind != "button" and c.label and bare(c.label) == bare(words)]
    return [[node for node, label in labels.items() if label and bare(label) == bare(words)] + inside]


def _placeholder(matcher: FieldMatcher, words: str) -> Tiers:
    """Before Android 8 a dump has no hint, and an empty field gives it as its text."""
    return [matcher.where(lambda node: _same(node.hint or (node.text if node.editable else ""), words))]


_FIELDS: dict[str, Callable[..., Tiers]] = {
    "id": lambda matcher, rid: [matcher.where(lambda node: rid in (node.rid, node.short_id))],
    "ariaLabel": lambda matcher, words: matcher.saying(words, "desc"),
    "dataTestId": lambda matcher, tag: [matcher.where(lambda node: (node.test_id or node.rid) == tag)],
    "dataAttributes": _data_attributes,
    "cssSelector": lambda matcher, selector: matcher.shown(css(selector)(matcher.screen)),
    "xPath": lambda matcher, expression: matcher.shown(xpath(expression)(matcher.screen)),
    "labelText": _label_text,
    "innerText": _inner_text,
    "placeholder": _placeholder,
    "name": lambda matcher, name: [matcher.where(lambda node: (node.name or node.short_id) == name)],
}
