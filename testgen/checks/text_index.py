"""An index of the words and ids of an app's saved trees, to tell on which of them a check would hold."""

from collections import defaultdict
from collections.abc import Iterable

from testgen.formats.locators import shown_nodes, worded_values
from testgen.plan import Locator
from viewtree.screen.screen import Screen
from viewtree.text.words import fold, lines


class TextIndex:
    """Tools differ in how they compare words, so it answers for the loosest and for the strictest of them."""

    def __init__(self) -> None:
        self._lines: defaultdict[str, set[str]] = defaultdict(set)  # folded, and from any attribute
        self._selected: defaultdict[str, set[str]] = defaultdict(set)
        self._values: defaultdict[tuple[str, str], set[str]] = defaultdict(set)  # an attribute and its whole value
        self._lines_of: dict[str, str] = {}

    def add(self, view: str, screen: Screen) -> None:
        shown = set()
        reachable = set(screen.nodes)
        for node in shown_nodes(screen):
            own = {fold(line) for words in (node.text, node.desc, node.hint) for line in lines(words)}
            shown |= own
            for line in own if own and any(n.selected for n in (node, *node.ancestors())) else ():
                self._selected[line].add(view)
            for key in (*(worded_values(node) if own and node in reachable else ()), ("resource-id", node.rid)):
                self._values[key].add(view)
        for line in shown:
            self._lines[line].add(view)
        self._lines_of[view] = "\n".join(shown)

    def may_hold(self, locator: Locator) -> set[str]:
        """Return the views on which some tool would find it."""
        if locator.attribute == "resource-id":
            return self._values.get((locator.attribute, locator.value), set())
        index, words = self._selected if locator.selected else self._lines, fold(locator.value)
        if locator.whole:
            return index.get(words, set())
        return {view for line, views in index.items() if words in line for view in views}

    def surely_holds(self, locator: Locator, views: Iterable[str]) -> set[str]:
        """Return those of the views on which every tool would find it."""
        if locator.whole:
            return self._values.get((locator.attribute, locator.value), set()).intersection(views)
        return {view for view in views if fold(locator.value) in self._lines_of[view]}

    def mentions(self, locator: Locator, views: Iterable[str]) -> bool:
        """Return True if any of the views has the words, even as part of a line."""
        return any(fold(locator.value) in self._lines_of[view] for view in views)
