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
    r"|‘(.+?)’(?![A-Za-z])|(?<![A-Za-z0-9])'(\S.*?)'(?![A-Za-z])"
)
_CODE_BLOCK = re.compile(r"^ {0,3}(```|~~~).*?^ {0,3}\1", re.MULTILINE | re.DOTALL)
_NEAR = 70


@dataclass(frozen=True)
class Unreached:
    name: str
    line: int
    nearest: str  # the most similar copy in the map, if any is similar


def unreached(requirements: str, app_map: AppMap) -> list[Unreached]:
    """Case, spacing, punctuation and counters do not count; any other difference does."""
    known = {_key(words): words for words in _copy_of(app_map)}
    text = _CODE_BLOCK.sub(lambda block: "\n" * block[0].count("\n"), requirements)
    found: dict[str, Unreached] = {}
    for number, line in enumerate(text.split("\n"), 1):
        for name in _names(line):
            if (key := _key(name)) not in known and key not in found:
                near = process.extractOne(key, list(known), scorer=fuzz.ratio, score_cutoff=_NEAR)
                found[key] = Unreached(name, number, known[near[0]] if near else "")
    return list(found.values())


def _names(text: str) -> Iterator[str]:
    """Of a name that is both bold and quoted, the inner one."""
    for match in _NAMES.finditer(text):
        name = next(group for group in match.groups() if group is not None)
        if inner := list(_names(name)):
            yield from inner
        elif name.strip():
            yield name.strip()


def _key(words: str) -> str:
    return "".join(tokens(words)) or words


def _copy_of(app_map: AppMap) -> Iterator[str]:
    for page in app_map.pages.values():
        yield from filter(None, (page.name, page.title, page.component, page.description))
        yield from (text.text for text in page.texts)
        yield from (words for element in page.elements for words in element.words)
    for dialog in app_map.dialogs:
        yield from filter(None, (dialog.title, dialog.element.label))
