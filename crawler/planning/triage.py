"""Which controls a crawl leaves alone, why, and which option would have each of them tried."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import urljoin

from crawler.model.graph import PageGraph
from crawler.model.page import CrawledPage, KnownControl
from crawler.planning.addresses import Addresses as Addresses
from crawler.planning.choices import shown_choice
from crawler.planning.inputs import CrawlInput, filling
from schemas.journal import ControlRef, Effect, Event, Reopened, Skipped
from viewtree.safety.guard import Guard
from viewtree.safety.policy import Decision, Place
from viewtree.safety.rules import target_for
from viewtree.screen.controls import Control
from viewtree.screen.forms import field_of, sign_in_button, takes_secret
from viewtree.screen.screen import Screen
from viewtree.text.urls import is_own_route, route_of

_NO_SIGN_IN = "a password goes only into a form that clearly signs in; if this one does, script it with --setup"


class Triage:
    """Asks the guard about a crawl's controls, with all that the crawl knows about each."""

    def __init__(self, graph: PageGraph, guard: Guard, inputs: Sequence[CrawlInput], addresses: Addresses) -> None:
        self._graph, self._guard, self._inputs, self._addresses = graph, guard, inputs, addresses
        self._last: set[KnownControl] = set()
        self._writes_blocked = False

    def expect_blocked_writes(self) -> None:
        """Note that the driver stops requests that would change data, so that more may be tried."""
        self._writes_blocked = True

    def goes_last(self, known: KnownControl) -> bool:
        """Return True for a control that only `--may` allows, which waits until nothing else is left."""
        return known in self._last

    def decide(self, page: CrawledPage, control: Control, screen: Screen) -> Decision:
        opener = self._graph.opener(page)
        place = Place(
            activity=page.found.activity,
            opened_by=opener.ref.label if opener else "",
            observed=self._observed(control),
            writes_blocked=self._writes_blocked,
            choice_shown=shown_choice(opener, page.groups.get(control.group, ())) is not None,
        )
        decision = self._guard.decide(control, screen, place)
        is_local = is_own_route(control.route) and not screen.vocabulary["sign_in"].is_all_of(control.label)
        if decision.tap and is_local and (why := self._addresses.refusal(_address_of(control, page))):
            return replace(decision, why=why, tap=False, gap="excluded")
        return decision

    def skip(self, page: CrawledPage, ref: ControlRef, control: Control, screen: Screen, decision: Decision) -> Skipped:
        """Return the event for a control that the guard has refused."""
        allow = f"--allow {shlex.quote(target_for(control, screen))}"
        drop = f"--drop-avoid {shlex.quote(decision.rule)}"
        if decision.effect != "opens":
            drop += f" {allow}"
        return Skipped(
            page=page.name,
            control=ref,
            gap=decision.gap,
            reason=decision.why,
            effect=decision.effect,
            remedy={"avoided": drop, "excluded": ""}.get(decision.gap, allow),
            may=decision.may,
            unread=decision.unread,
        )

    def review(self, page: CrawledPage, view: str, screen: Screen) -> list[Event]:
        """Return the skips of one tree's controls, so that a page of nothing else needs no visit."""
        events: list[Event] = []
        for known, control in page.locate(screen).items():
            if known.ref.view != view:
                continue
            decision = self.decide(page, control, screen)
            (self._last.add if decision.last else self._last.discard)(known)
            skip = self._missing_input(page, known, control, screen) if decision.tap else None
            skip = skip if decision.tap else self.skip(page, known.ref, control, screen, decision)
            if skip is None:
                events += [Reopened(page=page.name, control=known.ref)] if known.skip else []
            elif skip != known.skip and not (known.skip and known.skip.observed):
                events += [skip] if not known.moves or skip.gap == "avoided" else []
        return events

    def _observed(self, control: Control) -> Effect | None:
        """What a tap on a control with the same words and id was seen to do, on any page."""
        if not control.label and not control.node.own_id:
            return None
        return self._graph.history.observed.get((control.label, control.node.rid))

    def _missing_input(
        self, page: CrawledPage, known: KnownControl, control: Control, screen: Screen
    ) -> Skipped | None:
        if control is sign_in_button(screen):
            reason, remedy = "it signs in, and an empty try can count against the account", ""
        elif control.kind != "field" or any(field is control for field, _ in filling(screen, self._inputs)):
            return None
        elif takes_secret(control, screen.vocabulary) and not sign_in_button(screen):
            reason, remedy = _NO_SIGN_IN, ""
        else:
            name = field_of(control, screen).name.replace("=", " ")
            reason, remedy = "no value was given for this field", name and f"--input {shlex.quote(f'{name}=VALUE')}"
        return Skipped(page=page.name, control=known.ref, gap="input_required", reason=reason, remedy=remedy)


def _address_of(link: Control, page: CrawledPage) -> str:
    """Return the address that a link of the site leads to, as the address bar would show it."""
    address = urljoin(page.found.address or page.found.activity, link.node.href)
    return address if route_of(address) == link.route else link.route  # a <base> can make it another
