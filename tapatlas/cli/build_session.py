"""A build at the terminal: its progress, Ctrl-C, and its few last lines."""

import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from crawler.crawl import Hooks
from schemas.config import CrawlConfig
from schemas.errors import InputError
from schemas.project import PROJECT_FILE
from tapatlas.building import Build, crawl_for_build, finish_build
from tapatlas.cli import terminal
from tapatlas.cli.crawl_session import no_app
from tapatlas.cli.interrupts import Interrupts
from tapatlas.cli.progress import ProgressDisplay
from tapatlas.project import is_for, read_project, write_project
from tapatlas.report import REPORT_FILE
from tapatlas.wording import command_line, counted, gap_title
from testgen.diff.text import diff_lines

_LISTED = 8


def build_with_display(
    config: CrawlConfig, suite: Path, requirements: Path | None, glossary: Mapping[str, str], as_json: bool
) -> int:
    """Return the exit status."""
    if not config.package and not config.url:
        raise no_app(config)
    if (project := read_project()) and not is_for(project, config.package, config.url):
        other = project.package or project.url
        raise InputError(f"This folder's {PROJECT_FILE} is for {other}.", "Build each app in a folder of its own.")
    hooks = Hooks()
    with ProgressDisplay(hooks.cancel) as display, Interrupts(hooks.cancel, display.close).heard():
        hooks.on_progress = display.update
        crawl_for_build(config, suite, hooks)
    if hooks.cancel.is_set():
        raise KeyboardInterrupt
    with ProgressDisplay(threading.Event()) as display:
        built = finish_build(config, suite, display.show, requirements, glossary)
    paths = {"suite": suite, "requirements": requirements} if requirements else {"suite": suite}
    variables = write_project(config, paths, built.secret_inputs)
    if as_json:
        terminal.say_json(_as_json(built))
    else:
        terminal.say(*summary(built, config.create, variables))
    return 0 if len(built.skipped) < built.tests else 1


def summary(built: Build, creates: bool, variables: Mapping[str, str]) -> Iterator[str]:
    """Yield the findings first, then what was made, what was not, and the next command."""
    if built.findings:
        yield "Findings, each marked as known in its scenarios:"
        yield from _few([f"{fault} ({counted(count, 'scenario')})" for fault, count in built.findings.items()])
    if built.changes:
        lines = [line for line in diff_lines(built.changes) if line]
        yield f"Since the last build: {lines[-1]}"
        yield from _few(lines[:-1], command_line("tapatlas", "diff", built.changes.old.dump, built.dump))
    yield from _made(built)
    yield from _not_covered(built, creates)
    yield from (
        f"{PROJECT_FILE} holds no secret. Set {name} to the value of {label}." for label, name in variables.items()
    )
    yield f"See the map in {built.dump / REPORT_FILE}, and the notes in {built.suite.review_notes}."
    yield "Next: tapatlas run --may create" if built.journeys else "Next: tapatlas run"


def _made(built: Build) -> Iterator[str]:
    journeys = f", with {counted(built.journeys, 'journey')} among them" if built.journeys else ""
    yield f"{counted(built.pages, 'page')} and {counted(built.tests, 'test')}{journeys}."
    proved = (
        built.tests - len(built.skipped) - built.suite.cases - len(set(built.suite.kept) & set(built.suite.scenarios))
    )
    share = built.dropped_checks / max(built.checks + built.dropped_checks, 1)
    dropped = f"Proving dropped {built.dropped_checks} ({share:.1%})."
    yield f"{proved} passed on the app, with {counted(built.checks, 'check')}. {dropped}"
    if built.skipped:
        yield f"{len(built.skipped)} skipped:"
        yield from _few([f"{name}: {reason}" for name, reason in built.skipped.items()], str(built.suite.review_notes))
    files = {"New": built.added, "Removed": built.suite.removed, "Edited by hand, and kept": built.suite.kept}
    files["Not reached by this crawl, and kept"] = built.suite.not_renewed
    for heading, paths in files.items():
        if paths:
            more = f" and {len(paths) - _LISTED} more" if len(paths) > _LISTED else ""
            yield f"{heading}: {', '.join(path.name for path in paths[:_LISTED])}{more}"


def _not_covered(built: Build, creates: bool) -> Iterator[str]:
    if built.not_covered:
        yield "Not covered: " + "; ".join(f"{gap_title(kind).lower()} ({n})" for kind, n in built.not_covered.items())
    if built.forms and not creates:
        yield f"With --may create, it would also test {counted(built.forms, 'form')} by making records."
    if built.left_behind:
        yield f"The app gave no way to delete the records with these marks: {', '.join(built.left_behind)}"


def _few(lines: list[str], rest: str = "--json") -> Iterator[str]:
    yield from (f"  {line}" for line in lines[:_LISTED])
    if len(lines) > _LISTED:
        yield f"  and {len(lines) - _LISTED} more; see {rest}"


def _as_json(built: Build) -> dict[str, Any]:
    return vars(built) | {
        "dump": str(built.dump),
        "suite": str(built.suite.review_notes.parent),
        "added": list(map(str, built.added)),
        "kept": list(map(str, built.suite.kept)),
        "removed": list(map(str, built.suite.removed)),
        "changes": built.changes.model_dump(mode="json") if built.changes else None,
    }
