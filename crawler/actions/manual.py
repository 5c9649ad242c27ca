"""Captures the pages that the user moves to by hand."""

import logging
from collections.abc import Callable

from crawler.model.graph import PageGraph
from crawler.model.journal import Journal
from navigation.session import DeviceSession
from schemas.journal import Merged
from viewtree.identity.template import template_of

log = logging.getLogger(__name__)
Prompt = Callable[[], str | None]  # a description of the page in front, or None to finish


def capture_by_hand(session: DeviceSession, journal: Journal, graph: PageGraph, prompt: Prompt) -> None:
    while (description := prompt()) is not None:
        snapshot = session.settle()
        if not snapshot.in_app:
            why = snapshot.unreadable or f"{snapshot.screen.front_package} is in front, not {session.device.package}."
            log.warning("Not captured: %s", why)
            continue
        front, screenshot = session.foreground(), session.screenshot()
        known = graph.index.recognise(template_of(snapshot.screen, front.activity))
        page = journal.add_page(snapshot, front, screenshot, "manual", description=session.secrets.mask(description))
        if known:
            journal.record(Merged(page=page.name, into=known))
        log.info("Captured “%s” as %s%s.", page.label, page.name, f", another view of {known}" if known else "")
