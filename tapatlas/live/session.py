"""A live app that keeps the steps that worked on it, and saves them as a scenario that it has replayed."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from executor.job import Job
from executor.runner import ScenarioRun
from executor.steps.permission import Permission
from navigation.snapshot import Snapshot
from schemas.errors import InputError
from schemas.outputs import output_folder
from schemas.result import RunResult
from schemas.scenario import AssertStep
from tapatlas.asking import MapGuide
from tapatlas.devices import AppTarget
from tapatlas.live.connection import LiveConnection, checked
from tapatlas.live.jobs import LiveJobs
from tapatlas.live.observing import standpoint
from tapatlas.live.recording import RecordedStep, Recording, launch_step
from tapatlas.live.saving import Saver, ScenarioDraft
from tapatlas.live.stepping import StepOutcome, Stepper
from tapatlas.live.targets import rows_of_data
from viewtree.identity.template import template_of
from viewtree.safety.guard import Guard
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class SavedTest:
    """A recording that has been written. `result` is None if it was not replayed."""

    draft: ScenarioDraft
    result: RunResult | None
    notes: list[str]

    @property
    def failed_step(self) -> int | None:
        """Return the id of the recorded step at which the replay failed."""
        if self.result is None:
            return None
        ids = [step.recorded.id for step in self.draft.steps for _ in (*step.before, step.command)]
        failures = [step.status == "fail" for step in self.result.steps]
        failures += [check.status == "failed" for check in self.result.assertions]
        return next((step_id for step_id, failed in zip(ids, failures, strict=False) if failed), None)


class LiveSession:
    """What the MCP server and the recorder's page share. Use it from one thread.

    An agent's steps need a `permission`. A person's have none, since the page warns and the person decides.
    """

    def __init__(
        self,
        app: AppTarget,
        guide: MapGuide | None,
        *,
        vocabulary: Vocabulary,
        permission: Permission | None,
        serial: str | None,
        inputs: Mapping[str, str],
        setup: Path | None,
        folder: Path | None,
        output: Path,
    ) -> None:
        self.guide, self.recording, self._output = guide, Recording(), output
        guard = permission.guard if permission else guide.guard if guide else Guard()
        self.connection = LiveConnection(app, serial, vocabulary, guard)
        self.jobs = LiveJobs(guide, vocabulary, inputs, setup, permission)
        self.stepper = Stepper(self.connection, self.jobs, self.recording, self.rows_of_data, permission is None)
        self.saver = Saver(folder, app, self.jobs, guide.app_map.dump if guide else None)

    def look(self) -> Snapshot:
        """Return the settled screen, and let the recording see whether a slow sign-in has ended."""
        snapshot = self.connection.look()
        self.recording.arrive(standpoint(snapshot, self.connection.activity()))
        return snapshot

    def page_of(self, screen: Screen) -> str | None:
        """Return the id of the map's page that the screen in front is."""
        if self.guide is None or screen.front_package != screen.package:
            return None
        index, template = self.guide.app_map.index, template_of(screen, self.connection.activity())
        return next((page for page in index.fits(template) if index.is_page(page, template)), None)

    def rows_of_data(self, screen: Screen) -> set[Control]:
        page = self.page_of(screen)
        elements = self.guide.app_map.pages[page].elements if self.guide and page else ()
        return rows_of_data(screen, {element.group for element in elements if element.data})

    def launch(self) -> StepOutcome:
        """Restart the app, signed in by the set-up if one was given."""
        if self.jobs.setup is None:
            return self.stepper.take(launch_step().command)
        with self.jobs.of_texts({"launch.yaml": "{meta: {name: Launch}, steps: [{command: launch}]}"}) as job:
            return outcome_of(self._follow(job))

    def go_to(self, page: str) -> StepOutcome:
        """Go to a page, given by its id or its words: from the page in front if a way leads on, else from a launch."""
        if self.guide is None:
            raise InputError("There is no map to find a way in.", "Crawl the app, and give --map.")
        goal, here = self.guide.page_id(page), self.page_of(self.look().screen)
        if self.recording.is_saved or not self.recording.began_at_launch:
            here = None  # the next test needs the whole way
        if here == goal:
            return StepOutcome("ok")
        result: RunResult | None = None
        for start in dict.fromkeys((here, None)):
            if texts := self.guide.scenarios_to(goal, start, self.jobs.inputs):
                with self.jobs.of_texts(texts) as job:
                    result = self._follow(job)
                    if job.setup and not self.jobs.setup and result.passed:
                        self.recording.map_sign_in = texts[job.setup.script.file.name]
                if result.passed or result.crashes or result.steps[0].command == "launch":
                    break
        if result is None:
            raise InputError(f"The map has no allowed way to {goal}.", "See its gaps, or go there step by step.")
        return outcome_of(result)

    def run(self, job: Job) -> RunResult:
        """Run a scenario from a launch. It is no part of the recording, which it leaves as it is."""
        self.connection.look()
        self.stepper.forget()
        self.recording.began_at_launch = False
        return self.connection.run(job)

    def results_folder(self) -> Path:
        return output_folder(self._output)

    def save(self, name: str, file: str | PathLike[str], replay: bool = True) -> SavedTest:
        """Write the recording, and run the file once as `tapatlas run --strict` would. A file that fails is kept."""
        recording, path = self.recording, self.saver.place_of(file)
        if recording.is_empty:
            raise InputError("No step has been recorded.", "Take some steps, check what they lead to, and save then.")
        draft = self.saver.draft(recording, name, path)
        output, notes = self.results_folder(), _notes(recording, draft, bool(self.connection.app.package))
        self.saver.write(draft, recording.steps[0].id)
        recording.mark_saved()
        if not replay:
            return SavedTest(draft, None, notes)
        job = self.jobs.of_file(path, output, strict=True)
        self.connection.start_afresh()
        result = self.run(job)
        recording.began_at_launch = result.passed
        if not result.passed:
            self.saver.release(path)
        return SavedTest(draft, result, notes)

    def _follow(self, job: Job) -> RunResult:
        """Run a way, from the screen in front unless it begins with a launch, and keep the inputs that it sent."""
        self.connection.look()
        self.stepper.forget()
        if job.script.steps[0].command == "launch":
            result = self.connection.run(job)
        else:
            with self.connection.session() as session:
                result = checked(ScenarioRun(job, session, start_app=session.settle).play())
        for step, record in zip(job.script.steps, result.steps, strict=False):
            if record.status == "ok" and not isinstance(step, AssertStep):
                command = step.model_dump(mode="json", exclude_unset=True, exclude={"id", "page"})
                self.recording.add(RecordedStep(command, known_crashes=tuple(result.known_crashes)))
        return result


def outcome_of(result: RunResult) -> StepOutcome:
    if result.error:
        return StepOutcome("fail", f"{result.error.likely_cause} {result.error.next_step}")
    return StepOutcome("ok") if result.passed else StepOutcome("fail", result.skip_reason or "")


def _notes(recording: Recording, draft: ScenarioDraft, is_phone: bool) -> list[str]:
    """Return what someone should know of a saved test, beside its verdict."""
    notes = []
    if not any(step.name == "assert" for step in recording.steps):
        notes.append("It has no check, so it only shows that its steps can be taken.")
    for step in draft.steps:
        if step.recorded.name == "type" and not step.is_exact:
            notes.append(f"It types {step.command['args']['value']}, so each run adds a record of its own.")
    if draft.sign_in and is_phone:
        notes.append("The phone is signed in already, so the replay could not try the set-up's own steps.")
    return notes
