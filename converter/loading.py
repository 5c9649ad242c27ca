"""From a dump folder to its map. Nothing here writes."""

import gc
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from converter import findings
from converter.app_map import AppMap
from converter.flows import attempts, flows, place
from converter.folders import Folder, find_folders, read_folder
from converter.gaps import structural_gaps
from converter.model import Flow, Page
from converter.moves import click_path_moves, journal_moves, mentions
from converter.pages import Collapser
from converter.reading import Reader
from schemas.dump import META_FILE
from schemas.files import inside
from schemas.history import History, digest
from schemas.journal import JOURNAL_FILE, read_journal
from viewtree.text.vocabulary import Vocabulary, builtin
from viewtree.text.words import fold

_MAX_NAME = 60
_ALLOCATIONS = 20_000


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """At Python's usual pace, the collector takes a quarter of the time, walking the growing map again and again."""
    usual = gc.get_threshold()
    gc.set_threshold(_ALLOCATIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@_collecting_seldom()
def load(dump: Path, vocabulary: Vocabulary | None = None) -> AppMap:
    """Read a dump. Raise `InputError` if there is none; a damaged page is a gap, and the rest is read.

    The words that the crawl was given are added to `vocabulary`, which is by default the built-in one.
    """
    history = digest(read_journal(inside(dump, JOURNAL_FILE))) if os.path.lexists(dump / JOURNAL_FILE) else History()
    folders = find_folders(dump, {name: found.id for name, found in history.pages.items()})
    started, vocabulary = history.started, vocabulary or builtin()
    if started and started.vocabulary:
        vocabulary = vocabulary.extended(started.vocabulary)
    if history.pages and folders[-1].name not in history.pages:
        folders = [f for f in folders if f.name in history.pages or (dump / f.name / META_FILE).exists()]
    needs_paths = any(folder.name not in history.pages for folder in folders)
    for folder in folders:
        read_folder(dump, folder, needs_paths)
    moves = [*journal_moves(history), *click_path_moves(folders, history)]
    collapsed = Collapser(history).collapse(folders, Reader(dump, history, mentions(moves, history), vocabulary))
    placed = place(moves, collapsed)
    starts = _starts(folders, history, collapsed.id_of)
    all_flows = flows(placed, collapsed, history, starts, vocabulary)
    package = started.package if started else next((name for name, _ in Counter(collapsed.packages).most_common(1)), "")
    ended_by, complete, partial = findings.ending(dump, history)
    return AppMap(
        dump=dump,
        package=package,
        pages=_named(collapsed.pages, all_flows, history),
        flows=all_flows,
        starts=starts,
        index=collapsed.index,
        gaps=tuple(structural_gaps(collapsed.pages.values(), all_flows)),
        vocabulary=vocabulary,
        platform=started.platform if started else "android",
        url=started.url if started else "",
        app_version=started.app_version if started else "",
        has_resource_ids=collapsed.has_resource_ids,
        attempts=attempts(placed),
        omissions=findings.omissions(dump, history, collapsed),
        crashes=findings.crashes(history, collapsed),
        dialogs=findings.dialogs(dump, history, package, vocabulary),
        complete=complete,
        ended_by=ended_by,
        partial=partial,
        journaled=started is not None,
    )


def _starts(folders: Sequence[Folder], history: History, id_of: Mapping[str, str]) -> tuple[str, ...]:
    launched = [page for page, link in history.entries if not link]
    launched += [folder.name for folder in folders if any(path.last is None for path, _ in folder.paths)]
    return tuple(dict.fromkeys(id_of[name] for name in launched if name in id_of))


def _named(pages: Mapping[str, Page], all_flows: Sequence[Flow], history: History) -> dict[str, Page]:
    """A page with no title of its own goes by the control that opens it; namesakes, by that as well.

    A title that is one item's own is only an example of the page.
    """
    openers = {flow.target: flow for flow in reversed(all_flows) if not flow.returns}
    titles = Counter(fold(page.name) for page in pages.values())
    named = {}
    for page in pages.values():
        flow = openers.get(page.id)
        opener = flow.element.label if flow and flow.element and not flow.element.data else ""
        name = page.description or page.name
        if not page.description and page.title and (page.any_title or page.title in page.data_words):
            name = f"Item: {name}"
        if name and opener and titles[fold(name)] > 1 and fold(opener) not in fold(name):
            name = f"{name} · {opener}"
        first_words = (words for words in (*(t.text for t in page.texts), *(e.label for e in page.elements)) if words)
        name = name or opener or next(first_words, "") or page.component or page.id
        name = (history.pages[page.folder].name if page.folder in history.pages else "") or name
        named[page.id] = replace(page, name=name if len(name) <= _MAX_NAME else f"{name[: _MAX_NAME - 1]}…")
    return named
