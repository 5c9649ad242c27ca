"""Decides how long to wait when a server says that it has had too many requests."""

import time
from collections import Counter
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus

LONGEST_WAIT = 120.0  # seconds. A server that asks for more ends the run, which can be resumed.
_BACK_OFF = (1.0, 2.0, 4.0)  # before each further try, where the server names no time


class RateLimit:
    """Keeps count of the refusals of each address, and of the time before which the server wants no request."""

    def __init__(self) -> None:
        self._until = 0.0
        self._refusals: Counter[str] = Counter()

    @property
    def seconds_left(self) -> float:
        return max(self._until - time.monotonic(), 0)

    def wait_before_retry(self, url: str, status: int, headers: Mapping[str, str]) -> float | None:
        """Return the seconds after which to send the request again, or None if this reply is to stand."""
        asked = retry_after(headers.get("retry-after", ""), headers.get("date", ""))
        if status != HTTPStatus.TOO_MANY_REQUESTS and (status != HTTPStatus.SERVICE_UNAVAILABLE or asked is None):
            self._refusals.pop(url, None)
            return None
        tries = self._refusals[url]
        is_last = tries == len(_BACK_OFF)
        wait = asked or (0 if is_last else _BACK_OFF[tries])
        self._until = max(self._until, time.monotonic() + wait)
        if is_last or wait > LONGEST_WAIT:
            self._refusals.pop(url, None)
            return None
        self._refusals[url] += 1
        return wait


def retry_after(header: str, server_date: str = "") -> float | None:
    """Return the seconds that a `Retry-After` header asks for, as a number or as a date. None if it is neither."""
    if header.strip().isdecimal():
        return float(header.strip()[:9])
    then = _date(header)
    if then is None:
        return None
    return max((then - (_date(server_date) or datetime.now(UTC))).total_seconds(), 0)


def _date(text: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(text)
    except ValueError:
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)
