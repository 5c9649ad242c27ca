"""What is noted of a step just before it is taken: its screen, its control, and what it will do."""

from collections.abc import Sequence
from dataclasses import replace

from executor.context import RunContext
from executor.scripts.masking import with_strings
from executor.search.located import as_written
from navigation.snapshot import Snapshot
from schemas.selector import MAX_INNER_TEXT, ItemSelector, Selector
from tapatlas.live.jobs import LiveJobs
from tapatlas.live.recording import Command, RecordedStep, Standpoint
from tapatlas.live.targets import any_item_for, control_selector, node_selector, typed_line
from viewtree.screen import forms
from viewtree.screen.controls import Control
from viewtree.screen.forms import field_of, is_sign_in, names_a_code, sign_in_button, takes_secret
from viewtree.screen.screen import Screen
from viewtree.selectors.fields import ControlMatch

_MARK_LENGTH = 12  # a unique mark and its space are no longer than this


def standpoint(snapshot: Snapshot, activity: str) -> Standpoint:
    screen = snapshot.screen
    fields = forms.fields(screen)
    return Standpoint(
        page=(activity, screen.title, *(words for words, _ in screen.selected_tabs)),
        is_page=snapshot.in_app and screen.shape == "page" and not screen.bare,
        signs_in=is_sign_in(screen),
        asks_secret=any(is_secret_field(field, screen) for field in fields),
        fields=tuple(field.node.rid or field.node.name or field.node.hint for field in fields),
        lines=frozenset([*(line for line, _ in screen.texts), *(w for c in screen.controls for w in c.words)]),
    )


def is_secret_field(control: Control, screen: Screen) -> bool:
    """Return True for a field that takes a password, or the code of a sign-in."""
    is_code = control.kind == "field" and names_a_code(control.label) and is_sign_in(screen)
    return takes_secret(control, screen.vocabulary) or is_code


def written_target(target: Selector | ItemSelector, jobs: LiveJobs) -> Command:
    """Return a selector as a scenario has it, less each field that would give a secret away."""
    fields = with_strings(as_written(target), jobs.written)
    assert isinstance(fields, dict)
    own = fields.get("anyItem", fields)
    for name, value in list(own.items()):
        if jobs.secrets.occur_in(str(value)) or (name == "innerText" and len(value) > MAX_INNER_TEXT):
            del own[name]
    return fields


def aimed(step: RecordedStep, match: ControlMatch, is_data: bool, typed: Sequence[str], jobs: LiveJobs) -> RecordedStep:
    """Return the step with the selector of what its target matched. `typed` are the texts of earlier steps."""
    screen, control = match.screen, match.control
    row = typed_line(match.subject, screen, typed)
    if control and not screen.is_backdrop(control):
        selector = control_selector(control, screen, is_data, row)
    else:
        selector = node_selector(match.node, screen)
    command = step.command
    if step.name != "assert":
        command = command | {"args": command["args"] | {"target": written_target(selector, jobs)}}
    step = replace(step, command=command, words=match.label, in_list=screen.scrolls_away(match.subject))
    return replace(step, exact=True) if row else step


def with_any_item(step: RecordedStep, match: ControlMatch, context: RunContext, jobs: LiveJobs) -> RecordedStep:
    """Return a tap on a row of data with the target that takes any such row, where there is one."""
    target = match.control and any_item_for(match.control, match.screen, context.session.guard)
    return replace(step, any_item=written_target(target, jobs)) if target else step


def with_tap_effect(
    step: RecordedStep, control: Control, screen: Screen, context: RunContext
) -> tuple[RecordedStep, str]:
    """Return the tap with its effect, and the guard's reason. An answer to a prompt is optional: it comes once."""
    decision, prompt = context.decide(control, screen), context.interruption(context.snapshot)
    if prompt:
        step = replace(step, command=step.command | {"optional": True})
    if (prompt and prompt.control is control) or control is sign_in_button(screen):
        return step, ""
    return replace(step, effect="commits" if decision.never else decision.effect), decision.why


def with_enter_effect(step: RecordedStep, context: RunContext) -> tuple[RecordedStep, str]:
    """Return a press of Enter with its effect, and the reason for it."""
    screen = context.snapshot.screen
    field = next((control for control in screen.controls if control.kind == "field" and control.node.focused), None)
    if step.on.signs_in or (field and context.session.guard.may_press_enter(field, screen)):
        return step, ""
    return replace(step, effect="commits", words="Enter"), "outside a search box, Enter can send a form"


def may_vary(text: str, field: Control, screen: Screen) -> bool:
    """Return True for free text, to which a mark can be added without making it invalid."""
    node = field.node
    is_free = node.input_type in ("", "text") and not (node.pattern or node.options or field_of(field, screen).searches)
    has_room = node.max_length is None or len(text) + _MARK_LENGTH <= node.max_length
    is_words = text[:1].isalpha() and not any(sign in text for sign in ("@", "://", "{{", "\n"))
    return is_free and has_room and is_words and not is_sign_in(screen)
