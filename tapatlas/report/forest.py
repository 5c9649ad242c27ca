"""The arrows that the map always shows: one into each page."""

from dataclasses import dataclass

from converter import AppMap, Flow


@dataclass(frozen=True)
class Forest:
    roots: list[str]
    children: dict[str, list[str]]
    into: dict[str, Flow]  # a root has one only if a link opens it, or its parent is not in the dump


def forest_of(app_map: AppMap) -> Forest:
    """The shortest-path tree. A page that no known way reaches starts a tree of its own, with what it leads to."""
    reached = app_map.routes.tree
    into = {page: flow for page, flow in reached.items() if flow}
    roots = [page for page, flow in reached.items() if flow is None or flow.source is None]
    sourceless = {flow.target: flow for flow in app_map.flows if flow.source is None}
    placed = set(reached)
    for root in sorted(app_map.pages, key=lambda page: page not in sourceless):
        if root in placed:
            continue
        roots.append(root)
        placed.add(root)
        if root in sourceless:
            into[root] = sourceless[root]
        queue = [root]
        for page in queue:
            for _, target, edge in app_map.routes.graph.out_edges(page, data=True):
                if target not in placed:
                    placed.add(target)
                    into[target] = edge["flow"]
                    queue.append(target)
    children: dict[str, list[str]] = {}
    for page in app_map.pages:
        if page in into and (source := into[page].source):
            children.setdefault(source, []).append(page)
    return Forest(roots, children, into)
