"""Signs one phone in: with the inputs, one form after another, or with the user's set-up script."""

import logging
from collections.abc import Callable

from crawler.actions.form_filler import FormFiller
from crawler.actions.prober import Prober
from crawler.actions.recognizer import PageRecognizer
from crawler.actions.recovery import Recovery
from crawler.model.graph import PageGraph
from crawler.model.journal import Journal
from crawler.model.page import CrawledPage
from crawler.planning.frontier import Probe
from crawler.planning.router import Router
from crawler.planning.sign_in import SignInPlan, is_wall
from navigation.session import DeviceSession
from schemas.errors import DeviceError, TapatlasError
from schemas.journal import Reopened, SignInTried, Typed
from viewtree.screen.forms import is_sign_in, sign_in_button, sign_in_form
from viewtree.screen.screen import Screen

log = logging.getLogger(__name__)
SetupScript = Callable[[DeviceSession], None]


class SignIn:
    """However the credentials are sent, a sign-in has worked when the page in front has no form for one any more."""

    def __init__(
        self,
        session: DeviceSession,
        journal: Journal,
        graph: PageGraph,
        plan: SignInPlan,
        router: Router,
        recognizer: PageRecognizer,
        recovery: Recovery,
        prober: Prober,
        forms: FormFiller,
        script: SetupScript | None,
    ) -> None:
        self._session, self._journal, self._graph, self._plan, self._router = session, journal, graph, plan, router
        self._recognizer, self._recovery, self._prober, self._forms = recognizer, recovery, prober, forms
        self._script = script
        self._signed_in = False  # on this phone, in this run
        self._number = 0  # of this phone's sign-in, among those of all

    def again(self) -> bool:
        """Sign in if the page in front asks for it: each phone does so itself, and a session can lapse between runs."""
        here = self._router.here
        if here is None or not self._graph.signed_in:
            return False
        if self._signed_in and self._was_displaced(here):
            self._signed_in, self._plan.has_one_session = False, True
        if self._signed_in or not (is_wall(here) or sign_in_form(self._session.snapshot.screen)):
            return False
        if self._script:
            self.by_script()
            return True
        while here and self._plan.fits(here, again=True) and not self._signed_in:
            self.by_form(here)
            here = None if self._router.here is here else self._router.here
        return self._signed_in

    def _was_displaced(self, here: CrawledPage) -> bool:
        """Return True if a site asks the first browser to sign in again, now that another has signed in."""
        is_first_of_several = self._number == 1 < self._plan.sign_ins
        return is_first_of_several and here.location.is_address and bool(sign_in_form(self._session.snapshot.screen))

    def by_form(self, page: CrawledPage) -> None:
        """Fill and send the form in front, once. A failure is recorded with its cause."""
        empty = self._session.snapshot.screen
        typed = self._forms.fill(page, signs_in=True)
        filled = self._session.snapshot.screen
        self._session.take_toast()
        if refused := self._plan.not_typed(empty, typed):
            reason = f"the field “{refused[0]}” did not take its value"
        else:
            reason = self._send(page, typed) or self._read_answer(page, filled)
        if reason:
            self._plan.note_failure(page)
            self._journal.record(SignInTried(page=page.name, succeeded=False, reason=reason))
            log.warning("Signing in on “%s” failed: %s.", page.label, reason)

    def _read_answer(self, page: CrawledPage, filled: Screen) -> str:
        """Note that a form that was sent has signed in or led to its next step. Otherwise return why it has not."""
        message, here = self._message(filled), self._router.here
        over_form = here and here is not page and here.floating and not is_sign_in(here.screen)
        if over_form and self._session.back().changed:  # a refusal, or a welcome
            here = self._recovery.return_to_known_page(page)
        if here and here is not page and not sign_in_form(self._session.snapshot.screen):
            self._router.forget(page)
            self.note_success(page.name)
            return ""
        if here and here is not page and self._plan.fits(here, again=True):
            self._plan.note_step(page)
            return ""
        if here and here is not page and (lacks := self._plan.lacks_input(here.screen)):
            return f"the next form {lacks}"
        return self._why_refused(message, filled)

    def _why_refused(self, message: str, filled: Screen) -> str:
        said = f"the app said “{message}”" if message else "the app showed the form again"
        if lacks := self._plan.lacks_input(filled):
            return f"{said}; the form also {lacks}"
        return said if message else f"{said}; check the values"

    def by_script(self) -> TapatlasError | None:
        """Run the set-up script after a launch, and return its failure. It may have signed in all the same."""
        session, failure = self._session, None
        self._recovery.launch()
        try:
            session.without_writes(lambda: self._script and self._script(session), unless=True)
        except DeviceError:
            raise
        except TapatlasError as error:
            failure = error
        session.settle()
        if failure or not self._recovery.clear_system().in_app:
            self._recovery.launch()
        else:
            self._router.reset(self._recognizer.enter("launch"), "setup")
        self._signed_in = True
        return failure

    def note_success(self, page: str = "") -> None:
        """Controls that ran into the sign-in page now lead elsewhere, so they are to be tried again."""
        self._plan.sign_ins += 1
        self._signed_in, self._number = True, self._plan.sign_ins
        self._router.forget_failures()
        if not self._graph.signed_in:
            again = self._plan.turned_away()
            reopened = (Reopened(page=source.name, control=p.control.ref, gesture=p.gesture) for source, p in again)
            self._journal.record(*reopened, SignInTried(page=page, succeeded=True))

    def _send(self, page: CrawledPage, typed: tuple[Typed, ...]) -> str:
        """Tap the form's button. Return why that could not be done, or nothing."""
        snapshot = self._session.snapshot
        button = sign_in_button(snapshot.screen)
        if button is None or button.blocked or not typed:
            if lacks := self._plan.lacks_input(snapshot.screen):
                return f"the form also {lacks}"
            return "the form's button stayed disabled; if a box must be ticked first, script that with --setup"
        if button not in page.locate(snapshot.screen).values():  # it was disabled until the fields were filled
            self._journal.add_view(page, snapshot, None, "variant")
        known = next(known for known, control in page.locate(snapshot.screen).items() if control is button)
        self._prober.try_control(page, Probe(known), typed=typed)
        refused = known.skip and known.skip.gap != "input_required"
        return f"“{button.label}” was not tapped, since {known.skip.reason}" if refused and known.skip else ""

    def _message(self, before: Screen) -> str:
        """Return what the app has put on the screen, or in a toast, since the form was filled."""
        screen, old = self._session.snapshot.screen, {line for line, _ in before.texts}
        new = [line for line, _ in screen.texts if line not in old]
        return self._session.take_toast() or max(new[:4], key=len, default="")[:200]
