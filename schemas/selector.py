"""Descriptions of a control: by several fields that are tried in order, or as any row of a list."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

MAX_INNER_TEXT = 200
FIELDS = (
    "id",
    "ariaLabel",
    "dataTestId",
    "dataAttributes",
    "cssSelector",
    "xPath",
    "labelText",
    "innerText",
    "placeholder",
    "name",
    "rect",
)

Text = Annotated[str, Field(min_length=1)]


class Description(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)


class Rect(Description):
    x: int | float
    y: int | float
    width: int | float = Field(ge=0)
    height: int | float = Field(ge=0)


class Selector(Description):
    """The first eleven fields are in order of priority; the next six filter."""

    id: Text | None = None
    ariaLabel: Text | None = None
    dataTestId: Text | None = None
    dataAttributes: dict[str, str] | None = None
    cssSelector: Text | None = None
    xPath: Text | None = None
    labelText: Text | None = None
    innerText: Text | None = Field(default=None, max_length=MAX_INNER_TEXT)
    placeholder: Text | None = None
    name: Text | None = None
    rect: Rect | None = None
    tagName: Text | None = None
    role: Text | None = None
    inputType: Text | None = None
    landmark: Text | None = Field(default=None, description="The ARIA landmark that it is in, such as `navigation`.")
    within: Text | None = Field(default=None, description="The id of something round it, or its form's address.")
    row: Text | None = Field(default=None, description="Words of the row or the card that it is in.")
    neighbours: tuple[str, ...] | None = Field(
        default=None,
        description="The words of the controls beside it, and of those that read like it. No heal lands on them.",
    )

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.tagName or self.role or self.inputType or any(getattr(self, name) for name in FIELDS)):
            raise ValueError("a selector needs at least one field, such as id or innerText")
        return self

    @property
    def names_surroundings(self) -> bool:
        return bool(self.landmark or self.within or self.row)

    @property
    def words(self) -> tuple[str, ...]:
        """What it says that the control reads."""
        return tuple(filter(None, (self.innerText, self.ariaLabel, self.labelText, self.placeholder)))


class ItemShape(Description):
    """What the rows of one list have in common, whatever they say today."""

    id: Text | None = Field(default=None, description="The id that each row has.")
    route: Text | None = Field(default=None, description="On the web: the path that each row links to, ids masked.")
    group: Text | None = Field(default=None, description="On the web: a hash of where the rows stand in the markup.")
    childIds: tuple[str, ...] | None = Field(default=None, description="For rows with no id: the ids inside one.")
    tagName: Text | None = None
    width: int | None = Field(default=None, gt=0)
    height: int | None = Field(default=None, gt=0)
    example: str | None = Field(default=None, description="A row's words. It is preferred while it is on the screen.")
    notText: tuple[str, ...] | None = Field(default=None, description="Menu rows nearby, which are never taken.")

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.id or self.route or self.childIds or self.height or self.tagName):
            raise ValueError("anyItem needs an id, a route, childIds, a tagName or a height")
        return self


class ItemSelector(Description):
    """Any whole, harmless row of a list of data."""

    anyItem: ItemShape
