"""Captures the pages that the user moves to by hand."""

import logging
from collections.abc import Callable

from crawler.logbook import Logbook
from navigation.pilot import Pilot
from schemas.journal import Merged
from viewtree.identity import signature

log = logging.getLogger(__name__)
Prompt = Callable[[], str | None]  # a description of the page in front, or None to finish


def capture_by_hand(pilot: Pilot, book: Logbook, prompt: Prompt) -> None:
    while (description := prompt()) is not None:
        sight = pilot.settle()
        if not sight.in_app:
            log.warning("Not captured: %s is in front, not %s.", sight.screen.front_package, pilot.device.package)
            continue
        front = pilot.foreground()
        known = book.atlas.index.recognise(signature(sight.screen, front.activity))
        page = book.add_page(sight, front, pilot.screenshot(), "manual", description=pilot.secrets.mask(description))
        if known:
            book.record(Merged(page=page.name, into=known))
        log.info("Captured “%s” as %s%s.", page.label, page.name, f", another view of {known}" if known else "")
