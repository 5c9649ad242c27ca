"""What on a page could show that it is that page, best first."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum

from converter import Page
from testgen.census import Census
from testgen.plan import Match
from testgen.steady import ItemWords, steady_part, tells_time
from testgen.targets import match_for
from viewtree.node import Node
from viewtree.screen.screen import Screen
from viewtree.screen.tabs import first_words
from viewtree.text.vocabulary import builtin

_MAX_OF_A_GRADE = 8


class Grade(IntEnum):
    """A release rewords controls more often than headings, and moves or drops the rows that lead somewhere."""

    TITLE = 0
    TAB = 1
    COPY = 2
    INERT_CONTROL = 3
    CONTROL = 4
    ID = 5
    DOUBTFUL = 6  # it may belong to an item of data, or go with the page's state
    PLAIN_ANSWER = 7


@dataclass(frozen=True)
class Mark:
    grade: Grade
    match: Match


@dataclass(frozen=True)
class Setting:
    """What the map knows of a page that its tree does not tell."""

    items: ItemWords
    shows_item: bool
    leading: Collection[str]  # the labels of controls that lead somewhere, or that the crawl could not follow


def marks_of(page: Page, screen: Screen, setting: Setting, census: Census) -> list[Mark]:
    """`screen` is the page's first view. No mark has a clock, a counter or the words of an item of data."""
    counts = dict.fromkeys(Grade, 0)
    marks: dict[Match, Mark] = {}
    for mark in (
        *_tabs(screen),
        *_copy(page, screen, setting, census),
        *_controls(page, screen, setting),
        *_ids(screen),
    ):
        if len(mark.match.value) == 1 and mark.match.value.isascii():  # a weekday's initial, or a cross
            continue
        if mark.match not in marks and counts[mark.grade] < _MAX_OF_A_GRADE:
            counts[mark.grade] += 1
            marks[mark.match] = mark
    return sorted(marks.values(), key=lambda mark: mark.grade)


def _steady(line: str, node: Node, items: ItemWords) -> Match | None:
    match, part = match_for(line, node), steady_part(line, items)
    return replace(match, value=part, whole=match.whole and part == line) if match and part else None


def _tabs(screen: Screen) -> Iterator[Mark]:
    for _, tab in screen.selected_tabs:
        for node in tab.walk():
            match = _steady(first_words(tab), node, ItemWords(()))
            if match and any(n.selected for n in (node, *node.ancestors())):
                yield Mark(Grade.TAB, replace(match, selected="itself" if node.selected else "above"))
                break


def _copy(page: Page, screen: Screen, setting: Setting, census: Census) -> Iterator[Mark]:
    tabs = [tab for _, bar in screen.tab_bars for tab in bar]
    rows = {element.box for element in page.elements if element.data and element.view == page.first_view}
    for line, node in screen.texts:
        if any(tab.contains(node) for tab in tabs) or any(above.box in rows for above in node.ancestors()):
            continue
        is_title, echoes = line == screen.title, setting.items.are_in(line)
        if is_title and page.any_title and not echoes:
            continue
        match = _steady(line, node, setting.items)
        if is_title and not echoes and not tells_time(line) and census.is_numbered(line):
            match = match_for(line, node)
        if match is None:
            continue
        if is_title:
            yield Mark(Grade.TITLE, match)
        else:
            # What stands round an item's words is fixed. Any other line of such a page may be the item's own.
            own = (setting.shows_item and not echoes) or page.restless or _in_recycled_row(node, screen)
            yield Mark(Grade.DOUBTFUL if own or (match.value != line and not echoes) else Grade.COPY, match)


def _in_recycled_row(node: Node, screen: Screen) -> bool:
    """A list of three or more like rows that take no taps is still a list of data."""
    container = screen.containers.get(node)
    if container is None or not container.scrollable or not node.rid or not container.recycles:
        return False
    return sum(other.rid == node.rid for other in container.walk()) >= 3


def _controls(page: Page, screen: Screen, setting: Setting) -> Iterator[Mark]:
    data = {element.group for element in page.elements if element.data}
    for control in screen.controls:
        if control.group in data or control.cut or control.tab or setting.items.are_in(control.label):
            continue
        match = next(filter(None, (_steady(control.label, node, setting.items) for node in control.node.walk())), None)
        if match is None:
            continue
        if builtin().is_plain_answer(control.label):
            yield Mark(Grade.PLAIN_ANSWER, match)
        elif match.value != control.label or (control.kind == "field" and control.node.hint != control.label):
            yield Mark(Grade.DOUBTFUL, match)
        else:
            yield Mark(Grade.CONTROL if control.label in setting.leading else Grade.INERT_CONTROL, match)


def _ids(screen: Screen) -> Iterator[Mark]:
    """The innermost first, since the outer ones are the frame that every page has."""
    for node in reversed(screen.nodes):
        if node.rid and not node.rid.startswith("android:id/") and not node.box.empty and node not in screen.containers:
            yield Mark(Grade.ID, Match("resource-id", node.rid))
