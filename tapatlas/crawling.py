"""`crawl` for Python callers."""

import logging
import threading
from collections.abc import Callable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from crawler.actions.manual import Prompt
from crawler.crawl import Hooks
from crawler.crawl import crawl as crawl_devices
from crawler.planning.scheduler import Progress
from schemas.config import CrawlConfig
from schemas.dump import CrawlStats
from schemas.errors import InputError, TapatlasError
from tapatlas.baseline import baseline_names, check_baseline
from tapatlas.devices import AppTarget, default_browsers, open_device, serials
from tapatlas.report import write_report
from tapatlas.settings import load_config, load_vocabulary

log = logging.getLogger(__name__)


def crawl(
    package: str | None = None,
    output: str | PathLike[str] | None = None,
    *,
    config: str | PathLike[str] | None = None,
    on_progress: Callable[[Progress], None] | None = None,
    prompt: Prompt | None = None,
    cancel: threading.Event | None = None,
    **options: Any,
) -> CrawlStats:
    """Crawls an app into `output`, or resumes the crawl that is there.

    `options` are the keys of the config file, such as `url`, `inputs`, `avoid` or `max_pages`; they go before those
    of `config`. Set `cancel` to end the run in good order. With `manual=True`, `prompt` is called before each capture
    and returns the page's description, or None to finish.
    """
    settings = load_config(config, package=package, output=output, **options)
    return run_crawl(settings, Hooks(None, prompt, on_progress, cancel or threading.Event()))


def run_crawl(config: CrawlConfig, hooks: Hooks) -> CrawlStats:
    app = AppTarget(
        config.package,
        config.url,
        config.viewport,
        config.storage_state,
        config.browser,
        config.adb_path,
        config.trust_certificate,
    )
    vocabulary = load_vocabulary(config.vocabulary)
    if config.setup:
        from tapatlas.running import setup_script

        script = setup_script(config.setup, config.inputs)
        hooks.setup, hooks.setup_secrets, hooks.setup_inputs = script, script.secrets, script.inputs
    if config.baseline:
        check_baseline(config.baseline)
    if config.apk and not config.apk.exists():
        raise InputError(f"There is no file or folder {config.apk}.", "Give --apk the app's package, or leave it out.")
    hooks.name_pages = baseline_names
    openers = [partial(open_device, app, serial) for serial in serials(app, config.devices, config.all_devices)]
    spares = [partial(open_device, app, f"browser-{number + 1}") for number in range(1, browsers_for(config))]
    hooks.on_closed = partial(_report, config.output)
    return crawl_devices(config, openers, hooks, vocabulary, spares)


def browsers_for(config: CrawlConfig) -> int:
    """Return how many browsers may share a crawl.

    By default it is one if the crawl may write, since another browser would see the data change. It is also one with
    a saved session or a set-up script, whose tokens or codes may work only once.
    """
    if not config.url or config.devices or config.manual:
        return 1
    may_write = config.may != "open" or config.create or bool(config.allow)
    return config.browsers or (1 if may_write or config.storage_state or config.setup else default_browsers())


def _report(dump: Path, stats: CrawlStats) -> None:
    if stats.pages_committed:
        try:
            write_report(dump)
        except TapatlasError as error:
            log.warning("The dump is whole, but its report was not written. %s", error)
