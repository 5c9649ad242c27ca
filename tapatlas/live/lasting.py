"""Turns recorded steps into steps that hold at every run: on other rows of data, and beside earlier runs' records."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from schemas.scenario import MARK_VARIABLE
from tapatlas.live.recording import Command, RecordedStep

_SPARE_SWIPES = 10
# The keys, in a step or a check, under which an app's words stand.
_WORD_KEYS = frozenset(
    ("target", "until", "value", "innerText", "ariaLabel", "labelText", "row", "contains", "texts", "controls")
)


@dataclass
class SavedStep:
    """A recorded step as it is written. `option` names what a person can turn off with `exact`, if anything."""

    recorded: RecordedStep
    command: Command
    before: list[Command] = field(default_factory=list)  # what is written ahead of it, to bring its row into view
    option: str = ""
    is_exact: bool = True


def lasting(steps: list[RecordedStep]) -> list[SavedStep]:
    """Return the steps as they are saved."""
    saved = [SavedStep(step, step.command) for step in steps]
    for place, step in enumerate(saved):
        if step.recorded.may_vary and MARK_VARIABLE not in step.command["args"]["value"]:
            _make_unique(saved, place)
    for place, step in enumerate(saved):
        if step.recorded.any_item:
            _take_any_item(saved, place)
    for earlier, step in pairwise(saved):
        _scroll_to(earlier, step)
    return saved


def _make_unique(saved: list[SavedStep], place: int) -> None:
    """Add a mark to a text that names a record, there and in each later step that looks for it.

    Without one, the record that the recording left would let the test pass on an app that stores nothing.
    """
    step, later = saved[place], saved[place + 1 :]
    text = step.command["args"]["value"]
    own_lines = {line for earlier in saved[: place + 1] for line in earlier.recorded.on.lines} - {text}
    marker = _Marker(text, own_lines)
    exact = step.recorded.exact
    step.option = "new at each run"
    step.is_exact = not _names_a_record(saved, place, marker) if exact is None else exact
    if not step.is_exact:
        for other in (step, *later):
            other.command = marker.marked(other.command)


def _names_a_record(saved: list[SavedStep], place: int, marker: "_Marker") -> bool:
    """Return True for the first text of a form that is looked for once the form is sent, and not before."""
    sent = next((at for at in range(place, len(saved)) if saved[at].recorded.effect != "opens"), None)
    if sent is None:
        return False
    for earlier in reversed(saved[:place]):
        if earlier.recorded.effect != "opens":
            break
        if earlier.recorded.name == "type" and MARK_VARIABLE in earlier.command["args"]["value"]:
            return False
    picked = any(s.recorded.name == "tap" and marker.is_in(s.command) for s in saved[place + 1 : sent + 1])
    return not picked and any(marker.is_in(step.command) for step in saved[sent + 1 :])


class _Marker:
    """Finds one typed text in a step's words, and puts the unique mark after it.

    `own_lines` were on show before the text was typed, so they only happen to contain it.
    """

    def __init__(self, text: str, own_lines: set[str]) -> None:
        self._mark = (
            f" {MARK_VARIABLE}" if " " in text else MARK_VARIABLE
        )  # a name with no space may have to stay one word
        whole_words = rf"(?<![A-Za-z0-9{{]){re.escape(text)}(?![A-Za-z0-9]| ?{re.escape(MARK_VARIABLE)})"
        self._pattern, self._own_lines = re.compile(whole_words, re.IGNORECASE), own_lines

    def is_in(self, command: Command) -> bool:
        return bool(self.marked(command) != command)

    def marked(self, value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: self.marked(inner, name) for name, inner in value.items()}
        if isinstance(value, list):
            return [self.marked(inner, key) for inner in value]
        if not isinstance(value, str) or key not in _WORD_KEYS:
            return value
        prefix = "text=" if value.startswith("text=") and key != "value" else ""
        words = value.removeprefix(prefix)
        if words in self._own_lines or words.startswith("id="):
            return value
        return prefix + self._pattern.sub(lambda found: found[0] + self._mark, words)


def _take_any_item(saved: list[SavedStep], place: int) -> None:
    """Let a tap on a row of data take any row, unless the test is about that very one."""
    step, exact = saved[place], saved[place].recorded.exact
    step.option = "any item of this list"
    step.is_exact = _is_about_its_row(saved, place) if exact is None else exact
    if not step.is_exact:
        step.command = step.command | {"args": {"target": step.recorded.any_item}}


def _is_about_its_row(saved: list[SavedStep], place: int) -> bool:
    """Return True if the row's words are checked, or if a later step could destroy a row that was picked by chance."""
    words = saved[place].recorded.words
    if any(step.recorded.effect in ("commits", "unknown") for step in saved[place:]):
        return True
    marker = _Marker(words, set())
    return bool(words) and any(step.recorded.name == "assert" and marker.is_in(step.command) for step in saved)


def _scroll_to(earlier: SavedStep, step: SavedStep) -> None:
    """Scroll until a step's control shows, since a list can be longer at the next run than it was."""
    target = step.command.get("args", {}).get("target")
    if target is None or (isinstance(target, dict) and "anyItem" in target):
        return
    args = earlier.command.get("args", {})
    if step.recorded.scrolled_to and earlier.recorded.name == "scroll" and "until" not in args:
        more = {"until": target, "times": args.get("times", 1) + _SPARE_SWIPES}
        earlier.command = earlier.command | {"args": args | more}
    elif step.recorded.in_list and MARK_VARIABLE in str(target):
        step.before = [{"command": "scroll", "optional": True, "args": {"until": target}}]
