"""Runs one scenario to its verdict: each try with a fresh mark, and again if it fails and may safely be repeated."""

import contextlib
import threading
from collections.abc import Callable
from dataclasses import replace

from executor.job import Job
from executor.leftovers import Leftover
from executor.runner import ScenarioRun
from navigation.session import DeviceSession
from schemas.errors import DeviceError
from schemas.result import RunResult
from viewtree.text.marks import new_mark

_MAX_OTHER_ROWS = 3


class Tries:
    """`latest` is the run whose result `play` has returned."""

    def __init__(
        self, job: Job, session: DeviceSession, cancel: threading.Event, start_app: Callable[[], object] | None = None
    ) -> None:
        self._job, self._session, self._cancel, self._start_app = job, session, cancel, start_app
        self.latest: ScenarioRun

    def play(self) -> RunResult:
        """Return the result of the last try, with the reasons of those that failed before it."""
        failures: list[str] = []
        result = self._on_some_row()
        while result.error and len(failures) < self._job.retries and self._may_repeat(result):
            failures.append(f"{result.error.message}: {result.error.likely_cause}")
            result = self._on_some_row()
        return result.model_copy(update={"earlier_failures": failures})

    def _may_repeat(self, result: RunResult) -> bool:
        """What has committed is repeated only if its clean-up has removed all that it made."""
        if result.error and result.error.code == DeviceError.code:
            return False
        return not self.latest.has_committed or (bool(self._job.script.clean_up) and not result.left_behind)

    def _on_some_row(self) -> RunResult:
        """Where the way goes through any item of a list, an item that lacks the next control is passed over."""
        first = result = self._once(frozenset())
        run, passed_over = self.latest, frozenset[str]()
        while (
            (row := self.latest.row_that_led_nowhere) and row not in passed_over and len(passed_over) < _MAX_OTHER_ROWS
        ):
            passed_over |= {row}
            result = self._once(passed_over)
        if result.error:
            self.latest = run
        return first if result.error else result

    def _once(self, passed_over: frozenset[str]) -> RunResult:
        job = self._job
        mark = job.leftover_mark or new_mark()
        job = replace(job, variables=job.variables.marked(mark))
        self.latest = ScenarioRun(job, self._session, self._cancel, self._start_app, passed_over=passed_over)
        leftovers = job.leftovers if job.script.clean_up and job.variables.uses_mark else None
        note = Leftover(mark=mark, file=str(job.script.file.resolve()), app=self._session.device.package)
        with leftovers.noting(note) if leftovers else contextlib.nullcontext():
            result = self.latest.play()
            if leftovers and self.latest.clean_up.is_done:
                leftovers.strike(mark)
        return result
