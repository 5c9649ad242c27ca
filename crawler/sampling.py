"""When enough rows of a list have been tried. Every row of a menu is; a list of data is sampled."""

from crawler.atlas import Atlas
from crawler.page import Page, Spot
from schemas.journal import Gesture, ListLearned, Moved
from viewtree.screen.forms import is_sign_in
from viewtree.text.vocabulary import Vocabulary
from viewtree.text.words import has_letters

_FEW_CHOICES = 12  # up to here every option is tried, since one of them may be "Custom…"
_FEW_CELLS = 6
_SAMPLE = 3  # the first two rows and the last one in sight
_RICH_STREAK, _PLAIN_STREAK = 4, 10  # rows in a row that did nothing new
_MOST_RICH_ROWS = 10


def tried_rows(page: Page, group: str, gesture: Gesture) -> list[tuple[Spot, Moved]]:
    spots = (spot for spot in page.spots if spot.ref.group == group and gesture in spot.moves)
    return [(spot, spot.moves[gesture]) for spot in spots if spot.moves[gesture].outcome != "unreachable"]


def result(atlas: Atlas, move: Moved) -> str:
    """Equal for two moves that did the same."""
    target = atlas.target(move)
    return target.name if target else move.outcome.replace("same", "nothing")


def learned_list(atlas: Atlas, page: Page, group: str, gesture: Gesture, vocabulary: Vocabulary) -> ListLearned | None:
    rows = [spot for spot in page.spots if spot.ref.group == group]
    tried = tried_rows(page, group, gesture)
    if len(rows) < 2 or not tried or (group, gesture) in page.lists or any(spot.tab for spot in rows):
        return None
    results = [result(atlas, move) for _, move in tried]
    target = atlas.target(tried[0][1])
    # Half of a menu can lead to the sign-in page, which says nothing of the other half.
    if any(is_sign_in(other.screen) for _, move in tried if (other := atlas.target(move))):
        needed = _SAMPLE if group in page.rich_groups and len(rows) > _FEW_CHOICES else None
        target = None
    elif target and (not page.floating or target.depth > page.depth):
        needed = _rows_to_agree(atlas, page, rows, gesture, target)
    else:
        needed, target = _quiet_rows_to_agree(page, rows, gesture), None
    if needed and len(set(results)) == 1 and len(results) >= needed:
        return ListLearned(page=page.name, group=group, gesture=gesture, target=target.name if target else "")
    rich = group in page.rich_groups
    streak = _RICH_STREAK if rich else _PLAIN_STREAK
    stale = len(results) > streak and set(results[-streak:]) <= set(results[:-streak])
    if (stale and len(rows) > _FEW_CHOICES) or (rich and len(results) >= _MOST_RICH_ROWS):
        return ListLearned(page=page.name, group=group, gesture=gesture)
    return None


def _rows_to_agree(atlas: Atlas, page: Page, rows: list[Spot], gesture: Gesture, target: Page) -> int | None:
    """For rows that open one page."""
    shows_data = bool(atlas.index.looks[target.name].data_words)
    if rows[0].ref.group in page.rich_groups or gesture == "hold" or _nameless(rows):
        known_before = shows_data and any(target.name in other.lists.values() for other in atlas)
        return 1 if known_before else 2
    if shows_data:
        return min(_SAMPLE, len(rows))
    return _SAMPLE if len(rows) > _FEW_CHOICES else max(len(rows), _SAMPLE) if not page.floating else None


def _quiet_rows_to_agree(page: Page, rows: list[Spot], gesture: Gesture) -> int | None:
    """For rows that do nothing, leave the app, or close their dialog."""
    if gesture == "hold":
        return 2
    if all(spot.ref.route == page.found.activity for spot in rows) and page.found.activity:
        return 2  # they sort, filter or page what is there
    many_choices = len(rows) > _FEW_CHOICES and (page.floating or rows[0].ref.kind == "choice")
    return _SAMPLE if many_choices or rows[0].ref.group in page.rich_groups or _alike_cells(rows) else None


def _nameless(rows: list[Spot]) -> bool:
    """Rows with one label between them, such as each row's own "More"."""
    return len({spot.ref.label for spot in rows}) == 1 and (bool(rows[0].ref.label) or _alike_cells(rows))


def _alike_cells(rows: list[Spot]) -> bool:
    """Days of a month, swatches, thumbnails. A few bare icons in a bar are not: each does its own thing."""
    first = rows[0].ref
    repeated = all(spot.ref.label == first.label for spot in rows) and bool(first.label or first.resource_id)
    numbered = all(not has_letters(spot.ref.label[:1]) for spot in rows)
    return repeated or (numbered and len(rows) > _FEW_CELLS and first.kind != "choice")
