"""Reads a package in a child process, under a deadline, and saves and loads what was read."""

import json
import math
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from pydantic import ValidationError

from device.apk.model import Apk
from schemas.errors import InputError, how_to_install
from schemas.files import MEGABYTE, read_bytes, write_file

SECONDS = 60.0
UNREADABLE_NEXT_STEP = "Copy it again, or use a build that is not packed, such as a debug build."


class MissingExtra(InputError):
    """No package can be read, because the `apk` extra is not installed."""


def require_extra() -> None:
    """Raise `MissingExtra` unless packages can be read."""
    if find_spec("androguard") is None:
        raise MissingExtra(
            "Reading an APK needs the `apk` extra, which is not installed.",
            how_to_install("apk"),
        )


def read_apk(path: Path, seconds: float = SECONDS) -> Apk:
    """Read an APK, or a folder or archive of split APKs. Raise `InputError` if that fails or takes over `seconds`.

    A child process does the work: it can be stopped if the parser loops, and it does not slow the caller's threads.
    """
    require_extra()
    # With -P and this path, the child imports what this process does and nothing from the working folder.
    command = [sys.executable, "-P", "-m", "device.apk.worker", str(path), str(math.ceil(seconds) + 1)]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "PYTHONUTF8": "1"}
    try:
        child = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired as error:
        raise InputError(f"{path} was not read within the limit of {seconds:g} s.", UNREADABLE_NEXT_STEP) from error
    if child.returncode == 0:
        return Apk.model_validate_json(child.stdout)
    if child.returncode == InputError.exit_status and child.stdout:
        raise InputError(*json.loads(child.stdout))
    last_line = child.stderr.decode(errors="replace").strip().rpartition("\n")[2][:200]
    raise InputError(
        f"The process reading {path} ended with status {child.returncode} ({last_line or 'no message'}).",
        "Check that the `apk` extra is installed whole and that memory is free, then try again.",
    )


def save_apk(apk: Apk, file: Path) -> None:
    write_file(file, apk.model_dump_json())


def load_apk(file: Path) -> Apk | None:
    """Return what `save_apk` wrote, or None if the file is absent, damaged or of another format version.

    It needs no extra. After None, read the package again.
    """
    try:
        return Apk.model_validate_json(read_bytes(file, 512 * MEGABYTE)) if file.is_file() else None
    except ValidationError:
        return None
