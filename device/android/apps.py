"""Finds, starts and clears an app, and checks each answer: `am` and `pm` report failure only in words."""

import re
from shlex import quote

from device.android import problems
from device.android.adb import Link
from schemas.errors import InputError
from viewtree.platforms.android_focus import component

_PACKAGE = re.compile(r"[A-Za-z]\w*(?:\.\w+)*", re.ASCII)
_LAUNCHER_INTENT = "-a android.intent.action.MAIN -c android.intent.category.LAUNCHER"
_FAILURE = re.compile(r"^(?:Error(?! type)|[\w.]*Exception\b(?! occurred)|Security exception).*", re.MULTILINE)
_START_SECONDS = 90.0
_MAX_LINK_BYTES = 16_000  # an adb request holds 64 KB, and quoting can lengthen a link


def check_name(package: str) -> None:
    if not _PACKAGE.fullmatch(package):
        raise InputError(
            f"{package!r} is not a package name.", "Give one such as com.example.app; `tapatlas doctor` lists them."
        )


def installed(link: Link, by_user: bool = False) -> list[str]:
    listing = link.run("pm list packages -3" if by_user else "pm list packages")
    return sorted(re.findall(r"^package:(\S+)", listing, re.MULTILINE))


def find_launcher(link: Link, package: str) -> str:
    """The class of the app's own launcher activity. A debug build can have LeakCanary's as well."""
    listing = link.run(f"cmd package query-activities --brief {_LAUNCHER_INTENT} {quote(package)}")
    for owner, activity in filter(None, map(component, listing.splitlines())):
        if owner == package and "leakcanary" not in activity.removeprefix(package).lower():
            return activity
    if package in (packages := installed(link)):
        raise problems.no_launcher(package)
    raise problems.not_installed(package, link.serial, packages)


def version(link: Link, package: str) -> str:
    found = re.search(r"versionName=(.*)", link.run(f"dumpsys package {quote(package)} | grep versionName="))
    return found[1].strip() if found and found[1].strip() != "null" else ""


def restart(link: Link, package: str, launcher: str) -> None:
    start = f"am start -W {_LAUNCHER_INTENT} -n {quote(f'{package}/{launcher}')}"
    if failure := _FAILURE.search(link.run(f"am force-stop {quote(package)}; {start}", _START_SECONDS)):
        raise problems.did_not_start(package, failure[0])


def open_url(link: Link, package: str, url: str) -> None:
    if not url.strip() or not url.isprintable() or len(quote(url).encode()) > _MAX_LINK_BYTES:
        raise InputError(f"{url[:80]!r} is not a link.", "Give one such as myapp://settings.")
    said = link.run(f"am start -W -a android.intent.action.VIEW -d {quote(url)} {quote(package)}", _START_SECONDS)
    if _FAILURE.search(said):
        raise InputError(f"{package} does not open the link {url!r}.", "Compare it with the app's intent filters.")


def clear_data(link: Link, package: str) -> None:
    if "Success" not in link.run(f"pm clear {quote(package)}", _START_SECONDS).split():
        raise problems.clear_refused(package)
