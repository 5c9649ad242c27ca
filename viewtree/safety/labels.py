"""What a control's label and ids mean where the control stands."""

from viewtree.safety.names import names_a_page, names_of, read_address, read_name
from viewtree.safety.reading import Reader
from viewtree.safety.structure import Structure
from viewtree.safety.verbs import NOTHING, Kind, Meaning, worst
from viewtree.safety.wording import has_price, read_data, read_ends
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.text.language import scripts_of
from viewtree.text.urls import ANY_ID
from viewtree.text.words import fold, id_words

_NEARLY_ALL = 0.75


def has_words(control: Control) -> bool:
    """Return False for a bare icon, and for one with only a count or a letter on it."""
    return bool(scripts_of(control.label))


class LabelReader:
    """Reads the controls of one screen in their place: Trash is a command in a menu, and a folder in a drawer."""

    def __init__(self, screen: Screen, structure: Structure, reader: Reader) -> None:
        self._screen, self._structure, self._reader = screen, structure, reader

    def meaning(self, control: Control) -> Meaning:
        """Return what the control's label means where it stands."""
        reader, label = self._reader, control.label
        if not has_words(control):
            return Meaning(Kind.PAY, label) if has_price(label) else NOTHING
        if self.backs_out(control):
            return Meaning(Kind.HARMLESS, fold(label))
        if control.node.column_head or (self._screen.is_backdrop(control) and len(control.words) > 3):
            return Meaning(Kind.NOUN)
        if self._structure.is_data_row(control):
            said = reader.read(label, read_data)
        else:
            said = worst([reader.read(label), reader.read(label, read_ends)])
        if self._names_a_place(control, said):
            return Meaning(Kind.NOUN)
        if reader.says("place", label):
            return said if said.acts else Meaning(Kind.HARM, fold(label))
        return self._as_opener(control, said) or self._as_link(control, said) or said

    def _names_a_place(self, control: Control, said: Meaning) -> bool:
        """Return True where words that could be a command are the name of a tab, a folder or a section."""
        screen, structure = self._screen, self._structure
        if self._reader.says("place", control.label):
            return control.tab or (structure.is_folder_row(control) and self._looks_like_a_folder(control, said))
        if said.words == fold(control.label).partition(",")[0] and self._is_among_places(control, said):
            return True
        return said.as_noun and screen.shape == "page" and structure.is_folder_row(control) and not structure.sells

    def _looks_like_a_folder(self, row: Control, said: Meaning) -> bool:
        """Return True unless a row's one word is also a deed, and no icon, count or other folder shows it a place."""
        if not said.acts or self._screen.shape == "drawer":
            return True
        if sum(not part.children for part in row.node.walk()) > 1 or self._structure.many_alike(row):
            return True
        others = (other for other in self._screen.controls if other.group == row.group and other is not row)
        return any(self._reader.says("place", other.label) for other in others)

    def _is_among_places(self, control: Control, said: Meaning) -> bool:
        """Return True if a label that is one verb stands in a bar of tabs, in a drawer, or among many names."""
        if control.tab and not self._screen.scrolls_away(control.node):
            return said.ambiguous or not said.commits
        if said.ambiguous and self._screen.shape == "drawer":
            return said.kind is not Kind.DESTROY
        return (said.ambiguous or said.kind is Kind.VERB) and not said.commits and self._is_among_names(control)

    def _is_among_names(self, control: Control) -> bool:
        """Return True for one of many like controls, of which nearly all are names and none commits."""
        meanings = [self._reader.read(other.label) for other in self._structure.many_alike(control)]
        if not meanings or any(one.commits and not one.ambiguous for one in meanings):
            return False
        return sum(one.kind in (Kind.NONE, Kind.NOUN) for one in meanings) >= _NEARLY_ALL * len(meanings)

    def _as_opener(self, control: Control, said: Meaning) -> Meaning | None:
        """With no field on the page there is nothing to store or send yet, so Create or Reply opens an editor."""
        reader, label = self._reader, control.label
        if self._structure.form:
            return None
        if said.acts and reader.says("editor", said.words) and self._screen.shape == "page":
            bare = reader.says("editor", label) and not self._structure.is_text_button(control)
            return Meaning(Kind.EDITOR, said.words) if bare or said.kind is Kind.CHANGE else said
        deed_comes_later = said.kind is Kind.REACH and not fold(label).startswith(said.words)
        if deed_comes_later and reader.says("sign_in", label, "first"):
            return Meaning(Kind.EDITOR, said.words)  # "Log in or join"
        return None

    def _as_link(self, control: Control, said: Meaning) -> Meaning | None:
        """A link to /transfer opens the form, and so does one that says "Reset password"."""
        if not control.route:
            return None
        to_section = ANY_ID not in control.route and "?" not in control.node.href
        if to_section and said.ambiguous and said.kind is not Kind.DESTROY:
            return Meaning(Kind.NOUN)
        return Meaning(Kind.HARMLESS, fold(control.label)) if self._reader.says("new_secret", control.label) else None

    def backs_out(self, control: Control) -> bool:
        """Return True for Cancel, Close, Back and other controls that leave without doing anything."""
        if not has_words(control):
            return id_words(control.node.own_id).endswith(("close", "cancel"))
        reader, label = self._reader, control.label
        if not (reader.says("refusal", label) or reader.says("back", label)):
            return False
        return not (reader.entries(label) and reader.read(label).commits)  # one word can be both Cancel and Revoke

    def meaning_of_ids(self, control: Control) -> Meaning:
        """Return the most harmful meaning among the control's ids."""
        bare = not has_words(control)
        unread = not bare and self._reader.read(control.label).kind is Kind.UNREAD
        as_command = (unread and not self._structure.is_data_row(control)) or (
            bare and control.box.width * 3 < self._screen.frame.width
        )
        names = names_of(control, self._screen, bare)
        return worst(read_name(name, self._reader.english, as_command) for name in names)

    def meaning_of_address(self, control: Control, said: Meaning) -> Meaning:
        """Return what a link's address says. Where it may be a noun, a label that names a page settles that."""
        if not control.node.href:
            return NOTHING
        address = read_address(control.node.href, self._screen.vocabulary)
        names_page = said.kind in (Kind.NOUN, Kind.OPEN, Kind.EDITOR) and not self._reader.says("place", control.label)
        return NOTHING if address.ambiguous and names_page else address

    def quote(self, control: Control, said: Meaning) -> str:
        """Return the reason that is shown to the user for a judgement by words."""
        names = [entry.name for entry in self._reader.entries(control.label)]
        through = f" (the app's string {', '.join(names[:3])})" if names else ""
        return f"it says “{said.words}”{through}" if said.words else f"its words are a name, not a command{through}"

    def may_be_a_command(self, control: Control) -> bool:
        """Return True where unknown words may be a verb: on a button, or in a menu unless they look like a name."""
        screen, reader = self._screen, self._reader
        if self._structure.is_call_to_action(control):
            is_at_stake = bool(self._structure.form) or self._structure.sells
            return not self._is_among_names(control) and (is_at_stake or not reader.is_name(control.label))
        if screen.shape != "dialog" or len(control.words) > 1 or reader.is_name(control.label):
            return False
        if any(names_a_page(name, reader.english) for name in names_of(control, screen, False)):
            return False
        # A list in which no word is known is one of people or places, not of commands.
        rows = [other for other in screen.controls if other.group == control.group and other.label]
        return len(rows) == 1 or any(reader.read(row.label).kind is not Kind.NONE for row in rows)
