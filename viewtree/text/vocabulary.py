"""The words that tell what a control does, kept as data in `languages/`."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib import resources

from schemas.vocabulary import VocabularyFile
from viewtree.text.words import fold

_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")  # scripts matched by phrase
_PUNCTUATION = re.compile(r"[^\w'&#?]+|_")
_SPACED_OUT = re.compile(r"(?<=[\u3400-\u9fff]) | (?=[\u3400-\u9fff])")
_LETTER = r"[^\W\u3040-\u9fff]"


@lru_cache(maxsize=1 << 14)
def plain(text: str) -> str:
    """Folded, with punctuation as spaces, and `删 除` closed up."""
    return _SPACED_OUT.sub("", " ".join(_PUNCTUATION.sub(" ", fold(text)).split()))


class Phrases:
    def __init__(self, phrases: Iterable[str]) -> None:
        longest_first = sorted(set(phrases), key=lambda phrase: (-len(phrase), phrase))
        words = "|".join(_pattern(phrase) for phrase in longest_first if not _UNSPACED.search(phrase)) or "(?!)"
        unspaced = [_pattern(phrase) for phrase in longest_first if _UNSPACED.search(phrase)]
        self._regex = re.compile("|".join([f"(?<!{_LETTER})(?:{words})(?!{_LETTER})", *unspaced]))

    def find(self, text: str) -> str:
        """The phrase as it stands anywhere in the text, or nothing."""
        found = self._regex.search(plain(text))
        return found[0] if found else ""

    def begins(self, text: str) -> str:
        found = self._regex.match(plain(text))
        return found[0] if found else ""

    def ends(self, text: str) -> bool:
        words = plain(text)
        return any(found.end() == len(words) for found in self._regex.finditer(words))

    def after(self, text: str) -> str:
        """What follows the first phrase in the text, or nothing."""
        found = self._regex.search(plain(text))
        return found.string[found.end() :].strip() if found else ""

    def is_all_of(self, text: str) -> bool:
        return self._regex.fullmatch(plain(text).rstrip("?")) is not None

    def struck_from(self, text: str) -> str:
        """The text with each phrase replaced by a word that means nothing."""
        return self._regex.sub(" x ", plain(text))


def _pattern(phrase: str) -> str:
    tokens = re.split(r"(\.\.\.|\*)", phrase.casefold())
    if _UNSPACED.search(phrase):
        gap = ".{1,6}" if phrase.endswith("...") else ".{0,6}"
        return "".join({"...": gap, "*": ""}.get(token, re.escape(plain(token))) for token in tokens)
    pattern = "".join({"...": "\0", "*": r"\w*"}.get(token) or _literal(token) for token in tokens)
    pattern = pattern.replace(" \0 ", r"(?: \S+){0,3} ").replace(" \0", r"(?: \S+){1,3}")
    return pattern.replace("\0 ", r"(?:\S+ ){1,3}").replace("\0", r"\w*")


def _literal(token: str) -> str:
    return " ".join(re.escape(word) for word in _PUNCTUATION.sub(" ", token).split(" "))


class Vocabulary:
    """The lists of several languages as one. Each is compiled when it is first used."""

    def __init__(self, files: Iterable[VocabularyFile], added: Iterable[VocabularyFile] = ()) -> None:
        self.added = tuple(added)  # the user's own files, which a dump keeps
        self._own = tuple(files)
        self._files = [*self._own, *self.added]
        self._lists: dict[str, Phrases] = {}
        self._plain_answers: dict[str, bool] = {}

    def __getitem__(self, name: str) -> Phrases:
        if name not in self._lists:
            self._lists[name] = Phrases(phrase for file in self._files for phrase in getattr(file, name))
        return self._lists[name]

    def extended(self, files: Iterable[VocabularyFile]) -> "Vocabulary":
        return Vocabulary(self._own, [*self.added, *files])

    def is_plain_answer(self, label: str) -> bool:
        """Back, OK, Cancel and their like, which say nothing of the screen that they are on."""
        if label not in self._plain_answers:
            self._plain_answers[label] = any(self[name].is_all_of(label) for name in ("back", "refusal", "assent"))
        return self._plain_answers[label]


@cache
def builtin() -> Vocabulary:
    files = sorted(resources.files("viewtree.text").joinpath("languages").iterdir(), key=lambda file: file.name)
    return Vocabulary(VocabularyFile(**tomllib.loads(file.read_text("utf-8"))) for file in files)
