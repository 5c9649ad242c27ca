"""Click paths, which are all that a dump without a journal says about moves."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from converter.naming import valid_text
from schemas.dump import PathStep
from schemas.journal import ControlRef, Gesture
from viewtree.geometry import Box, Point
from viewtree.platforms.common import short_id
from viewtree.platforms.parse import parse_bounds
from viewtree.text.words import has_letters, lines

_FAR = 1 << 31


@dataclass(frozen=True, slots=True)
class ClickStep:
    """The last step of a click path. Where an old dump has no bounds, `control.bounds` is the point tapped."""

    control: ControlRef
    words: frozenset[str]
    gesture: Gesture
    link: str


class ClickPath(NamedTuple):
    """The steps from the start page to a page, reduced to what identifies them."""

    key: tuple[tuple[str, Point], ...]  # each step's element and centre
    holds: tuple[bool, ...]
    last: ClickStep | None  # None for the start page


class Parents:
    """Finds the pages whose whole click path is another's less its last step."""

    def __init__(self, paths: Iterable[tuple[ClickPath, str]]) -> None:
        self._by_key: defaultdict[object, list[tuple[ClickPath, str]]] = defaultdict(list)
        for path, folder in paths:
            self._by_key[path.key].append((path, folder))

    def of(self, path: ClickPath) -> tuple[str, ...]:
        """Return the folders of a path's parents. Gestures decide only between paths that are otherwise equal."""
        found = self._by_key.get(path.key[:-1], [])
        exact = [entry for entry in found if entry[0].holds == path.holds[:-1]]
        return tuple(folder for _, folder in exact or found)


def click_path(steps: Sequence[PathStep]) -> ClickPath:
    key = tuple((step.deep_link or step.element or "", _point(step.center)) for step in steps)
    return ClickPath(key, tuple(bool(step.long_clickable) for step in steps), _step(steps[-1]) if steps else None)


def box_of(bounds: str | Sequence[int] | None) -> Box | None:
    if isinstance(bounds, str):
        bounds = parse_bounds(bounds)
    box = Box(*bounds) if bounds and len(bounds) == 4 and all(abs(edge) < _FAR for edge in bounds) else None
    return None if box is None or box.empty else box


def _point(center: Sequence[float] | None) -> Point:
    usable = center and all(abs(value) < _FAR and math.isfinite(value) for value in center)
    return (int(center[0]), int(center[1])) if center and usable else (0, 0)


def _step(step: PathStep) -> ClickStep:
    shown = [valid_text(step.text), valid_text(step.content_desc)]
    # `element` falls back on the id and then on "unknown", and neither is on the screen.
    element = valid_text(step.element)
    if not any(shown) and element not in ("unknown", step.resource_id) and short_id(element) == element:
        shown = [element]
    words = [line for text in shown for line in lines(text)]
    box = box_of(step.bounds)
    point = _point(step.center) if step.center or box is None else box.center
    control = ControlRef(
        label=next((line for line in words if has_letters(line)), words[0] if words else ""),
        resource_id=valid_text(step.resource_id),
        cls=valid_text(step.cls),
        bounds=box or (*point, *point),
        point=point,
        scroll_index=min(max(step.scroll_info.scroll_index, 0), _FAR) if step.scroll_info else 0,
    )
    return ClickStep(control, frozenset(words), "hold" if step.long_clickable else "tap", valid_text(step.deep_link))
