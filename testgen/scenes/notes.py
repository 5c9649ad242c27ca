"""The review notes' part on a requirements document: what became of each scene, and what no scene mentions."""

import re
from collections.abc import Iterator, Sequence

from converter import AppMap
from testgen.formats.markdown import copy, escaped
from testgen.names import MapNames, key_of
from testgen.routes.ways import TypeText
from testgen.scenes.blocks import blocks_of
from testgen.scenes.cases import Case
from testgen.scenes.document import Requirements
from testgen.scenes.phrasing import quoted_in, spelling_of

_SIMILAR = 0.7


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
        "Named in the requirements, but never reached": list(_unreached(document, cases, names)),
        "Pages that no scene mentions": [
            f"{p.id} {copy(p.name)}" for p in app_map.pages.values() if p.id not in mentioned
        ],
    }
    for heading, entries in sections.items():
        lines += ["", f"## {heading}", "", *(f"- {entry}" for entry in entries)] if entries else []
    return lines


def _row(case: Case, place: str) -> str:
    state = f"**skipped**. {escaped(case.skip.why)}" if case.skip else "ready"
    if case.commits and not case.skip:
        state = f"**commits** by {', '.join(map(copy, case.commits))}, so it runs only with `--may destroy`"
    if case.givens:
        state += f"{'.' * (not case.skip)} It needs: {escaped('; '.join(case.givens))}"
    return f"| {case.scene.number}. {escaped(case.scene.title)} (line {case.scene.line}) | {escaped(place)} | {state} |"


def _unreached(document: Requirements, cases: Sequence[Case], names: MapNames) -> Iterator[str]:
    """Yield the quoted or bold names that the map lacks, in scenes or not. Labels, titles and typed values are none."""
    seen = {key_of(step.text) for case in cases for step in case.steps if isinstance(step, TypeText)}
    seen |= {key_of(scene.title) for scene in document.scenes} | {"given", "when", "then", "and", "but"}
    lines = document.text.split("\n")
    for block in blocks_of(document.text):
        for name in quoted_in(re.sub(r"^\*\*[^*]+(?:[:：]\*\*|\*\*[:：])", "", block.text)):
            if key_of(name) not in seen and not spelling_of(name, names):
                seen.add(key_of(name))
                own = (n for n, line in enumerate(lines[block.line - 1 :], block.line) if name[:2] in line)
                near = names.nearest(name, _SIMILAR)
                yield f"{copy(name)}, line {next(own, block.line)}" + f" (similar: {copy(near)})" * bool(near)
