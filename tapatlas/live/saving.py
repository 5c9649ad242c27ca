"""Writes a recording's files, inside one folder, and over nothing that it did not write itself."""

import os
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from schemas.errors import InputError
from schemas.files import inside, read_text, write_file
from schemas.outputs import output_folder
from tapatlas.devices import AppTarget
from tapatlas.live.jobs import LiveJobs
from tapatlas.live.lasting import SavedStep, lasting
from tapatlas.live.recording import Recording
from tapatlas.live.scenario_text import scenario_text, secret_names, sign_in_text, with_variables

_SUFFIXES = (".yaml", ".yml")


@dataclass(frozen=True)
class ScenarioDraft:
    """A recording as it would be saved now."""

    file: Path
    steps: list[SavedStep]
    sign_in: list[SavedStep]
    texts: dict[Path, str]  # of the scenario, and of its set-up unless that was given as a file
    setup: Path | None
    secrets: dict[str, str]  # the variable of each secret, by its value


class Saver:
    """Saves the tests of one connection. They share one set-up, and each secret keeps one name."""

    def __init__(self, folder: Path | None, app: AppTarget, jobs: LiveJobs, dump: Path | None) -> None:
        self._folder, self._app, self._jobs, self._dump = folder, app, jobs, dump
        self._written: dict[Path, tuple[str, int | None]] = {}  # each file's text, and the test that may replace it

    def place_of(self, file: str | os.PathLike[str]) -> Path:
        """Return where a scenario of this name goes. Raises `InputError` unless that is a YAML file in the folder."""
        if self._folder is None:
            raise InputError("There is no folder to save in.", "Start the server with --folder.")
        given = Path(os.fspath(file).strip())
        if given.is_absolute() and given.is_relative_to(self._folder):
            given = given.relative_to(self._folder)
        path = inside(self._folder, str(given))
        if not given.name or any(part.startswith(".") for part in given.parts):
            raise InputError(f"A scenario cannot be saved as {str(given)!r}.", "Give a plain name, as sign-up.yaml.")
        if path.suffix.lower() not in ("", *_SUFFIXES):
            raise InputError(f"{given} is not the name of a YAML file.", "End it in .yaml.")
        output_folder(path.parent, "the file")
        return path if path.suffix else path.with_suffix(_SUFFIXES[0])

    def draft(self, recording: Recording, name: str, file: Path) -> ScenarioDraft:
        jobs = self._jobs
        names = secret_names([*recording.sign_in, *recording.steps], jobs.secret_inputs, jobs.inputs)
        sign_in, steps = (lasting(with_variables(part, names)) for part in (recording.sign_in, recording.steps))
        setup_text = sign_in_text(self._app, sign_in) if sign_in else recording.map_sign_in
        setup, texts = jobs.setup, {}
        if setup is None and setup_text:
            setup = _place_of_setup(file, setup_text)
            texts[setup] = setup_text
        uses_map = self._dump and any(step.command.get("args", {}).get("type") == "page" for step in steps)
        config = {
            "setup": setup and _path_from(file, setup),
            "signedOut": recording.needs_signed_out,
            "map": self._dump and uses_map and _path_from(file, self._dump),
        }
        text = scenario_text(name.strip() or file.stem, self._app, steps, config)
        return ScenarioDraft(file, steps, sign_in, {file: text} | texts, setup, names)

    def write(self, draft: ScenarioDraft, test: int) -> None:
        """Write the files. A scenario replaces only an earlier save of the same `test`, or one that was `released`."""
        self._check_free(draft.file, test)
        for path, text in reversed(draft.texts.items()):
            if path == draft.file or not path.exists():
                write_file(path, text)
        self._written[draft.file] = draft.texts[draft.file], test
        for value, name in draft.secrets.items():
            if name not in self._jobs.inputs:
                self._jobs.add_secret(name, value)

    def release(self, file: Path) -> None:
        """Let any later test replace this file, as when its replay has failed."""
        self._written[file] = self._written[file][0], None

    def free_name(self, file: Path, test: int | None = None) -> Path:
        """Return the file, or if this test may not replace it, the first such name with a number that is free."""
        numbered = (file.with_stem(f"{file.stem}-{number}") for number in count(2))
        return next(path for path in chain([file], numbered) if self._is_free(path, test))

    def _is_free(self, file: Path, test: int | None) -> bool:
        text, owner = self._written.get(file, (None, None))
        return not os.path.lexists(file) or (owner in (None, test) and _holds(file, text))

    def _check_free(self, file: Path, test: int) -> None:
        if not self._is_free(file, test):
            raise InputError(f"{file} exists already, and is not this test.", "Give another name, or delete that file.")


def _place_of_setup(file: Path, text: str) -> Path:
    """Return the set-up beside the file that says the same, or else the first free name."""
    names = ("sign-in.yaml" if number == 1 else f"sign-in-{number}.yaml" for number in count(1))
    others = (path for path in map(file.with_name, names) if path != file)
    return next(path for path in others if not os.path.lexists(path) or _holds(path, text))


def _holds(file: Path, text: str | None) -> bool:
    try:
        return text is not None and read_text(file) == text
    except InputError:  # what cannot be read is certainly not ours
        return False


def _path_from(file: Path, other: Path) -> str:
    is_same_drive = file.resolve().drive == other.resolve().drive
    path = os.path.relpath(other.resolve(), file.parent.resolve()) if is_same_drive else other.resolve()
    return Path(path).as_posix()
