"""Writes a suite into a folder in which people may have been editing, and which may hold an earlier suite."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from converter import AppMap
from schemas.errors import InputError, NewerFormat
from schemas.files import cannot_write, read_model, read_text, write_file, write_json
from schemas.generated import GENERATED_FILE, GENERATED_VERSION, Generated, GeneratedFile
from testgen.writing.page_keys import PageKeys

_SCENE = re.compile(r"scene\d+_")  # the cases made from a requirements file, which a later file replaces


@dataclass
class WriteResult:
    """The names of the files that were not simply written."""

    kept: list[str] = field(default_factory=list)  # edited, or not ours
    removed: list[str] = field(default_factory=list)  # ours and unedited; their pages are gone
    not_renewed: list[str] = field(default_factory=list)  # ours and unedited; this crawl did not see enough for them


class SuiteFolder:
    """A folder and its record. `suite` names the format and the cover, such as `tapatlas/pages`."""

    def __init__(self, path: Path, suite: str, renews_all: bool = False) -> None:
        self._path, self._suite, self._renews_all = path, suite, renews_all
        self.record = _read_record(path / GENERATED_FILE)
        # Only what the folder lists can be removed, so that no name in the record can reach outside it.
        self._present = sorted(entry.name for entry in path.glob("*") if entry.name in self.record.files)

    def check_fits(self, app_map: AppMap, keys: PageKeys, suffix: str) -> None:
        """Raise `InputError` if the folder holds a suite of another app, or one in a format with such files."""
        advice = "Give --out another folder, or delete that suite first. Nothing was changed."
        scenarios = [name for name in self._present if name[1:2].isdigit() or _SCENE.match(name)]
        wanted = self._suite.partition("/")[0]
        for name in scenarios:
            if (found := self.record.files[name].suite.partition("/")[0]) != wanted and PurePath(name).suffix == suffix:
                raise InputError(f"{self._path} holds a suite in the {found} format, not in {wanted}.", advice)
        if scenarios and not self._is_for(app_map, keys):
            other = self.record.app or "another app"
            raise InputError(f"{self._path} holds a suite for {other}, but the dump is of {app_map.package}.", advice)

    def write(
        self, files: Mapping[str, str], pages: Mapping[str, Sequence[str]], app_map: AppMap, keys: PageKeys, force: bool
    ) -> WriteResult:
        """Write the files. `pages` has, for each scenario among them, the keys of the pages that it tests."""
        record, result, due = self.record, WriteResult(), []
        for name, text in files.items():
            now, wanted, entry = _digest_of(self._path / name), _digest(text), record.files.get(name)
            may_stay = now not in (None, wanted) and not force
            if may_stay and self._stays(name, now, wanted, result):
                continue
            if may_stay and not self._renews_all and name in pages and _was_fuller(entry, keys):
                result.not_renewed.append(name)
                continue
            if now != wanted:
                due.append(name)
            record.files[name] = GeneratedFile(
                sha256=wanted,
                earlier_sha256=(now or "") if now != wanted else "",
                suite=self._suite,
                pages=list(pages.get(name, ())),
                complete=keys.is_finished or bool(now == wanted and entry and entry.complete),
            )
        record.app, earlier_pages = app_map.package, record.pages
        record.pages = earlier_pages | keys.recorded_pages()
        # The record goes first and accepts either text, so after a kill or a full disk no file looks edited.
        _save(self._path, record)
        for name in due:
            write_file(self._path / name, files[name])
            record.files[name].earlier_sha256 = ""
        self._remove_stale(self._not_among(files), keys, result)
        tested = {key for entry in record.files.values() for key in entry.pages}
        record.pages = {key: page for key, page in earlier_pages.items() if key in tested} | keys.recorded_pages()
        _save(self._path, record)
        return result

    def _not_among(self, files: Mapping[str, str]) -> list[str]:
        """Return the folder's scenarios that these files lack. Scenes count only if the files have new ones."""
        has_scenes = any(map(_SCENE.match, files))
        own = (name for name in self._present if name[1:2].isdigit() or (has_scenes and _SCENE.match(name)))
        return [name for name in own if name not in files]

    def _stays(self, name: str, now: str | None, wanted: str, result: WriteResult) -> bool:
        """Return True for a file that a person has edited, or that `accept` has brought past what the dump shows."""
        entry = self.record.files.get(name)
        if not _is_ours(now, entry):
            result.kept.append(name)
            return True
        return entry is not None and (now, wanted) == (entry.accepted_sha256, entry.sha256)

    def _remove_stale(self, names: Sequence[str], keys: PageKeys, result: WriteResult) -> None:
        for name in names:
            entry = self.record.files[name]
            if entry.suite != self._suite:
                continue
            # A finished crawl's walks take every flow of the pages that it found, so they replace the earlier walks.
            replaced = keys.recognised if keys.is_finished and self._suite.endswith("/flows") else {}
            if not _is_ours(_digest_of(self._path / name), entry):
                result.kept.append(name)
            elif _SCENE.match(name) or (entry.pages and all(k in replaced or keys.is_gone(k) for k in entry.pages)):
                try:
                    (self._path / name).unlink()
                except OSError as error:
                    raise cannot_write(self._path / name, error) from error
                del self.record.files[name]
                result.removed.append(name)
            else:
                result.not_renewed.append(name)

    def _is_for(self, app_map: AppMap, keys: PageKeys) -> bool:
        if self.record.app == app_map.package:
            return True
        if app_map.url:  # a web app keeps its pages when it moves to another host or port
            return 3 * len(keys.recognised) >= 2 * max(len(self.record.pages), len(app_map.pages))
        # A record of the first release does not name its app, but the files do.
        texts = (_text_of(self._path / name) or "" for name in self._present)
        return not self.record.app and any(app_map.package in text.replace("'", " ").split() for text in texts)


def note_accepted(file: Path, old: str, new: str) -> None:
    """Record that `accept` has changed a generated file, so that a later crawl may still renew it."""
    record = _read_record(file.parent / GENERATED_FILE)
    if (entry := record.files.get(file.name)) and _is_ours(_digest(old), entry):
        entry.accepted_sha256 = _digest(new)
        _save(file.parent, record)


def _save(folder: Path, record: Generated) -> None:
    fields = record.model_dump(exclude_defaults=True)
    sorted_parts = {part: dict(sorted(fields.get(part, {}).items())) for part in ("pages", "files")}
    write_json(folder / GENERATED_FILE, {"version": GENERATED_VERSION, **fields, **sorted_parts})


def _was_fuller(entry: GeneratedFile | None, keys: PageKeys) -> bool:
    """Return True if the file came from a finished crawl, and this crawl was cut short."""
    return entry is not None and entry.complete and not keys.is_finished


def _is_ours(digest: str | None, entry: GeneratedFile | None) -> bool:
    return entry is not None and digest in (entry.sha256, entry.earlier_sha256, entry.accepted_sha256)


def _read_record(path: Path) -> Generated:
    if not path.exists():
        return Generated()
    record = read_model(path, Generated, "Delete it; files that differ will then count as edited.")
    if record.version > GENERATED_VERSION:
        raise NewerFormat.of(path, record.version)
    return record


def _text_of(path: Path) -> str | None:
    try:
        return read_text(path)
    except InputError:
        return None  # it counts as edited, and so is kept


def _digest_of(path: Path) -> str | None:
    """Return None for no file. Line ends and encoding do not count as edits, since git and Windows change them."""
    if not path.exists():
        return None
    return "unreadable" if (text := _text_of(path)) is None else _digest(text)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()
