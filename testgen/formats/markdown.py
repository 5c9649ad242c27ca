"""Test cases for people, with the screen's copy as 「text」."""

import re

from testgen.formats.base import NO_JOURNEYS, Format, Inexpressible, Written, one_line
from testgen.plan import (
    Arrive,
    ControlCheck,
    ControlTarget,
    Dismiss,
    FixedPart,
    Launch,
    Locator,
    OpenLink,
    Plan,
    PressEnter,
    ScrollTo,
    Step,
    Suite,
    Tap,
    Type,
    Verbatim,
)

_MARKUP = re.compile(r"[\\`*\[\]<>|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|#(?=#*$)")
_HEADINGS = {kind: kind.capitalize() for kind in ("texts", "tabs", "columns", "fields", "controls", "lists")}


def escaped(text: str) -> str:
    """Return an app's text as Markdown that shows just that text on one line."""
    return _MARKUP.sub(r"\\\g<0>", one_line(text))


def copy(text: str) -> str:
    return f"「{escaped(text)}」"


def write(plan: Plan, suite: Suite) -> Written:
    arrival = plan.arrival
    lines = [f"# {arrival.page}: {escaped(plan.name)}", "", f"App: {escaped(suite.url or suite.package)}", ""]
    if suite.sign_in and plan.account != "any":
        first = f"[sign in]({suite.sign_in.stem}.md)" if plan.account == "signed_in" else "sign out"
        lines += [f"First {first}, unless that is done.", ""]
    if plan.typing:
        lines += ["You need: " + ", ".join(f"a value for {copy(step.variable)}" for step in plan.typing), ""]
    lines += ["## Steps", "", *(f"{number}. {sentence(step)}" for number, step in enumerate(plan.steps, 1))]
    lines += ["", "## Expected", "", *(f"- {check}." for check in _checks(arrival))]
    for kind, heading in _HEADINGS.items():
        if things := [_thing(part) for part in plan.content if part.kind == kind]:
            lines.append(f"- {heading}: {', '.join(things)}.")
    if plan.controls:
        lines += ["", "## Controls to try, each from this page", "", *map(_control_line, plan.controls)]
    return Written("\n".join(lines) + "\n")


def support(suite: Suite) -> dict[str, str]:
    return {f"{suite.sign_in.stem}.md": write(suite.sign_in, suite).text} if suite.sign_in else {}


def _control_line(check: ControlCheck) -> str:
    result = "something happens" if check.has_effect else "the app does not crash"
    result = f"{copy(check.opens.name)} opens" if check.opens else result
    return f"- {'Long-press' if check.hold else 'Tap'} {_name(check.target)}: {result}."


def sentence(step: Step) -> str:
    match step:
        case Launch():
            return "Close the app and launch it."
        case OpenLink():
            return f"Open the link {escaped(step.url)}."
        case Dismiss():
            return f"If {copy(step.title) if step.title else 'a dialog'} appears, tap {_name(step.target)}."
        case ScrollTo():
            return f"Scroll {step.direction} to {_name(step.target)}."
        case Tap():
            return f"{'Long-press' if step.hold else 'Tap'} {_name(step.target)}{_condition(step)}."
        case Type():
            return f"Type your value for {copy(step.variable)} into {_name(step.target)}{_condition(step)}."
        case PressEnter():
            return "Press Enter."
        case Verbatim():
            raise Inexpressible(NO_JOURNEYS)
        case Arrive():
            return f"Check: {'; '.join(_checks(step))}."


def _condition(step: Tap | Type) -> str:
    return ", if it shows" if step.optional else ""


def _name(target: ControlTarget) -> str:
    if target.any_item:
        return "any item of the list" + (f", such as {copy(target.name)}" if target.labelled else "")
    return copy(target.name) if target.labelled else "the icon at {}, {}".format(*target.point)


def _checks(arrive: Arrive) -> list[str]:
    shown = [f"The tab {_thing(p)} is selected" if p.kind == "tabs" else f"{_thing(p)} shows" for p in arrive.present]
    return shown + [f"{_located(locator)} does not show" for locator in arrive.absent]


def _thing(part: FixedPart) -> str:
    if part.kind == "lists":
        return "a list with at least one row"
    if part.words:
        return f"{'' if part.whole else 'text with '}{copy(part.words)}"
    return _located(part.locator) if part.locator else "an icon"


def _located(locator: Locator) -> str:
    return f"the view {escaped(locator.value)}" if locator.attribute == "resource-id" else copy(locator.value)


FORMAT = Format(".md", write, "", ("android", "web"), support)
