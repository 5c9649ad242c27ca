"""Gets past what stands between a launch, or a tap, and the app's own page."""

import logging
from collections.abc import Callable

from navigation.pilot import Pilot
from navigation.sight import Sight
from schemas.errors import DeviceError
from viewtree.interruptions import Interruption, advert, app_dialog, system_dialog

log = logging.getLogger(__name__)
Noticed = Callable[[Interruption, Sight], None]

_MAX_IN_A_ROW = 8
_OBSTACLE_POLL = 2.0


def dismiss(pilot: Pilot, interruption: Interruption, noticed: Noticed | None = None) -> Sight:
    if noticed:
        noticed(interruption, pilot.sight)
    before = pilot.sight.digest
    if interruption.control is None:
        return pilot.back()
    # Two prompts in a row can differ in their question alone.
    if pilot.sight.in_app:
        return pilot.tap(interruption.control.point)
    return pilot.tap(interruption.control.point, lambda now: now.digest != before)


def clear_system_dialogs(pilot: Pilot, noticed: Noticed | None = None) -> Sight:
    """Answers permission prompts, closes a crash dialog, and waits on an ANR."""
    for _ in range(_MAX_IN_A_ROW):
        interruption = system_dialog(pilot.sight.screen)
        if interruption is None:
            break
        dismiss(pilot, interruption, noticed)
    return pilot.sight


def clear_launch(pilot: Pilot, noticed: Noticed | None = None) -> Sight:
    """After a launch: waits out a splash, skips an advert, and dismisses dialogs, until a page of the app shows."""
    for _ in range(_MAX_IN_A_ROW):
        sight = clear_system_dialogs(pilot, noticed)
        if not sight.in_app:
            break
        if interruption := advert(sight.screen, pilot.vocabulary) or app_dialog(
            sight.screen, pilot.vocabulary, at_launch=True
        ):
            after = dismiss(pilot, interruption, noticed)
            if not after.in_app and system_dialog(after.screen) is None:
                return pilot.launch()  # there was nothing behind it, so it is the app's first page
            if not after.changed:
                break
        elif sight.restless or not _may_be_splash(sight) or not pilot.await_change(pilot.waits.settle * 2).changed:
            break
    return pilot.sight


def _may_be_splash(sight: Sight) -> bool:
    """A logo, or an advert that is one big picture."""
    screen = sight.screen
    return all(control.box.area * 3 > screen.frame.area for control in screen.controls)


def wait_for_owner(pilot: Pilot, tick: Callable[[], None] = lambda: None) -> bool:
    """Pauses while the phone is locked or in a call, touching nothing. Returns whether it had to."""
    obstacle, clock = pilot.foreground().obstacle, pilot.device.clock
    if not obstacle:
        return False
    log.warning("Paused: %s is in front on %s. It goes on when that is gone.", obstacle, pilot.device.serial)
    deadline = clock.now() + pilot.waits.pause
    while pilot.foreground().obstacle:
        if clock.now() >= deadline:
            raise DeviceError(
                f"{obstacle.capitalize()} was still in front after {pilot.waits.pause:.0f} s.",
                "Unlock the phone or end the call, then run the same command again.",
            )
        tick()
        clock.sleep(_OBSTACLE_POLL)
    pilot.settle()
    return True
