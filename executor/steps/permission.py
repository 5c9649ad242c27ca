"""Which inputs that commit a scenario may send, where `--may` and `--allow` have a say in that."""

from dataclasses import dataclass

from executor.context import RunContext
from schemas.config import May
from viewtree.safety.guard import Guard
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen


@dataclass(frozen=True)
class Permission:
    """Asks the guard about a step's own input. Each method returns why it is refused, or an empty string.

    What only changes something is not refused, since someone wrote the step. No `may` allows what pays or reaches
    other people; only a rule in `allow` does.
    """

    guard: Guard
    may: May
    skips: bool = False  # a refusal skips the scenario; else it fails the step

    def of_tap(self, context: RunContext, control: Control, screen: Screen) -> str:
        decision = context.decide(control, screen, self.guard)
        if decision.tap or (decision.effect != "commits" and not (decision.never and decision.effect == "unknown")):
            return ""
        # The answer that gets past a launch dialog is one that the run would give by itself.
        if (met := context.interruption(context.snapshot)) and control is met.control:
            return ""
        remedy = "Only --allow can let it be tapped" if decision.never else "It needs --may destroy or --allow"
        return f"{decision.why}. {remedy}"

    def of_enter(self, context: RunContext, screen: Screen) -> str:
        """Outside a search box, Enter may press any button of the screen."""
        if self.may != "destroy":
            return "outside a search box it can send a form. It needs --may destroy"
        buttons = (control for control in screen.controls if control.kind == "button")
        return next(filter(None, (self.of_tap(context, button, screen) for button in buttons)), "")

    def of_link(self, only_destroys: bool) -> str:
        if self.may == "destroy" and only_destroys:
            return ""
        return "its address names an action" + (". It needs --may destroy" if only_destroys else "")
