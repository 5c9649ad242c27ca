"""Carries out one step."""

from collections.abc import Callable
from pathlib import PureWindowsPath
from typing import Any

from executor.artifacts import RunFolder, as_png, capture, display_size
from executor.assertions import as_written, evaluate, exact_matches
from executor.context import RunContext
from executor.located import Failure, Located, describe, string_matches
from executor.search import Search
from executor.variables import Variables
from navigation.session import Direction
from navigation.snapshot import Snapshot
from schemas import scenario as model
from schemas.result import Heal, Hit, StepResult
from schemas.selector import ItemSelector, Rect, Selector
from viewtree.geometry import Box
from viewtree.node import Node
from viewtree.screen.controls import Control
from viewtree.selectors.building import selector_for_node
from viewtree.selectors.healing import THRESHOLD
from viewtree.selectors.matching import Use
from viewtree.text.rewording import TOUCHED_UP, likeness

Target = str | Selector | ItemSelector
Arguments = dict[str, Any]

_MAX_SWIPES = 10
_SPOT = 24  # pixels to each side of a tap by coordinates, for the report


class Absent(Exception):
    """The target of an optional step is not there."""


class StepExecutor:
    """`record` is filled in as the step goes. `sent_at` is when its input left, where it has one."""

    def __init__(
        self,
        context: RunContext,
        variables: Variables,
        folder: RunFolder,
        step: model.Step,
        record: StepResult,
        photos: bool,
    ) -> None:
        self.context, self.session, self.variables, self.folder = context, context.session, variables, folder
        self.written, self.record, self.photos = step, record, photos
        self.step = variables.on_screen(step)
        self.sent_at: float | None = None

    def perform(self) -> Arguments:
        """The `args` of its details. Raises `Failure`."""
        try:
            observed = self._dispatch()
        except Absent:
            self.record.absent, observed = True, {}
        return _arguments(self.variables.shown(self.written)) | observed

    def _dispatch(self) -> Arguments:
        step, context = self.step, self.context
        match step:
            case model.TapStep():
                return self._tap(step)
            case model.CaptureStep():
                return self._capture(step)
            case model.ActStep(args=model.ActArgs(name="type", target=target)) if target:
                self._type(target)
            case model.ActStep():
                self._send(lambda: self.session.key("back"))
            case model.KeyStep():
                self._send(lambda: self.session.key(step.args.key))
            case model.NavigateStep(args=model.NavigateArgs(to=link)) if link:
                self._send(lambda: self.session.open_link(self.variables.real(self._as_typed("to"))))
            case model.WaitStep():
                context.pause(int(step.args.ms) / 1000)
            case model.LaunchStep():
                self.sent_at = context.clock.now()
                context.launch()
            case model.ScrollStep():
                self._scroll(step.args)
            case model.AssertStep():
                self._assert(step)
        return {}

    def _tap(self, step: model.TapStep) -> Arguments:
        args, press = step.args, self.session.tap if step.command == "tap" else self.session.long_press
        if args.target is not None:
            found = self._reach(args.target, "tap")
            # A tab that is already selected changes nothing, so nothing is waited for.
            differs = (lambda _: True) if found.match and found.match.is_selected_tab else None
            self._send(lambda: press(found.point, differs))
            return {}
        width, height = display_size(self.context.snapshot.screen)
        x, y = (round((at or 0) * (size if args.normalized else 1)) for at, size in ((args.x, width), (args.y, height)))
        point = (min(x, width - 1), min(y, height - 1)) if args.normalized else (x, y)
        self.record.hit = Hit(box=(x - _SPOT, y - _SPOT, x + _SPOT, y + _SPOT), point=point)
        self._send(lambda: press(point))
        return {"x": x, "y": y, "normalized": args.normalized}

    def _type(self, target: Target) -> None:
        found = self._reach(target, "type")
        field = found.match.control if found.match else self._focus(found)
        if field is None or field.kind != "field":
            raise Failure(f"{describe(target)} is not a text field.", "Name the field itself, by its id or its hint.")
        text = str(self._as_typed("value"))
        if field.password:
            self.variables.conceal(text, self.session.secrets)
        if not self._send(lambda: self.session.type_into(field, self.variables.real(text))):
            raise Failure(
                f"The field {describe(target)} did not take the text.",
                "Check that it is editable, and that it neither limits nor reformats what is typed.",
            )

    def _focus(self, found: Located) -> Control | None:
        """A field that is only painted may bring up a real one when it is tapped."""
        controls = self.session.tap(found.point).screen.controls
        return next((control for control in controls if control.kind == "field" and control.node.focused), None)

    def _scroll(self, args: model.ScrollArgs) -> None:
        container = self._container(args.target, args.direction)
        until = args.until
        search = None if until is None or isinstance(until, str) else Search(self.context, until, "read")

        def arrived(snapshot: Snapshot, scrolled: bool) -> bool:
            if search is None:
                return isinstance(until, str) and bool(string_matches(until, snapshot.screen))
            found = search.glance(snapshot.screen, scrolled, THRESHOLD)
            if found and found.notes and search.heals:
                self._note(found)
            return found is not None or search.is_ambiguous

        def swipe() -> bool:
            there = arrived(self.context.snapshot, False)
            for _ in range(args.times or (_MAX_SWIPES if until else 1)):
                if there:
                    break
                snapshot = self.session.scroll(container, args.direction)
                there = arrived(snapshot, True)
                if not snapshot.changed:
                    break
            return there

        if self._send(swipe) or until is None:
            return
        if self.step.optional:
            raise Absent
        if search and self.step.page and self.context.healing.known_map:
            self._reach(until, "read")  # this may be another page, which the map can lead away from
            return
        raise Failure(
            f"Scrolling {args.direction} did not bring {describe(until)} into view.",
            "Check the direction, or allow more swipes with `times`.",
        )

    def _container(self, target: Target | None, direction: Direction) -> Node:
        inside = self._reach(target, "read").match if target else None
        if inside is None:
            self.context.pass_prompts()
        screen = self.context.snapshot.screen
        lists = screen.scrollers("down") if direction in ("down", "up") else screen.scrollers("sideways", "pager")
        if inside:
            return next((node for node in (inside.node, *inside.node.ancestors()) if node in lists), inside.node)
        if not lists and not screen.nodes:
            raise Failure("The app is not in front, so there is nothing to scroll.", "Look at the saved screen.")
        return lists[0] if lists else screen.nodes[0]

    def _assert(self, step: model.AssertStep) -> None:
        shown = self.variables.shown(self.written).args
        assert isinstance(shown, model.Check)
        if fault := evaluate(self.context, step.args, shown, 0 if step.optional else self.context.patience):
            if step.optional:
                raise Absent
            raise Failure(
                fault, "Look at the saved screen: either the app or the expectation is wrong.", "ASSERTION_ERROR"
            )
        self._photograph()

    def _capture(self, step: model.CaptureStep) -> Arguments:
        label = self.variables.shown(self._as_typed("label"))
        name, snapshot = label or step.id or "", self.context.snapshot
        facts: Arguments
        if step.command == "source":
            content, file = snapshot.xml.encode("utf-8", "replace"), f"{name}.xml"
            facts = {"label": label or "source", "format": "xml", "bytes": len(content)}
        elif image := capture(self.session).image:
            (content, (width, height)), file = as_png(image), f"{name}.png"
            facts = {"label": label or "capture", "width": width, "height": height}
        else:
            raise Failure("The app does not allow this screen to be captured.", "Use a source step for it instead.")
        path = self.folder.save_labelled(f"{step.command}s", file, content)
        if step.command == "screenshot":
            self.record.screenshot = self.folder.relative(path)
        return facts | {"file": PureWindowsPath(file).name, "path": path}

    def _reach(self, target: Target, use: Use) -> Located:
        """The target, with no keyboard over it."""
        found = self._locate(target, use)
        if _under_keyboard(found, self.context.snapshot):
            self.session.close_keyboard()
            found = self._locate(target, use)
            if _under_keyboard(found, self.context.snapshot):
                raise Failure(
                    f"The keyboard covers {describe(target)} and did not close.", "Add a key step before this."
                )
        self._note(found)
        return found

    def _locate(self, target: Target, use: Use) -> Located:
        context = self.context
        if self.step.optional:
            return self._if_there(target)
        if not isinstance(target, str):
            known, page = context.healing.known_map, self.step.page
            return Search(context, target, use, known.page_named(page) if known and page else None).run()
        matches = context.wait_until(
            lambda now: [match for match in string_matches(target, now.screen) if not match.node.box.empty],
            context.patience,
            context.config.dismissDialogs,
        )
        if not matches:
            raise Failure(f"Nothing on the screen matches {describe(target)}.", "Look at the saved screen and mend it.")
        return Located.of(matches[0])

    def _if_there(self, target: Target) -> Located:
        """One look, and only the very control will do."""
        self.context.pass_prompts(lambda now: now.in_app or bool(exact_matches(target, now.screen)))
        if not (matches := exact_matches(target, self.context.snapshot.screen)):
            raise Absent
        if isinstance(target, Selector):
            if len(matches) > 1:
                raise Failure(f"{len(matches)} controls fit {describe(target)}.", "Add a field that tells them apart.")
            labels = [control.label for control in matches[0].screen.controls]
            known = (likeness(old, new) >= TOUCHED_UP for old in target.neighbours or () for new in labels)
            if target.neighbours and not any(known):
                raise Absent  # a namesake on another screen
        return Located.of(matches[0], None if isinstance(target, str) else 1)

    def _note(self, found: Located) -> None:
        record = self.record
        record.hit = Hit(box=found.box, words=found.words, point=found.point)
        record.stage, record.found_by, record.attempts = found.stage, found.by, found.attempts
        if found.notes and found.stage:
            match = found.match
            instead = selector_for_node(match.subject, match.screen) if match else _at(found.box)
            note = "; ".join(found.notes)
            record.heal = Heal(step=record.id, stage=found.stage, note=note, write_instead=instead, cached=found.cached)

    def _send(self, act: Callable[[], object]) -> object:
        self._photograph()
        launching = self.context.just_launched and self.step.optional
        self.context.begin_input()
        self.context.just_launched = launching  # more dialogs may follow the one that an optional step closes
        self.sent_at = self.context.clock.now()
        return act()

    def _photograph(self) -> None:
        self.context.catch_up()
        if self.photos and self.folder.path:
            self.record.screenshot = self.folder.photograph(self.record.id, self.session)

    def _as_typed(self, argument: str) -> Any:
        return getattr(self.written.args, argument)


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
    return step.args.model_dump(mode="json", exclude_none=True, exclude=_unused_parts(step))


def _unused_parts(step: model.Step) -> set[str]:
    return {name for name, value in step.args if value == []}


def _under_keyboard(found: Located, snapshot: Snapshot) -> bool:
    return snapshot.screen.keyboard is not None and snapshot.screen.keyboard.holds(found.point)


def _at(box: Box) -> Selector:
    return Selector(rect=Rect(x=box.left, y=box.top, width=box.width, height=box.height))
