"""The text of a recording's files: its scenario, and the set-up that signs in."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from schemas.scenario import SCENARIO_VERSION, VARIABLE
from tapatlas.devices import AppTarget
from tapatlas.live.lasting import SavedStep
from tapatlas.live.recording import Command, RecordedStep
from testgen.formats.yaml_text import OneLine, not_empty, yaml_text
from viewtree.text.urls import without_secrets


def secret_names(steps: list[RecordedStep], given: Mapping[str, str], taken: Collection[str]) -> dict[str, str]:
    """Return the variable of each secret that was typed, by its value. Those in `given` keep their names."""
    names = dict(given)
    for secret in (step.secret for step in steps if step.secret):
        stem = re.sub(r"\W+", "_", secret.label).strip("_") or "password"
        name, number = stem, 1
        while name in taken or name in names.values():
            number += 1
            name = f"{stem}{number}"
        names.setdefault(secret.value, name)
    return names


def with_variables(steps: list[RecordedStep], names: Mapping[str, str]) -> list[RecordedStep]:
    """Return the steps with each typed secret as its variable."""

    def named(step: RecordedStep) -> RecordedStep:
        if step.secret is None:
            return step
        args = step.command["args"] | {"value": f"{{{{{names[step.secret.value]}}}}}"}
        return replace(step, command=step.command | {"args": args})

    return list(map(named, steps))


def scenario_text(name: str, app: AppTarget, steps: list[SavedStep], config: Mapping[str, Any]) -> str:
    """Return a scenario's YAML. The checks after its last input are its assertions."""
    commands = [command for step in steps for command in (*step.before, step.command)]
    assertions: list[Command] = []
    while commands[-1]["command"] == "assert":
        assertions.insert(0, commands.pop()["args"])
    return _document(name, app, {**config, **_config_of(steps)}, commands, assertions)


def sign_in_text(app: AppTarget, steps: list[SavedStep]) -> str:
    """Return the set-up's YAML. It has worked when the last password field is gone."""
    *_, last_secret = (step for step in steps if step.recorded.takes_secret)
    is_gone = {"type": "notVisible", "target": last_secret.command["args"]["target"]}
    commands = [{"command": "launch"}, *(step.command for step in steps)]
    return _document("Sign in", app, _config_of(steps), commands, [is_gone])


def _config_of(steps: list[SavedStep]) -> dict[str, Any]:
    typed = (step.command["args"]["value"] for step in steps if step.recorded.takes_secret)
    secrets = (found["name"] for text in typed for found in VARIABLE.finditer(text) if found["name"])
    crashes = (crash for step in steps for crash in step.recorded.known_crashes)
    return {"secrets": tuple(dict.fromkeys(secrets)), "knownCrashes": list(dict.fromkeys(crashes))}


def _document(
    name: str, app: AppTarget, config: Mapping[str, Any], commands: list[Command], assertions: list[Command]
) -> str:
    if app.url:
        where = {"platform": "web", "url": without_secrets(app.url), "viewport": app.viewport}
    else:
        where = {"package": app.package}
    document = {
        "formatVersion": SCENARIO_VERSION,
        "meta": not_empty(name=name, **where),
        "config": not_empty(**{"stopOnError": True, "dismissDialogs": True, **config}),
        "steps": [_laid_out(command) for command in commands],
        "assertions": [_short_lines(check) for check in assertions],
    }
    return yaml_text(not_empty(**document))


def _laid_out(command: Command) -> Command:
    """Return the step with its `args` last, and each selector on one line."""
    options = {key: value for key, value in command.items() if key != "args"}
    return options | ({"args": _short_lines(command["args"])} if command.get("args") else {})


def _short_lines(args: Command) -> Command:
    if not any(isinstance(value, dict) for value in args.values()):
        return OneLine(args)
    return {key: OneLine(value) if isinstance(value, dict) else value for key, value in args.items()}
