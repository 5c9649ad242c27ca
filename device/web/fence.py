"""Keeps the tab on the site's pages, and stops the requests that `WriteBlocker` refuses."""

import asyncio
import contextlib
import mimetypes
import time
from collections.abc import Awaitable, Callable
from typing import Any

from playwright.async_api import CDPSession, Dialog, Error, FileChooser, Page

from device.protocol import BrowserAnswer
from device.web.effects import SOCKET, Request
from device.web.rate_limit import RateLimit
from device.web.writes import Cause, WriteBlocker, read_request
from viewtree.text.urls import origin_of

POP_UP, DOWNLOAD, FILE = "pop-up", "download", "file"
_MAX_TOAST = 500
_POLL = 0.01
_PAGE_TYPES = ("", "text/html", "application/xhtml+xml")
_DOCUMENTS = [{"resourceType": "Document", "requestStage": stage} for stage in ("Request", "Response")]
_SENDERS = [{"resourceType": kind} for kind in ("XHR", "Fetch", "Ping", "Other")]
_REPLIES = [{"resourceType": kind, "requestStage": "Response"} for kind in ("XHR", "Fetch", "Script", "Stylesheet")]


class Fence:
    """Stops whatever would take the tab off the site's pages, and notes it as a phone would show another app.

    `outside` names what that phone would have in front. Back, or opening a page, clears it.
    """

    def __init__(self, origin: str, writes: WriteBlocker) -> None:
        self.origin, self._writes = origin, writes
        self.outside = ""
        self.rate_limit = RateLimit()
        self.answer: BrowserAnswer | None = None  # to the browser's next question. It is used once
        self._toast: str | None = None
        self._tab = ""

    async def guard_browser(self, browser: CDPSession) -> None:
        """Intercept in the whole browser, which includes workers and service workers.

        Playwright's own routing would miss the later hops of a redirect, and it turns the cache off.
        """
        self._browser = browser
        browser.on("Fetch.requestPaused", self._judge)
        await self.intercept()

    async def intercept(self) -> None:
        """Choose the requests to look at. Call it again when blocking is switched."""
        patterns = list(_DOCUMENTS)
        if self._writes.watches:
            patterns += _SENDERS
        if self._writes.on:
            patterns += [{**pattern, "urlPattern": f"{self.origin}/*"} for pattern in _REPLIES]
        await self._browser.send("Fetch.enable", {"patterns": patterns})

    def guard_page(
        self, page: Page, devtools: CDPSession, main_frame: str, cause_of: Callable[[str], Awaitable[Cause]]
    ) -> None:
        self._tab, self._cause_of = main_frame, cause_of
        devtools.on("Page.windowOpen", self._opens_window)
        page.on("dialog", self._answer)
        page.context.on("page", self._close)
        page.on("download", lambda _: self.leave(DOWNLOAD))
        page.on("filechooser", self._give_file)

    def leave(self, place: str) -> None:
        self.outside = place

    def come_back(self) -> None:
        self.outside = ""

    def take_toast(self) -> str | None:
        toast, self._toast = self._toast, None
        return toast

    def hear(self, kind: str, what: object) -> None:
        """Take a report from watch.js. The page can call this too, so it is kept only as text."""
        words = " ".join(str(what).split())[:_MAX_TOAST]
        if kind == "toast":
            self._toast = words
        elif words != self.origin:
            self.outside = words

    def may_send(self, url: str, message: str | None, cause: Cause) -> bool:
        """Tell activity.js whether a WebSocket message may go."""
        request = Request(SOCKET, url, message)
        return self._writes.passes(request) or self._writes.passes_with(request, cause)

    async def _judge(self, paused: dict[str, Any]) -> None:
        answered = "responseStatusCode" in paused or "responseErrorReason" in paused
        with contextlib.suppress(Error):  # the page has dropped the request meanwhile
            await (self._judge_reply(paused) if answered else self._judge_request(paused))

    async def _judge_request(self, paused: dict[str, Any]) -> None:
        frame, is_document = paused.get("frameId", ""), paused["resourceType"] == "Document"
        origin = origin_of(paused["request"]["url"])
        if is_document and frame == self._tab and origin != self.origin:
            self.leave(origin)
            await self._stop(paused)
        elif is_document and frame != self._tab and await self._is_tab(frame):
            await self._stop(paused)
            await self._browser.send("Target.closeTarget", {"targetId": frame})
        elif await self._may_go(paused):
            await self._go_on(paused)
        else:
            await self._stop(paused)

    async def _judge_reply(self, paused: dict[str, Any]) -> None:
        is_page = paused["resourceType"] == "Document" and paused.get("frameId") == self._tab
        if (wait := self._wait_before_retry(paused)) is not None:
            await asyncio.sleep(wait)
            # A redirect to the same address has the browser ask again, and the page never sees the refusal.
            location = [{"name": "Location", "value": paused["request"]["url"]}]
            again = {"requestId": paused["requestId"], "responseCode": 307, "responseHeaders": location, "body": ""}
            await self._browser.send("Fetch.fulfillRequest", again)
        elif is_page and (content := _other_content(paused)):
            self.leave(content)
            await self._stop(paused)
        else:
            await self._go_on(paused)

    def _wait_before_retry(self, paused: dict[str, Any]) -> float | None:
        request = read_request(paused["request"])
        if not self._writes.on or origin_of(request.url) != self.origin or request.effect != "reads":
            return None
        return self.rate_limit.wait_before_retry(request.url, paused.get("responseStatusCode", 0), _headers(paused))

    async def _go_on(self, paused: dict[str, Any]) -> None:
        await self._browser.send("Fetch.continueRequest", {"requestId": paused["requestId"]})

    async def _stop(self, paused: dict[str, Any]) -> None:
        # Of all reasons, only this one leaves the page in place of an error page.
        await self._browser.send("Fetch.failRequest", {"requestId": paused["requestId"], "errorReason": "Aborted"})

    async def _may_go(self, paused: dict[str, Any]) -> bool:
        kind = paused["resourceType"]
        request = read_request(paused["request"], beacon=kind == "Ping")
        if request.method == "GET" and kind in ("XHR", "Fetch"):
            self._writes.note_fetched(request.url)
        if self._writes.passes(request):
            return True
        cause: Cause = "input" if kind == "Document" else await self._cause_of(request.url)
        return self._writes.passes_with(request, cause)

    def _opens_window(self, event: dict[str, Any]) -> None:
        origin = origin_of(event["url"])
        self.outside = self.outside or (POP_UP if origin in ("", self.origin) else origin)

    async def _is_tab(self, frame: str) -> bool:
        try:
            found = await self._browser.send("Target.getTargetInfo", {"targetId": frame})
        except Error:  # only tabs, and frames with a process of their own, are targets
            return False
        return bool(found["targetInfo"]["type"] == "page")

    async def _close(self, popup: Page) -> None:
        with contextlib.suppress(Error):  # it has closed already
            await popup.close()

    async def _answer(self, dialog: Dialog) -> None:
        """Give `answer`. Without one, refuse all but "leave this page?", where a refusal would trap the tab."""
        accepts, text = dialog.type == "beforeunload", None
        if self.answer and not self.answer.file and not accepts:
            accepts, text = self.answer.accepts, self.answer.text or dialog.default_value
            self.answer = None
        if dialog.message:
            self.hear("toast", dialog.message)
        with contextlib.suppress(Error):  # the page has gone, and its dialog with it
            await (dialog.accept(text) if accepts else dialog.dismiss())

    async def _give_file(self, chooser: FileChooser) -> None:
        file = self.answer.file if self.answer else None
        if file is None:
            self.leave("file chooser")
            return
        media_type = mimetypes.guess_type(file.name)[0] or "application/octet-stream"
        with contextlib.suppress(Error):  # the page has gone, so the answer stays unused
            await chooser.set_files({"name": file.name, "mimeType": media_type, "buffer": file.content})
            self.answer = None

    async def has_answered(self, seconds: float) -> bool:
        """Return True as soon as `answer` has been used, or False when the time is up."""
        deadline = time.monotonic() + seconds
        while self.answer and time.monotonic() < deadline:
            await asyncio.sleep(_POLL)
        return self.answer is None


def _headers(paused: dict[str, Any]) -> dict[str, str]:
    return {header["name"].lower(): header["value"] for header in paused.get("responseHeaders", ())}


def _other_content(paused: dict[str, Any]) -> str:
    """Return what a successful reply holds in place of a page, if anything."""
    if paused.get("responseStatusCode", 0) not in (200, 203, 206):
        return ""
    headers = {name: value.partition(";")[0].strip().lower() for name, value in _headers(paused).items()}
    if headers.get("content-disposition") == "attachment":
        return DOWNLOAD
    return "" if headers.get("content-type", "") in _PAGE_TYPES else FILE
