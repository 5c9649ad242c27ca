"""The one writer of a crawl. Each event goes to disk and into the atlas together, whichever phone saw it."""

import json
import threading
from datetime import datetime
from typing import Literal, TypeVar

from crawler.atlas import Atlas
from crawler.folder import DumpFolder
from crawler.guard import CrawlGuard
from crawler.meta import page_meta, screenshot_of
from crawler.page import Page
from device.protocol import Foreground
from navigation.snapshot import Snapshot
from schemas import journal
from schemas.dump import META_FILE, VIEW_FILE
from schemas.files import safe_name
from viewtree.safety.interruptions import Interruption
from viewtree.safety.policy import Place
from viewtree.screen.same_control import refs_of
from viewtree.screen.screen import Screen

E = TypeVar("E", bound=journal.Record)
Entry = Literal["launch", "link", "manual", "move"]
Cause = Literal["scroll", "sideways", "variant"]


class Logbook:
    """Hold `lock` while reading the atlas; the methods here take it themselves."""

    def __init__(self, folder: DumpFolder, guard: CrawlGuard) -> None:
        self.folder, self.guard = folder, guard
        self.atlas = Atlas()
        self.lock = threading.RLock()
        self.events: list[journal.Event] = []
        self._run_start = 0

    def this_run(self, kind: type[E]) -> list[E]:
        return [event for event in self.events[self._run_start :] if isinstance(event, kind)]

    def replay(self, events: list[journal.Event], now: journal.Started) -> None:
        """Rebuilds the atlas, then judges each control by today's rules and inputs."""
        screens = []
        for event in events:
            screen = None
            if isinstance(event, journal.PageFound | journal.ViewSaved):
                view = event.view if isinstance(event, journal.ViewSaved) else f"{event.page}/{VIEW_FILE}"
                screen = self.folder.read_screen(view, now.package)
                screens.append((event.page, view, screen))
            self.atlas.apply(event, screen)
        self.events, self._run_start = list(events), len(events)
        self.record(now)
        self.folder.drop_unfinished(set(self.atlas.pages))
        for name, view, screen in screens:
            self._triage(self.atlas[name], view, screen)

    def record(self, event: journal.Event, screen: Screen | None = None) -> None:
        with self.lock:
            self.folder.append(event)
            self.events.append(event)
            self.atlas.apply(event, screen)

    def add_page(
        self,
        snapshot: Snapshot,
        front: Foreground,
        screenshot: bytes | None,
        entry: Entry,
        via: journal.Moved | None = None,
        link: str = "",
        description: str = "",
    ) -> Page:
        """`via` is the move that opened it, with no target yet. The files are whole before the journal names them."""
        with self.lock:
            prefix = "manual" if entry == "manual" else "page"
            number = sum(name.startswith(prefix) for name in self.atlas.pages) + 1
            simple = safe_name(front.activity.rpartition(".")[2] if "/" not in front.activity else front.activity, 40)
            found = journal.PageFound(
                page="_".join(filter(None, (prefix, f"{number:04}", simple))),
                entry=entry,
                link=link,
                description=description,
                activity=front.activity,
                address=front.address,
                resumed_line=front.resumed_line,
                focus_line=front.focus_line,
                timestamp=datetime.now().isoformat(timespec="seconds"),
                restless=snapshot.restless,
            )
            events: list[journal.Event] = [found]
            if via:
                events.append(via.model_copy(update={"outcome": "page", "target": found.page}))
            for event in events:
                self.atlas.apply(event, snapshot.screen)
            page, view = self.atlas[found.page], f"{found.page}/{VIEW_FILE}"
            self.folder.write(view, snapshot.xml)
            self.write_meta(page)
            self.folder.append(*events)
            self.events += events
            self.folder.write_screenshot(screenshot_of(view), screenshot)
            self._triage(page, view, snapshot.screen)
            return page

    def add_view(
        self, page: Page, snapshot: Snapshot, screenshot: bytes | None, cause: Cause, scroll_index: int = 0
    ) -> None:
        with self.lock:
            number = len(page.views_of(cause)) + 1
            name = {
                "scroll": f"view_scroll_{number}.xml",
                "sideways": f"view_side_{number}.xml",
                "variant": f"variant_{number:03}/{VIEW_FILE}",
            }[cause]
            view = f"{page.name}/{name}"
            self.folder.write(view, snapshot.xml)
            self.folder.write_screenshot(screenshot_of(view), screenshot)
            self.record(
                journal.ViewSaved(page=page.name, view=view, cause=cause, scroll_index=scroll_index), snapshot.screen
            )
            self.write_meta(page)
            self._triage(page, view, snapshot.screen)

    def add_interruption(self, interruption: Interruption, snapshot: Snapshot, at_launch: bool) -> None:
        """Each is saved once, however often it comes."""
        with self.lock:
            control, known = interruption.control, self.atlas.interruptions
            title = interruption.title if interruption.kind != "advert" else ""
            if control is None or any((seen.kind, seen.title) == (interruption.kind, title) for seen in known):
                return
            view = f"interruptions/{len(known) + 1:03}/{VIEW_FILE}"
            self.folder.write(view, snapshot.xml)
            ref = refs_of([control], view)[0]
            self.record(
                journal.Interrupted(kind=interruption.kind, title=title, control=ref, view=view, at_launch=at_launch)
            )

    def write_meta(self, page: Page) -> None:
        self.folder.write(
            f"{page.name}/{META_FILE}", json.dumps(page_meta(self.atlas, page), ensure_ascii=False, indent=2)
        )

    def place(self, page: Page, screen: Screen) -> tuple[Screen, Place]:
        return screen, Place(page.found.activity, page.via.control.label if page.via else "")

    def _triage(self, page: Page, view: str, screen: Screen) -> None:
        """Sets aside what will not be tapped, so that a page of nothing else needs no visit."""
        for spot, control in page.locate(screen).items():
            if spot.ref.view != view:
                continue
            objection = self.guard.objection(control, self.place(page, screen)) or self.guard.missing_input(
                control, screen
            )
            if objection is None:
                if spot.skip:
                    self.record(journal.Reopened(page=page.name, control=spot.ref))
            elif spot.skip is None and (not spot.moves or objection.gap == "avoided"):
                self.record(
                    journal.Skipped(page=page.name, control=spot.ref, gap=objection.gap, reason=objection.reason)
                )
