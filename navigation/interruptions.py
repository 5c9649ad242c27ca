"""Gets a device past what stands between a launch, or a tap, and the app's own page."""

import logging
from collections.abc import Callable

from navigation.session import DeviceSession
from navigation.snapshot import Snapshot
from schemas.errors import DeviceError
from viewtree.safety.interruptions import Interruption, find_interruption, only_way_on, system_dialog

log = logging.getLogger(__name__)
Listener = Callable[[Interruption, Snapshot], None]  # told of each interruption, with the screen that showed it

_MAX_IN_A_ROW = 8
_OBSTACLE_POLL = 2.0


def dismiss(session: DeviceSession, interruption: Interruption, listener: Listener | None = None) -> Snapshot:
    """Tap the interruption's answer, or press Back where it has none."""
    if listener:
        listener(interruption, session.snapshot)
    before = session.snapshot.digest
    if interruption.control is None:
        return session.back()
    if session.snapshot.in_app:
        answer = session.uncover(interruption.control)
        return session.tap(answer.point) if answer else session.back()
    # Two prompts in a row can differ in their question alone.
    return session.tap(interruption.control.point, lambda now: now.digest != before)


def clear_system_dialogs(session: DeviceSession, listener: Listener | None = None) -> Snapshot:
    """Answer permission prompts, refuse to save a password, close a crash dialog, and wait on an ANR."""
    for _ in range(_MAX_IN_A_ROW):
        interruption = system_dialog(session.snapshot.screen)
        if interruption is None:
            break
        dismiss(session, interruption, listener)
    return session.snapshot


def clear_launch(session: DeviceSession, listener: Listener | None = None) -> Snapshot:
    """After a launch, wait out a splash, skip an advert and dismiss dialogs, until a page of the app shows."""
    for _ in range(_MAX_IN_A_ROW):
        snapshot = clear_system_dialogs(session, listener)
        if interruption := find_interruption(snapshot.screen, session.guard, "launch"):
            if not _get_past(session, interruption, listener):
                break
        elif not _may_be_splash(snapshot) or not session.await_change(session.waits.settle * 2).changed:
            break
    return session.snapshot


def _get_past(session: DeviceSession, first: Interruption, listener: Listener | None) -> bool:
    """Try one answer after another until a launch dialog is gone. Return False if none gets past it.

    The app is launched again after an answer that leaves it. The listener hears only of the answer that worked.
    """
    failed: list[str] = []
    answer: Interruption | None = first
    while answer:
        before = session.snapshot
        after = dismiss(session, answer)
        has_left = not after.in_app and find_interruption(after.screen, session.guard, "launch") is None
        if after.changed and not has_left:
            if listener:
                listener(answer, before)
            return True
        if not before.in_app:
            return False
        if has_left:
            session.launch()
        if session.snapshot.screen.title != first.title:
            return session.snapshot.in_app  # the app asks only once
        failed.append(answer.control.label if answer.control else "")
        answer = only_way_on(session.snapshot.screen, session.guard, failed)
    return False


def _may_be_splash(snapshot: Snapshot) -> bool:
    """A logo, or an advert that is one big picture."""
    screen = snapshot.screen
    at_rest = snapshot.in_app and not snapshot.restless
    return at_rest and all(control.box.area * 3 > screen.frame.area for control in screen.controls)


def wait_for_owner(session: DeviceSession, tick: Callable[[], None] = lambda: None) -> bool:
    """Pause while the phone is locked or in a call, touching nothing. Return True if there was such a pause."""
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
