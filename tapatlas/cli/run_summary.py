"""Runs, suites and benchmarks in lines for a person."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from schemas.result import STAGES, BenchmarkResult, FailureScreen, RunError, RunResult, StepResult, SuiteResult
from tapatlas.report import REPORT_FILE
from tapatlas.report.targets import pasteable
from tapatlas.wording import command_line, counted, reach_of

if TYPE_CHECKING:
    from tapatlas.accepting import Acceptance

_NEAREST_SHOWN = 3


def exit_status(runs: Sequence[RunResult]) -> int:
    codes = {run.error.code for run in runs if run.error}
    return 3 if codes & {"TARGET_ERROR", "SYSTEM_ERROR"} else 1 if codes or _all_skipped(runs) else 0


def _all_skipped(runs: Sequence[RunResult]) -> bool:
    return bool(runs) and all(run.status == "skipped" for run in runs)


def headline(run: RunResult) -> str:
    if run.status == "skipped":
        return f"SKIP  {run.scenario}  ({run.skip_reason})"
    facts = [counted(len(run.steps), "step"), f"{run.duration_ms / 1000:.1f} s"]
    if run.heals:
        facts.append(f"{len(run.heals)} healed")
    verdict = "FLAKY" if run.flaky else "PASS" if run.passed else "FAIL"
    return f"{verdict}  {run.scenario}  ({', '.join(facts)})"


def run_lines(run: RunResult) -> Iterator[str]:
    yield headline(run)
    if run.status == "skipped":
        return
    yield from (f"  an earlier try failed. {reason}" for reason in run.earlier_failures)
    for step in run.steps:
        yield from _step_lines(step, run)
    for assertion in run.assertions:
        if assertion.details:
            yield f"  {assertion.id} {assertion.type} failed: {assertion.details}"
            yield from _evidence_lines(run.evidence.get(assertion.id), run)
    yield from _remarks(run)
    if run.error:
        yield _error_line(run, run.error)


def _remarks(run: RunResult) -> Iterator[str]:
    yield from (f"  {heal.step} healed: {heal.note}" for heal in run.assertion_heals)
    yield from (f"  the app crashed: {crash}" for crash in run.crashes)
    yield from (f"  stopped a write that the crawl did not see: {request}" for request in run.stopped_writes)
    yield from (f"  it left the record with “{mark}” in the app" for mark in run.left_behind)


def _error_line(run: RunResult, error: RunError) -> str:
    """Return the failure's code and advice, with its cause unless an earlier line has given that."""
    said = [*run.crashes, *(s.error.likely_cause for s in run.steps if s.error), *(a.details for a in run.assertions)]
    is_said = any(error.likely_cause.removeprefix("The app crashed: ").startswith(words) for words in said if words)
    cause = "" if is_said else f"{error.message}: {error.likely_cause} "
    return f"  {error.code} in {run.file}. {cause}{error.next_step}"


def acceptance_lines(done: "Acceptance", says_refused: bool = True) -> Iterator[str]:
    """Yield what was changed and dropped in each file, and what was not accepted."""
    for file in done.files:
        yield f"{file}:"
        yield from (f"  {change.action}  {change.summary}" for change in done.changes if change.file == file)
    yield from (
        f"Not accepted, since {change.file} has changed after the run: {change.summary}" for change in done.stale
    )
    if done.refused and says_refused:
        yield "Not accepted, since the app broke or a person must decide:"
        yield from (f"  {group.id}  {group.summary}  ({reach_of(group)})" for group in done.refused)
    changes = len({change.id for change in done.changes})
    yield f"Accepted {counted(changes, 'change')} in {counted(len(done.files), 'file')}."


def acceptance_json(done: "Acceptance") -> dict[str, object]:
    changes, stale = ([{**vars(one), "file": str(one.file)} for one in part] for part in (done.changes, done.stale))
    return {"changes": changes, "stale": stale, "refused": [group.model_dump(mode="json") for group in done.refused]}


def cause_lines(suite: SuiteResult) -> Iterator[str]:
    """Yield one line for each cause, however many scenarios have it, and one for each fault that is known."""
    for heading, is_breakage in (("The app broke:", True), ("The app changed:", False)):
        if groups := [group for group in suite.causes if group.is_breakage == is_breakage]:
            yield heading
            yield from (f"  {group.id}  {group.summary}  ({reach_of(group)})" for group in groups)
    if known := dict.fromkeys(crash for run in suite.runs for crash in run.known_crashes):
        yield "Known faults that are still there:"
        yield from (f"  {crash}" for crash in known)
    if any(group.acceptable for group in suite.causes):
        folder = suite.folder or suite.runs[0].folder
        yield f"If the changes are meant, accept them: {command_line('tapatlas', 'accept', folder)}"


def suite_lines(suite: SuiteResult) -> Iterator[str]:
    if not suite.runs:
        yield "No scenario was left to run."
        return
    yield from cause_lines(suite)
    if suite.folder:
        heals = sum(len(run.heals) for run in suite.runs)
        passed = suite.total - suite.failures - suite.skipped
        skipped = f" {suite.skipped} skipped." if suite.skipped else ""
        flaky = f" {suite.flaky} flaky." if suite.flaky else ""
        yield f"{passed} of {suite.total} passed, with {counted(heals, 'heal')}.{skipped}{flaky}"
    else:
        yield f"Signature: {suite.runs[0].determinism_signature}"
    if _all_skipped(suite.runs):
        yield "Every scenario was skipped, so nothing was tested."
    yield _report_line(suite.folder or suite.runs[0].folder)


def benchmark_lines(result: BenchmarkResult) -> Iterator[str]:
    yield (
        f"{'PASS' if result.passed else 'FAIL'}  {result.scenario}: determinism {result.determinismScore:.2f} "
        f"(threshold {result.threshold:g}), {result.failures} of {counted(result.runs, 'run')} failed"
    )
    if first := result.firstDifference:
        yield f"  The runs first differ at {first.kind} {first.id}, in {first.run_id}:"
        yield f"    first run: {json.dumps(first.baseline, ensure_ascii=False)}"
        yield f"    that run:  {json.dumps(first.actual, ensure_ascii=False)}"
    yield _report_line(result.folder)


def _report_line(folder: str) -> str:
    return f"Report: {Path(folder, REPORT_FILE)}"


def _step_lines(step: StepResult, run: RunResult) -> Iterator[str]:
    if heal := step.heal:
        yield f"  {step.id} healed at stage {heal.stage} ({STAGES[heal.stage]}): {heal.note}"
        if heal.write_instead:
            yield f"      write instead: {pasteable(heal.write_instead)}"
        yield from (f"      write before it: - {pasteable(json.dumps(move))}" for move in heal.write_before)
    if "earlier step failed" in step.note:
        yield f"  {step.id} {step.command} skipped: {step.note}. With stopOnError: false it would run."
    if step.error:
        yield f"  {step.id} {step.command} failed: {step.error.likely_cause}"
        yield from (f"      {tried.stage} {tried.name}: {tried.outcome}, {tried.note}" for tried in step.attempts)
        yield from _evidence_lines(step.evidence, run)


def _evidence_lines(evidence: FailureScreen | None, run: RunResult) -> Iterator[str]:
    if evidence is None:
        return
    if near := [f"“{miss.words}” {miss.score:.2f}" for miss in evidence.candidates if miss.words][:_NEAREST_SHOWN]:
        yield f"      nearest: {', '.join(near)}"
    yield f"      screen: {Path(run.folder, evidence.screenshot or evidence.tree)}"
