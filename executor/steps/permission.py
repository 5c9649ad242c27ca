"""Which inputs that commit a scenario may send, where `--may` and `--allow` have a say in that."""

from dataclasses import dataclass

from executor.context import RunContext
from executor.search.located import Located, StepFailure
from schemas.config import May
from viewtree.data.screen_data import data_of
from viewtree.safety.guard import Guard
from viewtree.safety.policy import Decision
from viewtree.screen.controls import Control
from viewtree.screen.forms import Purpose, forms_of
from viewtree.screen.records import is_in_row_of, says, shows_words
from viewtree.screen.screen import Screen


def check_is_own(context: RunContext, mark: str, found: Located | None, writes: bool, name: str) -> None:
    """Raise `StepFailure` before a journey's tap that stores or deletes by a heal, or deletes another's record."""
    match = found.match if found else None
    destroys = bool(match and match.control and context.decide(match.control, match.screen).destroys)
    if (writes or destroys) and (found is None or found.notes):
        raise StepFailure(f"{name} is not there as written, and a step that writes never heals.", _NOT_OWN, kind="gone")
    if not (destroys and match and match.control):
        return
    in_own_row = bool(mark) and is_in_row_of(match.control, mark, match.screen)
    context.is_on_own_record |= in_own_row
    shows_mark = bool(mark) and shows_words(match.screen, mark) and match.screen.shape != "page"
    if not (context.is_on_own_record or shows_mark):
        raise StepFailure(f"{name} was not tapped, since this is not the record that the run made.", _NOT_OWN)


_NOT_OWN = "Open the record with a `find` step first, or name the control by `row: '{{unique}}'`."


@dataclass(frozen=True)
class Permission:
    """Asks the guard about a step's own input. Each method returns why it is refused, or an empty string.

    What only changes something is not refused, since someone wrote the step. No `may` allows what pays or reaches
    other people; only a rule in `allow` does.
    """

    guard: Guard
    may: May
    skips: bool = False  # a refusal skips the scenario; else it fails the step
    create: bool = False  # records may be made, and those that show the run's mark may be edited and deleted

    def of_tap(self, context: RunContext, control: Control, screen: Screen, mark: str = "") -> str:
        decision = context.decide(control, screen, self.guard)
        context.tapped_own_record = self.create and _is_on_own_record(context, control, screen, mark)
        if decision.tap or (decision.effect != "commits" and not (decision.never and decision.effect == "unknown")):
            return ""
        if self.create and _keeps_to_own_records(decision, control, screen, context.tapped_own_record):
            return ""
        # The answer that gets past a launch dialog is one that the run would give by itself.
        if (met := context.interruption(context.snapshot)) and control is met.control:
            return ""
        remedy = "Only --allow can let it be tapped" if decision.never else "It needs --may destroy or --allow"
        if not decision.never and _form_sent_by(control, screen) is Purpose.CREATE:
            remedy = "It needs --may create, --may destroy or --allow"
        return f"{decision.why}. {remedy}"

    def allows_journey(self, context: RunContext, control: Control, screen: Screen) -> bool:
        """Return True if a journey's step that writes may be sent: it neither pays nor reaches other people."""
        decision = context.decide(control, screen, self.guard)
        return self.create and not (decision.never or decision.rule)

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


def _keeps_to_own_records(decision: Decision, control: Control, screen: Screen, is_own: bool) -> bool:
    """Return True for a tap that sends a form for a new record, or that edits or deletes one of the run's own."""
    if decision.never or decision.rule or screen.vocabulary["not_records"].find(f"{screen.title}\n{control.label}"):
        return False
    return is_own or (_form_sent_by(control, screen) is Purpose.CREATE and not decision.destroys)


def _is_on_own_record(context: RunContext, control: Control, screen: Screen, mark: str) -> bool:
    """Return True if the control is in the marked row, on the marked record's page, or in a question about either."""
    if not mark or screen.vocabulary["bulk"].find(control.label):
        return False
    if screen.shape != "page":
        return context.tapped_own_record
    data = data_of(screen)
    if control.node in data.in_items or control.group in data.groups:
        return is_in_row_of(control, mark, screen)
    is_listed = any(says(node, mark) for node in data.in_items) and mark not in screen.title
    return shows_words(screen, mark) and not is_listed


def _form_sent_by(control: Control, screen: Screen) -> Purpose | None:
    """Return the purpose of the form that the control sends. One that was filled in is still one that creates."""
    form = next((form for form in forms_of(screen) if control in form.buttons and form.is_sure_of(control)), None)
    if form is None or form.purpose is not Purpose.EDIT:
        return form.purpose if form else None
    is_addition = screen.vocabulary["adding"].find(f"{screen.title}\n{control.label}")
    return Purpose.CREATE if is_addition else Purpose.EDIT
