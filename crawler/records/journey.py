"""Learns one kind of record by making one: its form, its list, its editor and its search."""

from collections.abc import Callable
from dataclasses import dataclass

from crawler.records import steps
from crawler.records.drafts import Draft, Entry
from crawler.records.record_pages import RecordPages
from crawler.records.sending import NO_MARK, Answer, FormSender
from crawler.records.values import edited
from navigation.fields import find_field
from navigation.readback import reads_as
from navigation.records import search_for
from navigation.scrolling import seek
from navigation.session import DeviceSession
from schemas.scenario import MARK_VARIABLE
from viewtree.screen.forms import FieldKind
from viewtree.screen.records import row_with, shows_words

_MAX_SENDS = 8
_MAX_SWIPES = 15
Steps = list[steps.Step]


@dataclass
class Lessons:
    """The steps that have worked on a record that exists."""

    check: Steps
    edit: Steps
    check_edit: Steps


def send_until_stored(sender: FormSender, draft: Draft, open_form: Callable[[], bool]) -> Answer:
    """Send the form afresh, each time with other values where the app has complained. Return its last answer."""
    answer = Answer("not sent", said="its page could not be reached")
    for _ in range(_MAX_SENDS):
        if not open_form():
            break
        answer = sender.fill_and_send(draft)
        if answer.said == NO_MARK and not draft.refers_to_ours:
            draft.refers_to_ours = True
        elif answer.outcome != "refused" or not draft.revise(answer.errors):
            break
    return answer


def refusal_steps(draft: Draft, create: Steps) -> Steps:
    """Return the steps that leave a required field empty, and see the form refused. Empty if none is known."""
    filled = {step["args"].get("field") for step in create}
    required = [e for e in draft.entries.values() if e.required and not e.initial and e.name in filled]
    # With the name filled in, the mark can show that nothing was stored.
    omitted = next((entry for entry in required if entry is not draft.naming), next(iter(required), None))
    if omitted is None or sum(step["command"] == "tap" for step in create) > 1:
        return []
    kept = [step for step in create if step["args"].get("field") != omitted.name]
    return [*kept[:-1], kept[-1] | {"expect": "noCrash"}, steps.check_value(omitted.name, "")]


def _to_change(entries: list[Entry]) -> Entry | None:
    """Return the entry that an edit is to change: the first marked text, or else a choice that may be any."""
    choices = [entry for entry in entries if entry.command == "choose" and not entry.value]
    return next(iter([entry for entry in entries if entry.is_marked] or choices), None)


def learn_from_record(session: DeviceSession, pages: RecordPages, sender: FormSender, draft: Draft) -> Lessons:
    """Read the record's values back from its editor, or else from its page, and then change one."""
    entries = [entry for entry in draft.entries.values() if not entry.left_empty and entry.held]
    way = pages.to_editor()
    if way is None:
        opened = pages.open()
        return Lessons([*opened.steps, *_text_checks(session, entries)] if opened else [steps.find()], [], [])
    checks = {entry.name: check for entry in entries if (check := _value_check(session, entry))}
    lessons = Lessons([*way.steps, *checks.values()], [], [])
    if changeable := _to_change([entry for entry in entries if entry.name in checks]):
        _learn_edit(session, pages, sender, draft, changeable, lessons)
    # What the editor does not hold, such as a first comment, may be on the record's page.
    if others := [entry for entry in entries if entry.is_marked and entry.name not in checks]:
        opened = pages.open() if way.steps[0] == steps.find(open=True) else None
        lessons.check[1:1] = _text_checks(session, others) if opened else []
    return lessons


def _learn_edit(
    session: DeviceSession, pages: RecordPages, sender: FormSender, draft: Draft, entry: Entry, lessons: Lessons
) -> None:
    answer = sender.change_and_send(draft, entry, edited(entry.value) if entry.is_marked else "")
    way = pages.to_editor() if answer.outcome in ("stored", "refused") and answer.steps[1:] else None
    box = find_field(session, entry.name) if way else None
    if way and box and answer.held != entry.held and reads_as(answer.held, box.value):
        lessons.edit, lessons.check_edit = answer.steps, [*way.steps, steps.check_value(entry.name)]
        entry.held = box.value


def _value_check(session: DeviceSession, entry: Entry) -> steps.Step | None:
    """Return the check of what the editor holds. A typed value that the app formats is written as it is formatted."""
    box = find_field(session, entry.name)
    if box is None or not box.value or box.kind is FieldKind.FILE:
        return None
    if reads_as(entry.held, box.value):
        return steps.check_value(entry.name)
    is_formatted = (
        entry.command == "fill" and "{{" not in entry.value.replace(MARK_VARIABLE, "") and box.value != entry.initial
    )
    return steps.check_value(entry.name, box.value) if is_formatted else None


def _text_checks(session: DeviceSession, entries: list[Entry]) -> Steps:
    def is_shown(text: str) -> bool:
        return bool(seek(session, lambda screen: shows_words(screen, text) or None, ("down", "up"), _MAX_SWIPES))

    return [steps.check_text(entry.held) for entry in entries if entry.is_marked and is_shown(entry.held)]


def search_steps(session: DeviceSession, mark: str) -> Steps:
    """Search the list in front for the record, and return the step that does so. Empty if that does not find it."""
    works = search_for(session, mark) and row_with(session.snapshot.screen, mark) is not None
    return [steps.find(search=True)] if works else []
