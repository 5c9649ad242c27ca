"""Takes one step on the screen in front, through the executor, and keeps it if it worked."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from executor.context import HealingOptions, RunContext
from executor.job import Job
from executor.scripts.loading import target_of
from executor.search.located import StepFailure, exact_matches
from executor.search.resolver import TargetResolver
from executor.steps.step import StepExecutor
from executor.verdict import CRASH_ADVICE, absence_of_app
from navigation.session import DeviceSession
from schemas.errors import InputError
from schemas.result import StepResult
from schemas.scenario import MARK_VARIABLE, VARIABLE, Config
from schemas.selector import Selector
from tapatlas.live import observing
from tapatlas.live.connection import LiveConnection
from tapatlas.live.jobs import LiveJobs
from tapatlas.live.recording import Command, RecordedStep, Recording, TypedSecret
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.selectors.fields import ControlMatch
from viewtree.targets.strings import parse_target

_PRESSES = ("tap", "longPress")


@dataclass(frozen=True)
class StepOutcome:
    """What came of a step. `held` means that it commits, and was not sent since it had not been confirmed."""

    status: Literal["ok", "fail", "held"]
    why: str = ""  # with `ok`, something worth knowing
    words: str = ""  # of the control of a step that is held


class Stepper:
    """Nothing heals here: a step that only works by healing would not pass when it is replayed.

    A person sees the screen, so with `by_hand` nothing is waited for, and a tap with no effect is kept.
    `rows_of_data` returns those controls of the screen in front.
    """

    def __init__(
        self,
        connection: LiveConnection,
        jobs: LiveJobs,
        recording: Recording,
        rows_of_data: Callable[[Screen], set[Control]],
        by_hand: bool,
    ) -> None:
        self._connection, self._jobs, self._recording = connection, jobs, recording
        self._rows_of_data, self._by_hand = rows_of_data, by_hand
        self._context: RunContext | None = None

    def context(self, session: DeviceSession) -> RunContext:
        """Return the context that lasts from step to step, so that a check can ask for the toast of the tap before."""
        if self._context is None or self._context.session is not session:
            config = Config(waitMs=0) if self._by_hand else Config()
            healing = HealingOptions(True, self._jobs.known_map)
            self._context = RunContext(session, config, healing, self._jobs.secrets, session.launch)
            self._context.apply_write_rule()
            self._context.new_crashes()  # those of earlier runs
        return self._context

    def forget(self) -> None:
        """Call it after anything else has used the device."""
        self._context = None

    def take(self, command: Command, confirmed: bool = True) -> StepOutcome:
        """Take the step. A bad step raises `InputError`."""
        job = self._jobs.of_step(command)
        with self._connection.session() as session:
            here = observing.standpoint(self._connection.look(), self._connection.activity())
            context = self.context(session)
            try:
                step, reason = self._observed(RecordedStep(command, here), job, context)
                if step.effect == "commits" and not confirmed:
                    return StepOutcome("held", reason, step.words)
                return self._send(step, context)
            except StepFailure as failure:
                return StepOutcome("fail", f"{failure.cause} {failure.next_step}")

    def _observed(self, step: RecordedStep, job: Job, context: RunContext) -> tuple[RecordedStep, str]:
        """Return the step as it will be kept, and why it has the effect that it has."""
        args = step.command.get("args", {})
        if step.name == "key" and args["key"] == "enter":
            return observing.with_enter_effect(step, context)
        match = self._match(step, job, context)
        if match is None:
            return step, ""
        is_data = match.control in self._rows_of_data(match.screen)
        here = observing.standpoint(context.snapshot, self._connection.activity())  # it may have been waited for
        step = replace(step, on=here, scrolled_to=self._came_into_view(match))
        if "target" in args:
            step = observing.aimed(step, match, is_data, self._typed_texts(), self._jobs)
        if match.control is None or step.name == "assert":
            return step, ""
        if step.name == "type":
            return self._typing(step, match.control, match.screen), ""
        if is_data and "target" in args and step.name in _PRESSES:
            step = observing.with_any_item(step, match, context, self._jobs)
            step = replace(step, exact=True) if not self._by_hand and _names_words(job) else step
        if step.name in _PRESSES:
            return observing.with_tap_effect(step, match.control, match.screen, context)
        return step, ""

    def _match(self, step: RecordedStep, job: Job, context: RunContext) -> ControlMatch | None:
        """Return what the step is aimed at. None where that is nothing, or nothing that a selector could name."""
        real = job.variables.real(job.script.steps[0])
        target = target_of(real)
        if target is None or step.name in ("scroll", "swipe"):
            return None
        if step.name == "assert":
            return next(iter(exact_matches(target, context.snapshot.screen)), None)
        found = TargetResolver(context, real).resolve(target, "tap" if step.name in _PRESSES else "type")
        return found.match if found.match and found.box == found.match.subject.box else None

    def _came_into_view(self, match: ControlMatch) -> bool:
        last = self._recording.steps[-1]
        return last.name == "scroll" and bool(match.label) and match.label not in last.on.lines

    def _typed_texts(self) -> list[str]:
        typing = (step for step in self._recording.steps if step.name == "type" and not step.takes_secret)
        return [step.command["args"]["value"].replace(MARK_VARIABLE, "").strip() for step in typing]

    def _typing(self, step: RecordedStep, field: Control, screen: Screen) -> RecordedStep:
        written = step.command["args"]["value"]
        if not (written and observing.is_secret_field(field, screen)):
            return replace(step, may_vary=observing.may_vary(written, field, screen))
        if any(found["name"] for found in VARIABLE.finditer(written)):
            return replace(step, takes_secret=True)
        label = next((words for words in field.words if words != field.node.text), "")
        secret = TypedSecret(label, VARIABLE.sub(lambda found: found["braces"], written))
        command = step.command | {"args": step.command["args"] | {"value": ""}}
        return replace(step, command=command, takes_secret=True, secret=secret)

    def _send(self, step: RecordedStep, context: RunContext) -> StepOutcome:
        job = self._jobs.of_step(step.command, step.secret.value if step.secret else None)
        record = StepResult(id="s1", command=step.command["command"], status="ok")
        permission = self._jobs.permission
        executor = StepExecutor(
            context, job.variables, None, job.script.steps[0], record, photos=False, permission=permission
        )
        try:
            executor.perform()
        except StepFailure as failure:
            if not (self._by_hand and failure.kind == "no_effect"):
                raise
            return self._without_effect(step)
        except InputError as error:
            raise StepFailure(error.cause, error.next_step) from error
        if step.name == "scroll" and not context.snapshot.changed and "until" not in step.command["args"]:
            return StepOutcome("ok", "Nothing moved, so the scroll was not kept.")
        return self._keep(step, context)

    def _without_effect(self, step: RecordedStep) -> StepOutcome:
        if "target" not in step.command["args"]:
            return StepOutcome("fail", "Nothing happened there, so the tap was not kept.")
        self._recording.add(replace(step, command=step.command | {"expect": "noCrash"}))
        return StepOutcome("ok")

    def _keep(self, step: RecordedStep, context: RunContext) -> StepOutcome:
        """Add a step whose input was sent. An error that a page has whenever it is looked at does not stop that."""
        crashes, absence = context.new_crashes(), absence_of_app(context.snapshot)
        if crashes and (absence or step.effect != "opens"):
            raise StepFailure(f"The app crashed: {crashes[0]}", CRASH_ADVICE)
        if absence and step.name == "launch":
            raise StepFailure(absence, "Start the app by hand to see what stops it.")
        if absence and step.name != "assert":
            step = replace(step, command=step.command | {"expect": "noCrash"})
        self._recording.add(replace(step, known_crashes=tuple(crashes)))
        self._recording.arrive(observing.standpoint(context.snapshot, self._connection.activity()))
        if crashes:
            return StepOutcome("ok", f"The app has an error, which the test will list as known: {crashes[0]}")
        return StepOutcome("ok")


def _names_words(job: Job) -> bool:
    """Return True if the step's target asks for a control by what it reads."""
    target = target_of(job.variables.real(job.script.steps[0]))
    if isinstance(target, str):
        return parse_target(target).kind in ("text", "accessibility")
    return isinstance(target, Selector) and bool(target.words or target.row)
