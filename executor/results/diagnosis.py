"""Says why a step or an assertion failed or healed, and which edits would make the scenario follow the app.

A change is acceptable only on evidence that the run was on the right page. Without it the cause is a breakage, and
lists in `unless` the changes that would explain it if other scenarios confirm them.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from executor.context import RunContext
from executor.results.causes import new_cause, rewording_summary
from executor.scripts.documents import Place
from executor.scripts.edits import ScriptEdits
from executor.scripts.loading import Script, target_of
from executor.scripts.sites import Site
from executor.search.located import StepFailure, Target, as_written, describe
from executor.search.successors import successor_of, words_of
from executor.steps.assertions import CheckOutcome, texts_of
from schemas.causes import Cause, CauseKind, Edit
from schemas.result import Heal, MissingPart, RunResult, StepResult
from schemas.scenario import CONTENT_KINDS, ActStep, Check, Step
from viewtree.screen.forms import is_sign_in
from viewtree.text.rewording import EXTENDED, TOUCHED_UP, figures_of, is_broken, likeness, wording

_LEAST_EVIDENCE = 2  # parts that hold, for a page to be known by its content


class Diagnosis:
    """Gathers the causes of one run, in the order in which they were met."""

    def __init__(self, script: Script, context: RunContext) -> None:
        self._script, self._context, self._edits = script, context, ScriptEdits(script)
        self._causes: list[Cause] = []
        self.is_lost = False  # the steps did not end on their page, so what is missing there says nothing

    def causes(self, absence: str = "") -> list[Cause]:
        """Return the causes, crashes first. `absence` says what was in front at the end, if not the app."""
        crashes = list(map(_crash_cause, dict.fromkeys(self._context.crashes)))
        if absence and not crashes and all(cause.healed for cause in self._causes):
            return [*self._causes, new_cause("wrong_page", absence)]
        return [*crashes, *self._causes]

    def adopt(self, result: RunResult) -> None:
        """Add the causes of another file's run, which was one step of this one."""
        own = (cause for cause in result.causes if not cause.summary.endswith(tuple(result.crashes)))
        self._causes += [cause.model_copy(update={"file": cause.file or result.file}) for cause in own]
        self.is_lost |= result.error is not None

    def forget(self, site: Site) -> None:
        """Drop the causes of a control test that is about to be tried again."""
        self._causes = [cause for cause in self._causes if cause.step != site.id]

    def step_failed(self, site: Site, step: Step | None, failure: StepFailure) -> None:
        target = target_of(step) if step else None
        if failure.kind == "gone" and step and target is not None:
            self._add(site, [self._target_gone(site, step, target)])
        else:
            self._add(site, [self._cause(site, failure.kind, failure.cause)])
        self.is_lost |= site.place[0] in ("steps", "cleanUp")

    def check_failed(self, site: Site, check: Check, outcome: CheckOutcome) -> None:
        if check.type == "content":
            self._add(site, self._content_causes(site, check, outcome.missing))
        else:
            self._add(site, [self._check_cause(site, check, outcome)])
        if site.place[0] == "steps" and self._script.scenario.config.stopOnError:
            self.is_lost = True  # the steps after it are not taken

    def step_healed(self, site: Site, step: Step, heal: Heal, before: StepResult | None) -> None:
        """`before` is the latest tap that the scenario made before this step."""
        if heal.write_before and before and before.hit and self._should_have_opened(before.hit.words, step):
            summary = f"“{before.hit.words}” no longer opens {site.page or 'its page'}"
            self._causes.append(self._cause(site, "wrong_page", summary, healed=True))
        else:
            self._healed(site, heal)

    def check_healed(self, site: Site, outcome: CheckOutcome) -> None:
        """Note the expected words that differ only in case, spacing or punctuation, and the icons that have moved."""
        for heal, part in zip(outcome.heals, outcome.healed_places, strict=True):
            place = (*site.target[:-1], *part)
            if heal.old_words and not self._edits.has_variable(place):
                old, new = heal.old_words, heal.new_words
                edits = [self._edits.reword(place, old, new)]
                self._causes.append(
                    self._cause(site, "reworded", rewording_summary(old, new), old, new, edits, healed=True)
                )
            else:
                self._healed(replace(site, target=place), heal)

    def _healed(self, site: Site, heal: Heal) -> None:
        edits: list[Edit] = []
        if heal.write_instead and heal.stage < 6 and not self._edits.has_variable(site.target):
            edits.append(self._edits.set_target(site.target, as_written(heal.write_instead)))
        if heal.write_before and not site.is_control_test:
            edits.append(self._edits.insert_before(site.place, heal.write_before))
        old, new = heal.old_words, heal.new_words
        if heal.write_instead and old and new and old != new:
            cause = self._cause(site, "reworded", rewording_summary(old, new), old, new, edits, healed=True)
        else:
            name = f"“{old or new}”" if old or new else "A control"
            cause = self._cause(site, "moved", f"{name} has moved: {heal.note}", old or new, "", edits, healed=True)
        self._causes.append(cause)

    def _add(self, site: Site, causes: list[Cause]) -> None:
        if self.is_lost or self._context.has_crashed():
            return  # it only follows from what went wrong before
        if status := self._context.session.refusal():
            address = self._context.session.foreground().activity
            causes = [self._cause(site, "error_page", f"The server answers {address} with HTTP {status}")]
        if site.place[0] != "controls" and any(cause.kind in ("wrong_page", "error_page") for cause in causes):
            self.is_lost = True
            # What an earlier check of this page missed only follows from that.
            doubtful = [cause for cause in self._causes if cause.unless and not cause.is_breakage]
            self._causes = [cause for cause in self._causes if cause not in doubtful]
            causes[0].unless += [change for cause in doubtful for change in cause.unless if causes[0].unless]
        self._causes += causes

    def _cause(
        self,
        site: Site,
        kind: CauseKind,
        summary: str,
        words: str = "",
        instead: str = "",
        edits: Sequence[Edit] = (),
        **more: Any,
    ) -> Cause:
        return new_cause(kind, summary, words=words, instead=instead, edits=edits, step=site.id, page=site.page, **more)

    def _target_gone(self, site: Site, step: Step, target: Target) -> Cause:
        screen, words, name = self._context.snapshot.screen, words_of(target), describe(target)
        if self._is_data(site.target, words):
            return self._cause(site, self._context.lost_data_kind, f"{name} is not there")
        is_there = site.is_control_test or self._is_on_page_of(step)
        successor = successor_of(target, screen)
        kind: CauseKind = "gone"
        if any(control.blocked == "disabled" and control.label == words != "" for control in screen.blocked):
            kind = "disabled"
        elif successor and is_broken(successor.old, successor.new):
            return self._cause(site, "error_page", rewording_summary(successor.old, successor.new))
        elif successor and successor.may_be_used(target):
            edit = self._edits.reword(site.target, successor.old, successor.new)
            summary = rewording_summary(successor.old, successor.new)
            return self._cause(site, "reworded", summary, successor.old, successor.new, [edit])
        summary = f"{name} is {kind}"
        edit = self._edits.remove(site.place) if site.is_control_test else self._edits.skip(f"On its way, {summary}.")
        change = self._cause(site, kind, summary, words or name, edits=[edit])
        if is_there:
            return change
        if is_there is None:
            return change.model_copy(update={"edits": [], "unless": [change]})
        return self._cause(site, "wrong_page", self._wrong_page(site.page), unless=[change])

    def _is_on_page_of(self, step: Step) -> bool | None:
        """Return whether the page that the step names is in front, or None if that cannot be told."""
        context, known = self._context, self._context.healing.known_map
        screen = context.snapshot.screen
        if not context.snapshot.in_app or screen.bare:
            return False
        page = known.page_for(step.page, step.pageTitle) if known else None
        if page and (here := context.pages_here(context.snapshot)):
            return page in here
        if step.pageTitle and screen.title:
            return likeness(step.pageTitle, screen.title) >= TOUCHED_UP
        return True if context.just_launched and step.page and not is_sign_in(screen) else None

    def _should_have_opened(self, tapped: str, step: Step) -> bool:
        known = self._context.healing.known_map
        page = known.page_for(step.page, step.pageTitle) if known else None
        return bool(known and page and known.leads_to(tapped, [page]))

    def _wrong_page(self, expected: str) -> str:
        snapshot = self._context.snapshot
        if not snapshot.in_app:
            shown = "is not in front"
        else:
            shown = f"shows “{snapshot.screen.title}”" if snapshot.screen.title else "shows another"
        return f"Expected the page “{expected}”, but the app {shown}" if expected else f"The app {shown}"

    def _content_causes(self, site: Site, check: Check, missing: list[MissingPart]) -> list[Cause]:
        parts = [self._with_new_title(check, part) for part in missing]
        changes = [self._part_cause(site, check, part) for part in parts]
        if broken := [cause for cause in changes if cause.is_breakage]:
            return broken
        if self._is_its_page(check, parts):
            return changes
        return [self._cause(site, "wrong_page", self._wrong_page(str(check.target)), unless=changes)]

    def _with_new_title(self, check: Check, part: MissingPart) -> MissingPart:
        """Return the part as reworded if it was the page's title, and the page has one that the check does not list."""
        title = self._context.snapshot.screen.title
        if not (
            _is_title(check, part) and part.change == "gone" and title and isinstance(check.texts[part.index], str)
        ):
            return part
        if title in check.texts:
            return part
        return part.model_copy(
            update={"change": "garbled" if is_broken(part.words, title) else "reworded", "instead": title}
        )

    def _is_its_page(self, check: Check, missing: list[MissingPart]) -> bool:
        context, known = self._context, self._context.healing.known_map
        page = known.page_for(check.page, str(check.target)) if known and check.page else None
        if page and (here := context.pages_here(context.snapshot)):
            return page in here
        lost = [part for part in missing if part.change != "disabled" and likeness(part.words, part.instead) < EXTENDED]
        listed = [part for kind in (*CONTENT_KINDS, "lists") for part in getattr(check, kind)]
        kept = len(listed) - len(lost)
        if any(part.kind == "selectedTabs" for part in lost):
            return False
        if any(_is_title(check, part) for part in lost):
            # Pages share their controls, so only the page's other text shows that it merely has a new title.
            own_text = len(check.texts) + len(check.columns) + len(check.fields) - len(lost)
            return own_text >= _LEAST_EVIDENCE and kept > 2 * len(lost)
        return context.snapshot.in_app and kept >= max(len(lost), 1)

    def _part_cause(self, site: Site, check: Check, part: MissingPart) -> Cause:
        place, name = (*site.target[:-1], part.kind, part.index), f"“{part.words}”"
        if self._is_data(place, part.words):
            return self._cause(site, self._context.lost_data_kind, f"{name} is not on {check.target}")
        if part.change == "garbled":
            return self._cause(
                site, "error_page", rewording_summary(part.words, part.instead), part.words, part.instead
            )
        if part.change == "reworded":
            edits = [self._edits.reword(place, part.words, part.instead)]
            return self._cause(
                site, "reworded", rewording_summary(part.words, part.instead), part.words, part.instead, edits
            )
        if part.change == "disabled":
            edits = self._edits.move_to_list(place, "mayBeDisabled")
            return self._cause(site, "disabled", f"{name} is disabled", part.words, edits=edits)
        summary = f"The rows of {name} are gone" if part.kind == "lists" else f"{name} is gone"
        return self._cause(site, "gone", summary, part.words, edits=[self._edits.remove(place)])

    def _check_cause(self, site: Site, check: Check, outcome: CheckOutcome) -> Cause:
        words = str(check.value) if check.type == "text" else words_of(check.target)
        if check.type == "page":
            return self._cause(site, "wrong_page", outcome.details)
        if check.type == "value" or self._is_data(site.target[:-1], words):
            return self._cause(site, self._context.lost_data_kind, outcome.details)
        if outcome.match is None and check.type in ("visible", "text", "checked", "enabled"):
            return self._check_target_gone(site, check, outcome)
        value_place = (*site.target[:-1], "value")
        if outcome.match and check.type == "enabled" and str(check.value).lower() != "false":
            edit = Edit(operation="set", place=list(value_place), value=False)
            return self._cause(site, "disabled", f"{describe(check.target)} is disabled", words, edits=[edit])
        if outcome.match and check.type == "text" and not outcome.match.subject.editable:
            return self._other_words(site, value_place, words, texts_of(outcome.match)[0])
        return self._cause(site, "wrong_value", outcome.details)

    def _check_target_gone(self, site: Site, check: Check, outcome: CheckOutcome) -> Cause:
        if successor := outcome.successor:
            return self._other_words(site, site.target, successor.old, successor.new)
        name = describe(check.target)
        words = words_of(check.target) or name
        change = self._cause(site, "gone", f"{name} is gone", words, edits=[self._edits.remove(site.place)])
        if site.is_control_test:  # its checks only say which page the control opens
            return self._cause(site, "wrong_page", self._wrong_page(words), unless=[change])
        return change.model_copy(update={"edits": [], "unless": [change]})

    def _other_words(self, site: Site, place: Place, old: str, new: str) -> Cause:
        summary = rewording_summary(old, new)
        if is_broken(old, new):
            return self._cause(site, "error_page", summary)
        if not new or figures_of(old) != figures_of(new):
            return self._cause(site, "wrong_value", summary)  # a total or a count is a result, and not a wording
        return self._cause(site, "reworded", summary, old, new, [self._edits.reword(place, old, new)])

    def _is_data(self, place: Place, words: str) -> bool:
        """Return True if what is expected here was given as an input, or typed by this scenario."""
        typed = (str(step.args.value) for step in self._script.steps if isinstance(step, ActStep))
        return self._edits.has_variable(place) or (bool(words) and wording(words) in map(wording, typed))


def _crash_cause(crash: str) -> Cause:
    if crash.startswith("HTTP 5"):
        return new_cause("error_page", f"The server failed: {crash}")
    return new_cause("crashed", f"The app crashed: {crash}")


def _is_title(check: Check, part: MissingPart) -> bool:
    is_first = part.index == 0 and likeness(part.words, str(check.target)) >= EXTENDED
    return part.kind == "texts" and (is_first or part.words == check.target)
