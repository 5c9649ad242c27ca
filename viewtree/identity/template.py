"""A screen's template: its structure and its fixed words, with repeated rows folded to one and data left out."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from viewtree.identity.data import data_groups, is_prose, tells_time
from viewtree.node import Node
from viewtree.platforms.known import location_of
from viewtree.platforms.location import PageLocation
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.text.words import fold, has_letters, without_figures, without_running

Words = frozenset[str]

ITEM = "\0"  # stands where an item's own words were
FIELD, ICON = "field ", "icon "  # begin the names of controls that have no words of their own
_STEP = re.compile(r"\b(?:step|question|stage) \d+|第 ?[\d一二三四五六七八九十]+ ?[步题]|步骤 ?\d+")
_FOOT = 0.2  # of a page's height: players, adverts and tab bars come and go there, whatever the page
_REPEATS = 4  # texts of one build that make a list


@dataclass(frozen=True)
class Template:
    """What is compared of two screens. All words are folded, and their figures masked."""

    location: PageLocation
    shape: str
    title: str
    tabs: Words  # the selected tabs, and the step of a wizard
    channels: Words  # selected tabs of a bar that scrolls, which are often one page with other data in it
    layout: Words  # the ids outside lists
    list_layout: Words  # the ids inside lists, and the kinds of row
    controls: Words  # the names of those outside lists
    rows: frozenset[tuple[str, str]]  # the group and the name of those inside lists, less what looks like data
    texts: Words
    modes: Words  # `input` for a field outside lists, `overlay` for something drawn over the page's own controls
    scrolls: bool
    recycles: bool  # what scrolls is a list of rows, whose ids stay the same wherever it is scrolled to
    items: Words = field(default=frozenset(), compare=False)  # the words of what looks like data

    @property
    def key(self) -> str:
        """A hash that is the same, on any machine, for screens that differ only in what looks like data."""
        sets = (self.tabs, self.channels, self.layout, self.list_layout, self.controls, self.rows, self.texts)
        parts = (
            self.location.template,
            self.shape,
            self.title,
            sorted(self.modes),
            *(sorted(map(ascii, part)) for part in sets),
        )
        return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]

    @property
    def has_ids(self) -> bool:
        return bool(self.layout) or any("/" not in name for name in self.list_layout)  # a kind of row has slashes

    @cached_property
    def row_names(self) -> Words:
        return frozenset(name for _, name in self.rows)

    @property
    def content(self) -> Words:
        """All of its fixed words but the title."""
        return self.controls | self.row_names | self.texts

    def without_rows(self, groups: Iterable[str]) -> "Template":
        """Return the template without the rows of lists that are known to hold data."""
        data = {row for row in self.rows if row[0] in groups} if groups else None
        return replace(self, rows=self.rows - data, items=self.items | {name for _, name in data}) if data else self

    def without_words(self, words: Iterable[str]) -> "Template":
        """Return the template with `ITEM` wherever one of an item's own words stands."""
        pattern = _pattern_of(frozenset(words)) if words else None
        if pattern is None:
            return self

        def masked(lines: Words) -> Words:
            return frozenset(pattern.sub(ITEM, line) for line in lines)

        rows = frozenset((group, pattern.sub(ITEM, name)) for group, name in self.rows)
        title = pattern.sub(ITEM, self.title)
        return replace(self, title=title, controls=masked(self.controls), rows=rows, texts=masked(self.texts))


def template_of(screen: Screen, activity: str = "") -> Template:
    data, listed, foot = data_groups(screen), _in_lists(screen), _foot(screen)
    controls, rows, items, texts = set[str](), set[tuple[str, str]](), set[str](), set[str]()
    layout = {node.own_id for page in screen.in_doubt for node in page.walk()}
    layout |= {node.own_id for node in screen.nodes if node not in listed and node.box.top < foot}
    list_layout = {node.own_id for node in listed}
    # The tabs of a bar that scrolls are an item's own, as a publisher's sections are.
    channel_bars = [bar for tab, bar in screen.tab_bars if _scrolls(tab)]
    in_channels = {node for bar in channel_bars for tab in bar for node in tab.walk()}
    for control in (control for control in screen.controls if not control.cut and control.node not in in_channels):
        name, is_data = control_name(control, screen), control.group in data
        if is_data or control.node in listed:
            list_layout.add(control.group)
        if is_data or (control.kind != "field" and (is_prose(control.label) or tells_time(control.label))):
            items.add(name)
        elif name and control.node in listed:
            rows.add((control.group, name))
        elif name:
            controls.add(name)
    in_items = _texts_of_items(screen, listed) | in_channels
    for line, node in screen.texts:
        if line != screen.title and has_letters(line) and (node in listed or node.box.top < foot):
            (items if node in in_items or tells_time(line) else texts).add(without_figures(line))
    tabs = {step[0] for line, _ in screen.texts if len(line) < 40 and (step := _STEP.match(fold(line)))}
    channels = set[str]()
    for words, tab in screen.selected_tabs:
        (channels if tab in in_channels else tabs).add(without_figures(words))
    return Template(
        location=location_of(activity),
        shape=screen.shape,
        title="" if screen.shape == "page" and is_prose(screen.title) else without_running(screen.title),
        tabs=frozenset(tabs),
        channels=frozenset(channels),
        layout=frozenset(layout - {""}),
        list_layout=frozenset(list_layout - {""}),
        controls=frozenset(controls),
        rows=frozenset(rows),
        texts=frozenset(texts),
        modes=_modes(screen, controls),
        scrolls=bool(screen.scrollers("down")),
        recycles=any(node.recycles for node in screen.scrollers("down")),
        items=frozenset(items),
    )


def texts_at_foot(screen: Screen) -> set[Node]:
    """Return the texts that a template leaves out for their place. Whether they change between visits is not known."""
    foot = _foot(screen)
    return {node for _, node in screen.texts if node.box.top >= foot} - _in_lists(screen)


def _foot(screen: Screen) -> float:
    return screen.frame.bottom - (_FOOT * screen.frame.height if screen.shape == "page" else 0)


def _scrolls(tab: Node) -> bool:
    return any(node.scrollable and node.axis != "pager" for node in tab.ancestors())


def _modes(screen: Screen, controls: set[str]) -> Words:
    covered = sum(control.blocked == "covered" and control.container is None for control in screen.blocked)
    modes = {"input": any(name.startswith(FIELD) for name in controls), "overlay": covered > 1}
    # Without a drawing order any page in the tree may be the front one, so one more page is another screen.
    modes[f"{len(screen.in_doubt)} pages beneath"] = bool(screen.in_doubt)
    return frozenset(mode for mode, is_on in modes.items() if is_on)


def _texts_of_items(screen: Screen, listed: set[Node]) -> set[Node]:
    """The texts in lists that repeat row after row, or that a recycled row holds as a post or an article does."""
    nodes = {node for _, node in screen.texts if node in listed}
    builds = Counter(map(_build, nodes))
    recycled = (node for node in nodes if screen.containers[node].recycles and screen.shape == "page")
    posts = {
        node for node in recycled if node.parent is not screen.containers[node] and is_prose(node.text or node.desc)
    }
    return posts | {node for node in nodes if builds[_build(node)] >= _REPEATS}


def _in_lists(screen: Screen) -> set[Node]:
    """A scroller that holds both the toolbar and a list only folds the header away, so it is no list itself."""
    lists = [node for node, axis in screen.lists.items() if axis == "down"]
    head = screen.frame.top + screen.frame.height / 20
    frames = [
        a for a in lists if not a.recycles and a.box.top <= head and any(a.contains(b) and a is not b for b in lists)
    ]
    inside = {part for node in lists if node not in frames for child in node.children for part in child.walk()}
    return {node for node in inside if node in screen.containers}


def _build(node: Node) -> tuple[str, str, int]:
    return node.rid, node.cls, node.box.left


def control_name(control: Control, screen: Screen) -> str:
    """Return a control's name in a template. Empty for Back, OK and their like, which say nothing of their screen."""
    node, frame = control.node, screen.frame
    if control.kind == "field":  # its text is whatever was typed
        return FIELD + (node.own_id or fold(node.label or node.hint or node.desc))
    if control.label:
        return "" if screen.vocabulary.is_plain_answer(control.label) else without_figures(control.label)
    column = (control.box.center[0] - frame.left) * 10 // max(frame.width, 1)
    may_be_up_arrow = column < 2
    return (
        "" if may_be_up_arrow or control.container or screen.is_backdrop(control) else f"{ICON}{node.own_id or column}"
    )


@lru_cache(maxsize=256)
def _pattern_of(words: Words) -> re.Pattern[str] | None:
    forms = {form(word) for word in words for form in (without_running, without_figures)} - {"", "#"}
    whole = (rf"(?<![a-z0-9]){re.escape(form)}(?![a-z0-9])" for form in sorted(forms, key=lambda f: (-len(f), f)))
    return re.compile("|".join(whole)) if forms else None
