"""Stops work on a device from another thread. It acts at the device, so no layer above can send one more input."""

import threading
from typing import Any, cast

from device.protocol import Clock, Device

_SLEEP_SLICE = 0.1  # seconds
_NEEDED_TO_TIDY_UP = ("close", "block_writes", "permit_writes")


class Cancelled(BaseException):
    """The work was cancelled. Like `KeyboardInterrupt` it is no `Exception`, so that nothing takes it for a fault."""


def cancellable(device: Device, cancel: threading.Event) -> Device:
    """Return the device with each call and each sleep raising `Cancelled` while the event is set."""
    return cast(Device, _CancellableDevice(device, cancel))


class _CancellableDevice:
    def __init__(self, device: Device, cancel: threading.Event) -> None:
        self._device, self._cancel = device, cancel
        self.clock = _CancellableClock(device.clock, cancel)

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._device, name)
        if not callable(member) or name in _NEEDED_TO_TIDY_UP:
            return member

        def call(*arguments: object, **keywords: object) -> object:
            if self._cancel.is_set():
                raise Cancelled
            return member(*arguments, **keywords)

        return call


class _CancellableClock:
    def __init__(self, clock: Clock, cancel: threading.Event) -> None:
        self._clock, self._cancel = clock, cancel

    def now(self) -> float:
        return self._clock.now()

    def sleep(self, seconds: float) -> None:
        while seconds > 0:
            if self._cancel.is_set():
                raise Cancelled
            self._clock.sleep(min(seconds, _SLEEP_SLICE))
            seconds -= _SLEEP_SLICE
