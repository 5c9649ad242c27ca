"""What one tree says of its page's name."""

import re

from converter.model import NameClues
from viewtree.node import Node
from viewtree.screen.screen import Screen
from viewtree.text.words import has_letters, lines


def clues_of(screen: Screen) -> NameClues:
    """Return what a page's first tree says of its name."""
    if not screen.nodes:
        return NameClues()
    worded = (node for node in screen.nodes if node.text and not node.editable)
    shown = sorted(worded, key=lambda node: node.box.top)
    document = screen.document_title if screen.shape == "page" else ""
    served = {line for node in screen.nodes if node.from_reply for line in lines(node.text)}
    return NameClues(
        _title(screen, document),
        _tab(screen),
        document,
        _toolbar(screen, shown),
        _lead(screen, shown),
        tuple(sorted(served)),
    )


def _title(screen: Screen, document: str) -> str:
    """Return the title, unless it is a picture's description, or is a guess where the document has a title."""
    if document and not screen.nodes[0].page_title and not any(node.heading for node in screen.nodes):
        return ""
    holders = [node for line, node in screen.texts if line == screen.title]
    return "" if holders and all(node.role == "img" for node in holders) else screen.title


def _tab(screen: Screen) -> str:
    tabs = (words for words, tab in screen.selected_tabs if any(node.text or node.desc for node in tab.walk()))
    return re.split("[,，]", next(tabs, ""))[0]  # screen readers are told "Home, tab 1 of 5"


def _toolbar(screen: Screen, shown: list[Node]) -> str:
    """Return the bar's only text, or the only one in its middle. A toolbar's title can be a control."""
    if screen.shape != "page":
        return ""
    frame = screen.frame
    high = (node for node in shown if node.box.center[1] < screen.toolbar_bottom)
    bar = [node for node in high if not screen.scrolls_away(node) and _may_name(node, screen)]
    middle = [node for node in bar if abs(node.box.center[0] - frame.center[0]) * 20 < frame.width]
    if not middle and len(bar) == 1 and bar[0].box.center[0] < frame.center[0]:
        middle = bar
    return next(iter(lines(middle[0].text)), "") if len(middle) == 1 else ""


def _lead(screen: Screen, shown: list[Node]) -> str:
    first = next((node for node in shown if _may_name(node, screen)), None)
    return next((line for line, node in screen.texts if node is first and node not in screen.containers), "")


def _may_name(node: Node, screen: Screen) -> bool:
    return has_letters(node.text) and not screen.vocabulary.is_plain_answer(node.text)
