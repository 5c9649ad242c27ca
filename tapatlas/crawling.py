"""`crawl` for Python callers, and the reading of its config file."""

import logging
import threading
import tomllib
from collections.abc import Callable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from rapidfuzz import process

from crawler.crawl import Hooks
from crawler.crawl import crawl as crawl_devices
from crawler.dispatch import Progress
from crawler.manual import Prompt
from schemas.config import CrawlConfig, Rule
from schemas.dump import CrawlStats
from schemas.errors import InputError, TapatlasError
from schemas.files import MEGABYTE, read_text
from schemas.vocabulary import VocabularyFile
from schemas.waits import Waits
from tapatlas.devices import App, open_device, serials
from tapatlas.report import write_report
from viewtree.text.vocabulary import builtin

log = logging.getLogger(__name__)
Model = TypeVar("Model", bound=BaseModel)
_PATH_KEYS = ("output", "setup", "storage_state")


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
    app = App(config.package, config.url, config.viewport, config.storage_state, config.browser, config.adb_path)
    vocabulary = builtin().extended(
        _validate(VocabularyFile, _read_toml(path), str(path)) for path in config.vocabulary
    )
    if config.setup:
        from tapatlas.running import setup_script

        hooks.setup = setup_script(config.setup, config.inputs)
    openers = [partial(open_device, app, serial) for serial in serials(app, config.devices, config.all_devices)]
    hooks.on_closed = partial(_report, config.output)
    return crawl_devices(config, openers, hooks, vocabulary)


def _report(dump: Path, stats: CrawlStats) -> None:
    if stats.pages_committed:
        try:
            write_report(dump)
        except TapatlasError as error:
            log.warning("The dump is whole, but its report was not written. %s", error)


def load_config(file: str | PathLike[str] | None, **options: Any) -> CrawlConfig:
    """Options add to the file's lists and tables, and replace its other values. None leaves a value as it is."""
    values = _file_values(Path(file)) if file else {}
    for key, value in options.items():
        if isinstance(value, dict) and isinstance(values.get(key), dict):
            values[key] |= value
        elif isinstance(value, list | tuple) and isinstance(values.get(key), list):
            values[key] += value
        elif value is not None:
            values[key] = value
    return _validate(CrawlConfig, values, "The options")


def _file_values(path: Path) -> dict[str, Any]:
    """Paths in the file are relative to it."""
    values = _read_toml(path)
    _validate(CrawlConfig, values, str(path))

    def beside(name: str) -> Path:
        return path.parent / name.replace("\\", "/")

    values |= {key: beside(values[key]) for key in _PATH_KEYS if key in values}
    return values | {"vocabulary": [beside(name) for name in values.get("vocabulary", [])]}


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path, MEGABYTE))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f"{path} is not valid TOML: {error}.",
            "Mend that line. Put text in quotes, and a Windows path in single quotes.",
        ) from error


def _validate(model: type[Model], values: dict[str, Any], source: str) -> Model:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]  # never its input, which may be a secret
        place = ".".join(str(part) for part in fault["loc"] if part != "Rule")
        if fault["type"] == "extra_forbidden":
            keys = (
                [*model.model_fields, *Waits.model_fields, *Rule.model_fields]
                if model is CrawlConfig
                else [*model.model_fields]
            )
            nearest = process.extractOne(str(fault["loc"][-1]), keys)
            raise InputError(f"{source}: {place} is not a known key.", f"Did you mean {nearest[0]}?") from None
        quotes = " Put the value in quotes." if fault["type"] == "string_type" else ""
        newer = " A newer file needs a newer tapatlas." if place == "version" else ""
        raise InputError(f"{source}: {place}: {fault['msg']}.", f"Correct it and run again.{quotes}{newer}") from None
