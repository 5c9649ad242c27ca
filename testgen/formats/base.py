"""The interface of a suite's file format, and helpers that several formats share."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from converter.naming import slug
from testgen.plan import Arrive, ControlTarget, FixedPart, Journey, Locator, Plan, Suite

NO_JOURNEYS = "a journey needs the tapatlas or the playwright format"


class Inexpressible(Exception):
    """The format lacks something that the plan cannot do without. The message says what."""


@dataclass
class Written:
    text: str
    left_out: list[str] = field(default_factory=list)  # what it does less well than the plan, for the review notes


@dataclass(frozen=True)
class Format:
    """How a suite is written for one tool."""

    suffix: str
    write: Callable[[Plan, Suite], Written]  # may raise `Inexpressible`
    usage: str  # the command that runs the suite; {folder}, {first} (a file), {dump} and {package} are filled in
    platforms: tuple[str, ...] = ("android",)
    support: Callable[[Suite], Mapping[str, str]] = lambda _: {}  # further files, by name


def variable_name(label: str) -> str:
    """Return an `--input` label as the name of an environment variable."""
    return f"INPUT_{slug(label).upper() or label.encode().hex().upper()}"


def leftover_note(journey: Journey) -> str:
    """Return the warning for a journey that leaves a record, or nothing."""
    if not journey.stays:
        return ""
    kinds = " and ".join(f"“{kind}”" for kind in journey.stays)
    return f"Each run leaves one record of {kinds}, since no way to delete it was found. Its mark begins with zq."


def by_place(target: ControlTarget) -> str:
    """Return the note for a tap by coordinates. Raise `Inexpressible` where they mean nothing."""
    what = "an item of a list" if target.any_item else f"“{target.name}”"
    if target.scrolled:
        raise Inexpressible(f"{what} has neither words nor an id of its own, and lies below the first screen")
    return f"{what} is tapped by its position, which holds only on a screen of the same size"


def located_parts(plan: Plan, left_out: list[str]) -> list[tuple[Locator, FixedPart]]:
    """Return the content that a locator can find and that the arrival does not check. Note what is left out."""
    if plan.journey:
        raise Inexpressible(NO_JOURNEYS)
    if plan.skip:
        raise Inexpressible(f"it is skipped. {plan.skip}")
    if not plan.arrival.present:
        raise Inexpressible("the page has neither fixed words nor an id to check")
    if any(part.locator is None for part in plan.content):
        left_out.append("the checks of icons and lists that have neither words nor an id")
    if plan.controls:
        left_out.append("the taps on a page's other controls, which need the tapatlas format")
    seen = {replace(locator, selected="") for locator in present_locators(plan.arrival)}
    parts = {part.locator: part for part in reversed(plan.content) if part.locator and part.locator not in seen}
    return list(parts.items())[::-1]


def present_locators(arrive: Arrive) -> list[Locator]:
    return [part.locator for part in arrive.present if part.locator]


def one_line(text: str) -> str:
    """Return the text for a comment or a heading, which a line break or a control character would end."""
    return re.sub(r"\s+", " ", "".join(char if char.isprintable() else " " for char in text)).strip()
