"""From a file to a scenario that is known to be runnable."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from executor.results.artifacts import check_label
from executor.scripts.documents import Document, Place, read_document
from executor.scripts.faults import InvalidScenario, ScenarioFault, explained, fault_at, suggestion
from executor.search.located import Target
from schemas.errors import InputError
from schemas.scenario import (
    ASSERTION_TYPES,
    CONTENT_KINDS,
    VARIABLE,
    ActionStep,
    Assertion,
    AssertStep,
    CaptureStep,
    Check,
    ControlTest,
    RunFileStep,
    Scenario,
    Step,
    TapStep,
)
from schemas.selector import Selector
from viewtree.targets.queries import css, xpath
from viewtree.targets.strings import parse_target

SUFFIXES = (".yaml", ".yml", ".json")
_OUR_OTHER_FILES = re.compile(r"(?:result|suite|benchmark|ui_elements|selector-cache)\.json")

_HEAD_BYTES = 256
SCREEN_CHECKS = ("visible", "notVisible", "text", "checked", "enabled")  # those whose target is on the screen


@dataclass(frozen=True)
class Script:
    """A scenario with every step written as a command, and an id on each step and assertion."""

    file: Path
    document: Document
    scenario: Scenario
    steps: list[Step]
    assertions: list[Assertion]
    controls: list[ControlTest]
    clean_up: list[Step] = field(default_factory=list)
    included: dict[str, "Script"] = field(default_factory=dict)  # what its `runFile` steps run, by their `file`

    def beside(self, path: str) -> Path:
        """Return a path that the scenario gives, which is relative to its file."""
        return self.file.parent / path.replace("\\", "/")

    def all_steps(self) -> Iterator[tuple[Place, Step]]:
        yield from ((("steps", i), step) for i, step in enumerate(self.steps))
        yield from ((("cleanUp", i), step) for i, step in enumerate(self.clean_up))

    def fault(self, place: Place, message: str, warning: bool = False) -> ScenarioFault:
        return fault_at(self.file, self.document, place, message, warning)

    def checks(self) -> Iterator[tuple[Place, Check]]:
        yield from (((*place, "args"), s.args) for place, s in self.all_steps() if isinstance(s, AssertStep))
        yield from ((("assertions", i), assertion) for i, assertion in enumerate(self.assertions))
        for i, test in enumerate(self.controls):
            yield from ((("controls", i, "opens", n), check) for n, check in enumerate(test.opens))

    def targets(self) -> Iterator[tuple[Place, Target]]:
        """Yield each target that describes something on a screen, with its place in the file."""
        for (section, i), step in self.all_steps():
            is_action = isinstance(getattr(self.scenario, str(section))[i], ActionStep)
            for name in ("target", "until"):
                if (target := getattr(step.args, name, None)) is not None and not isinstance(step, AssertStep):
                    yield (section, i, *(("action", "selector") if is_action else ("args", name))), target
        yield from ((("controls", i, "target"), test.target) for i, test in enumerate(self.controls))
        for place, check in self.checks():
            if check.type in SCREEN_CHECKS:
                yield (*place, "target"), check.target
            parts = (((*place, kind, n), part) for kind in CONTENT_KINDS for n, part in enumerate(getattr(check, kind)))
            yield from ((where, part) for where, part in parts if isinstance(part, Selector))


def target_of(step: Step) -> Target | None:
    """Return what the step looks for on the screen, if anything."""
    if getattr(step.args, "type", SCREEN_CHECKS[0]) not in SCREEN_CHECKS:
        return None
    target: Target | None = getattr(step.args, "until", None) or getattr(step.args, "target", None)
    return target


def scenario_files(paths: Iterable[Path]) -> list[Path]:
    """Return files as they are given, and each folder's scenarios in order of name."""
    files: list[Path] = []
    for path in paths:
        found = sorted(filter(lambda file: _is_scenario(file, path), path.rglob("*"))) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path} holds no scenario.", "Scenario files end in .yaml, .yml or .json.")
        files += found
    return list(dict.fromkeys(files))


def load(file: Path, callers: tuple[Path, ...] = ()) -> Script:
    """Raises `InvalidScenario` with every fault, or `InputError` where the file cannot be read at all."""
    document = read_document(file)
    data = _without_empty_sections(document.data)
    try:
        scenario = Scenario.model_validate(data)
    except ValidationError as error:
        faults = [fault_at(file, document, place, message) for place, message in explained(error, data, Scenario)]
        raise InvalidScenario(sorted(faults, key=lambda fault: fault.line)) from error
    steps, clean_up = _as_commands(scenario.steps, "s"), _as_commands(scenario.cleanUp, "u")
    assertions = [a.model_copy(update={"id": a.id or f"a{n}"}) for n, a in enumerate(scenario.assertions or (), 1)]
    controls = [c.model_copy(update={"id": c.id or f"c{n}"}) for n, c in enumerate(scenario.controls, 1)]
    script = Script(file, document, scenario, steps, assertions, controls, clean_up)
    if faults := [*malformed(script), *_load_included(script, (*callers, file.resolve()))]:
        raise InvalidScenario(faults)
    return script


def _as_commands(written: Sequence[Step | ActionStep], prefix: str) -> list[Step]:
    commands = (step.as_command() if isinstance(step, ActionStep) else step for step in written)
    return [step.model_copy(update={"id": step.id or f"{prefix}{n}"}) for n, step in enumerate(commands, 1)]


def _load_included(script: Script, callers: tuple[Path, ...]) -> Iterator[ScenarioFault]:
    """Load the files that the script runs, and yield a fault for each file that it names and cannot have."""
    for place, step in script.all_steps():
        name = step.args.file if isinstance(step, RunFileStep | TapStep) else None
        if name is None or (isinstance(step, TapStep) and VARIABLE.search(name)):
            continue
        path = script.beside(name)
        if not path.is_file():
            yield script.fault((*place, "args", "file"), f"there is no file {path}. Give its path from this file.")
        elif isinstance(step, RunFileStep) and path.resolve() in callers:
            yield script.fault((*place, "args", "file"), f"{name} would run itself without end. Remove this step.")
        elif isinstance(step, RunFileStep):
            script.included[name] = load(path, callers)


def malformed(script: Script, filled: bool = False) -> Iterator[ScenarioFault]:
    """Yield the targets and labels that cannot be used. Until it is `filled`, a letter stands in for each variable."""
    for place, target in script.targets():
        try:
            check_target(target, filled)
        except InputError as error:
            yield script.fault(place, str(error))
    for i, step in enumerate(script.steps):
        if isinstance(step, CaptureStep):
            try:
                check_label(step.args.label or step.id or "")
            except InputError as error:
                yield script.fault(("steps", i, "args", "label"), str(error))


def check_target(target: Target, filled: bool = True) -> None:
    def text(written: str) -> str:
        return written if filled else VARIABLE.sub("x", written)

    if isinstance(target, str):
        parse_target(text(target))
    elif isinstance(target, Selector):
        for query, expression in ((css, target.cssSelector), (xpath, target.xPath)):
            if expression:
                query(text(expression))


def unknown_types(script: Script) -> Iterator[ScenarioFault]:
    """Yield the assertions that can only fail. `validate` refuses them, whereas `run` fails them as visor does."""
    for place, check in script.checks():
        if check.type not in ASSERTION_TYPES:
            message = (
                f"an assertion of the unknown type {check.type!r} fails. {suggestion(check.type, ASSERTION_TYPES)}"
            )
            yield script.fault((*place, "type"), message)


def _is_scenario(file: Path, folder: Path) -> bool:
    hidden = any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
    if hidden or file.suffix.lower() not in SUFFIXES or not file.is_file():
        return False
    if not _OUR_OTHER_FILES.fullmatch(file.name):
        return True
    with file.open("rb") as content:  # a scenario may have such a name too
        return b'"meta"' in content.read(_HEAD_BYTES).replace(b"\0", b"")


def _without_empty_sections(data: Any) -> Any:
    """`config:` or `args:` with nothing after it means that there is none."""

    def pruned(mapping: Any, *keys: str) -> Any:
        is_mapping = isinstance(mapping, dict)
        return {k: v for k, v in mapping.items() if v is not None or k not in keys} if is_mapping else mapping

    data = pruned(data, "config", "output", "controls", "cleanUp")
    if isinstance(data, dict) and isinstance(data.get("steps"), list):
        data["steps"] = [pruned(step, "args") for step in data["steps"]]
    return data
