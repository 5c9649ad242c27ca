"""The one writer of a crawl. Each event goes to disk and into the page graph together, whichever phone saw it."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, Literal, cast

from crawler.model.folder import DumpFolder
from crawler.model.graph import PageGraph
from crawler.model.meta import page_meta, screenshot_of
from crawler.model.page import CrawledPage
from device.protocol import Device, Foreground
from navigation.snapshot import Snapshot
from schemas import journal
from schemas.dump import META_FILE, VIEW_FILE
from schemas.files import safe_name
from viewtree.platforms.known import location_of
from viewtree.safety.interruptions import Interruption
from viewtree.screen.same_control import refs_of
from viewtree.screen.screen import Screen

Entry = Literal["launch", "link", "manual", "move"]
Cause = Literal["scroll", "sideways", "variant"]
Review = Callable[[CrawledPage, str, Screen], list[journal.Event]]  # the skips that one of a page's trees calls for


class Journal:
    """Appends events to the dump and applies them to the graph, and holds the crawl's only lock.

    A phone's thread runs inside `turn`, and gives the lock up only while it waits for its device. So no other code
    locks anything, but the graph may have changed after any call to a device.
    """

    def __init__(self, folder: DumpFolder, graph: PageGraph, review: Review) -> None:
        self.events: list[journal.Event] = []
        self._folder, self._graph, self._review = folder, graph, review
        self._lock = threading.Condition(threading.Lock())

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._lock:
            yield

    @contextmanager
    def others_turn(self) -> Iterator[None]:
        """Let the other phones go on during a wait that does not touch the graph."""
        self._lock.notify_all()
        self._lock.release()
        try:
            yield
        finally:
            self._lock.acquire()

    def await_others(self, seconds: float) -> None:
        """Wait until another phone has had a turn."""
        self._lock.wait(seconds)

    def taking_turns(self, device: Device) -> Device:
        """Return the device with each of its calls, and of its clock's, made in `others_turn`."""
        return cast(Device, _Unlocked(device, self))

    def replay(self, events: list[journal.Event], read: Callable[[str], Screen]) -> None:
        """Rebuild the graph from the events of earlier runs."""
        for event in events:
            view = f"{event.page}/{VIEW_FILE}" if isinstance(event, journal.PageFound) else ""
            view = event.view if isinstance(event, journal.ViewSaved | journal.Seen) else view
            self._graph.apply(event, read(view) if view else None)
        self.events = list(events)
        self._folder.drop_unfinished(set(self._graph.folders))

    def review_all(self, read: Callable[[str], Screen]) -> None:
        """Judge every control again, by today's rules, inputs and evidence."""
        for name, page in list(self._graph.folders.items()):
            for view in (f"{name}/{VIEW_FILE}", *(saved.view for saved in page.views)):
                self.record(*self._review(self._graph[name], view, read(view)))

    def record(self, *events: journal.Event, screen: Screen | None = None) -> None:
        if events:
            self._folder.append(*events)
        self.events += events
        for event in events:
            self._graph.apply(event, screen)

    def add_page(
        self,
        snapshot: Snapshot,
        front: Foreground,
        screenshot: bytes | None,
        entry: Entry,
        via: journal.Moved | None = None,
        link: str = "",
        description: str = "",
    ) -> CrawledPage:
        """Save a new page. `via` is the move that opened it, with no target yet."""
        prefix = "manual" if entry == "manual" else "page"
        number = sum(name.startswith(prefix) for name in self._graph.folders) + 1
        found = journal.PageFound(
            page="_".join(
                filter(None, (prefix, f"{number:04}", safe_name(location_of(front.activity).short_name, 40)))
            ),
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
            self._graph.apply(event, snapshot.screen)
        # The files are whole before the journal names them.
        page, view = self._graph[found.page], f"{found.page}/{VIEW_FILE}"
        self._folder.write(view, snapshot.xml)
        self._write_meta(page)
        self._folder.append(*events)
        self.events += events
        self._folder.write_screenshot(screenshot_of(view), screenshot)
        self.record(*self._review(page, view, snapshot.screen))
        return page

    def add_view(
        self, page: CrawledPage, snapshot: Snapshot, screenshot: bytes | None, cause: Cause, scroll_index: int = 0
    ) -> None:
        """Save another tree of a page, with the controls that it adds."""
        page = self._graph[page.name]
        number = len(page.views_of(cause)) + 1
        names = {"scroll": f"view_scroll_{number}.xml", "sideways": f"view_side_{number}.xml"}
        view = f"{page.name}/{names.get(cause, f'variant_{number:03}/{VIEW_FILE}')}"
        self._folder.write(view, snapshot.xml)
        self._folder.write_screenshot(screenshot_of(view), screenshot)
        saved = journal.ViewSaved(page=page.name, view=view, cause=cause, scroll_index=scroll_index)
        self.record(saved, screen=snapshot.screen)
        self._write_meta(page)
        self.record(*self._review(page, view, snapshot.screen))

    def add_seen(self, page: CrawledPage, snapshot: Snapshot) -> None:
        """Save a tree that only shows how else the page can look."""
        view = f"{page.name}/seen_{len(self._graph.history.seen[page.name]) + 1}.xml"
        self._folder.write(view, snapshot.xml)
        self.record(journal.Seen(page=page.name, view=view), screen=snapshot.screen)

    def add_interruption(self, interruption: Interruption, snapshot: Snapshot, at_launch: bool) -> None:
        """Save a dialog that was dismissed by one of its controls. Each is saved once, however often it comes."""
        control, known, kind = interruption.control, self._graph.history.interruptions, interruption.kind
        title = interruption.title if kind != "advert" else ""
        if control is None or any((seen.kind, seen.title) == (kind, title) for seen in known):
            return
        view = f"interruptions/{len(known) + 1:03}/{VIEW_FILE}"
        self._folder.write(view, snapshot.xml)
        ref = refs_of([control], view)[0]
        self.record(journal.Interrupted(kind=kind, title=title, control=ref, view=view, at_launch=at_launch))

    def _write_meta(self, page: CrawledPage) -> None:
        meta = json.dumps(page_meta(self._graph, page), ensure_ascii=False, indent=2)
        self._folder.write(f"{page.name}/{META_FILE}", meta)


class _Unlocked:
    def __init__(self, target: object, turns: Journal) -> None:
        self._target, self._turns = target, turns

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._target, name)
        if name == "clock":
            return _Unlocked(value, self._turns)
        if not callable(value) or name == "now":
            return value

        def call(*arguments: object) -> object:
            with self._turns.others_turn():
                return value(*arguments)

        return call
