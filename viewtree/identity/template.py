"""A screen's template: its structure and its fixed words, with repeated rows folded to one and data left out."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from viewtree.data.screen_data import ScreenData, data_of
from viewtree.data.wording import tells_time
from viewtree.node import Node
from viewtree.platforms.known import location_of
from viewtree.platforms.location import PageLocation
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.text.words import fold, has_letters, without_figures, without_running

Words = frozenset[str]

ITEM = "\0"  # stands where an item's own words were
FIELD, ICON = "field ", "icon "  # begin the names of controls that have no words of their own
# A word, a number and a total, as in "Step 2 of 5" and "第2步，共5步".
_STEP = re.compile(r"[^\W\d]{1,12} ?(\d{1,2})(?:/|[^\d.:/-]{1,6})(\d{1,2})(?![\d.:/-])")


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
    """Return the screen less all that `viewtree.data` takes for data."""
    data = data_of(screen)
    # The tabs of a bar that scrolls are an item's own, as a publisher's sections are.
    channel_bars = [bar for tab, bar in screen.tab_bars if _scrolls(tab)]
    in_channels = {node for bar in channel_bars for tab in bar for node in tab.walk()}
    shown = [control for control in screen.controls if not control.cut and control.node not in in_channels]
    controls, rows, item_names = _control_names(shown, data)
    texts, item_lines = _lines(data, in_channels)
    tabs = {without_figures(words) for words, tab in screen.selected_tabs if tab not in in_channels}
    layout, list_layout = _ids(shown, data)
    scrollers = screen.scrollers("down")
    return Template(
        location=location_of(activity),
        shape=screen.shape,
        title="" if data.has_items_title else without_running(screen.title),
        tabs=frozenset(tabs | _wizard_steps(screen)),
        channels=frozenset(without_figures(words) for words, tab in screen.selected_tabs if tab in in_channels),
        layout=layout,
        list_layout=list_layout,
        controls=controls,
        rows=rows,
        texts=texts,
        modes=_modes(screen, controls),
        scrolls=bool(scrollers),
        recycles=any(node.recycles for node in scrollers),
        items=item_names | item_lines,
    )


def _control_names(shown: list[Control], data: ScreenData) -> tuple[Words, frozenset[tuple[str, str]], Words]:
    """Return the names of the controls outside lists, those inside with their groups, and those that are data."""
    controls, rows, items = set[str](), set[tuple[str, str]](), set[str]()
    for control in shown:
        name = control_name(control, data.screen)
        if data.is_data_label(control):
            items.add(name)
        elif name and control.node in data.in_lists:
            rows.add((control.group, name))
        elif name:
            controls.add(name)
    return frozenset(controls), frozenset(rows), frozenset(items)


def _lines(data: ScreenData, in_channels: set[Node]) -> tuple[Words, Words]:
    """Return the lines that are the app's own, and those that are data."""
    texts, items = set[str](), set[str]()
    for line, node in data.screen.texts:
        if line == data.screen.title or not has_letters(line) or data.is_at_foot(node):
            continue
        if node in in_channels or data.is_data(node) or tells_time(line):
            items.add(without_figures(line))
        else:
            texts.add(without_figures(line))
    return frozenset(texts), frozenset(items)


def _wizard_steps(screen: Screen) -> set[str]:
    """Return the words that say which step of how many this is. Without a Next button, they may be a rating."""
    if data_of(screen).groups:  # the pages of a list are numbered in the same way
        return set()
    found = (_STEP.match(fold(line)) for line, _ in screen.texts)
    steps = {step[0] for step in found if step and int(step[1]) <= int(step[2]) and not tells_time(step[0])}
    buttons = (c.label for c in screen.controls if c.box.width > c.box.height)  # a player's Next is a square icon
    return steps if steps and any(map(screen.vocabulary["next"].is_all_of, buttons)) else set()


def _ids(shown: list[Control], data: ScreenData) -> tuple[Words, Words]:
    """Return the ids outside lists, and the ids inside them with the kinds of row."""
    screen, listed = data.screen, data.in_lists
    layout = {node.own_id for page in screen.in_doubt for node in page.walk()}
    named = (node for node in screen.nodes if node.own_id)
    layout |= {node.own_id for node in named if node not in listed and not data.is_at_foot(node)}
    list_layout = {node.own_id for node in listed}
    rows = (control for control in shown if control.group in data.groups or control.node in listed)
    list_layout |= {row.node.own_id or row.group for row in rows}
    return frozenset(layout - {""}), frozenset(list_layout - {""})


def _scrolls(tab: Node) -> bool:
    return any(node.scrollable and node.axis != "pager" for node in tab.ancestors())


def _modes(screen: Screen, controls: Words) -> Words:
    covered = sum(control.blocked == "covered" and control.container is None for control in screen.blocked)
    modes = {"input": any(name.startswith(FIELD) for name in controls), "overlay": covered > 1}
    # Without a drawing order any page in the tree may be the front one, so one more page is another screen.
    modes[f"{len(screen.in_doubt)} pages beneath"] = bool(screen.in_doubt)
    return frozenset(mode for mode, is_on in modes.items() if is_on)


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
