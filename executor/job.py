"""A scenario with all that it needs to run, checked before the first tap."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from executor.context import HealingOptions
from executor.scripts.faults import InvalidScenario, ScenarioFault, suggestion
from executor.scripts.loading import Script, malformed
from executor.scripts.variables import Variables
from executor.steps.permission import Permission
from navigation.secrets import Secrets, environment_secrets
from schemas.config import May
from viewtree.safety.guard import Guard
from viewtree.text.vocabulary import Vocabulary, builtin


@dataclass(frozen=True)
class Job:
    """With no `output`, no file is written. `setup` is the scenario that signs in for this one."""

    script: Script
    variables: Variables
    healing: HealingOptions
    secrets: Secrets
    vocabulary: Vocabulary
    output: Path | None = None
    photos: bool = True
    setup: "Job | None" = None
    skip_reason: str = ""  # why it is not run at all
    permission: Permission | None = None  # without one, every step is sent as it is written


def prepare(
    script: Script,
    inputs: Mapping[str, str],
    environment: Mapping[str, str],
    healing: HealingOptions,
    output: Path | None = None,
    photos: bool = True,
    *,
    secrets: Secrets | None = None,
    vocabulary: Vocabulary | None = None,
    may: May = "open",
    allow: Sequence[str] = (),
) -> Job:
    """Raises `InvalidScenario` for whatever can be known to be wrong now. The script's secrets join `secrets`."""
    vocabulary = healing.known_map.vocabulary if healing.known_map else vocabulary or builtin()
    variables, secrets = Variables(script, inputs, environment, vocabulary), secrets or Secrets()
    given = {name: value for name, value in inputs.items() if value.removeprefix("env:") in environment}
    for value in (*variables.secret_values, *environment_secrets(given, environment)):
        secrets.add(value)
    config = script.scenario.config
    commits = f"It commits: {config.commits}. Give --may destroy to run it." if config.commits else ""
    if reason := config.skip or (commits if may != "destroy" else ""):
        return Job(script, variables, healing, secrets, vocabulary, output, photos, skip_reason=reason)
    faults = variables.missing
    if not faults:
        real = variables.real
        filled = replace(
            script, steps=real(script.steps), assertions=real(script.assertions), controls=real(script.controls)
        )
        faults = [*malformed(filled, filled=True), *_unknown_pages(filled, healing)]
    if faults:
        raise InvalidScenario([replace(fault, message=secrets.mask(fault.message)) for fault in faults])
    permission = Permission(Guard(may, allow=allow), may, skips=True) if config.commits else None
    return Job(script, variables, healing, secrets, vocabulary, output, photos, permission=permission)


def _unknown_pages(script: Script, healing: HealingOptions) -> Iterator[ScenarioFault]:
    """A step's `page` is only a hint, so a map that lacks it is no fault."""
    known = healing.known_map
    for place, check in script.checks():
        if check.type == "page" and known is None:
            yield script.fault((*place, "type"), "a page assertion needs a map. Give --map DUMP.")
        elif check.type == "page" and known and known.page_named(str(check.target)) is None:
            message = f"the map has no page {check.target!r}. {suggestion(check.target, known.pages)}"
            yield script.fault((*place, "target"), message)
