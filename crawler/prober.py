"""Tries one control on one phone, and records what it did."""

from dataclasses import dataclass

from crawler.forms import Input, filling
from crawler.frontier import Probe, is_original
from crawler.judgement import Arrival, reconsider
from crawler.logbook import Logbook
from crawler.lookout import Lookout
from crawler.page import Page, Spot
from crawler.recovery import Recovery
from crawler.sampling import learned_list
from crawler.scrolling import bring_into_view
from crawler.trail import Trail
from navigation.interruptions import wait_for_owner
from navigation.session import DeviceSession
from navigation.snapshot import Snapshot
from schemas.journal import Chose, Gesture, Moved, Outcome, Skipped, Typed
from viewtree.identity.template import same_screen, template_of
from viewtree.screen.controls import Control
from viewtree.screen.forms import is_sign_in, takes_secret
from viewtree.screen.same_control import refs_of
from viewtree.screen.screen import Screen


@dataclass(frozen=True)
class Attempt:
    """An input that was just sent."""

    page: Page
    probe: Probe
    words: tuple[str, ...]
    before: Snapshot
    expected: Page | None = None  # where it led before, if it is being used to get somewhere
    typed: tuple[Typed, ...] = ()
    enter: bool = False

    def as_move(self, outcome: Outcome, target: str = "") -> Moved:
        return Moved(
            page=self.page.name,
            control=self.probe.spot.ref,
            gesture=self.probe.gesture,
            outcome=outcome,
            target=target,
            typed=self.typed,
            enter=self.enter,
        )


class Prober:
    def __init__(self, session: DeviceSession, book: Logbook, max_scrolls: int) -> None:
        self.session, self.book, self.atlas, self.max_scrolls = session, book, book.atlas, max_scrolls
        self.trail = Trail(book.atlas, session.vocabulary)
        self.lookout = Lookout(session, book, self.trail)
        self.recovery = Recovery(session, book, self.trail, self.lookout)
        self.signed_in = False  # on this phone, in this run
        self._interrupted: set[Probe] = set()

    def find(self, page: Page, probe: Probe) -> Control | None:
        """The control, in view and clear of the keyboard. Any safe row stands in for a row of data that has gone."""
        group = probe.spot.ref.group

        def any_row(screen: Screen) -> Control | None:
            rows = (
                c for c in screen.controls if c.group == group and not c.cut and (group, probe.gesture) in page.lists
            )
            return next((c for c in rows if not self.book.guard.objection(c, self.book.place(page, screen))), None)

        def look() -> Control | None:
            return bring_into_view(self.session, self.lookout, page, probe.spot, any_row, max(self.max_scrolls, 1) + 2)

        control = look()
        if control is None and self._reveal(page, probe.spot.revealed_by):
            control = look()
        if control is None and self._reopen(page):
            control = look()
        return self.session.uncover(control) if control else None

    def _reveal(self, page: Page, opener: Spot | None) -> bool:
        """Taps again what made a control show. True if that left the page in front."""
        control = self.find(page, Probe(opener)) if opener else None
        if control is None or self.book.guard.objection(control, self.book.place(page, self.session.snapshot.screen)):
            return False
        if not control.node.expanded:
            self.session.tap(control.point)
        return self.lookout.identify(page) is page

    def _reopen(self, page: Page) -> bool:
        """A filter or a closed section can hide a control that the page has when it is opened afresh."""
        if not page.found.address or page.floating or self.lookout.identify(page) is not page:
            return False
        self.session.open_link(page.found.address)
        self.trail.reset(page)
        return self.lookout.identify(page) is page

    def try_control(
        self, page: Page, probe: Probe, expected: Page | None = None, typed: tuple[Typed, ...] = ()
    ) -> bool:
        """False if the control was not there. The guard is asked again, since the live screen is what counts."""
        control = self.find(page, probe)
        if control is None:
            return False
        before = self.session.snapshot
        if objection := self.book.guard.objection(control, self.book.place(page, before.screen)):
            self.book.record(
                Skipped(page=page.name, control=probe.spot.ref, gap=objection.gap, reason=objection.reason)
            )
            return True
        if probe.spot.ref.kind == "choice":
            self._note_choice(page, probe)  # first, so that a kill cannot hide a changed setting
        self.recovery.report_crashes(False, page)  # what the page raised by itself is not this control's doing
        started = self.session.device.clock.now()
        if control.kind == "field":
            self.session.tap(control.point, lambda now: now.layout != before.layout or now.screen.keyboard is not None)
        else:
            (self.session.long_press if probe.gesture == "hold" else self.session.tap)(control.point)
        self._outwait_noise(before, started)
        if typed and not self.session.snapshot.changed:
            self.session.await_change(self.session.waits.settle)  # a form's answer comes from a server
        self.observe(Attempt(page, probe, control.words, before, expected, typed))
        return True

    def fill(self, page: Page, inputs: list[Input]) -> tuple[Typed, ...]:
        """Types into the form in front. Returns the fields that took their value."""
        session, typed = self.session, []
        for label in [given.label for _, given in filling(session.snapshot.screen, inputs, session.vocabulary)]:
            screen = session.snapshot.screen
            for control, given in [
                pair for pair in filling(screen, inputs, session.vocabulary) if pair[1].label == label
            ][:1]:
                if self.book.guard.objection(control, self.book.place(page, screen)):
                    continue
                secret = given.secret or takes_secret(control, session.vocabulary)
                if secret:
                    session.secrets.add(given.value)
                spots = (spot.ref for spot, found in page.locate(screen).items() if found is control)
                ref = next(spots, None) or refs_of([control])[0]
                if session.type_into(control, given.value):
                    typed.append(Typed(field=ref, input=given.label, secret=secret))
                else:
                    reason = f"the field did not take the value of the input {given.label!r}"
                    self.book.record(Skipped(page=page.name, control=ref, gap="input_required", reason=reason))
        session.close_keyboard()
        return tuple(typed)

    def _outwait_noise(self, before: Snapshot, started: float) -> None:
        """A carousel can turn just after a tap whose own effect is still to come."""
        session, was = self.session, template_of(before.screen)
        marks = [control.checked for control in before.screen.controls]
        while session.snapshot.changed and session.snapshot.in_app and not session.snapshot.screen.keyboard:
            screen, left = session.snapshot.screen, started + session.react - session.device.clock.now()
            if left <= 0 or marks != [c.checked for c in screen.controls] or not same_screen(was, template_of(screen)):
                return
            session.await_change(left)

    def observe(self, attempt: Attempt) -> None:
        """Works out what the input did, records it, and leaves the phone on a known page."""
        page, probe = attempt.page, attempt.probe
        snapshot = self.recovery.clear_system()
        if not snapshot.in_app:
            self._left_app(attempt)
            return
        if probe not in self._interrupted and attempt.expected is None and self.recovery.dismiss_popup(asked_for=True):
            # If the same dialog comes on the second try too, it is this control's own.
            self._interrupted.add(probe)
            if not self.session.snapshot.in_app or self.lookout.identify(page) is page:
                self.recovery.find_feet(page)
                return
        item = attempt.words[:1] if page.lists.get((probe.spot.ref.group, probe.gesture)) else ()
        if self.session.snapshot.digest == attempt.before.digest:
            target, is_new = page, False
        elif attempt.expected:
            self._replayed(attempt, item)
            return
        else:
            arrival = Arrival(page, probe, attempt.words, template_of(attempt.before.screen, page.found.activity))
            target, is_new = self.lookout.land(arrival, attempt.as_move("page"), item)
        page = self.atlas[page.name]
        # Android restarts a crashed app on an earlier page, and shows no dialog the first time.
        fell_back = target is not page and not is_new and target.depth < page.depth and not page.floating
        crashed = self.recovery.report_crashes(fell_back and not probe.spot.tab, page, probe.spot.ref, probe.gesture)
        if crashed and fell_back:
            self._conclude(attempt, attempt.as_move("crash"))
            self.trail.reset(target)
            return
        if target is page:
            changed = self.session.snapshot.layout != attempt.before.layout or self.session.snapshot.screen.keyboard
            alive = changed or (probe.spot.link and probe.spot.ref.route == page.found.activity)  # a link to itself
            self._conclude(attempt, attempt.as_move("crash" if crashed else "same" if alive else "nothing"))
        else:
            in_bar = probe.spot in page.locate(self.session.snapshot.screen)  # it is on the page that it opened, too
            answered = (
                (page.floating or (page.has_siblings(probe.spot) and not in_bar))
                and target is self.trail.below
                and probe.spot.ref.kind == "button"
            )
            if answered and probe.spot.ref.label and not self.session.vocabulary.is_plain_answer(probe.spot.ref.label):
                self._note_choice(page, probe)
            self._conclude(attempt, attempt.as_move("page", target.name), recorded=is_new)
        self.trail.moved(probe.spot, self.lookout.save_variant(target), item)

    def _replayed(self, attempt: Attempt, item: tuple[str, ...]) -> None:
        """A control that is used to get somewhere. What it does now adds to the map, but takes nothing from it."""
        page, probe = attempt.page, attempt.probe
        target = self.lookout.identify(attempt.expected, item)
        if (
            target is None
            and not (attempt.expected and attempt.expected.floating)
            and self.recovery.dismiss_popup(False)
        ):
            target = self.lookout.identify(attempt.expected, item)
        known = probe.spot.moves.get(probe.gesture)
        if target is None and self.session.snapshot.in_app:
            arrival = Arrival(page, probe, attempt.words, template_of(attempt.before.screen, page.found.activity))
            target, _ = self.lookout.land(arrival, attempt.as_move("page"), item)
        elif target and target is not page and (known is None or known.inferred):
            self._conclude(attempt, attempt.as_move("page", target.name), first_try=True)
        if target is None:
            self.recovery.find_feet(page)
        else:
            self.trail.moved(probe.spot, target, item)

    def _left_app(self, attempt: Attempt) -> None:
        other = self.session.snapshot.screen.front_package
        if not wait_for_owner(self.session):  # if it had to, the tap is tried again
            crashed = self.recovery.report_crashes(True, attempt.page, attempt.probe.spot.ref, attempt.probe.gesture)
            self._conclude(attempt, attempt.as_move("crash") if crashed else attempt.as_move("external", other))
        self.recovery.find_feet(attempt.page)

    def _conclude(self, attempt: Attempt, move: Moved, recorded: bool = False, first_try: bool = False) -> None:
        probe = attempt.probe
        with self.book.lock:
            known, target = probe.spot.moves.get(probe.gesture), self.atlas.target(move)
            walled = target and not self.signed_in and self.atlas.signed_in and is_sign_in(target.screen)
            if walled and not recorded and probe not in self._interrupted and self.book.guard.inputs:
                self._interrupted.add(probe)  # this phone has yet to sign in; the control is tried again after that
                return
            if not recorded and (known is None or attempt.expected is None or first_try):
                self.book.record(move)
            self._learn_list(self.atlas[attempt.page.name], probe.spot.ref.group, probe.gesture)

    def _learn_list(self, page: Page, group: str, gesture: Gesture) -> None:
        if learned := learned_list(self.atlas, page, group, gesture, self.session.vocabulary):
            self.book.record(learned)
            if learned.target and page.via and (verdict := reconsider(self.atlas, page)):
                self.lookout.learn(verdict)
                self._learn_list(self.atlas[page.via.page], page.via.control.group, page.via.gesture)

    def _note_choice(self, page: Page, probe: Probe) -> None:
        with self.book.lock:
            self.book.record(
                Chose(page=page.name, control=probe.spot.ref, restored=is_original(self.atlas, page, probe.spot))
            )
