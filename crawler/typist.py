"""Fills and sends forms on one phone, signs in, and runs the user's set-up script."""

import logging
from collections.abc import Callable

from crawler.forms import filling
from crawler.frontier import Probe
from crawler.page import Page, Spot
from crawler.prober import Attempt, Prober
from navigation.session import DeviceSession
from navigation.snapshot import Snapshot
from schemas.errors import DeviceError, TapatlasError
from schemas.journal import Reopened, SignInTried, Typed
from viewtree.screen.forms import fields, is_sign_in, sign_in_button, signs_in_by_code
from viewtree.text.words import id_words

log = logging.getLogger(__name__)
Setup = Callable[[DeviceSession], None]

MAX_FAILED_SIGN_INS = 2
_MAX_BUTTONS = 3


class Typist:
    def __init__(self, prober: Prober, setup: Setup | None) -> None:
        self.prober, self.setup = prober, setup
        self.session, self.book, self.atlas, self.trail = prober.session, prober.book, prober.atlas, prober.trail
        self.inputs, self.vocabulary = prober.book.guard.inputs, prober.session.vocabulary

    def send_form(self, page: Page) -> None:
        """Types, then taps the likeliest buttons until one of them leads on."""
        typed = self.prober.fill(page, self.inputs)
        if not typed:
            return
        if self.prober.lookout.identify(page) is not page:  # results came while typing
            self._observe_field(page, typed)
            return
        for spot in self._buttons(page, typed):
            self.prober.try_control(page, Probe(spot), typed=typed)
            if (here := self.trail.here) is not page:
                got_through = here and not here.floating and not self.is_wall(here)
                if got_through and signs_in_by_code(page.screen):
                    self.note_signed_in(page.name)
                return
        self._press_enter(page, typed)

    def replay(self, page: Page, probe: Probe, target: Page) -> bool:
        """Walks a known move that needs typing."""
        if is_sign_in(page.screen):
            return self.sign_in(page)
        typed = self.prober.fill(page, self.inputs)
        if typed and probe.spot.moves[probe.gesture].enter:
            if self.prober.lookout.identify(page) is page:
                self._press_enter(page, typed, target)
            else:
                self._observe_field(page, typed, target)
            return True
        return bool(typed) and self.prober.try_control(page, probe, target, typed)

    def may_sign_in(self, page: Page) -> bool:
        with self.book.lock:
            failed = [tried.page for tried in self.book.this_run(SignInTried) if not tried.succeeded]
        has_form = is_sign_in(page.screen) and filling(page.screen, self.inputs, self.vocabulary)
        return bool(has_form) and len(failed) < MAX_FAILED_SIGN_INS and page.name not in failed

    def sign_in(self, page: Page) -> bool:
        """One try. It has worked if the form has gone, once any message over it is closed."""
        if not self.may_sign_in(page):
            return False
        typed = self.prober.fill(page, self.inputs)
        screen = self.session.snapshot.screen
        button = sign_in_button(screen)
        spot = next((spot for spot, control in page.locate(screen).items() if control is button), None)
        if spot is None and button is not None:  # it was disabled until the fields were filled
            self.book.add_view(page, self.session.snapshot, None, "variant")
            spot = next((spot for spot, control in page.locate(screen).items() if control is button), None)
        if spot and any(field.secret for field in typed):
            self.prober.try_control(page, Probe(spot), typed=typed)
        here = self.trail.here
        if here and here is not page and here.floating and self.session.back().changed:
            here = self.prober.recovery.find_feet(page)
        succeeded = here is not None and not is_sign_in(here.screen)
        if succeeded:
            self.trail.stack = [entry for entry in self.trail.stack if entry[0] != page.name]
            self.note_signed_in(page.name)
        else:
            self.book.record(SignInTried(page=page.name, succeeded=False))
            log.warning("Signing in on “%s” failed. Check the --input values.", page.label)
        return succeeded

    def run_setup(self) -> TapatlasError | None:
        """Returns the script's failure, if any. It may have signed in although a step failed."""
        failure = None
        self.prober.recovery.launch()
        try:
            if self.setup:
                self.setup(self.session)
        except DeviceError:
            raise
        except TapatlasError as error:
            failure = error
        self.session.settle()
        lookout, recovery = self.prober.lookout, self.prober.recovery
        if failure or not recovery.clear_system().in_app:
            recovery.launch()
        else:
            self.trail.reset(page := lookout.enter("launch"))
            self.trail.after_setup = page.name
        return failure

    def walled(self) -> list[tuple[Page, Probe]]:
        """The controls that ran into the sign-in page without meaning to."""
        walls = [wall for wall in self.atlas if self.is_wall(wall)]
        return [
            (source, Probe(spot, move.gesture))
            for source in self.atlas
            if source not in walls and not any(c.password for c in source.screen.controls)
            for spot, move in self.atlas.moves(source)
            if self.atlas.target(move) in walls and not self.vocabulary["sign_in"].find(spot.ref.label)
        ]

    def note_signed_in(self, page: str = "") -> None:
        """Controls that ran into the sign-in page now lead elsewhere."""
        self.prober.signed_in = True
        self.trail.forgive()
        with self.book.lock:
            if not self.atlas.signed_in:
                for source, probe in self.walled():
                    self.book.record(Reopened(page=source.name, control=probe.spot.ref, gesture=probe.gesture))
                self.book.record(SignInTried(page=page, succeeded=True))

    def is_wall(self, page: Page) -> bool:
        """A sign-in page of any kind, or a dialog that asks for one."""
        words = [page.screen.title, *(line for line, _ in page.screen.texts if page.floating)]
        asks = any(map(self.vocabulary["sign_in"].find, words)) and page.depth > 0
        return asks or is_sign_in(page.screen) or signs_in_by_code(page.screen)

    def _buttons(self, page: Page, typed: tuple[Typed, ...]) -> list[Spot]:
        """Those that read as the form's button; then those near it that did nothing while it was empty."""
        top = min(field.field.bounds[1] for field in typed)
        spots = [
            spot for spot in page.locate(self.session.snapshot.screen) if spot.ref.kind == "button" and not spot.skip
        ]
        near = [spot for spot in spots if not spot.tab and not page.is_data(spot.ref.group)]
        near.sort(key=lambda spot: spot.ref.bounds[3] <= top)  # what is above the fields comes last
        named = [spot for spot in near if self.vocabulary["submit"].is_all_of(spot.ref.label)]
        idle = [spot for spot in near if "tap" not in spot.moves or spot.moves["tap"].outcome in ("nothing", "same")]
        idle = [spot for spot in idle if not self.vocabulary.is_plain_answer(spot.ref.label)]
        return (named or idle)[:_MAX_BUTTONS]

    def _press_enter(self, page: Page, typed: tuple[Typed, ...], expected: Page | None = None) -> None:
        """Only in a search box: elsewhere Enter can send a message or save a record, past the guard."""
        ref = typed[-1].field
        if not any(
            self.vocabulary["search"].find(name) for name in (ref.label, id_words(ref.resource_id), page.screen.title)
        ):
            return
        before = self.session.snapshot
        control = page.locate(before.screen).get(page.spot(ref))
        if control and control.node.submits not in ("", "get", "script"):
            return  # a filter box inside a larger form, all of which Enter would send
        if control and not control.node.focused:
            self.session.tap(control.point, lambda now: any(field.node.focused for field in fields(now.screen)))
        self.session.key("enter")
        self.prober.observe(Attempt(page, Probe(page.spot(ref)), (), before, expected, typed, enter=True))

    def _observe_field(self, page: Page, typed: tuple[Typed, ...], expected: Page | None = None) -> None:
        empty_form = Snapshot("", page.screen)
        self.prober.observe(
            Attempt(page, Probe(page.spot(typed[-1].field)), (), empty_form, expected, typed, enter=True)
        )
