"""`tapatlas.diff`."""

import logging
from os import PathLike
from pathlib import Path

from converter import load
from schemas.diff import MapDiff
from testgen.diff.changes import compare

log = logging.getLogger(__name__)


def diff(old: str | PathLike[str], new: str | PathLike[str]) -> MapDiff:
    """What changed from the crawl in `old` to that in `new`. It writes nothing. Raises `InputError`."""
    before, after = load(Path(old)), load(Path(new))
    if before.package != after.package:
        log.warning("These are crawls of two apps, %s and %s.", before.package, after.package)
    return compare(before, after)
