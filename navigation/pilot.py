"""Inputs that are followed by a wait for their effect, and are never repeated blind."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from device.protocol import Device, Foreground
from navigation.secrets import MASK, Secrets
from navigation.sight import Sight
from navigation.watcher import Watcher
from schemas.errors import DeviceFault
from schemas.waits import Waits
from viewtree.controls import Control
from viewtree.geometry import Box, Point
from viewtree.interruptions import system_dialog
from viewtree.node import Node
from viewtree.refs import find_again, refs_of
from viewtree.vocabulary import Vocabulary, builtin

Direction = Literal["down", "up", "right", "left"]  # the part of the content that comes into view
Differs = Callable[[Sight], bool]

_DRAG_SPEED = 1.2  # screen heights a second: slow enough that a list stops with the finger
_FLING_SECONDS = 0.1
_REACH = 0.36  # of the list, to each side of its middle, so that two views share some rows


class Pilot:
    """`sight` is always the latest look, and every method that acts returns the next."""

    def __init__(
        self,
        device: Device,
        waits: Waits | None = None,
        vocabulary: Vocabulary | None = None,
        secrets: Secrets | None = None,
    ) -> None:
        self.device = device
        self.waits, self.vocabulary, self.secrets = waits or Waits(), vocabulary or builtin(), secrets or Secrets()
        self.watcher = Watcher(device, self.waits, self.vocabulary, self.secrets)
        self.counts = self.watcher.counts
        self._sight: Sight | None = None

    @property
    def sight(self) -> Sight:
        return self._sight or self.settle()

    def look(self) -> Sight:
        """One dump, with no wait for it to settle."""
        self._sight = self.watcher.look()
        return self._sight

    def settle(self) -> Sight:
        self._sight = self.watcher.settle()
        return self._sight

    def await_change(self, seconds: float, differs: Differs | None = None) -> Sight:
        """The settled screen after its next change; or, with `changed` false, as it still is when the time is up."""
        before = self.sight
        sight, changed = self.watcher.await_change(differs or (lambda now: now.layout != before.layout), seconds)
        self._sight = replace(self.watcher.settle(sight), changed=True) if changed else replace(sight, changed=False)
        return self._sight

    def foreground(self) -> Foreground:
        return self.watcher.read(self.device.foreground)

    def screenshot(self) -> bytes | None:
        """None where the screen may not be captured, or shows a secret."""
        shows_secret = any(MASK in n.text + n.desc and not n.has("password") for n in self.sight.screen.nodes)
        return None if shows_secret else self.watcher.read(self.device.screenshot)

    def launch(self) -> Sight:
        """Restarts the app. The result may still be a splash, a dialog, or not the app at all."""
        return self._open("launches", self.device.launch)

    def open_link(self, url: str) -> Sight:
        return self.act("links", lambda: self.device.open_link(url), self.waits.first_look)

    def tap(self, point: Point, differs: Differs | None = None) -> Sight:
        """Call `uncover` first where a keyboard may be up. `differs` tells when the tap has had its effect."""
        return self.act("taps", lambda: self.device.tap(point), self.waits.first_look, differs)

    def long_press(self, point: Point, differs: Differs | None = None) -> Sight:
        return self.act("long_presses", lambda: self.device.long_press(point), self.waits.first_look, differs)

    def key(self, name: str) -> Sight:
        return self.act("keys", lambda: self.device.key(name), self.waits.poll)

    def back(self) -> Sight:
        """Leaves the page. An open keyboard would take the key, so it is closed first."""
        self.close_keyboard()
        return self.act("backs", lambda: self.device.key("back"), self.waits.poll)

    def scroll(self, container: Node, direction: Direction, fling: bool = False) -> Sight:
        """`changed` is false at the list's end."""
        self.close_keyboard()
        before = self.sight
        start, end = _stroke(container.box.clip(before.screen.frame), direction)
        distance = abs(end[0] - start[0]) + abs(end[1] - start[1])
        height = max(window.box.bottom for window in before.screen.windows) if before.screen.windows else distance
        seconds = _FLING_SECONDS if fling else max(0.25, distance / max(height, 1) / _DRAG_SPEED)
        places = _places(before)
        return self.act(
            "swipes",
            lambda: self.device.swipe(start, end, seconds),
            self.waits.poll,
            lambda now: now.layout != before.layout or _places(now) != places,
        )

    def close_keyboard(self) -> Sight:
        """Presses Back only if the system says that a keyboard is up; otherwise Back would leave the page."""
        if self.sight.screen.keyboard and self.watcher.read(self.device.keyboard_shown):
            self.act("backs", lambda: self.device.key("back"), self.waits.poll, lambda now: not now.screen.keyboard)
        return self.sight

    def uncover(self, control: Control) -> Control | None:
        """The control with no keyboard over it. Closing one can move it, or take it away."""
        screen = self.sight.screen
        if screen.keyboard is None or not screen.keyboard.holds(control.point):
            return control
        ref = refs_of(screen.controls)[screen.controls.index(control)]
        screen = self.close_keyboard().screen
        found = find_again(ref, screen.controls)
        return None if found and screen.keyboard and screen.keyboard.holds(found.point) else found

    def type_into(self, field: Control, text: str) -> bool:
        """Replaces the field's text and closes the keyboard. False if it did not take; a password cannot be checked."""
        screen = self.sight.screen
        ref, place = refs_of(screen.controls)[screen.controls.index(field)], _fields(self.sight).index(field)
        target = self.uncover(field)
        if target is None:
            return False
        expected = _essence(self.secrets.mask(text))

        def took(now: Sight) -> bool:
            fields = _fields(now)
            # A field with no id and no hint is known by its text, which has just changed.
            same = fields[place : place + 1] if len(fields) == len(_fields_of(screen.controls)) else []
            found = next(iter(same), None) or find_again(ref, fields)
            if found is None:
                return bool(fields) != bool(_fields_of(screen.controls)) or now.screen.title != screen.title
            shown = _essence(found.node.text)
            if found.password:
                return True
            return (
                shown == expected
                or (not text and found.node.text in (found.node.hint, ""))
                or (not text and shown != _essence(target.node.text))
            )

        self.counts["typed"] += 1
        self.watcher.read(lambda: self.device.set_text(target.node, text))  # it replaces, so twice is once
        typed = self.await_change(self.waits.react, took).changed
        self.close_keyboard()
        return typed

    def act(self, name: str, send: Callable[[], None], pause: float, differs: Differs | None = None) -> Sight:
        """Sends an input and waits for its effect. After a fault it is sent again only if nothing has changed."""
        for last_try in (False, False, True):
            self.sight  # noqa: B018 - the screen to compare with must be read before the input
            self.counts[name] += 1
            try:
                send()
            except DeviceFault as fault:
                if last_try:
                    raise
                self.watcher.recover(fault)
                if self.await_change(self.waits.react, differs).changed:
                    break
            else:
                self.device.clock.sleep(pause)
                self.await_change(max(self.waits.react - pause, 0), differs)
                break
        return self.sight

    def _open(self, name: str, send: Callable[[], None]) -> Sight:
        self.counts[name] += 1
        self.watcher.read(send)
        self._sight = self.watcher.look()
        if not self._sight.in_app and not self._sight.screen.nodes:
            self.await_change(self.waits.load, lambda now: now.in_app or system_dialog(now.screen) is not None)
        self._sight = self.watcher.settle(self._sight)
        return self._sight


def _stroke(box: Box, direction: Direction) -> tuple[Point, Point]:
    across, down = {"down": (0, 1), "up": (0, -1), "right": (1, 0), "left": (-1, 0)}[direction]
    return box.at(0.5 + across * _REACH, 0.5 + down * _REACH), box.at(0.5 - across * _REACH, 0.5 - down * _REACH)


def _places(sight: Sight) -> list[tuple[int, int, bool]]:
    """Where the texts are, which shows a page with no controls to have scrolled."""
    return [(node.box.left, node.box.top, bool(node.text)) for _, node in sight.screen.texts]


def _fields(sight: Sight) -> list[Control]:
    return _fields_of(sight.screen.controls)


def _fields_of(controls: list[Control]) -> list[Control]:
    return [control for control in controls if control.kind == "field"]


def _essence(text: str) -> str:
    """Fields space out phone numbers and change case, and dumps turn emoji into dots."""
    return "".join(char for char in text.casefold() if char.isalnum() or char == MASK[0])
