"""`tapatlas.LiveApp`: a mapped app on one open device, driven a step at a time."""

import json
import os
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Literal, Self

from executor.context import HealingOptions
from executor.job import Job, prepare
from executor.runner import ScenarioRun
from executor.scripts.faults import InvalidScenario
from executor.scripts.loading import load
from executor.scripts.masking import with_strings
from executor.search.resolver import choose
from executor.sign_in import SignInKeeper
from executor.steps.permission import Permission
from navigation.secrets import FROM_ENVIRONMENT, Secrets, input_value
from navigation.session import DeviceSession
from schemas.errors import DeviceError, InputError
from schemas.outputs import output_folder
from schemas.result import RunResult
from tapatlas.asking import Data, MapGuide
from tapatlas.devices import AppTarget, open_device
from tapatlas.known_map import load_known_map
from viewtree.identity.template import template_of
from viewtree.safety.policy import Place
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.targets.queries import path_of

Action = Literal["tap", "long_press", "type", "scroll", "back", "enter", "launch"]
_MAX_TEXTS = 30
_MAX_WORDS = 120  # characters of one line


class LiveApp:
    """The device is opened at the first call, and must be used and closed in one thread.

    A tap that commits is made only if the guide's guard allows it. Secrets are masked in every answer.
    """

    def __init__(
        self,
        guide: MapGuide,
        *,
        package: str | None = None,
        url: str | None = None,
        device: str | None = None,
        inputs: Mapping[str, str] | None = None,
        setup: str | PathLike[str] | None = None,
        output: str | PathLike[str] = "artifacts",
        storage_state: Path | None = None,
        browser: str | None = None,
        adb_path: str | None = None,
    ) -> None:
        self._guide, self._map, self._serial, self._output = guide, guide.app_map, device, output
        if not package and not url:
            package, url = (None, self._map.url) if self._map.platform == "web" else (self._map.package, None)
        self._app = AppTarget(package, url, guide.viewport if url else None, storage_state, browser, adb_path)
        self._setup, self._inputs, self._secrets = Path(setup) if setup else None, dict(inputs or {}), Secrets()
        self._environment: dict[str, str] = {}  # a client's `{{name}}` reads no other variable than these
        for label, given in self._inputs.items():
            value = input_value(label, given, os.environ)
            if given.startswith(FROM_ENVIRONMENT):
                self._environment[given.removeprefix(FROM_ENVIRONMENT)] = value
            if given.startswith(FROM_ENVIRONMENT) or self._map.vocabulary["secret"].find(label):
                self._secrets.add(value)
        self._open: DeviceSession | None = None
        self._keeper = SignInKeeper(threading.Event())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        session, self._open = self._open, None
        if session:
            session.device.close()

    def where(self) -> Data:
        """Return the map's page that is in front. `page` is None for a screen that the map does not have."""
        with self._session() as session:
            snapshot = session.settle()
            screen = snapshot.screen
            if not snapshot.in_app:
                return {"page": None, "in_app": False, "next": "Use go_to, or the step launch."}
            template = template_of(screen, session.foreground().activity)
            page = next((p for p in self._map.index.fits(template) if self._map.index.is_page(p, template)), None)
            known = {"name": self._map.pages[page].name} if page else {}
            return {"page": page, **known, "title": self.masked(screen.title), "shape": screen.shape}

    def controls(self) -> Data:
        """Return the page in front with its text, and each control with its effect and a target for `step`."""
        here = self.where()
        with self._session() as session:
            screen = session.snapshot.screen
            ordered = sorted(screen.controls, key=lambda control: (control.box.top, control.box.left))
            lines = dict.fromkeys(line for line, node in screen.texts if not node.password)
            texts = [self.masked(line)[:_MAX_WORDS] for line in list(lines)[:_MAX_TEXTS]]
            return here | {
                "controls": [self._control(control, screen, here["page"]) for control in ordered],
                "texts": texts,
            }

    def go_to(self, page: str) -> Data:
        """Go to a page, given by its id or its words: from the page in front if a way leads on, else from a launch."""
        goal, here = self._guide.page_id(page), self.where()
        if here["page"] == goal:
            return {"status": "ok"} | here
        answer: Data | None = None
        for start in dict.fromkeys((here["page"], None)):
            if files := self._guide.scenarios_to(goal, start, self._inputs):
                result = self._play(files)
                answer = self._outcome(result) | self.where()
                if result.passed or result.crashes or result.steps[0].command == "launch":
                    break
        if answer is None:
            raise InputError(f"The map has no allowed way to {goal}.", "See its gaps, or go there step by step.")
        return answer

    def step(self, action: Action, target: str | None = None, text: str | None = None) -> Data:
        """Take one step on the screen in front. `text` is what to type, or the direction to scroll in."""
        if (action in ("tap", "long_press", "type") and not target) or (action == "type" and text is None):
            raise InputError(
                f"{action} needs a target{' and a text' * (action == 'type')}.", "Take one from `controls`."
            )
        command, args = {
            "tap": ("tap", {"target": target}),
            "long_press": ("longPress", {"target": target}),
            "type": ("act", {"name": "type", "target": target, "value": text}),
            "scroll": ("scroll", {"direction": text or "down"} | ({"until": target} if target else {})),
            "back": ("act", {"name": "back"}),
            "enter": ("key", {"key": "enter"}),
            "launch": ("launch", {}),
        }[action]
        if action == "type" and text and self._is_password(str(target)) and "{{" not in text:
            self._secrets.add(text)
        scenario = {"meta": {"name": action}, "steps": [{"command": command, "args": args}]}
        return self._outcome(self._play({"step.json": json.dumps(scenario)})) | self.where()

    def run(self, scenario: str | PathLike[str]) -> Data:
        """Run a scenario file from a launch, and save its result as `tapatlas run` does."""
        job = self._job(Path(scenario), output_folder(self._output))
        with self._session() as session:
            result = self._keeper.run(job, session)
        return self._outcome(result) | {"folder": result.folder} | self.where()

    def masked(self, text: str) -> str:
        return self._secrets.mask(text)

    @contextmanager
    def _session(self) -> Iterator[DeviceSession]:
        """After a fault of the device, the next call opens it again."""
        if self._open is None:
            device = open_device(self._app, self._serial)
            self._open = DeviceSession(device, vocabulary=self._map.vocabulary, guard=self._guide.guard)
            self._keeper = SignInKeeper(threading.Event(), self._app.starts_signed_out)
        try:
            yield self._open
        except DeviceError:
            self.close()
            raise

    @cached_property
    def _healing(self) -> HealingOptions:
        return HealingOptions(known_map=load_known_map(self._map.dump, self._map.vocabulary))

    def _job(self, file: Path, output: Path | None = None, is_setup: bool = False) -> Job:
        script = load(file)
        guard, may = self._guide.guard, self._guide.may
        job = prepare(script, self._inputs, self._environment, self._healing, output, secrets=self._secrets, may=may)
        own = script.scenario.config.setup
        setup = None if is_setup else self._setup or (file.parent / own if own else None)
        setup_job = self._job(setup, output, is_setup=True) if setup else None
        return replace(job, permission=Permission(guard, may), setup=setup_job)

    def _play(self, files: Mapping[str, str]) -> RunResult:
        """Run the first of the files. Unless it begins with a launch, it begins on the screen in front."""
        with tempfile.TemporaryDirectory() as folder, self._session() as session:
            for name, text in files.items():
                Path(folder, name).write_text(text, "utf-8")
            try:
                job = self._job(Path(folder, next(iter(files))))
            except InvalidScenario as invalid:  # the caller never saw the file that its faults name
                raise InputError(" ".join(fault.message for fault in invalid.faults), "Nothing was done.") from invalid
            if job.script.steps[0].command == "launch":
                return self._keeper.run(job, session)
            return ScenarioRun(job, session, start_app=session.settle).play()

    def _outcome(self, result: RunResult) -> Data:
        if result.error and result.error.code == DeviceError.code:
            self.close()
            raise DeviceError(result.error.likely_cause, result.error.next_step)
        why = f"{result.error.likely_cause} {result.error.next_step}" if result.error else result.skip_reason
        return with_strings({"why": why} if why else {}, self.masked) | {"status": result.status}

    def _is_password(self, target: str) -> bool:
        with self._session() as session:
            match = choose(target, session.settle().screen, "type")
        return match is not None and match.node.password

    def _control(self, control: Control, screen: Screen, page: str | None) -> Data:
        label = control.node.hint if control.password and control.label == control.node.text else control.label
        own = (f"text={label}", f"id={control.node.own_id}" * bool(control.node.own_id))
        usable = (
            t for t in own if t not in ("", "text=") and len(t) < _MAX_WORDS and self.masked(t) == t and "{{" not in t
        )
        use: Literal["type", "tap"] = "type" if control.kind == "field" else "tap"
        fitting = (t for t in usable if (match := choose(t, screen, use)) and match.control is control)
        data: Data = {
            "words": self.masked(label)[:_MAX_WORDS],
            "target": next(fitting, None) or f"xpath={path_of(control.node, screen)}",
        }
        data |= {"kind": control.kind} if control.kind != "button" else {}
        data |= {"on": control.checked} if control.kind in ("toggle", "choice") else {}
        known = self._healing.known_map
        observed = known.observed(control, [page] if page else []) if known else None
        effect = self._guide.guard.decide(control, screen, Place(observed=observed)).effect
        return data | ({"effect": effect} if effect != "opens" else {})
