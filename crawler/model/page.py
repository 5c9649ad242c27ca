"""What a crawl knows of one page: its controls, and what became of each."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from schemas.history import ControlRecord
from schemas.journal import ControlRef, Gesture, Moved, PageFound, Scrolled, Skipped, ViewSaved
from viewtree.data.lists import ListRow, ListShape
from viewtree.geometry import Box
from viewtree.platforms.known import location_of
from viewtree.platforms.location import PageLocation
from viewtree.screen.controls import Control
from viewtree.screen.same_control import ControlFacts, facts_of, pair_controls, refs_of
from viewtree.screen.screen import Screen
from viewtree.text.urls import ANY_ID

Link = tuple[str, str]  # a path with its ids masked, and what tells two links to that path apart

_BAR = 0.15  # of the page's height, at its head and at its foot


@dataclass(eq=False)
class KnownControl:
    """A control of a page, across all the page's trees."""

    ref: ControlRef
    record: ControlRecord
    words: tuple[str, ...] = ()
    gestures: tuple[Gesture, ...] = ()  # those that are worth trying
    tab: bool = False
    cut: bool = False  # so far it has only been seen half hidden at the foot of its list
    checked: bool = False
    link: Link | None = None
    discloses: bool = False  # it opens a section of its page
    column_head: bool = False
    to_anchor: bool = False  # it is a link to a place inside a page, which then opens scrolled
    revealed_by: "KnownControl | None" = None  # the control of the same page whose tap made it show
    # A web page showed it only on a later visit, as a side bar keeps the last project.
    depends_on_history: bool = False

    @property
    def moves(self) -> dict[Gesture, Moved]:
        return self.record.moves

    @property
    def skip(self) -> Skipped | None:
        return self.record.skip


@dataclass(eq=False)
class CrawledPage:
    """A page of the crawl. Only `PageGraph` changes it, as it applies the journal's events."""

    found: PageFound
    screen: Screen  # as first seen
    record_of: Callable[[ControlRef], ControlRecord]
    depth: float = math.inf
    via: Moved | None = None  # the last step of its shortest path
    controls: list[KnownControl] = field(default_factory=list)
    groups: defaultdict[str, list[KnownControl]] = field(default_factory=lambda: defaultdict(list))
    blocked: dict[ControlRef, str] = field(default_factory=dict)  # controls that were disabled or covered, and which
    views: list[ViewSaved] = field(default_factory=list)
    scrolled: Scrolled | None = None
    lists: dict[tuple[str, Gesture], str] = field(
        default_factory=dict
    )  # lists that proved to be data, and their target
    changed_choices: set[str] = field(default_factory=set)  # groups in which another row than the first was chosen
    _shapes: dict[str, ListShape] = field(default_factory=dict)
    _located: tuple[Screen, dict[KnownControl, Control]] | None = None

    @property
    def name(self) -> str:
        return self.found.page

    @property
    def location(self) -> PageLocation:
        return location_of(self.found.activity, self.found.address)

    @property
    def floating(self) -> bool:
        return self.screen.shape != "page"

    @property
    def label(self) -> str:
        """What to call it in a message."""
        tabs = (words for words, _ in self.screen.selected_tabs)
        return self.screen.title or next(tabs, "") or (self.via and self.via.control.label) or self.name

    @property
    def corner_icon(self) -> KnownControl | None:
        """A bare icon where the up arrow would be."""
        frame = self.screen.frame
        corner = Box(frame.left, frame.top, *frame.at(0.2, _BAR))
        bare = (known for known in self.controls[:3] if not known.ref.label and self.depth > 0 and not self.floating)
        return next((known for known in bare if corner.holds(known.ref.bounds[2:])), None)

    def views_of(self, cause: str) -> list[ViewSaved]:
        return [view for view in self.views if view.cause == cause]

    def shape_of(self, group: str) -> ListShape:
        if group not in self._shapes:
            rows = (
                row
                for row in self.groups.get(group, ())
                if row.ref.kind == "button" and not row.tab and not row.column_head
            )
            self._shapes[group] = ListShape.of([ListRow(row.words, row.ref.route) for row in rows if not row.cut])
        return self._shapes[group]

    def is_data(self, group: str) -> bool:
        """Return True if the group's rows look like items of data, or have proved to be."""
        return (group, "tap") in self.lists or self.shape_of(group).is_likely_data

    def is_in_menu(self, known: KnownControl) -> bool:
        """Return True for one of several rows of a menu."""
        group = known.ref.group
        return len(self.groups[group]) > 1 and not known.tab and not known.link and not self.is_data(group)

    def locate(self, screen: Screen) -> dict[KnownControl, Control]:
        """Return the known controls that are on this tree, in the tree's order."""
        if self._located is None or self._located[0] is not screen:
            pairs = pair_controls(
                [ControlFacts.of_ref(known.ref) for known in self.controls], facts_of(screen.controls)
            )
            found = (
                (self.controls[old], screen.controls[new]) for old, new in sorted(pairs.items(), key=lambda p: p[1])
            )
            # The rest of a row whose head has scrolled away can have the words of another.
            whole = {k: c for k, c in found if not (c.cut == "top" and c.box.height < Box(*k.ref.bounds).height)}
            self._located = screen, whole
        return self._located[1]

    def new_controls(self, screen: Screen) -> list[Control]:
        """Return the controls on this tree that are not known yet. One whose words are cut off cannot be judged."""
        known = set(self.locate(screen).values())
        unscrolled = screen is self.screen  # where a short first row only looks cut off
        new = (control for control in screen.controls if control not in known)
        return [c for c in new if (c.cut != "top" or unscrolled) and (c.label or not c.cut)]

    def was_passed(self, known: KnownControl) -> bool:
        """Return True for a row that was half hidden at the foot of a list, and that the list then flew past."""
        last = self.scrolled and self.scrolled.to_end and known.ref.scroll_index == self.scrolled.count
        return known.cut and not last and bool(self.lists)

    def add_tree(self, screen: Screen, view: str, scroll_index: int = 0, opener: KnownControl | None = None) -> None:
        """Add a tree's controls. One that was half hidden until now is replaced by its whole self."""
        for known, control in self.locate(screen).items():
            if known.cut and not control.cut and not known.moves:
                self.controls.remove(known)
                self.groups[known.ref.group].remove(known)
        self._located = None
        refs = dict(zip(screen.controls, refs_of(screen.controls, view, scroll_index), strict=True))
        here = (self.found.activity, self.found.address.partition("?")[2])
        is_variant = any(saved.view == view for saved in self.views_of("variant"))
        for control in self.new_controls(screen):
            ref, link = refs[control], _link(control)
            known = KnownControl(
                ref,
                self.record_of(ref),
                control.words,
                gestures=() if link == here else _gestures(control, screen),
                tab=control.tab,
                cut=control.cut == "bottom",
                checked=control.checked,
                link=link,
                discloses=control.node.expanded is not None,
                column_head=control.node.column_head,
                to_anchor="#" in control.node.href and "#" not in control.route,
                revealed_by=opener,
                depends_on_history=is_variant and opener is None and self.location.is_address,
            )
            self._add(known)
        buttons = [control for control in screen.blocked if control.kind == "button" and control.label]
        self.blocked |= {ref: c.blocked for c, ref in zip(buttons, refs_of(buttons, view, scroll_index), strict=True)}
        labels = {known.ref.label for known in self.controls}
        firsts = {ref.label: ref for ref in reversed(self.blocked) if ref.label not in labels}
        self.blocked = {ref: why for ref, why in self.blocked.items() if firsts.get(ref.label) == ref}

    def control(self, ref: ControlRef) -> KnownControl:
        """Return the control that an event means. Another release may have described it differently."""
        found = next((known for known in self.controls if known.ref == ref), None)
        if found is None:
            pairs = pair_controls([ControlFacts.of_ref(ref)], [ControlFacts.of_ref(k.ref) for k in self.controls])
            found = (
                self.controls[pairs[0]] if pairs else self._add(KnownControl(ref, self.record_of(ref), (ref.label,)))
            )
        return found

    def _add(self, known: KnownControl) -> KnownControl:
        self.controls.append(known)
        self.groups[known.ref.group].append(known)
        self._shapes.pop(known.ref.group, None)
        self._located = None
        return known


def _link(control: Control) -> Link | None:
    href = control.node.href
    return (control.route, href if ANY_ID in control.route else href.partition("?")[2]) if control.route else None


def _gestures(control: Control, screen: Screen) -> tuple[Gesture, ...]:
    frame, box = screen.frame, control.box
    in_bar = box.bottom < frame.top + _BAR * frame.height or box.top > frame.bottom - _BAR * frame.height
    if control.node.expanded and not control.tab and not control.route:
        return ()  # closing it would only hide what is to be tried
    if screen.vocabulary["back"].is_all_of(control.label):
        return ()  # Back does the same, and is checked each time
    if control.kind == "field":
        # A box at the head of a page is often only a way to the search page.
        return ("tap",) if in_bar and screen.shape == "page" and box.top < frame.center[1] else ()
    # Android makes each described icon of a bar long-clickable, only to show its description.
    tooltip = in_bar and control.taps and bool(control.node.desc) and box.width * 3 < frame.width
    taps: tuple[Gesture, ...] = ("tap",) if control.taps else ()
    return (*taps, "hold") if control.holds and not tooltip else taps
