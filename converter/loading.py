"""From a dump folder to its map. Nothing here writes."""

import gc
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from converter import findings
from converter.app_map import AppMap
from converter.flows import attempts, flows, place
from converter.folders import Folder, find_folders, read_folder
from converter.gaps import structural_gaps
from converter.items import ItemsShown
from converter.model import Flow
from converter.moves import click_path_moves, journal_moves, mentions
from converter.page_names import name_pages
from converter.pages import Collapser
from converter.parallel import in_order
from converter.reading import FolderReader
from schemas.dump import META_FILE
from schemas.files import inside
from schemas.history import History, digest
from schemas.journal import JOURNAL_FILE, read_journal
from schemas.records import RecordKind
from viewtree.text.vocabulary import Vocabulary, builtin


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Collect garbage less often. At the usual rate, walking the growing map takes a quarter of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(10_000, 100)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@collecting_seldom()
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
    folders = list(in_order(lambda folder: read_folder(dump, folder, needs_paths), folders))
    moves = [*journal_moves(history), *click_path_moves(folders, history)]
    collapsed = Collapser(history).collapse(folders, FolderReader(dump, history, mentions(moves, history), vocabulary))
    placed = place(moves, collapsed)
    starts = _starts(folders, history, collapsed.id_of)
    all_flows = flows(placed, collapsed, history, starts, vocabulary)
    package = started.package if started else next((name for name, _ in Counter(collapsed.packages).most_common(1)), "")
    ended_by, complete, partial, stats = findings.ending(dump, history)
    found = (history.pages.get(page.folder) for page in collapsed.pages.values())
    items = ItemsShown(collapsed.pages, all_flows, history.typed_words)
    baseline_names = {collapsed.id_of[page.page]: page.name for page in found if page}
    return AppMap(
        dump=dump,
        package=package,
        pages=name_pages(collapsed.pages, all_flows, starts, baseline_names, vocabulary, items, collapsed.index),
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
        avoid=history.avoid,
        stats=stats,
        failed_entries=tuple(history.failed_entries.values()),
        journaled=started is not None,
        # A later launch may land elsewhere because of what the crawl has tapped, which a test's new browser has not.
        signed_in_start=next((collapsed.id_of.get(at.page, "") for at in history.launches if at.signed_in), ""),
        signed_out_pages=_signed_out_pages(history, collapsed.id_of, all_flows),
        record_kinds=tuple(_record_kinds(history, collapsed.id_of)),
        setup=dump / started.setup if started and started.setup else None,
        records_left=tuple(history.records),
        typed_words=frozenset(history.typed_words),
        packaged_lines=frozenset(history.packaged_lines),
        tapped_views=frozenset(history.tapped_views),
    )


def _record_kinds(history: History, id_of: Mapping[str, str]) -> Iterator[RecordKind]:
    for kind in history.kinds.values():
        if all(page in id_of for page in (kind.form, kind.home, *kind.needs)):
            needs = tuple(id_of[page] for page in kind.needs)
            yield kind.model_copy(update={"form": id_of[kind.form], "home": id_of[kind.home], "needs": needs})


def _signed_out_pages(history: History, id_of: Mapping[str, str], flows: Sequence[Flow]) -> frozenset[str]:
    """The page on which a sign-in ends is journalled just before the sign-in itself, and is not one of them."""
    launched = {launch.page for launch in history.launches if not launch.signed_in}
    seen = [name for name in history.before_sign_in if name in launched or history.pages[name].entry != "launch"]
    by_sign_in = [flow for flow in flows if flow.signs_in and flow.origin == "bfs-click-path"]
    ends = {flow.target for flow in by_sign_in} - {flow.source for flow in flows if flow.signs_in}
    return frozenset(id_of[name] for name in seen if name in id_of) - ends


def _starts(folders: Sequence[Folder], history: History, id_of: Mapping[str, str]) -> tuple[str, ...]:
    launched = [page for page, link in history.entries if not link]
    launched += [folder.name for folder in folders if any(path.last is None for path, _ in folder.paths)]
    return tuple(dict.fromkeys(id_of[name] for name in launched if name in id_of))
