"""Values that a field may take, likeliest first. `MARK_VARIABLE` stands for the record's mark."""

import math
import re
from collections.abc import Iterator
from datetime import date, timedelta

from schemas.scenario import MARK_VARIABLE, NUMBER_VARIABLE
from viewtree.screen.forms import FieldKind, FormField
from viewtree.text.words import id_words

_MARK_LENGTH = 8
# A word before the mark tells one field's value from another's. The first sorts to the head of a list.
_WORDS = ("Aa", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak", "Pine", "Rowan", "Yew")
# Addresses, numbers and hosts are from the ranges that are kept for examples.
_EMAIL, _URL, _PHONE, _HOST = (
    f"{MARK_VARIABLE}@example.org",
    f"https://example.org/{MARK_VARIABLE}",
    "2025550142",
    "192.0.2.7",
)
_BY_NAME = (
    (re.compile(r"\be ?mail\b|邮箱|郵箱|メール"), _EMAIL),
    (re.compile(r"\b(?:url|website|link|homepage)\b|网址|链接"), _URL),
    (re.compile(r"\b(?:phone|tel|mobile|fax)\b|电话|手机"), _PHONE),
    (re.compile(r"\b(?:ip|host)\b"), _HOST),
    (re.compile(r"\btime\b|时间"), "10:30"),
    (re.compile(r"\b(?:colou?r)\b|颜色"), "#336699"),
    (re.compile(r"\b(?:slug|code|key|sku|handle)\b|编码|编号"), MARK_VARIABLE),
    (re.compile(r"\b(?:quantity|qty|price|amount|count|number)\b|数量|价格|金额"), "7"),
)
_DATE = re.compile(r"\bdate\b|日期")
_FIGURE = re.compile(r"\d+")


def values_for(field: FormField, place: int, today: date, example: str = "") -> list[str]:
    """Return the values to try in turn. `place` counts the form's text fields; `example` is another record's value."""
    if fixed := _by_type(field, today):
        return list(dict.fromkeys(filter(None, (*fixed, example))))
    hinted = list(_by_words(" ".join(field.names[:2]), today))
    later = today + timedelta(400)
    others = (MARK_VARIABLE, "7", _EMAIL, example, _URL, later.isoformat(), "10:30", NUMBER_VARIABLE)
    values = (*hinted, _padded(f"{_WORDS[place % len(_WORDS)]} {MARK_VARIABLE}", field), *others)
    fitting = [value for value in dict.fromkeys(filter(None, values)) if _fits(value, field)]
    return fitting or ["7"]


def values_from_error(error: str, tried: str, today: date) -> list[str]:
    """Return the values that an app's refusal suggests: a number within its limits, or the kind that it names."""
    figures = [int(figure) for figure in _FIGURE.findall(error.replace(tried, "")) if len(figure) < 10]
    numbers = [sum(figures[:2]) // 2] if len(figures) > 1 else [figures[0], figures[0] + 1] if figures else []
    return [*_by_words(error, today), *map(str, numbers)]


def edited(value: str) -> str:
    """Return another value with the same mark."""
    if "@" in value:
        return f"b.{value}"
    return f"{value} edited" if " " in value else f"{value}-b"


def _by_words(words: str, today: date) -> Iterator[str]:
    if _DATE.search(id_words(words)):
        yield (today + timedelta(400)).isoformat()
    yield from (value for pattern, value in _BY_NAME if pattern.search(id_words(words)))


def _by_type(field: FormField, today: date) -> tuple[str, ...]:
    """Return the values for a field whose kind is declared. A day long from now is in the future for many runs."""
    node = field.node
    days = [(today + timedelta(offset)).isoformat() for offset in (400, -400)]
    limits = tuple(filter(None, (node.minimum, node.maximum)))
    match field.kind:
        case FieldKind.EMAIL:
            return (_EMAIL,)
        case FieldKind.URL:
            return (_URL,)
        case FieldKind.PHONE:
            return _PHONE, f"+1{_PHONE}"
        case FieldKind.NUMBER:
            return _number_within(node.minimum, node.maximum, node.step), NUMBER_VARIABLE, "1"
        case FieldKind.DATE:
            return *limits, *days
        case FieldKind.TIME:
            return *limits, "10:30"
        case FieldKind.DATE_AND_TIME:
            return *limits, *(f"{day}T10:30" for day in days)
        case FieldKind.MONTH:
            return *limits, *(day[:7] for day in days)
        case FieldKind.WEEK:
            return *limits, f"{days[0][:4]}-W20"
    return ()


def _number_within(minimum: str, maximum: str, step: str) -> str:
    low, high, stride = _as_number(minimum, -math.inf), _as_number(maximum, math.inf), _as_number(step, 1)
    value = min(max(7, low), high)
    if stride > 1:
        value = max(low, stride) if math.isinf(low) else low
    return f"{value:g}"


def _as_number(written: str, otherwise: float) -> float:
    return float(written) if re.fullmatch(r"-?\d{1,12}(?:\.\d+)?", written) else otherwise


def _as_typed(value: str) -> str:
    return value.replace(MARK_VARIABLE, "z" * _MARK_LENGTH).replace(NUMBER_VARIABLE, "123456")


def _padded(value: str, field: FormField) -> str:
    missing = (field.node.min_length or 0) - len(_as_typed(value))
    return f"{value} {'x' * missing}" if missing > 0 else value


def _fits(value: str, field: FormField) -> bool:
    node, typed = field.node, _as_typed(value)
    if not (node.min_length or 0) <= len(typed) <= (node.max_length or len(typed)):
        return False
    try:
        return not node.pattern or re.fullmatch(node.pattern, typed) is not None
    except re.error:  # a browser's patterns are not all Python's, and the browser will say if it is refused
        return True
