"""What the terminal says when a crawl has ended. No I/O."""

from collections.abc import Sequence
from pathlib import Path

from schemas.dump import GAPS_FILE, CrawlStats
from tapatlas.wording import command_line, counted, duration, gap_title

_ENDINGS = {
    "normal": "The map is partial.",
    "max_pages": "Stopped at --max-pages. Run the same command with a larger one to go on.",
    "max_minutes": "Stopped at --max-minutes. Run the same command again to go on.",
    "interrupted": "Interrupted. Run the same command again to go on.",
    "manual": "Ended the manual capture.",
}
_LISTED = 12


def summary(stats: CrawlStats, dump: Path) -> list[str]:
    figures = [counted(stats.pages_committed, "page"), counted(stats.stats.get("flows", 0), "flow")]
    if dead := stats.stats.get("dead_controls"):
        figures.append(counted(dead, "dead control"))
    if stats.queue_remaining_at_end:
        figures.append(f"{counted(stats.queue_remaining_at_end, 'control')} untried")
    left = [f"{count:4}  {gap_title(kind)}" for kind, count in stats.left.items()]
    options = [
        f"{' '.join(filter(None, (one.option, one.note and f'({one.note})')))}: {counted(one.controls, 'control')}"
        for one in stats.would_open
    ]
    others = [
        f"{n:4}  {gap_title(k)}" for k, n in stats.gaps.items() if k not in stats.left and not k.startswith("crash")
    ]
    requests = [f"{count:4}  {request}" for request, count in stats.let_through.items()]
    return [
        *stats.warnings,
        "The crawl is complete: nothing is left to try." if stats.complete else _ending(stats),
        f"{stats.package}: {', '.join(figures)}, in {duration(stats.seconds)}.",
        *_section("Not tried, though they could lead to more pages:", left),
        *_section("What would open most:", options),
        *_section("Records:", stats.records, limit=len(stats.records)),
        *_forms(stats),
        *_coverage(stats),
        *_section(
            "To have a skipped control tapped, add its line:", stats.remedies, f"{dump / GAPS_FILE} has them all"
        ),
        *_section(f"Also left out (each is in {dump / GAPS_FILE}):", others),
        *_section("Activities never reached:", stats.activities.never_reached if stats.activities else ()),
        *_section("Crashes on a start that no tap makes:", stats.entry_crashes),
        *_section(f"Crashes (the stacks are in {dump / 'crashes'}):", stats.crashes),
        *_section("May have changed in the app:", stats.may_have_changed),
        *_section("Requests other than GET that were let through:", requests, limit=len(requests)),
        *_section("Rules that never matched:", stats.unused_rules),
    ]


def next_steps(dump: Path, report: Path | None) -> list[str]:
    return ["", *([f"See the map: {report}"] if report else []), f"Next: {command_line('tapatlas', 'convert', dump)}"]


def _ending(stats: CrawlStats) -> str:
    ending = _ENDINGS[stats.terminated_by]
    if stats.terminated_by != "normal":
        return ending
    return f"{ending} {counted(sum(stats.left.values()), 'control')} that could lead to more pages went untried."


def _coverage(stats: CrawlStats) -> list[str]:
    if stats.activities:
        reached, never = len(stats.activities.reached), len(stats.activities.never_reached)
        return ["", f"The crawl reached {reached} of the app's {reached + never} activities."]
    failure = stats.package_not_read
    return ["", f"The app's declared links were not tried, nor its activities counted. {failure}"] if failure else []


def _forms(stats: CrawlStats) -> list[str]:
    forms = 0 if stats.records else stats.stats.get("forms", 0)
    return ["", f"With --may create, it would test {counted(forms, 'form')} by making records."] if forms else []


def _section(
    heading: str, lines: Sequence[str], rest: str = "--json lists them all", limit: int = _LISTED
) -> list[str]:
    if not lines:
        return []
    shown = list(lines[:limit])
    if len(lines) > limit:
        shown.append(f"and {len(lines) - limit} more; {rest}")
    return ["", heading, *(f"  {line}" for line in shown)]
