"""Keeps the tab on the site. What would leave it is stopped before any request, and noted as another app."""

import contextlib
from typing import Any

from playwright.async_api import CDPSession, Dialog, Error, Page

from viewtree.urls import origin_of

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

    def guard_page(self, page: Page, target_id: str) -> None:
        self._tab = target_id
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
        if frame == self._tab:
            place = "" if origin == self.origin else origin
        else:
            # A frame is part of its page, whoever serves it.
            place = (POP_UP if origin == self.origin else origin) if await self._is_tab(frame) else ""
        self.outside = place or self.outside
        request = {"requestId": paused["requestId"]}
        with contextlib.suppress(Error):  # the page has dropped the request meanwhile
            if place:
                await self._browser.send("Fetch.failRequest", {**request, "errorReason": "Aborted"})
                if frame != self._tab:
                    await self._browser.send("Target.closeTarget", {"targetId": frame})
            else:
                await self._browser.send("Fetch.continueRequest", request)

    async def _is_tab(self, frame: str) -> bool:
        try:
            found = await self._browser.send("Target.getTargetInfo", {"targetId": frame})
        except Error:  # only tabs, and frames with a process of their own, are targets
            return False
        return bool(found["targetInfo"]["type"] == "page")

    async def _close(self, popup: Page) -> None:
        self.outside = self.outside or POP_UP
        with contextlib.suppress(Error):  # it has closed already
            await popup.close()

    async def _answer(self, dialog: Dialog) -> None:
        """Every question gets a no, but for "leave this page?", where a no would trap the tab."""
        if dialog.message:
            self.hear("toast", dialog.message)
        with contextlib.suppress(Error):  # the page has gone, and its dialog with it
            await (dialog.accept() if dialog.type == "beforeunload" else dialog.dismiss())
