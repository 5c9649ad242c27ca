"""The controls that are most like a selector which no longer matches, and whether one is like enough."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from schemas.selector import Selector
from viewtree.platforms.common import short_id
from viewtree.screen.screen import Screen
from viewtree.selectors.fields import ControlMatch, FieldMatcher
from viewtree.selectors.matching import (
    Use,
    agreement,
    box_of,
    has_other_effect,
    id_is_its_own,
    is_neighbour,
    is_replaced,
    shared_neighbours,
)
from viewtree.text.rewording import EXTENDED, SAME, TOUCHED_UP, id_likeness, is_quoted_in, is_rephrased, wording
from viewtree.text.words import lines, without_figures

THRESHOLD = 0.75
NEAR_CERTAIN = 0.92
MARGIN = 0.1

_WORDS, _ID, _OTHER_ID, _KIND, _NEIGHBOURS, _POSITION = 0.55, 0.2, 0.08, 0.1, 0.08, 0.07
_CORROBORATED = 0.8  # the selector names its look-alikes, and these changed words are none of them
_SAME_PLACE = 0.6
_MINIFIED = 3  # an id of so few characters was made by a build tool, and says nothing
_SLACK = 4  # pixels
_FAR = 0.5  # of the screen's height


@dataclass(frozen=True)
class Candidate:
    """A control that a selector might heal to."""

    match: ControlMatch
    score: float  # from 0 to 1
    objection: str = ""  # why it is not to be taken, whatever its score


def candidates(selector: Selector, screen: Screen, use: Use = "tap", by_place: bool = True) -> list[Candidate]:
    """Return every control, likeliest first; for the selector of a plain text, every text too."""
    matcher = FieldMatcher(selector, screen)
    nodes = dict.fromkeys([*(control.node for control in screen.controls), *(tab for _, tab in screen.selected_tabs)])
    if selector.tagName and selector.role in (None, "text") and selector.rect:
        nodes |= dict.fromkeys(node for _, node in screen.texts)
    found = [Candidate(m, _score(matcher, m, by_place), _objection(matcher, m, use)) for m in map(matcher.match, nodes)]
    return sorted(found, key=lambda candidate: -candidate.score)


def clear_winner(ranked: Sequence[Candidate], at_least: float = THRESHOLD) -> Candidate | None:
    """Return the best, if it is good enough and well ahead of the runner-up."""
    allowed = [candidate for candidate in ranked if not candidate.objection]
    if not allowed or allowed[0].score < at_least:
        return None
    return allowed[0] if len(allowed) == 1 or allowed[0].score - allowed[1].score >= MARGIN else None


def _possible_successors(selector: Selector, screen: Screen) -> list[ControlMatch]:
    """Return what has words on the screen, other than the selector's neighbours and what has replaced it."""
    matcher = FieldMatcher(selector, screen)
    worded = matcher.filtered(matcher.where(lambda node: node.text or node.desc or node.editable))
    return [match for match in worded if not is_neighbour(selector, match) and not is_replaced(selector, match)]


def reworded(selector: Selector, screen: Screen) -> ControlMatch | None:
    """Return the one control or text that has the selector's words a little changed, or its id and other words."""
    options, old_id = _possible_successors(selector, screen), selector.id or selector.dataTestId
    if old_id:
        options = [m for m in options if not m.subject.rid or _id_likeness(old_id, m) >= EXTENDED]
    tiers = (
        [m for m in options if wording(m.label) in map(wording, selector.words)],
        [m for m in options if (agreement(selector, m) or 0) >= TOUCHED_UP],
        [m for m in options if old_id and _id_likeness(old_id, m) == SAME and id_is_its_own(selector, m)],
        [m for m in options if (agreement(selector, m) or 0) >= EXTENDED],
    )
    best = next(filter(None, tiers), [])
    return best[0] if len({match.label for match in best}) == 1 else None


def _objection(matcher: FieldMatcher, match: ControlMatch, use: Use) -> str:
    selector = matcher.selector
    if not _is_same_kind(matcher, match, use):
        return "it is another kind of control"
    if not matcher.has_surroundings(match.subject):
        return "it is in another row or part of the page"
    if is_replaced(selector, match):
        return "it reads as a resource name or an error"
    if is_neighbour(selector, match):
        return "it was there before, as another control"
    return "a tap on it has another effect" if has_other_effect(selector, match) else ""


def _is_same_kind(matcher: FieldMatcher, match: ControlMatch, use: Use) -> bool:
    selector, node = matcher.selector, match.subject
    kind = match.control.kind if match.control else None
    if use == "type" and kind != "field":
        return False
    # A class changes with the toolkit, so another will do where the role says that it is the same kind of thing.
    tag = (selector.tagName or "").rpartition(".")[2].lower()
    same_class = matcher.has_tag(node) or bool(selector.role) or node.short_class.lower().endswith(tag)
    same_role = matcher.has_role(node) or (selector.role, kind) == ("tab", "button")
    return same_class and same_role and matcher.has_input_type(node)


def _is_in_its_place(selector: Selector, match: ControlMatch) -> bool:
    """Return True if the control is where a recorded selector had it. A written one says too little of its place."""
    return bool(selector.tagName) and _overlap(selector, match) >= _SAME_PLACE


def _score(matcher: FieldMatcher, match: ControlMatch, by_place: bool) -> float:
    """The weighted mean of whichever kinds of evidence the selector offers."""
    selector = matcher.selector
    old_id = selector.id or selector.dataTestId or selector.name
    ids = _id_likeness(old_id, match) if old_id else 0
    around = shared_neighbours(selector, match, EXTENDED)
    kind = (matcher.has_tag(match.subject) + matcher.has_role(match.subject)) / 2
    in_place = by_place and kind == 1 and _is_in_its_place(selector, match)
    evidence: list[tuple[float, float]] = []
    if selector.words:
        words = _words_evidence(selector, match, in_place, around)
        vouched = ids >= TOUCHED_UP and id_is_its_own(selector, match)
        evidence.append((_WORDS, max(words, EXTENDED) if vouched else words))
        if old_id:
            evidence.append((_ID if ids >= EXTENDED else _OTHER_ID, ids))
    else:
        evidence.append((_WORDS, max(ids, _icon_evidence(selector, match, in_place, around))))
    if selector.tagName or selector.role:
        evidence.append((_KIND, kind))
    if selector.neighbours:
        evidence.append((_NEIGHBOURS, around))
    if selector.rect and by_place:
        distance = math.dist(box_of(selector.rect).center, match.subject.box.center)
        evidence.append((_POSITION, max(0, 1 - distance / (_FAR * max(match.screen.frame.bottom, 1)))))
    return round(sum(weight * value for weight, value in evidence) / sum(weight for weight, _ in evidence), 3)


def _words_evidence(selector: Selector, match: ControlMatch, in_place: bool, around: float) -> float:
    """The likeness of the words, raised where the control's surroundings rule out that it is another."""
    alike, old, new = agreement(selector, match) or 0, selector.words[0], match.label
    if alike >= TOUCHED_UP:
        return alike
    if match.control is None and in_place and without_figures(old) == without_figures(new):
        return TOUCHED_UP  # a text whose figures have moved on. On a control, they can tell one row from the next
    if not selector.neighbours:
        return alike
    if is_quoted_in(old, new):
        return TOUCHED_UP
    return _CORROBORATED if alike == EXTENDED or (in_place and around == 1 and is_rephrased(old, new)) else alike


def _icon_evidence(selector: Selector, match: ControlMatch, in_place: bool, around: float) -> float:
    """Only its place and its surroundings can tell one bare icon from another, unless their ids do."""
    old_id, node = selector.id or selector.dataTestId or selector.name, match.subject
    if old_id and len(node.short_id) > _MINIFIED and len(short_id(old_id)) > _MINIFIED:
        return 0
    if node in match.screen.containers:  # in a list only its column stays
        is_alone = bool(old_id) and in_place and not selector.neighbours
        return TOUCHED_UP * (not match.label and (around == 1 or is_alone) and _same_column(selector, match))
    is_icon = not any(lines(part.text) for part in node.walk())  # it may have gained a description
    return TOUCHED_UP * (is_icon and in_place and (not match.label or around > 0))


def _id_likeness(old: str, match: ControlMatch) -> float:
    node = match.subject
    return max(id_likeness(old, new) for new in (node.rid, node.test_id, node.name))


def _overlap(selector: Selector, match: ControlMatch) -> float:
    """The share of the larger of the old and the new box that they have in common."""
    if selector.rect is None:
        return 0
    old, new = box_of(selector.rect), match.subject.box
    return old.clip(new).area / max(old.area, new.area, 1)


def _same_column(selector: Selector, match: ControlMatch) -> bool:
    box, rect = match.subject.box, selector.rect
    offsets = (box.left - rect.x, box.width - rect.width, box.height - rect.height) if rect else ()
    return bool(offsets) and all(abs(offset) <= _SLACK for offset in offsets)
