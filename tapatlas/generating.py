"""`tapatlas.generate`."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import get_args

from converter import AppMap, load
from schemas.config import May
from schemas.errors import InputError
from schemas.files import read_json, read_text
from schemas.outputs import output_folder
from schemas.ui_elements import UI_ELEMENTS_FILE
from tapatlas.settings import load_vocabulary
from testgen.formats import FORMATS
from testgen.planning import Cover
from testgen.routes.ways import Ways
from testgen.scenes.hometrans import SCENES_FILE
from testgen.scenes.rendering import HOMETRANS, RenderedScenes, render_scenes
from testgen.writing.output import SuiteFolder
from testgen.writing.page_keys import PageKeys
from testgen.writing.rendering import format_for, render
from testgen.writing.review import REVIEW_FILE
from viewtree.safety.guard import Guard

log = logging.getLogger(__name__)
_SCENE_ADVICE = "Give each scene a heading or a number, with its steps and its expected result below."


@dataclass(frozen=True)
class Generation:
    """What `generate` did."""

    scenarios: tuple[Path, ...]  # those of this map, also any that were kept as they are
    review_notes: Path
    kept: tuple[Path, ...]  # edited files, which were left as they are
    removed: tuple[Path, ...]  # unedited files whose pages are known to be gone
    left_out: int  # scenarios that the format cannot express
    package: str
    not_renewed: tuple[Path, ...] = ()  # unedited files that were left, since this crawl did not see enough for them
    cases: int = 0  # of the requirements' scenes
    skipped: int = 0  # those of them that the map cannot bear out
    commits: int = 0  # those of the others that take a step which cannot be taken back


def generate(
    dump: str | PathLike[str],
    out: str | PathLike[str],
    *,
    cover: str = "pages",
    format: str = "tapatlas",
    requirements: str | PathLike[str] | None = None,
    app_name: str | None = None,
    force: bool = False,
    may: str = "open",
    allow: Sequence[str] = (),
    vocabulary: Iterable[str | PathLike[str]] = (),
) -> Generation:
    """Write a suite and its review notes into `out`. Raises `InputError` and `StorageError`."""
    covers: dict[str, Cover] = {name: name for name in get_args(Cover)}
    mays: dict[str, May] = {name: name for name in get_args(May)}
    formats = (*FORMATS, HOMETRANS)
    for flag, value, choices in (("--cover", cover, covers), ("--format", format, formats), ("--may", may, mays)):
        if value not in choices:
            raise InputError(f"{flag} cannot be {value!r}.", f"Use one of: {', '.join(choices)}.")
    if format == HOMETRANS and requirements is None:
        raise InputError(
            "The hometrans format holds the cases of a requirements document.", "Give --requirements FILE."
        )
    wanted = None if requirements is None else _read_requirements(Path(requirements))
    path = output_folder(out, "--out")
    folder, app_map = SuiteFolder(path, f"{format}/{cover}"), load(Path(dump), vocabulary=load_vocabulary(vocabulary))
    form = FORMATS["markdown"] if format == HOMETRANS else format_for(format, app_map)
    planner = Ways(app_map, Guard(mays[may], app_map.avoid, allow))
    keys = PageKeys(app_map, planner.described_pages(), planner.stems, folder.record)
    folder.check_fits(app_map, keys, form.suffix)
    scenes = RenderedScenes()
    if wanted is not None:
        scenes = render_scenes(wanted, app_map, planner, format, app_name or _app_name(app_map))
        if not scenes.cases and format == HOMETRANS:
            raise InputError(f"No scene was found in {requirements}.", _SCENE_ADVICE)
        if not scenes.cases:
            log.warning("No scene was found in %s. %s", requirements, _SCENE_ADVICE)
    if format == HOMETRANS:
        suite = replace(planner.shared, sign_in=None)
        rendered = render(app_map, suite, (), form, scenes.notes)
    else:
        suite = planner.suite(covers[cover], keys.key_of)
        rendered = render(app_map, suite, planner.notes, form, scenes.notes)
    pages = {name: [keys.key_of[page] for page in plan.pages] for name, plan in rendered.scenarios.items()}
    result = folder.write(rendered.files | scenes.files, pages, app_map, keys, force)
    written = [*rendered.scenarios, *(name for name in scenes.files if name != SCENES_FILE)]
    return Generation(
        scenarios=tuple(path / name for name in written),
        review_notes=path / REVIEW_FILE,
        kept=tuple(path / name for name in result.kept),
        removed=tuple(path / name for name in result.removed),
        left_out=len(suite.plans) - len(rendered.scenarios),
        package=app_map.package,
        not_renewed=tuple(path / name for name in result.not_renewed),
        cases=len(scenes.cases),
        skipped=sum(case.skip is not None for case in scenes.cases),
        commits=sum(bool(case.commits) for case in scenes.cases if case.skip is None),
    )


def _read_requirements(file: Path) -> str:
    if file.suffix.lower() in (".doc", ".docx", ".pdf", ".rtf", ".xls", ".xlsx"):
        raise InputError(f"{file} is not a text file.", "Save it as Markdown or plain text.")
    return read_text(file)


def _app_name(app_map: AppMap) -> str:
    """Return the name that `convert --app-name` was given, or else the address or the package."""
    file = app_map.dump / UI_ELEMENTS_FILE
    match read_json(file) if file.is_file() else None:
        case {"app_info": {"app_name": str(name)}} if name:
            return name
    return app_map.url or app_map.package
