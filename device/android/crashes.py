"""An app's crashes, Java and native, from the phone's crash log. The log is the owner's and is never cleared."""

import re
from collections import Counter
from dataclasses import dataclass, field

from device.android.adb import AdbLink
from device.protocol import Crash

_LINE = re.compile(r"\S+ +[\d:.]+ +(\d+) +\d+ [EF] (AndroidRuntime|DEBUG) *: ?(.*)")
_OPENING = re.compile(r"FATAL EXCEPTION|\*\*\* \*\*\* \*\*\*")
_PROCESS = re.compile(r"^Process: ([\w.]+)|>>> ([\w.]+)\S* <<<", re.MULTILINE)
_SUMMARY = re.compile(r"^Process: .*\n(.+)|^(signal \d+ .*)", re.MULTILINE)


@dataclass
class _Report:
    opening: str  # the whole first line, whose time and process tell it from other reports
    lines: list[str] = field(default_factory=list)


def parse_crashes(log: str, package: str) -> list[tuple[str, Crash]]:
    """Each crash of the app or of one of its named processes, with the log line that opens it."""
    reports: list[_Report] = []
    writing: dict[tuple[str, str], _Report] = {}  # two processes' reports can interleave
    for found in filter(None, map(_LINE.match, log.splitlines())):
        writer, message = (found[1], found[2]), found[3]
        if _OPENING.match(message):
            writing[writer] = _Report(found[0])
            reports.append(writing[writer])
        if writer in writing:
            writing[writer].lines.append(message)
    crashes = []
    for report in reports:
        stack = "\n".join(report.lines)
        process, summary = _PROCESS.search(stack), _SUMMARY.search(stack)
        if process and package in process.groups():
            crashes.append((report.opening, Crash(summary[1] or summary[2] if summary else report.lines[0], stack)))
    return crashes


class CrashLog:
    """Reports each of the app's crashes once. Crashes from before this object was made are left out."""

    def __init__(self, link: AdbLink, package: str) -> None:
        self._link, self._package = link, package
        self._known: Counter[str] = Counter()
        self.take()

    def take(self) -> list[Crash]:
        counted: Counter[str] = Counter()
        fresh = []
        for opening, crash in parse_crashes(self._link.run("logcat -d -b crash -v threadtime"), self._package):
            counted[opening] += 1
            if counted[opening] > self._known[opening]:
                fresh.append(crash)
        self._known |= counted
        return fresh
