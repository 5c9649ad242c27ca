"""Picks the driver for an app. This is the only place that knows there are two."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from device.protocol import Device
from schemas.errors import InputError

_MAX_BROWSERS = 4


@dataclass(frozen=True)
class AppTarget:
    """An Android `package` or a web `url`, and how to reach it."""

    package: str | None = None
    url: str | None = None
    viewport: str | None = None  # WIDTHxHEIGHT
    storage_state: Path | None = None
    browser: str | None = None
    adb_path: str | None = None
    trust_certificate: bool = False

    @property
    def starts_signed_out(self) -> bool:
        """True for a browser that begins with an empty profile."""
        return bool(self.url) and self.storage_state is None

    def __post_init__(self) -> None:
        if bool(self.package) == bool(self.url):
            raise InputError(
                "Expected exactly one app, but got both a package and a URL, or neither.",
                "Give either --package for Android or --url for the web.",
            )


def serials(app: AppTarget, named: Sequence[str] = (), every: bool = False) -> list[str | None]:
    """One entry for each device to open. None stands for the only phone there is."""
    if every and app.package:
        from device.android import online_serials

        return list(online_serials(app.adb_path))
    return list(dict.fromkeys(named)) or [None]


def default_browsers() -> int:
    """Return how many browsers this machine's cores can keep busy."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MAX_BROWSERS)


def open_device(app: AppTarget, serial: str | None = None) -> Device:
    """Call it in the thread that will use the device, and `close` the device there."""
    if app.package:
        from device.android import connect

        return connect(app.package, serial, app.adb_path)
    from device.web import open_browser

    return open_browser(app.url or "", app.viewport, app.storage_state, app.browser, serial, app.trust_certificate)
