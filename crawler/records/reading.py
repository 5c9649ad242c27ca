"""Reads a screen for a journey: what a form's refusal says, and which control edits, deletes or confirms."""

from collections.abc import Collection, Sequence

from viewtree.safety.structure import Structure
from viewtree.screen.controls import Control
from viewtree.screen.forms import FormField, Purpose, forms_of
from viewtree.screen.records import is_in_row_of
from viewtree.screen.screen import Screen
from viewtree.text.phrases import plain
from viewtree.text.words import fold, has_letters, id_words

_MAX_MENUS = 4
_MENU_NAMES = ("more", "menu", "overflow", "actions", "options", "dropdown")


def errors_of(fields: Sequence[FormField], screen: Screen, before: Collection[str]) -> dict[FormField, str]:
    """Return the app's complaint about each field. `before` has the lines that the form showed until it was sent."""
    errors = {field: field.error or "it is marked as invalid" for field in fields if field.error or field.node.invalid}
    for line, node in screen.texts:
        if line in before or not has_letters(line):
            continue
        named = [field for field in fields if any(_names(line, name) for name in field.names)]
        gaps = {field: _gap(field, node.box.top, node.box.bottom) for field in fields}
        near = [field for field in fields if gaps[field] < field.control.box.height and not field.error]
        for field in named or sorted(near, key=gaps.__getitem__)[: not any(f.error == line for f in fields)]:
            errors.setdefault(field, line)
    return errors


def _names(line: str, name: str) -> bool:
    words = plain(name)
    return len(words) > 1 and (f" {words} " in f" {plain(line)} " if words.isascii() else words in plain(line))


def _gap(field: FormField, top: int, bottom: int) -> float:
    """Return how far a line is from a field. One below it is the nearer, as that is where most apps complain."""
    box = field.control.box
    return max(top - box.bottom, 0) if top >= box.top else 2 * max(box.top - bottom, 0) + 1


def holds_mark(screen: Screen, mark: str) -> bool:
    """Return True if a field of a form that is no search has the mark."""
    forms = (form for form in forms_of(screen) if form.purpose is not Purpose.SEARCH)
    return any(mark in fold(field.value) for form in forms for field in form.fields if not field.searches)


class RecordControls:
    """The controls of a screen that act on one record, and on no other.

    With `in_row`, the screen is a list and only the record's row counts. `shared` has the labels that the list's page
    shows outside that row, which are the app's and not the record's.
    """

    def __init__(self, screen: Screen, mark: str, in_row: bool, shared: Collection[str]) -> None:
        self._screen, self._words = screen, screen.vocabulary
        buttons = [c for c in screen.controls if c.kind == "button" and not c.cut and not screen.is_backdrop(c)]
        if in_row:
            self._own = self._near = [control for control in buttons if is_in_row_of(control, mark, screen)]
        else:
            repeated = {c.label for c in buttons if c.label and sum(c.label == other.label for other in buttons) > 2}
            foreign = (*repeated, *(shared if screen.shape == "page" else ()))
            self._own = [control for control in buttons if not control.label or control.label not in foreign]
            # The list's page may have a menu of the same name as the record's own.
            in_main = (c for c in buttons if c.node.landmark == "main" and c.label not in repeated)
            self._near = list(dict.fromkeys([*self._own, *in_main]))

    def named(self, deed: str) -> Control | None:
        """Return the control that the list of words `deed` names, with the fewest other words."""
        fitting = [control for control in self._own if self._is_named(control, deed)]
        return min(fitting, key=lambda control: (not control.label, len(control.label)), default=None)

    def menus(self) -> list[Control]:
        """Return the controls that may open a menu of the record's commands."""
        structure = Structure(self._screen)

        def is_menu(control: Control) -> bool:
            names = f"{fold(control.label)} {id_words(control.node.short_id)} {id_words(control.node.test_id)}".split()
            is_dots = control.label in ("…", "...", "⋮", "⋯") or any(name in _MENU_NAMES for name in names)
            return is_dots or structure.is_overflow_button(control) or (control.node.has_popup and not control.route)

        own = (c for c in self._near if c.node.landmark not in ("banner", "contentinfo") and c.node.role != "combobox")
        return list(filter(is_menu, own))[:_MAX_MENUS]

    def sub_pages(self, mark: str) -> list[Control]:
        """Return the links to the record's own pages of settings, where some apps keep its name and its deletion."""
        own = (control for control in self._own if mark in fold(control.node.href))
        return [control for control in own if self._words["not_records"].find(control.label)][-1:]

    def _is_named(self, control: Control, deed: str) -> bool:
        name = control.label if has_letters(control.label) else id_words(control.node.short_id or control.node.test_id)
        is_other = self._words["bulk"].find(name) or self._words["not_records"].find(name)
        return bool(self._words[deed].find(name)) and not is_other and len(name.split()) <= 6


def confirmation(screen: Screen) -> Control | None:
    """Return the button that agrees to a question about deleting the record. None if nothing asks."""
    if screen.shape == "page" and not _asks_to_delete(screen):
        return None
    words = screen.vocabulary
    buttons = [c for c in (*screen.controls, *screen.blocked) if c.kind == "button" and not c.route and c.label]
    agreeing = [c for c in buttons if words["deleting"].find(c.label) or words["assent"].begins(c.label)]
    agreeing = [c for c in agreeing if not words["bulk"].find(c.label) and not words["negation"].begins(c.label)]
    return min(agreeing, key=lambda control: control.node.submits != "post", default=None)


def _asks_to_delete(screen: Screen) -> bool:
    lines = (line for line, _ in screen.texts if "?" in line or "？" in line)
    return bool(screen.vocabulary["deleting"].find(screen.title)) or any(map(screen.vocabulary["deleting"].find, lines))
