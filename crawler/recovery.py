"""Gets one phone back into the app: past prompts and pop-ups, out of other apps, and up again after a crash."""

import re
from functools import partial

from crawler.logbook import Logbook
from crawler.lookout import Lookout
from crawler.page import Page
from crawler.trail import Trail
from device.protocol import Crash
from navigation.interruptions import clear_launch, clear_system_dialogs, dismiss, wait_for_owner
from navigation.session import DeviceSession
from navigation.snapshot import Snapshot
from schemas.errors import DeviceError
from schemas.journal import ControlRef, Crashed, Gesture
from viewtree.safety.interruptions import Interruption, find_interruption

_HOME_SCREEN = re.compile(r"launcher|\.home$")
_LAUNCH_TRIES = 3
_BACKS_FROM_OUTSIDE = 3


class Recovery:
    def __init__(self, session: DeviceSession, book: Logbook, trail: Trail, lookout: Lookout) -> None:
        self.session, self.book, self.trail, self.lookout = session, book, trail, lookout
        self._failure: Crash | None = None  # what the system's own dialog said

    def launch(self) -> Page:
        """Restarts the app and returns the page that it opens on."""
        session, last_words = self.session, ""
        for _ in range(_LAUNCH_TRIES):
            session.launch()
            if not self._clear_launch().in_app and wait_for_owner(session):
                self._clear_launch()
            if session.snapshot.in_app:
                page = self.lookout.identify() or self._first_page()
                self.trail.reset(page)
                self.trail.after_launch = page.name
                return page
            if crashes := self.report_crashes(True, None):
                last_words = f" It crashed: {crashes[0].summary}."
        raise DeviceError(
            f"{session.device.package} did not come to the front in {_LAUNCH_TRIES} launches.{last_words}",
            "Open it by hand to see why; if it is only slow, raise waits.load in the config file.",
        )

    def _clear_launch(self) -> Snapshot:
        return clear_launch(self.session, partial(self._noticed, True))

    def _first_page(self) -> Page:
        """An unknown screen may be a splash with no sign of being one, so it is given time to move on."""
        session = self.session
        for _ in range(_LAUNCH_TRIES):
            before = session.snapshot.screen
            few_controls = len(before.controls) < 3
            patience = session.waits.settle + session.waits.react if few_controls else session.waits.react
            if not session.await_change(patience).changed:
                break
            self._clear_launch()
            if not session.snapshot.in_app:
                raise DeviceError(
                    f"{session.device.package} closed just after it started.", "Open it by hand to see why."
                )
        return self.lookout.enter("launch")

    def clear_system(self) -> Snapshot:
        return clear_system_dialogs(self.session, partial(self._noticed, False))

    def report_crashes(
        self, suspected: bool, page: Page | None, control: ControlRef | None = None, gesture: Gesture = "tap"
    ) -> list[Crash]:
        """Our own restarts leave nothing in the crash log and raise no dialog, so they never count."""
        failure, self._failure = self._failure, None
        crashes = self.session.watcher.read(lambda: self.session.device.take_crashes(suspected or failure is not None))
        crashes = crashes or ([failure] if failure else [])
        for crash in crashes:
            summary, stack = self.session.secrets.mask(crash.summary), self.session.secrets.mask(crash.stack)
            event = Crashed(
                page=page.name if page else "", control=control, gesture=gesture, summary=summary, stack=stack
            )
            with self.book.lock:
                like = [(seen.page, seen.control) for seen in self.book.atlas.crashes if seen.summary == summary]
                # With no control to its name, it adds nothing to a report that has one.
                if not like or (control and (event.page, control) not in like):
                    self.book.record(event)
        return crashes

    def dismiss_popup(self, asked_for: bool) -> bool:
        """Closes a dialog or an advert that is no page. After a tap, that is only one that looks uninvited."""
        snapshot = self.session.snapshot
        if not snapshot.in_app or self.lookout.remembered():
            return False
        met = [seen.title for seen in self.book.atlas.interruptions]
        popup = find_interruption(snapshot.screen, self.session.guard, "input" if asked_for else "lost", met)
        return popup is not None and dismiss(self.session, popup, partial(self._noticed, False)).changed

    def find_feet(self, expected: Page | None) -> Page:
        """Whatever is in front, ends on a known page: by dismissing, by Back, and last by a restart."""
        session = self.session
        for _ in range(_BACKS_FROM_OUTSIDE + 2):
            snapshot = self.clear_system()
            if not snapshot.in_app and wait_for_owner(session):
                continue
            if page := self.lookout.identify(expected):
                self.trail.came_back(page)
                return page
            if not snapshot.in_app and (_HOME_SCREEN.search(snapshot.screen.front_package) or not self.trail.stack):
                break
            if not self.dismiss_popup(asked_for=False) and not session.back().changed:
                break
        self.report_crashes(not session.snapshot.in_app, self.trail.here)
        return self.launch()

    def _noticed(self, at_launch: bool, interruption: Interruption, snapshot: Snapshot) -> None:
        if interruption.kind == "crash":
            self._failure = Crash(interruption.title or "The system said that the app stopped", "")
        elif interruption.kind == "anr":
            ours = (
                self.session.device.package in self.session.foreground().focus_line
            )  # it can be the system that hangs
            self._failure = Crash(f"Not responding: {interruption.title}", "") if ours else self._failure
        else:
            self.book.add_interruption(interruption, snapshot, at_launch)
