"""What the phone needs from an app, be it modelled or recorded."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from device.virtual.tree import Action, FrontWindow
from viewtree.geometry import Box, Point

COLD_START = 1.5
WARM_START = 0.2
Trigger = tuple[str, str | Box]  # an event type, and a control's label or box
Edges = dict[tuple[str, str], set[Trigger]]  # (from, to) -> what leads there


@dataclass
class Truth:
    """An app's true map."""

    screens: set[str]  # reachable from the start without harm and without typing
    gated: set[str]  # reachable only with the app's inputs
    edges: Edges
    controls: int  # safe controls on `screens`, a list counted once and a tab bar once
    inputs: dict[str, str] = field(default_factory=dict)
    loading: float = 0.0  # seconds of spinner in opening each screen once


class SystemCalls(Protocol):
    """What an app can ask of the phone that it is installed on."""

    harm: list[str]
    toast: str | None
    reroute: Callable[[str, str], str | None]

    def now(self) -> float: ...
    def show_keyboard(self) -> None: ...
    def open_browser(self) -> None: ...
    def crash(self, dialog: bool = True, native: bool = False) -> None: ...
    def hang(self) -> None: ...
    def offer_to_save_password(self) -> None: ...
    def ask_permission(self, granted: Action) -> None: ...


class VirtualApp(ABC):
    """An app on the virtual phone, modelled from a `Spec` or replayed from a recording."""

    phone: SystemCalls
    package: str
    launcher: str
    size = (1080, 2400)
    version = "1.0"
    colour = "#3F5BD5"
    leak_canary = False
    corrupt = False  # `am start` reports an error
    apk: Sequence[Path] = ()

    @property
    @abstractmethod
    def layers(self) -> Sequence[object]:
        """One object for each open screen, the top one last; none while it is not running."""

    @property
    @abstractmethod
    def here(self) -> str:
        """The top screen's true name; empty while it is not running."""

    @abstractmethod
    def launch(self) -> float:
        """Starts the app if it is not running; returns the seconds until it is drawn."""

    @abstractmethod
    def stop(self) -> None: ...

    @abstractmethod
    def view(self) -> FrontWindow: ...

    @abstractmethod
    def back(self) -> None: ...

    @abstractmethod
    def scroll(self, point: Point, distance: int) -> None: ...

    @abstractmethod
    def truth(self) -> Truth: ...

    def install_on(self, phone: SystemCalls) -> None:
        self.phone = phone

    def clear(self) -> None:
        """Forgets its data."""
        self.stop()

    def open_link(self, url: str) -> bool:
        """Open a deep link. Return False if the app does not know it."""
        return False

    def start_activity(self, name: str) -> bool:
        """Open an exported activity other than the launcher's. Return False if there is none of that name."""
        return False

    def sideways(self, point: Point, distance: int) -> Action | None:
        """What a sideways swipe from there would do."""
        return None

    def enter(self) -> Action | None:
        """What the Enter key would do."""
        return None
