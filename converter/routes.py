"""The flows as a graph, and the shortest ways over it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import networkx as nx

from converter.model import Flow, Page
from schemas.route_cost import LAST_RESORT

_LAUNCH = ""  # no page has this id
_Tree = dict[str, Flow | None]


class Routes:
    """Finds the cheapest routes over a map's flows.

    `graph` has a node for each page, and for each flow with a source an edge keyed by its id, with `flow` on it.
    """

    def __init__(self, pages: Mapping[str, Page], flows: Sequence[Flow], starts: Sequence[str]) -> None:
        self.graph: nx.MultiDiGraph[str] = nx.MultiDiGraph()
        self.graph.add_nodes_from(pages)
        for flow in flows:
            if flow.source is not None:
                self.graph.add_edge(flow.source, flow.target, flow.id, flow=flow)
        self._pages, self._flows, self._starts = pages, flows, starts

    def path_to(self, page: str) -> tuple[Flow, ...] | None:
        path = _path(self._shortest, page)
        if path and self._sign_in and any(flow.signed_in for flow in path):
            onward = _path(self._from_home, page)
            return path if onward is None else (*self._sign_in, *onward)
        return path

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
    def tree(self) -> _Tree:
        """The last flow of each reachable page's shortest way, nearest first. None for a page that a launch opens."""
        if not self._sign_in:
            return self._shortest
        paths = {page: self.path_to(page) or () for page in self._shortest}
        return {page: paths[page][-1] if paths[page] else None for page in sorted(paths, key=lambda p: len(paths[p]))}

    @cached_property
    def _shortest(self) -> _Tree:
        return _tree(self._starts, self._flows)

    @cached_property
    def _sign_in(self) -> tuple[Flow, ...]:
        """The way through a sign-in that puts another page at the start address, so that the old start is gone."""
        start = self._pages.get(self._starts[0]) if self._starts else None
        for flow in (flow for flow in self._flows if flow.signs_in and start and start.address):
            home, way = self._pages[flow.target], _path(self._shortest, flow.source or "")
            if way is not None and start and home is not start and home.activity == start.activity:
                return (*way, flow)
        return ()

    @cached_property
    def _from_home(self) -> _Tree:
        gone = {flow.source for flow in self._sign_in}
        return _tree([self._sign_in[-1].target], [f for f in self._flows if f.target not in gone and not f.outdated])


def _tree(starts: Sequence[str], flows: Sequence[Flow]) -> _Tree:
    ways: nx.DiGraph[str] = nx.DiGraph()
    ways.add_node(_LAUNCH)
    # A later start is a remembered tab, which a launch does not always open.
    edges: list[tuple[str, str, dict[str, Any]]] = [
        (_LAUNCH, start, {"weight": 100 * LAST_RESORT if i else 0, "flow": None}) for i, start in enumerate(starts)
    ]
    edges += [
        (flow.source or _LAUNCH, flow.target, {"weight": cost(flow), "flow": flow})
        for flow in flows
        if flow.source or flow.link
    ]
    for source, target, way in edges:
        if not ways.has_edge(source, target) or way["weight"] < ways[source][target]["weight"]:
            ways.add_edge(source, target, **way)
    parents, distances = nx.dijkstra_predecessor_and_distance(ways, _LAUNCH)
    return {page: ways[parents[page][0]][page]["flow"] for page in distances if page != _LAUNCH}


def _path(tree: _Tree, page: str) -> tuple[Flow, ...] | None:
    if page not in tree:
        return None
    path: list[Flow] = []
    while flow := tree.get(page):
        path.append(flow)
        page = flow.source or _LAUNCH
    return tuple(reversed(path))


def cost(flow: Flow) -> int:
    """Return a flow's cost in a test's route. A link, or a flow that depends on the back stack, is a last resort."""
    return LAST_RESORT if flow.link or flow.returns else flow.cost
