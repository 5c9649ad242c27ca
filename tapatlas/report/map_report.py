"""The report of a dump: gathers the pages, flows and findings that its script draws."""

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
from device.protocol import ACTIVITY_LINK
from schemas.errors import InputError
from schemas.files import inside
from schemas.outputs import REPORT, output_file
from tapatlas.report.findings import FindingGroup, findings, link_kind
from tapatlas.report.layout import BoxPlace, lay_out
from tapatlas.report.pictures import Picture, PictureStore
from tapatlas.report.pinyin import readings_of
from tapatlas.report.rendering import REPORT_FILE, write_page
from tapatlas.report.saved_controls import SavedControls
from tapatlas.report.spanning_tree import SpanningTree, spanning_tree
from tapatlas.report.targets import pasteable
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
    """Write the map of a dump as one page, `report.html` in the dump unless `out` is given, and return its path.

    Raises `InputError` where there is no dump or the file is someone else's, and `StorageError`.
    """
    folder = Path(dump).parent if Path(dump).is_file() else Path(dump)  # such as its ui_elements.json
    path = output_file(folder / REPORT_FILE if out is None else out, REPORT)
    app_map = load(folder)
    views = [view for page in app_map.pages.values() for view in page.views]
    store = PictureStore(inside(app_map.dump, view.screenshot) for view in views if view.screenshot)
    tree, saved = spanning_tree(app_map), SavedControls(app_map)
    positions = lay_out(tree.roots, tree.children)
    describer = _PageDescriber(app_map, tree, saved, store, path)
    pages = [describer.page(page, positions[page.id]) for page in app_map.pages.values()]
    shapes = [view["height"] / view["width"] for page in pages for view in page["views"][:1]]
    groups = findings(app_map, saved.remedy)
    data = {
        "pages": pages,
        "flows": [_flow(flow) for flow in app_map.flows],
        "findings": [{**vars(group), "items": [vars(item) for item in group.items]} for group in groups],
        "aspect": statistics.median(shapes or [2.0]),
        "readings": readings_of(_words(app_map, groups)),
    }
    ending = "Complete" if app_map.complete else _ENDINGS.get(app_map.ended_by, "Not finished")
    return write_page(path, "map", map=app_map, ending=ending, data=data, groups=groups, store=store)


class _PageDescriber:
    """Turns each page into the JSON that the report's script reads."""

    def __init__(
        self, app_map: AppMap, tree: SpanningTree, saved: SavedControls, store: PictureStore, report: Path
    ) -> None:
        self._map, self._tree, self._saved, self._store, self._report = app_map, tree, saved, store, report
        self._display = (1, 1)
        self._attempts: dict[tuple[str, str], list[Json]] = {}
        for tried in app_map.attempts:
            attempt = {"gesture": tried.gesture, "outcome": tried.outcome, "target": tried.target}
            self._attempts.setdefault((tried.page, tried.element.id), []).append(attempt)

    def page(self, page: Page, position: BoxPlace) -> Json:
        into = self._tree.into.get(page.id)
        return {
            "id": page.id,
            "name": page.name,
            "otherNames": [name for name in dict.fromkeys((page.title, page.clues.tab)) if name and name != page.name],
            "activity": page.activity,
            "folder": page.folder,
            "shape": page.shape,
            **vars(position),
            "into": into.id if into else None,
            "entry": self._entry(page, into),
            "views": list(self._views(page)),
            "elements": [self._element(page, element) for element in page.elements],
            "texts": _texts(page),
            "duplicates": [{"id": other.id, "folder": other.folder} for other in page.duplicates],
        }

    def _entry(self, page: Page, into: Flow | None) -> str | None:
        """Return how a page with no parent is entered."""
        if into and into.source:
            return None
        if into:
            return link_kind(into.link) if into.link else "unknown"
        if page.id in self._map.starts:
            return "launch"
        return "manual" if page.manual else "unknown"

    def _views(self, page: Page) -> Iterator[Json]:
        duplicates = {view.path: other.id for other in page.duplicates for view in other.views}
        seen: Counter[str] = Counter()
        for view in page.views:
            file = inside(self._map.dump, view.screenshot) if view.screenshot else None
            screenshot = self._store.screenshot(file)
            if (picture := screenshot or self._wireframe(view)) is None:
                continue
            if page.shape == "page":
                self._display = picture.width, picture.height
            caption = duplicates.get(view.path) or _CAPTIONS[view.cause]
            seen[caption] += 1
            yield {
                "path": view.path,
                "cause": view.cause,
                "scrolls": view.scroll_index,
                "caption": caption if seen[caption] == 1 else f"{caption} · {seen[caption]}",
                "picture": self._store.number(picture),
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
        judged = None if element.effect else self._saved.decision(page, element)
        return {
            "id": element.id,
            "name": element.name,
            "bare": not element.label,
            "scrolls": element.scroll_index,
            "words": [words for words in dict.fromkeys((*element.words, element.description)) if words],
            "kind": element.kind,
            "resourceId": element.resource_id,
            "box": element.box,
            "view": element.view,
            "data": element.data,
            "effect": judged.effect if judged else element.effect,
            "why": judged.why if judged else element.why,
            "judgedLater": judged is not None,
            "target": pasteable(element.selector_json),
            "attempts": self._attempts.get((page.id, element.id), []),
        }


def _flow(flow: Flow) -> Json:
    return {
        "id": flow.id,
        "source": flow.source,
        "target": flow.target,
        "element": flow.element.id if flow.element else None,
        "label": flow.link.removeprefix(ACTIVITY_LINK) or (flow.element.name if flow.element else flow.label),
        "gesture": _gesture(flow),
        "inferred": flow.inferred,
        "anyItem": flow.any_item,
        "signedIn": flow.signed_in,
        "leadUp": [{"element": element.id, "label": element.name, "gesture": how} for element, how in flow.lead_up],
        "inputs": [given.label for given in flow.inputs],
    }


def _gesture(flow: Flow) -> str:
    if flow.link:
        return link_kind(flow.link)
    return "enter" if flow.enter else flow.gesture


def _texts(page: Page) -> list[Json]:
    """Return each display text once, with the place where it first shows."""
    first: dict[str, Json] = {}
    for text in page.texts:
        first.setdefault(text.text, {"text": text.text, "box": text.box, "view": text.view})
    return list(first.values())


def _words(app_map: AppMap, groups: list[FindingGroup]) -> Iterator[str]:
    """Yield each text of the app that the report's search looks in."""
    for page in app_map.pages.values():
        yield from (page.name, page.title, page.clues.tab)
        yield from (text.text for text in page.texts)
        for element in page.elements:
            yield from (element.label, element.description, *element.words)
    for group in groups:
        for item in group.items:
            yield from (item.label, item.detail)


def _link(file: Path, report: Path) -> str:
    try:
        return quote(Path(os.path.relpath(file, report.parent)).as_posix(), errors="surrogateescape")
    except ValueError:  # on another Windows drive
        return file.resolve().as_uri()
