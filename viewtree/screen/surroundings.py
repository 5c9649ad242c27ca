"""What stands round a control: its row, and the named parts of the page that it is in."""

import re
from collections.abc import Iterator

from viewtree.node import Node
from viewtree.screen.screen import Screen
from viewtree.text.rewording import spelled
from viewtree.text.words import lines

_ROW_ROLES = ("row", "listitem", "article", "treeitem")


def row_lines(node: Node, screen: Screen) -> list[str]:
    """Return the lines of the row or card that the node is in. Empty if it is in none.

    That is the nearest row with words of its own, since a row's buttons can be a small list inside it.
    """
    own = _lines_under(node)
    for holder in (node, *node.ancestors()):
        if not _is_row(holder, node, screen):
            continue
        found = _lines_under(holder)
        if holder is node and _fills_its_list(node, screen):
            return found
        if others := [line for line in found if line not in own]:
            return [*others, *own]
    return []


def is_in_row(node: Node, words: str, screen: Screen) -> bool:
    """Return True if the node's row has these whole words, so that `Item 1` is not found in `Item 12`."""
    wanted = re.compile(rf"(?<![A-Za-z0-9]){re.escape(spelled(words))}(?![A-Za-z0-9])")
    return any(wanted.search(spelled(line)) for line in row_lines(node, screen))


def landmark_of(node: Node) -> str:
    """Return the ARIA landmark round the node, such as `navigation`, or an empty string."""
    return next((part.landmark for part in node.walk() if part.landmark), "")


def holder_names(node: Node) -> Iterator[str]:
    """Yield the ids that the app's authors gave to what holds the node, nearest first, and its form's address."""
    for holder in node.ancestors():
        yield from filter(None, (holder.own_id, holder.test_id))
    if node.form_action:
        yield node.form_action


def _is_row(holder: Node, node: Node, screen: Screen) -> bool:
    parent = holder.parent
    if holder.role in _ROW_ROLES:
        return True
    if parent is None or holder.box.area * 2 > screen.frame.area:
        return False
    if parent in screen.lists and len(_namesakes(holder, node)) == 1:
        return parent.recycles or len(parent.children) > 1
    siblings = (other for other in parent.children if other is not holder and other.cls == holder.cls)
    return holder is not node and len(_namesakes(holder, node)) == 1 and any(_namesakes(s, node) for s in siblings)


def _fills_its_list(node: Node, screen: Screen) -> bool:
    container = screen.containers.get(node)
    return container is not None and node.box.width * 2 > container.box.width


def _namesakes(root: Node, node: Node) -> list[Node]:
    build, words = (node.cls, node.rid, node.clickable), _lines_under(node)
    alike = (part for part in root.walk() if (part.cls, part.rid, part.clickable) == build)
    return [part for part in alike if _lines_under(part) == words]


def _lines_under(root: Node) -> list[str]:
    shown = (part.text or part.desc for part in root.walk() if not part.password)
    return list(dict.fromkeys(line for words in shown for line in lines(words)))
