"""Finds the lists that have more rows out of view, though nothing in the tree says that they scroll."""

from collections.abc import Sequence
from itertools import pairwise

from viewtree.geometry import Box
from viewtree.node import Node

_LEAST_ROWS = 3
_CUT = 0.9  # a row is cut if it is less high than this share of its neighbours


def unmarked_lists(nodes: Sequence[Node], frame: Box) -> list[Node]:
    """Return the lists that are full to the foot of the screen, and any other column whose edge cuts a row."""
    found = []
    for node in nodes:
        if node.scrollable or not (node.axis == "down" or (node.axis is None and len(node.children) > _LEAST_ROWS)):
            continue
        if (rows := _rows_of(node)) and _overflows(node, rows, frame):
            found.append(node)
    return found


def _overflows(node: Node, rows: list[Node], frame: Box) -> bool:
    reaches_foot = frame.top <= 0 and node.box.height * 2 > frame.height and node.box.bottom > 0.8 * frame.bottom
    if node.axis:
        return _cuts_a_row(node, rows) or (reaches_foot and _is_full(node, rows))
    return reaches_foot and _cuts_a_row(node, rows) and _are_alike(rows)


def _rows_of(node: Node) -> list[Node]:
    """Return the node's rows, if it has a few and they stand one below another."""
    rows = node.children
    while node.axis and len(rows) == 1:
        rows = rows[0].children
    is_column = len(rows) >= _LEAST_ROWS and (node.axis or all(a.box.bottom <= b.box.top for a, b in pairwise(rows)))
    return rows if is_column else []


def _is_full(node: Node, rows: list[Node]) -> bool:
    """Return True if there is no more room under the last row than between two rows."""
    return node.box.bottom - rows[-1].box.bottom <= max(rows[-1].box.top - rows[-2].box.bottom, 0)


def _cuts_a_row(node: Node, rows: list[Node]) -> bool:
    first, last = rows[0].box, rows[-1].box
    if last.bottom >= node.box.bottom and last.height < _CUT * min(row.box.height for row in rows[-3:-1]):
        return True
    is_scrolled = first.top <= node.box.top and first.height < _CUT * min(row.box.height for row in rows[1:3])
    return is_scrolled and _is_full(node, rows)


def _are_alike(rows: list[Node]) -> bool:
    """Return True if most rows have one height, as the toolbar, the body and the tabs of a page have not."""
    heights = [row.box.height for row in rows]
    return max(map(heights.count, heights)) >= max(_LEAST_ROWS, len(rows) / 2)
