"""Which nodes of a screen belong to items of data, and which part of a line is not data."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from urllib.parse import unquote

from viewtree.identity.data import is_prose, tells_time
from viewtree.node import Node
from viewtree.screen.screen import Screen
from viewtree.text.urls import ANY_ID
from viewtree.text.words import fold, has_figures, lines, without_figures

# An address or a handle; a number with its signs; and the dots that a dump leaves of an emoji.
_FIGURE = re.compile(r"[\w.+-]*@\w[\w.-]*|https?://\S+|[(（\[]?[$€£¥￥]?\d[\d.,:/%+-]*[)）\]]?|\.\.+")
# What a page says in place of data goes when the data comes.
_EMPTY_STATE = re.compile(r"(?:no|nothing|none|there (?:is|are) no|you have no)\b.|暂无|暫無|还没有|還沒有|没有|沒有")
_EDGE = " \t,.:;·|/-–—›()[]“”\"'，。：；、（）【】「」《》"
_ROW_ROLES = ("row", "listitem", "article")
_MIN_LETTERS = 4
_MIN_ROWS = 3


class ItemWords:
    """The words of items of data, which show wherever a page repeats its item."""

    def __init__(self, words: Iterable[str]) -> None:
        own = sorted({word for word in words if sum(map(str.isalpha, word)) > 1}, key=lambda word: (-len(word), word))
        patterns = [rf"(?<![A-Za-z]){re.escape(word)}(?![A-Za-z])" for word in own]
        self._pattern = re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)

    def are_in(self, line: str) -> bool:
        return self._pattern.search(line) is not None

    def around(self, line: str) -> list[str]:
        return self._pattern.split(line)


def fixed_part(line: str, items: ItemWords) -> str:
    """Return the line, or its longest run without figures and items' words. Empty where too little is left."""
    if tells_time(line):
        return ""
    runs = [run for part in items.around(line) for run in _FIGURE.split(part)]
    if runs == [line]:
        return line if any(map(str.isalpha, line)) else ""
    if is_prose(line) and not items.are_in(line):
        return ""
    longest = max((run.strip(_EDGE) for run in runs), key=letters)
    return longest if letters(longest) >= _MIN_LETTERS else ""


def letters(text: str) -> int:
    """Return how much the text says, in letters. A Chinese character counts as two."""
    return sum(1 if char < "\u2e80" else 2 for char in text if char.isalpha())


def stands_for_data(line: str) -> bool:
    """Return True for a line such as "No due date", which tells the state of the data."""
    return _EMPTY_STATE.match(fold(line)) is not None


def names_in_links(screen: Screen) -> set[str]:
    """Return the labels that their links' addresses end in, to the letter: the names of users, projects and files."""
    links = ((control.label, unquote(control.node.href).rstrip("/")) for control in screen.controls)
    return {label for label, href in links if label and href.endswith((f"/{label}", f":{label}"))}


def changing_lines(screens: Sequence[Screen]) -> set[str]:
    """Return the first tree's lines that another unscrolled tree of its page has replaced with other words."""
    shown = [
        {
            (n.cls, n.box.left, height): lines(n.text or n.desc)
            for n in screen.nodes
            if n.text or n.desc
            for height in (n.box.top, n.box.center[1])  # a text that is centred in its box begins higher if longer
        }
        for screen in screens
    ]
    changing: set[str] = set()
    for other in shown[1:]:
        there = {without_figures(line) for own in other.values() for line in own}
        replaced = (line for place, own in shown[0].items() if place in other for line in own)
        changing.update(line for line in replaced if without_figures(line) not in there)
    return changing


def item_nodes(screen: Screen, data_groups: Collection[str]) -> set[Node]:
    """Return the nodes that lie in rows of data. A column's head is never one."""
    found: set[Node] = set()
    for row in sorted(rows_of_items(screen, data_groups), key=lambda row: row.order):
        if row not in found:
            found.update(row.walk())
    return {node for node in found if not any(above.column_head for above in (node, *node.ancestors()))}


def rows_of_items(screen: Screen, data_groups: Collection[str]) -> list[Node]:
    """Return the rows round these groups' controls, the rows of a table, repeated rows, and posts."""
    return [*_rows_round(screen, data_groups), *_table_rows(screen), *_repeated_rows(screen), *_posts(screen)]


def _posts(screen: Screen) -> Iterator[Node]:
    """Yield each row with prose or a date among controls of its own. One can fill the screen, so it need not repeat."""
    for row in (node for node in screen.nodes if node.parent and node.parent.recycles):
        nodes = list(row.walk())
        if row.stated_role not in _ROW_ROLES and _is_section(nodes):
            continue
        words = [node.text or node.desc for node in nodes if node.text or not node.clickable]
        controls = sum(node.clickable and not node.checkable for node in nodes)
        if controls > 2 and any(is_prose(line) or tells_time(line) for line in words):
            yield row


def _is_section(nodes: list[Node]) -> bool:
    """Return True for a part of a page or of a form, which no item's row is."""
    return any(
        node.editable or node.heading or node.role in ("main", "navigation") or node.axis == "down" for node in nodes
    )


def _rows_round(screen: Screen, data_groups: Collection[str]) -> Iterator[Node]:
    """Yield each item's row: as far out from its control as holds no other item. A lone item's row must be marked."""
    groups = defaultdict(list)
    for control in screen.controls:
        if control.group in data_groups or ANY_ID in control.route:
            groups[control.group].append(control.node)
    for group, nodes in groups.items():
        held = Counter(above for node in nodes for above in node.ancestors())
        for node in nodes:
            own = [node, *(above for above in node.ancestors() if held[above] == 1)]
            marked = next((above for above in own if above.role in _ROW_ROLES), None)
            if group in data_groups:
                yield own[-1] if len(nodes) > 1 else marked or node
            elif marked and marked.role == "row":
                yield marked


def _table_rows(screen: Screen) -> Iterator[Node]:
    tables = {_table_of(node) for node in screen.nodes if node.column_head and not node.box.empty} - {None}
    yield from (node for node in screen.nodes if tables and node.role == "row" and _table_of(node) in tables)


def _table_of(node: Node) -> Node | None:
    return next((above for above in node.ancestors() if above.role in ("table", "grid")), None)


def _repeated_rows(screen: Screen) -> Iterator[Node]:
    """Yield siblings of one build that mostly have a figure or a date, or that are several lines with no control."""
    for parent in (node for node in screen.nodes if len(node.children) > 1):
        builds: defaultdict[Hashable, list[Node]] = defaultdict(list)
        for child in parent.children:
            builds[child.cls, child.rid, child.style_names, *((n.cls, n.rid) for n in child.children[:1])].append(child)
        for rows in (rows for rows in builds.values() if len(rows) >= (2 if parent.recycles else _MIN_ROWS)):
            inside = [list(row.walk()) for row in rows]
            if any(map(_is_section, inside)):
                continue
            words = [[line for node in nodes for line in lines(node.text or node.desc)] for nodes in inside]
            dated = sum(len(own) > 1 and any(has_figures(line) or tells_time(line) for line in own) for own in words)
            inert = not any(node.clickable or node.checkable for nodes in inside for node in nodes)
            listed = parent.recycles and len(rows) >= _MIN_ROWS and (bool(rows[0].rid) or len(words[0]) > 1)
            if 3 * dated >= 2 * len(rows) or (inert and listed):
                yield from rows
