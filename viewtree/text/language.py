"""Recognises the language of a screen's lines: by their script, then by the words that each language's file has."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache

from viewtree.text.phrases import Phrases, plain
from viewtree.text.vocabulary import LANGUAGES, language_file

UNREAD = "other"  # any language that has no file
SHARING_A_SCRIPT = {"LATIN": ("en", "de", "fr", "es", "pt"), "CYRILLIC": ("ru",)}
_SCRIPT_NAMES = {"HIRAGANA": "KANA", "KATAKANA": "KANA", "KATAKANA-HIRAGANA": "KANA", "IDEOGRAPHIC": "CJK"}
_WORD = re.compile(r"[^\W\d_\u3040-\u9fff\uac00-\ud7af]+")
_ADDRESS = re.compile(r"\S*(?:@|://)\S*")
_MAX_WORDS = 24  # of one line
_FOREIGN_WEIGHT = 2  # far fewer words of the other languages are listed, so each says more


class ScreenLanguages:
    """The language of each line of one screen. A label is too short to tell alone, so all the lines vote."""

    def __init__(self, lines: Iterable[str], usual: str = "") -> None:
        """`usual` is the language of the app's other screens. It decides where no word does, as in a list of names."""
        self._usual = usual
        distinct = set(lines)
        self._scripts = Counter(script for line in distinct for script in scripts_of(line))
        self._votes: dict[str, Counter[str]] = {script: Counter() for script in SHARING_A_SCRIPT}
        for line in distinct:
            for script in scripts_of(line) & SHARING_A_SCRIPT.keys():
                self._votes[script].update(_votes(line, script))

    @property
    def main(self) -> str:
        """The language of most lines; `UNREAD` if it has no file, and empty if no word tells."""
        script = max(sorted(self._scripts), key=self._scripts.__getitem__, default="")
        tells = script and (script not in self._votes or self._votes[script])
        return self._of_script(script) if tells else ""

    def of(self, line: str) -> list[str]:
        """Return a language for each script that the line uses."""
        scripts = scripts_of(line)
        return list(dict.fromkeys(self._of_part(line, script) for script in sorted(scripts)))

    def _of_part(self, line: str, script: str) -> str:
        if script == "CJK" and "KANA" in scripts_of(line):
            return "ja"
        code = self._of_script(script)
        if script not in SHARING_A_SCRIPT:
            return code
        known = [_languages_with(word, script) for word in _words(line, script)]
        if known and not any(code in codes for codes in known if code != UNREAD):
            # Apps leave labels untranslated, so a line is in another language if that has every word of it.
            for other in SHARING_A_SCRIPT[script]:
                if all(other in codes and (UNREAD not in codes or code != UNREAD) for codes in known):
                    return other
        if not known:  # it has only words that many languages take from English
            return "en" if code == UNREAD and script == "LATIN" else code
        return UNREAD if all(codes == (UNREAD,) for codes in known) else code

    def _of_script(self, script: str) -> str:
        if script == "CJK":
            return "ja" if self._scripts["KANA"] * 4 >= self._scripts["CJK"] > 0 else "zh"
        if script not in SHARING_A_SCRIPT:
            return {"KANA": "ja", "HANGUL": "ko"}.get(script, UNREAD)
        if votes := self._votes[script]:
            return max((*SHARING_A_SCRIPT[script], UNREAD), key=lambda code: round(votes[code], 6))
        if self._usual in SHARING_A_SCRIPT[script]:
            return self._usual
        beside = (
            any(self._scripts[other] for other in ("CJK", "KANA", "HANGUL", "CYRILLIC")) or self._usual in LANGUAGES
        )
        return "en" if script == "LATIN" and beside else UNREAD


def is_understood(sentence: str, code: str) -> bool:
    """Return False for a sentence of which the language has no word, whatever the rest of the screen is in."""
    script = next((script for script, codes in SHARING_A_SCRIPT.items() if code in codes), "")
    words = _words(sentence, script)
    return len(words) < 4 or any(code in _languages_with(word, script) for word in words)


def is_foreign(text: str) -> bool:
    """Return True if the text has a word that only a language without a file is known to have."""
    return any(_languages_with(word, "LATIN") == (UNREAD,) for word in _words(text, "LATIN"))


@lru_cache(maxsize=1 << 14)
def scripts_of(line: str) -> frozenset[str]:
    """Return the scripts of a line's words. A lone letter of an alphabet, such as π, is a symbol."""
    letters = Counter(_script(char) for char in plain(line[:200]) if char.isalpha())
    return frozenset(script for script, count in letters.items() if count > 1 or script in ("CJK", "KANA", "HANGUL"))


@lru_cache(maxsize=1 << 13)
def _script(letter: str) -> str:
    name = unicodedata.name(letter, "").partition(" ")[0]
    return _SCRIPT_NAMES.get(name, name)


@lru_cache(maxsize=1 << 14)
def _words(line: str, script: str) -> tuple[str, ...]:
    """Return the words that can tell a language: not those that all of them borrow."""
    words = _WORD.findall(plain(_ADDRESS.sub(" ", line[:200])))[:_MAX_WORDS]
    return tuple(word for word in words if _script(word[0]) == script and word not in _borrowed())


@lru_cache(maxsize=1 << 14)
def _votes(line: str, script: str) -> dict[str, float]:
    """Return one vote at most, so that a long post counts for no more than a button."""
    words = _words(line, script)
    votes: dict[str, float] = {}
    for codes in (_languages_with(word, script) for word in words):
        for code in codes:
            weight = _FOREIGN_WEIGHT if codes == (UNREAD,) else 1
            votes[code] = votes.get(code, 0) + weight / len(codes) / len(words)
    return votes


@lru_cache(maxsize=1 << 14)
def _languages_with(word: str, script: str) -> tuple[str, ...]:
    """Return the languages that list the word; failing that, those whose words are spelt or end like it."""
    codes = (*SHARING_A_SCRIPT[script], UNREAD)
    if listed := tuple(code for code in codes if {word, word.removesuffix("s")} & _lexicon(code)[0]):
        return listed
    alike = tuple(code for code in codes if _lexicon(code)[1].is_all_of(word))
    return (UNREAD,) if UNREAD in alike else alike


@cache
def _lexicon(code: str) -> tuple[frozenset[str], Phrases]:
    """Return every word of a language's file, and its patterns for words."""
    lists = {name: value for name, value in language_file(code) if isinstance(value, list)}
    lists.pop("language_names")
    words = {word for phrases in lists.values() for word in " ".join(phrases).split()}
    patterns = [phrase for name in ("common", "nouns", "topic") for phrase in lists[name] if "*" in phrase]
    spelt = plain(" ".join(word.removesuffix("*") for word in words if not word.startswith("*")))
    return frozenset(_WORD.findall(spelt)), Phrases(patterns)


@cache
def _borrowed() -> frozenset[str]:
    return frozenset(language_file(UNREAD).nouns)
