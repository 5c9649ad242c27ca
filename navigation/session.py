"""Inputs that are followed by a wait for their effect, and are never repeated blind."""

import math
import statistics
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import replace

from device.protocol import BrowserAnswer, Crash, Device, Foreground
from navigation.readback import same_field, took_text
from navigation.secrets import MASK, Secrets
from navigation.snapshot import Snapshot
from navigation.watcher import Watcher
from schemas.errors import DeviceFault
from schemas.waits import Waits
from viewtree.geometry import Point
from viewtree.node import Node
from viewtree.safety.guard import Guard
from viewtree.safety.interruptions import system_dialog
from viewtree.safety.names import read_address
from viewtree.screen.controls import Control
from viewtree.screen.forms import is_sign_in
from viewtree.screen.same_control import find_again, refs_of
from viewtree.screen.swipes import Direction as Direction
from viewtree.screen.swipes import is_filled_by_one_item, panes, stroke
from viewtree.text.vocabulary import Vocabulary, builtin

Differs = Callable[[Snapshot], bool]

_DRAG_SPEED = 1.2  # screen heights a second: slow enough that a list stops with the finger
_MAX_RESENDS = 2
_FLING_SECONDS = 0.1
_SWIPE_SECONDS = 0.25


class DeviceSession:
    """One device, as the crawler and the executor use it: each input is followed by a wait for its effect.

    `snapshot` is always the latest look at the screen, and every method that acts returns the next.
    """

    def __init__(
        self,
        device: Device,
        waits: Waits | None = None,
        vocabulary: Vocabulary | None = None,
        secrets: Secrets | None = None,
        guard: Guard | None = None,
    ) -> None:
        self.device, self.guard = device, guard or Guard()
        self.waits, self.vocabulary, self.secrets = waits or Waits(), vocabulary or builtin(), secrets or Secrets()
        self.watcher = Watcher(device, self.waits, self.vocabulary, self.secrets)
        self.counts = self.watcher.counts
        self._snapshot: Snapshot | None = None
        self.blocks_writes = False
        self.undoes_storage = False  # before each launch and link, what taps have stored in a browser is undone
        self._reactions: deque[float] = deque(maxlen=15)

    @property
    def snapshot(self) -> Snapshot:
        return self._snapshot or self.settle()

    def look(self) -> Snapshot:
        """One dump, with no wait for it to settle."""
        self._snapshot = self.watcher.look()
        return self._snapshot

    def settle(self) -> Snapshot:
        self._snapshot = self.watcher.settle()
        return self._snapshot

    def await_change(self, seconds: float, differs: Differs | None = None, since: float | None = None) -> Snapshot:
        """The settled screen after its next change; or, with `changed` false, as it still is when the time is up.

        `since` is when the input was sent, for learning how slow the phone is.
        """
        before = self.snapshot
        snapshot, changed = self.watcher.await_change(differs or (lambda now: now.layout != before.layout), seconds)
        if changed and since is not None:
            self._reactions.append(self.device.clock.now() - since)
        self._snapshot = (
            replace(self.watcher.settle(snapshot), changed=True) if changed else replace(snapshot, changed=False)
        )
        return self._snapshot

    @property
    def react(self) -> float:
        """How long an input may take to show: the setting, or more on a phone that is usually slow."""
        usual = statistics.median(self._reactions) if self._reactions else 0
        return max(self.waits.react, min(2.5 * usual, self.waits.settle))

    @property
    def loads(self) -> int:
        """How many launches and links have been opened."""
        return self.counts["launches"] + self.counts["links"]

    @property
    def inputs_sent(self) -> int:
        """How many inputs other than swipes have been sent, launches and links included."""
        return self.loads + sum(self.counts[name] for name in ("taps", "long_presses", "keys", "backs", "typed"))

    def foreground(self) -> Foreground:
        front = self.watcher.read(self.device.foreground)
        if self.secrets.mask(front.address) != front.address:  # a form that is sent by GET puts its password there
            return replace(front, address="", activity=self.secrets.mask(front.activity))
        # Opening such an address again could repeat what it does.
        return (
            replace(front, address="") if front.address and read_address(front.address, self.vocabulary).acts else front
        )

    def refusal(self) -> int:
        """Return the 4xx status with which a web server refused the page in front, or 0.

        A sign-in form is a page whatever its status, as many come with 401 or 403.
        """
        status = self.foreground().status
        return status if status and not is_sign_in(self.snapshot.screen) else 0

    def app_version(self) -> str:
        return self.watcher.read(self.device.app_version)

    def keep_awake(self) -> None:
        self.watcher.read(self.device.keep_awake)

    def clear_data(self) -> None:
        self.counts["data_clears"] += 1
        self.watcher.read(self.device.clear_data)

    def take_toast(self) -> str:
        """Return the latest toast since the last call, with secrets masked."""
        return self.secrets.mask(self.watcher.read(self.device.take_toast) or "")

    def take_crashes(self, suspected: bool) -> list[Crash]:
        """Return the app's crashes since the last call, with secrets masked."""
        crashes = self.watcher.read(lambda: self.device.take_crashes(suspected))
        return [Crash(self.secrets.mask(crash.summary), self.secrets.mask(crash.stack)) for crash in crashes]

    def start_blocking_writes(self) -> bool:
        """Have requests that would change data stopped from now on. Return False if the driver cannot."""
        self.blocks_writes = self.device.block_writes(True)
        return self.blocks_writes

    def without_writes(self, act: Callable[[], object], unless: bool = False, signs_in: bool = False) -> list[str]:
        """Call `act`, and return the requests that were stopped meanwhile.

        With `unless`, writes pass. With `signs_in` as well, they pass only until the credentials have been sent.
        """
        if not self.blocks_writes:
            act()
            return []
        self.device.take_blocked_writes()
        if unless:
            self.device.permit_writes("sign-in" if signs_in else "anything")
        try:
            act()
        finally:
            if unless:
                self.device.permit_writes("nothing")
                self.keep_stored()
        return [self.secrets.mask(request) for request in self.device.take_blocked_writes()]

    def keep_stored(self) -> None:
        """Keep for good what taps have stored so far, such as a record or the answer to a cookie banner."""
        if self.undoes_storage:
            self.watcher.read(self.device.keep_stored)

    def _undo_stored(self) -> None:
        if self.undoes_storage:
            self.watcher.read(self.device.undo_stored)

    def take_passed_requests(self) -> Counter[str]:
        """Return how often each request other than a GET was let through since the last call, with secrets masked."""
        passed: Counter[str] = Counter()
        for request, count in self.device.take_passed_requests().items():
            passed[self.secrets.mask(request)] += count
        return passed

    def screenshot(self) -> bytes | None:
        """None where the screen may not be captured, or shows a secret."""
        shows_secret = any(MASK in n.text + n.desc and not n.password for n in self.snapshot.screen.nodes)
        return None if shows_secret else self.watcher.read(self.device.screenshot)

    def launch(self) -> Snapshot:
        """Restarts the app. The result may still be a splash, a dialog, or not the app at all."""
        self._undo_stored()
        return self._open("launches", self.device.launch)

    def open_link(self, url: str) -> Snapshot:
        self._undo_stored()
        return self.act("links", lambda: self.device.open_link(url), self.waits.first_look)

    def tap(self, point: Point, differs: Differs | None = None) -> Snapshot:
        """Call `uncover` first where a keyboard may be up. `differs` tells when the tap has had its effect."""
        return self.act("taps", lambda: self.device.tap(point), self.waits.first_look, differs)

    def tap_and_answer(self, point: Point, answer: BrowserAnswer) -> bool:
        """Tap, and answer what the browser itself then asks. Return False if it asked nothing."""
        asked: list[bool] = []
        self.act("taps", lambda: asked.append(self.device.tap_and_answer(point, answer)), self.waits.first_look)
        return any(asked)

    def long_press(self, point: Point, differs: Differs | None = None) -> Snapshot:
        return self.act("long_presses", lambda: self.device.long_press(point), self.waits.first_look, differs)

    def swipe(self, start: Point, end: Point) -> Snapshot:
        return self.act("swipes", lambda: self.device.swipe(start, end, _SWIPE_SECONDS, True), self.waits.first_look)

    def key(self, name: str) -> Snapshot:
        return self.act("keys", lambda: self.device.key(name), self.waits.poll)

    def back(self) -> Snapshot:
        """Leaves the page. An open keyboard would take the key, so it is closed first."""
        self.close_keyboard()
        return self.act("backs", lambda: self.device.key("back"), self.waits.poll)

    def scroll(self, container: Node, direction: Direction, fling: bool = False) -> Snapshot:
        """Swipe a list, so that more of it comes into view. `changed` is false at its end."""
        before = self.close_keyboard()
        line = stroke(container, before.screen, direction, lambda node: self.guard.may_swipe(node, before.screen))
        if line is None:
            self._snapshot = replace(before, changed=False)
            return self._snapshot
        seconds = _FLING_SECONDS if fling else max(0.25, math.dist(*line) / before.screen.display.height / _DRAG_SPEED)
        # While one item fills the list, the tree stands still and only the picture shows it move.
        picture = self.screenshot() if direction in ("down", "up") and is_filled_by_one_item(container) else None
        places = _places(before)
        after = self.act(
            "swipes",
            lambda: self.device.swipe(*line, seconds, fling),
            self.waits.poll,
            lambda now: now.layout != before.layout or _places(now) != places or _turned(before, now, direction),
        )
        if picture and not after.changed and self.screenshot() != picture:
            self._snapshot = after = replace(after, changed=True)
        return after

    def scroll_clear(self, node: Node) -> bool:
        """Scroll a node's list so that the node comes out from under a bar. Return False if nothing moved."""
        screen = self.snapshot.screen
        holder = next((pane for pane in panes(screen) if pane.contains(node)), None)
        if holder is None:
            return False
        return self.scroll(holder, "down" if node.box.center[1] > holder.box.center[1] else "up").changed

    def close_keyboard(self) -> Snapshot:
        """Presses Back only if the system says that a keyboard is up; otherwise Back would leave the page."""
        if self.snapshot.screen.keyboard and self.watcher.read(self.device.keyboard_shown):
            self.act("backs", lambda: self.device.key("back"), self.waits.poll, lambda now: not now.screen.keyboard)
        return self.snapshot

    def uncover(self, control: Control) -> Control | None:
        """The control with no keyboard over it. Closing one can move it, or take it away."""
        screen = self.snapshot.screen
        if screen.keyboard is None or not screen.keyboard.holds(control.point):
            return control
        ref = refs_of(screen.controls)[screen.controls.index(control)]
        screen = self.close_keyboard().screen
        found = find_again(ref, screen.controls)
        return None if found and screen.keyboard and screen.keyboard.holds(found.point) else found

    def type_into(self, field: Control, text: str, secret: bool = False) -> bool:
        """Replace the field's text. Return False if it did not take; a password cannot be checked.

        The keyboard stays up, since closing it can close a list of suggestions too.
        """
        target = self.uncover(field)
        if target is None:
            return False
        before = self.snapshot.screen
        typed = self._set_text(target, text, secret)
        if not self._decline_autofill():
            return typed
        # The sheet may have come before the text did.
        again = same_field(target, before, self.snapshot.screen)
        return again is not None and self._set_text(again, text, secret)

    def _decline_autofill(self) -> bool:
        """Close the sheet with which Android offers a saved password. Return False if there is none."""
        sheet = system_dialog(self.snapshot.screen)
        if sheet is None or sheet.kind != "autofill" or sheet.control is None:
            return False
        self.tap(sheet.control.point, lambda now: system_dialog(now.screen) is None)
        return True

    def _set_text(self, target: Control, text: str, secret: bool) -> bool:
        before, shown = self.snapshot.screen, self.secrets.mask(text)
        self.counts["typed"] += 1
        # It replaces the text, so it can be sent again after a fault.
        self.watcher.read(lambda: self.device.set_text(target.node, text, secret or shown != text))
        typed = self.await_change(self.react, lambda now: took_text(target, before, now.screen, shown)).changed
        # A keyboard can come late, and would then take the next tap.
        if not self.snapshot.screen.keyboard and not self.watcher.look_when_idle():
            self.await_change(
                self.react, lambda now: now.screen.keyboard is not None or now.screen.title != before.title
            )
        return typed

    def act(self, name: str, send: Callable[[], None], pause: float, differs: Differs | None = None) -> Snapshot:
        """Sends an input and waits for its effect. After a fault it is sent again only if nothing has changed."""
        self._snapshot, clock, faults = self.snapshot, self.device.clock, 0
        while True:
            self.counts[name] += 1
            try:
                send()
                break
            except DeviceFault as fault:
                if (faults := faults + 1) > _MAX_RESENDS:
                    raise
                self.watcher.recover(fault)
                if self.await_change(self.react, differs).changed:
                    return self.snapshot
        if idle := self.watcher.look_when_idle():
            before = self.snapshot
            self._snapshot = replace(idle, changed=differs(idle) if differs else idle.layout != before.layout)
            return self._snapshot
        clock.sleep(pause)
        return self.await_change(max(self.react - pause, 0), differs, since=clock.now() - pause)

    def _open(self, name: str, send: Callable[[], None]) -> Snapshot:
        self.counts[name] += 1
        self.watcher.read(send)
        self._snapshot = self.watcher.look_when_idle() or self.watcher.look()
        if not self._snapshot.in_app and not self._snapshot.screen.nodes:
            self.await_change(self.waits.load, lambda now: now.in_app or system_dialog(now.screen) is not None)
        self._snapshot = self.watcher.settle(self._snapshot)
        return self._snapshot


def _turned(before: Snapshot, now: Snapshot, direction: Direction) -> bool:
    """The slides of a pager can differ in their words alone."""
    return direction in ("left", "right") and now.digest != before.digest


def _places(snapshot: Snapshot) -> list[tuple[int, int]]:
    """Where the texts are, which shows a page with no controls to have scrolled."""
    return [(node.box.left, node.box.top) for _, node in snapshot.screen.texts]
