"""The demo at the terminal. Every figure and verdict that it prints comes from what has just been run."""

import threading
from collections.abc import Iterator
from pathlib import Path

from schemas.result import RunResult, SuiteResult
from tapatlas.cli.progress import ProgressDisplay
from tapatlas.cli.run_summary import exit_status, headline
from tapatlas.cli.terminal import note, say
from tapatlas.demo import PHONES_FOR_A_SUITE, Demo
from tapatlas.report import REPORT_FILE
from tapatlas.wording import counted, duration


def narrate_demo(folder: Path) -> int:
    """Returns the exit status. A failure on release 2 is part of the story; one on release 1 is not."""
    demo = Demo(folder)
    say("The phone in this demo is virtual, and so is its app, Pantry. No real phone or adb server is touched.")

    say("", "1. Crawl the app")
    with ProgressDisplay(threading.Event()) as display:
        stats = demo.crawl(display.update)
    skipped = counted(stats.gaps.get("destructive_action_skipped", 0), "destructive control")
    say(f"   {counted(stats.pages_committed, 'page')} in {duration(stats.seconds)}. It left {skipped} alone.")
    say(*(f"   Records: {line}" for line in stats.records))

    say("", "2. Convert the dump to a map")
    made = demo.convert()
    say(f"   {counted(made.elements, 'element')} and {counted(made.flows, 'flow')}, in {made.path}")

    say("", "3. Generate tests from the map")
    suite = demo.generate()
    say(f"   {counted(len(suite.scenarios), 'scenario')}, in {demo.suite}")

    say("", f"4. Run them, shared over {PHONES_FOR_A_SUITE} virtual phones")
    first = demo.run(suite, 1, _progress)
    say(*_outcome(first))

    say("", "5. Run the same tests on release 2, which rewords, moves and removes things, and loses edits")
    second = demo.run(suite, 2, _progress)
    say(*_outcome(second))

    say(
        "",
        "Open these in a browser:",
        f"   the map     {demo.dump / REPORT_FILE}",
        f"   release 1   {Path(first.folder, REPORT_FILE)}",
        f"   release 2   {Path(second.folder, REPORT_FILE)}",
        "",
        "For a real phone, turn on USB debugging, plug it in, and give your app's package:",
        "   tapatlas doctor",
        "   tapatlas build --package com.example.app",
    )
    return exit_status(first.runs)


def _progress(run: RunResult) -> None:
    note(f"     {headline(run)}")


def _outcome(suite: SuiteResult) -> Iterator[str]:
    yield f"   {suite.total - suite.failures} of {suite.total} passed."
    for run in suite.runs:
        yield from (f"   healed  {run.scenario}: {heal.note} (stage {heal.stage})" for heal in run.heals)
    for run in suite.runs:
        if run.error:
            cause = next((step.error for step in run.steps if step.error), run.error).likely_cause
            yield f"   broke   {run.scenario}: {cause}"
