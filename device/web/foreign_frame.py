"""Reads a frame of another origin that lies over the page, as many cookie questions do."""

import json
from typing import Any

from playwright.async_api import Error, Page

from device.web.scripts import call_source

Element = list[Any]  # as `markup.page_xml` takes it


async def read_covering_frame(page: Page, box: list[int]) -> Element | None:
    """Return the tree of the frame at this box, as a dialog. None if it has gone or has nothing to tap."""
    try:
        for frame in page.main_frame.child_frames:
            place = await (await frame.frame_element()).bounding_box()
            if place and abs(place["x"] - box[0]) + abs(place["y"] - box[1]) < 4:
                root = json.loads(await frame.evaluate(call_source("snapshot", False)))["root"]
                dialog = ["iframe", box, {"role": "dialog"}, [_moved(root, box[0], box[1])]]
                return ["html", box, {}, [dialog]] if _has_control(root) else None
    except Error:  # it was closed meanwhile
        return None
    return None


def _moved(element: Element, x: int, y: int) -> Element:
    if len(element) == 1:
        return element
    tag, (left, top, right, bottom), attributes, children = element
    return [tag, [left + x, top + y, right + x, bottom + y], attributes, [_moved(child, x, y) for child in children]]


def _has_control(element: Element) -> bool:
    return len(element) > 1 and (bool(element[2].get("clickable")) or any(map(_has_control, element[3])))
