"""How far one reading of a scene has got."""

from dataclasses import dataclass, field, replace

from converter import Element
from testgen.routes.ways import Position, ShowsPage, ShowsParts


@dataclass(frozen=True)
class SceneProgress:
    at: Position = field(default_factory=Position)
    has_acted: bool = False  # until the scene says where it is, its names are looked for on every page
    launched: bool = False  # the scene itself has started the app
    is_checked: bool = False  # a result has been checked since the last action
    page_checked: bool = False  # so has the page itself
    opened_item: str | None = None  # the words of the row of data that opened this page; empty for any row
    typed: frozenset[Element] = frozenset()  # fields of this page
    flipped: tuple[Element, ...] = ()  # switches
    commits: tuple[str, ...] = ()
    givens: tuple[str, ...] = ()
    pages: frozenset[str] = frozenset()  # those that the scene has named or checked
    left_app: str = ""  # the control that led to another app

    @property
    def state(self) -> tuple[object, ...]:
        """Equal for readings that the rest of the scene cannot tell apart."""
        return self.at.page, self.at.account, self.at.unsure, self.typed, self.left_app

    @property
    def has_checks(self) -> bool:
        return any(isinstance(step, ShowsPage | ShowsParts) for step in self.at.steps)

    def moved(self, at: Position) -> "SceneProgress":
        """Return the progress after an action that ends at this position."""
        stays = at.page == self.at.page
        return replace(
            self,
            at=at,
            has_acted=True,
            is_checked=False,
            page_checked=False,
            opened_item=self.opened_item if stays else None,
            typed=self.typed if stays else frozenset(),
            pages=self.pages | {at.page},
        )
