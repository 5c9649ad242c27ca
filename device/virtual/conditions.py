"""How a phone is set up, how quick it is, and what goes wrong with it."""

from dataclasses import dataclass, field
from typing import Literal

Vendor = Literal["stock", "android 9", "xiaomi", "oppo", "vivo", "huawei"]
Call = Literal["any", "hierarchy", "tap", "swipe", "key", "set_text", "screenshot"]

# Seconds on a mid-range phone, from published figures. They compare designs; they measure no phone.
COSTS = {
    "adb": 0.02, "dumpsys": 0.07, "am": 0.10, "pm": 0.10, "monkey": 0.60, "input": 0.10,
    "uiautomator dump": 2.0, "screencap": 0.50, "server start": 1.5,
    "rpc": 0.02, "rpc dump": 0.25, "rpc click": 0.12, "rpc key": 0.03, "rpc screenshot": 0.15,
}  # fmt: skip
_EMPTY_EVERY, _DEATH_EVERY, _UNPLUG_EVERY, _UNPLUGGED_SECONDS = 37, 211, 499, 8.0


@dataclass(frozen=True)
class Timing:
    """How many seconds the screen takes to follow an input."""

    reaction: float = 0.20  # the old screen stays in the tree this long after most inputs
    slow: tuple[tuple[int, float], ...] = ((13, 0.6), (53, 1.2))  # and this long after every nth
    drawing: float = 0.15  # then a new screen's lower part is missing this long
    keyboard: float = 0.0  # from a tap on a field to the keyboard; `math.inf` for one that never comes

    def reaction_to(self, nth_input: int) -> float:
        return max([self.reaction, *(seconds for nth, seconds in self.slow if nth_input % nth == 0)])


INSTANT = Timing(reaction=0.0, slow=(), drawing=0.0)


@dataclass
class Setup:
    """The phone's make, settings and quirks."""

    state: str = "device"  # as `adb devices` lists it: also "unauthorized" or "offline"
    vendor: Vendor = "stock"  # whose permission prompt it shows
    other_client: bool = False  # another automation tool holds the phone
    refuses_input: bool = False  # as a Xiaomi does
    refuses_clear: bool = False  # as ColorOS does
    refuses_settings: bool = False  # as both can
    taps_on_set_text: bool = False  # always, and not only for a selector without `instance`
    other_apps: tuple[str, ...] = ()
    locale: str = "en-US"
    launch_dialog: Literal["", "page size", "location"] = ""  # another package's dialog over each cold start
    photo_prompt: bool = False  # "ask:" shows Android 14's prompt for photos, whose narrowest answer opens the picker
    saves_passwords: bool = False  # autofill asks "Save password?" after a sign-in
    # Seconds from the first tap on a field to autofill's sheet, "Use saved password?". None where it never comes.
    autofill_sheet: float | None = None
    edge_to_edge: bool = False  # a navigation bar with three buttons is drawn over the bottom of the app
    taskbar: bool = False  # the same, but the bar belongs to the launcher
    second_display: bool = False  # it shows a launcher and a window of the app, and takes none of our taps
    device_info_throws: bool = False  # as on Android 17
    start_hangs: bool = False  # `am start -W` starts the app and never returns
    secure_folder: bool = False  # `pm list packages` needs `--user`, as on a Samsung
    dreaming_lockscreen: bool = False  # mDreamingLockscreen=true although it is not locked
    refuses_properties: bool = False  # `setprop` fails
    ignores_log_levels: bool = False  # `setprop log.tag.TAG` succeeds and silences nothing


@dataclass
class Drop:
    """The automation server dies during one call."""

    call: Call = "any"
    after: int = 0  # so many calls of that kind succeed first
    landed: bool = False  # the input reaches the app all the same
    offline: float = 0.0  # seconds for which the phone is then gone; `math.inf` for good


@dataclass
class Faults:
    """Passing faults of the automation server and the cable."""

    periodic: bool = False  # now and then an empty dump, a dying server, a pulled cable
    empty_dumps: int = 0  # the next so many dumps are empty
    drops: list[Drop] = field(default_factory=list)  # they strike in turn

    def empty_dump(self, nth_dump: int) -> bool:
        if self.empty_dumps:
            self.empty_dumps -= 1
            return True
        return self.periodic and (nth_dump + 1) % _EMPTY_EVERY == 0

    def drop(self, call: Call, nth_call: int) -> Drop | None:
        if self.drops and self.drops[0].call in ("any", call):
            if not self.drops[0].after:
                return self.drops.pop(0)
            self.drops[0].after -= 1
        if self.periodic and nth_call % _UNPLUG_EVERY == 0:
            return Drop(offline=_UNPLUGGED_SECONDS)
        return Drop() if self.periodic and nth_call % _DEATH_EVERY == 0 else None
