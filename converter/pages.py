"""Collapses the folders that show one screen into a canonical page."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from converter.contents import Contents
from converter.elements import Mention
from converter.folders import Folder
from converter.model import Element, Page
from converter.parallel import in_order
from converter.reading import Reader, Reading
from schemas.history import History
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
    """A journal's word on which pages are distinct is final. Other folders are compared with the pages before them."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._result = Collapsed()
        self._contents: dict[str, Contents] = {}
        self._duplicates: dict[str, list[Page]] = {}

    def collapse(self, folders: Sequence[Folder], reader: Reader) -> Collapsed:
        history, result = self._history, self._result
        named = [folder for folder in folders if folder.name in history.pages]
        named.sort(key=lambda folder: history.canonical(folder.name) != folder.name)
        ids: dict[str, str] = {}
        for reading in in_order(reader.read, named):
            self._add(reading, ids.setdefault(history.canonical(reading.page.folder), reading.page.id))
        self._learn_data()
        for reading in in_order(reader.read, [folder for folder in folders if folder.name not in history.pages]):
            known = result.index.recognise(reading.signs[0]) if reading.has_first_tree else None
            self._add(reading, known or reading.page.id)
        result.pages = {folder.id: self._whole(folder.id) for folder in folders if folder.id in result.pages}
        return result

    def _add(self, reading: Reading, page_id: str) -> None:
        result, page, contents = self._result, reading.page, reading.contents
        for sign in reading.signs:
            result.index.add(page_id, sign)
        if page_id == page.id:
            result.pages[page_id], self._contents[page_id], mentioned = page, contents, contents.mentioned
        else:
            self._duplicates.setdefault(page_id, []).append(page)
            mentioned = self._contents[page_id].absorb(contents)
        result.id_of[page.folder] = page_id
        result.elements.update(((page.folder, mention), element) for mention, element in mentioned.items())
        result.has_resource_ids |= any(sign.ids or sign.list_ids for sign in reading.signs)
        if reading.package:
            result.packages.append(reading.package)

    def _learn_data(self) -> None:
        index, id_of = self._result.index, self._result.id_of
        for learned in self._history.lists:
            if (page := id_of.get(learned.page, "")) in index.looks:
                index.learn_list(page, learned.group)
        for item in self._history.data_pages:
            if (page := id_of.get(item.page, "")) in index.looks:
                index.learn_data_page(page, item.words, item.any_title)

    def _whole(self, page_id: str) -> Page:
        page, contents = self._result.pages[page_id], self._contents.pop(page_id)
        duplicates = tuple(self._duplicates.get(page_id, ()))
        looks = self._result.index.looks.get(page_id)
        return replace(
            page,
            views=(*page.views, *(view for duplicate in duplicates for view in duplicate.views)),
            elements=tuple(contents.elements),
            texts=tuple(contents.texts.values()),
            duplicates=duplicates,
            data_words=frozenset(looks.data_words if looks else ()),
            any_title=bool(looks and looks.any_title),
        )
