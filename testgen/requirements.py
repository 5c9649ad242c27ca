"""The names in a requirements document that the crawl never saw."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from converter import AppMap
from viewtree.text.rewording import tokens

_NAMES = re.compile(
    r"\*\*(.+?)\*\*|(?<!\w)__(.+?)__(?!\w)|<(?:b|strong)>(.+?)</(?:b|strong)>"
    r"|「(.+?)」|『(.+?)』|“(.+?)”|【(.+?)】|《(.+?)》|\"(.+?)\"|«(.+?)»"
    r"|‘(.+?)’(?![A-Za-z])|(?<![A-Za-z0-9])'(\S[^\n]*?)'(?![A-Za-z])",
    re.DOTALL,
)
# A name can wrap, but only within a paragraph, a list item, a heading or a table's row.
_BLOCK = re.compile(r"^[ \t]*[#|].*|\S.*(?:\n(?![ \t>]*(?:$|[#|]|[-*+] |\d+[.)、])).*)*", re.MULTILINE)
_WRAP = re.compile(r"[ \t]*\n[ \t>]*")
_WRAP_IN_CJK = re.compile(rf"(?<=[\u2e80-\u9fff]){_WRAP.pattern}(?=[\u2e80-\u9fff])")
_CODE_BLOCK = re.compile(r"^ {0,3}(```|~~~).*?^ {0,3}\1", re.MULTILINE | re.DOTALL)
_NEAR = 70


@dataclass(frozen=True)
class Unreached:
    name: str
    line: int
    nearest: str  # the most similar copy in the map, if any is similar


def unreached(requirements: str, app_map: AppMap) -> list[Unreached]:
    """Return the quoted or bold names that the map lacks. Case, spacing, punctuation and counters do not count."""
    known = {_key(words): words for words in _copy_of(app_map)}
    text = _CODE_BLOCK.sub(lambda block: "\n" * block[0].count("\n"), requirements)
    found: dict[str, Unreached] = {}
    line, counted = 1, 0
    for block in _BLOCK.finditer(text):
        for place, name in _names(block[0], block.start()):
            line, counted = line + text.count("\n", counted, place), place
            if (key := _key(name)) not in known and key not in found:
                near = process.extractOne(key, list(known), scorer=fuzz.ratio, score_cutoff=_NEAR)
                found[key] = Unreached(name, line, known[near[0]] if near else "")
    return list(found.values())


def _names(text: str, offset: int) -> Iterator[tuple[int, str]]:
    """Yield each name with its place in the document. Of one that is both bold and quoted, yield the inner one."""
    for match in _NAMES.finditer(text):
        name, place = match[match.lastindex or 0], offset + match.start(match.lastindex or 0)
        if inner := list(_names(name, place)):
            yield from inner
        elif name.strip():
            yield place, _WRAP.sub(" ", _WRAP_IN_CJK.sub("", name)).strip()


def _key(words: str) -> str:
    return "".join(tokens(words)) or words


def _copy_of(app_map: AppMap) -> Iterator[str]:
    for page in app_map.pages.values():
        yield from filter(None, (page.name, page.title, page.component, page.description))
        yield from (text.text for text in page.texts)
        yield from (words for element in page.elements for words in element.words)
    for dialog in app_map.dialogs:
        yield from filter(None, (dialog.title, dialog.element.label))
