"""Why a run failed or healed, and the edits that would make its scenario follow the app."""

from typing import Any, Literal, get_args

from pydantic import BaseModel, Field

Breakage = Literal[
    "crashed", "error_page", "no_effect", "wrong_page", "not_stored", "no_sign_in", "wrong_value", "not_completed"
]
Change = Literal["reworded", "moved", "gone", "disabled"]
CauseKind = Breakage | Change
BREAKAGES: tuple[str, ...] = get_args(Breakage)


class Edit(BaseModel):
    """One change to a scenario file."""

    operation: Literal["set", "remove", "insert", "append"] = Field(
        description="`insert` puts the list `value` before `place`. `append` adds `value` to the list at `place`."
    )
    place: list[str | int] = Field(description="The path in the file's data, such as steps, 2, args, target.")
    was: Any = Field(None, description="The value at `place` during the run, by which it is found again.")
    value: Any = None


class Cause(BaseModel):
    """One thing that went wrong in one run, or that the run healed."""

    id: str = Field(description="Equal in every run that has this cause.")
    kind: CauseKind
    summary: str
    words: str = Field("", description="The words that the scenario expected.")
    instead: str = Field("", description="The words that stand in their place.")
    step: str = Field("", description="The id of the step, the assertion or the control test.")
    page: str = Field("", description="The name of the page, where the scenario has one.")
    file: str = Field("", description="The scenario that its edits are for, where that is the run's set-up.")
    healed: bool = Field(False, description="It did not fail the run.")
    edits: list[Edit] = Field([], description="What accepting it changes. Empty if it cannot be accepted.")
    unless: list["Cause"] = Field([], description="Changes that take its place if other runs confirm them all.")

    @property
    def is_breakage(self) -> bool:
        return self.kind in BREAKAGES


class CauseGroup(BaseModel):
    """One cause, with all the scenarios that have it."""

    id: str
    kind: CauseKind
    summary: str
    pages: list[str] = []
    files: list[str]
    failed: int = Field(description="How many of these scenarios it failed. In the others it was healed.")
    acceptable: bool = Field(description="`tapatlas accept` can write it into the files.")

    @property
    def is_breakage(self) -> bool:
        return self.kind in BREAKAGES
