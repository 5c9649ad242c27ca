"""The check that every command makes before it writes: never overwrite or move what tapatlas did not write."""

# ruff: noqa: PTH112, PTH113  # unlike pathlib, os.path answers False where a parent cannot be searched
import os
import re
from itertools import count
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from schemas.dump import DECISIONS_FILE, GAPS_FILE, INDEX_FILE, META_FILE, STATS_FILE, VIEW_FILE
from schemas.errors import InputError
from schemas.files import cannot_write, rename
from schemas.journal import JOURNAL_FILE
from schemas.parsed import PARSED_FILE
from schemas.proof import PROOF_FILE
from schemas.ui_elements import UI_ELEMENTS_FILE

PAGE_FOLDER = re.compile(r"(page|manual)_([0-9]{4,18})(?:_(.*))?", re.DOTALL)
LOCK_FILE = ".crawl.lock"
CHECKPOINT_FILE = "queue_checkpoint.json"  # HomeTrans writes it while it crawls
_CRAWL_FILES = {
    JOURNAL_FILE,
    INDEX_FILE,
    GAPS_FILE,
    STATS_FILE,
    DECISIONS_FILE,
    CHECKPOINT_FILE,
    PROOF_FILE,
    "apk.json",
}
_CRAWL_FOLDERS = {"interruptions", "crashes", "_tmp_capture"}
_LITTER = re.compile(r"\.DS_Store|Thumbs\.db|desktop\.ini|\.crawl\.lock|\..+\.\d+-\d+\.tmp")


class FileKind(NamedTuple):
    """A kind of file that a command writes. An earlier one has `mark` in its first kilobyte."""

    noun: str
    default_name: str
    mark: re.Pattern[bytes]


MAP = FileKind("a map", UI_ELEMENTS_FILE, re.compile(rb'\A\W*(?:_format_version": ?\d+,\s*")?app_info"'))
REPORT = FileKind("a report", "report.html", re.compile(rb'<meta name="generator" content="tapatlas">'))


def output_file(given: str | PathLike[str], kind: FileKind, flag: str = "--out") -> Path:
    """Return the file to write. Raise `InputError` unless it is new, empty, or an earlier file of this kind.

    A folder, or a path that ends in a slash, gets the kind's usual name. `Path` drops that slash, so pass the string.
    """
    path = Path(given)
    if os.fspath(given).endswith(("/", os.sep)) or os.path.isdir(path):
        path /= kind.default_name
    output_folder(path.parent, flag)
    if _is_crawl_path(Path(os.path.realpath(path))):
        raise InputError(f"{path} belongs to the crawl that wrote that dump.", f"Give {flag} another name.")
    if os.path.lexists(path) and not is_kind(path, kind) and not (path.is_file() and path.stat().st_size == 0):
        raise InputError(
            f"{path} exists, and is not {kind.noun} that tapatlas wrote.", f"Move it, or give {flag} another name."
        )
    return path


def output_folder(given: str | PathLike[str], flag: str = "--output") -> Path:
    """Return a folder that files may be added to. Raise `InputError` if a file stands where it, or a parent, should."""
    path = Path(given)
    nearest = next((place for place in (path, *path.parents) if os.path.lexists(place)), path)
    if not os.path.isdir(nearest):
        raise InputError(f"{nearest} is a file, not a folder.", f"Give {flag} another path.")
    return path


def is_kind(path: Path, kind: FileKind) -> bool:
    """Return True if the path is a file of this kind."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return kind.mark.search(file.read(1024).replace(b"\0", b"")) is not None  # UTF-16 has the NULs
    except OSError as error:
        raise cannot_write(path, error) from error


def entries_of(folder: Path) -> list[Path]:
    """Return what a folder holds, without locks and what file managers leave. A missing folder holds nothing."""
    try:
        return sorted(e for e in folder.iterdir() if not _LITTER.fullmatch(e.name)) if folder.exists() else []
    except OSError as error:
        raise cannot_write(folder, error) from error


def check_dump_folder(folder: Path, fresh: bool, flag: str = "--output") -> bool:
    """Return True if a crawl's folder holds a dump already. Raise `InputError` if the crawl may not write there.

    A dump without a journal, such as HomeTrans's, cannot be resumed, so it needs `fresh`.
    """
    entries = entries_of(output_folder(folder, flag))
    if not entries or (folder / JOURNAL_FILE).is_file():
        return bool(entries)
    others = [entry for entry in entries if not _is_dump_part(entry)]
    if not any(map(_is_page, entries)) or others:
        raise InputError(
            f"{folder} holds files that tapatlas did not write, such as {(others or entries)[0].name}.",
            f"Choose a new or empty folder with {flag}.",
        )
    if not fresh:
        raise InputError(
            f"{folder} holds a dump that tapatlas did not write: it has no journal to resume from.",
            f"Choose a new or empty folder with {flag}, or add --fresh to move this dump aside.",
        )
    return True


def move_dump_aside(folder: Path) -> Path:
    """Move a dump into a new `FOLDER.oldN`, and return that. The user's own files, and the lock, stay in place."""
    aside = unused_name(folder.resolve())
    parts = [entry for entry in entries_of(folder) if _is_dump_part(entry)]
    try:
        aside.mkdir()
        for entry in sorted(parts, key=lambda entry: entry.name == JOURNAL_FILE):  # after a kill it is still a dump
            rename(entry, aside / entry.name)
    except OSError as error:
        raise cannot_write(aside, error) from error
    return aside


def unused_name(path: Path) -> Path:
    """Return the first of `PATH.old1`, `PATH.old2` and so on that does not exist."""
    return next(free for n in count(1) if not os.path.lexists(free := path.with_name(f"{path.name}.old{n}")))


def _is_page(entry: Path) -> bool:
    return bool(PAGE_FOLDER.fullmatch(entry.name)) and any(os.path.isfile(entry / n) for n in (VIEW_FILE, META_FILE))


def _is_dump_part(entry: Path) -> bool:
    if entry.is_dir():
        return entry.name in _CRAWL_FOLDERS or PAGE_FOLDER.fullmatch(entry.name) is not None
    return entry.name in {*_CRAWL_FILES, REPORT.default_name} or is_kind(entry, MAP) or is_kind(entry, REPORT)


def _is_crawl_path(path: Path) -> bool:
    """Return True if a reader of some dump would take this file for the crawl's, whether or not it exists yet."""
    if any(map(_is_page, path.parents[:2])):
        return path.name in (META_FILE, PARSED_FILE) or path.suffix in (".xml", ".png", ".jpg")
    return path.name == JOURNAL_FILE or (path.name in _CRAWL_FILES and any(map(_is_page, entries_of(path.parent))))
