"""What to tell a person whose phone is not ready: the cause, and the next step."""

from collections.abc import Collection

from schemas.errors import DeviceError, DeviceFault
from schemas.text import nearest

_STATES = {
    "unauthorized": (
        "has not authorised this computer.",
        "Unlock it and accept the USB debugging prompt; if none shows, unplug it and plug it in again.",
    ),
    "offline": ("is offline.", "Unplug it and plug it in again, or run `adb reconnect offline`."),
    "no permissions": (
        "is attached, but this user may not open it.",
        "Add a udev rule for it or join the plugdev group, then plug it in again.",
    ),
}
_NEAR_ENOUGH = 0.6
_COMMON_PARTS = {"com", "org", "net", "cn", "io", "android"}


class NoAnswer(DeviceFault):
    """A command did not end in time. The phone itself may be well."""


def no_adb() -> DeviceError:
    return DeviceError(
        "adb was not found.", "Install Android's platform-tools and put adb on the PATH, or give --adb-path."
    )


def no_adb_server(address: str) -> DeviceError:
    return DeviceError(
        f"No adb server answers at {address}, and none could be started there.",
        "Run `adb start-server`, or correct ANDROID_ADB_SERVER_HOST and ANDROID_ADB_SERVER_PORT.",
    )


def no_device() -> DeviceError:
    return DeviceError(
        "No phone is connected.",
        "Plug one in with USB debugging turned on, or start an emulator. `tapatlas demo` needs neither.",
    )


def unknown_device(serial: str, attached: Collection[str]) -> DeviceError:
    choice = f"Choose one of {', '.join(attached)} with --device." if attached else "Plug it in; see `adb devices`."
    return DeviceError(f"The phone {serial!r} is not connected.", choice)


def several_devices(serials: Collection[str]) -> DeviceError:
    return DeviceError(
        f"{len(serials)} phones are connected: {', '.join(serials)}.", "Choose one with --device or ANDROID_SERIAL."
    )


def not_online(serial: str, state: str) -> DeviceError:
    cause, next_step = _STATES.get(
        state.partition(" (")[0].partition(";")[0],  # adb appends advice to "no permissions"
        (f"is in the state {state!r}.", "Let it start Android fully."),
    )
    return DeviceError(f"The phone {serial} {cause}", next_step)


def locked(serial: str) -> DeviceError:
    return DeviceError(f"The screen of {serial} is locked.", "Unlock it and try again; tapatlas enters no PIN.")


def in_a_call(serial: str) -> DeviceError:
    return DeviceError(f"A call is on the screen of {serial}.", "Try again when it has ended.")


def another_client(serial: str) -> DeviceError:
    return DeviceError(
        f"Another automation tool is using {serial}, and Android allows one at a time.",
        "Stop Appium, Maestro, Fastbot or the like; if none is running, restart the phone.",
    )


def server_did_not_start(serial: str, output: str) -> DeviceError:
    last_words = output.strip().splitlines()[-1:] or ["it printed nothing"]
    return DeviceError(
        f"The uiautomator2 server did not start on {serial}: {last_words[0][:200]!r}.",
        "Restart the phone and run `tapatlas doctor`.",
    )


def input_refused(serial: str) -> DeviceError:
    return DeviceError(
        f"The phone {serial} refuses taps and keys from adb (INJECT_EVENTS), as Xiaomi phones do by default.",
        'In Developer options, turn on "USB debugging (Security settings)" (USB调试（安全设置）), then restart it.',
    )


def clear_refused(package: str) -> DeviceError:
    return DeviceError(
        f"The phone refused to clear the data of {package}.",
        'Turn on "Disable permission monitoring" in Developer options, or clear the data by hand in Settings.',
    )


def not_installed(package: str, serial: str, installed: Collection[str]) -> DeviceError:
    spellings = {
        word: name for name in installed for word in (*_distinctive_words(name).split(), _distinctive_words(name))
    }
    near = nearest(_distinctive_words(package), spellings, _NEAR_ENOUGH)
    offer = f"Did you mean {spellings[near]}? " if near else ""
    return DeviceError(f"{package} is not installed on {serial}.", f"{offer}`tapatlas doctor` lists the apps that are.")


def _distinctive_words(package: str) -> str:
    return " ".join(part for part in package.lower().split(".") if part not in _COMMON_PARTS)


def no_launcher(package: str) -> DeviceError:
    return DeviceError(
        f"{package} has no launcher activity, so it cannot be started.",
        "Check that the app is enabled and has an icon in the launcher.",
    )


def did_not_start(package: str, said: str) -> DeviceError:
    return DeviceError(f"{package} did not start: {said[:200]!r}.", "Check that it opens by hand, or install it again.")


def apps_not_listed(serial: str, said: str) -> DeviceError:
    return DeviceError(
        f"The phone {serial} did not list its apps: {said.strip()[:200]!r}.",
        "Switch it to its main user, let it finish starting, and try again.",
    )


def package_not_pulled(package: str, reason: str) -> DeviceError:
    return DeviceError(
        f"The APK of {package} could not be copied from the phone: {reason}.", "Give it with --apk FILE."
    )


def log_not_silenced(serial: str) -> DeviceError:
    return DeviceError(
        f"The secret was not typed, because {serial} would write it to its log: `setprop log.tag.*` had no effect.",
        "Sign in by hand before the run, or use another phone or an emulator.",
    )


def timed_out(serial: str) -> NoAnswer:
    return NoAnswer(*lost(serial, "timed out").args)


def lost(serial: str, reason: object) -> DeviceFault:
    return DeviceFault(f"The phone {serial} stopped answering ({str(reason)[:200]}).", "Check its cable and try again.")
