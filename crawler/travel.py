"""Takes one phone to a page: by Back, else over the known graph, and by a restart last."""

import logging

from crawler.page import Page
from crawler.prober import Prober
from crawler.trail import Step
from crawler.typist import Typist
from navigation.interruptions import clear_launch
from viewtree.screen.forms import is_sign_in

log = logging.getLogger(__name__)
_SPARE_STEPS = 25


class Traveller:
    def __init__(self, prober: Prober, typist: Typist, may_clear_data: bool, links: dict[str, str]) -> None:
        """`links` has each deep link in full, under the form without secrets that the dump knows it by."""
        self.links = links
        self.prober, self.typist, self.may_clear_data = prober, typist, may_clear_data
        self.session, self.trail, self.recovery, self.book = prober.session, prober.trail, prober.recovery, prober.book

    def go_to(self, goal: Page) -> bool:
        if self._walk(goal):
            return True
        # What shows only on a first run can be reached again only with the app's data gone.
        if self.may_clear_data and not self.book.atlas.signed_in:
            self.session.counts["data_clears"] += 1
            self.session.watcher.read(self.session.device.clear_data)
            self.recovery.launch()
            self.trail.forgive()
            return self._walk(goal)
        return False

    def open_link(self, link: str, expected: Page | None = None) -> Page | None:
        """The page that the link opens, if it opens one in the app."""
        self.session.open_link(self.links.get(link, link))
        if not self.recovery.clear_system().in_app:
            self.recovery.find_feet(self.trail.here)
            return None
        lookout = self.prober.lookout
        page = lookout.identify(expected)
        if page is None and clear_launch(self.session).in_app:
            page = lookout.identify(expected) or (None if expected else lookout.enter("link", link))
        if page is None:
            self.recovery.find_feet(None)
        else:
            self.trail.reset(page)
        return page

    def _walk(self, goal: Page) -> bool:
        """Plans afresh after every step, from wherever that step really led."""
        atlas = self.book.atlas
        for _ in range(_SPARE_STEPS + 2 * len(atlas.path(goal)[1])):
            with self.book.lock:
                here, route = self.trail.here, self.trail.nearest(lambda page: page is atlas[goal.name])
            if route is None or not route[1]:
                return route is not None
            step = route[1][0]
            self._take(here, step)
            arrived = self.trail.here
            if arrived is not atlas[step.target.name] and self.sign_in_again():
                continue
            self.trail.outcome(here, step, worked=arrived is atlas[step.target.name])
        return False

    def sign_in_again(self) -> bool:
        """Each phone signs in for itself, and a session can lapse between two runs."""
        here, typist = self.trail.here, self.typist
        if here is None or self.prober.signed_in or not self.book.atlas.signed_in:
            return False
        if typist.may_sign_in(here):
            return typist.sign_in(here)
        if typist.setup and typist.is_wall(here):
            self.run_setup()
            return True
        return False

    def run_setup(self) -> None:
        """A script that reported a failure is believed only if the sign-in page still bars the way."""
        failure = self.typist.run_setup()
        self.prober.signed_in = True
        if failure:
            if not self._gets_past_the_wall():
                raise failure
            log.warning("%s The app is signed in all the same.", failure.cause)
        self.typist.note_signed_in()

    def _gets_past_the_wall(self) -> bool:
        with self.book.lock:
            walled = self.typist.walled()
            start = next(iter(self.book.atlas))
        if not walled:
            return is_sign_in(start.screen) and self.trail.here is not start
        source, probe = walled[0]
        control = self.prober.find(source, probe) if self._walk(source) else None
        if control is None:
            return False
        self.session.tap(control.point)
        landed = self.prober.lookout.identify()
        self.recovery.launch()
        return landed is None or not self.typist.is_wall(landed)

    def _take(self, here: Page | None, step: Step) -> None:
        if step.kind == "launch":
            self.recovery.launch()
        elif step.kind == "setup":
            self.run_setup()
        elif step.kind == "link":
            self.open_link(step.link, step.target)
        elif step.kind == "back":
            if self.session.back().changed:
                self.trail.stack.pop()
            self.recovery.find_feet(step.target)
        elif here and step.probe:
            known = step.probe.spot.moves.get(step.probe.gesture)
            if known and known.typed:
                walked = self.typist.replay(here, step.probe, step.target)
            else:
                walked = self.prober.try_control(here, step.probe, step.target)
            if not walked:
                self.recovery.find_feet(here)
