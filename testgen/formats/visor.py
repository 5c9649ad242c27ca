"""Scenarios for visor, which can tap, wait and follow a link, and check that something is visible."""

import json
from collections.abc import Iterator
from typing import Any

from testgen.formats.base import Format, Inexpressible, Written, by_place, located_parts, present_locators
from testgen.formats.xpaths import xpath_of
from testgen.plan import (
    Arrive,
    ControlTarget,
    Dismiss,
    Launch,
    OpenLink,
    Plan,
    PressEnter,
    ScrollTo,
    Step,
    Suite,
    Tap,
    Type,
)

# visor does not wait for a target, so these must do for a slow phone.
_LAUNCH_MS = 5000
_STEP_MS = 3000


def write(plan: Plan, suite: Suite) -> Written:
    if plan.account == "signed_in":
        raise Inexpressible("it needs a sign-in, and visor has no variables")
    left_out: list[str] = []
    commands = [command for step in plan.steps for command in _commands(step, left_out)]
    parts = located_parts(plan, left_out)
    if any(part.scroll_index for _, part in parts):
        left_out.append("the checks below the first screen: visor cannot scroll")
    checks = _checks(plan.arrival) + [_xpath(xpath_of(locator)) for locator, part in parts if not part.scroll_index]
    scenario = {
        "meta": {"name": plan.name, "version": "1", "platform": "android"},
        "config": {"seed": 1},
        "steps": [{"id": f"s{i}", "command": name, "args": args} for i, (name, args) in enumerate(commands, 1)],
        "assertions": [{"id": f"a{i}", "type": "visible", "target": check} for i, check in enumerate(checks, 1)],
    }
    return Written(json.dumps(scenario, ensure_ascii=False, indent=2) + "\n", left_out)


def _commands(step: Step, left_out: list[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    match step:
        case Launch():
            yield "wait", {"ms": _LAUNCH_MS}
        case OpenLink():
            yield from (("navigate", {"to": step.url}), ("wait", {"ms": _STEP_MS}))
        case Type():
            raise Inexpressible("it types a value from --input, and visor has no variables")
        case PressEnter():
            raise Inexpressible("visor cannot press Enter")
        case ScrollTo():
            raise Inexpressible("visor cannot scroll")
        case Tap(hold=True):
            raise Inexpressible("visor has no long press")
        case Dismiss() | Tap(optional=True):
            left_out.append(f"the tap on “{step.target.name}”, if it shows: visor has no optional steps")
        case Tap():
            yield from (("tap", _where(step.target, left_out)), ("wait", {"ms": _STEP_MS}))
        case Arrive():
            left_out.append("checks on the way: visor checks only after the last step")


def _where(target: ControlTarget, left_out: list[str]) -> dict[str, Any]:
    """`text=` takes the first node that merely contains the words, so words go in an XPath."""
    locator = target.locator
    if locator is None:
        left_out.append(by_place(target))
        return {"x": target.point[0], "y": target.point[1]}
    if target.order:
        return {"target": _xpath(f"({xpath_of(locator)})[{target.order + 1}]")}
    if locator.whole and locator.attribute in ("resource-id", "content-desc") and "{{" not in locator.value:
        return {"target": f"{'id' if locator.attribute == 'resource-id' else 'accessibility'}={locator.value}"}
    return {"target": _xpath(xpath_of(locator))}


def _checks(arrive: Arrive) -> list[str]:
    """visor can only check that something is visible, so the absences go into the first check's XPath."""
    first, *others = map(xpath_of, present_locators(arrive))
    return [_xpath(path) for path in (first + "".join(f"[not({xpath_of(m)})]" for m in arrive.absent), *others)]


def _xpath(path: str) -> str:
    return f"xpath={path}"


FORMAT = Format(".json", write, "visor run {first} --app-id {package}")
