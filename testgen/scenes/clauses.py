"""Reads a scene's sentences as clauses, by their verbs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import cast

from testgen.names import MapNames
from testgen.scenes import phrasing as say
from testgen.scenes.document import Scene, Statement
from testgen.scenes.nouns import ACTIONS, RESULTS, Clause, Kind, NounReader
from testgen.scenes.passage import Passage

_SITUATIONS: dict[Kind, re.Pattern[str]] = {"signed_out": say.SIGNED_OUT, "sign_in": say.SIGNED_IN, "wait": say.ALWAYS}
_AFTER_SITUATION = re.compile(r"^(?:状态|的|用户|下|时|\s+(?:as an? )?(?:user|admin|customer)\b)*")
_BEFORE_VERB = re.compile(r"(?:\b(?:to|should|must|will) |即?可以?|应该?|[会将则再])$")
_BY_THE_APP = re.compile(r"\b(?:it|this|that|app|system|should)\b|系统|自动|应(?!用)", re.I)
_DENIED = re.compile(r"(?:不|未|无法|\bnot |n't |\bwithout |\bnever |cannot )(?:[会能应再要]|be )*$")
_FOLLOWS = re.compile(
    r"(?:即?可以?|[会将应则]|页面|系统|自动|成功)*(?:进入|打开|返回|回到|查看|切换)|to |opens|returns|goes"
)
_WITH = re.compile(rf"(.*\b(?:opens|appears|shown|displayed|{say.PAGE_NOUN})) (with .*)")
_MAX_SENTENCE = 600  # characters; reading one takes time by the square of its length
_PROSE = ("given", "unchecked", "unclear", "wait", "sign_in", "launch")
_PRONOUN = re.compile(r"\bit$|它|该按钮|该入口|^点击$")


def read_clauses(scene: Scene, names: MapNames) -> list[Clause]:
    """Return the scene's clauses in order. A summary counts only in a scene that has no steps besides."""
    read = [(s, clause) for s in scene.statements for clause in _ClauseReader(s, names).clauses()]
    if any(clause.kind in ACTIONS for s, clause in read if s.role != "about"):
        read = [(s, clause) for s, clause in read if s.role != "about"]
    clauses: list[Clause] = []
    first = next((clause.kind for _, clause in read if clause.kind in (*ACTIONS, *RESULTS, "at")), None)
    for statement, clause in read:
        has_begun = any(earlier.kind in (*ACTIONS, *RESULTS, "at") for earlier in clauses)
        if statement.role in ("free", "about") and clause.kind == "unchecked" and first and not has_begun:
            # Prose at the start tells what the scene is for, or else it is what brings the first result about.
            is_purpose = first not in RESULTS or say.PURPOSE.search(statement.text)
            if is_purpose and not statement.listed and not clause.name:
                continue
            clause = replace(clause, kind="unclear")
        if (
            clauses
            and clause.kind in ("tap", "go")
            and not (clause.name or clause.what == "layer")
            and _PRONOUN.search(clause.text)
        ):
            clause = replace(clause, name=clauses[-1].name, quoted=clauses[-1].quoted)
        if clauses and clause.kind == "type" and re.fullmatch("登录|(?:sign|log) ?in", clauses[-1].text, re.I):
            clauses.pop()  # "Sign in: type the name..." says twice what it does
        clauses.append(clause)
    return clauses


class _ClauseReader:
    """Reads one statement."""

    def __init__(self, statement: Statement, names: MapNames) -> None:
        self._role, self._names, self._text = statement.role, names, Passage(statement.text, names)
        self._nouns = NounReader(self._text, statement.line)

    def clauses(self) -> Iterator[Clause]:
        for _, sentence in self._text.split(say.SENTENCE_END, self._text.text):
            is_prose = len(sentence) > _MAX_SENTENCE
            found = [self._nouns.clause("unclear", sentence)] if is_prose else self._sentence(sentence)
            # Among the expected results, an action counts only where a result follows from it.
            if self._role == "expect" and not any(clause.kind in RESULTS for clause in found):
                found = [self._nouns.clause("unchecked", sentence) if c.kind in ACTIONS else c for c in found]
            yield from found if self._role == "step" else _with_consequences(found)
            # No quoted name may go unnoticed, however the sentence was read.
            read = " ".join(f"{c.text if c.kind in _PROSE else c.name} {c.value or ''}" for c in found)
            if any((say.spelling_of(name, self._names) or name) not in read for name in self._text.quotes(sentence)):
                yield self._nouns.clause("given" if self._role == "given" else "unchecked", sentence)

    def _sentence(self, sentence: str) -> list[Clause]:
        text, nouns, role = self._text, self._nouns, self._role
        pieces = [(j, part) for j, piece in text.split(say.SEPARATOR, sentence) for part in self._by_verb(piece)]
        found: list[Clause] = []
        verb: Kind | None = None
        for place, (joint, piece) in enumerate(pieces):
            rest = pieces[place + 1 :]
            if text.find(say.CONDITION, piece) and (role == "expect" or not say.ACTION.search(piece)):
                return [*found, nouns.clause("given" if role == "given" else "unchecked", sentence)]
            if own := [] if joint == "list" and piece.startswith("有") else self._with_verb(piece):
                verb = own[-1].kind
            elif say.PLACE.match(piece) or (not joint and rest and say.ENDS_AS_PAGE.search(piece)):
                own = nouns.place(piece, role == "expect")
                if own[1:] and own[-1].quoted and not re.search(f"的{say.NAME}", piece):  # a verb that is not known
                    own = [
                        own[0],
                        *(replace(c, kind="shows", what="") for c in own[1:]),
                        nouns.clause("unchecked", piece),
                    ]
            elif not text.is_filler(piece) or (verb in RESULTS and text.name_in(piece)):
                is_path = "path" in (joint, rest[0][0] if rest else "") and verb not in ("tap", *RESULTS)
                own = self._bare(piece, "go" if is_path else verb, joint, rest)
            found += own
        return found

    def _by_verb(self, piece: str) -> Iterator[str]:
        """Cut a piece before each further verb, as in 点击设置进入设置页 and "tapping Help opens the FAQ"."""
        text, start = self._text, 0
        for before, verb in pairwise(text.find(say.VERB, piece)):
            between, rest = piece[before.end() : verb.start()], piece[verb.end() :]
            helper = _BEFORE_VERB.search(between)
            is_noun = verb[0].isascii() and not helper and not re.search(r"(?:s|ing|ed)\b", verb[0])
            is_name = not rest.strip() or (text.is_filler(rest) and self._names.has(verb[0]))
            has_object = not text.is_filler(between) or self._names.spans(between) or _PRONOUN.match(between.strip())
            if (has_object or before.lastgroup in ("back", "wait")) and not is_noun and not is_name:
                cut = verb.start() - len(helper[0] if helper else "")
                yield piece[start:cut].strip()
                start = cut
        two_results = _WITH.fullmatch(piece[start:])  # "The About page opens with the version"
        yield from two_results.groups() if two_results else [piece[start:]]

    def _with_verb(self, piece: str) -> list[Clause]:
        """Return the clauses of a piece that has a verb, or else none."""
        text, nouns = self._text, self._nouns
        if situation := self._situation(piece):
            return situation
        # In 进入店铺资质, the control 进入店铺 is not meant.
        verbs = text.find(say.VERB, piece) or ([] if text.name_in(piece) else list(say.VERB.finditer(piece)))
        state = next(iter(text.find(say.STATE, piece)), None)
        verb = next((verb for verb in verbs if not state or verb.end() <= state.start()), None)
        follower = state or next(iter(verbs[1:]), None)
        if verb and follower and self._names.has(verb[0]) and text.is_filler(piece[verb.end() : follower.start()]):
            # A control such as Open, unless the second verb is the name.
            verb = None if state else verb if text.is_filler(piece[follower.end() :]) else follower
        if state and (verb is None or verb.lastgroup in ("shows", "wait")):
            subject = piece[: state.start()]
            if not text.is_filler(subject) or text.name_in(subject) or re.search(say.PAGE_NOUN, subject, re.I):
                return self._state(piece, state)
            if state[0].strip() == "opens":  # "the message opens"
                return [replace(nouns.clause("shows", piece), what="page")]
        if piece.lower().startswith("with "):
            return nouns.things("shows", piece, piece[5:])
        return self._act(piece, verb) if verb else []

    def _situation(self, piece: str) -> list[Clause]:
        """Read "signed in", "signed out", and what always holds, with whatever the piece says after it."""
        for kind, words in _SITUATIONS.items():
            found = next(iter(self._text.find(words, piece)), None)
            if found and (self._role != "expect" or kind == "wait") and not say.ACTION.search(piece[: found.start()]):
                rest = _AFTER_SITUATION.sub("", piece[found.end() :]).strip()
                place = self._nouns.place(rest, is_result=False) if say.ENDS_AS_PAGE.search(rest) else []
                return [self._nouns.clause(kind, piece), *(self._with_verb(rest) or place)]
        return []

    def _act(self, piece: str, verb: re.Match[str]) -> list[Clause]:
        nouns, role = self._nouns, self._role
        kind, subject, thing = cast(Kind, verb.lastgroup), piece[: verb.start()], piece[verb.end() :].strip()
        if _DENIED.search(subject) or (role == "expect" and kind in ("sign_in", "launch")):
            return [nouns.clause("given" if role == "given" else "unchecked", piece)]
        if kind == "wait" and (self._text.quotes(thing) or self._text.name_in(re.sub("^(?:down|up) ", "", thing))):
            found = nouns.things("shows" if re.search(r"可以?$|能$|\bcan $", subject) else "wait", piece, thing)
            return [
                clause for clause in found if clause.kind == "shows" or clause.quoted or self._names.has(clause.name)
            ]
        if kind in ("wait", "unclear") and role == "expect":
            return [nouns.clause("unchecked", piece)]
        if kind in ("sign_in", "wait", "back", "enter", "unclear"):
            return [nouns.clause("closed" if (role, kind) == ("expect", "back") else kind, piece)]
        if kind == "launch" or (kind == "go" and self._is_the_app(thing)):
            return [nouns.clause("launch", piece)]
        if role == "given" and kind in RESULTS:
            return [nouns.clause("given", piece)]
        if kind in ("type", "search"):
            return nouns.typing(kind, piece, subject, thing)
        if subject.endswith("默认") and kind in ("tap", "on", "off"):
            kind, subject = "is_off" if kind == "off" else "is_on", subject[:-2]
        elif kind == "go" and (role == "expect" or _BY_THE_APP.search(subject)):
            kind = "shows"
        elif role == "expect" and kind == "off":
            kind = "closed"
        elif role == "expect" and kind in ACTIONS and re.search(r"可|\bcan\b", subject):
            return [nouns.clause("unchecked", piece)]
        place, things = nouns.place(subject, kind in RESULTS), nouns.things(kind, piece, thing, verb[0])
        # In 版本号应为“1.0” the quoted words are the whole result, and the subject only says what they are.
        is_gloss = all(c.quoted for c in things) and things and not re.match(r"\w+ing ", subject)
        return [*(c for c in place if c.kind != "unchecked" or not is_gloss), *things]

    def _state(self, piece: str, state: re.Match[str]) -> list[Clause]:
        """Read a piece whose verb comes last, as in "Help is shown" and 弹窗关闭."""
        nouns, thing = self._nouns, piece[: state.start()]
        word = next(name for name, value in state.groupdict().items() if value)
        kind = cast(Kind, f"is_{word}" if word in ("on", "off") else word)
        if kind == "shows" and self._is_the_app(thing):
            return [nouns.clause("wait", piece)]
        if self._role == "given":
            return nouns.things("at", piece, thing) if kind == "shows" else [nouns.clause("given", piece)]
        if kind == "shows" and re.match(r"\s*no\b", thing, re.I) and self._text.name_in(thing) is None:
            kind, thing = "hides", thing.lstrip()[2:]
        elif kind == "hides" and re.search(f"{say.LAYER_NOUN}$", thing, re.I):
            kind = "closed"
        return [*nouns.place(state["where"] or "", is_result=True), *nouns.things(kind, piece, thing)]

    def _bare(self, piece: str, verb: Kind | None, joint: str, rest: list[tuple[str, str]]) -> list[Clause]:
        """Read a piece with no verb: one more name of a list, or else prose."""
        text, nouns, role = self._text, self._nouns, self._role
        is_name = text.name_in(piece) is not None or text.is_filler(re.sub(say.NAME, "", piece))
        if verb in ("type", "sign_in") and text.field_ends(piece):
            return nouns.typing("type", piece, "", piece) if verb == "type" else []
        listed = [later for _, later in takewhile(lambda pair: pair[0] in ("list", "comma"), rest)]
        last = next((later for later in listed if self._with_verb(later)), "")
        is_subject = verb is None or (verb not in RESULTS and joint != "path" and ("list", last) in rest)
        if is_subject and text.find(say.STATE, last) and (is_name or (verb is None and len(piece.split()) < 4)):
            return nouns.things(self._with_verb(last)[-1].kind, piece, piece)  # "A, B and C are shown"
        is_listed = joint in ("list", "path") and len(piece.split()) < 5
        if verb in ("tap", "go", "on", "off", *RESULTS) and (is_name or is_listed):
            return nouns.things(verb, piece, piece)
        if role == "given" or (piece.endswith("时") and not is_name):
            return [] if re.fullmatch("无|none|n/?a", piece, re.I) else [nouns.clause("given", piece)]
        if is_name:
            return nouns.things("go" if role == "step" else "shows", piece, piece)
        lacking = [name for name in text.quotes(piece) if not say.spelling_of(name, self._names)]
        return [replace(nouns.clause("unclear" if role == "step" else "unchecked", piece), name="".join(lacking[:1]))]

    def _is_the_app(self, thing: str) -> bool:
        return say.APP.search(thing) is not None and self._text.name_in(thing) is None


def _with_consequences(sentence: list[Clause]) -> list[Clause]:
    """In "tap A to open B", opening B is the tap's result and no further step."""
    found = sentence[:1]
    for place, (before, clause) in enumerate(pairwise(sentence), 2):
        is_last = not any(later.kind in ACTIONS for later in sentence[place:])
        follows = before.kind in ("tap", "hold", "back", "enter") and _FOLLOWS.match(clause.text)
        is_result = clause.kind == "go" and is_last and follows
        found.append(replace(clause, kind="shows", what=clause.what or "page") if is_result else clause)
    return found
