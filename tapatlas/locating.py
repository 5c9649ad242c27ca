"""What a target means on a saved tree: the stages that need no device."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from executor.scripts.faults import explained
from executor.scripts.loading import check_target
from executor.search.located import Target, by_similarity, nearest, row_matches, string_matches
from executor.search.resolver import choose
from schemas.errors import InputError
from schemas.files import read_bytes
from schemas.result import NearMiss
from schemas.scenario import AnyTarget
from schemas.selector import ItemSelector, Selector
from viewtree.platforms.parse import MAX_TREE_BYTES
from viewtree.safety.guard import Guard
from viewtree.screen.screen import Screen
from viewtree.selectors.any_item import items_of
from viewtree.selectors.fields import ControlMatch
from viewtree.selectors.healing import THRESHOLD
from viewtree.selectors.matching import find, front_of
from viewtree.targets.strings import parse_target
from viewtree.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class Location:
    """`status` is `found`, `ambiguous` or `missing`. When found, a run would use the first match."""

    status: str
    stage: int | None = None
    by: str | None = None
    matches: list[ControlMatch] = field(default_factory=list)
    nearest: list[NearMiss] = field(default_factory=list)


def locate(
    view: Path, written: str, package: str | None = None, strict: bool = False, vocabulary: Vocabulary | None = None
) -> Location:
    """Return what the target, as written on a command line, matches in a saved tree."""
    target = _parse(written)
    return locate_on(Screen.parse(read_bytes(view, MAX_TREE_BYTES), package, str(view), vocabulary), target, strict)


def locate_on(screen: Screen, target: Target, strict: bool = False) -> Location:
    if isinstance(target, str):
        chosen, by = choose(target, screen, "tap"), parse_target(target).kind
        matches = sorted(
            string_matches(target, screen), key=lambda match: chosen is None or match.node is not chosen.node
        )
    elif isinstance(target, ItemSelector):
        matches, by = row_matches(items_of(target.anyItem, screen, Guard()), screen), "anyItem"
    else:
        found = find(target, front_of(screen), "tap", not strict)
        found = found if found.matches else find(target, front_of(screen), "read", not strict)
        matches, by = list(found.matches), found.field
        if len(matches) > 1:
            return Location("ambiguous", 1, by, matches)
        healed = None if matches or strict else by_similarity(target, screen, "tap", THRESHOLD)
        if healed and healed.match:
            return Location("found", 2, healed.by, [healed.match])
    return Location("found", 1, by, matches) if matches else Location("missing", nearest=nearest(target, screen))


def _parse(written: str) -> Target:
    if not written.lstrip().startswith("{"):
        check_target(written)
        return written
    try:
        data = json.loads(written)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"The selector is not valid JSON ({error}).", """Write it like '{"innerText": "OK"}'."""
        ) from error
    try:
        target: Target = TypeAdapter(AnyTarget).validate_python(data)
    except ValidationError as error:
        faults = [
            f"{'.'.join(map(str, place))}: {fault}".lstrip(": ") for place, fault in explained(error, data, Selector)
        ]
        raise InputError(f"The selector cannot be used: {' '.join(faults)}", "") from error
    check_target(target)
    return target
