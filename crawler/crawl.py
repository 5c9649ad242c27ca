"""A whole run: open the dump, wire up one explorer for each device, and sum up."""

import contextlib
import logging
import os
import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from crawler.actions.entries import EntryOpener, declared_entries
from crawler.actions.explorer import Explorer
from crawler.actions.form_filler import FormFiller
from crawler.actions.manual import Prompt, capture_by_hand
from crawler.actions.navigator import Navigator
from crawler.actions.outcomes import OutcomeRecorder
from crawler.actions.prober import Prober
from crawler.actions.recognizer import PageRecognizer
from crawler.actions.recovery import Recovery
from crawler.actions.sign_in import SetupScript, SignIn
from crawler.app_package import AppPackage
from crawler.model.folder import DumpFolder
from crawler.model.graph import PageGraph
from crawler.model.journal import Journal
from crawler.model.text_sources import text_sources
from crawler.planning.choices import to_restore
from crawler.planning.frontier import pending
from crawler.planning.inputs import filling, resolve_inputs
from crawler.planning.router import Router
from crawler.planning.scheduler import Progress, Scheduler
from crawler.planning.sign_in import SignInPlan
from crawler.planning.triage import Addresses, Triage
from crawler.records.keeper import RecordKeeper, forms_to_try
from crawler.rules import standing_rules
from crawler.spares import helping
from crawler.summary.closing import RunFacts, close_dump
from device.protocol import Device
from navigation.secrets import Secrets
from navigation.session import DeviceSession
from schemas.config import CrawlConfig
from schemas.dump import APK_FILE, CrawlStats
from schemas.errors import DeviceError, InputError, StorageError, TapatlasError
from schemas.journal import Ended, Event, PageNamed, Started
from schemas.outputs import check_dump_folder
from viewtree.safety.guard import Guard
from viewtree.screen.screen import Screen
from viewtree.text.urls import without_secrets
from viewtree.text.vocabulary import Vocabulary, builtin

log = logging.getLogger(__name__)
Opener = Callable[[], Device]

_POLL = 0.5  # on Windows, Ctrl-C cannot end a wait that has no timeout
_PACKAGE_HEAD_START = 3.0  # seconds that the first tap waits for the app's package


@dataclass
class Hooks:
    """How the caller takes part."""

    setup: SetupScript | None = None
    prompt: Prompt | None = None  # needed for a manual capture
    on_progress: Callable[[Progress], None] | None = None
    cancel: threading.Event = field(default_factory=threading.Event)  # set it to end the run in good order
    on_closed: Callable[[CrawlStats], None] | None = None  # once the dump is summed up, even if the run then raises
    setup_secrets: Sequence[str] = ()
    setup_inputs: Sequence[str] = ()  # the labels of the inputs that the script uses
    # Given the baseline and the dump: the id and the name that each page's folder is to have.
    name_pages: Callable[[Path, Path], Mapping[str, tuple[str, str]]] | None = None


def crawl(
    config: CrawlConfig,
    openers: Sequence[Opener],
    hooks: Hooks | None = None,
    vocabulary: Vocabulary | None = None,
    spares: Sequence[Opener] = (),
) -> CrawlStats:
    """Crawl one app on each opener's device, in a thread of its own. Whatever happens, the dump is left whole.

    The `spares` are opened only once the app has proved large enough to share.
    """
    hooks = hooks or Hooks()
    if config.manual and (hooks.prompt is None or len(openers) > 1):
        raise InputError("A manual capture needs one device and someone to ask.", "Give a single --device.")
    check_dump_folder(config.output, config.fresh)
    with contextlib.closing(DumpFolder(config.output)) as folder:
        return _CrawlRun(config, hooks, vocabulary or builtin(), folder).on(openers, spares)


class _CrawlRun:
    """What the phones of one run share, and the wiring of each phone's own parts."""

    def __init__(self, config: CrawlConfig, hooks: Hooks, vocabulary: Vocabulary, folder: DumpFolder) -> None:
        self._config, self._hooks, self._folder = config, hooks, folder
        rules = self._rules = standing_rules(config, vocabulary)
        self._inputs = resolve_inputs(config.inputs, os.environ, rules.vocabulary)
        self._secrets = Secrets([*(given.value for given in self._inputs if given.secret), *hooks.setup_secrets])
        self._links = {without_secrets(link): link for link in config.deep_links}
        self._package, self._graph = AppPackage(), PageGraph()
        self._guard = Guard(config.may, rules.avoid, config.allow, self._package)
        self._addresses = Addresses(config.include, rules.exclude)
        self._triage = Triage(self._graph, self._guard, self._inputs, self._addresses)
        self._journal = Journal(folder, self._graph, self._triage.review)
        self._plan = SignInPlan(self._graph, self._inputs, hooks.setup is not None)
        self._scheduler = Scheduler(
            self._graph, config, self._triage, self._plan, self._inputs, hooks.cancel, hooks.on_progress
        )
        self._started: Started | None = None
        self._has_record_keeper = False
        self._counts: Counter[str] = Counter()
        self._let_through: Counter[str] = Counter()
        self._lost: list[DeviceError] = []

    def on(self, openers: Sequence[Opener], spares: Sequence[Opener]) -> CrawlStats:
        try:
            with helping(spares, self._has_work_to_share, self._drive_spare):
                self._drive_all(openers)
            if len(self._lost) == len(openers):
                raise self._lost[0]
        except TapatlasError as error:
            if self._started and not isinstance(error, StorageError):
                self._close(self._started, "device_lost" if isinstance(error, DeviceError) else "error")
            raise
        assert self._started, "a device has joined"
        return self._close(self._started, self._scheduler.reason or ("manual" if self._config.manual else "normal"))

    def _drive_all(self, openers: Sequence[Opener]) -> None:
        if len(openers) == 1:
            self._drive(openers[0], alone=True)
            return
        with ThreadPoolExecutor(len(openers), "phone") as pool:
            running = {pool.submit(self._drive, opener, False) for opener in openers}
            try:
                while running:
                    finished, running = wait(running, _POLL, FIRST_EXCEPTION)
                    for share in finished:
                        share.result()
            except BaseException:
                self._hooks.cancel.set()
                raise

    def _drive(self, opener: Opener, alone: bool) -> None:
        try:
            self._use(opener, lambda: False)
        except DeviceError as error:
            self._lost.append(error)
            if not alone:
                log.warning("A device dropped out, and its work goes to the others. %s", error)

    def _has_work_to_share(self) -> bool:
        with self._journal.turn():
            return self._scheduler.seconds > 0 and self._scheduler.has_work_to_share()

    def _drive_spare(self, opener: Opener, is_dismissed: Callable[[], bool]) -> None:
        try:
            self._use(opener, lambda: is_dismissed() or self._plan.has_one_session)
        except DeviceError as error:
            log.warning("A browser dropped out, and its work goes to the others. %s", error)

    def _use(self, opener: Opener, must_leave: Callable[[], bool]) -> None:
        with contextlib.closing(opener()) as device, self._journal.turn():
            waits, words = self._config.waits, self._rules.vocabulary
            session = DeviceSession(self._journal.taking_turns(device), waits, words, self._secrets, self._guard)
            try:
                self._join(session, device)
                self._work(session, must_leave)
            finally:
                self._counts += session.counts
                self._let_through += session.take_passed_requests()

    def _join(self, session: DeviceSession, device: Device) -> None:
        """The first device opens the dump. Every device must have the app that the dump holds."""
        config, rules, folder = self._config, self._rules, self._folder
        version = session.app_version()
        if not config.manual and session.start_blocking_writes():
            self._triage.expect_blocked_writes()
            session.undoes_storage = True  # so that it sees each page as a test in a new browser will
        events: list[Event] = [self._started] if self._started else folder.open(config.fresh)
        started = Started(
            package=device.package,
            app_version=version,
            platform=device.platform,
            url=without_secrets(config.url or ""),
            vocabulary=rules.vocabulary.added,
            may=config.may,
            avoid=rules.avoid,
            exclude=rules.exclude,
            dropped=tuple(name.strip() for name in config.drop_avoid),
            setup=os.path.relpath(config.setup, config.output) if config.setup else "",
            baseline=self._baseline(),
        )
        folder.check_app(events, started)
        if self._started is None:
            if folder.moved_aside:
                log.info("Moved the old dump to %s.", folder.moved_aside)
            self._journal.replay(events, self._reader(started))
            self._journal.record(started)
            self._started = started
            self._package.start_reading(device.package, folder.path / APK_FILE, config.apk, device)
            self._package.wait(_PACKAGE_HEAD_START)
            self._package.has_just_arrived()
            self._journal.review_all(self._reader(started))

    def _baseline(self) -> str:
        """`--fresh` keeps the ids of the dump that it moves aside, also where that was named as the baseline."""
        aside, given = self._folder.moved_aside, self._rules.baseline
        return str(aside) if aside and given in ("", str(self._folder.path.resolve())) else given

    def _work(self, session: DeviceSession, must_leave: Callable[[], bool]) -> None:
        if self._config.manual and self._hooks.prompt:
            capture_by_hand(session, self._journal, self._graph, self._hooks.prompt)
        elif self._is_finished():
            log.info("This crawl is already finished. Add --fresh to start again.")
        elif not must_leave():
            session.keep_awake()
            explorer = self._explorer(session)
            try:
                explorer.run(list(self._links), self._use_package, self._declared, must_leave)
            finally:
                self._scheduler.note_time(explorer.seconds)

    def _explorer(self, session: DeviceSession) -> Explorer:
        journal, graph, triage, plan, config = self._journal, self._graph, self._triage, self._plan, self._config
        router = Router(graph)
        recognizer = PageRecognizer(session, journal, graph, router)
        recovery = Recovery(session, journal, graph, router, recognizer)
        outcomes = OutcomeRecorder(session, journal, graph, router, recognizer, recovery, self._addresses)
        prober = Prober(session, journal, triage, router, recognizer, recovery, outcomes, config.max_scrolls)
        forms = FormFiller(session, journal, triage, router, recognizer, prober, outcomes, self._inputs)
        parts = router, recognizer, recovery, prober, forms
        sign_in = SignIn(session, journal, graph, plan, *parts, self._hooks.setup)
        navigator = Navigator(session, graph, plan, *parts, sign_in, self._links, config.allow_pm_clear)
        entries = EntryOpener(session, journal, graph, recovery, navigator)
        keeps_records = config.create and not self._has_record_keeper  # one phone does, for all
        self._has_record_keeper = True
        records = None
        if keeps_records:
            records = RecordKeeper(session, journal, graph, triage, recognizer, recovery, navigator, self._inputs)
        return Explorer(
            session,
            journal,
            graph,
            self._scheduler,
            *parts,
            sign_in,
            navigator,
            entries,
            config.max_scrolls,
            records,
        )

    def _is_finished(self) -> bool:
        """Return True if an earlier run has done all that this one could, so that the phone is left alone."""
        graph, scheduler = self._graph, self._scheduler
        if not any(page.found.entry == "launch" for page in graph.folders.values()) or self._links.keys() - graph.links:
            return False
        history = graph.history
        if self._config.create and (history.records or history.failed_forms or forms_to_try(graph)):
            return False
        for page in filter(scheduler.within_depth, graph):
            if (
                pending(graph, page)
                or to_restore(graph, page)
                or scheduler.has_form(page)
                or scheduler.has_more_below(page)
            ):
                return False
        return not (scheduler.sign_in_form() or self._plan.awaits_script or self._declared())

    def _use_package(self) -> None:
        """The app's own strings can show that a skipped control only opens something, or the other way round."""
        if self._started and self._package.has_just_arrived():
            self._journal.review_all(self._reader(self._started))

    def _declared(self) -> list[str]:
        with self._journal.others_turn():
            while not self._package.wait(_POLL) and not self._hooks.cancel.is_set():
                pass
        self._use_package()
        apk = self._package.apk
        return declared_entries(apk, self._graph, self._config.start_activities) if apk else []

    def _reader(self, started: Started) -> Callable[[str], Screen]:
        return partial(self._folder.read_screen, started.package, self._rules.vocabulary)

    def _close(self, started: Started, reason: str) -> CrawlStats:
        graph, hooks = self._graph, self._hooks
        self._folder.flush()
        plain = {i.label: i.value for i in self._inputs if not self._secrets.occur_in(i.value)}
        sources = text_sources(self._journal.events, graph.history, self._reader(started), plain, self._package)
        self._journal.record(*sources)
        let_through = dict(sorted(self._let_through.items()))
        self._journal.record(Ended(reason=reason, seconds=round(self._scheduler.seconds, 1), let_through=let_through))
        used = (
            {given.label for page in graph for _, given in filling(page.screen, self._inputs)}
            if reason == "normal"
            else set()
        )
        used |= {typed.input for move in graph.history.moves for typed in move.typed} | set(hooks.setup_inputs)
        unused = [given.label for given in self._inputs if given.label not in used]
        package = self._package
        rules = self._guard.unused_rules()
        facts = RunFacts(
            started.package,
            self._config,
            reason,
            self._counts,
            rules,
            unused,
            package.apk,
            package.failure,
            let_through=let_through,
        )
        stats = close_dump(self._folder, graph, self._journal.events, self._scheduler, facts)
        if started.baseline and hooks.name_pages and len(graph):
            names = hooks.name_pages(Path(started.baseline), self._folder.path)
            self._journal.record(*(PageNamed(page=page, id=id_, name=name) for page, (id_, name) in names.items()))
        if hooks.on_closed:
            hooks.on_closed(stats)
        return stats
