"""What a search for a target gives: a place to act on, or the reason why there is none."""

from dataclasses import dataclass, field, replace
from typing import Any

from executor.results.artifacts import Capture
from schemas.causes import CauseKind
from schemas.result import Heal, NearMiss, StageAttempt
from schemas.selector import MAX_INNER_TEXT, ItemSelector, Rect, Selector
from viewtree.geometry import Box, Point
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.selectors.any_item import rows_of
from viewtree.selectors.brief import renewed
from viewtree.selectors.building import selector_for_node
from viewtree.selectors.fields import ControlMatch
from viewtree.selectors.healing import Candidate, candidates, clear_winner
from viewtree.selectors.matching import WORD_FIELDS, Use, find, front_of
from viewtree.targets.strings import parse_target
from viewtree.text.rewording import spelled

Target = str | Selector | ItemSelector

_NEAREST = 5


@dataclass
class Located:
    """Where a target is on the screen, and how it was found."""

    box: Box
    point: Point
    words: str
    match: ControlMatch | None = None  # None where only the screenshot shows it
    stage: int | None = None  # None for a target string
    by: str | None = None
    notes: list[str] = field(default_factory=list)  # how it was healed; empty if it was not
    score: float | None = None
    cached: bool = False
    drifted: bool = False  # the selector as written no longer fits it
    steps_there: list[dict[str, Any]] = field(default_factory=list)  # those of a detour, as a scenario writes them
    attempts: list[StageAttempt] = field(default_factory=list)

    @classmethod
    def of(cls, match: ControlMatch, stage: int | None = None, by: str | None = None, note: str = "") -> "Located":
        """`note` says how the control differs from its selector, if it does."""
        notes = [note] if note else []
        return cls(match.subject.box, match.point, match.label, match, stage, by, notes, drifted=bool(note))


class StepFailure(Exception):
    """A step did not do what it says. `seen` is the screen that shows why, where that is no longer in front."""

    def __init__(
        self, cause: str, next_step: str, code: str = "ACTION_ERROR", kind: CauseKind = "not_completed"
    ) -> None:
        super().__init__(cause)
        self.cause, self.next_step, self.code = cause, next_step, code
        self.kind: CauseKind = kind
        self.attempts: list[StageAttempt] = []
        self.seen: Capture | None = None


def as_written(target: Target) -> str | dict[str, Any]:
    return target if isinstance(target, str) else target.model_dump(mode="json", exclude_none=True)


def string_matches(target: str, screen: Screen) -> list[ControlMatch]:
    """Return what a target string matches among the nodes that are on show."""
    screen = front_of(screen)
    nodes = filter(screen.shows, parse_target(target).find(screen))
    owned = ((node, screen.control_of(node)) for node in nodes)
    return [ControlMatch(node, control.node if control else node, control, screen) for node, control in owned]


def row_matches(rows: list[Control], screen: Screen) -> list[ControlMatch]:
    return [ControlMatch(row.node, row.node, row, screen) for row in rows]


def exact_matches(target: Target, screen: Screen) -> list[ControlMatch]:
    """Return what any kind of target matches with no healing. A selector's words must hold."""
    if isinstance(target, str):
        return string_matches(target, screen)
    front = front_of(screen)
    if isinstance(target, ItemSelector):
        return row_matches(rows_of(target.anyItem, front), front)
    return list(find(target, front, by_place=False, exact=True).matches)


def heal_of(name: str, target: Target, found: Located) -> Heal:
    """Return the record of how the step or assertion `name` came to use `found` for its target."""
    return Heal(
        step=name,
        stage=found.stage or 1,
        note="; ".join(found.notes),
        target=as_written(target),
        old_words=next(iter(target.words), "") if isinstance(target, Selector) else "",
        new_words=found.words,
        score=found.score,
        write_instead=_write_instead(target, found),
        write_before=found.steps_there,
        cached=found.cached,
    )


def _write_instead(target: Target, found: Located) -> Selector | None:
    """Return None where the target is right as it is, and only lay elsewhere."""
    box = found.box
    if found.match is None:
        return Selector(rect=Rect(x=box.left, y=box.top, width=max(box.width, 0), height=max(box.height, 0)))
    return renewed(target, found.match) if found.drifted and isinstance(target, Selector) else None


def by_fields(selector: Selector, screen: Screen, use: Use, by_place: bool) -> tuple[Located | None, int]:
    """Return what stage 1 finds, and how many controls fit."""
    found = find(selector, screen, use, by_place)
    if found.only is None:
        return None, len(found.matches)
    note = f"{' and '.join(found.missed)} no longer matched; found by {found.field}" if found.missed else ""
    names = set(map(spelled, found.only.names))
    if (
        not note
        and selector.words
        and found.field not in WORD_FIELDS
        and names.isdisjoint(map(spelled, selector.words))
    ):
        note = f"found by {found.field}; “{selector.words[0]}” now reads “{found.only.label}”"
    located = Located.of(found.only, 1, found.field, note)
    located.point = found.spot or located.point
    return located, 1


def by_similarity(selector: Selector, screen: Screen, use: Use, at_least: float) -> Located | None:
    winner = clear_winner(candidates(selector, screen, use), at_least)
    return similar(winner) if winner else None


def similar(candidate: Candidate) -> Located:
    words = f"“{candidate.match.label}”" if candidate.match.label else "a control with no words"
    found = Located.of(candidate.match, 2, "similarity", f"took {words}, which scored {candidate.score:.2f}")
    return replace(found, score=candidate.score)


def nearest(target: Target, screen: Screen) -> list[NearMiss]:
    """Return the controls that are most like the target, for a person to judge."""
    if isinstance(target, ItemSelector):
        return []
    if isinstance(target, str):
        parsed = parse_target(target)
        target = Selector(id=parsed.value) if parsed.kind == "id" else Selector(innerText=parsed.value[:MAX_INNER_TEXT])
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


def describe(target: Target) -> str:
    """Return a few words that name the target in a message."""
    if isinstance(target, str):
        return f"“{target}”"
    if isinstance(target, ItemSelector):
        return f"a list item like “{target.anyItem.example}”" if target.anyItem.example else "an item of that list"
    if target.words:
        return f"“{target.words[0]}”"
    return target.model_dump_json(exclude_none=True, exclude={"neighbours"})
