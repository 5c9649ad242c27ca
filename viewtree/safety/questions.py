"""What a control agrees to: the question of a dialog, the warning on a page, or the terms of use."""

from dataclasses import replace

from viewtree.data.wording import is_prose
from viewtree.safety.labels import LabelReader
from viewtree.safety.policy import NO_VOCABULARY, Evidence, Place
from viewtree.safety.reading import Reader
from viewtree.safety.structure import Structure
from viewtree.safety.verbs import NOTHING, Kind, Meaning, worst
from viewtree.safety.wording import has_price
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.text.phrases import plain
from viewtree.text.words import as_read, fold

_MAX_QUESTION = 8  # lines or answers; a sheet with more is content or a menu


class Questions:
    """Judges OK, Continue and other answers by the lines of the screen that they answer."""

    def __init__(self, screen: Screen, structure: Structure, reader: Reader, labels: LabelReader) -> None:
        self._screen, self._structure, self._reader, self._labels = screen, structure, reader, labels

    def agreed_to(self, control: Control, place: Place) -> tuple[Meaning, str] | None:
        """Return the most harmful line that the control agrees to. In a dialog, all but a refusal may agree."""
        reader, screen, label = self._reader, self._screen, control.label
        dialog = screen.shape == "dialog"
        if len(screen.controls) == 1 and reader.says("acknowledgement", label):
            return None
        if self._labels.backs_out(control):  # "Cancel this order?" makes a plain Cancel the deed
            asked = reader.read(screen.title) if dialog and fold(screen.title) != fold(label) else NOTHING
            return (asked, screen.title) if asked.commits and label and fold(label) in asked.words else None
        agrees = not is_prose(label) and (reader.says("assent", label, "first") or reader.says("consent", label))
        short = max(len(screen.texts), len(screen.controls)) <= _MAX_QUESTION
        if not (agrees or (dialog and (short or control.node.role == "button"))):
            return None
        return self._worst_line(control, place, agrees)

    def _worst_line(self, control: Control, place: Place, agrees: bool) -> tuple[Meaning, str] | None:
        """Return the most harmful of the screen's lines, or of the words that opened the dialog, with its meaning."""
        reader, screen = self._reader, self._screen
        dialog = screen.shape == "dialog"
        heading = "" if self._structure.is_way_in(control) else screen.title
        found = []
        for line, _ in screen.texts:
            asks = dialog or line == heading or as_read(line).endswith("?")
            found.append((Meaning(Kind.PAY) if agrees and has_price(line) else reader.read_question(line, asks), line))
        if dialog and agrees and (opener := reader.read(place.opened_by)).commits:
            found.append((opener, place.opened_by))
        deed = worst(meaning for meaning, _ in found)
        return next((pair for pair in found if pair[0] is deed), None)

    def announced_for(self, control: Control, said: Meaning) -> tuple[Meaning, str] | None:
        """Return the deed and the line in which the page says what a button does, using the button's first word.

        "We will text you a link" shows that the button "Text link" is a command, though its words may be a name.
        """
        label = plain(control.label)
        if said.kind not in (Kind.NONE, Kind.NOUN) or not label or not self._structure.is_text_button(control):
            return None
        for line, _ in self._screen.texts:
            uses_word = label.split()[0] in plain(line).split() and label not in plain(line)
            if uses_word and (deed := self._reader.read_question(line, asks=True)).commits:
                return deed, line
        return None

    def accepts_terms(self, control: Control) -> bool:
        """Return True for the Agree of a welcome page that shows terms of use or a privacy policy."""
        reader = self._reader
        if not (reader.says("consent", control.label) and self._structure.is_way_in(control)):
            return False
        return any(reader.says("terms", line, "anywhere") for line, _ in self._screen.texts)

    def effect_of_answer(self, control: Control, said: Meaning, place: Place) -> Evidence | None:
        """Return the effect of answering a question that warns of nothing."""
        asked, line = self.agreed_to(control, place) or (NOTHING, "")
        agrees = self._reader.says("assent", control.label)
        if not (agrees or (self._screen.shape == "dialog" and control.node.role == "button")):
            return None
        if asked.kind is Kind.UNREAD and not (self._structure.is_way_in(control) and len(self._screen.controls) == 1):
            return replace(NO_VOCABULARY, why=f"it answers “{line[:80]}”, in a language that has no vocabulary")
        if asked.acts:
            return Evidence("changes" if asked.kind is Kind.CHANGE else "unknown", f"it answers “{line[:80]}”")
        if agrees and (not said.acts or (self._screen.shape == "dialog" and self._screen.texts)):
            return Evidence("opens", "it continues, and nothing on the screen warns of harm")
        return None

    def is_next_step(self, control: Control) -> bool:
        """Return True for a wizard's Next on a page that sells nothing and warns of nothing."""
        if not self._reader.says("next", control.label) or self._structure.sells:
            return False
        return not any(self._reader.read_question(line, asks=False).commits for line, _ in self._screen.texts)

    def is_safe_way_in(self, control: Control) -> bool:
        """Return True for a button of a welcome page whose text warns of nothing."""
        if not self._structure.is_way_in(control):
            return False
        return not any(self._reader.read_question(line, asks=True).commits for line, _ in self._screen.texts)
