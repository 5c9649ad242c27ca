"""What is in front, and whether the lock screen or a call is in the way."""

import re

from device.android import problems
from device.android.adb import AdbLink
from device.protocol import Clock, Foreground
from viewtree.platforms.android_focus import read_focus

LOCK_SCREEN = "the lock screen"
CALL = "a call"

_PRESENT = "WINDOW MANAGER POLICY STATE"  # what precedes it is a copy of the windows at the last ANR
_WINDOW_LINES = f"{_PRESENT}|mCurrentFocus|mFocusedApp|Lockscreen=|mIsShowing=|mInputRestricted=|mAwake=|Display: mD"
_KEYGUARD = re.compile(r"m(?:IsShowing|DreamingLockscreen)=true")  # each also shows on phones that are not locked
_CALL_SCREEN = re.compile(r"\.incallui\b|\.InCall(?:Activity|Screen)")
_WAKING_SECONDS = 3.0
_WAKING_POLL = 0.25


def read_foreground(link: AdbLink) -> Foreground:
    found = parse_foreground(link.run(f"dumpsys window | grep -E '{_WINDOW_LINES}'"))
    if found.activity or found.obstacle:
        return found
    resumed = link.run("dumpsys activity activities | grep -E 'ResumedActivity|mFocusedActivity'")
    return parse_foreground(f"{found.focus_line}\n{resumed}")


def parse_foreground(output: str) -> Foreground:
    present = output.rpartition(_PRESENT)[2]
    focus = read_focus(present)
    obstacle = ""
    if _CALL_SCREEN.search(f"{focus.package}/{focus.activity}"):
        obstacle = CALL
    elif _is_locked(present):
        obstacle = LOCK_SCREEN
    return Foreground(focus.package, focus.activity, "", obstacle, focus.resumed_line, focus.focus_line)


def _is_locked(output: str) -> bool:
    keyguard = bool(_KEYGUARD.search(output)) and "mInputRestricted=true" in output
    dark = "mAwake=false" in output and "mAwake=true" not in output  # each display has a line
    return keyguard or dark or "mShowingLockscreen=true" in output


def wake(link: AdbLink, clock: Clock) -> Foreground:
    """Lights a dark screen and lifts a lock screen that has no PIN."""
    if (found := read_foreground(link)).obstacle != LOCK_SCREEN:
        return found
    said = link.run("input keyevent KEYCODE_WAKEUP; wm dismiss-keyguard")
    deadline = clock.now() + _WAKING_SECONDS
    while (found := read_foreground(link)).obstacle == LOCK_SCREEN:
        if clock.now() >= deadline:
            raise problems.input_refused(link.serial) if "INJECT_EVENTS" in said else problems.locked(link.serial)
        clock.sleep(_WAKING_POLL)
    return found
