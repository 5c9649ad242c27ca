"""The review notes' part on a requirements document: what became of each scene, and what no scene mentions."""

from collections.abc import Iterator, Sequence

from converter import AppMap
from testgen.formats.markdown import copy, escaped
from testgen.names import MapNames, key_of
from testgen.scenes.cases import Case
from testgen.scenes.clauses import names_quoted_in
from testgen.scenes.document import Requirements

_FIRST_WORDS = 60  # characters


def scene_notes(
    document: Requirements, cases: Sequence[Case], places: Sequence[str], app_map: AppMap, names: MapNames
) -> list[str]:
    """Return lines of Markdown. `places` says, for each case, where it was written."""
    lines = ["", "## Scenes", ""]
    if cases:
        lines += ["| scene | case | state |", "| --- | --- | --- |", *map(_row, cases, places)]
    else:
        lines += ["No scene was found in the requirements."]
    mentioned = {page for case in cases for page in case.pages}
    sections = {
        "Named in the requirements, but never reached": list(_unreached(cases, names)),
        "Parts of the requirements that were not read as scenes": [
            f"{copy(words[:_FIRST_WORDS])}, line {line}" for line, words in document.other_parts
        ],
        "Pages that no scene mentions": [
            f"{page.id} {copy(page.name)}" for page in app_map.pages.values() if page.id not in mentioned
        ],
    }
    for heading, entries in sections.items():
        if entries:
            lines += ["", f"## {heading}", "", *(f"- {entry}" for entry in entries)]
    return lines


def _row(case: Case, place: str) -> str:
    states = []
    if case.skip:
        states.append(f"**skipped**. {escaped(case.skip.why)}")
    if case.commits and not case.skip:
        states.append(f"**commits** by {', '.join(map(copy, case.commits))}, so it runs only with `--may destroy`.")
    if case.unmet and not case.skip:
        states.append(f"**should fail today**: the map does not bear out {', '.join(map(copy, case.unmet))}.")
    if case.givens:
        states.append(f"It needs: {escaped('; '.join(case.givens))}")
    scene = f"{case.scene.number}. {escaped(case.scene.title)} (line {case.scene.line})"
    return f"| {scene} | {escaped(place)} | {' '.join(states) or 'ready'} |"


def _unreached(cases: Sequence[Case], names: MapNames) -> Iterator[str]:
    """Yield the pages, controls and texts that scenes name and the map lacks. What a scene types is none of those."""
    seen: set[str] = set()
    for case in cases:
        typed = [key_of(clause.value) for clause in case.clauses if clause.value]
        clauses = (one for own in case.clauses for one in (names_quoted_in(own) if own.kind == "unclear" else [own]))
        for clause in (clause for clause in clauses if clause.name and clause.kind not in ("hides", "create")):
            key, is_prose = key_of(clause.name), clause.kind == "shows" and not clause.quoted
            if not (key in seen or is_prose or names.within(clause.name) or any(text in key for text in typed)):
                seen.add(key)
                near = names.nearest(clause.name)
                yield f"{copy(clause.name)}, line {clause.line}" + (f" (similar: {copy(near)})" if near else "")
