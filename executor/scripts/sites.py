"""Where each step, control test and assertion stands in its scenario's file."""

from dataclasses import dataclass
from typing import Literal

from executor.scripts.documents import Place
from executor.scripts.loading import Script
from schemas.scenario import ActionStep, AssertStep, Check


@dataclass(frozen=True)
class Site:
    """A step, a control test or an assertion: its id, and the places of it and of its target in the file."""

    id: str
    place: Place
    target: Place
    page: str = ""  # the name of the page that it is on

    @property
    def is_control_test(self) -> bool:
        return self.place[0] == "controls" and len(self.place) == 2


def step_site(script: Script, index: int, section: Literal["steps", "cleanUp"] = "steps") -> Site:
    step, place = (script.steps if section == "steps" else script.clean_up)[index], (section, index)
    if isinstance(step, AssertStep):
        return Site(step.id or "", place, (*place, "args", "target"), _page_of(step.args))
    if isinstance(getattr(script.scenario, section)[index], ActionStep):
        target: Place = ("action", "selector")
    else:
        target = ("args", "until" if getattr(step.args, "until", None) else "target")
    return Site(step.id or "", place, (*place, *target), step.pageTitle or "")


def control_site(script: Script, index: int) -> Site:
    page = next(filter(None, map(_page_of, script.assertions)), "")
    return Site(script.controls[index].id or "", ("controls", index), ("controls", index, "target"), page)


def check_site(name: str, place: Place, check: Check) -> Site:
    return Site(name, place, (*place, "target"), _page_of(check))


def _page_of(check: Check) -> str:
    return str(check.target) if check.type == "content" else ""
