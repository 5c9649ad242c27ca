"""The platforms whose trees and locations can be read. A new one is a reader, a driver, and a line in `PLATFORMS`."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from viewtree.node import Node
from viewtree.platforms import android, web
from viewtree.platforms.location import UNKNOWN, AndroidActivity, PageLocation, WebAddress
from viewtree.text.urls import is_own_route


class Platform(NamedTuple):
    """How one platform's windows and locations are recognised and read."""

    has_window: Callable[[Node], bool]
    read_window: Callable[[list[Node]], None]
    has_location: Callable[[str], bool]
    read_location: Callable[[str, str], PageLocation]


# The first that recognises a window or a location reads it. Android has many dialects, so it takes what is left.
PLATFORMS = (
    Platform(web.is_web_window, web.read_window, is_own_route, WebAddress.of),
    Platform(lambda _: True, android.read_window, lambda _: True, AndroidActivity),
)


def read_window(nodes: list[Node]) -> None:
    """Set the typed fields of one window's nodes, which are in document order."""
    next(platform for platform in PLATFORMS if platform.has_window(nodes[0])).read_window(nodes)


@lru_cache(maxsize=4096)
def location_of(activity: str, address: str = "") -> PageLocation:
    """Return the location that a driver reports, and a journal keeps, as `activity` and `address`."""
    if not activity:
        return UNKNOWN
    return next(platform for platform in PLATFORMS if platform.has_location(activity)).read_location(activity, address)
