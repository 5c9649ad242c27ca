"""`report.html`: gathers what the page's script shows of a map."""

import logging
import os
import statistics
from collections import Counter
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import quote

from converter import AppMap, Element, Flow, Page, View, load
from schemas.errors import InputError
from schemas.files import inside
from tapatlas.report.findings import findings
from tapatlas.report.forest import Forest, forest_of
from tapatlas.report.layout import Place, lay_out
from tapatlas.report.pictures import Gallery, Picture
from tapatlas.report.rendering import REPORT_FILE, refuse_to_overwrite, write_page
from tapatlas.report.spelling import spellings
from tapatlas.report.wireframe import wireframe

log = logging.getLogger(__name__)
Json = dict[str, Any]

_CAPTIONS = {"top": "Top", "scroll": "Scrolled", "sideways": "Sideways", "variant": "Variant"}
_ENDINGS = {
    "normal": "Ended with gaps",
    "max_pages": "Stopped at --max-pages",
    "max_minutes": "Stopped at --max-minutes",
    "interrupted": "Interrupted",
    "device_lost": "Lost its device",
    "manual": "Captured by hand",
}


def write_report(dump: str | PathLike[str], out: str | PathLike[str] | None = None) -> Path:
    """Writes the map of a dump as one page, `report.html` in the dump unless `out` is given, and returns its path.

    Raises `InputError` where there is no dump or the file is someone else's, and `StorageError`.
    """
    path = Path(dump) / REPORT_FILE if out is None else Path(out)
    refuse_to_overwrite(path)
    app_map = load(Path(dump))
    views = [view for page in app_map.pages.values() for view in page.views]
    gallery = Gallery(inside(app_map.dump, view.screenshot) for view in views if view.screenshot)
    forest = forest_of(app_map)
    places = lay_out(forest.roots, forest.children)
    describer = _Describer(app_map, forest, gallery, path)
    pages = [describer.page(page, places[page.id]) for page in app_map.pages.values()]
    shapes = [view["height"] / view["width"] for page in pages for view in page["views"][:1]]
    groups = findings(app_map)
    atlas = {
        "pages": pages,
        "flows": [_flow(flow) for flow in app_map.flows],
        "findings": [{**vars(group), "items": [vars(item) for item in group.items]} for group in groups],
        "aspect": statistics.median(shapes or [2.0]),
        "pinyin": spellings([*_words(app_map), *(item.label for group in groups for item in group.items)]),
    }
    ending = "Complete" if app_map.complete else _ENDINGS.get(app_map.ended_by, "Not finished")
    return write_page(path, "map", map=app_map, ending=ending, atlas=atlas, groups=groups, gallery=gallery)


class _Describer:
    def __init__(self, app_map: AppMap, forest: Forest, gallery: Gallery, report: Path) -> None:
        self._map, self._forest, self._gallery, self._report = app_map, forest, gallery, report
        self._display = (1, 1)
        self._attempts: dict[tuple[str, str], list[Json]] = {}
        for tried in app_map.attempts:
            attempt = {"gesture": tried.gesture, "outcome": tried.outcome, "target": tried.target}
            self._attempts.setdefault((tried.page, tried.element.id), []).append(attempt)

    def page(self, page: Page, place: Place) -> Json:
        into = self._forest.into.get(page.id)
        return {
            "id": page.id,
            "name": page.name,
            "activity": page.activity,
            "folder": page.folder,
            "shape": page.shape,
            **vars(place),
            "into": into.id if into else None,
            "entry": self._entry(page, into),
            "views": list(self._views(page)),
            "elements": [self._element(page, element) for element in page.elements],
            "texts": list(dict.fromkeys(text.text for text in page.texts)),
            "duplicates": [{"id": other.id, "folder": other.folder} for other in page.duplicates],
        }

    def _entry(self, page: Page, into: Flow | None) -> str | None:
        """How a page with no parent is entered."""
        if into:
            return None if into.source else "link" if into.link else "unknown"
        return "launch" if page.id in self._map.starts else "manual" if page.manual else "unknown"

    def _views(self, page: Page) -> Iterator[Json]:
        duplicates = {view.path: other.id for other in page.duplicates for view in other.views}
        seen: Counter[str] = Counter()
        for view in page.views:
            file = inside(self._map.dump, view.screenshot) if view.screenshot else None
            screenshot = self._gallery.screenshot(file)
            if (picture := screenshot or self._wireframe(view)) is None:
                continue
            if page.shape == "page":
                self._display = picture.width, picture.height
            caption = duplicates.get(view.path) or _CAPTIONS[view.cause]
            seen[caption] += 1
            yield {
                "path": view.path,
                "caption": caption if seen[caption] == 1 else f"{caption} · {seen[caption]}",
                "picture": self._gallery.number(picture),
                "width": picture.width,
                "height": picture.height,
                "file": _link(file, self._report) if file and screenshot else None,
            }

    def _wireframe(self, view: View) -> Picture | None:
        try:
            return wireframe(self._map.screen(view.path), self._display)
        except InputError as error:
            log.warning("The report has no picture of %s. %s", view.path, error.cause)
            return None

    def _element(self, page: Page, element: Element) -> Json:
        return {
            "id": element.id,
            "name": element.name,
            "words": [words for words in dict.fromkeys((*element.words, element.description)) if words],
            "kind": element.kind,
            "resourceId": element.resource_id,
            "box": element.box,
            "view": element.view,
            "data": element.data,
            "locator": element.locator,
            "selector": element.selector_json,
            "attempts": self._attempts.get((page.id, element.id), []),
        }


def _flow(flow: Flow) -> Json:
    return {
        "id": flow.id,
        "source": flow.source,
        "target": flow.target,
        "element": flow.element.id if flow.element else None,
        "label": flow.link or (flow.element.name if flow.element else flow.label),
        "gesture": "link" if flow.link else "enter" if flow.enter else flow.gesture,
        "inferred": flow.inferred,
        "anyItem": flow.any_item,
        "signedIn": flow.signed_in,
        "leadUp": [element.name for element, _ in flow.lead_up],
        "inputs": [given.label for given in flow.inputs],
    }


def _words(app_map: AppMap) -> Iterator[str]:
    for page in app_map.pages.values():
        yield page.name
        yield from (text.text for text in page.texts)
        yield from (words for e in page.elements for words in (e.label, e.description, *e.words))


def _link(file: Path, report: Path) -> str:
    try:
        return quote(Path(os.path.relpath(file, report.parent)).as_posix(), errors="surrogateescape")
    except ValueError:  # on another Windows drive
        return file.resolve().as_uri()
