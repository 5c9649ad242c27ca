"""Tells a field's open list or calendar from a menu of commands or a dialog."""

from collections import Counter

from viewtree.screen.controls import Control
from viewtree.screen.forms.field import fields, is_search_box
from viewtree.screen.roles import in_toolbar
from viewtree.screen.screen import Screen

_OPTION_ROLES = ("option", "menuitemradio", "menuitemcheckbox")
_DAYS = {str(day) for day in range(1, 29)}
_MOST = 0.6
_ICON_REACH = 3  # heights of the field
_FEWEST_ROWS = 3
MAX_OPTIONS = 60


def options_offered(screen: Screen, opener: Control, before: Screen) -> tuple[str, ...] | None:
    """Return the options of the list that is open, or no options for a calendar. None if something else is in front.

    `opener` is the control of `before` that was tapped.
    """
    if screen.shape == "page":
        return None
    controls = [*screen.controls, *screen.blocked]
    if is_calendar(screen):
        return ()
    if any(control.node.submits == "post" for control in controls):
        return None
    options = [control for control in controls if control.node.stated_role in _OPTION_ROLES]
    if (opener.kind == "field" or opener.node.role == "combobox") and len(controls) > 1:
        options = options or [control for control in controls if control.kind != "field"]
    elif _is_icon_of_a_field(opener, before) or _shows_one_of(opener, controls):
        options = options or _plain_rows(screen)
    if not options or len(options) < _MOST * sum(control.kind != "field" for control in controls):
        return None
    return tuple(dict.fromkeys(option.label for option in options if option.label))[:MAX_OPTIONS]


def _is_icon_of_a_field(control: Control, screen: Screen) -> bool:
    """Return True for a picture that follows a text field closely on its line, as a clock follows a time."""
    box = control.box
    if any(node.text for node in control.node.walk()):
        return False
    boxes = (field.box for field in fields(screen) if not is_search_box(field, screen))
    return any(
        field.top <= box.center[1] < field.bottom and field.left < box.left < field.right + _ICON_REACH * field.height
        for field in boxes
    )


def _shows_one_of(opener: Control, rows: list[Control]) -> bool:
    """Return True for a button that shows the value in force, as "25 a page" does."""
    return bool(opener.label) and any(row.label == opener.label and row.box != opener.box for row in rows)


def _plain_rows(screen: Screen) -> list[Control]:
    """Return the rows of a layer that is one list, with no field, no command and no link to another page."""
    rows = options_in(screen)
    is_menu = any(row.route or row.node.stated_role == "menuitem" for row in rows)
    return [] if is_menu or fields(screen) or len(rows) < _FEWEST_ROWS else rows


def options_in(screen: Screen) -> list[Control]:
    """Return the rows of a list that a field has opened, from the top."""
    words = screen.vocabulary
    rows = [c for c in screen.controls if c.label and c.kind != "field" and not words.is_plain_answer(c.label)]
    if marked := [row for row in rows if row.node.stated_role in _OPTION_ROLES]:
        return marked
    groups = Counter(row.group for row in rows if not in_toolbar(row, screen))
    return [row for row in rows if groups and row.group == groups.most_common(1)[0][0]]


def day_to_pick(screen: Screen, wanted: str) -> Control | None:
    """Return a calendar's wanted day, or with no words one in the middle of its month. None on any other screen."""
    if not is_calendar(screen):
        return None
    days = {node.text: control for control in screen.controls for node in control.node.walk() if node.text.isdigit()}
    return days.get(wanted) if wanted else next((days[day] for day in ("15", "28") if day in days), None)


def is_calendar(screen: Screen) -> bool:
    """Return True for a layer that is mostly the days of a month."""
    days = {node.text for node in screen.nodes} & _DAYS
    return screen.shape != "page" and days == _DAYS and len(fields(screen)) <= 2
