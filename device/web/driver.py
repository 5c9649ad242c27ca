"""The `Device` over a tab.

Playwright runs on an event loop in a thread of its own. So the browser's questions are answered while the caller
sleeps, a page that hangs cannot hang the caller, and the caller may have an event loop or a Playwright of its own.
"""

import asyncio
import contextlib
import logging
import re
import threading
from collections.abc import Coroutine, Mapping
from functools import partial
from typing import Any, TypeVar
from urllib.parse import urljoin

from playwright.async_api import Browser, BrowserType, Error, Playwright, async_playwright

from device.protocol import KEYS, BrowserAnswer, Crash, Foreground, Permit, SystemClock
from device.web.fence import Fence
from device.web.options import Options
from device.web.program import FLAGS, flags_beside, has_sandbox, is_remote
from device.web.rate_limit import LONGEST_WAIT
from device.web.tab import Tab
from device.web.traffic import Traffic
from device.web.writes import WriteBlocker
from schemas.errors import DeviceError, DeviceFault, InputError
from viewtree.geometry import Point
from viewtree.node import Node
from viewtree.text.urls import without_account, without_secrets

T = TypeVar("T")
log = logging.getLogger(__name__)

ANSWER_SECONDS = 40.0  # more than Playwright gives a server
_START_SECONDS = 120.0
_RESCUE_SECONDS = 5.0
_RESEND_SECONDS = 0.05  # for a request that was held back to go again
_QUESTION_SECONDS = 3.0  # for a tap to bring up a browser's dialog
_MAX_WAITS = 8
_NO_SANDBOX = re.compile(r"(?i)sandboxing failed|no usable sandbox|SUID sandbox|move to new namespace")
_flags: dict[str, list[str]] = {}  # by program
_KEY_NAMES = {
    "enter": "Enter",
    "search": "Enter",
    "tab": "Tab",
    "delete": "Backspace",
    "escape": "Escape",
    "menu": "ContextMenu",
    "up": "ArrowUp",
    "down": "ArrowDown",
    "left": "ArrowLeft",
    "right": "ArrowRight",
}


class WebDevice:
    """One headless Chromium with one tab, bound to the start URL's origin."""

    platform = "web"

    def __init__(self, options: Options, program: str, serial: str) -> None:
        self.serial, self.package, self.clock = serial, options.origin, SystemClock()
        self._options, self._program = options, program
        self._writes = WriteBlocker(options.origin)
        self._fence, self._traffic = Fence(options.origin, self._writes), Traffic(options.origin, self._writes)
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name=serial, daemon=True)
        self._thread.start()
        try:
            self._restart(options.storage_state)
        except BaseException:
            self.close()
            raise

    def app_version(self) -> str:
        return ""

    def hierarchy(self) -> str:
        return self._call(self._tab.hierarchy())

    def await_idle(self, seconds: float) -> bool:
        for _ in range(_MAX_WAITS):  # a page that polls can be refused without end
            idle = self._call(self._tab.await_idle(seconds), seconds + ANSWER_SECONDS)
            if not self._sit_out_rate_limit():
                return idle
        return False

    def _sit_out_rate_limit(self) -> bool:
        """Wait for as long as the server has asked. Return False if it has not."""
        seconds = self._fence.rate_limit.seconds_left
        if seconds > LONGEST_WAIT:
            raise DeviceError(
                f"{self.package} has had too many requests, and asks for a wait of {seconds / 60:.0f} minutes.",
                "Run the same command again after that, or lift the limit for this account.",
            )
        if seconds:
            log.info("The server has had too many requests. Waiting %.0f s.", seconds)
            self.clock.sleep(seconds + _RESEND_SECONDS)
        return seconds > 0

    def foreground(self) -> Foreground:
        return self._call(self._tab.foreground())

    def screenshot(self) -> bytes | None:
        return self._call(self._tab.screenshot())

    def tap(self, point: Point) -> None:
        self._call(self._tab.tap(point))

    def tap_and_answer(self, point: Point, answer: BrowserAnswer) -> bool:
        self._fence.answer = answer
        try:
            self.tap(point)
            self.await_idle(_QUESTION_SECONDS)
            return self._call(self._fence.has_answered(_QUESTION_SECONDS if answer.file else 0))
        finally:
            self._fence.answer = None

    def long_press(self, point: Point) -> None:
        self._call(self._tab.long_press(point))

    def swipe(self, start: Point, end: Point, seconds: float, fling: bool = False) -> None:
        self._call(self._tab.swipe(start, end, seconds))

    def key(self, name: str) -> None:
        if name not in KEYS:
            raise InputError(f"There is no key {name!r}.", f"Use one of {', '.join(KEYS)}.")
        if name == "home":
            self._fence.leave("home screen")
        else:
            self._call(self._tab.back() if name == "back" else self._tab.press(_KEY_NAMES[name]))

    def set_text(self, field: Node, text: str, secret: bool = False) -> None:
        self._call(self._tab.set_text(field, text))

    def keyboard_shown(self) -> bool:
        return False

    def launch(self) -> None:
        self._call(self._tab.launch())

    def open_link(self, url: str) -> None:
        """`url` may be relative to the start URL."""
        if failure := self._call(self._tab.open(without_account(urljoin(self._options.url, url)))):
            log.info("A link did not open (%s).", failure)

    def clear_data(self) -> None:
        self._restart(None)

    def take_toast(self) -> str | None:
        return self._fence.take_toast()

    def take_crashes(self, suspected: bool) -> list[Crash]:
        return self._traffic.take_crashes()

    def block_writes(self, blocked: bool) -> bool:
        if blocked != self._writes.on:
            self._writes.switch(blocked)
            self._call(self._tab.apply_blocking())
        return True

    def permit_writes(self, permit: Permit) -> None:
        self._writes.permit(permit)
        if permit == "nothing":
            self._call(self._tab.apply_blocking())

    def take_passed_requests(self) -> Mapping[str, int]:
        return self._writes.take_passed()

    def take_blocked_writes(self) -> list[str]:
        return self._writes.take_stopped()

    def keep_stored(self) -> None:
        self._call(self._tab.end_stored(undo=False))

    def undo_stored(self) -> None:
        self._call(self._tab.end_stored(undo=True))

    def keep_awake(self) -> None:
        """A browser does not sleep."""

    def recover(self) -> None:
        """Replace a tab that has hung or died. The session goes on if its cookies can still be read."""
        with contextlib.suppress(DeviceFault):
            self._call(self._tab.page.evaluate("0"), _RESCUE_SECONDS)
            return
        state = self._options.storage_state
        with contextlib.suppress(DeviceFault):
            state = {**(state or {}), "cookies": self._call(self._tab.context.cookies(), _RESCUE_SECONDS)}
            self._traffic.note("The page stopped responding")
        self._restart(state)

    def close(self) -> None:
        if self._loop.is_closed():
            return
        try:
            self._call(self._stop())
        except DeviceFault as fault:
            log.debug("%s", fault.cause)
        finally:
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def _call(self, work: Coroutine[Any, Any, T], seconds: float | None = None) -> T:
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result(seconds or ANSWER_SECONDS)
        except TimeoutError as error:
            raise DeviceFault("The page does not respond.", "Open it by hand to see why.") from error
        except Error as error:
            raise DeviceFault(f"The browser failed ({error.message.splitlines()[0]}).", "Try again.") from error
        finally:
            future.cancel()

    def _restart(self, storage_state: dict[str, Any] | None) -> None:
        try:
            self._call(self._start(storage_state), _START_SECONDS)
        except DeviceFault as fault:
            if is_remote(self._program):
                raise DeviceError(
                    f"The browser at {without_secrets(self._program)} could not be used. "
                    + without_secrets(fault.cause),
                    "Start `playwright run-server` there, in the same release of Playwright as here.",
                ) from fault
            if _NO_SANDBOX.search(str(fault.__cause__)):
                raise DeviceError(
                    f"{self._program} did not start, because this system does not let it set up its sandbox.",
                    "Allow unprivileged user namespaces, or install the system's Chromium with its sandbox helper "
                    "(on Debian, chromium-sandbox) and name it with --browser. In a container, root needs neither.",
                ) from fault
            raise DeviceError(
                f"{self._program} did not start. {fault.cause}",
                "Check that it is Chromium or Chrome and runs by hand, or name another with --browser.",
            ) from fault

    async def _start(self, storage_state: dict[str, Any] | None) -> None:
        self._playwright = self._playwright or await async_playwright().start()
        if self._browser:
            await self._browser.close()
        chromium = self._playwright.chromium
        self._browser = await (self._connect(chromium) if is_remote(self._program) else self._launch(chromium))
        await self._fence.guard_browser(await self._browser.new_browser_cdp_session())
        self._tab = Tab(self._browser, self._options, self._fence, self._traffic, self._writes)
        await self._tab.start(storage_state)

    async def _connect(self, chromium: BrowserType) -> Browser:
        return await chromium.connect(self._program, timeout=ANSWER_SECONDS * 1000)

    async def _launch(self, chromium: BrowserType) -> Browser:
        # Ctrl-C is the caller's to handle: a crawl ends in good order, and needs the browser for that.
        launch = partial(
            chromium.launch,
            executable_path=self._program,
            handle_sigint=False,
            chromium_sandbox=has_sandbox(),
        )
        if self._program not in _flags:  # only a running browser tells which flags this Playwright gives it
            async with await launch(args=FLAGS) as plain:
                info = await (await plain.new_browser_cdp_session()).send("SystemInfo.getInfo")
            _flags[self._program] = flags_beside(info["commandLine"])
        return await launch(args=_flags[self._program])

    async def _stop(self) -> None:
        try:
            if self._browser:
                await self._browser.close()
        finally:
            if self._playwright:
                await self._playwright.stop()
            for task in asyncio.all_tasks() - {asyncio.current_task()}:
                task.cancel()
