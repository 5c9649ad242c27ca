"""Gives commands the options of the current folder's `tapatlas.toml`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from schemas.errors import InputError
from tapatlas.cli.terminal import note

if TYPE_CHECKING:
    from schemas.project import Project

_FILE = "tapatlas.toml"


def current_project(package: str | None = None, url: str | None = None) -> "Project | None":
    """Return the current folder's project, saying so. None if there is none, or if it is another app's."""
    if not Path(_FILE).is_file():
        return None
    from tapatlas.project import is_for, read_project  # slow to import

    project = read_project()
    if project and not is_for(project, package, url):
        note(f"Not using {_FILE}, which is for {project.package or project.url}.")
        return None
    note(f"Using {_FILE}.")
    return project


def dump_of(given: Path | None, project: "Project | None", command: str) -> Path:
    """Return the dump that was named, or else the project's."""
    if given:
        return given
    if project is None:
        raise InputError("No dump was given.", f"Name the folder that a crawl wrote, as in: tapatlas {command} dump")
    return project.output


def rules_of(project: "Project | None", name: str = "allow") -> list[Any]:
    """Return one of the project's lists, such as `allow` or `vocabulary`."""
    return list(getattr(project, name)) if project else []


def with_project(options: dict[str, Any], project: "Project | None", scenarios: Sequence[Path] = ()) -> dict[str, Any]:
    """Return the options of `run`, with the project's where the command line has none.

    The project's app and set-up replace a scenario's own only in the project's suite.
    """
    if project is None:
        return options
    defaults = {name: getattr(project, name) for name in ("storage_state", "browser", "adb_path", "trust_certificate")}
    defaults["map"] = project.output if project.output.is_dir() else None
    names_app = bool(options.get("package") or options.get("url"))
    if all(path.resolve().is_relative_to(project.suite.resolve()) for path in scenarios):
        defaults |= {"setup": project.setup, "viewport": project.viewport}
        defaults |= {} if names_app else {"package": project.package, "url": project.url}
    elif not names_app:
        defaults["default_app"] = (project.package, project.url, project.viewport)
    lists = {name: [*rules_of(project, name), *options.get(name, ())] for name in ("allow", "vocabulary")}
    given = {name: value for name, value in options.items() if value or name not in defaults}
    return defaults | given | lists | {"inputs": project.inputs | options.get("inputs", {})}
