"""Keeps secrets out of everything that is saved or shown."""

import json
import re
import threading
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
    """Return an `--input` as it was given or, for `env:NAME`, that variable less the newline that a file ends in."""
    name = given.removeprefix(FROM_ENVIRONMENT)
    if name != given and name not in environment:
        raise InputError(f"The input {label!r} names {name}, which is not in the environment.", "Set it.")
    return given if name == given else environment[name].rstrip("\r\n")


def environment_secrets(inputs: Mapping[str, str], environment: Mapping[str, str]) -> list[str]:
    """Return the values of the inputs that are given as `env:NAME`. Each is a secret, whatever its label."""
    return [input_value(k, given, environment) for k, given in inputs.items() if given.startswith(FROM_ENVIRONMENT)]


class Secrets:
    """Values that are replaced by `MASK` in every form that an app may show them in."""

    def __init__(self, values: Iterable[str] = ()) -> None:
        self.values: list[str] = []
        self._forms: set[str] = set()
        self._pattern = re.compile("(?!)")
        self._lock = threading.Lock()
        for value in values:
            self.add(value)

    def add(self, value: str) -> None:
        with self._lock:
            self.values.append(value)
            self._forms |= {form for shown in _as_shown(value) for form in _as_encoded(shown)}
            forms = sorted(self._forms, key=len, reverse=True)
            self._pattern = re.compile("|".join(map(_pattern, forms)) or "(?!)")

    def occur_in(self, text: str) -> bool:
        return self._pattern.search(text) is not None

    def mask(self, text: str) -> str:
        return self._pattern.sub(MASK, text)

    def mask_tree(self, xml: str) -> str:
        if not self.occur_in(xml):
            return xml
        return _SHOWN.sub(lambda attribute: attribute[1] + self.mask(attribute[2]), xml)


def _pattern(form: str) -> str:
    return re.escape(form) if len(form) >= _DISTINCTIVE else rf"(?<![A-Za-z0-9]){re.escape(form)}(?![A-Za-z0-9])"


def _as_shown(value: str) -> set[str]:
    """Apps trim a value, collapse or drop its white space, split it into lines, and change its case."""
    parts = (*value.splitlines(), "".join(value.split()))
    spaced = {value.strip(), " ".join(value.split()), *(p.strip() for p in parts if len(p.strip()) >= _DISTINCTIVE)}
    cased = spaced | {text.upper() for text in spaced} | {text.lower() for text in spaced if len(text) >= _DISTINCTIVE}
    # A dump shows each half of an emoji as a dot.
    dotted = {re.sub("[\U00010000-\U0010ffff]", "..", text) for text in cased}
    return (cased - {""}) | {text for text in dotted if text.strip(". ")}


def _as_encoded(text: str) -> set[str]:
    """As plain text, in XML, in JSON and in a URL."""
    entities = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
    in_xml = (escape(text, entities | apostrophe) for apostrophe in ({}, {"'": "&apos;"}, {"'": "&#39;"}))
    raw = text.encode(errors="replace")
    in_urls = (quote(raw), quote(raw, ""), quote(raw, "!'()*"), quote_plus(raw), quote_plus(raw, "*"))
    return {text, *in_xml, json.dumps(text, ensure_ascii=False)[1:-1], *in_urls}
