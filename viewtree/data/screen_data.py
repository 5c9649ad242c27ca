"""What one tree says of which words on it are data: by their source, by its structure, and by their shape."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cached_property, lru_cache

from viewtree.data.lists import SAMPLE, ListRow, ListShape, links_to_items
from viewtree.data.rows import rows_of_items
from viewtree.data.wording import is_date, is_prose, tells_of_absence, tells_time
from viewtree.node import Node
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.text.language import is_foreign
from viewtree.text.urls import ANY_ID
from viewtree.text.words import has_figures, has_letters

_SIZE = re.compile(r"(?i)\d[\d.,]*\s?[kmgкмг]?[bбo]\b")  # beside a row, the sign of Clear cache in any language
_FOOT = 0.2  # of a page's height: players, adverts and tab bars come and go there, whatever the page
_REPEATS = 4  # texts of one build that make a list
_LONGEST_VALUE = 3  # texts


class ScreenData:
    """Which nodes of one screen are data. `learned` has the groups of rows that a crawl has found to be data."""

    def __init__(self, screen: Screen, learned: Collection[str] = ()) -> None:
        self.screen, self._learned = screen, learned

    @cached_property
    def groups(self) -> set[str]:
        """The groups of controls that are lists of data."""
        lists = ((group, rows) for group, rows in self._lists.items() if len(rows) > 1)
        likely = {group for group, rows in lists if ListShape.of([ListRow.of(row) for row in rows]).is_likely_data}
        return likely.union(self._learned)

    def is_item(self, control: Control) -> bool:
        """Return True for a song, a message or a headline: a row whose words are surely no command."""
        screen, row = self.screen, ListRow.of(control)
        if ANY_ID in control.route and "?" not in control.node.href:  # one of several titles that link to items
            return len({other.label for other in screen.controls if other.route == control.route}) > 1
        if control.container is None or control.node.role == "button":
            return False
        if control.group not in self.groups or len(self._lists[control.group]) < SAMPLE:
            return False
        facts = (line for line in control.words[1:] if not is_prose(line))
        if any(has_figures(_SIZE.sub("", line)) for line in facts):
            return True
        is_long = is_prose(control.label) or (row.is_record and not control.node.from_reply)
        return is_long and (screen.shape == "page" or len(control.words) > 1)  # in a menu it is still a command

    def is_in_items_menu(self, control: Control) -> bool:
        """Return True for one of several like links that each lead to another page of one item."""
        routes = [row.route for row in self._lists.get(control.group, ())]
        return ANY_ID in control.route and len(set(routes)) == len(routes) >= SAMPLE

    @cached_property
    def item_names(self) -> set[str]:
        """The words from the server on links to items. A side bar's head may repeat them."""
        return {link.label for link in self.screen.controls if ANY_ID in link.route and link.node.from_reply}

    def is_rows_button(self, control: Control) -> bool:
        """Return True for a button in the row of an item on a web page."""
        return bool(control.node.row_key) and not control.route and control.node in self.in_items

    def is_data(self, node: Node) -> bool:
        """Return True if the node's words are those of an item, by their source or by their place."""
        return node.from_reply or node in self.in_items or node in self._values

    @cached_property
    def has_items_title(self) -> bool:
        """True if the page's title is a headline or a date, or came from the server."""
        screen = self.screen
        if screen.shape == "page" and (is_prose(screen.title) or is_date(screen.title)):
            return True
        return any(node.from_reply and line == screen.title for line, node in screen.texts)

    def is_in_doubt(self, node: Node) -> bool:
        """Return True for a text that may be the app's own, but that is likely to come and go."""
        return node in self._stand_ins or self.is_docked(node) or (self.is_at_foot(node) and node not in self.captions)

    def is_docked(self, node: Node) -> bool:
        """Return True for a part of a panel beside a web page, such as a chat. A link there may be of the menu."""
        return not node.landmark and not node.href and self.screen.is_beside_main(node)

    def is_at_foot(self, node: Node) -> bool:
        """Return True if the node stands still at the foot of a page."""
        return node.box.top >= self._foot and node not in self.in_lists

    def is_data_label(self, control: Control) -> bool:
        """Return True if the control's words are data, whatever the control is for."""
        if control.kind == "field":
            return False
        if control.group in self.groups and not control.node.column_head:
            return True
        return control in self.item_links or is_prose(control.label) or tells_time(control.label)

    @cached_property
    def item_links(self) -> set[Control]:
        """The links whose addresses name an item, other than by an id in their path."""
        lists = ([row for row in rows if row.node.href] for rows in self._lists.values())
        return {link for links in lists for link in links_to_items(links)}

    @cached_property
    def rows(self) -> list[Node]:
        """The rows that each hold an item, in document order."""
        return sorted(rows_of_items(self.screen, self.groups), key=lambda row: row.order)

    @cached_property
    def in_items(self) -> set[Node]:
        """The nodes in those rows, and the texts that repeat down a list as the lines of rows do."""
        found: set[Node] = set()
        for row in self.rows:
            if row not in found:
                found.update(row.walk())
        return found | self.repeated_texts

    @cached_property
    def repeated_texts(self) -> set[Node]:
        """The texts in lists that repeat row after row, or that a recycled row holds as a post or an article does."""
        screen = self.screen
        nodes = {node for _, node in screen.texts if node in self.in_lists and not node.column_head} - self.captions
        builds = Counter(map(_build, nodes))
        found = {node for node in nodes if builds[_build(node)] >= _REPEATS}
        for node in nodes - found:
            holder = screen.containers[node]
            in_row = screen.shape == "page" and holder.recycles and node.parent is not holder
            if in_row and is_prose(node.text or node.desc):
                found.add(node)
        return found

    @cached_property
    def captions(self) -> set[Node]:
        """The texts that name a field or a value beside them."""
        return {node for line, node in self.screen.texts if node.caption or line.endswith((":", "："))}

    @cached_property
    def in_lists(self) -> set[Node]:
        """The nodes in lists that run down. A scroller round both the toolbar and a list only folds the header away."""
        screen = self.screen
        lists = [node for node, axis in screen.lists.items() if axis == "down"]
        head = screen.frame.top + screen.frame.height / 20
        outer = (node for node in lists if any(node.contains(other) and node is not other for other in lists))
        frames = [node for node in outer if not node.recycles and node.box.top <= head]
        inside: set[Node] = set()
        for holder in lists:
            if holder not in frames and holder not in inside:
                inside.update(part for child in holder.children for part in child.walk())
        return inside.intersection(screen.containers)

    @cached_property
    def _lists(self) -> defaultdict[str, list[Control]]:
        lists: defaultdict[str, list[Control]] = defaultdict(list)
        for control in self.screen.controls:
            if control.kind == "button" and not (control.cut or control.tab or control.node.column_head):
                lists[control.group].append(control)
        return lists

    @cached_property
    def _values(self) -> set[Node]:
        """The texts, and the links to items, that stand next to a caption in place of a field."""
        found: set[Node] = set()
        for caption in self.captions:
            beside = _next_to(caption)
            parts = list(beside.walk()) if beside else []
            worded = [node for node in parts if node.text]
            if len(worded) <= _LONGEST_VALUE and not any(node.editable or node.checkable for node in parts):
                found.update(node for node in worded if not node.clickable or ANY_ID in node.route)
        return found - self.captions

    @cached_property
    def _stand_ins(self) -> set[Node]:
        """The texts that stand where data would: a page's only line, and one that tells of an absence, with its why."""
        found = self._only_line()
        texts = self.screen.texts
        for place, (line, node) in enumerate(texts):
            if tells_of_absence(line, self.screen.vocabulary):
                found.update(other for _, other in texts[place : place + 2] if other.parent is node.parent)
        return found

    def _only_line(self) -> set[Node]:
        """Return a page's only line, where it may be an empty state that its words do not give away.

        That is so under tabs, above a lone button, and in a language that has no vocabulary.
        """
        screen = self.screen
        tabs = {node for _, bar in screen.tab_bars for tab in bar for node in tab.walk()}
        texts = [(line, node) for line, node in screen.texts if line != screen.title and node not in tabs]
        texts = [(line, node) for line, node in texts if has_letters(line)]
        body = [c for c in screen.controls if not c.tab and (c.container or c.box.center[1] > screen.toolbar_bottom)]
        if screen.shape != "page" or len(texts) != 1 or len(body) > 1:
            return set()
        line, node = texts[0]
        return {node} if tabs or (not is_prose(line) and (body or is_foreign(line))) else set()

    @cached_property
    def _foot(self) -> float:
        frame = self.screen.frame
        return frame.bottom - (_FOOT * frame.height if self.screen.shape == "page" else 0)


@lru_cache(maxsize=8)
def data_of(screen: Screen) -> ScreenData:
    """Return what the tree alone says. The latest few are kept, since several judgements ask about each screen."""
    return ScreenData(screen)


def _build(node: Node) -> tuple[str, str, int]:
    return node.rid, node.cls, node.box.left


def _next_to(node: Node) -> Node | None:
    siblings = node.parent.children if node.parent else []
    return next((other for other in siblings if other.order > node.order and not other.box.empty), None)
