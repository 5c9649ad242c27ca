"""The user's `--avoid` and `--allow` rules."""

from collections.abc import Sequence

from schemas.config import Rule
from viewtree.safety.policy import Place
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.targets.queries import path_of
from viewtree.targets.strings import parse_target
from viewtree.text.words import fold


class Rules:
    def __init__(self, rules: Sequence[Rule | str]) -> None:
        self._targets = {rule: parse_target(rule.target) for rule in (_as_rule(rule) for rule in rules)}
        self._used: set[Rule] = set()

    @property
    def unused(self) -> list[Rule]:
        return [rule for rule in self._targets if rule not in self._used]

    def matching(self, control: Control, screen: Screen, place: Place) -> Rule | None:
        """A rule names a control by matching it, a label on it, or a box round it that is no control itself."""
        found = None
        for rule, target in self._targets.items():
            if _holds(rule, screen, place):
                owners = ((node, screen.control_of(node)) for node in target.find(screen))
                if any(owner is control or (owner is None and node.contains(control.node)) for node, owner in owners):
                    self._used.add(rule)
                    found = found or rule
        return found


def _as_rule(rule: Rule | str) -> Rule:
    return Rule(target=rule) if isinstance(rule, str) else rule


def _holds(rule: Rule, screen: Screen, place: Place) -> bool:
    here = rule.activity is None or f".{place.activity}".endswith(f".{rule.activity.lstrip('.')}")
    return here and (rule.title is None or fold(rule.title) == fold(screen.title))


def target_for(control: Control, screen: Screen) -> str:
    """Return a target string with which `--allow` names this control of the screen and no other."""
    return f"xpath={path_of(control.node, screen)}"
