"""`accept` and `run --update`: write the changes that a run has found into its scenario files."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from executor.results.causes import grouped
from executor.scripts.rewriting import rewrite
from schemas.causes import Cause, CauseGroup, Edit
from schemas.errors import InputError
from schemas.files import read_text, replace_text
from schemas.result import RunResult, SuiteResult
from schemas.text import nearest
from tapatlas.results import read_runs, save_suite
from tapatlas.running import PathName, run_suite
from testgen.writing.output import note_accepted

_MAX_ROUNDS = 6  # a change on the way to a page hides the changes on it until it has been accepted


@dataclass(frozen=True)
class AcceptedChange:
    """One cause, as it was written into one file."""

    file: Path
    id: str
    summary: str
    action: str  # changed, dropped or skipped


@dataclass
class Acceptance:
    """What `accept` did."""

    changes: list[AcceptedChange] = field(default_factory=list)
    refused: list[CauseGroup] = field(default_factory=list)  # the app broke, or a person must decide
    stale: list[AcceptedChange] = field(default_factory=list)  # the file no longer has what the run saw in it

    @property
    def files(self) -> list[Path]:
        return list(dict.fromkeys(change.file for change in self.changes))


def accept(results: str | PathLike[str] | SuiteResult, only: Sequence[str] = ()) -> Acceptance:
    """Write a finished run's changes into its scenario files. What shows that the app broke is never accepted.

    `results` is the run's folder, or the folder that holds runs, of which the latest is taken. `only` has causes' ids.
    """
    runs = results.runs if isinstance(results, SuiteResult) else read_runs(Path(results))
    groups = grouped(runs)
    _check_ids(only, groups)
    wanted: defaultdict[Path, list[Cause]] = defaultdict(list)
    for run in runs:
        for cause in run.causes:
            if cause.edits and not cause.is_breakage and (not only or cause.id in only):
                wanted[Path(run.directory, cause.file or run.file)].append(cause)
    done = Acceptance(refused=[group for group in groups if not group.acceptable and group.failed and not only])
    # Every new text is made before any is written, so that a file which cannot be edited leaves all as they were.
    texts = {file: _edited(file, causes, done) for file, causes in wanted.items()}
    for file, (old, new) in texts.items():
        if new != old:
            replace_text(file, new)
            note_accepted(file, old, new)
    return done


def update(scenarios: PathName | Iterable[PathName], **options: Any) -> tuple[SuiteResult, Acceptance]:
    """Run, accept all that can be accepted, and run those scenarios again. Return the final results."""
    latest = run_suite(scenarios, **options)
    runs, done = {run.file: run for run in latest.runs}, Acceptance()
    for _ in range(_MAX_ROUNDS):
        accepted = accept(latest)
        if not accepted.changes:
            break
        done.changes += accepted.changes
        again = [run.file for run in runs.values() if _may_differ_now(run, accepted)]
        latest = run_suite(again, **(options | {"shard": None, "last_failed": False}))
        runs |= {run.file: run for run in latest.runs}
    final = save_suite(list(runs.values()), len(runs)) if done.changes else latest
    done.refused = [group for group in final.causes if not group.acceptable and group.failed]
    return final, done


def _may_differ_now(run: RunResult, accepted: Acceptance) -> bool:
    """Return True for a run whose file has changed, or which did not pass and may have a changed set-up."""
    edited = {file.resolve() for file in accepted.files}
    has_new_setup = any(Path(run.directory, cause.file).resolve() in edited for cause in run.causes if cause.file)
    return Path(run.directory, run.file).resolve() in edited or has_new_setup or run.lacked_its_setup


def _check_ids(only: Sequence[str], groups: Sequence[CauseGroup]) -> None:
    known = {group.id: group for group in groups}
    for name in only:
        if name not in known:
            meant = nearest(name, known, at_least=0.6)
            advice = f"Did you mean {meant}?" if meant else "Copy an id from the run's summary or its report."
            raise InputError(f"The run has no cause {name}.", advice)
        if known[name].is_breakage:
            raise InputError(f"{name} cannot be accepted, since the app broke: {known[name].summary}.", "Fix the app.")
        if not known[name].acceptable:
            raise InputError(f"{name} cannot be accepted, since the page may be another.", "Edit the scenario by hand.")


def _edited(file: Path, causes: Sequence[Cause], done: Acceptance) -> tuple[str, str]:
    """Return the file's old and new text, and note each change in `done`."""
    edits = {edit.model_dump_json(): edit for cause in causes for edit in cause.edits}
    old = read_text(file)
    rewritten = rewrite(file, old, list(edits.values()))
    shown = file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file
    for cause in causes:
        change = AcceptedChange(shown, cause.id, cause.summary, _action(cause.edits))
        noted = done.changes if any(edit in rewritten.applied for edit in cause.edits) else done.stale
        if change not in noted:
            noted.append(change)
    return old, rewritten.text


def _action(edits: Sequence[Edit]) -> str:
    if any(edit.place == ["config", "skip"] for edit in edits):
        return "skipped"
    return "dropped" if all(edit.operation == "remove" for edit in edits) else "changed"
