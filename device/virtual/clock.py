"""Clocks whose sleeps take no time."""

import time


class FakeClock:
    """A clock that advances only by `sleep`, so a run is the same every time."""

    def __init__(self) -> None:
        self._slept = 0.0

    def now(self) -> float:
        return self._slept

    def sleep(self, seconds: float) -> None:
        self._slept += max(0.0, seconds)


class SkippingClock(FakeClock):
    """A clock that follows wall time as well, for a client that cannot be handed the phone's clock."""

    def __init__(self) -> None:
        super().__init__()
        self._start = time.monotonic()

    def now(self) -> float:
        return super().now() + time.monotonic() - self._start
