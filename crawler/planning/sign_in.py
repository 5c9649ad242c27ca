"""When a crawl signs in, on which page, and what it tries again afterwards."""

from collections.abc import Sequence

from crawler.model.graph import PageGraph
from crawler.model.page import CrawledPage
from crawler.planning.frontier import Probe
from crawler.planning.inputs import CrawlInput, filling_of, input_for
from schemas.journal import Typed
from viewtree.screen.forms import FieldKind, is_sign_in, sign_in_form
from viewtree.screen.screen import Screen

_MAX_FAILURES = 2  # in one run; more could lock the account
_MAX_PAGES_BEHIND, _MAX_TAPS_BEHIND = 12, 3


class SignInPlan:
    """The credentials that the user gave, as inputs or as a set-up script, and the forms that they fit."""

    def __init__(self, graph: PageGraph, inputs: Sequence[CrawlInput], has_script: bool) -> None:
        self._graph, self._inputs, self.has_script = graph, inputs, has_script
        self._failed: set[str] = set()
        self._steps: set[str] = set()  # forms that have led to a further one
        self.sign_ins = 0  # that have worked in this run, on any device
        self.has_one_session = False  # one browser's sign-in has ended another's

    @property
    def awaits_script(self) -> bool:
        return self.has_script and not self._graph.signed_in

    def fits(self, page: CrawledPage, again: bool = False) -> bool:
        """Return True if the inputs may be sent on this page. `again` allows a first step that has been walked."""
        may_try = (
            len(self._failed) < _MAX_FAILURES
            and page.name not in self._failed
            and (again or page.name not in self._steps)
        )
        return may_try and bool(self._given(page.screen))

    def _given(self, screen: Screen) -> list[CrawlInput]:
        """Return the inputs that the screen's sign-in form takes."""
        form = sign_in_form(screen)
        return [given for _, given in filling_of(form, self._inputs)] if form else []

    def next_form(self, out_of_reach: set[CrawledPage]) -> CrawledPage | None:
        """Return the page on which, or for a script because of which, the crawl is to sign in."""
        if self._graph.signed_in or not (self._inputs or self.has_script):
            return None
        wanted = is_wall if self.has_script else self.fits
        return next((page for page in self._graph if page not in out_of_reach and wanted(page)), None)

    def first_form_sent(self) -> CrawledPage | None:
        """Return the page on which the crawl's sign-in began."""
        sent = (self._graph[move.page] for move in self._graph.history.moves if move.typed and move.outcome == "page")
        return next((page for page in sent if self.fits(page, again=True)), None)

    def pages_around(self, form: CrawledPage) -> list[CrawledPage]:
        """Return the pages on the way to the form and the few behind it, which a signed-in user may never see."""
        way = [self._graph[move.page] for move in self._graph.path(form)[1]]
        if not is_wall(form):  # the pages behind a side bar's form are there for a signed-in user too
            return way
        near = (page for page in self._graph if 0 < page.depth - form.depth <= _MAX_TAPS_BEHIND)
        # What a site's header or footer leads to stays in reach.
        shared = {known.link for page in way for known in page.controls if known.link}
        exits = [move for known, move in self._graph.moves(form) if known.link not in shared]
        behind = [page for page in near if any(move in exits for move in self._graph.path(page)[1])]
        return [*way, form, *behind[:_MAX_PAGES_BEHIND]]

    def lacks_input(self, screen: Screen) -> str:
        """Return, as part of a message, the empty fields of a form that no input names. Empty if there are none."""
        form = sign_in_form(screen)
        boxes = [f for f in form.fields if f.takes_text and f.kind is not FieldKind.SELECT] if form else []
        unnamed = [f for f in boxes if not f.value and not f.searches and not input_for(f, self._inputs)]
        names = " and ".join(f"“{field.name}”" for field in unnamed)
        return names and f"asks for {names}, which no --input names"

    def not_typed(self, screen: Screen, typed: Sequence[Typed]) -> list[str]:
        """Return the labels of the inputs that this form should have taken, and did not."""
        took = {field.input for field in typed}
        return [given.label for given in self._given(screen) if given.label not in took]

    def note_failure(self, page: CrawledPage) -> None:
        self._failed.add(page.name)

    def note_step(self, page: CrawledPage) -> None:
        """Note that the form only asked for a name, and has led to the next one."""
        self._steps.add(page.name)

    def turned_away(self) -> list[tuple[CrawledPage, Probe]]:
        """Return the controls that ran into the sign-in page without meaning to."""
        graph = self._graph
        walls = {page for page in graph if is_wall(page)}
        return [
            (source, Probe(known, move.gesture))
            for source in graph
            if source not in walls and not any(control.password for control in source.screen.controls)
            for known, move in graph.moves(source)
            if graph.target(move) in walls and not source.screen.vocabulary["sign_in"].is_all_of(known.ref.label)
        ]


def is_wall(page: CrawledPage) -> bool:
    """Return True for a sign-in page of any kind, or a dialog that asks for a sign-in."""
    screen = page.screen
    words = [screen.title, *(line for line, _ in screen.texts if page.floating)]
    return is_sign_in(screen) or (page.depth > 0 and any(map(screen.vocabulary["sign_in"].find, words)))
