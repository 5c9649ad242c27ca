"""Tries each thing that the driver does on the phone's Settings app. No result quotes what is on the screen."""

import io
import re
import uuid
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, TypeVar

from PIL import Image, UnidentifiedImageError

from device.android.driver import AndroidDevice
from schemas.errors import DeviceError, InputError, TapatlasError
from viewtree.node import Node
from viewtree.platforms.parse import parse_windows

SETTINGS = "com.android.settings"
_WAIT, _POLL, _SETTLE = 10.0, 0.3, 1.5
_SEARCH = re.compile("search|搜索|搜尋", re.IGNORECASE)
_T = TypeVar("_T")


class SelfTestResult(NamedTuple):
    """One row of the self-test. A skipped one counts as passed."""

    name: str
    ok: bool
    detail: str
    next_step: str = ""


class _Skipped(Exception):
    """This phone's Settings app lacks what the test needs."""


class SelfTest:
    """Scrolls the app, opens its search and types there. It taps nothing else, and ends on the home screen."""

    def __init__(self, device: AndroidDevice, read_log: Callable[[], str]) -> None:
        self._device, self._read_log = device, read_log
        self._search_open = False

    def run(self) -> list[SelfTestResult]:
        results = [self._try("launch", self._launch)]
        if not results[0].ok:
            return results
        tests = {
            "screenshot": self._screenshot, "swipe": self._swipe, "recovery": self._recover, "link": self._link,
            "home key": self._home, "crash log": self._crash_log, "tap": self._open_search, "typing": self._type,
            "secrets": self._secret, "back key": self._back,
        }  # fmt: skip
        try:
            results += [self._try(name, test) for name, test in tests.items()]
        finally:
            results.append(self._try("clean-up", self._leave))
        return results

    def _try(self, name: str, test: Callable[[], str]) -> SelfTestResult:
        try:
            return SelfTestResult(name, True, test())
        except _Skipped as reason:
            return SelfTestResult(name, True, f"skipped: {reason}")
        except TapatlasError as error:
            return SelfTestResult(name, False, error.cause, error.next_step)

    def _launch(self) -> str:
        device, start = self._device, self._device.clock.now()
        device.launch()
        self._expect("Settings in front", lambda: device.foreground().package == device.package)
        self._expect("three or more labels in its view tree", lambda: len(self._label_tops()) >= 3)
        seconds = device.clock.now() - start
        device.clock.sleep(_SETTLE)
        return f"Settings {device.app_version()} is in front after {seconds:.1f} s"

    def _screenshot(self) -> str:
        try:
            width, height = Image.open(io.BytesIO(self._device.screenshot() or b"")).size
        except UnidentifiedImageError as error:
            raise _failure("Expected a screenshot, but the phone gave no picture.") from error
        if any(node.box.right > width or node.box.bottom > height for node in self._own() if node.parent is None):
            raise _failure(f"Expected the screenshot to cover the app's window, but it is only {width}x{height}.")
        return f"{width}x{height}"

    def _swipe(self) -> str:
        lists = [node.box for node in self._own() if node.scrollable]
        if not lists:
            raise _Skipped("nothing scrolls on the first page")
        box, before = max(lists, key=lambda box: box.area), self._label_tops()
        start, end = box.at(0.5, 0.7), box.at(0.5, 0.45)
        self._device.swipe(start, end, 0.3)
        self._expect("the list to move", lambda: self._label_tops() != before)
        self._device.clock.sleep(_SETTLE)
        moved = max((before[label] - top for label, top in self._label_tops().items() if label in before), default=None)
        finger = start[1] - end[1]
        if moved is None or moved > finger * 1.1:
            raise _failure(f"Expected the list to move {finger} px, as the finger did, but it coasted further.")
        return f"the finger moved {finger} px and the list {moved} px"

    def _recover(self) -> str:
        self._device.recover()
        self._expect("a view tree after the server's restart", self._own)
        return "the uiautomator2 server restarts"

    def _link(self) -> str:
        with suppress(InputError):
            self._device.open_link("tapatlas-nowhere://a?b=1&c='d'")
            raise _failure("Expected an unknown link to be refused, but the phone reported no error.")
        return "an unknown link is refused"

    def _home(self) -> str:
        self._device.key("home")
        self._expect("Settings to leave", lambda: self._device.foreground().package != self._device.package)
        self._launch()
        return "it leaves the app, and a launch returns"

    def _crash_log(self) -> str:
        if crashes := self._device.take_crashes(True):
            raise _failure(f"Expected no crash of Settings, but the log has {len(crashes)}.")
        return "a restart is not taken for a crash"

    def _open_search(self) -> str:
        shown = [node for node in self._own() if not node.box.empty and not node.checkable]
        named = [node for node in shown if _SEARCH.search(node.short_id) or _SEARCH.match(node.desc or node.text)]
        if not named or self._device.foreground().package != self._device.package:
            raise _Skipped("no search was found on the first page")
        self._device.tap(min(named, key=lambda node: node.box.area).box.center)
        self._device.clock.sleep(_SETTLE)
        self._expect("a text field after a tap on the search", self._fields)
        self._search_open = True
        return "the search opens"

    def _type(self) -> str:
        for text in ("wifi", "蓝牙 $x 'y'"):
            self._enter(text)
        return "Latin and Chinese text replace what the field held"

    def _secret(self) -> str:
        secret = uuid.uuid4().hex[:12]
        self._enter(secret, secret=True)
        if secret in self._read_log():
            raise _failure("Expected a typed secret to stay out of the phone's log, but it is there.")
        return "a typed secret stays out of the phone's log"

    def _back(self) -> str:
        self._device.tap(self._field().box.center)
        if not self._wait_for(self._device.keyboard_shown):
            raise _Skipped("no keyboard is shown")
        self._device.key("back")
        self._expect("Back to close the keyboard", lambda: not self._device.keyboard_shown())
        return "it closes the keyboard"

    def _leave(self) -> str:
        if self._search_open and (fields := self._fields()):
            self._device.set_text(fields[0], "")
            self._device.key("back")
        self._device.key("home")
        return "the phone is on its home screen"

    def _enter(self, text: str, secret: bool = False) -> None:
        self._device.set_text(self._field(), text, secret)
        self._expect("the field to hold what was typed", lambda: any(field.text == text for field in self._fields()))

    def _field(self) -> Node:
        if not self._search_open:
            raise _Skipped("the search is not open")
        return self._expect("the search field", self._fields)[0]

    def _nodes(self) -> list[Node]:
        windows = parse_windows(self._device.hierarchy())
        return [node for root in windows if root.window_kind == "app" and not root.display for node in root.walk()]

    def _own(self) -> list[Node]:
        return [node for node in self._nodes() if node.package == self._device.package]

    def _fields(self) -> list[Node]:
        """On many phones, the search of Settings belongs to another package."""
        return [node for node in self._nodes() if node.editable]

    def _label_tops(self) -> dict[str, int]:
        """Return the top edge of each label that occurs once."""
        labelled = [(node.text or node.desc, node.box.top) for node in self._own() if node.text or node.desc]
        counts = Counter(label for label, _ in labelled)
        return {label: top for label, top in labelled if counts[label] == 1}

    def _wait_for(self, condition: Callable[[], _T]) -> _T:
        clock = self._device.clock
        deadline = clock.now() + _WAIT
        while not (result := condition()) and clock.now() < deadline:
            clock.sleep(_POLL)
        return result

    def _expect(self, what: str, condition: Callable[[], _T]) -> _T:
        if not (result := self._wait_for(condition)):
            raise _failure(f"Expected {what} within {_WAIT:.0f} s, but that did not happen.")
        return result


def _failure(cause: str) -> DeviceError:
    return DeviceError(
        cause, "Try again without touching the phone; if it fails again, put this table in a bug report."
    )
