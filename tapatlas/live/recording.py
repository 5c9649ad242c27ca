"""The steps that have worked on a live app, kept so that they can be saved. Nothing here touches a device or a file."""

from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from schemas.errors import InputError
from schemas.journal import Effect

Command = dict[str, Any]  # a step, as a scenario file has it

_ids = count(1)


@dataclass(frozen=True)
class Standpoint:
    """What a recording needs to know of the screen that a step was taken on."""

    page: tuple[str, ...] = ()  # equal for two looks at one page
    is_page: bool = True  # False for a dialog, a menu, or another app
    signs_in: bool = False  # it is a sign-in form
    asks_secret: bool = False  # it has a field for a password or a code
    fields: tuple[str, ...] = ()  # the names of its fields
    lines: frozenset[str] = frozenset()


@dataclass(frozen=True)
class TypedSecret:
    """What was typed into a password field. It is saved as a variable that is named after `label`."""

    label: str
    value: str = field(repr=False)


@dataclass(frozen=True)
class RecordedStep:
    """One step that worked, with what was observed as it was taken."""

    command: Command
    on: Standpoint = Standpoint()
    words: str = ""  # of its control
    effect: Effect = "opens"
    any_item: Command | None = None  # for a tap on a row of data: the target that takes any row of its list
    takes_secret: bool = False  # it types into a field for a password or a code
    secret: TypedSecret | None = None  # None where a variable was typed
    may_vary: bool = False  # it types free text, and the field has room for a unique mark
    exact: bool | None = None  # whether its row's words or its text are saved as they were; None leaves that open
    in_list: bool = False  # its control is a row that more rows can push out of view
    scrolled_to: bool = False  # its control came into view with the scroll just before it
    known_crashes: tuple[str, ...] = ()  # errors that the app had after it, and that did not stop the app
    id: int = field(default_factory=lambda: next(_ids))

    @property
    def name(self) -> str:
        """Return the command's name, or for `act` what it does: `type` or `back`."""
        name: str = self.command["command"]
        return self.command["args"]["name"] if name == "act" else name

    @property
    def only_looks(self) -> bool:
        return self.effect == "opens" and self.name != "assert"


def launch_step() -> RecordedStep:
    return RecordedStep({"command": "launch"})


class Recording:
    """The test so far, which always begins with a launch, and the sign-in that was taken out of it."""

    def __init__(self) -> None:
        self.steps = [launch_step()]
        self.sign_in: list[RecordedStep] = []
        self.map_sign_in = ""  # the text of the map's set-up, if a way over the map has needed it
        self.began_at_launch = False
        self._saved: list[RecordedStep] = []

    @property
    def is_empty(self) -> bool:
        return len(self.steps) == 1 and not self.sign_in

    @property
    def is_saved(self) -> bool:
        return self._saved == [*self.sign_in, *self.steps]

    @property
    def needs_signed_out(self) -> bool:
        """Return True if the test itself meets the sign-in form, before it has changed anything."""
        for step in self.steps[1:]:
            if step.on.signs_in:
                return True
            if step.effect != "opens":
                return False
        return False

    def mark_saved(self) -> None:
        self._saved = [*self.sign_in, *self.steps]

    def clear(self) -> None:
        """Drop the test's steps. The sign-in stays, since the app is still signed in."""
        self.steps, self.began_at_launch = [launch_step()], False

    def add(self, step: RecordedStep) -> None:
        """Keep a step. A launch begins a new test, unless it follows unsaved steps that changed or checked anything."""
        self.arrive(step.on)
        if step.name == "launch" and (self.is_saved or all(earlier.only_looks for earlier in self.steps)):
            self.clear()
            self.began_at_launch = True
        elif merged := _merged(self.steps[-1], step):
            self.steps[-1] = merged
        else:
            self.steps.append(step)

    def remove(self, step_id: int) -> None:
        steps, place = self._find(step_id)
        if steps is self.steps and place == 0:
            raise InputError("A test begins with a launch, so that step stays.", "Remove another, or start over.")
        del steps[place]
        if not any(step.takes_secret for step in self.sign_in):
            self.sign_in = []

    def set_exact(self, step_id: int, exact: bool) -> None:
        steps, place = self._find(step_id)
        steps[place] = replace(steps[place], exact=exact)

    def arrive(self, here: Standpoint) -> None:
        """Note the screen in front. If it shows that the latest steps signed in, they become the set-up."""
        if not here.is_page or here.signs_in or here.asks_secret or not here.page:
            return
        start = _start_of_sign_in(self.steps)
        if start is None:
            return
        way, form = self.steps[1:start], self.steps[start:]
        self.sign_in = [*(replace(step, id=next(_ids)) for step in way), *_last_attempt(form)]
        self.steps = [self.steps[0], *_way_when_signed_in(way, here)]

    def _find(self, step_id: int) -> tuple[list[RecordedStep], int]:
        for steps in (self.steps, self.sign_in):
            for place, step in enumerate(steps):
                if step.id == step_id:
                    return steps, place
        raise InputError(f"The recording has no step with the id {step_id}.", "List its steps again.")


def _merged(last: RecordedStep, step: RecordedStep) -> RecordedStep | None:
    """Return one step for two that say the same: a scroll that goes on, or a text that corrects the one before."""
    if last.name != step.name or last.on.page != step.on.page:
        return None
    before, now = last.command.get("args", {}), step.command.get("args", {})
    if step.name == "type" and before["target"] == now["target"]:
        return step
    is_same_scroll = all(before.get(key) == now.get(key) for key in ("direction", "target"))
    if step.name == "scroll" and is_same_scroll and "until" not in before | now:
        args = now | {"times": before.get("times", 1) + now.get("times", 1)}
        return replace(step, command=step.command | {"args": args}, id=last.id)
    return None


def _start_of_sign_in(steps: list[RecordedStep]) -> int | None:
    """Return where the last steps began to fill in a sign-in form. None if they did not, or if they test that form."""
    start = len(steps)
    while start > 1 and _may_belong_to_sign_in(steps[start - 1].on):
        start -= 1
    while start < len(steps) and not steps[start].on.signs_in:
        start += 1
    form = steps[start:]
    if not any(step.takes_secret for step in form) or form[-1].name in ("back", "launch"):
        return None
    if any(step.name == "assert" for step in form) or not all(step.only_looks for step in steps[:start]):
        return None
    return start


def _may_belong_to_sign_in(screen: Standpoint) -> bool:
    return screen.signs_in or screen.asks_secret or not screen.is_page


def _last_attempt(form: list[RecordedStep]) -> list[RecordedStep]:
    """Return the steps without those that were taken again, as after a mistyped password."""
    kept: dict[str, RecordedStep] = {}
    for step in form:
        key = repr((step.name, step.on.fields, step.command.get("args", {}).get("target")))
        kept.pop(key, None)
        is_on_form = step.on.signs_in or step.on.asks_secret
        kept[key] = replace(step, effect="opens") if is_on_form else _optional(step)
    return list(kept.values())


def _way_when_signed_in(way: list[RecordedStep], landing: Standpoint) -> list[RecordedStep]:
    """Return the steps that take a signed-in app from its launch to where the sign-in landed."""
    for place, step in enumerate(way):
        if step.on.page == landing.page:
            return way[:place]
    return [_optional(step) for step in way]  # a signed-in app may have no Sign in to tap


def _optional(step: RecordedStep) -> RecordedStep:
    has_target = "target" in step.command.get("args", {})
    return replace(step, command=step.command | {"optional": True}) if has_target else step
