"""The map of an app, in memory. Pages are named by their short ids, and files by their paths from the dump's root."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from converter.trees import read_screen
from schemas.journal import ControlKind, Gesture, Outcome
from schemas.selector import ItemSelector, Selector
from schemas.ui_elements import ElementSource, FlowSource, UiGap
from viewtree.geometry import Box, Point
from viewtree.identity.index import PageIndex
from viewtree.screen.layers import Shape
from viewtree.screen.screen import Screen
from viewtree.text.vocabulary import builtin

if TYPE_CHECKING:
    from converter.routes import Routes


@dataclass(frozen=True, slots=True)
class View:
    """One saved tree of a page."""

    path: str
    screenshot: str = ""  # empty where there is no such file
    cause: Literal["top", "scroll", "sideways", "variant"] = "top"
    scroll_index: int = 0


@dataclass(frozen=True, slots=True, eq=False)
class Element:
    id: str
    label: str  # verbatim screen copy; empty for a bare icon
    kind: ControlKind
    cls: str
    resource_id: str
    box: Box
    point: Point
    selector_json: str  # a tenth of the model's size, which counts in a map of thousands of pages
    view: str = ""  # the tree that shows it; empty where the crawl used it but saved no such tree
    scroll_index: int = 0
    description: str = ""
    words: tuple[str, ...] = ()
    group: str = ""
    holds: bool = False
    tab: bool = False
    data: bool = False  # a row of a list of data
    any_item_json: str = ""

    @property
    def name(self) -> str:
        return self.label or "icon@{},{}".format(*self.box.center)

    @property
    def locator(self) -> tuple[Literal["text", "bounds"], str]:
        return ("text", self.label) if self.label else ("bounds", str(self.box))

    @property
    def source(self) -> ElementSource:
        return "bfs-runtime" if self.view else "bfs-runtime-clicked"

    @property
    def selector(self) -> Selector:
        return Selector.model_validate_json(self.selector_json)

    @property
    def any_item_selector(self) -> ItemSelector | None:
        """For a row of data that the crawl tried, a selector that takes whichever item its list shows today."""
        return ItemSelector.model_validate_json(self.any_item_json) if self.any_item_json else None


@dataclass(frozen=True, slots=True)
class Text:
    """A line that is only there to be read."""

    text: str
    box: Box
    view: str


@dataclass(frozen=True, slots=True, eq=False)
class Page:
    """A canonical page holds the views, elements and texts of its duplicates too, after its own."""

    id: str
    folder: str
    name: str  # for people: its title, else its tab, else the control that opens it
    activity: str  # the full class name; on the web, the URL's path
    title: str
    shape: Shape
    views: tuple[View, ...]
    elements: tuple[Element, ...]
    texts: tuple[Text, ...]
    duplicates: tuple["Page", ...] = ()
    description: str = ""
    address: str = ""  # a link that reopens it
    manual: bool = False
    bare: bool = False
    restless: bool = False
    data_words: frozenset[str] = frozenset()  # it shows one item of data, and these were the items' own words
    any_title: bool = False  # its title is data too
    scrolled_to_end: bool = True
    damage: tuple[str, ...] = ()  # why some of its files could not be used

    @property
    def first_view(self) -> str:
        """Its unscrolled tree. Empty where its folder could not be read."""
        return self.views[0].path if self.views else ""

    @property
    def screenshot(self) -> str:
        return self.views[0].screenshot if self.views else ""

    @property
    def component(self) -> str:
        """The activity's simple name."""
        return self.activity if self.activity.startswith("/") else self.activity.rpartition(".")[2]


@dataclass(frozen=True, slots=True)
class Input:
    """A field that is filled before a flow's control is used. `label` is what `--input` was given."""

    field: Element
    label: str
    secret: bool


@dataclass(frozen=True, slots=True, eq=False)
class Flow:
    id: str
    source: str | None  # None where a link opens the target, or its parent is not in the dump
    target: str
    element: Element | None  # of the source page
    origin: FlowSource
    gesture: Gesture = "tap"
    label: str = ""  # the control's name, known even where the source is not
    inputs: tuple[Input, ...] = ()
    enter: bool = False  # `element` is a field, and the Enter key sends it
    link: str = ""
    any_item: bool = False  # `element` is a row of data, and every row of its list leads to the target
    outdated: bool = False  # the control later led elsewhere, say once signed in
    signed_in: bool = False  # it was only seen after a sign-in, so it may need one
    returns: bool = False  # like Back or Cancel, it may lead to wherever the source page was opened from
    lead_up: tuple[tuple[Element, Gesture], ...] = ()  # moves within the source page that bring `element` on show

    @property
    def inferred(self) -> bool:
        return self.origin == "bfs-inferred"

    @property
    def signs_in(self) -> bool:
        by_code = bool(self.inputs) and builtin()["sign_in"].is_all_of(self.label)
        return by_code or any(given.secret for given in self.inputs)


@dataclass(frozen=True, slots=True)
class Attempt:
    """The latest that is known of a control that was tried. `target` is a page, or for `external` the other app."""

    page: str
    element: Element
    gesture: Gesture
    outcome: Outcome
    target: str = ""


@dataclass(frozen=True, slots=True)
class Omission:
    """Something that the crawl left out: an entry of `gaps.json`."""

    type: str
    page: str | None
    label: str
    reason: str
    advice: str = ""
    element: Element | None = None


@dataclass(frozen=True, slots=True)
class Crash:
    """`AppMap.path_to(page)` and then `element` is the way to cause it. Without a page, the launch did."""

    summary: str
    stack: str
    page: str | None
    element: Element | None
    gesture: Gesture = "tap"


@dataclass(frozen=True, slots=True)
class Dialog:
    """A dialog or an advert that is no page, and the control that got the crawl past it."""

    kind: str
    title: str
    element: Element
    at_launch: bool


@dataclass(frozen=True, eq=False)
class AppMap:
    dump: Path
    package: str  # on the web, the origin
    pages: dict[str, Page]  # canonical ones only, in the dump's order
    flows: tuple[Flow, ...]
    starts: tuple[str, ...]  # what a launch has opened; the first is where a fresh install does
    index: PageIndex  # keyed by short id
    gaps: tuple[UiGap, ...]
    platform: str = "android"
    url: str = ""
    app_version: str = ""
    has_resource_ids: bool = True
    attempts: tuple[Attempt, ...] = ()
    omissions: tuple[Omission, ...] = ()
    crashes: tuple[Crash, ...] = ()
    dialogs: tuple[Dialog, ...] = ()
    complete: bool = False
    ended_by: str = ""  # empty where the crawl was killed, or did not say
    journaled: bool = False  # every move was recorded, not only each page's first

    @property
    def dead(self) -> list[Attempt]:
        """Controls that did nothing."""
        return [attempt for attempt in self.attempts if attempt.outcome == "nothing"]

    @property
    def launch_dialogs(self) -> list[Dialog]:
        return [dialog for dialog in self.dialogs if dialog.at_launch]

    def page(self, name: str) -> Page | None:
        """The canonical page for a short id or a folder, its own or a duplicate's."""
        return self._by_name.get(name)

    @cached_property
    def _by_name(self) -> dict[str, Page]:
        pages = self.pages.values()
        return {name: page for page in pages for part in (page, *page.duplicates) for name in (part.id, part.folder)}

    @cached_property
    def routes(self) -> "Routes":
        """The flows as a networkx graph, and the shortest ways over it."""
        from converter.routes import Routes  # networkx is slow to import, and it needs this module

        return Routes(self.pages, self.flows, self.starts)

    def path_to(self, page: str) -> tuple[Flow, ...] | None:
        """A shortest way from a launch, or failing that from a deep link. None where there is neither."""
        return self.routes.path_to(page)

    def screen(self, view: str) -> Screen:
        """Reads one of the saved trees again. Raises `InputError`."""
        return read_screen(self.dump, view, self.package)
