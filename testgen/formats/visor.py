"""Scenarios for visor, which can tap, wait and follow a link, and check that something is visible."""

import json
from collections.abc import Iterator
from typing import Any

from testgen.formats.base import Format, Inexpressible, Written, by_place
from testgen.formats.xpaths import xpath_of
from testgen.plan import Arrive, Dismiss, Launch, OpenLink, Plan, PressEnter, ScrollTo, Step, Suite, Tap, Target, Type

# visor does not wait for a target, so these must do for a slow phone.
_LAUNCH_MS = 5000
_STEP_MS = 3000


def write(plan: Plan, suite: Suite) -> Written:
    steps, arrival = plan.body_and_arrival
    left_out: list[str] = []
    commands = [command for step in steps for command in _commands(step, left_out)]
    scenario = {
        "meta": {"name": plan.name, "version": "1", "platform": "android"},
        "config": {"seed": 1},
        "steps": [{"id": f"s{i}", "command": name, "args": args} for i, (name, args) in enumerate(commands, 1)],
        "assertions": [
            {"id": f"a{i}", "type": "visible", "target": check} for i, check in enumerate(_checks(arrival), 1)
        ],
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


def _where(target: Target, left_out: list[str]) -> dict[str, Any]:
    """`text=` takes the first node that merely contains the words, so words go in an XPath."""
    match = target.match
    if match is None:
        left_out.append(by_place(target))
        return {"x": target.point[0], "y": target.point[1]}
    if target.order:
        return {"target": _xpath(f"({xpath_of(match)})[{target.order + 1}]")}
    if match.whole and match.attribute in ("resource-id", "content-desc") and "{{" not in match.value:
        return {"target": f"{'id' if match.attribute == 'resource-id' else 'accessibility'}={match.value}"}
    return {"target": _xpath(xpath_of(match))}


def _checks(arrive: Arrive) -> list[str]:
    """There is only `visible`, so absences ride on the first check."""
    first, *others = map(xpath_of, arrive.present)
    return [_xpath(path) for path in (first + "".join(f"[not({xpath_of(m)})]" for m in arrive.absent), *others)]


def _xpath(path: str) -> str:
    return f"xpath={path}"


FORMAT = Format(".json", write, "visor run {first} --app-id {package}")
