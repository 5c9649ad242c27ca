"""What a crawl left out and what it may have changed, for `gaps.json` and `crawl_stats.json`. No I/O."""

import math
from collections.abc import Iterator

from crawler.atlas import Atlas
from crawler.dispatch import Dispatch
from crawler.frontier import is_original, pending
from crawler.meta import click_path, element, step
from crawler.page import Page
from schemas import journal
from schemas.dump import CrawlGap, PathStep

_ADVICE = {
    "input_required": "Give a value with --input 'LABEL=VALUE'. For a code or a captcha, sign in by hand first.",
    "destructive_action_skipped": "If it is safe on this account, name it with --allow.",
    "setting_skipped": "If it may be changed, name it with --allow.",
    "avoided": "Remove the rule to have it tried.",
    "weak_locator": "Give the control a content description.",
    "external_app_blocked": "Nothing: other apps are never tapped.",
    "target_not_found_after_replay": "Go there by hand and capture it with --manual.",
    "list_sampled": "Nothing, unless the rows open different pages; capture those with --manual.",
    "bare_tree": "The page draws itself. Capture what lies behind it with --manual or --deep-link.",
    "never_settled": "Check the screenshot. If the page was still loading, raise waits.load in the config file.",
    "budget_reached": "Run the same command with a larger budget.",
    "sign_in_failed": "Check the --input values, then run the same command again.",
    "launch_blocked": "Answer it by hand once, or name its button with --allow.",
    "crash": "The stack is under crashes/.",
}
# With any of these, part of the app may be missing from the map.
INCOMPLETE = {"bare_tree", "launch_blocked", "budget_reached", "sign_in_failed", "target_not_found_after_replay"}


def gaps(dispatch: Dispatch) -> list[CrawlGap]:
    atlas, found = dispatch.atlas, []
    for page in atlas:
        path = click_path(atlas, page)
        for kind, ref, reason in [*_page_gaps(dispatch, page), *_control_gaps(page)]:
            found.append(
                CrawlGap(
                    type=kind,
                    page_id=page.name,
                    label=(ref.label or ref.resource_id or ref.cls) if ref else page.label,
                    element=element(ref) if ref else None,
                    click_path=path,
                    reason=reason,
                    suggested_resolution=_ADVICE[kind],
                )
            )
    for crash in atlas.crashes:
        found.append(
            CrawlGap(
                type="crash",
                page_id=crash.page or None,
                label=crash.control.label if crash.control else None,
                element=element(crash.control, crash.gesture) if crash.control else None,
                click_path=crash_path(atlas, crash),
                reason=crash.summary,
                suggested_resolution=_ADVICE["crash"],
            )
        )
    return found


def crash_path(atlas: Atlas, crash: journal.Crashed) -> list[PathStep]:
    if not crash.page:
        return []
    page = atlas[crash.page]
    return [*click_path(atlas, page), *([step(page, crash.control, crash.gesture)] if crash.control else [])]


def describe_crash(atlas: Atlas, crash: journal.Crashed) -> str:
    return f"{crash.summary} (after {' → '.join(['launch', *(s.element or '' for s in crash_path(atlas, crash))])})"


def _page_gaps(dispatch: Dispatch, page: Page) -> Iterator[tuple[str, journal.ControlRef | None, str]]:
    left = len(pending(page, dispatch.vocabulary))
    if page.screen.bare:
        yield "bare_tree", None, "the view tree shows nothing of this page's content"
    elif page.found.restless:
        yield "never_settled", None, "the page never stood still, or never finished loading"
    starts = [start for start in dispatch.atlas if start.depth == 0]
    if starts == [page] and page.floating and not any(dispatch.atlas.target(m) for _, m in dispatch.atlas.moves(page)):
        yield "launch_blocked", None, "the app opens on a dialog, and no safe answer gets past it"
    if page in dispatch.out_of_reach:
        yield "target_not_found_after_replay", None, f"no known way leads here any more; {left} controls are untried"
    elif left and page.depth != math.inf:
        why = "the crawl stopped" if dispatch.within_depth(page) else "it lies at --max-depth"
        yield "budget_reached", None, f"{left} controls are untried because {why}"
    if page.scrolled and not page.scrolled.to_end:
        if page.scrolled.endless:
            yield "list_sampled", None, "the list did not end, and showed nothing but data"
        else:
            yield "budget_reached", None, "the page goes on past --max-scrolls"
    for group, gesture in page.lists:
        rows = [spot for spot in page.spots if spot.ref.group == group]
        if (tried := sum(gesture in spot.moves for spot in rows)) < len(rows):
            yield "list_sampled", rows[0].ref, f"{tried} of {len(rows)} like rows were tried with a {gesture}"
    if not dispatch.atlas.signed_in and any(tried.page == page.name for tried in dispatch.atlas.sign_ins):
        yield "sign_in_failed", None, "the form was still there after it was sent"


def _control_gaps(page: Page) -> Iterator[tuple[str, journal.ControlRef | None, str]]:
    for spot in page.spots:
        if spot.skip:
            yield spot.skip.gap, spot.ref, spot.skip.reason
        if not spot.ref.label and not spot.ref.resource_id and not page.is_data(spot.ref.group):
            yield "weak_locator", spot.ref, "it has no text, description or id, so only its place can find it"
        for move in spot.moves.values():
            if move.outcome == "external":
                yield "external_app_blocked", spot.ref, f"it leaves the app for {move.target or 'another'}"
            elif move.outcome == "unreachable" and not page.is_data(spot.ref.group):
                yield "target_not_found_after_replay", spot.ref, "it was not on the page when its turn came"


def may_have_changed(atlas: Atlas) -> list[str]:
    lines = [
        f"{'granted a permission' if seen.kind == 'permission' else 'accepted terms'}: {seen.title}"
        for seen in atlas.interruptions
        if seen.kind in ("permission", "consent")
    ]
    for page in atlas:
        for group in sorted(page.changed_choices):
            chosen = [c.control.label for c in atlas.choices if atlas[c.page] is page and c.control.group == group]
            was = [spot.ref.label for spot in page.spots if spot.ref.group == group and is_original(atlas, page, spot)]
            lines.append(
                f"{page.label}: chose {', '.join(dict.fromkeys(chosen))}" + "".join(f" (it was {w})" for w in was)
            )
        in_place = [
            s.ref.label or "an icon"
            for s, move in atlas.moves(page)
            if move.outcome == "same" and s.ref.kind == "button" and not s.link and not s.discloses
        ]
        if in_place:
            lines.append(f"{page.label}: tapped {', '.join(dict.fromkeys(in_place))}")
    if atlas.signed_in:
        lines.append("signed in")
    return lines
