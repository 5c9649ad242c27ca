"""What the summary of a crawl says first, and what the crawl may have changed in the app. No I/O."""

from collections import Counter
from collections.abc import Sequence

from crawler.model.graph import PageGraph
from crawler.planning.choices import is_original
from crawler.summary.gaps import Gap, crash_path
from schemas.config import CrawlConfig
from schemas.dump import Suggestion
from schemas.journal import Crashed

_SUGGESTIONS = 2
_NOTES = {"": "the same command again", "--may destroy": "only where the app's data can be thrown away"}


def would_open(gaps: Sequence[Gap], reason: str, config: CrawlConfig) -> list[Suggestion]:
    """Return the options that would let the crawl try most of what could lead to more pages."""
    counts: Counter[str] = Counter()
    for gap in (gap for gap in gaps if gap.may_hide_pages):
        if gap.type == "budget_reached":
            counts[_larger_budget(gap, reason, config)] += max(gap.untried, 1)
        elif gap.skip and gap.skip.may == "change":
            counts["--may change"] += 1
        elif gap.skip and gap.skip.remedy.startswith("--allow") and gap.skip.effect != "commits":
            counts[gap.skip.remedy] += 1
    best = counts.most_common(_SUGGESTIONS)
    if risky := sum(gap.may_hide_pages and gap.skip is not None and gap.skip.may == "destroy" for gap in gaps):
        best = [*best[: _SUGGESTIONS - 1], ("--may destroy", risky)]  # what needs no disposable account goes first
    return [Suggestion(option=option, note=_NOTES.get(option, ""), controls=count) for option, count in best]


def _larger_budget(gap: Gap, reason: str, config: CrawlConfig) -> str:
    if gap.page and gap.page.depth >= config.max_depth:
        return f"--max-depth {2 * config.max_depth}"
    if reason == "normal":
        return f"--max-scrolls {2 * max(config.max_scrolls, 1)}"
    return f"--max-pages {2 * config.max_pages}" if reason == "max_pages" else ""


def remedies(gaps: Sequence[Gap]) -> list[str]:
    """Return the `--allow` of each skipped control that could lead on, the least harmful first."""
    skips = [gap.skip for gap in gaps if gap.may_hide_pages and gap.skip and gap.skip.remedy.startswith("--allow")]
    return list(dict.fromkeys(skip.remedy for skip in sorted(skips, key=lambda skip: skip.effect == "commits")))


def warnings(gaps: Sequence[Gap], unused_inputs: Sequence[str]) -> list[str]:
    """Return what the user should read before anything else."""
    lines = [f"Signing in failed: {gap.reason}." for gap in gaps if gap.type == "sign_in_failed"]
    if unread := sum(gap.skip is not None and gap.skip.unread for gap in gaps):
        lines.append(
            f"The app is in a language that tapatlas cannot read, so {unread} of its controls were skipped. Give its "
            "package with --apk, its words with --vocabulary, or for data that can be thrown away --may destroy."
        )
    return lines + [
        f"The --input {label!r} was never typed: the crawl reached no field of that name that may take it."
        for label in unused_inputs
    ]


def describe_crash(graph: PageGraph, crash: Crashed) -> str:
    return f"{crash.summary} (after {' → '.join(['launch', *(s.element or '' for s in crash_path(graph, crash))])})"


def may_have_changed(graph: PageGraph) -> list[str]:
    history = graph.history
    deeds = {"permission": "granted a permission", "consent": "accepted terms"}
    lines = [f"{deeds[seen.kind]}: {seen.title}" for seen in history.interruptions if seen.kind in deeds]
    for page in graph:
        for group in sorted(page.changed_choices):
            chosen = [c.control.label for c in history.choices if graph[c.page] is page and c.control.group == group]
            was = "".join(f" (it was {k.ref.label})" for k in page.groups[group] if is_original(graph, page, k))
            lines.append(f"{page.label}: chose {', '.join(dict.fromkeys(chosen))}{was}")
        tapped = [
            known.ref.label or "an icon"
            for known, move in graph.moves(page)
            if known.ref.kind != "choice" and not move.inferred and move.outcome != "unreachable"
            if (move.outcome == "same" and known.ref.kind == "button" and not known.link and not known.discloses)
            or (move.effect in ("changes", "commits") and history.started and history.started.may != "open")
        ]
        if tapped:
            lines.append(f"{page.label}: tapped {', '.join(dict.fromkeys(tapped))}")
    return [*lines, "signed in"] if graph.signed_in else lines
