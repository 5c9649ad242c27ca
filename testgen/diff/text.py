"""A diff as text, with one line for each change."""

from collections import Counter
from collections.abc import Iterator, Sequence

from schemas.diff import MapDiff, PageSide
from testgen.diff.grouping import named

_WIDTH = len("newly reached") + 1
_NAMED_PAGES = 3


def diff_lines(diff: MapDiff) -> Iterator[str]:
    for crash in diff.crashes:
        way = " > ".join(["launch", *crash.path])
        yield f"{'new':{_WIDTH}}crash {crash.summary} (after {way}){_on(crash.pages)}"
    for change in diff.changes:
        yield f"{change.change.replace('_', ' '):{_WIDTH}}{change.kind} {change.what}{_on(change.pages)}"
    counts = Counter([*["crash"] * len(diff.crashes), *(change.change for change in diff.changes)])
    summary = ", ".join(f"{count} {change.replace('_', ' ')}" for change, count in counts.items())
    yield from ("", summary) if summary else ("No differences.",)


def _on(pages: Sequence[PageSide]) -> str:
    if len(pages) > _NAMED_PAGES:
        return f" on {len(pages)} pages: {', '.join(page.id for page in pages)}"
    return f" on {', '.join(map(named, pages))}" if pages else ""
