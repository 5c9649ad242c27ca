"""Makes one record with each form of a crawl, and sees to it that each is deleted again."""

import logging
import shlex
from collections.abc import Callable, Sequence
from datetime import date
from functools import partial

from crawler.actions.navigator import Navigator
from crawler.actions.recognizer import PageRecognizer
from crawler.actions.recovery import Recovery
from crawler.model.graph import PageGraph
from crawler.model.journal import Journal
from crawler.model.page import CrawledPage
from crawler.planning.inputs import CrawlInput
from crawler.planning.triage import Triage
from crawler.records.candidates import creating_pages, homes_of, main_form, why_not_sent
from crawler.records.drafts import Draft
from crawler.records.journey import learn_from_record, refusal_steps, search_steps, send_until_stored
from crawler.records.record_pages import RecordPages
from crawler.records.sending import Answer, FormSender
from navigation.session import DeviceSession
from schemas.journal import FormFailed, KindLearned, RecordFound, RecordGone, RecordSent
from schemas.records import RecordKind
from viewtree.screen.forms import Purpose
from viewtree.text.marks import has_mark, new_mark
from viewtree.text.phrases import plain

log = logging.getLogger(__name__)


def forms_to_try(graph: PageGraph) -> list[CrawledPage]:
    """Return the forms that make records, and that no run has learned or given up."""
    history = graph.history
    done = {graph[name] for name in (*history.kinds, *history.failed_forms)}
    return [page for page in creating_pages(graph) if page not in done]


class RecordKeeper:
    """Each record is journalled before its form is sent. Records stay until the end, so that their pages are mapped."""

    def __init__(
        self,
        session: DeviceSession,
        journal: Journal,
        graph: PageGraph,
        triage: Triage,
        recognizer: PageRecognizer,
        recovery: Recovery,
        navigator: Navigator,
        inputs: Sequence[CrawlInput],
    ) -> None:
        self._session, self._journal, self._graph, self._history = session, journal, graph, graph.history
        self._triage, self._recognizer, self._recovery, self._navigator = triage, recognizer, recovery, navigator
        self._inputs = inputs
        # A form that an earlier run could not send may pass with today's inputs.
        self._again = [name for name, failure in self._history.failed_forms.items() if failure.gap == "form_refused"]
        self._waiting: dict[str, int] = {}  # forms that had nothing to choose, with how many kinds were known then
        self._names: dict[str, str] = {}  # each record's full name, by its mark

    def next_form(self) -> CrawledPage | None:
        known = len(self._history.kinds)
        retries = [*self._again, *(name for name, kinds in self._waiting.items() if kinds < known)]
        return next(iter([*forms_to_try(self._graph), *(self._graph[name] for name in retries)]), None)

    def try_form(self, form: CrawledPage) -> None:
        """Make a record with the form, and learn its kind. A failure is journalled with the app's own words."""
        self._again = [name for name in self._again if self._graph[name] is not form]
        self._waiting.pop(form.name, None)
        if why := why_not_sent(self._graph, form) or self._repeats_a_kind(form):
            self._journal.record(FormFailed(page=form.name, gap="form_not_sent", reason=why))
            return
        draft, mark = Draft(self._inputs, self._examples(), date.today()), new_mark()
        sender, open_form = self._sender(form, mark), partial(self._open, form)
        answer = send_until_stored(sender, draft, open_form)
        landed = self._recognizer.identify() if answer.outcome == "stored" else None
        home = self._find_home(form, mark, landed) if answer.outcome in ("stored", "crashed") else None
        if home and answer.outcome == "stored":
            self._learn(form, home, mark, sender, draft, answer)
        else:
            self._give_up(form, mark, draft, answer, is_listed=home is not None)
        self._recovery.launch()

    def remove_all(self) -> None:
        """Delete every record of ours, those of earlier runs too. The latest go first, as they may refer to others."""
        for mark, sent in reversed(list(self._history.records.items())):
            form = self._graph[sent.form]
            known = self._history.record_homes.get(mark)
            home = self._graph[known] if known else self._find_home(form, mark, None)
            if home:
                self._remove(form, home, mark)
            elif sent.form not in self._history.failed_forms:  # the run ended before the form was accepted
                self._journal.record(RecordGone(mark=mark))

    def _remove(self, form: CrawledPage, home: CrawledPage, mark: str) -> None:
        pages = self._pages(home, mark)
        taken = pages.delete(self._names.get(mark, mark))
        if not self._open(home) or pages.is_listed():
            log.warning("The record with “%s” on “%s” could not be deleted.", mark, home.label)
            return
        self._journal.record(RecordGone(mark=mark))
        if taken and (kind := self._history.kinds.get(form.name)) and not kind.delete:
            self._journal.record(KindLearned(kind=kind.model_copy(update={"delete": tuple(taken)})))

    def _learn(
        self, form: CrawledPage, home: CrawledPage, mark: str, sender: FormSender, draft: Draft, answer: Answer
    ) -> None:
        lessons = learn_from_record(self._session, self._pages(home, mark), sender, draft)
        self._names[mark] = draft.naming.held if draft.naming else mark
        search = search_steps(self._session, self._shown(mark)) if self._open(home) else []
        if not any(entry.required for entry in draft.entries.values()):
            self._learn_required(form, home, draft)
        kind = RecordKind(
            form=form.name,
            name=form.label,
            home=home.name,
            needs=tuple(self._history.records[other].form for other in answer.needs),
            create=tuple(answer.steps),
            refuse=tuple(refusal_steps(draft, answer.steps)),
            check=tuple(lessons.check),
            edit=tuple(lessons.edit),
            check_edit=tuple(lessons.check_edit),
            search=tuple(search),
        )
        self._journal.record(KindLearned(kind=kind))
        if self._open(home):
            self._recognizer.save_variant(home)  # a list that was empty has a row to tap now

    def _learn_required(self, form: CrawledPage, home: CrawledPage, draft: Draft) -> None:
        """Send the form with only its name, to see which other fields it asks for. The mark keeps that safe."""
        others = [entry for entry in draft.entries.values() if entry is not draft.naming and not entry.initial]
        if len(others) < 2 or draft.naming is None or not self._open(form):
            return
        mark = new_mark()
        answer = self._sender(form, mark).fill_and_send(draft, only_name=True)
        for name in answer.errors if answer.outcome == "refused" else ():
            draft.entries[name].required = True
        if mark in self._history.records:
            self._journal.record(
                RecordGone(mark=mark) if answer.outcome == "refused" else RecordFound(mark=mark, page=home.name)
            )

    def _give_up(self, form: CrawledPage, mark: str, draft: Draft, answer: Answer, is_listed: bool) -> None:
        if answer.outcome != "stored" and not is_listed and mark in self._history.records:
            self._journal.record(RecordGone(mark=mark))
        has_no_choice = any(entry.command == "choose" and not entry.held for entry in draft.entries.values())
        if answer.outcome != "stored" and (has_no_choice or draft.refers_to_ours):
            self._waiting[form.name] = len(self._history.kinds)
        said = f"“{answer.said[:200]}”" if answer.said else "nothing"
        reasons = {
            "stored": f"it was accepted, but no list showed the record with “{mark}” afterwards",
            "refused": f"the app refused every value that was tried, and said {said}",
            "crashed": f"the app crashed when it was sent: {answer.said}",
            "not sent": answer.said,
        }
        remedy = " ".join(f"--input {shlex.quote(f'{name}=VALUE')}" for name in answer.errors if "=" not in name)
        gap = "form_not_sent" if answer.outcome in ("not sent", "stored") else "form_refused"
        self._journal.record(FormFailed(page=form.name, gap=gap, reason=reasons[answer.outcome], remedy=remedy))

    def _repeats_a_kind(self, form: CrawledPage) -> str:
        """Return which form makes the same records, if one with the same address, title and fields has been tried."""

        def likeness(page: CrawledPage) -> object:
            found = main_form(page.screen)
            return page.location, page.screen.title, [box.name for box in found.fields] if found else []

        tried = (self._graph[name] for name in (*self._history.kinds, *self._history.failed_forms))
        twin = next((page for page in tried if page is not form and likeness(page) == likeness(form)), None)
        return f"it is the form of {twin.name} again" if twin else ""

    def _find_home(self, form: CrawledPage, mark: str, landed: CrawledPage | None) -> CrawledPage | None:
        """Return the page that lists the record, or failing that one whose search finds it."""
        homes = homes_of(self._graph, form, landed)
        for home, may_search in (*((home, False) for home in homes), *((home, True) for home in homes[:2])):
            if self._pages(home, mark).is_listed(may_search):
                self._journal.record(RecordFound(mark=mark, page=home.name))
                return home
        return None

    def _open(self, page: CrawledPage) -> bool:
        """Launch the app afresh and go to the page, so that nothing is left of what was typed."""
        address = "" if page.floating else page.location.way_back
        if address and self._navigator.open_link(address, page) is self._graph[page.name]:
            return True
        self._recovery.launch()
        return self._navigator.go_to(self._graph[page.name])

    def _sender(self, form: CrawledPage, mark: str) -> FormSender:
        def note(shown: str) -> None:
            sent = RecordSent(mark=mark, form=form.name, shows="" if shown == mark else shown)
            if self._history.records.get(mark) != sent:
                self._journal.record(sent)

        values = {given.label: given.value for given in self._inputs}
        return FormSender(
            self._session, partial(self._triage.decide, form), mark, values, list(self._history.record_homes), note
        )

    def _pages(self, home: CrawledPage, mark: str) -> RecordPages:
        open_list: Callable[[], bool] = partial(self._open, home)
        return RecordPages(self._session, partial(self._triage.decide, home), self._shown(mark), open_list)

    def _shown(self, mark: str) -> str:
        sent = self._history.records.get(mark)
        return sent.shows if sent and sent.shows else mark

    def _examples(self) -> dict[str, str]:
        """Return, by a field's name, a value that some record has there."""
        forms = filter(None, (main_form(page.screen) for page in self._graph))
        boxes = (box for form in forms if form.purpose is Purpose.EDIT for box in form.fields)
        return {
            plain(box.name): box.value
            for box in boxes
            if box.value and not has_mark(box.value) and "{" not in box.value
        }
