"""Replays a recording of a real app: its real view trees, and the transitions that were seen."""

import gzip
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from device.virtual.app import COLD_START, WARM_START, Edges, Truth, VirtualApp
from device.virtual.tree import FRAME, FrontWindow, Widget
from schemas.errors import InputError
from schemas.files import read_bytes
from viewtree.geometry import Box, Point

LEFT_THE_APP = "@outside"
_CLOSERS = {"navigate up", "back", "cancel", "ok", "close", "collapse", "取消", "返回"}
_BAR = 0.15  # of the screen's height, at its top and its bottom
Move = tuple[str, int]  # "tap" or "hold", and a node's index
_Key = tuple[str, str, str, str, str | Box]


class RecordedNode(NamedTuple):
    parent: int  # nodes are in document order; the root's parent is -1
    cls: str
    box: Box
    text: str
    rid: str
    desc: str
    flags: list[str]


@dataclass
class State:
    screen: str
    activity: str
    floating: bool
    nodes: list[RecordedNode]
    moves: dict[Move, str]
    harm: list[str]
    below: str  # the state that scrolling down leads to

    @classmethod
    def read(cls, data: dict[str, Any]) -> "State":
        nodes = [RecordedNode._make([parent, name, Box(*box), *rest]) for parent, name, box, *rest in data["nodes"]]
        moves = {(move.split()[0], int(move.split()[1])): target for move, target in data["moves"].items()}
        harm, below = data.get("harm", []), data.get("below") or ""
        return cls(data["screen"], data["activity"], data["floating"], nodes, moves, harm, below)

    def words(self, index: int) -> str:
        """The first text or description at or under a node."""
        for i in range(index, len(self.nodes)):
            node = self.nodes[i]
            if i > index and node.parent < index:
                break
            if words := node.text.strip() or node.desc.strip():
                return words
        return ""

    def takes_touch(self, index: int) -> bool:
        node = self.nodes[index]
        in_list = node.parent >= 0 and self.nodes[node.parent].cls.endswith(("ListView", "GridView"))
        return "disabled" not in node.flags and (in_list or bool({"clickable", "long-clickable"} & set(node.flags)))

    def closes(self, move: Move) -> bool:
        return move[0] == "tap" and self.words(move[1]).lower() in _CLOSERS

    def harms(self, move: Move) -> bool:
        return move[0] == "tap" and self.words(move[1]) in self.harm

    def tops(self) -> dict[str, int]:
        """How high each text stands that occurs once."""
        counts = Counter(node.text for node in self.nodes)
        return {node.text: node.box.top for node in self.nodes if node.text and counts[node.text] == 1}


class RecordedApp(VirtualApp):
    """Replays a recording. A control leads where it led on that screen; one that was never tapped does nothing."""

    def __init__(self, file: Path) -> None:
        try:
            data = json.loads(gzip.decompress(read_bytes(file)))
            self.package, self.launcher, self.size = data["package"], data["launcher"], tuple(data["size"])
            self.start: str = data["start"]
            self.states = {name: State.read(state) for name, state in data["states"].items()}
        except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{file} is not a recording ({error!r}).", "See benchmarks/rig/README.md.") from error
        self._stack: list[list[str]] = []  # for each open screen, the states that it was scrolled through
        self._ready_at = 0.0
        self._shared: dict[_Key, str] = {}
        for state in self.states.values():
            state.below = state.below or self._scrolled(state)
            for move, target in state.moves.items():
                for key in self._keys(state, move):
                    self._shared.setdefault(key, target)

    @property
    def layers(self) -> Sequence[object]:
        return self._stack

    @property
    def here(self) -> str:
        return self.states[self._stack[-1][-1]].screen if self._stack else ""

    def stop(self) -> None:
        self._stack = []

    def launch(self) -> float:
        if self._stack:
            return WARM_START
        self._stack, self._ready_at = [[self.start]], self.phone.now() + COLD_START
        return COLD_START

    def back(self) -> None:
        self._stack.pop()

    def scroll(self, point: Point, distance: int) -> None:
        trail = self._stack[-1]
        below = self.states[trail[-1]].below
        if distance < 0 and len(trail) > 1:
            trail.pop()
        elif distance > 0 and below and below not in trail:
            trail.append(below)

    def view(self) -> FrontWindow:
        if self.phone.now() < self._ready_at:
            return FrontWindow(self.package, self.launcher, Widget(FRAME, Box(0, 0, *self.size)))
        state = self.states[self._stack[-1][-1]]
        return FrontWindow(self.package, state.activity, self.widgets(state)[0], state.screen)

    def truth(self) -> Truth:
        queue, controls = [self.start], set()
        edges: Edges = {}
        for name in queue:
            state = self.states[name]
            targets = [state.below]
            for i, widget in enumerate(self.widgets(state)):
                if not widget.tap:
                    continue
                controls.add((state.screen, widget.cls, widget.rid, widget.control))
                for verb, event in (("tap", "CLICK"), ("hold", "LONG_CLICK")):
                    if target := self._safe_target(state, (verb, i)):
                        targets.append(target)
                        if (to := self.states[target].screen) != state.screen:
                            triggers = edges.setdefault((state.screen, to), set())
                            triggers.update({(event, widget.box)}, ((event, label) for label in widget.labels()))
            queue += [target for target in dict.fromkeys(targets) if target and target not in queue]
        return Truth({self.states[name].screen for name in queue}, set(), edges, len(controls))

    def widgets(self, state: State) -> list[Widget]:
        widgets: list[Widget] = []
        for i, node in enumerate(state.nodes):
            widget = Widget(node.cls, node.box, node.text, node.rid, node.desc, flags=set(node.flags))
            widget.look = "drawer" if node.rid.endswith("id/drawer") else ""
            if state.takes_touch(i):
                widget.control, widget.tap = state.words(i), partial(self._move, state, ("tap", i))
                widget.hold = partial(self._move, state, ("hold", i)) if "long-clickable" in node.flags else None
            if node.parent >= 0:
                widgets[node.parent].children.append(widget)
            widgets.append(widget)
        return widgets

    def _scrolled(self, state: State) -> str:
        """Return the state that scrolling down leads to: the one in which the same texts stand higher."""
        if not any("scrollable" in node.flags for node in state.nodes):
            return ""
        tops, shifts = state.tops(), {}
        for name, other in self.states.items():
            if other.screen == state.screen:
                moved = [tops[text] - top for text, top in other.tops().items() if tops.get(text, top) != top]
                if len(moved) >= 3 and min(moved) > 0:
                    shifts[name] = max(moved)
        return max(shifts, key=lambda name: shifts[name], default="")

    def _keys(self, state: State, move: Move) -> list[_Key]:
        """Return the keys that identify a move. A control in a bar does the same on every screen of its activity."""
        node, words = state.nodes[move[1]], state.words(move[1])
        in_bar = node.box.bottom < _BAR * self.size[1] or node.box.top > (1 - _BAR) * self.size[1]
        scopes = [state.screen, state.activity] if in_bar and words and not state.floating else [state.screen]
        return [(scope, move[0], node.cls, node.rid, words or node.box) for scope in scopes]

    def _target(self, state: State, move: Move) -> str:
        shared = (self._shared[key] for key in self._keys(state, move) if key in self._shared)
        return state.moves.get(move) or next(shared, "")

    def _safe_target(self, state: State, move: Move) -> str:
        target = self._target(state, move)
        if target not in self.states or state.harms(move) or state.closes(move):
            return ""
        opened = self.states[target]
        dangerous_question = opened.floating and any(word.lower() in ("yes", "delete") for word in opened.harm)
        return "" if dangerous_question else target

    def _move(self, state: State, move: Move) -> None:
        target = self._target(state, move)
        if state.harms(move):
            self.phone.harm.append(f"{state.screen}: {state.words(move[1])}")
        elif state.closes(move) and len(self._stack) > 1:
            self._stack.pop()
        elif target == LEFT_THE_APP:
            self.phone.open_browser()
        elif target:
            open_screens = [self.states[trail[-1]].screen for trail in self._stack]
            if (screen := self.states[target].screen) in open_screens:
                del self._stack[open_screens.index(screen) :]
            elif state.floating:
                self._stack.pop()
            self._stack.append([target])
