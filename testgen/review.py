"""`review_notes.md`: what a person must look at before trusting a generated suite."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from converter import AppMap
from testgen.formats.markdown import copy, escaped
from testgen.plan import Note
from testgen.requirements import Unreached

REVIEW_FILE = "review_notes.md"


def review_notes(app_map: AppMap, notes: Sequence[Note], unreached: Sequence[Unreached] | None) -> str:
    """`unreached` is None where no requirements were given."""
    sections = {
        "Before you run": list(_state(app_map)),
        "Navigation gaps": list(_navigation_gaps(app_map)),
        "Named in the requirements, but never reached": [_unreached(name) for name in unreached or ()],
        "Structural gaps": [
            f"{gap.type} gap at {_page(app_map, gap.location)}: {escaped(gap.reason)}" for gap in app_map.gaps
        ],
        "Not covered by a scenario": _notes(app_map, notes, "no_scenario"),
        "Weak checks": _notes(app_map, notes, "weak"),
        "Left out of this format": _left_out(notes),
        "Inferred flows": list(_inferred(app_map)),
        "Crashes": list(_crashes(app_map)),
        "Skipped by the crawl": list(_skipped(app_map)),
    }
    lines = [f"# Review notes: {escaped(app_map.url or app_map.package or 'unknown app')}"]
    for heading, entries in sections.items():
        if entries:
            lines += ["", f"## {heading}", "", *(f"- {entry}" for entry in entries)]
    if unreached is not None and not unreached:
        lines += ["", "Every quoted or bold name in the requirements is in the map."]
    if not any(sections.values()):
        lines += ["", "Nothing needs a look."]
    return "\n".join(lines) + "\n"


def _page(app_map: AppMap, page_id: str | None) -> str:
    page = app_map.pages.get(page_id or "")
    return f"{page.id} {copy(page.name)}" if page else page_id or "no page"


def _state(app_map: AppMap) -> Iterator[str]:
    if not app_map.complete:
        ending = f" (it ended by: {escaped(app_map.ended_by)})" if app_map.ended_by else ""
        yield f"The crawl is not known to be complete{ending}, so the app may have pages that no scenario opens."
    if labels := dict.fromkeys(given.label for flow in app_map.flows for given in flow.inputs):
        yield f"Some scenarios type. Give them a value for {', '.join(map(copy, labels))}."
    if any(flow.signed_in for flow in app_map.flows) and not any(flow.signs_in for flow in app_map.flows):
        yield "The crawl was signed in by a script, which no scenario repeats. Sign the app in first."
    for page_id in dict.fromkeys(flow.source for flow in app_map.flows if flow.signs_in):
        yield f"{_page(app_map, page_id)} is a sign-in form. It opens only while the app is signed out."


def _navigation_gaps(app_map: AppMap) -> Iterator[str]:
    for flow in app_map.flows:
        if flow.source is None:
            how = (
                f"only the link {escaped(flow.link)}"
                if flow.link
                else f"{copy(flow.label)} on a page that the dump lacks"
            )
            yield f"navigation gap: {flow.id} has no source page. It reaches {_page(app_map, flow.target)} by {how}."


def _unreached(name: Unreached) -> str:
    return f"{copy(name.name)}, line {name.line}" + (f" (similar: {copy(name.nearest)})" if name.nearest else "")


def _notes(app_map: AppMap, notes: Sequence[Note], topic: str) -> list[str]:
    return [f"{_page(app_map, note.subject)}: {escaped(note.text)}" for note in notes if note.topic == topic]


def _left_out(notes: Sequence[Note]) -> list[str]:
    files: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for note in notes:
        if note.topic == "left_out":
            files[note.text][note.subject] = None
    return [f"{escaped(text)} ({', '.join(names)})" for text, names in files.items()]


def _inferred(app_map: AppMap) -> Iterator[str]:
    for flow in app_map.flows:
        if flow.inferred:
            ends = f"{copy(flow.label)} from {_page(app_map, flow.source)} to {_page(app_map, flow.target)}"
            yield f"{flow.id}: {ends} was not walked; the same tab bar did so on other pages."


def _crashes(app_map: AppMap) -> Iterator[str]:
    for crash in app_map.crashes:
        cause = f"{copy(crash.element.name)} on {_page(app_map, crash.page)}" if crash.element else "The launch"
        yield f"{cause}: {escaped(crash.summary)}"


def _skipped(app_map: AppMap) -> Iterator[str]:
    """One entry for each type, with a line under it for each page and reason."""
    found: defaultdict[tuple[str, str], defaultdict[tuple[str | None, str], dict[str, None]]]
    found = defaultdict(lambda: defaultdict(dict))
    for omission in app_map.omissions:
        label = omission.element.name if omission.element else omission.label
        found[omission.type, omission.advice][omission.page, omission.reason][label] = None
    for (kind, advice), places in sorted(found.items()):
        lines = [f"**{escaped(kind)}**" + (f". Next: {escaped(advice)}" if advice else "")]
        for (page, reason), labels in places.items():
            names = ", ".join(copy(label) for label in labels if label)
            lines.append(f"  - {_page(app_map, page)}{f' > {names}' if names else ''}: {escaped(reason)}")
        yield "\n".join(lines)
