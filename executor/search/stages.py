"""Finds a selector's control on a live device, through the six stages."""

from collections.abc import Callable
from typing import Literal, TypeVar

from executor.context import RunContext
from executor.results.artifacts import capture
from executor.search import detours, vision
from executor.search.cache import cache_key
from executor.search.expected_page import ExpectedPage
from executor.search.known_map import Way
from executor.search.located import Located, StepFailure, by_fields, by_similarity, describe, row_matches
from executor.search.shortlist import Shortlist
from schemas.result import STAGES, StageAttempt
from schemas.selector import FIELDS, ItemSelector, Selector
from schemas.selector_cache import CacheEntry
from viewtree.screen.forms import is_sign_in
from viewtree.screen.screen import Screen
from viewtree.selectors.any_item import items_of
from viewtree.selectors.building import selector_for_node
from viewtree.selectors.healing import NEAR_CERTAIN
from viewtree.selectors.matching import Use, asks_for_harm, find, front_of

T = TypeVar("T")

_RETRY_SHARES = (1 / 7, 2 / 7, 4 / 7)  # of the time that a target is waited for


class Search:
    """One search for one control. `page` is the page of the map that it is expected on."""

    def __init__(
        self,
        context: RunContext,
        wanted: Selector | ItemSelector,
        use: Use,
        page: str | None = None,
        heals: bool = True,
    ) -> None:
        if page and context.healing.known_map and isinstance(wanted, Selector):
            wanted = context.healing.known_map.completed(wanted, page)
        self.context, self.session, self.wanted, self.use = context, context.session, wanted, use
        self.selector = wanted if isinstance(wanted, Selector) else None
        self.heals = heals and not context.healing.strict
        self.page, self._expected = page, ExpectedPage(context, page, self.selector, use)
        self.attempts: dict[int, StageAttempt] = {}
        self._twins = 0  # how many controls fitted equally well
        self._detours: list[detours.Detour] = []
        self._routed = self._scrolled = False
        self._shortlist = Shortlist(self.selector, use, context.secrets)

    def run(self) -> Located:
        """Return the control, or raise `StepFailure`."""
        found = self._look() or self._at_its_start() or (self._healed() if self.heals else self._unhealed())
        if self._routed and self._commits(found):
            raise self._not_routed(f"{describe(self.wanted)} was only found on another page")
        return self._finish(found)

    def _at_its_start(self) -> Located | None:
        """Go to the start page that the first step expects. An app may start on the tab that it was left on."""
        context, known = self.context, self.context.healing.known_map
        if not (known and context.just_launched and self.page and self.page in known.starts):
            return None
        if not self._expected.is_elsewhere(context.snapshot) or is_sign_in(context.snapshot.screen):
            return None
        detours.MapRoute(context, {self.page}, self._on_the_way).walk()
        return self._look()

    def on_this_page(self) -> Located:
        """Return a control that may be anywhere on the page in front. Scrolling to it is no heal."""
        found = self._look() or (None if self._twins else self._sweep(self._visit))
        found = found if isinstance(found, Located) else (self._held() if self.heals else None)
        return self._finish(found or self._unhealed())

    def glance(self, screen: Screen, scrolled: bool = False, at_least: float = NEAR_CERTAIN) -> Located | None:
        """Return what stage 1 finds on this screen, or stage 2 with a score of `at_least`. It sends no input."""
        self._twins = 0
        if isinstance(self.wanted, ItemSelector):
            items = items_of(self.wanted.anyItem, screen, self.session.guard) if front_of(screen) is screen else []
            rows = row_matches([row for row in items if row.label not in self.context.passed_over], screen)
            return Located.of(rows[0], 1, "anyItem") if rows else None
        front, found = front_of(screen), None
        # Once a list has moved, what lies at a place in it is chance.
        if not (scrolled and self.wanted.rect and not any(getattr(self.wanted, name) for name in FIELDS[:-1])):
            by_place = self.heals and not scrolled and front is screen
            found, self._twins = by_fields(self.wanted, front, self.use, by_place)
        if found or self._twins or not self.heals or front is not screen:
            return found
        return by_similarity(self.wanted, screen, self.use, at_least)

    @property
    def is_ambiguous(self) -> bool:
        """Whether the latest look found several controls that fit."""
        return self._twins > 1

    def _finish(self, found: Located) -> Located:
        found.attempts = self._report(found)
        if self._detours:
            found.stage = max(found.stage or 0, 5)
            found.notes = [*(move.words for move in self._detours if move.step), *found.notes]
            found.steps_there = [*(move.step for move in self._detours if move.step), *found.steps_there]
        if not self.heals:
            found.notes = []
        self._remember(found)
        return found

    def _commits(self, found: Located | None) -> bool:
        """Return True if the step is a tap that commits: as the crawl saw, or else by its control or its words."""
        match, screen = found.match if found else None, self.context.snapshot.screen
        if self.use != "tap":
            return False
        if match and match.control:
            # Without a page of its own, even a Save may belong to another form.
            effect = self.context.decide(match.control, match.screen).effect
            return effect == "commits" or (effect == "changes" and not self.page)
        if self.selector is None:
            return False
        known = self.context.healing.known_map
        observed = known.observed_for(self.selector, [self.page] if self.page else known.pages) if known else None
        return observed == "commits" if observed else asks_for_harm(self.selector, screen)

    def _not_routed(self, cause: str) -> StepFailure:
        advice = "Add the steps that lead to its page. After a new crawl, check the step's `page`."
        return StepFailure(
            f"{cause}. A step that commits is never taken to another page, so nothing was tapped.",
            advice,
            kind="wrong_page",
        )

    def _look(self) -> Located | None:
        snapshot = self.context.snapshot
        return (
            None
            if self._expected.is_elsewhere(snapshot)
            else self.glance(snapshot.screen, self._scrolled) or self._recall(snapshot.screen)
        )

    def _unhealed(self) -> Located:
        context = self.context
        found = context.wait_until(
            lambda now: None if self._expected.is_elsewhere(now) else self.glance(now.screen),
            context.patience,
            context.config.dismissDialogs,
        )
        if found is None and self.selector is None:
            found = self._sweep(lambda screen: self.glance(screen, scrolled=True))
        if found is None:
            for stage in range(2, 7):
                self._note(stage, "skipped", "--strict" if context.healing.strict else "not for this step")
            raise self._failure()
        return found

    def _healed(self) -> Located:
        # The rows of a list are as often under the fold as late, and no wait moves a control from under a bar.
        covered = (c.label for c in self.context.snapshot.screen.blocked if c.blocked == "covered")
        is_near = self.selector is None or not set(self.selector.words).isdisjoint(covered)
        early = self._scroll() if is_near and not self._expected.is_obstructed(self.context.snapshot) else None
        if found := early or self._retry() or self._scroll() or self._held():
            return found
        seen = capture(self.session, self.context.secrets)
        if not self._twins and (found := self._another_way() or self._vision()):
            return found
        failure = self._failure()
        failure.seen = seen
        raise failure

    def _retry(self) -> Located | None:
        """Stage 3. No wait would make a dialog or another page go, so those are dealt with at once."""
        for count, share in enumerate(_RETRY_SHARES, 1):
            if found := self._past_obstacles():
                return found
            seconds = self.context.patience * share
            self.session.await_change(
                seconds, lambda now: self._expected.is_obstructed(now) or bool(self.glance(now.screen))
            )
            if found := self._look():
                found.stage = 3  # no heal: a slow app has not changed
                self._note(3, "found", f"it appeared on retry {count}")
                return found
        self._note(3, "missed", f"{len(_RETRY_SHARES)} retries in {self.context.patience:g} s")
        return self._past_obstacles()

    def _scroll(self) -> Located | None:
        """Stage 4. Scrolling one of two twins out of sight would settle nothing."""
        if self._twins or not self.context.snapshot.in_app:
            return None
        before = self.session.counts["swipes"]
        found = self._sweep(self._visit)
        swipes = self.session.counts["swipes"] - before
        if not isinstance(found, Located):
            self._note(4, "missed" if swipes else "skipped", f"{swipes} swipes" if swipes else "nothing scrolls")
            return None
        if self.selector:
            found.stage = 4
            found.notes.insert(0, f"it was out of sight, {swipes} swipes away" if swipes else "the keyboard hid it")
        if self.selector and swipes and found.match and found.match.control:
            found.steps_there = [detours.scroll_step(found.match.control, found.match.screen)]
        return found

    def _visit(self, screen: Screen) -> Located | Literal[True] | None:
        """One view of a sweep. True ends the sweep, since several controls fit."""
        self._shortlist.add(screen, self._scrolled)
        return self.glance(screen, scrolled=True) or (True if self._twins else None)

    def _held(self) -> Located | None:
        """Stage 2's best candidate, which was held back until the exact control had failed to turn up."""
        if self._twins or self.selector is None:
            return None
        pick, note = self._shortlist.pick(
            self.context.healing.model, self.context.snapshot.screen.title, self.session.guard
        )
        self._note(2, "missed", note)
        return self._sweep(pick) if pick else None

    def _another_way(self) -> Located | None:
        """Stage 5."""
        context, known = self.context, self.context.healing.known_map
        goals = {self.page} if self.page else known.pages_with(self.wanted) if known else set()
        if context.has_crashed():
            return self._note(5, "skipped", "the app crashed")
        if self._expected.is_in_front(context.snapshot, goals):
            return self._note(5, "missed", "this is the control's own page")
        if self._took(detours.step_back(context)) and (found := self._look_again()):
            return found
        if self._commits(None):
            return self._note(5, "skipped", "a step that commits is never taken to another page")
        if self._route(goals) and (found := self._look_again()):
            return found
        note = "no other way was found" if known else "nothing had popped up, and there is no --map"
        if self.selector and goals.isdisjoint(context.pages_here(context.snapshot)):
            moves, found, remark = detours.explore(context, self.selector, lambda now: self.glance(now, scrolled=True))
            if found and self._took(moves):
                self._routed = True
                return found
            note = f"{note}; {remark}".removesuffix("; ")
        return self._note(5, "missed", note)

    def _vision(self) -> Located | None:
        """Stage 6."""
        if self.selector is None or not self.context.snapshot.in_app:
            return self._note(
                6, "skipped", "the app is not in front" if self.selector else "an item has no fixed words"
            )
        if self.selector.names_surroundings:
            return self._note(6, "skipped", "a picture does not show which row or part of the page words are in")
        found, ran, note = vision.locate(self.context, self.selector, self.use)
        return found or self._note(6, "missed" if ran else "skipped", note)

    def _look_again(self) -> Located | None:
        self._scrolled, self._shortlist = False, Shortlist(self.selector, self.use, self.context.secrets)
        return self._look() or self._past_obstacles() or self._scroll() or self._held()

    def _route(self, goals: set[str]) -> bool:
        moved = self._took(detours.MapRoute(self.context, goals, self._on_the_way).walk())
        self._routed |= moved
        return moved

    def _on_the_way(self, way: Way) -> Located | None:
        search = Search(self.context, way.control, "tap")
        return search.glance(self.context.snapshot.screen) or search._scroll() or search._held()

    def _past_obstacles(self) -> Located | None:
        context = self.context
        while self._expected.is_obstructed(snapshot := context.snapshot):
            if self.page and self._expected.is_elsewhere(snapshot):
                wrong = self._expected.mismatch()
                if self._commits(self.glance(snapshot.screen)):
                    raise self._not_routed(wrong)
                if not context.has_crashed() and self._route({self.page}):
                    self._scrolled = False
                if self._expected.is_elsewhere(context.snapshot):
                    advice = "Add the steps that lead to its page."
                    raise StepFailure(f"{wrong}, and no way there was found.", advice, kind="wrong_page")
            elif interruption := context.interruption(snapshot):
                self._took([detours.dismissal(context, interruption)])
            if found := self._look():
                return found
        return None

    def _sweep(self, look: Callable[[Screen], T | None]) -> T | None:
        swipes = self.session.counts["swipes"]

        def noting(screen: Screen) -> T | None:
            self._scrolled |= self.session.counts["swipes"] > swipes
            return look(screen)

        return self.context.sweep(noting)

    def _recall(self, screen: Screen) -> Located | None:
        """What an earlier run resolved this selector to, if that is still there word for word."""
        cache = self.context.healing.cache
        if cache is None or self.selector is None or not self.heals or self._twins or front_of(screen) is not screen:
            return None
        key = cache_key(self.selector, screen)
        if (entry := cache.get(key)) is None:
            return None

        def verified(now: Screen) -> Located | None:
            exact = self.glance(now, scrolled=True)
            match = find(entry.resolved, now, self.use, by_place=False, exact=True).only
            if exact or match is None or entry.stage == 1 or self._shortlist.objects_to(match):
                return exact
            return Located.of(match, entry.stage, "cache", f"took “{match.label}”, as an earlier run did")

        found = self._sweep(verified) if entry.scrolled else verified(screen)
        if found is None:
            cache.put(key, None)
            return None
        found.stage, found.cached = entry.stage, True
        found.notes = found.notes or ["scrolled to it, as an earlier run did"]
        return found

    def _remember(self, found: Located) -> None:
        cache, match = self.context.healing.cache, found.match
        if cache and self.heals and self.selector and match and not found.cached:
            resolved = selector_for_node(match.subject, match.screen)
            if self.context.secrets.occur_in(f"{resolved.model_dump_json()}{self.selector.model_dump_json()}"):
                return
            stage = 2 if found.by in ("similarity", "model") else 4 if found.stage == 4 else 1
            scrolled = self._scrolled and match.screen.scrolls_away(match.subject)
            cache.put(
                cache_key(self.selector, match.screen), CacheEntry(resolved=resolved, stage=stage, scrolled=scrolled)
            )

    def _took(self, moves: list[detours.Detour]) -> bool:
        self._detours += moves
        return bool(moves)

    def _note(self, stage: int, outcome: Literal["found", "missed", "skipped"], note: str = "") -> Located | None:
        self.attempts[stage] = StageAttempt(stage=stage, name=STAGES[stage], outcome=outcome, note=note)
        return None

    def _report(self, found: Located | None) -> list[StageAttempt]:
        if found is None or found.by not in (*FIELDS, "filters", "anyItem") or found.stage != 1:
            self._note(1, "missed", f"{self._twins} controls fit" if self._twins > 1 else "no field matched")
        if self._detours:
            self._note(5, "found" if found else "missed", "; ".join(move.words for move in self._detours))
        if found and found.stage and (found.notes or found.stage not in self.attempts):
            self._note(found.stage, "found", "; ".join(found.notes) or f"by {found.by}")
        return [self.attempts[stage] for stage in sorted(self.attempts)]

    def _failure(self) -> StepFailure:
        if self._expected.is_elsewhere(self.context.snapshot):
            failure = StepFailure(
                f"{self._expected.mismatch()}.", "Add the steps that lead to its page.", kind="wrong_page"
            )
        elif self._twins:
            cause = f"{self._twins} controls fit {describe(self.wanted)}, so none was used."
            failure = StepFailure(cause, "Add a field that tells them apart, such as id, row, within or landmark.")
        else:
            cause = f"No {'field' if self.use == 'type' else 'enabled control'} fits {describe(self.wanted)}."
            failure = StepFailure(
                cause, "Look at the saved screen and the nearest candidates, then correct the selector.", kind="gone"
            )
        failure.attempts = self._report(None)
        return failure
