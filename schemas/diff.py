"""What changed between two crawls: the output of `tapatlas diff --json`."""

from typing import Literal

from pydantic import BaseModel, Field

from schemas.journal import Gesture

DIFF_VERSION = 1

# `not_reached`: the old crawl has it and the new one did not get to it. `newly_reached` is the other way round.
Change = Literal["added", "removed", "reworded", "dead", "not_reached", "newly_reached"]


class Crawl(BaseModel):
    dump: str = Field(description="The folder, as it was given. Screenshots are paths from it.")
    package: str
    app_version: str
    pages: int
    complete: bool


class PageSide(BaseModel):
    id: str
    name: str
    screenshot: str | None


class ControlSide(BaseModel):
    id: str
    name: str
    bounds: tuple[int, int, int, int]
    screenshot: str | None = Field(description="The one that `bounds` belong to, which may be a scrolled one.")


class ControlChange(BaseModel):
    change: Change = Field(description="`dead`: it used to lead somewhere, and now does nothing.")
    old: ControlSide | None
    new: ControlSide | None


class FlowSide(BaseModel):
    id: str
    control: str
    target: PageSide


class FlowChange(BaseModel):
    change: Change
    gesture: Gesture
    old: FlowSide | None
    new: FlowSide | None


class PageChange(BaseModel):
    change: Change | Literal["changed"] = Field(
        description="`reworded`: its title. `changed`: only its controls or the flows that leave it."
    )
    old: PageSide | None
    new: PageSide | None
    controls: list[ControlChange] = Field(default_factory=list)
    flows: list[FlowChange] = Field(default_factory=list)


class NewCrash(BaseModel):
    summary: str
    stack: str
    page: PageSide | None = Field(description="Of the new crawl; null where the app crashed while it was starting.")
    path: list[str] = Field(description="The controls to use, from the launch to the one that crashes.")
    pages: list[PageSide] = Field(default_factory=list, description="Every page on which this fault happened.")


class DistinctChange(BaseModel):
    """One change, however many pages show it."""

    change: Change
    kind: Literal["page", "control", "flow"]
    what: str = Field(description="The page, control or flow, in words for a person.")
    pages: list[PageSide] = Field(description="Where a control or a flow changed; of the old crawl.")


class MapDiff(BaseModel):
    version: int = DIFF_VERSION
    old: Crawl
    new: Crawl
    counts: dict[str, int] = Field(description="Pages, controls and flows by change, and `crash`. No count is 0.")
    changes: list[DistinctChange] = Field(default_factory=list, description="`pages` again, with each change once.")
    pages: list[PageChange]
    crashes: list[NewCrash]
