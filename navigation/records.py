"""Finds a record on a live device: down its list, on the list's later pages, or by the app's search."""

from functools import partial

from navigation.scrolling import seek
from navigation.session import DeviceSession
from viewtree.node import Node
from viewtree.screen.records import next_page_link, row_with, search_box
from viewtree.screen.screen import Screen

_MAX_SWIPES = 30
_MAX_PAGES = 10


def find_record(session: DeviceSession, words: str, may_search: bool = True) -> Node | None:
    """Bring the row with these words into view, from the list that is in front. Return None if there is none."""
    look = partial(row_with, words=words)
    found = seek(session, look, ("down",), _MAX_SWIPES)
    number = 1
    while found is None and number < _MAX_PAGES and _turn_page(session, number):
        found, number = seek(session, look, ("down",), _MAX_SWIPES), number + 1
    # The list may have begun part of the way down, or be too long to go through.
    found = found or seek(session, lambda screen: look(screen) or _search_box_node(screen), ("up",), _MAX_SWIPES)
    if found is None or not found.editable:
        return found
    return look(session.snapshot.screen) if may_search and search_for(session, words) else None


def search_for(session: DeviceSession, words: str) -> bool:
    """Type the words into the search box in view, and send them. Return False if there is no box that takes them."""
    screen = session.snapshot.screen
    box = search_box(screen)
    if box is None or not session.guard.may_press_enter(box.control, screen):
        return False
    if not session.guard.decide(box.control, screen).tap or not session.type_into(box.control, words):
        return False
    if row_with(session.snapshot.screen, words) is None or session.snapshot.final:
        session.key("enter")
    session.close_keyboard()
    return True


def _search_box_node(screen: Screen) -> Node | None:
    box = search_box(screen)
    return box.node if box else None


def _turn_page(session: DeviceSession, number: int) -> bool:
    before = session.snapshot
    link = next_page_link(before.screen, number)
    if link is None or not session.guard.decide(link, before.screen).tap:
        return False
    return session.tap(link.point).digest != before.digest
