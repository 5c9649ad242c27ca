"""Writes a map's files. Each is replaced whole or not at all, and `ui_elements.json` goes last."""

import contextlib
import os
from pathlib import Path

from converter.documents import parsed_files, ui_elements_json
from converter.model import AppMap
from schemas.dump import DECISIONS_FILE, GAPS_FILE, INDEX_FILE, META_FILE, STATS_FILE
from schemas.errors import InputError
from schemas.files import write_file
from schemas.journal import JOURNAL_FILE
from schemas.parsed import PARSED_FILE
from schemas.ui_elements import UI_ELEMENTS_FILE, AppInfo

_CRAWL_FILES = {INDEX_FILE, GAPS_FILE, STATS_FILE, DECISIONS_FILE, META_FILE, JOURNAL_FILE}


def output_path(dump: Path, out: Path | None) -> Path:
    """`out` may be a file or a folder, but none of the files that the crawl wrote."""
    if out is None or out.is_dir():
        return (out or dump) / UI_ELEMENTS_FILE
    in_dump = Path(os.path.realpath(out)).is_relative_to(os.path.realpath(dump))
    if in_dump and (out.name in _CRAWL_FILES or out.suffix in (".xml", ".png")):
        raise InputError(f"{out} belongs to the crawl.", "Give --out another name.")
    return out


def write_map(app_map: AppMap, info: AppInfo, out: Path) -> None:
    for page, content in parsed_files(app_map):
        if page.views:  # else its folder is unreadable, or a link that leads out of the dump
            _write_if_changed(app_map.dump / page.folder / PARSED_FILE, content)
    _write_if_changed(out, ui_elements_json(app_map, info))


def _write_if_changed(path: Path, content: bytes) -> None:
    """So that a dump that was converted and then made read-only can be converted again."""
    with contextlib.suppress(OSError):  # what cannot be read is written
        if path.stat().st_size == len(content) and path.read_bytes() == content:
            return
    write_file(path, content)
