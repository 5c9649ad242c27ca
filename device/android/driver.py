"""The `Device` protocol on an Android phone: one call to the phone for each tap, key and dump."""

import base64
import logging
import math
import threading
from contextlib import ExitStack
from pathlib import Path

from device.android import apps, fields, problems, pulling, screen, settings
from device.android.adb import AdbLink, open_link
from device.android.automation import Automation
from device.android.crashes import CrashLog
from device.protocol import ACTIVITY_LINK, BrowserAnswer, Clock, Crash, Foreground, Permit, SystemClock
from schemas.errors import DeviceError, DeviceFault, InputError
from viewtree.geometry import Point
from viewtree.node import Node

KEY_CODES = {
    "back": 4, "home": 3, "enter": 66, "tab": 61, "delete": 67, "escape": 111, "search": 84, "menu": 82,
    "up": 19, "down": 20, "left": 21, "right": 22,
}  # fmt: skip
MAX_DEPTH = 250  # real apps reach 90; a finite limit guards the server's stack
_LONG_PRESS_MS = 800  # Android's own threshold is 400 to 500
_SWIPE_STEPS_A_SECOND = 200
_STILL_STEPS = 22  # over 100 ms, the span from which Android reckons the speed of a lifting finger
_EMPTY_SECONDS = 15.0  # a splash can give empty dumps for a while; after this the server has lost the screen
_RECOVERY_SECONDS = 60.0
_RECOVERY_POLL = 1.0
_PNG = b"\x89PNG"

_log = logging.getLogger(__name__)


class AndroidDevice:
    """One app on one phone, made by `connect`. A phone that fails the checks at the start is left as it was."""

    platform = "android"

    def __init__(self, link: AdbLink, automation: Automation, package: str, clock: Clock) -> None:
        self.serial, self.package, self.clock = link.serial, package, clock
        self._link, self._automation = link, automation
        self._empty_since: float | None = None
        self._changed_settings = False
        self._closed = threading.Event()
        settings.restore(link)
        self._starter = apps.ActivityStarter(link, package)
        screen.wake(link, clock)
        self._crashes = CrashLog(link, package)
        with ExitStack() as on_failure:
            on_failure.callback(automation.stop)
            automation.start()
            automation.call("clearLastToast")
            on_failure.pop_all()

    def app_version(self) -> str:
        return apps.version(self._link, self.package)

    def locale(self) -> str:
        """Return the phone's language as a tag such as `zh-Hans-CN`; empty if it names none."""
        return next(iter(self._link.run("getprop persist.sys.locale; getprop ro.product.locale").split()), "")

    def pull_package(self, folder: Path) -> list[Path]:
        """Copy the app's APK files into `folder`, the base first. Another thread may call this; `close` ends it."""
        return pulling.pull_package(self._link, self.package, folder, self._closed)

    def hierarchy(self) -> str:
        xml: str = self._automation.call("dumpWindowHierarchy", False, MAX_DEPTH) or "<hierarchy />"
        if "<node" in xml:
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = self.clock.now()
        elif self.clock.now() - self._empty_since > _EMPTY_SECONDS:
            self._empty_since = None
            raise problems.lost(self.serial, "its view tree stays empty")
        return xml

    def foreground(self) -> Foreground:
        return screen.read_foreground(self._link)

    def screenshot(self) -> bytes | None:
        if jpeg := self._automation.call("takeScreenshot", 1, 80):
            return base64.b64decode(jpeg)
        png = self._link.read("exec:screencap -p")
        return png if png.startswith(_PNG) else None

    def tap(self, point: Point) -> None:
        self._automation.call("click", *point)

    def tap_and_answer(self, point: Point, answer: BrowserAnswer) -> bool:
        self.tap(point)
        return False

    def long_press(self, point: Point) -> None:
        self._automation.call("click", *point, _LONG_PRESS_MS)

    def swipe(self, start: Point, end: Point, seconds: float, fling: bool = False) -> None:
        steps = max(2, round(seconds * _SWIPE_STEPS_A_SECOND))
        if fling:
            self._automation.call("swipe", *start, *end, steps)
            return
        # Every segment takes equally long, so the way is cut into several and only the last stands still.
        moving = max(1, steps // _STILL_STEPS - 1)
        shares = [*(part / moving for part in range(moving + 1)), 1]
        points = [round(a + (b - a) * share) for share in shares for a, b in zip(start, end, strict=True)]
        self._automation.call("swipePoints", points, max(_STILL_STEPS, math.ceil(steps / (moving + 1))))

    def key(self, name: str) -> None:
        if name not in KEY_CODES:
            raise InputError(f"There is no key named {name!r}.", f"Use one of {', '.join(KEY_CODES)}.")
        self._automation.call("pressKeyCode", KEY_CODES[name])  # by name, the server would wait up to a second

    def set_text(self, field: Node, text: str, secret: bool = False) -> None:
        if secret:
            self._changed_settings = True
            settings.silence_server_log(self._link, self._automation)
        fields.set_text(self._automation, self.clock, field, _Secret(text) if secret else text)

    def keyboard_shown(self) -> bool:
        return "mInputShown=true" in self._link.run("dumpsys input_method | grep mInputShown=")

    def launch(self) -> None:
        self._starter.restart()

    def open_link(self, url: str) -> None:
        if url.startswith(ACTIVITY_LINK):
            self.start_activity(url.removeprefix(ACTIVITY_LINK))
        else:
            self._starter.open_link(url)

    def start_activity(self, name: str) -> None:
        """Open an exported activity by its full class name. Raises `InputError` if the phone refuses."""
        self._starter.start_activity(name)

    def clear_data(self) -> None:
        apps.clear_data(self._link, self.package)

    def take_toast(self) -> str | None:
        toast: str | None = self._automation.call("getLastToast")
        if toast is not None:
            self._automation.call("clearLastToast")
        return toast

    def take_crashes(self, suspected: bool) -> list[Crash]:
        return self._crashes.take() if suspected else []

    def await_idle(self, seconds: float) -> bool:
        return False

    def block_writes(self, blocked: bool) -> bool:
        return False

    def permit_writes(self, permit: Permit) -> None:
        """A phone's requests cannot be seen, so none is stopped."""

    def take_passed_requests(self) -> dict[str, int]:
        return {}

    def take_blocked_writes(self) -> list[str]:
        return []

    def keep_stored(self) -> None:
        """An app's storage is private, so all of it is kept."""

    def undo_stored(self) -> None:
        """An app's storage is private, so none of it is undone."""

    def keep_awake(self) -> None:
        self._changed_settings = True
        settings.keep_awake(self._link)

    def recover(self) -> None:
        deadline = self.clock.now() + _RECOVERY_SECONDS
        while True:
            try:
                self._link.redial()
                self._automation.start()
                self._automation.call("dumpWindowHierarchy", False, 1)  # `deviceInfo` throws on Android 17
            except DeviceError as error:  # even a refusal can pass: a dying server holds its place for a moment
                if self.clock.now() >= deadline:
                    cause = f"{error.cause} It did not come back within {_RECOVERY_SECONDS:.0f} s."
                    raise DeviceError(cause, error.next_step) from error
                self.clock.sleep(_RECOVERY_POLL)
            else:
                return

    def close(self) -> None:
        self._closed.set()
        try:
            self._automation.stop()  # first, so that an interrupted request cannot log its secret afterwards
        finally:
            self._restore_settings()

    def _restore_settings(self) -> None:
        try:
            if self._changed_settings:
                settings.restore(self._link)
                self._changed_settings = False
        except DeviceFault:
            _log.warning(
                "%s is out of reach; the settings that were changed will be restored by the next run.", self.serial
            )


class _Secret(str):
    """Sent as it is, but masked in the uiautomator2 library's debug log, which prints each request's `repr`."""

    __slots__ = ()

    def __repr__(self) -> str:
        return "'***'"


def connect(
    package: str, serial: str | None = None, adb_path: str | None = None, *, clock: Clock | None = None
) -> AndroidDevice:
    """Checks the phone and the app, and starts the automation server. It does not launch the app."""
    apps.check_name(package)
    link = open_link(serial, adb_path)
    return AndroidDevice(link, Automation(link), package, clock or SystemClock())


def app_in_front(serial: str | None = None, adb_path: str | None = None) -> str:
    """The package on the screen; empty if the phone names none."""
    return screen.wake(open_link(serial, adb_path), SystemClock()).package
