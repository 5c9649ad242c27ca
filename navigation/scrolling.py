"""Scrolls until something is in view."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from navigation.session import DeviceSession
from navigation.snapshot import Snapshot
from viewtree.node import Node
from viewtree.screen.loading import is_loading_more, may_load_more
from viewtree.screen.screen import Screen
from viewtree.screen.swipes import Direction, swipeable

T = TypeVar("T")


def scroller(screen: Screen, direction: Direction) -> Node | None:
    """Return the largest list that can be swiped that way."""
    return next(iter(swipeable(screen, direction)), None)


def scroll_on(
    session: DeviceSession, pane: Node, direction: Direction, has_moved: bool, fling: bool = False
) -> Snapshot:
    """Swipe a list once. At its end, wait for rows that it may be fetching. `changed` is false if none came.

    `has_moved` says that earlier swipes brought it to its end, which is what makes an app fetch more.
    """
    snapshot = session.scroll(pane, direction, fling)
    if snapshot.changed or snapshot.final or direction != "down":
        return snapshot
    if is_loading_more(snapshot.screen):
        snapshot = session.await_change(session.waits.load, lambda now: not is_loading_more(now.screen))
    elif has_moved and may_load_more(snapshot.screen):
        snapshot = session.await_change(session.react)
    else:
        return snapshot
    # New rows come below the screen's edge, so only another swipe shows them.
    same = (other for other in swipeable(snapshot.screen, direction) if other.box == pane.box)
    again = None if snapshot.changed else next(same, None)
    return session.scroll(again, direction) if again else snapshot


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
                snapshot = scroll_on(session, lists[place], direction, has_moved=gone[place] > 0)
                found, lists = find(snapshot.screen), swipeable(snapshot.screen, direction)
                if not snapshot.changed:
                    break
                gone[place] += 1
            place += 1
    return found
