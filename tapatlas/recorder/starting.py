"""Puts the recorder together, and takes it down again without losing a step."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from tapatlas.asking import open_map
from tapatlas.devices import AppTarget
from tapatlas.live.session import LiveSession
from tapatlas.live.worker import DeviceWorker
from tapatlas.recorder.recorder import Recorder
from tapatlas.recorder.server import RecorderServer
from tapatlas.settings import load_vocabulary


@contextmanager
def recording(
    file: Path,
    dump: Path | None = None,
    serial: str | None = None,
    port: int = 0,
    tell: Callable[[str], None] = print,
    *,
    package: str | None = None,
    url: str | None = None,
    map: Path | None = None,
    inputs: Mapping[str, str] | None = None,
    setup: Path | None = None,
    vocabulary: Sequence[Path] = (),
    allow: Sequence[str] = (),
    viewport: str | None = None,
    storage_state: Path | None = None,
    browser: str | None = None,
    adb_path: str | None = None,
    trust_certificate: bool = False,
) -> Iterator[RecorderServer]:
    """Give a server that is listening. At the end, unsaved steps are written, and `tell` is told where."""
    guide = open_map(map, allow=allow, vocabulary=vocabulary) if map else None
    if guide and not (package or url):
        app_map = guide.app_map
        package, url = (None, app_map.url) if app_map.platform == "web" else (app_map.package, None)
    viewport = viewport or (guide.viewport if guide and url else None)
    live = LiveSession(
        AppTarget(package, url, viewport, storage_state, browser, adb_path, trust_certificate),
        guide,
        vocabulary=guide.app_map.vocabulary if guide else load_vocabulary(vocabulary),
        permission=None,
        serial=serial,
        inputs=inputs or {},
        setup=setup,
        folder=file.resolve().parent,
        output=Path("artifacts"),
    )
    recorder = Recorder(live, file, dump or (guide.app_map.dump if guide else Path("dump")))
    worker = DeviceWorker(live.connection.cancel, live.connection.close)
    try:
        yield RecorderServer(recorder, worker, port)
    finally:
        worker.stop()
        tell(recorder.finish())
