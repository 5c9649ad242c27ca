"""Moves between folders become flows between canonical pages."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from converter.model import Attempt, Element, Flow, Page, TypedField
from converter.moves import Move
from converter.pages import Collapsed
from schemas.history import History
from schemas.journal import Gesture
from viewtree.text.vocabulary import Vocabulary

LeadUp = tuple[tuple[Element, Gesture], ...]


class Placed(NamedTuple):
    """A move, with its ends as canonical pages. `source` and `element` are None together."""

    move: Move
    source: str | None
    element: Element | None
    target: str | None


def place(moves: Sequence[Move], collapsed: Collapsed) -> list[Placed]:
    """Return each move with its folders and its control turned into the map's pages and element."""
    placed = []
    for move in moves:
        sources = {collapsed.id_of.get(folder) for folder in move.sources}
        element = (
            collapsed.elements.get((move.sources[0], move.control)) if len(sources) == 1 and move.control else None
        )
        placed.append(Placed(move, sources.pop() if element else None, element, collapsed.id_of.get(move.target)))
    return placed


def attempts(placed: Sequence[Placed]) -> tuple[Attempt, ...]:
    """Return the latest outcome of each control and gesture that was tried."""
    latest = {}
    for move, source, element, target in placed:
        if source and element:
            outcome = "same" if move.outcome == "page" and target == source else move.outcome
            to = move.target if outcome == "external" else target if outcome == "page" else ""
            latest[element, move.gesture] = Attempt(source, element, move.gesture, outcome, to or "")
    return tuple(latest.values())


def flows(
    placed: Sequence[Placed], collapsed: Collapsed, history: History, starts: Sequence[str], vocabulary: Vocabulary
) -> tuple[Flow, ...]:
    """Return the flows by target, each target's click path first. A move within one page is no flow."""
    sightings: defaultdict[Hashable, list[Placed]] = defaultdict(list)
    latest: dict[Hashable, str | None] = {}
    for entry in filter(_is_flow, placed):
        move, _, element, target = entry
        sightings[element or (move.link, move.label), move.gesture, target].append(entry)
        latest[element, move.gesture] = target
    revealers = {shown: entry for entry in placed if entry.source == entry.target for shown in entry.move.shown}
    any_item = _lists_of_data([seen[0] for seen in sightings.values()], collapsed, history)
    by_target: dict[str | None, list[Flow]] = {page: [] for page in collapsed.pages}
    for seen in sightings.values():
        move, source, element, target = max(seen, key=lambda entry: _sureness(entry.move))
        flow = Flow("", source, target or "", element, move.origin, move.gesture, move.label, link=move.link)
        if element:
            inputs = [TypedField(collapsed.elements[move.sources[0], t.field], t.input, t.secret) for t in move.typed]
            secret = any(given.secret for given in inputs)
            flow = replace(
                flow,
                label=element.name,
                inputs=tuple(inputs),
                enter=move.enter,
                any_item=(source, element.group, move.gesture, target) in any_item and bool(element.any_item_json),
                outdated=history.started is not None and latest[element, move.gesture] != target,
                signed_in=seen[0].move.after_sign_in and not secret,
                signs_in=secret or (bool(inputs) and vocabulary["sign_in"].is_all_of(element.name)),
                lead_up=_lead_up(element, revealers),
            )
        by_target[target].append(flow)
    return tuple(
        replace(
            flow,
            id=f"{flow.target}_e{number}",
            returns=_may_return(flow, by_target, collapsed.pages, starts, vocabulary),
        )
        for arrivals in by_target.values()
        for number, flow in enumerate(sorted(arrivals, key=lambda flow: flow.origin != "bfs-click-path"), 1)
    )


def _is_flow(entry: Placed) -> bool:
    """Return True if the move joins two pages. A link or a click path counts even without a source page."""
    move, source, _, target = entry
    rooted = source is not None or bool(move.link) or move.origin == "bfs-click-path"
    return move.outcome == "page" and target is not None and source != target and rooted


def _may_return(
    flow: Flow,
    by_target: Mapping[str | None, Sequence[Flow]],
    pages: Mapping[str, Page],
    starts: Sequence[str],
    vocabulary: Vocabulary,
) -> bool:
    """Return True if the flow may only go back: it is named like Back, or its target opens its source."""
    first_way_in = flow.origin == "bfs-click-path" and flow is by_target[flow.target][0]
    if (
        flow.source is None
        or flow.element is None
        or flow.element.tab
        or flow.element.route
        or flow.any_item
        or (first_way_in and flow.target not in starts)
    ):
        return False
    if _leaves(flow, vocabulary):
        return True
    if pages[flow.target].shape != "page" and pages[flow.source].shape == "page":
        return False
    openers = {other.source for other in by_target[flow.source] if other.source and not _leaves(other, vocabulary)}
    menus = [opener for opener in openers if pages[opener].shape != "page"]
    return flow.target in openers or any(other.source == flow.target for menu in menus for other in by_target[menu])


def _leaves(flow: Flow, vocabulary: Vocabulary) -> bool:
    """Return True for Back, and for a sign-in, which goes on to whichever page asked for it."""
    return flow.signs_in or vocabulary["back"].is_all_of(flow.label)


def _sureness(move: Move) -> int:
    return ("bfs-inferred", "bfs-observed", "bfs-click-path").index(move.origin)


def _lead_up(element: Element, revealers: Mapping[str, Placed]) -> LeadUp:
    """Return the taps within a page that reveal an element, such as opening its section."""
    steps: dict[Element, Gesture] = {}
    while entry := revealers.get(element.view) or revealers.get(element.view.rpartition("/")[0]):
        if entry.element is None or entry.element in steps:
            break
        element = entry.element
        steps[element] = entry.move.gesture
    return tuple(reversed(steps.items()))


def _lists_of_data(moves: Sequence[Placed], collapsed: Collapsed, history: History) -> set[Hashable]:
    """Return the lists whose rows all open one page, each as its page, its group, the gesture and that target."""
    if history.started:
        ids = collapsed.id_of
        return {(ids.get(known.page), known.group, known.gesture, ids.get(known.target)) for known in history.lists}
    targets = defaultdict(set)
    for move, source, element, target in moves:
        if element and element.data:
            targets[source, element.group, move.gesture].add(target)
    return {(*rows, *pages) for rows, pages in targets.items() if len(pages) == 1}
