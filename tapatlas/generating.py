"""`tapatlas.generate`."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import get_args

from converter import AppMap, load
from executor.scripts.loading import load as load_script
from schemas.config import Rule, read_may
from schemas.errors import InputError
from schemas.files import read_json
from schemas.outputs import output_folder
from schemas.proof import Proof, read_proof
from schemas.ui_elements import UI_ELEMENTS_FILE
from tapatlas.settings import load_vocabulary
from testgen.formats import FORMATS
from testgen.plan import Plan, Suite, Verbatim
from testgen.planning import Cover
from testgen.routes.ways import Ways
from testgen.scenes.hometrans import SCENES_FILE
from testgen.scenes.rendering import HOMETRANS, RenderedScenes, render_scenes
from testgen.scenes.sources import read_blocks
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
    unmet: int = 0  # those of the others that expect what today's app lacks
    journeys: int = 0  # those of the scenarios that make a record


def generate(
    dump: str | PathLike[str],
    out: str | PathLike[str],
    *,
    cover: str = "pages",
    format: str = "tapatlas",
    requirements: str | PathLike[str] | None = None,
    app_name: str | None = None,
    force: bool = False,
    may: str | Sequence[str] = "open",
    allow: Sequence[Rule | str] = (),
    vocabulary: Iterable[str | PathLike[str]] = (),
    glossary: Mapping[str, str] | None = None,
) -> Generation:
    """Write a suite and its review notes into `out`. Raises `InputError` and `StorageError`."""
    path = output_folder(out, "--out")
    writer = SuiteWriter(
        Path(dump),
        cover=cover,
        format=format,
        requirements=Path(requirements) if requirements else None,
        glossary=glossary,
        app_name=app_name,
        may=may,
        allow=allow,
        vocabulary=vocabulary,
    )
    return writer.write(path, read_proof(Path(dump)) or Proof(), force)[0]


class SuiteWriter:
    """Writes one dump's suite, as often as a proof changes it. The arguments are those of `generate`."""

    def __init__(
        self,
        dump: Path,
        *,
        cover: str = "pages",
        format: str = "tapatlas",
        requirements: Path | None = None,
        glossary: Mapping[str, str] | None = None,
        app_name: str | None = None,
        may: str | Sequence[str] = "open",
        allow: Sequence[Rule | str] = (),
        vocabulary: Iterable[str | PathLike[str]] = (),
    ) -> None:
        covers: dict[str, Cover] = {name: name for name in get_args(Cover)}
        for flag, value, choices in (("--cover", cover, covers), ("--format", format, (*FORMATS, HOMETRANS))):
            if value not in choices:
                raise InputError(f"{flag} cannot be {value!r}.", f"Use one of: {', '.join(choices)}.")
        if format == HOMETRANS and requirements is None:
            raise InputError(
                "The hometrans format holds the cases of a requirements document.", "Give --requirements FILE."
            )
        self._permits, self._allow, self._cover, self._format = read_may(may), allow, covers[cover], format
        self._requirements, self._glossary, self._app_name = requirements, glossary or {}, app_name
        self._wanted = None if requirements is None else read_blocks(requirements)
        self.dump, self.map = dump, load(dump, vocabulary=load_vocabulary(vocabulary))
        self._form = FORMATS["markdown"] if format == HOMETRANS else format_for(format, self.map)

    def plans(self, proof: Proof) -> tuple[Plan, ...]:
        """Return the scenarios as this proof has them, and write nothing."""
        return self._suite(self._planner(proof), None).plans

    def write(
        self, path: Path, proof: Proof, force: bool = False, renews_all: bool = False
    ) -> tuple[Generation, dict[str, Plan]]:
        """Write the suite, and return what was done, with each scenario's plan by its file's name.

        With `renews_all`, a crawl that was cut short replaces even the files of one that was not.
        """
        app_map, planner = self.map, self._planner(proof)
        folder = SuiteFolder(path, f"{self._format}/{self._cover}", renews_all)
        keys = PageKeys(app_map, planner.described_pages(), planner.stems, folder.record)
        folder.check_fits(app_map, keys, self._form.suffix)
        scenes = self._scenes(planner)
        suite = self._suite(planner, keys.key_of)
        rendered = render(app_map, suite, () if self._format == HOMETRANS else planner.notes, self._form, scenes.notes)
        pages = {name: [keys.key_of[page] for page in plan.pages] for name, plan in rendered.scenarios.items()}
        result = folder.write(rendered.files | scenes.files, pages, app_map, keys, force)
        written = [*rendered.scenarios, *(name for name in scenes.files if name != SCENES_FILE)]
        done = Generation(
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
            unmet=sum(bool(case.unmet) for case in scenes.cases if case.skip is None),
            journeys=sum(plan.journey is not None for plan in rendered.scenarios.values()),
        )
        return done, rendered.scenarios

    def _planner(self, proof: Proof) -> Ways:
        guard = Guard(self._permits.level, self.map.avoid, self._allow)
        return Ways(self.map, guard, proof, stops_writes=self._format == "tapatlas")

    def _suite(self, planner: Ways, stems: Mapping[str, str] | None) -> Suite:
        if self._format == HOMETRANS:
            return replace(planner.shared, sign_in=None)
        suite = planner.suite(self._cover, stems)
        return replace(suite, setup=self._setup_steps()) if self._format == "playwright" else suite

    def _setup_steps(self) -> tuple[Verbatim, ...]:
        """Return the steps of the crawl's scripted sign-in, and those of its checks that an export can make."""
        if self.map.setup is None:
            return ()
        script = load_script(self.map.setup)
        steps = [step.model_dump(mode="json", exclude_defaults=True) for step in script.steps]
        checks = (check for check in script.assertions if check.type in ("visible", "notVisible"))
        steps += [
            {"command": "assert", "args": c.model_dump(mode="json", include={"type", "target"}, exclude_none=True)}
            for c in checks
        ]
        return tuple(map(Verbatim, [{"command": "launch"}, *(step for step in steps if step["command"] != "launch")]))

    def _scenes(self, planner: Ways) -> RenderedScenes:
        if self._wanted is None:
            return RenderedScenes()
        scenes = render_scenes(
            self._wanted, self._glossary, self.map, planner, self._format, self._app_name or _app_name(self.map)
        )
        if not scenes.cases and self._format == HOMETRANS:
            raise InputError(f"No scene was found in {self._requirements}.", _SCENE_ADVICE)
        if not scenes.cases:
            log.warning("No scene was found in %s. %s", self._requirements, _SCENE_ADVICE)
        return scenes


def _app_name(app_map: AppMap) -> str:
    """Return the name that `convert --app-name` was given, or else the address or the package."""
    file = app_map.dump / UI_ELEMENTS_FILE
    match read_json(file) if file.is_file() else None:
        case {"app_info": {"app_name": str(name)}} if name:
            return name
    return app_map.url or app_map.package
