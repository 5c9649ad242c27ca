"""Turns a planned suite into the texts of its files, in one format."""

from collections.abc import Sequence
from dataclasses import dataclass

from converter import AppMap
from schemas.errors import InputError
from testgen.formats import FORMATS
from testgen.formats.base import Format, Inexpressible
from testgen.plan import Note, Plan, Suite
from testgen.writing.review import REVIEW_FILE, review_notes


@dataclass(frozen=True)
class Rendered:
    files: dict[str, str]  # each file's name and text: the scenarios, what they share, and the review notes
    scenarios: dict[str, Plan]  # by file name; a plan that the format cannot express is left out


def format_for(name: str, app_map: AppMap) -> Format:
    """Return the format of this name. Raise `InputError` if its tool cannot drive the app."""
    if app_map.platform not in FORMATS[name].platforms:
        usable = ", ".join(other for other, form in FORMATS.items() if app_map.platform in form.platforms)
        raise InputError(
            f"Tests in the {name} format could not pass on this {app_map.platform} app.", f"Use one of: {usable}."
        )
    return FORMATS[name]


def render(app_map: AppMap, suite: Suite, notes: Sequence[Note], form: Format, scenes: Sequence[str] = ()) -> Rendered:
    """Return the suite's files. The planner's `notes` and the lines on `scenes` are for the review notes."""
    notes, files, scenarios = list(notes), {}, {}
    for plan in suite.plans:
        name = plan.stem + form.suffix
        try:
            written = form.write(plan, suite)
        except Inexpressible as lack:
            notes.append(Note("left_out", name, f"Not written, because {lack}"))
        else:
            files[name], scenarios[name] = written.text, plan
            notes += [Note("left_out", name, text[0].upper() + text[1:]) for text in written.left_out]
    try:
        support = form.support(suite)
    except Inexpressible as lack:
        raise InputError(f"The sign-in cannot be exported, because {lack}.", "Write it with other steps.") from lack
    return Rendered({**files, **support, REVIEW_FILE: review_notes(app_map, suite, notes, scenes)}, scenarios)
