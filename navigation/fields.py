"""Finds a form's field by its name on a live device, and gives it a value, whatever kind of field it is."""

import io
from collections.abc import Callable

from PIL import Image

from device.protocol import BrowserAnswer, Upload
from navigation.readback import reads_as
from navigation.scrolling import seek
from navigation.session import DeviceSession
from viewtree.screen.controls import Control
from viewtree.screen.forms import FieldKind, FormField, field_named
from viewtree.screen.forms.field import label_of_choice
from viewtree.screen.forms.widgets import MAX_OPTIONS, day_to_pick, options_in
from viewtree.screen.screen import Screen
from viewtree.text.marks import has_mark
from viewtree.text.words import fold

_MAX_SWIPES = 20
_OFF = ("", "false", "off", "no", "0")


def find_field(session: DeviceSession, name: str) -> FormField | None:
    """Return the field with this name, scrolled into view and clear of the keyboard. None if the page has none."""

    def look(screen: Screen) -> FormField | None:
        found = field_named(name, screen)
        is_hidden = found is not None and screen.keyboard is not None and screen.keyboard.overlaps(found.control.box)
        return None if found is None or is_hidden else found

    def look_for_whole(screen: Screen) -> FormField | None:
        found = look(screen)
        return found if found and not found.control.cut else None

    if found := look_for_whole(session.snapshot.screen):
        return found
    session.close_keyboard()
    return seek(session, look_for_whole, ("down", "up"), _MAX_SWIPES) or seek(session, look, ("down",), _MAX_SWIPES)


def fill_field(session: DeviceSession, field: FormField, value: str, secret: bool = False) -> bool:
    """Type the value, or set a switch to it, or choose the option that has it. Return False if it did not take.

    A field for a file is given a small sample.
    """
    if field.kind is FieldKind.TOGGLE:
        if field.control.checked == (fold(value) in _OFF):
            session.tap(field.control.point)
        return True
    if field.kind is FieldKind.FILE:
        return session.tap_and_answer(field.control.point, BrowserAnswer(file=_sample_file(field.node.accepts)))
    if field.kind in (FieldKind.SELECT, FieldKind.RADIO, FieldKind.PICKER):
        return choose_option(session, field, value)
    return session.type_into(field.control, value, secret)


def _sample_file(accepts: str) -> Upload:
    """Return a small picture where the field takes pictures or anything, and else a text."""
    if accepts and not any(kind in accepts.lower() for kind in ("image", "png", "*/*")):
        suffix = next((kind.strip() for kind in accepts.split(",") if kind.strip().startswith(".")), ".txt")
        return Upload(f"sample{suffix}", b"sample\n")
    picture = io.BytesIO()
    Image.new("RGB", (64, 64), "teal").save(picture, "PNG")
    return Upload("sample.png", picture.getvalue())


def choose_option(session: DeviceSession, field: FormField, wanted: str = "") -> bool:
    """Choose the option with these words, or with no words any that is not another test's record.

    Return False if there is none. A calendar is given a day in the middle of the month that it shows.
    """
    if field.kind is FieldKind.SELECT:
        option = best_option(field.options, wanted, avoid=field.value)
        if not option and len(field.options) >= MAX_OPTIONS:  # the tree lists only the ends of a long list
            option = wanted
        return bool(option) and session.type_into(field.control, option)
    if field.kind is FieldKind.RADIO:
        labels = {label_of_choice(choice, field.screen): choice for choice in field.choices}
        option = best_option(tuple(labels), wanted)
        if option and not labels[option].checked:
            session.tap(labels[option].point)
        return bool(option)
    before = session.snapshot.screen
    if field.takes_text and wanted and not field.node.read_only and field.node.stated_role:
        session.type_into(field.control, wanted)  # a web page's box that filters its list
    else:
        session.tap(field.control.point)
    return pick_in_open_list(session, before, wanted)


def pick_in_open_list(session: DeviceSession, form: Screen, wanted: str = "") -> bool:
    """Pick in the list or the calendar that has opened over `form`, and come back to the form."""

    def is_open() -> bool:
        now = session.snapshot.screen
        return session.snapshot.in_app and (now.shape, now.frame, now.title) != (form.shape, form.frame, form.title)

    if not is_open():
        return False
    option = seek(session, _picker(session, wanted), ("down",), _MAX_SWIPES if wanted else 0)
    if option:
        session.tap(option.point)
    screen = session.snapshot.screen
    confirm = next((c for c in screen.controls if screen.vocabulary["assent"].is_all_of(c.label)), None)
    if is_open() and confirm and (option or not wanted) and session.guard.decide(confirm, screen).effect != "commits":
        session.tap(confirm.point)
        option = confirm
    if is_open():
        session.back()
    return option is not None


def _picker(session: DeviceSession, wanted: str) -> Callable[[Screen], Control | None]:
    def pick(screen: Screen) -> Control | None:
        if day := day_to_pick(screen, wanted):
            return day
        safe = {c.label: c for c in options_in(screen) if session.guard.decide(c, screen).effect != "commits"}
        return safe.get(best_option(tuple(safe), wanted))

    return pick


def best_option(options: tuple[str, ...], wanted: str, avoid: str = "") -> str:
    """Return the option that is `wanted`, or else the only one that has its words. With no words, any lasting one."""
    if not wanted:
        lasting = [option for option in options if not has_mark(option) and any(map(str.isalnum, option))]
        return next((option for option in lasting if option != avoid), next(iter(lasting), ""))
    exact = [option for option in options if reads_as(wanted, option)]
    partial = [option for option in options if fold(wanted) in fold(option)]
    return exact[0] if exact else partial[0] if len(partial) == 1 else ""
