"""Writes a suite into a folder in which people may have been editing."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from schemas.errors import InputError
from schemas.files import cannot_write, read_json, read_text, write_file, write_json
from schemas.generated import GENERATED_FILE, GENERATED_VERSION, Generated, GeneratedFile


@dataclass
class Outcome:
    """File names."""

    written: list[str] = field(default_factory=list)  # new, renewed, or already as they should be
    kept: list[str] = field(default_factory=list)  # edited, or not ours
    removed: list[str] = field(default_factory=list)  # ours, unedited, and no longer part of the suite


def write_suite(folder: Path, files: Mapping[str, str], suite: str, force: bool) -> Outcome:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file.", "Give --out a folder.")
    record, outcome = _read_record(folder / GENERATED_FILE), Outcome()
    try:
        for name, text in files.items():
            now, wanted = _digest_of(folder / name), _digest(text)
            if (
                now not in (None, wanted)
                and not force
                and (name not in record.files or now != record.files[name].sha256)
            ):
                outcome.kept.append(name)
                continue
            if now != wanted:
                write_file(folder / name, text)
            record.files[name] = GeneratedFile(sha256=wanted, suite=suite)
            outcome.written.append(name)
        _remove_stale(folder, record, files, suite, outcome)
    finally:
        # Also after a failure, or the next run would take what was just written for someone's edits.
        if outcome.written:
            write_json(
                folder / GENERATED_FILE,
                record.model_dump() | {"files": dict(sorted(record.model_dump()["files"].items()))},
            )
    return outcome


def _remove_stale(folder: Path, record: Generated, files: Mapping[str, str], suite: str, outcome: Outcome) -> None:
    """Goes by what the folder lists, so that no name in the record can reach outside it."""
    for path in sorted(folder.iterdir()):
        entry = record.files.get(path.name)
        if entry is None or entry.suite != suite or path.name in files:
            continue
        if _digest_of(path) != entry.sha256:
            outcome.kept.append(path.name)
            continue
        try:
            path.unlink()
        except OSError as error:
            raise cannot_write(path, error) from error
        del record.files[path.name]
        outcome.removed.append(path.name)


def _read_record(path: Path) -> Generated:
    if not path.exists():
        return Generated()
    try:
        record = Generated.model_validate(read_json(path))
    except ValidationError as error:
        raise InputError(f"{path} is damaged.", "Delete it; files that differ will then count as edited.") from error
    if record.version > GENERATED_VERSION:
        raise InputError(f"{path} has format version {record.version}, from a newer release.", "Upgrade tapatlas.")
    return record


def _digest_of(path: Path) -> str | None:
    """Line ends and encoding do not count as edits, since git and Windows change them. None for no file."""
    if not path.exists():
        return None
    try:
        return _digest(read_text(path))
    except InputError:
        return "unreadable"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()
