"""`run` and `benchmark` for Python callers, and the scripted sign-in of a crawl."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import Any

from executor.cache import SelectorCache
from executor.context import HealingOptions
from executor.determinism import judge
from executor.faults import ScenarioFault, InvalidScenario
from executor.junit import junit_xml
from executor.known_map import KnownMap
from executor.loading import Script, load, scenario_files
from executor.model import Model
from executor.runner import Job, new_id, prepare, run_job
from executor.suite import Task, run_tasks
from navigation.session import DeviceSession
from schemas.errors import DeviceError, InputError, TapatlasError
from schemas.files import write_file, write_json
from schemas.result import BenchmarkResult, RunResult, SuiteResult
from tapatlas.devices import App, open_device, serials
from tapatlas.report import write_run_report

PathName = str | PathLike[str]

DEFAULT_OUTPUT = "artifacts"


class SetupError(TapatlasError):
    """The scenario given to `crawl --setup` did not pass."""

    exit_status = 1
    code = "ACTION_ERROR"


@dataclass(frozen=True)
class RunOptions:
    """The flags of `tapatlas run`, by the same names."""

    package: str | None = None
    url: str | None = None
    devices: Sequence[str] = ()
    all_devices: bool = False
    map: PathName | None = None
    inputs: Mapping[str, str] = field(default_factory=dict, repr=False)
    output: PathName | None = None
    strict: bool = False
    screenshots: bool = True
    enable_selector_cache: bool = False
    cache_dir: PathName = ".tapatlas"
    model: str | None = None
    vision_model: str | None = None
    model_url: str | None = None
    adb_path: str | None = None
    viewport: str | None = None
    storage_state: PathName | None = None
    browser: str | None = None
    on_result: Callable[[RunResult], None] | None = None


def run(scenario: PathName, **options: Any) -> RunResult:
    """Runs one scenario file. `options` are those of `RunOptions`.

    A test that fails is a result. A bad file raises `InputError`, and a device that cannot be opened `DeviceError`.
    """
    if Path(scenario).is_dir():
        raise InputError(f"{scenario} is a folder.", "Use run_suite for several scenarios.")
    return run_suite(scenario, **options).runs[0]


def run_suite(scenarios: PathName | Iterable[PathName], **options: Any) -> SuiteResult:
    """Runs files and folders of scenarios, shared over the devices. All are checked before any is run."""
    paths = [scenarios] if isinstance(scenarios, str | PathLike) else scenarios
    runs = _execute(scenario_files(map(Path, paths)), RunOptions(**options))
    failures = sum(not result.passed for result in runs)
    suite = SuiteResult(status="fail" if failures else "ok", total=len(runs), failures=failures, runs=runs)
    if len(runs) > 1:
        folder = Path(runs[0].folder).with_name(new_id("suite"))
        suite.folder = str(folder)
        write_json(folder / "suite.json", suite.model_dump(mode="json"))
        write_file(folder / "suite.xml", junit_xml(runs))
    write_run_report(suite)
    return suite


def benchmark(scenario: PathName, runs: int = 20, threshold: float = 95, **options: Any) -> BenchmarkResult:
    """Runs one scenario again and again, each time from a fresh launch, and scores how well the runs agree."""
    if runs < 1 or not 0 <= threshold <= 100:
        raise InputError("A benchmark needs at least one run, and a threshold from 0 to 100.", "Correct the numbers.")
    results = _execute([Path(scenario)], RunOptions(**options), runs)
    verdict = judge(results, threshold)
    folder = Path(results[0].folder).with_name(new_id("benchmark"))
    verdict.folder = str(folder)
    write_json(folder / "benchmark.json", verdict.model_dump(mode="json"))
    write_run_report(verdict, results)
    return verdict


def setup_script(scenario: PathName, inputs: Mapping[str, str]) -> Callable[[DeviceSession], None]:
    """Checks the file now. The callable runs it on a session's device, and adds its secrets to the session's."""
    script = load(Path(scenario))
    # The crawl has launched the app many times by now, so a rating request may be due.
    config = script.scenario.config.model_copy(update={"dismissDialogs": True})
    script = replace(script, scenario=script.scenario.model_copy(update={"config": config}))
    path = _map_path(script, None)
    job = prepare(script, inputs, os.environ, HealingOptions(known_map=_known_map(path) if path else None))

    def set_up(session: DeviceSession) -> None:
        if error := run_job(job, session).error:
            kind = DeviceError if error.code == DeviceError.code else SetupError
            cause = f"The set-up scenario {scenario} failed. {error.message}: {error.likely_cause}"
            raise kind(cause, "Try it alone with `tapatlas run`; if the app stays signed in, make its steps optional.")

    return set_up


def _execute(files: list[Path], options: RunOptions, repeats: int = 1) -> list[RunResult]:
    selector_cache = SelectorCache(Path(options.cache_dir)) if options.enable_selector_cache else None
    known_map, model = cache(_known_map), _model(options)
    jobs: list[Job] = []
    faults: list[ScenarioFault] = []
    for file in files:
        try:
            script = load(file)
            path = _map_path(script, options.map)
            healing = HealingOptions(options.strict, known_map(path) if path else None, selector_cache, model)
            output = options.output or _portable(script.scenario.config.artifactsDir or DEFAULT_OUTPUT)
            jobs.append(prepare(script, options.inputs, os.environ, healing, Path(output), options.screenshots))
        except InvalidScenario as invalid:
            faults += invalid.faults
    if faults:
        raise InvalidScenario(faults)
    apps = [_app(job, options) for job in jobs]
    tasks = [Task(job, app, partial(open_device, app)) for job, app in zip(jobs, apps, strict=True)]
    named = [options.devices] if isinstance(options.devices, str) else options.devices
    try:
        return run_tasks(tasks * repeats, serials(apps[0], named, options.all_devices), partial(_finished, options))
    finally:
        if selector_cache:
            selector_cache.save()


def _finished(options: RunOptions, result: RunResult) -> None:
    if options.on_result:
        options.on_result(result)


def _app(job: Job, options: RunOptions) -> App:
    meta = job.script.scenario.meta
    package, url = options.package, options.url
    if not package and not url:
        on_web = meta.url and (meta.platform == "web" or not meta.package)
        package, url = (None, job.variables.real(meta.url)) if on_web else (meta.package, None)
    if not package and not url:
        raise InputError(
            f"{job.script.file} does not say which app it tests.", "Give --package or --url, or set meta.package."
        )
    state = Path(options.storage_state) if options.storage_state else None
    return App(package, url, options.viewport or meta.viewport, state, options.browser, options.adb_path)


def _map_path(script: Script, given: PathName | None) -> Path | None:
    own = script.scenario.config.map
    return Path(given) if given else (script.file.parent / _portable(own)).resolve() if own else None


def _known_map(path: Path) -> KnownMap:
    from tapatlas.known_map import load_known_map  # the converter is slow to import

    return load_known_map(path)


def _portable(path: str) -> str:
    return path.replace("\\", "/")


def _model(options: RunOptions) -> Model | None:
    setting = os.environ.get
    name, vision = options.model or setting("TAPATLAS_MODEL"), options.vision_model or setting("TAPATLAS_VISION_MODEL")
    if not name and not vision:
        return None
    return Model(
        options.model_url or setting("TAPATLAS_MODEL_URL", ""), name, vision, setting("TAPATLAS_MODEL_KEY", "")
    )
