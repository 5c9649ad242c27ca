"""What is missing from a map or wrong with the app, in the groups that the report lists."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from converter import AppMap, Element, Omission
from schemas.dump import HIDE_NO_PAGE
from tapatlas.wording import gap_title

_UNLABELLED = "A screen reader has nothing to say for these. Give each a content description."


@dataclass(frozen=True)
class Finding:
    page: str | None
    element: str | None
    label: str
    detail: str
    stack: str = ""
    gesture: str = "tap"


@dataclass(frozen=True)
class Group:
    kind: str
    tone: str  # `bad`: a fault of the app. `warn`: the map may lack something. `plain`: left out on purpose
    title: str
    advice: str
    items: list[Finding]


def findings(app_map: AppMap) -> list[Group]:
    """The gravest first. No group is empty."""
    crashes = [
        replace(_finding(crash.page, crash.element, crash.summary), stack=crash.stack, gesture=crash.gesture)
        for crash in app_map.crashes
    ]
    dead = [_finding(a.page, a.element, "A tap did nothing.") for a in app_map.dead if a.gesture == "tap"]
    unlabelled = [
        _finding(page.id, element, " ".join(filter(None, (element.cls, element.resource_id))))
        for page in app_map.pages.values()
        for element in page.elements
        if not element.label
    ]
    gaps = [_finding(gap.location, None, gap.reason, label=f"{gap.type} gap") for gap in app_map.gaps]
    dialogs = [
        _finding(None, None, f"Passed with “{met.element.name}”" + " at launch" * met.at_launch, met.title or met.kind)
        for met in app_map.dialogs
    ]
    groups = [
        Group("crash", "bad", "Crashes", "Each with the way to cause it, and its stack.", crashes),
        Group("dead", "bad", "Dead controls", "They can be tapped, but nothing on the screen changed.", dead),
        Group("unlabelled", "warn", "Unlabelled controls", _UNLABELLED, unlabelled),
        Group("gap", "warn", "Gaps in the map", "These are the gaps of ui_elements.json.", gaps),
        *_omitted(o for o in app_map.omissions if not _listed_already(o, app_map)),
        Group("dialog", "plain", "Dialogs and adverts", "They interrupted the crawl, and are not pages.", dialogs),
    ]
    return [group for group in groups if group.items]


def _listed_already(omission: Omission, app_map: AppMap) -> bool:
    if omission.type == "weak_locator":
        return omission.element is not None and not omission.element.label
    return omission.type == "crash" and bool(app_map.crashes)


def _omitted(omissions: Iterable[Omission]) -> list[Group]:
    groups: dict[str, Group] = {}
    for o in omissions:
        tone = "plain" if o.type in HIDE_NO_PAGE else "warn"
        group = groups.setdefault(o.type, Group(o.type, tone, gap_title(o.type), o.advice, []))
        group.items.append(_finding(o.page, o.element, o.reason, o.label))
    return sorted(groups.values(), key=lambda group: (group.tone != "warn", group.kind))


def _finding(page: str | None, element: Element | None, detail: str, label: str = "") -> Finding:
    return Finding(page, element.id if element else None, element.name if element else label, detail)
