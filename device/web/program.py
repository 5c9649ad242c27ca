"""Finds Chromium or Chrome on this machine, and chooses its flags."""

import os
import re
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

from schemas.errors import DeviceError, InputError

SETTING = "TAPATLAS_BROWSER"
_DISABLE = "--disable-features="
# These ask other hosts, redraw a toolbar that nobody sees, or rebuild the frame at each page load.
_FEATURES_OFF = "Translate,InitialWebUI,WebUIReloadButton,WebUIOmniboxPopup,WebUIOmniboxAimPopup,RenderDocument"
# The browser is to talk to the app and to nobody else.
FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
    "--no-first-run",
    "--no-pings",
)
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")


def flags_beside(command_line: str) -> list[str]:
    """Return our flags for a browser that Playwright starts with `command_line`.

    Chromium heeds only the last list of disabled features, so ours must repeat Playwright's.
    """
    return [*FLAGS, _DISABLE + ",".join([*re.findall(rf"{_DISABLE}([\w,]+)", command_line), _FEATURES_OFF])]


def has_sandbox() -> bool:
    """Return True unless the user is root, for whom Chromium does not start with its sandbox."""
    return not hasattr(os, "geteuid") or os.geteuid() != 0


def is_remote(browser: str) -> bool:
    """Return True for the address of a Playwright server."""
    return browser.lower().startswith(("ws://", "wss://"))


def find_browser(named: str | None = None) -> str:
    """Return the browser named here or in `TAPATLAS_BROWSER`, else an installed one, else Playwright's own."""
    if chosen := named or os.environ.get(SETTING):
        if is_remote(chosen):
            return chosen
        if found := shutil.which(str(Path(chosen).expanduser())):
            return found
        raise InputError(
            f"The browser {chosen!r}{'' if named else f' in {SETTING}'} is not a program.",
            "Give the path of Chromium's or Chrome's executable.",
        )
    if found := next(filter(None, map(shutil.which, _candidates())), None):
        return found
    raise DeviceError(
        "Neither Chromium nor Chrome was found.",
        f"Install one, or run `playwright install chromium`, or give its path with --browser or {SETTING}.",
    )


def _candidates() -> Iterator[str]:
    yield from _NAMES
    # macOS and Windows keep browsers off the PATH.
    for name in ("Chromium", "Google Chrome"):
        for folder in ("/Applications", os.path.expanduser("~/Applications")):  # noqa: PTH111 - never raises
            yield f"{folder}/{name}.app/Contents/MacOS/{name}"
    for root in filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"))):
        for maker in ("Chromium", "Google/Chrome"):
            yield str(Path(root, maker, "Application", "chrome.exe"))
    if find_spec("playwright"):
        with ThreadPoolExecutor(1) as apart:  # Playwright refuses a thread that already runs an event loop
            yield apart.submit(_playwrights_own).result()


def _playwrights_own() -> str:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        return playwright.chromium.executable_path
