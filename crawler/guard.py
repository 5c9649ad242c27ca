"""Which controls the crawl leaves alone, and why."""

from dataclasses import dataclass

from crawler.forms import Input, filling
from viewtree.safety.guard import Guard
from viewtree.safety.policy import Place
from viewtree.screen.controls import Control
from viewtree.screen.forms import sign_in_button, takes_secret
from viewtree.screen.screen import Screen
from viewtree.text.vocabulary import Vocabulary

_NO_SIGN_IN = "a secret goes only into a form that clearly signs in; if this one does, script it with --setup"


@dataclass(frozen=True)
class Objection:
    gap: str
    reason: str


class CrawlGuard:
    def __init__(self, vocabulary: Vocabulary, guard: Guard, inputs: list[Input]) -> None:
        self.vocabulary, self.guard, self.inputs = vocabulary, guard, inputs

    def objection(self, control: Control, place: tuple[Screen, Place]) -> Objection | None:
        decision = self.guard.decide(control, *place)
        return None if decision.tap else Objection(decision.gap, decision.why)

    def missing_input(self, control: Control, screen: Screen) -> Objection | None:
        if control.kind == "field":
            if any(field is control for field, _ in filling(screen, self.inputs, self.vocabulary)):
                return None
            if takes_secret(control, self.vocabulary) and not sign_in_button(screen):
                return Objection("input_required", _NO_SIGN_IN)
            return Objection("input_required", "no value was typed into this field")
        if control is sign_in_button(screen):
            return Objection("input_required", "it signs in, and an empty try can count against the account")
        return None
