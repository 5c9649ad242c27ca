"""A crawl's progress: one live line on a terminal, and a plain line now and then anywhere else."""

import os
import sys
import threading
import time
from types import TracebackType

from rich.console import Console, RenderableType
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from crawler.planning.scheduler import Progress
from tapatlas.cli import terminal
from tapatlas.wording import counted, duration

_PLAIN_EVERY = 5.0
_STOPPING = "Stopping: putting choices back and closing the dump. Ctrl-C again stops at once."


def describe(progress: Progress) -> str:
    return (
        f"{counted(progress.pages, 'page')}, {counted(progress.controls_left, 'control')} left, "
        f"{duration(progress.seconds)}: {progress.page}"
    )


class ProgressDisplay:
    """Logs go above the live line. A signal handler must not print, so a thread here notes that `cancel` is set."""

    def __init__(self, cancel: threading.Event, live: bool = True) -> None:
        self._cancel, self._over = cancel, threading.Event()
        self._line, self._noted_at = "Connecting and launching the app", -_PLAIN_EVERY
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._spinner = Spinner("line")
        self._live = None
        if live and sys.stderr.isatty() and not os.environ.get("CI") and os.environ.get("TERM") != "dumb":
            console = Console(stderr=True, markup=False, emoji=False, highlight=False)
            self._live = Live(console=console, get_renderable=self._render, transient=True, redirect_stdout=False)

    def __enter__(self) -> "ProgressDisplay":
        if self._live:
            self._live.start(refresh=True)
        self._watcher.start()
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        self.close()

    def close(self) -> None:
        self._over.set()
        if self._live:
            self._live.stop()

    def update(self, progress: Progress) -> None:
        self.show(describe(progress))

    def show(self, line: str) -> None:
        self._line = line
        if not self._live and time.monotonic() - self._noted_at >= _PLAIN_EVERY:
            self._noted_at = time.monotonic()
            terminal.note(self._line)

    def _watch(self) -> None:
        while not self._over.wait(0.1):
            if self._cancel.is_set():
                terminal.note(_STOPPING)
                return

    def _render(self) -> RenderableType:
        self._spinner.update(text=Text(terminal.printable(self._line), no_wrap=True, overflow="ellipsis"))
        return self._spinner
