"""A clause, and the reading of what it is about: pages, controls, texts, and values to type."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from testgen.scenes import phrasing as say
from testgen.scenes.passage import Passage

Kind = Literal[
    say.Verb,  # `unclear` is also any action that is not understood
    "at",  # where the next clause happens
    "signed_out",
    "is_on",
    "is_off",
    "closed",
    "given",  # a precondition that no step can bring about
    "unchecked",  # a result that no check can stand for
]
ACTIONS = ("launch", "back", "enter", "hold", "tap", "type", "search", "on", "off", "go", "unclear")
RESULTS = ("shows", "hides", "is_on", "is_off", "closed")

_PLACE_FIRST = re.compile(r"(?P<place>.+?)(?:[中里上下内](?![角方])的?|的|(?=[左右][上下]角|[顶底]部))(?P<thing>.+)")
_PLACE_LAST = re.compile(r"(?P<thing>.+?) (?:in|on|under|from|inside|within|at) (?P<place>.+)", re.I)
_PART_OF_PAGE = re.compile(rf"(?:{say.REGION}|{say.CONTROL_NOUN}|{say.LAYER_NOUN})[中里上内]?\s*$", re.I)
_MODAL = re.compile(r"(?:应[该当]?|需要?|必须|[会将能]|可以?|也|还|\s(?:should|must|shall|will))+\s*$")
_NEGATION = re.compile(r"[不没未非无除]|\b(?:not?|without|except|instead|rather|other than|neither)\b", re.I)
_ARRIVES = re.compile(r"跳转|进入|打开|回到|返回|停留|\b(?:opens?|loads?|(?<!links )(?:to|on|at)\s*$)", re.I)
_LIST = re.compile(
    r"[^的空]{0,4}列表|至少一.{1,5}|at least one \w+"
    r"|(?:an? |the )?(?:(?:list|table) of (?:all )?\w+|(?!.*empty)(?:\w+ )?list)",
    re.I,
)
_LITERAL = re.compile(r"(?<![A-Za-z] )(?<![!-~])[!-~]*[\d@][!-~]*$")  # a value that needs no quotation marks


@dataclass(frozen=True)
class Clause:
    """One action or one expected result. `name` is empty where it names nothing; `what` is the kind of thing meant."""

    kind: Kind
    text: str  # as the document has it
    line: int
    name: str = ""
    what: Literal["", "page", "layer", "control", "any_item", "details", "start", "list"] = ""
    quoted: bool = False  # the name is meant as screen copy
    is_place: bool = False  # it says where the next result shows
    value: str | None = None  # what to type


class NounReader:
    """Makes clauses from the parts of a passage. `piece` is always the whole clause, verb and all."""

    def __init__(self, passage: Passage, line: int) -> None:
        self._text, self._line = passage, line

    def clause(self, kind: Kind, piece: str) -> Clause:
        return Clause(kind, self._text.written(piece), self._line)

    def things(self, kind: Kind, piece: str, thing: str, verb: str = "") -> list[Clause]:
        """Return a clause for each name in `thing`. A control's name may begin with the verb, as 进入店铺 does."""
        text, thing = self._text, thing.strip()
        if kind in ACTIONS and text.name_in(thing) is None:
            thing = re.split(r"或| or ", thing)[0]
        has_noun = say.NOUN.search(thing) is not None
        is_page = bool(say.ENDS_AS_PAGE.search(thing)) and not thing.endswith("标签页")
        is_page |= kind == "shows" and not has_noun and bool(_ARRIVES.search(piece.replace(thing, "")))
        clause = replace(self.clause(kind, piece), what="page" if is_page else "control" if has_noun else "")
        quoted = text.quotes(thing)
        is_any = kind in ACTIONS and not is_page and say.ANY_ITEM.match(thing) and not self._text.names.has(thing)
        if not quoted and not is_any and (name := text.name_in(thing) or (verb and text.name_in(f"{verb} {thing}"))):
            return [replace(clause, name=name, what="" if say.NOUN.search(name) else clause.what)]
        for order in (_PLACE_FIRST, _PLACE_LAST):
            parts = order.fullmatch(thing)
            is_named = parts and (text.quotes(parts["place"]) or text.name_in(parts["place"]))
            if (
                parts
                and (is_named or say.START_PAGE.search(parts["place"]))
                and (is_any or not text.is_filler(parts["thing"]))
            ):
                return [*self.place(parts["place"], kind in RESULTS), *self.things(kind, piece, parts["thing"])]
        if quoted:
            rest = re.sub(f"{say.NAME}|{say.REGION}", " ", thing, flags=re.I)
            says_more = kind in RESULTS and not text.is_filler(rest)
            if says_more and _NEGATION.search(rest):
                return [self.clause("unchecked", piece)]
            return [*(self._quoted(clause, name) for name in quoted), *[self.clause("unchecked", piece)] * says_more]
        return self._nameless(clause, thing) if text.is_filler(thing) and not is_any else [self._loose(clause, thing)]

    def place(self, words: str, is_result: bool) -> list[Clause]:
        """Return where something happens, if that is a page. The place of a result is itself a result."""
        text, marked = self._text, say.PLACE.match(words)
        words = _MODAL.sub("", words[marked.end() :] if marked else words)
        if text.name_in(words) is None and not text.quotes(words) and not say.START_PAGE.search(words):
            if text.is_filler(words) or _PART_OF_PAGE.search(words):
                return []
            if not marked and not re.search(say.PAGE_NOUN, words, re.I):
                return [self.clause("given" if words.endswith("时") else "unchecked", words)] * is_result
        found = self.things("shows" if is_result else "at", words, words)
        return [replace(clause, is_place=True, what=clause.what or ("" if is_result else "page")) for clause in found]

    def typing(self, kind: Kind, piece: str, subject: str, thing: str) -> list[Clause]:
        """Return a clause that types. Its field is named before the verb, after "into", or before the value."""
        text, field, value = self._text, subject, thing
        if found := re.fullmatch(r"(.*?) (?:in|into|as|for) (.+)", thing):
            value, field = found[1], found[2]
        elif found := re.fullmatch(r"(.*?)(?: with |为|=)(.+)", thing):
            field, value = found[1], found[2]
        elif not text.field_ends(subject) and (ends := text.field_ends(thing)):
            field, value = thing[: ends[-1]], thing[ends[-1] :]
        elif kind == "type" and say.ENDS_AS_PAGE.search(thing):
            return self.things("go", piece, thing)  # "enters the Settings page"
        literal = _LITERAL.search(value)
        values = [*text.quotes(value)[-1:], *([literal[0]] if literal else []), *[value] * (kind == "search")]
        place = [] if text.field_ends(subject) else self.place(subject, is_result=False)
        if place and field == subject:
            name = ""
        elif quoted := text.quotes(field):
            name = say.spelling_of(quoted[0], text.names) or quoted[0]
        else:
            bare = re.sub("正确|有效|合法|valid|correct", "", field)
            is_nameless = text.is_filler(re.sub("搜索|search", "", bare, flags=re.I))
            name = text.name_in(bare) or ("" if is_nameless else text.trimmed(bare))
        return [*place, replace(self.clause(kind, piece), name=name, value=next(iter(values), None))]

    def _quoted(self, clause: Clause, name: str) -> Clause:
        known = say.spelling_of(name, self._text.names)
        what = "page" if known != name and say.ENDS_AS_PAGE.search(name) else clause.what
        named = replace(clause, name=known or name, quoted=True, what=what)
        return named if known else self._by_role(named, name)

    def _nameless(self, clause: Clause, thing: str) -> list[Clause]:
        """Read "the dialog", "the page" and "a message"."""
        if clause.kind == "off":
            return [replace(clause, kind="back")]
        if clause.kind in (*ACTIONS, "closed") or clause.what == "page":
            return [replace(clause, what="layer" if re.search(say.LAYER_NOUN, thing, re.I) else clause.what)]
        is_lead_in = not thing.strip() or re.search("[以如]下|following|these", clause.text, re.I)
        return [] if is_lead_in else [replace(clause, kind="unchecked", what="")]

    def _loose(self, clause: Clause, thing: str) -> Clause:
        """Read unquoted words that are no name of the map."""
        named = replace(clause, name=self._text.trimmed(thing))
        if clause.kind in ACTIONS and say.ANY_ITEM.search(thing) and clause.what != "page":
            return replace(named, what="any_item")
        if clause.kind == "shows" and re.fullmatch("(?:a |the )?list|列表", thing):
            return replace(clause, what="page")  # what it holds is said next
        if clause.kind == "shows" and _LIST.fullmatch(thing.strip()):
            return replace(named, what="list")
        if clause.kind == "hides":  # words that the app never shows are absent from any page
            return replace(clause, kind="unchecked", what="")
        return self._by_role(named, thing)

    def _by_role(self, clause: Clause, words: str) -> Clause:
        """Documents call the first page Home and an item's page Details, whatever the app does."""
        if say.START_PAGE.search(words) and self._text.is_filler(say.START_PAGE.sub("", words)):
            return replace(clause, what="start")
        is_details = say.DETAILS.search(say.NOUN.sub("", words)) and (clause.what == "page" or not clause.quoted)
        return replace(clause, what="details") if is_details else clause
