"""When enough rows of a list have been tried. Every row of a menu is; a list of data is sampled."""

from collections.abc import Sequence

from crawler.model.graph import PageGraph
from crawler.model.page import CrawledPage, KnownControl
from schemas.journal import Gesture, ListLearned, Moved
from viewtree.data.lists import LONG_LIST
from viewtree.screen.forms import is_sign_in
from viewtree.text.words import has_letters

_FEW_CELLS = 6
_SAMPLE = 3  # the first two rows and the last one in view
_DATA_STREAK, _PLAIN_STREAK = 4, 10  # rows in a row that did nothing new
_MOST_DATA_ROWS = 10


def tried_rows(page: CrawledPage, group: str, gesture: Gesture) -> list[tuple[KnownControl, Moved]]:
    rows = (known for known in page.groups[group] if gesture in known.moves)
    return [(known, known.moves[gesture]) for known in rows if known.moves[gesture].outcome != "unreachable"]


def learned_list(graph: PageGraph, page: CrawledPage, group: str, gesture: Gesture) -> ListLearned | None:
    """Return the event that ends the tries of a group's rows, once the rest can be expected to show nothing new."""
    rows, tried = page.groups[group], tried_rows(page, group, gesture)
    if len(rows) < 2 or not tried or (group, gesture) in page.lists or any(row.tab for row in rows):
        return None
    targets = [graph.target(move) for _, move in tried]
    results = [
        t.name if t else move.outcome.replace("same", "nothing") for t, (_, move) in zip(targets, tried, strict=True)
    ]
    target, like_data = targets[0], page.shape_of(group).is_likely_data
    if any(other and is_sign_in(other.screen) for other in targets):
        # Half of a menu can lead to the sign-in page, which says nothing of the other half.
        needed, target = _SAMPLE if like_data and len(rows) > LONG_LIST else None, None
    elif target and (not page.floating or target.depth > page.depth):
        needed = _rows_to_agree(graph, page, rows, gesture, target)
    else:
        needed, target = _quiet_rows_to_agree(page, rows, gesture), None
    if needed and len(set(results)) == 1 and len(results) >= needed:
        return ListLearned(page=page.name, group=group, gesture=gesture, target=target.name if target else "")
    if _shows_nothing_new(results, [move for _, move in tried], len(rows), like_data):
        return ListLearned(page=page.name, group=group, gesture=gesture)
    return None


def _shows_nothing_new(results: Sequence[str], moves: Sequence[Moved], rows: int, like_data: bool) -> bool:
    """Return True if a long list's latest rows have only repeated earlier results, or enough data has been tried."""
    streak = _DATA_STREAK if like_data else _PLAIN_STREAK
    # A row that changes its page in place, as a folder does, may have brought new rows with it.
    opens_in_place = not like_data and any(move.outcome == "same" for move in moves[-streak:])
    stale = not opens_in_place and len(results) > streak and set(results[-streak:]) <= set(results[:-streak])
    return (stale and rows > LONG_LIST) or (like_data and len(results) >= _MOST_DATA_ROWS)


def _rows_to_agree(
    graph: PageGraph, page: CrawledPage, rows: list[KnownControl], gesture: Gesture, target: CrawledPage
) -> int | None:
    """Return how many rows must open one page before the others are taken to. None if all must be tried."""
    shape, shows_data = page.shape_of(rows[0].ref.group), bool(graph.index[target.name].data_words)
    if shape.is_likely_data or gesture == "hold" or _have_one_name(rows):
        known_before = shows_data and any(target.name in other.lists.values() for other in graph)
        return 1 if known_before else 2
    if shows_data:
        return min(_SAMPLE, len(rows))
    return None if page.floating and len(rows) <= LONG_LIST else shape.sample


def _quiet_rows_to_agree(page: CrawledPage, rows: list[KnownControl], gesture: Gesture) -> int | None:
    """The same for rows that do nothing, leave the app, or close their dialog."""
    sorts_or_filters = page.found.activity and all(row.ref.route == page.found.activity for row in rows)
    if gesture == "hold" or sorts_or_filters:
        return 2
    # Among a few options each is tried, since one of them may be "Custom…".
    many_choices = len(rows) > LONG_LIST and (page.floating or rows[0].ref.kind == "choice")
    return _SAMPLE if many_choices or page.shape_of(rows[0].ref.group).is_data or _are_cells(rows) else None


def _have_one_name(rows: list[KnownControl]) -> bool:
    """Return True for rows that share their label, such as each row's own "More"."""
    return len({row.ref.label for row in rows}) == 1 and (bool(rows[0].ref.label) or _are_cells(rows))


def _are_cells(rows: list[KnownControl]) -> bool:
    """Return True for days of a month, swatches or thumbnails. A few bare icons in a bar each do their own thing."""
    first = rows[0].ref
    repeated = all(row.ref.label == first.label for row in rows) and bool(first.label or first.resource_id)
    numbered = all(not has_letters(row.ref.label[:1]) for row in rows)
    return repeated or (numbered and len(rows) > _FEW_CELLS and first.kind != "choice")
