"""`run` and `benchmark` for Python callers, and the scripted sign-in of a crawl."""

import logging
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import Any

from executor.context import HealingOptions
from executor.job import Job, prepare
from executor.results.causes import grouped, settle
from executor.results.determinism import judge
from executor.results.junit import junit_xml
from executor.runner import new_id, run_job, save
from executor.scripts.faults import InvalidScenario, ScenarioFault
from executor.scripts.loading import Script, load, scenario_files
from executor.search.cache import SelectorCache
from executor.search.known_map import KnownMap
from executor.search.model import Model
from executor.suite import Task, run_tasks
from navigation.secrets import Secrets
from navigation.session import DeviceSession
from schemas.config import May
from schemas.errors import DeviceError, InputError, TapatlasError
from schemas.files import write_file, write_json
from schemas.outputs import output_folder
from schemas.result import JUNIT_FILE, BenchmarkResult, RunResult, SuiteResult
from tapatlas.devices import AppTarget, open_device, serials
from tapatlas.report import write_run_report
from tapatlas.settings import load_vocabulary
from viewtree.text.vocabulary import Vocabulary

PathName = str | PathLike[str]

DEFAULT_OUTPUT = "artifacts"
log = logging.getLogger(__name__)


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
    setup: PathName | None = None
    vocabulary: Sequence[PathName] = ()
    inputs: Mapping[str, str] = field(default_factory=dict, repr=False)
    output: PathName | None = None
    may: May = "open"
    allow: Sequence[str] = ()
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
    """Run one scenario file. `options` are those of `RunOptions`.

    A test that fails is a result. A bad file raises `InputError`, and a device that cannot be opened `DeviceError`.
    """
    if Path(scenario).is_dir():
        raise InputError(f"{scenario} is a folder.", "Use run_suite for several scenarios.")
    return run_suite(scenario, **options).runs[0]


def run_suite(scenarios: PathName | Iterable[PathName], **options: Any) -> SuiteResult:
    """Run files and folders of scenarios, shared over the devices. All are checked before any is run."""
    paths = [Path(path) for path in ([scenarios] if isinstance(scenarios, str | PathLike) else scenarios)]
    settings = RunOptions(**options)
    jobs = jobs_for(scenario_files(paths), settings)
    setups = {job.setup.script.file.resolve() for job in jobs if job.setup}
    jobs = [job for job in jobs if job.script.file in paths or job.script.file.resolve() not in setups] or jobs
    return _save_suite(_execute(jobs, settings), len(jobs))


def benchmark(scenario: PathName, runs: int = 20, threshold: float = 95, **options: Any) -> BenchmarkResult:
    """Run one scenario again and again, each time from a fresh launch, and score how well the runs agree."""
    if runs < 1 or not 0 <= threshold <= 100:
        raise InputError("A benchmark needs at least one run, and a threshold from 0 to 100.", "Correct the numbers.")
    settings = RunOptions(**options)
    results = _execute(jobs_for([Path(scenario)], settings) * runs, settings)
    verdict = judge(results, threshold)
    folder = Path(results[0].folder).with_name(new_id("benchmark"))
    verdict.folder = str(folder)
    write_json(folder / "benchmark.json", verdict.model_dump(mode="json"))
    write_file(folder / JUNIT_FILE, junit_xml(results))
    write_run_report(verdict, results)
    return verdict


@dataclass(frozen=True)
class CrawlSetup:
    """The scenario of `crawl --setup`, checked and ready. Calling it runs it on the session's device."""

    job: Job

    @property
    def inputs(self) -> list[str]:
        """The names of the variables that the scenario uses."""
        return self.job.variables.names

    @property
    def secrets(self) -> list[str]:
        """The values that the crawl must mask from its first tree on."""
        return self.job.variables.secret_values

    def __call__(self, crawl: DeviceSession) -> None:
        session = DeviceSession(crawl.device, crawl.waits, crawl.vocabulary, guard=crawl.guard)
        error = run_job(self.job, session).error
        for value in self.secrets:  # typing into a password field can have added to them
            crawl.secrets.add(value)
        crawl.counts.update(session.counts)
        if error and error.code == DeviceError.code:
            raise DeviceError(error.likely_cause, error.next_step)
        crawl.settle()
        if error:
            cause = f"The set-up scenario {self.job.script.file} failed. {error.message}: {error.likely_cause}"
            raise SetupError(
                cause, "Try it alone with `tapatlas run`; if the app stays signed in, make its steps optional."
            )


def setup_script(scenario: PathName, inputs: Mapping[str, str]) -> CrawlSetup:
    """Check the scenario of `crawl --setup` now, so that a fault in it costs no crawl."""
    script = _as_setup(load(Path(scenario)))
    path = _map_path(script, None)
    return CrawlSetup(prepare(script, inputs, os.environ, HealingOptions(known_map=_known_map(path) if path else None)))


def _as_setup(script: Script) -> Script:
    """The app may have been launched many times by now, so a request for a rating may be due."""
    config = script.scenario.config.model_copy(update={"dismissDialogs": True})
    return replace(script, scenario=script.scenario.model_copy(update={"config": config}))


def jobs_for(files: list[Path], options: RunOptions) -> list[Job]:
    """Return a job for each scenario file. Raises `InvalidScenario` with the faults of them all."""
    selector_cache = SelectorCache(Path(options.cache_dir)) if options.enable_selector_cache else None
    words = load_vocabulary(
        [options.vocabulary] if isinstance(options.vocabulary, str | PathLike) else options.vocabulary
    )
    known_map, model = cache(partial(_known_map, vocabulary=words)), _model(options)
    secrets = Secrets()  # the app can show what one scenario typed during any other

    def job_of(script: Script, path: Path | None) -> Job:
        healing = HealingOptions(options.strict, known_map(path) if path else None, selector_cache, model)
        output = output_folder(options.output or _portable(script.scenario.config.artifactsDir or DEFAULT_OUTPUT))
        return prepare(
            script,
            options.inputs,
            os.environ,
            healing,
            output,
            options.screenshots,
            secrets=secrets,
            may=options.may,
            allow=options.allow,
            vocabulary=words,
        )

    @cache
    def setup_of(file: Path) -> Job:
        script = _as_setup(load(file))
        uses_map = any(check.type == "page" for _, check in script.checks())  # a route could lead round the form
        return job_of(script, _map_path(script, options.map) if uses_map else None)

    jobs: list[Job] = []
    faults: list[ScenarioFault] = []
    for file in files:
        try:
            script = load(file)
            setup = _beside(script, options.setup, script.scenario.config.setup)
            job = job_of(script, _map_path(script, options.map))
            needs_setup = setup != file.resolve() and not job.skip_reason
            jobs.append(replace(job, setup=setup_of(setup)) if setup and needs_setup else job)
        except InvalidScenario as invalid:
            faults += invalid.faults
    if faults:
        raise InvalidScenario(list(dict.fromkeys(faults)))
    return jobs


def _execute(jobs: list[Job], options: RunOptions) -> list[RunResult]:
    """Return the results in the jobs' order. If the run is cut short, those that finished are still reported."""
    apps = [app_for(job, options) for job in jobs]
    tasks = [
        Task(job, app, partial(open_device, app), app.starts_signed_out) for job, app in zip(jobs, apps, strict=True)
    ]
    named = [options.devices] if isinstance(options.devices, str) else options.devices
    results: dict[int, RunResult] = {}

    def finished(place: int, result: RunResult) -> None:
        results[place] = result
        if options.on_result:
            options.on_result(result)

    try:
        run_tasks(tasks, serials(apps[0], named, options.all_devices), finished)
    except (KeyboardInterrupt, DeviceError):
        if results:
            suite = _save_suite([results[place] for place in sorted(results)], len(jobs))
            log.warning("%d of %d finished. Their report is in %s.", suite.total, len(jobs), suite.folder)
        raise
    finally:
        if selector_cache := jobs[0].healing.cache:
            selector_cache.save()
    return [results[place] for place in range(len(jobs))]


def _save_suite(runs: list[RunResult], planned: int) -> SuiteResult:
    """Write the report and the one JUnit file: in a folder of their own, or for one scenario in its run's."""
    failures, not_run = sum(run.status == "fail" for run in runs), planned - len(runs)
    _settle_causes(runs)
    suite = SuiteResult(
        status="fail" if failures or not_run or not any(run.status == "ok" for run in runs) else "ok",
        total=len(runs),
        failures=failures,
        skipped=sum(run.status == "skipped" for run in runs),
        interrupted=bool(not_run),
        causes=grouped(runs),
        runs=runs,
    )
    if planned > 1:
        suite.folder = str(Path(runs[0].folder).with_name(new_id("suite")))
        write_json(Path(suite.folder, "suite.json"), suite.model_dump(mode="json"))
    write_file(Path(suite.folder or runs[0].folder, JUNIT_FILE), junit_xml(runs, not_run))
    write_run_report(suite)
    return suite


def _settle_causes(runs: list[RunResult]) -> None:
    """Let the runs confirm each other's doubtful causes, and save again those that this changes."""
    before = [run.causes for run in runs]
    settle(runs)
    for run, causes in zip(runs, before, strict=True):
        if run.causes != causes:
            save(run)


def app_for(job: Job, options: RunOptions) -> AppTarget:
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
    return AppTarget(package, url, options.viewport or meta.viewport, state, options.browser, options.adb_path)


def _map_path(script: Script, given: PathName | None) -> Path | None:
    return Path(given) if given else _beside(script, None, script.scenario.config.map)


def _beside(script: Script, given: PathName | None, own: str | None) -> Path | None:
    """The path that a flag gives, or else the scenario's own, which is relative to its file."""
    return Path(given).resolve() if given else (script.file.parent / _portable(own)).resolve() if own else None


def _known_map(path: Path, vocabulary: Vocabulary | None = None) -> KnownMap:
    from tapatlas.known_map import load_known_map  # the converter is slow to import

    return load_known_map(path, vocabulary)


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
