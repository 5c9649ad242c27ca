"""Lays a screen out: its window, toolbar, list and tabs."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from device.virtual.frame import Frame
from device.virtual.spec import Icon, Item
from device.virtual.tree import FRAME, VIEW, Widget
from device.virtual.widgets import HEIGHTS, WIDTH, Widgets, clipped, dice
from viewtree.geometry import Box

if TYPE_CHECKING:
    from device.virtual.model import ModelApp

TOP, BAR, FOOT, TAB_BAR = 80, 168, 2340, 160
WHOLE = Box(0, 0, WIDTH, 2400)
_HOSTS = {"views": "android.view.ViewGroup", "compose": "androidx.compose.ui.platform.ComposeView", "flutter": VIEW}
_LISTS = {"views": "androidx.recyclerview.widget.RecyclerView", "compose": VIEW, "flutter": "android.widget.ScrollView"}


class Layout:
    def __init__(self, app: "ModelApp") -> None:
        self._app, self._toolkit = app, app.spec.toolkit

    def draw(self, stack: list[Frame]) -> Widget:
        frame = stack[-1]
        if frame.screen.kind == "page":
            return self._window(WHOLE, self._page(frame))
        if frame.screen.kind == "canvas":
            surface = Widget("android.view.SurfaceView", WHOLE, children=self._page(frame), opaque=True)
            return self._window(WHOLE, [surface])
        area, widgets, title = self.scroll_range(frame)[0], Widgets(self._app, frame), frame.screen.title
        panel = [self._list(frame)]
        if title:
            box = Box(area.left + 48, area.top - 130, area.right - 48, area.top - 20)
            panel.insert(0, widgets.text(self._app.fill(title, frame), box, "alertTitle", "heading"))
        if frame.screen.kind != "drawer":
            return self._window(area._replace(top=area.top - (150 if title else 0)), panel, "dialog")
        # In Views a drawer shares the window with the page under it, whose controls stay in the tree.
        below = self._page(stack[-2]) if self._toolkit == "views" else []
        for covered in (widget for part in below for widget in part.walk()):
            covered.tap = covered.hold = None
        box = WHOLE._replace(right=area.right)
        drawer = Widget(FRAME, box, rid=widgets.id("drawer"), children=panel, look="drawer")
        return self._window(WHOLE, [*below, drawer])

    def spinner(self, frame: Frame) -> Widget:
        rid = Widgets(self._app, frame).id("progress")
        wheel = Widget("android.widget.ProgressBar", Box(480, 1140, 600, 1260), rid=rid, look="spinner")
        has_toolbar = frame.screen.kind == "page" and dice("bar", frame.screen.name) % 2
        return self._window(WHOLE, [self._toolbar(frame), wheel] if has_toolbar else [wheel])

    def scroll_range(self, frame: Frame) -> tuple[Box, int]:
        """The list's box, and how far it can scroll."""
        tall = sum(_height(item) for item, _ in self._rows(frame))
        match frame.screen.kind:
            case "page" | "canvas":
                area = Box(0, TOP + BAR, WIDTH, FOOT - (TAB_BAR if frame.screen.tabs else 0))
            case "drawer":
                area = Box(0, TOP + BAR, 840, FOOT)
            case "menu":
                area = Box(560, TOP + 20, 1060, min(FOOT, TOP + 20 + tall))
            case "dialog":
                area = Box(90, 900, 990, min(FOOT, 900 + tall))
        return area, max(0, tall - area.height)

    def placed(self, frame: Frame) -> Iterator[tuple[Item, str, Box]]:
        """The rows that are at least partly in view."""
        area, _ = self.scroll_range(frame)
        top = area.top - frame.scroll
        for item, label in self._rows(frame):
            bottom = top + _height(item)
            if bottom > area.top and top < area.bottom:
                yield item, label, Box(area.left, top, area.right, bottom)
            top = bottom

    def _rows(self, frame: Frame) -> Iterator[tuple[Item, str]]:
        for item in frame.screen.body:
            several = item.kind in ("feed", "choice")
            for label in self._app.titles(frame, item) if several else [item.wording or item.label]:
                yield item, label

    def _window(self, box: Box, children: list[Widget], look: str = "") -> Widget:
        host = Widget(_HOSTS[self._toolkit], box, children=children)
        content = Widget(FRAME, box, rid="android:id/content", children=[host])
        return Widget(FRAME, box, children=[Widget("android.widget.LinearLayout", box, children=[content])], look=look)

    def _page(self, frame: Frame) -> list[Widget]:
        widgets, body = Widgets(self._app, frame), self._list(frame)
        if frame.screen.pager:
            cls = "androidx.viewpager.widget.ViewPager" if self._toolkit == "views" else VIEW
            body = Widget(cls, body.box, rid=widgets.id("pager"), flags={"scrollable"}, children=[body])
        parts = [self._toolbar(frame), body]
        if items := frame.screen.tabs:
            bar, step = Box(0, FOOT - TAB_BAR, WIDTH, FOOT), WIDTH // len(items)
            tabs = [widgets.tab(tab, bar._replace(left=i * step, right=(i + 1) * step)) for i, tab in enumerate(items)]
            parts.append(Widget(self._group, bar, rid=widgets.id("bottom_nav"), children=tabs, look="tabs"))
        return parts

    def _toolbar(self, frame: Frame) -> Widget:
        app, screen, widgets = self._app, frame.screen, Widgets(self._app, frame)
        bar = [widgets.text(app.fill(screen.title, frame), Box(190, TOP + 40, 660, TOP + 128), look="heading")]
        has_parent = frame not in app.stack[:1] and screen.name != app.spec.splash
        if lead := screen.lead or (Icon(app.spec.up, "back") if has_parent else None):
            bar.insert(0, widgets.icon(lead, Box(0, TOP, 150, TOP + BAR)))
        for i, item in enumerate(screen.actions):
            left = WIDTH - 130 * (len(screen.actions) - i)
            bar.append(widgets.icon(item, Box(left, TOP + 20, left + 130, TOP + 150)))
        box = Box(0, TOP, WIDTH, TOP + BAR)
        return Widget(self._group, box, rid=widgets.id("toolbar"), children=bar, look="toolbar")

    def _list(self, frame: Frame) -> Widget:
        widgets, (area, room) = Widgets(self._app, frame), self.scroll_range(frame)
        rows = [clipped(widgets.item(item, label, box), area) for item, label, box in self.placed(frame)]
        flags = {"scrollable"} if room else set()
        return Widget(_LISTS[self._toolkit], area, rid=widgets.id("list"), flags=flags, children=rows)

    @property
    def _group(self) -> str:
        return "android.view.ViewGroup" if self._toolkit == "views" else VIEW


def _height(item: Item) -> int:
    return item.count if item.kind == "gap" else HEIGHTS[item.kind]
