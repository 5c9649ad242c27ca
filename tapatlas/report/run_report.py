"""The report of a run, a suite or a benchmark."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from executor.results.causes import grouped
from schemas.result import STAGES, BenchmarkResult, FailureScreen, Heal, NearMiss, RunResult, StepResult, SuiteResult
from tapatlas.report.marks import Mark, MarkedPicture, marked, screenshot_path
from tapatlas.report.missing_parts import MarksByScreenshot, marks_for_missing
from tapatlas.report.pictures import PictureStore
from tapatlas.report.rendering import REPORT_FILE, write_page
from tapatlas.report.targets import pasteable
from tapatlas.wording import command_line, reach_of

_WORDED = ("innerText", "ariaLabel", "labelText", "placeholder", "id")
_WORST_FIRST = ("fail", "ok", "skipped")

WrittenTarget = str | dict[str, Any] | None


def write_run_report(result: RunResult | SuiteResult | BenchmarkResult, runs: Sequence[RunResult] = ()) -> Path:
    """Write `report.html` in the result's folder, and return its path.

    A benchmark does not hold its runs, so give them as `runs`. One of each signature is shown step by step.
    """
    benchmark = result if isinstance(result, BenchmarkResult) else None
    if not isinstance(result, BenchmarkResult):
        runs = result.runs if isinstance(result, SuiteResult) else [result]
    first_of = {run.determinism_signature: run for run in reversed(runs)}
    shown = [run for run in runs if not benchmark or first_of[run.determinism_signature] is run]
    shown.sort(key=lambda run: (_WORST_FIRST.index(run.status), not run.heals))
    missing = marks_for_missing(shown)
    own = (path for run in shown for name in _screenshots(run) if (path := screenshot_path(run.folder, name)))
    store = PictureStore([*own, *(path for marks in missing.values() for path in marks)])
    all_skipped = all(run.status == "skipped" for run in runs)
    return write_page(
        Path(result.folder or runs[0].folder, REPORT_FILE),
        "run",
        status="skipped" if all_skipped else "ok" if result.passed else "fail",
        interrupted=isinstance(result, SuiteResult) and result.interrupted,
        benchmark=benchmark,
        runs=runs,
        shown=shown,
        store=store,
        pictures=_RunPictures(store, missing),
        causes=[] if benchmark else grouped(runs),
        accept_command=partial(_accept_command, result.folder or runs[0].folder),
        reach_of=reach_of,
        stages=STAGES,
        subject=_subject,
        target_of=_target_of,
        heal_target=_heal_target,
        words_of=_words_of,
        written=_written,
        pasteable=pasteable,
    )


def _accept_command(folder: str, *ids: str) -> str:
    return command_line("tapatlas", "accept", folder, *(["--only", *ids] if ids else []))


class _RunPictures:
    """Gives the template each screenshot of a run, with its marks."""

    def __init__(self, store: PictureStore, missing: Mapping[tuple[str, str], MarksByScreenshot]) -> None:
        self._store, self._missing = store, missing

    def of_step(self, run: RunResult, step: StepResult) -> MarkedPicture | None:
        tone = "bad" if step.error else "warn" if step.heal else "accent"
        marks = [Mark(step.hit.box, tone, step.hit.words)] if step.hit else []
        return marked(self._store, screenshot_path(run.folder, step.screenshot), marks)

    def of_end(self, run: RunResult) -> MarkedPicture | None:
        return marked(self._store, screenshot_path(run.folder, run.last_screenshot))

    def of_evidence(self, run: RunResult, evidence: FailureScreen, nearest: Sequence[NearMiss]) -> MarkedPicture | None:
        marks = [Mark(near.box, "plain", near.words) for near in nearest]
        return marked(self._store, screenshot_path(run.folder, evidence.screenshot), marks)

    def of_crawl(self, run: RunResult, check: str) -> list[MarkedPicture]:
        """Return the crawl's screenshots, marked with the parts that the assertion `check` did not find."""
        screenshots = self._missing.get((run.run_id, check), {})
        return [picture for path, marks in screenshots.items() if (picture := marked(self._store, path, marks))]


def _screenshots(run: RunResult) -> Iterator[str | None]:
    yield run.last_screenshot
    yield from (step.screenshot for step in run.steps)
    for evidence in (*(step.evidence for step in run.steps), *run.evidence.values()):
        if evidence:
            yield evidence.screenshot


def _target_of(step: StepResult) -> WrittenTarget:
    """Return what a step looked for. Results of release 0.1 have it only in the details of a step that passed."""
    return step.target or (step.details.get("args") or {}).get("target")


def _heal_target(run: RunResult, heal: Heal) -> WrittenTarget:
    return heal.target or next((_target_of(step) for step in run.steps if step.id == heal.step), None)


def _words_of(target: WrittenTarget) -> str:
    """Return a few words that name a target."""
    if not isinstance(target, dict):
        return target or ""
    return "any item" if "anyItem" in target else next((str(target[field]) for field in _WORDED if field in target), "")


def _subject(step: StepResult) -> str:
    """Return a few words for what the step acted on, or else looked for."""
    if step.hit and step.hit.words:
        return step.hit.words
    if target := _target_of(step):
        return _words_of(target)
    return ", ".join(f"{name}: {value}" for name, value in (step.details.get("args") or {}).items() if name != "path")


def _written(value: Any) -> str:
    """Return a target or a step's details on one line."""
    plain = value.model_dump(mode="json", exclude_none=True) if isinstance(value, BaseModel) else value
    return plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False)
