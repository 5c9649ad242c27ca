"""Rows of data that the edge of their list has cut."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from converter.elements import Tree
from viewtree.screen.controls import Control


def regroup_cut_rows(trees: Sequence[Tree], data_groups: Collection[str], scrolled_to_end: bool) -> None:
    """Where rows have no id their size is their group, so a cut one seems to be no row of its list."""
    if not data_groups:
        return
    last = max((tree.view.scroll_index for tree in trees), default=0) if scrolled_to_end else -1
    cut = {
        control
        for view, screen in trees
        for control in screen.controls
        if _at_edge(control, top=view.scroll_index > 0, bottom=view.scroll_index != last)
    }
    menu = {c.label for _, screen in trees for c in screen.controls if c.group not in data_groups and c not in cut}
    for _, screen in trees:
        for above, below in pairwise(screen.controls):
            for row, whole in ((above, below), (below, above)):
                if row in cut and row.label not in menu and whole.group in data_groups and _is_part_of(row, whole):
                    row.group = whole.group


def _at_edge(control: Control, top: bool, bottom: bool) -> bool:
    """`top` and `bottom` say at which edges the list goes on."""
    if control.container is None or not control.container.scrollable:
        return False
    edge = control.container.box
    return (top and control.box.top <= edge.top) or (bottom and control.box.bottom >= edge.bottom)


def _is_part_of(row: Control, whole: Control) -> bool:
    a, b = ((c.container, c.node.cls, c.node.rid, c.box.width) for c in (row, whole))
    return a == b and row.box.height < whole.box.height
