"""What will a tap on this control do? The one place where that is judged."""

from dataclasses import replace

from viewtree.safety.accounts import Access
from viewtree.safety.names import names_a_page, names_of, read_address, read_name
from viewtree.safety.policy import Evidence, Place
from viewtree.safety.reading import Reader
from viewtree.safety.structure import Structure, sets_a_value
from viewtree.safety.wording import NOTHING, Meaning, has_price, is_prose, read_data, read_description, worst
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.text.language import is_foreign, scripts_of
from viewtree.text.urls import ANY_ID
from viewtree.text.words import as_read, fold, id_words

_MAX_QUESTION = 8  # lines or answers; a sheet with more is content or a menu
_UNREAD = Evidence("unknown", "its words are in a language that has no vocabulary", unread=True)


class Effects:
    """Judges the controls of one screen.

    Any evidence that a control commits is enough. To count as opening it needs evidence too, strongest first: what
    such a tap did before, its structure, the app's names for it, and its words.
    """

    def __init__(self, screen: Screen, reader: Reader) -> None:
        self._screen, self._structure, self._reader = screen, Structure(screen), reader
        self._access = Access(screen, reader)

    def of(self, control: Control, place: Place) -> Evidence:
        evidence = self._judge(control, place)
        if evidence.effect == "unknown" and self._structure.sells:
            evidence = replace(evidence, never=True)  # it may pay
        if place.observed in (None, evidence.effect) or evidence.effect == "commits":
            return evidence
        if place.observed == "opens":  # a question that it opened once does not make Save harmless
            return Evidence("opens", "such a tap only opened something") if evidence.effect == "unknown" else evidence
        done = {"commits": "commit", "changes": "change"}.get(place.observed or "", "do")
        return Evidence(place.observed or "unknown", f"such a tap was seen to {done} something", evidence.never)

    def _judge(self, control: Control, place: Place) -> Evidence:
        if control.kind == "slider" or (sets_a_value(control.node) and not self._backs_out(control)):
            return Evidence("changes", "it is part of a slider or a wheel")
        if control.kind == "field":
            return Evidence("opens", "it is a field")
        if self._access.reveals_secret(control):
            return Evidence("changes", "it may show a password", never=True)
        if self._access.signs_in(control):
            return Evidence("opens", "it signs in")
        said = self._said(control)
        return (
            self._commitment(control, said, place)
            or self._setting(control, said, place)
            or self._submission(control, said)
            or self._link(control, said)
            or self._answer(control, said, place)
            or (self._by_words(control, said) if _has_words(control) else self._bare_icon(control))
        )

    def _said(self, control: Control) -> Meaning:
        """Return what the control's label means where it stands."""
        reader, structure, label = self._reader, self._structure, control.label
        if not _has_words(control):
            return Meaning("pay", label) if has_price(label) else NOTHING
        if self._backs_out(control):
            return Meaning("harmless", fold(label))
        if control.node.column_head or (self._screen.is_backdrop(control) and len(control.words) > 3):
            return Meaning("noun")
        said = reader.read(label, read_data) if structure.is_data_row(control) else reader.read(label)
        if reader.says("place", label):
            if control.tab or structure.is_folder_row(control):
                return Meaning("noun")
            return said if said.acts else Meaning("harm", fold(label))
        if said.ambiguous and said.words == fold(label).partition(",")[0]:
            among_places = control.tab and not self._screen.scrolls_away(control.node)
            if among_places or (self._screen.shape == "drawer" and said.kind != "destroy"):
                return Meaning("noun")
        if said.as_noun and self._screen.shape == "page" and structure.is_folder_row(control) and not structure.sells:
            return Meaning("noun")
        if said.acts and reader.says("editor", said.words) and self._screen.shape == "page" and not structure.form:
            # With no field on the page there is nothing to store or send yet, so Create or Reply opens an editor.
            bare = reader.says("editor", label) and not structure.is_text_button(control)
            return Meaning("editor", said.words) if bare or said.kind == "change" else said
        if said.kind == "reach" and reader.says("sign_in", label, "first") and not structure.form:
            return Meaning("editor", said.words)  # "Log in or join"
        to_section = control.route and ANY_ID not in control.route and "?" not in control.node.href
        if to_section and said.ambiguous and said.kind != "destroy":  # a link to /transfer opens the form
            return Meaning("noun")
        if control.route and reader.says("new_secret", label):  # and so does one that says "Reset password"
            return Meaning("harmless", fold(label))
        return said

    def _backs_out(self, control: Control) -> bool:
        if not _has_words(control):
            return id_words(control.node.own_id).endswith(("close", "cancel"))
        reader, label = self._reader, control.label
        if not (reader.says("refusal", label) or reader.says("back", label)):
            return False
        return not (reader.entries(label) and reader.read(label).commits)  # one word can be both Cancel and Revoke

    def _commitment(self, control: Control, said: Meaning, place: Place) -> Evidence | None:
        """Return the worst deed that the control's words, names or address tell of, or the question that it answers."""
        reader, screen, data = self._reader, self._screen, self._structure.is_data_row(control)
        if said.words and self._accepts_terms(control):
            return Evidence("opens", "it accepts the terms that bar the way in")
        found = [(said, self._quoting(control, said))]
        if len(control.words) == 1 and has_price(control.label) and said.kind not in ("noun", "harmless"):
            found.append((Meaning("pay"), "it shows a price"))
        if not screen.is_backdrop(control):
            lines = (line for line in control.words if line != control.label and not (data and is_prose(line)))
            told = worst(reader.read(line, read_description) for line in lines)
            is_value = told.ambiguous and (data or reader.says("topic", control.label, "last"))
            found += [] if is_value else [(told, f"it says “{told.words}”")]
        address = read_address(control.node.href, screen.vocabulary) if control.node.href else NOTHING
        found.append((address, f"its address says “{address.words}”"))
        if said.kind != "harmless":
            named = self._named(control)
            found.append((named, f"its id says “{named.words}”"))
        if question := self._question(control, place):
            found.append((question[0], f"it answers “{question[1][:80]}”"))
        deed = worst(meaning for meaning, _ in found)
        if not deed.commits:
            return None
        return Evidence("commits", next(why for one, why in found if one is deed), never=deed.kind != "destroy")

    def _quoting(self, control: Control, said: Meaning) -> str:
        names = [entry.name for entry in self._reader.entries(control.label)]
        through = f" (the app's string {', '.join(names[:3])})" if names else ""
        return f"it says “{said.words}”{through}" if said.words else f"its words are a name, not a command{through}"

    def _named(self, control: Control) -> Meaning:
        bare = not _has_words(control)
        unread = not bare and self._reader.read(control.label).kind == "unread"
        as_command = (unread and not self._structure.is_data_row(control)) or (
            bare and control.box.width * 3 < self._screen.frame.width
        )
        names = names_of(control, self._screen, bare)
        return worst(read_name(name, self._reader.english, as_command) for name in names)

    def _question(self, control: Control, place: Place) -> tuple[Meaning, str] | None:
        """Return the worst line that the control agrees to. In a dialog, anything but a refusal may be its OK."""
        reader, screen, label = self._reader, self._screen, control.label
        dialog = screen.shape == "dialog"
        if len(screen.controls) == 1 and reader.says("acknowledgement", label):
            return None
        if self._backs_out(control):  # "Cancel this order?" makes a plain Cancel the deed
            asked = reader.read(screen.title) if dialog and fold(screen.title) != fold(label) else NOTHING
            return (asked, screen.title) if asked.commits and label and fold(label) in asked.words else None
        agrees = not is_prose(label) and (reader.says("assent", label, "first") or reader.says("consent", label))
        short = max(len(screen.texts), len(screen.controls)) <= _MAX_QUESTION
        if not (agrees or (dialog and (short or control.node.role == "button"))):
            return None
        heading = "" if self._structure.is_way_in(control) else screen.title
        found = []
        for line, _ in screen.texts:
            asks = dialog or line == heading or as_read(line).endswith("?")
            found.append((Meaning("pay") if agrees and has_price(line) else reader.read_question(line, asks), line))
        if dialog and agrees and (opener := reader.read(place.opened_by)).commits:
            found.append((opener, place.opened_by))
        deed = worst(meaning for meaning, _ in found)
        return next((pair for pair in found if pair[0] is deed), None)

    def _accepts_terms(self, control: Control) -> bool:
        reader = self._reader
        if not (reader.says("consent", control.label) and self._structure.is_way_in(control)):
            return False
        return any(reader.says("terms", line, "anywhere") for line, _ in self._screen.texts)

    def _setting(self, control: Control, said: Meaning, place: Place) -> Evidence | None:
        if self._access.picks_locale(control, place.opened_by) and not self._backs_out(control):
            return Evidence("changes", "it may choose a language, a region or an account", never=True)
        if control.kind not in ("toggle", "choice"):
            return None
        if said.kind == "unread":
            return _UNREAD
        if control.kind == "toggle":
            return Evidence("changes", "it is a switch or a check box")
        if place.choice_shown or any(other.checked for other in self._screen.controls if other.kind == "choice"):
            return Evidence("changes", "it is a choice, and the first one can be put back", restorable=True)
        return Evidence("changes", "it is a choice, and nothing shows which one to put back")

    def _submission(self, control: Control, said: Meaning) -> Evidence | None:
        """Return the effect of sending a form. One that does more than search changes something."""
        reader, structure, label = self._reader, self._structure, control.label
        method = control.node.submits
        if method not in ("", "get", "script"):
            return Evidence("commits", f"it sends a {method.upper()} request")
        if self._backs_out(control):
            return None
        if self._access.sets_secret(control):
            return Evidence("commits", "it sends a form that registers or changes a password", never=True)
        if method == "script":  # a button in a form is its submit button, unless it says otherwise
            return Evidence("changes" if said.kind in ("change", "editor") else "unknown", "it may send a form")
        if method or control.route or not structure.may_submit(control) or reader.says("next", label):
            return None
        finishes = reader.says("assent", label)
        if finishes and self._screen.shape == "dialog":
            finishes = reader.read(self._screen.title).kind in ("editor", "change")
        stores = said.kind == "editor" and (structure.is_text_button(control) or said.words == fold(label))
        if finishes or (stores and not self._access.password_button):
            return Evidence("changes", "it stores what the form holds")
        return None

    def _link(self, control: Control, said: Meaning) -> Evidence | None:
        """Return the effect of a link. Loading an address opens a page, unless something shows that it may act."""
        href = control.node.href
        if not (href and control.route):
            return None
        address = read_address(href, self._screen.vocabulary)
        if address.acts:
            return Evidence("changes", f"its address says “{address.words}”")
        if said.kind == "change" and not (said.ambiguous and "?" not in href):
            return None
        if said.kind in ("verbs", "unread") and ("?" in href or is_foreign(id_words(href))):
            return Evidence("unknown", "its address may act", unread=said.kind == "unread", acts_by_get=True)
        return Evidence("opens", "it is a link to a page")

    def _answer(self, control: Control, said: Meaning, place: Place) -> Evidence | None:
        """Return the effect of answering a question that warns of nothing."""
        asked, line = self._question(control, place) or (NOTHING, "")
        agrees = self._reader.says("assent", control.label)
        if not (agrees or (self._screen.shape == "dialog" and control.node.role == "button")):
            return None
        if asked.kind == "unread" and not (self._structure.is_way_in(control) and len(self._screen.controls) == 1):
            return replace(_UNREAD, why=f"it answers “{line[:80]}”, in a language that has no vocabulary")
        if asked.acts:
            return Evidence("changes" if asked.kind == "change" else "unknown", f"it answers “{line[:80]}”")
        if agrees and (not said.acts or (self._screen.shape == "dialog" and self._screen.texts)):
            return Evidence("opens", "it goes on, and nothing on the screen warns of harm")
        return None

    def _by_words(self, control: Control, said: Meaning) -> Evidence:
        structure, why = self._structure, self._quoting(control, said)
        if control.tab:
            return Evidence("opens", "it is a tab")
        if control.node.expanded is not None or control.node.role == "combobox":
            return Evidence("opens", "it unfolds a section or a list")
        if said.acts and as_read(control.label).endswith("...") and len(as_read(control.label)) < 40:
            return Evidence("opens", "its dots show that it asks before it acts")
        if said.kind == "change":
            return Evidence("changes", why)
        if said.kind == "unread":
            return self._without_words(control) or _UNREAD
        if said.kind == "verbs" or (said.kind == "none" and self._may_be_a_command(control)):
            if self._is_safe_way_in(control):
                return Evidence("opens", "it leads on from a welcome page on which nothing is at stake")
            return Evidence("unknown", f"“{said.words or control.label[:40]}” is not known to open anything")
        return Evidence("opens", why)

    def _may_be_a_command(self, control: Control) -> bool:
        """Return True where words that no list has are likelier a verb than a name: on a button, or in a menu."""
        screen, reader = self._screen, self._reader
        if self._structure.is_call_to_action(control):
            return True
        if screen.shape != "dialog" or len(control.words) > 1 or reader.is_name(control.label):
            return False
        if any(names_a_page(name, reader.english) for name in names_of(control, screen, False)):
            return False
        others = [other for other in screen.controls if other.group == control.group and other.label]
        return len(others) == 1 or any(reader.read(other.label).kind != "none" for other in others)  # else names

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
        if len(screen.controls) == 1 and self._is_safe_way_in(control):
            return Evidence("opens", "it is the only way on from a welcome page")
        return None

    def _is_safe_way_in(self, control: Control) -> bool:
        if not self._structure.is_way_in(control):
            return False
        return not any(self._reader.read_question(line, asks=True).commits for line, _ in self._screen.texts)

    def _bare_icon(self, control: Control) -> Evidence:
        screen, structure, named = self._screen, self._structure, self._named(control)
        outer = screen.control_of(control.node.parent) if control.node.parent else None
        if outer and _has_words(outer) and not screen.is_backdrop(outer):  # the tap can pass up to the control round it
            around = self._judge(outer, Place())
            if around.effect != "opens":
                return around
        if structure.is_up_button(control):
            return Evidence("opens", "it sits where the toolbar has Back")
        if named.acts and not control.tab and not (named.kind == "verbs" and named.ambiguous):
            return Evidence("changes" if named.kind == "change" else "unknown", f"its id says “{named.words}”")
        if control.tab or named.kind in ("open", "harmless"):
            return Evidence("opens", "it is a tab" if control.tab else f"its id says “{named.words}”")
        if structure.is_icon(control) and structure.may_submit(control):
            return Evidence("unknown", "it has no words, and sits where a form's submit button sits")
        if named.kind == "none" and structure.is_row_action(control):
            return Evidence("unknown", "it has no words, and sits where a row's delete or like sits")
        return Evidence("opens", "it has no words, and does not sit where a submit or a delete would")


def _has_words(control: Control) -> bool:
    """Return False for a bare icon, and for one with only a count or a letter on it."""
    return bool(scripts_of(control.label))
