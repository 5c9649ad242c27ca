"""Finds, starts and clears an app, and checks each answer: `am` and `pm` report failure only in words."""

import re
from shlex import quote

from device.android import problems
from device.android.adb import AdbLink
from schemas.errors import InputError
from viewtree.platforms.android_focus import component

_PACKAGE = re.compile(r"[A-Za-z]\w*(?:\.\w+)*", re.ASCII)
_ACTIVITY = re.compile(r"[\w.$]{1,1000}")
_LAUNCHER_INTENT = "-a android.intent.action.MAIN -c android.intent.category.LAUNCHER"
_FAILURE = re.compile(r"^(?:Error(?! type)|[\w.]*Exception\b(?! occurred)|Security exception).*", re.MULTILINE)
START_SECONDS = 30.0  # after this, the view tree must say whether the app is up
_START_SECONDS_ONCE_HUNG = 5.0
_CLEAR_SECONDS = 90.0
_MAX_LINK_BYTES = 16_000  # an adb request holds 64 KB, and quoting can lengthen a link


def check_name(package: str) -> None:
    if not _PACKAGE.fullmatch(package):
        raise InputError(
            f"{package!r} is not a package name.", "Give one such as com.example.app; `tapatlas doctor` lists them."
        )


def installed(link: AdbLink, by_user: bool = False) -> list[str]:
    """List the packages; with `by_user`, only those that did not come with the phone."""
    command = "pm list packages -3" if by_user else "pm list packages"
    listing = link.run(command)
    if _FAILURE.search(listing):  # Samsung's Secure Folder is a second user, whom the shell may not ask about
        listing = link.run(f"{command} --user {quote(link.run('am get-current-user').strip())}")
    names = sorted(re.findall(r"^package:(\S+)", listing, re.MULTILINE))
    if listing.strip() and not names:
        raise problems.apps_not_listed(link.serial, listing)
    return names


def find_launcher(link: AdbLink, package: str) -> str:
    """The class of the app's own launcher activity. A debug build can have LeakCanary's as well."""
    listing = link.run(f"cmd package query-activities --brief {_LAUNCHER_INTENT} {quote(package)}")
    for owner, activity in filter(None, map(component, listing.splitlines())):
        if owner == package and "leakcanary" not in activity.removeprefix(package).lower():
            return activity
    if package in (packages := installed(link)):
        raise problems.no_launcher(package)
    raise problems.not_installed(package, link.serial, packages)


def version(link: AdbLink, package: str) -> str:
    found = re.search(r"versionName=(.*)", link.run(f"dumpsys package {quote(package)} | grep versionName="))
    return found[1].strip() if found and found[1].strip() != "null" else ""


def clear_data(link: AdbLink, package: str) -> None:
    if "Success" not in link.run(f"pm clear {quote(package)}", _CLEAR_SECONDS).split():
        raise problems.clear_refused(package)


class ActivityStarter:
    """Starts one app at its launcher activity, at another activity or at a link."""

    def __init__(self, link: AdbLink, package: str) -> None:
        self._link, self._package = link, package
        self._launcher = find_launcher(link, package)
        self._seconds = START_SECONDS

    def restart(self) -> None:
        intent = f"{_LAUNCHER_INTENT} -n {quote(f'{self._package}/{self._launcher}')}"
        if failure := self._start(intent, first=f"am force-stop {quote(self._package)}; "):
            raise problems.did_not_start(self._package, failure)

    def start_activity(self, name: str) -> None:
        if not _ACTIVITY.fullmatch(name):
            raise InputError(f"{name[:80]!r} is not an activity's name.", "Give one such as com.example.app.Share.")
        if failure := self._start(f"-n {quote(f'{self._package}/{name}')}"):
            raise InputError(
                f"{self._package} does not open the activity {name}: {failure[:200]!r}.",
                "Only an enabled, exported activity that needs no permission can be started.",
            )

    def open_link(self, url: str) -> None:
        if not url.strip() or not url.isprintable() or len(quote(url).encode()) > _MAX_LINK_BYTES:
            raise InputError(f"{url[:80]!r} is not a link.", "Give one such as myapp://settings.")
        if self._start(f"-a android.intent.action.VIEW -d {quote(url)} {quote(self._package)}"):
            raise InputError(
                f"{self._package} does not open the link {url!r}.", "Compare it with the app's intent filters."
            )

    def _start(self, intent: str, first: str = "") -> str:
        """Return the line that reports a failure, if any. `am start -W` can wait for ever on an app that is up."""
        try:
            failure = _FAILURE.search(self._link.run(f"{first}am start -W {intent}", self._seconds))
        except problems.NoAnswer:
            self._link.run("true")  # raises if it is the phone that is silent
            self._seconds = min(self._seconds, _START_SECONDS_ONCE_HUNG)
            return ""
        return failure[0] if failure else ""
