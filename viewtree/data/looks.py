"""Compares several looks at one page, to find what differed between them."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from viewtree.node import Node
from viewtree.screen.screen import Screen
from viewtree.text.words import lines, without_figures


class Look(NamedTuple):
    """One tree of a page. After a tap on the page itself, what has gone from it may only be folded away."""

    screen: Screen
    after_tap: bool = False


class _Entry(NamedTuple):
    name: Hashable  # a line without its figures, or what tells a wordless control
    node: Node


class Differences:
    """The nodes of one tree that other looks at its page had other words in place of, or lacked."""

    def __init__(self, screen: Screen, others: Sequence[Look]) -> None:
        self.replaced: set[Node] = set()
        self.lacked: set[Node] = set()
        own = list(_entries(screen))
        for other, after_tap in others:
            if other is screen:
                continue
            theirs = list(_entries(other))
            names = {entry.name for entry in theirs}
            gone = [entry.node for entry in own if entry.name not in names]
            self.replaced.update(_replaced(gone, own, theirs))
            if not after_tap:
                self.lacked.update(_within_sight(gone, screen, own, other, theirs))

    def __contains__(self, node: Node) -> bool:
        return node in self.replaced or node in self.lacked


def _entries(screen: Screen) -> Iterator[_Entry]:
    """Yield each line, and each control that has none. A field's text is whatever was typed, so it is no line."""
    for node in screen.nodes:
        if node.box.empty:
            continue
        own = () if node.editable else lines(node.text or node.desc)
        yield from (_Entry(without_figures(line), node) for line in own)
        if not own and (node.editable or (node.clickable and not node.children)):
            yield _Entry((node.cls, node.own_id or node.name or node.box.left), node)


def _replaced(gone: list[Node], own: list[_Entry], theirs: list[_Entry]) -> Iterator[Node]:
    """Yield the nodes in whose very place the other look has words that this one lacks."""
    known = {entry.name for entry in own}
    taken = {place for name, node in theirs if name not in known for place in _places(node)}
    return (node for node in gone if not taken.isdisjoint(_places(node)))


def _places(node: Node) -> list[tuple[str, int, int]]:
    """A text that is centred in its box begins higher if it is longer."""
    return [(node.cls, node.box.left, height) for height in (node.box.top, node.box.center[1])]


def _within_sight(
    gone: list[Node], screen: Screen, own: list[_Entry], other: Screen, theirs: list[_Entry]
) -> Iterator[Node]:
    """Yield the nodes that the other look would show if it had them: it is not merely scrolled elsewhere."""
    if not other.scrollers("down"):
        yield from gone
        return
    counts = Counter(entry.name for entry in (*own, *theirs))
    there = {entry.name for entry in theirs}
    shared = [node for name, node in own if counts[name] == 2 and name in there and screen.scrolls_away(node)]
    for node in gone:
        beside = [anchor.order for anchor in shared if screen.containers.get(anchor) is screen.containers.get(node)]
        if not screen.scrolls_away(node) or (beside and min(beside) < node.order < max(beside)):
            yield node
