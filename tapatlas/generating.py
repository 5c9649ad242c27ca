"""`tapatlas.generate`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import get_args

from converter import load
from schemas.config import May
from schemas.errors import InputError
from schemas.files import read_text
from schemas.outputs import output_folder
from tapatlas.settings import load_vocabulary
from testgen.formats import FORMATS
from testgen.output import SuiteFolder
from testgen.page_keys import PageKeys
from testgen.planning import Cover, Planner
from testgen.rendering import format_for, render
from testgen.review import REVIEW_FILE
from viewtree.safety.guard import Guard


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


def generate(
    dump: str | PathLike[str],
    out: str | PathLike[str],
    *,
    cover: str = "pages",
    format: str = "tapatlas",
    requirements: str | PathLike[str] | None = None,
    force: bool = False,
    may: str = "open",
    allow: Sequence[str] = (),
    vocabulary: Iterable[str | PathLike[str]] = (),
) -> Generation:
    """Write a suite and its review notes into `out`. Raises `InputError` and `StorageError`."""
    covers: dict[str, Cover] = {name: name for name in get_args(Cover)}
    mays: dict[str, May] = {name: name for name in get_args(May)}
    for flag, value, choices in (("--cover", cover, covers), ("--format", format, FORMATS), ("--may", may, mays)):
        if value not in choices:
            raise InputError(f"{flag} cannot be {value!r}.", f"Use one of: {', '.join(choices)}.")
    wanted = None if requirements is None else read_text(Path(requirements))
    path = output_folder(out, "--out")
    folder, app_map = SuiteFolder(path, f"{format}/{cover}"), load(Path(dump), vocabulary=load_vocabulary(vocabulary))
    form = format_for(format, app_map)
    planner = Planner(app_map, Guard(mays[may], app_map.avoid, allow))
    keys = PageKeys(app_map, planner.described_pages(), planner.stems, folder.record)
    folder.check_fits(app_map, keys, form.suffix)
    suite = planner.suite(covers[cover], keys.key_of)
    rendered = render(app_map, suite, planner.notes, form, wanted)
    pages = {name: [keys.key_of[page] for page in plan.pages] for name, plan in rendered.scenarios.items()}
    result = folder.write(rendered.files, pages, app_map, keys, force)
    return Generation(
        scenarios=tuple(path / name for name in rendered.scenarios),
        review_notes=path / REVIEW_FILE,
        kept=tuple(path / name for name in result.kept),
        removed=tuple(path / name for name in result.removed),
        left_out=len(suite.plans) - len(rendered.scenarios),
        package=app_map.package,
        not_renewed=tuple(path / name for name in result.not_renewed),
    )
