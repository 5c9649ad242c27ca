"""Which control does a selector mean? Its fields are tried in order, and of several matches none is picked blind."""

from dataclasses import dataclass
from typing import Literal

from schemas.selector import FIELDS, MAX_INNER_TEXT, Rect, Selector
from viewtree.geometry import Box, Point
from viewtree.platforms.common import is_system_id
from viewtree.safety.guard import Guard
from viewtree.safety.reading import deed_in
from viewtree.screen.screen import Screen
from viewtree.selectors.building import beside
from viewtree.selectors.fields import ControlMatch, FieldMatcher
from viewtree.text.rewording import EXTENDED, SAME, TOUCHED_UP, id_likeness, is_broken, likeness, spelled, tokens
from viewtree.text.words import fold, has_figures, id_words

Use = Literal["read", "tap", "type"]

WORD_FIELDS = ("ariaLabel", "labelText", "innerText", "placeholder")
_ID_FIELDS = ("id", "dataTestId", "name")
_MIN_RECT_INSIDE = 0.75
_MAX_RECT_GROWTH = 12


@dataclass(frozen=True)
class Matches:
    """No match, one, or the several that nothing tells apart. `field` is the one that found them."""

    matches: tuple[ControlMatch, ...] = ()
    field: str = ""
    missed: tuple[str, ...] = ()  # fields of higher priority, which no longer name it
    spot: Point | None = None  # where a selector that is only a rect points

    @property
    def only(self) -> ControlMatch | None:
        return self.matches[0] if len(self.matches) == 1 else None


def find(selector: Selector, screen: Screen, use: Use = "read", by_place: bool = True, exact: bool = False) -> Matches:
    """Without `by_place`, `rect` counts only where it narrows or stands alone. With `exact`, the words must hold."""
    matcher = FieldMatcher(selector, screen)
    fields = [name for name in FIELDS[:-1] if getattr(selector, name)]
    tiers = {name: [_usable(tier, use) for tier in matcher.matches(name)] for name in fields}
    several = Matches()
    for place, name in enumerate(fields):
        matches = [m for m in _best(tiers[name]) if _believable(selector, m, name, exact)]
        matches = _narrowed(matcher, matches, {later: tiers[later] for later in fields[place + 1 :]}, use)
        if len(matches) == 1:
            return Matches(tuple(matches), name, tuple(fields[:place]))
        several = several if several.matches else Matches(tuple(matches), name)
    if several.matches:
        return several
    if selector.rect and (by_place or not fields):
        return _by_rect(matcher, selector.rect, fields, use)
    if not fields:
        return Matches(tuple(_usable(matcher.filtered(matcher.where(matcher.passes)), use)), "filters")
    return Matches()


def front_of(screen: Screen) -> Screen:
    """What a finger would touch: the app, or the prompt or other app that lies over it."""
    covered = screen.front_package not in ("", screen.package)
    return Screen(screen.windows, screen.front_package, screen.vocabulary) if covered else screen


def agreement(selector: Selector, match: ControlMatch) -> float | None:
    """How alike their words are. None where either has none."""
    return max((likeness(old[:MAX_INNER_TEXT], new) for old in selector.words for new in match.names), default=None)


def is_neighbour(selector: Selector, match: ControlMatch) -> bool:
    """Whether it is more like one of the controls that were known to be others than like the one that is meant."""
    if not match.names:
        return False
    other = max((likeness(words, match.label) for words in selector.neighbours or ()), default=0)
    renamed = spelled(match.label) not in map(spelled, selector.words)
    return renamed and other >= EXTENDED and other >= (agreement(selector, match) or 0)


def is_replaced(selector: Selector, match: ControlMatch) -> bool:
    """Return True if the control now reads as a resource's name or an error, where the selector has a label."""
    return bool(selector.words) and all(is_broken(words, match.label) for words in selector.words)


def shared_neighbours(selector: Selector, match: ControlMatch, at_least: float = TOUCHED_UP) -> float:
    """Return the share of the controls beside it that the selector names."""
    near = _beside(match)
    known = sum(any(likeness(old, new) >= at_least for old in selector.neighbours or ()) for new in near)
    return known / len(near) if near else 0


def has_other_effect(selector: Selector, match: ControlMatch) -> bool:
    """Return True if a tap on the control would do something other than one on the selector's control did.

    The guard judges the control twice: as it reads now, and under the selector's words.
    """
    control, alike = match.control, agreement(selector, match) or 0
    if control is None or alike == SAME:
        return False
    guard = Guard()
    now = guard.decide(control, match.screen).effect
    if not selector.words:
        return now == "commits"
    words = selector.words[0]
    before = guard.decide_as(control, match.screen, words).effect
    if before == now:
        return now == "commits" and alike < TOUCHED_UP  # Delete and Pay both commit
    return not {before, now} <= {"opens", "unknown"}


def id_is_its_own(selector: Selector, match: ControlMatch) -> bool:
    """`android:id/button1`, and `title` in a recycled row, are whatever stands there now."""
    node = match.node
    container = match.screen.containers.get(node)
    if is_system_id(node.rid):
        return False
    if container is None or not container.recycles or not node.rid:
        return True
    words = {token for text in (*selector.words, *match.names) for token in tokens(text)}
    return not words.isdisjoint(id_words(node.rid).split())


def box_of(rect: Rect) -> Box:
    return Box(round(rect.x), round(rect.y), round(rect.x + rect.width), round(rect.y + rect.height))


def asks_for_harm(selector: Selector, screen: Screen) -> bool:
    """Return True if the selector's own words name something that commits, such as Delete."""
    return any(deed_in(words, screen.vocabulary) for words in selector.words)


def _beside(match: ControlMatch) -> list[str]:
    controls = match.screen.controls
    near = beside(controls.index(match.control), controls) if match.control else []
    return [words for words in near if words != match.label]


def _best(tiers: list[list[ControlMatch]]) -> list[ControlMatch]:
    return next(filter(None, tiers), [])


def _usable(matches: list[ControlMatch], use: Use) -> list[ControlMatch]:
    if use == "type":
        return [match for match in matches if match.control and match.control.kind == "field"]
    return [match for match in matches if use == "read" or match.takes_taps]


def _has_them_as_its_label(selector: Selector, match: ControlMatch) -> bool:
    """Return False for a button that has a recorded selector's words only as its subtitle."""
    is_button = match.control is not None and match.control.kind == "button"
    label = match.label[:MAX_INNER_TEXT]
    by_label = any(likeness(words[:MAX_INNER_TEXT], label) == SAME for words in selector.words)
    return by_label or not (selector.neighbours and is_button)


def _believable(selector: Selector, match: ControlMatch, field: str, exact: bool) -> bool:
    """An id outranks the words, unless all the signs are that it now belongs to another control."""
    alike = agreement(selector, match)
    if field in WORD_FIELDS:
        return field == "labelText" or _has_them_as_its_label(selector, match)
    if exact and alike == SAME and any(map(has_figures, selector.words)):
        return not set(map(fold, selector.words)).isdisjoint(map(fold, match.names))  # a count is what is asserted
    if not selector.words or alike == SAME:
        return True
    if exact:
        return False
    if alike is None:
        return True
    if is_replaced(selector, match):
        return False
    if is_neighbour(selector, match) or has_other_effect(selector, match):
        return False
    return field not in _ID_FIELDS or alike >= TOUCHED_UP or id_is_its_own(selector, match)


def _narrowed(
    matcher: FieldMatcher, matches: list[ControlMatch], later: dict[str, list[list[ControlMatch]]], use: Use
) -> list[ControlMatch]:
    """Empty where they all have other words than the selector's: then none of them is meant."""
    several = len(matches) > 1
    for tiers in later.values():
        if len(matches) > 1:
            subjects = [{match.subject for match in tier} for tier in tiers]
            matches = _best([[m for m in matches if m.subject in tier] for tier in subjects]) or matches
    if len(matches) > 1:
        matches = [match for match in matches if agreement(matcher.selector, match) in (None, SAME)] or (
            matches if not later.keys() & WORD_FIELDS else []
        )
    if several and len(matches) > 1 and use == "tap":
        matches = [match for match in matches if match.control] or matches
    if len(matches) > 1:
        matches = _by_surroundings(matcher.selector, matches)
    return matches[:1] if _are_one_link(matches) else matches


def _are_one_link(matches: list[ControlMatch]) -> bool:
    """Return True if they all have the same words and the same address, so that any of them will do."""
    links = {(match.label, match.subject.href) for match in matches}
    return len(links) == 1 and all(match.subject.route and not match.subject.href.endswith("#") for match in matches)


def _by_surroundings(selector: Selector, twins: list[ControlMatch]) -> list[ControlMatch]:
    box = box_of(selector.rect) if selector.rect else None
    there = [twin for twin in twins if twin.subject.box == box] or [t for t in twins if box and _fills(t, box)]
    as_recorded = len(there) == 1 and (not _beside(there[0]) or shared_neighbours(selector, there[0]) == 1)
    if selector.neighbours and not as_recorded:
        shares = {twin: shared_neighbours(selector, twin) for twin in twins}
        likeliest = [twin for twin in twins if shares[twin] == max(shares.values())]
        return [twin for twin in there if twin in likeliest] or likeliest
    return there or twins


def _fills(match: ControlMatch, box: Box) -> bool:
    own = match.subject.box
    return own.holds(box.center) and own.clip(box).area >= _MIN_RECT_INSIDE * box.area


def _by_rect(matcher: FieldMatcher, rect: Rect, missed: list[str], use: Use) -> Matches:
    selector, box = matcher.selector, box_of(rect)
    under = matcher.where(lambda node: node.box.holds(box.center))
    matches = _usable(matcher.filtered(under[::-1]), use)
    if missed or selector.tagName or selector.role or selector.inputType:
        matches = [match for match in matches if _fills(match, box) and _could_be(selector, match, box, bool(missed))]
    nearest = min(matches, key=lambda m: (m.control is None, abs(m.subject.box.area - box.area)), default=None)
    if nearest is None:
        return Matches()
    return Matches((matcher.match(nearest.subject),), "rect", tuple(missed), None if nearest.control else box.center)


def _could_be(selector: Selector, match: ControlMatch, box: Box, renamed: bool) -> bool:
    """What slid into the place of a control that was removed must not pass for it."""
    if box.area and match.subject.box.area > _MAX_RECT_GROWTH * box.area:
        return False
    if match.names and selector.role and selector.tagName and not selector.words:
        return False  # a full description, of something that had no words
    in_list = match.subject in match.screen.containers
    if is_neighbour(selector, match) or (in_list and not match.label and _among_strangers(selector, match)):
        return False
    return not renamed or _could_be_renamed(selector, match)


def _could_be_renamed(selector: Selector, match: ControlMatch) -> bool:
    """Return True for a control whose words, or else whose id, differ only a little from the selector's."""
    if match.control is None or has_other_effect(selector, match):
        return False
    alike = agreement(selector, match)
    if alike is not None:
        return alike >= TOUCHED_UP
    old_id, new_id = selector.id or selector.dataTestId or selector.name, match.subject.rid
    return not (old_id and new_id) or id_likeness(old_id, new_id) >= TOUCHED_UP


def _among_strangers(selector: Selector, match: ControlMatch) -> bool:
    return bool(selector.neighbours and _beside(match)) and shared_neighbours(selector, match) == 0
