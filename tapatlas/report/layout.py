"""Lays a forest out in rows, each page under its parent, as tightly as its neighbours allow.

A page whose branches are too wide to lie side by side has them on several shelves, which a gutter on the left joins.
So no line crosses another or a page, and a large map keeps the shape of a window. Units are columns and rows.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

_NARROWEST = 40  # a map that fits in so many columns has exactly one row for each depth
_WINDOW_SHAPE = 4.3  # columns for each row that fill a wide window
_GUTTER = 0.7


@dataclass(frozen=True)
class Place:
    column: float
    row: int
    gutter: float | None = None  # the column down which the line from its parent comes, if it is on a lower shelf


@dataclass
class _Outline:
    """The first and last column that is taken in each row."""

    rows: list[tuple[float, float]] = field(default_factory=list)

    def room_for(self, other: "_Outline") -> float:
        """How far right `other` must move to clear this."""
        return max((mine[1] + 1 - its[0] for mine, its in zip(self.rows, other.rows, strict=False)), default=0.0)

    def beside(self, other: "_Outline", shift: float) -> "_Outline":
        moved = other.moved(shift).rows
        shared = [(mine[0], its[1]) for mine, its in zip(self.rows, moved, strict=False)]
        return _Outline(shared + self.rows[len(shared) :] + moved[len(shared) :])

    def moved(self, shift: float) -> "_Outline":
        return _Outline([(left + shift, right + shift) for left, right in self.rows])

    @property
    def left(self) -> float:
        return min(left for left, _ in self.rows)

    @property
    def width(self) -> float:
        return max(right for _, right in self.rows) - self.left + 1


@dataclass
class _Shelf:
    outline: _Outline = field(default_factory=_Outline)
    columns: dict[str, float] = field(default_factory=dict)


def lay_out(roots: Sequence[str], children: Mapping[str, Sequence[str]]) -> dict[str, Place]:
    """Parents come before their children. The leftmost column is 0."""
    order = list(roots)
    for page in order:
        order.extend(children.get(page, ()))
    widest, tried = float(_NARROWEST), []
    while True:
        tried.append(_lay_out_within(widest, order, roots, children))
        columns, rows = _extent(tried[-1])
        shelved = any(place.gutter is not None for place in tried[-1].values()) or any(tried[-1][r].row for r in roots)
        if columns >= rows * _WINDOW_SHAPE or not shelved:
            return min(tried, key=_window_needed)
        widest *= 1.25


def _extent(places: Mapping[str, Place]) -> tuple[float, int]:
    columns = max((place.column for place in places.values()), default=0)
    return columns + 1, max((place.row for place in places.values()), default=0) + 1


def _window_needed(places: Mapping[str, Place]) -> float:
    columns, rows = _extent(places)
    return max(columns, rows * _WINDOW_SHAPE)


def _lay_out_within(
    widest: float, order: Sequence[str], roots: Sequence[str], children: Mapping[str, Sequence[str]]
) -> dict[str, Place]:
    outlines: dict[str, _Outline] = {}
    offsets: dict[str, Place] = {}  # from the parent
    for page in reversed(order):
        below = _hang(_shelve({child: outlines.pop(child) for child in children.get(page, ())}, widest), offsets)
        outlines[page] = _Outline([(0.0, 0.0), *below.rows])
    whole = _hang(_shelve({root: outlines[root] for root in roots}, widest), offsets)
    places = {root: Place(offsets[root].column - whole.left, offsets[root].row - 1) for root in roots}
    for page in order:
        for child in children.get(page, ()):
            parent, offset = places[page], offsets[child]
            gutter = None if offset.gutter is None else parent.column + offset.gutter
            places[child] = Place(parent.column + offset.column, parent.row + offset.row, gutter)
    return places


def _shelve(branches: Mapping[str, _Outline], widest: float) -> list[_Shelf]:
    shelves: list[_Shelf] = []
    for page, outline in branches.items():
        if shelves:
            shift = shelves[-1].outline.room_for(outline)
            if (joined := shelves[-1].outline.beside(outline, shift)).width <= widest:
                shelves[-1].outline, shelves[-1].columns[page] = joined, shift
                continue
        shelves.append(_Shelf(outline, {page: 0.0}))
    return shelves


def _hang(shelves: Sequence[_Shelf], offsets: dict[str, Place]) -> _Outline:
    """Puts the shelves under a parent at column 0, which is centred over the first. Fills `offsets`."""
    if not shelves:
        return _Outline()
    left = shelves[0].outline.left - max(shelves[0].columns.values()) / 2
    rows: list[tuple[float, float]] = []
    for shelf in shelves:
        shift, top = left - shelf.outline.left, len(rows)
        for page, column in shelf.columns.items():
            offsets[page] = Place(column + shift, top + 1, left - _GUTTER if top else None)
        rows += shelf.outline.moved(shift).rows
    along_gutter = top + 1 if top else 0
    return _Outline([(left - _GUTTER, right) for _, right in rows[:along_gutter]] + rows[along_gutter:])
