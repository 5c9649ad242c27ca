"""Finding a control again on another tree of its page, where values, counts and positions may have changed."""

import math
from collections import Counter
from collections.abc import Sequence

from schemas.journal import ControlRef
from viewtree.platforms.common import is_generated
from viewtree.screen.controls import Control
from viewtree.text.words import has_letters, without_figures


def refs_of(controls: Sequence[Control], view: str = "", scroll_index: int = 0) -> list[ControlRef]:
    """A reference to each of one screen's controls."""
    ids = Counter(control.node.rid for control in controls)
    return [
        ControlRef(
            label=control.label,
            resource_id=control.node.rid,
            cls=control.node.cls,
            kind=control.kind,
            bounds=control.box,
            point=control.point,
            group=control.group,
            route=control.route,
            sole_id=bool(control.node.rid) and ids[control.node.rid] == 1 and not _may_repeat(control),
            scroll_index=scroll_index,
            view=view,
        )
        for control in controls
    ]


def _may_repeat(control: Control) -> bool:
    """A recycled row that is alone today has company tomorrow."""
    recycled = control.container is not None and control.container.recycles
    return recycled and control.kind != "field"


def find_again(ref: ControlRef, controls: Sequence[Control]) -> Control | None:
    like = [c for c in controls if c.node.rid == ref.resource_id and c.node.cls == ref.cls and c.route == ref.route]
    if not like and is_generated(ref.resource_id):
        like = [c for c in controls if (c.group, c.label, c.route) == (ref.group, ref.label, ref.route)]
    exact = [c for c in like if c.label == ref.label]
    if not ref.label and not ref.sole_id:
        # Only its place tells a bare icon from its neighbours; in a list, only its column does.
        left, top, right, bottom = ref.bounds
        exact = [c for c in exact if c.box.left <= (left + right) // 2 < c.box.right and not c.cut]
        exact = [c for c in exact if abs(c.box.height - (bottom - top)) <= 4 and abs(c.box.width - (right - left)) <= 4]
        exact = [c for c in exact if c.container is not None or c.box.top <= (top + bottom) // 2 < c.box.bottom]
    if exact:
        return min(exact, key=lambda control: math.dist(control.point, ref.point))
    if ref.sole_id and len(like) == 1:
        return like[0]
    if ref.kind == "field":
        return next((c for c in like if c.kind == "field" and c.box == ref.bounds), None)
    if has_letters(ref.label):
        # A count in the label may have moved on. In a scrolling list that would be another row.
        pattern = without_figures(ref.label)
        counted = [c for c in like if without_figures(c.label) == pattern and c.box.holds(ref.point)]
        if len(counted) == 1 and sum(without_figures(c.label) == pattern for c in like) == 1:
            return counted[0]
    return None
