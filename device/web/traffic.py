"""What the tab's requests tell: whether it is still loading, how its document came, and what went wrong."""

import re
import time
from http import HTTPStatus
from typing import Any

from playwright.async_api import CDPSession, Error, Page

from device.protocol import Crash
from device.web.writes import WriteBlocker
from viewtree.text.urls import origin_of, route_of, without_secrets

Event = dict[str, Any]

_PATIENCE = 8.0  # seconds for a page's scripts and data. One that takes longer is a long poll, and is learned as such
_POLLING = 2.0  # seconds after which a request that repeats an earlier one is the page's polling
_LONGEST_LOAD = 15.0
_DATA = ("XHR", "Fetch")
_AWAITED = (*_DATA, "Script", "Stylesheet")
_MAX_CRASHES = 20  # between two looks; a broken timer can raise without end
_URL = re.compile(r"https?://[^\s\"'<>)]+")


class Traffic:
    """Follows the tab's requests through DevTools. In Playwright's own events, a stopped redirect never ends."""

    def __init__(self, origin: str, writes: WriteBlocker) -> None:
        self.origin, self._writes = origin, writes
        self.method, self.status = "GET", 200  # of the document in the tab
        self._coming = self.method, self.status  # of the one that is on its way
        self._document = ""  # the address that it came from
        self._limited = False  # whether data that was asked for since the latest input was refused as too much
        self.loading = False  # whether the document in the tab has come, and has not finished loading
        self._main_frame = self._navigation = ""
        self._methods: dict[str, str] = {}  # of the requests that have no answer yet
        self._awaited: dict[str, str] = {}  # the path of each request that is waited for
        self._endless: set[str] = set()  # the paths of requests that have outlasted the wait
        self._paths: set[str] = set()  # of the requests since the latest input
        self._input_at = 0.0
        self._since = 0.0  # the time of the latest input, or of the latest request for a new path
        self.answers = 0  # how many awaited requests have ended
        self._crashes: dict[Crash, None] = {}

    def watch(self, page: Page, devtools: CDPSession, main_frame: str) -> None:
        self._main_frame, self._navigation = main_frame, ""
        page.on("pageerror", self._raised)
        devtools.on("Network.requestWillBeSent", self._begun)
        devtools.on("Network.responseReceived", self._answered)
        devtools.on("Network.loadingFinished", self._finished)
        devtools.on("Network.loadingFailed", self._failed)
        devtools.on("Page.frameNavigated", self._committed)
        devtools.on("Page.frameStoppedLoading", self._stopped)

    def expect(self) -> None:
        """Start afresh at an input: only requests from now on are waited for."""
        self._input_at = self._since = time.monotonic()
        self._limited = False
        self._paths.clear()
        self._awaited.clear()

    @property
    def navigating(self) -> bool:
        return bool(self._navigation)

    @property
    def patient(self) -> bool:
        return time.monotonic() - self._since < _PATIENCE

    @property
    def is_young(self) -> bool:
        """Whether the page began to load so lately that its pictures and fonts are waited for too."""
        return time.monotonic() - self._since < _POLLING

    @property
    def busy(self) -> bool:
        """Whether the document, or a request that followed the latest input, is still on its way."""
        if self._awaited and not self.patient:
            self._endless.update(map(route_of, self._awaited.values()))
            self._awaited.clear()
        return self.navigating or bool(self._awaited)

    def refusal(self, url: str) -> int:
        """Return the 4xx status with which the server refused the page at this address, or else 0.

        An empty address stands for the document's own. A script that has gone on to another shows a page of its own.
        """
        if 400 <= self.status < 500 and url.partition("#")[0] in ("", self._document):
            return self.status
        return HTTPStatus.TOO_MANY_REQUESTS.value if self._limited else 0

    def note(self, summary: str, stack: str = "") -> None:
        if len(self._crashes) < _MAX_CRASHES:
            first_line = next(iter(summary.splitlines()), "")
            self._crashes[Crash(_cleaned(first_line)[:300], _cleaned(stack))] = None

    def take_crashes(self) -> list[Crash]:
        crashes, self._crashes = self._crashes, {}
        return list(crashes)

    def _begun(self, event: Event) -> None:
        request, kind = event["requestId"], event.get("type")
        self._methods[request] = event["request"]["method"]
        if kind == "Document" and event.get("frameId") == self._main_frame:
            self._navigation = request
        # A worker's script has no loader, and its end is not reported. Nor is that of another site's frame.
        elif event.get("loaderId") and (kind in _AWAITED or (kind == "Document" and self._is_own(event["request"]))):
            self._await(request, event["request"]["url"].partition("?")[0], "redirectResponse" in event)

    def _await(self, request: str, path: str, is_redirect: bool) -> None:
        """Have the request waited for, unless it is the page's polling."""
        now = time.monotonic()
        if route_of(path) in self._endless:
            return
        if is_redirect or (path not in self._paths and now - self._input_at < _LONGEST_LOAD):
            self._since = now
        self._paths.add(path)
        if now - self._since < _POLLING:
            self._awaited[request] = path

    def _is_own(self, message: Event) -> bool:
        return origin_of(message["url"]) == self.origin

    def _answered(self, event: Event) -> None:
        url, status = event["response"]["url"], event["response"]["status"]
        method, own = self._methods.pop(event["requestId"], "GET"), self._is_own(event["response"])
        if event["requestId"] == self._navigation:
            self._coming = method, status
        if event["response"].get("mimeType") == "text/event-stream":
            self._awaited.pop(event["requestId"], None)
        if status == HTTPStatus.TOO_MANY_REQUESTS and own and event["type"] in _DATA:
            self._limited = True
        if status >= 500 and (own or event["type"] in _DATA):
            where = ("" if own else origin_of(url)) + route_of(url)
            self.note(f"HTTP {status} from {method} {where}", f"{method} {url}\nHTTP {status}")

    def _finished(self, event: Event) -> None:
        self._methods.pop(event["requestId"], None)
        self.answers += event["requestId"] in self._awaited
        self._awaited.pop(event["requestId"], None)

    def _failed(self, event: Event) -> None:
        self._finished(event)
        if event["requestId"] == self._navigation:
            self._navigation = ""

    def _committed(self, event: Event) -> None:
        if event["frame"]["id"] == self._main_frame:
            (self.method, self.status), self._navigation = self._coming, ""
            self._document, self.loading = event["frame"]["url"], True
            self._writes.note_new_document()
            self.expect()

    def _stopped(self, event: Event) -> None:
        if event["frameId"] == self._main_frame:
            self._navigation, self.loading = "", False

    def _raised(self, error: Error) -> None:
        if not self._writes.stopped_any:  # or we caused it, by failing the page's request
            self.note(f"Uncaught {error.name or 'error'}: {error.message}", error.stack or "")


def _cleaned(text: str) -> str:
    return _URL.sub(lambda url: without_secrets(url[0]), text)
