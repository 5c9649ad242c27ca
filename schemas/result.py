"""What a run, a suite and a benchmark leave behind. visor's keys keep their names and meanings."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, computed_field

from schemas.causes import Cause, CauseGroup
from schemas.selector import Selector

RESULT_VERSION = 1
RESULT_FILE, SUITE_FILE, JUNIT_FILE = "result.json", "suite.json", "suite.xml"
SETUP_FAILED = "The set-up failed."  # the reason that a scenario is skipped
STAGES = {1: "fields", 2: "similarity", 3: "retry", 4: "scroll", 5: "another way", 6: "vision"}

Bounds = tuple[int, int, int, int]  # left, top, right, bottom


class Report(BaseModel):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)


class RunError(Report):
    code: str = Field(description="INPUT_ERROR, TARGET_ERROR, ACTION_ERROR, ASSERTION_ERROR or SYSTEM_ERROR")
    message: str
    likely_cause: str
    next_step: str


class Hit(Report):
    """The control that a step used, in the pixels of the tree."""

    box: Bounds
    words: str = ""
    point: tuple[int, int]


class StageAttempt(Report):
    """What one stage made of a selector."""

    stage: int = Field(ge=1, le=6)
    name: str
    outcome: Literal["found", "missed", "skipped"]
    note: str = ""


class Heal(Report):
    """A target that no longer matched as written, and what was used in its place."""

    step: str = Field(description="The id of the step or the assertion.")
    stage: int = Field(ge=1, le=6)
    note: str
    target: str | dict[str, Any] | None = Field(default=None, description="What was looked for, as written.")
    old_words: str = ""
    new_words: str = ""
    score: float | None = Field(default=None, description="From 0 to 1, where similarity chose the control.")
    write_instead: Selector | None = Field(
        default=None, description="The selector of the control that was used, if the written one no longer fits it."
    )
    write_before: list[dict[str, Any]] = Field(default=[], description="The steps that led to its new page.")
    cached: bool = Field(default=False, description="An earlier run found it, and this one verified it.")


class MissingPart(Report):
    """A part of a content assertion that the page lacks."""

    check: str = Field(description="The id of the assertion, or of the assert step.")
    kind: Literal["controls", "fields", "selectedTabs", "tabs", "columns", "texts", "mayBeDisabled", "lists"]
    words: str
    index: int = Field(default=0, description="Its place in the assertion's list of that kind.")
    change: Literal["gone", "reworded", "disabled", "garbled"] = Field(
        default="gone", description="garbled: a resource's name or an error stands in its place."
    )
    instead: str = Field(default="", description="The words that stand in its place, if that is known.")
    page: str | None = Field(default=None, description="The id of the map's page that had it.")
    box: Bounds | None = Field(default=None, description="Where it was on that page.")


class NearMiss(Report):
    """A control that is like a target which was not found."""

    words: str
    box: Bounds
    score: float
    objection: str = Field(default="", description="Why it could not be taken, whatever its score.")
    selector: Selector


class FailureScreen(Report):
    """The screen on which something failed. Paths are from the run's folder."""

    screenshot: str | None = None
    tree: str
    candidates: list[NearMiss] = Field(default_factory=list)


class StepResult(Report):
    """Only `id`, `command`, `status` and `details` are hashed."""

    id: str
    command: str
    status: Literal["ok", "fail", "skipped"] = Field(description="skipped: it came after a failure.")
    duration_ms: int = 0
    details: dict[str, Any] = Field(default_factory=dict)
    error: RunError | None = None
    target: str | dict[str, Any] | None = Field(default=None, description="What it looked for, as written.")
    note: str = Field(default="", description="Why it was skipped, where later steps still ran.")
    settle_ms: int = Field(default=0, description="The part of the duration after the input; timeoutMs leaves it out.")
    absent: bool = Field(default=False, description="The step is optional, and its target was not there.")
    screenshot: str | None = Field(default=None, description="Just before the input, as a path from the run's folder.")
    hit: Hit | None = None
    stage: int | None = Field(default=None, description="The stage that found a selector's control.")
    found_by: str | None = Field(default=None, description="A selector's field, or similarity, model, ocr or cache.")
    attempts: list[StageAttempt] = Field(default_factory=list)
    heal: Heal | None = None
    evidence: FailureScreen | None = None


class AssertionResult(Report):
    """All of it is hashed."""

    id: str
    type: str
    target: str | dict[str, Any]
    status: Literal["passed", "failed"]
    details: str = ""


class RunResult(Report):
    """One run of one scenario."""

    format_version: int = RESULT_VERSION
    run_id: str
    scenario: str = Field(description="Its meta.name.")
    file: str = ""
    directory: str = Field(default="", description="The folder that `file` is relative to.")
    app: str = Field(default="", description="The package, or on the web the origin.")
    platform: str
    device: str
    started_at: str
    ended_at: str
    duration_ms: int = 0
    status: Literal["ok", "fail", "skipped"]
    skip_reason: str = Field(default="", description="Why a scenario with the status skipped was not run.")
    steps: list[StepResult]
    assertions: list[AssertionResult]
    artifacts: list[str] = Field(default_factory=list, description="The files of screenshot and source steps.")
    determinism_signature: str
    seed: int | None = None
    error: RunError | None = None
    folder: str = Field(default="", description="Where the run's files are.")
    screen_size: tuple[int, int] | None = Field(default=None, description="In the pixels of the tree.")
    last_screenshot: str | None = Field(default=None, description="Where the run ended.")
    evidence: dict[str, FailureScreen] = Field(
        default_factory=dict, description="For each failed assertion, by its id."
    )
    dismissed: list[str] = Field(default_factory=list, description="Prompts and dialogs that were got past.")
    crashes: list[str] = Field(default_factory=list)
    known_crashes: list[str] = Field(default_factory=list, description="Those that `knownCrashes` lets pass.")
    causes: list[Cause] = Field(default_factory=list, description="What went wrong or was healed, in order.")
    stopped_writes: list[str] = Field(default_factory=list, description="Those that `knownWrites` does not list.")
    assertion_heals: list[Heal] = Field(default_factory=list, description="Those of assertions and assert steps.")
    missing: list[MissingPart] = Field(default_factory=list, description="What content assertions did not find.")
    map: str = Field(default="", description="The dump whose pages `missing` names.")
    signed_in: bool = Field(default=False, description="The app was signed out, so the set-up and this ran again.")

    earlier_failures: list[str] = Field(default_factory=list, description="Why each try before this one failed.")
    creates: str = Field("", description="For a journey, the kind of record that it makes.")
    left_behind: list[str] = Field(default_factory=list, description="The records that it made and did not remove.")

    @property
    def lacked_its_setup(self) -> bool:
        """It was skipped because its set-up had failed."""
        return self.skip_reason == SETUP_FAILED

    @computed_field  # type: ignore[prop-decorator]
    @property
    def flaky(self) -> bool:
        """It passed only when it was tried again."""
        return self.status == "ok" and bool(self.earlier_failures)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def heals(self) -> list[Heal]:
        return [*(step.heal for step in self.steps if step.heal), *self.assertion_heals]

    @property
    def passed(self) -> bool:
        return self.status == "ok"


class SuiteResult(Report):
    format_version: int = RESULT_VERSION
    status: Literal["ok", "fail"]
    total: int
    failures: int
    skipped: int = 0
    flaky: int = Field(default=0, description="How many passed only on a retry.")
    interrupted: bool = Field(default=False, description="Ctrl-C ended it, and `runs` has only those that finished.")
    causes: list[CauseGroup] = Field(default=[], description="What broke first, then what changed.")
    runs: list[RunResult] = Field(description="In the order of their files.")
    folder: str = Field(default="", description="Where the summary of several runs is.")

    @property
    def passed(self) -> bool:
        return self.status == "ok"


class Divergence(Report):
    """The first place at which a run differs from the first run."""

    run_id: str
    kind: Literal["step", "assertion"]
    id: str
    baseline: dict[str, Any] | None
    actual: dict[str, Any] | None


class BenchmarkResult(Report):
    format_version: int = RESULT_VERSION
    scenario: str
    runs: int
    threshold: float
    determinismScore: float
    passed: bool = Field(alias="pass")
    failures: int
    runIds: list[str]
    signatures: list[str]
    firstDifference: Divergence | None = None
    folder: str = ""
