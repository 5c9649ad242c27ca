"""The start URL, the viewport and the storage state, checked before any browser starts."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from schemas.errors import InputError
from schemas.files import read_json
from viewtree.text.urls import origin_of, without_account, without_secrets

PHONE = (412, 915)
_WIDEST_PHONE = 600
_SIDES = range(200, 8001)
_PHONE_AGENT = (
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{} Mobile Safari/537.36"
)


@dataclass(frozen=True)
class Options:
    """What a browser is started with. `url` has no account in it, since that breaks every relative `fetch()`."""

    url: str = field(repr=False)
    account: dict[str, str] | None = field(repr=False)
    size: tuple[int, int]
    storage_state: dict[str, Any] | None = field(repr=False)
    trusts_certificate: bool = False

    @classmethod
    def read(cls, url: str, viewport: str | None, storage_state: Path | None) -> "Options":
        url = url.strip()
        if not origin_of(url):
            raise InputError(
                f"{without_secrets(url)!r} is not a web address.", "Write it in full, as http://127.0.0.1:8000/."
            )
        parts = urlsplit(url)
        account = {"username": unquote(parts.username or ""), "password": unquote(parts.password or "")}
        size, state = _size(viewport) if viewport else PHONE, _state(Path(storage_state)) if storage_state else None
        return cls(without_account(url), account if any(account.values()) else None, size, state)

    @property
    def origin(self) -> str:
        return origin_of(self.url)

    @property
    def phone(self) -> bool:
        """Whether the viewport is a phone's, so that the browser has touch and a phone's user agent."""
        return min(self.size) <= _WIDEST_PHONE and max(self.size) <= 1000

    def context(self, browser_version: str) -> dict[str, Any]:
        """Return the arguments of Playwright's `new_context`."""
        return {
            "viewport": {"width": self.size[0], "height": self.size[1]},
            "has_touch": self.phone,
            "user_agent": _PHONE_AGENT.format(browser_version) if self.phone else None,
            "http_credentials": {**self.account, "origin": self.origin} if self.account else None,
            "accept_downloads": False,
            "ignore_https_errors": self.trusts_certificate,
            "reduced_motion": "reduce",
        }


def _size(viewport: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,9})\s*[xX×*,]\s*(\d{1,9})\s*", viewport)
    if not found or not all(int(side) in _SIDES for side in found.groups()):
        raise InputError(
            f"The viewport {viewport!r} cannot be used.",
            f"Write WIDTHxHEIGHT, as 1280x800, with each side from {_SIDES[0]} to {_SIDES[-1]}.",
        )
    return int(found[1]), int(found[2])


def _state(path: Path) -> dict[str, Any]:
    state = read_json(path)
    parts = [state[key] for key in ("cookies", "origins") if key in state] if isinstance(state, dict) else []
    if not parts or not all(isinstance(part, list) for part in parts):
        raise InputError(
            f"{path} is not a Playwright storage state: it has no list of `cookies` or `origins`.",
            "Save one with `playwright open --save-storage=FILE URL`.",
        )
    return dict(state)
