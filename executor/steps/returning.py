"""After a control test, gets back to the page on which the scenario's steps ended."""

from collections.abc import Callable, Sequence

from executor.context import RunContext
from navigation.snapshot import Snapshot
from viewtree.screen.screen import Screen
from viewtree.text.words import without_figures

_MAX_BACKS = 2
_SAME_SHARE = 0.6  # of the labels of two screens


def return_to(
    context: RunContext, homes: Sequence[Snapshot], taps: dict[int, Snapshot], replay: Callable[[int], bool]
) -> bool:
    """Return True once one of `homes` shows again, having tried its tab, Back, and the scenario's last steps.

    `taps` has the screen on which each tap step was taken, by its place; `replay` runs the steps from a place on.
    """
    session = context.session

    def is_home() -> bool:
        return any(_is_same(context.snapshot, home) for home in homes)

    for backs in range(_MAX_BACKS + 1):
        if not is_home() and (tab := _tab_of(homes[0].screen, context.snapshot.screen)):
            session.tap(tab)
        if is_home():
            return True
        if earlier := [place for place, seen in taps.items() if _is_same(context.snapshot, seen)]:
            return replay(earlier[-1]) and is_home()
        if backs < _MAX_BACKS and not session.back().changed:
            break
    return False


def _tab_of(home: Screen, now: Screen) -> tuple[int, int] | None:
    selected = {words for words, _ in home.selected_tabs} - {words for words, _ in now.selected_tabs}
    return next((control.point for control in now.controls if control.tab and control.label in selected), None)


def _is_same(now: Snapshot, known: Snapshot) -> bool:
    """Both are of one run, minutes apart, so no release has changed their words."""
    if not now.in_app or _frame(now.screen) != _frame(known.screen):
        return False
    a, b = ({without_figures(c.label) or c.node.rid for c in shot.screen.controls} for shot in (now, known))
    return len(a & b) >= _SAME_SHARE * len(a | b)


def _frame(screen: Screen) -> tuple[object, ...]:
    return screen.shape, without_figures(screen.title), [words for words, _ in screen.selected_tabs]
