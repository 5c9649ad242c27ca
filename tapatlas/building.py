"""`build`: from an app to a suite that has passed on it."""

import os
import threading
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from crawler.crawl import Hooks
from crawler.planning.inputs import resolve_inputs
from schemas.config import CrawlConfig
from schemas.diff import MapDiff
from schemas.errors import InputError
from schemas.journal import JOURNAL_FILE, Started, read_journal
from schemas.outputs import output_folder
from schemas.proof import Proof, new_proof, read_proof, write_proof
from tapatlas.converting import convert
from tapatlas.crawling import run_crawl
from tapatlas.diffing import diff
from tapatlas.generating import Generation, SuiteWriter
from tapatlas.proving import Proved, Prover
from tapatlas.running import setup_secret_names
from tapatlas.settings import load_config
from testgen.plan import Plan


@dataclass(frozen=True)
class Build:
    """What `build` has made."""

    dump: Path
    suite: Generation
    pages: int
    tests: int
    journeys: int
    skipped: Mapping[str, str]  # each file that does not run, with the reason
    mended: tuple[str, ...]  # the files that failed as they were first generated
    checks: int  # those that the suite has
    dropped_checks: int  # those that did not hold on the app that they came from
    findings: Mapping[str, int]  # each fault of the app, with the number of scenarios that meet it
    not_covered: Mapping[str, int]  # what the crawl left, by the type of gap
    forms: int  # that `--may create` would test, or has tried
    left_behind: tuple[str, ...]  # the marks of records that could not be removed
    added: tuple[Path, ...]  # scenarios that the suite did not have before
    changes: MapDiff | None  # since the crawl before, if there was one
    secret_inputs: tuple[str, ...]


def build(
    package: str | None = None,
    output: str | PathLike[str] | None = None,
    *,
    suite: str | PathLike[str] = "suite",
    requirements: str | PathLike[str] | None = None,
    config: str | PathLike[str] | None = None,
    on_progress: Callable[[str], None] = lambda _: None,
    cancel: threading.Event | None = None,
    **options: Any,
) -> Build:
    """Crawl, convert, generate and prove. `options` are those of `crawl`.

    After an interruption, the same call goes on where it stopped. After a finished build, it crawls afresh.
    """
    settings = load_config(config, package=package, output=output, **options)
    hooks = Hooks(cancel=cancel or threading.Event())
    crawl_for_build(settings, Path(suite), hooks)
    if hooks.cancel.is_set():
        raise KeyboardInterrupt
    return finish_build(settings, Path(suite), on_progress, Path(requirements) if requirements else None)


def crawl_for_build(config: CrawlConfig, suite: Path, hooks: Hooks) -> None:
    """Crawl, unless an interrupted build has done so. A dump that has been built from is moved aside first."""
    output_folder(suite, "--suite")
    if config.manual:
        raise InputError("A build cannot be made by hand.", "Use `tapatlas crawl --manual`, then build.")
    proof = read_proof(config.output)
    if proof and not proof.finished and not config.fresh:
        return
    stats = run_crawl(config.model_copy(update={"fresh": config.fresh or proof is not None}), hooks)
    if not hooks.cancel.is_set() and stats.pages_committed:
        write_proof(config.output, new_proof(config.output))


def finish_build(
    config: CrawlConfig,
    suite: Path,
    on_progress: Callable[[str], None],
    requirements: Path | None = None,
    glossary: Mapping[str, str] | None = None,
) -> Build:
    """Convert the dump, and write the suite once it has passed on the live app."""
    dump = config.output
    may: list[str] = [config.may, "create"] if config.create else [config.may]
    on_progress("Converting the dump")
    converted = convert(dump, vocabulary=config.vocabulary)
    writer = SuiteWriter(
        dump, requirements=requirements, glossary=glossary, may=may, allow=config.allow, vocabulary=config.vocabulary
    )
    proof = read_proof(dump) or new_proof(dump)
    before = {file.name for file in suite.glob("*")}
    unproved = sum(map(_checks_of, writer.plans(Proof())))
    proved = Prover(writer, proof, _run_options(config, may), on_progress).prove(suite)
    written, plans = writer.write(suite, proof, renews_all=True)
    proof.finished = True
    write_proof(dump, proof)
    checks, app_map = sum(map(_checks_of, plans.values())), writer.map
    return Build(
        dump=dump,
        suite=written,
        pages=converted.pages,
        tests=len(written.scenarios),
        journeys=sum(plan.journey is not None for plan in plans.values()),
        skipped={name: plan.skip for name, plan in plans.items() if plan.skip} | proved.not_run,
        mended=tuple(name for name, passed in proved.first_round.items() if not passed and name in plans),
        checks=checks,
        dropped_checks=max(unproved - checks, 0),
        findings=_findings(plans, writer),
        not_covered=app_map.stats.left if app_map.stats else {},
        forms=app_map.stats.stats.get("forms", 0) if app_map.stats else 0,
        left_behind=_left_behind(writer, proved),
        added=tuple(file for file in written.scenarios if before and file.name not in before),
        changes=_changes(config),
        secret_inputs=_secret_inputs(config, writer),
    )


def _run_options(config: CrawlConfig, may: list[str]) -> dict[str, Any]:
    shared = ("package", "url", "devices", "all_devices", "inputs", "setup", "vocabulary", "adb_path", "viewport")
    of_browsers = ("storage_state", "browser", "browsers", "trust_certificate")
    options = {name: getattr(config, name) for name in (*shared, *of_browsers)}
    return options | {"map": config.output, "may": may}


def _checks_of(plan: Plan) -> int:
    """Count a scenario's checks. One that is skipped makes none."""
    return 0 if plan.skip else len(plan.content) + sum(2 if check.opens else 1 for check in plan.controls)


def _findings(plans: Mapping[str, Plan], writer: SuiteWriter) -> dict[str, int]:
    met = Counter(crash for plan in plans.values() for crash in plan.known_crashes)
    return {crash.summary: 0 for crash in writer.map.crashes} | dict(met)


def _left_behind(writer: SuiteWriter, proved: Proved) -> tuple[str, ...]:
    return (*writer.map.records_left, *proved.left_behind)


def _changes(config: CrawlConfig) -> MapDiff | None:
    starts = [event for event in read_journal(config.output / JOURNAL_FILE) if isinstance(event, Started)]
    baseline = Path(starts[-1].baseline) if starts and starts[-1].baseline else None
    return diff(baseline, config.output, vocabulary=config.vocabulary) if baseline and baseline.is_dir() else None


def _secret_inputs(config: CrawlConfig, writer: SuiteWriter) -> tuple[str, ...]:
    named = (given.label for given in resolve_inputs(config.inputs, os.environ, writer.map.vocabulary) if given.secret)
    typed = (field.label for flow in writer.map.flows for field in flow.inputs if field.secret)
    scripted = setup_secret_names(config.setup, config.inputs) if config.setup else []
    return tuple(dict.fromkeys((*named, *typed, *scripted)))
