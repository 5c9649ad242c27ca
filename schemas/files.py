"""Reads text however it was saved, keeps paths inside their folder, and writes by rename."""

import contextlib
import json
import os
import re
import stat
import threading
import time
from pathlib import Path, PureWindowsPath
from typing import Any, TypeVar

from charset_normalizer import from_bytes
from pydantic import BaseModel, ValidationError

from schemas.errors import InputError, StorageError

Model = TypeVar("Model", bound=BaseModel)

MEGABYTE = 1 << 20
MAX_FILE_BYTES = 64 * MEGABYTE
_RENAME_TRIES = 10
_UNICODE = ["utf_8", "utf_16", "utf_32"]  # the last two only after a BOM
_WIDE = ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]


def decode(data: bytes, name: str, unicode_only: bool = False) -> str:
    """Return the text of a UTF-8, UTF-16, UTF-32 or GBK file. What the file declares is not trusted.

    `unicode_only` refuses GBK, as which most text in other legacy encodings can be misread.
    """
    # Almost any bytes are valid UTF-16, but only UTF-16 text has NULs.
    encodings = _WIDE if b"\0" in data[:64] else _UNICODE if unicode_only else [*_UNICODE, "gb18030"]
    # The library finds many a short Chinese file garbled, so its limit is lifted and its ranking is not used.
    found = from_bytes(data, steps=1, chunk_size=32, threshold=100, cp_isolation=encodings, preemptive_behaviour=False)
    best = max(
        found, key=lambda m: ("utf_8" in m.could_be_from_charset, sum(map(str.isascii, str(m)[:32]))), default=None
    )
    if best is None:
        expected = "UTF-8 text; it may be in GBK or Windows-1252" if unicode_only else "UTF-8, UTF-16 or GBK text"
        raise InputError(f"{name} is not {expected}.", "Save it as UTF-8.")
    return str(best).lstrip("\ufeff")


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{path} is not a file.", "Give the path of a file.")
        if (size := status.st_size) > limit:
            raise InputError(
                f"{path} is {size / MEGABYTE:.0f} MB, over the limit of {limit / MEGABYTE:.0f} MB.",
                "Check that it is the right file.",
            )
        with path.open("rb", buffering=0) as file:
            return file.readall()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.", "Check the path and its permissions.") from error


def read_text(path: Path, limit: int = MAX_FILE_BYTES, unicode_only: bool = False) -> str:
    """Return a file's text, with every line end as a line feed. See `decode` for the encodings."""
    return decode(read_bytes(path, limit), str(path), unicode_only).replace("\r\n", "\n").replace("\r", "\n")


def read_json(path: Path, limit: int = MAX_FILE_BYTES) -> Any:
    try:
        return json.loads(read_text(path, limit), strict=False)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}:{error.lineno}: not valid JSON ({error.msg}).", "Correct the JSON on that line."
        ) from error
    except (RecursionError, ValueError) as error:
        raise InputError(
            f"{path} is nested too deeply or holds an overlong number.", "Check that it is the right file."
        ) from error


def read_model(path: Path, model: type[Model], if_damaged: str) -> Model:
    """Return a JSON file of our own as this model. `if_damaged` is the next step for a file that does not fit it."""
    try:
        return model.model_validate(read_json(path))
    except ValidationError as error:
        raise InputError(f"{path} is damaged.", if_damaged) from error


def inside(folder: Path, relative: str) -> Path:
    """Return `folder / relative` for a path that came from a file. Raise `InputError` if it leads out of the folder."""
    written = PureWindowsPath(relative)  # understands both kinds of slash, and drives
    if not written.anchor and "\0" not in relative:
        path = folder.joinpath(*written.parts)
        real, root = (os.path.normcase(os.path.realpath(place)).rstrip(os.sep) + os.sep for place in (path, folder))
        if real.startswith(root):
            return path
    raise InputError(f"The path {relative!r} leads outside {folder}.", "Use a path inside that folder.")


def safe_name(words: str, limit: int = 60) -> str:
    """Return a piece of a file name that is valid on every system, whatever the words were."""
    name = re.sub(r"[^\w-]+", "_", words).strip("_")[:limit]
    return f"{name}_" if re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", name) else name


def write_file(path: Path, content: str | bytes) -> None:
    """Write the whole file, or leave the earlier one as it was."""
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


def replace_text(path: Path, text: str) -> None:
    """Write a person's file anew as UTF-8, with the line ends and the permissions that it had. A link is followed."""
    path = path.resolve()
    had_crlf, mode = b"\r\n" in read_bytes(path).replace(b"\0", b""), path.stat().st_mode
    write_file(path, text.replace("\n", "\r\n") if had_crlf else text)
    path.chmod(stat.S_IMODE(mode))


def write_json(path: Path, value: Any) -> None:
    write_file(path, json.dumps(value, ensure_ascii=False, indent=2) + "\n")


def rename(source: Path, target: Path) -> None:
    """Move a file or a folder. On Windows, wait for a virus scanner or an indexer that holds it for a moment."""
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
