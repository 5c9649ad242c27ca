"""`review_notes.md`: first what a person must decide before trusting a generated suite, then counts of the rest."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from converter import AppMap
from testgen.formats.base import leftover_note, one_line
from testgen.formats.markdown import copy, escaped
from testgen.plan import Note, Suite
from viewtree.text.words import without_figures

REVIEW_FILE = "review_notes.md"
_MAX_NAMED = 4  # pages or files on one line
# Types of `gaps.json` that hide no page, so that nobody need decide about them.
_ONLY_COUNTED = ("list_sampled", "external_app_blocked", "weak_locator", "never_settled")


def review_notes(app_map: AppMap, suite: Suite, notes: Sequence[Note], scenes: Sequence[str] = ()) -> str:
    """Return the notes as Markdown. `scenes` are the lines on a requirements document."""
    sections = {
        "Before you run": list(_preconditions(app_map, suite)),
        "Crashes": list(_crashes(app_map)),
        "Records": list(_records(app_map, suite)),
        "Skipped scenarios": _by_text(app_map, ((plan.skip, plan.arrival.page) for plan in suite.plans if plan.skip)),
        "Navigation gaps": list(_navigation_gaps(app_map)),
        "Structural gaps": _by_text(app_map, ((f"{gap.type} gap: {gap.reason}", gap.location) for gap in app_map.gaps)),
        **{
            heading: _by_text(app_map, ((note.text, note.subject) for note in notes if note.topic == topic))
            for heading, topic in (
                ("Not covered by a scenario", "no_scenario"),
                ("Weak checks", "weak"),
                ("Left out of this format", "left_out"),
            )
        },
        "Skipped by the crawl": list(_skipped(app_map)),
    }
    lines = [f"# Review notes: {escaped(app_map.url or app_map.package or 'unknown app')}"]
    lines += scenes or ([] if any(sections.values()) else ["", "Nothing needs a decision."])
    for heading, entries in (sections | {"In numbers": list(_counts(app_map, suite))}).items():
        if entries:
            lines += ["", f"## {heading}", "", *(f"- {entry}" for entry in entries)]
    return "\n".join(lines) + "\n"


def _page(app_map: AppMap, page_id: str | None) -> str:
    page = app_map.pages.get(page_id or "")
    return f"{page.id} {copy(page.name)}" if page else page_id or "no page"


def _few(names: Iterable[str]) -> str:
    names = list(dict.fromkeys(names))
    return ", ".join(names[:_MAX_NAMED]) + (f" and {len(names) - _MAX_NAMED} more" if len(names) > _MAX_NAMED else "")


def _by_text(app_map: AppMap, entries: Iterable[tuple[str, str]]) -> list[str]:
    """Return one line for each text, with all the pages, flows or files that it is about."""
    subjects: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for text, subject in entries:
        subjects[text][_page(app_map, subject)] = None
    return [f"{', '.join(names)}: {escaped(text)}" for text, names in subjects.items()]


def _preconditions(app_map: AppMap, suite: Suite) -> Iterator[str]:
    if not app_map.complete:
        ending = f" (it ended by: {escaped(app_map.ended_by)})" if app_map.ended_by else ""
        yield f"The crawl is not known to be complete{ending}, so the app may have pages that no scenario opens."
    if labels := dict.fromkeys(step.variable for plan in suite.plans for step in suite.typing(plan)):
        yield f"Some scenarios type. Give them a value for {', '.join(map(copy, labels))}."
    if suite.sign_in is None and any(flow.signed_in for flow in app_map.flows):
        yield "The crawl was signed in by a script. Give `run` the same `--setup`, or sign the app in first."
    if pages := [_page(app_map, plan.arrival.page) for plan in suite.plans if plan.account == "signed_out"]:
        yield f"These open only while the app is signed out: {_few(pages)}."


def _records(app_map: AppMap, suite: Suite) -> Iterator[str]:
    for kind in app_map.record_kinds:
        deeds = {"create": kind.create, "edit": kind.edit, "delete": kind.delete, "search": kind.search}
        lacking = ", ".join(deed for deed, steps in deeds.items() if not steps)
        covered = ", ".join(deed for deed, steps in deeds.items() if steps)
        yield f"{_page(app_map, kind.form)}: {covered}." + (f" No way was found to {lacking}." if lacking else "")
    notes = (leftover_note(plan.journey) for plan in suite.plans if plan.journey)
    yield from map(escaped, dict.fromkeys(filter(None, notes)))
    if app_map.records_left:
        yield f"The crawl left the records with these marks: {', '.join(app_map.records_left)}."


def _navigation_gaps(app_map: AppMap) -> Iterator[str]:
    for flow in app_map.flows:
        if flow.source is None:
            missing = f"{copy(flow.label)} on a page that the dump lacks"
            how = f"only the link {escaped(flow.link)}" if flow.link else missing
            yield f"navigation gap: {flow.id} has no source page. It reaches {_page(app_map, flow.target)} by {how}."


def _crashes(app_map: AppMap) -> Iterator[str]:
    faults: dict[str, tuple[str, list[str]]] = {}
    for crash in app_map.crashes:
        cause = f"{copy(crash.element.name)} on {_page(app_map, crash.page)}" if crash.element else "the launch"
        faults.setdefault(without_figures(crash.summary), (crash.summary, []))[1].append(cause)
    for summary, causes in faults.values():
        yield f"{escaped(summary)}, after {_few(causes)}. The scenarios that meet it list it under `knownCrashes`."


def _skipped(app_map: AppMap) -> Iterator[str]:
    """Yield an entry for each type of gap, with a line under it for each control: its pages, why, and its remedy."""
    found: defaultdict[str, defaultdict[tuple[str, str, str], list[str]]] = defaultdict(lambda: defaultdict(list))
    advice = {}
    for omission in (omission for omission in app_map.omissions if omission.type not in _ONLY_COUNTED):
        label = omission.element.name if omission.element else omission.label
        found[omission.type][label, omission.reason, omission.remedy].append(omission.page or "no page")
        advice[omission.type] = "" if omission.remedy else omission.advice
    for kind, controls in sorted(found.items()):
        lines = [f"**{escaped(kind)}**" + (f". Next: {escaped(advice[kind])}" if advice[kind] else "")]
        for (label, reason, remedy), pages in controls.items():
            where = _page(app_map, pages[0]) if len(set(pages)) == 1 else _few(pages)
            line = f"  - {f'{copy(label)} on ' if label else ''}{where}: {escaped(reason)}"
            lines.append(f"{line} {_code(remedy)}" if remedy else line)
        yield "\n".join(lines)


def _code(text: str) -> str:
    """Return a Markdown code span, whose text can be pasted from the file or from its rendering."""
    fence = "`"
    while fence in text:
        fence += "`"
    padding = " " * (len(fence) > 1)
    return f"{fence}{padding}{text if text.isprintable() else one_line(text)}{padding}{fence}"


def _counts(app_map: AppMap, suite: Suite) -> Iterator[str]:
    counts = {
        "Pages in the map": len(app_map.pages),
        "Fixed parts of pages that are checked": sum(len(plan.content) for plan in suite.plans),
        "Controls that are tapped besides those on the way": sum(len(plan.controls) for plan in suite.plans),
        "Inferred flows, whose tab or link was walked from other pages": sum(flow.inferred for flow in app_map.flows),
    }
    gaps = Counter(omission.type for omission in app_map.omissions if omission.type in _ONLY_COUNTED)
    counts |= {f"Entries of type {escaped(kind)} in gaps.json": count for kind, count in sorted(gaps.items())}
    yield from (f"{what}: {count}" for what, count in counts.items() if count)
