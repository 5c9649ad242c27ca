"""Shares jobs out over devices. A device that drops out hands its job back."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass

from device.protocol import Device
from executor.job import Job
from executor.sign_in import SessionEnded, SignInKeeper
from navigation.session import DeviceSession
from schemas.errors import DeviceError
from schemas.result import RunResult

log = logging.getLogger(__name__)
_SIGNAL_POLL = 0.2  # on Windows, Ctrl-C does not end an unbounded wait


@dataclass(frozen=True)
class Task:
    """Tasks with the same `app` can use one open device."""

    job: Job
    app: Hashable
    open: Callable[[str | None], Device]
    starts_signed_out: bool = False  # a newly opened device cannot be signed in


def run_tasks(tasks: Sequence[Task], serials: Sequence[str | None], finished: Callable[[int, RunResult], None]) -> None:
    """Call `finished` with each task's place and result. Raises `DeviceError` where no device is left to open."""
    queue = _TaskQueue(tasks, finished)
    while queue.waiting:
        if len(serials) == 1:
            queue.work(serials[0], alone=True)
            break
        with ThreadPoolExecutor(len(serials)) as pool:
            workers = [pool.submit(queue.work, serial, False) for serial in serials]
            try:
                while not all(worker.done() for worker in workers):
                    for worker in wait(workers, _SIGNAL_POLL, FIRST_EXCEPTION).done:
                        worker.result()
            except BaseException:
                queue.cancel.set()
                raise
        # With none left in good order, one more try gives each task its own verdict.
        serials = [serial for serial, worker in zip(serials, workers, strict=True) if worker.result()] or serials[:1]


class _TaskQueue:
    """The tasks that wait for a device. Those that need a signed-out app go first, before any set-up signs in."""

    def __init__(self, tasks: Sequence[Task], finished: Callable[[int, RunResult], None]) -> None:
        self.waiting = deque(
            sorted(enumerate(tasks), key=lambda pair: not pair[1].job.script.scenario.config.signedOut)
        )
        self.cancel = threading.Event()
        self._finished, self._lock, self._signing_in = finished, threading.Lock(), threading.Lock()

    def work(self, serial: str | None, alone: bool) -> bool:
        """Run tasks on one device until none is left. Return False if the device dropped out."""
        device: Device | None = None
        session: DeviceSession | None = None
        app: Hashable = None
        keeper = SignInKeeper(self.cancel)
        try:
            while taken := self._take():
                place, task = taken
                try:
                    if device is None or app != task.app:
                        device, session = _closed(device), None
                        device, app = task.open(serial), task.app
                        device.keep_awake()
                        shared = self._signing_in if task.starts_signed_out and not alone else None
                        keeper = SignInKeeper(self.cancel, task.starts_signed_out, shared)
                    # A session is kept, since it knows which screens have been seen at rest.
                    if session is None or session.vocabulary is not task.job.vocabulary:
                        session = DeviceSession(device, vocabulary=task.job.vocabulary)
                    result = keeper.run(task.job, session)
                    if not alone and result.error and result.error.code == DeviceError.code:
                        raise DeviceError(result.error.likely_cause, "")
                except DeviceError as error:
                    if alone:
                        raise
                    log.warning("%s dropped out, and the others take its work. %s", serial, error.cause)
                    self.waiting.appendleft(taken)
                    return False
                except SessionEnded:
                    log.info("%s was signed out, so it leaves its work to the others.", serial)
                    self.waiting.appendleft(taken)
                    return False
                with self._lock:
                    self._finished(place, result)
        finally:
            _closed(device)
        return True

    def _take(self) -> tuple[int, Task] | None:
        with self._lock:
            return self.waiting.popleft() if self.waiting and not self.cancel.is_set() else None


def _closed(device: Device | None) -> Device | None:
    if device is not None:
        try:
            device.close()
        except DeviceError as error:
            log.warning("%s could not be put back as it was. %s", device.serial, error.cause)
    return None
