"""What a crawl found besides pages and flows: what it left out, crashes, dialogs, and how it ended."""

import logging
from collections.abc import Hashable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from converter.clickpaths import box_of
from converter.elements import Tree, find_mentioned, recorded_element, sighted_element
from converter.model import Dialog, Element, MapCrash, Omission, View
from converter.naming import valid_text
from converter.pages import Collapsed
from converter.trees import read_screen
from schemas.dump import GAPS_FILE, STATS_FILE, CrawlGap, CrawlStats
from schemas.errors import InputError
from schemas.files import inside, read_json
from schemas.history import History
from schemas.journal import Interrupted
from schemas.outputs import CHECKPOINT_FILE
from schemas.ui_elements import PartialCrawl
from viewtree.selectors.building import selector_for
from viewtree.text.vocabulary import Vocabulary

log = logging.getLogger(__name__)
_ENDINGS = {
    "normal": f"The crawl left out what {GAPS_FILE} lists",
    "max_pages": "The crawl stopped at --max-pages",
    "max_minutes": "The crawl stopped at --max-minutes",
    "interrupted": "The crawl was interrupted",
    "device_lost": "The crawl lost its device",
    "manual": "The last run only captured pages by hand",
}


def omissions(dump: Path, history: History, collapsed: Collapsed) -> tuple[Omission, ...]:
    """Return what the crawl left out: from `gaps.json`, or from the journal if a kill left that file stale."""
    listed = _read_optional(dump, GAPS_FILE) if history.ended or not history.started else None
    if isinstance(listed, list):
        return tuple(dict.fromkeys(_listed_omissions(listed, collapsed)))
    return tuple(
        Omission(
            skip.gap,
            collapsed.id_of.get(skip.page),
            skip.control.label,
            skip.reason,
            element=collapsed.elements.get((skip.page, skip.control)),
            effect=skip.effect or "",
            remedy=skip.remedy,
        )
        for skip in history.skips
    )


def _listed_omissions(listed: list[Any], collapsed: Collapsed) -> Iterator[Omission]:
    elements: dict[Hashable, Element] = {
        key: element
        for page in (collapsed.pages.values() if listed else ())
        for element in reversed(page.elements)
        for key in ((page.id, element.label, element.box), (page.id, element.label), (page.id, element.box))
    }
    for number, entry in enumerate(listed, 1):
        try:
            gap = CrawlGap.model_validate(entry)
        except ValidationError as error:
            log.warning("Ignored entry %d of %s: %s.", number, GAPS_FILE, error.errors()[0]["msg"])
            continue
        page_id = collapsed.id_of.get(gap.page_id or "")
        kind, label, reason, advice = map(valid_text, (gap.type, gap.label, gap.reason, gap.suggested_resolution))
        element = _element_of(gap, page_id, elements) if page_id else None
        yield Omission(kind, page_id, label, reason, advice, element, valid_text(gap.effect), valid_text(gap.remedy))


def _element_of(gap: CrawlGap, page: str, elements: Mapping[Hashable, Element]) -> Element | None:
    """Return the element that a gap is about: by its words and its box, else by its words, else by its box."""
    if gap.element is None:
        return None
    text, box = (gap.element, None) if isinstance(gap.element, str) else (gap.element.text, box_of(gap.element.bounds))
    words = list(filter(None, (gap.label, text)))
    keys = [*((page, label, box) for label in words), *((page, label) for label in words), (page, box)]
    return next((elements[key] for key in keys if key in elements), None)


def crashes(history: History, collapsed: Collapsed) -> tuple[MapCrash, ...]:
    found = (
        MapCrash(
            crash.summary,
            crash.stack,
            collapsed.id_of.get(crash.page),
            collapsed.elements.get((crash.page, crash.control)) if crash.control else None,
            crash.gesture,
        )
        for crash in history.crashes
    )
    return tuple({(crash.summary, crash.page, crash.element): crash for crash in found}.values())


def dialogs(dump: Path, history: History, package: str, vocabulary: Vocabulary) -> tuple[Dialog, ...]:
    """Return each dialog that the crawl dismissed, once, in the order in which they were first met."""
    distinct: dict[tuple[str, str, bool], Interrupted] = {}
    for met in history.interruptions:
        # An advert's Skip has a countdown in it.
        distinct.setdefault((met.kind, "" if met.kind == "advert" else met.title, met.at_launch), met)
    return tuple(
        Dialog(met.kind, met.title, _dismissing_element(dump, met, package, vocabulary), met.at_launch)
        for met in distinct.values()
    )


def _dismissing_element(dump: Path, met: Interrupted, package: str, vocabulary: Vocabulary) -> Element:
    trees = []
    if met.view:
        try:
            trees.append(Tree(View(met.view), read_screen(dump, met.view, package, vocabulary)))
        except InputError as error:
            log.warning("The dialog %r is known from the journal alone. %s", met.title, error.cause)
    sighting = find_mentioned([met.control], trees)[met.control]
    if sighting is None:
        return recorded_element(met.control, 0)
    return sighted_element(sighting, 0, selector_for(sighting.control, sighting.tree.screen))


class Ending(NamedTuple):
    """How a crawl ended. See the fields of `AppMap` that have these names."""

    ended_by: str
    complete: bool
    partial: PartialCrawl | None
    stats: CrawlStats | None


def ending(dump: Path, history: History) -> Ending:
    """Return why the crawl ended, whether it is known to be complete, and what is missing if it is known not to be."""
    if not history.ended and (
        history.started or ((dump / CHECKPOINT_FILE).exists() and not (dump / STATS_FILE).exists())
    ):
        killed = PartialCrawl(ended_by="", untried=None, reason="The crawl was killed, or is still running.")
        return Ending("", False, killed, None)
    raw = _read_optional(dump, STATS_FILE)
    try:
        stats = CrawlStats.model_validate(raw or {})
    except ValidationError as error:
        log.warning("Ignored %s: %s.", STATS_FILE, error.errors()[0]["msg"])
        stats = CrawlStats()
    reason = history.ended.reason if history.ended else valid_text(stats.terminated_by)
    current = reason == stats.terminated_by  # else a kill left the counts of an earlier run
    complete = reason == "normal" and not stats.queue_remaining_at_end
    if "complete" in stats.model_fields_set:
        complete = stats.complete and current
    counts = stats if current and stats.model_fields_set else None
    if complete or not reason:
        return Ending(reason, complete, None, counts)
    untried = stats.queue_remaining_at_end if current else None
    left = f", with {untried} of the controls that it found still to try" if untried else ""
    why = _ENDINGS.get(reason, f"The crawl ended early ({reason})")
    return Ending(reason, False, PartialCrawl(ended_by=reason, untried=untried, reason=f"{why}{left}."), counts)


def _read_optional(dump: Path, name: str) -> Any:
    """Return a JSON file that the map can do without, or None if it is missing or damaged."""
    if not (dump / name).exists():
        return None
    try:
        return read_json(inside(dump, name))
    except InputError as error:
        log.warning("Ignored %s. %s", name, error.cause)
        return None
