"""Chooses the flows that the map always draws: one into each page."""

from dataclasses import dataclass

import networkx as nx

from converter import AppMap, Flow


@dataclass(frozen=True)
class SpanningTree:
    """Every page of a map, each under one parent or else a root."""

    roots: list[str]
    children: dict[str, list[str]]
    into: dict[str, Flow]  # a root has one only if a link opens it, or its parent is not in the dump


def spanning_tree(app_map: AppMap) -> SpanningTree:
    """Return the shortest-path tree. A page that no known route reaches is one more root, over what it leads to."""
    into = dict(app_map.routes.tree)
    graph = app_map.routes.graph
    unplaced = nx.subgraph_view(graph, filter_node=lambda page: page not in into)
    sourceless = {flow.target: flow for flow in app_map.flows if flow.source is None}
    for root in sorted(app_map.pages, key=lambda page: page not in sourceless):
        if root not in into:
            below = {b: next(iter(graph[a][b].values()))["flow"] for a, b in nx.bfs_edges(unplaced, root)}
            into.update({root: sourceless.get(root), **below})
    children: dict[str, list[str]] = {}
    for page in app_map.pages:
        if (flow := into[page]) and flow.source:
            children.setdefault(flow.source, []).append(page)
    roots = [page for page, flow in into.items() if flow is None or flow.source is None]
    return SpanningTree(roots, children, {page: flow for page, flow in into.items() if flow})
