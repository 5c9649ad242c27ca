"""Reads each page folder's trees, and collapses the folders that show one screen into a canonical page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from converter.contents import Contents, gather
from converter.elements import Mention, Tree, record_of
from converter.folders import Folder, describe
from converter.history import History
from converter.model import Element, Page
from converter.rows import regroup_cut_rows
from converter.trees import read_screen
from schemas.errors import InputError
from viewtree.identity import groups_like_data, signature
from viewtree.index import PageIndex
from viewtree.screen import Screen


@dataclass
class Collapsed:
    pages: dict[str, Page] = field(default_factory=dict)
    id_of: dict[str, str] = field(default_factory=dict)  # each folder's canonical page
    elements: dict[tuple[str, Mention], Element] = field(default_factory=dict)  # by folder and mention
    index: PageIndex = field(default_factory=PageIndex)
    packages: list[str] = field(default_factory=list)  # one for each folder that tells
    has_resource_ids: bool = False


class Collapser:
    """Holds one folder's trees at a time. A journal's word on which pages are distinct is final."""

    def __init__(self, dump: Path, history: History, mentions: Mapping[str, Mapping[Mention, bool]]) -> None:
        self._dump, self._history, self._mentions = dump, history, mentions
        self._data_groups = history.data_groups()
        self._result = Collapsed()
        self._contents: dict[str, Contents] = {}
        self._duplicates: dict[str, list[Page]] = {}
        self._journal_ids: dict[str, str] = {}

    def collapse(self, folders: Sequence[Folder]) -> Collapsed:
        history, result = self._history, self._result
        named = [folder for folder in folders if folder.name in history.pages]
        for folder in sorted(named, key=lambda folder: history.canonical(folder.name) != folder.name):
            self._add(folder)
        self._learn_data()
        for folder in folders:
            if folder.name not in history.pages:
                self._add(folder)
        result.pages = {folder.id: self._whole(folder.id) for folder in folders if folder.id in result.pages}
        return result

    def _add(self, folder: Folder) -> None:
        result, found = self._result, self._history.pages.get(folder.name)
        trees = self._read_trees(folder)
        activity = (found.activity if found else "") or folder.activity
        signs = [signature(tree.screen, activity) for tree in trees]
        mentions = self._mentions.get(folder.name, {})
        data_groups = {group for tree in trees for group in groups_like_data(tree.screen.controls)}
        if found:
            canonical = self._history.canonical(folder.name)
            page_id = self._journal_ids.setdefault(canonical, folder.id)
            # The crawl's word holds for the lists that it tried.
            tried = {record_of(mention).group for mention, used in mentions.items() if used}
            data_groups = (data_groups - tried) | self._data_groups.get(canonical, set())
        else:
            # Without its first tree there is no telling what it was.
            known = trees and trees[0].view == folder.views[0] and result.index.recognise(signs[0])
            page_id = known or folder.id
        for sign in signs:
            result.index.add(page_id, sign)
        to_end = self._scrolled_to_end(folder, trees)
        regroup_cut_rows(trees, data_groups, to_end)
        contents = gather(trees, mentions, data_groups)
        page = self._page(folder, activity, trees, contents, to_end)
        if page_id == folder.id:
            result.pages[page_id], self._contents[page_id], mentioned = page, contents.copy(), contents.mentioned
        else:
            self._duplicates.setdefault(page_id, []).append(page)
            mentioned = self._contents[page_id].absorb(contents)
        result.id_of[folder.name] = page_id
        result.elements.update(((folder.name, mention), element) for mention, element in mentioned.items())
        result.has_resource_ids |= any(sign.ids or sign.list_ids for sign in signs)
        if package := folder.package or (trees[0].screen.package if trees else ""):
            result.packages.append(package)

    def _read_trees(self, folder: Folder) -> list[Tree]:
        trees = []
        package = self._history.started.package if self._history.started else folder.package
        for view in folder.views:
            try:
                screen = read_screen(self._dump, view.path, package)
            except InputError as error:
                folder.damage.append(describe(error, self._dump))
                continue
            if screen.nodes:
                trees.append(Tree(view, screen))
            else:
                folder.damage.append(f"{view.path} is an empty view tree.")
        return trees

    def _scrolled_to_end(self, folder: Folder, trees: Sequence[Tree]) -> bool:
        """Other tools do not say; where they scrolled at all, it is taken that they went to the end."""
        if folder.name in self._history.scrolled_to_end:
            return self._history.scrolled_to_end[folder.name]
        scrolled = folder.name not in self._history.pages and any(tree.view.scroll_index for tree in trees)
        return scrolled or not any(tree.screen.scrollers("down") for tree in trees[:1])

    def _page(self, folder: Folder, activity: str, trees: Sequence[Tree], contents: Contents, to_end: bool) -> Page:
        found = self._history.pages.get(folder.name)
        screen = trees[0].screen if trees else Screen([])
        tabs = [words for words, tab in screen.selected_tabs if any(node.text or node.desc for node in tab.walk())]
        return Page(
            id=folder.id,
            folder=folder.name,
            name=" · ".join(dict.fromkeys(filter(None, (screen.title, *tabs[:1])))),
            activity=activity,
            title=screen.title,
            shape=screen.shape,
            views=tuple(folder.views),
            elements=tuple(contents.elements),
            texts=tuple(contents.texts.values()),
            description=(found.description if found else "") or folder.description,
            address=found.address if found else "",
            manual=found.entry == "manual" if found else folder.manual,
            bare=bool(trees) and screen.bare,
            restless=bool(found and found.restless),
            scrolled_to_end=to_end,
            damage=tuple(folder.damage),
        )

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
