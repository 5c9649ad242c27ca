"""The words that tell what a control does, kept as data in `languages/`."""

import tomllib
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from importlib import resources

from schemas.vocabulary import VocabularyFile
from viewtree.text.phrases import Phrases

LANGUAGES = ("en", "zh", "zh-TW", "ja", "ko", "de", "fr", "es", "pt", "ru")


@cache
def language_file(code: str) -> VocabularyFile:
    """Return a built-in file. Each is read when it is first needed."""
    file = resources.files("viewtree.text").joinpath("languages", f"{code}.toml")
    return VocabularyFile(**tomllib.loads(file.read_text("utf-8")))


class WordLists:
    """The lists of some built-in languages and of the user's files, by name: `words["refusal"]`."""

    def __init__(self, codes: Sequence[str], added: Iterable[VocabularyFile]) -> None:
        self.added = tuple(added)  # the user's own files, which a dump keeps
        self._codes = codes
        self._lists: dict[str, Phrases] = {}
        self._plain_answers: dict[str, bool] = {}

    @cached_property
    def files(self) -> list[VocabularyFile]:
        return [*map(language_file, self._codes), *self.added]

    def __getitem__(self, name: str) -> Phrases:
        if name not in self._lists:
            self._lists[name] = Phrases(phrase for file in self.files for phrase in getattr(file, name))
        return self._lists[name]

    def is_plain_answer(self, label: str) -> bool:
        """Return True for Back, OK, Cancel and their like, which say nothing of the screen that they are on."""
        if label not in self._plain_answers:
            self._plain_answers[label] = any(self[name].is_all_of(label) for name in ("back", "refusal", "assent"))
        return self._plain_answers[label]


class Language(WordLists):
    """The words and the grammar of one language, with the user's phrases. Chinese has both of its scripts."""

    def __init__(self, code: str, added: Iterable[VocabularyFile]) -> None:
        super().__init__([own for own in LANGUAGES if own.partition("-")[0] == code], added)
        self.code = code
        grammar = next(file for file in self.files if file.language == code)
        self.verb_position, self.capital_nouns = grammar.verb_position, grammar.capital_nouns
        self.verbs_marked = grammar.verbs_marked


class Vocabulary(WordLists):
    """Every language as one, for signs such as Back or Loading. The guard judges a label in one `language`."""

    def __init__(self, added: Iterable[VocabularyFile] = ()) -> None:
        super().__init__(LANGUAGES, added)
        self._languages: dict[str, Language] = {}

    def extended(self, files: Iterable[VocabularyFile]) -> "Vocabulary":
        added = [*self.added, *files]
        return Vocabulary(added) if added else self

    def language(self, code: str) -> Language:
        """Return a built-in language, or one that a user's file names."""
        if code not in self._languages:
            self._languages[code] = Language(code, self.added)
        return self._languages[code]

    @cached_property
    def users_language(self) -> Language | None:
        """The language, not a built-in one, that a user's file names."""
        codes = (file.language for file in self.added if file.language and file.language not in LANGUAGES)
        return next(map(self.language, codes), None)


@cache
def builtin() -> Vocabulary:
    return Vocabulary()
