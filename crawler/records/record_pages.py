"""Goes from a list to one of our records, and on to its editor or through its deletion."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from crawler.records import steps
from crawler.records.candidates import main_form
from crawler.records.reading import RecordControls, confirmation, holds_mark
from crawler.records.sending import Decide
from crawler.records.steps import Step
from device.protocol import BrowserAnswer
from navigation.fields import fill_field
from navigation.records import find_record
from navigation.scrolling import seek
from navigation.session import DeviceSession
from viewtree.screen.controls import Control
from viewtree.screen.records import is_in_row_of, opener_of, shows_words
from viewtree.screen.screen import Screen

_MAX_SWIPES = 15


@dataclass
class RecordWay:
    """The steps from the list to the screen in front, and whether that is still the list."""

    steps: list[Step]
    in_row: bool


class RecordPages:
    """Acts only on what shows the mark. `open_list` brings the record's list to the front from a new launch."""

    def __init__(self, session: DeviceSession, decide: Decide, mark: str, open_list: Callable[[], bool]) -> None:
        self._session, self._decide, self._mark, self._open_list = session, decide, mark, open_list
        self._shared: set[str] = set()

    def is_listed(self, may_search: bool = True) -> bool:
        return self._open_list() and find_record(self._session, self._mark, may_search) is not None

    def open(self, stays_in_list: bool = False) -> RecordWay | None:
        """Find the record, and open it unless `stays_in_list`. Return None if that cannot be done."""
        session = self._session
        row = find_record(session, self._mark) if self._open_list() else None
        before = session.snapshot.screen
        if row is None:
            return None
        self._shared = {c.label for c in before.controls if not is_in_row_of(c, self._mark, before)}
        if stays_in_list:
            return RecordWay([steps.find()], in_row=True)
        opener, place = opener_of(row, before), session.foreground().activity
        if opener is None or not self._opens(opener, before):
            return None
        after = session.tap(opener.point).screen
        has_left = (after.title, after.shape, session.foreground().activity) != (before.title, before.shape, place)
        is_its_page = session.snapshot.in_app and has_left and shows_words(after, self._mark)
        return RecordWay([steps.find(open=True)], in_row=False) if is_its_page else None

    def to_editor(self) -> RecordWay | None:
        """Open the form that holds the record's values."""
        for way, control in self._controls_that("editing", looks_in_editor=False):
            if control is None or (self._follow(way, control) and self._is_editor()):
                return way
        return None

    def delete(self, name: str) -> list[steps.Step]:
        """Delete the record through whatever the app asks, and return the steps. `name` is its full name."""
        for way, control in self._controls_that("deleting", looks_in_editor=True):
            if control and self._may_delete(control):
                self._tap_deleting(way, control)
                self._confirm(way, name)
                return way.steps
        return []

    def _controls_that(self, deed: str, looks_in_editor: bool) -> Iterator[tuple[RecordWay, Control | None]]:
        """Yield each control in front that does this, from the record's page and then from its row.

        A way comes with no control where the editor is sought and is in front already.
        """
        for stays_in_list in (False, True):
            start = partial(self.open, stays_in_list)
            if (way := start()) is None:
                continue
            if deed == "editing" and not way.in_row and self._is_editor():
                yield way, None
            openers = len(self._openers(way, looks_in_editor))
            if control := self._seek(deed, way):
                yield way, control
            for place in range(openers):
                way = start()
                later = self._openers(way, looks_in_editor)[place:] if way else []
                if way and later and self._follow(way, later[0]):
                    if deed == "editing" and self._is_editor():
                        yield way, None
                    if control := self._seek(deed, way):
                        yield way, control

    def _controls(self, way: RecordWay, screen: Screen) -> RecordControls:
        return RecordControls(screen, self._mark, way.in_row and screen.shape == "page", self._shared)

    def _openers(self, way: RecordWay, with_editor: bool) -> list[Control]:
        """Return the controls behind which a command may be: menus, the record's settings, and its editor."""
        screen = self._session.snapshot.screen
        controls = self._controls(way, screen)
        editor = controls.named("editing") if with_editor else None
        found = [*controls.menus(), *controls.sub_pages(self._mark), *([editor] if editor else [])]
        return [control for control in dict.fromkeys(found) if self._opens(control, screen)]

    def _seek(self, deed: str, way: RecordWay) -> Control | None:
        def look(screen: Screen) -> Control | None:
            return self._controls(way, screen).named(deed)

        return seek(self._session, look, () if way.in_row else ("down",), _MAX_SWIPES)

    def _follow(self, way: RecordWay, control: Control) -> bool:
        """Tap what opens something of the record's. Return False if it led away from the record."""
        session, before = self._session, self._session.snapshot.screen
        if not self._opens(control, before):
            return False
        way.steps.append(steps.tap(control, before, self._mark, in_row=way.in_row and before.shape == "page"))
        stopped = session.without_writes(lambda: session.tap(control.point))
        after = session.snapshot.screen
        way.in_row = way.in_row and after.shape == "page" and after.title == before.title
        return not stopped and session.snapshot.in_app and (after.shape != "page" or shows_words(after, self._mark))

    def _opens(self, control: Control, screen: Screen) -> bool:
        decision = self._decide(control, screen)
        return decision.effect != "commits" and decision.gap not in ("avoided", "excluded") and not decision.never

    def _is_editor(self) -> bool:
        return holds_mark(self._session.snapshot.screen, self._mark)

    def _may_delete(self, control: Control) -> bool:
        decision = self._decide(control, self._session.snapshot.screen)
        return decision.gap not in ("avoided", "excluded") and (decision.destroys or not decision.never)

    def _tap_deleting(self, way: RecordWay, control: Control) -> None:
        session, screen, asked = self._session, self._session.snapshot.screen, list[bool]()
        session.without_writes(
            lambda: asked.append(session.tap_and_answer(control.point, BrowserAnswer())), unless=True
        )
        answer = {"dialog": "accept"} if asked[0] else {}
        in_row = way.in_row and screen.shape == "page"
        way.steps.append(steps.tap(control, screen, self._mark, writes=True, in_row=in_row, **answer))
        way.in_row = False

    def _confirm(self, way: RecordWay, name: str) -> None:
        """Answer the app's question. Some have the record's name typed first."""
        session = self._session
        if confirmation(session.snapshot.screen) is None:
            return
        form = main_form(session.snapshot.screen) if session.snapshot.screen.shape != "page" else None
        box = next((box for box in form.fields if box.takes_text and not box.value), None) if form else None
        if box and fill_field(session, box, name):
            way.steps.append(steps.enter("fill", box.name, steps.as_written(name)))
            session.close_keyboard()
        button = confirmation(session.snapshot.screen)
        if button and not button.blocked and self._decide(button, session.snapshot.screen).gap != "avoided":
            self._tap_deleting(way, button)
