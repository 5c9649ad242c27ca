"""The policy table: which effects are tapped under each `--may`."""

from dataclasses import dataclass

from schemas.journal import Effect


@dataclass(frozen=True)
class Place:
    """What is known about a control besides its screen."""

    activity: str = ""
    opened_by: str = ""  # the words of the control that leads to this screen
    observed: Effect | None = None  # what a tap on such a control was seen to do before
    writes_blocked: bool = False  # the driver stops any request of this tap that would change data


@dataclass(frozen=True)
class Decision:
    """The guard's answer for one control."""

    effect: Effect
    why: str  # the evidence, in words for a person
    tap: bool
    last: bool = False  # tap it only once nothing else is left to try
    gap: str = ""  # for a control that is not tapped, its type in `gaps.json`
