"""Stops the requests that may change data, and keeps count of the others."""

import base64
from collections import Counter
from typing import Any, Literal
from urllib.parse import quote_plus, urlsplit

from device.protocol import Permit
from device.web.effects import Request
from device.web.outbox import Outbox

# What made the page send a request, as activity.js tells it: its own timers or its loading, our latest input, or an
# input before that. `worker` is for a request that no script of the page was seen to make.
Cause = Literal["page", "input", "earlier", "worker"]

_SHORTEST_CREDENTIAL = 3


class WriteBlocker:
    """Decides which requests pass, and keeps those to report against the latest input.

    A read always passes, and a write never does without a permit. A request that shows neither passes only as part of
    a page's own loading or polling.
    """

    def __init__(self, origin: str) -> None:
        self.on = False
        self.stopped_any = False  # since the latest input
        self.outbox = Outbox()
        self._site = _site(origin)
        self._permit: Permit = "nothing"
        self._touched = False  # whether the document has had an input, so that it may have something to save
        self._had_input = False  # whether any document has
        self._typed: set[str] = set()  # into this document
        self._own: set[int] = set()  # the signatures of what pages load with
        self._own_operations: set[tuple[str, ...]] = set()
        self._unprompted: set[int] = set()  # the signatures of the writes that pages send with no input
        self._fetched: set[str] = set()  # the addresses that scripts have read with GET
        self._stopped: set[str] = set()
        self._passed: Counter[str] = Counter()

    @property
    def watches(self) -> bool:
        """Whether requests must be shown to `passes`. What was stopped stays stopped when blocking is switched off."""
        return self.on or bool(self.outbox)

    def switch(self, on: bool) -> None:
        if on != self.on:
            self.on, self._touched = on, False

    def permit(self, permit: Permit) -> None:
        self._permit, self._touched = permit, False

    def note_input(self) -> None:
        self._touched = self._had_input = True
        self.stopped_any = False

    def note_typed(self, text: str) -> None:
        if len(text) >= _SHORTEST_CREDENTIAL:
            self._typed |= {text, quote_plus(text)}

    def note_stored(self, text: str) -> None:
        if not self._is_permitted:
            self.outbox.note_stored(text)

    def note_fetched(self, url: str) -> None:
        self._fetched.add(_resource(url))

    def note_new_document(self) -> None:
        self._touched = self.stopped_any = False
        self._typed.clear()

    def passes(self, request: Request) -> bool:
        """Return True if the request may go whatever caused it. If not, ask `passes_with`."""
        if request.effect == "reads":
            return self._let_through(request)
        if self._permit == "sign-in" and any(text in (request.body or "") for text in self._typed):
            self._touched = False  # what follows the credentials is the app's loading
            return self._let_through(request)
        if self._is_permitted:
            return not self.outbox.may_hold(request) and self._let_through(request)
        return request.signature in self._own and self._let_through(request)

    def passes_with(self, request: Request, cause: Cause) -> bool:
        """Return True if a request that `passes` has refused may go after all, given what caused it."""
        by_input = self._touched and cause == "input"
        # A scenario may do for itself what was once stopped. A crawl's permitted tap must not flush the outbox.
        if by_input and self._is_permitted and not (self.on and self.outbox.is_retry(request)):
            return self._let_through(request)
        if self.on and self._is_loading(cause) and not self._may_write(request):
            if not self._touched and request.body is not None:
                self._own.add(request.signature)
            self._own_operations.add(request.operation)
            return self._let_through(request)
        self._stop(request, cause)
        return False

    def _stop(self, request: Request, cause: Cause) -> None:
        """Note a request as stopped, and as the latest input's doing if it is that."""
        by_input = self._touched and cause == "input"
        by_worker = self._touched and cause == "worker" and not self.outbox.is_like_stopped(request)
        if not self._touched and not self.outbox.is_like_stopped(request):
            self._unprompted.add(request.signature)
        elif (by_input or by_worker) and self._tells_of_control(request):
            self._stopped.add(str(request))
        self.stopped_any = True
        self.outbox.note_stopped(request)

    def take_stopped(self) -> list[str]:
        stopped, self._stopped = self._stopped, set()
        return sorted(stopped)

    def take_passed(self) -> Counter[str]:
        passed, self._passed = self._passed, Counter()
        return passed

    def _let_through(self, request: Request) -> bool:
        if self.on and request.method != "GET":
            self._passed[str(request)] += 1
        return True

    @property
    def _is_permitted(self) -> bool:
        return not self.on or self._permit == "anything" or (self._permit == "sign-in" and self._touched)

    def _is_loading(self, cause: Cause) -> bool:
        if cause == "worker":  # it outlives pages, so it may be acting on an input to an earlier one
            return not self._had_input
        return cause == "page" or not self._touched

    def _may_write(self, request: Request) -> bool:
        """Return True if a request that a page sends by itself shows any sign of changing data."""
        if request.effect == "writes" or request.beacon or request.sends_form:
            return True
        if request.has_fields and _resource(request.url) in self._fetched:
            return True  # what is read with GET is written with POST
        if self.outbox.is_retry(request) or self.outbox.was_queued(request):
            return True
        # Where one address serves the whole app, a stopped request to it says nothing of the others.
        return self.outbox.is_like_stopped(request) and request.operation not in self._own_operations

    def _tells_of_control(self, request: Request) -> bool:
        """Return False for what a page also sends with no input, and for the statistics that report each click."""
        if request.signature in self._unprompted or request.effect == "reports":
            return False
        return request.effect == "writes" or _site(request.url) == self._site


def read_request(sent: dict[str, Any], beacon: bool = False) -> Request:
    """Convert a `Network.Request` of the DevTools protocol."""
    parts = [entry.get("bytes") for entry in sent.get("postDataEntries", [])]
    readable = all(parts) and bool(parts or not sent.get("hasPostData"))
    body = b"".join(map(base64.b64decode, parts)).decode(errors="replace") if readable else None
    override = (value for name, value in sent["headers"].items() if name.lower() == "x-http-method-override")
    return Request(next(override, sent["method"]), sent["url"], body, beacon)


def _site(url: str) -> list[str]:
    return (urlsplit(url).hostname or "").split(".")[-2:]


def _resource(url: str) -> str:
    return url.partition("?")[0]
