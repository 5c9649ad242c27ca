"""Chooses the walks of `--cover flows`: few scenarios that between them take every flow."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from converter import AppMap, Flow
from converter.routes import Routes, cost

Walk = tuple[Flow, ...]
PathTo = Callable[[str], Walk | None]  # gives the walk from a launch to a page

_MAX_WALK = 12  # flows; a longer scenario is hard to read, and one failure hides too much


def covering_walks(app_map: AppMap, flows: Sequence[Flow], path_to: PathTo, routes: Routes) -> Iterator[Walk]:
    """Yield few walks from a launch that between them take every flow that can be reached. The deepest go first."""
    flows = list({_what_it_tests(flow): flow for flow in flows}.values())
    leaving = defaultdict(list)
    for flow in sorted(flows, key=cost):
        leaving[flow.source].append(flow)
    approaches = {flow: walk for flow in flows if (walk := _approach(flow, path_to, routes))}
    left = set(approaches)
    for flow in sorted(approaches, key=lambda flow: -len(approaches[flow])):
        if flow not in left:
            continue
        walk = approaches[flow]
        left.difference_update(walk)
        while len(walk) < _MAX_WALK and (onward := _onward(walk, leaving, left, app_map)):
            walk += onward
            left.difference_update(onward)
        yield walk


def _what_it_tests(flow: Flow) -> object:
    """Return what is equal for the flows of one list's rows, since a scenario taps any row for each of them."""
    return (flow.source, flow.element.group, flow.gesture, flow.target) if flow.any_item and flow.element else flow


def _approach(flow: Flow, path_to: PathTo, routes: Routes) -> Walk | None:
    """Return a walk that ends with the flow. One that goes back is taken after coming from its target, if possible."""
    if flow.source is None:
        return (flow,) if flow.link else None
    if flow.returns:
        there, on = path_to(flow.target), routes.way(flow.target, flow.source)
        if there is not None and on is not None:
            return (*there, *on, flow)
    path = path_to(flow.source)
    return None if path is None else (*path, flow)


def _onward(walk: Walk, leaving: dict[str | None, list[Flow]], left: set[Flow], app_map: AppMap) -> Walk:
    """Return a way to the nearest flow that is still to be walked, at most two known steps away."""
    ways: list[Walk] = [()]
    seen = {walk[-1].target}
    for way in ways:
        so_far = walk + way
        usable = [flow for flow in leaving[so_far[-1].target] if _can_follow(so_far, flow, app_map)]
        if wanted := next((flow for flow in usable if flow in left), None):
            return (*way, wanted)
        for flow in usable if len(way) < 2 else ():
            if flow.target not in seen and not flow.inputs:
                seen.add(flow.target)
                ways.append((*way, flow))
    return ()


def _can_follow(walk: Walk, flow: Flow, app_map: AppMap) -> bool:
    signed_in = any(step.signs_in or step.signed_in for step in walk)
    if flow.signs_in or (flow.signed_in and not signed_in) or (flow.outdated and signed_in):
        return False
    return not flow.returns or flow.target == beneath(walk, app_map)


def beneath(walk: Walk, app_map: AppMap) -> str | None:
    """Return the page that Back would show after this walk."""
    stack = [walk[0].source]
    for flow in walk:
        if flow.element and flow.element.tab:
            stack = []
        elif flow.returns and flow.target in stack:
            stack = stack[: stack.index(flow.target)]
        elif flow.source and app_map.pages[flow.source].shape != "page":
            stack.pop()  # a menu closes when one of its rows is tapped
        stack.append(flow.target)
    return stack[-2] if len(stack) > 1 else None
