"""Types the user's inputs into a page's fields, and sends the form."""

from collections.abc import Sequence

from crawler.actions.outcomes import OutcomeRecorder, SentInput
from crawler.actions.prober import Prober
from crawler.actions.recognizer import PageRecognizer
from crawler.model.journal import Journal
from crawler.model.page import CrawledPage, KnownControl
from crawler.planning.frontier import Probe
from crawler.planning.inputs import CrawlInput, filling, filling_of
from crawler.planning.router import Router
from crawler.planning.triage import Triage
from navigation.session import DeviceSession
from navigation.snapshot import Snapshot
from schemas.journal import Skipped, Typed
from viewtree.screen.forms import Purpose, fields, form_of, forms_of, is_sign_in, names_a_code, takes_secret
from viewtree.screen.same_control import refs_of
from viewtree.screen.screen import Screen

_MAX_BUTTONS = 3


class FormFiller:
    """Fills the form in front on one phone. Its button is tapped, and Enter pressed, only as the guard allows."""

    def __init__(
        self,
        session: DeviceSession,
        journal: Journal,
        triage: Triage,
        router: Router,
        recognizer: PageRecognizer,
        prober: Prober,
        outcomes: OutcomeRecorder,
        inputs: Sequence[CrawlInput],
    ) -> None:
        self._session, self._journal, self._triage, self._router = session, journal, triage, router
        self._recognizer, self._prober, self._outcomes, self._inputs = recognizer, prober, outcomes, inputs

    def fill(self, page: CrawledPage, signs_in: bool = False) -> tuple[Typed, ...]:
        """Type into the sign-in form in front, or else into the others. Return the fields that took their value."""
        session, typed = self._session, []
        for place, given in enumerate(self._inputs_for(session.snapshot.screen, signs_in)):
            screen = session.snapshot.screen
            control = next((field for field, value in filling(screen, self._inputs) if value is given), None)
            if control is None or not self._triage.decide(page, control, screen).tap:
                continue
            # In a sign-in form, whatever follows the name is a password or a code.
            is_credential = takes_secret(control, screen.vocabulary) or (
                signs_in and (place > 0 or names_a_code(given.label))
            )
            if is_credential:
                session.secrets.add(given.value)
            refs = (known.ref for known, found in page.locate(screen).items() if found is control)
            ref = next(refs, None) or refs_of([control])[0]
            if session.type_into(control, given.value):
                typed.append(Typed(field=ref, input=given.label, secret=is_credential))
            else:
                reason = f"the field did not take the value of the input {given.label!r}"
                self._journal.record(Skipped(page=page.name, control=ref, gap="input_required", reason=reason))
        session.close_keyboard()
        return tuple(typed)

    def _inputs_for(self, screen: Screen, signs_in: bool) -> list[CrawlInput]:
        forms = (form for form in forms_of(screen) if (form.purpose is Purpose.SIGN_IN) == signs_in)
        return [given for form in forms for _, given in filling_of(form, self._inputs)]

    def send(self, page: CrawledPage) -> None:
        """Fill the form, then tap the likeliest buttons until one of them leads on."""
        typed = self.fill(page)
        if not typed or self._answered_while_typing(page, typed):
            return
        for known in self._buttons(page, typed):
            self._prober.try_control(page, Probe(known), typed=typed)
            if self._router.here is not page:
                return
        self._press_enter(page, typed)

    def replay(self, page: CrawledPage, probe: Probe, target: CrawledPage) -> bool:
        """Walk a known move that needs typing. Return False if it could not be sent."""
        typed = self.fill(page, signs_in=is_sign_in(page.screen))
        if typed and probe.control.moves[probe.gesture].enter:
            if not self._answered_while_typing(page, typed, target):
                self._press_enter(page, typed, target)
            return True
        return bool(typed) and self._prober.try_control(page, probe, target, typed)

    def _buttons(self, page: CrawledPage, typed: tuple[Typed, ...]) -> list[KnownControl]:
        """Return the form's likeliest buttons, less those that are known to lead elsewhere while it is empty."""
        screen = self._session.snapshot.screen
        located = page.locate(screen)
        field = located.get(page.control(typed[-1].field))
        form = form_of(field, screen) if field else None
        if form is None:
            return []
        known_as = {control: known for known, control in located.items()}
        buttons = [known_as[button] for button in form.buttons if button in known_as]
        buttons = [known for known in buttons if not (known.skip or known.tab or page.is_data(known.ref.group))]
        if buttons and form.is_sure_of(located[buttons[0]]):
            return buttons[:1]
        idle = [k for k in buttons if "tap" not in k.moves or k.moves["tap"].outcome in ("nothing", "same")]
        return idle[:_MAX_BUTTONS]

    def _answered_while_typing(
        self, page: CrawledPage, typed: tuple[Typed, ...], expected: CrawledPage | None = None
    ) -> bool:
        """Record the move if results have come without the form being sent."""
        if self._recognizer.identify(page) is page:
            return False
        probe, empty_form = Probe(page.control(typed[-1].field)), Snapshot("", page.screen)
        self._outcomes.record(SentInput(page, probe, (), empty_form, expected, typed, enter=True))
        return True

    def _press_enter(self, page: CrawledPage, typed: tuple[Typed, ...], expected: CrawledPage | None = None) -> None:
        session, known = self._session, page.control(typed[-1].field)
        before = session.snapshot
        control, first = page.locate(before.screen).get(known), page.locate(page.screen).get(known)
        # Once it is filled, a field may no longer show the hint that says what it is for.
        looks = ((control, before.screen), (first, page.screen))
        if control is None or not any(c and session.guard.may_press_enter(c, screen) for c, screen in looks):
            return
        if not control.node.focused:
            session.tap(control.point, lambda now: any(field.node.focused for field in fields(now.screen)))
        session.key("enter")
        self._outcomes.record(SentInput(page, Probe(known), (), before, expected, typed, enter=True))
