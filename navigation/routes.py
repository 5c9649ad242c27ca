"""The cheapest way over a graph of pages."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import TypeVar

Step = TypeVar("Step")


def cheapest_first(
    starts: Iterable[tuple[float, str, tuple[Step, ...]]],
    ways_from: Callable[[str], Iterable[tuple[float, str, Step]]],
) -> Iterator[tuple[str, tuple[Step, ...]]]:
    """Each page that can be reached, nearest first, with the steps to it.

    A start is its cost, its page and the steps that lead there; a way is its cost, its target and its step. It is
    lazy, since the graph changes with every tap and the goal is seldom far.
    """
    order = count()
    queue = [(cost, next(order), page, steps) for cost, page, steps in starts]
    heapq.heapify(queue)
    reached: set[str] = set()
    while queue:
        cost, _, page, steps = heapq.heappop(queue)
        if page in reached:
            continue
        reached.add(page)
        yield page, steps
        for price, target, step in ways_from(page):
            if target not in reached:
                heapq.heappush(queue, (cost + price, next(order), target, (*steps, step)))
