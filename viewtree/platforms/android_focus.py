"""Reads the focus and resumed-activity lines of `dumpsys`, in the forms that Android 7 to 16 print."""

import re
from typing import NamedTuple

_COMPONENT = re.compile(r"(?<![\w./:])([A-Za-z][\w.]*)/(\.?[^\W\d][\w.$]*)")
_WINDOW = re.compile(r"mCurrentFocus=Window\{\S+ (?:u\d+ )?(.*?)(?: paused=\w+)?\}")
_PACKAGE = re.compile(r"[A-Za-z]\w*(?:\.\w+)+")
_RECORD = re.compile(r"mFocusedApp=|mFocusedActivity|ResumedActivity[:=]")
_MAIN_DISPLAY = re.compile(r"Display: mDisplayId=0\b(.*?)(?:Display: mDisplayId=|\Z)", re.DOTALL)
_SECOND_SCREEN = ".subscreen."


class Focus(NamedTuple):
    """The activity in front, and the lines of `dumpsys` that name it."""

    package: str = ""
    activity: str = ""  # under a popup or an error dialog, the activity beneath it
    resumed_line: str = ""
    focus_line: str = ""


def component(line: str) -> tuple[str, str] | None:
    """The package and the activity's full class name, if the line names an activity."""
    found = _COMPONENT.search(line)
    if found is None:
        return None
    package, activity = found.groups()
    return package, package + activity if activity.startswith(".") else activity


def window_title(line: str) -> str:
    """The title in an `mCurrentFocus` line; empty while no window has the focus."""
    found = _WINDOW.search(line)
    return found[1] if found else ""


def read_focus(output: str) -> Focus:
    """Return what is in front on the main display, where taps land. Each display has its own lines, some null."""
    if (main := _MAIN_DISPLAY.search(output)) and "mCurrentFocus=" in main[1]:
        output = main[1]
    lines = [line.strip() for line in output.splitlines()]
    windows = [line for line in lines if window_title(line)]
    records = [(line, named) for line in lines if _RECORD.search(line) and (named := component(line))]
    records.sort(key=lambda record: (_SECOND_SCREEN in record[1][1], "Resumed" not in record[0]))
    for line, named in records:
        for window in windows:
            if component(window) == named and _SECOND_SCREEN not in named[1]:
                return Focus(*named, line, window)
    windows.sort(key=lambda line: _SECOND_SCREEN in line)
    window = windows[0] if windows else next((line for line in lines if "mCurrentFocus=" in line), "")
    titled, title = component(window), window_title(window)
    owner = titled[0] if titled else title if _PACKAGE.fullmatch(title) else ""
    for line, named in records:
        # The record comes first: for an alias or a dialog, the window's title can name another class.
        if owner in ("", named[0]):
            return Focus(*named, line, window)
    return Focus(owner, titled[1] if titled else "", records[0][0] if records else "", window)
