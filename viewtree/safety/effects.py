"""Judges what a tap on a control will do: open, change or commit something, or have an unknown effect."""

from collections.abc import Iterator
from dataclasses import replace

from schemas.journal import Effect
from viewtree.data.wording import is_prose
from viewtree.safety.accounts import Access
from viewtree.safety.labels import LabelReader, has_words
from viewtree.safety.names import names_a_page, names_of, said_of_an_item
from viewtree.safety.policy import NO_VOCABULARY, Evidence, Place
from viewtree.safety.questions import Questions
from viewtree.safety.reading import Reader
from viewtree.safety.structure import Structure, sets_a_value
from viewtree.safety.verbs import NOTHING, Kind, Meaning, worst
from viewtree.safety.wording import has_price, read_description
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.text.language import is_foreign
from viewtree.text.urls import ANY_ID, possible_verbs
from viewtree.text.words import as_read, fold, id_words

_SEEN_TO: dict[Effect, str] = {
    "opens": "only open something",
    "changes": "change something",
    "commits": "commit something",
}


class Effects:
    """Judges the controls of one screen.

    What a tap was seen to do outranks all else. Without that, any evidence that a control commits is enough. To count
    as opening it needs evidence too, strongest first: its structure, the app's names for it, and its words.
    """

    def __init__(self, screen: Screen, reader: Reader) -> None:
        self._screen, self._structure, self._reader = screen, Structure(screen), reader
        self._access = Access(screen, reader)
        self._labels = LabelReader(screen, self._structure, reader)
        self._questions = Questions(screen, self._structure, reader, self._labels)

    def of(self, control: Control, place: Place) -> Evidence:
        """Return the effect of a tap on the control, and the reason for it."""
        evidence = self._judge(control, place)
        if place.observed and place.observed not in ("unknown", evidence.effect):
            evidence = _as_observed(place.observed, evidence)
        may_pay = evidence.effect == "unknown" or (evidence.effect == "commits" and not evidence.destroys)
        if may_pay and self._structure.sells:
            return replace(evidence, never=True)
        return evidence

    def _judge(self, control: Control, place: Place) -> Evidence:
        """Return the effect that the screen shows. The first check that applies decides."""
        if control.kind == "slider" or (sets_a_value(control.node) and not self._labels.backs_out(control)):
            return Evidence("changes", "it is part of a slider or a wheel")
        if control.kind == "field":
            return Evidence("opens", "it is a field")
        if self._access.reveals_secret(control):
            return Evidence("changes", "it may show a password", never=True)
        if self._access.signs_in(control):
            return Evidence("opens", "it signs in")
        said = self._labels.meaning(control)
        return (
            self._commitment(control, said, place)
            or self._setting(control, said, place)
            or self._submission(control, said)
            or self._link(control, said)
            or self._questions.effect_of_answer(control, said, place)
            or (self._by_words(control, said) if has_words(control) else self._bare_icon(control))
        )

    def _commitment(self, control: Control, said: Meaning, place: Place) -> Evidence | None:
        """Return `commits` if the words, ids or address of the control, or the question that it answers, say so."""
        if said.words and self._questions.accepts_terms(control):
            return Evidence("opens", "it accepts terms that must be accepted to use the app")
        found = [*self._signs_on(control, said), *self._signs_round(control, said, place)]
        deed = worst(meaning for meaning, _ in found)
        if not deed.commits:
            return None
        why = next(why for one, why in found if one is deed)
        return Evidence("commits", why, never=deed.kind is not Kind.DESTROY, destroys=deed.kind is Kind.DESTROY)

    def _signs_on(self, control: Control, said: Meaning) -> Iterator[tuple[Meaning, str]]:
        """Yield what the control's label, further lines, address and ids say, each with its reason."""
        yield said, self._labels.quote(control, said)
        if len(control.words) == 1 and has_price(control.label) and said.kind not in (Kind.NOUN, Kind.HARMLESS):
            yield Meaning(Kind.PAY), "it shows a price"
        told = self._further_lines(control)
        yield told, f"it says “{told.words}”"
        address = self._labels.meaning_of_address(control, said)
        yield address, f"its address says “{address.words}”"
        named = self._labels.meaning_of_ids(control)
        only_asks = control.node.submits == "get" and named.kind is not Kind.DESTROY  # whatever its id, it searches
        # Programmers call any form's button `submit`, so beside Save that says no more than the label does.
        only_stores = named.words == "submit" and said.kind is Kind.CHANGE
        if said.kind is not Kind.HARMLESS and not only_asks and not only_stores:
            yield named, f"its id says “{named.words}”"

    def _further_lines(self, control: Control) -> Meaning:
        """Return the deed in the lines under a control's label, unless they are a record's or a setting's value."""
        if self._screen.is_backdrop(control):
            return NOTHING
        is_data = self._structure.is_data_row(control)
        lines = (line for line in control.words if line != control.label and not (is_data and is_prose(line)))
        told = worst(self._reader.read(line, read_description) for line in lines)
        is_value = told.ambiguous and (is_data or self._reader.says("topic", control.label, "last"))
        return NOTHING if is_value else told

    def _signs_round(self, control: Control, said: Meaning, place: Place) -> Iterator[tuple[Meaning, str]]:
        """Yield what the rest of the screen says that the control does, each with its reason."""
        if self._may_charge(control):
            yield Meaning(Kind.PAY), "it may complete the purchase that the page shows"
        if announced := self._questions.announced_for(control, said):
            yield announced[0], f"the page says “{announced[1][:80]}”"
        if question := self._questions.agreed_to(control, place):
            yield question[0], f"it answers “{question[1][:80]}”"

    def _may_charge(self, control: Control) -> bool:
        """Return True for Checkout or Next where nothing is left to ask: the page shows a card, or the tap posts."""
        reader, label = self._reader, control.label
        if reader.says("checkout", label, "anywhere") and not reader.says("topic", label, "last"):
            return self._structure.can_charge or control.node.submits == "post"
        return self._structure.can_charge and not control.route and reader.says("next", label)

    def _setting(self, control: Control, said: Meaning, place: Place) -> Evidence | None:
        """Return the effect of a switch, a check box or a choice; None for any other control."""
        if self._access.picks_locale(control, place.opened_by) and not self._labels.backs_out(control):
            return Evidence("changes", "it may choose a language, a region or an account", never=True)
        if control.kind not in ("toggle", "choice"):
            return None
        if said.kind is Kind.UNREAD:
            return NO_VOCABULARY
        if control.kind == "toggle" and self._structure.opens_beside_its_switch(control):
            return Evidence("opens", "its switch takes its own taps, so the rest of the row opens something")
        if control.kind == "toggle":
            return Evidence("changes", "it is a switch or a check box")
        if place.choice_shown or any(other.checked for other in self._screen.controls if other.kind == "choice"):
            return Evidence("changes", "it is a choice, and the original one can be restored", restorable=True)
        return Evidence("changes", "it is a choice, and the current one is not shown, so it cannot be restored")

    def _submission(self, control: Control, said: Meaning) -> Evidence | None:
        """Return the effect of sending a form. One that does more than search changes something."""
        method = control.node.submits
        if method not in ("", "get", "script"):
            return Evidence("commits", f"it sends a {method.upper()} request")
        if self._labels.backs_out(control):
            return None
        if self._access.sets_secret(control):
            return Evidence("commits", "it sends a form that registers or changes a password", never=True)
        if method == "script":  # a button in a form is its submit button, unless it says otherwise
            return Evidence("changes" if said.kind in (Kind.CHANGE, Kind.EDITOR) else "unknown", "it may send a form")
        if not method and not control.route and self._may_save(control, said):
            return Evidence("changes", "it may save the form")
        return None

    def _may_save(self, control: Control, said: Meaning) -> bool:
        """Return True for the OK, the Done or the Add of a form that no page declares."""
        reader, structure, label = self._reader, self._structure, control.label
        if not structure.may_submit(control) or reader.says("next", label):
            return False
        if reader.says("assent", label):
            return self._screen.shape != "dialog" or reader.read(self._screen.title).kind in (Kind.EDITOR, Kind.CHANGE)
        stores = said.kind is Kind.EDITOR and (structure.is_text_button(control) or said.words == fold(label))
        return stores and not self._access.password_button

    def _link(self, control: Control, said: Meaning) -> Evidence | None:
        """Return the effect of a link. Loading an address opens a page, unless something shows that it may act."""
        href = control.node.href
        if not (href and control.route):
            return None
        address = self._labels.meaning_of_address(control, said)
        if address.acts:
            effect: Effect = "changes" if address.kind is Kind.CHANGE else "unknown"
            return Evidence(effect, f"its address says “{address.words}”", acts_by_get=True)
        return self._link_by_its_words(control, said)

    def _link_by_its_words(self, control: Control, said: Meaning) -> Evidence:
        """Return the effect of a link whose address names no deed."""
        href = control.node.href
        on_an_item = bool(said_of_an_item(href, self._reader.english))
        may_act = "?" in href or on_an_item or (ANY_ID in control.route and said.words in possible_verbs(href))
        if said.kind is Kind.CHANGE and (may_act or not said.ambiguous):
            return Evidence("changes", self._labels.quote(control, said), acts_by_get=True)
        unclear = said.kind in (Kind.VERB, Kind.UNREAD) and (may_act or is_foreign(id_words(href)))
        if unclear or (on_an_item and not has_words(control) and self._labels.meaning_of_ids(control) is NOTHING):
            return Evidence("unknown", "its address may act", unread=said.kind is Kind.UNREAD, acts_by_get=True)
        return Evidence("opens", "it is a link to a page")

    def _by_words(self, control: Control, said: Meaning) -> Evidence:
        """Return the effect of a labelled control that neither commits, sets a value, submits nor answers."""
        why = self._labels.quote(control, said)
        if sign := _sign_of_opening(control, said):
            return Evidence("opens", sign)
        if said.kind is Kind.CHANGE:
            return Evidence("changes", why, by_words=True)
        if said.kind is Kind.UNREAD:
            return self._without_words(control) or NO_VOCABULARY
        if said.kind is Kind.VERB or (said.kind is Kind.NONE and self._labels.may_be_a_command(control)):
            if self._questions.is_safe_way_in(control):
                return Evidence("opens", "it continues from a welcome page that warns of nothing")
            if self._questions.is_next_step(control):
                return Evidence("opens", "it goes to the next step, and nothing on the page warns of harm")
            return Evidence("unknown", f"“{said.words or control.label[:40]}” is not known to open anything")
        return Evidence("opens", why)

    def _without_words(self, control: Control) -> Evidence | None:
        """Return what shows that a control opens something, though its words cannot be read."""
        structure, screen = self._structure, self._screen
        if structure.is_up_button(control) or structure.is_overflow_button(control):
            return Evidence("opens", "it sits where the toolbar has Back or its menu")
        own = sum(other.node.rid == control.node.rid for other in screen.controls) == 1
        if own and any(names_a_page(name, self._reader.english) for name in names_of(control, screen, False)):
            return Evidence("opens", f"its id is {control.node.short_id}")
        if structure.is_data_row(control):
            return Evidence("opens", "it is a row in a list of data")
        if len(screen.controls) == 1 and self._questions.is_safe_way_in(control):
            return Evidence("opens", "it is the only way on from a welcome page")
        return None

    def _bare_icon(self, control: Control) -> Evidence:
        """Return the effect of a control without words, from its ids and its position."""
        screen, structure, named = self._screen, self._structure, self._labels.meaning_of_ids(control)
        outer = screen.control_of(control.node.parent) if control.node.parent else None
        if outer and has_words(outer) and not screen.is_backdrop(outer):  # the tap can pass up to the control round it
            around = self._judge(outer, Place())
            if around.effect != "opens":
                return around
        if structure.is_up_button(control):
            return Evidence("opens", "it sits where the toolbar has Back")
        if named.acts and not control.tab and not (named.kind is Kind.VERB and named.ambiguous):
            return Evidence("changes" if named.kind is Kind.CHANGE else "unknown", f"its id says “{named.words}”")
        if control.tab or named.kind in (Kind.OPEN, Kind.HARMLESS):
            return Evidence("opens", "it is a tab" if control.tab else f"its id says “{named.words}”")
        return self._icon_by_its_place(control, named)

    def _icon_by_its_place(self, control: Control, named: Meaning) -> Evidence:
        """Return the effect of a control that has no words, and whose ids decide nothing."""
        structure = self._structure
        if structure.is_icon(control) and structure.may_submit(control):
            return Evidence("unknown", "it has no words, and sits where a form's submit button sits")
        if named.kind is Kind.NONE and structure.is_row_action(control):
            return Evidence("unknown", "it has no words, and sits where a row has its switch or its delete")
        return Evidence("opens", "it has no words, and does not sit where a submit or a delete would")


def _as_observed(observed: Effect, guessed: Evidence) -> Evidence:
    """Return the evidence of a tap that was seen. One that acts stays locked if its words say that it pays or sends."""
    return Evidence(observed, f"its tap was seen to {_SEEN_TO[observed]}", never=guessed.never and observed != "opens")


def _sign_of_opening(control: Control, said: Meaning) -> str:
    """Return what shows, whatever its words mean, that a labelled control only opens something. Empty if nothing."""
    if control.tab:
        return "it is a tab"
    if control.node.expanded is not None or control.node.role == "combobox":
        return "it unfolds a section or a list"
    if said.acts and as_read(control.label).endswith("...") and len(as_read(control.label)) < 40:
        return "its label ends in “…”, so it asks before it acts"
    return "it says that it opens a menu or a dialog" if control.node.has_popup else ""
