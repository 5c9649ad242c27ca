"""Every fault of a `ui_elements.json`, each with its place."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from schemas.errors import NewerFormat
from schemas.files import read_json
from schemas.ui_elements import MAX_MAP_BYTES, UI_ELEMENTS_VERSION, UiElements


@dataclass(frozen=True)
class MapFault:
    """One thing that is wrong with a map, and where in the file it is."""

    place: str  # such as `pages[3].elements[0].locator`
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


def validate(path: Path) -> list[MapFault]:
    """Return a map's faults. Raise `InputError` if the file is not JSON, or is from a newer release."""
    document = read_json(path, MAX_MAP_BYTES)
    version = document.get("_format_version") if isinstance(document, dict) else None
    if isinstance(version, int) and version > UI_ELEMENTS_VERSION:
        raise NewerFormat.of(path, version)
    return faults_of(document)


def faults_of(document: Any) -> list[MapFault]:
    """Return the faults of schema and of reference together, so that one run shows them all."""
    return [*_schema_faults(document), *_reference_faults(document)]


def _schema_faults(document: Any) -> Iterator[MapFault]:
    try:
        UiElements.model_validate(document, by_name=False)
    except ValidationError as error:
        for fault in error.errors():
            steps = fault["loc"]
            if fault["type"] == "extra_forbidden" and str(steps[-1]).startswith("_"):
                continue
            # A union's tag is a step for pydantic, but no key of the file.
            keys = [
                step for i, step in enumerate(steps) if not (i and steps[i - 1] == "locator" and i < len(steps) - 1)
            ]
            place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).lstrip(".")
            unknown = fault["type"] == "extra_forbidden"
            yield MapFault(
                place or "the file", "Unknown key; a key of your own must begin with _" if unknown else fault["msg"]
            )


def _reference_faults(document: Any) -> Iterator[MapFault]:
    pages, flows, gaps = (_objects(document, key) for key in ("pages", "flows", "gaps"))
    yield from _repeats(pages, "page_id")
    yield from _repeats(flows, "flow_id")
    elements = {}
    for place, page in pages:
        own = _objects(page, "elements", f"{place}.")
        yield from _repeats(own, "element_id")
        elements[_name(page, "page_id")] = {_name(element, "element_id") for _, element in own}
    flow_gaps = {_name(gap, "location") for _, gap in gaps if gap.get("type") == "flow"}
    for place, flow in flows:
        source, target = _name(flow, "source_page_id"), _name(flow, "target_page_id")
        element = _name(flow.get("trigger_event"), "target_element_id")
        for key, page_id in (("source_page_id", source), ("target_page_id", target)):
            if page_id is not None and page_id not in elements:
                yield MapFault(f"{place}.{key}", f"There is no page {page_id!r}")
        if source is None and target not in flow_gaps:
            yield MapFault(f"{place}.source_page_id", f"It is null, but there is no flow gap for {target!r}")
        elif source is not None and source in elements and element not in elements[source]:
            yield MapFault(f"{place}.trigger_event.target_element_id", f"Page {source!r} has no element {element!r}")
    for place, gap in gaps:
        if (location := _name(gap, "location")) is not None and location not in elements:
            yield MapFault(f"{place}.location", f"There is no page {location!r}")


def _objects(owner: Any, key: str, prefix: str = "") -> list[tuple[str, dict[str, Any]]]:
    items = owner.get(key) if isinstance(owner, dict) else None
    listed = enumerate(items) if isinstance(items, list) else ()
    return [(f"{prefix}{key}[{i}]", item) for i, item in listed if isinstance(item, dict)]


def _name(owner: Any, key: str) -> str | None:
    value = owner.get(key) if isinstance(owner, dict) else None
    return value if isinstance(value, str) else None


def _repeats(objects: Iterable[tuple[str, dict[str, Any]]], key: str) -> Iterator[MapFault]:
    seen: Counter[str | None] = Counter()
    for place, item in objects:
        name = _name(item, key)
        seen[name] += 1
        if name is not None and seen[name] > 1:
            yield MapFault(f"{place}.{key}", f"{name!r} is used twice")
