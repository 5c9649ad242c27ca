"""Looks at the screen, and waits until it has changed and settled."""

import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from device.protocol import Device
from navigation.secrets import Secrets
from navigation.snapshot import Snapshot
from schemas.errors import DeviceFault
from schemas.waits import Waits
from viewtree.platforms.parse import TreeError
from viewtree.screen.loading import is_loading
from viewtree.screen.screen import Screen
from viewtree.text.vocabulary import Vocabulary

T = TypeVar("T")
log = logging.getLogger(__name__)
_MAX_FAULTS_IN_A_ROW = 5


class Watcher:
    """Takes dumps of one device, riding out passing faults, and remembers which screens have been seen at rest."""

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

    def look(self) -> Snapshot:
        """Return one dump that has a window in it. It may be half drawn.

        Some pages break every dump while the device is well, so that is no error: the snapshot is `unreadable`.
        """
        clock = self.device.clock
        started = None
        while True:
            self.counts["dumps"] += 1
            try:
                xml = self.secrets.mask_tree(self.read(self.device.hierarchy))
                started = clock.now() if started is None else started
                screen = Screen.parse(xml, self.device.package, "The dump from the device", self.vocabulary)
            except DeviceFault as fault:
                self.recover(fault)  # raises if it is the device that has failed
                return self._unreadable(fault.cause)
            except TreeError as error:
                if started is None or clock.now() - started >= self.waits.settle:
                    return self._unreadable(error.cause)
            else:
                if screen.front_package or clock.now() - started >= self.waits.load:
                    return Snapshot(xml, screen)
            clock.sleep(self.waits.poll)

    def look_when_idle(self) -> Snapshot | None:
        """Return the settled screen, on a device that can tell when the app has finished. None on any other."""
        if not self.read(lambda: self.device.await_idle(self.waits.settle)):
            return None
        snapshot = self.look()
        if self._loading(snapshot):
            return None
        self._settled.add(snapshot.digest)
        return replace(snapshot, final=True)

    def _unreadable(self, cause: str) -> Snapshot:
        return Snapshot("", Screen([], self.device.package, self.vocabulary), unreadable=cause)

    def settle(self, first: Snapshot | None = None) -> Snapshot:
        """The screen once it stands still: at once if it is a known one, else when it has held for two dumps."""
        clock, waits = self.device.clock, self.waits
        snapshot = first or self.look()
        started = steady_since = loaded_at = clock.now()
        while snapshot.digest not in self._settled and not snapshot.unreadable:
            loading = self._loading(snapshot)
            if loading:
                loaded_at = clock.now()
            overdue = (
                clock.now() - started >= self._load_bound(snapshot)
                if loading
                else clock.now() - loaded_at >= waits.settle
            )
            if overdue:
                self._restless.add(snapshot.layout)
                return replace(snapshot, restless=True)
            clock.sleep(waits.poll)
            earlier, snapshot = snapshot, self.look()
            known_restless = snapshot.layout == earlier.layout and snapshot.layout in self._restless
            if known_restless and not (loading and len(snapshot.screen.controls) < 3):
                return replace(snapshot, restless=True)
            if snapshot.digest != earlier.digest:
                steady_since = clock.now()
            elif not loading and clock.now() - steady_since >= waits.hold:
                self._settled.add(snapshot.digest)
        return snapshot

    def await_change(self, differs: Callable[[Snapshot], bool], seconds: float) -> tuple[Snapshot, bool]:
        """Polls until `differs` holds or the time is up. The last dump is begun just as the time is up."""
        clock = self.device.clock
        deadline = clock.now() + seconds
        while True:
            begun = clock.now()
            snapshot = self.look()
            if (found := differs(snapshot)) or begun >= deadline:
                return snapshot, found
            left, dump_time = deadline - clock.now(), clock.now() - begun
            clock.sleep(self.waits.poll if left > dump_time + self.waits.poll else max(left, 0) + 1e-3)

    def _loading(self, snapshot: Snapshot) -> bool:
        screen = snapshot.screen
        return snapshot.in_app and (screen.bare or is_loading(screen))

    def _load_bound(self, snapshot: Snapshot) -> float:
        """A spinner among plenty of content may be an ornament that never goes."""
        return self.waits.settle if len(snapshot.screen.controls) > 6 else self.waits.load
