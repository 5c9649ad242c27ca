"""What the recorder's page can ask of its server."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from schemas.scenario import Direction

Share = Annotated[float, Field(ge=0, le=1)]  # of the screen's width or height


class PageRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    confirmed: bool = False  # the person has been warned that it commits


class ScreenPoint(BaseModel):
    x: Share
    y: Share


class Spot(ScreenPoint):
    """A place on the screen as the page showed it, which may be a moment behind the app."""

    frame: str
    element: int | None = Field(default=None, ge=0)


class PlainRequest(PageRequest):
    action: Literal["look", "back", "enter", "launch", "clear"]


class PressRequest(PageRequest):
    action: Literal["tap", "long_press"]
    spot: Spot


class TextRequest(PageRequest):
    action: Literal["type", "choose"]
    spot: Spot
    text: str


class ScrollRequest(PageRequest):
    action: Literal["scroll"]
    direction: Direction
    spot: Spot | None = None


class SwipeRequest(PageRequest):
    action: Literal["swipe"]
    spot: Spot
    to: ScreenPoint


class CheckRequest(PageRequest):
    action: Literal["check"]
    spot: Spot
    check: int = Field(ge=0)  # among those that the element offers


class WordsRequest(PageRequest):
    action: Literal["check_words"]
    type: Literal["visible", "notVisible", "toast"]
    text: str = Field(min_length=1)


class GoToRequest(PageRequest):
    action: Literal["go_to"]
    page: str


class CaptureRequest(PageRequest):
    action: Literal["capture"]
    text: str = ""


class EditRequest(PageRequest):
    action: Literal["remove", "exact"]
    step: int
    exact: bool = True


class SaveRequest(PageRequest):
    action: Literal["save"]
    name: str
    file: str
    replay: bool = True


Gesture = PressRequest | TextRequest | ScrollRequest | SwipeRequest | CheckRequest | WordsRequest
AnyRequest = PlainRequest | Gesture | GoToRequest | CaptureRequest | EditRequest | SaveRequest


class Envelope(BaseModel):
    request: Annotated[AnyRequest, Field(discriminator="action")]
    picture: str = ""  # the key of the screenshot that the page has already
