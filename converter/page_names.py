"""What each page is called.

A page has clues to its name, in a fixed order. It takes the first that is not a navigation button, a time, a count,
data, or words that most pages have. Pages that then share a name each add a clue that tells them apart.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice

from converter.items import ItemsShown
from converter.model import Flow, NameClues, Page
from converter.naming import HAN, KANA
from viewtree.data.wording import caption_in, fixed_runs, tells_age, tells_of_absence, tells_time, value_in
from viewtree.identity.index import PageIndex
from viewtree.platforms.common import is_system_id
from viewtree.text.urls import ANY_ID
from viewtree.text.vocabulary import Vocabulary
from viewtree.text.words import fold, has_figures, has_letters, id_words, without_figures

_MAX_NAME = 60
_MAX_LABEL = 40  # a longer line is content, unless it is a title
_TOP_TEXTS = 8
_MIN_REPEATS = 3
_SEPARATOR = re.compile(r"\s+[-–—|·•›»]\s+|\s*[|｜]\s*")
_COUNTER = re.compile(r"\s*[(（\[]\s*\d[\d\s.,/+]*[)）\]]|\s+\d+\s*/\s*\d+$")
_COUNT = re.compile(r"^[\d.,]+[km+%]*\s|\d\s*[个条项件张人次万]", re.IGNORECASE)
_YEAR = re.compile(r"(?<=\w \w)(\w*) (?:19|20)\d\d$")  # after several words, it is part of a name
_MARKUP = re.compile(r"\s*(?:<[?!a-z]|[{\[]\s*[\"{]|\w+://)")  # a feed, JSON or an address, shown as text
_NUMBER = re.compile(r"\b\d+(?:[a-z]{1,3})?\b")  # with its unit, if it has one
_UNREADABLE = re.compile("[\u200b\ue000-\uf8ff]")  # zero-width spaces and icon fonts


def name_pages(
    pages: Mapping[str, Page],
    flows: Sequence[Flow],
    starts: Sequence[str],
    given: Mapping[str, str],
    words: Vocabulary,
    items: ItemsShown,
    index: PageIndex,
) -> dict[str, Page]:
    """Return the pages with `name` and `top_texts` set. `given` has, by page id, the names that a baseline gave."""
    namer = _Namer(pages, flows, starts, words, items, index)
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
        self,
        pages: Mapping[str, Page],
        flows: Sequence[Flow],
        starts: Sequence[str],
        vocabulary: Vocabulary,
        items: ItemsShown,
        index: PageIndex,
    ) -> None:
        self._pages, self._vocabulary, self._items, self._index = pages, vocabulary, items, index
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
        self._item_names = {word for page in whole if page.location.is_address for word in page.data_words}
        self._linked_headings = _linked_headings(whole)
        self._served = {line for page in whole for line in page.clues.served}
        self._tabs_at: defaultdict[str, set[str]] = defaultdict(set)
        for page in whole:
            self._tabs_at[page.title].add(page.clues.tab)

    def name(self, page: Page) -> str:
        """Return the page's best clue. Its title and its selected tab are joined where they differ."""
        title, tab = next(self._own_titles(page), ""), self._own_words(page, page.clues.tab)
        if not title and self._items.shows_item(page.id) and page.shape == "page":
            title = next(iter(self._openers(page)), "") or self._after_its_list(page)
        if title and page.location.is_address and len(self._tabs_at[page.title] - {""}) < 2:
            tab = ""  # it is a tab of one part of the page, such as an editor's "Write"
        if title or tab:
            return title if fold(tab) in fold(title) else " · ".join(filter(None, (title, tab)))
        if page is self._start:
            title = next(filter(None, map(self._usable, _titles(page.clues))), "")  # the app's name does for one page
            return title or self._label(page, page.clues.lead) or self._said(page, "Start page", "首页")
        if page.shape == "drawer":
            return self._said(page, "Drawer", "侧边栏")
        return self._untitled(page) if page.shape == "page" else self._untitled_menu(page)

    def _untitled(self, page: Page) -> str:
        clue = next(self._other_clues(page), "")
        return clue or (self._place(page) if page.location.is_address else page.component) or page.id

    def _untitled_menu(self, page: Page) -> str:
        if page.location.is_address and not any(len(opener) > 2 for opener in self._openers(page)):
            # An icon or an avatar has opened it, and its first row alone would pass for the page behind that row.
            labels = (element.label for element in page.elements if element.kind != "field")
            rows = [label for label in labels if self._own_words(page, label)][:2]
            if len(rows) > 1:
                return f"{self._said(page, 'Menu', '菜单')}: {', '.join(rows)}"
        name = self._untitled(page)
        # An icon such as "More options" is on many pages, so its menu is named for the page as well.
        for flow in self._ways_in[page.id][:1]:
            source = self._pages.get(flow.source or "")
            if source and source.shape == "page" and flow.element and flow.element.description == name:
                return f"{_shortened(self.name(source), _MAX_LABEL)} · {name}"
        return name

    def _after_its_list(self, page: Page) -> str:
        """Return a name for an item's page whose title is the item's own: that of its list, or of its address."""
        earlier = (flow.source for flow in self._ways_in[page.id] if flow.source and flow.source < page.id)
        source = next((self._pages[name] for name in earlier), None)
        heading = self.name(source).rpartition(" · ")[2] if source else ""
        if page.location.is_address:
            heading = self._place(page) or heading
        details = self._said(page, "Details", "详情")
        return f"{_shortened(heading, _MAX_LABEL)} · {details}" if heading not in ("", details) else ""

    def _place(self, page: Page) -> str:
        """Return the page's location in words, without the steps that name an item."""
        return page.location.without(self._items.on(page.id).are_in).in_words

    def tell_apart(
        self, group: Sequence[Page], names: Mapping[str, str], keep_first: bool
    ) -> Iterator[tuple[Page, str]]:
        """Yield each namesake with a clue that no other has. The first needs none, so it adds only its opener."""
        options: dict[Page, list[str]] = {}
        for page in group:
            sources = (names[flow.source] for flow in self._ways_in[page.id][:1] if flow.source)
            place = [self._place(page)] if page.address and page.shape == "page" else []
            clues = (*self._openers(page), *self._own_titles(page), *place, *sources, *self._other_clues(page))
            options[page] = [clue for clue in clues if fold(clue) not in fold(names[page.id])]
        holders = Counter(clue for clues in options.values() for clue in set(map(fold, clues)))
        links = self._sole_links(group)
        for page in group:
            own_links = links.intersection(self._openers(page))
            own = [clue for clue in options[page] if holders[fold(clue)] == 1 or clue in own_links]
            if page is not group[0]:
                yield page, own[0] if own else page.id
            elif own and not keep_first and own[0] in self._openers(page):
                yield page, own[0]

    def _sole_links(self, group: Sequence[Page]) -> set[str]:
        """Return the labels that are the only way into one of these web pages, though a menu may show them on all."""
        openers = [set(self._openers(page)) for page in group if page.location.is_address]
        pages_opened = Counter(label for labels in openers for label in labels)
        return {label for labels in openers if len(labels) == 1 for label in labels if pages_opened[label] == 1}

    def top_texts(self, page: Page, name: str) -> tuple[str, ...]:
        """Return the name, the title, and the page's words from the top down. What most pages have comes last."""
        words = (text for text in dict.fromkeys((page.title, *self._words[page])) if self._usable(text))
        ordered = sorted(islice(words, 3 * _TOP_TEXTS), key=lambda w: w != page.title and fold(w) in self._common_words)
        return tuple(dict.fromkeys((name, *ordered)))[:_TOP_TEXTS]

    def _said(self, page: Page, english: str, chinese: str) -> str:
        """Return one of our own words in the page's language."""
        words = self._words[page]
        mostly_han = 2 * sum(bool(HAN.search(text)) for text in words) > len(words)
        return chinese if mostly_han and not any(map(KANA.search, words)) else english

    def _own_titles(self, page: Page) -> Iterator[str]:
        """Yield the page's title or question, the parts of its document's title, and the words in its toolbar."""
        titles = _titles(page.clues)
        if page.clues.document_title and not self._is_borne_out(page):
            titles.sort(key=lambda title: title == page.clues.title)
        for title in titles:
            common = page.shape == "page" and fold(title) in self._common_titles
            guess = title == page.clues.toolbar != page.clues.title and fold(title) in self._common_words
            is_absence = bool(page.address) and tells_of_absence(title, self._vocabulary)
            if not (common or guess or is_absence) and (own := self._own_title(page, title)):
                yield own

    def _is_borne_out(self, page: Page) -> bool:
        """Return True if the document's title or a way in agrees with the heading, which else may be an advert's."""
        heading = fold(page.clues.title)
        witnesses = (*_SEPARATOR.split(page.clues.document_title), *self._openers(page))
        for words in map(fold, witnesses):
            if heading in words or (words in heading and 2 * len(words) > len(heading)):
                return True
        return False

    def _own_title(self, page: Page, title: str) -> str:
        """Return a title without the name or the number of its item."""
        items, title = self._items.on(page.id), self._usable(title)
        if title in page.clues.served or title in self._item_names:
            return ""
        if page.clues.title in self._linked_headings and title in page.clues.title:
            return ""
        names_item = page.any_title or page.location.names_an_item or value_in(title) in self._served
        if names_item and (caption := caption_in(title)):
            return " ".join(fixed_runs(caption, items))  # "History: Home" is the history of any item
        is_numbered = has_figures(title) and self._items.shows_item(page.id)
        if items.are_in(title) or is_numbered:
            return " ".join(run for run in fixed_runs(title, items) if len(run) > 1 or not run.isascii())  # not "v"
        return "" if page.any_title and title in page.clues.title else title

    def _is_headed_by_item(self, page: Page) -> bool:
        """Return True if two items, or the link to one, have shown that the page's heading is an item's name."""
        return page.any_title or page.clues.title in self._linked_headings

    def _own_words(self, page: Page, text: str) -> str:
        """Return the usable part of a line of the page. Empty if it is data, or has an item's words in it."""
        in_rows = page.id in self._index and without_figures(text) in self._index.first(page.id).items
        is_data = (in_rows and text != page.clues.tab) or text in page.clues.served
        return "" if is_data or self._items.on(page.id).are_in(text) else self._usable(text)

    def _openers(self, page: Page) -> list[str]:
        """Return the words of the controls that open the page. An item of data names only itself."""
        elements = (
            flow.element for flow in self._ways_in[page.id] if flow.element and not (flow.any_item or flow.signs_in)
        )
        if self._is_headed_by_item(page):
            elements = (element for element in elements if not element.route.endswith(ANY_ID))
        items = self._items.on(page.id)
        labels = (self._usable(e.label) for e in elements if not e.data and not items.are_in(e.label))
        return [label for label in labels if 0 < len(label) <= _MAX_LABEL and label not in page.clues.served]

    def _other_clues(self, page: Page) -> Iterator[str]:
        """Yield what opens the page, the line that heads it, its activity or address, and then any words on it."""
        yield from self._openers(page)
        elsewhere = page.shape == "page" and not (self._start and self._start.activity == page.activity)
        yield from filter(None, (self._label(page, page.clues.lead), self._place(page) if elsewhere else ""))
        # A picker is opened by a control that shows its value, and only that control's id says what it is for.
        for element in (flow.element for flow in self._ways_in[page.id][:1] if flow.element and page.shape != "page"):
            if has_figures(element.label) and not element.data and not is_system_id(element.resource_id):
                yield from filter(None, [self._label(page, id_words(element.resource_id).capitalize())])
        icons = {element.label for element in page.elements if element.label == element.description}
        yield from filter(None, (self._label(page, text) for text in sorted(self._words[page], key=icons.__contains__)))

    def _label(self, page: Page, text: str) -> str:
        """Return a line that is no title, if it is short, has no number, and is not on most pages."""
        unfit = len(text) > _MAX_LABEL or fold(text) in self._common_words or _NUMBER.search(text)
        return "" if unfit else self._own_words(page, text)

    def _without_times(self, text: str) -> str:
        """Return the text without its times and counts. Empty if it is a navigation button or has no other words."""
        text = _UNREADABLE.sub("", text).strip()
        if has_figures(text) or tells_time(text):
            parts = _SEPARATOR.split(text := _COUNTER.sub("", text).strip())
            kept = [part for part in parts if has_letters(part) and not _is_time_or_count(part)]
            text = text if kept == parts or text.endswith(("?", "？")) else " - ".join(kept)
        navigates = self._vocabulary.is_plain_answer(text) or self._vocabulary["next"].is_all_of(text)
        return text if has_letters(text) and not navigates and not _MARKUP.match(text) else ""


def _linked_headings(pages: Sequence[Page]) -> set[str]:
    """Return the headings of items' pages that a link to an item also has as its words, perhaps without a number."""
    labels = {element.label for page in pages for element in page.elements if element.route.endswith(ANY_ID)}
    headings = (page.clues.title for page in pages if page.location.parts[-1:] == (ANY_ID,) and page.clues.title)
    return {heading for heading in headings if not labels.isdisjoint((heading, *fixed_runs(heading)[:1]))}


def _is_time_or_count(text: str) -> bool:
    """Return True for a date or a count. "Today" and "Tax return 2023" are names."""
    if _COUNT.search(text):
        return True
    return tells_time(_YEAR.sub(r"\1", text)) and (has_figures(text) or not tells_age(text))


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
