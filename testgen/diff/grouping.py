"""Lists each change once: a menu that every page has would otherwise repeat its changes for each page."""

from collections.abc import Iterator, Sequence
from typing import Literal

from schemas.diff import Change, DistinctChange, PageChange, PageSide

Kind = Literal["page", "control", "flow"]
_WORST_FIRST = ("dead", "removed", "reworded", "added", "not_reached", "newly_reached")


def distinct_changes(pages: Sequence[PageChange]) -> list[DistinctChange]:
    """Return the changes of these pages, the worst first, each with the pages that it touches."""
    found: dict[tuple[Change, Kind, str], dict[str, PageSide]] = {}
    for page in pages:
        if page.change != "changed":
            found[page.change, "page", _arrow(named(side) for side in (page.old, page.new) if side)] = {}
        for key in _changes_within(page):
            found.setdefault(key, {}).update({page.old.id: page.old} if page.old else {})
    changes = [DistinctChange(change=c, kind=k, what=w, pages=[*on.values()]) for (c, k, w), on in found.items()]
    return sorted(changes, key=lambda change: _WORST_FIRST.index(change.change))


def named(page: PageSide) -> str:
    return f'{page.id} "{page.name}"'


def _changes_within(page: PageChange) -> Iterator[tuple[Change, Kind, str]]:
    """A flow is left out where the change of its control says the same."""
    told = set()
    for control in page.controls:
        names = [side.name for side in (control.old, control.new) if side]
        told.add(("removed" if control.change == "dead" else control.change, names[0]))
        yield control.change, "control", _arrow(f'"{name}"' for name in names)
    for flow in page.flows:
        sides = [side for side in (flow.old, flow.new) if side]
        if (flow.change, sides[0].control) not in told:
            controls = _arrow(f'"{side.control}"' for side in sides)
            gesture = "long press on " if flow.gesture == "hold" else ""
            yield flow.change, "flow", f"{gesture}{controls} to {named(sides[-1].target)}"


def _arrow(names: Iterator[str]) -> str:
    return " -> ".join(dict.fromkeys(names))
