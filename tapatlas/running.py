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
from executor.leftovers import Leftovers
from executor.results.determinism import judge
from executor.results.junit import junit_xml
from executor.runner import new_id, run_job
from executor.scripts.faults import InvalidScenario, ScenarioFault
from executor.scripts.loading import Script, load, scenario_files
from executor.search.cache import SelectorCache
from executor.search.known_map import KnownMap
from executor.search.model import Model
from executor.suite import Task, run_tasks
from navigation.secrets import Secrets
from navigation.session import DeviceSession
from schemas.config import Rule
from schemas.errors import DeviceError, InputError, TapatlasError
from schemas.files import write_file, write_json
from schemas.outputs import output_folder
from schemas.result import JUNIT_FILE, BenchmarkResult, RunResult, SuiteResult
from tapatlas import selecting
from tapatlas.devices import AppTarget, default_browsers, open_device, serials
from tapatlas.report import write_run_report
from tapatlas.results import save_suite
from tapatlas.settings import load_vocabulary
from viewtree.text.urls import origin_of
from viewtree.text.vocabulary import Vocabulary

PathName = str | PathLike[str]

DEFAULT_OUTPUT = "artifacts"
_SCENARIOS_FOR_SEVERAL = 8  # browsers; each takes seconds to start and to sign in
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
    may: str | Sequence[str] = "open"
    tags: Sequence[str] = ()
    exclude_tags: Sequence[str] = ()
    retries: int = 0
    last_failed: bool = False
    shard: str | None = None
    browsers: int | None = None
    trust_certificate: bool = False
    default_app: tuple[str | None, str | None, str | None] = (None, None, None)  # a package, a URL and a viewport
    allow: Sequence[Rule | str] = ()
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
    jobs = jobs_for(_selected(paths, settings), settings)
    if not jobs:  # nothing failed last time, or there are more shards than scenarios
        return SuiteResult(status="ok", total=0, failures=0, runs=[])
    return save_suite(_execute(jobs, settings), len(jobs))


def _selected(paths: list[Path], options: RunOptions) -> list[Script]:
    """Return the scripts to run. A file of a folder that only serves others, as a set-up does, is not one."""
    scripts = _loaded(scenario_files(paths))
    serving = {_beside(script, options.setup, script.scenario.config.setup) for script in scripts}
    serving |= {other.file.resolve() for script in scripts for other in script.included.values()}
    scripts = [script for script in scripts if script.file in paths or script.file.resolve() not in serving] or scripts
    scripts = selecting.with_tags(scripts, _listed(options.tags), _listed(options.exclude_tags))
    if options.shard:
        scripts = selecting.in_shard(scripts, options.shard)
    return selecting.that_failed(scripts, Path(options.output or DEFAULT_OUTPUT)) if options.last_failed else scripts


def _listed(given: Sequence[str]) -> list[str]:
    values = [given] if isinstance(given, str) else given
    return [name.strip() for value in values for name in value.split(",")]


def _loaded(files: Iterable[Path]) -> list[Script]:
    """Raises `InvalidScenario` with the faults of all the files."""
    scripts, faults = [], list[ScenarioFault]()
    for file in files:
        try:
            scripts.append(load(file))
        except InvalidScenario as invalid:
            faults += invalid.faults
    if faults:
        raise InvalidScenario(list(dict.fromkeys(faults)))
    return scripts


def benchmark(scenario: PathName, runs: int = 20, threshold: float = 95, **options: Any) -> BenchmarkResult:
    """Run one scenario again and again, each time from a fresh launch, and score how well the runs agree."""
    if runs < 1 or not 0 <= threshold <= 100:
        raise InputError("A benchmark needs at least one run, and a threshold from 0 to 100.", "Correct the numbers.")
    settings = RunOptions(**options)
    results = _execute(jobs_for([load(Path(scenario))], replace(settings, retries=0)) * runs, settings)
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


def setup_secret_names(scenario: PathName, inputs: Mapping[str, str]) -> list[str]:
    """Return the labels of the inputs that a set-up scenario keeps secret."""
    secrets = setup_script(scenario, inputs).secrets
    return [label for label, value in inputs.items() if value in secrets]


def _as_setup(script: Script) -> Script:
    """The app may have been launched many times by now, so a request for a rating may be due."""
    config = script.scenario.config.model_copy(update={"dismissDialogs": True})
    return replace(script, scenario=script.scenario.model_copy(update={"config": config}))


def jobs_for(scripts: Sequence[Script], options: RunOptions) -> list[Job]:
    """Return a job for each script. Raises `InvalidScenario` with the faults of them all."""
    if options.retries < 0:
        raise InputError(f"--retries cannot be {options.retries}.", "Give 0 or more.")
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
    for script in scripts:
        try:
            setup = _beside(script, options.setup, script.scenario.config.setup)
            job = job_of(script, _map_path(script, options.map))
            job = replace(job, retries=options.retries, leftovers=_leftovers(options))
            needs_setup = setup != script.file.resolve() and not job.skip_reason
            jobs.append(replace(job, setup=setup_of(setup)) if setup and needs_setup else job)
        except InvalidScenario as invalid:
            faults += invalid.faults
    if faults:
        raise InvalidScenario(list(dict.fromkeys(faults)))
    return jobs


def _execute(jobs: list[Job], options: RunOptions) -> list[RunResult]:
    """Return the results in the jobs' order. If the run is cut short, those that finished are still reported."""
    tasks = [_task(job, options) for job in jobs]
    devices = _devices(jobs, options)
    _remove_leftovers(jobs, options, devices[0])
    results: dict[int, RunResult] = {}

    def finished(place: int, result: RunResult) -> None:
        results[place] = result
        if options.on_result:
            options.on_result(result)

    try:
        run_tasks(tasks, devices, finished)
    except (KeyboardInterrupt, DeviceError):
        if results:
            suite = save_suite([results[place] for place in sorted(results)], len(jobs))
            log.warning("%d of %d finished. Their report is in %s.", suite.total, len(jobs), suite.folder)
        raise
    finally:
        if selector_cache := jobs[0].healing.cache:
            selector_cache.save()
    return [results[place] for place in range(len(jobs))]


def _task(job: Job, options: RunOptions) -> Task:
    app = app_for(job, options)
    return Task(job, app, partial(open_device, app), app.starts_signed_out)


def _devices(jobs: list[Job], options: RunOptions) -> list[str | None]:
    """Return the devices to open. Scenarios that cannot disturb each other are shared over the cores' browsers."""
    app, named = app_for(jobs[0], options), _listed(options.devices)
    if named or not app.url:
        return serials(app, named, options.all_devices)
    are_apart = all(job.skip_reason or job.script.scenario.config.stopWrites for job in jobs)
    is_suite = len({job.script.file for job in jobs}) >= _SCENARIOS_FOR_SEVERAL
    count = options.browsers or (default_browsers() if are_apart and is_suite else 1)
    return [f"browser-{number + 1}" for number in range(count)] if count > 1 else [None]


def _leftovers(options: RunOptions) -> Leftovers:
    return Leftovers(Path(options.cache_dir, "unfinished"))


def _remove_leftovers(jobs: list[Job], options: RunOptions, device: str | None) -> None:
    """Run the clean-up of each earlier run on these apps that was killed, or whose own clean-up failed."""
    apps = {app.package or origin_of(app.url or "") for app in (app_for(job, options) for job in jobs)}
    tasks = []
    for note in _leftovers(options).abandoned():
        if note.app not in apps:
            continue
        job = jobs_for([load(Path(note.file))], options)[0] if Path(note.file).is_file() else None
        if job is None or job.skip_reason:
            reason = job.skip_reason if job else f"{note.file} is gone."
            log.warning("An earlier run may have left a record with “%s”, which was not removed. %s", note.mark, reason)
        else:
            tasks.append(_task(replace(job, leftover_mark=note.mark, output=None, retries=0), options))

    def finished(place: int, result: RunResult) -> None:
        mark = tasks[place].job.leftover_mark
        if result.error:
            log.warning("The record with “%s” of an earlier run is still there. %s", mark, result.error.likely_cause)
        else:
            log.info("Cleaned up after an earlier run of %s (“%s”).", result.file, mark)

    run_tasks(tasks, [device], finished)


def app_for(job: Job, options: RunOptions) -> AppTarget:
    meta = job.script.scenario.meta
    package, url = options.package, options.url
    if not package and not url:
        on_web = meta.url and (meta.platform == "web" or not meta.package)
        package, url = (None, job.variables.real(meta.url)) if on_web else (meta.package, None)
    viewport = options.viewport or meta.viewport
    if not package and not url:
        package, url, viewport = *options.default_app[:2], viewport or options.default_app[2]
    if not package and not url:
        raise InputError(
            f"{job.script.file} does not say which app it tests.", "Give --package or --url, or set meta.package."
        )
    state = Path(options.storage_state) if options.storage_state else None
    return AppTarget(
        package,
        url,
        viewport,
        state,
        options.browser,
        options.adb_path,
        options.trust_certificate,
    )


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
