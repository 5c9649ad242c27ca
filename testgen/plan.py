"""A suite and its scenarios, independent of any file format. Every format is written from these classes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from schemas.selector import ItemSelector, Selector
from viewtree.geometry import Box

Attribute = Literal["text", "content-desc", "hint", "resource-id"]
Account = Literal["any", "signed_in", "signed_out"]
PartKind = Literal["tabs", "columns", "fields", "controls", "texts", "lists", "views"]


@dataclass(frozen=True)
class Locator:
    """One attribute's value, for tools that find a node by a single strategy."""

    attribute: Attribute
    value: str
    whole: bool = True  # else the attribute contains the value
    selected: Literal["", "itself", "above"] = ""  # for a tab's words, which node is marked as selected


@dataclass(frozen=True)
class ControlTarget:
    """A control to act on. `selector` is for tools that heal, and `locator` for those that do not."""

    name: str
    selector: Selector | ItemSelector
    box: Box
    point: tuple[int, int]
    locator: Locator | None  # None where it has neither words nor an id
    rank: int | None = None  # where there are several matches: which one, from 0, by top edge and then left edge
    order: int | None = None  # the same, in document order
    labelled: bool = True
    scrolled: bool = False  # its place holds only at the crawl's own scroll position
    is_described: bool = False  # its words are a description, as an icon has, and no text
    in_content: bool = False  # it is under Android's content view, as nothing of the system's bars is
    brief: Selector | None = None  # the part of `selector` that is enough to find it

    @property
    def any_item(self) -> bool:
        return isinstance(self.selector, ItemSelector)


@dataclass(frozen=True, eq=False)
class FixedPart:
    """Something that a page must show. A part of kind `views` is a node that is known by its id alone."""

    kind: PartKind
    words: str  # empty for a bare icon, a list or a view
    locator: Locator | None
    selector: Selector | ItemSelector | None = None  # None where the words say all
    whole: bool = True  # else the rest of its line is data
    scroll_index: int = 0  # the swipes that the crawl needed to see it
    enabled: bool = False  # a control or a field that was enabled at every visit
    in_frame: bool = False  # it is in a site's header, footer or navigation

    @property
    def key(self) -> str:
        """Equal for the same part on any page, and in any run."""
        described = self.selector.model_dump_json(exclude_none=True) if self.selector else str(self.locator)
        return f"{self.kind}: {self.words or described}"


@dataclass(frozen=True, eq=False)
class Launch:
    pass


@dataclass(frozen=True, eq=False)
class OpenLink:
    url: str
    flow: str = ""


@dataclass(frozen=True, eq=False)
class Dismiss:
    """Tap past a dialog, if it is there."""

    title: str
    target: ControlTarget
    at_launch: bool = True


@dataclass(frozen=True, eq=False)
class ScrollTo:
    target: ControlTarget
    direction: Literal["down", "right"]
    swipes: int  # that the crawl needed


@dataclass(frozen=True, eq=False)
class Tap:
    target: ControlTarget
    page: str  # empty for a tap that only puts the app into its starting state
    hold: bool = False
    optional: bool = False
    title: str = ""  # the page's, where that is fixed
    flow: str = ""  # the id of the flow that it takes or leads up to


@dataclass(frozen=True, eq=False)
class Type:
    target: ControlTarget
    page: str
    variable: str  # the label that `--input` takes
    secret: bool
    optional: bool = False
    title: str = ""


@dataclass(frozen=True, eq=False)
class PressEnter:
    pass


@dataclass(frozen=True, eq=False)
class Arrive:
    """Check that this is the page: all of `present` show without scrolling, and none of `absent`."""

    page: str
    name: str
    present: tuple[FixedPart, ...]
    absent: tuple[Locator, ...] = ()


@dataclass(frozen=True, eq=False)
class Verbatim:
    """A step of a journey, as a scenario writes it."""

    written: Mapping[str, Any]


Step = Launch | OpenLink | Dismiss | ScrollTo | Tap | Type | PressEnter | Arrive | Verbatim


@dataclass(frozen=True)
class Journey:
    """What a plan that makes a record has besides its steps."""

    key: str
    kind: str
    clean_up: tuple[Step, ...]
    stays: tuple[str, ...] = ()  # the kinds of which each run leaves a record, since the app cannot delete them


@dataclass(frozen=True)
class ControlCheck:
    """Tap a control of the page on which a scenario ends, and come back. It must not crash the app."""

    target: ControlTarget
    hold: bool = False
    has_effect: bool = True  # the crawl saw it do something, so it must again
    opens: Arrive | None = None
    crashes: tuple[str, ...] = ()  # what the crawl saw it cause
    writes: tuple[str, ...] = ()  # what the crawl saw it send, and stopped

    @property
    def key(self) -> str:
        """Equal for the same control of one page in any run."""
        return f"{'hold' if self.hold else 'tap'} {self.target.name} {self.target.box}"


@dataclass(frozen=True)
class Plan:
    """One scenario: steps from a launch, the page on which they must end, and what is checked there."""

    stem: str  # of its file's name
    name: str
    steps: tuple[Step, ...]
    arrival: Arrive
    content: tuple[FixedPart, ...] = ()  # in reading order
    controls: tuple[ControlCheck, ...] = ()
    account: Account = "any"  # the state that it needs the app in
    has_look_alike: bool = False  # another page has the rest of its content, so the arrival must hold to the letter
    pages: tuple[str, ...] = ()  # those that it is a test of
    only_looks: bool = False  # none of its steps needs a write to arrive
    known_writes: tuple[str, ...] = ()
    known_crashes: tuple[str, ...] = ()
    skip: str = ""
    journey: Journey | None = None
    searches: bool = False  # it tries the page's search box

    @property
    def subject(self) -> str:
        """What the proof knows it by."""
        if self.journey:
            return self.journey.key
        return f"{self.arrival.page} list search" if self.searches else self.arrival.page

    @property
    def typing(self) -> list[Type]:
        """One step for each variable."""
        return list({step.variable: step for step in self.steps if isinstance(step, Type)}.values())


@dataclass(frozen=True)
class Suite:
    """The scenarios of one app, and what they share."""

    package: str
    platform: str
    url: str
    plans: tuple[Plan, ...]
    dialogs: tuple[Dismiss, ...]  # every dialog that the crawl had to get past, at launch or later
    size: tuple[int, int] | None = None  # the screen's width and height during the crawl
    sign_in: Plan | None = None
    setup: tuple[Step, ...] = ()  # the script that signed the crawl in, for a tool that cannot run that itself

    @property
    def viewport(self) -> str:
        return "{}x{}".format(*self.size) if self.size else ""

    def typing(self, plan: Plan) -> list[Type]:
        """Return one step for each value that the plan needs, those of its sign-in included."""
        return [*(self.sign_in.typing if self.sign_in and plan.account == "signed_in" else ()), *plan.typing]


@dataclass(frozen=True)
class Note:
    """A line of the review notes, under the heading for its `topic`."""

    topic: Literal["no_scenario", "weak", "left_out"]
    subject: str  # a page, a flow or a file
    text: str
