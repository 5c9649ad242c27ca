"""What a format is, and what several of them need."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from converter.naming import slug
from testgen.plan import Plan, Suite, Target


class Inexpressible(Exception):
    """The format lacks something that the plan cannot do without. The message says what."""


@dataclass
class Written:
    text: str
    left_out: list[str] = field(default_factory=list)  # what it does less well than the plan, for the review notes


@dataclass(frozen=True)
class Format:
    suffix: str
    write: Callable[[Plan, Suite], Written]  # may raise `Inexpressible`
    usage: str  # the command that runs the suite; {folder}, {first} (a file), {dump} and {package} are filled in
    platforms: tuple[str, ...] = ("android",)
    support: Callable[[Suite], Mapping[str, str]] = lambda _: {}  # further files, by name


def variable_name(label: str) -> str:
    """An `--input` label as the name of an environment variable."""
    return f"INPUT_{slug(label).upper() or label.encode().hex().upper()}"


def by_place(target: Target) -> str:
    """The note for a tap by coordinates. Raises `Inexpressible` where they mean nothing."""
    what = "an item of a list" if target.any_item else f"“{target.name}”"
    if target.scrolled:
        raise Inexpressible(f"{what} has neither words nor an id of its own, and lies below the first screen")
    return f"{what} is tapped by its position, which holds only on a screen of the same size"


def one_line(text: str) -> str:
    """For a comment or a heading, which a line break or a control character would end."""
    return re.sub(r"\s+", " ", "".join(char if char.isprintable() else " " for char in text)).strip()
