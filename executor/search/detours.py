"""Stage 5: other ways to a control. Each returns the moves that it made, in words. The guard allows every tap."""

from collections.abc import Callable, Iterator

from executor.context import RunContext
from executor.search.known_map import KnownMap, Way
from executor.search.located import Located
from executor.search.model import ModelUnavailable
from executor.search.shortlist import facts_of, wanted_facts
from navigation.routes import cheapest_first
from schemas.selector import Selector
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.selectors.fields import ControlMatch

_MAX_ROUTE_MOVES = 16
_MAX_MODEL_MOVES = 4
_MAX_OPTIONS = 40


def step_back(context: RunContext) -> list[str]:
    """Closes whatever dialog, menu or drawer is open, or comes back from another app."""
    moves = []
    if not context.snapshot.in_app and not context.interruption(context.snapshot):
        moves += ["went back to the app"] * context.session.back().in_app
    elif context.snapshot.screen.shape == "drawer":
        moves += ["closed the drawer"] * context.session.back().changed
    while interruption := context.interruption(context.snapshot, lost=True):
        moves.append(f"dismissed {context.dismiss(interruption)}")
        if not context.snapshot.changed:
            break
    return moves


def route(context: RunContext, goals: set[str], locate: Callable[[Way], Located | None]) -> list[str]:
    """Over the map to one of the goals, looking again after each move. Where no way leads on, it goes Back."""
    known, session = context.healing.known_map, context.session
    moves: list[str] = []
    tried: set[Way] = set()
    lost = relaunched = False
    for _ in range(_MAX_ROUTE_MOVES if known and goals else 0):
        snapshot = context.snapshot
        here = context.pages_here(snapshot)
        if known is None or not goals.isdisjoint(here):
            break
        if not here and (interruption := context.interruption(snapshot)):
            moves.append(f"dismissed {context.dismiss(interruption)}")
        elif not snapshot.in_app:
            if relaunched or not moves or context.has_crashed():
                break
            relaunched = True
            context.launch()
            moves.append("launched the app again")
        elif way := _first_way(known, next(iter(here), ""), goals, tried):
            tried.add(way)
            found = locate(way)
            if found and found.match and _take(context, found.match.control, way.gesture == "hold"):
                moves.append(f"went by “{found.words or 'an icon'}” to {way.target}")
        elif here or not (lost or snapshot.screen.bare or _has_title_of(known, goals, snapshot.screen)):
            lost = not here  # one Back may close an unknown page; a second would be a guess
            if not session.back().changed:
                break
            moves.append("went back")
        else:
            break
    return moves


def explore(
    context: RunContext, selector: Selector, look: Callable[[Screen], Located | None]
) -> tuple[list[str], Located | None, str]:
    """A few taps of the model's choosing, which are undone if they lead nowhere. The last value says why."""
    model, start, secrets = context.healing.model, context.snapshot.layout, context.secrets
    if model is None or not model.name:
        return [], None, ""
    tapped: list[str] = []
    remark = f"the model did not reach it in {_MAX_MODEL_MOVES} moves"
    while len(tapped) < _MAX_MODEL_MOVES and context.snapshot.in_app:
        screen = context.snapshot.screen
        options = [c for c in screen.controls if c.label and _is_safe(context, c)][:_MAX_OPTIONS]
        facts = [facts_of(ControlMatch(control.node, control.node, control, screen), secrets) for control in options]
        try:
            choice = (
                model.next_move(wanted_facts(selector, secrets), secrets.mask(screen.title), facts, tapped)
                if options
                else None
            )
        except ModelUnavailable as error:
            choice, remark = None, str(error)
        else:
            remark = "the model saw no way" if choice is None else remark
        if choice is None or not _take(context, options[choice]):
            break
        tapped.append(secrets.mask(options[choice].label))
        if found := look(context.snapshot.screen):
            return [f"went by “{words}”, which the model chose" for words in tapped], found, ""
    for _ in tapped:
        if context.snapshot.layout != start:
            context.session.back()
    return [], None, remark


def _first_way(known: KnownMap, page: str, goals: set[str], tried: set[Way]) -> Way | None:
    def ways_from(source: str) -> Iterator[tuple[float, str, Way]]:
        return ((way.cost, way.target, way) for way in known.pages[source].ways if way not in tried)

    paths = cheapest_first([(0.0, page, ())] if page in known.pages else [], ways_from)
    return next((ways[0] for reached, ways in paths if reached in goals and ways), None)


def _has_title_of(known: KnownMap, pages: set[str], screen: Screen) -> bool:
    return any(known.pages[page].title == screen.title != "" for page in pages)


def _is_safe(context: RunContext, control: Control) -> bool:
    """Judged on today's screen, since a control may have changed its meaning since the crawl."""
    return control.kind == "button" and context.session.guard.decide(control, context.snapshot.screen).tap


def _take(context: RunContext, control: Control | None, hold: bool = False) -> bool:
    session = context.session
    reachable = session.uncover(control) if control and _is_safe(context, control) else None
    if reachable:
        (session.long_press if hold else session.tap)(reachable.point)
    return reachable is not None
