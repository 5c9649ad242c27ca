"""The state of a modelled app: its open screens, and what it keeps between launches."""

import collections
from dataclasses import dataclass, field

from device.virtual.spec import Item, Screen


@dataclass(eq=False)
class Frame:
    """One open screen."""

    screen: Screen
    ready_at: float
    data: str = ""  # the list item that it was opened from
    scroll: int = 0
    strips: dict[str, int] = field(default_factory=dict)  # how far each has scrolled sideways
    typed: dict[str, str] = field(default_factory=dict)
    revealed: set[str] = field(default_factory=set)
    focus: str = ""

    def text_of(self, field: Item) -> str:
        return self.typed.get(field.label, field.value)


@dataclass
class Saved:
    """Lasts until the app's data is cleared."""

    flipped: set[str] = field(default_factory=set)  # the switches that are not as they began
    values: dict[str, str] = field(default_factory=dict)  # each choice, and what was last typed into each field
    counters: collections.Counter[str] = field(default_factory=collections.Counter)
    tab: str = ""
    signed_in: bool = False
    greeted: bool = False
