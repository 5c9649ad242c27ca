"""Writes a map's files. Each is replaced whole or not at all, and `ui_elements.json` goes last."""

import contextlib
import logging
import re
from pathlib import Path

from converter.app_map import AppMap
from converter.documents import parsed_json, ui_elements_json
from schemas.files import read_bytes, write_file
from schemas.outputs import MAP, is_kind, unused_name
from schemas.parsed import PARSED_FILE
from schemas.ui_elements import MAX_MAP_BYTES, AppInfo

log = logging.getLogger(__name__)
_OUR_MAP = MAP._replace(mark=re.compile(rb'"_format_version"'))


def write_map(app_map: AppMap, info: AppInfo, out: Path) -> None:
    # On one core: workers would save little time, and each would copy most of the map's memory.
    for page in app_map.pages.values():
        for part in (page, *page.duplicates):
            if part.views:  # else its folder is unreadable, or a link that leads out of the dump
                _write_if_changed(app_map.dump.joinpath(part.folder, PARSED_FILE), parsed_json(part, page))
    if is_kind(out, MAP) and not is_kind(out, _OUR_MAP):
        write_file(copy := unused_name(out), read_bytes(out, MAX_MAP_BYTES))
        log.warning("Another tool wrote %s, so it is kept as %s.", out, copy.name)
    _write_if_changed(out, ui_elements_json(app_map, info))


def _write_if_changed(path: Path, content: bytes) -> None:
    """Leave a file that has this content alone, so that a read-only dump can be converted again."""
    with contextlib.suppress(OSError):  # what cannot be read is written
        if path.stat().st_size == len(content) and path.read_bytes() == content:
            return
    write_file(path, content)
