"""Decides what a scenario must do differently, given a run of it that failed on the app that it was made from."""

from schemas.proof import Proof, ScenarioProof
from schemas.result import MissingPart, RunResult, StepResult
from testgen.formats import native
from testgen.plan import OpenLink, Plan, Tap

_LOST = ("wrong_page", "error_page")


def mend(proof: Proof, plan: Plan, result: RunResult) -> None:
    """Note in the proof what is to change. If the run shows nothing that could be changed, the scenario is skipped."""
    own = proof.scenarios.setdefault(plan.subject, ScenarioProof())
    before = own.model_copy(deep=True)
    reason = result.error.likely_cause if result.error else ""
    way = native.command_owners(plan)
    failed = next((place for place, step in enumerate(result.steps[: len(way)]) if step.status == "fail"), None)
    only_crashed = result.crashes and not any(step.status == "fail" for step in result.steps)
    culprits: list[object] = []  # the first of these steps that belongs to a flow is to blame
    if plan.journey and not only_crashed:  # a crash that stopped no step is a finding, as in any other scenario
        # A journey that checked less would pass on an app that stores less, so only its ways are replaced.
        if failed is not None and isinstance(way[failed], Tap | OpenLink):
            culprits = way[failed:]
    elif result.crashes:
        own.known_crashes = _joined(own.known_crashes, result.crashes)
    elif failed is not None:
        culprits = way[failed:]
    elif _ended_elsewhere(plan, result):
        culprits = way[::-1]
    else:
        _drop_checks(own, plan, result)
        _drop_controls(own, plan, result.steps[len(way) :], result)
    # Another scenario may have met the flow first. This one still gets another route.
    if flow := next((step.flow for step in culprits if isinstance(step, Tap | OpenLink) and step.flow), ""):
        proof.failed_flows.setdefault(flow, reason)
    elif own == before:
        give_up(proof, plan.subject, result)


def give_up(proof: Proof, subject: str, result: RunResult) -> None:
    reason = result.error.likely_cause if result.error else result.skip_reason
    proof.scenarios.setdefault(subject, ScenarioProof()).skip = f"It failed on the app that it was made from. {reason}"


def note_writes(proof: Proof, plan: Plan, result: RunResult) -> None:
    """Note the stopped writes of a run as expected, since the app is the one that was crawled."""
    if result.stopped_writes:
        own = proof.scenarios.setdefault(plan.subject, ScenarioProof())
        own.known_writes = _joined(own.known_writes, result.stopped_writes)


def _joined(old: list[str], new: list[str]) -> list[str]:
    return list(dict.fromkeys([*old, *new]))


def _ended_elsewhere(plan: Plan, result: RunResult) -> bool:
    """Return True if the steps ended on another page. Where they are only a launch, the checks are what is wrong."""
    has_way = any(isinstance(step, Tap | OpenLink) and step.flow for step in plan.steps)
    return has_way and any(cause.kind in _LOST and cause.step.startswith("a") for cause in result.causes)


def _drop_checks(own: ScenarioProof, plan: Plan, result: RunResult) -> None:
    failed = [check for check in result.assertions if check.status == "failed" and check.id.startswith("a")]
    own.loose |= any(check.type != "content" for check in failed)
    missing = [part for part in result.missing if part.check.startswith("a")]
    own.dropped_parts = _joined(own.dropped_parts, [_key_of(part, plan) for part in missing])


def _key_of(missing: MissingPart, plan: Plan) -> str:
    return native.content_block(plan)[missing.kind][missing.index].key


def _drop_controls(own: ScenarioProof, plan: Plan, records: list[StepResult], result: RunResult) -> None:
    failed_checks = {check.id.partition(".")[0] for check in result.assertions if check.status == "failed"}
    for check, record in zip(plan.controls, records, strict=True):
        if record.status == "fail":
            own.dropped_controls = _joined(own.dropped_controls, [check.key])
        elif record.id in failed_checks:
            own.dropped_results = _joined(own.dropped_results, [check.key])
