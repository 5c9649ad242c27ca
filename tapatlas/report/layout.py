"""Lays trees of pages out in rows, each page under its parent, as tightly as its neighbours allow.

Subtrees that are too wide to lie side by side wrap into several bands, joined by a line down a gutter on the left.
So no line crosses another or a page, and a large map keeps the shape of a window. Units are columns and rows.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import networkx as nx

_NARROWEST = 40  # a map that fits in so many columns has exactly one row for each depth
_WINDOW_SHAPE = 4.3  # columns for each row that fill a wide window
_GUTTER = 0.7


@dataclass(frozen=True)
class BoxPlace:
    """Where a page lies on the map."""

    column: float
    row: int
    gutter: float | None = None  # the column down which the line from its parent comes, if it is on a lower band


@dataclass
class _Contour:
    """The first and last column that is taken in each row."""

    rows: list[tuple[float, float]] = field(default_factory=list)

    def room_for(self, other: "_Contour") -> float:
        """Return how far right `other` must move so as not to overlap this."""
        return max((mine[1] + 1 - its[0] for mine, its in zip(self.rows, other.rows, strict=False)), default=0.0)

    def beside(self, other: "_Contour", shift: float) -> "_Contour":
        moved = other.moved(shift).rows
        shared = [(mine[0], its[1]) for mine, its in zip(self.rows, moved, strict=False)]
        return _Contour(shared + self.rows[len(shared) :] + moved[len(shared) :])

    def moved(self, shift: float) -> "_Contour":
        return _Contour([(left + shift, right + shift) for left, right in self.rows])

    @property
    def left(self) -> float:
        return min(left for left, _ in self.rows)

    @property
    def width(self) -> float:
        return max(right for _, right in self.rows) - self.left + 1


@dataclass
class _Band:
    """Subtrees that lie side by side, and the column of each one's root."""

    contour: _Contour = field(default_factory=_Contour)
    columns: dict[str, float] = field(default_factory=dict)


def lay_out(roots: Sequence[str], children: Mapping[str, Sequence[str]]) -> dict[str, BoxPlace]:
    """Return each page's position, from column 0 and row 0, wrapped so that the whole fits a window best."""
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(roots)
    graph.add_edges_from((parent, child) for parent, below in children.items() for child in below)
    order = list(nx.topological_sort(graph))
    widest, tried = float(_NARROWEST), []
    while True:
        tried.append(_lay_out_within(widest, order, roots, children))
        columns, rows = _extent(tried[-1])
        wrapped = any(place.gutter is not None for place in tried[-1].values()) or any(tried[-1][r].row for r in roots)
        if columns >= rows * _WINDOW_SHAPE or not wrapped:
            return min(tried, key=_window_needed)
        widest *= 1.25


def _extent(places: Mapping[str, BoxPlace]) -> tuple[float, int]:
    columns = max((place.column for place in places.values()), default=0)
    return columns + 1, max((place.row for place in places.values()), default=0) + 1


def _window_needed(places: Mapping[str, BoxPlace]) -> float:
    columns, rows = _extent(places)
    return max(columns, rows * _WINDOW_SHAPE)


def _lay_out_within(
    widest: float, order: Sequence[str], roots: Sequence[str], children: Mapping[str, Sequence[str]]
) -> dict[str, BoxPlace]:
    contours: dict[str, _Contour] = {}
    offsets: dict[str, BoxPlace] = {}  # from the parent
    for page in reversed(order):
        below = _place_under_parent(
            _wrap({child: contours.pop(child) for child in children.get(page, ())}, widest), offsets
        )
        contours[page] = _Contour([(0.0, 0.0), *below.rows])
    whole = _place_under_parent(_wrap({root: contours[root] for root in roots}, widest), offsets)
    places = {root: BoxPlace(offsets[root].column - whole.left, offsets[root].row - 1) for root in roots}
    for page in order:
        for child in children.get(page, ()):
            parent, offset = places[page], offsets[child]
            gutter = None if offset.gutter is None else parent.column + offset.gutter
            places[child] = BoxPlace(parent.column + offset.column, parent.row + offset.row, gutter)
    return places


def _wrap(subtrees: Mapping[str, _Contour], widest: float) -> list[_Band]:
    bands: list[_Band] = []
    for page, contour in subtrees.items():
        if bands:
            shift = bands[-1].contour.room_for(contour)
            if (joined := bands[-1].contour.beside(contour, shift)).width <= widest:
                bands[-1].contour, bands[-1].columns[page] = joined, shift
                continue
        bands.append(_Band(contour, {page: 0.0}))
    return bands


def _place_under_parent(bands: Sequence[_Band], offsets: dict[str, BoxPlace]) -> _Contour:
    """Put the bands under a parent at column 0, centred over the first. Fill `offsets`, and return their contour."""
    if not bands:
        return _Contour()
    left = bands[0].contour.left - max(bands[0].columns.values()) / 2
    rows: list[tuple[float, float]] = []
    for band in bands:
        shift, top = left - band.contour.left, len(rows)
        for page, column in band.columns.items():
            offsets[page] = BoxPlace(column + shift, top + 1, left - _GUTTER if top else None)
        rows += band.contour.moved(shift).rows
    along_gutter = top + 1 if top else 0
    return _Contour([(left - _GUTTER, right) for _, right in rows[:along_gutter]] + rows[along_gutter:])
