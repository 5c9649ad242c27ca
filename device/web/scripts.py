"""Runs the driver's scripts, the .js files of this folder, in a tab's document."""

import asyncio
import json
import re
from functools import cache
from importlib import resources
from typing import Any, get_args

from playwright.async_api import CDPSession, Error, Page

from device.web.writes import Cause
from schemas.errors import DeviceFault
from viewtree.text.urls import route_of

STATE = "window[Symbol.for('tapatlas')]"
_DOCUMENT_GONE = re.compile(
    r"(?i)execution context|promise was collected|cannot find context|target navigated|not attached to an active"
)
_FUNCTIONS = "snapshot, scroll, aim, hasOpened, beginClosing, isStillOpen, closingPoint"
_ANSWER_SECONDS = 1.0


@cache
def source_of(*names: str) -> str:
    return "\n".join(resources.files(__package__).joinpath(name).read_text("utf-8") for name in names)


def _call(function: str, *arguments: object) -> str:
    return f"{STATE}?.{function} && String({STATE}.{function}(...{json.dumps(arguments)}))"


def call_source(function: str, *arguments: object) -> str:
    """Return an expression that sends our scripts to a document, and calls one of their functions."""
    scripts = source_of("meaning.js", "fields.js", "tree.js", "layers.js", "scroll.js")
    return f"(() => {{{scripts}\nObject.assign(state, {{{_FUNCTIONS}}})}})(), {_call(function, *arguments)}"


class PageScripts:
    """Calls into the page through DevTools, which is quicker than Playwright's `evaluate`."""

    def __init__(self, page: Page, devtools: CDPSession) -> None:
        self._page, self._devtools = page, devtools
        self._blocking_script = ""

    async def call(self, function: str, *arguments: object) -> Any:
        """Call a function of our scripts, sending them first to a new document. None if the document has gone."""
        answer = await self.evaluate(_call(function, *arguments))
        if answer is None:
            answer = await self.evaluate(call_source(function, *arguments))
        return json.loads(answer) if answer else None

    async def evaluate(self, source: str) -> str | None:
        try:
            answer = await self._devtools.send("Runtime.evaluate", {"expression": source, "awaitPromise": True})
        except Error as error:
            if _DOCUMENT_GONE.search(error.message):
                return None
            raise
        if problem := answer.get("exceptionDetails"):
            cause = problem.get("exception", {}).get("description", problem["text"]).splitlines()[0]
            raise DeviceFault(
                f"The page at {route_of(self._page.url)} could not be read ({cause}).", "Leave it out with --exclude."
            )
        value: str | None = answer["result"].get("value")
        return value

    async def cause_of(self, url: str) -> Cause:
        try:
            answer = await asyncio.wait_for(self.evaluate(f"{STATE}?.causeOf({json.dumps(url)})"), _ANSWER_SECONDS)
        except (TimeoutError, Error, DeviceFault):  # a page cannot answer during a synchronous request
            return "input"
        return next((cause for cause in get_args(Cause) if cause == answer), "input")

    async def await_idle(self, seconds: float) -> bool | None:
        """Return whether the document came to rest within the time. None if it has gone."""
        try:
            asked = self.evaluate(f"{STATE}?.idle({seconds * 1000}).then(String)")
            answer = await asyncio.wait_for(asked, seconds + _ANSWER_SECONDS)
        except TimeoutError:  # its timers do not run
            return False
        return None if answer is None else answer == "true"

    async def set_blocking(self, on: bool) -> None:
        """Tell this document, and those to come, whether writes are blocked and since when."""
        if self._blocking_script:
            await self._devtools.send("Page.removeScriptToEvaluateOnNewDocument", {"identifier": self._blocking_script})
        since = "performance.now() || 0.1" if on else "undefined"
        script = {"source": f"window[Symbol.for('tapatlas.blocking')] = {since}", "runImmediately": True}
        added = await self._devtools.send("Page.addScriptToEvaluateOnNewDocument", script)
        self._blocking_script = added["identifier"]
