"""Is this the same screen? A `Template` is exact; `same_screen` is the one judgement over two of them.

Data, scroll position, toggles, typed text and clocks leave a screen the same. Another activity, window shape, tab
or title makes it another, and so do other ids or other controls. In doubt two screens are distinct, since a wrong
merge loses everything behind it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.text.urls import ANY_ID
from viewtree.text.vocabulary import builtin
from viewtree.text.words import fold, has_figures, without_figures, without_running

_STEP = re.compile(r"\b(?:step|question|stage) \d+|第 ?[\d一二三四五六七八九十]+ ?[步题]|步骤 ?\d+")
_BARE_COUNT = re.compile(r"\(?\d{1,4}\+?\)?")
_SEPARATOR = re.compile(r"\S\s?[·•|｜]\s?\S")
BLANK = "\0"  # stands for an item's own words
_SAME_IDS = 0.7
_SAME_WORDS = 0.6
_SAME_BUT_A_PANEL = 0.85
_MIN_DATA_ROWS = 3

Words = frozenset[str]


@dataclass(frozen=True, slots=True)
class Template:
    activity: str
    shape: str
    tabs: Words  # the selected tabs, and the step of a wizard
    inner_tabs: Words  # selected tabs that can scroll out of sight
    title: str
    ids: Words  # outside lists
    list_ids: Words
    fixed: Words  # controls outside lists
    rows: Words  # controls in lists, less rows that look like data
    builds: Words  # the kinds of row
    members: frozenset[tuple[str, str]]  # each control's group and name
    texts: Words
    scrolls: bool
    items: Words = field(default=frozenset(), compare=False)  # the rows that look like data
    icons: int = field(default=0, compare=False)  # bare ones outside lists, less what may be the up arrow

    @property
    def frame(self) -> tuple[str, str, Words]:
        """Equal for any two signatures of one screen, so it can key an index."""
        return self.activity, self.shape, self.tabs

    @property
    def content(self) -> Words:
        return self.fixed | self.rows | self.texts


def template_of(screen: Screen, activity: str = "") -> Template:
    data = groups_like_data(screen.controls)
    fixed, rows, builds = set[str](), set[str](), set[str]()
    members = set()
    for control in screen.controls:
        in_list = screen.scrolls_away(control.node)
        if not control.cut and (in_list or control.group in data):
            builds.add(control.group)
        if control.group not in data and not control.cut and (name := _name(control)):
            (rows if in_list else fixed).add(name)
            members.add((control.group, name))
    ids, list_ids = set[str](), set[str]()
    for node in screen.nodes:
        if node.own_id:
            (list_ids if screen.scrolls_away(node) else ids).add(node.short_id)
    tabs = {without_figures(words) for words, tab in screen.selected_tabs if not screen.scrolls_away(tab)}
    texts = {fold(line) for line, _ in screen.texts}
    return Template(
        activity=activity,
        shape=screen.shape,
        tabs=frozenset(tabs | {step[0] for line in texts if len(line) < 40 and (step := _STEP.match(line))}),
        inner_tabs=frozenset(without_figures(words) for words, _ in screen.selected_tabs) - tabs,
        title=without_running(screen.title),
        ids=frozenset(ids),
        list_ids=frozenset(list_ids),
        fixed=frozenset(fixed),
        rows=frozenset(rows),
        builds=frozenset(builds),
        members=frozenset(members),
        texts=frozenset(without_figures(line) for line in texts - {fold(screen.title)}),
        scrolls=bool(screen.scrollers("down")),
        items=frozenset(_name(control) for control in screen.controls if control.group in data),
        icons=sum(_is_fixed_icon(control, screen) for control in screen.controls),
    )


def _is_fixed_icon(control: Control, screen: Screen) -> bool:
    if control.label or control.container is not None or screen.shape != "page":
        return False
    return (control.box.left - screen.frame.left) * 5 > screen.frame.width


def _name(control: Control) -> str:
    """A field goes by its id or its hint, since its text is whatever was typed."""
    node = control.node
    if control.kind == "field":
        return f"field {node.short_id or fold(node.label or node.hint or node.desc)}"
    return ("toggle " if control.kind == "toggle" else "") + without_figures(control.label)


def groups_like_data(controls: list[Control]) -> set[str]:
    """Lists whose rows each carry a figure (a date, a price, a size) beside their name, or link to an id each.

    A bare count is no such figure: menus are full of them.
    """
    rows, links = defaultdict(list), defaultdict(set)
    for control in controls:
        if control.kind == "button" and not control.cut and not control.tab:
            rows[control.group].append(control.words[1:])
        links[control.group].add((control.route, control.node.href))
    figured = {
        group
        for group, details in rows.items()
        if (len(details) >= _MIN_DATA_ROWS and sum(map(_has_figure, details)) >= 0.85 * len(details))
        or (len(details) > 1 and all(map(describes_an_item, details)))
    }
    routes = {group: {route for route, _ in found} for group, found in links.items() if len(found) > 1}
    return figured | {group for group, found in routes.items() if len(found) == 1 and ANY_ID in min(found)}


def _has_figure(details: tuple[str, ...]) -> bool:
    return any(has_figures(line) and not _BARE_COUNT.fullmatch(line) for line in details)


def describes_an_item(details: tuple[str, ...]) -> bool:
    """Whether a row's further lines give several facts, as in "Ann Lee · 34 min". A row of a menu gives one."""
    return _has_figure(details) and (len(details) > 1 or _SEPARATOR.search(details[0]) is not None)


def data_groups(screen: Screen) -> set[str]:
    """Return the groups of rows that look like items of data, rather than the rows of a menu."""
    return groups_like_data(screen.controls)


def same_screen(a: Template, b: Template) -> bool:
    if a.frame != b.frame or a.title != b.title or (a.inner_tabs and b.inner_tabs and a.inner_tabs != b.inner_tabs):
        return False
    if a.activity.startswith("/") and a.title and containment(a.content, b.content) >= _SAME_BUT_A_PANEL:
        return True  # a path and a heading name a page, with its side panel open or shut
    if jaccard(a.ids, b.ids) < _SAME_IDS or _has_field(a) != _has_field(b):
        return False
    named = bool(a.title or a.tabs)
    other_toolbar = not a.fixed & b.fixed and len(a.fixed | b.fixed) > 1
    if other_toolbar or containment(a.fixed, b.fixed) < (0.5 if named else _SAME_WORDS):
        return False
    if a.scrolls and b.scrolls and (named or len(a.fixed & b.fixed) > 1 or len(a.rows & b.rows) > 1):
        return True  # the rest may have scrolled away
    if a.list_ids and jaccard(a.list_ids, b.list_ids) >= 0.8 and named and len(a.list_ids) > 5:
        return True  # one layout with other values in it
    own_a, own_b = substance(a), substance(b)
    if own_a or own_b:
        alike = max(jaccard(own_a, own_b), containment(own_a, own_b) if named and own_a and own_b else 0)
        shared_data = named and not (a.rows - b.rows and b.rows - a.rows) and bool(a.builds & b.builds)
        return alike >= _SAME_WORDS or shared_data
    return jaccard(a.texts, b.texts) >= 0.5 or (named and bool(a.builds & b.builds) and not a.rows and not b.rows)


def same_template(a: Template, a_words: Iterable[str], b: Template, b_words: Iterable[str]) -> bool:
    """Whether two screens are one layout, filled with two items whose own words are given."""
    a, b = without_words(a, a_words), without_words(b, b_words)
    return same_screen(a, b) and jaccard(substance(a), substance(b)) >= 0.75


def without_groups(sign: Template, groups: Iterable[str]) -> Template:
    """The signature without the rows of lists that are known to hold data."""
    present = {group for group, _ in sign.members}.intersection(groups)
    if not present:
        return sign
    data = {name for group, name in sign.members if group in present}
    return replace(sign, fixed=sign.fixed - data, rows=sign.rows - data, builds=sign.builds | present)


def without_words(sign: Template, words: Iterable[str]) -> Template:
    """The signature with an item's own words blanked wherever they show."""
    own = sorted({form(w) for w in words for form in (without_running, without_figures)} - {"", "#"}, key=len)
    if not own:
        return sign
    pattern = re.compile("|".join(_whole(word) for word in reversed(own)))

    def blank(texts: Words) -> Words:
        return frozenset(pattern.sub(BLANK, text) for text in texts)

    title = pattern.sub(BLANK, sign.title)
    return replace(sign, title=title, fixed=blank(sign.fixed), rows=blank(sign.rows), texts=blank(sign.texts))


def _whole(word: str) -> str:
    return rf"(?<![a-z0-9]){re.escape(word)}(?![a-z0-9])"


def substance(sign: Template) -> Words:
    """The controls that say what a screen is for: all but Back, OK, Cancel and their like."""
    return frozenset(name for name in sign.fixed | sign.rows if not builtin().is_plain_answer(name))


def _has_field(sign: Template) -> bool:
    return any(name.startswith("field ") for name in sign.fixed)


def jaccard(a: Words, b: Words) -> float:
    return len(a & b) / len(a | b) if a or b else 1.0


def containment(a: Words, b: Words) -> float:
    """How much of the smaller set is in the larger."""
    return len(a & b) / min(len(a), len(b)) if a and b else 1.0
