"""Takes a scenario's `cleanUp` steps, and tells what record it has left behind."""

from collections.abc import Callable, Sequence

from executor.context import RunContext
from executor.job import Job
from executor.results.diagnosis import Diagnosis
from executor.scripts.sites import Site, step_site
from schemas.result import StepResult
from schemas.scenario import FindStep, LaunchStep, Step


class CleanUp:
    """The clean-up of one run. `take_step` runs a step into its record."""

    def __init__(
        self, job: Job, context: RunContext, diagnosis: Diagnosis, take_step: Callable[[Site, Step, StepResult], object]
    ) -> None:
        self._job, self._context, self._diagnosis, self._take_step = job, context, diagnosis, take_step
        self.is_done = False  # nothing is left that a later clean-up could remove
        self.left_behind: list[str] = []

    def run(self, records: Sequence[StepResult], has_failed: bool) -> None:
        """Take the steps up to the first that fails.

        After a failure there may be nothing to remove. The steps up to the next launch are then left out.
        """
        context, script = self._context, self._job.script
        has_made_a_record, context.has_found_record = context.has_found_record, False
        may_be_absent = has_failed or bool(self._job.leftover_mark)
        is_absent = False
        for place, (step, record) in enumerate(zip(script.clean_up, records, strict=True)):
            if isinstance(step, LaunchStep):
                is_absent = context.has_found_record = False
            if is_absent:
                continue
            site = step_site(script, place, "cleanUp")
            self._diagnosis.is_lost = has_failed  # only the first thing that went wrong is a cause
            self._take_step(site, step, record)
            if record.status != "fail":
                is_absent = record.absent and isinstance(step, FindStep)
            elif may_be_absent and self._is_first_look_for_record(step):
                is_absent = True
                record.status, record.error, record.note = "skipped", None, "there is no record to remove"
                self._diagnosis.forget(site)
            else:
                self._give_up()
                return
        self._end(has_made_a_record)

    def _is_first_look_for_record(self, step: Step) -> bool:
        return isinstance(step, FindStep) and not step.args.absent and not self._context.has_found_record

    def _give_up(self) -> None:
        job = self._job
        if self._context.has_committed or job.leftover_mark:
            self.left_behind.append(job.variables.mark or job.script.scenario.meta.name)

    def _end(self, has_made_a_record: bool) -> None:
        """Note that nothing is left to remove. A journey with no clean-up leaves its record for good."""
        script, mark = self._job.script, self._job.variables.mark
        if script.clean_up:
            self._context.new_crashes()
        elif script.scenario.config.creates and has_made_a_record and mark:
            self.left_behind.append(mark)
        self.is_done = True
