"""Notes each record before a run makes it, so that the next start can remove what a killed run has left."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel

from schemas.files import read_model, write_json
from viewtree.text.marks import MARK


class Leftover(BaseModel):
    """A run whose clean-up is not known to have finished."""

    mark: str
    file: str  # the scenario, whose `cleanUp` removes the record
    app: str


class Leftovers:
    """A folder with a note for each such run. A run holds its note's lock, which the system frees if it is killed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @contextlib.contextmanager
    def noting(self, note: Leftover) -> Iterator[None]:
        """Keep a note while a run lasts. It stays until `strike` is called."""
        self._folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self._lock_of(note.mark)):
            write_json(self._folder / f"{note.mark}.json", note.model_dump())
            yield
        if not (self._folder / f"{note.mark}.json").exists():
            self._lock_of(note.mark).unlink(missing_ok=True)

    def strike(self, mark: str) -> None:
        (self._folder / f"{mark}.json").unlink(missing_ok=True)

    def abandoned(self) -> Iterator[Leftover]:
        """Yield the notes that no running process holds."""
        for path in sorted(self._folder.glob("*.json")):
            if not MARK.fullmatch(path.stem) or self._is_held(path.stem):
                continue
            note = read_model(path, Leftover, f"Remove the record with “{path.stem}”, then the file.")
            yield note.model_copy(update={"mark": path.stem})

    def _is_held(self, mark: str) -> bool:
        try:
            with FileLock(self._lock_of(mark), timeout=0):
                return False
        except Timeout:
            return True

    def _lock_of(self, mark: str) -> Path:
        return self._folder / f"{mark}.lock"
