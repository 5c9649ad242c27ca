"""Keeps secrets out of everything that is saved or shown."""

import re
from collections.abc import Iterable, Mapping
from urllib.parse import quote, quote_plus
from xml.sax.saxutils import escape

from schemas.errors import InputError

FROM_ENVIRONMENT = "env:"
MASK = "••••••"
_SHOWN = re.compile(
    r'( (?:text|content-desc|hint|label|href|route|value|title|page-title|alt|(?:data|aria)-[\w.-]+)=")([^"]*)'
)
_DISTINCTIVE = 6  # a shorter secret is masked only as a whole word, or it would eat ordinary copy


def input_value(label: str, given: str, environment: Mapping[str, str]) -> str:
    """An `--input` as it was given, or for `env:NAME` that variable."""
    name = given.removeprefix(FROM_ENVIRONMENT)
    if name != given and name not in environment:
        raise InputError(f"The input {label!r} names {name}, which is not in the environment.", "Set it.")
    return given if name == given else environment[name]


class Secrets:
    def __init__(self, values: Iterable[str] = ()) -> None:
        self._forms: set[str] = set()
        self._pattern = re.compile("(?!)")
        for value in values:
            self.add(value)

    def add(self, value: str) -> None:
        if not value:
            return
        # A dump escapes markup, and shows each half of an emoji as a dot.
        for shown in {value, re.sub("[\U00010000-\U0010ffff]", "..", value)} - {".." * len(value)}:
            quoted = (
                escape(shown, {'"': "&quot;", **apostrophe}) for apostrophe in ({}, {"'": "&apos;"}, {"'": "&#39;"})
            )
            self._forms |= {shown, *quoted}
        # In a URL: as a library encodes it, and as a browser sends a form.
        encoded = value.encode(errors="replace")
        self._forms |= {quote(encoded, ""), quote(encoded, "!'()*"), quote_plus(encoded), quote_plus(encoded, "*")}
        forms = sorted(self._forms, key=len, reverse=True)
        patterns = (
            re.escape(f) if len(f) >= _DISTINCTIVE else rf"(?<![A-Za-z0-9]){re.escape(f)}(?![A-Za-z0-9])" for f in forms
        )
        self._pattern = re.compile("|".join(patterns) or "(?!)")

    def mask(self, text: str) -> str:
        return self._pattern.sub(MASK, text)

    def mask_tree(self, xml: str) -> str:
        if not self._pattern.search(xml):
            return xml
        return _SHOWN.sub(lambda attribute: attribute[1] + self.mask(attribute[2]), xml)
