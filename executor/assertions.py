"""Assertions. They wait within a bound, and nothing heals: a selector must match by its fields, words and all."""

import json
from collections.abc import Callable
from typing import Any

from executor.context import RunContext
from executor.located import item_matches, string_matches
from navigation.snapshot import Snapshot
from schemas.scenario import Check
from schemas.selector import ItemSelector, Selector
from viewtree.identity.template import template_of
from viewtree.safety.interruptions import system_dialog
from viewtree.screen.screen import Screen
from viewtree.selectors.fields import Match
from viewtree.selectors.matching import find, front_of
from viewtree.text.rewording import spelled
from viewtree.text.words import lines

Target = str | Selector | ItemSelector
Test = Callable[[Snapshot], str]  # what is wrong; empty where it holds

_TOAST_POLL = 0.2


def exact_matches(target: Target, screen: Screen) -> list[Match]:
    if isinstance(target, str):
        return string_matches(target, screen)
    if isinstance(target, ItemSelector):
        return item_matches(target, front_of(screen))
    return list(find(target, front_of(screen), by_place=False, exact=True).matches)


def as_written(target: Target) -> str | dict[str, Any]:
    return target if isinstance(target, str) else target.model_dump(mode="json", exclude_none=True)


def evaluate(context: RunContext, check: Check, shown: Check, seconds: float) -> str:
    """Why it fails, in the same words in every run; empty if it holds. `shown` is `check` as results show it."""
    written = as_written(shown.target)
    name = written if isinstance(written, str) else json.dumps(written, ensure_ascii=False, sort_keys=True)
    if check.type == "toast":
        return "" if _toasted(context, str(check.target), seconds) else f"No toast said: {name}"
    tests: dict[str, Test] = {
        "visible": lambda snapshot: "" if exact_matches(check.target, snapshot.screen) else "Target not visible",
        "notVisible": lambda snapshot: _absent(check.target, snapshot),
        "text": lambda snapshot: _on_one(check, snapshot, lambda match: _text_fault(match, check, shown)),
        "checked": lambda snapshot: _on_one(check, snapshot, lambda match: _state_fault(match, check)),
        "page": _page_test(context, str(check.target)),
    }
    if (test := tests.get(check.type)) is None:
        return f"Unsupported assertion type: {check.type}"
    clears = context.config.dismissDialogs or check.type == "page"
    if check.type == "notVisible":
        # Behind a prompt anything is out of sight. And a dialog that should have gone is not to be closed for it.
        context.pass_prompts(lambda now: bool(exact_matches(check.target, now.screen)))
        clears = False
    if context.wait_until(lambda snapshot: not test(snapshot), seconds, clears):
        return ""
    return f"{test(context.snapshot) or 'It held too late'}: {name}"


def _toasted(context: RunContext, words: str, seconds: float) -> bool:
    wanted = spelled(words.removeprefix("text="))
    deadline = context.clock.now() + seconds
    while not any(wanted in spelled(toast) for toast in context.toasts()):
        if context.clock.now() >= deadline:
            return False
        context.pause(_TOAST_POLL)
    return True


def _absent(target: Target, snapshot: Snapshot) -> str:
    if exact_matches(target, snapshot.screen):
        return "Target still visible"
    return "A system dialog hides the app" if system_dialog(snapshot.screen) and isinstance(target, Selector) else ""


def _on_one(check: Check, snapshot: Snapshot, fault: Callable[[Match], str]) -> str:
    matches = exact_matches(check.target, snapshot.screen)
    if len(matches) > 1 and isinstance(check.target, Selector):
        return "Target is ambiguous"
    return fault(matches[0]) if matches else "Target not visible"


def _text_fault(match: Match, check: Check, shown: Check) -> str:
    node = match.node
    if match.control and match.control.kind == "field":
        field = match.control.node
        texts = ["" if field.text == field.hint else field.text]
    else:
        own = node.text or node.desc
        texts = [own, *lines(own)] if own else [line for n in node.walk() for line in lines(n.text or n.desc)] or [""]
    return "" if spelled(str(check.value)) in map(spelled, texts) else f"Text is not {shown.value!r}"


def _state_fault(match: Match, check: Check) -> str:
    marks = [node for node in (match.node, *match.subject.walk()) if node.checkable or node.checked]
    if not marks and not (match.control and match.control.kind in ("toggle", "choice")):
        return "Target cannot be checked"
    checked = bool(marks) and marks[0].checked
    if checked == (str(check.value).lower() != "false"):
        return ""
    return "Target is checked" if checked else "Target not checked"


def _page_test(context: RunContext, name: str) -> Test:
    verdicts: dict[int, bool] = {}  # asking for the activity costs a call

    def test(snapshot: Snapshot) -> str:
        known = context.healing.known_map
        page = known.page_named(name) if known else None
        if known and page and snapshot.digest not in verdicts and page in context.pages_here(snapshot):
            sign = template_of(snapshot.screen, context.session.foreground().activity)
            verdicts[snapshot.digest] = known.index.is_page(page, sign)
        return "" if verdicts.get(snapshot.digest) else "Not on page"

    return test
