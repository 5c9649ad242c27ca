"""A page's `meta.json`, in the shape that HomeTrans reads."""

from typing import Any

from crawler.model.graph import PageGraph
from crawler.model.page import CrawledPage
from schemas.dump import SCREENSHOT_FILE, VIEW_FILE, ActivityInfo, DumpElement, PageMeta, PathStep, ScrollInfo
from schemas.journal import ControlRef, Gesture
from viewtree.geometry import Box


def screenshot_of(view: str) -> str:
    """`view_scroll_1.xml` goes with `screenshot_scroll_1.png`."""
    folder, _, name = view.rpartition("/")
    return f"{folder}/{name.replace('view', 'screenshot', 1).removesuffix('.xml')}.png"


def element(ref: ControlRef, gesture: Gesture = "tap") -> DumpElement:
    return DumpElement(**_described(ref, gesture))


def _described(ref: ControlRef, gesture: Gesture) -> dict[str, Any]:
    return {
        "cls": ref.cls,
        "text": ref.label,
        "resource_id": ref.resource_id,
        "bounds": str(Box(*ref.bounds)),
        "center": ref.point,
        "long_clickable": gesture == "hold",
        "scroll_index": ref.scroll_index,
    }


def step(page: CrawledPage, ref: ControlRef, gesture: Gesture = "tap") -> PathStep:
    scrolled = ScrollInfo(scroll_index=ref.scroll_index, container_bounds=_list_box(page)) if ref.scroll_index else None
    name = ref.label or ref.resource_id or "unknown"
    return PathStep(origin=page.label, element=name, scroll_info=scrolled, **_described(ref, gesture))


def click_path(graph: PageGraph, page: CrawledPage) -> list[PathStep]:
    start, moves = graph.path(page)
    link = [PathStep(element=start.found.link, deep_link=start.found.link)] if start.found.link else []
    return [*link, *(step(graph[move.page], move.control, move.gesture) for move in moves)]


def page_meta(graph: PageGraph, page: CrawledPage) -> dict[str, Any]:
    found, path = page.found, click_path(graph, page)
    views = [f"{page.name}/{VIEW_FILE}", *(view.view for view in page.views if view.cause != "variant")]
    variants = [
        {"variant_id": view.view.split("/")[-2], "view_xml": view.view, "screenshot": screenshot_of(view.view)}
        for view in page.views_of("variant")
    ]
    elements = [element(known.ref, gesture) for known in page.controls for gesture in known.gestures or ("tap",)]
    meta = PageMeta(
        page_id=page.name,
        label=page.label,
        description=found.description or None,
        timestamp=found.timestamp,
        activity_info=ActivityInfo(resumed_activity=found.resumed_line, current_focus=found.focus_line),
        clickable_elements=elements,
        clickable_count=len(elements),
        scroll_container_bounds=_list_box(page),
        view_xml=views[0],
        view_xmls=views,
        screenshot=f"{page.name}/{SCREENSHOT_FILE}",
        screenshots=[screenshot_of(view) for view in views],
        click_path="manual" if found.entry == "manual" else path,
        came_from=path[-1].origin if path else None,
        trigger_element=path[-1].element if path else None,
        merged_variants=[*variants] or None,
    )
    kept_when_null = ("scroll_container_bounds",)
    return {
        key: value for key, value in meta.model_dump(mode="json").items() if value is not None or key in kept_when_null
    }


def _list_box(page: CrawledPage) -> list[int] | None:
    return next((list(node.box) for node in page.screen.scrollers("down")), None)
