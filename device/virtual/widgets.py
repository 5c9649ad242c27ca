"""Draws one item as the nodes that Views, Compose or Flutter would report."""

import zlib
from functools import partial

from device.virtual.frame import Frame, RunningApp
from device.virtual.spec import Item
from device.virtual.tree import BUTTON, FRAME, TEXT, VIEW, Widget
from viewtree.geometry import Box

WIDTH = 1080
STRIP_TAB = 270
HEIGHTS = {
    "row": 168, "feed": 220, "switch": 168, "button": 150, "field": 160, "text": 110, "ticker": 110, "icon": 150,
    "choice": 140, "counter": 150, "card": 400, "strip": 140, "checkbox": 140, "wheel": 520, "progress": 180,
    "spinner": 150,
}  # fmt: skip
_PROGRESS = "android.widget.ProgressBar"
_WHEEL_STEP, _MARK_STEP = 170, 400
_BYLINES = ("Anna Berg", "Studio North", "Li Wei", "Open Desk", "Marco Ruiz", "Daily Eight", "Kofi Mensah")


def dice(*words: str) -> int:
    """A number that looks random and is the same on every run."""
    return zlib.crc32("/".join(words).encode())


class Widgets:
    """The items of one open screen."""

    def __init__(self, app: RunningApp, frame: Frame) -> None:
        self._app, self._frame, self._toolkit = app, frame, app.spec.toolkit

    def id(self, name: str) -> str:
        return (
            f"{self._app.spec.package}:id/{self._app.spec.rename_id(name)}" if name and self._toolkit == "views" else ""
        )

    def text(self, words: str, box: Box, name: str = "", look: str = "text") -> Widget:
        if self._toolkit == "flutter":
            return Widget(VIEW, box, desc=words, look=look)
        return Widget(TEXT, box, words, self.id(name), look=look)

    def item(self, item: Item, label: str, box: Box) -> Widget:
        """An item of the body. `label` is its wording, or one of its titles."""
        widget = self._tagged(self._draw(item, label, box), item)
        for _ in range(item.depth):
            widget = Widget(FRAME, box, children=[widget])
        return widget

    def icon(self, item: Item, box: Box) -> Widget:
        desc = "" if item.silent else item.wording or item.label
        if self._toolkit == "compose":
            icon = Widget(VIEW, box, children=[Widget(VIEW, box, desc=desc)])
        elif self._toolkit == "flutter":
            icon = Widget(BUTTON, box, desc=desc)
        else:
            name = "" if item.go == "back" else f"action_{_slug(item.label)}"
            icon = Widget("android.widget.ImageButton", box, desc=desc, rid=self.id(name))
        return self._wired(icon, item, "icon")

    def tab(self, item: Item, box: Box, look: str = "tab") -> Widget:
        tab = self._labelled(item, box, item.wording or item.label, "", "tab", look)
        if item.go == f"={self._frame.screen.name}":
            tab.flags, tab.tap = (tab.flags | {"selected"}) - {"clickable"}, None
        return tab

    def _draw(self, item: Item, label: str, box: Box) -> Widget:
        inset = Box(box.left + 48, box.top + 15, box.right - 48, box.bottom - 15)
        return self._draw_control(item, label, box, inset) or self._draw_content(item, label, box, inset)

    def _draw_content(self, item: Item, label: str, box: Box, inset: Box) -> Widget:
        match item.kind:
            case "text":
                return self.text(self._app.fill(label, self._frame), inset, "body")
            case "ticker":
                now = int(self._app.now())
                running = f"{now // 60 % 60:02}:{now % 60:02}"
                return self.text(item.titles[now // 3 % len(item.titles)].replace("{}", running), inset, "status")
            case "picture":
                return self._painted("android.widget.ImageView", label, box, 0)
            case "map":
                return self._map(item, box._replace(left=inset.left, right=inset.right))
            case "progress":
                caption = self.text(label, inset._replace(bottom=inset.top + 90), "body")
                bar = Widget(_PROGRESS, inset._replace(top=inset.bottom - 30), look="card")
                return Widget(FRAME, box, children=[caption, bar])
            case "spinner":
                ring = inset._replace(left=box.center[0] - 60, right=box.center[0] + 60)
                return Widget(_PROGRESS, ring, look="spinner")
        return Widget(VIEW, box)

    def _draw_control(self, item: Item, label: str, box: Box, inset: Box) -> Widget | None:
        match item.kind:
            case "icon":
                return self.icon(item, inset._replace(right=inset.left + 130))
            case "field":
                return self._field(item, label, inset)
            case "button":
                return self._button(item, self._app.fill(label, self._frame), inset)
            case "counter":
                return self._button(item, label.replace("{}", str(self._app.saved.counters[item.label])), inset)
            case "feed":
                return self._labelled(item, box, label, self._byline(item, label), "card", "feed", data=label)
            case "choice":
                return self._choice(item, label, box)
            case "switch":
                return self._switch(item, label, box)
            case "card":
                return self._card(item, label, inset)
            case "strip":
                return self._strip(item, box)
            case "checkbox":
                flags = {"checkable", "checked"} if item.label in self._frame.ticked else {"checkable"}
                return self._wired(Widget("android.widget.CheckBox", box, label, flags=flags), item, "choice")
            case "wheel":
                return self._wheel(item, box)
            case "row":
                return self._labelled(item, box, label, self._app.fill(item.sub, self._frame), "", "row")
        return None

    def _painted(self, cls: str, label: str, box: Box, shift: int) -> Widget:
        """A node whose content, a scale, shows in screenshots only."""
        tops = range(box.top - shift % _MARK_STEP, box.bottom, _MARK_STEP)
        marks = [Widget(TEXT, Box(box.center[0], y, box.right, y + 60), f"{y - box.top + shift} m") for y in tops]
        return clipped(Widget(cls, box, desc=label, children=marks, opaque=True), box)

    def _map(self, item: Item, box: Box) -> Widget:
        moved, shift = self._frame.strips, self._frame.strips.get(item.label, 0)
        surface = self._painted("android.view.TextureView", item.label, box, shift)
        surface.drag = lambda distance: moved.update({item.label: shift + distance})
        return Widget(FRAME, box, rid=self.id("map"), children=[surface])

    def _wheel(self, item: Item, box: Box) -> Widget:
        values, column = self._app.saved.values, box._replace(left=box.center[0] - 100, right=box.center[0] + 100)

        def value(steps: int) -> str:
            return item.titles[(item.titles.index(values[item.label]) + steps) % len(item.titles)]

        def turn(steps: int) -> None:
            values[item.label] = value(steps)

        cells = []
        for steps in (-1, 0, 1):
            top = box.top + (steps + 1) * _WHEEL_STEP
            cell = Widget(BUTTON, column._replace(top=top, bottom=top + _WHEEL_STEP), value(steps), flags={"clickable"})
            cell.tap, cell.control = partial(turn, steps), item.label
            cells.append(cell)
        cells[1].cls, cells[1].rid = "android.widget.EditText", "android:id/numberpicker_input"
        wheel = Widget("android.widget.NumberPicker", column, flags={"scrollable"}, children=cells)
        wheel.drag = lambda distance: turn(round(distance / _WHEEL_STEP))
        return wheel

    def _byline(self, item: Item, title: str) -> str:
        """Return a list item's subtitle. Some lists have none and look like menus, unless their pages are bare text."""
        page = self._app.screens.get(item.go)
        if dice("plain", item.label) % 3 == 0 and (not page or any(i.go for i in (*page.body, *page.actions))):
            return ""
        return f"{_BYLINES[dice(title) % len(_BYLINES)]} · {dice(title) % 90 + 5}"

    def _button(self, item: Item, label: str, box: Box) -> Widget:
        if self._toolkit == "compose":
            return self._labelled(item, box, label, "", "", "button")
        if self._toolkit == "flutter":
            return self._wired(Widget(BUTTON, box, desc=label), item, "button")
        return self._wired(Widget(BUTTON, box, label, self.id(_slug(item.label))), item, "button")

    def _field(self, item: Item, label: str, box: Box) -> Widget:
        frame = self._frame
        typed, hidden = frame.text_of(item), item.secret and item.label not in frame.revealed
        hint, name = ("", "") if item.silent else (label, _slug(item.label))
        shown = "•" * len(typed) if hidden else typed
        field = Widget("android.widget.EditText", box, shown or hint, self.id(name), hint=hint)
        field.flags |= {flag for flag, on in (("focused", frame.focus == item.label), ("password", hidden)) if on}
        field.write = partial(self._app.write, frame, item)
        self._wired(field, item, "field")
        if not item.children:
            return field
        eye = self.icon(item.children[0], box._replace(left=box.right - 130))
        eye.tap = partial(frame.revealed.symmetric_difference_update, {item.label})
        return Widget(FRAME, box, children=[field, eye])

    def _switch(self, item: Item, label: str, box: Box) -> Widget:
        row = self._labelled(item, box, label, item.sub, "", "switch")
        on = bool(item.value) != (item.label in self._app.saved.flipped)
        state = {"checkable", "checked"} if on else {"checkable"}
        if self._toolkit != "views" and not item.opens:
            row.flags |= state
            return row
        place = Box(box.right - 190, box.top + 45, box.right - 48, box.bottom - 45)
        cls = VIEW if self._toolkit == "compose" else "android.widget.Switch"
        knob = Widget(cls, place, rid=self.id("switchWidget"), flags=state)
        row.children.append(knob)
        if item.opens:
            self._wired(knob, item, "")
        if item.opens not in ("", "flip"):
            row.tap = partial(self._app.act, self._frame, Item("row", item.label), item.opens, label)
        return row

    def _choice(self, item: Item, title: str, box: Box) -> Widget:
        if self._toolkit == "views":
            row = Widget("android.widget.CheckedTextView", box, title, "android:id/text1")
            self._wired(row, item, "choice", title)
        else:
            row = self._labelled(item, box, title, "", "", "choice", data=title)
        row.flags |= {"checkable", "checked"} if self._app.saved.values[item.label] == title else {"checkable"}
        row.control = title
        return row

    def _card(self, item: Item, label: str, box: Box) -> Widget:
        card = self._labelled(item, box._replace(bottom=box.top + 120), label, "", "card", "card")
        (x, y), inner = box.center, item.children[0]
        card.box = box
        card.children.append(self._button(inner, inner.wording or inner.label, Box(x - 200, y - 60, x + 200, y + 60)))
        return card

    def _strip(self, item: Item, box: Box) -> Widget:
        start = box.left - self._frame.strips.get(item.label, 0)
        tabs = [
            self.tab(tab, box._replace(left=start + i * STRIP_TAB, right=start + (i + 1) * STRIP_TAB), "chip")
            for i, tab in enumerate(item.children)
        ]
        flags = {"scrollable"} if len(tabs) * STRIP_TAB > box.width else set()
        cls = VIEW if self._toolkit == "compose" else "android.widget.HorizontalScrollView"
        return clipped(Widget(cls, box, rid=self.id("tab_strip"), flags=flags, children=tabs), box)

    def _labelled(self, item: Item, box: Box, label: str, sub: str, name: str, look: str, data: str = "") -> Widget:
        if self._toolkit == "flutter":
            return self._wired(Widget(VIEW, box, desc=f"{label}\n{sub}" if sub else label), item, look, data)
        left, right, middle = box.left + 40, box.right - 40, box.center[1]
        children = []
        if self._app.spec.row_icons and look in ("row", "feed") and not self._frame.screen.floats:
            picture = Box(left, middle - 48, left + 96, middle + 48)
            children.append(Widget("android.widget.ImageView", picture, rid=self.id("icon"), look="picture"))
            left += 132
        top = middle - (60 if sub else 30)
        children.append(self.text(label, Box(left, top, right, top + 60), "title", "label"))
        if sub:
            children.append(self.text(sub, Box(left, middle + 5, right, middle + 55), "summary", "sub"))
        cls = "android.widget.LinearLayout" if self._toolkit == "views" else VIEW
        return self._wired(Widget(cls, box, rid=self.id(name), children=children), item, look, data)

    def _wired(self, widget: Widget, item: Item, look: str, data: str = "") -> Widget:
        widget.flags |= {"clickable", "focusable"}
        widget.control, widget.look = item.label, look
        frame = self._frame
        if frame.screen.unmarked and item.kind != "field":
            widget.cls, widget.rid, widget.flags = "android.view.ViewGroup", "", widget.flags - {"clickable"}
        early = item.enabled_after and self._app.now() < frame.ready_at + item.enabled_after
        if not item.enabled or early or (item.needs_tick and not frame.ticked):
            widget.flags.add("disabled")
            return self._tagged(widget, item)
        widget.tap = partial(self._app.act, self._frame, item, item.go, data)
        if item.hold:
            widget.flags.add("long-clickable")
            widget.hold = partial(self._app.act, self._frame, item, item.hold, data)
        return self._tagged(widget, item)

    def _tagged(self, widget: Widget, item: Item) -> Widget:
        if item.rid and widget.cls != FRAME:
            widget.rid = self.id(item.rid) or item.rid
        return widget


def clipped(widget: Widget, area: Box) -> Widget:
    """Cut a widget to the area and drop the children outside it, as a dump does."""
    widget.box = widget.box.clip(area)
    widget.children = [clipped(child, area) for child in widget.children if child.box.overlaps(area)]
    return widget


def _slug(label: str) -> str:
    if not label.isascii():
        return f"v{dice(label) % 4096:x}"
    return "_".join("".join(filter(str.isalnum, word)) for word in label.lower().split())
