"""What a screen is, given how it was reached. Behaviour tells what two trees alone cannot. No I/O."""

import re
from dataclasses import dataclass, replace

from crawler.atlas import Atlas
from crawler.frontier import Probe
from crawler.page import Page, Spot
from crawler.siblings import SEVERAL_ROWS, items_like
from schemas.journal import DataPage, Merged
from viewtree.identity.items import Opened
from viewtree.identity.template import (
    Template,
    containment,
    jaccard,
    same_screen,
    substance,
    without_groups,
    without_words,
)
from viewtree.text.vocabulary import Vocabulary
from viewtree.text.words import without_figures, without_running

_LONGEST_WIZARD = 8


@dataclass(frozen=True)
class Arrival:
    """A probe on `source`, which looked like `before`, and the words on the control that was really tapped."""

    source: Page
    probe: Probe
    words: tuple[str, ...]
    before: Template


@dataclass(frozen=True)
class Verdict:
    page: Page | None  # None for a new page
    lesson: DataPage | None = None
    twins: tuple[Page, ...] = ()  # pages that the lesson shows to be this one too
    unless_ticking: Page | None = None  # it is new only if its text stands still; otherwise it is this page


def recognise(atlas: Atlas, sign: Template, expected: Page | None, carried: tuple[str, ...]) -> Verdict:
    """For a screen reached by a known way, or by Back. `carried` are the data rows tapped on the way."""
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


def _resembles(known: Template, sign: Template) -> bool:
    """Enough for a page that was expected: other data may have changed its title or its content, but not both."""
    if known.frame != sign.frame or jaccard(known.ids, sign.ids) < 0.5:
        return False
    own, other = substance(known), substance(sign)
    return (known.title == sign.title and bool(known.title or known.tabs)) or (bool(own) and jaccard(own, other) >= 0.6)


def judge(atlas: Atlas, sign: Template, arrival: Arrival, carried: tuple[str, ...], vocabulary: Vocabulary) -> Verdict:
    """For a screen that a control opened on its first try."""
    source = arrival.source
    if _within_a_section(arrival.probe.spot) and sign.frame == arrival.before.frame:
        return Verdict(source)
    page = recognise(atlas, sign, None, carried).page
    # The steps of a wizard all pass for one another.
    if page is source or (page and atlas.index.overlap(page.name, sign) < 1 and same_screen(arrival.before, sign)):
        replaced = _was_replaced(atlas, sign, arrival, vocabulary) or _turned_a_tab(atlas, sign, arrival, page)
        return Verdict(None if replaced else page)
    if sibling := _sibling(atlas, sign, arrival, page):
        return sibling
    if page:
        return _look_alike(atlas, page, sign, arrival)
    if _counted_on(sign, arrival, vocabulary):
        figures = tuple(re.findall(r"\d+", f"{arrival.before.title} {sign.title}"))
        return Verdict(source, DataPage(page=source.name, words=figures, any_title=True))
    return Verdict(None, unless_ticking=_namesake(atlas, sign, arrival))


def _namesake(atlas: Atlas, sign: Template, arrival: Arrival) -> Page | None:
    """A page with no controls that differs from this one in its text alone."""
    if sign.shape != "page" or not sign.title or not _in_short_menu(arrival):
        return None
    looks = ((page, atlas.index.looks[page.name].first) for page in atlas if page is not arrival.source)
    return next((page for page, known in looks if same_screen(known, replace(sign, texts=known.texts))), None)


def _in_short_menu(arrival: Arrival) -> bool:
    group = arrival.probe.spot.ref.group
    return sum(spot.ref.group == group for spot in arrival.source.spots) < SEVERAL_ROWS


def _within_a_section(spot: Spot) -> bool:
    """Opening a section, or turning the tabs inside one, leaves the rest of the page where it was."""
    return spot.discloses or (spot.tab and spot.revealed_by is not None and spot.revealed_by.discloses)


def _was_replaced(atlas: Atlas, sign: Template, arrival: Arrival, vocabulary: Vocabulary) -> bool:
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


def _turned_a_tab(atlas: Atlas, sign: Template, arrival: Arrival, likest: Page) -> bool:
    """One of a set of buttons that all stay swapped both the heading and the list, though none is marked selected."""
    source, spot, before = arrival.source, arrival.probe.spot, arrival.before
    if spot.link:
        return False  # an address that keeps its path only filters or sorts
    stayed = {name for _, name in before.members} & {name for _, name in sign.members}
    if spot.ref.kind != "button" or len(stayed) < 2 or without_figures(spot.ref.label) not in stayed:
        return False
    known = frozenset().union(
        *(seen.content for page in (source, likest) for seen in atlas.index.looks[page.name].seen)
    )
    gained = sign.content - before.content
    other_list = (before.items, before.rows) != (sign.items, sign.rows)
    return other_list and bool(before.texts - sign.texts) and bool(sign.texts - known) and not gained & known


def _look_alike(atlas: Atlas, page: Page, sign: Template, arrival: Arrival) -> Verdict:
    """Another control has opened what passes for a known page. Other rows at its top, or another text, make it new."""
    looks, source, group = atlas.index.looks[page.name], arrival.source, arrival.probe.spot.ref.group
    if page.depth < max(source.depth, 1) or looks.data_words or sign.tabs or source.is_data(group):
        return Verdict(page)
    rows = without_groups(sign, looks.data_groups).rows
    known_rows = frozenset().union(*(without_groups(seen, looks.data_groups).rows for seen in looks.seen))
    if min(len(rows), len(known_rows)) > 1 and containment(rows, known_rows) < 0.3:
        return Verdict(None)
    known_texts = frozenset().union(*(seen.texts for seen in looks.seen))
    other_text = _in_short_menu(arrival) and containment(sign.texts, known_texts) == 0
    return Verdict(None, unless_ticking=page) if other_text else Verdict(page)


def _sibling(atlas: Atlas, sign: Template, arrival: Arrival, recognised: Page | None) -> Verdict | None:
    """The page that another row of this list opened, if this is that page with another item in it."""
    this = Opened(arrival.words, sign)
    verdict = _one_page(atlas, arrival.source, arrival.probe, this, set())
    return verdict if verdict and recognised in (None, verdict.page, *verdict.twins) else None


def reconsider(atlas: Atlas, page: Page) -> Verdict | None:
    """Once a list on a page is known to be data, the page may prove to differ from its siblings in nothing else."""
    if page.via is None:
        return None
    source, looks = atlas[page.via.page], atlas.index.looks[page.name]
    spot = source.spot(page.via.control)
    this = Opened(spot.words, without_groups(looks.first, looks.data_groups))
    verdict = _one_page(atlas, source, Probe(spot, page.via.gesture), this, looks.data_groups, page)
    return verdict and replace(verdict, twins=(*verdict.twins, page))


def _one_page(
    atlas: Atlas, source: Page, probe: Probe, this: Opened, data_groups: set[str], besides: Page | None = None
) -> Verdict | None:
    """What it teaches, if other rows of the list opened this page with other items in it."""
    alike = items_like(atlas, source, probe, this, data_groups, besides)
    if not alike:
        return None
    items = [*alike.values(), this]
    titles = tuple(dict.fromkeys(item.sign.title for item in items))
    shown = tuple(word for item in items for word in _shown(item))
    first, *twins = alike
    return Verdict(first, DataPage(page=first.name, words=shown or titles, any_title=len(titles) > 1), tuple(twins))


def _shown(opened: Opened) -> tuple[str, ...]:
    return tuple(word for word in opened.words if Opened((word,), opened.sign).echoes)


def _counted_on(sign: Template, arrival: Arrival, vocabulary: Vocabulary) -> bool:
    """A count in the title went up, and nothing else changed."""
    before, label = arrival.before, arrival.probe.spot.ref.label
    if without_figures(before.title) != without_figures(sign.title) or before.content != sign.content:
        return False
    leads_on = vocabulary["next"].is_all_of(label) or without_running(label) == sign.title
    return not leads_on and same_screen(before, replace(sign, title=before.title))


def data_shown(page: Page, sign: Template, carried: tuple[str, ...]) -> DataPage | None:
    """A new page that repeats the words of a data row tapped on the way shows that item."""
    shown = _shown(Opened(carried, sign))
    any_title = without_words(sign, shown).title != sign.title
    return DataPage(page=page.name, words=shown, any_title=any_title) if shown else None


def duplicates(atlas: Atlas, page: Page, known_twins: tuple[Page, ...]) -> list[Merged]:
    """Pages that were taken for others before `page` was known to show data."""
    looks = atlas.index.looks
    others = (other for other in atlas if looks[page.name].any_title and other.depth > 0)
    twins = {page, *known_twins, *(other for other in others if atlas.index.fills(page.name, looks[other.name].first))}
    first, *rest = sorted(twins, key=lambda twin: (twin.depth, twin.name))
    return [Merged(page=twin.name, into=first.name) for twin in rest]
