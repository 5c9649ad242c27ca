"""Every fault of a scenario or a `ui_elements.json`, without a device."""

from dataclasses import dataclass
from pathlib import Path

from executor.scripts.faults import InvalidScenario
from executor.scripts.loading import load, unknown_types
from schemas.errors import InputError
from schemas.files import MEGABYTE, read_json

_MAX_MAP_BYTES = 256 * MEGABYTE
_MAP_KEYS = {"pages", "flows", "gaps"}


@dataclass(frozen=True)
class ValidationFinding:
    line: int | None
    place: str
    message: str
    warning: bool = False


@dataclass(frozen=True)
class Validation:
    file: str
    kind: str  # `scenario` or `map`
    valid: bool
    findings: list[ValidationFinding]


def validate(path: Path) -> Validation:
    """Raises `InputError` only where there is no such file."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.", "Check the path.")
    kind = "map" if _is_map(path) else "scenario"
    try:
        findings = _map_findings(path) if kind == "map" else _scenario_findings(path)
    except InputError as error:
        findings = [ValidationFinding(None, "", str(error).removeprefix(str(path)).lstrip(": "))]
    return Validation(str(path), kind, all(finding.warning for finding in findings), findings)


def _is_map(path: Path) -> bool:
    if path.suffix.lower() != ".json" or "ui_elements" in path.name:
        return "ui_elements" in path.name
    try:
        data = read_json(path, _MAX_MAP_BYTES)
    except InputError:
        return False  # reading it as a scenario will say why
    return isinstance(data, dict) and "steps" not in data and not _MAP_KEYS.isdisjoint(data)


def _map_findings(path: Path) -> list[ValidationFinding]:
    import converter  # slow to import

    return [ValidationFinding(None, fault.place, fault.message) for fault in converter.validate(path)]


def _scenario_findings(path: Path) -> list[ValidationFinding]:
    try:
        faults = list(unknown_types(load(path)))
    except InvalidScenario as invalid:
        faults = invalid.faults
    return [ValidationFinding(fault.line, fault.place, fault.message, fault.warning) for fault in faults]
