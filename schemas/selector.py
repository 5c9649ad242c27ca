"""A description of one control, by several fields that are tried in order."""

from pydantic import BaseModel, ConfigDict, Field

MAX_INNER_TEXT = 200


class Rect(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    x: int | float
    y: int | float
    width: int | float = Field(ge=0)
    height: int | float = Field(ge=0)


class Selector(BaseModel):
    """The first eleven fields are in order of priority; the last three filter."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    id: str | None = None
    ariaLabel: str | None = None
    dataTestId: str | None = None
    dataAttributes: dict[str, str] | None = None
    cssSelector: str | None = None
    xPath: str | None = None
    labelText: str | None = None
    innerText: str | None = Field(default=None, max_length=MAX_INNER_TEXT)
    placeholder: str | None = None
    name: str | None = None
    rect: Rect | None = None
    tagName: str | None = None
    role: str | None = None
    inputType: str | None = None
