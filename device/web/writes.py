"""Stops the requests that our input causes and that may change data."""

import base64
from typing import Any, Literal
from urllib.parse import urlsplit

from device.web.effects import Request

# What made the page send a request, as activity.js tells it: its own timers or its loading, our latest input, or
# an input before that.
Cause = Literal["page", "input", "earlier"]


class WriteBlocker:
    """Decides which requests pass while blocking is on, and keeps those to report against the latest input."""

    def __init__(self, origin: str) -> None:
        self.on = False
        self.stopped_any = False  # since the latest input
        self._site = _site(origin)
        self._touched = False  # whether the document has had an input, so that it may have something to save
        self._own: set[int] = set()  # the signatures of what pages send with no input
        self._stopped: dict[str, None] = {}

    def switch(self, on: bool) -> None:
        if on != self.on:
            self.on, self._touched = on, False

    def note_input(self) -> None:
        self._touched, self.stopped_any = True, False

    def note_new_document(self) -> None:
        self._touched = self.stopped_any = False

    def passes(self, request: Request) -> bool:
        """Return True if the request may go whatever caused it. If not, ask `passes_with`."""
        if not self.on or request.effect == "reads":
            return True
        if not self._touched and request.body is not None:
            self._own.add(request.signature)
        return not self._touched or request.signature in self._own

    def passes_with(self, request: Request, cause: Cause) -> bool:
        """Return True if a document that has had input may send this. A timer of its own may be saving that input."""
        if cause == "page" and request.effect != "writes":
            return True
        self.stopped_any = True
        # Many sites report each click to a statistics service, which says nothing of the control.
        statistics = request.effect == "reports" or (request.effect == "unknown" and _site(request.url) != self._site)
        if cause == "input" and not statistics:
            self._stopped[str(request)] = None
        return False

    def take_stopped(self) -> list[str]:
        stopped, self._stopped = self._stopped, {}
        return list(stopped)


def read_request(sent: dict[str, Any]) -> Request:
    """Convert a `Network.Request` of the DevTools protocol."""
    parts = [entry.get("bytes") for entry in sent.get("postDataEntries", [])]
    readable = all(parts) and bool(parts or not sent.get("hasPostData"))
    body = b"".join(map(base64.b64decode, parts)).decode(errors="replace") if readable else None
    override = (value for name, value in sent["headers"].items() if name.lower() == "x-http-method-override")
    return Request(next(override, sent["method"]), sent["url"], body)


def _site(url: str) -> list[str]:
    return (urlsplit(url).hostname or "").split(".")[-2:]
