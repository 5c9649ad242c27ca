"""What is left to try, and in which order. No I/O."""

from collections.abc import Iterable
from dataclasses import dataclass

from crawler.atlas import Atlas
from crawler.page import Page, Spot
from crawler.sampling import tried_rows
from schemas.journal import Gesture
from viewtree.screen.swipes import strips
from viewtree.text.vocabulary import Vocabulary
from viewtree.text.words import fold

_TAB_WITNESSES = 2


@dataclass(frozen=True)
class Probe:
    spot: Spot
    gesture: Gesture = "tap"


def pending(page: Page, vocabulary: Vocabulary) -> list[Probe]:
    """An up arrow is not tried: Back does the same, and is checked each time."""
    return [
        Probe(spot, gesture)
        for spot in page.spots
        if spot.skip is None or (spot.ref.kind == "field" and spot.skip.gap == "input_required")
        for gesture in spot.gestures
        if gesture not in spot.moves
        and (spot.ref.group, gesture) not in page.lists
        and not page.was_passed(spot)
        and not spot.goes_up
        and not vocabulary["back"].is_all_of(spot.ref.label)
    ]


def needs_scrolling(page: Page, max_scrolls: int) -> bool:
    if page.scrolled:
        return not page.scrolled.to_end and not page.scrolled.endless and page.scrolled.count < max_scrolls
    return max_scrolls > 0 and bool(page.screen.scrollers("down") or strips(page.screen))


def next_probe(atlas: Atlas, page: Page, probes: Iterable[Probe], vocabulary: Vocabulary) -> Probe | None:
    """OK goes before any choice is changed; the choice first found, Cancel and the tabs go last."""

    def rank(probe: Probe) -> int:
        spot = probe.spot
        if spot.tab or vocabulary["refusal"].is_all_of(spot.ref.label):
            return 4
        if is_original(atlas, page, spot):
            return 3
        return 0 if vocabulary["assent"].is_all_of(spot.ref.label) else 2 if spot.ref.kind == "choice" else 1

    ranked = sorted(probes, key=rank)
    if not ranked:
        return None
    first = ranked[0]
    tried = tried_rows(page, first.spot.ref.group, first.gesture)
    if len(tried) == 2:
        # If two rows agree but this is a menu after all, its last row is the likeliest to show it.
        return [
            p
            for p in ranked
            if (p.spot.ref.group, p.gesture, rank(p)) == (first.spot.ref.group, first.gesture, rank(first))
        ][-1]
    return first


def is_original(atlas: Atlas, page: Page, spot: Spot) -> bool:
    """Whether this is the choice that was set: it was marked, or the row that opens its dialog showed it."""
    if spot.ref.kind == "choice":
        return spot.checked
    if page.via is None or not spot.ref.label:
        return False
    opener = atlas[page.via.page].spot(page.via.control)
    if not _is_shown(spot, opener):
        return False
    shown = (other for other in page.spots if other.ref.group == spot.ref.group and _is_shown(other, opener))
    return spot is max(shown, key=lambda other: len(other.ref.label), default=None)


def _is_shown(option: Spot, opener: Spot) -> bool:
    """The row may say more than the option does, as in "Savings card, no PIN"."""
    name, values = fold(option.ref.label), (f"{fold(value)} " for value in opener.words[1:])
    return bool(option.ref.label) and any(value.startswith(name) and value[len(name)] in " ,(·，（" for value in values)


def to_restore(atlas: Atlas, page: Page) -> Spot | None:
    changed = (spot for spot in page.spots if spot.ref.group in page.changed_choices and not spot.skip)
    return next((spot for spot in changed if is_original(atlas, page, spot)), None)


def tab_target(atlas: Atlas, page: Page, spot: Spot) -> tuple[Page | None, bool]:
    """Where a tab should lead, judged by other pages with the same bar; and whether enough of them have shown it."""
    bar = _bar(page)
    peers = [other for other in atlas if other is not page and not other.floating and _bar(other) == bar]
    seen = [
        atlas.target(move)
        for other in peers
        for twin, move in atlas.moves(other)
        if twin.tab and move.gesture == "tap" and not move.inferred and _tab_name(twin) == _tab_name(spot)
        if move.outcome == "page"
    ]
    if seen:
        return seen[0], len(seen) >= _TAB_WITNESSES and all(target is seen[0] for target in seen)
    showing = (other for other in peers if any(words == spot.ref.label for words, _ in other.screen.selected_tabs))
    return next(showing, None), False


def link_target(atlas: Atlas, page: Page, spot: Spot) -> Page | None:
    """Where a link leads, if one to the same address has been followed. A way that would be shorter is walked."""
    name = atlas.followed.get(spot.link) if spot.link else None
    return atlas[name] if name and atlas[name].depth <= page.depth + 1 else None


def _bar(page: Page) -> tuple[str, frozenset[object]]:
    names = {spot.ref.label for spot in page.spots if spot.tab} | {words for words, _ in page.screen.selected_tabs}
    return page.found.activity, frozenset(name for name in names if not name.startswith("tab "))


def _tab_name(spot: Spot) -> object:
    return spot.ref.label or spot.ref.bounds
