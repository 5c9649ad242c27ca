"""The files that sum a crawl up. They are derived from the journal, and written whenever a run ends."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from crawler.model.folder import DumpFolder
from crawler.model.graph import PageGraph
from crawler.model.meta import page_meta
from crawler.planning.scheduler import Scheduler
from crawler.records.candidates import creating_pages, why_not_sent
from crawler.summary.findings import describe_crash, may_have_changed, records_made, unused_excludes, warnings
from crawler.summary.gaps import find_gaps, written_gaps
from crawler.summary.suggestions import remedies, would_open
from device.apk import Apk, activity_coverage
from schemas import journal
from schemas.config import CrawlConfig
from schemas.dump import (
    DECISIONS_FILE,
    GAPS_FILE,
    INDEX_FILE,
    META_FILE,
    STATS_FILE,
    Coverage,
    CrawlDecision,
    CrawlStats,
)
from schemas.files import write_json


@dataclass(frozen=True)
class RunFacts:
    """What a run knows that its journal does not."""

    package: str
    config: CrawlConfig
    reason: str  # why it ended
    counts: Counter[str]
    unused_rules: list[str]
    unused_inputs: list[str]
    apk: Apk | None
    apk_failure: str
    let_through: Mapping[str, int] = field(default_factory=dict)


def close_dump(
    folder: DumpFolder, graph: PageGraph, events: Sequence[journal.Event], scheduler: Scheduler, run: RunFacts
) -> CrawlStats:
    """Write the index, the gaps, the decisions, the crashes and the statistics, and return the last."""
    metas = [page_meta(graph, page) for page in graph.folders.values()]
    for meta in metas:  # a shorter path may have turned up since
        write_json(folder.path / meta["page_id"] / META_FILE, meta)
    write_json(folder.path / INDEX_FILE, metas)
    gaps = find_gaps(graph, scheduler)
    written = written_gaps(graph, gaps)
    write_json(folder.path / GAPS_FILE, [gap.model_dump(mode="json") for gap in written])
    folder.write(DECISIONS_FILE, "".join(f"{line}\n" for line in _decisions(events)))
    crashes = {describe_crash(graph, crash): crash.stack for crash in graph.history.crashes}
    failed = graph.history.failed_entries.values()
    on_entry = {f"{e.reason} (on opening {e.link})": e.stack for e in failed if e.gap == "crash_on_entry"}
    for prefix, stacks in (("crash", crashes), ("entry", on_entry)):
        for number, (line, stack) in enumerate(stacks.items(), 1):
            folder.write(f"crashes/{prefix}_{number:03}.txt", f"{line}\n\n{stack}\n")
    left: Counter[str] = Counter()
    for gap in (gap for gap in gaps if gap.may_hide_pages):
        left[gap.type] += max(gap.untried, 1)
    outcomes = Counter(move.outcome for page in graph for _, move in graph.moves(page))
    coverage = run.apk and activity_coverage(run.apk, [page.found.activity for page in graph.folders.values()])
    stats = CrawlStats(
        package=run.package,
        terminated_by=run.reason,
        complete=run.reason == "normal" and not left,
        pages_committed=len(graph),
        queue_remaining_at_end=scheduler.controls_left(),
        seconds=round(graph.history.seconds, 1),
        stats={
            "flows": outcomes["page"],
            "dead_controls": outcomes["nothing"],
            "forms": sum(not why_not_sent(graph, page) for page in creating_pages(graph)),
            "this_run": dict(sorted(run.counts.items())),
        },
        gaps=dict(sorted(Counter(gap.type for gap in written).items())),
        left=dict(left.most_common()),
        would_open=would_open(graph, gaps, run.reason, run.config),
        remedies=remedies(gaps),
        warnings=warnings(gaps, run.unused_inputs),
        activities=Coverage(reached=list(coverage.reached), never_reached=list(coverage.never_reached))
        if coverage
        else None,
        package_not_read=run.apk_failure,
        crashes=list(crashes),
        entry_crashes=list(on_entry),
        may_have_changed=may_have_changed(graph),
        records=list(records_made(graph)),
        unused_rules=[*run.unused_rules, *unused_excludes(gaps, run.config)],
        let_through=dict(sorted(run.let_through.items())),
        unused_inputs=run.unused_inputs,
    )
    write_json(folder.path / STATS_FILE, stats.model_dump(mode="json"))
    return stats


def _decisions(events: Sequence[journal.Event]) -> list[str]:
    lines = []
    for event in events:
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
