"""The report of a run, a suite or a benchmark."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from schemas.result import STAGES, BenchmarkResult, Evidence, RunResult, StepResult, SuiteResult
from tapatlas.report.pictures import Gallery
from tapatlas.report.rendering import REPORT_FILE, write_page
from tapatlas.report.shots import Mark, Shot, screenshot_path, shot

_NEAREST_SHOWN = 3
_WORDED = ("innerText", "ariaLabel", "labelText", "placeholder", "id")


def write_run_report(result: RunResult | SuiteResult | BenchmarkResult, runs: Sequence[RunResult] = ()) -> Path:
    """Writes `report.html` in the result's folder, and returns its path.

    A benchmark does not hold its runs, so give them as `runs`. One of each signature is shown step by step.
    """
    benchmark = result if isinstance(result, BenchmarkResult) else None
    if not isinstance(result, BenchmarkResult):
        runs = result.runs if isinstance(result, SuiteResult) else [result]
    first_of = {run.determinism_signature: run for run in reversed(runs)}
    shown = [run for run in runs if not benchmark or first_of[run.determinism_signature] is run]
    shown.sort(key=lambda run: (run.passed, not run.heals))
    gallery = Gallery(
        path for run in shown for name in _screenshots(run) if (path := screenshot_path(run.folder, name))
    )
    return write_page(
        Path(result.folder or runs[0].folder, REPORT_FILE),
        "run",
        passed=result.passed,
        benchmark=benchmark,
        runs=runs,
        shown=shown,
        gallery=gallery,
        shots=_Shots(gallery),
        stages=STAGES,
        subject=_subject,
        written=_written,
    )


class _Shots:
    def __init__(self, gallery: Gallery) -> None:
        self._gallery = gallery

    def of_step(self, run: RunResult, step: StepResult) -> Shot | None:
        tone = "bad" if step.error else "warn" if step.heal else "accent"
        marks = [Mark(step.hit.box, tone, step.hit.words)] if step.hit else []
        return shot(self._gallery, screenshot_path(run.folder, step.screenshot), marks)

    def of_end(self, run: RunResult) -> Shot | None:
        return shot(self._gallery, screenshot_path(run.folder, run.last_screenshot))

    def of_evidence(self, run: RunResult, evidence: Evidence) -> Shot | None:
        marks = [Mark(near.box, "plain", near.words) for near in evidence.candidates[:_NEAREST_SHOWN]]
        return shot(self._gallery, screenshot_path(run.folder, evidence.screenshot), marks)


def _screenshots(run: RunResult) -> Iterator[str | None]:
    yield run.last_screenshot
    yield from (step.screenshot for step in run.steps)
    for evidence in (*(step.evidence for step in run.steps), *run.evidence.values()):
        if evidence:
            yield evidence.screenshot


def _subject(step: StepResult) -> str:
    """A few words for what the step acted on."""
    if step.hit and step.hit.words:
        return step.hit.words
    arguments = step.details.get("args") or {}
    target = arguments.get("target")
    if isinstance(target, dict):
        return next((str(target[field]) for field in _WORDED if field in target), "")
    return target or ", ".join(f"{name}: {value}" for name, value in arguments.items() if name != "path")


def _written(value: Any) -> str:
    """A target, a selector or a step's details, as a scenario can hold it."""
    plain = value.model_dump(mode="json", exclude_none=True) if isinstance(value, BaseModel) else value
    return plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False)
