"""Starts that no tap makes: the user's deep links, and the links and activities that the app's package declares."""

import logging
from collections.abc import Iterable

from crawler.actions.navigator import Navigator
from crawler.actions.recovery import Recovery
from crawler.model.graph import PageGraph
from crawler.model.journal import Journal
from device.apk import Apk
from device.protocol import ACTIVITY_LINK
from navigation.session import DeviceSession
from schemas.errors import InputError
from schemas.journal import Entered, EntryFailed
from viewtree.platforms.known import location_of
from viewtree.safety.names import read_address

log = logging.getLogger(__name__)


def declared_entries(apk: Apk, graph: PageGraph, start_activities: bool) -> list[str]:
    """Return the app's own links that have no placeholder, then if asked its exported activities that no page has.

    A library's link is where a sign-in or a payment returns to, and no page of the app.
    """
    own = {activity.name for activity in (*apk.activities, *apk.aliases) if activity.own}
    links = [link.url for link in apk.links if not link.pattern and link.activity in own]
    reached = {page.found.activity for page in graph.folders.values()}
    startable = (
        a for a in apk.activities if a.exported and a.enabled and a.own and not a.permission and not a.launcher
    )
    starts = [
        ACTIVITY_LINK + activity.name for activity in startable if start_activities and activity.name not in reached
    ]
    tried = {*graph.links, *graph.history.failed_entries}
    return [entry for entry in dict.fromkeys([*links, *starts]) if entry not in tried]


class EntryOpener:
    """Opens links on one phone, and records the page that each shows or why it shows none."""

    def __init__(
        self, session: DeviceSession, journal: Journal, graph: PageGraph, recovery: Recovery, navigator: Navigator
    ) -> None:
        self._session, self._journal, self._graph = session, journal, graph
        self._recovery, self._navigator = recovery, navigator

    def open_given(self, links: Iterable[str]) -> None:
        """Open the links that the user gave. They are the user's own inputs, so the guard is not asked."""
        for link in links:
            if link not in self._graph.links and self._open(link):
                log.warning("The link %s opened no page of the app.", link)

    def open_declared(self, link: str) -> None:
        failure: EntryFailed | None
        # In `app://logout` the host is the action, and an activity's name ends in a word that says nothing.
        words = (
            location_of(link).short_name.removesuffix("Activity")
            if link.startswith(ACTIVITY_LINK)
            else link.replace("//", "/")
        )
        if (meaning := read_address(words, self._session.vocabulary)).acts:
            failure = EntryFailed(link=link, gap="entry_skipped", reason=f"its address says “{meaning.words}”")
        else:
            self._recovery.report_crashes(True, None)  # so that an earlier crash is not put down to this start
            try:
                failure = self._open(link)
            except InputError as refusal:
                failure = EntryFailed(link=link, gap="entry_opened_nothing", reason=refusal.cause)
        if failure:
            self._journal.record(failure)

    def _open(self, link: str) -> EntryFailed | None:
        page = self._navigator.open_link(link)
        crashes = self._recovery.take_crashes(page is None or page.depth == 0)
        if page is None:
            self._recovery.return_to_known_page(None)
        if crashes:
            return EntryFailed(link=link, gap="crash_on_entry", reason=crashes[0].summary, stack=crashes[0].stack)
        if page is None:
            return EntryFailed(link=link, gap="entry_opened_nothing", reason="it opened no page of the app")
        if link not in self._graph.links:
            self._journal.record(Entered(page=page.name, link=link))
        return None
