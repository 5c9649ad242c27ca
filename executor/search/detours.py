"""Stage 5: other ways to a control. Each returns the moves that it made. Every tap only opens something."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from executor.context import RunContext
from executor.search.known_map import KnownMap, Way
from executor.search.located import Located, as_written
from executor.search.model import Model, ModelUnavailable
from executor.search.shortlist import facts_of, wanted_facts
from navigation.routes import cheapest_first
from schemas.selector import ItemSelector, Selector
from viewtree.safety.interruptions import Interruption
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.selectors.brief import brief_selector
from viewtree.selectors.fields import ControlMatch

_MAX_ROUTE_MOVES = 16
_MAX_MODEL_MOVES = 4
_MAX_OPTIONS = 40


class Detour(NamedTuple):
    """One move, in words and as a scenario's step. Dismissing what popped up has no step, and is no heal."""

    words: str
    step: dict[str, Any] | None = None


_BACK = {"command": "act", "args": {"name": "back"}}


def dismissal(context: RunContext, interruption: Interruption) -> Detour:
    return Detour(f"dismissed {context.dismiss(interruption)}")


def step_back(context: RunContext) -> list[Detour]:
    """Close whatever dialog, menu or drawer is open, or come back from another app."""
    moves = []
    if not context.snapshot.in_app and not context.interruption(context.snapshot):
        if context.session.back().in_app:
            moves.append(Detour("went back to the app", _BACK))
    elif context.snapshot.screen.shape == "drawer" and context.session.back().changed:
        moves.append(Detour("closed the drawer", _BACK))
    while interruption := context.interruption(context.snapshot, lost=True):
        moves.append(dismissal(context, interruption))
        if not context.snapshot.changed:
            break
    return moves


class MapRoute:
    """A way over the map to one of the goals, looking again after each move. Where no way leads on, it goes Back."""

    def __init__(self, context: RunContext, goals: set[str], locate: Callable[[Way], Located | None]) -> None:
        self._context, self._goals, self._locate = context, goals, locate
        self._moves: list[Detour] = []
        self._tried: set[Way] = set()
        self._lost = self._relaunched = False

    def walk(self) -> list[Detour]:
        context, known = self._context, self._context.healing.known_map
        if known is None or not self._goals:
            return []
        for _ in range(_MAX_ROUTE_MOVES):
            here = context.pages_here(context.snapshot)
            if not self._goals.isdisjoint(here) or not self._move(known, here):
                break
        return self._moves

    def _move(self, known: KnownMap, here: dict[str, float]) -> bool:
        """Make one move. Return False if none is left to try."""
        context = self._context
        if not here and (interruption := context.interruption(context.snapshot)):
            self._moves.append(dismissal(context, interruption))
            return True
        if not context.snapshot.in_app:
            return self._relaunch()
        if way := _first_way(known, next(iter(here), ""), self._goals, self._tried):
            self._follow(way)
            return True
        return self._go_back(known, is_known=bool(here))

    def _relaunch(self) -> bool:
        if self._relaunched or not self._moves or self._context.has_crashed():
            return False
        self._relaunched = True
        self._context.launch()
        self._moves.append(Detour("launched the app again", {"command": "launch"}))
        return True

    def _follow(self, way: Way) -> None:
        self._tried.add(way)
        found = self._locate(way)
        match = found.match if found else None
        if match and match.control and _take(self._context, match.control, way.gesture == "hold"):
            is_row = isinstance(way.control, ItemSelector)
            target = way.control if is_row else brief_selector(match.control, match.screen)
            step = _tap_step(target, way.gesture == "hold")
            self._moves.append(Detour(f"went by “{match.label or 'an icon'}” to {way.target}", step))

    def _go_back(self, known: KnownMap, is_known: bool) -> bool:
        screen = self._context.snapshot.screen
        if not is_known and (self._lost or screen.bare or _has_title_of(known, self._goals, screen)):
            return False
        self._lost = not is_known  # one Back may close an unknown page; a second would be a guess
        if not self._context.session.back().changed:
            return False
        self._moves.append(Detour("went back", _BACK))
        return True


def explore(
    context: RunContext, selector: Selector, look: Callable[[Screen], Located | None]
) -> tuple[list[Detour], Located | None, str]:
    """Make a few taps of the model's choosing, which are undone if they lead nowhere. The last value says why."""
    model, start, secrets = context.healing.model, context.snapshot.layout, context.secrets
    if model is None or not model.name:
        return [], None, ""
    tapped: list[str] = []
    moves: list[Detour] = []
    remark = f"the model did not reach it in {_MAX_MODEL_MOVES} moves"
    while len(tapped) < _MAX_MODEL_MOVES and context.snapshot.in_app:
        screen = context.snapshot.screen
        try:
            control = _models_move(context, model, selector, tapped)
        except ModelUnavailable as error:
            remark = str(error)
            break
        if control is None:
            remark = "the model saw no way"
        if control is None or not _take(context, control):
            break
        tapped.append(secrets.mask(control.label))
        step = _tap_step(brief_selector(control, screen))
        moves.append(Detour(f"went by “{tapped[-1]}”, which the model chose", step))
        if found := look(context.snapshot.screen):
            return moves, found, ""
    for _ in tapped:
        if context.snapshot.layout != start:
            context.session.back()
    return [], None, remark


def _models_move(context: RunContext, model: Model, selector: Selector, tapped: list[str]) -> Control | None:
    screen, secrets = context.snapshot.screen, context.secrets
    options = [control for control in screen.controls if control.label and _is_safe(context, control)][:_MAX_OPTIONS]
    if not options:
        return None
    facts = [facts_of(ControlMatch(control.node, control.node, control, screen), secrets) for control in options]
    choice = model.next_move(wanted_facts(selector, secrets), secrets.mask(screen.title), facts, tapped)
    return None if choice is None else options[choice]


def _tap_step(target: Selector | ItemSelector, hold: bool = False) -> dict[str, Any]:
    return {"command": "longPress" if hold else "tap", "args": {"target": as_written(target)}}


def scroll_step(control: Control, screen: Screen) -> dict[str, Any]:
    """Return the step that brings a control into view."""
    direction = "right" if screen.lists.get(control.container or control.node) in ("sideways", "pager") else "down"
    return {"command": "scroll", "args": {"direction": direction, "until": as_written(brief_selector(control, screen))}}


def _first_way(known: KnownMap, page: str, goals: set[str], tried: set[Way]) -> Way | None:
    def ways_from(source: str) -> Iterator[tuple[float, str, Way]]:
        return ((way.cost, way.target, way) for way in known.pages[source].ways if way not in tried)

    paths = cheapest_first([(0.0, page, ())] if page in known.pages else [], ways_from)
    return next((ways[0] for reached, ways in paths if reached in goals and ways), None)


def _has_title_of(known: KnownMap, pages: set[str], screen: Screen) -> bool:
    return any(known.pages[page].title == screen.title != "" for page in pages)


def _is_safe(context: RunContext, control: Control) -> bool:
    """Judged on today's screen, since a control may have changed its meaning since the crawl."""
    decision = context.decide(control, context.snapshot.screen)
    return control.kind == "button" and decision.tap and decision.effect == "opens"


def _take(context: RunContext, control: Control | None, hold: bool = False) -> bool:
    session = context.session
    reachable = session.uncover(control) if control and _is_safe(context, control) else None
    if reachable:
        (session.long_press if hold else session.tap)(reachable.point)
    return reachable is not None
