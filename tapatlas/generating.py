"""`tapatlas.generate`."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import get_args

from converter import load
from schemas.errors import InputError
from schemas.files import read_text
from testgen.formats import FORMATS
from testgen.output import write_suite
from testgen.planning import Cover
from testgen.rendering import render
from testgen.review import REVIEW_FILE


@dataclass(frozen=True)
class Generation:
    scenarios: tuple[Path, ...]  # the whole suite, also those that were kept as edited
    review_notes: Path
    kept: tuple[Path, ...]  # edited files, which were left as they are
    removed: tuple[Path, ...]  # unedited files whose pages are no longer in the map
    left_out: int  # scenarios that the format cannot express
    package: str


def generate(
    dump: str | PathLike[str],
    out: str | PathLike[str],
    *,
    cover: str = "pages",
    format: str = "tapatlas",
    requirements: str | PathLike[str] | None = None,
    force: bool = False,
) -> Generation:
    """Writes a suite and its review notes into `out`. Raises `InputError` and `StorageError`."""
    covers: dict[str, Cover] = {name: name for name in get_args(Cover)}
    for flag, value, choices in (("--cover", cover, covers), ("--format", format, FORMATS)):
        if value not in choices:
            raise InputError(f"{flag} cannot be {value!r}.", f"Use one of: {', '.join(choices)}.")
    wanted = None if requirements is None else read_text(Path(requirements))
    app_map, folder = load(Path(dump)), Path(out)
    rendered = render(app_map, format, covers[cover], wanted)
    outcome = write_suite(folder, rendered.scenarios | rendered.others, f"{format}/{cover}", force)
    return Generation(
        scenarios=tuple(folder / name for name in rendered.scenarios),
        review_notes=folder / REVIEW_FILE,
        kept=tuple(folder / name for name in outcome.kept),
        removed=tuple(folder / name for name in outcome.removed),
        left_out=rendered.left_out,
        package=app_map.package,
    )
