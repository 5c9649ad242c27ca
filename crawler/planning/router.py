"""Where one phone is in the app, and the cheapest way from there to another page."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import median
from typing import Literal, NamedTuple

from crawler.model.graph import PageGraph
from crawler.model.page import CrawledPage, KnownControl
from crawler.planning.frontier import Probe, tab_target
from navigation.routes import cheapest_first
from schemas import route_cost

_MAX_FAILURES = 2


@dataclass(frozen=True)
class RouteStep:
    kind: Literal["back", "launch", "link", "setup", "move"]
    target: CrawledPage
    probe: Probe | None = None
    link: str = ""


class OpenPage(NamedTuple):
    name: str
    item: tuple[str, ...] = ()  # the words of the row of data that opened it


class Router:
    """Keeps a guess at one phone's back stack, and plans routes. A guess only picks the next step, which is checked."""

    def __init__(self, graph: PageGraph) -> None:
        self._graph = graph
        self._stack: list[OpenPage] = []
        self._restarts: dict[Literal["launch", "setup"], str] = {}  # the page that each has led to
        self._failures: Counter[object] = Counter()
        self._seconds: dict[str, list[float]] = {"link": [], "tap": []}

    @property
    def here(self) -> CrawledPage | None:
        return self._graph[self._stack[-1].name] if self._stack else None

    @property
    def below(self) -> CrawledPage | None:
        return self._graph[self._stack[-2].name] if len(self._stack) > 1 else None

    @property
    def carried(self) -> tuple[str, ...]:
        """The names of the items of data that the open pages may be showing."""
        return tuple(word for entry in self._stack for word in entry.item)

    def reset(self, page: CrawledPage | None, by: Literal["launch", "setup"] | None = None) -> None:
        self._stack = [OpenPage(page.name)] if page else []
        if page and by:
            self._restarts[by] = page.name

    def went_back(self) -> None:
        del self._stack[-1:]

    def forget(self, page: CrawledPage) -> None:
        """Take a page off the stack that Back no longer leads to, as a sign-in form."""
        self._stack[:-1] = [entry for entry in self._stack[:-1] if self._graph[entry.name] is not page]

    def came_back(self, page: CrawledPage) -> None:
        """Note that Back, or anything else, showed a page without opening it."""
        open_at = [place for place, entry in enumerate(self._stack) if self._graph[entry.name] is page]
        if open_at:
            del self._stack[open_at[-1] + 1 :]
        elif page.floating and self.here and not self.here.floating and page.location.way_back:
            self._stack.append(OpenPage(page.name))  # Back has closed a sub-menu, and left its menu open
        else:
            self._stack[-1:] = [OpenPage(page.name)]

    def moved(self, control: KnownControl, page: CrawledPage, item: tuple[str, ...]) -> None:
        source, label = self.here, control.ref.label
        if source is None or source is page:
            return
        closes = source.floating or not label or source.screen.vocabulary.is_plain_answer(label)
        opener = self._graph.opener(page)
        if closes and any(self._graph[entry.name] is page for entry in self._stack):
            self.came_back(page)
        elif page.depth == 0 or (page.depth == 1 and opener and opener.tab and not page.floating):
            self.reset(page)
        elif source.floating or (control.tab and not page.floating):
            self._stack[-1] = OpenPage(page.name, self._stack[-1].item + item)
        else:
            self._stack.append(OpenPage(page.name, item))

    def note_outcome(self, source: CrawledPage | None, step: RouteStep, worked: bool) -> None:
        """A step that fails twice running is no longer planned."""
        self._failures[_key(source, step)] = 0 if worked else self._failures[_key(source, step)] + 1

    def note_time(self, step: RouteStep, seconds: float) -> None:
        """Learn what an address costs here. A single-page app may take as long to load again as for twenty taps."""
        self._seconds["link" if step.kind == "link" else "tap"] += (
            [seconds] if step.kind in ("link", "move", "back") else []
        )

    def forget_failures(self) -> None:
        self._failures.clear()

    def nearest(self, wanted: Callable[[CrawledPage], bool]) -> tuple[CrawledPage, tuple[RouteStep, ...]] | None:
        """Return the wanted page that is cheapest to reach, and the steps there."""
        for name, steps in cheapest_first(self._starts(), self._ways_from):
            if wanted(self._graph[name]):
                return self._graph[name], steps
        return None

    def _starts(self) -> Iterator[tuple[float, str, tuple[RouteStep, ...]]]:
        graph = self._graph
        pages = [graph[entry.name] for entry in reversed(self._stack)]
        backs: tuple[RouteStep, ...] = ()
        for page, below in zip(pages, [*pages[1:], None], strict=False):
            yield route_cost.BACK * len(backs), page.name, backs
            if below is None or not self._usable(page, RouteStep("back", below)):
                break
            backs += (RouteStep("back", below),)
        # Of the pages that share an address, it opens the first.
        links = {page.location.way_back: page.name for page in reversed(list(graph)) if not page.floating} | graph.links
        price = self._link_price()
        jumps = [(price, RouteStep("link", graph[name], link=link)) for link, name in links.items() if link]
        prices = {"launch": max(route_cost.LAUNCH, price + 1), "setup": route_cost.SETUP}
        jumps += [(prices[kind], RouteStep(kind, graph[name])) for kind, name in self._restarts.items()]
        yield from ((cost, step.target.name, (step,)) for cost, step in jumps if self._usable(None, step))

    def _link_price(self) -> int:
        link, tap = (median(self._seconds[kind][-9:] or [0]) for kind in ("link", "tap"))
        return max(route_cost.LINK, round(route_cost.TAP * link / tap)) if tap else route_cost.LINK

    def _ways_from(self, name: str) -> Iterator[tuple[float, str, RouteStep]]:
        page = self._graph[name]
        for known in page.controls:
            if known.skip and not any(move.enter for move in known.moves.values()):
                continue
            ways = [(move.gesture, self._graph.target(move), move) for move in known.moves.values()]
            guess = [("tap", tab_target(self._graph, page, known)[0], None)] if known.tab and not ways else []
            for gesture, target, move in (*ways, *guess):
                if target and self._usable(page, step := RouteStep("move", target, Probe(known, gesture))):  # type: ignore[arg-type]
                    changes = move is not None and move.effect in ("changes", "commits")
                    chooses = changes or known.ref.kind == "choice" or (page.floating and target.depth < page.depth)
                    fields = len(move.typed) if move else 0
                    yield (
                        route_cost.move_cost(scrolls=known.ref.scroll_index, fields=fields, chooses=chooses),
                        target.name,
                        step,
                    )

    def _usable(self, source: CrawledPage | None, step: RouteStep) -> bool:
        return self._failures[_key(source, step)] < _MAX_FAILURES


def _key(source: CrawledPage | None, step: RouteStep) -> object:
    return (source if step.kind in ("back", "move") else None), step
