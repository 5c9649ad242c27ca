"""A scenario in no format's words. Every export is written from this."""

from dataclasses import dataclass
from typing import Literal

from schemas.selector import ItemSelector, Selector
from viewtree.geometry import Box

Attribute = Literal["text", "content-desc", "hint", "resource-id"]


@dataclass(frozen=True)
class Match:
    """One attribute's value, for tools that take a single strategy."""

    attribute: Attribute
    value: str
    whole: bool = True  # else the attribute contains the value
    selected: Literal["", "itself", "above"] = ""  # for a tab's words, which node is marked as selected


@dataclass(frozen=True)
class Target:
    """A control. `selector` is for tools that heal, and `match` for those that do not."""

    name: str
    selector: Selector | ItemSelector
    box: Box
    point: tuple[int, int]
    match: Match | None  # None where only its place tells it
    rank: int | None = None  # where there are several matches: which one, from 0, by top edge and then left edge
    order: int | None = None  # the same, in document order
    labelled: bool = True
    scrolled: bool = False  # its place holds only at the crawl's own scroll position

    @property
    def any_item(self) -> bool:
        return isinstance(self.selector, ItemSelector)


@dataclass(frozen=True)
class Launch:
    pass


@dataclass(frozen=True)
class OpenLink:
    url: str


@dataclass(frozen=True)
class Dismiss:
    """Taps its way past a dialog, if that is there."""

    title: str
    target: Target


@dataclass(frozen=True)
class ScrollTo:
    target: Target
    direction: Literal["down", "right"]
    swipes: int  # that the crawl needed


@dataclass(frozen=True)
class Tap:
    target: Target
    page: str
    hold: bool = False
    optional: bool = False


@dataclass(frozen=True)
class Type:
    target: Target
    page: str
    variable: str  # the label that `--input` takes
    secret: bool
    optional: bool = False


@dataclass(frozen=True)
class PressEnter:
    pass


@dataclass(frozen=True)
class Arrive:
    """This is the page: all of `present` show, and none of `absent`."""

    page: str
    name: str
    present: tuple[Match, ...]
    absent: tuple[Match, ...] = ()


Step = Launch | OpenLink | Dismiss | ScrollTo | Tap | Type | PressEnter | Arrive


@dataclass(frozen=True)
class Plan:
    stem: str  # of its file's name
    name: str
    steps: tuple[Step, ...]  # the last is an `Arrive`

    @property
    def body_and_arrival(self) -> tuple[tuple[Step, ...], Arrive]:
        arrival = self.steps[-1]
        assert isinstance(arrival, Arrive)
        return self.steps[:-1], arrival

    @property
    def typing(self) -> list[Type]:
        """One step for each variable."""
        return list({step.variable: step for step in self.steps if isinstance(step, Type)}.values())


@dataclass(frozen=True)
class Suite:
    package: str
    platform: str
    url: str
    plans: tuple[Plan, ...]
    dialogs: tuple[Dismiss, ...]  # every dialog that the crawl had to get past, at launch or later
    viewport: str = ""  # for a web app, the size that it was crawled at, such as `1280x800`


@dataclass(frozen=True)
class Note:
    """A line of the review notes, under the heading for its `topic`."""

    topic: Literal["no_scenario", "weak", "left_out"]
    subject: str  # a page, a flow or a file
    text: str
