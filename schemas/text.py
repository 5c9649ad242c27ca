"""Small operations on text that several packages need."""

import re
from collections.abc import Iterable

from rapidfuzz import fuzz, process

_FORBIDDEN_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PASTED = re.compile("^```|(?:^ *|[:=] *|^[\\w -]+)[\u00a0\u202f\u3000]", re.MULTILINE)


def xml_safe(text: str, replacement: str = ".") -> str:
    """Replace the characters that XML forbids. uiautomator2 writes a dot for each, so that is the default."""
    return _FORBIDDEN_IN_XML.sub(replacement, text)


def nearest(word: str, choices: Iterable[str], at_least: float = 0.0) -> str | None:
    """Return the choice that is spelled most like `word`, for "Did you mean". `at_least` runs from 0 to 1."""
    found = process.extractOne(word, list(choices), scorer=fuzz.ratio, processor=str.lower, score_cutoff=at_least * 100)
    return found[0] if found else None


def pasting_slip(text: str) -> str:
    """For a file that does not parse: return what to do about a leftover of copying it from a page, if it has one."""
    found = _PASTED.search(text)
    if found is None:
        return ""
    line = text.count("\n", 0, found.end()) + 1
    if found[0] == "```":
        return f"Remove the Markdown fence on line {line}, and its twin."
    return f"Line {line} has U+{ord(found[0][-1]):04X}, which only looks like a space. Type a plain one."
