"""Recognises the language of a screen's lines: by their script, then by the words that each language's file has."""

import re
import unicodedata
from collections import Counter, defaultdict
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
_KNOWN_SHARE = 0.2  # of a screen's words; a related language has a few by chance
_SURE_SHARE = 0.5  # the same, in an app whose other screens are in a language without a file
_ENOUGH_LINES = 4
_FOREIGN_WEIGHT = 2  # far fewer words of the other languages are listed, so each says more


_SHORT_NAME = 3  # letters


class ScreenLanguages:
    """The language of each line of one screen. A label is too short to tell alone, so all the lines vote.

    `usual` is the language of the app's other screens. It decides where few words do, as in a list of names.
    """

    def __init__(self, lines: Iterable[str], usual: str = "") -> None:
        self._lines = distinct = set(lines)
        self._usual = usual
        self._scripts = Counter(script for line in distinct for script in scripts_of(line))
        if usual in LANGUAGES:  # "Van" or "Sin" alone is likelier a name than a word of another language
            distinct = {line for line in distinct if len(line) > _SHORT_NAME or not line.isascii()}
        self._elected = {
            script: _elect([line for line in distinct if _words(line, script)], script) for script in SHARING_A_SCRIPT
        }

    @property
    def main(self) -> str:
        """The language of most lines, by this screen alone: `UNREAD` if it has no file, empty if too little tells."""
        script = max(sorted(self._scripts), key=self._scripts.__getitem__, default="")
        if script not in SHARING_A_SCRIPT:
            return script and self._of_script(script)
        code, share = self._elected[script]
        if share >= _KNOWN_SHARE:
            return code
        return UNREAD if code == UNREAD or self._scripts[script] >= _ENOUGH_LINES else ""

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
            may_be_listed = code != UNREAD or UNREAD not in known[0]
            if may_be_listed and (other := _language_with_every_word(line, script)):
                return other
        if not known:  # it has only words that many languages take from English
            return "en" if code == UNREAD and script == "LATIN" else code
        foreign = all(codes == (UNREAD,) for codes in known)
        is_short_name = code == self._usual and len(line) <= _SHORT_NAME and line.isascii()
        return UNREAD if foreign and not is_short_name and not self._is_among_names(line) else code

    def _is_among_names(self, line: str) -> bool:
        """Return True for "Tromsø" beside "Lisbon" and "Kyoto": only its spelling is foreign, and little else is."""
        few = 4 * sum(map(is_foreign, self._lines)) <= len(self._lines)
        return few and _is_foreign_name(line) and sum(map(_is_name, self._lines)) >= 2

    def _of_script(self, script: str) -> str:
        if script == "CJK":
            return "ja" if self._scripts["KANA"] * 4 >= self._scripts["CJK"] > 0 else "zh"
        if script not in SHARING_A_SCRIPT:
            return {"KANA": "ja", "HANGUL": "ko"}.get(script, UNREAD)
        code, share = self._elected[script]
        if share >= (_SURE_SHARE if self._usual == UNREAD else _KNOWN_SHARE):
            return code
        if code == UNREAD and self._usual not in LANGUAGES:
            return UNREAD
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


def _elect(lines: list[str], script: str) -> tuple[str, float]:
    """Return the likeliest language of some lines, and the share of their words that it has.

    Each line has one vote, so that a long post counts for no more than a button.
    """
    names = [line for line in lines if _is_name(line)] if script == "LATIN" else []
    spelt_abroad = [line for line in lines if _is_foreign_name(line)]
    names += spelt_abroad if 3 * len(spelt_abroad) <= len(names) else []
    if len(lines) > len(names) >= _ENOUGH_LINES:  # a list of people, places or brands is the same in any language
        code, share = _elect([line for line in lines if line not in names], script)
        if code != UNREAD and share >= _KNOWN_SHARE:
            return code, _KNOWN_SHARE
    votes, known = dict.fromkeys((*SHARING_A_SCRIPT[script], UNREAD), 0.0), defaultdict[str, float](float)
    for line in sorted(lines):
        words = _words(line, script)
        for word in words:
            codes = _languages_with(word, script)
            for code in codes:
                weight = _FOREIGN_WEIGHT if codes == (UNREAD,) else 1 if _is_listed(word, code) else 0.5
                votes[code] += weight / len(codes) / len(words)
                known[code] += weight / len(words) / len(lines)
    best = max(votes, key=votes.__getitem__)
    plain_sentence = not votes[UNREAD] and any(_is_sentence_of(best, _words(line, script)) for line in lines)
    if known[best] < _KNOWN_SHARE and script == "LATIN" and not votes[UNREAD] and _only_names(lines):
        return "en", _KNOWN_SHARE
    return best, max(known[best], _KNOWN_SHARE * plain_sentence)


def _is_name(line: str) -> bool:
    """Return True if each word has a capital and plain letters, and no language is known to have it."""
    capitals = all(word.isascii() and not word.islower() for word in _WORD.findall(line))
    words = _words(line, "LATIN")
    return capitals and bool(words) and not any(_languages_with(word, "LATIN") for word in words)


def _is_foreign_name(line: str) -> bool:
    """Return True if each word has a capital, and only the spelling suggests a language without a file."""
    return line.istitle() and is_foreign(line) and not any(_is_listed(word, UNREAD) for word in _words(line, "LATIN"))


def _only_names(lines: list[str]) -> bool:
    unknown = (word for line in lines for word in _WORD.findall(line) if not _is_listed(word.lower(), "en"))
    return all(word.isascii() and not word.islower() for word in unknown)


def _is_sentence_of(code: str, words: tuple[str, ...]) -> bool:
    """Return True for three words or more that the language mostly lists. One such line outweighs many names."""
    return len(words) >= 3 and 2 * sum(len(word) > 2 and _is_listed(word, code) for word in words) > len(words)


def _language_with_every_word(line: str, script: str) -> str:
    words = _words(line, script)
    return next((code for code in SHARING_A_SCRIPT[script] if all(_is_listed(word, code) for word in words)), "")


def _is_listed(word: str, code: str) -> bool:
    return not _lexicon(code)[0].isdisjoint((word, word.removesuffix("s")))


@lru_cache(maxsize=1 << 14)
def _languages_with(word: str, script: str) -> tuple[str, ...]:
    """Return the languages that list the word; failing that, those whose words are spelt or end like it."""
    codes = (*SHARING_A_SCRIPT[script], UNREAD)
    if listed := tuple(code for code in codes if _is_listed(word, code)):
        return listed
    alike = tuple(code for code in codes if _lexicon(code)[1].is_all_of(word))
    return (UNREAD,) if UNREAD in alike else alike


@cache
def _lexicon(code: str) -> tuple[frozenset[str], Phrases]:
    """Return every word of a language's file, and its patterns for words."""
    lists = {name: value for name, value in language_file(code) if isinstance(value, list)}
    del lists["language_names"], lists["conjugation"]
    words = {word for phrases in lists.values() for word in " ".join(phrases).split()}
    patterns = [phrase for name in ("common", "nouns", "topic") for phrase in lists[name] if "*" in phrase]
    spelt = plain(" ".join(word.removesuffix("*") for word in words if not word.startswith("*")))
    return frozenset(_WORD.findall(spelt)), Phrases(patterns)


@cache
def _borrowed() -> frozenset[str]:
    return frozenset(language_file(UNREAD).nouns)
