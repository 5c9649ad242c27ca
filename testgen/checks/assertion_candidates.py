"""Ranks the parts of a page by how well each could show that a test has arrived on it."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

from testgen.plan import FixedPart, Locator
from viewtree.screen.screen import Screen

_MAX_OF_A_GRADE = 8


class Grade(IntEnum):
    """Best first. A release rewords controls more often than headings, and moves or drops the rows that lead on."""

    TITLE = 0
    TAB = 1
    TEXT = 2
    INERT_CONTROL = 3
    CONTROL = 4
    ID = 5
    PLAIN_ANSWER = 6  # OK, Cancel and their like, which many pages have


class AssertionCandidate(NamedTuple):
    grade: Grade
    locator: Locator
    part: FixedPart


def candidates_of(parts: Sequence[FixedPart], screen: Screen, leading: Collection[str]) -> list[AssertionCandidate]:
    """Return the best few of each grade. `screen` is unscrolled, and `leading` has the labels that open pages."""
    counts: Counter[Grade] = Counter()
    found: dict[Locator, AssertionCandidate] = {}
    for candidate in (*_from_parts(parts, screen, leading), *_from_ids(screen)):
        if candidate.locator not in found and counts[candidate.grade] < _MAX_OF_A_GRADE:
            counts[candidate.grade] += 1
            found[candidate.locator] = candidate
    return sorted(found.values(), key=lambda candidate: candidate.grade)


def _from_parts(parts: Sequence[FixedPart], screen: Screen, leading: Collection[str]) -> Iterator[AssertionCandidate]:
    for part in parts:
        if part.scroll_index or not part.words or part.locator is None:
            continue
        if part.kind == "tabs":
            yield from _if_selected(part, part.locator, screen)
        elif part.kind == "texts":
            is_title = part.words == screen.title or (not part.whole and part.words in screen.title)
            yield AssertionCandidate(Grade.TITLE if is_title else Grade.TEXT, part.locator, part)
        elif screen.vocabulary.is_plain_answer(part.words):
            yield AssertionCandidate(Grade.PLAIN_ANSWER, part.locator, part)
        else:
            yield AssertionCandidate(
                Grade.CONTROL if part.words in leading else Grade.INERT_CONTROL, part.locator, part
            )


def _if_selected(part: FixedPart, locator: Locator, screen: Screen) -> Iterator[AssertionCandidate]:
    for words, tab in screen.selected_tabs:
        node = next((n for n in tab.walk() if part.words in (n.text or n.desc)), None) if part.words in words else None
        if node and any(n.selected for n in (node, *node.ancestors())):
            selected = replace(locator, selected="itself" if node.selected else "above")
            yield AssertionCandidate(Grade.TAB, selected, replace(part, locator=selected))


def _from_ids(screen: Screen) -> Iterator[AssertionCandidate]:
    """Yield the innermost first, since the outer ones are the frame that every page has."""
    for node in reversed(screen.nodes):
        if node.own_id and not node.box.empty and node not in screen.containers:
            locator = Locator("resource-id", node.rid)
            yield AssertionCandidate(Grade.ID, locator, FixedPart("views", "", locator))
