"""Assertions. Each waits within a bound. Expected words do not heal, but for case, spacing and punctuation."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field

from executor.context import RunContext
from executor.results.causes import rewording_summary
from executor.scripts.documents import Place
from executor.search.located import Target, as_written, exact_matches, heal_of, similar, string_matches
from executor.search.successors import Successor, successor_of
from executor.steps.content import check_content
from executor.steps.records import value_fault
from executor.verdict import absence_of_app
from navigation.snapshot import Snapshot
from schemas.result import Heal, MissingPart
from schemas.scenario import Check
from schemas.selector import Selector
from viewtree.identity.template import template_of
from viewtree.safety.interruptions import system_dialog
from viewtree.selectors.fields import ControlMatch
from viewtree.selectors.healing import Candidate
from viewtree.targets.strings import parse_target
from viewtree.text.rewording import SAME, spelled
from viewtree.text.words import lines

_TOAST_POLL = 0.2


@dataclass
class CheckOutcome:
    """`details` says why an assertion failed, in the same words in every run. It is empty if the assertion held."""

    details: str = ""
    heals: list[Heal] = field(default_factory=list)
    missing: list[MissingPart] = field(default_factory=list)
    healed_places: list[Place] = field(default_factory=list)  # of each heal's target, within the assertion
    successor: Successor | None = None  # what reads much like a target that is not there
    match: ControlMatch | None = None  # the target, if it is there


def evaluate(
    context: RunContext, name: str, check: Check, shown: Check, seconds: float, scrolls: bool = True
) -> CheckOutcome:
    """Check the assertion with the id `name`. `shown` is `check` with placeholders for its secrets."""
    written = as_written(shown.target)
    subject = written if isinstance(written, str) else json.dumps(written, ensure_ascii=False, sort_keys=True)
    match check.type:
        case "toast":
            return CheckOutcome("" if _toasted(context, str(check.target), seconds) else f"No toast said: {subject}")
        case "content":
            return CheckOutcome(*check_content(context, name, check, seconds, scrolls))
        case "value":
            return CheckOutcome(value_fault(context, str(check.target), check.value, seconds))
        case "page":
            return CheckOutcome(_wait(context, _page_test(context, str(check.target)), seconds, dismisses=True))
        case "notVisible":
            # Behind a prompt anything is out of sight. But a dialog that should have gone is not closed for it.
            context.pass_prompts(lambda now: bool(exact_matches(check.target, now.screen)))
            outcome = CheckOutcome(_wait(context, lambda now: _presence(check.target, now), seconds, dismisses=False))
        case "visible" | "text" | "checked" | "enabled":
            outcome = _on_target(context, name, check, shown, seconds)
        case _:
            return CheckOutcome(f"Unsupported assertion type: {check.type}")
    outcome.details = outcome.details and f"{outcome.details}: {subject}"
    if (successor := outcome.successor) and not isinstance(check.target, str):  # a string's details are visor's
        outcome.details += f" (reworded: {rewording_summary(successor.old, successor.new)})"
    return outcome


def _wait(context: RunContext, fault: Callable[[Snapshot], str], seconds: float, dismisses: bool) -> str:
    """What is still wrong when the time is up, or nothing."""
    context.wait_until(lambda now: not fault(now), seconds, dismisses)
    return fault(context.snapshot)


def _on_target(context: RunContext, name: str, check: Check, shown: Check, seconds: float) -> CheckOutcome:
    target = check.target

    def judge(snapshot: Snapshot) -> CheckOutcome:
        matches, heals = exact_matches(target, snapshot.screen), []
        successor = None if matches else successor_of(target, snapshot.screen)
        if successor and successor.is_respelled and isinstance(target, Selector) and not context.healing.strict:
            matches, heals = [successor.match], [heal_of(name, shown.target, similar(Candidate(successor.match, SAME)))]
        if not matches:
            return CheckOutcome("Target not visible", successor=successor)
        if len(matches) > 1 and isinstance(target, Selector) and check.type != "visible":
            return CheckOutcome("Target is ambiguous")
        fault = _FAULTS[check.type](matches[0], check, shown)
        return CheckOutcome(fault, heals, healed_places=[("target",) for _ in heals], match=matches[0])

    if context.config.scrolls:
        context.sweep(lambda screen: exact_matches(target, screen) or None, turns_pages=False)
    _wait(context, lambda now: judge(now).details, seconds, context.config.dismissDialogs)
    return judge(context.snapshot)


def _toasted(context: RunContext, words: str, seconds: float) -> bool:
    wanted = spelled(words.removeprefix("text="))
    deadline = context.clock.now() + seconds
    while not any(wanted in spelled(toast) for toast in context.toasts()):
        if context.clock.now() >= deadline:
            return False
        context.pause(_TOAST_POLL)
    return True


def _presence(target: Target, snapshot: Snapshot) -> str:
    """Why the target cannot be called absent, or nothing."""
    screen = snapshot.screen
    # A bare target means a description, but nobody who writes `notVisible: Shipped` wants it to pass on that text.
    is_bare = isinstance(target, str) and parse_target(target).value == target
    if exact_matches(target, screen) or (is_bare and string_matches(f"text={target}", screen)):
        return "Target still visible"
    if snapshot.unreadable or (snapshot.in_app and screen.bare):
        return "The screen cannot be read"
    if system_dialog(screen):
        return "A system dialog hides the app"
    return "The app is not in front" if absence_of_app(snapshot) else ""


def texts_of(match: ControlMatch) -> list[str]:
    """Return what a `text` assertion may equal: a field's value, or the whole text and each of its lines."""
    node = match.node
    if match.control and match.control.kind == "field":
        entry = match.control.node
        return ["" if entry.text == entry.hint else entry.text]
    if own := node.text or node.desc:
        return [own, *lines(own)]
    return [line for part in node.walk() for line in lines(part.text or part.desc)] or [""]


def _text_fault(match: ControlMatch, check: Check, shown: Check) -> str:
    return "" if spelled(str(check.value)) in map(spelled, texts_of(match)) else f"Text is not {shown.value!r}"


def _enabled_fault(match: ControlMatch, check: Check, _shown: Check) -> str:
    enabled = all(node.enabled for node in (match.node, *match.node.ancestors()))
    if enabled == (str(check.value).lower() != "false"):
        return ""
    return "Target is enabled" if enabled else "Target is disabled"


def _state_fault(match: ControlMatch, check: Check, _shown: Check) -> str:
    marks = [node for node in (match.node, *match.subject.walk()) if node.checkable or node.checked]
    if not marks and not (match.control and match.control.kind in ("toggle", "choice")):
        return "Target cannot be checked"
    checked = bool(marks) and marks[0].checked
    if checked == (str(check.value).lower() != "false"):
        return ""
    return "Target is checked" if checked else "Target not checked"


def _page_test(context: RunContext, name: str) -> Callable[[Snapshot], str]:
    known = context.healing.known_map
    page = known.page_named(name) if known else None
    verdicts: dict[int, bool] = {}  # asking for the activity costs a call

    def test(snapshot: Snapshot) -> str:
        assert known and page  # checked before the run
        here = context.pages_here(snapshot)
        if snapshot.digest not in verdicts and page in here:
            template = template_of(snapshot.screen, context.session.foreground().activity)
            verdicts[snapshot.digest] = known.index.is_page(page, template)
        if verdicts.get(snapshot.digest):
            return ""
        found = next((known.describe(other) for other in here if other != page), "a page that the map does not have")
        return f"Expected page {known.describe(page)}, but the app shows {found}"

    return test


# For each type of assertion on a target: what is wrong with the match, or nothing.
_FAULTS: dict[str, Callable[[ControlMatch, Check, Check], str]] = {
    "visible": lambda *_: "",
    "text": _text_fault,
    "checked": _state_fault,
    "enabled": _enabled_fault,
}
