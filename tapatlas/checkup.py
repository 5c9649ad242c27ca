"""Tries, in turn, each thing that a crawl needs from adb and the phone."""

import platform
import re
import statistics
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field, replace
from importlib.metadata import version

from device.android import apps, problems, screen
from device.android.adb import AdbLink, choose_serial, device_states, open_link
from device.android.automation import Automation
from device.android.driver import MAX_DEPTH, AndroidDevice
from device.android.selftest import SETTINGS, SelfTest
from device.protocol import Clock, SystemClock
from schemas.errors import DeviceError
from viewtree.platforms.parse import TreeError, parse_windows

REPORT_VERSION = 1
_TIMED_DUMPS = 3
_ANONYMOUS = {"screen": "unlocked", "apps": "they can be listed"}  # in place of details about the owner's apps
_NO_KEY = 0  # KEYCODE_UNKNOWN: a phone that refuses input refuses this too, and no app acts on it


@dataclass(frozen=True)
class DoctorCheck:
    """One row of what `doctor` prints."""

    name: str
    ok: bool
    detail: str  # what was found, or the cause of the failure
    next_step: str = ""


@dataclass
class Checkup:
    """What `doctor` found. A check that depends on one that failed is left out."""

    checks: list[DoctorCheck] = field(default_factory=list)
    serial: str | None = None
    app_in_front: str | None = None
    dump_seconds: float | None = None
    apps: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return all(check.ok for check in self.checks)


def check_up(serial: str | None = None, package: str | None = None, adb_path: str | None = None) -> Checkup:
    return _Examiner(SystemClock()).examine(serial, package, adb_path)


def self_test(serial: str | None = None, package: str | None = None, adb_path: str | None = None) -> Checkup:
    """Run the checks and then the driver's self-test. The result names no serial and none of the owner's apps."""
    examiner = _Examiner(SystemClock())
    found = examiner.examine(serial, package, adb_path)
    checks = [DoctorCheck("versions", True, _versions()), *found.checks]
    if found.ok:
        checks += _test_driver(open_link(found.serial))
    serials = [*examiner.states, *filter(None, [serial])]
    return Checkup([_anonymous(check, serials) for check in checks], dump_seconds=found.dump_seconds)


def _test_driver(link: AdbLink) -> list[DoctorCheck]:
    try:
        with closing(AndroidDevice(link, Automation(link), SETTINGS, SystemClock())) as device:
            # Only the automation server's lines count: the Settings app may log its own search.
            test = SelfTest(device, lambda: link.run("logcat -d | grep -iE ' (Ui|Automator|adbd)'"))
            about = DoctorCheck("language", True, device.locale() or "not known")
            return [about, *(DoctorCheck(*result) for result in test.run())]
    except DeviceError as error:
        return [DoctorCheck("launch", False, error.cause, error.next_step)]


def _anonymous(check: DoctorCheck, serials: list[str]) -> DoctorCheck:
    detail = _ANONYMOUS.get(check.name, check.detail) if check.ok else check.detail
    next_step = re.sub(r"Did you mean \S+\? ", "", check.next_step)
    for serial in sorted(serials, key=len, reverse=True):
        pattern = re.compile(rf"(?<!\w){re.escape(serial)}(?!\w)")
        detail, next_step = pattern.sub("(serial)", detail), pattern.sub("(serial)", next_step)
    return replace(check, detail=detail, next_step=next_step)


def _versions() -> str:
    libraries = ", ".join(f"{name} {version(name)}" for name in ("tapatlas", "uiautomator2", "adbutils"))
    return f"{libraries}, Python {platform.python_version()} on {platform.system()}"


class _Examiner:
    def __init__(self, clock: Clock) -> None:
        self._clock, self._found = clock, Checkup()
        self.states: dict[str, str] = {}

    def examine(self, serial: str | None, package: str | None, adb_path: str | None) -> Checkup:
        if package is not None:
            apps.check_name(package)
        if self._check("adb", lambda: self._adb(adb_path)) and self._check("phone", lambda: self._phone(serial)):
            link = open_link(self._found.serial)
            self._check("screen", lambda: self._screen(link))
            self._drive(link)
            self._check("apps", lambda: self._apps(link))
            if package:
                self._check("package", lambda: self._package(link, package))
        return self._found

    def _check(self, name: str, probe: Callable[[], str]) -> bool:
        try:
            check = DoctorCheck(name, True, probe())
        except (DeviceError, TreeError) as error:
            check = DoctorCheck(name, False, error.cause, error.next_step)
        self._found.checks.append(check)
        return check.ok

    def _drive(self, link: AdbLink) -> None:
        automation = Automation(link)
        try:
            if self._check("automation", lambda: self._start(automation)):
                self._check("input", lambda: self._input(automation))
                self._check("dump", lambda: self._dump(automation))
        finally:
            automation.stop()

    def _adb(self, adb_path: str | None) -> str:
        self.states = device_states(adb_path)
        return "the adb server answers"

    def _phone(self, serial: str | None) -> str:
        self._found.serial = choose_serial(self.states, serial)
        said = open_link(self._found.serial).run("getprop ro.product.model; getprop ro.build.version.release")
        model, _, release = said.partition("\n")
        return f"{self._found.serial}: {model.strip()}, Android {release.strip()}"

    def _screen(self, link: AdbLink) -> str:
        front = screen.wake(link, self._clock)
        if front.obstacle == screen.CALL:
            raise problems.in_a_call(link.serial)
        self._found.app_in_front = front.package or None
        return f"unlocked, with {front.package or 'no app'} in front"

    def _start(self, automation: Automation) -> str:
        automation.start()
        return "the uiautomator2 server runs"

    def _input(self, automation: Automation) -> str:
        automation.call("pressKeyCode", _NO_KEY)
        return "taps and keys are accepted"

    def _dump(self, automation: Automation) -> str:
        seconds, nodes = [], 0
        for _ in range(_TIMED_DUMPS):
            start = self._clock.now()
            xml = automation.call("dumpWindowHierarchy", False, MAX_DEPTH) or "<hierarchy />"
            seconds.append(self._clock.now() - start)
            nodes = max(nodes, sum(1 for window in parse_windows(xml) for _ in window.walk()))
        if not nodes:
            raise DeviceError("The phone's view tree is empty.", "Open any app and try again; else restart the phone.")
        self._found.dump_seconds = round(statistics.median(seconds), 3)
        return f"{nodes} nodes in {self._found.dump_seconds:.2f} s"

    def _apps(self, link: AdbLink) -> str:
        self._found.apps = apps.installed(link, by_user=True)
        return f"{len(self._found.apps)} installed, besides the system's"

    def _package(self, link: AdbLink, package: str) -> str:
        launcher = apps.find_launcher(link, package)
        return f"{package} {apps.version(link, package) or '(no version)'} starts at {launcher}"
