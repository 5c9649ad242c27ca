"""The flows as a graph, and the shortest ways over it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import networkx as nx

from converter.model import Flow
from schemas.route_cost import LAST_RESORT

_LAUNCH = ""  # no page has this id


class Routes:
    """Finds the cheapest routes over a map's flows.

    `graph` has a node for each page, and for each flow with a source an edge keyed by its id, with `flow` on it.
    """

    def __init__(self, pages: Iterable[str], flows: Sequence[Flow], starts: Sequence[str]) -> None:
        self.graph: nx.MultiDiGraph[str] = nx.MultiDiGraph()
        self.graph.add_nodes_from(pages)
        for flow in flows:
            if flow.source is not None:
                self.graph.add_edge(flow.source, flow.target, flow.id, flow=flow)
        self._flows, self._starts = flows, starts

    def path_to(self, page: str) -> tuple[Flow, ...] | None:
        if page not in self.tree:
            return None
        path: list[Flow] = []
        while flow := self.tree.get(page):
            path.append(flow)
            page = flow.source or _LAUNCH
        return tuple(reversed(path))

    def way(self, source: str, target: str) -> tuple[Flow, ...] | None:
        """Return the cheapest route between two pages, without flows such as Back that depend on earlier steps."""

        def weight(_source: str, _target: str, edges: dict[str, Any]) -> int | None:
            return min((cost(edge["flow"]) for edge in edges.values() if not edge["flow"].returns), default=None)

        try:
            pages = nx.dijkstra_path(self.graph, source, target, weight)
        except nx.NetworkXNoPath:
            return None
        return tuple(min((edge["flow"] for edge in self.graph[a][b].values()), key=cost) for a, b in pairwise(pages))

    @cached_property
    def tree(self) -> dict[str, Flow | None]:
        """The last flow of each reachable page's shortest way, nearest first. None for a page that a launch opens."""
        ways: nx.DiGraph[str] = nx.DiGraph()
        ways.add_node(_LAUNCH)
        # A later start is a remembered tab, which a launch does not always open.
        edges: list[tuple[str, str, dict[str, Any]]] = [
            (_LAUNCH, start, {"weight": 100 * LAST_RESORT if i else 0, "flow": None})
            for i, start in enumerate(self._starts)
        ]
        edges += [
            (flow.source or _LAUNCH, flow.target, {"weight": cost(flow), "flow": flow})
            for flow in self._flows
            if flow.source or flow.link
        ]
        for source, target, way in edges:
            if not ways.has_edge(source, target) or way["weight"] < ways[source][target]["weight"]:
                ways.add_edge(source, target, **way)
        parents, distances = nx.dijkstra_predecessor_and_distance(ways, _LAUNCH)
        return {page: ways[parents[page][0]][page]["flow"] for page in distances if page != _LAUNCH}


def cost(flow: Flow) -> int:
    """Return a flow's cost in a test's route. A link, or a flow that depends on the back stack, is a last resort."""
    return LAST_RESORT if flow.link or flow.returns else flow.cost
