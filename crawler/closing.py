"""The files that sum a crawl up. They are derived from the journal, and written whenever a run ends."""

import json
from collections import Counter

from crawler.dispatch import Dispatch
from crawler.forms import input_for
from crawler.logbook import Logbook
from crawler.meta import page_meta
from crawler.summary import INCOMPLETE, describe_crash, gaps, may_have_changed
from schemas import journal
from schemas.dump import DECISIONS_FILE, GAPS_FILE, INDEX_FILE, META_FILE, STATS_FILE, CrawlDecision, CrawlStats
from schemas.files import write_json
from viewtree.screen.forms import fields


def close_dump(dispatch: Dispatch, package: str, reason: str, counts: Counter[str]) -> CrawlStats:
    book, atlas, root = dispatch.book, dispatch.atlas, dispatch.book.folder.path
    book.folder.flush()
    book.record(journal.Ended(reason=reason, seconds=round(dispatch.seconds, 1)))
    metas = [page_meta(atlas, page) for page in atlas.pages.values()]
    for meta in metas:  # a shorter path may have turned up since
        write_json(root / meta["page_id"] / META_FILE, meta)
    write_json(root / INDEX_FILE, metas)
    left_out = gaps(dispatch)
    write_json(root / GAPS_FILE, [gap.model_dump(mode="json") for gap in left_out])
    book.folder.write(DECISIONS_FILE, "".join(f"{line}\n" for line in _decisions(book)))
    for number, crash in enumerate(atlas.crashes, 1):
        book.folder.write(f"crashes/crash_{number:03}.txt", f"{describe_crash(atlas, crash)}\n\n{crash.stack}\n")
    kinds = Counter(gap.type for gap in left_out)
    outcomes = Counter(move.outcome for page in atlas for _, move in atlas.moves(page))
    stats = CrawlStats(
        package=package,
        terminated_by=reason,
        complete=reason == "normal" and not INCOMPLETE & kinds.keys(),
        pages_committed=len(atlas),
        queue_remaining_at_end=dispatch.controls_left(),
        seconds=round(atlas.seconds, 1),
        stats={
            "flows": outcomes["page"],
            "dead_controls": outcomes["nothing"],
            "this_run": dict(sorted(counts.items())),
        },
        gaps=dict(sorted(kinds.items())),
        crashes=[describe_crash(atlas, crash) for crash in atlas.crashes],
        may_have_changed=may_have_changed(atlas),
        unused_rules=book.guard.guard.unused_rules(),
        unused_inputs=_unused_inputs(book),
    )
    write_json(root / STATS_FILE, stats.model_dump(mode="json"))
    return stats


def _decisions(book: Logbook) -> list[str]:
    lines = []
    for event in book.events:
        if isinstance(event, journal.Moved):
            decision = {
                "decision": "inferred" if event.inferred else event.outcome,
                "gesture": event.gesture,
                "target": event.target,
            }
        elif isinstance(event, journal.Skipped):
            decision = {"decision": event.gap, "reason": event.reason}
        else:
            continue
        name = event.control.label or event.control.resource_id or "unknown"
        line = CrawlDecision.model_validate({"path": event.page, "elem": name, **decision})
        lines.append(json.dumps(line.model_dump(exclude_none=True), ensure_ascii=False))
    return lines


def _unused_inputs(book: Logbook) -> list[str]:
    inputs = book.guard.inputs
    used = {input_for(field, page.screen, inputs) for page in book.atlas for field in fields(page.screen)}
    return [given.label for given in inputs if given not in used]
