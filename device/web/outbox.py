"""Recognises a stopped write when the app tries it again: from a timer, from storage or from a service worker."""

import json
from collections import deque
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from device.web.effects import Request

_MAX_REMEMBERED = 500
_MAX_DEPTH = 4


class Outbox:
    """What the app may still want to send: the requests that were stopped, and the records that inputs have queued."""

    def __init__(self) -> None:
        self._signatures: set[int] = set()
        self._operations: set[tuple[str, ...]] = set()
        self._stopped: deque[tuple[str, frozenset[str]]] = deque(maxlen=_MAX_REMEMBERED)  # an address, its records
        self._queued: deque[str] = deque(maxlen=_MAX_REMEMBERED)

    def __bool__(self) -> bool:
        return bool(self._signatures or self._queued)

    def note_stopped(self, request: Request) -> None:
        if request.signature not in self._signatures:
            self._stopped.append((request.url, frozenset(_records_in(request.body))))
        self._signatures.add(request.signature)
        self._operations.add(request.operation)

    def note_stored(self, text: str) -> None:
        """Take note of JSON that a page stored after an input. The records of its lists may be waiting to be sent."""
        self._queued.extend(record for record in _records_in(text) if record not in self._queued)

    def may_hold(self, request: Request) -> bool:
        """Return True if the request could come from the outbox, so that it matters what has caused it."""
        return self.is_like_stopped(request) or self.is_retry(request) or self.was_queued(request)

    def is_retry(self, request: Request) -> bool:
        """Return True for a request that was stopped, or for a batch that has a stopped one's record in it."""
        if request.signature in self._signatures:
            return True
        records = set(_records_in(request.body))
        return any(url == request.url and not records.isdisjoint(stopped) for url, stopped in self._stopped)

    def is_like_stopped(self, request: Request) -> bool:
        """Return True if a request for the same operation was stopped, for this item or another."""
        return request.operation in self._operations

    def was_queued(self, request: Request) -> bool:
        """Return True if the request carries a record that an input stored, or goes to an address that one names."""
        records = set(_records_in(f"[{request.body}]"))
        address_end = json.dumps(urlsplit(request.url).path)[1:]
        names_path = len(address_end) > len('/"')
        return any(record in records or (names_path and address_end in record) for record in self._queued)


def _records_in(text: str | None) -> list[str]:
    """Return each object that stands in a list of this JSON text, written in one fixed way."""
    try:
        return [json.dumps(record, sort_keys=True) for record in _listed_objects(json.loads(text or ""), _MAX_DEPTH)]
    except (ValueError, RecursionError):
        return []


def _listed_objects(data: Any, depth: int) -> Iterator[dict[str, Any]]:
    if isinstance(data, list):
        yield from (item for item in data if isinstance(item, dict) and item)
    if depth and isinstance(data, list | dict):
        for part in data.values() if isinstance(data, dict) else data:
            yield from _listed_objects(part, depth - 1)
