"""A scenario with all that it needs to run, checked before the first tap."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from executor.context import HealingOptions
from executor.leftovers import Leftovers
from executor.scripts.faults import InvalidScenario, ScenarioFault, suggestion
from executor.scripts.loading import Script, malformed
from executor.scripts.variables import Variables
from executor.steps.permission import Permission
from navigation.secrets import Secrets, environment_secrets
from schemas.config import Permits, Rule, read_may
from schemas.scenario import RunFileStep
from viewtree.safety.guard import Guard
from viewtree.text.marks import new_mark
from viewtree.text.vocabulary import Vocabulary, builtin

_INHERITED = {"stopWrites", "knownCrashes", "knownWrites", "knownDialogs", "dismissDialogs"}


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
    included: Mapping[str, "Job"] = field(default_factory=dict)  # what each `runFile` step runs, by the step's id
    retries: int = 0
    leftovers: Leftovers | None = None
    leftover_mark: str = ""  # only the clean-up is run, for the record that an earlier run made with this mark


def included_job(job: Job, step_id: str, step: RunFileStep) -> Job:
    """Return what a `runFile` step runs, with this job's mark, and its rules wherever the other file sets none."""
    included, given = job.included[step_id], job.variables.real(step).args.variables
    scenario = included.script.scenario
    inherited = job.script.scenario.config.model_dump(include=_INHERITED - scenario.config.model_fields_set)
    scenario = scenario.model_copy(update={"config": scenario.config.model_copy(update=inherited)})
    return replace(
        included,
        script=replace(included.script, scenario=scenario),
        variables=included.variables.marked(job.variables.run_mark or new_mark(), given),
        permission=included.permission or job.permission,
    )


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
    may: str | Sequence[str] = "open",
    allow: Sequence[Rule | str] = (),
) -> Job:
    """Raises `InvalidScenario` for whatever can be known to be wrong now. The script's secrets join `secrets`."""
    vocabulary = healing.known_map.vocabulary if healing.known_map else vocabulary or builtin()
    variables, secrets = Variables(script, inputs, environment, vocabulary), secrets or Secrets()
    given = {name: value for name, value in inputs.items() if value.removeprefix("env:") in environment}
    for value in (*variables.secret_values, *environment_secrets(given, environment)):
        secrets.add(value)
    job = Job(script, variables, healing, secrets, vocabulary, output, photos)
    permits, config = read_may(may), script.scenario.config
    if reason := _skip_reason(script, permits):
        return replace(job, skip_reason=reason)
    if faults := variables.missing or _faults_once_filled(script, variables, healing):
        raise InvalidScenario([replace(fault, message=secrets.mask(fault.message)) for fault in faults])
    included = {}
    for _, step in script.all_steps():
        if isinstance(step, RunFileStep):
            values = {**inputs, **dict.fromkeys(step.args.variables, "given at run time")}
            other = script.included[step.args.file]
            included[step.id or ""] = prepare(
                other,
                values,
                environment,
                healing,
                output,
                photos,
                may=may,
                allow=allow,
                secrets=secrets,
                vocabulary=vocabulary,
            )
    permission = Permission(Guard(permits.level, allow=allow), permits.level, skips=True) if config.commits else None
    return replace(job, permission=permission, included=included)


def _skip_reason(script: Script, permits: Permits) -> str:
    """Return why the scenario is not to be run, or a file that it runs. Empty if it is."""
    config = script.scenario.config
    if config.skip:
        return config.skip
    if config.commits and permits.level != "destroy":
        return f"It commits: {config.commits}. Give --may destroy to run it."
    if config.creates and not permits.create:
        return f"It creates a record: {config.creates}. Give --may create to run it."
    return next(filter(None, (_skip_reason(other, permits) for other in script.included.values())), "")


def _faults_once_filled(script: Script, variables: Variables, healing: HealingOptions) -> list[ScenarioFault]:
    parts = {name: variables.real(getattr(script, name)) for name in ("steps", "assertions", "controls", "clean_up")}
    filled = replace(script, **parts)
    return [*malformed(filled, filled=True), *_unknown_pages(filled, healing)]


def _unknown_pages(script: Script, healing: HealingOptions) -> Iterator[ScenarioFault]:
    """A step's `page` is only a hint, so a map that lacks it is no fault."""
    known = healing.known_map
    for place, check in script.checks():
        if check.type == "page" and known is None:
            yield script.fault((*place, "type"), "a page assertion needs a map. Give --map DUMP.")
        elif check.type == "page" and known and known.page_named(str(check.target)) is None:
            message = f"the map has no page {check.target!r}. {suggestion(check.target, known.pages)}"
            yield script.fault((*place, "target"), message)
