"""What a crawl knows of one page: its controls, and what became of each."""

import math
from dataclasses import dataclass, field
from functools import partial

from schemas.journal import ControlRef, Gesture, Moved, PageFound, Scrolled, Skipped, ViewSaved
from viewtree.geometry import Box
from viewtree.identity.template import groups_like_data
from viewtree.screen.controls import Control
from viewtree.screen.same_control import find_again, refs_of
from viewtree.screen.screen import Screen
from viewtree.text.urls import ANY_ID

_BAR = 0.15  # of the page's height, at its head and at its foot


@dataclass(eq=False)
class Spot:
    """A control of a page, across all the page's trees."""

    ref: ControlRef
    words: tuple[str, ...] = ()
    gestures: tuple[Gesture, ...] = ()
    tab: bool = False
    cut: bool = False
    checked: bool = False
    goes_up: bool = False  # a bare icon like those that were the up arrow on other pages
    link: tuple[str, str] | None = None  # equal for links that lead to one place, on whichever page
    discloses: bool = False  # it opens a section of its page
    revealed_by: "Spot | None" = None  # the control of the same page whose tap made it show
    moves: dict[Gesture, Moved] = field(default_factory=dict)  # the latest of each gesture
    skip: Skipped | None = None


@dataclass(eq=False)
class Page:
    found: PageFound
    screen: Screen  # as first seen
    depth: float = math.inf
    via: Moved | None = None  # the last step of its shortest path
    spots: list[Spot] = field(default_factory=list)
    views: list[ViewSaved] = field(default_factory=list)
    scrolled: Scrolled | None = None
    last_stayed: Spot | None = None  # the control last tried, if it changed this page in place
    last_disclosed: Spot | None = None
    rich_groups: set[str] = field(default_factory=set)  # lists that look like data
    lists: dict[tuple[str, Gesture], str] = field(default_factory=dict)  # lists that proved to be, and their target
    changed_choices: set[str] = field(default_factory=set)  # groups in which another row than the first was chosen

    @property
    def name(self) -> str:
        return self.found.page

    @property
    def floating(self) -> bool:
        return self.screen.shape != "page"

    @property
    def label(self) -> str:
        """What to call it in a message."""
        tabs = (words for words, _ in self.screen.selected_tabs)
        return self.screen.title or next(tabs, "") or (self.via and self.via.control.label) or self.name

    def views_of(self, cause: str) -> list[ViewSaved]:
        return [view for view in self.views if view.cause == cause]

    def has_siblings(self, spot: Spot) -> bool:
        """Whether it is one of several rows of a menu."""
        rows = sum(other.ref.group == spot.ref.group for other in self.spots)
        return rows > 1 and not spot.tab and not spot.link and not self.is_data(spot.ref.group)

    @property
    def corner_icon(self) -> Spot | None:
        """A bare icon where the up arrow would be."""
        frame, reach = self.screen.frame, _BAR * self.screen.frame.height
        bare = (s for s in self.spots[:3] if not s.ref.label and self.depth > 0 and not self.floating)
        return next(
            (s for s in bare if s.ref.bounds[2] < frame.left + frame.width / 5 and s.ref.bounds[3] < frame.top + reach),
            None,
        )

    def is_data(self, group: str) -> bool:
        return (group, "tap") in self.lists or group in self.rich_groups

    def locate(self, screen: Screen) -> dict[Spot, Control]:
        """The known controls that are on this tree, in the tree's order."""
        found: dict[Control, Spot] = {}
        waiting, free = self.spots, screen.controls
        while waiting:
            rivals: dict[Control, list[Spot]] = {}
            for spot in waiting:
                control = find_again(spot.ref, free)
                if control and not (control.cut == "top" and control.box.height < Box(*spot.ref.bounds).height):
                    rivals.setdefault(control, []).append(spot)
            found |= {control: max(spots, key=partial(_fit, control=control)) for control, spots in rivals.items()}
            # Twins that have moved may all be nearest to one control. The others would pass for new on every look.
            waiting = [s for c, spots in rivals.items() for s in spots if s is not found[c] and s.ref.label == c.label]
            free = [control for control in free if control not in found and control.label]
        return {found[control]: control for control in screen.controls if control in found}

    def strangers(self, screen: Screen) -> list[Control]:
        """The controls on this tree that are not known yet. One whose words are cut off cannot be judged."""
        known = set(self.locate(screen).values())
        unscrolled = screen is self.screen  # where a short first row only looks cut off
        return [
            c for c in screen.controls if c not in known and (c.cut != "top" or unscrolled) and (c.label or not c.cut)
        ]

    def was_passed(self, spot: Spot) -> bool:
        """A row that was half hidden at the foot of a list, and that the list then flew past."""
        last = self.scrolled and self.scrolled.to_end and spot.ref.scroll_index == self.scrolled.count
        return spot.cut and not last and bool(self.lists)

    def absorb(self, screen: Screen, view: str, scroll_index: int = 0, revealed_by: Spot | None = None) -> None:
        """Adds a tree's controls. One that was half hidden until now is replaced by its whole self."""
        self.rich_groups |= groups_like_data(screen.controls)
        for spot, control in self.locate(screen).items():
            if spot.cut and not control.cut and not spot.moves:
                self.spots.remove(spot)
        refs = dict(zip(screen.controls, refs_of(screen.controls, view, scroll_index), strict=True))
        for control in self.strangers(screen):
            leads_here = _link(control) == (self.found.activity, self.found.address.partition("?")[2])
            gestures = () if leads_here else _gestures(control, screen)
            spot = Spot(refs[control], control.words, gestures, control.tab, control.cut == "bottom", control.checked)
            spot.link, spot.discloses, spot.revealed_by = _link(control), control.node.expanded is not None, revealed_by
            self.spots.append(spot)

    def spot(self, ref: ControlRef) -> Spot:
        """The spot that an event means. A journal from another release may describe it a little differently."""
        exact = (spot for spot in self.spots if spot.ref == ref)
        near = (spot for spot in self.spots if _likeness(spot.ref) == _likeness(ref))
        found = next(exact, None) or next(near, None)
        if found is None:
            self.spots.append(found := Spot(ref, (ref.label,)))
        return found


def _likeness(ref: ControlRef) -> tuple[object, ...]:
    return ref.label or ref.bounds, ref.resource_id, ref.cls, ref.route


def _link(control: Control) -> tuple[str, str] | None:
    href = control.node.href
    return (control.route, href if ANY_ID in control.route else href.partition("?")[2]) if control.route else None


def _fit(spot: Spot, control: Control) -> tuple[bool, float]:
    return spot.ref.label == control.label, -math.dist(spot.ref.point, control.point)


def _gestures(control: Control, screen: Screen) -> tuple[Gesture, ...]:
    frame, box = screen.frame, control.box
    in_bar = box.bottom < frame.top + _BAR * frame.height or box.top > frame.bottom - _BAR * frame.height
    if control.node.expanded and not control.tab and not control.route:
        return ()  # closing it would only hide what is to be tried
    if control.kind == "field":
        # A box at the head of a page is often a door to the search page.
        return ("tap",) if in_bar and screen.shape == "page" and box.top < frame.center[1] else ()
    # Android makes each described icon of a bar long-clickable, only to show its description.
    tooltip = in_bar and control.taps and bool(control.node.desc) and box.width * 3 < frame.width
    taps: tuple[Gesture, ...] = ("tap",) if control.taps else ()
    return (*taps, "hold") if control.holds and not tooltip else taps
