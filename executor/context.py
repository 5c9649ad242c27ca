"""The state of one run on one device, and the waiting and scrolling that steps and assertions share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from executor.search.cache import SelectorCache
from executor.search.known_map import KnownMap
from executor.search.model import Model
from navigation.interruptions import dismiss
from navigation.scrolling import seek
from navigation.secrets import Secrets
from navigation.session import DeviceSession
from navigation.snapshot import Snapshot
from schemas.causes import CauseKind
from schemas.scenario import Config
from viewtree.identity.template import template_of
from viewtree.safety.guard import Guard
from viewtree.safety.interruptions import Interruption, Moment, find_interruption
from viewtree.safety.policy import Decision, Place
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.screen.swipes import Direction

T = TypeVar("T")

_MAX_DISMISSALS = 8  # between two inputs of the scenario


@dataclass(frozen=True)
class HealingOptions:
    """What a run may use to find a control that no longer matches its selector. With `strict`, nothing heals."""

    strict: bool = False
    known_map: KnownMap | None = None
    cache: SelectorCache | None = None
    model: Model | None = None


class RunContext:
    """What one run has done and seen so far. Its trees are not masked: `secrets` masks whatever is written."""

    def __init__(
        self,
        session: DeviceSession,
        config: Config,
        healing: HealingOptions,
        secrets: Secrets,
        start_app: Callable[[], object],
    ) -> None:
        self._start_app = start_app
        self.session, self.config, self.healing, self.secrets = session, config, healing, secrets
        self.clock = session.device.clock
        self.just_launched = False
        self.input_at = self.clock.now()  # when the latest input was sent
        self.last_tapped = ""  # the words of the control that it tapped
        self.has_committed = False  # whether any input may have changed the app's data
        self.dismissed: list[str] = []
        self.crashes: list[str] = []
        self.known_crashes: list[str] = []  # those that the scenario lets pass
        self.stopped_writes: list[str] = []  # those that the scenario does not expect
        self.entered: dict[str, str] = {}  # what each field held after it was filled, by its name
        self.has_found_record = False
        self.passed_over: frozenset[str] = frozenset()  # rows that are not to be taken for any item
        self.last_row = ""  # the words of the latest row that was so taken
        self.is_on_own_record = False  # the mark has shown since the latest launch, and not only in a list
        self.tapped_own_record = False  # the latest tap was on such a record, so a question that follows is about it
        self._toasts: list[str] = []
        self._dismissals = 0
        self._stale = False
        self._pages_here: tuple[object, dict[str, float]] = None, {}

    @property
    def snapshot(self) -> Snapshot:
        self.catch_up()
        return self.session.snapshot

    def catch_up(self) -> None:
        """Read the screen again if there has been a pause since the last look."""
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

    @property
    def lost_data_kind(self) -> CauseKind:
        """The cause of a value that is not as the scenario gave it."""
        return "not_stored" if self.has_committed else "wrong_value"

    def pause(self, seconds: float) -> None:
        self.clock.sleep(seconds)
        self._stale = True

    def launch(self) -> None:
        self.begin_input(launching=True)
        self._stale = self.is_on_own_record = False
        self.undo_storage()
        self.apply_write_rule()
        self._start_app()
        self.apply_write_rule()  # a sign-in that took the place of the launch has had its own

    def apply_write_rule(self) -> None:
        """Have the driver stop writes, or let them go, as the scenario says."""
        self.session.blocks_writes = self.session.device.block_writes(self.config.stopWrites) and self.config.stopWrites

    def take_stopped_writes(self) -> list[str]:
        """Return the writes that were stopped since the last call, and add the unexpected ones to `stopped_writes`."""
        stopped = self.session.device.take_blocked_writes() if self.config.stopWrites else []
        found = [request for request in stopped if request not in self.config.knownWrites]
        self.stopped_writes += [request for request in found if request not in self.stopped_writes]
        return stopped

    def decide(self, control: Control, screen: Screen, guard: Guard | None = None) -> Decision:
        """Return the guard's answer for a control in front, given what the map's crawl saw a tap on it do."""
        known, guard = self.healing.known_map, guard or self.session.guard
        observed = known.observed(control, self.pages_here(self.snapshot)) if known else None
        return guard.decide(control, screen, Place(observed=observed))

    def undo_storage(self) -> None:
        """Undo what taps have stored in the browser. A journey's records may live there, so they stay."""
        if self.config.undoStorage and not self.config.creates:
            self.session.watcher.read(self.session.device.undo_stored)

    def begin_input(self, launching: bool = False, tapped: str = "", commits: bool = False) -> None:
        """Note that an input is about to be sent. A toast from before it is not one that it caused."""
        self.toasts().clear()
        self.take_stopped_writes()
        self.just_launched, self._dismissals, self.input_at = launching, 0, self.clock.now()
        self.last_tapped, self.has_committed = tapped, self.has_committed or commits

    def toasts(self) -> list[str]:
        """Return the toasts since the last input."""
        if toast := self.session.watcher.read(self.session.device.take_toast):
            self._toasts.append(toast)
        return self._toasts

    def new_crashes(self) -> list[str]:
        """Return the app's crashes since the last call, and add them to `crashes`."""
        found = [crash.summary for crash in self.session.watcher.read(lambda: self.session.device.take_crashes(True))]
        known = [summary for summary in found if any(words in summary for words in self.config.knownCrashes)]
        self.known_crashes += known
        found = [summary for summary in found if summary not in known]
        self.crashes += found
        return found

    def has_crashed(self) -> bool:
        return bool(self.new_crashes() or self.crashes)

    def pages_here(self, snapshot: Snapshot) -> dict[str, float]:
        """Return the pages of the map that this could be, best first."""
        known = self.healing.known_map
        if not (known and snapshot.in_app):
            return {}
        # A browser tells its address for nothing, whereas a phone's activity costs a call.
        activity = self.session.foreground().activity if known.index.has_addresses else ""
        if self._pages_here[0] != (key := (snapshot.digest, activity)):
            self._pages_here = key, known.index.fits(template_of(snapshot.screen, activity))
        return self._pages_here[1]

    def interruption(self, snapshot: Snapshot, lost: bool = False) -> Interruption | None:
        """Return what has come up unasked. A crash is left where it is, since getting past it would hide it."""
        moment: Moment = "launch" if self.just_launched else "lost" if lost else "input"
        found = find_interruption(snapshot.screen, self.session.guard, moment, self.config.knownDialogs)
        return found if found and found.kind != "crash" and self._dismissals < _MAX_DISMISSALS else None

    def dismiss(self, interruption: Interruption) -> str:
        """Get past the interruption, and return what it was, in words."""
        self._dismissals += 1
        dismiss(self.session, interruption)
        self.dismissed.append(f"{interruption.kind}: {interruption.title}".removesuffix(": "))
        return self.dismissed[-1]

    def pass_prompts(self, keep: Callable[[Snapshot], bool] = lambda _: False) -> None:
        """With `dismissDialogs`, get past system prompts and launch dialogs, up to one that `keep` holds for."""
        while (
            self.config.dismissDialogs and (self.just_launched or not self.snapshot.in_app) and not keep(self.snapshot)
        ):
            if (interruption := self.interruption(self.snapshot)) is None:
                return
            self.dismiss(interruption)

    def wait_until(self, test: Callable[[Snapshot], T | None], seconds: float, dismisses: bool = False) -> T | None:
        """Return what `test` gives for a settled screen within the time, or None.

        With `dismisses` any interruption is got past. Without, only a tooltip or an offer to save a password is.
        """

        def obstacle(now: Snapshot) -> Interruption | None:
            found = self.interruption(now)
            is_tooltip = found is not None and found.kind == "tooltip" and now.screen.has_page_beneath
            return found if found and (dismisses or is_tooltip or found.kind == "autofill") else None

        deadline = self.clock.now() + seconds
        while not (found := test(self.snapshot)):
            if interruption := obstacle(self.snapshot):
                self.dismiss(interruption)
                deadline = self.clock.now() + seconds
            elif (left := deadline - self.clock.now()) > 0:
                self.clock.sleep(self.session.waits.poll)
                self.session.await_change(left, lambda now: bool(test(now) or obstacle(now)))
            else:
                return None
        return found

    def await_any_change(self, seconds: float) -> bool:
        """Return True if any word or node of the screen changes within the time."""
        digest = self.snapshot.digest
        return self.session.await_change(seconds, lambda now: now.digest != digest).changed

    def sweep(self, look: Callable[[Screen], T | None], limit: int = 10, turns_pages: bool = True) -> T | None:
        """Return what `look` finds as the keyboard is closed and the page is scrolled down, up and sideways.

        Without `turns_pages`, no sideways swipe is made where it could turn a pager to another page.
        """
        if found := look(self.snapshot.screen):
            return found
        screen = self.session.close_keyboard().screen
        sideways = turns_pages or (screen.scrollers("sideways") and not screen.scrollers("pager"))
        directions: tuple[Direction, ...] = ("down", "up", "right", "left") if sideways else ("down", "up")
        return seek(self.session, look, directions, limit) if self.snapshot.in_app else None
