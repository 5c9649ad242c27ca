"""The one similarity of two templates: evidence for and against their being one screen, each with a weight.

`benchmarks/identity.py` measures these weights on recordings of real apps, and fits others for comparison.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from viewtree.identity.template import FIELD, ITEM, Template, Words
from viewtree.text.rewording import EXTENDED, TOUCHED_UP, id_likeness, likeness

_TITLE_MAY_BE_HIDDEN = 0.15  # only one of two screens shows a title

# Evidence runs from 0 to 1. A positive weight speaks for one screen; the sum must reach 0.
WEIGHTS: Mapping[str, float] = {
    "start": -0.4,
    "same title": 0.9,
    "shared layout": 2.5,
    "shared words": 0.8,
    "other title": -4.0,
    "other tab": -4.0,
    "other channel": -1.0,
    "other mode": -2.0,
    "layout replaced": -10.0,
    "layout added": -4.0,
    "kind of row replaced": -3.5,
    "controls replaced": -1.5,
    "rows replaced": -1.8,
    "no row in common": -2.0,
    "text replaced": -3.0,
    "words added": -1.05,
}


def may_be_same(a: Template, b: Template) -> bool:
    """Return False for two screens that no evidence could make one. A dialog can open over several activities."""
    return a.shape == b.shape and (a.shape != "page" or not a.location or not b.location or a.location == b.location)


def similarity(a: Template, b: Template, doubt: float = 1.0, weights: Mapping[str, float] = WEIGHTS) -> float:
    """Return a score that is 0 or more for one screen. `doubt` multiplies all evidence against."""
    terms = [weights[name] * amount for name, amount in evidence(a, b).items() if amount]
    score = weights["start"] + sum(term if term > 0 else doubt * term for term in terms)
    return max(score, 0.0) if a == b else score


def evidence(a: Template, b: Template) -> dict[str, float]:
    """Return how much there is of each kind of evidence. What either screen may have scrolled away is none."""
    return {**_by_headings(a, b), **_by_layout(a, b), **_by_words(a, b)}


def _by_headings(a: Template, b: Template) -> dict[str, float]:
    other_title = 0.0
    if a.title != b.title:
        other_title = 1.0 if a.title and b.title else _TITLE_MAY_BE_HIDDEN
    # On the web, a side bar can bring a box of its own to a page that keeps its address and its heading.
    keeps_address = a.location.is_address and a.title == b.title != ""
    # A link to a place in a web page opens it scrolled, with its tabs out of sight.
    may_hide_tabs = keeps_address and any(one.scrolls and not one.tabs for one in (a, b))
    return {
        "same title": a.title == b.title and a.title.strip(ITEM) != "",
        "other title": other_title,
        "other tab": a.tabs != b.tabs and not may_hide_tabs,
        "other channel": a.channels != b.channels and bool(a.channels and b.channels),
        "other mode": a.modes != b.modes and not keeps_address,
    }


def _by_layout(a: Template, b: Template) -> dict[str, float]:
    layout, kinds = _Sets(a.layout, b.layout), _Sets(a.list_layout, b.list_layout)
    # Outside a list of rows, ids inside what scrolls belong to the page as much as those round it do.
    shared_ids = layout.shared + (0 if a.recycles or b.recycles else kinds.shared / 2)
    return {
        "shared layout": shared_ids / (shared_ids + layout.replaced + 10),
        "layout replaced": layout.share_replaced(10),
        "layout added": layout.added / (layout.shared + layout.replaced + layout.added + 10),
        "kind of row replaced": kinds.share_replaced(5),
    }


def _by_words(a: Template, b: Template) -> dict[str, float]:
    scrolled = a.scrolls and b.scrolls
    controls, rows, texts = _Sets(a.controls, b.controls), _Sets(a.row_names, b.row_names), _Sets(a.texts, b.texts)
    shared = controls.shared + rows.shared + texts.shared
    added = controls.added + texts.added + (0 if a.scrolls or b.scrolls else rows.added)
    other = controls.replaced + rows.replaced + texts.replaced + added
    # Where two screens have controls to compare, another text is likelier to be data than another screen.
    is_mere_text = not (scrolled or a.items or b.items) and controls.shared + rows.shared < 2
    return {
        "shared words": shared / (shared + other + 1),
        "controls replaced": controls.share_replaced(1),
        "rows replaced": 0 if scrolled else rows.share_replaced(1),
        "no row in common": scrolled and not controls.shared and _have_unrelated_rows(a, b),
        "text replaced": texts.share_replaced(1) * (1 if is_mere_text else 0.125),
        "words added": added / (shared + other + 2),
    }


def _have_unrelated_rows(a: Template, b: Template) -> bool:
    """Return True for two menus that share no row, and too few ids to be one long page at two places."""
    several = min(len(a.row_names), len(b.row_names)) > 2
    return several and a.row_names.isdisjoint(b.row_names) and len(a.list_layout & b.list_layout) < 5


def have_same_fields(a: Template, b: Template) -> bool:
    """Return True if two screens could be one form. One that scrolls may have some of its fields out of view."""
    one, other = ({name for name in template.content if name.startswith(FIELD)} for template in (a, b))
    return one == other or (a.scrolls and one < other) or (b.scrolls and other < one)


def shared_share(a: Template, b: Template) -> float:
    """Return the share of the two screens' fixed words that both have. It is 1 where neither has any."""
    either = a.content | b.content
    return len(a.content & b.content) / len(either) if either else 1.0


class _Sets:
    """Counts what two sets share, what each has in the place of something in the other, and what one has besides."""

    __slots__ = ("added", "replaced", "shared")

    def __init__(self, a: Words, b: Words) -> None:
        self.shared = len(a & b)
        self.replaced, self.added = min(len(a), len(b)) - self.shared, abs(len(a) - len(b))

    def share_replaced(self, prior: int) -> float:
        """`prior` keeps a small set from weighing as much as a large one."""
        return self.replaced / (self.shared + self.replaced + prior)


def in_old_words(new: Template, known: Iterable[Template]) -> Template:
    """Return the template with each name that a release has reworded, and each renamed id, as the page had it."""
    known = list(known)

    def renames(part: Callable[[Template], Words], alike: Callable[[str, str], float], least: float) -> dict[str, str]:
        had = frozenset[str]().union(*map(part, known))
        found: dict[str, str] = {}
        for score, now, was in sorted(
            (-alike(was, now), now, was) for now in part(new) - had for was in had - part(new)
        ):
            if -score >= least and now not in found and was not in found.values():
                found[now] = was
        return found

    names = renames(lambda t: t.controls | t.row_names | t.tabs | t.channels, _name_likeness, EXTENDED)
    ids = renames(lambda t: t.layout | t.list_layout, _id_likeness, TOUCHED_UP)

    def mapped(words: Words, old: dict[str, str]) -> Words:
        return frozenset(old.get(word, word) for word in words)

    return replace(
        new,
        tabs=mapped(new.tabs, names),
        channels=mapped(new.channels, names),
        layout=mapped(new.layout, ids),
        list_layout=mapped(new.list_layout, ids),
        controls=mapped(new.controls, names),
        rows=frozenset((ids.get(group, group), names.get(name, name)) for group, name in new.rows),
    )


def _name_likeness(old: str, new: str) -> float:
    if old.startswith(FIELD) != new.startswith(FIELD):
        return 0
    return max(likeness(old, new), id_likeness(old, new) if old.startswith(FIELD) else 0)


def _id_likeness(old: str, new: str) -> float:
    """A kind of row is named by several ids."""
    was, now = (name.replace(",", "/").split("/") for name in (old, new))
    return min(1 if a == b else id_likeness(a, b) for a, b in zip(was, now, strict=True)) if len(was) == len(now) else 0
