"""Scrolls until something is in view."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from navigation.session import DeviceSession
from viewtree.node import Node
from viewtree.screen.screen import Screen
from viewtree.screen.swipes import Direction, swipeable

T = TypeVar("T")


def scroller(screen: Screen, direction: Direction) -> Node | None:
    """Return the largest list that can be swiped that way."""
    return next(iter(swipeable(screen, direction)), None)


def seek(
    session: DeviceSession,
    find: Callable[[Screen], T | None],
    directions: Iterable[Direction] = ("down", "up"),
    limit: int = 10,
) -> T | None:
    """Return what `find` finds, scrolling every list each way to its end, or `limit` swipes past where it began."""
    found = find(session.snapshot.screen)
    gone: dict[int, int] = {}  # for each list, the swipes that it has gone the other way
    for direction in directions:
        place = 0
        while found is None and place < len(lists := swipeable(session.snapshot.screen, direction)):
            allowed, gone[place] = limit + gone.get(place, 0), 0
            while found is None and gone[place] < allowed and place < len(lists):
                snapshot = session.scroll(lists[place], direction)
                found, lists = find(snapshot.screen), swipeable(snapshot.screen, direction)
                if not snapshot.changed:
                    break
                gone[place] += 1
            place += 1
    return found
