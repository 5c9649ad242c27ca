"""Carries out one step."""

from collections.abc import Callable
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any

from device.protocol import BrowserAnswer, Upload
from executor.context import RunContext
from executor.results.artifacts import RunFolder, as_png, capture, display_size
from executor.scripts.variables import Variables
from executor.search.located import Located, StepFailure, Target, as_written, describe, heal_of, string_matches
from executor.search.resolver import TargetAbsent, TargetResolver
from executor.search.stages import Search
from executor.steps import records
from executor.steps.assertions import CheckOutcome, evaluate
from executor.steps.effects import TapEffect
from executor.steps.permission import Permission, check_is_own
from executor.verdict import CHECK_ADVICE, CRASH_ADVICE
from navigation.snapshot import Snapshot
from schemas import scenario as model
from schemas.files import read_bytes
from schemas.journal import Effect
from schemas.result import Hit, StepResult
from viewtree.geometry import Point
from viewtree.node import Node
from viewtree.safety.names import read_address
from viewtree.safety.verbs import Kind
from viewtree.screen.controls import Control
from viewtree.screen.forms import FieldKind
from viewtree.screen.screen import Screen
from viewtree.screen.swipes import Direction
from viewtree.selectors.fields import ControlMatch
from viewtree.selectors.healing import THRESHOLD
from viewtree.selectors.matching import Use, front_of
from viewtree.text.rewording import TOUCHED_UP, likeness

Arguments = dict[str, Any]

_MAX_SWIPES = 10
_STROKES = {  # where the finger starts and ends, as shares of the box
    "left": ((0.85, 0.5), (0.15, 0.5)),
    "right": ((0.15, 0.5), (0.85, 0.5)),
    "up": ((0.5, 0.75), (0.5, 0.25)),
    "down": ((0.5, 0.25), (0.5, 0.75)),
}
_SPOT = 24  # pixels to each side of a tap by coordinates, for the report


class InputWithheld(Exception):
    """The step's input was not sent, since it could commit. The argument names the control."""


class InputRefused(StepFailure):
    """The step's input was not sent, since neither `--may` nor `--allow` permits it."""


class StepExecutor:
    """Finds one step's target, sends its input and checks its effect, filling in `record` as it goes.

    An input with a `refused` effect is withheld, and one that `permission` does not allow fails the step.
    `anywhere` is for a control test: see `TargetResolver`.
    """

    def __init__(
        self,
        context: RunContext,
        variables: Variables,
        folder: RunFolder | None,
        step: model.Step,
        record: StepResult,
        *,
        photos: bool,
        refused: tuple[Effect, ...] = (),
        permission: Permission | None = None,
        anywhere: bool = False,
        beside: Callable[[str], Path] = Path,
    ) -> None:
        self._context, self._session, self._variables = context, context.session, variables
        self._folder = folder or RunFolder(None, context.secrets)
        self._written, self._record, self._photos, self._refused = step, record, photos, refused
        self._permission = permission
        self._pixels = not (anywhere or step.page)  # what a crawl saw, it saw in the tree
        self.step = variables.real(step)
        self._resolver = TargetResolver(context, self.step, anywhere or context.config.scrolls)
        self._beside = beside
        self.sent_at: float | None = None  # when its input left, if it has one
        self.tapped_on: Snapshot | None = None
        self.outcome = CheckOutcome()  # of an assert step

    def perform(self) -> Arguments:
        """Return the `args` of the step's details. Raises `StepFailure` or `InputWithheld`."""
        try:
            observed = self._dispatch()
        except TargetAbsent:
            self._record.absent, observed = True, {}
        return _arguments(self._variables.shown(self._written)) | observed

    def _dispatch(self) -> Arguments:
        step = self.step
        match step:
            case model.TapStep():
                return self._tap(step)
            case model.CaptureStep():
                return self._capture(step)
            case model.ActStep(args=model.ActArgs(name="type", target=target, value=value)) if target:
                self._type(target, str(value))
            case model.ActStep():
                self._key("back")
            case model.KeyStep():
                self._key(step.args.key)
            case model.NavigateStep(args=model.NavigateArgs(to=link)) if link:
                self._navigate(link)
            case model.WaitStep():
                self._context.pause(int(step.args.ms) / 1000)
            case model.LaunchStep():
                self._launch(step.args.clearData)
            case model.FillStep():
                self._fill(step)
            case model.FindStep():
                self._find(step)
            case model.SwipeStep():
                self._swipe(step.args)
            case model.ScrollStep():
                self._scroll(step.args)
            case model.AssertStep():
                self._assert(step)
        return {}

    def _launch(self, clears_data: bool) -> None:
        if clears_data and self._refused:
            raise InputWithheld("clearing the app's data")
        if clears_data and self._permission:
            _refuse("clearing the app's data", self._permission.of_link(only_destroys=True))
        self.sent_at = self._context.clock.now()
        if clears_data:
            self._session.clear_data()
        self._context.launch()

    def _fill(self, step: model.FillStep) -> None:
        context, name = self._context, step.args.field
        field = records.field_of(context, name, 0 if step.optional else context.patience)
        if field is None and step.optional:
            raise TargetAbsent
        if field is None:
            raise StepFailure(f"There is no field “{name}”.", "Name it by its label, hint, name or id.", kind="gone")
        if field.kind is FieldKind.PASSWORD:
            self._keep_secret()
        if not field.takes_text:
            self._permitted_effect(None, field.control.point, f"“{name}”")
        self._record.hit = Hit(box=field.control.box, words=name, point=field.control.point)
        self._send(partial(records.enter_value, context, step, field))

    def _find(self, step: model.FindStep) -> None:
        if shape := step.args.anyItem:
            self._send(partial(records.search_for_a_row, self._context, shape))
            return
        shown = self._variables.shown(getattr(self._written.args, "text", ""))
        try:
            opener = records.locate_record(self._context, step.args, shown)
        except StepFailure:
            if step.optional:
                raise TargetAbsent from None
            raise
        self._photograph()
        if opener:
            screen = self._context.snapshot.screen
            found = Located.of(ControlMatch(opener.node, opener.node, opener, screen))
            self._record.hit = Hit(box=found.box, words=found.words, point=found.point)
            self._press(model.TapStep(command="tap", args=model.TapArgs(x=0, y=0)), found.point, f"“{shown}”", found)
            self._context.is_on_own_record = step.args.text == self._variables.mark

    def _swipe(self, args: model.SwipeArgs) -> None:
        if self._refused:
            raise InputWithheld("the swipe")  # it can dismiss or delete a row
        box = self._resolve(args.target, "read").box if args.target else self._context.snapshot.screen.frame
        start, end = (box.at(*share) for share in _STROKES[args.direction])
        self._send(lambda: self._session.swipe(start, end))

    def _keep_secret(self) -> None:
        self._variables.mark_secret(str(getattr(self._written.args, "value", "")))
        for value in self._variables.secret_values:
            self._context.secrets.add(value)

    def _tap(self, step: model.TapStep) -> Arguments:
        if step.args.target is not None:
            found = self._resolve(step.args.target, "tap")
            if found.by == "anyItem":
                self._context.last_row = found.words
            self._press(step, found.point, describe(step.args.target), found)
            return {}
        width, height = display_size(self._context.snapshot.screen)
        scale = (width, height) if step.args.normalized else (1, 1)
        x, y = round((step.args.x or 0) * scale[0]), round((step.args.y or 0) * scale[1])
        point = (min(x, width - 1), min(y, height - 1)) if step.args.normalized else (x, y)
        self._record.hit = Hit(box=(x - _SPOT, y - _SPOT, x + _SPOT, y + _SPOT), point=point)
        self._press(step, point, f"the point {x},{y}", None)
        return {"x": x, "y": y, "normalized": step.args.normalized}

    def _press(self, step: model.TapStep, point: Point, name: str, found: Located | None) -> None:
        context, match = self._context, found.match if found else None
        self.tapped_on = context.snapshot
        effect = self._permitted_effect(match, point, name)
        if context.config.creates:
            check_is_own(context, self._variables.mark, found, step.writes, name)
        watch = TapEffect(context, found, self._pixels and step.expect == "change")
        was_asked = self._send(
            partial(self._touch, step, point, match),
            found.words if found else "",
            effect == "commits" and not self._is_stopped,
        )
        # A control whose write was stopped has done its part, although the page cannot show it.
        seen = step.expect == "noCrash" or was_asked or context.take_stopped_writes() or watch.is_seen()
        if not (seen and context.snapshot.in_app) and (crashes := context.new_crashes()):
            raise StepFailure(f"The app crashed: {crashes[0]}", CRASH_ADVICE, kind="crashed")
        if not seen:
            raise StepFailure(
                f"Expected the tap on {name} to change the screen or show a toast, but nothing happened.",
                "If it rightly has no visible effect, give the step `expect: noCrash`.",
                kind="no_effect",
            )

    @property
    def _is_stopped(self) -> bool:
        """True if no write of this step can arrive."""
        return self._session.blocks_writes and not self.step.writes

    def _touch(self, step: model.TapStep, point: Point, match: ControlMatch | None) -> bool:
        """Tap or long-press. Return True if that had the browser ask something, which was answered."""
        args = step.args
        if not (args.dialog or args.file):
            press = self._session.tap if step.command == "tap" else self._session.long_press
            press(point, (lambda _: True) if match and match.is_selected_tab else None)
            return False
        file = Upload(self._beside(args.file).name, read_bytes(self._beside(args.file))) if args.file else None
        if not self._session.tap_and_answer(
            point, BrowserAnswer(args.dialog != "dismiss", args.dialogText or "", file)
        ):
            asked = "for a file" if file else "a question"
            raise StepFailure(f"The browser did not ask {asked} after the tap.", "Check the target.", kind="no_effect")
        return True

    def _permitted_effect(self, match: ControlMatch | None, point: Point, name: str) -> Effect:
        """Return what a tap here does, as far as the guard knows. Raises if it must not be sent."""
        screen = match.screen if match else front_of(self._context.snapshot.screen)
        control = match.control if match else screen.control_at(point)
        effect: Effect = "opens" if match and match.is_selected_tab else "unknown"
        if control:
            effect = self._context.decide(control, screen).effect
        is_journeys_own = self._context.config.creates and self.step.writes  # `check_is_own` is asked about it
        if (
            control
            and self._permission
            and not (is_journeys_own and self._permission.allows_journey(self._context, control, screen))
        ):
            _refuse(name, self._permission.of_tap(self._context, control, screen, self._variables.run_mark))
        self._check_allowed(effect, name, screen)
        return effect

    def _check_allowed(self, effect: Effect, name: str, screen: Screen) -> None:
        if effect in self._refused:
            raise InputWithheld(name)
        title = self.step.pageTitle
        if effect == "commits" and title and screen.title and likeness(title, screen.title) < TOUCHED_UP:
            raise StepFailure(
                f"Expected the page “{title}”, but the app shows “{screen.title}”. {name} was not tapped.",
                "Add the steps that lead to its page, or correct `pageTitle`.",
                kind="wrong_page",
            )

    def _navigate(self, link: str) -> None:
        address = read_address(link, self._session.vocabulary)
        commits = bool(address.acts)
        if commits and self._permission:
            _refuse(link, self._permission.of_link(only_destroys=address.kind is Kind.DESTROY))
        if commits and self._refused:
            raise InputWithheld(link)
        self._send(lambda: self._session.open_link(link), commits=commits)

    def _key(self, key: str) -> None:
        commits = False
        if key == "enter":
            screen = self._context.snapshot.screen
            focused = next((control for control in screen.controls if control.node.focused), None)
            commits = not (focused and focused.kind == "field" and self._session.guard.may_press_enter(focused, screen))
        if commits and self._permission:
            _refuse("the Enter key", self._permission.of_enter(self._context, self._context.snapshot.screen))
        if commits and self._refused:
            raise InputWithheld("the Enter key")
        self._send(lambda: self._session.key(key), commits=commits)

    def _type(self, target: Target, text: str) -> None:
        found, secrets = self._resolve(target, "type"), self._context.secrets
        field = found.match.control if found.match else self._focus(found)
        if field is None or field.kind != "field":
            raise StepFailure(
                f"{describe(target)} is not a text field.", "Name the field itself, by its id or its hint."
            )
        if field.password:
            self._keep_secret()
        if not self._send(lambda: self._session.type_into(field, text, field.password or secrets.occur_in(text))):
            fields = (c.node for c in self._context.snapshot.screen.controls if c.kind == "field")
            now = next((node.text for node in fields if node.box == field.box and node.text != node.hint), "")
            # A secret that the field has altered would no longer be recognised, and masked.
            read = "" if secrets.occur_in(text) else f" Expected “{text}”, but it reads “{now}”."
            if secrets.occur_in(text):
                secrets.add(now)
            raise StepFailure(
                f"The field {describe(target)} did not take the text.{read}",
                "Check that it is editable, and that it neither limits nor changes what is typed.",
            )

    def _focus(self, found: Located) -> Control | None:
        """A field that is only painted may bring up a real one when it is tapped."""
        controls = self._session.tap(found.point).screen.controls
        return next((control for control in controls if control.kind == "field" and control.node.focused), None)

    def _scroll(self, args: model.ScrollArgs) -> None:
        container = self._container(args.target, args.direction)
        until = args.until
        search = None if until is None or isinstance(until, str) else Search(self._context, until, "read")

        def arrived(snapshot: Snapshot, scrolled: bool) -> bool:
            if search is None:
                return isinstance(until, str) and bool(string_matches(until, snapshot.screen))
            found = search.glance(snapshot.screen, scrolled, THRESHOLD)
            if found and found.notes and search.heals:
                self._note(search.wanted, found)
            return found is not None or search.is_ambiguous

        def swipe() -> bool:
            return self._swipe_until(arrived, container, args)

        if self._send(swipe, self._context.last_tapped) or until is None:
            return
        if self.step.optional:
            raise TargetAbsent
        if search and self.step.page and self._context.healing.known_map:
            self._resolve(until, "read")  # this may be another page, which the map can lead away from
            return
        raise StepFailure(
            f"Scrolling {args.direction} did not bring {describe(until)} into view.",
            "Check the direction, or allow more swipes with `times`.",
            kind="gone",
        )

    def _swipe_until(self, arrived: Callable[[Snapshot, bool], bool], container: Node, args: model.ScrollArgs) -> bool:
        """Return True once `arrived` holds, or False at the list's end or after the step's swipes."""
        if arrived(self._context.snapshot, False):
            return True
        for _ in range(args.times or (_MAX_SWIPES if args.until else 1)):
            lists = self._context.snapshot.screen.lists  # the list as it is now, with the rows that it has now
            now = next((node for node in lists if (node.box, node.cls) == (container.box, container.cls)), container)
            snapshot = self._session.scroll(now, args.direction)
            if arrived(snapshot, True):
                return True
            if not snapshot.changed:
                break
        return False

    def _container(self, target: Target | None, direction: Direction) -> Node:
        inside = self._resolve(target, "read").match if target else None
        if inside is None:
            self._context.pass_prompts()
        screen = self._context.snapshot.screen
        lists = screen.scrollers("down") if direction in ("down", "up") else screen.scrollers("sideways", "pager")
        if inside:
            return next((node for node in (inside.node, *inside.node.ancestors()) if node in lists), inside.node)
        if not lists and not screen.nodes:
            raise StepFailure("The app is not in front, so there is nothing to scroll.", "Look at the saved screen.")
        return lists[0] if lists else screen.nodes[0]

    def _assert(self, step: model.AssertStep) -> None:
        shown = self._variables.shown(self._written).args
        assert isinstance(shown, model.Check)
        seconds = 0 if step.optional else self._context.patience
        outcome = evaluate(self._context, self._record.id, step.args, shown, seconds)
        if outcome.details and step.optional:
            raise TargetAbsent
        self.outcome = outcome
        if outcome.details:
            raise StepFailure(outcome.details, CHECK_ADVICE, "ASSERTION_ERROR")
        self._photograph()

    def _capture(self, step: model.CaptureStep) -> Arguments:
        label = self._variables.shown(getattr(self._written.args, "label", None))
        name, xml = label or step.id or "", self._context.snapshot.xml
        facts: Arguments
        if step.command == "source":
            content, file = self._context.secrets.mask_tree(xml).encode("utf-8", "replace"), f"{name}.xml"
            facts = {"label": label or "source", "format": "xml", "bytes": len(content)}
        elif image := capture(self._session, self._context.secrets).image:
            (content, (width, height)), file = as_png(image), f"{name}.png"
            facts = {"label": label or "capture", "width": width, "height": height}
        else:
            raise StepFailure("The app does not allow this screen to be captured.", "Use a source step for it instead.")
        path = self._folder.save_labelled(f"{step.command}s", file, content)
        if step.command == "screenshot":
            self._record.screenshot = self._folder.relative(path)
        return facts | {"file": PureWindowsPath(file).name, "path": path}

    def _resolve(self, target: Target, use: Use) -> Located:
        found = self._resolver.resolve(target, use)
        self._note(target, found)
        return found

    def _note(self, target: Target, found: Located) -> None:
        record = self._record
        record.hit = Hit(box=found.box, words=found.words, point=found.point)
        record.stage, record.found_by, record.attempts = found.stage, found.by, found.attempts
        if found.notes and found.stage:
            record.heal = heal_of(record.id, target, found)

    def _send(self, act: Callable[[], object], tapped: str = "", commits: bool = False) -> object:
        context = self._context
        self._photograph()
        # More launch dialogs may follow the one that an optional step closes.
        launching = context.just_launched and self.step.optional
        # Agreeing to a launch dialog is no reason not to take the steps again: it will not come back.
        is_greeting = launching and context.snapshot.screen.shape == "dialog"
        context.begin_input(launching, tapped, self.step.writes or (commits and not is_greeting))
        self.sent_at = context.input_at
        if not self.step.writes:
            return act()
        done: list[object] = []
        self._session.without_writes(lambda: done.append(act()), unless=True)
        return done[0]

    def _photograph(self) -> None:
        self._context.catch_up()
        if self._photos and self._folder.path:
            self._record.screenshot = self._folder.photograph(self._record.id, self._session)


def _refuse(name: str, refusal: str) -> None:
    if refusal:
        raise InputRefused(f"The guard refuses {name}: {refusal}.", "Give that option, or take this step by hand.")


def _arguments(step: model.Step) -> Arguments:
    """What a step's details repeat of it, as visor has them for its own commands."""
    match step:
        case model.TapStep():
            return {} if step.args.target is None else {"target": as_written(step.args.target)}
        case model.ActStep(args=model.ActArgs(name="type", target=target)) if target:
            return {"name": "type", "target": as_written(target), "value": step.args.value}
        case model.ActStep():
            return {"name": "back"}
        case model.WaitStep():
            return {"ms": int(step.args.ms)}
    unused = {name for name, value in step.args if value == [] or (name == "clearData" and not value)}
    return step.args.model_dump(mode="json", exclude_none=True, exclude=unused)
