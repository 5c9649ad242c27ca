"""Saves the results of several runs together, and reads saved results again."""

from pathlib import Path

from pydantic import ValidationError

from executor.results.causes import grouped, settle
from executor.results.junit import junit_xml
from executor.runner import new_id, save
from schemas.errors import InputError
from schemas.files import MEGABYTE, read_json, write_file, write_json
from schemas.result import JUNIT_FILE, RESULT_FILE, SUITE_FILE, RunResult, SuiteResult
from tapatlas.report import write_run_report

_MAX_BYTES = 256 * MEGABYTE


def save_suite(runs: list[RunResult], planned: int) -> SuiteResult:
    """Write the report and the one JUnit file: in a folder of their own, or for one scenario in its run's."""
    failures, not_run = sum(run.status == "fail" for run in runs), planned - len(runs)
    _settle_causes(runs)
    suite = SuiteResult(
        status="fail" if failures or not_run or not any(run.status == "ok" for run in runs) else "ok",
        total=len(runs),
        failures=failures,
        skipped=sum(run.status == "skipped" for run in runs),
        flaky=sum(run.flaky for run in runs),
        interrupted=bool(not_run),
        causes=grouped(runs),
        runs=runs,
    )
    if planned > 1:
        suite.folder = str(Path(runs[0].folder).with_name(new_id("suite")))
        write_json(Path(suite.folder, SUITE_FILE), suite.model_dump(mode="json"))
    write_file(Path(suite.folder or runs[0].folder, JUNIT_FILE), junit_xml(runs, not_run))
    write_run_report(suite)
    return suite


def _settle_causes(runs: list[RunResult]) -> None:
    """Let the runs confirm each other's doubtful causes, and save again those that this changes."""
    before = [run.causes for run in runs]
    settle(runs)
    for run, causes in zip(runs, before, strict=True):
        if run.causes != causes:
            save(run)


def read_runs(path: Path) -> list[RunResult]:
    """Return the runs of a result file, of a run's or a suite's folder, or of the latest in a folder of those."""
    file = path if path.is_file() else _result_in(path) or _latest_in(path)
    if file is None:
        raise InputError(f"{path} holds no result of a run.", "Give the folder that `tapatlas run` names at its end.")
    document = read_json(file, _MAX_BYTES)
    try:
        if isinstance(document, dict) and "runs" in document:
            return SuiteResult.model_validate(document).runs
        return [RunResult.model_validate(document)]
    except ValidationError as error:
        raise InputError(f"{file} is not the result of a run.", f"Give a {SUITE_FILE} or a {RESULT_FILE}.") from error


def _result_in(folder: Path) -> Path | None:
    return next((file for file in (folder / SUITE_FILE, folder / RESULT_FILE) if file.is_file()), None)


def _latest_in(folder: Path) -> Path | None:
    """Only a whole command's folder has a JUnit file, so a suite's own runs are passed over."""
    finished = (file for file in folder.glob(f"*/{JUNIT_FILE}") if _result_in(file.parent))
    latest = max(finished, key=lambda file: file.stat().st_mtime_ns, default=None)
    return _result_in(latest.parent) if latest else None
