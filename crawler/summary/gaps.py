"""What a crawl left out, for `gaps.json`. No I/O."""

import math
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from crawler.model.graph import PageGraph
from crawler.model.meta import click_path, element, step
from crawler.model.page import CrawledPage
from crawler.planning.frontier import needs_scrolling, pending
from crawler.planning.scheduler import Scheduler
from schemas import journal
from schemas.dump import HIDE_NO_PAGE, CrawlGap, PathStep
from viewtree.screen.forms import is_sign_in
from viewtree.screen.swipes import strips

_ADVICE = {
    "input_required": "Give a value with --input 'LABEL=VALUE'. For a code or a captcha, sign in by hand first.",
    "destructive_action_skipped": "If it is safe on this account, name it with --allow.",
    "setting_skipped": "If it may be changed, name it with --allow, or add --may change.",
    "unknown_effect_skipped": "If it only opens something, name it with --allow.",
    "avoided": "To have it tried, drop the rule with --drop-avoid.",
    "excluded": "Change --include, or name the --exclude with --drop-avoid, to have it followed.",
    "disabled_control": "Meet its condition by hand, and capture what it opens with --manual.",
    "covered_control": "Capture what it opens with --manual.",
    "not_swiped": "Swipe to its other pages by hand, and capture them with --manual.",
    "weak_locator": "Give the control a content description.",
    "external_app_blocked": "Nothing: other apps are never tapped.",
    "target_not_found_after_replay": "Go there by hand and capture it with --manual.",
    "list_sampled": "Nothing, unless the rows open different pages; capture those with --manual.",
    "bare_tree": "The page draws itself. Capture what lies behind it with --manual or --deep-link.",
    "unreadable_page": "Reach what lies behind that page with --deep-link.",
    "never_settled": "Check the screenshot. If the page was still loading, raise waits.load in the config file.",
    "budget_reached": "Run the same command with a larger budget.",
    "sign_in_failed": "Put that right, then run the same command again.",
    "launch_blocked": "Get past it by hand once, or name its button with --allow.",
    "entry_skipped": "If it is safe on this account, give it as a --deep-link.",
    "entry_opened_nothing": "Nothing, unless it needs parameters; then give it in full as a --deep-link.",
    "broken_link": "Nothing, unless the link should work; then it is a fault of the app.",
    "refused_by_server": "Run the same command again later, or with an account that may see the page.",
    "crash": "The stack is under crashes/.",
    "crash_on_entry": "No tap leads here, but another app could send this. The stack is under crashes/.",
}


class Gap(NamedTuple):
    """Something that was left out. `skip` is the journal's event, for a control that was skipped."""

    type: str
    page: CrawledPage | None
    control: journal.ControlRef | None
    reason: str
    skip: journal.Skipped | None = None
    untried: int = 1  # how many controls it stands for

    @property
    def may_hide_pages(self) -> bool:
        """False where nothing lies behind it: a switch, an option, or an answer that only closes its dialog."""
        if self.type in HIDE_NO_PAGE:
            return False
        if self.skip is None or self.control is None or self.page is None:
            return True
        is_answer = self.page.floating and self.page.screen.vocabulary.is_plain_answer(self.control.label)
        return self.control.kind in ("button", "field") and not is_answer


def find_gaps(graph: PageGraph, scheduler: Scheduler) -> list[Gap]:
    return [gap for page in graph for gap in (*_page_gaps(graph, scheduler, page), *_control_gaps(graph, page))]


def written_gaps(graph: PageGraph, gaps: list[Gap]) -> list[CrawlGap]:
    """Return the entries of `gaps.json`: these gaps, then the entries that opened no page, then the crashes."""
    written = [
        CrawlGap(
            type=gap.type,
            page_id=gap.page.name,
            label=(gap.control.label or gap.control.resource_id or gap.control.cls) if gap.control else gap.page.label,
            element=element(gap.control) if gap.control else None,
            click_path=click_path(graph, gap.page),
            reason=gap.reason,
            suggested_resolution=_ADVICE.get(gap.type),
            effect=gap.skip.effect if gap.skip else None,
            remedy=gap.skip.remedy or None if gap.skip else None,
        )
        for gap in gaps
        if gap.page
    ]
    for entry in graph.history.failed_entries.values():
        if entry.link not in graph.links:
            remedy = f"--deep-link {shlex.quote(entry.link)}" if entry.gap == "entry_skipped" else None
            advice = _ADVICE[entry.gap]
            written.append(
                CrawlGap(
                    type=entry.gap, label=entry.link, reason=entry.reason, suggested_resolution=advice, remedy=remedy
                )
            )
    written += [
        CrawlGap(
            type=form.gap,
            page_id=graph[form.page].name,
            label=graph[form.page].label,
            click_path=click_path(graph, graph[form.page]),
            reason=form.reason,
            remedy=form.remedy or None,
        )
        for form in graph.history.failed_forms.values()
    ]
    return written + [
        CrawlGap(
            type="crash",
            page_id=crash.page or None,
            label=crash.control.label if crash.control else None,
            element=element(crash.control, crash.gesture) if crash.control else None,
            click_path=crash_path(graph, crash),
            reason=crash.summary,
            suggested_resolution=_ADVICE["crash"],
        )
        for crash in graph.history.crashes
    ]


def crash_path(graph: PageGraph, crash: journal.Crashed) -> list[PathStep]:
    if not crash.page:
        return []
    page = graph[crash.page]
    return [*click_path(graph, page), *([step(page, crash.control, crash.gesture)] if crash.control else [])]


def _page_gaps(graph: PageGraph, scheduler: Scheduler, page: CrawledPage) -> Iterator[Gap]:
    left = len(pending(graph, page))
    yield from _unreadable(page)
    if len(graph) == 1 and not left and not page.screen.bare and not graph.signed_in:
        reason = f"the app opens on this {page.screen.shape}, and nothing that was tried leads on from it"
        yield Gap("launch_blocked", page, None, reason)
    yield from _untried(scheduler, page, left)
    yield from _unseen_rows(page)
    failures = [tried for tried in graph.history.sign_ins if tried.page and graph[tried.page] is page]
    if failures and not graph.signed_in:
        yield Gap("sign_in_failed", page, None, failures[-1].reason or "the form was still there after it was sent")


def _unreadable(page: CrawledPage) -> Iterator[Gap]:
    if page.screen.bare:
        yield Gap("bare_tree", page, None, "the view tree shows nothing of this page's content")
    elif page.found.restless:
        yield Gap("never_settled", page, None, "the page never stood still, or never finished loading")


def _untried(scheduler: Scheduler, page: CrawledPage, left: int) -> Iterator[Gap]:
    """Yield why the page still has controls to try, or was never scrolled. `left` counts those controls."""
    if page in scheduler.out_of_reach and left:
        reason = f"no known way leads here any more; {left} controls are untried"
        yield Gap("target_not_found_after_replay", page, None, reason, untried=left)
    elif page.depth != math.inf and (left or (not page.scrolled and needs_scrolling(page, 1))):
        why = "the crawl stopped" if scheduler.within_depth(page) else "it lies at --max-depth"
        reason = f"{left} controls are untried because {why}" if left else "the page was not scrolled"
        yield Gap("budget_reached", page, None, reason, untried=left)


def _unseen_rows(page: CrawledPage) -> Iterator[Gap]:
    """Yield the lists that were not scrolled to their end, not swiped, or only sampled."""
    screen = page.screen
    if page.scrolled and page.scrolled.endless:
        yield Gap("list_sampled", page, None, "the list did not end, and showed nothing but data")
    elif page.scrolled and not page.scrolled.to_end:
        yield Gap("budget_reached", page, None, "the page goes on past --max-scrolls")
    if not screen.tab_bars and any(pager not in strips(screen) for pager in screen.scrollers("pager")):
        yield Gap("not_swiped", page, None, "a pager holds its rows, and a sideways swipe could delete one")
    for group, gesture in page.lists:
        rows = page.groups[group]
        if (tried := sum(gesture in row.moves for row in rows)) < len(rows):
            verb = "tapped" if gesture == "tap" else "pressed and held"
            reason = f"{tried} of this list's {len(rows)} rows were {verb}, as a sample"
            yield Gap("list_sampled", page, rows[0].ref, reason)


def _control_gaps(graph: PageGraph, page: CrawledPage) -> Iterator[Gap]:
    filled = {field.field for _, move in graph.moves(page) for field in move.typed}
    is_passed = graph.signed_in and is_sign_in(page.screen)  # by a script, if not by this form
    for known in page.controls:
        ref, is_data = known.ref, page.is_data(known.ref.group)
        if known.skip and ref not in filled and not (is_passed and known.skip.gap == "input_required"):
            yield Gap(known.skip.gap, page, ref, known.skip.reason, known.skip)
        if not ref.label and not ref.resource_id and not is_data:
            yield Gap("weak_locator", page, ref, "it has no text, description or id, so only its place can find it")
        for move in known.moves.values():
            if move.outcome == "external":
                yield Gap("external_app_blocked", page, ref, f"it leaves the app for {move.target or 'another'}")
            elif move.outcome == "unreachable" and not is_data:
                yield Gap("target_not_found_after_replay", page, ref, "it was not on the page when its turn came")
    for ref, why in page.blocked.items():
        reason = "it was disabled whenever the page was seen" if why == "disabled" else "something was drawn over it"
        yield Gap(f"{why}_control", page, ref, reason)
