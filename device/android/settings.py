"""The phone's settings that a run changes. Each old value is noted on the phone, to be restored even after a kill."""

import logging
import re
import uuid
from collections.abc import Callable
from typing import NamedTuple

from uiautomator2._selector import Selector

from device.android import problems
from device.android.adb import AdbLink
from device.android.automation import Automation

SERVER_LOG_TAGS = ("UIAutomatorStub", "UiObject", "UiObject2")  # the first logs each request, the others typed text
_STAY_ON = "global stay_on_while_plugged_in"
_ANY_POWER_SOURCE = "7"
_DONE = "tapatlas-changed"

_log = logging.getLogger(__name__)


class _Setting(NamedTuple):
    note: str  # the file that holds the owner's value
    shape: str  # a pattern for a value, which also keeps it safe to use in a shell line
    read: str  # the shell line that prints the value
    write: Callable[[str], str]  # gives the shell line that sets a value


_AWAKE = _Setting(
    "/data/local/tmp/tapatlas-stay-on.v1",
    r"[\d.]+|null",
    f"settings get {_STAY_ON}",
    lambda value: f"settings delete {_STAY_ON}" if value == "null" else f"settings put {_STAY_ON} {value}",
)
_LOG_LEVELS = _Setting(
    "/data/local/tmp/tapatlas-log-levels.v1",
    r"\w*," * len(SERVER_LOG_TAGS),
    "; ".join(f"getprop log.tag.{tag}; echo ," for tag in SERVER_LOG_TAGS),
    lambda levels: " && ".join(
        f"setprop log.tag.{tag} '{level}'" for tag, level in zip(SERVER_LOG_TAGS, levels.split(",")[:-1], strict=True)
    ),
)


def keep_awake(link: AdbLink) -> None:
    if not _change(link, _AWAKE, _ANY_POWER_SOURCE):
        _log.warning("%s will not be kept awake; if it locks, turn on Stay awake in Developer options.", link.serial)


def silence_server_log(link: AdbLink, automation: Automation) -> None:
    """Stop the uiautomator2 server from writing to logcat, or raise. A restart of the phone undoes it.

    A phone can accept the setting and ignore it, so a harmless request is sent and looked for in the log.
    """
    if _change(link, _LOG_LEVELS, "S," * len(SERVER_LOG_TAGS)):
        marker = uuid.uuid4().hex
        automation.call("exist", Selector(text=marker))
        if marker not in link.run(f"logcat -d -s {SERVER_LOG_TAGS[0]} | tail -n 50"):
            return
    raise problems.log_not_silenced(link.serial)


def restore(link: AdbLink) -> None:
    """Put back every setting that this run or a killed one has changed."""
    for setting in (_LOG_LEVELS, _AWAKE):
        if (before := _value(link, setting, f"cat {setting.note}")) is not None:
            link.run(f"{setting.write(before)} && rm {setting.note}")


def _change(link: AdbLink, setting: _Setting, value: str) -> bool:
    noted = _value(link, setting, f"cat {setting.note}")
    before = noted or _value(link, setting, setting.read)
    if before is None:
        return False
    said = link.run(f"echo {before} > {setting.note} && {setting.write(value)} && echo {_DONE}")
    changed = _DONE in said and "Exception" not in said  # an old `settings` reports a refusal with status 0
    if not changed and _value(link, setting, setting.read) == before:
        link.run(f"rm -f {setting.note}")
    return changed


def _value(link: AdbLink, setting: _Setting, line: str) -> str | None:
    value = "".join(link.run(line).split())
    return value if re.fullmatch(setting.shape, value) else None
