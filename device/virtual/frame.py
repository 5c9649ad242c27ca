"""The state of a modelled app: its open screens, and what it keeps between launches."""

import collections
import math
from dataclasses import dataclass, field
from typing import Protocol

from device.virtual.spec import Item, Screen, Spec


@dataclass(eq=False)
class Frame:
    """One open screen."""

    screen: Screen
    ready_at: float
    data: str = ""  # the list item that it was opened from
    scroll: int = 0
    side_scroll: int = 0
    raised: bool = False  # a sheet that has been dragged up
    ended_at: float = math.inf  # when its list was first scrolled to its end
    strips: dict[str, int] = field(default_factory=dict)  # how far each strip or map has been moved
    typed: dict[str, str] = field(default_factory=dict)
    revealed: set[str] = field(default_factory=set)
    ticked: set[str] = field(default_factory=set)
    focus: str = ""
    suggesting: Item | None = None  # the field whose suggestions are open

    def close_suggestions(self) -> None:
        self.suggesting = None

    def has_fetched(self, item: Item, now: float) -> bool:
        return not item.fetched_in or now >= self.ended_at + item.fetched_in

    def text_of(self, field: Item) -> str:
        return self.typed.get(field.label, field.value)


@dataclass
class Saved:
    """What the app remembers between launches, until its data is cleared."""

    flipped: set[str] = field(default_factory=set)  # the switches that are not as they began
    values: dict[str, str] = field(default_factory=dict)  # each choice, and what was last typed into each field
    counters: collections.Counter[str] = field(default_factory=collections.Counter)
    records: dict[str, dict[str, dict[str, str]]] = field(default_factory=dict)  # list, title, field -> value
    tab: str = ""
    signed_in: bool = False
    greeted: bool = False
    tooltips_closed: set[str] = field(default_factory=set)  # by screen


class RunningApp(Protocol):
    """What drawing a screen needs from the app: its state, and the actions to attach to controls."""

    spec: Spec
    screens: dict[str, Screen]
    stack: list[Frame]
    saved: Saved

    def now(self) -> float: ...
    def titles(self, frame: Frame, item: Item) -> list[str]: ...
    def fill(self, words: str, frame: Frame) -> str: ...
    def write(self, frame: Frame, item: Item, text: str) -> None: ...
    def act(self, frame: Frame, item: Item, target: str, data: str = "") -> None: ...
