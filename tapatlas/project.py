"""Reads and writes `tapatlas.toml`."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import tomlkit

from navigation.secrets import FROM_ENVIRONMENT
from schemas.config import CrawlConfig
from schemas.files import read_text, replace_text, write_file
from schemas.project import PROJECT_FILE, Project
from tapatlas.settings import file_values
from testgen.formats.base import variable_name
from viewtree.text.urls import without_secrets

# A permission, a device and what steers one crawl only are given afresh each time.
_NOT_REMEMBERED = {
    "may",
    "create",
    "allow_pm_clear",
    "devices",
    "all_devices",
    "fresh",
    "baseline",
    "drop_avoid",
    "manual",
}
_HEAD = "Every tapatlas command in this folder reads these options. `tapatlas build` keeps your comments and edits."


def read_project(folder: Path = Path()) -> Project | None:
    """Return the folder's project, or None if it has none. Raises `InputError` for a file that cannot be used."""
    file = folder / PROJECT_FILE
    return Project.model_validate(file_values(file, Project)) if file.is_file() else None


def is_for(project: Project, package: str | None, url: str | None) -> bool:
    """Return False if another app is named than the project's. The same site at another address is the project's."""
    if package:
        return package == project.package
    return not url or bool(project.url)


def crawl_values(project: Project) -> dict[str, Any]:
    """Return those of the project's values that are options of a crawl."""
    return project.model_dump(include=project.model_fields_set & set(CrawlConfig.model_fields))


def write_project(config: CrawlConfig, more: dict[str, Path], secret_labels: Collection[str]) -> dict[str, str]:
    """Write the options into the current folder's file, and keep whatever else it has.

    Return the environment variable that now stands for each secret input whose value was given outright.
    """
    file = Path(PROJECT_FILE)
    document = tomlkit.parse(read_text(file)) if file.is_file() else tomlkit.document().add(tomlkit.comment(_HEAD))
    values = config.model_dump(mode="json", exclude_defaults=True, exclude=_NOT_REMEMBERED)
    values |= {"output": str(config.output), **{key: str(path) for key, path in more.items()}}
    values |= {key: without_secrets(values[key]) for key in ("url", "browser") if key in values}
    if "deep_links" in values:
        values["deep_links"] = [link for link in values["deep_links"] if without_secrets(link) == link]
    given = (label for label, value in config.inputs.items() if not value.startswith(FROM_ENVIRONMENT))
    variables = {label: variable_name(label) for label in given if label in secret_labels}
    if config.inputs:
        values["inputs"] |= {label: FROM_ENVIRONMENT + name for label, name in variables.items()}
    for key, value in sorted(values.items(), key=lambda entry: isinstance(entry[1], dict)):
        if isinstance(value, dict) and key in document:
            table: Any = document[key]
            table.update({name: inner for name, inner in value.items() if table.get(name) != inner})
        elif document.get(key) != value:
            document[key] = value
    (replace_text if file.is_file() else write_file)(file, tomlkit.dumps(document))
    return variables
