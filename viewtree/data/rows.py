"""Finds the rows of a screen that each hold one item of data, with all that is in them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator

from viewtree.data.wording import is_prose, tells_time
from viewtree.node import Node
from viewtree.screen.screen import Screen
from viewtree.text.urls import ANY_ID
from viewtree.text.words import has_figures, lines

_ROW_ROLES = ("row", "listitem", "article")
_MIN_ROWS = 3


def rows_of_items(screen: Screen, data_groups: Collection[str]) -> list[Node]:
    """Return the rows round these groups' controls, those of a table, repeated and deletable rows, and posts."""
    others = (_table_rows, _repeated_rows, _deletable_rows, _posts)
    return [*_rows_round(screen, data_groups), *(row for find in others for row in find(screen))]


def _rows_round(screen: Screen, data_groups: Collection[str]) -> Iterator[Node]:
    """Yield each item's row: as far out from its control as holds no other item. A lone item's row must be marked."""
    groups = defaultdict(list)
    for control in screen.controls:
        if not control.node.column_head and (control.group in data_groups or ANY_ID in control.route):
            groups[control.group].append(control.node)
    for group, nodes in groups.items():
        held = Counter(above for node in nodes for above in node.ancestors())
        for node in nodes:
            own = [node, *(above for above in node.ancestors() if held[above] == 1)]
            marked = next((above for above in own if above.role in _ROW_ROLES), None)
            if group in data_groups and len(nodes) > 1:
                yield own[-1]
            elif marked and not _is_section(marked):
                yield marked
            elif group in data_groups:
                yield node


def _table_rows(screen: Screen) -> Iterator[Node]:
    """Yield the rows below a table's heads. A form that is laid out as a table has none."""
    tables: defaultdict[Node | None, list[Node]] = defaultdict(list)
    for row in (node for node in screen.nodes if node.role == "row" and not node.box.empty):
        tables[next((above for above in row.ancestors() if above.role in ("table", "grid")), None)].append(row)
    for rows in tables.values():
        body = next((rows[place:] for place, row in enumerate(rows) if not _is_head(row)), [])
        if len(body) < len(rows) and 3 * sum(map(_is_form_row, body)) < len(body):
            yield from body


def _is_head(row: Node) -> bool:
    """Return True for a row of column heads. A lone head with a date or a link to an item heads only that item."""
    heads = sum(cell.column_head for cell in row.children)
    if heads > 1 and 2 * heads > len(row.children):
        return True
    worded = [node for node in row.walk() if node.text]
    if any(ANY_ID in node.route or tells_time(node.text) for node in worded if not node.href.startswith("?")):
        return False
    return 2 * heads > len(row.children) or (heads > 0 and all(node.column_head for node in worded))


def _is_form_row(row: Node) -> bool:
    """Return True for a row with a field of the page. The fields of an item are numbered."""
    return any(node.editable and node.name and not has_figures(node.name) for node in row.walk())


def _repeated_rows(screen: Screen) -> Iterator[Node]:
    """Yield siblings of one build that look like a list of items."""
    for parent in (node for node in screen.nodes if len(node.children) > 1):
        builds: defaultdict[Hashable, list[Node]] = defaultdict(list)
        for child in parent.children:
            first = (child.children[0].cls, child.children[0].rid) if child.children else None
            builds[child.cls, child.rid, child.style_names, child.clickable, first].append(child)
        for rows in builds.values():
            if len(rows) >= (2 if parent.recycles else _MIN_ROWS) and _are_items(rows, parent.recycles):
                yield from rows


def _are_items(rows: list[Node], recycled: bool) -> bool:
    """Return True if most rows have a figure or a date among several lines, or a list's rows are only to be read."""
    if any(map(_is_section, rows)):
        return False
    words = [[line for node in row.walk() for line in lines(node.text or node.desc)] for row in rows]
    dated = sum(len(own) > 1 and any(has_figures(line) or tells_time(line) for line in own) for own in words)
    if 3 * dated >= 2 * len(rows):
        return True
    listed = recycled and len(rows) >= _MIN_ROWS and (bool(rows[0].rid) or len(words[0]) > 1)
    return listed and not any(node.clickable or node.checkable for row in rows for node in row.walk())


def _deletable_rows(screen: Screen) -> Iterator[Node]:
    """Yield each marked row with words and a Delete of its own. It holds an item, though it may be the only one."""
    for control in (control for control in screen.controls if control.node.row_key):
        row = next((above for above in control.node.ancestors() if above.role in _ROW_ROLES), None)
        if row is None or not screen.vocabulary["deleting"].is_all_of(control.label):
            continue
        if not _is_section(row) and any(row.contains(node) for _, node in screen.texts):
            yield row


def _posts(screen: Screen) -> Iterator[Node]:
    """Yield each row with prose or a date among controls of its own. One can fill the screen, so it need not repeat."""
    for row in (row for holder in screen.lists if holder.recycles for row in holder.children):
        nodes = list(row.walk())
        if sum(node.clickable and not node.checkable for node in nodes) <= 2 or _is_head(row):
            continue
        words = (node.text or node.desc for node in nodes if node.text or not node.clickable)
        is_row = row.stated_role in _ROW_ROLES or not _is_section(row)
        if is_row and any(is_prose(line) or tells_time(line) for line in words):
            yield row


def _is_section(root: Node) -> bool:
    """Return True for a part of a page or of a form, which no item's row is."""
    return any(
        node.editable or node.heading or node.role in ("main", "navigation") or node.axis == "down"
        for node in root.walk()
    )
