"""Reads one page folder's trees, without regard to the other folders."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from converter.contents import Contents, gather
from converter.elements import Mention, Tree, Usage, record_of
from converter.folders import Folder, describe
from converter.model import Page, View
from converter.name_clues import clues_of
from converter.rows import regroup_cut_rows
from converter.trees import read_tree
from schemas.errors import InputError
from schemas.history import History
from viewtree.data.screen_data import data_of
from viewtree.data.wording import tells_time
from viewtree.identity.template import Template, template_of
from viewtree.screen.screen import Screen
from viewtree.text.vocabulary import Vocabulary


class FolderReading(NamedTuple):
    """What is kept of a folder once its trees are read. The trees themselves are dropped, to save memory."""

    page: Page
    contents: Contents
    signs: list[Template]
    has_first_tree: bool
    package: str


class FolderReader:
    """Reads one folder at a time, and keeps no state, so that several processes can share the work."""

    def __init__(
        self, dump: Path, history: History, mentions: Mapping[str, Mapping[Mention, Usage]], vocabulary: Vocabulary
    ) -> None:
        self._dump, self._history, self._mentions = dump, history, mentions
        self._vocabulary = vocabulary
        # These load the word lists and the names of dates once, and not again in each worker.
        vocabulary.is_plain_answer("")
        tells_time("")
        self._learned = history.data_groups()

    def read(self, folder: Folder) -> FolderReading:
        found = self._history.pages.get(folder.name)
        trees, damage = self._trees(folder, folder.views)
        seen = [View(path) for path in folder.seen if path in self._history.seen.get(folder.name, ())]
        more_trees, more_damage = self._trees(folder, seen)  # these only teach which screens are this page
        activity = (found.activity if found else "") or folder.activity
        signs = [template_of(tree.screen, activity) for tree in (*trees, *more_trees)]
        groups, to_end = self._data_groups(folder, trees), self._scrolled_to_end(folder, trees)
        regroup_cut_rows(trees, groups, to_end)
        contents = gather(trees, self._mentions.get(folder.name, {}), groups)
        screen = trees[0].screen if trees else Screen([], vocabulary=self._vocabulary)
        page = Page(
            id=folder.id,
            folder=folder.name,
            name="",
            clues=clues_of(screen),
            activity=activity,
            title=screen.title,
            shape=screen.shape,
            views=tuple(folder.views),
            seen=tuple(tree.view.path for tree in more_trees),
            elements=tuple(contents.elements),
            texts=tuple(contents.texts.values()),
            description=(found.description if found else "") or folder.description,
            address=found.address if found else "",
            manual=found.entry == "manual" if found else folder.manual,
            bare=bool(trees) and screen.bare,
            restless=bool(found and found.restless),
            scrolled_to_end=to_end,
            damage=(*folder.damage, *damage, *more_damage),
        )
        return FolderReading(
            page, contents, signs, bool(trees) and trees[0].view.cause == "top", folder.package or screen.package
        )

    def _trees(self, folder: Folder, views: Sequence[View]) -> tuple[list[Tree], list[str]]:
        """Return the folder's trees that can be read, and why the others cannot."""
        trees, damage = [], []
        package = self._history.started.package if self._history.started else folder.package
        for view in views:
            try:
                screen = read_tree(self._dump / view.path, view.path, package, self._vocabulary)
            except InputError as error:
                damage.append(describe(error, self._dump))
                continue
            if screen.nodes:
                trees.append(Tree(view, screen))
            else:
                damage.append(f"{view.path} is an empty view tree.")
        return trees, damage

    def _data_groups(self, folder: Folder, trees: Sequence[Tree]) -> set[str]:
        """Return the groups of rows that are data: by the journal for lists that were tried, else by structure."""
        groups = {group for tree in trees for group in data_of(tree.screen).groups}
        if folder.name not in self._history.pages:
            return groups
        tried = {
            record_of(mention).group for mention, usage in self._mentions.get(folder.name, {}).items() if usage.used
        }
        return (groups - tried) | self._learned.get(self._history.canonical(folder.name), set())

    def _scrolled_to_end(self, folder: Folder, trees: Sequence[Tree]) -> bool:
        """Return True if the trees reach the page's end. Without a journal, any scrolling is taken to have done so."""
        if folder.name in self._history.scrolled_to_end:
            return self._history.scrolled_to_end[folder.name]
        scrolled = folder.name not in self._history.pages and any(tree.view.scroll_index for tree in trees)
        return scrolled or not any(tree.screen.scrollers("down") for tree in trees[:1])
