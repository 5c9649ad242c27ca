"""Is this the same label, or the same id, after a release has touched it up?

A label that gained a counter, a bracket or a word is the same label. One in which a word or a number was swapped
is another: `Export list` is not `Import list`, however many letters they share.
"""

import re
import unicodedata
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from viewtree.text.words import as_read, fold, id_words, without_running

SAME = 1.0  # but for case, punctuation and counters
TOUCHED_UP = 0.9  # a filler word, a plural, a spelling
EXTENDED = 0.65  # a word was added or dropped, which may have made it another control
_SWAPPED = 0.45
_QUOTED_WORDS = 3

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_TOKEN = re.compile(rf"[{_CJK}]|\d+(?:\.\d+)?|(?:(?![{_CJK}])[^\W\d_]|[\u0300-\u036f\u0900-\u0e7f])+")
_FILLER = re.compile(r"\b(?:an?|the|my|your|our|and|more|please)\b|[我你您]的|更多|[与和及的请]")
_NEGATION = re.compile(
    r"\b(?:not?|don|never|non|un|undo|stop|cancel|off|without|disable)\b|[不未无非勿否]|取消|关闭|停止"
)
_ID_FILLER = re.compile(r"\b(?:v\d+|new|btn|button|action|menu|iv|ib|tv|et|img|icon|ic|view|layout|input|field|edit)\b")
_NOT_COPY = re.compile(
    r"^[@?][\w.:]+(?:/[\w.]+)?$|^[A-Za-z][A-Za-z\d]*(?:[_.][A-Za-z\d]+)+$|^[a-z]{2,}(?:[A-Z][a-z]+)+$"  # a resource
    r"|\{\{?\w*\}|%\d*\$?[sd]\b|\?\?\?|\b(?:null|undefined|NaN)\b|\[object "  # a template that was not filled
    r"|\w(?:Exception|Error)\b|(?i:\b(?:error|failed|exception|went wrong|fehler|erreur|erro|ошибка)\b)"
    r"|错误|失败|异常|出错|錯誤|失敗|エラー|오류"
)


_COUNTER = re.compile(r"[(\[]\s*\d+\+?\s*[)\]]")


@lru_cache(maxsize=1 << 14)
def without_counters(text: str) -> str:
    """Return the text as it is spelled, less any count in brackets, as in `Cart (3)`. Other figures stay."""
    return " ".join(_COUNTER.sub(" ", spelled(text)).split()) or spelled(text)


@lru_cache(maxsize=1 << 14)
def wording(text: str) -> str:
    """Return a form that is equal for texts that differ only in case, spacing and punctuation.

    Punctuation that is part of a figure counts, so that `3.4` is not `34`, and `-5` is not `5`.
    """
    folded = spelled(text).casefold()
    kept = []
    for before, char, after in zip(f" {folded}", folded, f"{folded[1:]} ", strict=False):
        in_figure = char == "%" or (after.isdigit() and (before.isdigit() or char in "-."))
        if in_figure or unicodedata.category(char)[0] not in "PZ":
            kept.append(char)
    return "".join(kept) or folded


def figures_of(text: str) -> list[str]:
    """Return the numbers in a text, but for a count in brackets."""
    return re.findall(r"\d+", without_counters(text))


def is_broken(old: str, new: str) -> bool:
    """Return True if a label has given way to a resource's name, an unfilled template or an error."""
    return bool(_NOT_COPY.search(as_read(new))) and not _NOT_COPY.search(as_read(old))


def as_dumped(text: str) -> str:
    """A dump shows each half of an emoji as a dot."""
    return text if text.isascii() else _ASTRAL.sub("..", text)


@lru_cache(maxsize=1 << 14)
def spelled(text: str) -> str:
    """Equal for texts that read the same, in a dump or out of one. Case is kept."""
    return as_read(as_dumped(text))


@lru_cache(maxsize=1 << 14)
def tokens(text: str) -> tuple[str, ...]:
    """Words and numbers, or characters in a script with no spaces. Counters and clocks are left out."""
    return tuple(_TOKEN.findall(without_running(text)))


@lru_cache(maxsize=1 << 14)
def likeness(old: str, new: str) -> float:
    """Return how alike two labels are: `SAME`, `TOUCHED_UP`, `EXTENDED`, or less for different labels."""
    a, b = tokens(old), tokens(new)
    if not any(token.isalpha() for token in a) or not b:
        return SAME * (fold(as_dumped(old)) == fold(as_dumped(new)))
    if is_broken(old, new):
        return 0.0
    if "".join(a) == "".join(b):
        return SAME
    if _numbers(a) != _numbers(b) or _is_opposed(old, new):
        return 0.0
    bare_a, bare_b = (tokens(_FILLER.sub(" ", fold(text))) for text in (old, new))
    if (bare_a and bare_a == bare_b) or _respelled(a, b):
        return TOUCHED_UP
    shared, (fewer, more) = len(set(a) & set(b)), sorted((len(set(a)), len(set(b))))
    return EXTENDED if shared == fewer and more <= 3 * fewer else _SWAPPED * shared / more


def is_quoted_in(old: str, new: str) -> bool:
    """Return True if a label of several words stands whole in one that is at most about twice as long."""
    a, b = (_TOKEN.findall(fold(text)) for text in (old, new))
    is_long = len(fold(old).split()) >= _QUOTED_WORDS and len(b) <= 2 * len(a) + 1
    return is_long and f" {' '.join(a)} " in f" {' '.join(b)} " and not _is_opposed(old, new)


def is_rephrased(old: str, new: str) -> bool:
    """Return True if two labels share a word, and the words that differ do not look like opposites.

    Opposites tend to share a stem, as `import` and `export` or `upload` and `download` do; synonyms seldom do.
    """
    a, b = (set(tokens(_FILLER.sub(" ", fold(text)))) for text in (old, new))
    if not a & b or _numbers(tokens(old)) != _numbers(tokens(new)) or _is_opposed(old, new):
        return False
    if tokens(old)[1:] == tokens(new)[1:]:
        return False  # the first word is what tells `Show all` from `Hide all`
    if any(len(word) == 1 and word.isalpha() for word in a ^ b):
        return False  # in a script without spaces a token is a character, and one swapped character reverses a label
    return not any(x[:3] == y[:3] or x[-4:] == y[-4:] or len(x + y) < 6 for x in a - b for y in b - a)


def _is_opposed(old: str, new: str) -> bool:
    return is_broken(old, new) or _NEGATION.findall(fold(old)) != _NEGATION.findall(fold(new))


@lru_cache(maxsize=1 << 14)
def id_likeness(old: str, new: str) -> float:
    """`login_btn` is `btnLogin_v2`, but not `logout_btn`, and `field1` is not `field2`."""
    a, b = id_words(old), id_words(new)
    if not a or not b:
        return 0.0
    if a == b:
        return SAME
    core_a, core_b = set(_ID_FILLER.sub(" ", a).split()), set(_ID_FILLER.sub(" ", b).split())
    if core_a == core_b and (core_a or set(a.split()) < set(b.split())):
        return TOUCHED_UP
    if core_a and core_b and (core_a < core_b or core_b < core_a):
        return EXTENDED
    return _SWAPPED * len(core_a & core_b) / max(len(core_a | core_b), 1)


def _numbers(words: tuple[str, ...]) -> list[str]:
    return [word for word in words if word[0].isdigit()]


def _respelled(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    """One letter more or less at the end, or changed inside a long word. `Saved` is a state, and not `Save`."""
    short, long = sorted(("".join(a), "".join(b)), key=len)
    if len(short) >= 3 and long[:-1] == short:
        return not long.endswith("ed")
    changed = [(x, y) for x, y in zip(a, b, strict=False) if x != y]
    if len(a) != len(b) or len(changed) != 1:
        return False
    x, y = changed[0]
    return min(len(x), len(y)) >= 5 and x[:3] == y[:3] and Levenshtein.distance(x, y) == 1
