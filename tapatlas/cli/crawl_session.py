"""A crawl at the terminal: progress, Ctrl-C, the prompt of `--manual`, and the summary."""

import sys
from functools import partial

from crawler.crawl import Hooks
from schemas.config import CrawlConfig
from schemas.errors import DeviceError, InputError
from schemas.outputs import REPORT, is_kind
from tapatlas.cli import terminal
from tapatlas.cli.crawl_summary import next_steps, summary
from tapatlas.cli.interrupts import INTERRUPTED, Interrupts
from tapatlas.cli.progress import ProgressDisplay
from tapatlas.crawling import run_crawl
from tapatlas.report import REPORT_FILE
from tapatlas.wording import command_line
from viewtree.platforms.android import SYSTEM_UI, is_home_screen

_ASK = "Go to a page and press Enter to capture it. Type a description first if you like, or q to finish."


def crawl_with_display(config: CrawlConfig, as_json: bool) -> int:
    """Returns the exit status."""
    if not config.package and not config.url:
        raise no_app(config)
    hooks = Hooks()
    display = ProgressDisplay(hooks.cancel, live=not config.manual)
    interrupts = Interrupts(hooks.cancel, display.close)
    hooks.on_progress, hooks.prompt = display.update, partial(_ask, hooks, interrupts)
    with display, interrupts.heard():
        stats = run_crawl(config, hooks)
    if as_json:
        terminal.say_json(stats.model_dump(mode="json"))
    else:
        terminal.say(*summary(stats, config.output))
        if stats.pages_committed:
            report = config.output / REPORT_FILE
            terminal.say(*next_steps(config.output, report if is_kind(report, REPORT) else None))
    return INTERRUPTED if hooks.cancel.is_set() else 0


def _ask(hooks: Hooks, interrupts: Interrupts) -> str | None:
    line = ""
    with interrupts.waiting():
        if not hooks.cancel.is_set():
            terminal.note(_ASK)
            line = sys.stdin.readline()
    return None if not line or line.strip().lower() == "q" else line.strip()


def no_app(config: CrawlConfig) -> InputError:
    from device.android import app_in_front

    serial = next(iter(config.devices), None)
    either = "Give --package for an Android app, or --url for a web app."
    try:
        front = app_in_front(serial, config.adb_path)
    except DeviceError as error:
        return InputError("No app was given.", f"{either} The phone could not be asked for its app: {error}")
    if not front or is_home_screen(front) or front == SYSTEM_UI:
        return InputError(
            "No app was given, and none is open on the phone.",
            f"{either} `tapatlas doctor` lists the installed apps.",
        )
    command = ["tapatlas", "crawl", "--package", front, *(["--device", serial] if serial else [])]
    return InputError(f"No app was given. The one in front is {front}.", f"To crawl it: {command_line(*command)}")
