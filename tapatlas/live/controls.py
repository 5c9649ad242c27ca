"""The controls in front, as an agent is told of them."""

from collections.abc import Callable
from typing import Literal

from executor.search.resolver import choose
from schemas.journal import Effect
from tapatlas.asking import Data
from viewtree.screen.controls import Control
from viewtree.screen.forms import field_of
from viewtree.screen.screen import Screen
from viewtree.targets.queries import path_of

_MAX_TEXTS = 30
_MAX_WORDS = 120  # characters of one line


def describe_screen(screen: Screen, effect_of: Callable[[Control], Effect], mask: Callable[[str], str]) -> Data:
    """Return the screen's controls in reading order, and its first lines of text."""
    ordered = sorted([*screen.controls, *screen.blocked], key=lambda control: (control.box.top, control.box.left))
    lines = dict.fromkeys(line for line, node in screen.texts if not node.password)
    return {
        "controls": [_described(c, screen, effect_of(c), mask) for c in ordered if c.blocked != "covered"],
        "texts": [mask(line)[:_MAX_WORDS] for line in list(lines)[:_MAX_TEXTS]],
    }


def words_of(control: Control, screen: Screen) -> str:
    """Return what a control is called: for a field its name, and never what it holds."""
    if control.kind != "field":
        return control.label
    name = field_of(control, screen).name
    return control.node.hint if name == control.node.text else name


def _described(control: Control, screen: Screen, effect: Effect, mask: Callable[[str], str]) -> Data:
    data: Data = {"words": mask(words_of(control, screen))[:_MAX_WORDS], "target": _target(control, screen, mask)}
    if control.kind != "button":
        data["kind"] = control.kind
    if control.kind in ("toggle", "choice"):
        data["on"] = control.checked
    if control.blocked:
        data["enabled"] = False
    if control.kind != "field":
        return data | {"effect": effect}
    field = field_of(control, screen)
    data["value"] = "***" if control.password and field.value else mask(field.value)[:_MAX_WORDS]
    return data | ({"options": [mask(option) for option in field.options]} if field.options else {})


def _target(control: Control, screen: Screen, mask: Callable[[str], str]) -> str:
    """Return the shortest target string that names this control and no other."""
    label = control.node.hint if control.kind == "field" and control.label == control.node.text else control.label
    own = [f"text={label}"] * bool(label) + [f"id={control.node.own_id}"] * bool(control.node.own_id)
    usable = (target for target in own if len(target) < _MAX_WORDS and mask(target) == target and "{{" not in target)
    use: Literal["type", "tap"] = "type" if control.kind == "field" else "tap"
    fitting = (target for target in usable if (match := choose(target, screen, use)) and match.control is control)
    return next(fitting, None) or f"xpath={path_of(control.node, screen)}"
