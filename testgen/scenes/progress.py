"""How far one reading of a scene has got."""

from dataclasses import dataclass, field, replace

from converter import Element
from testgen.plan import Journey
from testgen.routes.ways import Position


@dataclass(frozen=True)
class Created:
    """The record that a scene has made."""

    name: str
    home: str  # the page that lists it
    journey: Journey


@dataclass(frozen=True)
class SceneProgress:
    at: Position = field(default_factory=Position)
    has_acted: bool = False  # until the scene says where it is, its names are looked for on every page
    was_launched: bool = False  # the scene itself has started the app
    is_checked: bool = False  # a result has been checked since the last action
    page_checked: bool = False  # so has the page itself
    opened_item: bool = False  # a row of data opened this page
    typed: frozenset[Element] = frozenset()  # fields of this page
    texts: tuple[str, ...] = ()  # all that the scene has typed
    flipped: tuple[tuple[str, Element], ...] = ()  # switches, each with its page
    commits: tuple[str, ...] = ()
    givens: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()  # what the scene says must not show
    unmet: tuple[str, ...] = ()  # results that the map does not bear out
    created: Created | None = None
    pages: frozenset[str] = frozenset()  # those that the scene has named or checked
    left_app: str = ""  # the control that led to another app

    @property
    def state(self) -> tuple[object, ...]:
        """Equal for readings that the rest of the scene cannot tell apart."""
        return self.at.page, self.at.account, self.at.unsure, self.typed, self.left_app

    def moved(self, at: Position) -> "SceneProgress":
        """Return the progress after an action that ends at this position."""
        moved = replace(self, at=at, has_acted=True, is_checked=False, page_checked=False, pages=self.pages | {at.page})
        return moved if at.page == self.at.page else replace(moved, opened_item=False, typed=frozenset())
