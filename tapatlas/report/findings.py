"""What is missing from a map or wrong with the app, in the groups that the report lists."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from converter import AppMap, Element, Omission
from converter.model import Dialog
from device.protocol import ACTIVITY_LINK
from schemas.dump import HIDE_NO_PAGE
from tapatlas.wording import gap_title

_ENTRY_CRASH = "crash_on_entry"
_TONES = ("bad", "warn", "plain")  # in the order of the report
# The groups that are not made from gaps.json. A tone is `bad` for a fault of the app, `warn` where the map may lack
# something, and `plain` for what was left out on purpose.
_GROUPS = {
    "crash": ("bad", "Crashes", "Each with the way to cause it, and its stack."),
    _ENTRY_CRASH: (
        "bad",
        "Crashes on a start that no tap makes",
        "A user cannot tap their way to these, but a link or another app could cause them.",
    ),
    "dead": ("bad", "Dead controls", "They can be tapped, but nothing on the screen changed."),
    "never_reached": (
        "warn",
        "Activities never reached",
        "The app's package declares these. --deep-link or --start-activities may open them.",
    ),
    "unlabelled": (
        "warn",
        "Unlabelled controls",
        "A screen reader has nothing to say for these. Give each a content description.",
    ),
    "gap": ("warn", "Gaps in the map", "These are the gaps of ui_elements.json."),
    "dialog": ("plain", "Dialogs and adverts", "They interrupted the crawl, and are not pages."),
    "changed": ("plain", "May have changed in the app", "The crawl did these things, which can outlast it."),
}


@dataclass(frozen=True)
class Finding:
    """One row of the report's findings. `page` and `element` are ids, where it concerns a page or a control."""

    page: str | None
    element: str | None
    label: str
    detail: str
    stack: str = ""
    gesture: str = "tap"  # what causes a crash: a gesture on `element`, or opening the `link` or `activity` in `label`
    remedy: str = ""  # the crawl's option that closes it, as it is typed in a shell


@dataclass(frozen=True)
class FindingGroup:
    """The findings of one kind."""

    kind: str
    tone: str
    title: str
    advice: str
    items: list[Finding]


def findings(app_map: AppMap, remedy_for: Callable[[Omission], str]) -> list[FindingGroup]:
    """Return the groups that are not empty, the gravest first."""
    stats = app_map.stats
    never_reached = stats.activities.never_reached if stats and stats.activities else ()
    changed = stats.may_have_changed if stats else ()
    found = {
        "crash": [
            replace(_finding(crash.page, crash.element, crash.summary), stack=crash.stack, gesture=crash.gesture)
            for crash in app_map.crashes
        ],
        _ENTRY_CRASH: [
            Finding(
                None, None, entry.link.removeprefix(ACTIVITY_LINK), entry.reason, entry.stack, link_kind(entry.link)
            )
            for entry in app_map.failed_entries
            if entry.gap == _ENTRY_CRASH
        ],
        "dead": [_finding(a.page, a.element, "A tap did nothing.") for a in app_map.dead if a.gesture == "tap"],
        "never_reached": [Finding(None, None, name, "") for name in never_reached],
        "unlabelled": [
            _finding(page.id, element, " ".join(filter(None, (element.cls, element.resource_id))))
            for page in app_map.pages.values()
            for element in page.elements
            if not element.label
        ],
        "gap": [_finding(gap.location, None, gap.reason, f"{gap.type} gap") for gap in app_map.gaps],
        "dialog": [_dialog(met) for met in app_map.dialogs],
        "changed": [Finding(None, None, line, "") for line in changed],
    }
    own = [FindingGroup(kind, *_GROUPS[kind], items) for kind, items in found.items() if items]
    omitted = _omitted((o for o in app_map.omissions if not _is_listed(o, found)), remedy_for)
    # What could hide pages comes before what is only worth knowing.
    return sorted([*omitted, *own], key=lambda group: _TONES.index(group.tone))


def link_kind(link: str) -> str:
    """Return whether a dump's link stands for the start of an `activity`, or is a deep `link`."""
    return "activity" if link.startswith(ACTIVITY_LINK) else "link"


def _dialog(met: Dialog) -> Finding:
    when = " at launch" if met.at_launch else ""
    return Finding(None, None, met.title or met.kind, f"Passed with “{met.element.name}”{when}")


def _is_listed(omission: Omission, found: dict[str, list[Finding]]) -> bool:
    """Return True if one of the other groups has this entry of gaps.json already."""
    if omission.type == "weak_locator":
        return omission.element is not None and not omission.element.label
    return omission.type in ("crash", _ENTRY_CRASH) and bool(found[omission.type])


def _omitted(omissions: Iterable[Omission], remedy_for: Callable[[Omission], str]) -> list[FindingGroup]:
    groups: dict[str, FindingGroup] = {}
    for omission in omissions:
        kind = omission.type
        tone = "plain" if kind in HIDE_NO_PAGE else "warn"
        group = groups.setdefault(kind, FindingGroup(kind, tone, gap_title(kind), omission.advice, []))
        finding = _finding(omission.page, omission.element, omission.reason, omission.label)
        group.items.append(replace(finding, remedy=remedy_for(omission)))
    return sorted(groups.values(), key=lambda group: group.kind)


def _finding(page: str | None, element: Element | None, detail: str, label: str = "") -> Finding:
    return Finding(page, element.id if element else None, element.name if element else label, detail)
