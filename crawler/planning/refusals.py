"""What a crawl records when a web server answers with a 4xx status in place of a page."""

from http import HTTPStatus

from crawler.model.page import CrawledPage, KnownControl
from schemas.journal import Skipped

_BROKEN, _REFUSED = REFUSAL_GAPS = "broken_link", "refused_by_server"
_PHRASES = {status.value: status.phrase for status in HTTPStatus}


def status_in_words(status: int) -> str:
    """Return, for 404, "HTTP 404 Not Found"."""
    return f"HTTP {status} {_PHRASES.get(status, '')}".strip()


def refusal_skip(page: CrawledPage, known: KnownControl, status: int) -> Skipped:
    """Return the event for a control whose page was refused. The next run of the crawl tries it again."""
    gap = _BROKEN if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE) else _REFUSED
    return Skipped(page=page.name, control=known.ref, gap=gap, reason=f"the server answered {status_in_words(status)}")
