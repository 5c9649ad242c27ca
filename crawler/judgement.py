"""What a screen is, given how it was reached. Behaviour tells what two trees alone cannot. No I/O."""

import re
from dataclasses import dataclass, replace

from crawler.atlas import Atlas
from crawler.frontier import Probe
from crawler.page import Page
from crawler.sampling import tried_rows
from schemas.journal import DataPage, Merged
from viewtree.identity import Signature, containment, jaccard, same_screen, substance, without_groups, without_words
from viewtree.items import Opened, one_layout, proves_data
from viewtree.vocabulary import Vocabulary
from viewtree.words import without_figures, without_running

_LONG_LIST, _ALIKE_ROWS = 12, 3
_LONGEST_WIZARD = 8


@dataclass(frozen=True)
class Arrival:
    """A probe on `source`, which looked like `before`, and the words on the control that was really tapped."""

    source: Page
    probe: Probe
    words: tuple[str, ...]
    before: Signature


@dataclass(frozen=True)
class Verdict:
    page: Page | None  # None for a new page
    lesson: DataPage | None = None


def recognise(atlas: Atlas, sign: Signature, expected: Page | None, carried: tuple[str, ...]) -> Verdict:
    """For a screen reached by a way that is already known, or by Back. `carried` are the data rows tapped on the way."""
    matches = atlas.index.matches(sign, carried)
    if matches:
        best = max(matches, key=lambda name: (atlas.index.overlap(name, sign), expected is atlas[name]))
        return Verdict(atlas[best])
    if expected and _resembles(looks := atlas.index.looks[expected.name].first, sign):
        titles = (looks.title, sign.title)
        lesson = (
            DataPage(page=expected.name, words=titles, any_title=True) if len(set(titles)) > 1 and all(titles) else None
        )
        return Verdict(expected, lesson)
    return Verdict(None)


def _resembles(known: Signature, sign: Signature) -> bool:
    """Enough for a page that was expected: other data may have changed its title or its content, but not both."""
    if known.frame != sign.frame or jaccard(known.ids, sign.ids) < 0.5:
        return False
    own, other = substance(known), substance(sign)
    return (known.title == sign.title and bool(known.title or known.tabs)) or (bool(own) and jaccard(own, other) >= 0.6)


def judge(atlas: Atlas, sign: Signature, arrival: Arrival, carried: tuple[str, ...], vocabulary: Vocabulary) -> Verdict:
    """For a screen that a control opened on its first try."""
    source = arrival.source
    page = recognise(atlas, sign, None, carried).page
    if page is source:
        return Verdict(None if _was_replaced(atlas, sign, arrival, vocabulary) else page)
    if sibling := _sibling(atlas, sign, arrival, page):
        return sibling
    if page:
        return Verdict(None if _only_looks_alike(atlas, page, sign) else page)
    if _counted_on(sign, arrival, vocabulary):
        figures = tuple(re.findall(r"\d+", f"{arrival.before.title} {sign.title}"))
        return Verdict(source, DataPage(page=source.name, words=figures, any_title=True))
    return Verdict(None)


def _was_replaced(atlas: Atlas, sign: Signature, arrival: Arrival, vocabulary: Vocabulary) -> bool:
    """The frame and the title stayed, but the tap swapped the content: a sub-page, an unmarked tab, a wizard's step."""
    source, ref = arrival.source, arrival.probe.spot.ref
    if ref.kind != "button" or source.is_data(ref.group) or atlas.index.overlap(source.name, sign) == 1:
        return False
    data = atlas.index.looks[source.name].data_groups
    before, after = (without_groups(s, data) for s in (arrival.before, sign))
    lost, gained = before.content - after.content, after.content - before.content
    repeats = sum(move.control.label == ref.label for move in atlas.path(source)[1])
    if vocabulary["next"].is_all_of(ref.label):
        return bool(lost and gained) and repeats < _LONGEST_WIZARD
    # A button that swaps the content time after time is Refresh or Shuffle.
    body = before.rows | before.texts or before.content
    return not repeats and min(len(lost), len(gained)) >= 2 and len(lost & body) >= 0.6 * len(body)


def _only_looks_alike(atlas: Atlas, page: Page, sign: Signature) -> bool:
    """Two long menus under one title pass for one page, scrolled. But a page opens at its top."""
    looks = atlas.index.looks[page.name]
    rows = without_groups(sign, looks.data_groups).rows
    known = frozenset().union(*(without_groups(seen, looks.data_groups).rows for seen in looks.seen))
    may_be_data = page.depth == 0 or looks.data_words or sign.tabs
    return not may_be_data and min(len(rows), len(known)) > 1 and containment(rows, known) < 0.3


def _sibling(atlas: Atlas, sign: Signature, arrival: Arrival, recognised: Page | None) -> Verdict | None:
    """The page that another row of this list opened, if this is that page with another item in it."""
    source, probe = arrival.source, arrival.probe
    group, this = probe.spot.ref.group, Opened(arrival.words, sign)
    siblings = {
        page: Opened(spot.words, atlas.index.looks[page.name].first)
        for spot, move in reversed(tried_rows(source, group, probe.gesture))
        if (page := atlas.target(move)) and page is not source and not spot.tab
    }
    # Bare text in one layout is data after all, if there is row upon row of it, or it only pops up.
    many = sum(one_layout(that, this, rows_like_data=False) for that in siblings.values()) >= _ALIKE_ROWS
    long_list = sum(spot.ref.group == group for spot in source.spots) >= _LONG_LIST
    like_data = group in source.rich_groups or (many and this.echoes and (long_list or sign.shape == "dialog"))
    for page, that in sorted(siblings.items(), key=lambda pair: pair[0].name):
        differs = that.sign.title != sign.title or this.echoes
        if recognised in (None, page) and differs and proves_data(that, this, like_data):
            titles = (that.sign.title, sign.title) if that.sign.title != sign.title else ()
            shown = _shown(that) + _shown(this)
            return Verdict(page, DataPage(page=page.name, words=shown or titles, any_title=bool(titles)))
    return None


def _shown(opened: Opened) -> tuple[str, ...]:
    return tuple(word for word in opened.words if Opened((word,), opened.sign).echoes)


def _counted_on(sign: Signature, arrival: Arrival, vocabulary: Vocabulary) -> bool:
    """A count in the title went up, and nothing else changed."""
    before, label = arrival.before, arrival.probe.spot.ref.label
    if without_figures(before.title) != without_figures(sign.title) or before.content != sign.content:
        return False
    leads_on = vocabulary["next"].is_all_of(label) or without_running(label) == sign.title
    return not leads_on and same_screen(before, replace(sign, title=before.title))


def data_shown(page: Page, sign: Signature, carried: tuple[str, ...]) -> DataPage | None:
    """A new page that repeats the words of a data row tapped on the way shows that item."""
    shown = _shown(Opened(carried, sign))
    any_title = without_words(sign, shown).title != sign.title
    return DataPage(page=page.name, words=shown, any_title=any_title) if shown else None


def duplicates(atlas: Atlas, page: Page) -> list[Merged]:
    """Pages that were taken for others before `page` was known to show data."""
    looks = atlas.index.looks[page.name]
    if not looks.any_title:
        return []
    twins = [
        other
        for other in atlas
        if other is not page and other.depth > 0 and atlas.index.fills(page.name, atlas.index.looks[other.name].first)
    ]
    first, *rest = sorted([page, *twins], key=lambda twin: (twin.depth, twin.name))
    return [Merged(page=twin.name, into=first.name) for twin in rest]
