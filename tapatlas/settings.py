"""Reads a crawl's config file and vocabulary files."""

import tomllib
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from schemas.config import CrawlConfig, Rule, read_may
from schemas.errors import InputError
from schemas.files import MEGABYTE, read_text
from schemas.text import nearest, pasting_slip
from schemas.vocabulary import VocabularyFile
from schemas.waits import Waits
from viewtree.text.vocabulary import Vocabulary, builtin

Model = TypeVar("Model", bound=BaseModel)
_PATH_KEYS = ("output", "setup", "storage_state", "apk", "baseline", "suite", "requirements")


def load_vocabulary(files: Iterable[str | PathLike[str]]) -> Vocabulary:
    """Return the built-in words together with those of these files."""
    files = [files] if isinstance(files, str | PathLike) else files
    return builtin().extended(_validate(VocabularyFile, _read_toml(Path(file)), str(file)) for file in files)


def load_config(file: str | PathLike[str] | None, base: dict[str, Any] | None = None, **options: Any) -> CrawlConfig:
    """Return a crawl's settings. Options add to the file's lists and tables, and unless None replace its values."""
    values = file_values(Path(file)) if file else base or {}
    if options.get("may"):
        permits = read_may(options["may"])
        options |= {"may": permits.level, "create": permits.create or options.get("create")}
    for key, value in options.items():
        if isinstance(value, dict) and isinstance(values.get(key), dict):
            values[key] |= value
        elif isinstance(value, list | tuple) and isinstance(values.get(key), list):
            values[key] += [entry for entry in value if entry not in values[key]]
        elif value is not None:
            values[key] = value
    return _validate(CrawlConfig, values, "The options")


def file_values(path: Path, model: type[CrawlConfig] = CrawlConfig) -> dict[str, Any]:
    """Return a config file's values, with its paths taken as relative to the file."""
    values = _read_toml(path)
    _validate(model, values, str(path))

    def beside(name: str) -> Path:
        return path.parent / name.replace("\\", "/")

    values |= {key: beside(values[key]) for key in _PATH_KEYS if key in values}
    return values | {"vocabulary": [beside(name) for name in values.get("vocabulary", [])]}


def _read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path, MEGABYTE, unicode_only=True)
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f"{path} is not valid TOML: {error}.",
            pasting_slip(text) or "Correct that line: put text in quotes, and a Windows path in single quotes.",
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
                if issubclass(model, CrawlConfig)
                else [*model.model_fields]
            )
            meant = nearest(str(fault["loc"][-1]), keys, at_least=0.6)
            advice = f"Did you mean {meant}?" if meant else f"The keys are: {', '.join(sorted(set(keys)))}."
            raise InputError(f"{source}: {place} is not a known key.", advice) from None
        quotes = " Put the value in quotes." if fault["type"] == "string_type" else ""
        newer = " A newer file needs a newer tapatlas." if place == "version" else ""
        cause = ": ".join(filter(None, (source, place, fault["msg"].removeprefix("Value error, "))))
        raise InputError(f"{cause}.", f"Correct it and run again.{quotes}{newer}") from None
