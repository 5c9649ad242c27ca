"""Device time: wall time plus every wait that either side skipped."""

import mmap
import struct
import time
from pathlib import Path


class SharedClock:
    """Two doubles in a file that the client maps too: seconds skipped by the phone, and by the client."""

    def __init__(self, file: Path, realtime: bool) -> None:
        file.write_bytes(bytes(16))
        with file.open("r+b") as handle:
            self._skipped = mmap.mmap(handle.fileno(), 16)
        self._realtime = realtime
        self._start = time.monotonic()

    def now(self) -> float:
        skipped: float = sum(struct.unpack_from("dd", self._skipped))
        return time.monotonic() - self._start + skipped

    def sleep(self, seconds: float) -> None:
        if self._realtime:
            time.sleep(seconds)
        else:
            struct.pack_into("d", self._skipped, 0, struct.unpack_from("d", self._skipped)[0] + seconds)

    def close(self) -> None:
        """Unmap the file, since Windows cannot delete it otherwise."""
        self._skipped.close()
