"""Groups a screen's fields into forms, and says what each form is for."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache

from viewtree.screen.controls import Control
from viewtree.screen.forms.buttons import is_declared, names_sending, rank_buttons
from viewtree.screen.forms.field import FieldKind, FormField, read_fields
from viewtree.screen.forms.signing_in import button_that_signs_in
from viewtree.screen.screen import Screen
from viewtree.text.phrases import plain

SIDE_LANDMARKS = ("banner", "navigation", "complementary", "contentinfo")
_CONTROLS_OF_A_PAGE = 8  # beside a form; a page that is only for signing in has fewer


_SIDE = 0.3  # of the page's width


class Purpose(StrEnum):
    SIGN_IN = "sign in"
    ACCOUNT = "account"  # it takes a password for anything else: to register, or to change one
    SEARCH = "search"
    CREATE = "create"  # its text fields are empty
    EDIT = "edit"  # they hold values


@dataclass(frozen=True, eq=False)
class Form:
    """The part of one form that a screen shows. Another part may need scrolling to, its button too."""

    fields: tuple[FormField, ...]
    screen: Screen

    @property
    def declared(self) -> str:
        """Equal for the parts of one form that a web page declares. Empty for any other."""
        return self.fields[0].node.form

    @cached_property
    def buttons(self) -> tuple[Control, ...]:
        """All that may send it, the likeliest first. One may be disabled until the fields are filled."""
        ranked = self._ranked
        own = self._sign_in_button
        return (own, *(button for button in ranked if button is not own)) if own else ranked

    @property
    def button(self) -> Control | None:
        return next(iter(self.buttons), None)

    def is_sure_of(self, button: Control) -> bool:
        """Return True if more than its place shows that the button sends this form: the page, or its words."""
        return is_declared(button, self.fields) or names_sending(button, self.screen)

    @cached_property
    def purpose(self) -> Purpose:
        boxes = [field for field in self.fields if field.takes_text and field.kind is not FieldKind.SELECT]
        if self._sign_in_button:
            return Purpose.SIGN_IN
        if any(field.kind is FieldKind.PASSWORD for field in boxes):
            return Purpose.ACCOUNT
        if boxes and all(field.searches for field in boxes):
            return Purpose.SEARCH
        first = next((field for field in boxes if not field.searches), None)
        return Purpose.EDIT if first and first.value else Purpose.CREATE

    @cached_property
    def is_aside(self) -> bool:
        """True for a form in a header or a side bar, beside a page that is about something else."""
        if self.screen.shape != "page":
            return False
        if self.fields[0].node.landmark in SIDE_LANDMARKS:
            return True
        if not self.declared:
            return False
        right = max(field.control.box.right for field in self.fields)
        left = min(field.control.box.left for field in self.fields)
        others = [c for c in self.screen.controls if c.node.form != self.declared]
        frame = self.screen.frame
        is_off_centre = right < frame.at(_SIDE, 0)[0] or left > frame.at(1 - _SIDE, 0)[0]
        beside = [c for c in others if c.box.left >= right or c.box.right <= left]
        return is_off_centre and len(beside) >= _CONTROLS_OF_A_PAGE

    @cached_property
    def _ranked(self) -> tuple[Control, ...]:
        return rank_buttons(self.fields, self.screen)

    @cached_property
    def _sign_in_button(self) -> Control | None:
        return button_that_signs_in(self.fields, self._ranked, self.screen)


@lru_cache(maxsize=256)
def forms_of(screen: Screen) -> tuple[Form, ...]:
    """Return the forms on show. Where the page declares none, each search box is one, and the other fields are one.

    Switches and radio buttons alone make no form, unless the page declares it: they are settings.
    """
    groups: dict[object, list[FormField]] = {}
    for field in read_fields(screen):
        stands_alone = field.searches and not field.node.password
        groups.setdefault(field.node.form or (field if stands_alone else ""), []).append(field)
    marks = (FieldKind.TOGGLE, FieldKind.RADIO)
    return tuple(
        Form(tuple(group), screen)
        for group in groups.values()
        if group[0].node.form or any(field.kind not in marks for field in group)
    )


def form_of(control: Control, screen: Screen) -> Form | None:
    """Return the form that the control is a field of."""
    return next((form for form in forms_of(screen) if any(f.control is control for f in form.fields)), None)


def field_of(control: Control, screen: Screen) -> FormField:
    """Return the control as a field, whether or not it is part of a form."""
    found = (field for form in forms_of(screen) for field in form.fields if field.control is control)
    return next(found, None) or FormField(control, screen)


def field_named(name: str, screen: Screen) -> FormField | None:
    """Return the field that has this label, hint, name or id. One of the page's own form goes before a side bar's."""
    forms = sorted(forms_of(screen), key=lambda form: (form.purpose is Purpose.SEARCH, form.is_aside))
    found = [field for form in forms for field in form.fields] or read_fields(screen)
    wanted = plain(name) or name
    named = [field for field in found if wanted in (plain(other) or other for other in field.names)]
    return min(named, key=lambda field: plain(field.name) != wanted, default=None)


def sign_in_form(screen: Screen) -> Form | None:
    """Return the form that signs in, wherever on the page it is."""
    return next((form for form in forms_of(screen) if form.purpose is Purpose.SIGN_IN), None)


def sign_in_button(screen: Screen) -> Control | None:
    form = sign_in_form(screen)
    return form.button if form else None


def is_sign_in(screen: Screen) -> bool:
    """Return True for a page or a dialog that is there for signing in. One with such a form in its side bar is not."""
    form = sign_in_form(screen)
    return form is not None and (not form.is_aside or bool(screen.vocabulary["sign_in"].find(screen.title)))
