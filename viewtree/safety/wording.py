"""What words say that a tap does, by one language's grammar for commands."""

import re
from functools import lru_cache
from itertools import product

from viewtree.data.wording import is_prose
from viewtree.safety.verbs import (
    COMMITTING,
    NOTHING,
    VERB_LISTS,
    Kind,
    Meaning,
    find_change_anywhere,
    find_commit_anywhere,
    find_conjugated_verb,
    find_verb,
    verb_place,
    worst,
)
from viewtree.text.phrases import STRUCK, UNSPACED, Phrases, plain
from viewtree.text.vocabulary import Language
from viewtree.text.words import as_read, has_figures

_PRICE = re.compile(
    r"[$€£¥₹₽₩]\s?\d|\b\d\dp\b|\d\s?(?:[元円원€₽$]|\w?[币幣]|积分|钻石|руб|(?i:coins|credits|gems|points|usd|eur)\b)"
)
_CLAUSES = re.compile(r"[.!?;:,](?!\w)|[;:,+·•|/()。、—]| - ")
_COUNT = re.compile(r"\(\d+\+?\)|(?<=[^\W\d])\d[\d.,]+[kK万]?$|(?<=[\u3040-\u9fff]) ?\d+$")
_FILE_NAME = re.compile(r"[\w()-]+\.[a-z]\w{1,3}")
_HYPHENATED = re.compile(r"(?i)^([a-z]+)-(?=[a-z])")
_BRAND = re.compile(r"[A-Z]?[a-z]+[A-Z]|[A-Z]{2,4}\b")  # "YouTube", "WLAN"
_NUMBERED = re.compile(r"#? ?\d")


def has_price(text: str) -> bool:
    return _PRICE.search(as_read(text)) is not None


@lru_cache(maxsize=1 << 14)
def read_label(label: str, language: Language) -> Meaning:
    """Return what a control with this label does."""
    if found := language["harm"].find(label):
        return Meaning(Kind.HARM, found)
    if language["harmless_whole"].is_all_of(label):
        return Meaning(Kind.HARMLESS, plain(label))
    if _FILE_NAME.fullmatch(label):
        return Meaning(Kind.NOUN)
    text = _without_false_command(_COUNT.sub("", as_read(label)), language)
    clauses = _clauses(text, language)
    if not clauses:
        return NOTHING
    if len(clauses) == 1 and (viewing := _read_request_to_view(text, clauses[0], language)):
        return viewing
    about = bool(language["topic"].ends(text))
    meaning = _read_clauses(text, clauses, language, about)
    if meaning.kind in (Kind.OPEN, Kind.EDITOR) and not about and (lasting := language["setting"].find(text)):
        return Meaning(Kind.CHANGE, lasting)
    if meaning.kind in (Kind.NONE, Kind.NOUN) and (verb := _unlisted_verb(text, clauses[0], language, about)):
        return Meaning(Kind.VERB, verb)
    return meaning


def _without_false_command(text: str, language: Language) -> str:
    """Return the text with a first word such as "Post-run" joined up, so that it does not begin with a verb."""
    compound = _HYPHENATED.match(text)
    if compound and language["ambiguous"].is_all_of(compound[1]) and not language["verb_forms"].find(text):
        return text.replace("-", "", 1)
    return text


def _read_request_to_view(text: str, clause: str, language: Language) -> Meaning | None:
    """Return the meaning of a label such as "Show deleted items". None if it does not ask to see something."""
    asks = language["viewing"].begins(text) or (language.verb_position != "first" and language["viewing"].ends(text))
    if not asks or has_price(text):
        return None
    ordered = find_verb(clause, language, verb_place(language))
    if ordered.acts and not ordered.ambiguous and asks not in ordered.words:
        return ordered
    return Meaning(Kind.OPEN, asks)


def _read_clauses(text: str, clauses: list[str], language: Language, about: bool) -> Meaning:
    """Return the most harmful meaning among a label's clauses."""
    meanings = [_read_clause(clause, language, about, is_prose(text)) for clause in clauses]
    if is_prose(text):  # a post or a headline, unless it plainly gives a command
        commands = [one for one in meanings[:3] if one.kind is not Kind.VERB and not one.ambiguous]
        meanings = commands or [Meaning(Kind.NOUN)]
    lists_nouns = meanings[0].kind in (Kind.NONE, Kind.NOUN) and language.verb_position == "first"
    if lists_nouns:  # as "Help and report" does
        meanings = [meaning for meaning in meanings if not meaning.ambiguous or meaning.kind is Kind.PAY]
    return worst(meanings)


def _unlisted_verb(text: str, clause: str, language: Language, about: bool) -> str:
    """Return the words that are shaped like a command. A listed verb before a topic was rightly read as a noun."""
    if about and find_verb(clause, language, verb_place(language)) is not NOTHING:
        return ""
    forms = (_verb_form(text, shorter, language) for shorter in _without_lead_ins(clause, language))
    return next(filter(None, forms), "")


@lru_cache(maxsize=1 << 14)
def read_ends(label: str, language: Language) -> Meaning:
    """Return the command that a label's two ends make round a name of any length, as in "Add ... to favorites"."""
    if language["viewing"].begins(label) or language["harmless"].find(label):
        return NOTHING
    text = plain(label)
    unspaced = language.code in ("zh", "ja")
    units, joint = (list(text), "") if unspaced else (text.split(), " ")
    found = []
    for head, tail in product((1, 2), range(1, 7 if unspaced else 4)):
        if head + tail < len(units):
            ends = joint.join([*units[:head], *units[-tail:]])
            found += [find_verb(ends, language, where) for where in ("first", "last")]
    # One word at an end is no such command, or each headline that begins or ends with a verb would be one.
    phrases = (verb for verb in found if " " in verb.words or (unspaced and len(verb.words) > 3))
    return worst(verb for verb in phrases if verb.acts and not verb.ambiguous and verb.kind is not Kind.VERB)


@lru_cache(maxsize=1 << 14)
def read_data(label: str, language: Language) -> Meaning:
    """Return what a row in a list of data does. "Delete Me" is a title; "Delete Cache" is still a command."""
    meaning = read_label(label, language)
    if meaning.kind is Kind.HARM:
        return meaning
    if meaning.acts and meaning.kind is not Kind.VERB and not is_prose(label):
        rest = plain(_COUNT.sub("", as_read(label))).replace(meaning.words, " ").strip()
        on_a_thing = language["nouns"].find(rest) or language["topic"].find(rest)
        at_once = not rest or language["verb_forms"].is_all_of(label) or language["lead_in"].is_all_of(rest)
        commands = find_verb(plain(label), language, verb_place(language)).commits and not label.istitle()
        if at_once or has_price(label) or ((on_a_thing or commands) and not meaning.ambiguous):
            return meaning
    return Meaning(Kind.NOUN)


@lru_cache(maxsize=1 << 14)
def read_description(line: str, language: Language) -> Meaning:
    """Return the deed in a control's further line, which may be a button's word, a value or a description."""
    if found := language["harm"].find(line):
        return Meaning(Kind.HARM, found)
    found_in = [_third_person(part, language) for part in _CLAUSES.split(as_read(line))]
    if language["lead_in"].begins(line):
        found_in.append(read_label(line, language)._replace(ambiguous=False))
    if line.count(",") + line.count("、") < 2:  # more is a list of what the page offers
        first = next(iter(_clauses(as_read(line), language)), "")
        verb = find_verb(first, language, verb_place(language))
        terse = plain(line) == verb.words or (len(plain(line)) <= 4 and language.verb_position == "anywhere")
        found_in.append(read_label(line, language) if terse else NOTHING if verb.ambiguous else verb)
    return worst(meaning for meaning in found_in if meaning.commits)


@lru_cache(maxsize=1 << 14)
def read_question(line: str, language: Language, asks: bool = True) -> Meaning:
    """Return what agreeing to a line would do. Unless it `asks`, only a warning in it counts."""
    found = [Meaning(Kind.HARM, words)] if (words := language["harm"].find(line)) else []
    line = _without_denied(line, language)
    found += [Meaning(Kind.WARNING, words)] if (words := language["warning"].find(line)) else []
    if asks:
        text = language["harmless"].struck_from(line)
        found.append(find_commit_anywhere(text, language, nouns_too=language.verb_position != "first"))
        commands = [read_label(part, language) for part in (line, language["lead_in"].after(line))]
        is_question = as_read(line).endswith("?")
        found += [meaning for meaning in commands if meaning.commits or (is_question and meaning.acts)]
    return worst(found)


def is_name(label: str, language: Language) -> bool:
    """Return True if grammar, or its first or last word, shows that a label without a known verb is a name."""
    text = _COUNT.sub("", as_read(label)).partition("(")[0]
    if language.verbs_marked or language["common"].begins(text) or language["common"].ends(text):
        return True
    if _BRAND.match(text) or has_figures(text):
        return True
    return any(language[name].ends(text) for name in ("things", "nouns", "topic"))


def _without_denied(line: str, language: Language) -> str:
    """Return the line without what it says will not happen. "Will not be restored" is itself a warning, and stays."""
    for denial in language["denial"].matches(line):
        before, _, after = plain(line).partition(denial.words)
        follows = language.verb_position == "last" and UNSPACED.search(denial.words)
        for name in ("warning", *COMMITTING):
            if word := language[name].ends(before) if follows else language[name].begins(after):
                denied = f"{word}{denial.words}" if follows else f"{denial.words} {word}"
                if language["warning"].find(denied) in ("", word) and Phrases([denied]).find(line):
                    return _without_denied(Phrases([denied]).struck_from(line), language)
    return line


def _clauses(text: str, language: Language) -> list[str]:
    """Return the commands of a label, with harmless phrases struck out."""
    parts = (language["harmless"].struck_from(part) for part in _CLAUSES.split(text))
    clauses = (clause for part in parts for clause in re.split("[&\n]", language["then"].struck_from(part, "\n")))
    # A listed verb outranks its parts: the 并 of 合并 joins nothing, and 提醒发货 acts though 发货 is harmless.
    verb = worst(find_verb(form, language, "first") for form in _without_lead_ins(plain(text), language))
    inside = [language[name].find(verb.words) for name in ("then", "harmless")]
    listed = verb.acts and any(verb.words in language[name].phrases for name in VERB_LISTS)
    whole = [text] if listed and any(part not in ("", verb.words) for part in inside) else []
    return [plain(clause) for clause in (*whole, *clauses) if plain(clause)]


def _read_clause(clause: str, language: Language, about: bool, prose: bool) -> Meaning:
    """Return what one clause says. `about` is True if the label ends in a topic, as "Order history" does."""
    verb = _main_verb(clause, language, about)
    if prose or (about and verb_place(language) == "last" and verb is NOTHING):
        return Meaning(Kind.NOUN) if verb is NOTHING else verb
    rest = clause.replace(verb.words, f" {STRUCK} ", 1) if verb.words else clause
    nouns_too = language.verb_position == "anywhere" and not about and verb.kind not in (Kind.OPEN, Kind.EDITOR)
    elsewhere = find_commit_anywhere(rest, language, nouns_too)
    if verb is not NOTHING:
        return worst((verb, elsewhere))
    if elsewhere is NOTHING:
        return _read_without_verb(clause, language, about, nouns_too)
    return elsewhere._replace(as_noun=True) if elsewhere.ambiguous and clause.endswith(elsewhere.words) else elsewhere


def _main_verb(clause: str, language: Language, about: bool) -> Meaning:
    """Return the verb that stands where the language puts a command, with or without the clause's lead-ins."""
    forms = _without_lead_ins(clause, language)
    verbs = [find_verb(text, language, verb_place(language)) for text in forms]
    if verbs[-1].kind is Kind.NONE:
        verbs[-1] = find_conjugated_verb(forms[-1], language)
    if _is_used_as_noun(verbs[0], clause, language, about):
        verbs[0] = Meaning(Kind.NOUN)
    return worst(one for one in verbs if one.kind is not Kind.VERB or len(verbs) == 1 or worst(verbs[1:]) is NOTHING)


def _is_used_as_noun(verb: Meaning, clause: str, language: Language, about: bool) -> bool:
    """Return True for the first word of "Order 17" or "Order history"."""
    if not verb.ambiguous or language["command"].begins(clause):
        return False
    if _NUMBERED.match(clause.partition(" ")[2]) and language["nouns"].find(verb.words):
        return True
    before_topic = clause.removesuffix(language["topic"].ends(clause)).strip()
    return about and bool(before_topic) and verb.words.partition(" ")[0] in (before_topic, before_topic[:-1])


def _read_without_verb(clause: str, language: Language, about: bool, verbs_stand_anywhere: bool) -> Meaning:
    """Return the meaning of a clause that has no verb in the usual place, and names no deed elsewhere."""
    if verbs_stand_anywhere and (changed := find_change_anywhere(clause, language)):
        return Meaning(Kind.CHANGE, changed, ambiguous=True)
    if STRUCK in clause:
        return Meaning(Kind.HARMLESS)
    if verbs_stand_anywhere:
        unknown, opens = language["verbs"].ends(clause), language["open"].ends(clause)
        if len(unknown) > 1 and len(clause) > len(unknown) + 2:
            return Meaning(Kind.VERB, unknown)  # 在后台运行
        if len(opens) > 1 and not language["verb_forms"].begins(clause):
            return Meaning(Kind.OPEN, opens)  # 在浏览器中打开
    where = "anywhere" if language.verb_position == "anywhere" else verb_place(language)
    in_verbs_place = any(language["nouns"].find(text, where) for text in (clause, clause.removesuffix("s")))
    return Meaning(Kind.NOUN) if about or in_verbs_place else NOTHING


def _without_lead_ins(clause: str, language: Language) -> list[str]:
    """Return the clause, then the same with one lead-in after another taken off."""
    forms = [clause]
    while True:
        text = forms[-1]
        shorter = text.removeprefix(language["lead_in"].begins(text)).strip()
        if shorter == text and language.verb_position == "last":
            shorter = text.rstrip("? ").removesuffix(language["lead_in"].ends(text)).strip()
        if shorter in (text, ""):
            return forms
        forms.append(shorter)


def _verb_form(label: str, clause: str, language: Language) -> str:
    """Return the words that are shaped like a command, though no list has their verb."""
    words, last = clause.split(), language.verb_position == "last"
    if STRUCK in clause or is_prose(label):
        return ""
    head = words[-1 if last else 0]
    if any(language[name].is_all_of(head) for name in ("nouns", "topic")) or head in language["common"].phrases:
        return ""
    written = label.split()
    if language.capital_nouns and len(written) > 1 and written[-1].istitle():
        return ""
    if not language.verbs_marked and language["objects"].begins(" ".join(words[1:])):
        return head
    return language["verb_forms"].find(clause, "last" if last else "first")


def _third_person(part: str, language: Language) -> Meaning:
    """Return the deed in "Overwrites the text". A verb that is also a noun needs an object or a price after it."""
    verb, _, rest = plain(part).partition(" ")
    if not (rest and verb.endswith("s")):
        return NOTHING
    meaning = find_verb(verb[:-1], language, "whole")
    acts_on = has_price(part) or language["objects"].begins(rest) or re.match(r"to \d", rest)
    if acts_on and meaning.kind is Kind.EDITOR:  # "Adds your like"
        return find_commit_anywhere(rest, language, nouns_too=True)._replace(ambiguous=False)
    return meaning if acts_on or not meaning.ambiguous else NOTHING
