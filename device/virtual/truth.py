"""The true map of a `Spec`, which tests and scores compare a crawl with."""

from collections.abc import Iterator

from device.virtual.app import Edges, Truth
from device.virtual.spec import ENDLESS, Item, Screen, Spec, destination

_NOT_TAPPED = ("text", "ticker", "field", "strip", "gap", "picture", "map", "wheel", "progress", "spinner")


def feed_titles(item: Item, count: int) -> list[str]:
    """Return `count` titles for a list. Once the given ones run out, they repeat with a number."""
    kinds = len(item.titles)
    return [item.titles[i % kinds] + (f" {i // kinds + 1}" if i >= kinds else "") for i in range(count)]


def true_map(spec: Spec) -> Truth:
    free, edges = _reach(spec, typed=False)
    every, gated_edges = _reach(spec, typed=True)
    screens = [screen for screen in spec.screens if screen.name in free]
    controls = {
        (item.label, item.go) if item in screen.tabs else (screen.name, item.label, target)
        for screen in screens
        for item in screen.items()
        for target in {item.go, item.hold or item.go}
        if item.kind not in _NOT_TAPPED and not target.startswith(("harm:", "store:", "remove:"))
    }
    loading = sum(screen.load for screen in screens)
    return Truth(free, every - free, gated_edges | edges, len(controls), spec.inputs, loading)


def _reach(spec: Spec, typed: bool) -> tuple[set[str], Edges]:
    screens = {screen.name: screen for screen in spec.screens}
    queue = [spec.screens[0].name]
    reached = set(queue)
    edges: Edges = {}
    for name in queue:
        for event, labels, target in _moves(screens[name], typed):
            to = spec.sign_in if target.startswith("login:") and not typed else destination(target)
            if to in ("", name) or _is_dangerous_question(screens[to]):
                continue
            edges.setdefault((name, to), set()).update((event, label) for label in labels)
            if to not in reached:
                reached.add(to)
                queue.append(to)
    return reached, edges


def _moves(screen: Screen, typed: bool) -> Iterator[tuple[str, list[str], str]]:
    for item in screen.items():
        if item.enabled and (typed or not (item.needs or item.found_by)):
            labels = feed_titles(item, len(item.titles) if item.count == ENDLESS else item.count) or [item.label]
            yield "CLICK", labels, item.go or item.opens.removeprefix("flip")
            yield "LONG_CLICK", labels, item.hold
            if typed:
                yield "ENTER", labels, item.enter
    if screen.pager:
        place = screen.pager.index(screen.name)
        for neighbour in screen.pager[max(0, place - 1) : place + 2]:
            yield "SWIPE", [""], neighbour


def _is_dangerous_question(screen: Screen) -> bool:
    """Return True for a dialog that confirms harm. A crawler need not map it."""
    return screen.kind == "dialog" and any(item.go.startswith(("harm:", "remove:")) for item in screen.body)
