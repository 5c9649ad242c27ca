"""Reads text however it was saved, keeps paths inside their folder, and writes by rename."""

import codecs
import contextlib
import json
import os
import re
import threading
import time
from pathlib import Path, PureWindowsPath
from typing import Any

from schemas.errors import InputError, StorageError

MEGABYTE = 1 << 20
MAX_FILE_BYTES = 64 * MEGABYTE
_RENAME_TRIES = 10
_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(data: bytes, name: str) -> str:
    """UTF-8, UTF-16 and UTF-32 with or without a BOM, or GBK. What a file declares is not trusted."""
    for encoding in _likely_encodings(data):
        with contextlib.suppress(UnicodeDecodeError):
            return data.decode(encoding).lstrip("\ufeff")
    raise InputError(f"{name} is not UTF-8, UTF-16 or GBK text.", "Save it as UTF-8.")


def _likely_encodings(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _BOMS:
        if data.startswith(mark):
            return (encoding,)
    head = data[:400]
    if head.count(0) * 5 > len(head):
        return ("utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be",)
    return ("utf-8", "gb18030")


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a file.", "Give the path of a file.")
        if (size := path.stat().st_size) > limit:
            raise InputError(
                f"{path} is {size / MEGABYTE:.0f} MB, over the limit of {limit / MEGABYTE:.0f} MB.",
                "Check that it is the right file.",
            )
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.", "Check the path and its permissions.") from error


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    return decode(read_bytes(path, limit), str(path)).replace("\r\n", "\n").replace("\r", "\n")


def read_json(path: Path, limit: int = MAX_FILE_BYTES) -> Any:
    try:
        return json.loads(read_text(path, limit), strict=False)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: not valid JSON ({error.msg}).", "Mend that line.") from error
    except (RecursionError, ValueError) as error:
        raise InputError(
            f"{path} is nested too deeply or holds an overlong number.", "Check that it is the right file."
        ) from error


def inside(folder: Path, relative: str) -> Path:
    """`folder / relative`, for a path that came from a file. One that leads out of the folder is refused."""
    written = PureWindowsPath(relative)  # understands both kinds of slash, and drives
    if not written.anchor and "\0" not in relative:
        path = folder.joinpath(*written.parts)
        if Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder)):
            return path
    raise InputError(f"The path {relative!r} leads outside {folder}.", "Use a path inside that folder.")


def safe_name(words: str, limit: int = 60) -> str:
    """A piece of a file name that is valid on every system, whatever the words were."""
    name = re.sub(r"[^\w-]+", "_", words).strip("_")[:limit]
    return f"{name}_" if re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", name) else name


def write_file(path: Path, content: str | bytes) -> None:
    """Writes the whole file or leaves the earlier one as it was."""
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    draft = path.with_name(f".{path.name}.{os.getpid()}-{threading.get_ident()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(data)
        rename(draft, path)
    except OSError as error:
        with contextlib.suppress(OSError):  # the first error is the one to report
            draft.unlink()
        raise cannot_write(path, error) from error


def write_json(path: Path, value: Any) -> None:
    write_file(path, json.dumps(value, ensure_ascii=False, indent=2) + "\n")


def rename(source: Path, target: Path) -> None:
    """On Windows a virus scanner or an indexer can hold a new file for a moment."""
    for tries_left in reversed(range(_RENAME_TRIES)):
        try:
            source.replace(target)
        except PermissionError:
            if os.name != "nt" or not tries_left:
                raise
            time.sleep(0.1)
        else:
            return


def cannot_write(path: Path, error: OSError) -> StorageError:
    return StorageError(
        f"Cannot write {path}: {error.strerror or error}.",
        "Free some space or choose a folder that you can write to; earlier output is unchanged.",
    )
