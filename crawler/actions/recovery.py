"""Gets one phone back into the app: past prompts and pop-ups, out of other apps, and up again after a crash."""

from functools import partial
from http import HTTPStatus

from crawler.actions.recognizer import PageRecognizer
from crawler.model.graph import PageGraph
from crawler.model.journal import Journal
from crawler.model.page import CrawledPage
from crawler.planning.refusals import status_in_words
from crawler.planning.router import Router
from device.protocol import Crash
from navigation.interruptions import clear_launch, clear_system_dialogs, dismiss, wait_for_owner
from navigation.session import DeviceSession
from navigation.snapshot import Snapshot
from schemas.errors import DeviceError
from schemas.journal import ControlRef, Crashed, Gesture, Launched
from viewtree.platforms.android import is_home_screen
from viewtree.safety.interruptions import Interruption, Moment, find_interruption
from viewtree.screen.forms import is_sign_in

_LAUNCH_TRIES = 3
_MAX_BACKS = 5


class Recovery:
    """Ends on a known page from wherever the phone is, and records the crashes and interruptions on the way."""

    def __init__(
        self, session: DeviceSession, journal: Journal, graph: PageGraph, router: Router, recognizer: PageRecognizer
    ) -> None:
        self._session, self._journal, self._history = session, journal, graph.history
        self._graph, self._router, self._recognizer = graph, router, recognizer
        self._signed_in_here = False  # on this device, in this run
        self._failure: Crash | None = None  # what the system's own dialog said

    def launch(self) -> CrawledPage:
        """Restart the app, and return the page that it opens on."""
        session, cause = self._session, ""
        for _ in range(_LAUNCH_TRIES):
            session.launch()
            if not self.clear_launch().in_app and wait_for_owner(session):
                self.clear_launch()
            if session.snapshot.in_app:
                page = self._recognizer.identify() or self._first_page()
                self._router.reset(page, "launch")
                self._note_launch(page)
                return page
            crashes = self.report_crashes(True, None)
            cause = f" It crashed: {crashes[0].summary}." if crashes else cause
            if unreadable := session.snapshot.unreadable:
                cause = f" {unreadable}"
        raise DeviceError(
            f"{session.device.package} did not come to the front in {_LAUNCH_TRIES} launches.{cause}",
            "Open it by hand to see why; if it is only slow, raise waits.load in the config file.",
        )

    def launch_after_sign_in(self) -> None:
        """Learn where the app opens now that it is signed in, unless a launch has shown that already."""
        self._signed_in_here = True
        if self._graph.signed_in and not any(launch.signed_in for launch in self._history.launches):
            self.launch()

    def clear_launch(self, at_launch: bool = True) -> Snapshot:
        """Get past what stands before the page that was just loaded. A site's notice belongs to its own page."""
        snapshot = clear_launch(self._session, partial(self._note, at_launch))
        self._session.keep_stored()
        return snapshot

    def clear_system(self) -> Snapshot:
        return clear_system_dialogs(self._session, partial(self._note, False))

    def take_crashes(self, suspected: bool) -> list[Crash]:
        """Return the crashes since the last call. Our own restarts leave no log and no dialog, so they never count."""
        failure, self._failure = self._failure, None
        crashes = self._session.take_crashes(suspected or failure is not None)
        return crashes or ([failure] if failure else [])

    def report_crashes(
        self, suspected: bool, page: CrawledPage | None, control: ControlRef | None = None, gesture: Gesture = "tap"
    ) -> list[Crash]:
        """Record the crashes since the last call against this control, and return them."""
        crashes, name = self.take_crashes(suspected), page.name if page else ""
        for crash in crashes:
            like = [(seen.page, seen.control) for seen in self._history.crashes if seen.summary == crash.summary]
            # With no control to its name, it adds nothing to a report that has one.
            if not like or (control and (name, control) not in like):
                summary, stack = crash.summary, crash.stack
                self._journal.record(Crashed(page=name, control=control, gesture=gesture, summary=summary, stack=stack))
        return crashes

    def dismiss_popup(self, moment: Moment) -> Interruption | None:
        """Close a dialog, a tooltip or an advert that is no page, and return it."""
        session = self._session
        if session.snapshot.in_app and self._recognizer.remembered():
            return None
        met = [seen.title for seen in self._history.interruptions]
        popup = find_interruption(session.snapshot.screen, session.guard, moment, met)
        return popup if popup and dismiss(session, popup, partial(self._note, False)).changed else None

    def return_to_known_page(self, expected: CrawledPage | None) -> CrawledPage:
        """Whatever is in front, end on a known page: by dismissing it, by Back, and last by a restart."""
        session = self._session
        for _ in range(_MAX_BACKS):
            snapshot = self.clear_system()
            if not snapshot.in_app and wait_for_owner(session):
                continue
            if page := self._recognizer.identify(expected):
                self._router.came_back(page)
                return page
            if not snapshot.in_app and (is_home_screen(snapshot.screen.front_package) or self._router.here is None):
                break
            if not self.dismiss_popup("lost") and not session.back().changed:
                break
        self.report_crashes(not session.snapshot.in_app, self._router.here)
        return self.launch()

    def _first_page(self) -> CrawledPage:
        """An unknown screen may be a splash with no sign of being one, so it is given time to move on."""
        session, waits = self._session, self._session.waits
        for _ in range(_LAUNCH_TRIES):
            few_controls = len(session.snapshot.screen.controls) < 3
            if session.snapshot.final and not few_controls:
                break
            if not session.await_change(waits.settle + waits.react if few_controls else waits.react).changed:
                break
            if not self.clear_launch().in_app:
                raise DeviceError(
                    f"{session.device.package} closed just after it started.", "Open it by hand to see why."
                )
        self._check_not_refused()
        return self._recognizer.enter("launch")

    def _check_not_refused(self) -> None:
        """Raise if the server has refused the start page. One that offers a sign-in is the way into the app."""
        screen, status = self._session.snapshot.screen, self._recognizer.front().status
        offers = (screen.vocabulary["sign_in"].find(control.label) for control in screen.controls)
        needs_account = status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
        if not status or is_sign_in(screen) or (needs_account and any(offers)):
            return
        raise DeviceError(
            f"{self._session.device.package} answered the start URL with {status_in_words(status)}.",
            "Sign in by hand and give --storage-state, or give the sign-in page as --url."
            if needs_account
            else "Check the address; if the server has had too many requests, try again later.",
        )

    def _note_launch(self, page: CrawledPage) -> None:
        signed_in = self._graph.signed_in
        # Each browser starts signed out, whereas a phone keeps its session until that lapses.
        if signed_in and (is_sign_in(page.screen) or (page.location.is_address and not self._signed_in_here)):
            return
        launch = Launched(page=page.name, signed_in=signed_in)
        if launch not in self._history.launches[-1:]:
            self._journal.record(launch)

    def _note(self, at_launch: bool, interruption: Interruption, snapshot: Snapshot) -> None:
        if interruption.kind == "crash":
            self._failure = Crash(interruption.title or "The system said that the app stopped", "")
        elif interruption.kind != "anr":
            self._journal.add_interruption(interruption, snapshot, at_launch)
        elif self._session.device.package in self._session.foreground().focus_line:  # else it is the system that hangs
            self._failure = Crash(f"Not responding: {interruption.title}", "")
