"""What the tab's requests tell: whether it is still loading, how its document came, and what went wrong."""

import re
import time

from playwright.async_api import Error, Page, Request, Response

from device.protocol import Crash
from viewtree.urls import origin_of, route_of, without_secrets

_PATIENCE = 2.0  # seconds for a page's scripts and data. Some requests never end, and spinners tell the rest.
_DATA = ("xhr", "fetch")
_MAX_CRASHES = 20  # between two looks; a broken timer can raise without end
_URL = re.compile(r"https?://[^\s\"'<>)]+")


class Traffic:
    def __init__(self, origin: str) -> None:
        self.origin = origin
        self.method, self.status = "GET", 200  # of the document in the tab
        self._answer = self.method, self.status  # of the one that is on its way
        self._navigation: Request | None = None
        self._awaited: set[Request] = set()
        self._since = 0.0
        self._crashes: dict[Crash, None] = {}

    def watch(self, page: Page) -> None:
        self._page = page
        page.on("request", self._begun)
        page.on("response", self._answered)
        page.on("requestfinished", self._ended)
        page.on("requestfailed", self._ended)
        page.on("pageerror", self._raised)

    def expect(self) -> None:
        """Called at each input: only what is asked for from now on is waited for."""
        self._since = time.monotonic()
        self._awaited.clear()

    @property
    def navigating(self) -> bool:
        return self._navigation is not None

    def busy(self, loaded: bool) -> bool:
        return self.navigating or ((bool(self._awaited) or not loaded) and time.monotonic() - self._since < _PATIENCE)

    def note(self, summary: str, stack: str = "") -> None:
        if len(self._crashes) < _MAX_CRASHES:
            first_line = next(iter(summary.splitlines()), "")
            self._crashes[Crash(_cleaned(first_line)[:300], _cleaned(stack))] = None

    def take_crashes(self) -> list[Crash]:
        crashes, self._crashes = self._crashes, {}
        return list(crashes)

    def _is_navigation(self, request: Request) -> bool:
        try:
            return request.is_navigation_request() and request.frame is self._page.main_frame
        except Error:  # a worker's request has no frame
            return False

    def _begun(self, request: Request) -> None:
        if self._is_navigation(request):
            self._navigation = request
        elif request.resource_type in (*_DATA, "script", "stylesheet", "document"):
            self._awaited.add(request)

    def _answered(self, response: Response) -> None:
        request = response.request
        if request is self._navigation:
            self._answer = request.method, response.status
        own = origin_of(request.url) == self.origin
        if response.status >= 500 and (own or request.resource_type in _DATA):
            where = ("" if own else origin_of(request.url)) + route_of(request.url)
            self.note(
                f"HTTP {response.status} from {request.method} {where}",
                f"{request.method} {request.url}\n{response.status} {response.status_text}",
            )

    def _ended(self, request: Request) -> None:
        self._awaited.discard(request)
        # After a redirect the next hop takes its place, and after an answer the new document does.
        if request is self._navigation and request.failure:
            self._navigation = None

    def committed(self) -> None:
        """A new document has taken the tab."""
        self.method, self.status = self._answer
        self._navigation = None
        self.expect()

    def _raised(self, error: Error) -> None:
        self.note(f"Uncaught {error.name or 'error'}: {error.message}", error.stack or "")


def _cleaned(text: str) -> str:
    return _URL.sub(lambda url: without_secrets(url[0]), text)
