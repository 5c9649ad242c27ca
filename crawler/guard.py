"""Which controls are left alone, and why. The user's rules go before the built-in judgement."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from crawler.forms import Input, filling, sign_in_button, takes_secret
from schemas.config import Rule
from viewtree.safety.effects import harm_in_sending, harm_in_words
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.selectors.targets import parse_target
from viewtree.text.vocabulary import Vocabulary
from viewtree.text.words import fold, id_words

_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+\.\w+")
_MANY_OPTIONS = 4
_NO_SIGN_IN = "a secret goes only into a form that clearly signs in; if this one does, script it with --setup"


@dataclass(frozen=True)
class Objection:
    gap: str
    reason: str


@dataclass(frozen=True)
class Place:
    screen: Screen
    activity: str = ""
    opened_by: str = ""  # the label of the control that leads here


class Rules:
    def __init__(self, rules: Sequence[Rule | str]) -> None:
        self._targets = {rule: parse_target(rule.target) for rule in (_as_rule(rule) for rule in rules)}
        self._used: set[Rule] = set()

    @property
    def unused(self) -> list[Rule]:
        return [rule for rule in self._targets if rule not in self._used]

    def matching(self, control: Control, place: Place) -> Rule | None:
        """A rule names a control by matching it, a label on it, or a box round it that is no control itself."""
        screen, found = place.screen, None
        for rule, target in self._targets.items():
            if _holds(rule, place):
                owners = ((node, screen.control_of(node)) for node in target.find(screen))
                if any(owner is control or (owner is None and node.contains(control.node)) for node, owner in owners):
                    self._used.add(rule)
                    found = found or rule
        return found


def _as_rule(rule: Rule | str) -> Rule:
    return Rule(target=rule) if isinstance(rule, str) else rule


def _holds(rule: Rule, place: Place) -> bool:
    here = rule.activity is None or f".{place.activity}".endswith(f".{rule.activity.lstrip('.')}")
    return here and (rule.title is None or fold(rule.title) == fold(place.screen.title))


class Guard:
    def __init__(self, vocabulary: Vocabulary, avoid: Rules, allow: Rules, inputs: list[Input]) -> None:
        self.vocabulary, self.avoid, self.allow, self.inputs = vocabulary, avoid, allow, inputs

    def objection(self, control: Control, place: Place) -> Objection | None:
        """Why the control is never to be touched."""
        screen = place.screen
        avoided, allowed = self.avoid.matching(control, place), self.allow.matching(control, place)
        if avoided:
            return Objection("avoided", f"the rule {avoided} names it")
        if self._reveals_secret(control, screen):
            return Objection("setting_skipped", "it may show a password")
        if allowed or control.kind == "field":
            return None
        if control.kind in ("toggle", "slider") or self.vocabulary["switches"].begins(control.label):
            return Objection("setting_skipped", "switches, check boxes and sliders are left as they are")
        if reason := harm_in_words(control, screen, self.vocabulary):
            return Objection("destructive_action_skipped", reason)
        reason = harm_in_sending(control, self.vocabulary)
        if reason and control is not sign_in_button(screen, self.vocabulary):
            return Objection("destructive_action_skipped", reason)
        if self._picks_locale(control, place):
            return Objection("setting_skipped", "it may choose a language, a region or an account")
        if self._sets_secret(control, screen):
            return Objection("destructive_action_skipped", "it sends a form that registers or changes a password")
        return None

    def missing_input(self, control: Control, screen: Screen) -> Objection | None:
        """Why the control is not to be used with the inputs in hand."""
        if control.kind == "field":
            if any(field is control for field, _ in filling(screen, self.inputs, self.vocabulary)):
                return None
            if takes_secret(control, self.vocabulary) and not sign_in_button(screen, self.vocabulary):
                return Objection("input_required", _NO_SIGN_IN)
            return Objection("input_required", "no value was typed into this field")
        if control is sign_in_button(screen, self.vocabulary):
            return Objection("input_required", "it signs in, and an empty try can count against the account")
        return None

    def _reveals_secret(self, control: Control, screen: Screen) -> bool:
        """The eye at the end of a password field, whether or not it has words."""
        secrets = [c.box for c in screen.controls if c is not control and takes_secret(c, self.vocabulary)]
        if not secrets or control.kind == "field":
            return False
        named = any(self.vocabulary["reveal"].find(words) for words in (*control.words, id_words(control.node.rid)))
        beside = any(box.top <= control.box.center[1] < box.bottom for box in secrets)
        return named or (beside and control.box.width < 2 * control.box.height)

    def _picks_locale(self, control: Control, place: Place) -> bool:
        screen, words = place.screen, self.vocabulary
        if words.is_plain_answer(control.label):
            return False
        rows = [c for c in screen.controls if c.group == control.group]
        if sum(words["language_names"].is_all_of(c.label) for c in rows) >= min(2, len(rows)):
            return True
        options = screen.shape == "dialog" or control.kind == "choice"
        if options and any(map(_ADDRESS.search, control.words)):
            return True
        asks = any(words["locale"].find(heading) for heading in (screen.title, place.opened_by))
        return asks and (
            options or len(rows) >= _MANY_OPTIONS or (all(len(c.words) == 1 for c in rows[1:]) and len(rows) > 1)
        )

    def _sets_secret(self, control: Control, screen: Screen) -> bool:
        if not self.vocabulary["new_secret"].find(control.label) or sign_in_button(screen, self.vocabulary):
            return False
        return any(takes_secret(c, self.vocabulary) and c.box.top < control.box.top for c in screen.controls)
