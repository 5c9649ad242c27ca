"""The moves of a dump, between folders: from its journal, and from the click paths of folders that it does not name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from converter.clickpaths import Parents
from converter.elements import Mention, Usage, record_of
from converter.folders import Folder
from schemas.history import History
from schemas.journal import Gesture, Outcome, Typed
from schemas.ui_elements import FlowSource


@dataclass(frozen=True, slots=True)
class Move:
    """A control that was tried or a link that was opened, and what came of it."""

    sources: tuple[str, ...]  # several where folders share a click path; none for a link or a missing parent
    target: str
    control: Mention | None  # None for a link
    origin: FlowSource = "bfs-click-path"
    gesture: Gesture = "tap"
    outcome: Outcome = "page"
    typed: tuple[Typed, ...] = ()
    enter: bool = False
    link: str = ""
    after_sign_in: bool = False
    shown: tuple[str, ...] = ()  # the trees, or the folders of trees, that it brought about

    @property
    def label(self) -> str:
        if self.control is None:
            return ""
        ref = record_of(self.control)
        return ref.label or "icon@{},{}".format(*ref.point)


def journal_moves(history: History) -> Iterator[Move]:
    """Yield the journal's links and moves. The first that led to a page counts as its click path."""
    unreached = {name for name, found in history.pages.items() if found.entry == "move"}
    for page, link in history.entries:
        if link:
            first = page in history.pages and history.pages[page].link == link
            yield Move((), page, None, "bfs-click-path" if first else "bfs-observed", link=link)
    for position, moved in enumerate(history.moves):
        origin: FlowSource = "bfs-inferred" if moved.inferred else "bfs-observed"
        if moved.outcome == "page" and not moved.inferred and moved.target in unreached:
            unreached.remove(moved.target)
            origin = "bfs-click-path"
        yield Move(
            (moved.page,),
            moved.page if moved.outcome == "same" else moved.target,
            moved.control,
            origin,
            moved.gesture,
            moved.outcome,
            moved.typed,
            moved.enter,
            after_sign_in=history.first_signed_in is not None and position >= history.first_signed_in,
            shown=tuple(history.revealed.get(position, ())),
        )


def click_path_moves(folders: Sequence[Folder], history: History) -> Iterator[Move]:
    parents = Parents((path, folder.name) for folder in folders for path, _ in folder.paths)
    for folder in folders:
        for path, home in folder.paths if folder.name not in history.pages else ():
            step = path.last
            if step and step.link:
                yield Move((), folder.name, None, link=step.link)
            elif step:
                yield Move(parents.of(path), folder.name, step, gesture=step.gesture, shown=(home,))


def mentions(moves: Sequence[Move], history: History) -> dict[str, dict[Mention, Usage]]:
    """Return, for each folder, the controls that the crawl tried or skipped."""
    found: defaultdict[str, dict[Mention, Usage]] = defaultdict(dict)

    def mark_used(page: str, control: Mention, used: bool = True) -> None:
        known = found[page].get(control, Usage(False))
        found[page][control] = known._replace(used=used or known.used)

    # A tap's effect outranks a hold's, and a write that was seen once outranks the taps that sent none.
    for moved in sorted(history.moves, key=lambda moved: (bool(moved.stopped), moved.gesture == "tap")):
        if moved.effect:
            usage = Usage(False, moved.effect, moved.why, moved.allowed, moved.observed, moved.stopped, moved.options)
            found[moved.page][moved.control] = usage
    for skip in history.skips:
        why = skip.reason if skip.effect else ""
        found[skip.page][skip.control] = Usage(False, skip.effect, why, observed=skip.observed)
    for crash in history.crashes:
        if crash.control:
            mark_used(crash.page, crash.control)
    for move in moves:
        if move.sources and move.control:
            for typed in move.typed:
                mark_used(move.sources[0], typed.field)
            mark_used(move.sources[0], move.control, move.outcome != "unreachable")
    return found
