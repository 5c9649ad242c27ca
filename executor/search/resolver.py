"""Finds a step's target on a live device, and waits until it can take the input."""

from executor.context import RunContext
from executor.search import vision
from executor.search.located import Located, StepFailure, Target, describe, exact_matches, string_matches
from executor.search.stages import Search
from navigation.snapshot import Snapshot
from schemas.scenario import StepBase
from schemas.selector import ItemSelector, Selector
from viewtree.screen.screen import Screen
from viewtree.selectors.fields import ControlMatch
from viewtree.selectors.matching import Use
from viewtree.targets.strings import parse_target
from viewtree.text.rewording import SAME, TOUCHED_UP, likeness, spelled

_LONG_TEXT = 30  # characters; a Chinese one counts for three


class TargetAbsent(Exception):
    """The target of an optional step is not there."""


class TargetResolver:
    """With `anywhere`, the target is expected anywhere on this page, so scrolling comes first and is no heal."""

    def __init__(self, context: RunContext, step: StepBase, anywhere: bool = False) -> None:
        self._context, self._session, self._step, self._anywhere = context, context.session, step, anywhere

    def resolve(self, target: Target, use: Use) -> Located:
        """Return the target, with no keyboard over it. Raises `StepFailure` or `TargetAbsent`."""
        found = self._locate(target, use)
        if _under_keyboard(found, self._context.snapshot):
            self._session.close_keyboard()
            first, found = found, self._locate(target, use)
            if first.notes and not found.notes:
                found.stage, found.notes = first.stage, first.notes
            if _under_keyboard(found, self._context.snapshot):
                raise StepFailure(
                    f"The keyboard covers {describe(target)} and did not close.", "Add a key step before this one."
                )
        return found

    def _locate(self, target: Target, use: Use) -> Located:
        if self._step.optional:
            return self._if_there(target, use)
        if isinstance(target, str):
            return self._by_string(target, use)
        search = Search(self._context, target, use, self._page(target))
        return search.on_this_page() if self._anywhere else search.run()

    def _page(self, target: Selector | ItemSelector) -> str | None:
        """The page of the map that the step is taken on, if the scenario's id for it can be trusted."""
        context, step, known = self._context, self._step, self._context.healing.known_map
        page = known.page_for(step.page, step.pageTitle, target) if known and (step.page or step.pageTitle) else None
        if known and page and not step.pageTitle and context.last_tapped:
            here = context.pages_here(context.snapshot)
            if known.leads_to(context.last_tapped, here) and not known.leads_to(context.last_tapped, [page]):
                return page if page in here else None  # the step before led where the map says, so the id is stale
        return page

    def _by_string(self, target: str, use: Use) -> Located:
        context = self._context

        def ready(screen: Screen) -> ControlMatch | None:
            match = choose(target, screen, use)
            return match if match and (use == "read" or match.takes_taps) else None

        match = ready(context.snapshot.screen) or (context.sweep(ready) if self._anywhere else None)
        if match is None and (covered := _covered(target, context.snapshot.screen)):
            self._session.scroll_clear(covered.node)
        match = match or context.wait_until(
            lambda now: ready(now.screen), context.patience, context.config.dismissDialogs
        )
        if match is None:
            raise self._failure(target, use)
        return self._on_its_words(target, match) if use == "tap" else Located.of(match)

    def _failure(self, target: str, use: Use) -> StepFailure:
        screen, waited = self._context.snapshot.screen, f"after {self._context.patience:g} s"
        if choose(target, screen, use) or _covered(target, screen):
            cause = f"{describe(target)} is still disabled or covered {waited}."
            return StepFailure(cause, "Add the step that enables it, or raise config.waitMs.", kind="gone")
        advice = "Compare it with the saved screen."
        if parse_target(target).value == target and string_matches(f"text={target}", screen):
            advice = f"A target with no prefix means a description. For the text, write text={target}."
        return StepFailure(f"Nothing on the screen matches {describe(target)} {waited}.", advice, kind="gone")

    def _on_its_words(self, target: str, match: ControlMatch) -> Located:
        """In a long text, a link can be a few words that the tree does not show. Only they must be tapped."""
        parsed, found, control = parse_target(target), Located.of(match), match.control
        words, text = spelled(parsed.value), spelled(match.node.text)
        is_part = parsed.kind == "text" and words in text and len(words) * 2 < len(text)
        if not is_part or len(text.encode(errors="replace")) < _LONG_TEXT:
            return found
        if control and not match.screen.is_backdrop(control):
            is_row = control.container is not None and control.container.recycles
            if control.node is not match.node or control.node.role or control.kind != "button" or is_row:
                return found
        if box := vision.find_words(self._context, words, match.node.box):
            return Located(box, box.center, words, match)
        raise StepFailure(
            f"{describe(target)} is a part of a longer text, and the tree does not say where in it.",
            "Install the `ocr` extra to find the words, tap them by x and y, or name the whole text.",
        )

    def _if_there(self, target: Target, use: Use) -> Located:
        """One look, and only the very control will do. One that is there but disabled is waited for."""
        context = self._context
        context.pass_prompts(lambda now: now.in_app or bool(exact_matches(target, now.screen)))
        screen = context.snapshot.screen
        if not (matches := exact_matches(target, screen)):
            raise TargetAbsent
        if isinstance(target, str):
            return self._by_string(target, use)
        if isinstance(target, Selector):
            if len(matches) > 1:
                raise StepFailure(
                    f"{len(matches)} controls fit {describe(target)}.", "Add a field that tells them apart."
                )
            labels = [control.label for control in matches[0].screen.controls]
            known = (likeness(old, new) >= TOUCHED_UP for old in target.neighbours or () for new in labels)
            if target.neighbours and not any(known):
                raise TargetAbsent  # a control of the same name on another screen
            if use == "read" or matches[0].takes_taps:
                return Located.of(matches[0], 1)
        search = Search(context, target, use, heals=False)
        if isinstance(target, ItemSelector) and not search.glance(screen):
            raise TargetAbsent
        return search.run()


def choose(target: str, screen: Screen, use: Use) -> ControlMatch | None:
    """Return the match of a target string that a step uses: as in visor the first, unless it cannot be meant.

    A field that holds a query is not its result, and a heading is not the button with the same words.
    """
    matches = [match for match in string_matches(target, screen) if not match.node.box.empty]
    parsed = parse_target(target)
    if use == "type":
        matches = [match for match in matches if match.node.editable] or matches
    elif use == "tap" and parsed.kind in ("text", "accessibility"):
        matches = [match for match in matches if not _holds_typed_text(match)] or matches
        if matches and matches[0].control is None and matches[0].takes_taps:
            takers = [control.node for control in (*screen.controls, *screen.blocked)]
            takers += [tab for _, tab in screen.selected_tabs]
            whole = (m for m in matches if likeness(parsed.value, m.node.text or m.node.desc) == SAME)
            matches = [match for match in whole if any(node.contains(match.node) for node in takers)] or matches
    return next(iter(matches), None)


def _holds_typed_text(match: ControlMatch) -> bool:
    return match.node.editable and match.node.text not in ("", match.node.hint)


def _covered(target: str, screen: Screen) -> ControlMatch | None:
    """The target's control, where a bar lies over it."""
    nodes = parse_target(target).find(screen)
    covered = (c for c in screen.blocked if c.blocked == "covered" and any(map(c.node.contains, nodes)))
    return next((ControlMatch(control.node, control.node, control, screen) for control in covered), None)


def _under_keyboard(found: Located, snapshot: Snapshot) -> bool:
    return snapshot.screen.keyboard is not None and snapshot.screen.keyboard.holds(found.point)
