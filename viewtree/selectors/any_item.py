"""Any item of a list of data: describing the list's rows, and finding one whatever it says today."""

from collections import Counter
from collections.abc import Iterable
from itertools import filterfalse

from schemas.selector import ItemSelector, ItemShape
from viewtree.safety.guard import Guard
from viewtree.safety.reading import deed_in
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.screen.surroundings import row_lines
from viewtree.text.marks import has_mark
from viewtree.text.rewording import EXTENDED, TOUCHED_UP, id_likeness, likeness
from viewtree.text.urls import ANY_ID, ANY_NAME, fits_route
from viewtree.text.words import fold

_MAX_MENU_ROWS = 8
_SIZE_SLACK = 0.12


def any_item_selector(control: Control, screen: Screen, others: Iterable[Screen] = ()) -> ItemSelector:
    """For the list that the control is a row of. `others` are more views of the page, with more of its menu rows."""
    rows = [row for row in screen.controls if row.group == control.group and not row.cut] or [control]
    width, height = Counter((row.box.width, row.box.height) for row in rows).most_common(1)[0][0]
    if route := _route_of_rows(control, rows, screen):  # a link is as large as its words, so its size says nothing
        return ItemSelector(anyItem=ItemShape(route=route, group=control.group, example=control.label or None))
    shape = ItemShape(
        group=control.group if control.node.row_key else None,
        id=control.node.rid or None,
        childIds=None if control.node.rid else _child_ids(control) or None,
        tagName=control.node.cls or None,
        width=width,
        height=height,
        example=control.label or None,
        notText=_menu_rows(control, width, (screen, *others))[:_MAX_MENU_ROWS] or None,
    )
    return ItemSelector(anyItem=ItemShape(**shape.model_dump(exclude_none=True)))


def _menu_rows(control: Control, width: int, views: Iterable[Screen]) -> tuple[str, ...]:
    """Return the words of the rows that look like this list's own, but belong to another group."""
    labels = (
        other.label
        for view in views
        for other in view.controls
        if other.group != control.group and other.label and not other.cut and _may_be_row(other)
        if other.node.cls == control.node.cls and _near(other.box.width, width, 0.25)
    )
    return tuple(dict.fromkeys(labels))


def _route_of_rows(control: Control, rows: list[Control], screen: Screen) -> str:
    """Return what the addresses of a list's links share, with `ANY_NAME` for a step that names the record."""
    steps = control.route.split("/")
    if not control.route or ANY_ID in control.route:  # as in /models/churn/versions/7, in the row of "churn"
        words = {*control.words, *row_lines(control.node, screen)} - {steps[-1]}
        return "/".join(ANY_NAME if step in words else step for step in steps)
    others = [other for row in rows if len(other := row.route.split("/")) == len(steps)]
    named = set(fold(control.label).split("/"))
    differs = [fold(step) in named or any(other[place] != step for other in others) for place, step in enumerate(steps)]
    return "/".join(ANY_NAME if step and is_data else step for step, is_data in zip(steps, differs, strict=True))


def rows_of(shape: ItemShape, screen: Screen) -> list[Control]:
    """Return the rows that fit the shape, best first: the example, then the closest fits from the top."""

    def is_menu_row(row: Control) -> bool:
        return row.label != shape.example and any(likeness(w, row.label) >= EXTENDED for w in shape.notText or ())

    fits = {row: fit for row in screen.controls if _may_be_row(row) and (fit := _fit(shape, row))}
    if in_place := {row: fit for row, fit in fits.items() if row.group == shape.group}:
        fits = in_place
    return sorted(filterfalse(is_menu_row, fits), key=lambda row: (row.label != shape.example, -fits[row]))


def items_of(shape: ItemShape, screen: Screen, guard: Guard) -> list[Control]:
    """Return those of `rows_of` that are wholly in view, and that the guard lets be tapped."""
    whole = (row for row in rows_of(shape, screen) if not _half_hidden(row, shape, screen))
    whole = (row for row in whole if not has_mark(row.label))  # another test is about to delete it
    # Any row will do, so one whose words are even in doubt is passed over.
    return [row for row in whole if guard.decide(row, screen).tap and not deed_in(row.label, screen.vocabulary)]


def _may_be_row(control: Control) -> bool:
    return control.kind == "button" and not control.tab


def _fit(shape: ItemShape, row: Control) -> int:
    """0 for a row of another kind. Ids may have been renamed, and a row with a longer title is taller."""
    node = row.node
    if shape.tagName and shape.tagName.lower() not in (node.cls.lower(), node.short_class.lower()):
        return 0
    if shape.route:
        return int(fits_route(node.route, shape.route))  # a link is as wide as its text, so size says nothing
    sized = _sized(shape, row)
    if shape.group and shape.group == row.group:
        return 2 + sized
    if shape.id:
        if id_likeness(shape.id, node.rid) >= TOUCHED_UP:
            return 2 + sized
        return int(sized and bool(node.rid and shape.height) and row.container is not None)
    if shape.childIds:
        own = _child_ids(row)
        shared = sum(any(id_likeness(old, new) >= TOUCHED_UP for new in own) for old in shape.childIds)
        if shared == len(shape.childIds) == len(own):
            return 2 + sized
        return int(sized and shared * 2 >= len(shape.childIds))
    return int(sized)


def _sized(shape: ItemShape, row: Control) -> bool:
    """The same size, or on a screen of another width the same shape."""
    if shape.height is None:
        return row.container is not None
    scale = row.box.width / shape.width if shape.width else 1
    scales = (1,) if abs(scale - 1) <= _SIZE_SLACK else (scale,) if row.container and 0.6 <= scale <= 1.6 else ()
    return any(_near(row.box.height, shape.height * factor, _SIZE_SLACK) for factor in scales)


def _half_hidden(row: Control, shape: ItemShape, screen: Screen) -> bool:
    """A row that the list's edge has cut can have lost the words that would show it to be harmful."""
    if row.cut or (screen.keyboard and screen.keyboard.overlaps(row.box)):
        return True
    edge = row.container.box if row.container and row.container.scrollable else None
    at_edge = edge is not None and (row.box.top <= edge.top or row.box.bottom >= edge.bottom)
    return (
        at_edge
        and not shape.route
        and shape.height is not None
        and row.box.height < shape.height
        and not _sized(shape, row)
    )


def _child_ids(control: Control) -> tuple[str, ...]:
    return tuple(sorted({node.short_id for node in control.node.walk() if node.rid}))


def _near(value: float, wanted: float, slack: float) -> bool:
    return abs(value - wanted) <= slack * wanted
