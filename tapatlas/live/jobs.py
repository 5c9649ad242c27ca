"""Makes the jobs of one live connection: with its inputs, its secrets, its set-up and its permission."""

import json
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from executor.context import HealingOptions
from executor.job import Job, prepare
from executor.scripts.faults import InvalidScenario
from executor.scripts.loading import load
from executor.search.known_map import KnownMap
from executor.steps.permission import Permission
from navigation.secrets import FROM_ENVIRONMENT, Secrets, input_value
from schemas.errors import InputError
from schemas.scenario import MARK_VARIABLE, literal
from tapatlas.asking import MapGuide
from tapatlas.known_map import load_known_map
from tapatlas.live.recording import Command
from viewtree.text.marks import new_mark
from viewtree.text.vocabulary import Vocabulary


class LiveJobs:
    """`{{name}}` reads the inputs and no other variable of the environment, since a client may write it.

    With no `permission`, each step is sent as it is written.
    """

    def __init__(
        self,
        guide: MapGuide | None,
        vocabulary: Vocabulary,
        inputs: Mapping[str, str],
        setup: Path | None,
        permission: Permission | None,
    ) -> None:
        self.inputs, self.setup, self.permission, self.secrets = dict(inputs), setup, permission, Secrets()
        self._guide, self._vocabulary = guide, vocabulary
        self._mark = new_mark()  # what `{{unique}}` gives in single steps
        self._environment: dict[str, str] = {}
        self.secret_inputs: dict[str, str] = {}  # the name of each, by its value
        for name, given in self.inputs.items():
            value = input_value(name, given, os.environ)
            if given.startswith(FROM_ENVIRONMENT):
                self._environment[given.removeprefix(FROM_ENVIRONMENT)] = value
            if value and (given.startswith(FROM_ENVIRONMENT) or vocabulary["secret"].find(name)):
                self.secrets.add(value)
                self.secret_inputs[value] = name
        self._given_secrets = dict(self.secret_inputs)

    @cached_property
    def known_map(self) -> KnownMap | None:
        return load_known_map(self._guide.app_map.dump, self._vocabulary) if self._guide else None

    def add_secret(self, name: str, value: str) -> None:
        """Make `{{name}}` give a secret that was typed."""
        self.secrets.add(value)
        self.secret_inputs[value] = name
        self._environment[name] = value

    def written(self, shown: str) -> str:
        """Return an app's text as a scenario must write it: its braces escaped, and an input's secret as its name."""
        text = literal(shown).replace(self._mark, MARK_VARIABLE)
        for value, name in self._given_secrets.items():
            text = text.replace(value, f"{{{{{name}}}}}")
        return text

    def of_file(self, file: Path, output: Path | None = None, strict: bool = False, base: Path | None = None) -> Job:
        """Return the job of a scenario file, with its set-up. That is looked for in `base`, or beside the file."""
        job = self._job(file, output, strict)
        own = job.script.scenario.config.setup
        setup = self.setup or ((base or file.parent) / own.replace("\\", "/") if own else None)
        if setup is None or setup.resolve() == file.resolve():
            return job
        return replace(job, setup=self._job(setup.resolve(), output, strict))

    @contextmanager
    def of_texts(self, texts: Mapping[str, str], output: Path | None = None, base: Path | None = None) -> Iterator[Job]:
        """Give the job of the first of these files, which exist only meanwhile."""
        with tempfile.TemporaryDirectory() as folder:
            for name, text in texts.items():
                Path(folder, name).write_text(text, "utf-8", "replace")
            try:
                job = self.of_file(Path(folder, next(iter(texts))), output, base=base)
            except InputError as error:  # the caller never saw the folder that it names
                cause = error.cause.replace(f"{folder}{os.sep}", "")
                raise InputError(cause, error.next_step) from error
            yield job

    def of_step(self, command: Command, secret: str | None = None) -> Job:
        """Return the job of one step. With `secret`, the step types that, and it is written nowhere."""
        typed: dict[str, str] = {}
        if secret is not None:
            self.secrets.add(secret)
            typed, command = {"typed secret": secret}, _typing(command, "{{typed secret}}")
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "step.json")
            file.write_text(json.dumps({"meta": {"name": "step"}, "steps": [command]}), "utf-8")
            try:
                job = self._job(file, None, True, typed)
                return replace(job, variables=job.variables.marked(self._mark))
            except InvalidScenario as invalid:
                faults = (f"{fault.place.rpartition('.')[2]}: {fault.message}" for fault in invalid.faults)
                raise InputError(" ".join(faults), "Nothing was done.") from invalid

    def _job(self, file: Path, output: Path | None, strict: bool, typed: Mapping[str, str] | None = None) -> Job:
        job = prepare(
            load(file),
            self.inputs,
            self._environment | dict(typed or {}),
            HealingOptions(strict, self.known_map),
            output,
            secrets=self.secrets,
            vocabulary=self._vocabulary,
            may=[permission.may, *["create"] * permission.create] if (permission := self.permission) else "open",
        )
        return replace(job, permission=self.permission)


def _typing(command: Command, value: str) -> dict[str, Any]:
    return command | {"args": command["args"] | {"value": value}}
