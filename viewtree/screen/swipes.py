"""What can be swiped on a screen, and where the finger must go down so that the swipe moves it."""

from collections.abc import Callable
from typing import Literal

from viewtree.geometry import Box, Point
from viewtree.node import Node
from viewtree.screen.layers import uncovered_part
from viewtree.screen.screen import Screen
from viewtree.screen.windows import worded

Direction = Literal["down", "up", "right", "left"]  # the part of the content that comes into view

_REACH = 0.36  # of the list, to each side of its middle, so that two views share some rows
_GRIP = 24  # pixels below a sheet's top edge, where its handle is
_STEPS = {"down": (0, 1), "up": (0, -1), "right": (1, 0), "left": (-1, 0)}


def swipeable(screen: Screen, direction: Direction) -> list[Node]:
    """Return the lists that a person would swipe to go that way, largest first."""
    if direction == "up":  # that drag would close a sheet
        return [pane for pane in panes(screen) if pane is not half_open_sheet(screen)]
    return panes(screen) if direction == "down" else strips(screen)


def panes(screen: Screen) -> list[Node]:
    """Return what a swipe up may show more of: the lists that scroll on their own, or a sheet that is half open.

    Of nested lists, a swipe on the outer moves both.
    """
    if sheet := half_open_sheet(screen):
        return [sheet]
    found: list[Node] = []
    for node in screen.scrollers("down"):
        if not any(other.box.clip(node.box).area * 2 > node.box.area for other in found):
            found.append(node)
    return found


def half_open_sheet(screen: Screen) -> Node | None:
    """Return the sheet that rises from the foot of the screen, if its content runs on to that edge."""
    frame, height = screen.frame, screen.display.height
    if screen.shape != "dialog" or frame.left > 0 or any(node.scrollable for node in screen.scrollers("down")):
        return None
    at_foot = (node for node in screen.nodes if node.box.bottom >= 0.95 * height and node.children)
    panels = [node for node in at_foot if node.box.top > height / 5 and node.box.width * 2 > frame.width]
    sheet = max(panels, key=lambda node: node.box.area, default=None)
    if sheet is None:
        return None
    rows = [control.node for control in screen.controls if sheet.contains(control.node) and control.node is not sheet]
    lowest = max((node.box.bottom for node in (*rows, *worded(sheet))), default=0)
    return sheet if sheet.box.bottom - lowest < height / 50 else None


def strips(screen: Screen) -> list[Node]:
    """Return what may be swiped sideways. Not a pager that tabs turn, nor one over rows, which a swipe can delete."""

    def safe(pager: Node) -> bool:
        rows = sum(
            pager.contains(c.node) and screen.scrolls_away(c.node) and c.box.width * 1.2 > pager.box.width
            for c in screen.controls
        )
        large = pager.box.area * 2 > screen.frame.area
        return not large or (rows < 2 and not screen.tab_bars)

    marked = [*screen.scrollers("sideways"), *filter(safe, screen.scrollers("pager"))]
    return marked or (screen.nodes[:1] if _may_be_slide(screen) else [])


def _may_be_slide(screen: Screen) -> bool:
    """Return True for a page of a few words and no list. An intro can handle swipes without being marked scrollable."""
    frame, controls = screen.frame, screen.controls
    has_toolbar = any(control.box.bottom < frame.top + frame.height / 6 for control in controls)
    is_plain = len(controls) < 2 and not has_toolbar and "down" not in screen.lists.values()
    return screen.shape == "page" and bool(screen.texts) and is_plain


def stroke(
    container: Node, screen: Screen, direction: Direction, may_begin_on: Callable[[Node], bool]
) -> tuple[Point, Point] | None:
    """Return where a swipe begins and ends. None where every spot is one that `may_begin_on` forbids.

    It begins clear of the bars, and if it can, clear of whatever would take the drag for itself, as a map does.
    """
    box = container.box.clip(screen.frame)
    if direction == "down" and container is half_open_sheet(screen):
        grip = (box.center[0], box.top + _GRIP)  # lower down, a wheel or a map could take the drag
        return grip, (grip[0], screen.display.height // 10)
    across, down = _STEPS[direction]
    if down:
        box = uncovered_part(box, screen.bars_over(container))
    inner = [node for node in screen.nodes if node.box.overlaps(box) and not node.contains(container)]
    forbidden = [n.box for n in inner if (n.role or n.scrollable) and not may_begin_on(n)]
    grabbing = [node.box for node in inner if _takes_drags(node, container, box)]
    strokes = [
        (
            box.at(0.5 + across * reach + abs(down) * aside, 0.5 + down * reach + abs(across) * aside),
            box.at(0.5 - across * _REACH + abs(down) * aside, 0.5 - down * _REACH + abs(across) * aside),
        )
        for reach in (_REACH, 0.2, 0.05, -0.1)
        for aside in (0.0, -0.3, 0.3, -0.48)
    ]
    allowed = [line for line in strokes if not any(other.holds(line[0]) for other in forbidden)]
    if not allowed or not may_begin_on(container):
        return None
    return next((line for line in allowed if not any(other.holds(line[0]) for other in grabbing)), allowed[0])


def is_filled_by_one_item(container: Node) -> bool:
    """Return True if one picture or text runs from edge to edge of the list, so that scrolling changes no box."""
    top, bottom = container.box.top, container.box.bottom
    parts = (node for node in container.walk() if node is not container and not node.children)
    return any(node.box.top <= top and node.box.bottom >= bottom for node in parts)


def _takes_drags(node: Node, container: Node, box: Box) -> bool:
    if node.axis and node.axis == container.axis:
        return False  # what is left of the swipe passes to the list round it
    draws_itself = node.role == "canvas" and not node.children
    return (draws_itself and node.box.area < box.area) or (node.editable and node.scrollable)
