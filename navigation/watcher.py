"""Looks at the screen, and waits until it has changed and settled."""

import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from device.protocol import Device
from navigation.secrets import Secrets
from navigation.sight import Sight
from schemas.errors import DeviceError, DeviceFault
from schemas.waits import Waits
from viewtree.interruptions import is_loading
from viewtree.parse import TreeError
from viewtree.screen import Screen
from viewtree.vocabulary import Vocabulary

T = TypeVar("T")
log = logging.getLogger(__name__)
_MAX_FAULTS_IN_A_ROW = 5


class Watcher:
    def __init__(self, device: Device, waits: Waits, vocabulary: Vocabulary, secrets: Secrets) -> None:
        self.device, self.waits, self.vocabulary, self.secrets = device, waits, vocabulary, secrets
        self.counts: Counter[str] = Counter()
        self._settled: set[int] = set()  # digests that have been seen at rest
        self._restless: set[int] = set()  # layouts that never came to rest

    def read(self, ask: Callable[[], T]) -> T:
        """Asks the device something that is safe to ask twice, riding out passing faults."""
        for _ in range(_MAX_FAULTS_IN_A_ROW - 1):
            try:
                return ask()
            except DeviceFault as fault:
                self.recover(fault)
        return ask()

    def recover(self, fault: DeviceFault) -> None:
        log.info("%s Reconnecting.", fault.cause)
        self.counts["faults"] += 1
        self.device.recover()

    def look(self) -> Sight:
        """One dump that has a window in it. It may be half drawn."""
        clock = self.device.clock
        deadline = None
        while True:
            self.counts["dumps"] += 1
            xml = self.secrets.mask_tree(self.read(self.device.hierarchy))
            deadline = deadline or clock.now() + self.waits.load
            try:
                screen = Screen.parse(xml, self.device.package, "The dump from the device")
            except TreeError as error:
                if clock.now() >= deadline:
                    raise DeviceError(error.cause, "Restart the phone, then run the same command again.") from error
            else:
                if screen.front_package or clock.now() >= deadline:
                    return Sight(xml, screen)
            clock.sleep(self.waits.poll)

    def settle(self, first: Sight | None = None) -> Sight:
        """The screen once it stands still: at once if it is a known one, else when it has held for two dumps."""
        clock, waits = self.device.clock, self.waits
        sight = first or self.look()
        started = steady_since = loaded_at = clock.now()
        while sight.digest not in self._settled:
            loading = self._loading(sight)
            if loading:
                loaded_at = clock.now()
            overdue = (
                clock.now() - started >= self._load_bound(sight) if loading else clock.now() - loaded_at >= waits.settle
            )
            if overdue:
                self._restless.add(sight.layout)
                return replace(sight, restless=True)
            clock.sleep(waits.poll)
            earlier, sight = sight, self.look()
            known_restless = sight.layout == earlier.layout and sight.layout in self._restless
            if known_restless and not (loading and len(sight.screen.controls) < 3):
                return replace(sight, restless=True)
            if sight.digest != earlier.digest:
                steady_since = clock.now()
            elif not loading and clock.now() - steady_since >= waits.hold:
                self._settled.add(sight.digest)
        return sight

    def await_change(self, differs: Callable[[Sight], bool], seconds: float) -> tuple[Sight, bool]:
        """Polls until `differs` holds or the time is up. The last dump is begun just as the time is up."""
        clock = self.device.clock
        deadline = clock.now() + seconds
        while True:
            begun = clock.now()
            sight = self.look()
            if (found := differs(sight)) or begun >= deadline:
                return sight, found
            left, dump_time = deadline - clock.now(), clock.now() - begun
            clock.sleep(self.waits.poll if left > dump_time + self.waits.poll else max(left, 0) + 1e-3)

    def _loading(self, sight: Sight) -> bool:
        screen = sight.screen
        return sight.in_app and (screen.bare or is_loading(screen, self.vocabulary))

    def _load_bound(self, sight: Sight) -> float:
        """A spinner among plenty of content may be an ornament that never goes."""
        return self.waits.settle if len(sight.screen.controls) > 6 else self.waits.load
