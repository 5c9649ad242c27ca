"""What a search for a target gives: a place to act on, or the reason why there is none."""

from dataclasses import dataclass, field

from executor.artifacts import Capture
from schemas.result import StageAttempt, NearMiss
from schemas.selector import ItemSelector, Selector
from viewtree.geometry import Box, Point
from viewtree.screen.screen import Screen
from viewtree.selectors.any_item import items_of
from viewtree.selectors.building import selector_for_node
from viewtree.selectors.fields import Match
from viewtree.selectors.healing import Candidate, candidates, clear_winner
from viewtree.selectors.matching import Use, find, front_of
from viewtree.targets.strings import parse_target

_NEAREST = 5


@dataclass
class Located:
    box: Box
    point: Point
    words: str
    match: Match | None = None  # None where only the screenshot shows it
    stage: int | None = None  # None for a target string
    by: str | None = None
    notes: list[str] = field(default_factory=list)  # how it was healed; empty if it was not
    cached: bool = False
    attempts: list[StageAttempt] = field(default_factory=list)

    @classmethod
    def of(cls, match: Match, stage: int | None = None, by: str | None = None, note: str = "") -> "Located":
        return cls(match.subject.box, match.point, match.label, match, stage, by, [note] if note else [])


class Failure(Exception):
    """A step did not do what it says. `seen` is the screen that shows why, where that is no longer in front."""

    def __init__(self, cause: str, next_step: str, code: str = "ACTION_ERROR") -> None:
        super().__init__(cause)
        self.cause, self.next_step, self.code = cause, next_step, code
        self.attempts: list[StageAttempt] = []
        self.seen: Capture | None = None


def string_matches(target: str, screen: Screen) -> list[Match]:
    screen = front_of(screen)
    found, shown = [], set(screen.nodes)
    for node in parse_target(target).find(screen):
        control = screen.control_of(node) if node in shown else None
        found.append(Match(node, control.node if control else node, control, screen))
    return found


def item_matches(selector: ItemSelector, screen: Screen) -> list[Match]:
    return [Match(row.node, row.node, row, screen) for row in items_of(selector.anyItem, screen)]


def by_fields(selector: Selector, screen: Screen, use: Use, by_place: bool) -> tuple[Located | None, int]:
    """Stage 1, and how many controls fit."""
    found = find(selector, screen, use, by_place)
    if found.only is None:
        return None, len(found.matches)
    note = f"{' and '.join(found.missed)} no longer matched; found by {found.field}" if found.missed else ""
    located = Located.of(found.only, 1, found.field, note)
    located.point = found.spot or located.point
    return located, 1


def by_similarity(selector: Selector, screen: Screen, use: Use, at_least: float) -> Located | None:
    winner = clear_winner(candidates(selector, screen, use), at_least)
    return similar(winner) if winner else None


def similar(candidate: Candidate) -> Located:
    words = f"“{candidate.match.label}”" if candidate.match.label else "a control with no words"
    return Located.of(candidate.match, 2, "similarity", f"took {words}, which scored {candidate.score:.2f}")


def nearest(target: str | Selector | ItemSelector, screen: Screen) -> list[NearMiss]:
    """The controls that came closest, for a person to judge."""
    if isinstance(target, ItemSelector):
        return []
    if isinstance(target, str):
        parsed = parse_target(target)
        target = Selector(id=parsed.value) if parsed.kind == "id" else Selector(innerText=parsed.value[:200])
    screen = front_of(screen)
    return [
        NearMiss(
            words=candidate.match.label,
            box=candidate.match.subject.box,
            score=candidate.score,
            objection=candidate.objection,
            selector=selector_for_node(candidate.match.subject, screen),
        )
        for candidate in candidates(target, screen)[:_NEAREST]
    ]


def describe(target: str | Selector | ItemSelector) -> str:
    """A few words for a message."""
    if isinstance(target, str):
        return f"“{target}”"
    if isinstance(target, ItemSelector):
        return f"a list item like “{target.anyItem.example}”" if target.anyItem.example else "an item of that list"
    if target.words:
        return f"“{target.words[0]}”"
    return target.model_dump_json(exclude_none=True, exclude={"neighbours"})
