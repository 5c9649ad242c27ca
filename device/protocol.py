"""What the crawler and the executor need from a phone or a browser. It deals in points, keys and trees."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol, runtime_checkable

from viewtree.geometry import Point
from viewtree.node import Node

KEYS = ("back", "home", "enter", "tab", "delete", "escape", "search", "menu", "up", "down", "left", "right")
ACTIVITY_LINK = "activity:"
Permit = Literal["nothing", "sign-in", "anything"]  # which writes pass while writes are blocked


class Clock(Protocol):
    def now(self) -> float: ...

    def sleep(self, seconds: float) -> None: ...


class SystemClock:
    def now(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)


@dataclass(frozen=True)
class Foreground:
    """What has the focus."""

    package: str = ""
    activity: str = ""  # the full class name; on the web, the URL's path with ids masked
    address: str = ""  # a link that `open_link` reopens this page with, where there is one
    obstacle: str = ""  # "the lock screen" or "a call": only the owner can clear it
    resumed_line: str = ""  # these two go into meta.json as they are
    focus_line: str = ""
    status: int = 0  # on the web, the 4xx status with which the server refused this page


@dataclass(frozen=True)
class Crash:
    summary: str  # one line: the exception and its message
    stack: str


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


@dataclass(frozen=True)
class BrowserAnswer:
    """What to say to a question that a tap makes the browser itself ask: `confirm()`, `prompt()`, or for a file."""

    accepts: bool = True
    text: str = ""
    file: Upload | None = None


class Device(Protocol):
    """One phone or browser, bound to one app. Use it from one thread only.

    No method waits for the screen, and none repeats an input. After a `DeviceFault`, call `recover` and look
    before acting again. Any other `DeviceError` is final.
    """

    @property
    def serial(self) -> str: ...

    @property
    def platform(self) -> str:
        """`android` or `web`, for results. Nothing above the drivers decides by it."""

    @property
    def package(self) -> str:
        """The `package` of the app's own nodes; on the web, the start URL's origin."""

    @property
    def clock(self) -> Clock: ...

    def app_version(self) -> str: ...

    def hierarchy(self) -> str:
        """One dump of every window, as served. It may be empty or half drawn."""

    def await_idle(self, seconds: float) -> bool:
        """Waits until the app has finished what the last input started, and returns True: one dump is then final.

        Returns False when the time is up, or at once where the driver cannot tell, as on a phone.
        """

    def foreground(self) -> Foreground: ...

    def screenshot(self) -> bytes | None:
        """A PNG or a JPEG, whichever is quicker; None where the screen may not be captured."""

    def tap(self, point: Point) -> None: ...

    def tap_and_answer(self, point: Point, answer: BrowserAnswer) -> bool:
        """Taps, and returns True if the browser then asked and was answered. A phone's dialogs are in its tree."""

    def long_press(self, point: Point) -> None: ...

    def swipe(self, start: Point, end: Point, seconds: float, fling: bool = False) -> None:
        """Without `fling`, the finger stops before it lifts, so that a list moves no further than the finger did."""

    def key(self, name: str) -> None:
        """One of `KEYS`."""

    def set_text(self, field: Node, text: str, secret: bool = False) -> None:
        """Replaces the text of a field of the latest dump. It may silently fail, so read the value back.

        A `secret` is kept out of the device's own logs.
        """

    def keyboard_shown(self) -> bool: ...

    def launch(self) -> None:
        """Stops the app and starts it at its launcher activity or start URL, keeping its data."""

    def open_link(self, url: str) -> None:
        """A URL or a deep link. On Android also `ACTIVITY_LINK` and the name of an exported activity."""

    def clear_data(self) -> None: ...

    def take_toast(self) -> str | None:
        """The latest toast since the last call."""

    def take_crashes(self, suspected: bool) -> list[Crash]:
        """The app's crashes since the last call. A driver that must pay to look does so only when `suspected`."""

    def block_writes(self, blocked: bool) -> bool:
        """Sets whether requests that would change data are stopped. Returns False if the driver cannot see requests."""

    def take_blocked_writes(self) -> list[str]:
        """The requests that inputs caused and that were stopped since the last call, sorted.

        Each is its method and its path with ids masked, so that it is the same from run to run.
        """

    def permit_writes(self, permit: Permit) -> None:
        """Sets which writes pass for now, although writes are blocked. One that was stopped before never does."""

    def take_passed_requests(self) -> Mapping[str, int]:
        """The requests other than GET that were sent while writes were blocked, since the last call, with counts."""

    def keep_stored(self) -> None:
        """Puts what taps have stored so far out of the reach of `undo_stored`."""

    def undo_stored(self) -> None:
        """Undoes what taps have stored in the app on this device, as far as the driver can see it."""

    def keep_awake(self) -> None:
        """Until `close`."""

    def recover(self) -> None:
        """Waits, within a bound, until the device answers again; else raises `DeviceError`."""

    def close(self) -> None:
        """Restores what was changed on the device, and leaves the app on its screen."""


@runtime_checkable
class PackageSource(Protocol):
    """A device from which the app's package can be copied."""

    def pull_package(self, folder: Path) -> list[Path]:
        """Copies the package's files into the folder. It may be called from another thread."""
