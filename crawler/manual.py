"""Captures the pages that the user moves to by hand."""

import logging
from collections.abc import Callable

from crawler.logbook import Logbook
from navigation.session import DeviceSession
from schemas.journal import Merged
from viewtree.identity.template import template_of

log = logging.getLogger(__name__)
Prompt = Callable[[], str | None]  # a description of the page in front, or None to finish


def capture_by_hand(session: DeviceSession, book: Logbook, prompt: Prompt) -> None:
    while (description := prompt()) is not None:
        snapshot = session.settle()
        if not snapshot.in_app:
            log.warning("Not captured: %s is in front, not %s.", snapshot.screen.front_package, session.device.package)
            continue
        front = session.foreground()
        known = book.atlas.index.recognise(template_of(snapshot.screen, front.activity))
        page = book.add_page(
            snapshot, front, session.screenshot(), "manual", description=session.secrets.mask(description)
        )
        if known:
            book.record(Merged(page=page.name, into=known))
        log.info("Captured “%s” as %s%s.", page.label, page.name, f", another view of {known}" if known else "")
