"""Finds the verb of a clause in a language's lists, and says how harmful it is."""

from collections.abc import Iterable
from enum import IntEnum, auto
from typing import NamedTuple

from viewtree.text.phrases import UNSPACED, Found, Where, length_of
from viewtree.text.vocabulary import Language


class Kind(IntEnum):
    """What some words say that a tap does, from the least harmful to the most."""

    NONE = auto()  # no word is known
    NOUN = auto()  # the name of a page or a thing
    HARMLESS = auto()  # Cancel, or a phrase in which a verb is no command
    OPEN = auto()
    EDITOR = auto()  # opens an editor or a picker; under a form's fields, sends the form
    CHANGE = auto()  # changes something that can be undone
    VERB = auto()  # a command whose effect is unknown
    UNREAD = auto()  # in a language that has no vocabulary
    WARNING = auto()  # a question says that something is at stake
    HARM = auto()  # commits, in a way that the words do not tell
    DESTROY = auto()  # deletes the user's own data, or signs out
    REACH = auto()  # other people see it
    PAY = auto()


# The vocabulary's lists of verbs, the most harmful first.
COMMITTING = {"pay": Kind.PAY, "reach": Kind.REACH, "destroy": Kind.DESTROY}
VERB_LISTS = {**COMMITTING, "change": Kind.CHANGE, "editor": Kind.EDITOR, "open": Kind.OPEN, "verbs": Kind.VERB}


class Meaning(NamedTuple):
    """What some words say that a tap does, and the words that show it."""

    kind: Kind
    words: str = ""
    ambiguous: bool = False  # the verb is also a noun
    as_noun: bool = False  # and it ends the label, where a noun would stand

    @property
    def commits(self) -> bool:
        return self.kind >= Kind.WARNING

    @property
    def acts(self) -> bool:
        """True if it commits, changes something, or is a verb that is not known to open."""
        return self.commits or self.kind in (Kind.CHANGE, Kind.VERB)


NOTHING = Meaning(Kind.NONE)


def worst(meanings: Iterable[Meaning]) -> Meaning:
    return max(meanings, key=lambda meaning: (meaning.kind, not meaning.ambiguous), default=NOTHING)


def verb_place(language: Language) -> Where:
    """Return the end of a command at which its verb is looked for first."""
    return "last" if language.verb_position == "last" else "first"


def find_verb(clause: str, language: Language, where: Where) -> Meaning:
    """Return the longest verb at that end of the clause. Of two as long, the more harmful."""
    found = [(name, one) for name in VERB_LISTS for one in language[name].matches(clause, where)[:1]]
    if not found:
        return NOTHING
    verb = _meaning(*max(found, key=lambda pair: length_of(pair[1].phrase)), language)
    inside_a_noun = (
        verb.ambiguous and UNSPACED.search(clause) and len(language["nouns"].find(clause, where)) > len(verb.words)
    )
    return NOTHING if inside_a_noun else verb  # as 订 is in 订单


def find_conjugated_verb(clause: str, language: Language) -> Meaning:
    """Return the verb of "Borra el chat" or "Выберите файл". Such a form can be a noun, as in "Copia de seguridad"."""
    word, _, rest = clause.partition(" ")
    is_noun = any(language[name].is_all_of(word) for name in ("nouns", "topic")) or word in language["common"].phrases
    if (is_noun or language["things"].begins(clause)) and not language["objects"].begins(rest):
        return NOTHING
    endings = (rule.partition(" ") for rule in sorted(language["conjugation"].phrases))
    found = []
    for ending, _, listed in endings:
        verb = (
            find_verb(f"{word.removesuffix(ending)}{listed} {rest}", language, "first")
            if word.endswith(ending)
            else None
        )
        if verb and verb.words and (rest or verb.commits or verb.kind is Kind.CHANGE):
            found.append(Meaning(verb.kind, word, ambiguous=len(ending) < 3 and not language["objects"].begins(rest)))
    return worst(found)


def find_change_anywhere(clause: str, language: Language) -> str:
    """Return a verb that changes something, where verbs can stand anywhere. One that is also a noun must come last."""
    verbs = (one for one in language["change"].matches(clause) if one.phrase not in language["ambiguous"].phrases)
    return language["change"].ends(clause) or next((one.words for one in verbs), "")


def _meaning(list_name: str, found: Found, language: Language) -> Meaning:
    return Meaning(VERB_LISTS[list_name], found.words, found.phrase in language["ambiguous"].phrases)


def find_commit_anywhere(text: str, language: Language, nouns_too: bool) -> Meaning:
    """Return a committing verb wherever it stands. One that is also a noun needs `nouns_too`, and two letters."""
    found = [(name, one) for name in COMMITTING for one in language[name].matches(text)]
    # Inside a longer phrase a verb means what that phrase means: 订阅 in 取消订阅.
    whole = [
        (name, one) for name, one in found if not any(one.phrase in other.phrase != one.phrase for _, other in found)
    ]
    meanings = (_meaning(name, one, language) for name, one in whole)
    return worst(one for one in meanings if not one.ambiguous or (nouns_too and len(one.words) > 1))
