"""Finds one control on one phone, and tries it under the guard."""

import shlex
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from http import HTTPStatus

from crawler.actions.outcomes import OutcomeRecorder, SentInput
from crawler.actions.recognizer import PageRecognizer
from crawler.actions.recovery import Recovery
from crawler.actions.scrolling import scroll_to
from crawler.model.graph import PageGraph
from crawler.model.journal import Journal
from crawler.model.page import CrawledPage, KnownControl, Link
from crawler.planning.frontier import Probe
from crawler.planning.refusals import REFUSAL_GAPS, refusal_skip
from crawler.planning.router import Router
from crawler.planning.triage import Triage
from navigation.session import DeviceSession
from navigation.snapshot import Snapshot
from schemas.journal import Effect, Reopened, Typed
from viewtree.identity.similarity import similarity
from viewtree.identity.template import template_of
from viewtree.safety.policy import Decision
from viewtree.safety.rules import target_for
from viewtree.screen.controls import Control
from viewtree.screen.forms import sign_in_button
from viewtree.screen.forms.widgets import options_offered
from viewtree.screen.screen import Screen
from viewtree.screen.tabs import first_words


class Prober:
    """Sends every tap and long press of a crawl's controls. The guard is asked each time, on the live screen."""

    def __init__(
        self,
        session: DeviceSession,
        journal: Journal,
        triage: Triage,
        router: Router,
        recognizer: PageRecognizer,
        recovery: Recovery,
        outcomes: OutcomeRecorder,
        max_scrolls: int,
    ) -> None:
        self._session, self._journal, self._triage, self._router = session, journal, triage, router
        self._recognizer, self._recovery, self._outcomes = recognizer, recovery, outcomes
        self._max_swipes = max(max_scrolls, 1) + 2
        self._refused_links: dict[Link, int] = {}  # and the status of each
        self._applied: tuple[int, frozenset[KnownControl]] = 0, frozenset()  # after that many loads
        self._loaded: tuple[CrawledPage, int] | None = None  # the page last loaded again, and the inputs until then

    def find(self, page: CrawledPage, probe: Probe) -> Control | None:
        """Return the control, in view and clear of the keyboard. Any safe row stands in for a row of data."""
        known, session = probe.control, self._session

        def find(screen: Screen) -> Control | None:
            rows = (c for c in screen.controls if c.group == known.ref.group and not c.cut)
            stand_ins = (c for c in rows if self._triage.decide(page, c, screen).tap)
            is_data = (known.ref.group, probe.gesture) in page.lists
            return page.locate(screen).get(known) or (next(stand_ins, None) if is_data else None)

        def look() -> Control | None:
            before = session.snapshot
            control = scroll_to(session, page, known, find, self._max_swipes)
            if control and session.snapshot is not before:
                self._recognizer.claim(page)
            return control

        control = look()
        for step in (self._await_enabled, self._reveal, self._reopen_if_used):
            if control is None and step(page, known):
                control = look()
        return session.uncover(control) if control else None

    def try_control(
        self, page: CrawledPage, probe: Probe, expected: CrawledPage | None = None, typed: tuple[Typed, ...] = ()
    ) -> bool:
        """Try the probe and record what it did. Return False if the control was not there."""
        known = probe.control
        if known.link and (status := self._refused_links.get(known.link)):
            self._journal.record(refusal_skip(page, known, status))
            return True
        control = self.find(page, probe)
        if control is None:
            return False
        before = self._session.snapshot
        decision = self._triage.decide(page, control, before.screen)
        if not decision.tap:
            self._journal.record(self._triage.skip(page, known.ref, control, before.screen, decision))
            return True
        if control.kind == "choice":
            self._outcomes.note_choice(page, probe)  # first, so that a kill cannot hide a changed setting
        self._recovery.report_crashes(False, page)  # what the page raised by itself is not this control's doing
        is_allowed = decision.last or decision.allowed
        signs_in = bool(typed) and control is sign_in_button(before.screen)
        may_write = is_allowed or signs_in
        send = partial(self._send, control, probe, bool(typed))
        stopped = self._session.without_writes(send, unless=may_write, signs_in=not is_allowed)
        if signs_in:
            stopped = []  # they are the writes of the page that it leads to
        only_read = self._session.blocks_writes and not may_write and not stopped
        sent = SentInput(page, probe, control.words, before, expected, typed, decision=decision, only_read=only_read)
        sent = replace(sent, stopped=tuple(stopped), applied=self.applied, submits=control.node.submits == "get")
        self._note_state(page, known, before)
        self._conclude(sent, control, may_write)
        return True

    @property
    def applied(self) -> frozenset[KnownControl]:
        """The controls that have changed a web page in place since the latest load, as a mode's switch does."""
        loads, controls = self._applied
        return controls if loads == self._session.loads else frozenset()

    def _note_state(self, page: CrawledPage, known: KnownControl, before: Snapshot) -> None:
        now = self._session.snapshot
        if not page.location.is_address or known.link or now.screen.shape != "page" or now.layout == before.layout:
            return
        closes = page.floating and now.screen.vocabulary.is_plain_answer(known.ref.label)
        if not closes and self._recognizer.front().activity == page.found.activity:
            self._applied = self._session.loads, self.applied | {known}

    def try_refused_again(self, graph: PageGraph) -> None:
        """Reopen the controls whose pages the server refused, as it may not once the crawl has signed in."""
        self._refused_links.clear()
        for page in graph:
            refused = (known for known in page.controls if known.skip and known.skip.gap in REFUSAL_GAPS)
            self._journal.record(*(Reopened(page=page.name, control=known.ref) for known in refused))

    def _conclude(self, sent: SentInput, control: Control, may_write: bool) -> None:
        """Record what the input did, and end on a known page."""
        page, screen = sent.page, self._session.snapshot.screen
        if status := self._refusal(sent):
            self._note_refusal(sent, status)
        elif sent.stopped and not self._opened_something(page, sent.before):
            self._note_effect(sent, control, "commits", f"its tap sent {sent.stopped[0]}, which was stopped")
            self._reopen(self._beneath(page))
        elif not may_write and sent.expected is None and self._added_a_tab(page):
            reason = "its tap added a tab, which went when the page was loaded again"
            self._note_effect(sent, control, "changes", reason)
            self._reopen(self._beneath(page))
        elif page.location.is_address and (options := self._widget_opened(sent, control)) is not None:
            seen = {"options": options, "effect": "opens", "why": "its tap opened a field's choices"}
            self._journal.record(sent.as_move("same").model_copy(update=seen))
            self._close_widget(page, sent)
        elif not may_write and (flipped := _flipped(control, screen)):
            self._note_effect(sent, control, "changes", "its tap flipped its switch, which was then put back")
            self._session.tap(flipped.point)
        elif not may_write and (undo := _undo_offered(sent.before.screen, screen)):
            self._note_effect(sent, control, "changes", f"its tap brought up “{undo.label}”, which was then tapped")
            self._session.tap(undo.point)
        else:
            is_opener = bool(control.route or control.tab) or screen.shape != "page"
            self._outcomes.record(replace(sent, opens_anyway=is_opener))
            return
        self._recovery.return_to_known_page(page)

    def _widget_opened(self, sent: SentInput, control: Control) -> tuple[str, ...] | None:
        """Return the options of the list or the calendar that the tap has opened. A field's choices are no page."""
        now = self._session.snapshot
        if sent.typed or not now.in_app or now.screen.frame == sent.before.screen.frame:
            return None
        return options_offered(now.screen, control, sent.before.screen) if not self._recognizer.remembered() else None

    def _close_widget(self, page: CrawledPage, sent: SentInput) -> None:
        if self._session.back().screen.shape != sent.before.screen.shape:
            self._reopen(self._beneath(page))

    def _refusal(self, sent: SentInput) -> int:
        """Return the 4xx status that came in place of a page, or 0. A form that is shown again is still its page."""
        status = self._session.refusal() if sent.page.location.is_address else 0
        now, before = self._session.snapshot.screen, sent.before.screen
        stayed = now.title == before.title and len(now.controls) == len(before.controls)
        return 0 if stayed and status != HTTPStatus.TOO_MANY_REQUESTS else status

    def _note_refusal(self, sent: SentInput, status: int) -> None:
        known = sent.probe.control
        if sent.expected is None:  # a way that has worked before stays in the map
            self._journal.record(refusal_skip(sent.page, known, status))
            if known.link:
                self._refused_links[known.link] = status
        if not self._reopen(self._beneath(sent.page)) and self._session.refusal():
            self._session.back()

    def tick(self, page: CrawledPage, known: KnownControl, checked: bool) -> bool:
        """Set a check box that only enables a button of its page. Return False if it is not to be had or touched."""
        control = self.find(page, Probe(known))
        before = self._session.snapshot
        decision = self._triage.decide(page, control, before.screen) if control else None
        if control is None or decision is None or not _is_harmless_box(control, decision, before.screen):
            return False
        if checked:
            self._outcomes.note_choice(page, Probe(known), restored=False)
        if control.checked != checked:
            self._session.without_writes(lambda: self._session.tap(control.point))
            self._recognizer.claim(page)
        if not checked:
            self._outcomes.note_choice(page, Probe(known), restored=True)
        elif not known.moves:
            self._journal.record(
                SentInput(page, Probe(known), control.words, before, decision=decision).as_move("same")
            )
        return True

    def _send(self, control: Control, probe: Probe, sends_form: bool) -> None:
        session = self._session
        before, started = session.snapshot, session.device.clock.now()
        if control.kind == "field":
            session.tap(control.point, lambda now: now.layout != before.layout or now.screen.keyboard is not None)
        else:
            (session.long_press if probe.gesture == "hold" else session.tap)(control.point)
        self._outwait_noise(before, started)
        if sends_form and not session.snapshot.changed:
            session.await_change(session.waits.settle)  # a form's answer comes from a server

    def _outwait_noise(self, before: Snapshot, started: float) -> None:
        """A carousel can turn just after a tap whose own effect is still to come."""
        session, marks = self._session, [control.checked for control in before.screen.controls]
        while (now := session.snapshot).changed and now.in_app and not now.screen.keyboard and not now.final:
            left = started + session.react - session.device.clock.now()
            if left <= 0 or marks != [control.checked for control in now.screen.controls]:
                return
            if similarity(template_of(before.screen), template_of(now.screen)) < 0:
                return
            session.await_change(left)

    def _opened_something(self, page: CrawledPage, before: Snapshot) -> bool:
        """A tap can open a page or a menu and also have a write stopped, such as a read mark."""
        now = self._session.snapshot
        other_layer = (now.screen.shape, now.screen.title) != (before.screen.shape, before.screen.title)
        is_menu = other_layer and now.screen.shape != "page" and len(now.screen.controls) > 3
        return now.in_app and (is_menu or self._recognizer.front().activity != page.found.activity)

    def _beneath(self, page: CrawledPage) -> CrawledPage:
        """Return the page that a menu or a dialog lies over, if that is known."""
        return (self._router.below or page) if page.floating else page

    def _added_a_tab(self, page: CrawledPage) -> bool:
        """Return True if an editor has made a new sheet or document, which only the browser holds as yet."""
        base, now = self._beneath(page), self._session.snapshot.screen
        if base.floating or not base.location.way_back or self._recognizer.front().activity != base.found.activity:
            return False
        bars = [[first_words(tab) for tab in bar] for _, bar in base.screen.tab_bars]
        others = ([first_words(tab) for tab in bar if tab is not chosen] for chosen, bar in now.tab_bars)
        return any(all(bar) and bar in bars for bar in others)

    def _note_effect(self, sent: SentInput, control: Control, effect: Effect, reason: str) -> None:
        gap, may = ("destructive_action_skipped", "destroy") if effect == "commits" else ("setting_skipped", "change")
        remedy = f"--allow {shlex.quote(target_for(control, sent.before.screen))}"
        seen = {"effect": effect, "may": may, "remedy": remedy, "observed": True}
        self._journal.record(sent.as_skip(gap, reason).model_copy(update=seen))

    def _await_enabled(self, _page: CrawledPage, known: KnownControl) -> bool:
        """Wait for a button that is enabled once its page's data has come."""
        is_disabled: Callable[[Snapshot], bool] = lambda now: any(  # noqa: E731
            control.blocked == "disabled" and control.label == known.ref.label for control in now.screen.blocked
        )
        if known.revealed_by or not is_disabled(self._session.snapshot):
            return False
        return self._session.await_change(self._session.waits.settle, lambda now: not is_disabled(now)).changed

    def _reveal(self, page: CrawledPage, known: KnownControl) -> bool:
        """Tap again what made a control show. Return True if that left the page in front."""
        opener = known.revealed_by
        if opener and opener.ref.kind == "toggle" and self.tick(page, opener, True):
            return True
        control = self.find(page, Probe(opener)) if opener else None
        if control is None or not self._triage.decide(page, control, self._session.snapshot.screen).tap:
            return False
        if not control.node.expanded and opener:
            before = self._session.snapshot
            self._session.tap(control.point)
            self._note_state(page, opener, before)
        return self._recognizer.identify(page) is page

    def is_as_loaded(self, page: CrawledPage) -> bool:
        """Return True if the page has only been scrolled since it was loaded again."""
        return self._loaded == (page, self._session.inputs_sent)

    def _reopen_if_used(self, page: CrawledPage, _known: KnownControl) -> bool:
        """A filter or a closed section can hide a control that the page has when it is opened afresh."""
        return not self.is_as_loaded(page) and self._reopen(page)

    def _reopen(self, page: CrawledPage) -> bool:
        """Load the page's address again. Return True if that has shown the page."""
        if not page.location.way_back or page.floating:
            return False
        self._session.open_link(page.location.way_back)
        if self._session.refusal() == HTTPStatus.TOO_MANY_REQUESTS:
            return False
        self._router.reset(page)
        if self._session.snapshot.screen.shape != "page":
            self._recovery.clear_launch(at_launch=False)
        self._loaded = page, self._session.inputs_sent
        return self._recognizer.identify(page) is page


def _flipped(row: Control, after: Screen) -> Control | None:
    """Return the row as it is now, if a tap that was meant to open something has flipped its switch."""
    if row.kind != "toggle":
        return None
    twins = (c for c in after.controls if (c.label, c.kind, c.box) == (row.label, row.kind, row.box))
    return next((twin for twin in twins if twin.checked != row.checked), None)


def _undo_offered(before: Screen, after: Screen) -> Control | None:
    """Return the Undo of a bar that the tap has brought up at the foot of its page."""
    words, low = after.vocabulary["undo"], after.frame.at(0, 0.6)[1]
    if any(words.is_all_of(control.label) for control in before.controls) or after.title != before.title:
        return None
    return next((c for c in after.controls if c.box.top > low and c.node.text and words.is_all_of(c.label)), None)


def _is_harmless_box(control: Control, decision: Decision, screen: Screen) -> bool:
    """A check box is part of a form, whereas a switch acts at once. One that accepts terms binds the user."""
    words = screen.vocabulary
    lines = (
        *control.words,
        *(
            line
            for line, node in screen.texts
            if node.box.top < control.box.bottom and node.box.bottom > control.box.top
        ),
    )
    binds = any(words[name].find(line) for line in lines for name in ("terms", "agreement"))
    is_box = any(node.role == "checkbox" for node in control.node.walk())
    return is_box and not binds and (decision.tap or decision.may == "change")
