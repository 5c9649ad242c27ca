"""Where a screen is in its app: an activity on Android, an address on the web."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import ClassVar

from viewtree.text.urls import ANY_ID, masked_route
from viewtree.text.words import has_letters, id_words


@dataclass(frozen=True)
class PageLocation:
    """A place in an app. Two locations are equal if they share a template, as the pages of two items do.

    `viewtree.platforms.known.location_of` makes one from what a driver reports. This base class is the place of a
    screen of which nothing is known.
    """

    template: str = ""  # its name with ids masked, such as `/issue{id}`
    way_back: str = field(default="", compare=False)  # a link that reopens it; empty where only taps lead there

    # True where each page has an address of its own, which links name and which costs nothing to read.
    is_address: ClassVar[bool] = False

    def __bool__(self) -> bool:
        return bool(self.template)

    @property
    def parts(self) -> tuple[str, ...]:
        """The steps of an address, any of which may be an item's name. Other locations have none."""
        return ()

    @property
    def names_an_item(self) -> bool:
        """True if the location has an id in it, so that its page shows one item of data."""
        return ANY_ID in self.template

    @property
    def short_name(self) -> str:
        """The name for a folder or a table."""
        return self.template

    @property
    def in_words(self) -> str:
        """The location as a page's name. Empty if it says nothing to a person."""
        return ""

    def without(self, is_item: Callable[[str], bool]) -> "PageLocation":
        """Return the location less those of its `parts` that name an item."""
        return self


UNKNOWN = PageLocation()


class AndroidActivity(PageLocation):
    """An activity's full class name. Many screens can share one."""

    @property
    def short_name(self) -> str:
        return self.template.rpartition(".")[2]

    @property
    def in_words(self) -> str:
        """For `ImageViewerActivity`, "Image viewer"."""
        words = id_words(self.short_name.removesuffix("Activity"))
        return words.capitalize() if len(words) > 2 else ""  # an obfuscated class has a letter or two


class WebAddress(PageLocation):
    """A URL's path, with the route after the `#` if the app keeps one there."""

    is_address = True

    @classmethod
    def of(cls, route: str, way_back: str = "") -> "WebAddress":
        return cls(masked_route(route), way_back)

    @property
    def parts(self) -> tuple[str, ...]:
        return tuple(self.template.rstrip("/").split("/"))

    def without(self, is_item: Callable[[str], bool]) -> "WebAddress":
        return WebAddress("/".join(step for step in self.parts if not is_item(step)))

    @property
    def in_words(self) -> str:
        """For `/user/login`, "User login"; for `/issue5`, "Issue"."""
        steps = [step.replace(ANY_ID, "") for step in self.parts]
        return id_words(" ".join([step for step in steps if has_letters(step)][-2:])).capitalize()
