"""Finds the crawl's screenshots on which to mark what a content assertion did not find."""

import logging
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from converter import AppMap, Page, load
from schemas.errors import InputError
from schemas.result import MissingPart, RunResult
from tapatlas.report.marks import Mark, screenshot_path

log = logging.getLogger(__name__)
MarksByScreenshot = dict[Path, list[Mark]]


def marks_for_missing(runs: Iterable[RunResult]) -> dict[tuple[str, str], MarksByScreenshot]:
    """Return, by the ids of a run and of its assertion, the crawl's screenshots that show the missing parts."""
    map_at = cache(_load_map)
    found: dict[tuple[str, str], MarksByScreenshot] = {}
    for run in runs:
        for part in run.missing:
            if part.page and run.map and (app_map := map_at(run.map)) and (page := app_map.page(part.page)):
                screenshot, marks = _place(part, page)
                if path := screenshot_path(run.map, screenshot):
                    found.setdefault((run.run_id, part.check), {}).setdefault(path, []).extend(marks)
    return found


def _load_map(dump: str) -> AppMap | None:
    try:
        return load(Path(dump))
    except InputError as error:
        log.warning("The report does without the crawl's screenshots. %s", error.cause)
        return None


def _place(part: MissingPart, page: Page) -> tuple[str, list[Mark]]:
    """Return the screenshot that shows the part, which may be a scrolled one, and its mark if its place is known."""
    screenshots = {view.path: view.screenshot for view in page.views if view.screenshot}
    shown = [*((e.label, e.box, e.view) for e in page.elements), *((t.text, t.box, t.view) for t in page.texts)]
    # A text that has data in it is checked by its fixed part only.
    fitting = [
        ((words == part.words, box == part.box), box, view)
        for words, box, view in shown
        if view in screenshots and (box == part.box or part.words in words)
    ]
    if fitting:
        _, box, view = max(fitting, key=lambda each: each[0])
        return screenshots[view], [Mark(box, "bad", part.words)]
    return page.screenshot, [Mark(part.box, "bad", part.words)] if part.box else []
