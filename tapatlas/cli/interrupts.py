"""Ctrl-C and SIGTERM."""

import contextlib
import os
import signal
import threading
from collections.abc import Callable, Iterator
from types import FrameType

INTERRUPTED = 130
_GRACE_SECONDS = 3.0  # for the phone's settings to be put back


@contextlib.contextmanager
def handling(handler: Callable[[int, FrameType | None], object], *signals: signal.Signals) -> Iterator[None]:
    """Only the main thread hears signals, so in another this does nothing."""
    in_main = threading.current_thread() is threading.main_thread()
    before = {number: signal.signal(number, handler) for number in signals if in_main}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


class Interrupts:
    """The first interrupt sets `cancel`, so that work ends in good order. The second raises `KeyboardInterrupt`."""

    def __init__(self, cancel: threading.Event, last_words: Callable[[], None]) -> None:
        self._cancel, self._last_words = cancel, last_words
        self._waiting = False
        self._deadline = threading.Timer(_GRACE_SECONDS, self._leave)
        self._deadline.daemon = True

    @contextlib.contextmanager
    def heard(self) -> Iterator[None]:
        with handling(self._interrupt, signal.SIGINT, signal.SIGTERM):
            try:
                yield
            finally:
                self._deadline.cancel()

    @contextlib.contextmanager
    def waiting(self) -> Iterator[None]:
        """Round a wait for the user, which already the first interrupt ends."""
        with contextlib.suppress(KeyboardInterrupt):
            self._waiting = True
            try:
                yield
            finally:
                self._waiting = False

    def _interrupt(self, _number: int, _frame: FrameType | None) -> None:
        again = self._cancel.is_set()
        self._cancel.set()
        if again and not self._deadline.ident:
            self._deadline.start()
        if again or self._waiting:
            raise KeyboardInterrupt

    def _leave(self) -> None:
        """A thread is stuck on a phone that does not answer."""
        self._last_words()
        os._exit(INTERRUPTED)
