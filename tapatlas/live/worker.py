"""The one thread that uses a device, for a server whose requests come on an event loop."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeVar

from schemas.errors import DeviceError
from tapatlas.live.cancelling import Cancelled

T = TypeVar("T")
log = logging.getLogger(__name__)

_GRACE_SECONDS = 5.0  # for the phone's settings to be put back


class DeviceWorker:
    """Does one piece of work at a time, in the order of asking.

    `cancel` is the event that stops work on the device, and `close` closes the device. The thread is a daemon, unlike
    those of a `ThreadPoolExecutor`, so that a phone that does not answer cannot keep the program from ending.
    """

    def __init__(self, cancel: threading.Event, close: Callable[[], None]) -> None:
        self._cancel, self._close = cancel, close
        self._queue: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self._lock = threading.RLock()  # a signal's handler may call `stop` while the same thread holds it
        self._running: Future[Any] | None = None
        self._is_stopping = False
        self._thread = threading.Thread(target=self._serve, name="device", daemon=True)
        self._thread.start()

    async def do(self, work: Callable[[], T]) -> T:
        """Return what `work` returns. If the waiting task is cancelled, the work sends no further input."""
        future: Future[T] = Future()
        self._queue.put((work, future))
        try:
            return await asyncio.wrap_future(future)
        except asyncio.CancelledError:
            with self._lock:
                if not future.cancel() and self._running is future:
                    self._cancel.set()
            raise

    def stop(self) -> None:
        """Cancel all work, close the device, and wait a few seconds at most for that."""
        with self._lock:
            self._is_stopping = True
            self._cancel.set()
        self._queue.put(None)
        self._thread.join(_GRACE_SECONDS)
        if self._thread.is_alive():
            log.warning("The device does not answer. The next run puts its settings back.")

    def _serve(self) -> None:
        while waiting := self._queue.get():
            work, future = waiting
            if self._begin(future):
                self._finish(work, future)
        try:
            self._close()
        except DeviceError as error:
            log.warning("The device could not be put back as it was. %s", error.cause)

    def _begin(self, future: Future[Any]) -> bool:
        with self._lock:
            if self._is_stopping:
                future.cancel()
            if not future.set_running_or_notify_cancel():
                return False
            self._running = future
            self._cancel.clear()
            return True

    def _finish(self, work: Callable[[], T], future: Future[T]) -> None:
        try:
            future.set_result(work())
        except Cancelled:
            future.set_exception(DeviceError("The call was cancelled.", "No further input was sent."))
        except Exception as error:  # noqa: BLE001 - it is raised again in the task that waits
            future.set_exception(error)
