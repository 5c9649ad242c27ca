"""The data that describes a virtual app: a `Spec` holds screens, and a screen holds items.

A target (`go`, `hold`, `enter`, `then`) is one of:
  "name"        open that screen                 "=name"        make it the only screen (a tab)
  "back"        close this screen                ""             do nothing
  "browser"     leave for another app            "quit"         close the app
  "crash"       crash, with the system's dialog  "anr"          stop responding, with the system's dialog
  "silent crash", "native crash"                 vanish, leaving only a report in the crash log
  "harm:what"   damage the user's data           "ask:name"     ask for a permission, then open
  "login:name"  open once signed in, else open the app's sign-in screen
  "store:list"  save this form as a new record of those `Records`, or as the record that it was opened from
  "remove:list" delete the record that this screen was opened from

In titles, texts and subtitles, `{}` stands for the list item that the screen was opened from, `{name}` for the value
of the field or the choice of that name, and `{seconds}` for what is left of a screen that closes by itself.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypedDict, Unpack

Toolkit = Literal["views", "compose", "flutter"]
Kind = Literal[
    "row", "button", "icon", "switch", "field", "text", "ticker", "feed", "choice", "counter", "card", "strip", "gap",
    "picture", "map", "wheel", "checkbox", "progress", "spinner",
]  # fmt: skip
ENDLESS = -1
_VERBS = {"", "back", "browser", "quit", "crash", "silent crash", "native crash", "anr"}


@dataclass
class Item:
    """One element of a screen. Build it with `Row`, `Button` and the other functions below."""

    kind: Kind
    label: str  # also its true name, in `Phone.taps`
    go: str = ""
    hold: str = ""
    sub: str = ""
    titles: tuple[str, ...] = ()
    count: int = 0
    needs: dict[str, str] = field(default_factory=dict)  # field label -> value, "*" for any
    silent: bool = False
    shuffled: bool = False
    children: tuple["Item", ...] = ()
    value: str = ""  # what a field, a choice or a switch starts with
    enter: str = ""
    secret: bool = False
    deaf: bool = False
    wording: str = ""
    rid: str = ""
    toast: str = ""
    enabled: bool = True
    depth: int = 0
    height: int = 0  # in pixels, where it is not the usual one for its kind
    enabled_after: float = 0.0
    needs_tick: bool = False
    found_by: str = ""
    fetched_in: float = 0.0
    opens: str = ""
    stored: bool = False  # a list whose items the user can add, edit and delete
    formats: Callable[[str], str] = str


class ItemOptions(TypedDict, total=False):
    """What any item can be given."""

    wording: str  # shown in place of the label, as after a release that rewords it
    rid: str  # its resource id; outside Views, a bare test tag
    toast: str  # shown when it is tapped
    enabled: bool
    depth: int  # it lies inside so many more layouts
    enabled_after: float  # it is disabled for so many seconds after its screen is drawn
    needs_tick: bool  # it is disabled until a `Checkbox` on its screen is ticked
    fetched_in: float  # it comes so many seconds after the list is first scrolled to its end
    found_by: str  # a search result: shown only while the field of this label holds a part of its words


def Row(label: str, go: str = "", sub: str = "", hold: str = "", **options: Unpack[ItemOptions]) -> Item:
    return Item("row", label, go, hold, sub, **options)


def Button(label: str, go: str = "", needs: dict[str, str] | None = None, **options: Unpack[ItemOptions]) -> Item:
    """A button. With `needs`, it acts only once those fields hold those values."""
    return Item("button", label, go, needs=needs or {}, **options)


def Icon(label: str, go: str = "", silent: bool = False, **options: Unpack[ItemOptions]) -> Item:
    """An icon button. A `silent` one has no description."""
    return Item("icon", label, go, silent=silent, **options)


def Switch(label: str, on: bool = False, go: str = "", row: str = "", **options: Unpack[ItemOptions]) -> Item:
    """A row with a switch. With `row`, the switch takes its own taps, and the row follows that target or "flip"s."""
    return Item("switch", label, go, value="on" if on else "", opens=row, **options)


def Progress(label: str) -> Item:
    """A bar that is content, such as a quota, under its caption."""
    return Item("progress", label)


def Spinner() -> Item:
    """A spinner at the foot of a list, which goes when the rows that are `fetched_in` some seconds have come."""
    return Item("spinner", "")


def Field(
    label: str,
    *,
    value: str = "",
    enter: str = "",
    secret: bool = False,
    reveal: str = "",
    deaf: bool = False,
    silent: bool = False,
    formats: Callable[[str], str] = str,
    suggests: str = "",
    **options: Unpack[ItemOptions],
) -> Item:
    """A text field. `enter` is where the Enter key leads once it holds text; `reveal` names its show-password icon.

    A deaf field ignores input. A silent one has neither a hint nor an id. `formats` turns what is typed into what the
    field holds. `suggests`, "Porto|Portland", opens a window of those that begin with the typed text; Back closes it.
    """
    secret = secret or bool(reveal) or label in ("Password", "密码")
    icons = (Icon(reveal),) if reveal else ()
    return Item(
        "field", label, value=value, enter=enter, secret=secret, deaf=deaf, silent=silent, children=icons,
        formats=formats, titles=tuple(filter(None, suggests.split("|"))), **options,
    )  # fmt: skip


def digits_only(text: str) -> str:
    """A field's format that turns 12.50 into 1250."""
    return "".join(filter(str.isdigit, text))


def card_number(text: str) -> str:
    """A field's format that groups digits in fours."""
    digits = digits_only(text)
    return " ".join(digits[at : at + 4] for at in range(0, len(digits), 4))


def Checkbox(label: str, **options: Unpack[ItemOptions]) -> Item:
    """A checkbox. Unlike a switch it is not saved: the tick goes when its screen closes."""
    return Item("checkbox", label, **options)


def Wheel(name: str, titles: str, value: str = "") -> Item:
    """A number picker, "06|07|08". A swipe on it, or a tap above or below its value, saves another value."""
    each = tuple(titles.split("|"))
    return Item("wheel", name, titles=each, value=value or each[0])


def Picture(label: str, height: int = 5200) -> Item:
    """A tall image. While it fills the list, scrolling changes the screenshot but not the tree."""
    return Item("picture", label, height=height)


def Map(label: str, height: int = 1200) -> Item:
    """A map. A swipe that begins on it pans it, in the screenshot only, and does not scroll the page."""
    return Item("map", label, height=height)


def Text(label: str, **options: Unpack[ItemOptions]) -> Item:
    return Item("text", label, **options)


def Ticker(*frames: str) -> Item:
    """Text that changes every three seconds; here `{}` stands for a running time."""
    return Item("ticker", frames[0], titles=frames)


def Feed(name: str, titles: str, go: str, count: int = 0, hold: str = "", shuffled: bool = False) -> Item:
    """A list of data, "One|Two|Three", whose items all open one screen. `count` can be `ENDLESS`.

    A shuffled one has another order at every launch.
    """
    each = tuple(titles.split("|"))
    return Item("feed", name, go, hold, titles=each, count=count or len(each), shuffled=shuffled)


def Records(name: str, titles: str, go: str) -> Item:
    """A list of records that forms change. Each is titled by its form's first field, and its page shows `{Field}`."""
    each = tuple(filter(None, titles.split("|")))
    return Item("feed", name, go, titles=each, count=len(each), stored=True)


def Choice(name: str, titles: str, go: str = "", checked: str = "") -> Item:
    """Radio rows, "Light|Dark". The app remembers which is checked; at first it is `checked` or the first."""
    each = tuple(titles.split("|"))
    return Item("choice", name, go, titles=each, count=len(each), value=checked or each[0])


def Counter(label: str, **options: Unpack[ItemOptions]) -> Item:
    """A button whose `{}` is a number that each tap raises."""
    return Item("counter", label, **options)


def Card(label: str, go: str, button: Item, **options: Unpack[ItemOptions]) -> Item:
    """A clickable card with a button at its very centre."""
    return Item("card", label, go, children=(button,), **options)


def Strip(*tabs: Item) -> Item:
    """Tabs in a row that scrolls sideways; four fit on the screen."""
    return Item("strip", tabs[0].label, children=tabs)


def Gap(height: int) -> Item:
    """Empty space. The keyboard covers the screen from 1500 down, and a page's body begins at 248."""
    return Item("gap", "", height=height)


@dataclass
class Screen:
    """One screen of a virtual app. `name` is its true name, which no client sees."""

    name: str
    title: str
    body: list[Item] = field(default_factory=list)
    # A canvas is a page that is painted and takes taps, but is absent from the tree.
    # A slide is a page of an intro: it has no toolbar, and its pager is not marked scrollable.
    # A sheet opens half way, is dragged up to show the rest, and closes when it is dragged down.
    kind: Literal["page", "dialog", "menu", "drawer", "canvas", "slide", "sheet"] = "page"
    actions: list[Item] = field(default_factory=list)  # icons at the top right
    lead: Item | None = None  # icon at the top left; an up arrow where there is none
    tabs: list[Item] = field(default_factory=list)  # the bar at the bottom
    activity: str = ""  # that of the screen below where empty
    load: float = 0.0  # seconds of spinner before the content
    lasts: float = 0.0  # after so many seconds it follows `then` by itself
    then: str = "back"
    pager: tuple[str, ...] = ()  # the screens, this one among them, that sideways swipes move between
    secure: bool = False  # screenshots are refused
    side: list[Item] = field(default_factory=list)  # a second, wider pane on the right, which scrolls by itself
    bar: list[Item] = field(default_factory=list)  # drawn over the list, from `bar_top` down; it swallows touches
    bar_top: int = 2100  # 4 px of the twelfth row show above it
    fab: Item | None = None  # a floating button, drawn over the middle of the eleventh row
    scrollable: bool | None = None  # what its lists and its pager claim, whatever is true
    unmarked: bool = False  # its controls are focusable, but have no id and are not marked clickable
    tooltip: str = ""  # shown once, in a window with no button; Back or any tap closes it and does nothing else
    garbled: bool = False  # uiautomator2's dump of it is not well-formed XML

    @property
    def floats(self) -> bool:
        return self.kind in ("dialog", "menu", "drawer", "sheet")

    def items(self) -> Iterator[Item]:
        for item in filter(None, (*self.body, *self.side, *self.bar, self.fab, *self.actions, *self.tabs, self.lead)):
            yield item
            yield from item.children


@dataclass
class Spec:
    """A whole virtual app."""

    package: str
    toolkit: Toolkit
    screens: list[Screen]  # the first is the start screen
    up: str = "Navigate up"
    remembers_tab: bool = False
    first_run: str = ""  # a dialog at each launch until it has been accepted
    nag: str = ""  # a dialog at every third launch
    splash: str = ""  # a screen over all others at every launch; give it `lasts`
    sign_in: str = ""
    inputs: dict[str, str] = field(default_factory=dict)  # what a user would tell the crawler
    links: dict[str, str] = field(default_factory=dict)  # URL -> target
    exported: dict[str, str] = field(default_factory=dict)  # an activity's full name -> target, for `am start -n`
    apk: Sequence[Path] = ()  # the files that `pm path` names, the base first; without them it cannot be pulled
    version: str = "1.0"
    start: Literal["ok", "vanishes", "error"] = "ok"  # it can fail to come to the front, in silence or in words
    leak_canary: bool = False  # a second launcher entry, listed first
    rename_id: Callable[[str], str] = str
    colour: str = "#3F5BD5"
    row_icons: bool = False
    stacked: bool = False  # as in React Native, the pages beneath the top one stay in the tree
    rtl: bool = False  # written right to left: a swipe to the right turns to the next page

    def __post_init__(self) -> None:
        names = [screen.name for screen in self.screens]
        if twice := {name for name in names if names.count(name) > 1}:
            raise ValueError(f"{self.package} has several screens named {sorted(twice)}")
        targets = {self.first_run, self.nag, self.splash, self.sign_in, *self.links.values(), *self.exported.values()}
        for screen in self.screens:
            targets.update([screen.then], screen.pager, *((i.go, i.hold, i.enter) for i in screen.items()))
        if unknown := {destination(target) for target in targets} - {"", *names}:
            raise ValueError(f"{self.package} has no screen named {sorted(unknown)}")


def destination(target: str) -> str:
    """The screen that a target names, if any."""
    if target in _VERBS or target.startswith(("harm:", "store:", "remove:")):
        return ""
    return target.removeprefix("=").removeprefix("ask:").removeprefix("login:")
