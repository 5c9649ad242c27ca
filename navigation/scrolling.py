"""Scrolls until something is in view."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from navigation.session import DeviceSession, Direction
from viewtree.node import Node
from viewtree.screen.screen import Screen

T = TypeVar("T")


def scroller(screen: Screen, direction: Direction) -> Node | None:
    """The list that a person would swipe to go that way."""
    return next(iter(screen.scrollers("down") if direction in ("down", "up") else strips(screen)), None)


def strips(screen: Screen) -> list[Node]:
    """What may be swiped sideways. Not a pager that tabs turn, nor one over rows, since a swipe can delete a row."""

    def safe(pager: Node) -> bool:
        rows = sum(
            pager.contains(c.node) and screen.scrolls_away(c.node) and c.box.width * 1.2 > pager.box.width
            for c in screen.controls
        )
        large = pager.box.area * 2 > screen.frame.area
        return not large or (rows < 2 and not screen.tab_bars)

    return [*screen.scrollers("sideways"), *filter(safe, screen.scrollers("pager"))]


def seek(
    session: DeviceSession,
    find: Callable[[Screen], T | None],
    directions: Iterable[Direction] = ("down", "up"),
    limit: int = 10,
) -> T | None:
    """What `find` finds, scrolling each way in turn to the list's end, or `limit` swipes past where it began."""
    found, swipes = find(session.snapshot.screen), 0
    for direction in directions:
        allowed, swipes = limit + swipes, 0
        while found is None and swipes < allowed and (container := scroller(session.snapshot.screen, direction)):
            snapshot = session.scroll(container, direction)
            found = find(snapshot.screen)
            if not snapshot.changed:
                break
            swipes += 1
    return found
