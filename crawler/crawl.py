"""A whole run: open the dump, set one explorer on each device, and sum up."""

import contextlib
import logging
import os
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field

from crawler.closing import close_dump
from crawler.dispatch import Dispatch, Progress
from crawler.explorer import Explorer
from crawler.folder import DumpFolder
from crawler.forms import resolve_inputs
from crawler.guard import CrawlGuard
from crawler.logbook import Logbook
from crawler.manual import Prompt, capture_by_hand
from crawler.typist import Setup
from device.protocol import Device
from navigation.secrets import Secrets
from navigation.session import DeviceSession
from schemas.config import CrawlConfig
from schemas.dump import CrawlStats
from schemas.errors import DeviceError, InputError, StorageError, TapatlasError
from schemas.journal import Event, Started
from viewtree.safety.guard import Guard
from viewtree.text.urls import without_secrets
from viewtree.text.vocabulary import Vocabulary, builtin

log = logging.getLogger(__name__)
Opener = Callable[[], Device]


@dataclass
class Hooks:
    """How the caller takes part."""

    setup: Setup | None = None
    prompt: Prompt | None = None  # needed for a manual capture
    on_progress: Callable[[Progress], None] | None = None
    cancel: threading.Event = field(default_factory=threading.Event)  # set it to end the run in good order
    on_closed: Callable[[CrawlStats], None] | None = None  # once the dump is summed up, even if the run then raises


def crawl(
    config: CrawlConfig, openers: Sequence[Opener], hooks: Hooks | None = None, vocabulary: Vocabulary | None = None
) -> CrawlStats:
    """Each opener is called in the thread that uses its device. Whatever happens, the dump is left whole."""
    run = _Run(config, hooks or Hooks(), vocabulary or builtin())
    with contextlib.closing(run.folder):
        return run.over(openers)


class _Run:
    def __init__(self, config: CrawlConfig, hooks: Hooks, vocabulary: Vocabulary) -> None:
        self.config, self.hooks, self.vocabulary = config, hooks, vocabulary
        inputs = resolve_inputs(config.inputs, os.environ, vocabulary)
        self.secrets = Secrets(given.value for given in inputs if given.secret)
        self.folder = DumpFolder(config.output)
        self.book = Logbook(self.folder, CrawlGuard(vocabulary, Guard("open", config.avoid, config.allow), inputs))
        self.dispatch = Dispatch(self.book, config, hooks.cancel, hooks.on_progress)
        self.started: Started | None = None
        self.counts: Counter[str] = Counter()
        self.lost: list[DeviceError] = []

    def over(self, openers: Sequence[Opener]) -> CrawlStats:
        if self.config.manual and (self.hooks.prompt is None or len(openers) > 1):
            raise InputError("A manual capture needs one device and someone to ask.", "Give a single --device.")
        self.folder.check(self.config.fresh)
        try:
            self._drive_all(openers)
            if len(self.lost) == len(openers):
                raise self.lost[0]
        except TapatlasError as error:
            if self.started and not isinstance(error, StorageError):
                self._close("device_lost" if isinstance(error, DeviceError) else "error")
            raise
        return self._close(self.dispatch.reason or ("manual" if self.config.manual else "normal"))

    def _close(self, reason: str) -> CrawlStats:
        assert self.started, "a device has joined"
        stats = close_dump(self.dispatch, self.started.package, reason, self.counts)
        if self.hooks.on_closed:
            self.hooks.on_closed(stats)
        return stats

    def _drive_all(self, openers: Sequence[Opener]) -> None:
        if len(openers) == 1:
            self._drive(openers[0], alone=True)
            return
        with ThreadPoolExecutor(len(openers), "phone") as pool:
            try:
                for share in as_completed([pool.submit(self._drive, opener, False) for opener in openers]):
                    share.result()
            except BaseException:
                self.hooks.cancel.set()
                raise

    def _drive(self, opener: Opener, alone: bool) -> None:
        try:
            with contextlib.closing(opener()) as device:
                session = DeviceSession(device, self.config.waits, self.vocabulary, self.secrets)
                self._join(session)
                try:
                    self._work(session)
                finally:
                    with self.book.lock:
                        self.counts += session.counts
        except DeviceError as error:
            self.lost.append(error)
            if not alone:
                log.warning("A device dropped out, and its work goes to the others. %s", error)

    def _join(self, session: DeviceSession) -> None:
        """The first device opens the dump. Every device must have the app that the dump holds."""
        device = session.device
        version = session.watcher.read(device.app_version)
        url = without_secrets(self.config.url or "")
        started = Started(
            package=device.package,
            app_version=version,
            platform=device.platform,
            url=url,
            vocabulary=self.vocabulary.added,
        )
        with self.book.lock:
            events: list[Event] = [self.started] if self.started else self.folder.open(self.config.fresh)
            self.folder.check_app(events, started)
            if self.started is None:
                if self.folder.moved_aside:
                    log.info("Moved the old dump to %s.", self.folder.moved_aside)
                self.book.replay(events, started)
                self.started = started

    def _work(self, session: DeviceSession) -> None:
        if self.config.manual and self.hooks.prompt:
            capture_by_hand(session, self.book, self.hooks.prompt)
            return
        with self.book.lock:
            explorer = Explorer(session, self.dispatch, self.hooks.setup)
        if not explorer.has_work():
            log.info("This crawl is already finished. Add --fresh to start again.")
            return
        session.watcher.read(session.device.keep_awake)
        try:
            explorer.run()
        finally:
            self.dispatch.seconds = max(self.dispatch.seconds, explorer.seconds)
