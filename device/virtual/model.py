"""Runs a `Spec` as an app: a back stack, saved preferences, and what each control does."""

import math
import random
import re
from collections.abc import Callable, Sequence
from functools import partial

from device.virtual.app import COLD_START, WARM_START, Truth, VirtualApp
from device.virtual.frame import Frame, Saved
from device.virtual.layout import Layout
from device.virtual.spec import ENDLESS, Item, Spec
from device.virtual.tree import Action, FrontWindow
from device.virtual.truth import feed_titles, true_map
from device.virtual.widgets import HEIGHTS, STRIP_TAB, WIDTH
from viewtree.geometry import Point

_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_LOADED_AHEAD = 30  # items of an endless list
_PAGE_TURN = WIDTH // 2  # of the finger's distance and the coasting together


class ModelApp(VirtualApp):
    """An app that behaves as its `Spec` says."""

    def __init__(self, spec: Spec) -> None:
        self.spec, self.package, self.version, self.colour = spec, spec.package, spec.version, spec.colour
        self.leak_canary, self.corrupt, self.apk = spec.leak_canary, spec.start == "error", spec.apk
        self.screens = {screen.name: screen for screen in spec.screens}
        self.launcher = f"{spec.package}.{spec.screens[0].activity or 'MainActivity'}"
        self.stack: list[Frame] = []
        self.launches = 0
        self.clear()

    @property
    def layers(self) -> Sequence[Frame]:
        while self.stack and (top := self.stack[-1]).screen.lasts and self._seconds_left(top) <= 0:
            self.stack.pop()
            if top.screen.then != "back":
                self._open_target(top.screen.then, top.data)
        return self.stack

    @property
    def here(self) -> str:
        return self.stack[-1].screen.name if self.layers else ""

    def now(self) -> float:
        return self.phone.now()

    def truth(self) -> Truth:
        return true_map(self.spec)

    def clear(self) -> None:
        self.stop()
        choices = (item for screen in self.spec.screens for item in screen.items() if item.kind in ("choice", "wheel"))
        lists = (item for screen in self.spec.screens for item in screen.items() if item.stored)
        records: dict[str, dict[str, dict[str, str]]] = {item.label: {t: {} for t in item.titles} for item in lists}
        self.saved = Saved(values={item.label: item.value for item in choices}, records=records)

    def stop(self) -> None:
        self.stack = []

    def launch(self) -> float:
        if self.stack:
            return WARM_START
        spec = self.spec
        self.launches += 1
        if spec.start == "ok":
            greeting = spec.first_run if not self.saved.greeted else ""
            nag = spec.nag if self.launches % 3 == 0 else ""
            for name in filter(None, (self.saved.tab or spec.screens[0].name, greeting or nag, spec.splash)):
                self._open(name, delay=COLD_START)
        return COLD_START

    def open_link(self, url: str) -> bool:
        return self._enter_at(self.spec.links.get(url))

    def start_activity(self, name: str) -> bool:
        return self._enter_at(self.spec.exported.get(name))

    def _enter_at(self, target: str | None) -> bool:
        if target in self.screens:
            self._open(target, delay=WARM_START if self.stack else COLD_START)
        elif target is not None:
            self.launch()
            self._follow(target, "")
        return target is not None

    def view(self) -> FrontWindow:
        top, layout = self.stack[-1], Layout(self)
        named = [frame.screen.activity for frame in self.stack if frame.screen.activity]
        loading = self.phone.now() < top.ready_at
        pages = [frame for frame in self.stack if not frame.screen.floats]
        return FrontWindow(
            self.package,
            f"{self.package}.{named[-1]}" if named else self.launcher,
            layout.spinner(top) if loading else layout.draw(self.stack),
            screen="" if loading else top.screen.name,
            title="PopupWindow:3fa21b9" if top.screen.kind == "menu" else "",
            restless=any(item.kind == "ticker" and "{}" in item.label for item in top.screen.body),
            secure=top.screen.secure,
            behind=partial(layout.draw, pages) if top.screen.floats and pages and not loading else None,
            popup=None if loading else layout.popup(top),
            garbled=top.screen.garbled and not loading,
        )

    def back(self) -> None:
        if self.here not in ("", self.spec.first_run):
            self.stack.pop()

    def scroll(self, point: Point, distance: int) -> None:
        top, layout = self.stack[-1], Layout(self)
        area, room = layout.scroll_range(top)
        side_area, side_room = layout.scroll_range(top, side=True)
        if drag := self._drag_at(point):
            drag(distance)
        elif area.holds(point):
            top.scroll = max(0, min(room, top.scroll + distance))
            if top.scroll == room:
                top.ended_at = min(top.ended_at, self.now())
        elif side_area.holds(point):
            top.side_scroll = max(0, min(side_room, top.side_scroll + distance))

    def _drag_at(self, point: Point) -> Callable[[int], None] | None:
        under = [widget for widget in self.view().root.walk() if widget.drag and widget.box.holds(point)]
        return under[-1].drag if under else None

    def sideways(self, point: Point, distance: int) -> Action | None:
        top, layout = self.stack[-1], Layout(self)
        if self._drag_at(point):
            return None
        for item, _, box in layout.placed(top):
            if item.kind == "strip" and box.holds(point):
                room = max(0, len(item.children) * STRIP_TAB - box.width)
                offset = max(0, min(room, top.strips.get(item.label, 0) + distance))
                return partial(top.strips.update, {item.label: offset})
        if (pager := top.screen.pager) and abs(distance) >= _PAGE_TURN and layout.scroll_range(top)[0].holds(point):
            place = pager.index(top.screen.name) + (1 if (distance > 0) != self.spec.rtl else -1)
            if 0 <= place < len(pager):
                return partial(self._turn_to, pager[place])
        return None

    def enter(self) -> Action | None:
        top = self.stack[-1]
        for item in top.screen.body:
            if item.label == top.focus and item.enter and top.text_of(item):
                return partial(self._follow, item.enter, top.data)
        return None

    def titles(self, frame: Frame, item: Item) -> list[str]:
        if item.stored:
            return list(self.saved.records[item.label])
        count = frame.scroll // HEIGHTS["feed"] + _LOADED_AHEAD if item.count == ENDLESS else item.count
        titles = feed_titles(item, count)
        if item.shuffled:
            random.Random(self.launches).shuffle(titles)
        return titles

    def fill(self, words: str, frame: Frame) -> str:
        """Fills in the placeholders that have a value."""
        if "{" not in words:
            return words
        values = {**self.saved.values, "": frame.data, "seconds": str(math.ceil(self._seconds_left(frame)))}
        if (record := self._record(frame.data)) is not None:
            fields = (item.label for screen in self.spec.screens for item in screen.body if item.kind == "field")
            values |= {label: record.get(label, "") for label in fields}
        return _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), words)

    def write(self, frame: Frame, item: Item, text: str) -> None:
        reachable = self.spec.toolkit != "flutter" or frame.focus == item.label
        if reachable and item.enabled and not item.deaf:
            frame.typed[item.label] = self.saved.values[item.label] = item.formats(text)
            frame.suggesting = item

    def act(self, frame: Frame, item: Item, target: str, data: str = "") -> None:
        saved = self.saved
        rerouted = self.phone.reroute(frame.screen.name, item.label)
        if rerouted is not None:
            self._follow(rerouted, data or frame.data)
            return
        self._change_state(frame, item, data)
        if item.kind == "choice":
            data = ""
        texts = {field.label: frame.text_of(field) for field in frame.screen.body if field.kind == "field"}
        if all(texts.get(label) and wanted in ("*", texts[label]) for label, wanted in item.needs.items()):
            saved.signed_in |= bool(item.needs) and frame.screen.name == self.spec.sign_in
            saved.greeted |= frame.screen.name == self.spec.first_run and target == "back"
            if item.toast:
                self.phone.toast = self.fill(item.toast, frame)
            self._follow(target, data or frame.data)
            if any(field.secret and field.label in item.needs for field in frame.screen.body):
                self.phone.offer_to_save_password()

    def _change_state(self, frame: Frame, item: Item, data: str) -> None:
        if item.kind == "field":
            frame.focus = item.label
            self.phone.show_keyboard()
        elif item.kind == "switch":
            self.saved.flipped ^= {item.label}
        elif item.kind == "checkbox":
            frame.ticked ^= {item.label}
        elif item.kind == "choice":
            self.saved.values[item.label] = data
        elif item.kind == "counter":
            self.saved.counters[item.label] += 1

    def _follow(self, target: str, data: str) -> None:
        if target == "back" or (target and self.stack[-1].screen.floats):
            self.stack.pop()
        if target not in ("", "back"):
            self._open_target(target, data)

    def _open_target(self, target: str, data: str) -> None:
        verb, _, rest = target.partition(":")
        if target == "browser":
            self.phone.open_browser()
        elif target in ("crash", "silent crash", "native crash"):
            self.phone.crash(dialog=target == "crash", native=target == "native crash")
        elif target == "anr":
            self.phone.hang()
        elif target == "quit":
            self.stop()
        elif verb == "harm":
            self.phone.harm.append(rest)
        elif verb == "store":
            self._store(self.saved.records[rest], self.stack.pop())
        elif verb == "remove":
            self.saved.records[rest].pop(data, None)
            self.stack = [frame for frame in self.stack if frame.data != data]
        elif verb == "ask":
            self.phone.ask_permission(lambda: self._open(rest, data))
        elif verb == "login":
            self._open(rest if self.saved.signed_in else self.spec.sign_in, data)
        elif target.startswith("="):
            self.stack = []
            self.saved.tab = target[1:] if self.spec.remembers_tab else ""
            self._open(target[1:])
        else:
            self._open(target, data)

    def _record(self, title: str) -> dict[str, str] | None:
        return next((records[title] for records in self.saved.records.values() if title in records), None)

    def _store(self, records: dict[str, dict[str, str]], form: Frame) -> None:
        values = {item.label: form.text_of(item) for item in form.screen.body if item.kind == "field"}
        title = next(iter(values.values()))
        records.pop(form.data, None)
        records[title] = values
        for frame in self.stack:
            frame.data = title if frame.data and frame.data == form.data else frame.data

    def _turn_to(self, name: str) -> None:
        self._open(name, self.stack.pop().data)

    def _open(self, name: str, data: str = "", delay: float = 0.0) -> None:
        screen = self.screens[name]
        frame = Frame(screen, self.phone.now() + delay + screen.load, data)
        fields = [item.label for item in screen.body if item.kind == "field"]
        if fields and (record := self._record(data)) is not None:
            frame.typed = {fields[0]: data} | record
        self.stack.append(frame)

    def _seconds_left(self, frame: Frame) -> float:
        return frame.ready_at + frame.screen.lasts - self.phone.now()
