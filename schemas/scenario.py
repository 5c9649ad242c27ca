"""A scenario: visor's format, extended. Write one with `model_dump(mode="json", exclude_unset=True)`."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag, field_validator, model_validator

from schemas.selector import ItemSelector, ItemShape, Selector, Text

SCENARIO_VERSION = 3
MAX_MS = 3_600_000
ASSERTION_TYPES = ("visible", "notVisible", "text", "value", "checked", "enabled", "toast", "page", "content")
UNIQUE, UNIQUE_NUMBER = "unique", "uniqueNumber"  # variables with a fresh value in each run
MARK_VARIABLE, NUMBER_VARIABLE = "{{unique}}", "{{uniqueNumber}}"  # as a step writes them
CONTENT_KINDS = ("controls", "fields", "selectedTabs", "tabs", "columns", "texts", "mayBeDisabled")
VARIABLE = re.compile(r"\{\{\s*(?:'(?P<braces>\{+)'|(?P<name>[^\s{}'](?:[^{}\n]{0,200}[^\s{}])?))\s*\}\}")

Direction = Literal["down", "up", "right", "left"]
Expect = Literal["change", "noCrash"]
Key = Literal["back", "home", "enter", "tab", "delete", "escape", "search", "menu", "up", "down", "left", "right"]


def literal(text: str) -> str:
    """Screen copy as a scenario must write it, so that `{{x}}` in it is not taken for a variable."""
    return re.sub(r"\{\{+", lambda braces: "{{'" + braces[0] + "'}}", text)


def _target_form(value: Any) -> str:
    if isinstance(value, ItemSelector) or (isinstance(value, dict) and "anyItem" in value):
        return "<item>"
    return "<selector>" if isinstance(value, dict | Selector) else "<string>"


AnyTarget = Annotated[
    Annotated[Text, Tag("<string>")] | Annotated[Selector, Tag("<selector>")] | Annotated[ItemSelector, Tag("<item>")],
    Discriminator(_target_form),
]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)


class Meta(Part):
    name: Text
    version: str = Field(default="1", description="Your own version of this scenario.")
    platform: Literal["android", "web"] = "android"
    tags: list[str] = Field(default_factory=list)
    description: str | None = None
    package: Text | None = Field(default=None, description="The Android app. --package overrides it.")
    url: Text | None = Field(default=None, description="Where a web app starts. --url overrides it.")
    viewport: Text | None = Field(default=None, description="The browser's WIDTHxHEIGHT. --viewport overrides it.")

    @field_validator("platform", mode="before")
    @classmethod
    def _not_ios(cls, platform: Any) -> Any:
        if platform == "ios":
            raise ValueError("iOS is not supported; the platform must be android or web")
        return platform


class Config(Part):
    timeoutMs: int | None = Field(default=None, ge=0, description="A step that takes longer fails.")
    seed: int | None = Field(default=None, description="Copied into the result. Nothing in a run is random.")
    artifactsDir: Text | None = Field(default=None, description="Where results go. --output overrides it.")
    stopOnError: bool | None = Field(
        default=None,
        description="After a failed step: true skips the rest, false runs it, and by default only harmless steps run.",
    )
    setup: Text | None = Field(
        default=None, description="The scenario that signs in, as a path from this file. --setup overrides it."
    )
    signedOut: bool = Field(
        default=False,
        description="It needs a signed-out app. It runs before the set-up, and is skipped if the app is signed in.",
    )
    skip: Text | None = Field(default=None, description="Why the scenario is not to be run. It is reported as skipped.")
    commits: Text | None = Field(
        default=None,
        description="What it commits. It is skipped without --may destroy, and a step that pays needs --allow too.",
    )
    creates: Text | None = Field(
        default=None,
        description="The kind of record that it makes. It is skipped without --may create, and deletes only what shows "
        "its `{{unique}}`.",
    )
    scrolls: bool = Field(default=False, description="Each target is scrolled to where need be, and that is no heal.")
    stopWrites: bool = Field(default=False, description="On the web, requests that would change data are stopped.")
    knownWrites: list[Text] = Field(default=[], description="Stopped requests that are expected, and not reported.")
    waitMs: int = Field(default=5000, ge=0, le=MAX_MS, description="How long a target or an assertion is waited for.")
    dismissDialogs: bool = Field(
        default=False,
        description="Get past permission prompts, launch dialogs and requests for a rating wherever they hide what a "
        "step or an assertion looks for.",
    )
    undoStorage: bool = Field(
        default=False,
        description="On the web, what its taps write to localStorage is undone before each launch and at its end.",
    )
    map: Text | None = Field(default=None, description="A dump, as a path from this file. --map overrides it.")
    knownDialogs: list[Text] = Field(
        default_factory=list, description="The titles of notices that come unasked, which `dismissDialogs` passes too."
    )
    knownCrashes: list[Text] = Field(
        default=[], description="Words of crashes that fail no run, such as a script error that a site always has."
    )
    secrets: list[str] = Field(default_factory=list, description="Variables to mask, whatever their names.")


class Output(Part):
    report: Any = Field(default=None, description="Read for visor's sake. Every kind of report is always written.")


class TapArgs(Part):
    target: AnyTarget | None = None
    x: float | None = Field(default=None, ge=0, le=100_000)
    y: float | None = Field(default=None, ge=0, le=100_000)
    normalized: bool = Field(default=False, description="x and y are fractions of the screen.")
    dialog: Literal["accept", "dismiss"] | None = Field(
        default=None, description="The answer to the browser's own confirm() or prompt(), which the tap must bring up."
    )
    dialogText: str | None = Field(default=None, description="What to type into a prompt().")
    file: Text | None = Field(default=None, description="The file that the tap asks for, as a path from this file.")

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        given = [self.x is not None, self.y is not None]
        if self.target is not None and any(given):
            raise ValueError("give either target or x and y, not both")
        if self.target is None and not all(given):
            raise ValueError("give a target, or both x and y")
        if self.normalized and max(self.x or 0, self.y or 0) > 1:
            raise ValueError("normalized x and y lie between 0 and 1")
        return self


class ActArgs(Part):
    name: Literal["type", "back"]
    target: AnyTarget | None = None
    value: str | int | float = ""

    @model_validator(mode="after")
    def _has_a_field(self) -> Self:
        if self.name == "type" and self.target is None:
            raise ValueError("typing needs a target")
        return self


class NavigateArgs(Part):
    to: str = Field(description="A deep link or a URL.")


class WaitArgs(Part):
    ms: float = Field(ge=0, le=MAX_MS)


class CaptureArgs(Part):
    label: Text | None = Field(default=None, description="The file's name; by default the step's id.")


class LaunchArgs(Part):
    clearData: bool = Field(default=False, description="Clear the app's data first, as if it were newly installed.")


class FillArgs(Part):
    field: Text = Field(description="Its label, hint, name or id. It is scrolled to.")
    value: str = Field(
        default="", description="The text, true or false, or an option. `choose` takes any if it is empty."
    )

    @field_validator("value", mode="before")
    @classmethod
    def _as_text(cls, value: Any) -> Any:
        return str(value).lower() if isinstance(value, bool) else value


class FindArgs(Part):
    text: str = Field(
        default="", description="Words of a record. They are sought down the list, on its later pages and by search."
    )
    anyItem: ItemShape | None = Field(
        default=None,
        description="In place of `text`: search for a word of one of these rows. It must stay, and others go.",
    )
    open: bool = Field(default=False, description="Also open the record.")
    absent: bool = Field(default=False, description="There must be no such record.")
    search: bool = Field(default=False, description="Only the page's search box is used.")

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if bool(self.text.strip()) == (self.anyItem is not None):
            raise ValueError("give either text or anyItem")
        if self.anyItem and (self.open or self.absent):
            raise ValueError("open and absent need a text")
        return self


class SwipeArgs(Part):
    direction: Direction = Field(description="The way that the finger moves.")
    target: AnyTarget | None = Field(default=None, description="What to swipe across; by default the whole screen.")


class RunFileArgs(Part):
    file: Text = Field(description="Another scenario, as a path from this file. It goes on from the screen in front.")
    variables: dict[str, str] = Field(default={}, description="Values for its variables, beside the run's inputs.")


class ScrollArgs(Part):
    direction: Direction = Field(default="down", description="The part of the content that comes into view.")
    target: AnyTarget | None = Field(default=None, description="The list, or something in it; by default the largest.")
    until: AnyTarget | None = Field(default=None, description="Scroll until this is on the screen, or fail.")
    times: int | None = Field(default=None, ge=1, le=500, description="Swipes: 1, or with `until` at most 10.")


class KeyArgs(Part):
    key: Key


class PartialText(Part):
    contains: Text = Field(description="The fixed words of a line or a label whose other words are data.")


def _part_form(value: Any) -> str:
    if isinstance(value, PartialText) or (isinstance(value, dict) and "contains" in value):
        return "<partial>"
    return "<selector>" if isinstance(value, dict | Selector) else "<string>"


ContentPart = Annotated[
    Annotated[Text, Tag("<string>")]
    | Annotated[Selector, Tag("<selector>")]
    | Annotated[PartialText, Tag("<partial>")],
    Discriminator(_part_form),
]


class Check(Part):
    """What must hold. An unknown `type` is a failed assertion, not an invalid file."""

    type: Text = Field(examples=list(ASSERTION_TYPES))
    target: AnyTarget = Field(
        description="For `toast`, words of the toast. For `page`, a page's id or title. For `content`, the "
        "page's name, for messages. For `value`, the field's name."
    )
    value: str | bool | None = Field(
        default=None,
        description="For `text`, the text. For `checked` and `enabled`, true or false. For `value`, what the field "
        "holds; by default what a `fill` or a `choose` last gave it.",
    )
    page: Text | None = Field(default=None, description="For `content`: the map's page, on which reports mark parts.")
    controls: list[ContentPart] = Field(default=[], description="For `content`: each by its label, or a selector.")
    fields: list[ContentPart] = Field(default=[], description="For `content`: text fields.")
    tabs: list[ContentPart] = Field(default=[], description="For `content`: tabs, selected or not.")
    selectedTabs: list[ContentPart] = Field(default=[], description="For `content`: tabs that must be selected.")
    columns: list[ContentPart] = Field(default=[], description="For `content`: the heads of a table's columns.")
    texts: list[ContentPart] = Field(default=[], description="For `content`: whole lines of fixed text.")
    enabled: bool = Field(default=False, description="For `content`: `controls` and `fields` must be enabled.")
    mayBeDisabled: list[ContentPart] = Field(default=[], description="For `content`: controls that need only be there.")
    lists: list[ItemShape] = Field(default=[], description="For `content`: lists that must have at least one row.")

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        has_parts = any(getattr(self, kind) for kind in (*CONTENT_KINDS, "lists"))
        if self.type == "content" and not has_parts:
            raise ValueError(f"a content assertion needs at least one of {', '.join(CONTENT_KINDS)} and lists")
        if self.type != "content" and (has_parts or self.page or self.enabled):
            raise ValueError(f"only a content assertion takes page, enabled, {', '.join(CONTENT_KINDS)} or lists")
        if self.type in ("toast", "page", "content", "value") and not isinstance(self.target, str):
            raise ValueError(f"the target of a {self.type} assertion is a string")
        return self

    @model_validator(mode="after")
    def _has_a_fitting_value(self) -> Self:
        if self.type == "text" and not isinstance(self.value, str):
            raise ValueError("a text assertion needs the text as its value")
        if self.type in ("checked", "enabled") and str(self.value).lower() not in ("none", "true", "false"):
            raise ValueError(f"the value of a {self.type} assertion is true or false")
        if self.type in ("visible", "notVisible", "toast", "page", "content") and self.value is not None:
            raise ValueError(f"a {self.type} assertion takes no value")
        return self


class Assertion(Check):
    id: Text | None = Field(default=None, description="By default a1, a2 and so on.")


class StepBase(Part):
    id: Text | None = Field(default=None, description="By default s1, s2 and so on.")
    optional: bool = Field(default=False, description="Skip it if its target is not there. It never heals.")
    page: Text | None = Field(default=None, description="The id of the map's page that the step is taken on.")
    pageTitle: Text | None = Field(default=None, description="That page's title, which outlasts a new crawl's ids.")
    writes: bool = Field(default=False, description="It stores something, so its requests pass despite `stopWrites`.")
    expect: Expect = Field(
        default="change", description="For a tap: it must change the screen or show a toast, or only not crash the app."
    )


class TapStep(StepBase):
    command: Literal["tap", "longPress"]
    args: TapArgs


class ActStep(StepBase):
    command: Literal["act"]
    args: ActArgs


class NavigateStep(StepBase):
    command: Literal["navigate"]
    args: NavigateArgs


class WaitStep(StepBase):
    command: Literal["wait"]
    args: WaitArgs


class CaptureStep(StepBase):
    command: Literal["screenshot", "source"]
    args: CaptureArgs = CaptureArgs()


class LaunchStep(StepBase):
    command: Literal["launch"]
    args: LaunchArgs = LaunchArgs()


class ScrollStep(StepBase):
    command: Literal["scroll"]
    args: ScrollArgs = ScrollArgs()


class KeyStep(StepBase):
    command: Literal["key"]
    args: KeyArgs


class AssertStep(StepBase):
    command: Literal["assert"]
    args: Check


class FillStep(StepBase):
    command: Literal["fill", "choose"]
    args: FillArgs


class FindStep(StepBase):
    command: Literal["find"]
    args: FindArgs


class SwipeStep(StepBase):
    command: Literal["swipe"]
    args: SwipeArgs


class RunFileStep(StepBase):
    command: Literal["runFile"]
    args: RunFileArgs


Step = (
    TapStep
    | ActStep
    | NavigateStep
    | WaitStep
    | CaptureStep
    | LaunchStep
    | ScrollStep
    | KeyStep
    | AssertStep
    | FillStep
    | FindStep
    | SwipeStep
    | RunFileStep
)


class Action(Part):
    type: Literal["click", "tap", "longPress", "type", "fill", "scroll"]
    selector: AnyTarget
    value: str | None = Field(default=None, description="What to type.")
    direction: Direction = "down"

    @model_validator(mode="after")
    def _has_a_value(self) -> Self:
        if (self.type in ("type", "fill")) != (self.value is not None):
            raise ValueError("type and fill need a value, and no other action takes one")
        return self


class ActionStep(StepBase):
    """Another way to write a step that has a selector."""

    action: Action

    def as_command(self) -> Step:
        action, common = self.action, self.model_dump(exclude={"action"})
        if action.type == "scroll":
            args = ScrollArgs(target=action.selector, direction=action.direction)
            return ScrollStep(command="scroll", args=args, **common)
        if action.value is not None:
            return ActStep(
                command="act", args=ActArgs(name="type", target=action.selector, value=action.value), **common
            )
        command: Literal["tap", "longPress"] = "longPress" if action.type == "longPress" else "tap"
        return TapStep(command=command, args=TapArgs(target=action.selector), **common)


def _step_form(value: Any) -> str:
    is_action = isinstance(value, ActionStep) or (isinstance(value, dict) and "action" in value)
    return "<action>" if is_action else "<command>"


WrittenStep = Annotated[
    Annotated[Annotated[Step, Field(discriminator="command")], Tag("<command>")]
    | Annotated[ActionStep, Tag("<action>")],
    Discriminator(_step_form),
]


class ControlTest(Part):
    """A control of the page on which the steps end. It is tapped, and then the run returns to that page."""

    id: Text | None = Field(default=None, description="By default c1, c2 and so on.")
    target: AnyTarget
    hold: bool = Field(default=False, description="A long press.")
    expect: Expect = Field(default="change", description="As for a tap step.")
    opens: list[Check] = Field(default=[], description="What must hold after the tap.")

    def as_step(self) -> TapStep:
        command: Literal["tap", "longPress"] = "longPress" if self.hold else "tap"
        return TapStep(id=self.id, command=command, args=TapArgs(target=self.target), expect=self.expect)


class Scenario(Part):
    """A test of one app: its steps, then its assertions, then its control tests."""

    formatVersion: int = Field(default=SCENARIO_VERSION, ge=1, description="The version of this format.")
    meta: Meta
    config: Config = Config()
    steps: list[WrittenStep] = Field(min_length=1)
    assertions: list[Assertion] | None = None
    controls: list[ControlTest] = Field(default=[], description="Tried one by one, after the assertions.")
    cleanUp: list[WrittenStep] = Field(default=[], description="Steps that run last, also after a failure or a kill.")
    output: Output = Output()

    @field_validator("formatVersion")
    @classmethod
    def _known(cls, version: int) -> int:
        if version > SCENARIO_VERSION:
            raise ValueError(f"format {version} is newer than this tapatlas reads ({SCENARIO_VERSION}); upgrade it")
        return version
