"""The steps and checks that deal in fields and records by name: `fill`, `choose`, `find` and `value`."""

import re
from collections import Counter

from executor.context import RunContext
from executor.search.located import StepFailure
from navigation.fields import choose_option, fill_field, find_field
from navigation.readback import reads_as
from navigation.records import find_record, search_for
from navigation.snapshot import Snapshot
from schemas.scenario import FillStep, FindArgs
from schemas.selector import ItemShape
from viewtree.screen.controls import Control
from viewtree.screen.forms import FieldKind, FormField, field_named
from viewtree.screen.records import opener_of, row_with
from viewtree.selectors.any_item import items_of, rows_of
from viewtree.text.phrases import plain
from viewtree.text.words import fold


def field_of(context: RunContext, name: str, seconds: float) -> FormField | None:
    """Return the field with this name, having scrolled and then waited for it."""
    return find_field(context.session, name) or context.wait_until(
        lambda now: field_named(name, now.screen), seconds, context.config.dismissDialogs
    )


def enter_value(context: RunContext, step: FillStep, field: FormField) -> None:
    """Give the field the step's value, and remember what it then holds. Raises `StepFailure`."""
    session, name, value = context.session, step.args.field, step.args.value
    is_secret = field.kind is FieldKind.PASSWORD or context.secrets.occur_in(value)
    if step.command == "choose":
        if not choose_option(session, field, value):
            wanted = f"the option “{value}”" if value else "an option to choose"
            raise StepFailure(f"The field “{name}” does not have {wanted}.", "Look at the saved screen.")
    elif not fill_field(session, field, value, is_secret):
        advice = "Check that it is editable, and that it neither limits nor changes what is typed."
        raise StepFailure(f"The field “{name}” did not take the text.", advice)
    now = field_named(name, session.snapshot.screen) or find_field(session, name)
    context.entered[plain(name)] = now.value if now else value


def value_fault(context: RunContext, name: str, expected: str | bool | None, seconds: float) -> str:
    """Return how the field's value differs from what is expected, or from what was entered. Empty if it does not."""
    wanted = context.entered.get(plain(name)) if expected is None else str(expected)
    if wanted is None:
        return f"No earlier step has filled the field “{name}”, so the assertion needs a value"
    field = field_of(context, name, seconds)
    if field is None:
        return f"There is no field “{name}”"

    def holds(now: FormField | None) -> bool:
        if now is not None and now.kind is FieldKind.TOGGLE:
            return bool(now.value) == (wanted.lower() == "true")
        return now is not None and reads_as(wanted, now.value)

    if holds(field) or context.wait_until(lambda now: holds(field_named(name, now.screen)), seconds):
        return ""
    return f"The field “{name}” holds “{field.value}”, and not “{wanted}”"


def locate_record(context: RunContext, args: FindArgs, shown: str) -> Control | None:
    """Find the record, or make sure that it is gone. Return the control that opens it, if it is to be opened."""
    session, kind = context.session, context.lost_data_kind
    if not context.snapshot.in_app:
        raise StepFailure("The app is not in front.", "Look at the saved screen.", kind="wrong_page")
    if args.search and not search_for(session, args.text):
        raise StepFailure("The page has no search box that takes text.", "Look at the saved screen.", kind="no_effect")
    row = row_with(context.snapshot.screen, args.text) if args.search else find_record(session, args.text)
    if args.absent:
        if row is not None:
            raise StepFailure(f"A record with “{shown}” is still in the list.", _STORE_ADVICE, "ASSERTION_ERROR", kind)
        return None
    row = row or context.wait_until(lambda now: row_with(now.screen, args.text), min(context.patience, session.react))
    if row is None:
        where = "found by the search" if args.search else "in the list"
        raise StepFailure(f"No record with “{shown}” is {where}.", _STORE_ADVICE, "ASSERTION_ERROR", kind)
    context.has_found_record = True
    opener = opener_of(row, session.snapshot.screen) if args.open else None
    if args.open and opener is None:
        raise StepFailure(f"Nothing in the row of “{shown}” opens it.", "Tap one of the row's controls by `row`.")
    return opener


def search_for_a_row(context: RunContext, shape: ItemShape) -> None:
    """Search for a word of a listed row. Raises `StepFailure` unless that row stays, and rows without the word go."""
    session = context.session
    rows = context.wait_until(lambda now: items_of(shape, now.screen, session.guard), context.patience)
    if not rows:
        raise StepFailure("The list has no row to search for.", "Give the app some data.", kind="gone")
    groups = Counter(row.group for row in rows)  # a link in a side bar can have a row's address too
    rows = [row for row in rows if row.group == groups.most_common(1)[0][0]]
    texts = {row.label: fold(" ".join(row.words)) for row in rows}
    label = rows[0].label
    words = re.findall(r"[^\W\d_]{2,}", label) or [label]
    word = min(words, key=lambda word: (sum(fold(word) in text for text in texts.values()), -len(word)))
    others = {other for other, text in texts.items() if fold(word) not in text}

    def is_filtered(now: Snapshot) -> bool:
        listed = {row.label for row in rows_of(shape, now.screen)}
        return row_with(now.screen, word) is not None and not (others and others <= listed)

    if not search_for(session, word):
        raise StepFailure("The page has no search box that takes text.", "Look at the saved screen.", kind="no_effect")
    if not (session.snapshot.final or context.wait_until(is_filtered, session.react)):
        session.key("enter")
    if not context.wait_until(is_filtered, context.patience):
        cause = f"A search for “{word}” did not list “{label}” without the rows that lack that word."
        raise StepFailure(cause, "Check the app's search.", "ASSERTION_ERROR", "no_effect")


_STORE_ADVICE = "Check that the app stores what it is sent."
