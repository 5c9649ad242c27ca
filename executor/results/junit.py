"""JUnit XML: one test case for each scenario."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from lxml import etree

from schemas.result import RunResult
from schemas.text import xml_safe

_VERDICTS = ("ACTION_ERROR", "ASSERTION_ERROR")  # the app failed the test; any other code is an error in running it


def junit_xml(runs: Sequence[RunResult], not_run: int = 0) -> bytes:
    """Return the file for these runs. `not_run` scenarios make one more case, an error, so that a part never passes."""
    codes = [run.error.code for run in runs if run.error]
    if not_run:
        codes.append("INTERRUPTED")
    failures, skipped = sum(code in _VERDICTS for code in codes), sum(run.status == "skipped" for run in runs)
    totals = {
        "tests": len(runs) + bool(not_run),
        "failures": failures,
        "errors": len(codes) - failures,
        "skipped": skipped,
    }
    seconds = sum(run.duration_ms for run in runs) / 1000
    root = etree.Element("testsuites")
    suite = _element(root, "testsuite", "", name="tapatlas", time=seconds, timestamp=runs[0].started_at[:19], **totals)
    for run, name in zip(runs, _names(runs), strict=True):
        case = _element(
            suite, "testcase", name=name, classname=PurePath(run.file).stem, file=run.file, time=run.duration_ms / 1000
        )
        for reason in run.earlier_failures:  # as Maven's Surefire writes them, which CI servers read
            _element(case, "flakyFailure" if run.flaky else "rerunFailure", message=reason, type="RETRIED")
        if error := run.error:
            # GitLab shows only the body, and Jenkins's list only the message, so both have all of it.
            message, tag = f"{error.message}: {error.likely_cause}", "failure" if error.code in _VERDICTS else "error"
            _element(case, tag, f"{message}\n{error.next_step}", type=error.code, message=message)
        elif run.status == "skipped":
            _element(case, "skipped", message=run.skip_reason)
        _element(case, "system-out", "\n".join(_log(run)))
    if not_run:
        message = f"The run was cut short, and {not_run} more did not finish."
        case = _element(suite, "testcase", name="the rest of the suite", classname="tapatlas")
        _element(case, "error", message, type="INTERRUPTED", message=message)
    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)


def _names(runs: Sequence[RunResult]) -> Iterator[str]:
    """Yield a name for each run. GitLab keeps only the first of several cases with one name, so those are numbered."""
    counts, seen = Counter((PurePath(run.file).stem, run.scenario) for run in runs), Counter[object]()
    for run in runs:
        key = PurePath(run.file).stem, run.scenario
        seen[key] += 1
        yield f"{run.scenario} ({seen[key]} of {counts[key]})" if counts[key] > 1 else run.scenario


def _log(run: RunResult) -> Iterator[str]:
    for step in run.steps:
        note = step.error.likely_cause if step.error else f"healed: {step.heal.note}" if step.heal else step.note
        yield f"{step.id} {step.command} {step.status} {note}".rstrip()
    for assertion in run.assertions:
        yield f"{assertion.id} {assertion.type} {assertion.status} {assertion.details}".rstrip()
    yield from (f"{heal.step} healed: {heal.note}" for heal in run.assertion_heals)
    yield from (f"known fault: {crash}" for crash in run.known_crashes)
    yield from (f"stopped write: {request}" for request in run.stopped_writes)
    yield f"files: {run.folder}"


def _element(parent: etree._Element, tag: str, body: str = "", **attributes: object) -> etree._Element:
    element = etree.SubElement(
        parent, tag, {name: xml_safe(str(value), "\ufffd") for name, value in attributes.items()}
    )
    element.text = xml_safe(body, "\ufffd") or None
    return element
