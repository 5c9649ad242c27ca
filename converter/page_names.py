"""What each page is called.

A page has clues to its name, in a fixed order. It takes the first that is not a navigation button, a time, a count,
or words that most pages have. Pages that then share a name each add a clue that tells them apart.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice

from converter.model import Flow, NameClues, Page
from converter.naming import HAN, KANA
from viewtree.identity.fixed_text import stands_for_data
from viewtree.node import Node
from viewtree.platforms.common import is_system_id
from viewtree.platforms.known import location_of
from viewtree.screen.screen import Screen
from viewtree.text.vocabulary import Vocabulary
from viewtree.text.words import fold, has_figures, has_letters, id_words, lines

_MAX_NAME = 60
_MAX_LABEL = 40  # a longer line is content, unless it is a title
_TOP_TEXTS = 8
_MIN_REPEATS = 3
_TOOLBAR = 0.14  # of the window's height
_SEPARATOR = re.compile(r"\s+[-–—|·•›»]\s+|\s*[|｜]\s*")
_COUNTER = re.compile(r"\s*[(（\[]\s*\d[\d\s.,/+]*[)）\]]|\s+\d+\s*/\s*\d+$")
_CALENDAR_WORD = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|(?:nov|dec)(?:ember)?|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:星期|周).|[一二三四五六七八九十]+月)"
)
_TIME_OR_COUNT = re.compile(
    r"\d:\d\d|\d+([/-])\d+\1\d+|\d\.\d\d?\.\d{4}|\d\s*[月日]|\d{4}\s*年"  # a time or a date in figures
    rf"|\b{_CALENDAR_WORD}\W+\d|^{_CALENDAR_WORD}$|^\S+ (?:19|20)\d\d$"  # a date in words
    r"|^[\d.,]+[km+%]*\s|\d\s*[个条项件张人次万]",  # a count
    re.IGNORECASE,
)
_MARKUP = re.compile(r"\s*(?:<[?!a-z]|[{\[]\s*[\"{]|\w+://)")  # a feed, JSON or an address, shown as text
_NUMBER = re.compile(r"\b\d+(?:[a-z]{1,3})?\b")  # with its unit, if it has one
_UNREADABLE = re.compile("[\u200b\ue000-\uf8ff]")  # zero-width spaces and icon fonts


def clues_of(screen: Screen) -> NameClues:
    """Return what a page's first tree says of its name."""
    if not screen.nodes:
        return NameClues()
    frame, root, floats = screen.frame, screen.nodes[0], screen.shape != "page"
    tabs = [words for words, tab in screen.selected_tabs if any(node.text or node.desc for node in tab.walk())]
    tab = re.split("[,，]", tabs[0])[0] if tabs else ""  # screen readers are told "Home, tab 1 of 5"

    def names(node: Node) -> bool:
        return has_letters(node.text) and not screen.vocabulary.is_plain_answer(node.text)

    shown = sorted((node for node in screen.nodes if node.text and not node.editable), key=lambda node: node.box.top)
    # A toolbar's title can be a control. It is then the bar's only text, or the only one in its middle.
    band = frame.top + _TOOLBAR * max(frame.height, frame.width)
    bar = [
        node
        for node in shown
        if not floats and node.box.center[1] < band and names(node) and not screen.scrolls_away(node)
    ]
    middle = [node for node in bar if abs(node.box.center[0] - frame.center[0]) * 20 < frame.width]
    bar = middle or [node for node in bar if node.box.center[0] < frame.center[0] and len(bar) == 1]
    first = next(filter(names, shown), None)
    lead = next((line for line, node in screen.texts if node is first and node not in screen.containers), "")
    document = "" if floats else root.document_title
    guessed = document and not root.page_title and not any(node.heading for node in screen.nodes)
    toolbar = next(iter(lines(bar[0].text)), "") if len(bar) == 1 else ""
    return NameClues("" if guessed else screen.title, tab, document, toolbar, lead)


def name_pages(
    pages: Mapping[str, Page], flows: Sequence[Flow], starts: Sequence[str], given: Mapping[str, str], words: Vocabulary
) -> dict[str, Page]:
    """Return the pages with `name` and `top_texts` set. `given` has, by page id, the names that a baseline gave."""
    namer = _Namer(pages, flows, starts, words)
    names = {page.id: _shortened(given.get(page.id) or page.description or namer.name(page)) for page in pages.values()}
    namesakes = defaultdict(list)
    for page in sorted(pages.values(), key=lambda page: not given.get(page.id)):
        namesakes[fold(names[page.id])].append(page)
    plain, taken = dict(names), set(namesakes)
    for group in (group for group in namesakes.values() if len(group) > 1):
        for page, addition in namer.tell_apart(group, plain, keep_first=bool(given.get(group[0].id))):
            choices = (f"{plain[page.id]} · {_shortened(more, _MAX_LABEL)}" for more in (addition, page.id))
            names[page.id] = next(name for name in choices if fold(name) not in taken or name.endswith(page.id))
            taken.add(fold(names[page.id]))
    return {
        page.id: replace(page, name=names[page.id], top_texts=namer.top_texts(page, names[page.id]))
        for page in pages.values()
    }


class _Namer:
    """Judges each page's clues against the rest of the map."""

    def __init__(
        self, pages: Mapping[str, Page], flows: Sequence[Flow], starts: Sequence[str], vocabulary: Vocabulary
    ) -> None:
        self._pages, self._vocabulary = pages, vocabulary
        self._words = {page: _words_on(page) for page in pages.values()}
        self._usable = cache(self._without_times)
        self._start = pages[starts[0]] if starts else None
        self._ways_in: defaultdict[str, list[Flow]] = defaultdict(list)
        for flow in flows:
            source, target = pages.get(flow.source or ""), pages[flow.target]
            closes = source and source.shape != "page" == target.shape and source.address == target.address != ""
            if flow.element and not flow.returns and not closes and flow.target not in starts[:1]:
                self._ways_in[flow.target].append(flow)
        whole = [page for page in pages.values() if page.shape == "page"]
        # A title needs a lower share, and only titles count: "Settings" may be a link on every page and title one.
        self._common_titles = _shared_by(whole, 1 / 3, lambda page: _titles(page.clues))
        self._common_words = _shared_by(whole, 1 / 2, self._words.__getitem__)

    def name(self, page: Page) -> str:
        """Return the page's best clue. Its title and its selected tab are joined where they differ."""
        clues = page.clues
        title = next(self._own_titles(page), "")
        if title and clues.title and (page.any_title or clues.title in page.data_words):
            title = f"Item: {title}"  # the title is one item's own, so it is only an example
        tab = self._usable(clues.tab)
        if title or tab:
            return title if fold(tab) in fold(title) else " · ".join(filter(None, (title, tab)))
        if page is self._start:
            title = next(filter(None, map(self._usable, _titles(clues))), "")  # the app's own name does for one page
            return title or self._label(clues.lead) or ("首页" if self._is_chinese(page) else "Start page")
        if page.shape == "drawer":
            return "侧边栏" if self._is_chinese(page) else "Drawer"
        if (
            page.shape != "page"
            and location_of(page.activity).is_address
            and not any(len(o) > 2 for o in self._openers(page))
        ):
            # An icon or an avatar has opened it, and its first row alone would pass for the page behind that row.
            rows = [e.label for e in page.elements if e.kind != "field" and self._usable(e.label)][:2]
            if len(rows) > 1:
                return f"{'菜单' if self._is_chinese(page) else 'Menu'}: {', '.join(rows)}"
        name = next(self._other_clues(page), "") or page.component or page.id
        # An icon such as "More options" is on many pages, so its menu is named for the page as well.
        for flow in self._ways_in[page.id][:1] if page.shape != "page" else ():
            source = self._pages.get(flow.source or "")
            if source and source.shape == "page" and flow.element and flow.element.description == name:
                return f"{_shortened(self.name(source), _MAX_LABEL)} · {name}"
        return name

    def tell_apart(
        self, group: Sequence[Page], names: Mapping[str, str], keep_first: bool
    ) -> Iterator[tuple[Page, str]]:
        """Yield each namesake with a clue that no other has. The first needs none, so it adds only its opener."""
        options: dict[Page, list[str]] = {}
        for page in group:
            sources = (names[flow.source] for flow in self._ways_in[page.id][:1] if flow.source)
            place = [location_of(page.activity).in_words] if page.address and page.shape == "page" else []
            clues = (*self._openers(page), *self._own_titles(page), *place, *sources, *self._other_clues(page))
            options[page] = [clue for clue in clues if fold(clue) not in fold(names[page.id])]
        holders = Counter(clue for clues in options.values() for clue in set(map(fold, clues)))
        for page in group:
            own = [clue for clue in options[page] if holders[fold(clue)] == 1]
            if page is not group[0]:
                yield page, own[0] if own else page.id
            elif own and not keep_first and own[0] in self._openers(page):
                yield page, own[0]

    def top_texts(self, page: Page, name: str) -> tuple[str, ...]:
        """Return the name, the title, and the page's words from the top down. What most pages have comes last."""
        words = (text for text in dict.fromkeys((page.title, *self._words[page])) if self._usable(text))
        ordered = sorted(islice(words, 3 * _TOP_TEXTS), key=lambda w: w != page.title and fold(w) in self._common_words)
        return tuple(dict.fromkeys((name, *ordered)))[:_TOP_TEXTS]

    def _is_chinese(self, page: Page) -> bool:
        words = self._words[page]
        return 2 * sum(bool(HAN.search(text)) for text in words) > len(words) and not any(map(KANA.search, words))

    def _own_titles(self, page: Page) -> Iterator[str]:
        """Yield the page's title or question, the parts of its document's title, and the words in its toolbar."""
        for title in _titles(page.clues):
            common = page.shape == "page" and fold(title) in self._common_titles
            guess = title == page.clues.toolbar != page.clues.title and fold(title) in self._common_words
            if not (common or guess or (page.address and stands_for_data(title))) and (usable := self._usable(title)):
                yield usable

    def _openers(self, page: Page) -> list[str]:
        """Return the words of the controls that open the page. An item of data names only itself."""
        elements = (
            flow.element for flow in self._ways_in[page.id] if flow.element and not (flow.any_item or flow.signs_in)
        )
        labels = (self._usable(element.label) for element in elements if not element.data)
        return [label for label in labels if 0 < len(label) <= _MAX_LABEL]

    def _other_clues(self, page: Page) -> Iterator[str]:
        """Yield what opens the page, the line that heads it, its activity or address, and then any words on it."""
        yield from self._openers(page)
        elsewhere = page.shape == "page" and not (self._start and self._start.activity == page.activity)
        yield from filter(
            None, (self._label(page.clues.lead), location_of(page.activity).in_words if elsewhere else "")
        )
        # A picker is opened by a control that shows its value, and only that control's id says what it is for.
        for element in (flow.element for flow in self._ways_in[page.id][:1] if flow.element and page.shape != "page"):
            if has_figures(element.label) and not element.data and not is_system_id(element.resource_id):
                yield from filter(None, [self._label(id_words(element.resource_id).capitalize())])
        icons = {element.label for element in page.elements if element.label == element.description}
        yield from filter(None, map(self._label, sorted(self._words[page], key=icons.__contains__)))

    def _label(self, text: str) -> str:
        """Return a line that is no title, if it is short, has no number, and is not on most pages."""
        unfit = len(text) > _MAX_LABEL or fold(text) in self._common_words or _NUMBER.search(text)
        return "" if unfit else self._usable(text)

    def _without_times(self, text: str) -> str:
        """Return the text without its times and counts. Empty if it is a navigation button or has no other words."""
        text = _UNREADABLE.sub("", text).strip()
        if any(map(str.isdigit, text)) or _TIME_OR_COUNT.search(text):
            parts = _SEPARATOR.split(text := _COUNTER.sub("", text).strip())
            kept = [part for part in parts if has_letters(part) and not _TIME_OR_COUNT.search(part)]
            text = text if kept == parts or text.endswith(("?", "？")) else " - ".join(kept)
        navigates = self._vocabulary.is_plain_answer(text) or self._vocabulary["next"].is_all_of(text)
        return text if has_letters(text) and not navigates and not _MARKUP.match(text) else ""


def _titles(clues: NameClues) -> list[str]:
    return [title for title in (clues.title, *_SEPARATOR.split(clues.document_title), clues.toolbar) if title]


def _words_on(page: Page) -> list[str]:
    """Return the page's display texts and labels from the top down, those of its first tree first."""
    first = page.first_view
    shown = [(t.view != first, t.box.top, t.box.left, t.text) for t in page.texts]
    shown += [(e.view != first, e.box.top, e.box.left, e.label) for e in page.elements if e.label]
    return [entry[3] for entry in sorted(shown)]


def _shared_by(pages: Sequence[Page], share: float, words_of: Callable[[Page], Iterable[str]]) -> set[str]:
    """Return, folded, the words that more than this share of the pages have."""
    counts = Counter(word for page in pages for word in set(map(fold, words_of(page))))
    return {word for word, count in counts.items() if count >= _MIN_REPEATS and count > share * len(pages)}


def _shortened(name: str, limit: int = _MAX_NAME) -> str:
    """Cut a long name after its first sentence, or else at the limit."""
    if len(name) <= limit:
        return name
    sentence = re.match(r".{10,}?(?:[.?!](?= )|[。？！])", name[: limit + 1])
    return sentence[0] if sentence else f"{name[: limit - 1]}…"
