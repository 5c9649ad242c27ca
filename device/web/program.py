"""Finds Chromium or Chrome on this machine."""

import os
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

from schemas.errors import DeviceError, InputError

SETTING = "TAPATLAS_BROWSER"
# Chromium heeds only the last such list, so this one stands in for Playwright's too.
_FEATURES_OFF = (
    # They ask other hosts, or change the address that was asked for.
    *("OptimizationHints", "NetworkTimeServiceQuerying", "PreconnectToSearch", "MediaRouter", "Translate"),
    *("LensOverlay", "AimEnabled", "HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable"),
    # Playwright relies on their being off.
    *("PaintHolding", "AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose"),
    *("ThirdPartyStoragePartitioning", "AvoidCorsURLLoaderRestartOnRedirect"),
    # They redraw a toolbar that nobody sees, or rebuild the frame, at a quarter of each page load's cost.
    *("InitialWebUI", "WebUIReloadButton", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "RenderDocument"),
)
# The browser is to talk to the app and to nobody else.
FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
    "--no-first-run",
    "--no-pings",
    f"--disable-features={','.join(_FEATURES_OFF)}",
)
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")


def find_browser(named: str | None = None) -> str:
    """The program that is named here or in `TAPATLAS_BROWSER`; else one that is installed; else Playwright's own."""
    if chosen := named or os.environ.get(SETTING):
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
