"""A run's signature, and how well several runs agree."""

import hashlib
import json
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, Literal

from schemas.result import AssertionResult, BenchmarkResult, Divergence, RunResult, StepResult


def signature(platform: str, steps: Sequence[StepResult], assertions: Sequence[AssertionResult]) -> str:
    payload = {
        "platform": platform,
        "steps": [_hashed(step) for step in steps],
        "assertions": [assertion.model_dump() for assertion in assertions],
    }
    text = json.dumps(payload, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()


def judge(runs: Sequence[RunResult], threshold: float) -> BenchmarkResult:
    signatures = [run.determinism_signature for run in runs]
    score = round(signatures.count(signatures[0]) / len(signatures) * 100, 2)
    failures = sum(not run.passed for run in runs)
    differences = filter(None, (_divergence(runs[0], run) for run in runs[1:]))
    earliest = min(differences, key=lambda pair: pair[0], default=None)
    return BenchmarkResult(
        scenario=runs[0].scenario,
        runs=len(runs),
        threshold=threshold,
        determinismScore=score,
        passed=score >= threshold and failures == 0,
        failures=failures,
        runIds=[run.run_id for run in runs],
        signatures=signatures,
        firstDifference=earliest[1] if earliest else None,
    )


def _hashed(step: StepResult) -> dict[str, Any]:
    details = dict(step.details)
    if "args" in details:
        details["args"] = {name: value for name, value in details["args"].items() if name != "path"}
    return {"id": step.id, "command": step.command, "status": step.status, "details": details}


def _parts(run: RunResult) -> list[tuple[Literal["step", "assertion"], dict[str, Any]]]:
    return [*(("step", _hashed(step)) for step in run.steps), *(("assertion", a.model_dump()) for a in run.assertions)]


def _divergence(baseline: RunResult, run: RunResult) -> tuple[int, Divergence] | None:
    for place, (was, now) in enumerate(zip_longest(_parts(baseline), _parts(run))):
        if was != now:
            kind, part = was or now
            parts = {"baseline": was and was[1], "actual": now and now[1]}
            return place, Divergence(run_id=run.run_id, kind=kind, id=part["id"], **parts)
    return None
