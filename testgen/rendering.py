"""A map as the files of a suite, in one format."""

from dataclasses import dataclass

from converter import AppMap
from schemas.errors import InputError
from testgen.formats import FORMATS
from testgen.formats.base import Inexpressible
from testgen.plan import Note
from testgen.planning import Cover, Planner
from testgen.requirements import unreached
from testgen.review import REVIEW_FILE, review_notes


@dataclass(frozen=True)
class Rendered:
    scenarios: dict[str, str]  # each file's name and text
    others: dict[str, str]  # the review notes, and what the format needs beside its scenarios
    left_out: int  # scenarios that the format cannot express


def render(app_map: AppMap, format_name: str, cover: Cover, requirements: str | None = None) -> Rendered:
    form = FORMATS[format_name]
    if app_map.platform not in form.platforms:
        usable = ", ".join(name for name, other in FORMATS.items() if app_map.platform in other.platforms)
        raise InputError(f"The {format_name} format cannot drive a {app_map.platform} app.", f"Use one of: {usable}.")
    planner = Planner(app_map)
    suite = planner.suite(cover)
    notes, scenarios = list(planner.notes), {}
    for plan in suite.plans:
        name = plan.stem + form.suffix
        try:
            written = form.write(plan, suite)
        except Inexpressible as lack:
            notes.append(Note("left_out", name, f"Not written, because {lack}"))
        else:
            scenarios[name] = written.text
            notes += [Note("left_out", name, text[0].upper() + text[1:]) for text in written.left_out]
    missing = None if requirements is None else unreached(requirements, app_map)
    others = {**form.support(suite), REVIEW_FILE: review_notes(app_map, notes, missing)}
    return Rendered(scenarios, others, len(suite.plans) - len(scenarios))
