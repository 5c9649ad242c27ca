"""Types into one particular field, with no keyboard app and no clipboard.

The server finds nodes by selector, never by place. A field may have no id, and its text as dumped may not match on
the phone (emoji are dots), so the field is tapped and then addressed as the one that has the focus.
"""

from typing import Any

from uiautomator2._selector import Selector

from device.android.automation import Automation
from device.protocol import Clock
from viewtree.geometry import Box
from viewtree.node import Node

_FOCUS_SECONDS = 2.0
_FOCUS_POLL = 0.05


def set_text(automation: Automation, clock: Clock, field: Node, text: str) -> None:
    # With `instance` the server does not add a tap of its own, which could land on the keyboard.
    focused = _selector(field, focused=True, instance=0)
    has_focus = field.focused or _focus(automation, clock, field, focused)
    if selector := focused if has_focus else _by_place(automation, field):
        automation.call("setText", selector, text)


def _focus(automation: Automation, clock: Clock, field: Node, focused: Any) -> bool:
    """Taps the field and waits until the focus has left whichever had it. Flutter takes text only then."""
    root = [field, *field.ancestors()][-1]
    earlier = [node.box for node in root.walk() if node.focused and node.cls == field.cls]
    automation.call("click", *field.box.center)
    deadline = clock.now() + _FOCUS_SECONDS
    while (box := _box(automation, focused)) is None or box in earlier:
        if clock.now() >= deadline:
            return False
        clock.sleep(_FOCUS_POLL)
    return True


def _by_place(automation: Automation, field: Node) -> Any:
    """Return a selector for the field of the same class and bounds. Some WebViews never report the focus."""
    for instance in range(automation.call("count", _selector(field)) or 0):
        selector = _selector(field, instance=instance)
        if _box(automation, selector) == field.box:
            return selector
    return None


def _selector(field: Node, **more: object) -> Any:
    known = {"className": field.cls, "packageName": field.package, "resourceId": field.rid}
    return Selector(**{name: value for name, value in known.items() if value}, **more)


def _box(automation: Automation, selector: Any) -> Box | None:
    info = automation.call("objInfo", selector)
    return Box(*(info["bounds"][side] for side in Box._fields)) if info else None
