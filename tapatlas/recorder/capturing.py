"""Adds the page in front to a dump, as `crawl --manual` does."""

from pathlib import Path
from typing import Any, cast

from crawler.crawl import Hooks, crawl
from device.protocol import Device
from schemas.config import CrawlConfig
from tapatlas.live.session import LiveSession


def capture_page(live: LiveSession, dump: Path, description: str) -> int:
    """Capture the screen, and return how many pages the dump has then. Raises `InputError` for another app's dump."""
    app, answers = live.connection.app, iter((description, None))
    config = CrawlConfig(package=app.package, url=app.url, output=dump, manual=True)
    hooks = Hooks(prompt=lambda: next(answers), setup_secrets=live.jobs.secrets.values)
    with live.connection.session() as session:
        borrowed = cast(Device, _StaysOpen(session.device))
        return crawl(config, [lambda: borrowed], hooks, session.vocabulary).pages_committed


class _StaysOpen:
    """The recorder's device, which a crawl would close at its end."""

    def __init__(self, device: Device) -> None:
        self._device = device

    def __getattr__(self, name: str) -> Any:
        return getattr(self._device, name)

    def close(self) -> None:
        """The recorder goes on with it."""
