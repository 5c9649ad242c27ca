"""Where one phone is in the app, and the cheapest way to somewhere else. No I/O."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from crawler.atlas import Atlas
from crawler.frontier import Probe, tab_target
from crawler.page import Page, Spot
from navigation.routes import cheapest_first
from viewtree.text.vocabulary import Vocabulary

# Roughly in taps. What changes a setting or types is dear, and a restart comes last.
_BACK, _TAP, _SCROLL, _LINK, _TYPING, _CHOICE, _LAUNCH, _SETUP = 0.6, 1.0, 1.5, 1.5, 3.0, 30.0, 8.0, 40.0
_MAX_FAILURES = 2


@dataclass(frozen=True)
class Step:
    kind: Literal["back", "launch", "link", "setup", "move"]
    target: Page
    probe: Probe | None = None
    link: str = ""


class Trail:
    """`stack` is a guess at the app's back stack. It only picks the next step; each step is checked."""

    def __init__(self, atlas: Atlas, vocabulary: Vocabulary) -> None:
        self.atlas, self.vocabulary = atlas, vocabulary
        self.stack: list[tuple[str, tuple[str, ...]]] = []  # each page, with the data row that opened it
        self.after_launch = self.after_setup = ""
        self._failures: Counter[object] = Counter()

    @property
    def here(self) -> Page | None:
        return self.atlas[self.stack[-1][0]] if self.stack else None

    @property
    def below(self) -> Page | None:
        return self.atlas[self.stack[-2][0]] if len(self.stack) > 1 else None

    @property
    def carried(self) -> tuple[str, ...]:
        """The names of the items of data that the open pages may be showing."""
        return tuple(word for _, words in self.stack for word in words)

    def reset(self, page: Page | None) -> None:
        self.stack = [(page.name, ())] if page else []

    def came_back(self, page: Page) -> None:
        """After Back, or after anything else that showed a page without opening it."""
        open_at = [i for i, (name, _) in enumerate(self.stack) if self.atlas[name] is page]
        if open_at:
            del self.stack[open_at[-1] + 1 :]
        else:
            self.stack[-1:] = [(page.name, ())]

    def moved(self, spot: Spot, page: Page, item: tuple[str, ...]) -> None:
        source = self.here
        if source is None or source is page:
            return
        closes = source.floating or not spot.ref.label or self.vocabulary.is_plain_answer(spot.ref.label)
        if closes and any(self.atlas[name] is page for name, _ in self.stack):
            self.came_back(page)
        elif page.depth == 0 or self._is_home_tab(page):
            self.reset(page)
        elif source.floating or (spot.tab and not page.floating):
            self.stack[-1] = (page.name, self.stack[-1][1] + item)
        else:
            self.stack.append((page.name, item))

    def _is_home_tab(self, page: Page) -> bool:
        via = page.via
        return page.depth == 1 and via is not None and not page.floating and self.atlas[via.page].spot(via.control).tab

    def outcome(self, source: Page | None, step: Step, worked: bool) -> None:
        """A step that fails twice running is no longer planned."""
        if worked:
            del self._failures[_key(source, step)]
        else:
            self._failures[_key(source, step)] += 1

    def forgive(self) -> None:
        self._failures.clear()

    def nearest(self, wanted: Callable[[Page], bool]) -> tuple[Page, tuple[Step, ...]] | None:
        for name, steps in cheapest_first(self._starts(), self._ways_from):
            if wanted(self.atlas[name]):
                return self.atlas[name], steps
        return None

    def _starts(self) -> Iterator[tuple[float, str, tuple[Step, ...]]]:
        pages = [self.atlas[name] for name, _ in reversed(self.stack)]
        backs: tuple[Step, ...] = ()
        for page, below in zip(pages, [*pages[1:], None], strict=False):
            yield _BACK * len(backs), page.name, backs
            if below is None or not self._usable(page, Step("back", below)):
                break
            backs += (Step("back", below),)
        jumps = [(_LINK, Step("link", self.atlas[name], link=link)) for link, name in self.atlas.links.items()]
        # Of the pages that share an address, it opens the first.
        addressed = {page.found.address: page for page in reversed(list(self.atlas)) if not page.floating}
        jumps += [(_LINK, Step("link", page, link=address)) for address, page in addressed.items() if address]
        if self.after_launch:
            jumps.append((_LAUNCH, Step("launch", self.atlas[self.after_launch])))
        if self.after_setup:
            jumps.append((_SETUP, Step("setup", self.atlas[self.after_setup])))
        yield from ((cost, step.target.name, (step,)) for cost, step in jumps if self._usable(None, step))

    def _ways_from(self, name: str) -> Iterator[tuple[float, str, Step]]:
        page = self.atlas[name]
        for spot in page.spots:
            if spot.skip and not any(move.enter for move in spot.moves.values()):
                continue
            ways = [
                (Probe(spot, move.gesture), self.atlas.target(move), bool(move.typed)) for move in spot.moves.values()
            ]
            if spot.tab and not spot.moves:
                ways.append((Probe(spot), tab_target(self.atlas, page, spot)[0], False))
            for probe, target, typed in ways:
                if target and self._usable(page, step := Step("move", target, probe)):
                    chooses = spot.ref.kind == "choice" or (page.floating and target.depth < page.depth)
                    cost = _TAP + _SCROLL * spot.ref.scroll_index + _TYPING * typed + _CHOICE * chooses
                    yield cost, target.name, step

    def _usable(self, source: Page | None, step: Step) -> bool:
        return self._failures[_key(source, step)] < _MAX_FAILURES


def _key(source: Page | None, step: Step) -> object:
    return (source if step.kind in ("back", "move") else None), step
