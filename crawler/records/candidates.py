"""Which pages have a form that makes a record, which of those must not be sent, and where a record may be listed."""

from collections.abc import Iterator

from crawler.model.graph import PageGraph
from crawler.model.page import CrawledPage
from viewtree.screen.forms import FieldKind, Form, Purpose, forms_of
from viewtree.screen.screen import Screen
from viewtree.text.rewording import tokens
from viewtree.text.words import id_words

_MAX_HOMES = 6


def main_form(screen: Screen) -> Form | None:
    """Return the form that the screen is about: not a search, a sign-in, or one in a side bar."""
    forms = [form for form in forms_of(screen) if form.purpose not in (Purpose.SEARCH, Purpose.SIGN_IN)]
    return max(forms, key=lambda form: (not form.is_aside, len(form.fields)), default=None)


def creating_pages(graph: PageGraph) -> list[CrawledPage]:
    """Return the pages with an empty form that they, or the way to them, call an addition. Nearest first."""
    found = [page for page in graph if graph.is_current(page) and _makes_a_record(graph, page)]
    return sorted(found, key=graph.distance)


def _makes_a_record(graph: PageGraph, page: CrawledPage) -> bool:
    form = main_form(page.screen)
    if form is None or form.is_aside or form.purpose is Purpose.EDIT:
        return False
    if not any(field.takes_text and field.kind is not FieldKind.SELECT and not field.searches for field in form.fields):
        return False
    opener = graph.opener(page)
    is_plus = opener is not None and opener.ref.label in ("+", "＋")
    return is_plus or any(page.screen.vocabulary["adding"].find(name) for name in _names(graph, page, form))


def why_not_sent(graph: PageGraph, page: CrawledPage) -> str:
    """Return why this form is none for `--may create`, as far as its page tells. Empty if it is one."""
    form = main_form(page.screen)
    if form is None or form.purpose is Purpose.ACCOUNT:
        return "it takes a password"
    named = (page.screen.vocabulary["not_records"].find(name) for name in _names(graph, page, form))
    word = next(filter(None, named), "")
    return f"it is about accounts, access, settings or other people (“{word}”)" if word else ""


def _names(graph: PageGraph, page: CrawledPage, form: Form) -> Iterator[str]:
    """Yield what the page, its button, its address and the control that opens it are called."""
    yield page.screen.title
    if form.button and form.is_sure_of(form.button):
        yield form.button.label
    if opener := graph.opener(page):
        yield opener.ref.label or id_words(opener.ref.resource_id)
    if not page.floating:
        yield page.location.in_words


def homes_of(graph: PageGraph, form: CrawledPage, landed: CrawledPage | None) -> list[CrawledPage]:
    """Return the pages that may list what this form makes, likeliest first. `landed` is where sending it led."""
    openers = {page for page in graph for _, move in graph.moves(page) if graph.target(move) is form}
    openers |= {graph[page.via.page] for page in openers if page.floating and page.via}
    words = _stems(form.screen.title) | _stems(form.location.in_words)

    def rank(page: CrawledPage) -> tuple[bool, ...]:
        path = page.location.template.rstrip("/")
        is_above = page.location.is_address and form.location.template.rstrip("/").rpartition("/")[0] == path
        is_beside = page.location.is_address and page.location == form.location and page is not form
        is_namesake = bool(words & (_stems(page.screen.title) | _stems(page.location.in_words)))
        is_first = form.via is not None and page is graph[form.via.page]
        return (
            page is landed,
            is_above,
            is_beside,
            is_namesake and page in openers,
            is_first,
            page in openers,
            is_namesake,
        )

    pages = (page for page in graph if graph.is_current(page) and not page.floating and _may_list(page, form, graph))
    likely = [page for page in pages if any(rank(page)) or graph.distance(page) == 0 or page is form]
    return sorted(likely, key=rank, reverse=True)[:_MAX_HOMES]


def _may_list(page: CrawledPage, form: CrawledPage, graph: PageGraph) -> bool:
    """One item's page lists the record only if the form is within that item."""
    shows_item = page.location.names_an_item or bool(graph.index[page.name].data_words)
    return (
        not shows_item or any(graph[move.page] is page for move in graph.path(form)[1]) or form.location.names_an_item
    )


def _stems(text: str) -> set[str]:
    return {word[:5] for word in tokens(text) if len(word) > 3 or not word.isascii()}
