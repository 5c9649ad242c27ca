"""The web driver: one tab of a headless Chromium, behind the `Device` protocol."""

from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from device.protocol import Device
from device.web.options import Options
from device.web.program import FLAGS, find_browser
from schemas.errors import DeviceError, how_to_install

__all__ = ["FLAGS", "find_browser", "open_browser"]


def open_browser(
    url: str,
    viewport: str | None = None,
    storage_state: Path | None = None,
    browser: str | None = None,
    serial: str | None = None,
    trust_certificate: bool = False,
) -> Device:
    """A browser with a profile of its own, bound to the origin of `url`. `serial` only names it.

    `browser` is a program, or the ws:// address of a Playwright server.
    """
    options = replace(Options.read(url, viewport, storage_state), trusts_certificate=trust_certificate)
    if find_spec("playwright") is None:
        raise DeviceError(
            "The web driver needs Playwright, which is not installed.",
            how_to_install("web"),
        )
    from device.web.driver import WebDevice

    return WebDevice(options, find_browser(browser), serial or "browser")
