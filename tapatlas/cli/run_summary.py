"""Runs, suites and benchmarks in lines for a person."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from schemas.result import STAGES, BenchmarkResult, FailureScreen, RunResult, StepResult, SuiteResult
from tapatlas.cli.terminal import command_line
from tapatlas.report import REPORT_FILE
from tapatlas.report.targets import pasteable
from tapatlas.wording import counted, reach_of

_NEAREST_SHOWN = 3


def exit_status(runs: Sequence[RunResult]) -> int:
    codes = {run.error.code for run in runs if run.error}
    return 3 if codes & {"TARGET_ERROR", "SYSTEM_ERROR"} else 1 if codes or _all_skipped(runs) else 0


def _all_skipped(runs: Sequence[RunResult]) -> bool:
    return all(run.status == "skipped" for run in runs)


def headline(run: RunResult) -> str:
    if run.status == "skipped":
        return f"SKIP  {run.scenario}  ({run.skip_reason})"
    facts = [counted(len(run.steps), "step"), f"{run.duration_ms / 1000:.1f} s"]
    if run.heals:
        facts.append(f"{len(run.heals)} healed")
    return f"{'PASS' if run.passed else 'FAIL'}  {run.scenario}  ({', '.join(facts)})"


def run_lines(run: RunResult) -> Iterator[str]:
    yield headline(run)
    if run.status == "skipped":
        return
    for step in run.steps:
        yield from _step_lines(step, run)
    for assertion in run.assertions:
        if assertion.details:
            yield f"  {assertion.id} {assertion.type} failed: {assertion.details}"
            yield from _evidence_lines(run.evidence.get(assertion.id), run)
    yield from (f"  {heal.step} healed: {heal.note}" for heal in run.assertion_heals)
    yield from (f"  the app crashed: {crash}" for crash in run.crashes)
    yield from (f"  stopped a write that the crawl did not see: {request}" for request in run.stopped_writes)
    if error := run.error:
        said = [
            *run.crashes,
            *(s.error.likely_cause for s in run.steps if s.error),
            *(a.details for a in run.assertions),
        ]
        is_said = any(error.likely_cause.removeprefix("The app crashed: ").startswith(words) for words in said if words)
        cause = "" if is_said else f"{error.message}: {error.likely_cause} "
        yield f"  {error.code} in {run.file}. {cause}{error.next_step}"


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
    yield from cause_lines(suite)
    if suite.folder:
        heals = sum(len(run.heals) for run in suite.runs)
        passed = suite.total - suite.failures - suite.skipped
        skipped = f" {suite.skipped} skipped." if suite.skipped else ""
        yield f"{passed} of {suite.total} passed, with {counted(heals, 'heal')}.{skipped}"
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
    if step.note:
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
