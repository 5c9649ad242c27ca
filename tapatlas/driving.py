"""`tapatlas.LiveApp`: an app on one open device, driven a step at a time. The steps that work can be saved."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self

from executor.job import Job
from executor.results.artifacts import as_png, capture
from executor.scripts.loading import scenario_files
from executor.scripts.masking import with_strings
from executor.steps.permission import Permission
from schemas.errors import InputError
from schemas.result import RunResult
from schemas.scenario import ASSERTION_TYPES
from tapatlas.asking import Data, MapGuide
from tapatlas.devices import AppTarget
from tapatlas.live.controls import describe_screen
from tapatlas.live.recording import Command
from tapatlas.live.sentences import sentence
from tapatlas.live.session import LiveSession, outcome_of
from tapatlas.live.stepping import StepOutcome

Action = Literal["tap", "long_press", "type", "choose", "scroll", "swipe", "back", "enter", "launch"]
Target = str | dict[str, Any]  # a target string or a selector, as in a scenario


class LiveApp:
    """The device is opened at the first call, and must be used and closed in one thread.

    A tap that commits is made only if the guide's guard allows it. Secrets are masked in every answer. `save` writes
    under `folder`, and `run` reads a relative path from there.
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
        folder: str | PathLike[str] = ".",
        storage_state: Path | None = None,
        browser: str | None = None,
        adb_path: str | None = None,
        trust_certificate: bool = False,
    ) -> None:
        if not isinstance(guide, MapGuide):
            raise InputError(f"LiveApp needs an open map, but got {guide!r}.", "Give it tapatlas.open_map(dump).")
        app_map = self._map = guide.app_map
        if not package and not url:
            package, url = (None, app_map.url) if app_map.platform == "web" else (app_map.package, None)
        viewport = guide.viewport if url else None
        self._folder = Path(folder).resolve()
        self._live = LiveSession(
            AppTarget(package, url, viewport, storage_state, browser, adb_path, trust_certificate),
            guide,
            vocabulary=app_map.vocabulary,
            permission=Permission(guide.guard, guide.may, create=guide.may_create),
            serial=device,
            inputs=inputs or {},
            setup=Path(setup) if setup else None,
            folder=self._folder,
            output=Path(output),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._live.connection.close()

    @property
    def cancel(self) -> threading.Event:
        """Another thread may set it. The call in hand then sends no further input."""
        return self._live.connection.cancel

    def where(self) -> Data:
        """Return the map's page that is in front. `page` is None for a screen that the map does not have."""
        snapshot = self._live.look()
        if not snapshot.in_app:
            return {"page": None, "in_app": False, "next": "Use go_to, or the step launch."}
        page = self._live.page_of(snapshot.screen)
        known = {"name": self._map.pages[page].name} if page else {}
        return {"page": page, **known, "title": self.masked(snapshot.screen.title), "shape": snapshot.screen.shape}

    def controls(self) -> Data:
        """Return the page in front with its text, and each control with its effect and a target for `step`."""
        here = self.where()
        with self._live.connection.session() as session:
            screen, context = session.snapshot.screen, self._live.stepper.context(session)
            return here | describe_screen(screen, lambda control: context.decide(control, screen).effect, self.masked)

    def screenshot(self) -> bytes:
        """Return a PNG of the screen, with whatever shows a secret painted over."""
        self._live.look()
        with self._live.connection.session() as session:
            image = capture(session, self._live.jobs.secrets).image
        if image is None:
            raise InputError("The app does not allow this screen to be captured.", "Use `controls` instead.")
        return as_png(image)[0]

    def go_to(self, page: str) -> Data:
        """Go to a page, given by its id or its words: from the page in front if a way leads on, else from a launch."""
        return self._answer(self._live.go_to(page))

    def step(self, action: Action, target: Target | None = None, text: str | None = None) -> Data:
        """Take one step on the screen in front. `text` is what to type or to choose, or a direction."""
        if action == "launch":
            return self._answer(self._live.launch())
        return self._answer(self._live.stepper.take(_command(action, target, text)))

    def check(self, type: str, target: Target, **more: Any) -> Data:
        """Check the screen in front. The arguments are an assertion's own keys. One that holds joins the recording."""
        if type not in ASSERTION_TYPES:
            raise InputError(f"There is no check of the type {type!r}.", f"Use one of: {', '.join(ASSERTION_TYPES)}.")
        given = {key: value for key, value in more.items() if value is not None}
        command = {"command": "assert", "args": {"type": type, "target": target, **given}}
        return self._answer(self._live.stepper.take(command))

    def save(self, name: str, file: str | PathLike[str]) -> Data:
        """Write the steps and checks that worked since the launch as a scenario, and replay that file once."""
        saved = self._live.save(name, file)
        assert saved.result, "it was replayed"
        steps = [" ".join(sentence(step.command)) for step in saved.draft.steps]
        facts: Data = {"file": str(saved.draft.file), "steps": steps}
        facts |= {"setup": str(saved.draft.setup)} if saved.draft.setup else {}
        facts |= {"notes": saved.notes} if saved.notes else {}
        return self._verdict(saved.result) | with_strings(facts, self.masked)

    def run(self, scenario: str | PathLike[str]) -> Data:
        """Run a scenario from a launch, as `tapatlas run` does. Give a file, a folder of them, or the YAML itself."""
        with ExitStack() as files:
            jobs = list(self._jobs(scenario, files))
            runs = [self._verdict(self._live.run(job)) for job in jobs]
        if _is_yaml(scenario) or not (self._folder / scenario).is_dir():
            return runs[0] | self.where()
        statuses = {run["status"] for run in runs}
        status = "fail" if "fail" in statuses else "ok" if "ok" in statuses else "skipped"
        named = [{"file": job.script.file.name} | run for job, run in zip(jobs, runs, strict=True)]
        return {"status": status, "runs": named} | self.where()

    def masked(self, text: str) -> str:
        return self._live.jobs.secrets.mask(text)

    def _jobs(self, scenario: str | PathLike[str], files: ExitStack) -> Iterator[Job]:
        jobs, output = self._live.jobs, self._live.results_folder()
        if _is_yaml(scenario):
            yield files.enter_context(jobs.of_texts({"scenario.yaml": str(scenario)}, output, self._folder))
            return
        found = [jobs.of_file(file, output) for file in scenario_files([self._folder / scenario])]
        setups = {job.setup.script.file.resolve() for job in found if job.setup}
        tests = (job for job in found if job.script.file.resolve() not in setups)
        yield from sorted(tests, key=lambda job: not job.script.scenario.config.signedOut)

    def _verdict(self, result: RunResult) -> Data:
        why = outcome_of(result).why
        return {"status": result.status, **({"why": self.masked(why)} if why else {}), "folder": result.folder}

    def _answer(self, outcome: StepOutcome) -> Data:
        key = "note" if outcome.status == "ok" else "why"
        return {"status": outcome.status, **({key: self.masked(outcome.why)} if outcome.why else {})} | self.where()


def _is_yaml(scenario: str | PathLike[str]) -> bool:
    return isinstance(scenario, str) and ("\n" in scenario.strip() or scenario.lstrip().startswith("{"))


def _command(action: Action, target: Target | None, text: str | None) -> Command:
    """Return the step as a scenario has it. Raises `InputError` if it lacks its target or its text."""
    if action in ("tap", "long_press", "type", "choose") and not target:
        raise InputError(f"{action} needs a target.", "Take one from `controls`.")
    if action in ("type", "choose", "swipe") and text is None:
        raise InputError(f"{action} needs a text.", "Give what to type or to choose, or the direction of the swipe.")
    commands: dict[str, tuple[str, Command]] = {
        "tap": ("tap", {"target": target}),
        "long_press": ("longPress", {"target": target}),
        "type": ("act", {"name": "type", "target": target, "value": text}),
        "choose": ("choose", {"field": str(target).removeprefix("text=").removeprefix("id="), "value": text}),
        "scroll": ("scroll", {"direction": text or "down"} | ({"until": target} if target else {})),
        "swipe": ("swipe", {"direction": text} | ({"target": target} if target else {})),
        "back": ("act", {"name": "back"}),
        "enter": ("key", {"key": "enter"}),
    }
    if action not in commands:
        raise InputError(f"There is no step {action!r}.", f"Use one of: {', '.join(commands)}, launch.")
    name, args = commands[action]
    return {"command": name, "args": args}
