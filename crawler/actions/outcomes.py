"""Works out what an input did, and records it."""

from dataclasses import dataclass, replace

from crawler.actions.recognizer import PageRecognizer
from crawler.actions.recovery import Recovery
from crawler.model.graph import PageGraph
from crawler.model.journal import Journal
from crawler.model.page import CrawledPage, KnownControl
from crawler.planning.choices import is_original
from crawler.planning.frontier import Probe
from crawler.planning.item_addresses import same_template
from crawler.planning.page_matching import Arrival, merges
from crawler.planning.router import Router
from crawler.planning.sampling import learned_list
from crawler.planning.site_wide import controls_on_the_way
from crawler.planning.triage import Addresses
from navigation.interruptions import wait_for_owner
from navigation.session import DeviceSession
from navigation.snapshot import Snapshot
from schemas.journal import Chose, Effect, Gesture, Moved, Outcome, Skipped, Typed
from viewtree.identity.template import template_of
from viewtree.safety.policy import Decision
from viewtree.screen.forms import is_sign_in, sign_in_form


@dataclass(frozen=True)
class SentInput:
    """A tap, a long press or an Enter that was just sent."""

    page: CrawledPage
    probe: Probe
    words: tuple[str, ...]  # of the control that really took it
    before: Snapshot
    expected: CrawledPage | None = None  # where it led before, if it is being used to get somewhere
    typed: tuple[Typed, ...] = ()
    enter: bool = False
    decision: Decision | None = None
    only_read: bool = False  # writes were being stopped, and it sent none
    stopped: tuple[str, ...] = ()  # the writes that it sent, though it opened something too
    opens_anyway: bool = False  # what it opened does not depend on those writes: it is a link, a tab or a menu's button
    applied: frozenset[KnownControl] = frozenset()  # what had changed a web app in place before it
    submits: bool = False  # it is the button of a form that the browser sends by GET

    @property
    def loads_again(self) -> bool:
        """True if the input may well have loaded its own page again, so that no change shows."""
        known = self.probe.control
        return self.submits or (known.link is not None and known.ref.route == self.page.found.activity)

    def as_move(self, outcome: Outcome, target: str = "") -> Moved:
        decision, seen = self.decision, self._observed(outcome)
        effect, why = seen or ((decision.effect, decision.why) if decision else (None, ""))
        return Moved(
            page=self.page.name,
            control=self.probe.control.ref,
            gesture=self.probe.gesture,
            outcome=outcome,
            target=target,
            typed=self.typed,
            enter=self.enter,
            effect=effect,
            why=why,
            allowed=bool(decision and decision.allowed),
            observed=seen is not None,
            stopped=self.stopped,
        )

    def _observed(self, outcome: Outcome) -> tuple[Effect, str] | None:
        """Return what the input was seen to do, with the evidence. None if only the guard's judgement is known."""
        if self.stopped:
            why = f"its tap sent {self.stopped[0]}, which was stopped"
            return "changes" if self.opens_anyway else "commits", why
        if self.decision is None or outcome != "page":
            return None
        if self.only_read and not self.decision.restore:
            return "opens", "its tap opened a page, and sent nothing that changes data"
        # On a phone, a page can follow a payment too. So it only bears out a tap that was expected to open one.
        return ("opens", self.decision.why) if self.decision.effect == "opens" else None

    def as_skip(self, gap: str, reason: str) -> Skipped:
        return Skipped(page=self.page.name, control=self.probe.control.ref, gap=gap, reason=reason)


class OutcomeRecorder:
    """Records each input's outcome and what that teaches about lists and pages, and ends on a known page."""

    def __init__(
        self,
        session: DeviceSession,
        journal: Journal,
        graph: PageGraph,
        router: Router,
        recognizer: PageRecognizer,
        recovery: Recovery,
        addresses: Addresses,
    ) -> None:
        self._session, self._journal, self._graph, self._router = session, journal, graph, router
        self._recognizer, self._recovery, self._addresses = recognizer, recovery, addresses
        self._second_tries: set[Probe] = set()
        self._way_in: tuple[int, Moved] | None = None  # the digest of the screen in front, and the move that opened it

    def record(self, sent: SentInput) -> None:
        snapshot, popup = self._recovery.clear_system(), None
        if sent.expected is None and (sent.probe not in self._second_tries or not snapshot.in_app):
            popup = self._recovery.dismiss_popup("link" if self._has_left_by_link(sent) else "input")
        is_back = (
            popup
            and self._session.snapshot.in_app
            and self._recognizer.identify(sent.page) is self._graph[sent.page.name]
        )
        if not self._session.snapshot.in_app or (is_back and not snapshot.in_app):
            self._left_app(sent, snapshot)
        elif is_back:
            self._second_tries.add(sent.probe)  # if the same dialog comes again, it is this control's own
            self._recovery.return_to_known_page(sent.page)
        elif (why := self._excluded(sent)) and not sent.expected:
            self._journal.record(sent.as_skip("excluded", why))
            self._session.back()
            self._recovery.return_to_known_page(sent.page)
        elif sent.expected and self._session.snapshot.digest != sent.before.digest:
            self._replayed(sent)
        else:
            self._first_try(sent)

    def _has_left_by_link(self, sent: SentInput) -> bool:
        """Return True if a link was tapped, and the address has changed."""
        return sent.probe.control.link is not None and self._recognizer.front().activity != sent.page.found.activity

    def note_choice(self, page: CrawledPage, probe: Probe, restored: bool | None = None) -> None:
        known = probe.control
        restored = is_original(self._graph, page, known) if restored is None else restored
        self._journal.record(Chose(page=page.name, control=known.ref, restored=restored))

    def _first_try(self, sent: SentInput) -> None:
        known, item, snapshot = sent.probe.control, self._item(sent), self._session.snapshot
        unchanged = snapshot.digest == sent.before.digest and not self._recognizer.is_at_other_pages_address(sent.page)
        target, is_new = (sent.page, False) if unchanged else self._land(sent, item)
        page, target = self._graph[sent.page.name], self._graph[target.name]
        # Android restarts a crashed app on an earlier page, and shows no dialog the first time.
        fell_back = target is not page and not is_new and target.depth < page.depth and not page.floating
        crashed = self._recovery.report_crashes(fell_back and not known.tab, page, known.ref, sent.probe.gesture)
        if crashed and fell_back:
            self._conclude(sent, sent.as_move("crash"))
            self._router.reset(target)
            return
        if target is page:
            changed = snapshot.layout != sent.before.layout or snapshot.screen.keyboard
            alive = changed or sent.loads_again
            self._conclude(sent, sent.as_move("crash" if crashed else "same" if alive else "nothing"))
        else:
            if self._answered(page, sent.probe, target):
                self.note_choice(page, sent.probe)
            self._conclude(sent, sent.as_move("page", target.name), recorded=is_new)
        self._arrive(sent, self._recognizer.save_variant(target, by_own_tap=target is page), item)

    def _replayed(self, sent: SentInput) -> None:
        """A control that is used to get somewhere. What it does now adds to the map, but takes nothing from it."""
        page, item, way_in = sent.page, self._item(sent), self._way_in
        target = self._recognizer.identify(sent.expected, item)
        if target is None and not (sent.expected and sent.expected.floating) and self._recovery.dismiss_popup("lost"):
            target = self._recognizer.identify(sent.expected, item)
        if not self._session.snapshot.in_app:
            self._recovery.return_to_known_page(page)
            return
        if not sent.applied <= controls_on_the_way(self._graph, page, sent.probe.control):
            self._end_without_record(sent, target, item)
            return
        known = sent.probe.control.moves.get(sent.probe.gesture)
        if known and way_in and self._shows_two_pages(sent, target, way_in):
            page = self._recognizer.split(page, sent.before, way_in[1])
            self._router.went_back()
            self._router.moved(page.control(known.control), page, ())
            sent, known = replace(sent, page=page, probe=Probe(page.control(known.control), known.gesture)), None
        if target is None:
            target, is_new = self._land(sent, item)
            known = known or (sent.as_move("page") if is_new else None)
        if target is not self._graph[page.name] and (known is None or known.inferred):
            self._conclude(replace(sent, expected=None), sent.as_move("page", target.name))
        self._arrive(sent, target, item)

    def _end_without_record(self, sent: SentInput, target: CrawledPage | None, item: tuple[str, ...]) -> None:
        """The app was in a mode that the control's own way does not set, so where it has led says nothing."""
        if target:
            self._arrive(sent, target, item)
        else:
            self._recovery.launch()

    def _shows_two_pages(self, sent: SentInput, target: CrawledPage | None, way_in: tuple[int, Moved]) -> bool:
        """Return True if a fixed control has led elsewhere, from a screen that another way opened and that differs."""
        page, known, expected = self._graph[sent.page.name], sent.probe.control, sent.expected
        if way_in[0] != sent.before.digest or not page.via or way_in[1].control == page.via.control:
            return False
        if expected is None or target in (self._graph[expected.name], page) or expected.depth <= page.depth:
            return False
        varies = page.is_data(known.ref.group) or self._graph.index[page.name].data_words or page.floating
        walled = is_sign_in(expected.screen) or is_sign_in(self._session.snapshot.screen)
        differs = template_of(sent.before.screen, page.found.activity) != self._graph.index.first(page.name)
        return differs and not varies and not walled and self._session.snapshot.screen.shape == expected.screen.shape

    def _land(self, sent: SentInput, item: tuple[str, ...]) -> tuple[CrawledPage, bool]:
        screens = sent.before.screen, self._session.snapshot.screen
        arrival = Arrival(sent.page, sent.probe, sent.words, *screens, self._router.below)
        page, is_new = self._recognizer.land(arrival, sent.as_move("page"), item)
        if is_new:
            self._journal.record(*same_template(self._graph, page))
        elif sent.typed and sign_in_form(screens[0]) and sign_in_form(page.screen) and not sign_in_form(screens[1]):
            # A page with the form in its side bar looks much the same once signed in, but it leads to other things.
            return self._recognizer.split(page, self._session.snapshot, sent.as_move("page")), True
        return page, is_new

    def _arrive(self, sent: SentInput, target: CrawledPage, item: tuple[str, ...]) -> None:
        self._way_in = self._session.snapshot.digest, sent.as_move("page", target.name)
        self._router.moved(sent.probe.control, self._graph[target.name], item)

    def _item(self, sent: SentInput) -> tuple[str, ...]:
        """Return the name of the item of data that the input opened."""
        return sent.words[:1] if sent.page.lists.get((sent.probe.control.ref.group, sent.probe.gesture)) else ()

    def _answered(self, page: CrawledPage, probe: Probe, target: CrawledPage) -> bool:
        """Return True if the control was an option that closed its menu, which may have changed a setting."""
        known, screen = probe.control, self._session.snapshot.screen
        in_menu = page.floating or (page.is_in_menu(known) and known not in page.locate(screen))
        is_option = (
            known.ref.kind == "button" and known.ref.label and not screen.vocabulary.is_plain_answer(known.ref.label)
        )
        return bool(in_menu and is_option and target is self._router.below)

    def _excluded(self, sent: SentInput) -> str:
        """A script can go to an address that no link would have been followed to."""
        if not sent.page.found.address or self._recognizer.remembered() or sent.typed:
            return ""
        path = self._recognizer.front().activity
        return (
            ""
            if path == sent.page.found.activity or is_sign_in(self._session.snapshot.screen)
            else self._addresses.refusal(path)
        )

    def _left_app(self, sent: SentInput, seen: Snapshot) -> None:
        if seen.unreadable:
            self._journal.record(
                sent.as_skip("unreadable_page", f"no dump of the page that it opens can be read. {seen.unreadable}")
            )
        elif not wait_for_owner(self._session):  # if it had to, the tap is tried again
            crashed = self._recovery.report_crashes(True, sent.page, sent.probe.control.ref, sent.probe.gesture)
            self._conclude(
                sent, sent.as_move("crash") if crashed else sent.as_move("external", seen.screen.front_package)
            )
        self._recovery.return_to_known_page(sent.page)

    def _conclude(self, sent: SentInput, move: Moved, recorded: bool = False) -> None:
        probe, target = sent.probe, self._graph.target(move)
        turned_away = target and self._graph.signed_in and is_sign_in(target.screen) and not sent.typed
        if turned_away and not recorded and probe not in self._second_tries:
            self._second_tries.add(probe)  # this phone may have yet to sign in; the control is tried again after that
            return
        if not recorded and (sent.expected is None or probe.gesture not in probe.control.moves):
            self._journal.record(move)
        self._learn(sent.page, probe.control.ref.group, probe.gesture)

    def _learn(self, page: CrawledPage, group: str, gesture: Gesture) -> None:
        """Once a list on a page is known, the page may prove to differ from its siblings in nothing else."""
        graph = self._graph
        self._journal.record(*merges(graph, graph[page.name], group, gesture))
        page = graph[page.name]
        if learned := learned_list(graph, page, group, gesture):
            self._journal.record(learned)
        if page.via and (learned or page.is_data(group)) and graph[page.via.page].depth < page.depth:
            self._learn(graph[page.via.page], page.via.control.group, page.via.gesture)
