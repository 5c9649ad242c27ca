"""A map as `ui_elements.json` and `page.parsed.json`."""

from pydantic_core import from_json, to_json

from converter.app_map import AppMap
from converter.model import Element, Flow, Page
from converter.naming import valid_text
from schemas.parsed import PARSED_FILE, PARSED_VERSION
from schemas.ui_elements import (
    UI_ELEMENTS_VERSION,
    AppInfo,
    BoundsLocator,
    TextLocator,
    TriggerEvent,
    UiElement,
    UiFlow,
    UiPage,
)

_SOURCE = "Runtime view trees. Locators are screen copy or bounds as seen on the device; there are no source paths."
_NOTE = (
    "Every page was seen on the device, and every flow was walked unless its source is bfs-inferred. "
    "Display texts and full selectors are in each page's page.parsed.json; see _display_texts_ref."
)


def app_info(app_map: AppMap, app_name: str | None, package: str | None, description: str | None) -> AppInfo:
    activities = {page.activity for page in app_map.pages.values()} - {""}
    compose = len(activities) == 1 and not app_map.has_resource_ids
    stack = "Jetpack Compose (single-Activity)" if compose else "Android (runtime view-tree)"
    return AppInfo(
        app_name=valid_text(app_name) or None,
        package_name=valid_text(package) or app_map.package or None,
        tech_stack=stack if app_map.platform == "android" else f"{app_map.platform.title()} (runtime view-tree)",
        description=valid_text(description) or None,
        source=_SOURCE,
    )


def ui_elements_json(app_map: AppMap, info: AppInfo) -> bytes:
    """Return `UiElements` as JSON. Pages and flows are made as they are written, so a large map is not held twice."""
    document = {
        "_format_version": UI_ELEMENTS_VERSION,
        "app_info": info,
        "pages": (_page(page).model_dump(exclude_unset=True) for page in app_map.pages.values()),
        "flows": (_flow(flow, app_map).model_dump(exclude_unset=True) for flow in app_map.flows),
        "gaps": app_map.gaps,
        "extraction_note": _NOTE,
    }
    if partial := app_map.partial:
        document |= {"extraction_note": f"This map is partial. {partial.reason} {_NOTE}", "_partial": partial}
    return to_json(document, indent=2) + b"\n"


def parsed_json(part: Page, canonical: Page) -> bytes:
    """Return `ParsedPage` as JSON, for a canonical page or one of its duplicates. Dicts are faster than the model."""
    parsed = {
        "_format_version": PARSED_VERSION,
        "page_id": valid_text(part.folder),
        "activity": part.component or None,
        "duplicate_of": None if part is canonical else valid_text(canonical.folder),
        "clickable_elements": [_parsed_element(element) for element in part.elements],
        "display_texts": [{"text": text.text, "bounds": str(text.box)} for text in part.texts],
        "display_text_count": len(part.texts),
    }
    return to_json(parsed, indent=2) + b"\n"


def _page(page: Page) -> UiPage:
    folder = valid_text(page.folder)
    return UiPage(
        page_id=page.id,
        page_name=folder,
        page_name_cn=page.name,
        component_type="Screen",
        component_name=page.component or None,
        description=page.description or None,
        repr_text=list(page.top_texts),
        elements=[_element(element) for element in page.elements],
        bfs_page_id=folder,
        display_texts_ref=f"{folder}/{PARSED_FILE}#display_texts",
        duplicates=[valid_text(duplicate.folder) for duplicate in page.duplicates],
    )


def _element(element: Element) -> UiElement:
    by, value = element.locator
    written = UiElement(
        element_id=element.id,
        element_name=element.name,
        element_type="TextInput" if element.kind == "field" else "Clickable" if element.label else "Image",
        locator=TextLocator(type=by, value=value) if by == "text" else BoundsLocator(type=by, value=value),
        bounds=element.box,
        source=element.source,
    )
    if element.observed:
        written.observed = element.observed
    if element.stopped:
        written.stopped = list(element.stopped)
    if element.options:
        written.options = list(element.options)
    return written


def _parsed_element(element: Element) -> dict[str, object]:
    return {
        "element_id": element.id,
        "class": element.cls,
        "text": element.label,
        "resource-id": element.resource_id,
        "content-desc": element.description,
        "bounds": str(element.box),
        "center": element.point,
        "long-clickable": element.holds,
        "scroll_index": element.scroll_index,
        "kind": element.kind,
        "view": valid_text(element.view),
        "selector": from_json(element.selector_json),
    }


def _flow(flow: Flow, app_map: AppMap) -> UiFlow:
    source, target = app_map.pages.get(flow.source or ""), app_map.pages[flow.target]
    new_activity = (
        source is not None and bool(source.activity and target.activity) and source.activity != target.activity
    )
    extras = {"inputs": [given.label for given in flow.inputs], "deep_link": flow.link}
    flags = {"any_item": flow.any_item, "outdated": flow.outdated}
    return UiFlow.model_validate(
        {
            "flow_id": flow.id,
            "source_page_id": flow.source,
            "trigger_event": _trigger(flow),
            "target_page_id": flow.target,
            "transition_type": "Navigate_activity" if new_activity else "Navigate_compose",
            "source": flow.origin,
            **{key: value for key, value in (extras | flags).items() if value},
        }
    )


def _trigger(flow: Flow) -> TriggerEvent:
    if flow.link:
        return TriggerEvent(
            event_id=f"{flow.id}_link", event_type="DEEP_LINK", target_element_id=None, description=f"Open {flow.link}"
        )
    held = flow.gesture == "hold"
    verb = "Press Enter in" if flow.enter else "Long-click" if held else "Click"
    return TriggerEvent(
        event_id=f"{flow.id}_{'long_click' if held else 'click'}",
        event_type="LONG_CLICK" if held else "CLICK",
        target_element_id=flow.element.id if flow.element else None,
        description=f"{verb} '{flow.label}'",
    )
