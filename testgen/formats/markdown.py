"""Test cases for people, with the screen's copy as 「text」."""

import re

from testgen.formats.base import Format, Written, one_line
from testgen.plan import (
    Arrive,
    Dismiss,
    Launch,
    Match,
    OpenLink,
    Plan,
    PressEnter,
    ScrollTo,
    Step,
    Suite,
    Tap,
    Target,
    Type,
)

_MARKUP = re.compile(r"[\\`*\[\]<>|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|#(?=#*$)")


def escaped(text: str) -> str:
    """An app's text, as Markdown that shows just that text on one line."""
    return _MARKUP.sub(r"\\\g<0>", one_line(text))


def copy(text: str) -> str:
    return f"「{escaped(text)}」"


def write(plan: Plan, suite: Suite) -> Written:
    steps, arrival = plan.body_and_arrival
    lines = [f"# {arrival.page}: {escaped(plan.name)}", "", f"App: {escaped(suite.url or suite.package)}", ""]
    if plan.typing:
        lines += ["You need: " + ", ".join(f"a value for {copy(step.variable)}" for step in plan.typing), ""]
    lines += ["## Steps", "", *(f"{number}. {_sentence(step)}" for number, step in enumerate(steps, 1))]
    lines += ["", "## Expected", "", *(f"- {check}." for check in _checks(arrival))]
    return Written("\n".join(lines) + "\n")


def _sentence(step: Step) -> str:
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
            return f"{'Long-press' if step.hold else 'Tap'} {_name(step.target)}{', if it shows' * step.optional}."
        case Type():
            return (
                f"Type your value for {copy(step.variable)} into {_name(step.target)}{', if it shows' * step.optional}."
            )
        case PressEnter():
            return "Press Enter."
        case Arrive():
            return f"Check: {'; '.join(_checks(step))}."


def _name(target: Target) -> str:
    if target.any_item:
        return "any item of the list" + (f", such as {copy(target.name)}" if target.labelled else "")
    return copy(target.name) if target.labelled else "the icon at {}, {}".format(*target.point)


def _checks(arrive: Arrive) -> list[str]:
    shown = [f"{_thing(match)} {'is selected' if match.selected else 'shows'}" for match in arrive.present]
    return shown + [f"{_thing(match)} does not show" for match in arrive.absent]


def _thing(match: Match) -> str:
    if match.attribute == "resource-id":
        return f"The view with the id {escaped(match.value)}"
    return (
        f"The tab {copy(match.value)}"
        if match.selected
        else f"{'' if match.whole else 'Text with '}{copy(match.value)}"
    )


FORMAT = Format(".md", write, "", platforms=("android", "web"))
