"""Whether a screen, or the foot of its list, is still loading."""

from collections import Counter

from viewtree.node import Node
from viewtree.screen.screen import Screen
from viewtree.text.words import has_figures

_FEW_CONTROLS = 4
_LIKE_ROWS = 5
_FOOT = 0.75  # of the screen's height
_SHORT_LINE = 24  # characters


def is_loading(screen: Screen) -> bool:
    """Return True for a spinner or a word to that effect, other than at the foot of a list that has content."""
    return any(not _is_at_foot(sign, screen) for sign in _signs(screen))


def is_loading_more(screen: Screen) -> bool:
    """Return True for a spinner or a word to that effect at the foot of a list that has content."""
    return any(_is_at_foot(sign, screen) for sign in _signs(screen))


def may_load_more(screen: Screen) -> bool:
    """Return True for a page with a list of like rows, which an app may fetch in batches. Settings are not."""
    rows = [control for control in screen.controls if screen.scrolls_away(control.node)]
    if screen.shape != "page" or any(row.kind != "button" for row in rows):
        return False
    return any(count >= _LIKE_ROWS for count in Counter(row.group for row in rows).values())


def _signs(screen: Screen) -> list[Node]:
    return [node for node in screen.nodes if _is_spinner(node, screen) or _says_loading(node, screen)]


def _is_at_foot(sign: Node, screen: Screen) -> bool:
    return sign.box.top > screen.frame.at(0, _FOOT)[1] and len(screen.controls) > _FEW_CONTROLS


def _says_loading(node: Node, screen: Screen) -> bool:
    words = node.text or node.desc
    if not 0 < len(words) < _SHORT_LINE or screen.control_of(node):
        return False
    return bool(screen.vocabulary["loading"].begins(words))


def _is_spinner(node: Node, screen: Screen) -> bool:
    """Return True for a progress indicator that stands for a wait, and not for a quota, a score or a goal."""
    if node.role != "progressbar" or node.text or node.box.empty or _has_a_figure(node, screen):
        return False
    has_few_controls = len(screen.controls) < _FEW_CONTROLS
    if node.box.width < 3 * node.box.height:
        return has_few_controls or not screen.control_of(node)
    # A bar waits only on a page that has no content yet.
    bars = sum(other.role == "progressbar" for other in screen.nodes)
    lines = sum(line != screen.title for line, _ in screen.texts)
    return has_few_controls and bars == 1 and lines < 2 and not screen.control_of(node)


def _has_a_figure(indicator: Node, screen: Screen) -> bool:
    """Return True if a number stands inside a ring, or just by a bar, as in "3 of 10 GB"."""
    box = indicator.box
    if box.width >= 3 * box.height:
        reach = screen.frame.width // 10
        box = box._replace(top=box.top - reach, bottom=box.bottom + reach)
    return any(box.holds(node.box.center) and has_figures(node.text or node.desc) for node in screen.nodes)
