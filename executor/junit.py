"""JUnit XML: one test case for each scenario."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from lxml import etree

from schemas.result import RunResult

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_VERDICTS = ("ACTION_ERROR", "ASSERTION_ERROR")  # the app failed the test; any other code is an error in running it


def junit_xml(runs: Sequence[RunResult]) -> bytes:
    codes = [run.error.code for run in runs if run.error]
    failures = sum(code in _VERDICTS for code in codes)
    totals = {"tests": len(runs), "failures": failures, "errors": len(codes) - failures, "skipped": 0}
    seconds = sum(run.duration_ms for run in runs) / 1000
    root = etree.Element("testsuites")
    suite = _element(root, "testsuite", name="tapatlas", time=seconds, timestamp=runs[0].started_at[:19], **totals)
    for run in runs:
        name = PurePath(run.file).stem
        case = _element(
            suite, "testcase", name=run.scenario, classname=name, file=run.file, time=run.duration_ms / 1000
        )
        if error := run.error:
            tag = "failure" if error.code in _VERDICTS else "error"
            element = _element(case, tag, type=error.code, message=f"{error.message}: {error.likely_cause}")
            element.text = _NOT_XML.sub("\ufffd", f"{error.likely_cause}\n{error.next_step}")
        _element(case, "system-out").text = _NOT_XML.sub("\ufffd", "\n".join(_log(run)))
    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)


def _log(run: RunResult) -> Iterator[str]:
    for step in run.steps:
        note = step.error.likely_cause if step.error else f"healed: {step.heal.note}" if step.heal else ""
        yield f"{step.id} {step.command} {step.status} {note}".rstrip()
    for assertion in run.assertions:
        yield f"{assertion.id} {assertion.type} {assertion.status} {assertion.details}".rstrip()
    yield f"files: {run.folder}"


def _element(parent: etree._Element, tag: str, **attributes: object) -> etree._Element:
    return etree.SubElement(
        parent, tag, {name: _NOT_XML.sub("\ufffd", str(value)) for name, value in attributes.items()}
    )
