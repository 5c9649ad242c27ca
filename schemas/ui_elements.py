"""`ui_elements.json`: the map of an app. Keys that begin with `_` are ours; other tools pass over them."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from schemas.files import MEGABYTE
from schemas.journal import Effect

UI_ELEMENTS_FILE = "ui_elements.json"
UI_ELEMENTS_VERSION = 1
MAX_MAP_BYTES = 256 * MEGABYTE

ElementSource = Literal["bfs-runtime", "bfs-runtime-clicked"]
FlowSource = Literal["bfs-click-path", "bfs-observed", "bfs-inferred"]
Name = Annotated[str, Field(min_length=1)]


class MapModel(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        validate_by_name=True,
        serialize_by_alias=True,
        json_schema_extra={"patternProperties": {"^_": {}}},
    )


class AppInfo(MapModel):
    app_name: str | None
    package_name: str | None
    tech_stack: str
    description: str | None
    source: str


class TextLocator(MapModel):
    type: Literal["text"]
    value: Name = Field(description="Screen copy, verbatim.")


class BoundsLocator(MapModel):
    type: Literal["bounds"]
    value: str = Field(pattern=r"^\[-?\d+,-?\d+\]\[-?\d+,-?\d+\]$")


class UiElement(MapModel):
    element_id: Name = Field(description="Unique in its page.")
    element_name: Name = Field(description="Its words, or `icon@x,y` where it has none.")
    element_type: Literal["Clickable", "TextInput", "Image"]
    locator: TextLocator | BoundsLocator = Field(discriminator="type")
    bounds: tuple[int, int, int, int] = Field(description="Left, top, right and bottom.")
    source: ElementSource
    observed: Effect | None = Field(None, alias="_observed_effect", description="What a tap on it was seen to do.")
    stopped: list[str] = Field([], alias="_stopped_writes", description="What its tap sent beside opening a page.")

    options: list[str] = Field([], alias="_options", description="On the web, the choices that it offers.")


class UiPage(MapModel):
    page_id: Name
    page_name: Name = Field(description="Its folder in the dump.")
    page_name_cn: str | None = Field(description="Its name, in whatever language; the first of `repr_text`.")
    component_type: Literal["Screen"]
    component_name: str | None
    description: str | None
    repr_text: list[str]
    elements: list[UiElement]
    bfs_page_id: str = Field(alias="_bfs_page_id")
    display_texts_ref: str = Field(alias="_display_texts_ref")
    duplicates: list[str] = Field(default_factory=list, alias="_duplicates", description="Folders merged into it.")


class TriggerEvent(MapModel):
    event_id: Name
    event_type: Literal["CLICK", "LONG_CLICK", "DEEP_LINK"]
    target_element_id: str | None = Field(description="An element of the source page; null where that is null.")
    description: str


class UiFlow(MapModel):
    flow_id: Name
    source_page_id: str | None = Field(description="Null where the parent is not in the dump, or a link opened it.")
    trigger_event: TriggerEvent
    target_page_id: Name
    transition_type: str | None = None
    wait_time_ms: int | None = None
    source: FlowSource
    inputs: list[str] = Field(default_factory=list, alias="_inputs", description="The --input labels typed first.")
    deep_link: str | None = Field(None, alias="_deep_link")
    any_item: bool = Field(False, alias="_any_item", description="Every row of the element's list leads there.")
    outdated: bool = Field(False, alias="_outdated", description="Later, say once signed in, it led elsewhere.")


class UiGap(MapModel):
    type: Literal["element", "page", "flow"]
    location: Name = Field(description="A page's short id; for a flow, its target's.")
    reason: str


class PartialCrawl(MapModel):
    """Why a map may lack pages and flows of the app."""

    ended_by: str = Field(description="As `terminated_by` in `crawl_stats.json`; empty if the crawl has not ended.")
    untried: int | None = Field(description="How many controls were still waiting to be tried, where that is known.")
    reason: str


class UiElements(MapModel):
    format_version: int = Field(UI_ELEMENTS_VERSION, alias="_format_version")
    app_info: AppInfo
    pages: list[UiPage]
    flows: list[UiFlow]
    gaps: list[UiGap]
    extraction_note: str
    partial: PartialCrawl | None = Field(None, alias="_partial", description="Only if the crawl was not complete.")
