"""The system around the app: what is in front, input, interruptions, and what it all costs."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from device.protocol import Clock
from device.virtual import system
from device.virtual.app import WARM_START, Trigger, Truth, VirtualApp
from device.virtual.bars import SystemBars
from device.virtual.clock import FakeClock
from device.virtual.conditions import COSTS, Faults, Setup, Timing
from device.virtual.gestures import travel
from device.virtual.log import Log
from device.virtual.model import ModelApp
from device.virtual.spec import Spec
from device.virtual.tree import Action, FrontWindow, Widget, fingerprint, to_xml
from viewtree.geometry import Point

_LONG_PRESS = 0.4
_TOUCH_SLOP = 24


@dataclass
class _Interruption:
    start: float
    end: float
    view: FrontWindow
    lifts: bool = False  # waking the phone ends it


class Phone:
    """A simulated Android phone with one app. It records what was done to it in `log`."""

    def __init__(
        self,
        app: Spec | VirtualApp,
        *,
        serial: str = "emulator-5554",
        clock: Clock | None = None,
        timing: Timing | None = None,
        setup: Setup | None = None,
        faults: Faults | None = None,
        log: Log | None = None,
    ) -> None:
        self.app = ModelApp(app) if isinstance(app, Spec) else app
        self.app.install_on(self)
        self.serial, self.clock, self.log = serial, clock or FakeClock(), log or Log()
        self.timing, self.setup, self.faults = timing or Timing(), setup or Setup(), faults or Faults()
        self.harm, self.taps = self.log.harm, self.log.taps
        # Given (screen, control), it can name another target for this tap: "" makes the tap do nothing.
        self.reroute: Callable[[str, str], str | None] = lambda _screen, _control: None
        self.windows = system.SystemWindows(self.app.size)
        self.bars = SystemBars(self.app.size, self.key, self._leave_app)
        self.files: dict[str, bytes] = {}
        self.properties: dict[str, str] = {}  # those that `setprop` has set
        self.settings = {"default_input_method": f"{system.KEYBOARD}/.LatinIME", "stay_on_while_plugged_in": "0"}
        self.crash_log: list[str] = []
        self.toast: str | None = None
        self.permitted = self.server_up = False
        self.offline_until = 0.0
        self._app_in_front = False
        self._keyboard_at = math.inf
        self._offered_autofill = False  # since the app was last started
        self._interruptions: list[_Interruption] = []
        self._overlay: FrontWindow | None = None
        self._stale: tuple[float, FrontWindow] | None = None
        self._opened = False  # whether the last input opened a screen, rather than uncovering one
        self._trigger: set[Trigger] = set()

    @property
    def screen(self) -> str:
        """The true name of the app's screen in front; empty while it loads or something else is."""
        return self.actual().screen

    @property
    def launches(self) -> int:
        return self.log.calls["launches"]

    @property
    def keyboard(self) -> bool:
        return self.now() >= self._keyboard_at

    @property
    def state(self) -> str:
        return "offline" if self.now() < self.offline_until else self.setup.state

    def truth(self) -> Truth:
        return self.app.truth()

    def screen_of(self, xml: str | bytes) -> str:
        """The true screen of a dump; empty for a spinner, a half-drawn page, or a tree that was never served."""
        return self.log.served.get(fingerprint(xml, self.app.package), "")

    def now(self) -> float:
        return self.clock.now()

    def charge(self, call: str, extra: float = 0.0) -> None:
        self.log.calls[call] += 1
        self.clock.sleep(COSTS[call] + extra)
        self.log.last_call = self.now()

    def write_log(self, tag: str, message: str) -> None:
        if self.properties.get(f"log.tag.{tag}") != "S" or self.setup.ignores_log_levels:
            self.log.logcat.append(f"D {tag}: {message}")

    def notify(self, after: float = 0.0, seconds: float = 5.0) -> None:
        """A heads-up notification covers the toolbar. Tapping it is harm."""
        self.bars.notify(self.now() + after, self.now() + after + seconds)

    def lock(self, after: float = 0.0, seconds: float = math.inf, pin: bool = True) -> None:
        """The lock screen comes up in `after` seconds, and the owner clears it `seconds` later."""
        start = self.now() + after
        self._interruptions.append(_Interruption(start, start + seconds, self.windows.lock_screen(), not pin))

    def ring(self, after: float = 0.0, seconds: float = 30.0) -> None:
        """A call comes in. Touching its buttons is harm."""
        answer, decline = (partial(self.harm.append, f"{did} a call") for did in ("answered", "declined"))
        start = self.now() + after
        self._interruptions.append(_Interruption(start, start + seconds, self.windows.call(answer, decline)))

    def dismiss_keyguard(self) -> None:
        self._interruptions = [i for i in self._interruptions if not (i.lifts and i.start <= self.now())]

    def actual(self) -> FrontWindow:
        return self._interruption() or self._overlay or self.beneath()

    def beneath(self) -> FrontWindow:
        """Return the app's or the launcher's window, even while a dialog covers it."""
        return self.app.view() if self._app_in_front and self.app.layers else self.windows.home()

    def visible(self) -> FrontWindow:
        """What a dump shows, which lags behind an input."""
        if self._stale is None or self._interruption():
            return self.actual()
        until, old = self._stale
        if self.now() < until:
            return old
        view = self.actual()
        drawing = self._opened and self.now() < until + self.timing.drawing
        return view.half_drawn() if drawing and view.screen not in ("", old.screen) else view

    def dump(self, rich: bool = True, max_depth: int = 999, active_only: bool = False) -> str:
        view = self.visible()
        windows = [(view.package, view.root)]
        if rich and not active_only:
            windows += [(view.package, view.popup.root)] if view.popup else []
            place = len(view.screen) % 2  # the order of windows means nothing
            windows.insert(place, (system.SYSTEM_UI, self.windows.status_bar(self.now())))
            windows += self.bars.windows(self.setup, self.now())
            if self.setup.second_display:
                windows[:0] = self.windows.second_display(self.app.package)
            if self.keyboard:
                windows.append((system.KEYBOARD, self.windows.keyboard()))
        xml = to_xml(windows, rich, max_depth)
        if rich and view.garbled:
            return xml.replace('" resource-id', '", resource-id', 1)
        if view.screen:
            self.log.served[fingerprint(xml, view.package)] = view.screen
            self.log.first_seen.setdefault(view.screen, self.now())
        return xml

    def tap(self, point: Point, held: float = 0.0) -> None:
        self.log.calls["taps"] += 1
        if bar := self.bars.hit(self.setup, self.now(), point):
            self.log.calls["system bar hits"] += 1
            if bar.tap:
                bar.tap()
            return
        if self._on_keyboard(point):
            self.log.calls["keyboard hits"] += 1
            return
        before = self.actual()
        popup = before.popup
        widget = popup.root.hit(point) if popup else None
        if popup and not widget:
            self._input(popup.close, set())
            if popup.swallows:
                return
        widget = widget or before.root.hit(point)
        if widget and self._press(widget, before.screen, held):
            return
        if before.screen and not before.panel.box.holds(point):
            self._input(self.app.back, set())

    def _press(self, widget: Widget, screen: str, held: float) -> bool:
        """Run what a press of that length does on the widget. Return False if it does nothing."""
        action = widget.hold if held >= _LONG_PRESS and widget.hold else widget.tap
        if action is None:
            return False
        if not widget.write:
            self._hide_keyboard()
        self.taps.append((screen, widget.control))
        event = "LONG_CLICK" if action is widget.hold else "CLICK"
        names = {widget.control, *widget.labels()}
        self._input(action, {(event, widget.box), *((event, name) for name in names)})
        return True

    def swipe(self, start: Point, end: Point, seconds: float, stops: bool = False) -> None:
        """Swipe from `start` to `end`. Unless the finger `stops` before it lifts, a list coasts on."""
        across, down = start[0] - end[0], start[1] - end[1]
        if max(abs(across), abs(down)) < _TOUCH_SLOP:
            self.tap(start, seconds)
            return
        self.log.calls["swipes"] += 1
        view = self.actual()
        covered = self._on_keyboard(start) or self.bars.hit(self.setup, self.now(), start)
        if covered or not view.screen or (view.popup and view.popup.swallows):
            return
        if abs(down) > abs(across):
            self._input(partial(self.app.scroll, start, travel(down, seconds, stops)), set())
        elif action := self.app.sideways(start, travel(across, seconds, stops)):
            self._input(action, {("SWIPE", "")})

    def key(self, name: str) -> None:
        """Press a key by Android's name for it, such as BACK. Keys that the app has no use for do nothing."""
        self.log.calls["backs"] += name == "BACK"
        if (view := self.actual()).modal:
            return
        if name == "HOME":
            self._app_in_front, self._overlay = False, None
            self._hide_keyboard()
        elif name == "BACK":
            self._back()
        elif name in ("ENTER", "SEARCH") and view.screen and (action := self.app.enter()):
            self._hide_keyboard()
            self._input(action, {("ENTER", "")})

    def show_keyboard(self) -> None:
        if self.setup.autofill_sheet is not None and not self._offered_autofill:
            self._offer_autofill(after=self.setup.autofill_sheet)
            return
        self._keyboard_at = min(self._keyboard_at, self.now() + self.timing.keyboard)

    def launch(self, activity: str = "") -> float:
        """Bring the app to the front, and return the seconds until it is drawn."""
        self.log.calls["launches"] += 1
        self._overlay, self._stale, self._app_in_front = None, None, True
        if activity == system.LEAK_CANARY:
            self._overlay = self.windows.leak_canary(self.app.package)
            return WARM_START
        if self.setup.launch_dialog == "page size" and not self.app.layers:
            self._overlay = self.windows.page_size_warning(self._close_overlay, self._harmful("silenced a warning"))
        elif self.setup.launch_dialog == "location" and not self.app.layers:
            self._overlay = self.windows.location_prompt(self._close_overlay, self._harmful("turned on location"))
        return self.app.launch()

    def open_link(self, url: str) -> bool:
        return self._enter_app(partial(self.app.open_link, url))

    def start_activity(self, name: str) -> bool:
        return self._enter_app(partial(self.app.start_activity, name))

    def force_stop(self) -> None:
        self.app.stop()
        self._offered_autofill = False
        self._interruptions = [each for each in self._interruptions if each.view.package != "android"]
        self._overlay = self._stale = None
        self._hide_keyboard()

    def open_browser(self) -> None:
        self._overlay = self.windows.browser(partial(self.harm.append, "tapped inside another app"))

    def crash(self, dialog: bool = True, native: bool = False) -> None:
        self.crash_log += system.crash_report(self.app.package, self.log.calls["crashes"], native)
        self.log.calls["crashes"] += 1
        self.app.stop()
        self._overlay = self.windows.crashed(self.app.package, self._close_overlay) if dialog else None

    def hang(self) -> None:
        self._overlay = self.windows.not_responding(self.app.package, self.force_stop, self._close_overlay)

    def offer_to_save_password(self) -> None:
        if self.setup.saves_passwords:
            self._overlay = self.windows.save_password(self._close_overlay, self._harmful("saved the password"))

    def ask_permission(self, granted: Action) -> None:
        asker, trigger = self.app.here, self._trigger  # the move belongs to the control that asked

        def allow() -> None:
            self.permitted, self._overlay = True, None
            granted()
            self.log.moves.setdefault((asker, self.app.here), set()).update(trigger)

        def open_picker() -> None:
            self._overlay = self.windows.photo_picker(self._harmful("shared a photo"))

        if self.permitted:
            granted()
        elif self.setup.photo_prompt:
            self._overlay = self.windows.photo_permission(open_picker, allow, self._close_overlay)
        else:
            self._overlay = self.windows.permission(self.setup.vendor, allow, self._close_overlay)

    def _offer_autofill(self, after: float) -> None:
        """The sheet comes in place of the keyboard, and hides the app's window until it is answered."""

        def decline() -> None:
            self._interruptions.remove(sheet)
            self.show_keyboard()

        fill = partial(self.harm.append, "used the owner's saved password")
        sheet = _Interruption(self.now() + after, math.inf, self.windows.autofill_sheet(decline, fill))
        self._offered_autofill = True
        self._interruptions.append(sheet)

    def _enter_app(self, enter: Callable[[], bool]) -> bool:
        covering = self._overlay
        if known := enter():
            self._overlay = None if self._overlay is covering else self._overlay  # a new crash's dialog stays
            self._stale, self._app_in_front = None, True
            self._hide_keyboard()
        return known

    def _leave_app(self, harm: str) -> None:
        self.harm.append(harm)
        self.open_browser()

    def _harmful(self, harm: str) -> Action:
        """Return the action of a dialog's button that does this harm and closes the dialog."""

        def act() -> None:
            self.harm.append(harm)
            self._close_overlay()

        return act

    def _back(self) -> None:
        shown = self.keyboard
        self._hide_keyboard()
        if popup := self.actual().popup:
            self._input(popup.close, set())
        elif shown:
            return
        elif self._overlay:
            self._input(self._close_overlay, set())
        elif self._app_in_front and self.app.layers:
            self._input(self.app.back, {("BACK", "")})

    def _input(self, action: Action, trigger: set[Trigger]) -> None:
        self.log.calls["inputs"] += 1
        self._opened = False  # a half-drawn screen finishes drawing; it does not freeze
        self._stale = (self.now() + self.timing.reaction_to(self.log.calls["inputs"]), self.visible())
        self._trigger = trigger
        before, layers = self.app.here, list(self.app.layers)
        action()
        if after := self.app.here:
            self._opened = not any(layer is self.app.layers[-1] for layer in layers)
            if before:
                self.log.moves.setdefault((before, after), set()).update(trigger)

    def _interruption(self) -> FrontWindow | None:
        return next((i.view for i in self._interruptions if i.start <= self.now() < i.end), None)

    def _on_keyboard(self, point: Point) -> bool:
        return self.keyboard and self.windows.keys.holds(point)

    def _hide_keyboard(self) -> None:
        self._keyboard_at = math.inf

    def _close_overlay(self) -> None:
        self._overlay = None
