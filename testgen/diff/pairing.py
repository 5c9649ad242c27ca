"""Which page of one crawl is which in the other: by what it is, never by its number."""

from collections.abc import Hashable, Iterator

from converter import Element, Flow, Page
from testgen.diff.controls import Pairs, pair_controls
from testgen.diff.side import Side
from viewtree.identity.template import jaccard
from viewtree.text.rewording import EXTENDED, likeness

_SAME_CONTROLS = 0.5


class Pairing:
    def __init__(self, old: Side, new: Side) -> None:
        self.old, self.new = old, new
        self.pages: dict[str, str] = {}  # old to new
        self._taken: set[str] = set()
        self._pair_by_identity()
        self._pair_by_ways_in()

    def controls(self, old_id: str, new_id: str) -> Pairs:
        old, new = self.fixed_controls(old_id, new_id)

        def old_leads(element: Element) -> Hashable:
            return frozenset(self.pages[page] for page in self.old.opened_by(element) if page in self.pages)

        def new_leads(element: Element) -> Hashable:
            return frozenset(self._taken.intersection(self.new.opened_by(element)))

        return pair_controls(old, new, old_leads, new_leads)

    def fixed_controls(self, old_id: str, new_id: str) -> tuple[list[Element], list[Element]]:
        """What is not data. A list that either crawl knows for data is data in both."""
        sides = ((self.old, self.old.map.pages[old_id]), (self.new, self.new.map.pages[new_id]))
        data = {element.group for _, page in sides for element in page.elements if element.data}
        old, new = (
            [e for e in page.elements if e.group not in data and not side.is_data(page, e)] for side, page in sides
        )
        return old, new

    def _pair(self, old_id: str, new_id: str) -> bool:
        free = old_id not in self.pages and new_id not in self._taken
        if free:
            self.pages[old_id] = new_id
            self._taken.add(new_id)
        return free

    def _pair_by_identity(self) -> None:
        """Of look-alikes, those that the same control opens go together."""
        old, new = self.old.map.index, self.new.map.index
        couples = dict.fromkeys((a, b) for b in new.pages for a in old.matches(new.first(b)))
        couples |= dict.fromkeys((a, b) for a in old.pages for b in new.matches(old.first(a)))

        def strength(couple: tuple[str, str]) -> tuple[float, list[bool]]:
            a, b = couple
            ways = (reversed(side.map.path_to(page) or ()) for side, page in ((self.old, a), (self.new, b)))
            return round(old.overlap(a, new.first(b)), 1), [x.label == y.label for x, y in zip(*ways, strict=False)]

        for a, b in sorted(couples, key=strength, reverse=True):
            self._pair(a, b)

    def _pair_by_ways_in(self) -> None:
        """A page whose title or controls were reworded is still the one that the same control opens."""
        for starts in zip(self.old.map.starts[:1], self.new.map.starts[:1], strict=False):
            if self._resemble(*starts):
                self._pair(*starts)
        queue = list(self.pages.items())
        for old_id, new_id in queue:
            if all(flow.target in self.pages for flow in self.old.leaving[old_id]):
                continue
            for a, b in self._like_flows(old_id, new_id):
                if a.target not in self.pages and self._resemble(a.target, b.target) and self._pair(a.target, b.target):
                    queue.append((a.target, b.target))

    def _like_flows(self, old_id: str, new_id: str) -> Iterator[tuple[Flow, Flow]]:
        controls = self.controls(old_id, new_id)
        for a in self.old.leaving[old_id]:
            for b in self.new.leaving[new_id]:
                same_control = (a.any_item and b.any_item) or (a.element and controls.get(a.element) is b.element)
                if same_control and a.gesture == b.gesture:
                    yield a, b

    def _resemble(self, old_id: str, new_id: str) -> bool:
        a, b = self.old.map.pages[old_id], self.new.map.pages[new_id]
        if a.shape != b.shape:
            return False
        if a.title and b.title and likeness(a.title, b.title) >= EXTENDED:
            return True
        old, new = self.fixed_controls(old_id, new_id)
        shared = 2 * len(self.controls(old_id, new_id)) / max(len(old) + len(new), 1)
        return (
            shared >= _SAME_CONTROLS if len(old) > 1 or not a.title else jaccard(_body(a), _body(b)) >= _SAME_CONTROLS
        )


def _body(page: Page) -> frozenset[str]:
    return frozenset(text.text for text in page.texts) - {page.title}
