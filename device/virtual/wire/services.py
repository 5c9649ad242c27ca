"""Android's own shell commands: am, pm, dumpsys, input and the like."""

from itertools import pairwise
from pathlib import Path

from device.virtual import system
from device.virtual.app import WARM_START
from device.virtual.paint import screenshot
from device.virtual.phone import Phone
from device.virtual.wire.rpc import INPUT_REFUSAL, KEY_NAMES

_PROPERTIES = {
    "ro.build.version.sdk": "34",
    "ro.build.version.release": "14",
    "ro.product.manufacturer": "tapatlas",
    "ro.product.model": "Virtual Phone",
    "ro.product.locale": "en-US",
    "sys.boot_completed": "1",
}
_NO_ACTIVITY = "Error type 3\nError: Activity class does not exist."
_OTHER_USER = (
    "Exception occurred while executing 'list':\n"
    "java.lang.SecurityException: Shell does not have permission to access user 150"
)
_SECOND_HOME = f"{system.LAUNCHER}/.secondarydisplay.SecondaryDisplayLauncher"
_SECOND_DISPLAY = (
    f"  Display: mDisplayId=2\n  mCurrentFocus=Window{{7c01 u0 {_SECOND_HOME}}}\n"
    f"  mFocusedApp=ActivityRecord{{7c02 u0 {_SECOND_HOME} t7}}\n"
)


class Failed(Exception):
    """A command's error message and exit status."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message, status)
        self.message, self.status = message, status


class Unsupported(Exception):
    """The command or its arguments are not modelled."""


class Hangs(Exception):
    """The command has had its effect, and never returns."""


def apk_files(phone: Phone) -> dict[str, Path]:
    """Map each path that `pm path` prints to the file that is served there."""
    folder = f"/data/app/~~Zm9v==/{phone.app.package}-YmFy=="
    return {f"{folder}/{file.name if place else 'base.apk'}": file for place, file in enumerate(phone.app.apk)}


def read_file(phone: Phone, path: str) -> bytes | None:
    apk = apk_files(phone).get(path)
    return apk.read_bytes() if apk else phone.files.get(path)


class Services:
    """Each `do_NAME` method is the shell command NAME."""

    def __init__(self, phone: Phone) -> None:
        self._phone, self._app = phone, phone.app

    @property
    def _launchers(self) -> list[str]:
        return [system.LEAK_CANARY] * self._app.leak_canary + [self._app.launcher]

    def do_getprop(self, name: str) -> bytes:
        own = {"ro.serialno": self._phone.serial, "persist.sys.locale": self._phone.setup.locale}
        return f"{(_PROPERTIES | own | self._phone.properties).get(name, '')}\n".encode()

    def do_setprop(self, name: str, value: str) -> None:
        if self._phone.setup.refuses_properties:
            raise Failed(f"Failed to set property '{name}' to '{value}'.")
        self._phone.properties[name] = value
        if not value:
            del self._phone.properties[name]

    def do_wm(self, what: str) -> str | None:
        if what == "size":
            return "Physical size: {}x{}".format(*self._app.size)
        if what != "dismiss-keyguard":
            raise Unsupported
        self._phone.dismiss_keyguard()
        return None

    def do_settings(self, verb: str, _table: str, name: str, value: str = "") -> str | None:
        self._phone.charge("am")
        if verb == "get":
            return self._phone.settings.get(name, "null")
        if self._phone.setup.refuses_settings:
            raise Failed("java.lang.SecurityException: Permission denial: requires WRITE_SECURE_SETTINGS", 255)
        if verb == "put":
            self._phone.settings[name] = value
        elif verb == "delete":
            self._phone.settings.pop(name, None)
        else:
            raise Unsupported
        return None

    def do_pidof(self, package: str) -> str:
        if package != self._app.package or not self._app.layers:
            raise Failed("")
        return "4321"

    def do_logcat(self, *args: str) -> str:
        self._phone.charge("dumpsys")
        lines = self._phone.crash_log if "crash" in args else self._phone.log.logcat
        if "-c" in args:
            lines.clear()
        tags = tuple(f"D {tag}:" for tag in args[args.index("-s") + 1 :]) if "-s" in args else ""
        return "\n".join(line for line in lines if line.startswith(tags))

    def do_screencap(self, *args: str) -> bytes | None:
        self._phone.charge("screencap")
        png = screenshot(self._phone, "PNG") or b""
        if args and args[-1].startswith("/"):
            self._phone.files[args[-1]] = png
            return None
        return png

    def do_uiautomator(self, verb: str, path: str = "/sdcard/window_dump.xml") -> str:
        if verb != "dump":
            raise Unsupported
        if self._phone.server_up or self._phone.setup.other_client:  # Android allows one automation client
            raise Failed("Killed", 137)
        self._phone.charge("uiautomator dump")
        xml = self._phone.dump(rich=False)
        self._phone.files[path] = xml.encode()
        return f"{xml if path == '/dev/tty' else ''}UI hierchary dumped to: {path}"  # Android's own spelling

    def do_input(self, verb: str, *args: str) -> None:
        phone = self._phone
        if phone.setup.refuses_input:
            raise Failed(INPUT_REFUSAL)
        numbers = [int(arg) for arg in args if arg.isdecimal()]
        seconds = (numbers[4] / 1000 if len(numbers) > 4 else 0.3) if verb == "swipe" else 0.0
        phone.charge("input", seconds)
        match verb, numbers:
            case "tap", [x, y]:
                phone.tap((x, y))
            case "swipe", [x1, y1, x2, y2, *_]:
                phone.swipe((x1, y1), (x2, y2), seconds)
            case "keyevent", [code]:
                phone.key(KEY_NAMES.get(code, str(code)))
            case "keyevent", [] if args:
                phone.key(args[-1].removeprefix("KEYCODE_"))
            case _:
                raise Unsupported

    def do_monkey(self, *args: str) -> str:
        self._phone.charge("monkey")
        if self._app.package not in args:
            raise Failed("** No activities found to run, monkey aborted.", 252)
        self._phone.launch(self._launchers[self._phone.launches % len(self._launchers)])
        return "Events injected: 1"

    def do_cmd(self, service: str, verb: str, *args: str) -> str | None:
        if service not in ("package", "activity"):
            raise Unsupported
        return self.do_pm(verb, *args) if service == "package" else self.do_am(verb, *args)

    def do_am(self, verb: str, *args: str) -> str | None:
        self._phone.charge("am")
        if verb == "force-stop":
            if self._app.package in args:
                self._phone.force_stop()
            return None
        if verb == "get-current-user":
            return "0"
        if verb != "start":
            raise Unsupported
        options = dict(pairwise(args))
        if "-S" in args:
            self._phone.force_stop()
        wait = self._view(options["-d"], self._app.package in args) if "-d" in options else self._start(options)
        if "-W" not in args:
            return "Starting: Intent { }"
        if self._phone.setup.start_hangs:
            raise Hangs
        self._phone.clock.sleep(wait)
        return f"Starting: Intent {{ }}\nStatus: ok\nTotalTime: {wait * 1000:.0f}\nComplete"

    def _view(self, url: str, app_only: bool) -> float:
        if not self._phone.open_link(url):
            if app_only:
                raise Failed("Error: Activity not started, unable to resolve Intent { }")
            self._phone.open_browser()
        return WARM_START

    def _start(self, options: dict[str, str]) -> float:
        package, _, activity = options.get("-n", "").partition("/")
        activity = package + activity if activity.startswith(".") else activity
        if package != self._app.package or self._app.corrupt:
            raise Failed(_NO_ACTIVITY)
        if activity in self._launchers:
            return self._phone.launch(activity)
        if not self._phone.start_activity(activity):
            raise Failed("java.lang.SecurityException: Permission Denial: not exported from uid 10123", 255)
        return WARM_START

    def do_pm(self, verb: str, *args: str) -> str | None:
        phone, package = self._phone, self._app.package
        if verb == "path" and package in args:  # it costs no time, because it runs beside the crawl
            return "\n".join(f"package:{path}" for path in apk_files(phone) or [f"/data/app/{package}/base.apk"])
        phone.charge("pm")
        if verb == "list":
            if phone.setup.secure_folder and "--user" not in args:
                raise Failed(_OTHER_USER, 255)
            names = [package, *phone.setup.other_apps, *([] if "-3" in args else [system.LAUNCHER])]
            return "\n".join(f"package:{name}" for name in names)
        if verb in ("query-activities", "resolve-activity"):
            entries = [f"priority=0 match=0x108000 isDefault=false\n  {package}/{name}" for name in self._launchers]
            return "\n".join(entries) if package in args else "No activities found"
        if verb not in ("clear", "path", "grant", "revoke"):
            raise Unsupported
        if package not in args:
            raise Failed("Failed")
        if phone.setup.refuses_clear:
            raise Failed("java.lang.SecurityException: adb clearing user data is forbidden", 255)
        phone.permitted = verb == "grant"
        if verb != "clear":
            return None
        phone.log.calls["data clears"] += 1
        phone.force_stop()
        self._app.clear()
        return "Success"

    def do_dumpsys(self, service: str, *args: str) -> str:
        self._phone.charge("dumpsys")
        if service in ("window", "activity"):
            return self._windows(service, args)
        if service == "package":
            known = self._app.package in args
            return f"Packages:\n    versionName={self._app.version}" if known else "Unable to find package"
        if service == "input_method":
            return f"  mInputShown={str(self._phone.keyboard).lower()}"
        if service == "display":
            return "  mViewports=[DisplayViewport{type=INTERNAL, valid=true, orientation=0}]"
        raise Unsupported

    def _windows(self, service: str, args: tuple[str, ...]) -> str:
        view = self._phone.visible()
        resumed = view if view.activity else self._phone.beneath()
        component = f"{resumed.package}/{resumed.activity}"
        record = f"ActivityRecord{{5d1c0a7 u0 {component} t41}}"
        if service == "activity":
            return f"    topResumedActivity={record}\n  ResumedActivity: {record}"
        if args[:1] == ("windows",):  # from Android 10 on, this part has no focus lines
            return "WINDOW MANAGER WINDOWS"
        locked = str(view.package == system.SYSTEM_UI).lower()
        setup = self._phone.setup
        return (
            f"WINDOW MANAGER POLICY STATE\n    mInputRestricted={locked}\n    mIsShowing={locked}\n"
            f"    mShowingDream=false mDreamingLockscreen={'true' if setup.dreaming_lockscreen else locked}\n"
            f"{_SECOND_DISPLAY * setup.second_display}  Display: mDisplayId=0\n"
            f"  mCurrentFocus=Window{{91b2e44 u0 {view.title or component}}}\n  mFocusedApp={record}"
        )
