"""Which saved trees of the app a match would hold on."""

from collections import defaultdict
from collections.abc import Iterable

from testgen.plan import Match
from testgen.targets import WORDED, shown_nodes
from viewtree.screen.screen import Screen
from viewtree.text.words import fold, lines, without_figures


class Census:
    """Tools differ in how they compare words, so it answers for the loosest and for the strictest of them."""

    def __init__(self) -> None:
        self._lines: defaultdict[str, set[str]] = defaultdict(set)  # folded, and from any attribute
        self._selected: defaultdict[str, set[str]] = defaultdict(set)
        self._values: defaultdict[tuple[str, str], set[str]] = defaultdict(set)  # an attribute and its whole value
        self._lines_of: dict[str, str] = {}
        self._numbered: defaultdict[str, set[str]] = defaultdict(set)

    def add(self, view: str, screen: Screen) -> None:
        shown = set()
        reachable = set(screen.nodes)
        for node in shown_nodes(screen):
            own = {fold(line) for attribute in WORDED for line in lines(node.attrs.get(attribute, ""))}
            shown |= own
            if own and any(n.selected for n in (node, *node.ancestors())):
                for line in own:
                    self._selected[line].add(view)
            for attribute in (*WORDED, "resource-id"):
                if (value := node.attrs.get(attribute)) and (attribute == "resource-id" or node in reachable):
                    self._values[attribute, value].add(view)
        for line in shown:
            self._lines[line].add(view)
        self._lines_of[view] = "\n".join(shown)

    def add_heading(self, line: str) -> None:
        self._numbered[without_figures(line)].add(fold(line))

    def is_numbered(self, line: str) -> bool:
        """Whether its number tells one page from another, as in `Level 2`, and so is no counter."""
        return len(self._numbered.get(without_figures(line), ())) > 1

    def may_hold(self, match: Match) -> set[str]:
        if match.attribute == "resource-id":
            return self._values.get((match.attribute, match.value), set())
        index, words = self._selected if match.selected else self._lines, fold(match.value)
        if match.whole:
            return index.get(words, set())
        return {view for line, views in index.items() if words in line for view in views}

    def surely_holds(self, match: Match, views: Iterable[str]) -> set[str]:
        if match.whole:
            return self._values.get((match.attribute, match.value), set()).intersection(views)
        return {view for view in views if fold(match.value) in self._lines_of[view]}

    def mentions(self, match: Match, views: Iterable[str]) -> bool:
        """Whether any of the views has the words, even as part of a line."""
        return any(fold(match.value) in self._lines_of[view] for view in views)
