"""Reads a statement as clauses. Words that no pattern matches become an `unclear` clause, and are never passed over."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from rapidfuzz import fuzz

from testgen.names import MapNames
from testgen.scenes.patterns import Filled, Matcher, StepPattern, after_space, is_word_end, languages
from testgen.scenes.statements import Statement

RESULTS = ("page", "start", "details", "shows", "hides", "list", "toast", "is_on", "is_off", "value", "closed")
_SECTIONS = {  # whose patterns are tried under each label, in this order
    "given": ("given", "steps"),
    "step": ("steps", "given", "results", "alone"),
    "expect": ("results", "steps", "alone"),
}
_UNLABELLED = ("steps", "given", "results")
_ALONE = {"step": "go", "expect": "shows"}
_AS_RESULT = {"go": "page", "go_start": "start"}  # what "opens Help" means among the expected results
_QUOTED = re.compile(
    r"\*\*(\S.*?)\*\*|__(.+?)__|`(.+?)`|「(.+?)」|『(.+?)』|【(.+?)】|《(.+?)》|«(.+?)»|\[(.+?)\]"
    r"|[“”„\"＂](.+?)[“”\"＂]|(?<![A-Za-z0-9])[‘'](\S.*?)[’'](?![A-Za-z])|\*([^\s*].*?)\*",
    re.S,
)
_LITERAL = re.compile(r"[\w@+.-]*[\d@][\w@+.-]*(?<!\.)", re.A)  # a value that needs no quotation marks
_WORDS = re.compile(r"[A-Za-z][A-Za-z-]*|[\u4e00-\u9fff]{1,6}")
_UNKNOWN_NAME = re.compile(r"\w[\w -]{0,30}")
_UP_TO_A_STOP = re.compile(rf"(?:{_QUOTED.pattern}|[^。；;，,.\n]|[.,](?=\S))*.?", re.S)
_LONGEST = 2000  # characters of one statement; more is prose
# Words that turn a name into something else. A noun of the writer's own must not hide one.
_DENIAL = re.compile(r"[不没未非无勿别禁除若]|如果|\b(?:not?|never|without|except|unless|if|only|and|or)\b", re.I)


@dataclass(frozen=True)
class Clause:
    """One action or one expected result. Its `kind` is a key of a language's table, or `given` or `unclear`."""

    kind: str
    text: str  # as the document has it
    line: int
    name: str = ""  # of the page, the control or the field; for `create`, the kind of record
    value: str | None = None
    quoted: bool = False
    is_known: bool = True  # False where `name` is unquoted words that the app does not have
    is_place: bool = False  # it says where the next result shows
    follows_tap: bool = False  # within one sentence, so it may say what that tap leads to


def read_clauses(statement: Statement, names: MapNames) -> list[Clause]:
    """Return the statement's clauses. A precondition that is not understood is one `given` clause."""
    text = statement.text
    if len(text) > _LONGEST:
        return [Clause("unclear", f"{text[:80]}…", statement.line)]
    strict = _ClauseReader(statement, names, takes_any_name=False)
    clauses, position = strict.read(0)
    if position >= len(text):
        return clauses
    if statement.role == "given":
        return [Clause("given", text, statement.line)]
    lenient = _ClauseReader(statement, names, takes_any_name=True)
    while position < len(text):
        stop = _UP_TO_A_STOP.match(text, position)
        end = stop.end() if stop else len(text)
        guessed, reached = lenient.read(position, end)
        words = text[position:end].strip(" \n。；;，,.")
        clauses += guessed if reached >= end else [Clause("unclear", words, statement.line)]
        more, position = strict.read(after_space(text, end))
        clauses += more
    return clauses


def names_quoted_in(clause: Clause) -> list[Clause]:
    """Return a clause for each quoted name in words that were not understood, unless those may say what to type."""
    folded = clause.text.lower()
    verbs = (word for language in languages() for word in language.words_of(language.phrases["typing"]))
    if any(_occurs(verb, folded) for verb in verbs):
        return []
    return [replace(clause, name=_inside(found), quoted=True) for found in _QUOTED.finditer(clause.text)]


def nearest_example(words: str) -> str:
    """Return the example of the pattern that reads most like these words."""
    folded = words.lower()
    has = {example: {word for word in own if _occurs(word, folded)} for example, own in _words_by_example().items()}
    uses = Counter(word for shared in has.values() for word in shared)  # a word that few patterns have says most
    return max(has, key=lambda one: sum(1 / uses[word] for word in has[one]) + fuzz.ratio(words, one) / 1000)


@cache
def _words_by_example() -> dict[str, set[str]]:
    return {step.example: language.words_of(step.pattern) for language in languages() for step in language.steps}


def _occurs(word: str, text: str) -> bool:
    return re.search(rf"(?<![a-z]){re.escape(word)}(?![a-z])", text) is not None


class _ClauseReader:
    """With `takes_any_name`, unquoted words that the app lacks may fill a slot, so that they can be reported."""

    def __init__(self, statement: Statement, names: MapNames, takes_any_name: bool) -> None:
        self._statement, self._text, self._names = statement, statement.text, names
        self._takes_any_name = takes_any_name
        self._name_ends: defaultdict[int, list[int]] = defaultdict(list)
        for start, end in reversed(names.spans(self._text)):
            self._name_ends[start].append(end)
        self._matchers = [Matcher(self._text, language, self._fill) for language in languages()]

    def read(self, start: int, stop: int | None = None) -> tuple[list[Clause], int]:
        """Return the clauses that cover most of the text from `start`, and where the last whole one of them ends."""
        stop = len(self._text) if stop is None else stop
        first = max(self._after_joiner(start), default=start)
        readings: dict[int, list[Clause]] = {first: []}  # by where the next clause begins
        whole = {first}  # those of the places that follow a joiner, or end the text
        for position in range(first, stop):
            before = readings.get(position)
            for end, clauses, stands_alone in self._clauses_at(position) if before is not None else ():
                joined = self._after_joiner(end)
                whole.update(joined)
                if stands_alone and not (joined and position in whole):
                    continue
                for following in (*joined, *([] if stands_alone else [after_space(self._text, end)])):
                    readings.setdefault(following, self._appended(before or [], clauses, position))
        reached = max(whole & readings.keys(), key=lambda place: (min(place, stop), -place))
        return readings[reached], reached

    def _appended(self, before: list[Clause], clauses: list[Clause], position: int) -> list[Clause]:
        joiner = self._text[:position].rstrip(" ")[-1:]
        follows_tap = bool(before) and before[-1].kind in ("tap", "tap_any", "back") and joiner not in "。；;.\n"
        return [*before, *(replace(clause, follows_tap=follows_tap) for clause in clauses)]

    def _after_joiner(self, end: int) -> list[int]:
        """Return where the next clause can begin. The end of a line, and of the text, join as a full stop does."""
        ends = [after for matcher in self._matchers for after, _ in matcher.matches("<joiner>", end)]
        if self._text[end:].lstrip(" ")[:1] in ("", "\n"):
            ends.append(end)
        return [after_space(self._text, after) for after in ends]

    def _clauses_at(self, start: int) -> Iterator[tuple[int, list[Clause], bool]]:
        role = self._statement.role
        for section in _SECTIONS.get(role, _UNLABELLED):
            for matcher in self._matchers:
                steps = (step for step in matcher.steps if step.section == section)
                for step in (step for step in steps if section != "alone" or step.kind == _ALONE[role]):
                    for end, slots in matcher.matches(step.pattern, start):
                        yield end, list(self._clauses_of(step, slots, self._text[start:end])), section == "alone"

    def _clauses_of(self, step: StepPattern, slots: tuple[Filled, ...], words: str) -> Iterator[Clause]:
        """Yield the place first, then one clause for each name, and last what must be absent."""
        kind = _AS_RESULT.get(step.kind, step.kind) if self._statement.role == "expect" else step.kind
        value = next((slot.words for slot in slots if slot.slot == "value"), None)
        plain = Clause(kind, " ".join(words.split()), self._statement.line, value=value)

        def named(kind: str, *wanted: str) -> list[Clause]:
            own = (slot for slot in slots if slot.slot in wanted)
            return [replace(plain, kind=kind, name=s.words, quoted=s.quoted, is_known=s.is_known) for s in own]

        yield from (replace(place, is_place=True) for place in named("page" if kind in RESULTS else "at", "place"))
        noun = " ".join(slot.words for slot in slots if slot.slot == "noun")
        yield from named(kind, "name", "field") or [replace(plain, name=noun if kind == "create" else "")]
        yield from named("hides", "absent")

    def _fill(self, slot: str, start: int) -> Iterator[tuple[int, Filled]]:
        text = self._text
        if slot == "noun":
            yield from ((end, Filled(slot, text[start:end])) for end in self._ends_of(_WORDS, start))
        elif quoted := _QUOTED.match(text, start):
            words = _inside(quoted)
            yield quoted.end(), Filled(slot, words if slot == "value" else self._as_the_app_says(words), True)
        elif slot == "value":
            yield from ((found.end(), Filled(slot, found[0])) for found in filter(None, [_LITERAL.match(text, start)]))
        else:
            yield from ((end, Filled(slot, self._names.spelling(text[start:end]))) for end in self._name_ends[start])
            unknown = self._ends_of(_UNKNOWN_NAME, start) if self._takes_any_name else ()
            yield from ((end, Filled(slot, text[start:end], is_known=False)) for end in unknown)

    def _ends_of(self, words: re.Pattern[str], start: int) -> list[int]:
        """Return each place at which a run of the writer's own words can end, the nearest first."""
        run = words.match(self._text, start)
        ends = (end for end in range(start + 1, run.end() + 1 if run else 0) if is_word_end(self._text, end))
        return [end for end in ends if self._text[end - 1] != " " and not _DENIAL.search(self._text[start:end])]

    def _as_the_app_says(self, words: str) -> str:
        """Return a quoted name as the map has it, which may be without its noun: “设置页面” is 设置."""
        suffixes = (suffix for language in languages() for suffix in language.table["suffixes"])
        forms = (words, *(words.removesuffix(suffix).strip() for suffix in suffixes))
        return self._names.spelling(next(filter(self._names.has, forms), words))


def _inside(quoted: re.Match[str]) -> str:
    """Return the words between the marks. Of a name that is both bold and quoted, return the inner one."""
    words = re.sub(r"(?<=[\u2e80-\u9fff])\s*\n\s*", "", quoted[quoted.lastindex or 0].strip())
    inner = _QUOTED.fullmatch(words) if quoted[0][0] in "*_" else None
    return _inside(inner) if inner else re.sub(r"\\(?=\W)", "", re.sub(r"\s*\n\s*", " ", words))
