"""Which of the pages that a list's rows opened are one page, with another item in it. No I/O."""

from dataclasses import dataclass, replace

from crawler.atlas import Atlas
from crawler.frontier import Probe
from crawler.page import Page
from crawler.sampling import tried_rows
from viewtree.identity.items import Opened, one_layout, proves_data, says_little
from viewtree.identity.template import containment, describes_an_item, without_groups
from viewtree.text.urls import ANY_ID
from viewtree.text.words import without_figures

SEVERAL_ROWS = 6
_LONG_LIST, _ALIKE_ROWS = 12, 3
_MOST = 0.75


@dataclass(frozen=True)
class _Rows:
    """How much a list looks like data before any row is tried."""

    count: int
    rich: bool  # each row has a figure, as those of some menus have too
    plainly_data: bool  # each gives several facts, or links to an id

    @classmethod
    def of(cls, page: Page, group: str) -> "_Rows":
        spots = [spot for spot in page.spots if spot.ref.group == group]
        items = sum(describes_an_item(spot.words[1:]) or ANY_ID in spot.ref.route for spot in spots)
        rich = group in page.rich_groups
        return cls(len(spots), rich, rich and items >= _MOST * len(spots))

    @property
    def long(self) -> bool:
        return self.count >= _LONG_LIST


def items_like(
    atlas: Atlas, source: Page, probe: Probe, this: Opened, data_groups: set[str], besides: Page | None
) -> dict[Page, Opened]:
    """Oldest first. `besides` is the page that `this` was saved as, once its own lists have been tried."""
    group, feeds = probe.spot.ref.group, frozenset(atlas.index.feeds)
    rows, this = _Rows.of(source, group), replace(this, feeds=feeds)
    tried = [
        (spot, page)
        for spot, move in tried_rows(source, group, probe.gesture)
        if (page := atlas.target(move)) and page not in (source, besides) and not spot.tab
    ]
    opened = [page for _, page in tried]
    siblings = {
        page: Opened(spot.words, without_groups(atlas.index.looks[page.name].first, data_groups), feeds)
        for spot, page in reversed(tried)
    }
    if besides:
        siblings = {page: siblings[page] for page in _with_like_lists(atlas, besides, list(siblings), rows)}
    elif not (rows.plainly_data or rows.long or this.quotes):
        # Only a try of their rows can tell Albums and Artists from two genres, so they stay apart until then.
        siblings = {page: that for page, that in siblings.items() if containment(that.sign.items, this.sign.items)}
    laid_out = {page for page, that in siblings.items() if one_layout(that, this, rows_like_data=False)}
    others = sum(page in laid_out for page in opened)
    many = others >= max(_ALIKE_ROWS, _MOST * len(opened))
    # Each row opens the same list under the same words, as the floors of a building do.
    headed = bool(this.sign.texts) or any(name.startswith("toggle ") for name in this.sign.content)
    uniform = this.lists and this.echoes and headed and others + 1 == rows.count >= _ALIKE_ROWS
    like_data = rows.rich or uniform or (many and _repeats(this, rows))
    rows_suffice = rows.plainly_data or rows.count >= SEVERAL_ROWS or many or uniform
    alike = {
        page: that
        for page, that in sorted(siblings.items(), key=lambda pair: pair[0].name)
        if (that.sign.title != this.sign.title or this.echoes)
        and (like_data or not _keeps_menu(group, that, this))
        and proves_data(that, this, like_data, rows_suffice)
    }
    agreeing = 1 + sum(page in alike for page in opened)
    return alike if _enough_agree(this, rows, agreeing, 1 + len(opened), like_data) else {}


def _enough_agree(this: Opened, rows: _Rows, agreeing: int, tried: int, like_data: bool) -> bool:
    """Both counts are of rows, and include the one that opened `this`."""
    if rows.count == agreeing and this.quotes:
        return True
    if says_little(this) and not rows.plainly_data:
        return agreeing >= max(_MOST * tried, 2 if rows.rich and this.quotes else _ALIKE_ROWS)
    # Weekdays and Weekends can be one layout in a menu of other things, so plain rows need a third to agree.
    mixed_menu = rows.count < SEVERAL_ROWS and agreeing < tried
    return like_data or (agreeing >= _ALIKE_ROWS and not mixed_menu)


def _repeats(this: Opened, rows: _Rows) -> bool:
    """Pages with no control of their own are data after all, if there is row upon row of them, or they only pop up."""
    lists_enough = this.lists and (this.quotes or rows.count >= SEVERAL_ROWS)
    return this.echoes and (rows.long or lists_enough or this.sign.shape == "dialog")


def _with_like_lists(atlas: Atlas, page: Page, siblings: list[Page], rows: _Rows) -> list[Page]:
    """The siblings whose lists lead where this page's do. Those not tried yet are trusted only in a list of data."""

    def ends(one: Page) -> set[Page | None]:
        return {atlas[name] if name else None for (_, gesture), name in one.lists.items() if gesture == "tap"}

    tried = [sibling for sibling in siblings if ends(sibling)]
    agreeing = [sibling for sibling in tried if ends(sibling) & ends(page)]
    trusted = agreeing == tried and (rows.plainly_data or (rows.long and len(agreeing) + 1 >= _ALIKE_ROWS))
    return siblings if trusted else agreeing


def _keeps_menu(group: str, *opened: Opened) -> bool:
    """Rows that stay on each page that they open are a navigation bar, and its buttons prove no template."""
    rows = {(group, without_figures(word)) for one in opened for word in one.words[:1]}
    return len(rows) > 1 and all(rows <= one.sign.members for one in opened)
