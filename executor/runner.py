"""Runs one scenario on one device, from the launch to the saved result."""

import threading
import uuid
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from itertools import takewhile
from pathlib import Path

from executor.context import RunContext
from executor.job import Job, included_job
from executor.results.artifacts import Capture, RunFolder, capture, display_size
from executor.results.determinism import signature
from executor.results.diagnosis import Diagnosis
from executor.scripts.loading import SCREEN_CHECKS, target_of
from executor.scripts.masking import masked
from executor.scripts.sites import Site, check_site, control_site, step_site
from executor.search.located import StepFailure, Target, as_written, nearest
from executor.steps.assertions import CheckOutcome, evaluate
from executor.steps.clean_up import CleanUp
from executor.steps.returning import return_to
from executor.steps.step import Arguments, InputRefused, InputWithheld, StepExecutor
from executor.verdict import CRASH_ADVICE, absence_of_app, verdict
from navigation.interruptions import wait_for_owner
from navigation.session import DeviceSession
from navigation.snapshot import Snapshot
from schemas.causes import CauseKind
from schemas.errors import DeviceError, InputError
from schemas.files import write_json
from schemas.journal import Effect
from schemas.result import RESULT_FILE, AssertionResult, FailureScreen, RunError, RunResult, StepResult
from schemas.scenario import AssertStep, CaptureStep, Check, ControlTest, LaunchStep, RunFileStep, Step
from viewtree.safety.interruptions import system_dialog
from viewtree.screen.screen import Screen
from viewtree.text.marks import new_mark


def new_id(kind: str) -> str:
    """Return a folder name that sorts by time."""
    return f"{kind}_{datetime.now(UTC):%Y%m%d-%H%M%S}_{uuid.uuid4().hex[:6]}"


def run_job(job: Job, session: DeviceSession, cancel: threading.Event | None = None) -> RunResult:
    """Run a scenario and save its result. A fault of the device ends the run with `TARGET_ERROR`; it is not raised."""
    return save(ScenarioRun(replace(job, variables=job.variables.marked(new_mark())), session, cancel).play())


def save(result: RunResult) -> RunResult:
    if result.folder:
        write_json(Path(result.folder, RESULT_FILE), result.model_dump(mode="json"))
    return result


class ScenarioRun:
    """One run: the steps, the assertions, the control tests, and then a last look at whether the app is alive.

    `start_app` takes the place of each launch. No row in `passed_over` is taken for any item. A run that `continues`
    is a step of another, and begins on the screen in front.
    """

    def __init__(
        self,
        job: Job,
        session: DeviceSession,
        cancel: threading.Event | None = None,
        start_app: Callable[[], object] | None = None,
        *,
        passed_over: frozenset[str] = frozenset(),
        continues: bool = False,
    ) -> None:
        self._job, self._script, self._session, self._cancel = job, job.script, session, cancel or threading.Event()
        self._config, self._id = job.script.scenario.config, new_id("run")
        self._folder = RunFolder(job.output / self._id if job.output else None, job.secrets)
        self._context = RunContext(session, self._config, job.healing, job.secrets, start_app or session.launch)
        self._started, self._start = _timestamp(), self._context.clock.now()
        self._context.passed_over, self._continues, self._start_app = passed_over, continues, start_app
        steps = [*job.script.steps, *(test.as_step() for test in job.script.controls), *job.script.clean_up]
        self._records = [self._record_for(step) for step in steps]
        self._assertions: list[AssertionResult] = []
        self._outcomes: list[CheckOutcome] = []
        self._evidence: dict[str, FailureScreen] = {}
        self._taps: dict[int, Snapshot] = {}  # the screen on which each tap step was taken
        self._diagnosis = Diagnosis(job.script, self._context)
        self._may_leave = False
        self._skip_reason = ""  # why a step was not permitted, which ends the run
        self.row_that_led_nowhere = ""  # the item on whose page the next step's control was missing
        self.clean_up = CleanUp(job, self._context, self._diagnosis, self._step)
        self.first_failure: CauseKind | None = None  # of the first step that failed
        self.failed_on: Screen | None = None  # what showed when the first step or assertion that failed began

    @property
    def has_committed(self) -> bool:
        return self._context.has_committed

    def play(self) -> RunResult:
        """Return the result, masked but not yet saved."""
        context, last_screenshot, size, absence = self._context, None, None, ""
        try:
            if not self._continues:
                self._session.watcher.read(lambda: self._session.device.take_crashes(True))  # those of earlier runs
                self._session.watcher.read(self._session.device.keep_stored)
            context.apply_write_rule()
            if not self._job.leftover_mark:
                self._play()
                absence = self._last_look()
            has_failed = bool(verdict(self._records, self._assertions, context.crashes, absence))
            self.clean_up.run(self._records[len(self._records) - len(self._script.clean_up) :], has_failed)
            error = verdict(self._records, self._assertions, context.crashes, absence)
            size = display_size(context.snapshot.screen)
            if (self._job.photos or error) and self._folder.path:
                last_screenshot = self._folder.photograph("end", self._session)
            context.undo_storage()
        except DeviceError as fault:
            error = _error(fault.code, "The device could not be used", fault.cause, fault.next_step)
        if self._skip_reason and error is None:
            return self.result(None, status="skipped", skip_reason=self._skip_reason)
        causes = self._diagnosis.causes(absence)
        return self.result(error, screen_size=size, last_screenshot=last_screenshot, causes=causes)

    def result(self, error: RunError | None, **more: object) -> RunResult:
        """Return the result so far. Before `play`, that is one in which every step is skipped."""
        device, context, known = self._session.device, self._context, self._job.healing.known_map
        steps, assertions = masked(self._records, context.secrets), masked(self._assertions, context.secrets)
        pairs = zip(self._script.steps, self._records, strict=False)
        result = RunResult(
            run_id=self._id,
            scenario=self._script.scenario.meta.name,
            file=str(self._script.file),
            directory=str(Path.cwd()),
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
            known_crashes=list(dict.fromkeys(context.known_crashes)),
            stopped_writes=context.stopped_writes,
            creates=self._script.scenario.config.creates or "",
            left_behind=self.clean_up.left_behind,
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
        if not self._continues:
            self._launch_unless_first_step()
        failed, stops = False, self._config.stopOnError
        for place, (step, record) in enumerate(zip(self._script.steps, self._records, strict=False)):
            # After a failure the app may be on any page, so what is not known to be harmless is not sent.
            refused: tuple[Effect, ...] = ("changes", "commits", "unknown") if failed and stops is None else ()
            if seen := self._step(step_site(self._script, place), step, record, refused):
                self._taps[place] = seen
            if self._skip_reason:
                return
            failed |= record.status == "fail"
            if failed and stops:
                break
        arrival = self._context.snapshot
        for place, assertion in enumerate(self._script.assertions):
            site = check_site(assertion.id or "", ("assertions", place), assertion)
            self._assertion(site, assertion, 0 if failed and stops else self._context.patience)
        if not failed and not self._diagnosis.is_lost:
            self._test_controls(arrival)

    def _run_file(self, site: Site, step: RunFileStep, record: StepResult) -> None:
        """Run another file as one step."""
        job, context = included_job(self._job, site.id, step), self._context
        run = ScenarioRun(job, self._session, self._cancel, self._start_app, continues=True)
        result = save(run.play())
        context.apply_write_rule()
        context.has_committed |= run.has_committed
        context.just_launched = False
        context.crashes += result.crashes
        self._diagnosis.adopt(result)
        record.duration_ms, record.status = result.duration_ms, result.status
        self._skip_reason = result.skip_reason
        if error := result.error:
            record.error = error.model_copy(update={"message": f"Step {record.id} failed in {step.args.file}"})
        else:
            record.details = {"action": step.command, "platform": result.platform, "args": {"file": step.args.file}}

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

    def _step(self, site: Site, step: Step, record: StepResult, refused: tuple[Effect, ...] = ()) -> Snapshot | None:
        """Run one step into its record. Return the screen that it tapped on, if it did."""
        if self._cancel.is_set():
            raise KeyboardInterrupt
        if isinstance(step, RunFileStep):
            if refused:
                record.note = "another file may change something, and an earlier step failed"
            else:
                self._run_file(site, step, record)
            return None
        executor = self._executor(step, record, self._folder, refused, anywhere=site.is_control_test)
        before = None if isinstance(step, LaunchStep) else self._session.snapshot.screen
        record.status = "fail"
        try:
            arguments = self._perform(executor, record)
        except InputWithheld as withheld:
            if site.is_control_test:
                self._fail(site, record, StepFailure(f"{withheld} commits, so it was not tapped.", "Make it a step."))
            else:
                record.status, record.note = "skipped", f"{withheld} may change something, and an earlier step failed"
        except StepFailure as failure:
            if isinstance(failure, InputRefused) and self._job.permission and self._job.permission.skips:
                record.status, self._skip_reason = "skipped", failure.cause
            else:
                self.failed_on = self.failed_on or before
                self._fail(site, record, failure, executor)
        except InputError as error:
            self._fail(site, record, StepFailure(error.cause, error.next_step))
        except DeviceError as error:
            record.error = _error(error.code, f"Step {record.id} failed", error.cause, error.next_step)
            raise
        else:
            record.status = "ok"
            record.details = {"action": step.command, "platform": self._session.device.platform, "args": arguments}
        self._note_heals(site, executor, record)
        return executor.tapped_on

    def _executor(
        self, step: Step, record: StepResult, folder: RunFolder | None, refused: tuple[Effect, ...], anywhere: bool
    ) -> StepExecutor:
        job = self._job
        return StepExecutor(
            self._context,
            job.variables,
            folder,
            step,
            record,
            photos=job.photos and folder is not None,
            refused=refused,
            permission=job.permission,
            anywhere=anywhere,
            beside=self._script.beside,
        )

    def _perform(self, executor: StepExecutor, record: StepResult) -> Arguments:
        """Return the step's details, having timed it. Raises what the step raises, or `StepFailure` if it was late."""
        clock, step = self._context.clock, executor.step
        start = clock.now()
        try:
            arguments = executor.perform()
            if isinstance(step, LaunchStep):
                self._confirm_launch()
        finally:
            record.duration_ms = _ms(clock.now() - start)
            self._outcomes.append(executor.outcome)
            if executor.sent_at is not None:
                record.settle_ms = _ms(clock.now() - executor.sent_at)
                self._may_leave = step.expect == "noCrash"
        limit, took = self._config.timeoutMs, record.duration_ms - record.settle_ms
        if limit and took > limit:
            raise StepFailure(f"Expected it within {limit} ms, but it took {took}.", "Raise config.timeoutMs.")
        return arguments

    def _note_heals(self, site: Site, executor: StepExecutor, record: StepResult) -> None:
        if record.heal and record.status == "ok":
            earlier = takewhile(lambda other: other is not record, self._records)
            taps = [other for other in earlier if other.command == "tap" and other.hit]
            self._diagnosis.step_healed(site, executor.step, record.heal, taps[-1] if taps else None)
        if isinstance(executor.step, AssertStep):
            self._diagnosis.check_healed(site, executor.outcome)

    def _fail(self, site: Site, record: StepResult, failure: StepFailure, executor: StepExecutor | None = None) -> None:
        """Record the failure. `executor` is the step's, where the failure is about its target."""
        step = executor.step if executor else None
        if failure.kind == "gone" and site.place[0] == "steps" and not (self.first_failure or self.has_committed):
            self.row_that_led_nowhere = self._context.last_row
        self.first_failure = self.first_failure or failure.kind
        cause = self._context.snapshot.unreadable or failure.cause
        record.status, record.details = "fail", {}
        record.error = _error(failure.code, f"Step {record.id} failed", cause, failure.next_step)
        record.attempts = failure.attempts or record.attempts
        record.evidence = self._save_evidence(record.id, target_of(step) if step else None, failure.seen)
        record.screenshot = record.screenshot or (record.evidence.screenshot if record.evidence else None)
        if executor and isinstance(step, AssertStep) and executor.outcome.details:
            self._diagnosis.check_failed(site, step.args, executor.outcome)
        else:
            self._diagnosis.step_failed(site, step, failure)

    def _assertion(self, site: Site, written: Check, seconds: float, scrolls: bool = True) -> None:
        check, shown = self._job.variables.real(written), self._job.variables.shown(written)
        is_lost = self._diagnosis.is_lost
        try:
            outcome = evaluate(self._context, site.id, check, shown, seconds, scrolls and not is_lost)
            target = check.target if check.type in SCREEN_CHECKS else None
        except InputError as error:
            outcome, target = CheckOutcome(error.cause), None
        if is_lost and outcome.missing:  # nothing is missing from a page that was never opened
            outcome = CheckOutcome(f"The page {shown.target} was not reached")
        self._outcomes.append(outcome)
        self._assertions.append(
            AssertionResult(
                id=site.id,
                type=shown.type,
                target=as_written(shown.target),
                status="failed" if outcome.details else "passed",
                details=outcome.details,
            )
        )
        self._diagnosis.check_healed(site, outcome)
        if outcome.details:
            self._diagnosis.check_failed(site, check, outcome)
            self.failed_on = self.failed_on or self._context.snapshot.screen
            if evidence := self._save_evidence(site.id, target):
                self._evidence[site.id] = evidence

    def _test_controls(self, arrival: Snapshot) -> None:
        """Each test begins on the page where the steps ended, and the run ends there too."""
        context, fresh = self._context, True
        records = self._records[len(self._script.steps) :][: len(self._script.controls)]
        for place, (test, record) in enumerate(zip(self._script.controls, records, strict=True)):
            site = control_site(self._script, place)
            before = self._step(site, test.as_step(), record, ("commits",))
            if before is None and not fresh and self._replay(0):  # an earlier test may have hidden the control
                record.error = record.evidence = None
                self._diagnosis.forget(site)
                before = self._step(site, test.as_step(), record, ("commits",))
            if fresh := before is None:
                continue
            known_crashes = len(context.known_crashes)
            self._check_opened(site, test, record)
            is_back = len(context.known_crashes) == known_crashes or context.snapshot.in_app
            is_back = is_back and return_to(context, [before or arrival, arrival], self._taps, self._replay)
            if not is_back and not (fresh := self._replay(0)):
                cause = "The run could not get back to the page, so the later controls were not tried."
                if record.status == "ok":
                    self._fail(site, record, StepFailure(cause, "Test this control in a scenario of its own."))
                return
            self._may_leave = False

    def _check_opened(self, site: Site, test: ControlTest, record: StepResult) -> None:
        context = self._context
        for place, check in enumerate(test.opens if record.status == "ok" else ()):
            opened = check_site(f"{record.id}.{place + 1}", (*site.place, "opens", place), check)
            self._assertion(opened, check, context.patience, scrolls=False)
        crashes = context.new_crashes()
        is_known = bool(context.known_crashes) and test.expect == "noCrash"
        absence = "" if is_known else absence_of_app(context.snapshot, may_leave=True)
        cause = f"The app crashed: {crashes[0]}" if crashes else absence
        if cause and record.status == "ok":
            self._fail(site, record, StepFailure(cause, CRASH_ADVICE, kind="crashed"))

    def _replay(self, first: int) -> bool:
        """Take the steps again from this place on, unrecorded. Steps that commit are never repeated."""
        if self._context.has_committed or self._job.included:
            return False
        if first == 0 and not (0 in self._taps and self._context.snapshot.layout == self._taps[0].layout):
            self._launch_unless_first_step()
        try:
            for step in self._script.steps[first:]:
                if not isinstance(step, AssertStep | CaptureStep):
                    self._executor(step, self._record_for(step), None, (), anywhere=False).perform()
        except StepFailure:
            return False
        return True

    def _last_look(self) -> str:
        """Return what is in front in place of the app, having waited for a crash: one can follow its tap by seconds."""
        context = self._context
        has_arrived = any(a.status == "passed" and a.type != "notVisible" for a in self._assertions)
        left = context.input_at + self._session.react * (1 if has_arrived else 2) - context.clock.now()
        if left > 0 and not self._session.watcher.look_when_idle():
            context.clock.sleep(left)
            self._session.look()
        absence = absence_of_app(context.snapshot, self._may_leave)
        context.new_crashes()
        context.take_stopped_writes()
        return absence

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
