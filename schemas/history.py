"""The one reader of a crawl's journal: what its events add up to. Pages are named by their folders."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from schemas import journal
from schemas.config import Rule
from schemas.journal import ControlRef, Event, Gesture
from schemas.records import RecordKind

_RULE_IN_REASON = re.compile(r"the rule (.+?)(?: on .+)? names it", re.DOTALL)


@dataclass
class ControlRecord:
    """What is known of one control now. A later event has outdated an earlier one."""

    moves: dict[Gesture, journal.Moved] = field(default_factory=dict)
    skip: journal.Skipped | None = None


@dataclass
class History:
    """A journal's events so far, sorted by kind. It is empty for a dump without a journal."""

    started: journal.Started | None = None  # the latest run
    ended: journal.Ended | None = None  # None unless the latest run ended in good order
    seconds: float = 0.0  # of all runs
    avoid: tuple[Rule, ...] = ()
    pages: dict[str, journal.PageFound] = field(default_factory=dict)
    views: defaultdict[str, list[journal.ViewSaved]] = field(default_factory=lambda: defaultdict(list))
    seen: defaultdict[str, list[str]] = field(
        default_factory=lambda: defaultdict(list)
    )  # trees that only teach identity
    entries: list[tuple[str, str]] = field(default_factory=list)  # a page and the link that opened it, or none
    launches: list[journal.Launched] = field(default_factory=list)
    failed_entries: dict[str, journal.EntryFailed] = field(default_factory=dict)
    moves: list[journal.Moved] = field(default_factory=list)
    sign_ins: list[journal.SignInTried] = field(default_factory=list)
    first_signed_in: int | None = None  # the index of the first move after a sign-in
    before_sign_in: tuple[str, ...] = ()  # the pages that had been found by the first sign-in
    choices: list[journal.Chose] = field(default_factory=list)
    crashes: list[journal.Crashed] = field(default_factory=list)
    interruptions: list[journal.Interrupted] = field(default_factory=list)
    lists: list[journal.ListLearned] = field(default_factory=list)
    data_pages: list[journal.DataPage] = field(default_factory=list)
    typed_words: set[str] = field(default_factory=set)  # given with --input, and seen on some page
    packaged_lines: set[str] = field(default_factory=set)  # seen on some page, and among the app's own strings
    scrolled: dict[str, journal.Scrolled] = field(default_factory=dict)
    scrolled_to_end: dict[str, bool] = field(default_factory=dict)
    revealed: dict[int, list[str]] = field(default_factory=dict)  # by a move's index, the trees that it brought about
    tapped_views: set[str] = field(default_factory=set)  # the trees that show what a tap did to its own page
    observed: dict[tuple[str, str], journal.Effect | None] = field(default_factory=dict)  # by a control's words and id
    records: dict[str, journal.RecordSent] = field(default_factory=dict)  # those that may exist now, by their marks
    record_homes: dict[str, str] = field(default_factory=dict)  # the page that lists each of those, where it is known
    kinds: dict[str, RecordKind] = field(default_factory=dict)  # by the page of the form
    failed_forms: dict[str, journal.FormFailed] = field(default_factory=dict)
    _controls: dict[tuple[str, ControlRef], ControlRecord] = field(default_factory=dict)
    _merged: dict[str, str] = field(default_factory=dict)
    _stayed: dict[str, int | None] = field(default_factory=dict)  # each page's latest move, if it changed the page

    @property
    def skips(self) -> list[journal.Skipped]:
        return [record.skip for record in self._controls.values() if record.skip]

    def canonical(self, page: str) -> str:
        while page in self._merged:
            page = self._merged[page]
        return page

    def record_of(self, page: str, control: ControlRef) -> ControlRecord:
        return self._controls.setdefault((page, control), ControlRecord())

    def opener_of(self, view: journal.ViewSaved) -> int | None:
        """Return the index of the move whose change to the page this tree shows. A section can go on below the fold."""
        return self._stayed.get(view.page) if view.cause == "variant" or view.page in self.scrolled else None

    def data_groups(self) -> dict[str, set[str]]:
        groups = defaultdict(set)
        for learned in self.lists:
            groups[self.canonical(learned.page)].add(learned.group)
        return groups

    def apply(self, event: Event) -> None:
        """Add one event to what is known."""
        self._apply_to_run(event)
        self._apply_to_pages(event)
        self._apply_to_findings(event)
        self._apply_to_records(event)

    def _apply_to_records(self, event: Event) -> None:
        match event:
            case journal.RecordSent():
                self.records[event.mark] = event
            case journal.RecordFound():
                self.record_homes[event.mark] = event.page
            case journal.RecordGone():
                self.records.pop(event.mark, None)
                self.record_homes.pop(event.mark, None)
            case journal.KindLearned():
                self.kinds[event.kind.form] = event.kind
                self.failed_forms.pop(event.kind.form, None)
            case journal.FormFailed():
                self.failed_forms[event.page] = event

    def _apply_to_run(self, event: Event) -> None:
        match event:
            case journal.Started():
                self.started, self.ended = event, None
                self.avoid = event.avoid if event.version > 1 else self.avoid
            case journal.Ended():
                self.ended, self.seconds = event, self.seconds + event.seconds
            case journal.Launched():
                self.launches.append(event)
            case journal.Entered():
                self.entries.append((event.page, event.link))
            case journal.EntryFailed():
                self.failed_entries[event.link] = event
            case journal.SignInTried():
                self.sign_ins.append(event)
                if event.succeeded and self.first_signed_in is None:
                    self.first_signed_in, self.before_sign_in = len(self.moves), tuple(self.pages)

    def _apply_to_pages(self, event: Event) -> None:
        match event:
            case journal.PageFound():
                self.pages[event.page] = event
                if event.entry in ("launch", "link"):
                    self.entries.append((event.page, event.link))
            case journal.PageNamed() if found := self.pages.get(event.page):
                self.pages[event.page] = found.model_copy(update={"id": event.id, "name": event.name})
            case journal.ViewSaved():
                self.views[event.page].append(event)
                self._note_tapped(event)
                if (opener := self.opener_of(event)) is not None:
                    self.revealed.setdefault(opener, []).append(event.view)
            case journal.Seen():
                self.seen[event.page].append(event.view)
                self._note_tapped(event)
            case journal.Moved() | journal.Skipped() | journal.Reopened():
                self._update(self.record_of(event.page, event.control), event)
            case journal.Merged() if (page := self.canonical(event.page)) != (into := self.canonical(event.into)):
                self._merged[page] = into
            case journal.Split():
                self._redirect(event)
            case journal.Scrolled():
                self.scrolled[event.page], self.scrolled_to_end[event.page] = event, event.to_end

    def _apply_to_findings(self, event: Event) -> None:
        match event:
            case journal.ListLearned():
                self.lists.append(event)
            case journal.DataPage():
                self.data_pages.append(event)
            case journal.TextSources():
                self.typed_words.update(event.typed)
                self.packaged_lines.update(event.packaged)
            case journal.Chose():
                self.choices.append(event)
            case journal.Interrupted():
                self.interruptions.append(event)
            case journal.Crashed():
                self.crashes.append(event)

    def _note_tapped(self, tree: journal.ViewSaved | journal.Seen) -> None:
        latest = self.moves[-1] if self.moves else None
        if latest and latest.page == tree.page and latest.outcome in ("same", "nothing"):
            self.tapped_views.add(tree.view)

    def _update(self, record: ControlRecord, event: journal.Moved | journal.Skipped | journal.Reopened) -> None:
        if isinstance(event, journal.Moved):
            self._stayed[event.page] = len(self.moves) if event.outcome == "same" and not event.typed else None
            self.moves.append(event)
            record.moves[event.gesture] = event
            record.skip = record.skip if event.enter else None
        elif isinstance(event, journal.Skipped):
            record.skip = event
            if event.observed:
                self.observed[event.control.label, event.control.resource_id] = event.effect
            # Version 1 did not store its rules, but for the reasons of the skips that they caused.
            if self.started and self.started.version == 1 and (rule := _RULE_IN_REASON.fullmatch(event.reason)):
                self.avoid = tuple(dict.fromkeys([*self.avoid, Rule(target=rule[1])]))
        else:
            record.moves.pop(event.gesture, None)
            record.skip = None

    def _redirect(self, split: journal.Split) -> None:
        """The move that was thought to open the old page had opened the new one all along."""
        way_in = next((move for move in reversed(self.moves) if move.target == split.new), None)
        for place, move in enumerate(self.moves):
            if way_in and move.model_copy(update={"target": split.new}) == way_in:
                self.moves[place] = way_in


def digest(events: Iterable[Event]) -> History:
    history = History()
    for event in events:
        history.apply(event)
    return history
