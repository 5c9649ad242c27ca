"""The dump folder: who may write to it, its journal, and the files of its pages."""

import io
import shutil
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock, Timeout
from PIL import Image

from schemas.errors import InputError
from schemas.files import cannot_write, inside, read_bytes, write_file
from schemas.journal import JOURNAL_FILE, Event, Started, journal_line, read_journal
from schemas.outputs import LOCK_FILE, PAGE_FOLDER, check_dump_folder, move_dump_aside
from viewtree.platforms.parse import MAX_TREE_BYTES
from viewtree.screen.screen import Screen
from viewtree.text.vocabulary import Vocabulary


class DumpFolder:
    """Reads and writes the files of one dump. It holds the folder's file lock from `open` to `close`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.moved_aside: Path | None = None
        self._lock = FileLock(path / LOCK_FILE, timeout=0, thread_local=False)
        self._encoder = ThreadPoolExecutor(1, "screenshots")
        self._encodings: list[Future[None]] = []

    def open(self, fresh: bool) -> list[Event]:
        """Take the lock, and return the events of earlier runs. With `fresh`, those are first moved aside."""
        holds_dump = check_dump_folder(self.path, fresh)
        self._take_lock()
        if fresh and holds_dump:
            self.moved_aside = move_dump_aside(self.path)
        return self._read_journal()

    def check_app(self, events: list[Event], now: Started) -> None:
        """Raise `InputError` if the events are of another app, or of another version of it."""
        first = next((event for event in events if isinstance(event, Started)), now)
        again = "Choose another --output, or add --fresh to move the old dump aside."
        if (first.package, first.url) != (now.package, now.url):
            raise InputError(f"{self.path} holds a crawl of {first.url or first.package}.", again)
        if first.app_version != now.app_version:
            raise InputError(
                f"{self.path} holds a crawl of version {first.app_version}, but {now.app_version} is installed.", again
            )

    def append(self, *events: Event) -> None:
        journal = self.path / JOURNAL_FILE
        try:
            with journal.open("ab") as file:
                file.write("".join(map(journal_line, events)).encode())
        except OSError as error:
            raise cannot_write(journal, error) from error

    def write(self, relative: str, content: str) -> None:
        write_file(inside(self.path, relative), content)

    def write_screenshot(self, relative: str, image: bytes | None) -> None:
        """Encodes a PNG while the phone is busy with the next tap."""
        for finished in [encoding for encoding in self._encodings if encoding.done()]:
            self._encodings.remove(finished)
            finished.result()
        if image:
            self._encodings.append(self._encoder.submit(_write_png, inside(self.path, relative), image))

    def flush(self) -> None:
        while self._encodings:
            self._encodings.pop().result()

    def read_screen(self, package: str, vocabulary: Vocabulary, relative: str) -> Screen:
        path = inside(self.path, relative)
        try:
            return Screen.parse(read_bytes(path, MAX_TREE_BYTES), package, str(path), vocabulary)
        except InputError as error:
            raise InputError(error.cause, "Restore that file to resume, or start again with --fresh.") from error

    def drop_unfinished(self, known: set[str]) -> None:
        """Removes the folder of a page that a killed run was still writing. It will be found again."""
        for prefix in ("page", "manual"):
            number = sum(name.startswith(prefix) for name in known) + 1
            for folder in self._page_folders():
                if folder.name not in known and folder.name.startswith(f"{prefix}_{number:04}"):
                    shutil.rmtree(folder)

    def close(self) -> None:
        self._encoder.shutdown()
        self._lock.release()

    def _page_folders(self) -> Iterator[Path]:
        return (entry for entry in sorted(self.path.iterdir()) if entry.is_dir() and PAGE_FOLDER.fullmatch(entry.name))

    def _take_lock(self) -> None:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
        except Timeout as error:
            raise InputError(
                f"Another crawl is writing to {self.path}.",
                "Wait for it or choose another --output. To share one crawl between phones, repeat --device.",
            ) from error
        except OSError as error:
            raise cannot_write(self.path, error) from error

    def _read_journal(self) -> list[Event]:
        journal = self.path / JOURNAL_FILE
        if not journal.exists():
            return []
        events = read_journal(journal)
        with journal.open("rb") as file:
            head, tail = file.read(1), file.read()[-1:]
        if head and (head, tail) != (b"{", b"\n"):  # cut short by a kill, or saved by an editor in another encoding
            write_file(journal, "".join(map(journal_line, events)))
        return events


def _write_png(path: Path, image: bytes) -> None:
    if not image.startswith(b"\x89PNG"):
        encoded = io.BytesIO()
        Image.open(io.BytesIO(image)).save(encoded, "PNG", compress_level=2)
        image = encoded.getvalue()
    write_file(path, image)
