"""Did a tap do anything? Android reports success either way."""

import io

from PIL import Image

from executor.context import RunContext
from executor.search.located import Located
from navigation.snapshot import Snapshot
from viewtree.text.words import without_figures

_TICK = 1.1  # seconds in which a clock or a countdown moves on
_STATUS_BAR = 0.06  # of the screenshot's height


class TapEffect:
    """Make it just before the tap, and ask it afterwards.

    With `pixels`, a change in the screenshot counts where the tree could not show one: on a canvas or an icon.
    """

    def __init__(self, context: RunContext, found: Located | None, pixels: bool) -> None:
        self._context, self._before = context, context.snapshot
        match = found.match if found else None
        self._on_control = bool(match and match.control and not match.screen.is_backdrop(match.control))
        self._needless = self._is_needless(found)
        # A browser shades whatever the mouse is over, so there an icon's pixels prove nothing.
        drawn = match is None or not (match.subject.stated_role or any(node.text for node in match.subject.walk()))
        self._picture = self._pixels() if pixels and drawn and not self._needless else None

    def is_seen(self) -> bool:
        """Return True once the tap has changed the screen or shown a toast. It waits as for a target."""
        context = self._context
        if self._needless or self._has_changed(context.snapshot) or context.toasts():
            return True
        if self._picture is not None and self._pixels() != self._picture:
            return True
        deadline = context.input_at + context.patience
        while (left := deadline - context.clock.now()) > 0:
            if context.await_any_change(left) and self._has_changed(context.snapshot):
                return True
        return bool(context.toasts())

    def _is_needless(self, found: Located | None) -> bool:
        """A selected tab or choice, a field, and a link to this very page rightly change nothing."""
        match = found.match if found else None
        if match is None or match.control is None:
            return match is not None and match.is_selected_tab
        control, selected = match.control, [tab for _, tab in match.screen.selected_tabs]
        if control.kind == "field" or (control.kind == "choice" and control.checked):
            return True
        if control.node.selected or any(tab.contains(control.node) for tab in selected):
            return True
        return bool(control.route) and control.route == self._context.session.foreground().activity

    def _has_changed(self, now: Snapshot) -> bool:
        before = self._before
        if self._on_control and before.screen.keyboard and not now.screen.keyboard and now.in_app:
            # Any tap can close the keyboard, which moves the page and uncovers more of it. That is no effect.
            old, new = ({(n.text, n.desc, n.checked, n.selected) for n in s.screen.nodes} for s in (before, now))
            return not old <= new or self._adds_words(now, old)
        if _focused_field(now) not in (None, _focused_field(before)):
            return True
        if (now.layout != before.layout and not before.restless) or _states(now) != _states(before):
            return True
        changed = _changed_words(before, now)
        if changed and (before.restless or all(map(_differs_in_figures, changed.values()))):
            self._context.clock.sleep(_TICK)  # words that go on changing were changing anyway
            return bool(changed.keys() - _changed_words(now, self._context.session.look()).keys())
        return bool(changed)

    def _adds_words(self, now: Snapshot, old: set[tuple[str, str, bool, bool]]) -> bool:
        """Whether there are new words above where the keyboard was."""
        top = self._before.screen.keyboard.top if self._before.screen.keyboard else 0
        return any((n.text, n.desc, n.checked, n.selected) not in old and n.box.top < top for n in now.screen.nodes)

    def _pixels(self) -> bytes | None:
        image = self._context.session.screenshot()
        if image is None:
            return None
        picture = Image.open(io.BytesIO(image))
        return picture.crop((0, round(picture.height * _STATUS_BAR), *picture.size)).tobytes()


def _states(snapshot: Snapshot) -> list[object]:
    screen = snapshot.screen
    nodes = [(n.cls, n.box.top, n.checked, n.selected, n.enabled, n.expanded) for n in screen.nodes]
    prompts = 0 if snapshot.in_app else snapshot.digest
    return [screen.front_package, prompts, screen.keyboard, *nodes]


def _focused_field(snapshot: Snapshot) -> int | None:
    return next((node.order for node in snapshot.screen.nodes if node.editable and node.focused), None)


def _changed_words(before: Snapshot, now: Snapshot) -> dict[int, tuple[str, str]]:
    """The old and new words of each node whose words differ, by its place."""
    words = ([f"{node.text}\n{node.desc}" for node in shot.screen.nodes] for shot in (before, now))
    return {place: (old, new) for place, (old, new) in enumerate(zip(*words, strict=False)) if old != new}


def _differs_in_figures(words: tuple[str, str]) -> bool:
    return without_figures(words[0]) == without_figures(words[1])
