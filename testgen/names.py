"""Everything in a map that has words: its pages, their controls and their text, found by those words."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from converter import AppMap, Element, Page
from schemas.text import nearest
from viewtree.text.words import fold, without_running

_TOKEN = re.compile(r"\d+(?:\.\d+)*|[\u2e80-\u9fff]|[^\W\d_\u2e80-\u9fff]+")
_LONGEST = 24  # tokens of a name that is looked for in running text


@dataclass(frozen=True)
class Named:
    """`opener` is a page under the words of a control that opens it."""

    kind: Literal["page", "opener", "control", "text"]
    words: str  # verbatim screen copy
    page: str
    element: Element | None = None


class MapNames:
    """An index of a map's words. Case, spacing and punctuation do not count, nor a counter that the app adds."""

    def __init__(self, app_map: AppMap, glossary: Mapping[str, str] | None = None) -> None:
        self._glossary = {key_of(theirs): own for theirs, own in (glossary or {}).items()}
        self._lines: defaultdict[str, list[str]] = defaultdict(list)
        self._by_key: defaultdict[str, list[Named]] = defaultdict(list)
        self.all = [named for page in app_map.pages.values() for named in _names_on(page)]
        openers = (flow for flow in app_map.flows if flow.element and flow.element.label and not flow.returns)
        self.all += dict.fromkeys(Named("opener", flow.label, flow.target) for flow in openers)
        for named in self.all:
            for key in {key_of(named.words), key_of(without_running(named.words))} - {"", "#"}:
                self._by_key[key].append(named)
            if named.kind in ("control", "text"):
                self._lines[named.page].append(named.words)
        self._spaced = {_spaced(named.words): None for named in self.all}

    def named(self, words: str) -> list[Named]:
        return self._by_key.get(key_of(words), [])

    def has(self, words: str) -> bool:
        return key_of(self.spelling(words)) in self._by_key

    def spelling(self, words: str) -> str:
        """Return the app's words for a document's: those that the glossary gives, or else the same."""
        return self._glossary.get(key_of(words), words)

    def lines_on(self, page: str) -> list[str]:
        return self._lines[page]

    def within(self, words: str) -> bool:
        """Return True if the words are a part of some line of the app."""
        wanted = _spaced(words)
        return bool(wanted.strip()) and any(wanted in line for line in self._spaced)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Return the start and the end of each name in running text, overlapping ones too."""
        tokens, found = list(_TOKEN.finditer(text)), []
        for place, first in enumerate(tokens):
            key = ""
            for last in tokens[place : place + _LONGEST]:
                key += fold(last[0])
                is_own = len(key) > 1 and key in self._by_key and self._reads(key, text[first.start() : last.end()])
                if is_own or key in self._glossary:
                    found.append((first.start(), last.end()))
        return found

    def _reads(self, key: str, text: str) -> bool:
        """Return False where the text has a mark that the name lacks, so that its words only happen to meet."""
        marks = set(re.findall(r"[^\w\s'-]", fold(text)))
        return any(marks <= set(fold(named.words)) for named in self._by_key[key])

    def nearest(self, words: str, at_least: float = 0.7) -> str:
        """Return the copy that is most like the words, or an empty string if none is."""
        return nearest(words, dict.fromkeys(named.words for named in self.all), at_least) or ""


def key_of(words: str) -> str:
    return "".join(_TOKEN.findall(fold(words))) or fold(words)


def part_of(words: str, line: str) -> str:
    """Return the words as the line spells them, if they are whole words of it. Else return an empty string."""
    wanted, tokens = _TOKEN.findall(fold(words)), list(_TOKEN.finditer(line))
    for start in range(len(tokens) - len(wanted) + 1) if wanted else ():
        if [fold(token[0]) for token in tokens[start : start + len(wanted)]] == wanted:
            return line[tokens[start].start() : tokens[start + len(wanted) - 1].end()]
    return ""


def _spaced(words: str) -> str:
    return f" {' '.join(_TOKEN.findall(fold(words)))} "


def _names_on(page: Page) -> Iterator[Named]:
    own = (page.title, page.name, page.clues.tab)
    yield from (Named("page", words, page.id) for words in dict.fromkeys(own) if words)
    for element in page.elements:
        lines = dict.fromkeys((element.label, *element.words, element.description))
        yield from (Named("control", words, page.id, element) for words in lines if words)
    yield from (Named("text", words, page.id) for words in dict.fromkeys(text.text for text in page.texts))
