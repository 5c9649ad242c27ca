"""`page.parsed.json`: one page folder's controls, with their full selectors, and its display texts."""

from pydantic import BaseModel, ConfigDict, Field

from schemas.journal import ControlKind
from schemas.selector import Selector

PARSED_FILE = "page.parsed.json"
PARSED_VERSION = 1


class ParsedModel(BaseModel):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)


class ParsedElement(ParsedModel):
    element_id: str = Field(description="On a canonical page, its id in `ui_elements.json`.")
    cls: str = Field(alias="class")
    text: str = Field(description="The words that a person would call it by; empty for a bare icon.")
    resource_id: str = Field(alias="resource-id")
    content_desc: str = Field(alias="content-desc")
    bounds: str
    center: tuple[int, int]
    long_clickable: bool = Field(alias="long-clickable")
    scroll_index: int
    kind: ControlKind
    view: str = Field(description="The tree that shows it, from the dump's root; empty where none was saved.")
    selector: Selector


class DisplayText(ParsedModel):
    text: str
    bounds: str


class ParsedPage(ParsedModel):
    format_version: int = Field(PARSED_VERSION, alias="_format_version")
    page_id: str = Field(description="The folder's name.")
    activity: str | None
    duplicate_of: str | None = Field(description="The canonical page's folder.")
    clickable_elements: list[ParsedElement]
    display_texts: list[DisplayText]
    display_text_count: int
