"""One tab, with what a finger and a keyboard can do to it. All of it runs on the driver's event loop."""

import asyncio
import base64
import json
import logging
import time
from collections.abc import Callable
from typing import Any

from playwright.async_api import Browser, ElementHandle, Error

from device.protocol import Foreground
from device.web.fence import DOWNLOAD, FILE, Fence
from device.web.foreign_frame import read_covering_frame
from device.web.markup import EMPTY, outside_xml, page_xml
from device.web.options import Options
from device.web.scripts import STATE, PageScripts, source_of
from device.web.traffic import Traffic
from device.web.writes import WriteBlocker
from schemas.errors import DeviceError, InputError
from viewtree.geometry import Point
from viewtree.node import Node
from viewtree.text.urls import origin_of, route_of, without_secrets

log = logging.getLogger(__name__)
ERROR_PAGE = "error page"
_LONG_PRESS = 0.8
_SWIPE_STEPS = 8
_POLL = 0.005
_BUSY_SECONDS = 0.2
_RESTLESS_SECONDS = 2.0  # a page that still moves by then may never stop
_SERVER_SECONDS = 30.0
_OFF_PAGE = (-1, -1)
_SCREENSHOT = {"format": "jpeg", "quality": 90, "optimizeForSpeed": True}
_BLANK = "about:blank"
_TYPED_IN = ("text", "search", "password")  # the caret of other inputs cannot be relied on


async def _wait_while(holds: Callable[[], bool], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while holds() and time.monotonic() < deadline:
        await asyncio.sleep(_POLL)


class Tab:
    """Reads the page in the browser's one tab, and sends it input."""

    def __init__(
        self, browser: Browser, options: Options, fence: Fence, traffic: Traffic, writes: WriteBlocker
    ) -> None:
        self.browser, self.options, self.fence, self.traffic, self._writes = browser, options, fence, traffic, writes
        self._dialog_in_front = False
        self._forgotten: set[int] = set()  # history from before the last `open`, where Back does not go
        self._stored: list[tuple[str, str | None, str | None]] = []  # by taps: a key, and its values before and after

    async def start(self, storage_state: Any) -> None:
        """Open the tab, in a new profile."""
        try:
            self.context = await self.browser.new_context(
                storage_state=storage_state, **self.options.context(self.browser.version)
            )
        except Error as error:
            if not storage_state or not self.browser.is_connected():
                raise
            raise InputError(
                "The browser refused the storage state: a cookie or an origin in it is incomplete.",
                "Save it again with `playwright open --save-storage=FILE URL`.",
            ) from error
        await self.context.expose_function("tapatlasTell", self.fence.hear)
        await self.context.expose_function("tapatlasMaySend", self.fence.may_send)
        await self.context.expose_function("tapatlasStored", self._note_stored)
        await self.context.expose_function("tapatlasQueued", self._writes.note_stored)
        await self.context.add_init_script(
            source_of("watch.js", "activity.js", "replies.js", "sections.js", "storage.js")
        )
        self.page = await self.context.new_page()
        self._devtools = await self.context.new_cdp_session(self.page)
        self._scripts = PageScripts(self.page, self._devtools)
        await self._devtools.send("Page.enable")
        await self._devtools.send("Network.enable", {"maxTotalBufferSize": 0, "maxResourceBufferSize": 0})
        frame = (await self._devtools.send("Target.getTargetInfo"))["targetInfo"]["targetId"]
        self.fence.guard_page(self.page, self._devtools, frame, self._scripts.cause_of)
        self.traffic.watch(self.page, self._devtools, frame)
        await self.apply_blocking()

    async def apply_blocking(self) -> None:
        await self.fence.intercept()
        await self._scripts.set_blocking(self._writes.on)

    def _note_stored(self, origin: str, key: str, before: str | None, after: str | None) -> None:
        if origin == self.options.origin:
            self._stored.append((key, before, after))

    async def end_stored(self, undo: bool) -> None:
        """Keep or undo what taps have stored since the last call."""
        writes, self._stored = self._stored, []
        if undo and writes and origin_of(self.page.url) == self.options.origin:
            await self._scripts.evaluate(f"{STATE}?.undoStored({json.dumps(writes)})")

    async def await_idle(self, seconds: float) -> bool:
        """Return True once the page has no request, short timer or animation left from the latest input."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            if self.fence.rate_limit.seconds_left:
                return False
            if self.traffic.busy:
                await asyncio.sleep(_POLL)
                continue
            if self.outside:
                return True
            answers, limit = self.traffic.answers, min(left, _RESTLESS_SECONDS)
            idle = await self._scripts.await_idle(limit)
            if idle is None:  # the document was replaced meanwhile
                await asyncio.sleep(_POLL)
            elif not self.traffic.busy and answers == self.traffic.answers:
                return idle
        return False

    @property
    def outside(self) -> str:
        """What is in front, if not the site. A server's error page counts, since it may show secrets."""
        failed = self.traffic.status >= 500 or origin_of(self.page.url) != self.options.origin
        return self.fence.outside or (ERROR_PAGE if failed else "")

    async def hierarchy(self) -> str:
        """Return the dump. It is empty while the tab loads, so that the old page is not taken for the result."""
        found = None
        await _wait_while(lambda: self.traffic.busy, _BUSY_SECONDS)  # or the caller would only ask again and again
        if not self.traffic.busy and not self.outside:
            found = await self._snapshot()
        if self.outside and not self.traffic.navigating:
            return outside_xml(self.outside, self.options.size)
        if found is None or self.traffic.busy:
            return EMPTY
        self._dialog_in_front = found["dialog"]
        covering = await read_covering_frame(self.page, found["foreignFrame"]) if found["foreignFrame"] else None
        return page_xml(covering or found["root"], self.options.origin, self.page.url)

    async def _snapshot(self) -> Any:
        """Read the page without a tooltip that hides it only because the mouse rests where it clicked."""
        found = await self._scripts.call("snapshot", self.traffic.is_young)
        if found and found["mayBeTooltip"] and not self.options.phone:
            await self.page.mouse.move(*_OFF_PAGE)
            await self.await_idle(_RESTLESS_SECONDS)
            return None if self.traffic.busy else await self._scripts.call("snapshot", self.traffic.is_young)
        return found

    async def foreground(self) -> Foreground:
        if self.outside:
            return Foreground(package=self.outside, status=0 if self.fence.outside else self.traffic.refusal(""))
        url, answers = self.page.url, not self.traffic.navigating  # a document that is being left does not answer
        if (
            answers
            and len(self.page.frames) > 1
            and (framed := await self._scripts.evaluate(f"{STATE}?.framedAddress()"))
        ):
            return Foreground(self.options.origin, route_of(framed))  # opened alone, it would lack what is round it
        if "#" in url and answers:
            url = await self._scripts.evaluate(f"{STATE}?.pageAddress()") or url
        repeatable = self.traffic.method == "GET" and self.traffic.status < 400 and without_secrets(url) == url
        address = url if repeatable else ""
        return Foreground(self.options.origin, route_of(url), address, status=self.traffic.refusal(self.page.url))

    async def screenshot(self) -> bytes | None:
        if self.outside:
            return None
        taken = await self._devtools.send("Page.captureScreenshot", _SCREENSHOT)
        return base64.b64decode(taken["data"])

    async def tap(self, point: Point) -> None:
        if not self._takes_input():
            return
        way = await self._aim(*point)
        if way in ("hover", "hover first"):  # a click could close what the mouse has opened
            await self.page.mouse.move(*point)
            await self.await_idle(_RESTLESS_SECONDS)
            if way == "hover" or await self._scripts.call("hasOpened"):
                return
        await self._click(point)
        if way == "click and leave" and not self.options.phone:  # or the link's own menu would hang over the next page
            await self.page.mouse.move(*_OFF_PAGE)

    async def _click(self, point: Point) -> None:
        await (self.page.touchscreen.tap if self.options.phone else self.page.mouse.click)(*point)

    async def _aim(self, *point: int) -> str | None:
        """Tell the page that an input comes, so that it can tell what the input opens."""
        return None if self.traffic.navigating else await self._scripts.call("aim", *point)

    async def long_press(self, point: Point) -> None:
        if not self._takes_input():
            return
        await self._aim(*point)
        if self.options.phone:
            await self._touch([point], _LONG_PRESS)
        else:
            await self.page.mouse.click(*point, button="right")

    async def swipe(self, start: Point, end: Point, seconds: float) -> None:
        self.traffic.expect()
        if not self.outside and await self._scripts.call("scroll", start, end) is False and self._takes_input():
            steps = (step / _SWIPE_STEPS for step in range(_SWIPE_STEPS + 1))
            path = [
                (round(start[0] + (end[0] - start[0]) * f), round(start[1] + (end[1] - start[1]) * f)) for f in steps
            ]
            # A swipe is slow so that a list stops with the finger, and a desktop's pages have no momentum.
            await self._touch(path, seconds if self.options.phone else 0)

    async def _touch(self, path: list[Point], seconds: float) -> None:
        for place, (x, y) in enumerate(path):
            kind = "touchMove" if place else "touchStart"
            await self._devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
            await asyncio.sleep(seconds / len(path))
        await self._devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    async def press(self, key: str) -> None:
        if self._takes_input():
            await self._aim()
            await self.page.keyboard.press(key)

    async def set_text(self, field: Node, text: str) -> None:
        """Replace a field's text, or choose the option of a <select> that has this text."""
        if not self._takes_input():
            return
        self._writes.note_typed(text)
        await self._aim()
        handle = await self.page.evaluate_handle(
            f"([order, tag]) => [{STATE}?.elements[order]].find(e => e?.localName === tag)",
            [field.order, field.cls],
        )
        if element := handle.as_element():
            try:
                await self._fill(element, field, text)
            except Error:  # its message would repeat the text, which may be a secret
                log.debug("The field %s did not take the text.", field.rid or field.cls)

    async def _fill(self, element: ElementHandle, field: Node, text: str) -> None:
        """The last character goes as a key, since many pages listen for keys and not for input."""
        if field.cls == "select":
            await element.select_option(text, force=True, timeout=1000)
            return
        last = text[-1:]
        is_typed = field.input_type in _TYPED_IN and last.isascii() and last.isalnum()
        await element.fill(text[:-1] if is_typed else text, force=True, timeout=1000)
        has_focus = await element.evaluate("field => field.getRootNode().activeElement === field")
        if has_focus:  # else the key would land elsewhere
            await self.page.keyboard.press(last if is_typed else "Shift")
        # A page can swallow keys and still take pasted text.
        if is_typed and (not has_focus or await element.evaluate("field => field.value") == text[:-1]):
            await element.fill(text, force=True, timeout=1000)

    def _takes_input(self) -> bool:
        self.traffic.expect()
        self._writes.note_input()
        return not self.outside

    async def back(self) -> None:
        """As on a phone: leave another app, or else close a dialog or menu, or else go to the previous page."""
        self._takes_input()
        if self.fence.outside:
            self.fence.come_back()
        elif self.traffic.navigating:
            await self._devtools.send("Page.stopLoading")
        elif self._dialog_in_front and not self.outside:
            await self._close_layer()
        else:
            await self._go_back()

    async def _go_back(self) -> None:
        # An error page has no scripts of ours, so nothing else waits for it to enter the history, or to be left.
        await _wait_while(lambda: bool(self.outside) and self.traffic.loading, _RESTLESS_SECONDS)
        history = await self._devtools.send("Page.getNavigationHistory")
        earlier = history["entries"][: history["currentIndex"]]
        if earlier and earlier[-1]["url"] != _BLANK and earlier[-1]["id"] not in self._forgotten:
            await self._devtools.send("Page.navigateToHistoryEntry", {"entryId": earlier[-1]["id"]})
            await _wait_while(lambda: bool(self.outside) and not self.traffic.navigating, _RESTLESS_SECONDS)

    async def _close_layer(self) -> None:
        """Try the ways in which a person closes a menu or a dialog, the most harmless first, until one works."""
        await self._scripts.call("beginClosing")
        for way in ("leave", "escape", "outside", "close", "opener"):
            if way == "leave":
                await self.page.mouse.move(*_OFF_PAGE)
            elif way == "escape":
                await self.page.keyboard.press("Escape")
            elif point := await self._scripts.call("closingPoint", way):
                await self._click(point)
                await self.page.mouse.move(*_OFF_PAGE)
            else:
                continue
            await self.await_idle(_RESTLESS_SECONDS)
            if self.traffic.navigating or not await self._scripts.call("isStillOpen"):
                return

    async def open(self, url: str) -> str:
        """Load the page afresh, with no history behind it. Return the cause of a failure, or an empty string."""
        self.fence.come_back()
        self.traffic.expect()
        if origin_of(url) != self.options.origin:
            self.fence.leave(origin_of(url) or f"{url.partition(':')[0]}:")
            return ""
        if not self.options.phone and not self.traffic.navigating:  # or it would rest on the next page too
            await self.page.mouse.move(*_OFF_PAGE)
        history = await self._devtools.send("Page.getNavigationHistory")
        self._forgotten = {entry["id"] for entry in history["entries"]}
        if self.traffic.navigating:  # a document that is being left does not answer
            await self._devtools.send("Page.stopLoading")
        if url.partition("#")[0] == self.page.url.partition("#")[0]:
            # Going to the same address would keep the page's state and scroll; a blank page between costs a process.
            await self._scripts.evaluate("History.prototype.replaceState.call(history, null, '', '?tapatlas-reopens')")
        try:
            await self._go_to(url)
        except TimeoutError:
            await self._devtools.send("Page.stopLoading")
            return f"no answer in {_SERVER_SECONDS:.0f} s"
        except Error as error:
            if self.page.is_closed() or "crash" in error.message:
                raise
            return without_secrets(error.message.splitlines()[0].removeprefix("Page.goto: ").partition(" at ")[0])
        return ""

    async def _go_to(self, url: str) -> None:
        """Return once the page has begun to come, or its server has asked for a wait, which `await_idle` sits out."""
        going = asyncio.ensure_future(self.page.goto(url, wait_until="commit", timeout=0))
        going.add_done_callback(lambda done: done.cancelled() or done.exception())  # a late failure shows in the tab
        await _wait_while(lambda: not going.done() and not self.fence.rate_limit.seconds_left, _SERVER_SECONDS)
        if going.done():
            going.result()
        elif not self.fence.rate_limit.seconds_left:
            raise TimeoutError

    async def launch(self) -> None:
        failure, start = await self.open(self.options.url), without_secrets(self.options.url)
        if origin_of(self.fence.outside):
            raise DeviceError(
                f"{start} redirects to {self.fence.outside}, and the browser stays on the origin that it starts on.",
                "Give that address as --url; if it is a sign-in service, sign in first and give --storage-state.",
            )
        if self.fence.outside in (FILE, DOWNLOAD):
            raise DeviceError(f"Expected a web page at {start}, but found a file.", "Give a page's address as --url.")
        if "ERR_CERT_" in failure:
            raise DeviceError(
                f"{start} has a certificate that the browser does not trust ({failure}).",
                "If it is your own site's, give --trust-certificate.",
            )
        if failure:
            raise DeviceError(
                f"{start} did not open ({failure}).", "Check the address, and that its server is running."
            )
