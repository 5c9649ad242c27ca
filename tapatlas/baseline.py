"""`crawl --baseline`: the pages that an earlier crawl had keep their ids and names."""

import logging
import re
from itertools import count
from pathlib import Path

import converter
from converter.folders import find_folders
from schemas.errors import InputError
from testgen.diff.pairing import pair_pages

log = logging.getLogger(__name__)


def check_baseline(dump: Path) -> None:
    """Raise `InputError` now, rather than after the crawl, if this is no dump."""
    find_folders(dump, {})


def baseline_names(baseline: Path, dump: Path) -> dict[str, tuple[str, str]]:
    """Return the id and the name of each page folder. A new page gets an id that the baseline never had."""
    try:
        old, new = converter.load(baseline), converter.load(dump)
    except InputError as error:
        log.warning("The pages keep no ids from %s. %s", baseline, error)
        return {}
    if old.package != new.package and not (old.url and new.url):
        log.warning("The pages keep no ids from %s, which is a crawl of %s.", baseline, old.package)
        return {}
    was = {new_id: old.pages[old_id] for old_id, new_id in pair_pages(old, new).items()}
    ids = (part.id for page in old.pages.values() for part in (page, *page.duplicates))
    unused = count(max(int(re.findall(r"\d+", name)[0]) for name in ids) + 1)
    names = {}
    for page in new.pages.values():
        for part in (page, *page.duplicates):
            before = was.get(part.id)
            names[part.folder] = (before.id, before.name) if before else (f"{part.id[0]}{next(unused):04}", "")
    return names
