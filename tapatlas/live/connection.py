"""One app on one device, opened at its first use and kept open between calls."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from executor.job import Job
from executor.sign_in import SignInKeeper
from navigation.session import DeviceSession
from navigation.snapshot import Snapshot
from schemas.errors import DeviceError
from schemas.result import RunResult
from schemas.waits import Waits
from tapatlas.devices import AppTarget, open_device
from tapatlas.live.cancelling import Cancelled, cancellable
from viewtree.safety.guard import Guard
from viewtree.text.vocabulary import Vocabulary

_WAITS = Waits(pause=10)  # someone is waiting for the answer, and can unlock the phone once told


class LiveConnection:
    """Use it from one thread. Another thread may set `cancel`, which ends the work in hand with `Cancelled`."""

    def __init__(self, app: AppTarget, serial: str | None, vocabulary: Vocabulary, guard: Guard) -> None:
        self.app, self.serial, self.cancel = app, serial, threading.Event()
        self._vocabulary, self._guard = vocabulary, guard
        self._open: DeviceSession | None = None
        self._keeper = self._new_keeper()
        self._activity: tuple[Snapshot | None, str] = None, ""

    @property
    def is_open(self) -> bool:
        return self._open is not None

    @contextmanager
    def session(self) -> Iterator[DeviceSession]:
        """Give the open device. After a fault of the device, the next call opens it again."""
        self._open = self._open or self._opened()
        try:
            yield self._open
        except DeviceError:
            self.close()
            raise
        except Cancelled:
            self._keeper = self._new_keeper()  # a sign-in may have been cut short
            raise

    def look(self) -> Snapshot:
        """Return the settled screen. Raises `DeviceError` at once while the phone is locked or in a call."""
        with self.session() as session:
            snapshot = session.settle()
            if not snapshot.in_app and (obstacle := session.foreground().obstacle):
                cause = f"{obstacle.capitalize()} is in front on {session.device.serial}."
                raise DeviceError(cause, "Unlock the phone or end the call, and try again.")
            return snapshot

    def activity(self) -> str:
        """Return the activity, or on the web the path, of the latest look. It is kept, since it costs a call."""
        with self.session() as session:
            asked_on, activity = self._activity
            if asked_on is None or asked_on.digest != session.snapshot.digest:
                activity = session.foreground().activity
                self._activity = session.snapshot, activity
            return activity

    def run(self, job: Job) -> RunResult:
        """Run a scenario from a launch, signed in by its set-up. Raises `DeviceError` if the device is lost."""
        with self.session() as session:
            return checked(self._keeper.run(job, session))

    def start_afresh(self) -> None:
        """Be as a new run finds the app: a browser gets a new profile, and a phone keeps its data."""
        if self.app.url:
            self.close()
        self._keeper = self._new_keeper()

    def close(self) -> None:
        session, self._open = self._open, None
        if session:
            session.device.close()

    def _opened(self) -> DeviceSession:
        device = open_device(self.app, self.serial)
        with ExitStack() as on_failure:
            on_failure.callback(device.close)
            device.keep_awake()
            on_failure.pop_all()
        self._keeper = self._new_keeper()
        return DeviceSession(cancellable(device, self.cancel), _WAITS, self._vocabulary, guard=self._guard)

    def _new_keeper(self) -> SignInKeeper:
        return SignInKeeper(threading.Event(), self.app.starts_signed_out)


def checked(result: RunResult) -> RunResult:
    """Return the result, unless it tells of a lost device: that is raised, since it is no verdict on the app."""
    if result.error and result.error.code == DeviceError.code:
        raise DeviceError(result.error.likely_cause, result.error.next_step)
    return result
