"""Gets past what stands between a launch, or a tap, and the app's own page."""

import logging
from collections.abc import Callable

from navigation.session import DeviceSession
from navigation.snapshot import Snapshot
from schemas.errors import DeviceError
from viewtree.safety.interruptions import Interruption, advert, app_dialog, system_dialog

log = logging.getLogger(__name__)
Noticed = Callable[[Interruption, Snapshot], None]

_MAX_IN_A_ROW = 8
_OBSTACLE_POLL = 2.0


def dismiss(session: DeviceSession, interruption: Interruption, noticed: Noticed | None = None) -> Snapshot:
    if noticed:
        noticed(interruption, session.snapshot)
    before = session.snapshot.digest
    if interruption.control is None:
        return session.back()
    # Two prompts in a row can differ in their question alone.
    if session.snapshot.in_app:
        return session.tap(interruption.control.point)
    return session.tap(interruption.control.point, lambda now: now.digest != before)


def clear_system_dialogs(session: DeviceSession, noticed: Noticed | None = None) -> Snapshot:
    """Answers permission prompts, closes a crash dialog, and waits on an ANR."""
    for _ in range(_MAX_IN_A_ROW):
        interruption = system_dialog(session.snapshot.screen)
        if interruption is None:
            break
        dismiss(session, interruption, noticed)
    return session.snapshot


def clear_launch(session: DeviceSession, noticed: Noticed | None = None) -> Snapshot:
    """After a launch: waits out a splash, skips an advert, and dismisses dialogs, until a page of the app shows."""
    for _ in range(_MAX_IN_A_ROW):
        snapshot = clear_system_dialogs(session, noticed)
        if not snapshot.in_app:
            break
        if interruption := advert(snapshot.screen, session.vocabulary) or app_dialog(
            snapshot.screen, session.vocabulary, at_launch=True
        ):
            after = dismiss(session, interruption, noticed)
            if not after.in_app and system_dialog(after.screen) is None:
                return session.launch()  # there was nothing behind it, so it is the app's first page
            if not after.changed:
                break
        elif (
            snapshot.restless
            or not _may_be_splash(snapshot)
            or not session.await_change(session.waits.settle * 2).changed
        ):
            break
    return session.snapshot


def _may_be_splash(snapshot: Snapshot) -> bool:
    """A logo, or an advert that is one big picture."""
    screen = snapshot.screen
    return all(control.box.area * 3 > screen.frame.area for control in screen.controls)


def wait_for_owner(session: DeviceSession, tick: Callable[[], None] = lambda: None) -> bool:
    """Pauses while the phone is locked or in a call, touching nothing. Returns whether it had to."""
    obstacle, clock = session.foreground().obstacle, session.device.clock
    if not obstacle:
        return False
    log.warning("Paused: %s is in front on %s. It goes on when that is gone.", obstacle, session.device.serial)
    deadline = clock.now() + session.waits.pause
    while session.foreground().obstacle:
        if clock.now() >= deadline:
            raise DeviceError(
                f"{obstacle.capitalize()} was still in front after {session.waits.pause:.0f} s.",
                "Unlock the phone or end the call, then run the same command again.",
            )
        tick()
        clock.sleep(_OBSTACLE_POLL)
    session.settle()
    return True
