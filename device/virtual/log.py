"""What a phone saw. Several phones can share one log."""

from collections import Counter
from dataclasses import dataclass, field

from device.virtual.app import Edges


@dataclass
class Log:
    """The calls, taps and moves that tests and scores look at."""

    # Each name in COSTS, and: taps, swipes, backs, inputs, launches, crashes, "data clears", "keyboard hits",
    # "system bar hits".
    calls: Counter[str] = field(default_factory=Counter)
    harm: list[str] = field(default_factory=list)
    taps: list[tuple[str, str]] = field(default_factory=list)  # (screen, control)
    moves: Edges = field(default_factory=dict)
    served: dict[str, str] = field(default_factory=dict)  # a dump's fingerprint -> its true screen
    first_seen: dict[str, float] = field(default_factory=dict)
    unsupported: Counter[str] = field(default_factory=Counter)
    logcat: list[str] = field(default_factory=list)  # the main buffer: shell commands, requests and typed text
    last_call: float = 0.0
