"""The state of one run on one device, and the waiting that steps and assertions share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from executor.cache import SelectorCache
from executor.known_map import KnownMap
from executor.model import Model
from navigation.interruptions import dismiss
from navigation.session import DeviceSession
from navigation.snapshot import Snapshot
from schemas.scenario import Config
from viewtree.identity.template import template_of
from viewtree.safety.effects import harm_of
from viewtree.safety.interruptions import Interruption, advert, app_dialog, looks_uninvited, system_dialog

T = TypeVar("T")

_MAX_DISMISSALS = 8  # between two inputs of the scenario


@dataclass(frozen=True)
class HealingOptions:
    """What a run may draw on to find a control."""

    strict: bool = False
    known_map: KnownMap | None = None
    cache: SelectorCache | None = None
    model: Model | None = None


Aids = HealingOptions


class RunContext:
    def __init__(
        self, session: DeviceSession, config: Config, healing: HealingOptions, hears_toasts: bool = False
    ) -> None:
        self.session, self.config, self.healing = session, config, healing
        self.clock = session.device.clock
        self.just_launched = False
        self.dismissed: list[str] = []
        self.crashes: list[str] = []
        self._hears_toasts = hears_toasts
        self._toasts: list[str] = []
        self._dismissals = 0
        self._stale = False

    @property
    def snapshot(self) -> Snapshot:
        self.catch_up()
        return self.session.snapshot

    def catch_up(self) -> None:
        """Reads the screen again if there has been a pause since the last look."""
        if self._stale:
            self._stale = False
            self.session.settle()

    @property
    def patience(self) -> float:
        """How many seconds a target is waited for. A splash screen is given as long as any other loading."""
        seconds = self.config.waitMs / 1000
        if self.just_launched and len(self.snapshot.screen.controls) <= 1:
            seconds = max(seconds, self.session.waits.load)
        return min(seconds, self.config.timeoutMs / 1000) if self.config.timeoutMs else seconds

    def pause(self, seconds: float) -> None:
        self.clock.sleep(seconds)
        self._stale = True

    def launch(self) -> Snapshot:
        self.begin_input()
        self.just_launched, self._stale = True, False
        return self.session.launch()

    def begin_input(self) -> None:
        """A toast from before this input is not one that it caused."""
        self.toasts()
        self._toasts.clear()
        self.just_launched, self._dismissals = False, 0

    def toasts(self) -> list[str]:
        """Those since the last input."""
        if self._hears_toasts and (toast := self.session.watcher.read(self.session.device.take_toast)):
            self._toasts.append(self.session.secrets.mask(toast))
        return self._toasts

    def has_crashed(self) -> bool:
        crashes = self.session.watcher.read(lambda: self.session.device.take_crashes(True))
        self.crashes += [self.session.secrets.mask(crash.summary) for crash in crashes]
        return bool(self.crashes)

    def pages_here(self, snapshot: Snapshot) -> dict[str, float]:
        """The pages of the map that this could be, best first."""
        known = self.healing.known_map
        return known.index.fits(template_of(snapshot.screen)) if known and snapshot.in_app else {}

    def interruption(self, snapshot: Snapshot, any_dialog: bool = False) -> Interruption | None:
        """What has come up unasked. A crash is left where it is, since getting past it would hide it."""
        screen, vocabulary = snapshot.screen, self.session.vocabulary
        if self._dismissals >= _MAX_DISMISSALS:
            return None
        if found := system_dialog(screen):
            return None if found.kind == "crash" else found
        if not snapshot.in_app:
            return None
        found = advert(screen, vocabulary) if self.just_launched else None
        if found is None and (any_dialog or self.just_launched or looks_uninvited(screen, vocabulary)):
            found = app_dialog(screen, vocabulary, self.just_launched)
        if found and found.control and found.kind == "dialog" and harm_of(found.control, screen, vocabulary):
            return Interruption(found.kind, found.title, None)
        return found

    def dismiss(self, interruption: Interruption) -> str:
        """What it was, in words."""
        self._dismissals += 1
        dismiss(self.session, interruption)
        self.dismissed.append(f"{interruption.kind}: {interruption.title}".removesuffix(": "))
        return self.dismissed[-1]

    def pass_prompts(self, keep: Callable[[Snapshot], bool] = lambda _: False) -> None:
        """With `dismissDialogs`, gets past system prompts and launch dialogs, up to one that `keep` holds for."""
        while (
            self.config.dismissDialogs and (self.just_launched or not self.snapshot.in_app) and not keep(self.snapshot)
        ):
            if (interruption := self.interruption(self.snapshot)) is None:
                return
            self.dismiss(interruption)

    def wait_until(self, test: Callable[[Snapshot], T | None], seconds: float, clears: bool = False) -> T | None:
        """What `test` gives for a settled screen within the time. With `clears`, interruptions are got past."""
        deadline = self.clock.now() + seconds
        while not (found := test(self.snapshot)):
            if clears and (interruption := self.interruption(self.snapshot)):
                self.dismiss(interruption)
                deadline = self.clock.now() + seconds
            elif (left := deadline - self.clock.now()) > 0:
                self.clock.sleep(self.session.waits.poll)
                self.session.await_change(left, lambda now: bool(test(now) or (clears and self.interruption(now))))
            else:
                return None
        return found
