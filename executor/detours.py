"""Stage 5: other ways to a control. Each gives the moves that it made, in words. None taps what could do harm."""

from collections.abc import Callable, Iterator

from executor.known_map import KnownMap, Way
from executor.located import Located
from executor.model import ModelUnavailable
from executor.session import Session
from executor.shortlist import facts_of, wanted_facts
from navigation.routes import cheapest_first
from schemas.selector import Selector
from viewtree.controls import Control
from viewtree.fields import Match
from viewtree.risk import harm_of
from viewtree.screen import Screen

_MAX_ROUTE_MOVES = 16
_MAX_MODEL_MOVES = 4
_MAX_OPTIONS = 40


def step_back(session: Session) -> list[str]:
    """Closes whatever dialog, menu or drawer is open, or comes back from another app."""
    moves = []
    if not session.sight.in_app and not session.interruption(session.sight):
        moves += ["went back to the app"] * session.pilot.back().in_app
    elif session.sight.screen.shape == "drawer":
        moves += ["closed the drawer"] * session.pilot.back().changed
    while interruption := session.interruption(session.sight, any_dialog=True):
        moves.append(f"dismissed {session.dismiss(interruption)}")
        if not session.sight.changed:
            break
    return moves


def route(session: Session, goals: set[str], locate: Callable[[Way], Located | None]) -> list[str]:
    """Over the map to one of the goals, looking again after each move. Where no way leads on, it goes Back."""
    known, pilot = session.aids.known_map, session.pilot
    moves: list[str] = []
    tried: set[Way] = set()
    lost = relaunched = False
    for _ in range(_MAX_ROUTE_MOVES if known and goals else 0):
        sight = session.sight
        here = session.pages_here(sight)
        if known is None or not goals.isdisjoint(here):
            break
        if not here and (interruption := session.interruption(sight)):
            moves.append(f"dismissed {session.dismiss(interruption)}")
        elif not sight.in_app:
            if relaunched or not moves or session.has_crashed():
                break
            relaunched = True
            session.launch()
            moves.append("launched the app again")
        elif way := _first_way(known, next(iter(here), ""), goals, tried):
            tried.add(way)
            found = locate(way)
            if found and found.match and _take(session, found.match.control, way.gesture == "hold"):
                moves.append(f"went by “{found.words or 'an icon'}” to {way.target}")
        elif here or not (lost or sight.screen.bare or _has_title_of(known, goals, sight.screen)):
            lost = not here  # one Back may close an unknown page; a second would be a guess
            if not pilot.back().changed:
                break
            moves.append("went back")
        else:
            break
    return moves


def explore(
    session: Session, selector: Selector, look: Callable[[Screen], Located | None]
) -> tuple[list[str], Located | None, str]:
    """A few taps of the model's choosing, which are undone if they lead nowhere. The last value says why."""
    model, start = session.aids.model, session.sight.layout
    if model is None or not model.name:
        return [], None, ""
    tapped: list[str] = []
    remark = f"the model did not reach it in {_MAX_MODEL_MOVES} moves"
    while len(tapped) < _MAX_MODEL_MOVES and session.sight.in_app:
        screen = session.sight.screen
        options = [c for c in screen.controls if c.label and _is_safe(session, c)][:_MAX_OPTIONS]
        facts = [facts_of(Match(control.node, control.node, control, screen)) for control in options]
        try:
            choice = model.next_move(wanted_facts(selector), screen.title, facts, tapped) if options else None
        except ModelUnavailable as error:
            choice, remark = None, str(error)
        else:
            remark = "the model saw no way" if choice is None else remark
        if choice is None or not _take(session, options[choice]):
            break
        tapped.append(options[choice].label)
        if found := look(session.sight.screen):
            return [f"went by “{words}”, which the model chose" for words in tapped], found, ""
    for _ in tapped:
        if session.sight.layout != start:
            session.pilot.back()
    return [], None, remark


def _first_way(known: KnownMap, page: str, goals: set[str], tried: set[Way]) -> Way | None:
    def ways_from(source: str) -> Iterator[tuple[float, str, Way]]:
        return ((way.cost, way.target, way) for way in known.pages[source].ways if way not in tried)

    paths = cheapest_first([(0.0, page, ())] if page in known.pages else [], ways_from)
    return next((ways[0] for reached, ways in paths if reached in goals and ways), None)


def _has_title_of(known: KnownMap, pages: set[str], screen: Screen) -> bool:
    return any(known.pages[page].title == screen.title != "" for page in pages)


def _is_safe(session: Session, control: Control) -> bool:
    """Judged on today's screen, since a control may have changed its meaning since the crawl."""
    return control.kind == "button" and not harm_of(control, session.sight.screen, session.pilot.vocabulary)


def _take(session: Session, control: Control | None, hold: bool = False) -> bool:
    pilot = session.pilot
    reachable = pilot.uncover(control) if control and _is_safe(session, control) else None
    if reachable:
        (pilot.long_press if hold else pilot.tap)(reachable.point)
    return reachable is not None
