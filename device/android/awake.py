"""Keeps the screen on. The owner's setting is noted on the phone, so that the next run restores it after a kill."""

import logging
import re

from device.android.adb import Link

_SETTING = "global stay_on_while_plugged_in"
_ANY_POWER_SOURCE = 7
_NOTE = "/data/local/tmp/tapatlas-stay-on.v1"
_VALUE = re.compile(r"[\d.]+|null")

_log = logging.getLogger(__name__)


def hold(link: Link) -> None:
    before = _noted(link) or link.run(f"settings get {_SETTING}").strip()
    change = f"echo {before} > {_NOTE} && settings put {_SETTING} {_ANY_POWER_SOURCE}"
    if not _VALUE.fullmatch(before) or "Exception" in link.run(change):
        link.run(f"rm -f {_NOTE}")
        _log.warning("%s will not be kept awake; if it locks, turn on Stay awake in Developer options.", link.serial)


def restore(link: Link) -> None:
    if (before := _noted(link)) is not None:
        change = f"delete {_SETTING}" if before == "null" else f"put {_SETTING} {before}"
        link.run(f"settings {change} && rm {_NOTE}")


def _noted(link: Link) -> str | None:
    noted = link.run(f"cat {_NOTE}").strip()
    return noted if _VALUE.fullmatch(noted) else None
