"""What the terminal says when a crawl has ended. No I/O."""

from collections.abc import Sequence
from pathlib import Path

from crawler.summary import INCOMPLETE
from schemas.dump import GAPS_FILE, CrawlStats
from tapatlas.cli.terminal import command_line
from tapatlas.wording import counted, duration, gap_title

_ENDINGS = {
    "normal": "Finished: nothing is left to try, but part of the app may be missing from the map.",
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
    counts = {kind: f"{count:4}  {gap_title(kind)}" for kind, count in stats.gaps.items() if kind != "crash"}
    return [
        "The crawl is complete: nothing is left to try." if stats.complete else _ENDINGS[stats.terminated_by],
        f"{stats.package}: {', '.join(figures)}, in {duration(stats.seconds)}.",
        *_section("Why the map may lack pages:", [line for kind, line in counts.items() if kind in INCOMPLETE]),
        *_section(
            f"Left out (each is in {dump / GAPS_FILE}):",
            [line for kind, line in counts.items() if kind not in INCOMPLETE],
        ),
        *_section(f"Crashes (the stacks are in {dump / 'crashes'}):", stats.crashes),
        *_section("May have changed in the app:", stats.may_have_changed),
        *_section("Rules that never matched:", stats.unused_rules),
        *_section("Inputs that matched no field:", stats.unused_inputs),
    ]


def next_steps(dump: Path, report: Path | None) -> list[str]:
    return ["", *([f"See the map: {report}"] if report else []), f"Next: {command_line('tapatlas', 'convert', dump)}"]


def _section(heading: str, lines: Sequence[str]) -> list[str]:
    more = [f"and {len(lines) - _LISTED} more; --json lists them all"] if len(lines) > _LISTED else []
    return ["", heading, *(f"  {line}" for line in [*lines[:_LISTED], *more])] if lines else []
