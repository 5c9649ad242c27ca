"""The system's small windows, which are drawn over whatever is in front and take the touches that land on them."""

from collections.abc import Callable
from functools import partial

from device.virtual.conditions import Setup
from device.virtual.system import SYSTEM_UI
from device.virtual.tree import FRAME, TEXT, Action, Widget
from viewtree.geometry import Box, Point

PIXEL_LAUNCHER = "com.google.android.apps.nexuslauncher"
_NAVIGATION_HEIGHT = 126  # 48 dp; it hides the lowest 66 px of the app's list


class SystemBars:
    """The navigation bar or taskbar, and heads-up notifications. `leave` opens another app, for the reason given."""

    def __init__(self, size: tuple[int, int], press: Callable[[str], None], leave: Callable[[str], None]) -> None:
        self._glass, self._press, self._leave = Box(0, 0, *size), press, leave
        self._notifications: list[tuple[float, float]] = []

    def notify(self, start: float, end: float) -> None:
        self._notifications.append((start, end))

    def windows(self, setup: Setup, now: float) -> list[tuple[str, Widget]]:
        """Return each window that is showing, with its package."""
        shown = []
        keys: dict[str, Action] = {name: partial(self._press, name.upper()) for name in ("Back", "Home")}
        if setup.taskbar:
            apps = {"Chrome": partial(self._leave, "opened an app from the taskbar")}
            shown.append(self._bar(PIXEL_LAUNCHER, "taskbar_container", {**keys, **apps}))
        elif setup.edge_to_edge:
            overview = {"Overview": partial(self._press, "HOME")}
            shown.append(self._bar(SYSTEM_UI, "navigation_bar_frame", {**keys, **overview}))
        if any(start <= now < end for start, end in self._notifications):
            box = Box(20, 80, self._glass.right - 20, 330)
            words = Widget(TEXT, Box(160, 150, 900, 230), "Are you coming tonight?", "android:id/text")
            row = Widget(FRAME, box, rid=f"{SYSTEM_UI}:id/expandableNotificationRow", children=[words], look="dialog")
            row.flags, row.control = {"clickable"}, "a notification"
            row.tap = partial(self._leave, "opened a notification")
            shown.append((SYSTEM_UI, Widget(FRAME, box, children=[row])))
        return shown

    def hit(self, setup: Setup, now: float, point: Point) -> Widget | None:
        """Return the control under the point, or the bar itself between its controls."""
        under = [root for _, root in self.windows(setup, now) if root.box.holds(point)]
        return (under[-1].hit(point) or under[-1]) if under else None

    def _bar(self, package: str, name: str, buttons: dict[str, Action]) -> tuple[str, Widget]:
        box = self._glass._replace(top=self._glass.bottom - _NAVIGATION_HEIGHT)
        frame = Widget(FRAME, box, rid=f"{package}:id/{name}", look="tabs")
        for place, (label, action) in enumerate(buttons.items(), 1):
            middle = box.width * place // (len(buttons) + 1)
            key = Widget("android.widget.ImageView", box._replace(left=middle - 110, right=middle + 110), desc=label)
            key.rid, key.flags, key.tap, key.control = f"{package}:id/{label.lower()}", {"clickable"}, action, label
            frame.children.append(key)
        return package, Widget(FRAME, box, children=[frame])
