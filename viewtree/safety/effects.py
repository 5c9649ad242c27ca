"""Would tapping this control do harm? In doubt, yes."""

import re

from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.text.urls import possible_verbs
from viewtree.text.vocabulary import Vocabulary, builtin
from viewtree.text.words import id_words

_ID_NOISE = re.compile(r"\b(?:btn|button|action|menu|item|iv|ib|img|image|icon|ic|tv|fab|ll|layout|view|toolbar)\b")
# `fa-trash`, `btn-delete` or `remove`; but not `btn-block`, `float-end` or `order-2`, which only lay it out.
_NAMING_CLASS = re.compile(
    r"(?:fa-|bi-|mdi-|pi-|ti-|ri-|lucide-|[\w-]*icon[-_]|(?=.*(?:btn|button|icon))|(?=[a-zA-Z]+$))(?!.*block$|clear$)(.+)"
)
_COMPOUND = re.compile(r"(?i)^(?:post|end|stop|call|order|star|gift|book)-(?!now|it)")  # as in "Post-run stretches"
_PRICE = re.compile(r"[$€£¥￥₹]\s?\d|\b\d\dp\b|\d\s?(?:[元€]|\w?币|积分|钻石|(?i:coins|credits|gems|points)\b)")
_CLAUSES = re.compile(r"[.!?;:,&+·|。！？；：，]|\band\b|并")
_SENTENCES = re.compile(r"[.;,] |[·•|]")
_THIRD_PERSON = re.compile(r"([A-Za-z]+)s (?=[\w$€£¥₹])")
_TO_MANY = re.compile(r"to \d")
_ASIDE = re.compile(r"[(（/—]| - ")
_TWO_TOPICS = re.compile(r"\w{2}[与和]\w{2}")  # as in 备份与重置; two deeds are joined by 并


def harm_of(control: Control, screen: Screen, vocabulary: Vocabulary | None = None) -> str:
    """Why the control must not be tapped, in words for a person. Empty where nothing speaks against it."""
    vocabulary = vocabulary or builtin()
    return harm_in_words(control, screen, vocabulary) or harm_in_sending(control, vocabulary)


def has_price(text: str) -> bool:
    return _PRICE.search(text) is not None


def harm_in_sending(control: Control, vocabulary: Vocabulary) -> str:
    """A form that does more than ask changes something, whatever its button says."""
    method = "get" if control.kind == "field" else control.node.submits or "get"
    if method == "script":  # every button in a form counts as its submit button, unless it says otherwise
        return "" if vocabulary["refusal"].is_all_of(control.label) else "it sends a form"
    return "" if method == "get" else f"it sends a {method.upper()} request"


def harm_in_words(control: Control, screen: Screen, vocabulary: Vocabulary) -> str:
    """In its words, its id, its address, or the question that it answers."""
    if phrase := address_commitment(control.node.href, vocabulary):
        return f"its address says “{phrase}”"
    if control.kind == "field" or _names_a_place(control, screen, vocabulary):
        return ""
    for line in control.words:
        if not _signs_in(line, screen, vocabulary) and (phrase := _line_commitment(line, control.label, vocabulary)):
            return f"it says “{phrase}”"
    if vocabulary["place"].is_all_of(control.label) or (len(control.words) == 1 and has_price(control.label)):
        return f"it says “{control.label}”"
    if phrase := _id_commitment(control, screen, vocabulary):
        return f"its id says “{phrase}”"
    if question := _answered_question(control, screen, vocabulary):
        return f"it answers “{question[:80]}”"
    # A tap on a bare icon can pass up to the control round it.
    outer = screen.control_of(control.node.parent) if control.node.parent and not control.label else None
    return harm_in_words(outer, screen, vocabulary) if outer and outer.label and not screen.is_backdrop(outer) else ""


def _line_commitment(line: str, label: str, vocabulary: Vocabulary) -> str:
    """In a control's label, or in a further line, which may be a button's word, a value or a description."""
    if _only_views(line, vocabulary):
        return ""
    if line == label:
        return commitment(line, vocabulary)
    phrase = commitment(line, vocabulary, may_begin=_is_terse(line))
    is_value = _is_terse(line) and vocabulary["topic"].ends(label) and not vocabulary["lead_in"].find(line)
    if is_value and vocabulary["dealing"].is_all_of(phrase):  # 支付方式 is set to 微信支付
        return ""
    return phrase or next(filter(None, (_described_deed(p.strip(), vocabulary) for p in _SENTENCES.split(line))), "")


def _described_deed(line: str, vocabulary: Vocabulary) -> str:
    """A verb such as "Overwrites". One that is also a noun, as "Posts" is, needs an object or a sum after it."""
    found = _THIRD_PERSON.match(line)
    if found is None:
        return ""
    verb, rest = found[1], line[found.end() :]
    acts_on = has_price(rest) or vocabulary["objects"].begins(rest) or _TO_MANY.match(rest)
    may_commit = commitment(f"{verb} it", vocabulary) or vocabulary["effect"].is_all_of(verb)
    return f"{verb}s" if vocabulary["harm"].is_all_of(verb) or (acts_on and may_commit) else ""


def _signs_in(line: str, screen: Screen, vocabulary: Vocabulary) -> bool:
    """Unlock spends something and Agree binds, except under a password, or a number and its code."""
    if not vocabulary["sign_in"].is_all_of(line):
        return False
    fields = [control for control in screen.controls if control.kind == "field"]
    by_code = len(fields) > 1 and bool(vocabulary["agreement"].find(line))
    return by_code or any(field.password or vocabulary["secret"].find(field.label) for field in fields)


def _only_views(line: str, vocabulary: Vocabulary) -> bool:
    one_clause = not (_CLAUSES.search(line.rstrip("?？")) or _ASIDE.search(line) or vocabulary["then"].find(line))
    return one_clause and bool(vocabulary["viewing"].begins(line)) and not has_price(line)


def _is_terse(line: str) -> bool:
    """A second line is a description, unless it is as short as a button's word."""
    return len(line.split()) == 1 and (line.isascii() or len(line) <= 4)


def _names_a_place(control: Control, screen: Screen, vocabulary: Vocabulary) -> bool:
    """Follow on a tab opens a feed, and Trash among other folders opens a folder."""
    leads_somewhere = control.tab or screen.shape == "drawer"
    if control.route and vocabulary["new_secret"].is_all_of(control.label):
        return True  # a plain link that says "Reset password" can only open the form
    if vocabulary["feed"].is_all_of(control.label):
        return leads_somewhere
    two_topics = _TWO_TOPICS.fullmatch(control.label) and not any(commitment(w, vocabulary) for w in control.words[1:])
    if not (two_topics or vocabulary["place"].is_all_of(control.label)):
        return False
    row = control.box.width > 0.93 * screen.frame.width and control.node.role != "button"
    return leads_somewhere or (
        row and screen.shape == "page" and sum(c.box.width == control.box.width for c in screen.controls) > 1
    )


def commitment(text: str, vocabulary: Vocabulary, may_begin: bool = True) -> str:
    """The phrase in the text that deletes, pays, sends or the like. `may_begin` where the text can be a command."""
    if vocabulary["harmless_whole"].is_all_of(text):
        return ""
    text = _COMPOUND.sub("x ", text)
    rest = vocabulary["harmless"].struck_from(text)
    if phrase := vocabulary["harm"].find(rest):
        return phrase
    if may_begin and vocabulary["harm_whole"].is_all_of(rest):
        return rest
    clauses = [vocabulary["harmless"].struck_from(clause) for clause in _CLAUSES.split(text) if may_begin]
    commands = [*([rest, *clauses] if may_begin else []), vocabulary["lead_in"].after(rest)]
    first = next(filter(None, map(vocabulary["harm_first"].begins, commands)), "")
    dealing = vocabulary["dealing"].find(rest)
    # "Purchase history" is a page, but "Save settings" and "确认支付方式" are deeds.
    if vocabulary["topic"].ends(rest) and not vocabulary["command"].begins(rest):
        return ""
    return dealing or first


def address_commitment(url: str, vocabulary: Vocabulary) -> str:
    """The word by which a URL reads like an action, as `/logout` and `?do=delete` do."""
    return next(filter(None, (commitment(verb, vocabulary, may_begin=False) for verb in possible_verbs(url))), "")


def _id_commitment(control: Control, screen: Screen, vocabulary: Vocabulary) -> str:
    """`post_row` with a title on it is a noun; `post_button` on a bare icon is a verb."""
    wordless = not any(char.isalpha() for char in control.label)
    nodes = [control.node]
    if wordless:
        nodes += [node for node in control.node.walk() if screen.control_of(node) is control]
    names = [name for node in nodes for name in (node.rid, node.test_id)]
    if wordless:  # an icon font's class, such as `fa-trash`, is all that names its picture
        classes = (name for node in nodes for name in node.style_names)
        names += [found[1] for name in classes if (found := _NAMING_CLASS.fullmatch(name))]
    for name in filter(None, names):
        words = _ID_NOISE.sub(" ", id_words(name)).strip()
        as_verb = wordless and control.box.width * 3 < screen.frame.width
        if words and (phrase := commitment(words, vocabulary, may_begin=as_verb)):
            return phrase
        if as_verb and (phrase := vocabulary["harm_first"].begins(words.rpartition(" ")[2])):
            return phrase
        if as_verb and (phrase := vocabulary["harm_in_id"].find(words)):
            return phrase
        if as_verb and vocabulary["place"].is_all_of(words):
            return words
    return ""


def _answered_question(control: Control, screen: Screen, vocabulary: Vocabulary) -> str:
    """In a dialog that warns, anything but a refusal may be its OK. On a page, only what reads as one."""
    label = control.label
    if len(screen.controls) == 1 and vocabulary["acknowledgement"].is_all_of(label):
        return ""
    if vocabulary["refusal"].is_all_of(label) or vocabulary["back"].is_all_of(label):
        # "Cancel this order?" makes a plain Cancel ambiguous.
        asked = screen.shape == "dialog" and not vocabulary.is_plain_answer(screen.title)
        echoed = asked and label and commitment(screen.title, vocabulary).startswith(label.casefold())
        return screen.title if echoed else ""
    agrees = bool(vocabulary["assent"].begins(label) or vocabulary["consent"].is_all_of(label))
    if screen.shape != "dialog" and not (agrees and len(label) < 30):
        return ""
    for line, _ in screen.texts:
        asks = screen.shape == "dialog" or line.endswith(("?", "？"))  # a heading on a page is no command
        warns = commitment(line, vocabulary, may_begin=asks) or vocabulary["warning"].find(
            vocabulary["harmless"].struck_from(line)
        )
        if warns or (agrees and has_price(line)):
            return line
    return ""
