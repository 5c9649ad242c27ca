"""Turns a requirements document into the files of its cases, and its part of the review notes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from converter import AppMap
from testgen.names import MapNames
from testgen.routes.ways import Ways
from testgen.scenes.cases import Case, CaseBuilder
from testgen.scenes.document import read_requirements
from testgen.scenes.hometrans import hometrans_files
from testgen.scenes.notes import scene_notes
from testgen.scenes.scenario_file import case_text
from testgen.scenes.sources import Block

HOMETRANS = "hometrans"


@dataclass(frozen=True)
class RenderedScenes:
    cases: list[Case] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)  # each file's name and text
    notes: list[str] = field(default_factory=list)  # lines of Markdown


def render_scenes(
    blocks: Sequence[Block], glossary: Mapping[str, str], app_map: AppMap, ways: Ways, format_name: str, app_name: str
) -> RenderedScenes:
    """Return the cases of the document's scenes. Only the tapatlas and hometrans formats can write them."""
    names = MapNames(app_map, glossary)
    builder = CaseBuilder(app_map, ways, names)
    document = read_requirements(blocks, builder.is_whole)
    cases = builder.cases(document.scenes)
    if format_name == HOMETRANS:
        files, places = (
            hometrans_files(document, cases, app_name, ways.shared),
            [f"Scenario {case.id}" for case in cases],
        )
    elif format_name == "tapatlas":
        files = {f"{case.stem}.yaml": case_text(case, ways.shared) for case in cases}
        places = list(files)
    else:
        files, places = {}, [f"{case.id}, not written in the {format_name} format" for case in cases]
    return RenderedScenes(cases, files, scene_notes(document, cases, places, app_map, names))
