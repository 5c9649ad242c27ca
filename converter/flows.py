"""Moves between folders become flows between canonical pages."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

from converter.history import History
from converter.model import Attempt, Element, Flow, Input
from converter.moves import Move
from converter.pages import Collapsed
from schemas.journal import Gesture

LeadUp = tuple[tuple[Element, Gesture], ...]


class Placed(NamedTuple):
    """A move, with its ends as canonical pages. `source` and `element` are None together."""

    move: Move
    source: str | None
    element: Element | None
    target: str | None


def place(moves: Sequence[Move], collapsed: Collapsed) -> list[Placed]:
    placed = []
    for move in moves:
        sources = {collapsed.id_of.get(folder) for folder in move.sources}
        element = (
            collapsed.elements.get((move.sources[0], move.control)) if len(sources) == 1 and move.control else None
        )
        placed.append(Placed(move, sources.pop() if element else None, element, collapsed.id_of.get(move.target)))
    return placed


def attempts(placed: Sequence[Placed]) -> tuple[Attempt, ...]:
    latest = {}
    for move, source, element, target in placed:
        if source and element:
            outcome = "same" if move.outcome == "page" and target == source else move.outcome
            to = move.target if outcome == "external" else target if outcome == "page" else ""
            latest[element, move.gesture] = Attempt(source, element, move.gesture, outcome, to or "")
    return tuple(latest.values())


def flows(placed: Sequence[Placed], collapsed: Collapsed, history: History) -> tuple[Flow, ...]:
    """In the order of their targets, each target's click path first. A move within one page is no flow."""
    leads: defaultdict[Hashable, list[Placed]] = defaultdict(list)  # where each control has led, in order
    distinct: dict[Hashable, Placed] = {}
    for entry in placed:
        move, source, element, target = entry
        if move.outcome != "page" or target is None or source == target:
            continue
        if source is None and not move.link and move.origin != "bfs-click-path":
            continue
        leads[element, move.gesture].append(entry)
        key = (element, move.gesture, target) if element else (move.link, move.label, target)
        if key not in distinct or _sureness(move) > _sureness(distinct[key].move):
            distinct[key] = entry
    order = {page: position for position, page in enumerate(collapsed.pages)}
    revealers = {_state(entry.move.view): entry for entry in placed if entry.move.view and entry.source == entry.target}
    any_item = _lists_of_data(list(distinct.values()), collapsed, history)
    counts: Counter[str] = Counter()
    result = []
    for move, source, element, target in sorted(
        distinct.values(), key=lambda e: (order[e.target or ""], -_sureness(e.move))
    ):
        assert target is not None
        counts[target] += 1
        flow = Flow(
            f"{target}_e{counts[target]}",
            source,
            target,
            element,
            move.origin,
            move.gesture,
            move.label,
            link=move.link,
        )
        if element:
            led = leads[element, move.gesture]
            flow = replace(
                flow,
                label=element.name,
                inputs=tuple(
                    Input(collapsed.elements[move.sources[0], t.field], t.input, t.secret) for t in move.typed
                ),
                enter=move.enter,
                any_item=(source, element.group, move.gesture, target) in any_item and bool(element.any_item_json),
                outdated=history.started is not None and led[-1].target != target,
                signed_in=move.after_sign_in and led[0].target != target and not led[0].move.after_sign_in,
                lead_up=_lead_up(element, revealers),
            )
        result.append(flow)
    return tuple(result)


def _sureness(move: Move) -> int:
    return ("bfs-inferred", "bfs-observed", "bfs-click-path").index(move.origin)


def _state(view: str) -> str:
    """The trees of one folder, or of one variant, show one state of a page."""
    return view.rpartition("/")[0]


def _lead_up(element: Element, revealers: dict[str, Placed]) -> LeadUp:
    steps: dict[Element, Gesture] = {}
    while (entry := revealers.get(_state(element.view))) and entry.element and entry.element not in steps:
        element = entry.element
        steps[element] = entry.move.gesture
    return tuple(reversed(steps.items()))


def _lists_of_data(moves: Sequence[Placed], collapsed: Collapsed, history: History) -> set[Hashable]:
    """Lists whose every row opens one page, each as its page, its group, the gesture and that target."""
    if history.started:
        ids = collapsed.id_of
        return {(ids.get(known.page), known.group, known.gesture, ids.get(known.target)) for known in history.lists}
    targets = defaultdict(set)
    for move, source, element, target in moves:
        if element and element.data:
            targets[source, element.group, move.gesture].add(target)
    return {(*rows, *pages) for rows, pages in targets.items() if len(pages) == 1}
