"""Runs one scenario on one device, from the launch to the saved result."""

import threading
import uuid
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from executor.context import RunContext
from executor.job import Job
from executor.results.artifacts import Capture, RunFolder, capture, display_size
from executor.results.determinism import signature
from executor.scripts.loading import SCREEN_CHECKS, target_of
from executor.scripts.masking import masked
from executor.search.located import StepFailure, Target, as_written, nearest
from executor.steps.assertions import CheckOutcome, evaluate
from executor.steps.returning import return_to
from executor.steps.step import InputWithheld, StepExecutor
from executor.verdict import CRASH_ADVICE, absence_of_app, verdict
from navigation.interruptions import wait_for_owner
from navigation.session import DeviceSession
from navigation.snapshot import Snapshot
from schemas.errors import DeviceError, InputError
from schemas.files import write_json
from schemas.journal import Effect
from schemas.result import RESULT_FILE, AssertionResult, FailureScreen, RunError, RunResult, StepResult
from schemas.scenario import AssertStep, CaptureStep, Check, ControlTest, LaunchStep, Step
from viewtree.safety.interruptions import system_dialog
from viewtree.screen.screen import Screen


def new_id(kind: str) -> str:
    """Return a folder name that sorts by time."""
    return f"{kind}_{datetime.now(UTC):%Y%m%d-%H%M%S}_{uuid.uuid4().hex[:6]}"


def run_job(job: Job, session: DeviceSession, cancel: threading.Event | None = None) -> RunResult:
    """Run a scenario and save its result. A fault of the device ends the run with `TARGET_ERROR`; it is not raised."""
    return save(ScenarioRun(job, session, cancel).play())


def save(result: RunResult) -> RunResult:
    if result.folder:
        write_json(Path(result.folder, RESULT_FILE), result.model_dump(mode="json"))
    return result


class ScenarioRun:
    """One run: the steps, the assertions, the control tests, and then a last look at whether the app is alive.

    `start_app` takes the place of each launch.
    """

    def __init__(
        self,
        job: Job,
        session: DeviceSession,
        cancel: threading.Event | None = None,
        start_app: Callable[[], object] | None = None,
    ) -> None:
        self._job, self._script, self._session, self._cancel = job, job.script, session, cancel or threading.Event()
        self._config, self._id = job.script.scenario.config, new_id("run")
        self._folder = RunFolder(job.output / self._id if job.output else None, job.secrets)
        self._context = RunContext(session, self._config, job.healing, job.secrets, start_app or session.launch)
        self._started, self._start = _timestamp(), self._context.clock.now()
        steps = [*job.script.steps, *(test.as_step() for test in job.script.controls)]
        self._records = [self._record_for(step) for step in steps]
        self._assertions: list[AssertionResult] = []
        self._outcomes: list[CheckOutcome] = []
        self._evidence: dict[str, FailureScreen] = {}
        self._taps: dict[int, Snapshot] = {}  # the screen on which each tap step was taken
        self._may_leave = False
        self.failed_on: Screen | None = None  # what showed when the first step or assertion that failed began

    @property
    def has_committed(self) -> bool:
        return self._context.has_committed

    def play(self) -> RunResult:
        """Return the result, masked but not yet saved."""
        context, last_screenshot, size = self._context, None, None
        try:
            self._session.watcher.read(lambda: self._session.device.take_crashes(True))  # those of earlier runs
            self._session.watcher.read(self._session.device.keep_stored)
            self._play()
            error = verdict(self._records, self._assertions, *self._last_look())
            size = display_size(context.snapshot.screen)
            if (self._job.photos or error) and self._folder.path:
                last_screenshot = self._folder.photograph("end", self._session)
            context.undo_storage()
        except DeviceError as fault:
            error = _error(fault.code, "The device could not be used", fault.cause, fault.next_step)
        return self.result(error, screen_size=size, last_screenshot=last_screenshot)

    def result(self, error: RunError | None, **more: object) -> RunResult:
        """Return the result so far. Before `play`, that is one in which every step is skipped."""
        device, context, known = self._session.device, self._context, self._job.healing.known_map
        steps, assertions = masked(self._records, context.secrets), masked(self._assertions, context.secrets)
        pairs = zip(self._script.steps, self._records, strict=False)
        result = RunResult(
            run_id=self._id,
            scenario=self._script.scenario.meta.name,
            file=str(self._script.file),
            app=device.package,
            platform=device.platform,
            device=device.serial,
            started_at=self._started,
            ended_at=_timestamp(),
            duration_ms=_ms(context.clock.now() - self._start),
            status="fail" if error else "ok",
            steps=self._records,
            assertions=self._assertions,
            artifacts=[r.details["args"]["path"] for s, r in pairs if isinstance(s, CaptureStep) and r.details],
            determinism_signature=signature(device.platform, steps, assertions),
            seed=self._config.seed,
            error=error,
            folder=str(self._folder.path or ""),
            evidence=self._evidence,
            dismissed=context.dismissed,
            crashes=context.crashes,
            assertion_heals=[heal for outcome in self._outcomes for heal in outcome.heals],
            missing=[part for outcome in self._outcomes for part in outcome.missing],
            map=known.dump if known else "",
        )
        return masked(result.model_copy(update=more), context.secrets)

    def _record_for(self, step: Step) -> StepResult:
        target = target_of(self._job.variables.shown(step))
        return StepResult(
            id=step.id or "", command=step.command, status="skipped", target=target and as_written(target)
        )

    def _play(self) -> None:
        self._launch_unless_first_step()
        failed, stops = False, self._config.stopOnError
        for place, (step, record) in enumerate(zip(self._script.steps, self._records, strict=False)):
            # After a failure the app may be on any page, so what is not known to be harmless is not sent.
            if seen := self._step(step, record, ("changes", "commits", "unknown") if failed and stops is None else ()):
                self._taps[place] = seen
            failed |= record.status == "fail"
            if failed and stops:
                break
        arrival = self._context.snapshot
        for assertion in self._script.assertions:
            self._assertion(assertion.id or "", assertion, 0 if failed and stops else self._context.patience)
        if not failed:
            self._test_controls(arrival)

    def _launch_unless_first_step(self) -> None:
        if not isinstance(self._script.steps[0], LaunchStep):
            self._context.launch()
            self._confirm_launch()

    def _confirm_launch(self) -> None:
        def started() -> bool:
            snapshot = self._context.snapshot
            return bool(snapshot.screen.nodes or snapshot.unreadable or self._context.interruption(snapshot))

        if not started() and wait_for_owner(self._session):
            self._context.launch()
        if not started() and not self._context.has_crashed() and not system_dialog(self._context.snapshot.screen):
            raise DeviceError(
                f"{self._session.device.package} did not come to the front.", "Start it by hand to see what stops it."
            )

    def _step(
        self, step: Step, record: StepResult, refused: tuple[Effect, ...] = (), anywhere: bool = False
    ) -> Snapshot | None:
        """Run one step into its record. Return the screen that it tapped on, if it did."""
        if self._cancel.is_set():
            raise KeyboardInterrupt
        context, job, limit = self._context, self._job, self._config.timeoutMs
        executor = StepExecutor(
            context,
            job.variables,
            self._folder,
            step,
            record,
            photos=job.photos,
            refused=refused,
            forbidden=job.refused,
            anywhere=anywhere,
        )
        start, before = context.clock.now(), None if isinstance(step, LaunchStep) else self._session.snapshot.screen
        record.status = "fail"
        try:
            try:
                arguments = executor.perform()
                if isinstance(step, LaunchStep):
                    self._confirm_launch()
            finally:
                record.duration_ms = _ms(context.clock.now() - start)
                record.settle_ms = _ms(context.clock.now() - executor.sent_at) if executor.sent_at is not None else 0
                self._outcomes.append(executor.outcome)
                self._may_leave = self._may_leave if executor.sent_at is None else step.expect == "noCrash"
            if limit and (took := record.duration_ms - record.settle_ms) > limit:
                raise StepFailure(f"Expected it within {limit} ms, but it took {took}.", "Raise config.timeoutMs.")
        except InputWithheld as withheld:
            if anywhere:
                self._fail(record, StepFailure(f"{withheld} commits, so it was not tapped.", "Make it a step."), None)
            else:
                record.status, record.note = "skipped", f"{withheld} may change something, and an earlier step failed"
        except StepFailure as failure:
            self.failed_on = self.failed_on or before
            self._fail(record, failure, target_of(executor.step))
        except InputError as error:
            self._fail(record, StepFailure(error.cause, error.next_step), None)
        except DeviceError as error:
            record.error = _error(error.code, f"Step {record.id} failed", error.cause, error.next_step)
            raise
        else:
            record.status = "ok"
            record.details = {"action": step.command, "platform": self._session.device.platform, "args": arguments}
        return executor.tapped_on

    def _fail(self, record: StepResult, failure: StepFailure, target: Target | None) -> None:
        cause = self._context.snapshot.unreadable or failure.cause
        record.status, record.details = "fail", {}
        record.error = _error(failure.code, f"Step {record.id} failed", cause, failure.next_step)
        record.attempts = failure.attempts or record.attempts
        record.evidence = self._save_evidence(record.id, target, failure.seen)
        record.screenshot = record.screenshot or (record.evidence.screenshot if record.evidence else None)

    def _assertion(self, name: str, written: Check, seconds: float, scrolls: bool = True) -> None:
        check, shown = self._job.variables.real(written), self._job.variables.shown(written)
        try:
            outcome = evaluate(self._context, name, check, shown, seconds, scrolls)
            target = check.target if check.type in SCREEN_CHECKS else None
        except InputError as error:
            outcome, target = CheckOutcome(error.cause), None
        self._outcomes.append(outcome)
        self._assertions.append(
            AssertionResult(
                id=name,
                type=shown.type,
                target=as_written(shown.target),
                status="failed" if outcome.details else "passed",
                details=outcome.details,
            )
        )
        if outcome.details:
            self.failed_on = self.failed_on or self._context.snapshot.screen
            if evidence := self._save_evidence(name, target):
                self._evidence[name] = evidence

    def _test_controls(self, arrival: Snapshot) -> None:
        """Each test begins on the page where the steps ended, and the run ends there too."""
        context, fresh = self._context, True
        records = self._records[len(self._script.steps) :]
        for test, record in zip(self._script.controls, records, strict=True):
            before = self._step(test.as_step(), record, ("commits",), anywhere=True)
            if before is None and not fresh and self._replay(0):  # an earlier test may have hidden the control
                record.error = record.evidence = None
                before = self._step(test.as_step(), record, ("commits",), anywhere=True)
            if fresh := before is None:
                continue
            self._check_opened(test, record)
            homes = [before or arrival, arrival]
            if not return_to(context, homes, self._taps, self._replay) and not (fresh := self._replay(0)):
                cause = "The run could not get back to the page, so the later controls were not tried."
                if record.status == "ok":
                    self._fail(record, StepFailure(cause, "Test this control in a scenario of its own."), None)
                return
            self._may_leave = False

    def _check_opened(self, test: ControlTest, record: StepResult) -> None:
        context = self._context
        for number, check in enumerate(test.opens if record.status == "ok" else (), 1):
            self._assertion(f"{record.id}.{number}", check, context.patience, scrolls=False)
        crashes = context.new_crashes()
        cause = f"The app crashed: {crashes[0]}" if crashes else absence_of_app(context.snapshot, may_leave=True)
        if cause and record.status == "ok":
            self._fail(record, StepFailure(cause, CRASH_ADVICE), None)

    def _replay(self, first: int) -> bool:
        """Take the steps again from this place on, unrecorded. Steps that commit are never repeated."""
        if self._context.has_committed:
            return False
        if first == 0 and not (0 in self._taps and self._context.snapshot.layout == self._taps[0].layout):
            self._launch_unless_first_step()
        try:
            for step in self._script.steps[first:]:
                if not isinstance(step, AssertStep | CaptureStep):
                    record = self._record_for(step)
                    StepExecutor(
                        self._context,
                        self._job.variables,
                        None,
                        step,
                        record,
                        photos=False,
                        forbidden=self._job.refused,
                    ).perform()
        except StepFailure:
            return False
        return True

    def _last_look(self) -> tuple[list[str], str]:
        """Return the crashes, and what is in front in place of the app. A crash can follow its tap by seconds."""
        context = self._context
        has_arrived = any(a.status == "passed" and a.type != "notVisible" for a in self._assertions)
        left = context.input_at + self._session.react * (1 if has_arrived else 2) - context.clock.now()
        if left > 0:
            context.clock.sleep(left)
            self._session.look()
        absence = absence_of_app(context.snapshot, self._may_leave)
        context.new_crashes()
        return context.crashes, absence

    def _save_evidence(self, name: str, target: Target | None, seen: Capture | None = None) -> FailureScreen | None:
        if self._folder.path is None:
            return None
        self._context.catch_up()
        seen = seen or capture(self._session, self._job.secrets)
        return self._folder.save_evidence(name, seen, nearest(target, seen.snapshot.screen) if target else [])


def _error(code: str, message: str, cause: str, next_step: str) -> RunError:
    return RunError(code=code, message=message, likely_cause=cause, next_step=next_step)


def _timestamp() -> str:
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"


def _ms(seconds: float) -> int:
    return round(seconds * 1000)
