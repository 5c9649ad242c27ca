"""Lays a screen out: its window, toolbar, list and tabs."""

from collections.abc import Iterator
from functools import partial

from device.virtual.frame import Frame, RunningApp
from device.virtual.spec import Icon, Item
from device.virtual.tree import FRAME, TEXT, VIEW, Popup, Widget
from device.virtual.widgets import HEIGHTS, WIDTH, Widgets, clipped, dice
from viewtree.geometry import Box

TOP, BAR, FOOT, TAB_BAR = 80, 168, 2340, 160
WHOLE = Box(0, 0, WIDTH, 2400)
_SIDE_LEFT, _SUGGESTION = 440, 130
_HALF_OPEN, _HANDLE = 1700, 150  # where a sheet's first row begins, and the room above it
_FAB, _TOOLTIP = Box(460, 1932, 620, 2092), Box(350, 420, 1040, 715)
_HOSTS = {"views": "android.view.ViewGroup", "compose": "androidx.compose.ui.platform.ComposeView", "flutter": VIEW}
_LISTS = {"views": "androidx.recyclerview.widget.RecyclerView", "compose": VIEW, "flutter": "android.widget.ScrollView"}


class Layout:
    """Builds the widget tree of the app's open screens. `side` selects a screen's second pane."""

    def __init__(self, app: RunningApp) -> None:
        self._app, self._toolkit = app, app.spec.toolkit

    def draw(self, stack: list[Frame]) -> Widget:
        frame = stack[-1]
        if frame.screen.kind in ("page", "slide"):
            if not self._app.spec.stacked:
                return self._window(WHOLE, self._page(frame))
            cards = [Widget(self._group, WHOLE, children=self._page(each), look="paper") for each in stack]
            for card in cards[:-1]:
                card.cover()
            return self._window(WHOLE, cards)
        if frame.screen.kind == "canvas":
            surface = Widget("android.view.SurfaceView", WHOLE, children=self._page(frame), opaque=True)
            return self._window(WHOLE, [surface])
        area, widgets, title = self.scroll_range(frame)[0], Widgets(self._app, frame), frame.screen.title
        panel = [self._list(frame)]
        if title:
            box = Box(area.left + 48, area.top - 130, area.right - 48, area.top - 20)
            panel.insert(0, widgets.text(self._app.fill(title, frame), box, "alertTitle", "heading"))
        if frame.screen.kind == "sheet":
            return self._sheet(frame, area._replace(top=area.top - _HANDLE), panel)
        if frame.screen.kind != "drawer":
            return self._window(area._replace(top=area.top - (150 if title else 0)), panel, "dialog")
        # In Views a drawer shares the window with the page under it, whose controls stay in the tree.
        below = self._page(stack[-2]) if self._toolkit == "views" else []
        for part in below:
            part.cover()
        box = WHOLE._replace(right=area.right)
        drawer = Widget(FRAME, box, rid=widgets.id("drawer"), children=panel, look="drawer")
        return self._window(WHOLE, [*below, drawer])

    def _sheet(self, frame: Frame, box: Box, parts: list[Widget]) -> Widget:
        def drag(distance: int) -> None:
            if distance > 0:
                frame.raised = True
            else:
                self._app.stack.pop()

        scrim = Widget(VIEW, WHOLE, flags={"clickable"}, tap=partial(drag, -1), control="outside")
        sheet = Widget(self._group, box, children=parts, drag=drag, tap=lambda: None, control="the sheet")
        sheet.look = "dialog"
        return self._window(WHOLE, [scrim, sheet])

    def spinner(self, frame: Frame) -> Widget:
        rid = Widgets(self._app, frame).id("progress")
        wheel = Widget("android.widget.ProgressBar", Box(480, 1140, 600, 1260), rid=rid, look="spinner")
        has_toolbar = frame.screen.kind == "page" and dice("bar", frame.screen.name) % 2
        return self._window(WHOLE, [self._toolbar(frame), wheel] if has_toolbar else [wheel])

    def popup(self, frame: Frame) -> Popup | None:
        """The screen's tooltip or a field's suggestions, if either is open."""
        screen, closed = frame.screen, self._app.saved.tooltips_closed
        if screen.tooltip and screen.name not in closed:
            words = Widget(TEXT, Box(380, 470, 1010, 680), screen.tooltip)
            return Popup(Widget(FRAME, _TOOLTIP, children=[words], look="card"), partial(closed.add, screen.name), True)
        field = frame.suggesting
        top = next((box.bottom for item, _, box in self.placed(frame) if item is field), 0) if field else 0
        typed = frame.text_of(field).lower() if field else ""
        if not (field and top and typed and (titles := [t for t in field.titles if t.lower().startswith(typed)])):
            return None

        def pick(title: str) -> None:
            self._app.write(frame, field, title)
            frame.close_suggestions()

        box = Box(48, top, WIDTH - 48, top + _SUGGESTION * len(titles))
        rows = [
            Widget(TEXT, box._replace(top=y, bottom=y + _SUGGESTION), title, "android:id/text1", control=title)
            for title, y in zip(titles, range(top, box.bottom, _SUGGESTION), strict=True)
        ]
        for row in rows:
            row.tap = partial(pick, row.text)
        choices = Widget("android.widget.ListView", box, flags={"clickable"}, children=rows)
        return Popup(Widget(FRAME, box, children=[choices], look="dialog"), frame.close_suggestions, False)

    def scroll_range(self, frame: Frame, side: bool = False) -> tuple[Box, int]:
        """The list's box, and how far it can scroll."""
        tall = sum(_height(item) for item, _ in self._rows(frame, side))
        match frame.screen.kind:
            case "page" | "canvas" | "slide":
                area = Box(0, TOP + BAR, WIDTH, FOOT - (TAB_BAR if frame.screen.tabs else 0))
                if frame.screen.side:
                    area = area._replace(left=_SIDE_LEFT) if side else area._replace(right=_SIDE_LEFT)
                clear_above = frame.screen.bar_top if frame.screen.bar else area.bottom
                if frame.screen.fab:
                    clear_above = min(clear_above, _FAB.top)
                tall += area.bottom - clear_above  # padding lets the last row scroll clear
            case "sheet":
                return Box(0, FOOT - tall if frame.raised else max(_HALF_OPEN, FOOT - tall), WIDTH, FOOT), 0
            case "drawer":
                area = Box(0, TOP + BAR, 840, FOOT)
            case "menu":
                area = Box(560, TOP + 20, 1060, min(FOOT, TOP + 20 + tall))
            case "dialog":
                area = Box(90, 900, 990, min(FOOT, 900 + tall))
        return area, max(0, tall - area.height)

    def placed(self, frame: Frame, side: bool = False) -> Iterator[tuple[Item, str, Box]]:
        """The rows that are at least partly in view."""
        area, _ = self.scroll_range(frame, side)
        top = area.top - (frame.side_scroll if side else frame.scroll)
        for item, label in self._rows(frame, side):
            bottom = top + _height(item)
            if bottom > area.top and top < area.bottom:
                yield item, label, Box(area.left, top, area.right, bottom)
            top = bottom

    def _rows(self, frame: Frame, side: bool) -> Iterator[tuple[Item, str]]:
        items = frame.screen.side if side else frame.screen.body
        fetched = [item for item in items if frame.has_fetched(item, self._app.now())]
        for item in fetched:
            if item.kind == "spinner" and len(fetched) == len(items):
                continue
            several = item.kind in ("feed", "choice")
            for label in self._app.titles(frame, item) if several else [item.wording or item.label]:
                query = frame.typed.get(item.found_by, "").lower()
                if not item.found_by or (query and query in f"{label} {item.sub}".lower()):
                    yield item, label

    def _window(self, box: Box, children: list[Widget], look: str = "") -> Widget:
        host = Widget(_HOSTS[self._toolkit], box, children=children)
        content = Widget(FRAME, box, rid="android:id/content", children=[host])
        return Widget(FRAME, box, children=[Widget("android.widget.LinearLayout", box, children=[content])], look=look)

    def _page(self, frame: Frame) -> list[Widget]:
        widgets, body = Widgets(self._app, frame), self._list(frame)
        screen, slide = frame.screen, frame.screen.kind == "slide"
        if slide:
            body.cls = "android.widget.LinearLayout" if self._toolkit == "views" else VIEW
        if screen.pager:
            flags = _scroll_flags(frame, not slide)
            cls = "androidx.viewpager.widget.ViewPager" if flags and self._toolkit == "views" else self._group
            body = Widget(cls, body.box, rid=widgets.id("pager"), flags=flags, children=[body])
        parts = [body] if slide else [self._toolbar(frame), body]
        if screen.side:
            parts.append(self._list(frame, side=True))
        if screen.fab:
            parts.append(widgets.icon(screen.fab, _FAB))
        if screen.bar:
            parts.append(self._bar(frame, Box(0, screen.bar_top, WIDTH, body.box.bottom)))
        if items := frame.screen.tabs:
            bar, step = Box(0, FOOT - TAB_BAR, WIDTH, FOOT), WIDTH // len(items)
            tabs = [widgets.tab(tab, bar._replace(left=i * step, right=(i + 1) * step)) for i, tab in enumerate(items)]
            parts.append(Widget(self._group, bar, rid=widgets.id("bottom_nav"), children=tabs, look="tabs"))
        return parts

    def _bar(self, frame: Frame, box: Box) -> Widget:
        widgets, step = Widgets(self._app, frame), WIDTH // len(frame.screen.bar)
        items = [
            widgets.item(item, item.wording or item.label, box._replace(left=i * step, right=(i + 1) * step))
            for i, item in enumerate(frame.screen.bar)
        ]
        bar = Widget(self._group, box, rid=widgets.id("bottom_bar"), children=items, control="the bar", look="tabs")
        bar.tap, bar.drag = lambda: None, lambda _distance: None
        return bar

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

    def _list(self, frame: Frame, side: bool = False) -> Widget:
        widgets, (area, room) = Widgets(self._app, frame), self.scroll_range(frame, side)
        rows = [clipped(widgets.item(item, label, box), area) for item, label, box in self.placed(frame, side)]
        flags = set() if frame.screen.kind == "slide" else _scroll_flags(frame, room > 0)
        rid = widgets.id("detail" if side else "list")
        return Widget(_LISTS[self._toolkit], area, rid=rid, flags=flags, children=rows)

    @property
    def _group(self) -> str:
        return "android.view.ViewGroup" if self._toolkit == "views" else VIEW


def _height(item: Item) -> int:
    return item.height or HEIGHTS.get(item.kind, 0)


def _scroll_flags(frame: Frame, scrolls: bool) -> set[str]:
    claimed = scrolls if frame.screen.scrollable is None else frame.screen.scrollable
    return {"scrollable"} if claimed else set()
