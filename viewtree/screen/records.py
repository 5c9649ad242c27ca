"""Finds one record on a screen by its words: the control that opens it, and the way to the rest of its list."""

from viewtree.node import Node
from viewtree.screen.controls import Control
from viewtree.screen.forms import FormField, Purpose, forms_of
from viewtree.screen.forms.form import SIDE_LANDMARKS
from viewtree.screen.screen import Screen
from viewtree.screen.surroundings import row_lines
from viewtree.text.urls import ANY_ID
from viewtree.text.words import fold

_ARROWS = ("›", "»", ">", "→", ">>")


def says(node: Node, words: str) -> bool:
    return fold(words) in fold(f"{node.text}\n{node.desc}")


def shows_words(screen: Screen, words: str) -> bool:
    """Return True if the words are in the page's heading, in any text on show, or in a field that is no search box."""
    queries = {field.node for form in forms_of(screen) for field in form.fields if field.searches}
    in_title = fold(words) in fold(screen.title)
    return in_title or any(says(node, words) for node in screen.nodes if node not in queries)


def is_in_row_of(control: Control, words: str, screen: Screen) -> bool:
    return any(fold(words) in fold(line) for line in (*control.words, *row_lines(control.node, screen)))


def row_with(screen: Screen, words: str) -> Node | None:
    """Return the text by which a list shows the record. A message, a side bar or an echoed query is no row."""
    query = search_box(screen)
    is_result = query is not None and fold(words) in fold(query.value)
    for node in screen.nodes:
        if node.editable or not says(node, words) or not screen.shows(node) or _is_aside(node):
            continue
        control = screen.control_of(node)
        if is_result and (_echoes(node, words) or (control and _searches_again(control, words))):
            continue
        if (control and control.kind == "button") or (node.text and row_lines(node, screen)):
            return node
    return None


def opener_of(row: Node, screen: Screen) -> Control | None:
    """Return the control that opens the record: the one with its words, else the first link or button of its row."""
    if (own := screen.control_of(row)) and own.kind == "button":
        return own
    for holder in row.ancestors():
        inside = [c for c in screen.controls if c.kind == "button" and holder.contains(c.node)]
        if inside:
            return next((control for control in inside if control.route), inside[0])
        if holder.role in ("row", "listitem", "article"):
            break
    return None


def search_box(screen: Screen) -> FormField | None:
    """Return the box that searches the page's own list, or else any other search box."""
    boxes = [f for form in forms_of(screen) if form.purpose is Purpose.SEARCH for f in form.fields if f.searches]
    return min(boxes, key=lambda box: _is_aside(box.node), default=None)


def next_page_link(screen: Screen, number: int) -> Control | None:
    """Return the control that turns a list from its page `number` to the next."""
    links = [c for c in screen.controls if c.kind == "button" and not c.tab]
    numbered = (c for c in links if c.label == str(number + 1) and ("?" in c.node.href or not c.route))
    if any(c.label == str(number + 2) or "?" in c.node.href for c in links) and (link := next(numbered, None)):
        return link
    is_next = screen.vocabulary["next"].begins
    return next((c for c in links if c.label in _ARROWS or (is_next(c.label) and len(c.label) < 14)), None)


def _is_aside(node: Node) -> bool:
    is_message = any(part.stated_role in ("alert", "status") for part in (node, *node.ancestors()))
    return is_message or node.landmark in SIDE_LANDMARKS


def _searches_again(link: Control, words: str) -> bool:
    """Return True for a link with the query in its address. A record's link may carry it too, for the way back."""
    return ANY_ID not in link.route and fold(words) in fold(link.node.href).partition("?")[2]


def _echoes(node: Node, words: str) -> bool:
    """Return True for a line that quotes the query, as in: No results for “tea”."""
    before = fold(node.text or node.desc).partition(fold(words))[0]
    return before.endswith(tuple("\"'“‘«「:："))
