"""Finds the string resources that a label on the screen can come from, whatever its language."""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from pydantic import BaseModel

from viewtree.text.rewording import as_dumped
from viewtree.text.words import fold, has_letters

DEFAULT = "default"
# The languages that an entry keeps, each with the locales that supply it, best first.
_LOCALES = {
    DEFAULT: (DEFAULT,),
    "en": ("en", "en-US", "en-GB"),
    "zh": ("zh-CN", "zh-Hans", "zh-Hans-CN", "zh"),
    "zh-TW": ("zh-TW", "zh-Hant", "zh-Hant-TW", "zh-HK"),
    "ja": ("ja", "ja-JP"),
    "ko": ("ko", "ko-KR"),
    "de": ("de", "de-DE"),
    "fr": ("fr", "fr-FR", "fr-CA"),
    "es": ("es", "es-ES", "es-US", "es-419", "es-MX"),
    "pt": ("pt", "pt-BR", "pt-PT"),
    "ru": ("ru", "ru-RU"),
}
_ANY_TEXT, _NUMBER = "\x01", "\x02"  # stand for placeholders in keys; XML, and so a label, cannot hold them
_SLOT = re.compile(f"([{_ANY_TEXT}{_NUMBER}])")
# Java's Formatter, TextUtils.expandTemplate (^1) and MessageFormat ({name}).
_PLACEHOLDER = re.compile(r"%(?:\d+\$)?[-#+,(]*\d*(?:\.\d+)?([sSdf%n]|[tT][a-zA-Z])|\^\d|\{\w+\}")
_CONVERSIONS = {"d": _NUMBER, "f": _NUMBER, "%": "%", "n": " "}
_ICU_PLURAL = re.compile(r"\s*\{\s*\w+\s*,\s*plural\s*,")
_ICU_BRANCH = re.compile(r"(?:=\d+|zero|one|two|few|many|other)\s*\{((?:[^{}]|\{\w+\})*)\}")
_TAG = re.compile(r"<(br|p\b)?/?(?:(?<=[rp])|[a-zA-Z])[^<>]*>")
# Capitals lose the dot of a Turkish i and the accents of Greek.
_LOST_IN_CAPITALS = dict(zip("ıάέήίόύώ\u0307", [*"iαεηιουω", ""], strict=True))
_LOST = re.compile(f"[{''.join(_LOST_IN_CAPITALS)}]")
_COUNTER = re.compile(r"\(\d+\+?\)$")
_LONGEST_LABEL = 500


@dataclass(frozen=True)
class ApkString:
    """A string resource, a plural or one item of an array."""

    name: str  # such as `action_delete`
    # By language code, and "default". Markup is removed; a placeholder reads `#` for a number and `…` for other text.
    texts: dict[str, str]
    # A placeholder took words that the package does not have. "… image" also matches "Erase image", so such an
    # entry can show that a label is harmful but not that it is harmless.
    partial: bool = False


class ApkStrings(BaseModel, frozen=True):
    """An app's strings, indexed by their text in every language that it has."""

    entries: list[ApkString]
    exact: dict[str, tuple[int, ...]]  # text as compared -> positions in `entries`
    formats: dict[str, tuple[int, ...]]  # the same for texts with placeholders

    @classmethod
    def of(cls, resources: Iterable[tuple[str, Mapping[str, Sequence[str]]]]) -> "ApkStrings":
        """Index resources, each given as its name and its wordings by locale, the most general wording first."""
        entries: list[ApkString] = []
        exact: dict[str, tuple[int, ...]] = {}
        formats: dict[str, tuple[int, ...]] = {}
        for name, by_locale in resources:
            forms = (form for texts in by_locale.values() for text in texts for form in _forms(text))
            for key in dict.fromkeys(map(_key, forms)):
                is_format = _ANY_TEXT in key or _NUMBER in key
                if key and (not is_format or _is_distinctive(key)):
                    index = formats if is_format else exact
                    index[key] = (*index.get(key, ()), len(entries))
            entries.append(ApkString(name, _known_texts(by_locale)))
        return cls.model_construct(entries=entries, exact=exact, formats=formats)

    def lookup(self, label: str) -> Sequence[ApkString]:
        """Return every resource whose text in some language is `label`.

        If there is none, return the format strings that can produce it, and the resources that fill their
        placeholders: in "Confirm: %s" the meaning is in the argument.
        """
        key = _key(label)
        if key in self.exact:
            return [self.entries[position] for position in self.exact[key]]
        found = dict(self._formatted(key))
        without_counter = _key(_COUNTER.sub("", key))
        for position in self.exact.get(without_counter, ()):
            found[position] = False
        return [replace(self.entries[position], partial=partial) for position, partial in found.items()]

    def _formatted(self, key: str) -> Iterable[tuple[int, bool]]:
        """Yield the position of each matching format and argument, and whether the match is partial."""
        if len(key) > _LONGEST_LABEL:
            return
        for start in dict.fromkeys(key[at : at + size] for at in range(len(key)) for size in (1, 2, 3)):
            for fixed, template in self._formats_by_start.get(start, ()):
                if fixed in key and (match := re.fullmatch(_expression(template), key)):
                    arguments = [self.exact.get(_key(words), ()) for words in match.groups() if has_letters(words)]
                    for position in chain(self.formats[template], *arguments):
                        yield position, not all(arguments)

    @cached_property
    def _formats_by_start(self) -> dict[str, list[tuple[str, str]]]:
        """Each format with its longest fixed part, by the first three characters of that part."""
        found = defaultdict(list)
        for template in self.formats:
            fixed = max(_SLOT.split(template)[::2], key=len)
            found[fixed[:3]].append((fixed, template))
        return found


def _forms(text: str) -> list[str]:
    """Return what a resource can show, without markup and with its placeholders marked. The general form is last."""
    if "<" in text or "&" in text:
        text = html.unescape(_TAG.sub(lambda tag: " " if tag[1] else "", text))
    if "%" not in text and "{" not in text and "^" not in text:
        return [text]
    forms = [text]
    if _ICU_PLURAL.match(text) and (branches := _ICU_BRANCH.findall(text)):
        forms = [branch.replace("#", _NUMBER) for branch in branches]
    return [_PLACEHOLDER.sub(lambda found: _CONVERSIONS.get(found[1], _ANY_TEXT), form) for form in forms]


def _key(text: str) -> str:
    """Return the text as it is compared. A closing ellipsis or colon is often added by the layout, so it is dropped."""
    folded = fold(as_dumped(text))
    return _LOST.sub(lambda found: _LOST_IN_CAPITALS[found[0]], folded).rstrip(" .:")


def _is_distinctive(template: str) -> bool:
    """Return False for a format with too few letters of its own, such as "%s of %s": it would match other labels."""
    needed, letters = max(1, 3 * template.count(_ANY_TEXT) - 1), 0
    for char in template:
        if unicodedata.category(char)[0] in "LM":
            letters += 2 if unicodedata.east_asian_width(char) == "W" else 1
            if letters >= needed:
                return True
    return False


def _expression(template: str) -> str:
    """Return a regular expression for a format. Its groups are atomic, so many placeholders cannot make it slow."""
    first, *rest = _SLOT.split(template)
    expression, before = re.escape(first), first
    for number, (slot, after) in enumerate(zip(rest[::2], rest[1::2], strict=True), 1):
        # An argument does not end or begin inside a Latin word: "%sms" is no match for "alarms".
        start = "(?![a-z])" if re.search("[a-z]$", before) else ""
        stop = "(?<![a-z])" if re.match("[a-z]", after) else ""
        argument = r"[-+]?\d[\d.,٫٬ ']*?" if slot == _NUMBER else f"{start}(.+?){stop}"
        end = "$" if number == len(rest) // 2 else ""
        expression, before = f"{expression}(?>{argument}{re.escape(after)}{end})", after
    return expression


def _known_texts(by_locale: Mapping[str, Sequence[str]]) -> dict[str, str]:
    texts = {}
    for language, locales in _LOCALES.items():
        if wordings := next((by_locale[locale] for locale in locales if by_locale.get(locale)), None):
            texts[language] = _forms(wordings[0])[-1].replace(_ANY_TEXT, "…").replace(_NUMBER, "#")
    return texts
