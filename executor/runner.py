"""Runs one scenario on one device, from the launch to the saved result."""

import threading
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from executor.artifacts import Capture, RunFolder, capture, display_size
from executor.assertions import as_written, evaluate
from executor.context import HealingOptions, RunContext
from executor.determinism import signature
from executor.faults import ScenarioFault, InvalidScenario, nearest
from executor.junit import junit_xml
from executor.loading import Script, Target, malformed
from executor.located import Failure
from executor.located import nearest as nearest_controls
from executor.steps import StepExecutor
from executor.variables import Variables
from navigation.interruptions import wait_for_owner
from navigation.session import DeviceSession
from schemas.errors import DeviceError, InputError
from schemas.files import write_file, write_json
from schemas.result import JUNIT_FILE, RESULT_FILE, AssertionResult, Evidence, RunError, RunResult, StepResult
from schemas.scenario import Assertion, CaptureStep, LaunchStep, Step
from viewtree.safety.interruptions import system_dialog

_SCREEN_CHECKS = ("visible", "notVisible", "text", "checked")


@dataclass(frozen=True)
class Job:
    """A scenario with all that it needs. With no `output`, no file is written."""

    script: Script
    variables: Variables
    healing: HealingOptions = field(default_factory=HealingOptions)
    output: Path | None = None
    photos: bool = True


def prepare(
    script: Script,
    inputs: Mapping[str, str],
    environment: Mapping[str, str],
    healing: HealingOptions,
    output: Path | None = None,
    photos: bool = True,
) -> Job:
    """Raises `InvalidScenario` for whatever can be known to be wrong before the first tap."""
    variables = Variables(script, inputs, environment)
    faults = variables.missing
    if not faults:
        filled = variables.filled_script(script)
        faults = [*malformed(filled, filled=True), *_unknown_pages(filled, healing)]
    if faults:
        raise InvalidScenario(faults)
    return Job(script, variables, healing, output, photos)


def new_id(kind: str) -> str:
    """Sorts by time."""
    return f"{kind}_{datetime.now(UTC):%Y%m%d-%H%M%S}_{uuid.uuid4().hex[:6]}"


def run_job(job: Job, session: DeviceSession, cancel: threading.Event | None = None) -> RunResult:
    """A fault of the device ends the run with `TARGET_ERROR`; it is not raised."""
    return _Run(job, session, cancel.is_set if cancel else lambda: False).result()


class _Run:
    def __init__(self, job: Job, session: DeviceSession, cancelled: Callable[[], bool]) -> None:
        self.job, self.session, self.cancelled = job, session, cancelled
        self.script, self.variables, self.config = job.script, job.variables, job.script.scenario.config
        self.run_id = new_id("run")
        self.folder = RunFolder(job.output / self.run_id if job.output else None)
        hears_toasts = any(check.type == "toast" for _, check in self.script.checks())
        self.context = RunContext(session, self.config, job.healing, hears_toasts)
        self.steps = [
            StepResult(id=step.id or "", command=step.command, status="skipped") for step in self.script.steps
        ]
        self.assertions: list[AssertionResult] = []
        self.evidence: dict[str, Evidence] = {}
        self.variables.guard(session.secrets)

    def result(self) -> RunResult:
        device, started_at, start = self.session.device, _timestamp(), self.context.clock.now()
        last_screenshot, size = None, None
        try:
            self._play()
            error = self._verdict()
            size = display_size(self.context.snapshot.screen)
            if self.job.photos and self.folder.path:
                last_screenshot = self.folder.photograph("end", self.session)
        except DeviceError as fault:
            error = self._error(fault.code, "The device could not be used", fault.cause, fault.next_step)
        captures = (r for s, r in zip(self.script.steps, self.steps, strict=True) if isinstance(s, CaptureStep))
        result = RunResult(
            run_id=self.run_id,
            scenario=self.script.scenario.meta.name,
            file=str(self.script.file),
            app=device.package,
            platform=device.platform,
            device=device.serial,
            started_at=started_at,
            ended_at=_timestamp(),
            duration_ms=_ms(self.context.clock.now() - start),
            status="fail" if error else "ok",
            steps=self.steps,
            assertions=self.assertions,
            artifacts=[record.details["args"]["path"] for record in captures if record.details],
            determinism_signature=signature(device.platform, self.steps, self.assertions),
            seed=self.config.seed,
            error=error,
            folder=str(self.folder.path or ""),
            screen_size=size,
            last_screenshot=last_screenshot,
            evidence=self.evidence,
            dismissed=self.context.dismissed,
            crashes=self.context.crashes,
        )
        if self.folder.path:
            write_json(self.folder.path / RESULT_FILE, result.model_dump(mode="json"))
            write_file(self.folder.path / JUNIT_FILE, junit_xml([result]))
        return result

    def _play(self) -> None:
        self.session.watcher.read(lambda: self.session.device.take_crashes(True))  # those of earlier runs
        if not isinstance(self.script.steps[0], LaunchStep):
            self.context.launch()
            self._confirm_launch()
        stopped = False
        for step, record in zip(self.script.steps, self.steps, strict=True):
            if self.cancelled():
                raise KeyboardInterrupt
            self._step(step, record)
            if stopped := record.status == "fail" and self.config.stopOnError:
                break
        for assertion in self.script.assertions:
            self._assertion(assertion, 0 if stopped else self.context.patience)

    def _confirm_launch(self) -> None:
        def started() -> bool:
            screen = self.context.snapshot.screen
            return bool(screen.nodes) or system_dialog(screen) is not None

        if not started() and wait_for_owner(self.session):
            self.context.launch()
        if not started() and not self.context.has_crashed():
            raise DeviceError(
                f"{self.session.device.package} did not come to the front.", "Start it by hand to see what stops it."
            )

    def _step(self, step: Step, record: StepResult) -> None:
        clock, limit = self.context.clock, self.config.timeoutMs
        performer = StepExecutor(self.context, self.variables, self.folder, step, record, self.job.photos)
        start = clock.now()
        record.status = "fail"
        try:
            try:
                arguments = performer.perform()
                if isinstance(step, LaunchStep):
                    self._confirm_launch()
            finally:
                record.duration_ms = _ms(clock.now() - start)
                record.settle_ms = _ms(clock.now() - performer.sent_at) if performer.sent_at is not None else 0
            if limit and record.duration_ms - record.settle_ms > limit:
                raise Failure(f"It took longer than timeoutMs, which is {limit}.", "Raise config.timeoutMs.")
        except Failure as failure:
            self._fail(record, failure, _target_of(performer.step))
        except InputError as error:
            self._fail(record, Failure(error.cause, error.next_step), None)
        except DeviceError as error:
            record.error = self._error(error.code, f"Step {record.id} failed", error.cause, error.next_step)
            raise
        else:
            record.status = "ok"
            record.details = {"action": step.command, "platform": self.session.device.platform, "args": arguments}

    def _fail(self, record: StepResult, failure: Failure, target: Target | None) -> None:
        record.error = self._error(failure.code, f"Step {record.id} failed", failure.cause, failure.next_step)
        record.attempts = failure.attempts or record.attempts
        record.evidence = self._evidence(record.id, target, failure.seen)
        record.screenshot = record.screenshot or (record.evidence.screenshot if record.evidence else None)

    def _assertion(self, written: Assertion, seconds: float) -> None:
        check, shown = self.variables.on_screen(written), self.variables.shown(written)
        try:
            details = evaluate(self.context, check, shown, seconds)
            target = check.target if check.type in _SCREEN_CHECKS else None
        except InputError as error:
            details, target = error.cause, None
        self.assertions.append(
            AssertionResult(
                id=shown.id or "",
                type=shown.type,
                target=as_written(shown.target),
                status="failed" if details else "passed",
                details=details,
            )
        )
        if details and (evidence := self._evidence(shown.id or "", target)):
            self.evidence[shown.id or ""] = evidence

    def _evidence(self, name: str, target: Target | None, seen: Capture | None = None) -> Evidence | None:
        if self.folder.path is None:
            return None
        self.context.catch_up()
        seen = seen or capture(self.session)
        return self.folder.save_evidence(name, seen, nearest_controls(target, seen.snapshot.screen) if target else [])

    def _verdict(self) -> RunError | None:
        """A failed assertion outranks a failed step."""
        errors = [step.error for step in self.steps if step.error]
        advice = "Look at the saved screen: either the app or the expectation is wrong."
        errors += [
            self._error("ASSERTION_ERROR", f"Assertion {assertion.id} failed", assertion.details, advice)
            for assertion in self.assertions
            if assertion.details
        ]
        if not errors:
            return None
        error = next((error for error in errors if error.code == "ASSERTION_ERROR"), errors[0])
        causes = [error.likely_cause]
        if error is not errors[0]:
            causes.append(f"Before that: {errors[0].message}. {errors[0].likely_cause}")
        if self.context.has_crashed():
            causes.append(f"The app crashed: {self.context.crashes[0]}")
        return error.model_copy(update={"likely_cause": " | ".join(causes)})

    def _error(self, code: str, message: str, cause: str, next_step: str) -> RunError:
        mask = self.session.secrets.mask
        return RunError(code=code, message=message, likely_cause=mask(cause), next_step=mask(next_step))


def _unknown_pages(script: Script, healing: HealingOptions) -> list[ScenarioFault]:
    """A step's `page` is only a hint, so a map that lacks it is no fault."""
    known, faults = healing.known_map, []
    for place, check in script.checks():
        if check.type == "page" and known is None:
            faults.append(script.fault((*place, "type"), "a page assertion needs a map. Give --map DUMP."))
        elif check.type == "page" and known and known.page_named(str(check.target)) is None:
            message = f"the map has no page {check.target!r}. {nearest(check.target, known.pages)}"
            faults.append(script.fault((*place, "target"), message))
    return faults


def _target_of(step: Step) -> Target | None:
    if getattr(step.args, "type", _SCREEN_CHECKS[0]) not in _SCREEN_CHECKS:
        return None
    target: Target | None = getattr(step.args, "until", None) or getattr(step.args, "target", None)
    return target


def _timestamp() -> str:
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"


def _ms(seconds: float) -> int:
    return round(seconds * 1000)
