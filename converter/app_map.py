"""The map of an app, in memory."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from converter.model import Attempt, Dialog, Flow, MapCrash, Omission, Page
from converter.trees import read_screen
from schemas.config import Rule
from schemas.dump import CrawlStats
from schemas.journal import EntryFailed
from schemas.records import RecordKind
from schemas.ui_elements import PartialCrawl, UiGap
from viewtree.identity.index import PageIndex
from viewtree.screen.screen import Screen
from viewtree.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from converter.routes import Routes


@dataclass(frozen=True, eq=False)
class AppMap:
    """All that a dump says of an app: its pages, the flows between them, and what the crawl left out."""

    dump: Path
    package: str  # on the web, the origin
    pages: dict[str, Page]  # canonical ones only, in the dump's order
    flows: tuple[Flow, ...]
    starts: tuple[str, ...]  # what a launch has opened; the first is where a fresh install does
    index: PageIndex  # keyed by short id
    gaps: tuple[UiGap, ...]
    vocabulary: Vocabulary  # the built-in words, those given to `load`, and those that the crawl was given
    platform: str = "android"
    url: str = ""
    app_version: str = ""
    has_resource_ids: bool = True
    attempts: tuple[Attempt, ...] = ()
    omissions: tuple[Omission, ...] = ()
    crashes: tuple[MapCrash, ...] = ()
    dialogs: tuple[Dialog, ...] = ()
    complete: bool = False
    ended_by: str = ""  # empty where the crawl was killed, or did not say
    partial: PartialCrawl | None = None  # None if the crawl was complete, or the dump does not say
    avoid: tuple[Rule, ...] = ()  # the --avoid rules in force, which a generated test must respect too
    stats: CrawlStats | None = None  # None if `crawl_stats.json` is missing, damaged, or stale after a kill
    failed_entries: tuple[EntryFailed, ...] = ()  # links and activities that could not be opened
    journaled: bool = False  # every move was recorded, not only each page's first
    signed_in_start: str = ""  # what a launch opens once signed in, if the crawl saw that
    signed_out_pages: frozenset[str] = frozenset()  # those that were first seen before the sign-in
    setup: Path | None = None  # the scenario that signed the crawl in
    record_kinds: tuple[RecordKind, ...] = ()  # with the map's ids for their pages
    records_left: tuple[str, ...] = ()  # the marks of the records that the crawl made and could not remove
    typed_words: frozenset[str] = frozenset()  # given with --input, and then seen on a page
    packaged_lines: frozenset[str] = frozenset()  # seen on a page, and among the strings of the app's package
    tapped_views: frozenset[str] = frozenset()  # the trees that show what a tap did to its own page

    @property
    def dead(self) -> list[Attempt]:
        """Controls that did nothing."""
        return [attempt for attempt in self.attempts if attempt.outcome == "nothing"]

    @property
    def launch_dialogs(self) -> list[Dialog]:
        return [dialog for dialog in self.dialogs if dialog.at_launch]

    def page(self, name: str) -> Page | None:
        """The canonical page for a short id or a folder, its own or a duplicate's."""
        return self._by_name.get(name)

    @cached_property
    def _by_name(self) -> dict[str, Page]:
        pages = self.pages.values()
        return {name: page for page in pages for part in (page, *page.duplicates) for name in (part.id, part.folder)}

    @cached_property
    def routes(self) -> "Routes":
        """The flows as a networkx graph, and the shortest ways over it."""
        from converter.routes import Routes  # networkx is slow to import, and `convert` needs no routes

        return Routes(self.pages, self.flows, self.starts)

    def path_to(self, page: str) -> tuple[Flow, ...] | None:
        """A shortest way from a launch, or failing that from a deep link. None where there is neither."""
        return self.routes.path_to(page)

    def screen(self, view: str) -> Screen:
        """Reads one of the saved trees again. Raises `InputError`."""
        return read_screen(self.dump, view, self.package, self.vocabulary)
