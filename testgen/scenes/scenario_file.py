"""Writes a case, or any other way over the map, as a scenario for `tapatlas run`."""

from collections.abc import Iterator, Sequence
from typing import Any

from schemas.scenario import literal
from testgen.formats import native
from testgen.formats.yaml_text import OneLine, yaml_text
from testgen.plan import Account, Arrive, Launch, Plan, Suite, Type
from testgen.routes.ways import IsChecked, PressBack, ShowsPage, ShowsParts, TypeText, WayStep
from testgen.scenes.cases import Case


def case_text(case: Case, suite: Suite) -> str:
    """A skipped case ends on a check that cannot hold, so that merely deleting its `skip` does not make it pass."""
    scenario = scenario_of(f"Scene {case.id}: {case.scene.title}", case.steps or [Launch()], case.account, suite)
    tags = {"requirement": True, "skipped": case.skip, "commits": case.commits, "journey": case.journey}
    scenario["meta"]["tags"] = tuple(tag for tag, holds in tags.items() if holds)
    if case.skip:
        scenario["meta"]["description"] = " ".join(statement.text for statement in case.scene.statements)
    elif case.givens:
        scenario["meta"]["description"] = f"It needs: {'; '.join(case.givens)}"
    if case.journey:
        scenario["config"] |= {"creates": literal(case.journey.kind), "scrolls": True}
        scenario["cleanUp"] = [command for step in case.journey.clean_up for command in native.commands(step)]
    if case.commits:
        scenario["config"]["commits"] = ", ".join(f"“{name}”" for name in case.commits)
    if case.skip:
        scenario["config"]["skip"] = literal(case.skip.why)
        lacking = OneLine(type="visible", target=literal(f"text=(Still to be written: {'; '.join(case.expected)})"))
        scenario["assertions"] = [*scenario.get("assertions", ()), lacking]
    return yaml_text(scenario)


def scenario_of(name: str, steps: Sequence[WayStep], account: Account, suite: Suite) -> dict[str, Any]:
    """Return the scenario as data. The checks after its last input are its assertions."""
    typing = tuple(step for step in steps if isinstance(step, Type))
    commands = [command for step in steps for command in _commands(step)]
    end = max((i + 1 for i, command in enumerate(commands) if command["command"] != "assert"), default=len(commands))
    assertions = {"assertions": [command["args"] for command in commands[end:]]} if commands[end:] else {}
    plan = Plan("", name, typing, Arrive("", "", ()), account=account)
    return {**native.head(plan, suite), "steps": commands[:end], **assertions}


def _commands(step: WayStep) -> Iterator[dict[str, Any]]:
    match step:
        case TypeText():
            args = {"name": "type", "target": native.full_target(step.target), "value": literal(step.text)}
            yield {"command": "act", "args": args}
        case PressBack():
            yield {"command": "act", "args": OneLine(name="back")}
        case IsChecked():
            args = {"type": "checked", "target": native.full_target(step.target), "value": step.on}
            yield {"command": "assert", "args": args}
        case ShowsPage():
            yield from ({"command": "assert", "args": check} for check in native.assertions(step.plan))
        case ShowsParts():
            yield from native.commands(Arrive(step.page, step.name, step.parts))
        case _:
            yield from native.commands(step)
