"""Short selectors, which a person can read: a control's words and names, and as little else as tells it from a twin."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from schemas.selector import Selector
from viewtree.platforms.common import is_generated
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.screen.surroundings import holder_names, landmark_of, row_lines
from viewtree.selectors.building import selector_for, selector_for_node
from viewtree.selectors.fields import ControlMatch
from viewtree.selectors.matching import WORD_FIELDS, find
from viewtree.text.rewording import EXTENDED, likeness

_NAME_FIELDS = ("id", "dataTestId", "cssSelector", "name")
_MAX_TRIED = 3  # of a control's holders, and of its row's lines


def brief_selector(control: Control, screen: Screen, is_fixed: Callable[[str], bool] = lambda _: True) -> Selector:
    """Return the shortest selector that finds this control and no other. It has a `rect` only where nothing else does.

    `is_fixed` says whether a line of the screen is the app's own text. Other lines are not used.
    """
    full = selector_for(control, screen)
    if full.id and is_generated(full.id):  # the next load may give that id to another control
        full = full.model_copy(update={"id": None})
    neighbours = tuple(filter(is_fixed, full.neighbours or ()))
    core = _core(full, control, neighbours)
    if control.label and not is_fixed(control.label) and (by_name := _by_name_alone(core, control, screen)):
        return by_name
    if core.keys() & {*WORD_FIELDS, *_NAME_FIELDS}:
        for more in _ways_to_tell_apart(control, screen, neighbours, is_fixed):
            selector = Selector(**(core | more))
            if _leads_to(selector, control, screen):
                return selector
    return full.model_copy(update={"neighbours": neighbours or None})


def renewed(old: Selector, match: ControlMatch) -> Selector:
    """Return a selector for the match that differs from the old one as little as it can."""
    full = selector_for_node(match.subject, match.screen)
    if old.rect or match.control is None:
        return full
    fields = old.model_dump(exclude_none=True, exclude={*WORD_FIELDS, "xPath", "dataAttributes"})
    for name in (*_NAME_FIELDS, "tagName", "role", "inputType"):
        if name in fields:
            fields[name] = getattr(full, name)
    fields |= full.model_dump(include=set(WORD_FIELDS))
    if any(fields.get(name) for name in (*WORD_FIELDS, *_NAME_FIELDS)):
        selector = Selector(**fields)
        if _leads_to(selector, match.control, match.screen):
            return selector
    return brief_selector(match.control, match.screen)


def _core(full: Selector, control: Control, neighbours: tuple[str, ...]) -> dict[str, Any]:
    """Return the control's words and names, with the neighbours that a heal could mistake for it."""
    fields = full.model_dump(exclude_none=True, include={*WORD_FIELDS, *_NAME_FIELDS, "role"})
    if not control.node.own_id and full.words:  # such as a system's id
        fields.pop("id", None)
    if control.password:
        fields["inputType"] = full.inputType
    if alike := tuple(words for words in neighbours if likeness(words, control.label) >= EXTENDED):
        fields["neighbours"] = alike
    return fields


def _by_name_alone(core: dict[str, Any], control: Control, screen: Screen) -> Selector | None:
    """Return a selector without the control's words, if a name that its authors gave it is enough."""
    fields = {name: value for name, value in core.items() if name in ("id", "dataTestId", "role")}
    is_named = bool(control.node.own_id or control.node.test_id) and bool(fields.keys() - {"role"})
    if not is_named or control.kind == "field":
        return None
    selector = Selector(**fields)
    return selector if _leads_to(selector, control, screen) else None


def _ways_to_tell_apart(
    control: Control, screen: Screen, neighbours: tuple[str, ...], is_fixed: Callable[[str], bool]
) -> Iterator[dict[str, Any]]:
    node = control.node
    yield {}
    if landmark := landmark_of(node):
        yield {"landmark": landmark}
    for name in islice(holder_names(node), _MAX_TRIED):
        yield {"within": name}
    own_words = (line for line in row_lines(node, screen) if line not in control.words and is_fixed(line))
    for line in islice(own_words, _MAX_TRIED):
        yield {"row": line}
    if node.form_action:
        yield {"within": node.form_action}
    if node.cls:
        yield {"tagName": node.cls}
    if neighbours:
        yield {"neighbours": neighbours}


def _leads_to(selector: Selector, control: Control, screen: Screen) -> bool:
    """Return True if the selector, by its first field, finds this control or a link to the same address."""
    found = find(selector, screen, "type" if control.kind == "field" else "tap", by_place=False)
    if found.only is None or found.missed:
        return False
    return found.only.control is control or (bool(control.route) and found.only.subject.href == control.node.href)
