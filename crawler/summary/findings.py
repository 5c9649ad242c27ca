"""What the summary of a crawl says first, and what the crawl may have changed in the app. No I/O."""

from collections.abc import Iterator, Sequence

from crawler.model.graph import PageGraph
from crawler.model.page import CrawledPage, KnownControl
from crawler.planning.addresses import excluded_by
from crawler.planning.choices import is_original
from crawler.summary.gaps import Gap, crash_path
from schemas.config import CrawlConfig
from schemas.journal import Crashed
from viewtree.screen.roles import label_of


def unused_excludes(gaps: Sequence[Gap], config: CrawlConfig) -> list[str]:
    """Return each `--exclude` that kept the crawl from no link."""
    reasons = {gap.reason for gap in gaps}
    return [f"--exclude {pattern}" for pattern in config.exclude if excluded_by(pattern) not in reasons]


def warnings(gaps: Sequence[Gap], unused_inputs: Sequence[str]) -> list[str]:
    """Return what the user should read before anything else."""
    lines = [f"Signing in failed: {gap.reason}." for gap in gaps if gap.type == "sign_in_failed"]
    if unread := sum(gap.skip is not None and gap.skip.unread for gap in gaps):
        lines.append(
            f"The app is in a language that tapatlas cannot read, so {unread} of its controls were skipped. Give its "
            "package with --apk, or its words with --vocabulary."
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
        if tapped := _tapped_with_effect(graph, page):
            lines.append(f"{page.label}: tapped {', '.join(dict.fromkeys(tapped))}")
    lines += [f"{graph[sent.form].label}: left a record with “{mark}”" for mark, sent in history.records.items()]
    return [*lines, "signed in"] if graph.signed_in else lines


def records_made(graph: PageGraph) -> Iterator[str]:
    """Yield a line for each form of `--may create`: what was done with its record, or why there was none."""
    for kind in graph.history.kinds.values():
        deeds = {"created": kind.create, "edited": kind.edit, "deleted": kind.delete}
        yield f"{kind.name}: {', '.join(deed for deed, steps in deeds.items() if steps)}"
    for form in graph.history.failed_forms.values():
        yield f"{graph[form.page].label}: no record, since {form.reason}. {form.remedy}".strip()


def _tapped_with_effect(graph: PageGraph, page: CrawledPage) -> list[str]:
    """Return the names of the controls whose tap may have left something changed. Choices are listed apart."""
    chosen = {choice.control for choice in graph.history.choices}
    names = []
    for known, move in graph.moves(page):
        if known.ref.kind == "choice" or move.inferred or move.outcome == "unreachable":
            continue
        stayed = move.outcome == "same" and known.ref.kind == "button" and not known.link and not known.discloses
        acts = move.effect in ("changes", "commits") and known.ref not in chosen and not move.stopped
        if stayed or acts or (move.allowed and move.effect != "opens"):
            names.append(known.ref.label or _label_beside(page, known) or "an icon")
    return names


def _label_beside(page: CrawledPage, known: KnownControl) -> str:
    control = page.locate(page.screen).get(known)
    return label_of(control, page.screen) if control else ""
