"""Reads each line of a screen in the language that it is in, or through the app's own string tables."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Protocol

from viewtree.data.screen_data import data_of
from viewtree.safety.names import names_a_page, read_name
from viewtree.safety.verbs import NOTHING, Kind, Meaning, worst
from viewtree.safety.wording import is_name, read_label, read_question
from viewtree.screen.screen import Screen
from viewtree.text.language import SHARING_A_SCRIPT, UNREAD, ScreenLanguages, is_understood
from viewtree.text.phrases import Where
from viewtree.text.vocabulary import LANGUAGES, Language, Vocabulary

Grammar = Callable[[str, Language], Meaning]
_LATIN = SHARING_A_SCRIPT["LATIN"]


class StringEntry(Protocol):
    """One string resource of an app."""

    @property
    def name(self) -> str:
        """Such as `action_delete`."""

    @property
    def texts(self) -> Mapping[str, str]:
        """Its text by language code. The text that an app falls back on is under `default`."""

    @property
    def partial(self) -> bool:
        """True if it is a format string, and the label has more words than the table can account for."""


class StringTable(Protocol):
    """An app's string resources, found by their text in any language."""

    def lookup(self, label: str) -> Sequence[StringEntry]: ...


class Reader:
    """Says what the lines of one screen mean. Of several readings, the most harmful wins."""

    def __init__(
        self, lines: Sequence[str], vocabulary: Vocabulary, strings: StringTable | None = None, usual: str = ""
    ) -> None:
        self.languages = ScreenLanguages(lines, usual)
        self._vocabulary, self._strings = vocabulary, strings
        self._versions: dict[str, list[tuple[str, Language | None]]] = {}

    @classmethod
    def of(cls, screen: Screen, strings: StringTable | None = None, usual: str = "") -> "Reader":
        """`usual` is the language of the app's other screens, if that is known."""
        data = data_of(screen)
        own = [control for control in screen.controls if not data.is_data_label(control)]
        lines = [line for control in own for line in control.words[:3]]
        # The system describes Back in the phone's language, which may not be the app's.
        lines = [line for line in lines if not screen.vocabulary["back"].is_all_of(line)] or lines
        lines += [line for line, node in screen.texts if not data.is_data(node)]
        # Records can be named in any language, so they count only where the screen has nothing else.
        lines = lines or [line for control in screen.controls for line in control.words[:3]]
        return cls(lines, screen.vocabulary, strings, usual)

    @property
    def english(self) -> Language:
        return self._vocabulary.language("en")

    def read(self, line: str, grammar: Grammar = read_label) -> Meaning:
        """Return what the line means. Its kind is `unread` if no vocabulary has its language."""
        meanings = []
        for text, language in self._versions_of(line):
            meanings.append(grammar(text, language) if language else Meaning(Kind.UNREAD))
            if meanings[-1].kind not in (Kind.NONE, Kind.NOUN, Kind.VERB, Kind.UNREAD):
                continue
            # A short label can be in another language than its screen. A word that can only be a deed counts there too.
            others = (grammar(text, self._vocabulary.language(code)) for code in _neighbours(language))
            meanings += [
                other for other in others if other.commits and not other.ambiguous and other.kind is not Kind.WARNING
            ]
        if grammar is read_label and not self.says("refusal", line) and not self.says("assent", line):
            meanings += [self._read_entry_name(entry) for entry in self.entries(line)]
        return worst(meanings)

    def read_question(self, line: str, asks: bool) -> Meaning:
        """Return what agreeing to the line would do."""
        meaning = self.read(line, lambda text, language: read_question(text, language, asks))
        understood = all(is_understood(text, one.code) for text, one in self._versions_of(line) if one)
        return meaning if understood or meaning.commits else Meaning(Kind.UNREAD)

    def says(self, name: str, line: str, where: Where = "whole") -> bool:
        """Return True if the line has a phrase of that list. OK and other borrowed words count in any language."""
        return any(_says(name, text, where, one, self.english) for text, one in self._versions_of(line))

    def is_name(self, line: str) -> bool:
        """Return True if the line, which has no known verb, shows itself to be a name."""
        versions = [(text, language) for text, language in self._versions_of(line) if language]
        borrowed = self.languages.main in ("zh", "ja", "ko", "ru") and line.isascii()  # as Cookie is
        return borrowed or any(is_name(text, language) for text, language in versions)

    def entries(self, line: str) -> Sequence[StringEntry]:
        """Return the app's string resources that have this text."""
        return self._strings.lookup(line) if self._strings else ()

    def _read_entry_name(self, entry: StringEntry) -> Meaning:
        if _known_text(entry):
            return read_name(entry.name, self.english, False)
        meaning = read_name(entry.name, self.english, True)
        return meaning if meaning.acts else NOTHING

    def _versions_of(self, line: str) -> list[tuple[str, Language | None]]:
        """Return the line in each language that it is to be judged in. None is one without a vocabulary."""
        if line not in self._versions:
            self._versions[line] = self._find_versions(line)
        return self._versions[line]

    def _find_versions(self, line: str) -> list[tuple[str, Language | None]]:
        language, users = self._vocabulary.language, self._vocabulary.users_language
        shown = [(line, users if code == UNREAD else language(code)) for code in self.languages.of(line)]
        entries = self.entries(line)
        known = [found for found in map(_known_text, entries) if found]
        translated: list[tuple[str, Language | None]] = [(text, language(code)) for text, code in known]
        whole = [entry for entry in entries if not entry.partial]
        if whole and all(_known_text(entry) or names_a_page(entry.name, self.english) for entry in whole):
            shown = [(text, one) for text, one in shown if one]
        return list(dict.fromkeys([*shown, *translated]))


@lru_cache(maxsize=1 << 15)
def _says(name: str, text: str, where: Where, *languages: Language | None) -> bool:
    return any(language[name].find(text, where) for language in languages if language)


def _known_text(entry: StringEntry) -> tuple[str, str] | None:
    """Return a resource's text in a language that has a vocabulary, English if possible, with that language's code."""
    for code in ("en", "default", *LANGUAGES):
        if text := entry.texts.get(code):
            found = ScreenLanguages([text]).main if code == "default" else code.partition("-")[0]
            if found not in ("", UNREAD):
                return text, found
    return None


def _neighbours(language: Language | None) -> Sequence[str]:
    """Return the languages that a line taken for this one may really be in."""
    if language is None or language.code in _LATIN:
        return (*_LATIN, "ru") if language is None else _LATIN
    return {"zh": ("ja",)}.get(language.code, ())


def language_of(screen: Screen) -> str:
    """Return the code of a screen's language: `other` if there is no vocabulary for it, empty if no word tells."""
    return Reader.of(screen).languages.main


def deed_in(text: str, vocabulary: Vocabulary, prose: bool = False) -> str:
    """Return the words by which a label names a deed that commits, or nothing. For a control, ask the `Guard`.

    With `prose`, the text is a sentence or a question, and a deed anywhere in it counts.
    """
    reader = Reader([text], vocabulary)
    meaning = reader.read_question(text, asks=True) if prose else reader.read(text)
    return meaning.words if meaning.commits and meaning.kind is not Kind.WARNING else ""
