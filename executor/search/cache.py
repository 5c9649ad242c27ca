"""Resolutions kept across runs. An entry is a hint: it is verified on the screen before it is used."""

import hashlib
import logging
import threading
from pathlib import Path

from pydantic import ValidationError

from schemas.errors import InputError
from schemas.files import read_json, write_json
from schemas.selector import Selector
from schemas.selector_cache import CACHE_FILE, CACHE_VERSION, CacheEntry, SelectorCacheFile
from viewtree.screen.screen import Screen
from viewtree.text.words import without_running

log = logging.getLogger(__name__)
_MAX_ENTRIES = 10_000


def cache_key(selector: Selector, screen: Screen) -> str:
    """What a selector meant on one page says nothing of another."""
    parts = (screen.package, screen.shape, without_running(screen.title), selector.model_dump_json(exclude_none=True))
    return hashlib.sha256("\n".join(parts).encode("utf-8", "replace")).hexdigest()[:32]


class SelectorCache:
    """Safe to share between the threads of a suite."""

    def __init__(self, folder: Path) -> None:
        self.file = folder / CACHE_FILE
        self._lock = threading.Lock()
        self._entries = self._read() if self.file.exists() else {}

    def get(self, key: str) -> CacheEntry | None:
        return self._entries.get(key)

    def put(self, key: str, entry: CacheEntry | None) -> None:
        with self._lock:
            self._entries.pop(key, None)
            if entry:
                self._entries[key] = entry

    def save(self) -> None:
        with self._lock:
            latest = dict(list(self._entries.items())[-_MAX_ENTRIES:])
            write_json(self.file, SelectorCacheFile(entries=latest).model_dump(mode="json", exclude_none=True))

    def _read(self) -> dict[str, CacheEntry]:
        try:
            data = read_json(self.file)
            version = data.get("version") if isinstance(data, dict) else None
            if not (isinstance(version, int) and version > CACHE_VERSION):
                return SelectorCacheFile.model_validate(data).entries
        except (InputError, ValidationError):
            log.warning("The selector cache %s is damaged, so it starts again empty.", self.file)
            return {}
        raise InputError(f"{self.file} was written by a newer tapatlas.", "Upgrade, or delete that file.")
