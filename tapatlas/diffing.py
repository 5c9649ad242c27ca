"""`tapatlas.diff`."""

import logging
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from converter import load
from schemas.diff import MapDiff
from tapatlas.settings import load_vocabulary
from testgen.diff.changes import compare

log = logging.getLogger(__name__)


def diff(
    old: str | PathLike[str], new: str | PathLike[str], *, vocabulary: Iterable[str | PathLike[str]] = ()
) -> MapDiff:
    """Return what changed from the crawl in `old` to that in `new`. It writes nothing. Raises `InputError`."""
    words = load_vocabulary(vocabulary)
    before, after = load(Path(old), vocabulary=words), load(Path(new), vocabulary=words)
    if before.package != after.package:
        log.warning("These are crawls of two apps, %s and %s.", before.package, after.package)
    return compare(before, after)
