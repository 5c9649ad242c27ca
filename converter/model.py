"""The parts of an app's map. Pages are named by their short ids, and files by their paths from the dump's root."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from converter.naming import element_id
from converter.parallel import quickly_pickled
from schemas.journal import ControlKind, Effect, Gesture, Outcome
from schemas.route_cost import move_cost
from schemas.selector import ItemSelector, Selector
from schemas.ui_elements import ElementSource, FlowSource
from viewtree.geometry import Box, Point
from viewtree.platforms.known import location_of
from viewtree.platforms.location import PageLocation
from viewtree.screen.layers import Shape


class View(NamedTuple):
    """One saved tree of a page."""

    path: str
    screenshot: str = ""  # empty where there is no such file
    cause: Literal["top", "scroll", "sideways", "variant"] = "top"
    scroll_index: int = 0


@quickly_pickled
@dataclass(slots=True, eq=False)  # not frozen, which would make each take four times as long to create
class Element:
    """A control of a page, with a selector that finds it again."""

    position: int  # among its page's elements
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
    route: str = ""  # the path that a web link opens, wherever the user came from
    data: bool = False  # a row of a list of data
    any_item_json: str = ""
    effect: Effect | None = None  # what a tap does, as the crawl judged or saw it; None if its journal does not say
    why: str = ""  # the evidence for `effect`
    allowed: bool = False  # the crawl tapped it because an `--allow` rule named it
    observed: Effect | None = None  # what a tap was seen to do; it outranks what the guard reads in the words
    stopped: tuple[str, ...] = ()  # the writes that its tap sent beside opening something, which were stopped
    options: tuple[str, ...] = ()  # on the web, the choices of a field or of the list that it opens

    @property
    def id(self) -> str:
        """Made when it is needed, so that only a process that writes ids loads the large tables of pinyin."""
        return element_id(self.label, self.position)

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


class Text(NamedTuple):
    """A line that is only there to be read."""

    text: str
    box: Box
    view: str


@quickly_pickled
@dataclass(frozen=True, slots=True)
class NameClues:
    """What a page's first tree says of its name. Each is empty where the page has none."""

    title: str = ""
    tab: str = ""  # the selected one
    document_title: str = ""  # on the web
    toolbar: str = ""  # the words in the place of a title, even if they are a control
    lead: str = ""  # the topmost line, if it is only there to be read
    served: tuple[str, ...] = ()  # those of these that came from the server, as data does


@quickly_pickled
@dataclass(frozen=True, slots=True, eq=False)
class Page:
    """One screen of the app. It holds the views, elements and texts of its duplicates too, after its own."""

    id: str
    folder: str
    name: str  # for people, and unique in the map; see `converter.page_names`
    activity: str  # the full class name; on the web, the URL's path
    title: str
    shape: Shape
    views: tuple[View, ...]
    elements: tuple[Element, ...]
    texts: tuple[Text, ...]
    duplicates: tuple["Page", ...] = ()
    seen: tuple[str, ...] = ()  # more trees of it, from other visits or with other items, which add no control
    clues: NameClues = NameClues()
    top_texts: tuple[str, ...] = ()  # its name, and then the words that say most about it
    description: str = ""
    address: str = ""  # a link that reopens it
    manual: bool = False
    bare: bool = False  # its tree has nothing to read or tap, as a game's or a canvas's
    restless: bool = False  # it never stopped changing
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
        return self.location.short_name if not self.location.is_address else self.activity

    @property
    def location(self) -> PageLocation:
        return location_of(self.activity, self.address)


@dataclass(frozen=True, slots=True)
class TypedField:
    """A field that is filled before a flow's control is used. `label` is what `--input` was given."""

    field: Element
    label: str
    secret: bool


@dataclass(frozen=True, slots=True, eq=False)
class Flow:
    """A move from one page to another, and the control or link that makes it."""

    id: str
    source: str | None  # None where a link opens the target, or its parent is not in the dump
    target: str
    element: Element | None  # of the source page
    origin: FlowSource
    gesture: Gesture = "tap"
    label: str = ""  # the control's name, known even where the source is not
    inputs: tuple[TypedField, ...] = ()
    enter: bool = False  # `element` is a field, and the Enter key sends it
    link: str = ""
    any_item: bool = False  # `element` is a row of data, and every row of its list leads to the target
    outdated: bool = False  # the control later led elsewhere, say once signed in
    signed_in: bool = False  # it was only seen after a sign-in, so it may need one
    signs_in: bool = False  # it sends a sign-in form
    returns: bool = False  # like Back or Cancel, it may lead to wherever the source page was opened from
    lead_up: tuple[tuple[Element, Gesture], ...] = ()  # moves within the source page that reveal `element`

    @property
    def inferred(self) -> bool:
        return self.origin == "bfs-inferred"

    @property
    def cost(self) -> int:
        """What it costs to take this flow's control, in the units of `schemas.route_cost`."""
        element = self.element
        wordless = element is None or not element.label
        return move_cost(
            taps=1 + len(self.lead_up),
            scrolls=element.scroll_index if element else 0,
            fields=len(self.inputs),
            signed_in=self.signed_in,
            doubts=sum((self.inferred, self.origin != "bfs-click-path", wordless, self.any_item, self.outdated)),
        )


@dataclass(frozen=True, slots=True)
class Attempt:
    """What a control did when it was last tried. `target` is a page, or for `external` the other app."""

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
    effect: str = ""  # for a skipped control: opens, changes, commits or unknown
    remedy: str = ""  # the option that closes the gap, ready to paste, such as --allow 'text=Sync'


@dataclass(frozen=True, slots=True)
class MapCrash:
    """A crash of the app. To cause it, go to `page` and use `element`. Without a page, it crashed on launch."""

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
