"""Assertions. Each waits within a bound. A reworded label heals, but never where the absence of something is asked."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field

from executor.context import RunContext
from executor.search.located import Target, as_written, exact_matches, heal_of, similar, string_matches
from executor.steps.content import check_content
from executor.verdict import absence_of_app
from navigation.snapshot import Snapshot
from schemas.result import Heal, MissingPart
from schemas.scenario import Check
from schemas.selector import Selector
from viewtree.identity.template import template_of
from viewtree.safety.interruptions import system_dialog
from viewtree.selectors.fields import ControlMatch
from viewtree.selectors.healing import reworded
from viewtree.selectors.matching import front_of
from viewtree.targets.strings import parse_target
from viewtree.text.rewording import SAME, TOUCHED_UP, spelled
from viewtree.text.words import lines

_TOAST_POLL = 0.2


@dataclass
class CheckOutcome:
    """`details` says why an assertion failed, in the same words in every run. It is empty if the assertion held."""

    details: str = ""
    heals: list[Heal] = field(default_factory=list)
    missing: list[MissingPart] = field(default_factory=list)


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
        case "page":
            return CheckOutcome(_wait(context, _page_test(context, str(check.target)), seconds, dismisses=True))
        case "notVisible":
            # Behind a prompt anything is out of sight. But a dialog that should have gone is not closed for it.
            context.pass_prompts(lambda now: bool(exact_matches(check.target, now.screen)))
            outcome = CheckOutcome(_wait(context, lambda now: _presence(check.target, now), seconds, dismisses=False))
        case "visible" | "text" | "checked":
            outcome = _on_target(context, name, check, shown, seconds)
        case _:
            return CheckOutcome(f"Unsupported assertion type: {check.type}")
    outcome.details = outcome.details and f"{outcome.details}: {subject}"
    return outcome


def _wait(context: RunContext, fault: Callable[[Snapshot], str], seconds: float, dismisses: bool) -> str:
    """What is still wrong when the time is up, or nothing."""
    context.wait_until(lambda now: not fault(now), seconds, dismisses)
    return fault(context.snapshot)


def _on_target(context: RunContext, name: str, check: Check, shown: Check, seconds: float) -> CheckOutcome:
    target = check.target

    def judge(snapshot: Snapshot, at_least: float) -> CheckOutcome:
        matches, heals = exact_matches(target, snapshot.screen), []
        if not matches and isinstance(target, Selector) and not context.healing.strict:
            candidate = reworded(target, front_of(snapshot.screen))
            if candidate and candidate.score >= at_least:
                matches, heals = [candidate.match], [heal_of(name, shown.target, similar(candidate))]
        if not matches:
            return CheckOutcome("Target not visible")
        if check.type == "visible":
            return CheckOutcome("", heals)
        if len(matches) > 1 and isinstance(target, Selector):
            return CheckOutcome("Target is ambiguous")
        fault = _text_fault(matches[0], check, shown) if check.type == "text" else _state_fault(matches[0], check)
        return CheckOutcome(fault, heals)

    # Words that only resemble the target's count once the exact ones have had their time to appear.
    _wait(context, lambda now: judge(now, SAME).details, seconds, context.config.dismissDialogs)
    return judge(context.snapshot, TOUCHED_UP)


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


def _text_fault(match: ControlMatch, check: Check, shown: Check) -> str:
    node = match.node
    if match.control and match.control.kind == "field":
        entry = match.control.node
        texts = ["" if entry.text == entry.hint else entry.text]
    else:
        own = node.text or node.desc
        texts = [own, *lines(own)] if own else [line for n in node.walk() for line in lines(n.text or n.desc)] or [""]
    return "" if spelled(str(check.value)) in map(spelled, texts) else f"Text is not {shown.value!r}"


def _state_fault(match: ControlMatch, check: Check) -> str:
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
