"""Keeps the tab on the site. What would leave it is stopped before any request, and noted as another app."""

import contextlib
from typing import Any

from playwright.async_api import CDPSession, Dialog, Error, Page

from viewtree.text.urls import origin_of

POP_UP = "pop-up"
_MAX_TOAST = 500


class Fence:
    """`outside` names what a phone would have in front by now. Back, or opening a page, clears it."""

    def __init__(self, origin: str) -> None:
        self.origin = origin
        self.outside = ""
        self.toast: str | None = None
        self._tab = ""

    async def guard_browser(self, browser: CDPSession) -> None:
        """Playwright's own routing would miss the later hops of a redirect, and it turns the cache off."""
        self._browser = browser
        browser.on("Fetch.requestPaused", self._judge)
        await browser.send("Fetch.enable", {"patterns": [{"resourceType": "Document"}]})

    def guard_page(self, page: Page, devtools: CDPSession, main_frame: str) -> None:
        self._tab = main_frame
        devtools.on("Page.windowOpen", self._opens_window)
        page.on("dialog", self._answer)
        page.context.on("page", self._close)
        page.on("download", lambda _: self.hear("left", "download"))
        page.on("filechooser", lambda _: self.hear("left", "file chooser"))

    def hear(self, kind: str, what: object) -> None:
        """From watch.js, and so from the page: it is text and nothing more."""
        words = " ".join(str(what).split())[:_MAX_TOAST]
        if kind == "toast":
            self.toast = words
        elif words != self.origin:
            self.outside = words

    async def _judge(self, paused: dict[str, Any]) -> None:
        origin, frame = origin_of(paused["request"]["url"]), paused["frameId"]
        request = {"requestId": paused["requestId"]}
        leaves = frame == self._tab and origin != self.origin
        if leaves:
            self.outside = origin
        pops_up = frame != self._tab and await self._is_tab(frame)  # a mere frame is part of its page
        with contextlib.suppress(Error):  # the page has dropped the request meanwhile
            if leaves or pops_up:
                await self._browser.send("Fetch.failRequest", {**request, "errorReason": "Aborted"})
            else:
                await self._browser.send("Fetch.continueRequest", request)
            if pops_up:
                await self._browser.send("Target.closeTarget", {"targetId": frame})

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
        """Every question gets a no, but for "leave this page?", where a no would trap the tab."""
        if dialog.message:
            self.hear("toast", dialog.message)
        with contextlib.suppress(Error):  # the page has gone, and its dialog with it
            await (dialog.accept() if dialog.type == "beforeunload" else dialog.dismiss())
