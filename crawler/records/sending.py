"""Fills the form in front from top to bottom, sends it, and reads the app's answer."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from crawler.records import steps
from crawler.records.candidates import main_form
from crawler.records.drafts import Draft, Entry
from crawler.records.reading import errors_of, holds_mark
from crawler.records.steps import Step
from navigation.fields import choose_option, fill_field, find_field, pick_in_open_list
from navigation.scrolling import seek
from navigation.session import DeviceSession
from schemas.scenario import MARK_VARIABLE, UNIQUE, UNIQUE_NUMBER, VARIABLE
from viewtree.safety.policy import Decision
from viewtree.safety.reading import deed_in
from viewtree.screen.controls import Control
from viewtree.screen.forms import FieldKind, Form, FormField, field_named
from viewtree.screen.screen import Screen
from viewtree.text.marks import has_mark, number_of
from viewtree.text.words import has_letters

Decide = Callable[[Control, Screen], Decision]

NO_MARK = "it has no field that takes a mark, by which the record could be known"
_MAX_SWIPES = 20
_MAX_PARTS = 5  # of a form of several steps
_MAX_VALUES_IN_A_ROW = 4


@dataclass
class Answer:
    """What came of sending a form."""

    outcome: Literal["stored", "refused", "not sent", "crashed"]
    steps: list[Step] = field(default_factory=list)
    errors: dict[str, str] = field(default_factory=dict)  # by the field's name
    said: str = ""  # the app's words, or why the form was not sent
    held: str = ""  # what the one field that was changed then held
    needs: list[str] = field(default_factory=list)  # the marks of our other records that were chosen


class FormSender:
    """Sends forms with one record's mark. `before_sending` is given that mark before any write is let through."""

    def __init__(
        self,
        session: DeviceSession,
        decide: Decide,
        mark: str,
        inputs: Mapping[str, str],
        others: Collection[str] = (),
        before_sending: Callable[[str], None] = lambda _: None,
    ) -> None:
        """`inputs` has the user's values by their labels, and `others` the marks of our records that exist now."""
        self._session, self._decide, self._mark, self._others = session, decide, mark, others
        self._values = {**inputs, UNIQUE: mark, UNIQUE_NUMBER: number_of(mark)}
        self._before_sending = before_sending
        self._lines: set[str] = set()  # that the form has shown so far
        self._declared: str | None = None

    def real(self, written: str) -> str:
        return VARIABLE.sub(lambda found: found["braces"] or self._values.get(found["name"], ""), written)

    def fill_and_send(self, draft: Draft, only_name: bool = False) -> Answer:
        """Fill each field as the draft says, and send the form. With `only_name`, fill only the record's name."""
        answer = Answer("not sent")
        for _ in range(_MAX_PARTS):
            self._declared = None
            if why := self._fill_all(draft, answer, only_name):
                return Answer("not sent", said=why)
            is_last = self._send(draft, answer)
            if is_last or answer.outcome != "stored" or not self._has_unknown_fields():
                break
        return answer

    def change_and_send(self, draft: Draft, entry: Entry, value: str) -> Answer:
        """Change one field of a record's editor, and send it."""
        answer, box = Answer("not sent"), find_field(self._session, entry.name)
        self._lines = {line for line, _ in self._session.snapshot.screen.texts}
        enter = choose_option if entry.command == "choose" else fill_field
        if box and enter(self._session, box, self.real(value)):
            now = field_named(entry.name, self._session.snapshot.screen)
            answer.held = now.value if now else self.real(value)
            self._declared = box.node.form
            answer.steps.append(steps.enter(entry.command, entry.name, value))
            self._send(draft, answer)
        return answer

    def _form(self, screen: Screen) -> Form | None:
        form = main_form(screen)
        self._lines.update(line for line, _ in screen.texts)
        if form and self._declared is None:
            self._declared = form.declared
        return form if form and form.declared == self._declared else None

    def _fill_all(self, draft: Draft, answer: Answer, only_name: bool) -> str:
        """Return why the form must not be sent, or nothing."""
        met: set[str] = set()

        def next_field(screen: Screen) -> tuple[FormField, Entry] | None:
            form = self._form(screen)
            declares = bool(form and any(box.node.required for box in form.fields))
            boxes = (box for box in (form.fields if form else ()) if not box.searches and not box.control.cut)
            pairs = ((box, draft.entry_for(box, declares)) for box in boxes)
            return next(((box, entry) for box, entry in pairs if entry and entry.name not in met), None)

        while found := seek(self._session, next_field, ("down",), _MAX_SWIPES):
            box, entry = found
            met.add(entry.name)
            if box.kind is FieldKind.PASSWORD:
                return "it takes a password"
            if not entry.left_empty and (not only_name or entry is draft.naming):
                self._fill_one(box, entry, answer, draft.refers_to_ours)
                self._session.close_keyboard()
        if draft.naming is None and answer.needs:
            self._mark = answer.needs[0]
        return "" if draft.naming or answer.needs else NO_MARK

    def _fill_one(self, box: FormField, entry: Entry, answer: Answer, prefers_ours: bool) -> None:
        decision = self._decide(box.control, box.screen)
        if decision.gap == "avoided" or decision.never or decision.effect == "commits":
            entry.left_empty = True
            return
        took = (
            self._choose(entry, answer, prefers_ours) if entry.command == "choose" else self._type(box, entry, answer)
        )
        now = field_named(entry.name, self._session.snapshot.screen)
        entry.held = now.value if now else self.real(entry.value)
        if took:
            answer.steps.append(steps.enter(entry.command, entry.name, entry.value))

    def _type(self, box: FormField, entry: Entry, answer: Answer) -> bool:
        """A field may refuse a value as it is typed, or turn out to open a list or a calendar."""
        session, form = self._session, box.screen
        for _ in range(_MAX_VALUES_IN_A_ROW):
            took = fill_field(session, box, self.real(entry.value))
            if session.snapshot.screen.shape != form.shape and field_named(entry.name, session.snapshot.screen) is None:
                if session.snapshot.final and took:  # a web page's suggestions
                    session.back()
                    return True
                entry.command, entry.values = "choose", [""]
                return pick_in_open_list(session, form)
            again = field_named(entry.name, session.snapshot.screen)
            if took or again is None or not entry.take_next():
                return took
            box = again
        return False

    def _choose(self, entry: Entry, answer: Answer, prefers_ours: bool) -> bool:
        """Choose any lasting option. Where there is none, choose a record of ours, which a journey must then make."""
        choices = [*self._others, ""] if prefers_ours else ["", *self._others]
        for wanted in choices if entry.value in ("", MARK_VARIABLE) else [self.real(entry.value)]:
            now = find_field(self._session, entry.name)
            if now and choose_option(self._session, now, wanted):
                if has_mark(wanted):
                    entry.values = [MARK_VARIABLE]
                    answer.needs.append(wanted)
                return True
        return False

    def _send(self, draft: Draft, answer: Answer) -> bool:
        """Tap the form's button, and note the outcome. Return False if it was only the way to a next step."""
        session = self._session
        session.close_keyboard()
        button = seek(session, self._button, ("down", "up"), _MAX_SWIPES)
        before = session.snapshot
        if button is None or (why := self._refusal(button, before.screen)):
            answer.outcome, answer.said = "not sent", why if button else "no button was found that sends it"
            return True
        if button.blocked:
            answer.outcome, answer.said = "refused", f"“{button.label}” stayed disabled"
            return True
        place = session.foreground().activity
        answer.steps.append(steps.tap(button, before.screen, self._mark, writes=True))
        session.take_toast()
        self._before_sending(self._mark)
        session.without_writes(lambda: self._tap_and_wait(button), unless=True)
        self._read_answer(draft, answer, before.screen, place)
        return not before.screen.vocabulary["next"].is_all_of(button.label)

    def _tap_and_wait(self, button: Control) -> None:
        if not self._session.tap(button.point).changed and not self._session.snapshot.final:
            self._session.await_change(self._session.waits.settle)  # the answer comes from a server

    def _button(self, screen: Screen) -> Control | None:
        """Return the form's own button, once it is in view."""
        self._lines.update(line for line, _ in screen.texts)
        words, form = screen.vocabulary, main_form(screen)
        buttons = _whole_buttons(screen)
        if self._declared and (declared := _declared_button(buttons, self._declared, screen)):
            return declared
        named = (c for c in reversed(buttons) if any(words[kind].begins(c.label) for kind in ("storing", "next")))
        sure = form.button if form and form.button and form.is_sure_of(form.button) else None
        last_resort = form.button if form and not screen.scrollers("down") else None
        adding = (c for c in reversed(buttons) if words["adding"].begins(c.label) and c.node.role == "button")
        return (
            next(named, None)
            or sure
            or (next(adding, None) if screen.shape != "page" else None)
            or last_resort
            or _lone_button(buttons, screen)
        )

    def _refusal(self, button: Control, screen: Screen) -> str:
        """Return why the button must not be tapped: it may pay, reach people or delete, or a rule names it."""
        decision, words = self._decide(button, screen), screen.vocabulary
        is_avoided = decision.gap in ("avoided", "excluded")
        if words["storing"].is_all_of(deed_in(button.label, words)):  # under a form for a record, Submit only stores
            decision = self._decide(replace(button, label="Save", words=("Save",)), screen)
        if is_avoided or decision.never or decision.destroys:
            return f"“{button.label}” was not tapped, since {decision.why}"
        return ""

    def _read_answer(self, draft: Draft, answer: Answer, form: Screen, place: str) -> None:
        session = self._session
        screen = session.snapshot.screen
        if crashes := session.take_crashes(not session.snapshot.in_app):
            answer.said = crashes[0].summary
        if not session.snapshot.in_app:
            answer.outcome = "crashed"
            return
        stayed = (screen.title, screen.shape, session.foreground().activity) == (form.title, form.shape, place)
        has_fields = any(field_named(name, screen) for name in draft.entries)
        if not (stayed and (has_fields or screen.scrollers("down"))):
            answer.outcome = "stored"
            return
        said = [session.take_toast(), *self._gather_errors(draft, answer)]
        is_kept = seek(session, lambda now: holds_mark(now, self._mark) or None, ("up",), _MAX_SWIPES)
        answer.outcome = "refused" if is_kept or answer.errors else "stored"
        answer.said = next(iter(answer.errors.values()), "") or next(filter(None, said), answer.said)

    def _gather_errors(self, draft: Draft, answer: Answer) -> list[str]:
        """Go over the whole form, and note each field's complaint. Return all the lines that are new."""
        new: dict[str, None] = {}

        def look(screen: Screen) -> None:
            named = {box: name for name in draft.entries if (box := field_named(name, screen))}
            for box, error in errors_of(list(named), screen, self._lines).items():
                answer.errors.setdefault(named[box], error)
            new.update((line, None) for line, _ in screen.texts if line not in self._lines and has_letters(line))

        seek(self._session, look, ("up", "down"), _MAX_SWIPES)
        for line in new:  # a complaint at the head of the page can name a field that is out of view
            answer.errors |= {
                name: line
                for name in draft.entries
                if name.lower() in line.lower().split() and name not in answer.errors
            }
        return list(new)

    def _has_unknown_fields(self) -> bool:
        screen = self._session.snapshot.screen
        return main_form(screen) is not None and not holds_mark(screen, self._mark)


def _may_store(label: str, screen: Screen) -> bool:
    words = screen.vocabulary
    deed = deed_in(label, words)
    return bool(label) and (not deed or words["storing"].is_all_of(deed)) and not words["refusal"].is_all_of(label)


def _whole_buttons(screen: Screen) -> list[Control]:
    """Return the buttons that are wholly in view, disabled ones too. A link is none."""
    return [c for c in (*screen.controls, *screen.blocked) if c.kind == "button" and not c.route and not c.cut]


def _declared_button(buttons: list[Control], form: str, screen: Screen) -> Control | None:
    """Return the first button that a web page declares to send this form, and that may store it."""
    own = (button for button in buttons if button.node.form == form and button.node.submits)
    return next((button for button in own if _may_store(button.label, screen)), None)


def _lone_button(buttons: list[Control], screen: Screen) -> Control | None:
    """Return the one wide button at the foot of a form, whatever its words, for the guard to judge."""
    wide = [c for c in buttons if c.node.role == "button" and c.label and c.box.width * 2 > screen.frame.width]
    return wide[0] if len(wide) == 1 else None
