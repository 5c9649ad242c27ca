"""Names the causes of failures, and groups those of a suite so that each has one line."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence

from schemas.causes import BREAKAGES, Cause, CauseGroup, CauseKind, Edit
from schemas.result import RunResult
from viewtree.text.words import without_figures

_ID_DIGITS = 6


def new_cause(
    kind: CauseKind,
    summary: str,
    *,
    words: str = "",
    instead: str = "",
    step: str = "",
    page: str = "",
    healed: bool = False,
    edits: Sequence[Edit] = (),
    unless: Sequence[Cause] = (),
) -> Cause:
    """Return a cause with its id. One control that is gone has one id, whichever step or check misses it."""
    subject = without_figures(summary) if kind in BREAKAGES else f"{words}\n{instead}"
    digest = hashlib.sha256(subject.encode("utf-8", "replace")).hexdigest()[:_ID_DIGITS]
    return Cause(
        id=f"{kind}-{digest}",
        kind=kind,
        summary=summary,
        words=words,
        instead=instead,
        step=step,
        page=page,
        healed=healed,
        edits=list(edits),
        unless=list(unless),
    )


def rewording_summary(words: str, instead: str) -> str:
    return f"“{words}” now reads “{instead}”"


def settle(runs: Sequence[RunResult]) -> None:
    """Put in the place of each doubtful cause the changes that explain it, if other runs have confirmed them all.

    A check of a title alone cannot tell a new title from a wrong page, whereas the page's own scenario can.
    """
    confirmed = {cause.id for run in runs for cause in run.causes if cause.edits}
    for run in runs:
        settled: list[Cause] = []
        for cause in run.causes:
            is_explained = cause.unless and all(change.id in confirmed for change in cause.unless)
            settled += cause.unless if is_explained else [cause]
        run.causes = settled


def grouped(runs: Sequence[RunResult]) -> list[CauseGroup]:
    """Return each cause once: what broke first, then what changed, and of each those that stop most scenarios."""
    found: defaultdict[str, list[tuple[RunResult, Cause]]] = defaultdict(list)
    for run in runs:
        for cause in run.causes:
            found[cause.id].append((run, cause))
    groups = [_group(members) for members in found.values()]
    return sorted(groups, key=lambda group: (not group.is_breakage, -group.failed))


def _group(members: list[tuple[RunResult, Cause]]) -> CauseGroup:
    first = members[0][1]
    return CauseGroup(
        id=first.id,
        kind=first.kind,
        summary=first.summary,
        pages=list(dict.fromkeys(cause.page for _, cause in members if cause.page)),
        files=list(dict.fromkeys(cause.file or run.file for run, cause in members)),
        failed=len({run.file for run, cause in members if not cause.healed}),
        acceptable=not first.is_breakage and any(cause.edits for _, cause in members),
    )
