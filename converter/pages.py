"""Collapses the folders that show one screen into a canonical page."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from converter.elements import Mention
from converter.folders import Folder
from converter.model import Element, Page
from converter.moves import Move, click_path_moves
from converter.parallel import in_order
from converter.reading import FolderReader, FolderReading
from schemas.history import History
from viewtree.data.lists import ListRow, ListShape
from viewtree.identity.behaviour import LIKELY, UNLIKELY, Opened, are_namesakes, item_pages
from viewtree.identity.index import PageIndex


@dataclass
class Collapsed:
    pages: dict[str, Page] = field(default_factory=dict)
    id_of: dict[str, str] = field(default_factory=dict)  # each folder's canonical page
    elements: dict[tuple[str, Mention], Element] = field(default_factory=dict)  # by folder and mention
    index: PageIndex = field(default_factory=PageIndex)
    packages: list[str] = field(default_factory=list)  # one for each folder that tells
    has_resource_ids: bool = False


class Collapser:
    """Decides which page each folder belongs to.

    A journal's word on which pages are distinct is final. Any other folder is compared with the pages before it, as
    the crawler would have done, with the last step of its click path as the way there.
    """

    def __init__(self, history: History, index: PageIndex | None = None) -> None:
        self._history, self._index = history, PageIndex() if index is None else index
        self._readings: dict[str, FolderReading] = {}  # by folder
        self._id_of: dict[str, str] = {}
        self._journaled: set[str] = set()  # the pages that the journal names
        self._opened: defaultdict[tuple[str, str], list[tuple[Element, str]]] = defaultdict(list)  # by folder and group
        self._openers: defaultdict[str, dict[str, Element]] = defaultdict(
            dict
        )  # by label, then by the new page's folder

    def collapse(self, folders: Sequence[Folder], reader: FolderReader) -> Collapsed:
        self.assign(folders, reader)
        return self._result(folders)

    def assign(self, folders: Sequence[Folder], reader: FolderReader) -> dict[str, str]:
        """Return the id of each folder's canonical page."""
        history = self._history
        named = [folder for folder in folders if folder.name in history.pages]
        named.sort(key=lambda folder: history.canonical(folder.name) != folder.name)
        ids: dict[str, str] = {}
        for reading in in_order(reader.read, named):
            self._add(reading, ids.setdefault(history.canonical(reading.page.folder), reading.page.id))
        self._journaled.update(ids.values())
        self._learn_data()
        others = [folder for folder in folders if folder.name not in history.pages]
        ways = {move.target: move for move in reversed(list(click_path_moves(folders, history)))} if others else {}
        for reading in in_order(reader.read, others):
            self._place(reading, ways.get(reading.page.folder))
        return self._id_of

    def _add(self, reading: FolderReading, page: str) -> None:
        self._readings[reading.page.folder], self._id_of[reading.page.folder] = reading, page
        for template in reading.signs:
            self._index.add(page, template)

    def _learn_data(self) -> None:
        for learned in self._history.lists:
            if (page := self._id_of.get(learned.page, "")) in self._index and learned.gesture == "tap":
                self._index.learn_list(page, learned.group)
        for item in self._history.data_pages:
            if (page := self._id_of.get(item.page, "")) in self._index:
                self._index.learn_data_page(page, item.words, item.any_title, item.paths)

    def _parent_of(self, way: Move | None) -> FolderReading | None:
        """Return the one page that this way comes from. None if there are several, or none."""
        return self._readings.get(way.sources[0]) if way and len(way.sources) == 1 else None

    def _place(self, reading: FolderReading, way: Move | None) -> None:
        if not reading.has_first_tree:
            self._add(reading, reading.page.id)
            return
        parent = self._parent_of(way)
        control = parent.contents.mentioned.get(way.control) if parent and way and way.control else None
        if parent is None or control is None:
            self._recognise(reading, {}, ())
            return
        rows = [ListRow(row.words) for row in parent.contents.elements if row.group == control.group]
        shape, opened = ListShape.of(rows), self._opened[parent.page.folder, control.group]
        doubts = dict.fromkeys(self._opened_by_namesakes(control), UNLIKELY)
        doubts |= {self._id_of[folder]: LIKELY for _, folder in opened if shape.is_likely_data}
        if control.kind == "button" and len(rows) < 3:
            doubts[self._id_of[parent.page.folder]] = UNLIKELY
        if self._recognise(reading, doubts, control.words) == reading.page.id:
            self._openers[control.label][reading.page.folder] = control
        opened.append((control, reading.page.folder))
        if shape.is_likely_data:
            self._merge_items(shape, opened[-3:])

    def _recognise(self, reading: FolderReading, doubts: Mapping[str, float], item: Sequence[str]) -> str:
        """Add the folder to the page that it shows, and return that. If it clearly shows several, they are one."""
        template = reading.signs[0]
        known = self._index.recognise(template, doubts, item)
        if known and not self._index.has_seen(template):
            pages = self._index.matching(template, UNLIKELY)
            if known in pages and self._journaled.isdisjoint(pages):
                known = self._merge(sorted(pages))
        self._add(reading, known or reading.page.id)
        return known or reading.page.id

    def _opened_by_namesakes(self, control: Element) -> list[str]:
        row, openers = ListRow(control.words), self._openers[control.label].items()
        folders = (folder for folder, by in openers if are_namesakes(row, control.group, ListRow(by.words), by.group))
        return [self._id_of[folder] for folder in folders]

    def _merge_items(self, shape: ListShape, opened: Sequence[tuple[Element, str]]) -> None:
        siblings = [Opened(self._id_of[f], ListRow(row.words), self._readings[f].signs[0]) for row, f in opened]
        for item in item_pages(shape, siblings):
            self._index.learn_data_page(self._merge(item.pages), item.words, item.any_title)

    def _merge(self, pages: Sequence[str]) -> str:
        """Make the pages one, and return it: the first."""
        first, *rest = pages
        for page in rest:
            self._index.merge(page, first)
        if rest:
            self._id_of |= {folder: first for folder, page in self._id_of.items() if page in rest}
        return first

    def _result(self, folders: Sequence[Folder]) -> Collapsed:
        result = Collapsed(id_of=self._id_of, index=self._index)
        readings = self._readings.values()
        canonical = {
            reading.page.id: reading for reading in readings if self._id_of[reading.page.folder] == reading.page.id
        }
        duplicates: defaultdict[str, list[Page]] = defaultdict(list)
        for reading in readings:
            page, contents = reading.page, reading.contents
            home = canonical[self._id_of[page.folder]]
            mentioned = contents.mentioned if home is reading else home.contents.absorb(contents)
            if home is not reading:
                duplicates[home.page.id].append(page)
            result.elements.update(((page.folder, mention), element) for mention, element in mentioned.items())
            if reading.package:
                result.packages.append(reading.package)
        result.has_resource_ids = any(template.has_ids for reading in readings for template in reading.signs)
        result.pages = {f.id: self._whole(canonical[f.id], duplicates[f.id]) for f in folders if f.id in canonical}
        return result

    def _whole(self, reading: FolderReading, duplicates: Sequence[Page]) -> Page:
        page = reading.page
        known = self._index[page.id] if reading.signs else None
        return replace(
            page,
            views=(*page.views, *(view for duplicate in duplicates for view in duplicate.views)),
            seen=(*page.seen, *(path for duplicate in duplicates for path in duplicate.seen)),
            elements=tuple(reading.contents.elements),
            texts=tuple(reading.contents.texts.values()),
            duplicates=tuple(duplicates),
            data_words=frozenset(known.data_words if known else ()),
            any_title=bool(known and known.any_title),
        )
