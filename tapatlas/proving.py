"""Runs a generated suite on the app that it came from, and mends it until it passes."""

import hashlib
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from schemas.errors import DeviceError
from schemas.files import read_text
from schemas.proof import Proof, ScenarioProof, write_proof
from schemas.result import RunResult
from tapatlas.generating import SuiteWriter
from tapatlas.running import SetupError, run_suite
from testgen.mending import give_up, mend, note_writes
from testgen.plan import Plan
from testgen.planning import SIGN_IN_STEM

PASSES = 2  # in a row; a second run finds what depends on timing, or on what the first run left
_MAX_FAILURES = 5  # of one scenario, each of which has mended something


@dataclass
class Proved:
    """What proving has come to."""

    first_round: dict[str, bool] = field(default_factory=dict)  # whether each scenario passed before any was mended
    not_run: dict[str, str] = field(default_factory=dict)  # those that the app's state kept from running, and why
    left_behind: list[str] = field(default_factory=list)  # the marks of records that could not be removed


class Prover:
    """Works on a copy of the suite, so that the real one changes once. The proof is saved after each scenario."""

    def __init__(
        self, writer: SuiteWriter, proof: Proof, options: Mapping[str, Any], on_progress: Callable[[str], None]
    ) -> None:
        self._writer, self._proof, self._options, self._on_progress = writer, proof, options, on_progress
        self._failures: Counter[str] = Counter()
        self._proved = Proved()

    def prove(self, suite: Path) -> Proved:
        """Run until each scenario has passed twice in a row or is skipped. `suite` has any files that people edited."""
        with tempfile.TemporaryDirectory(prefix="tapatlas-") as scratch:
            folder = Path(scratch, "suite")
            if suite.is_dir():
                shutil.copytree(suite, folder)
            while due := self._due(folder):
                self._run(due, Path(scratch, "results"))
        return self._proved

    def _due(self, folder: Path) -> dict[Path, Plan]:
        """Write the suite as the proof now has it, and return the scenarios that have yet to prove themselves."""
        written, plans = self._writer.write(folder, self._proof, renews_all=True)
        ours = {folder / name: plan for name, plan in plans.items() if folder / name not in written.kept}
        runnable = {
            file: plan for file, plan in ours.items() if not plan.skip and file.name not in self._proved.not_run
        }
        return {file: plan for file, plan in runnable.items() if self._proof.passes.get(_digest(file), 0) < PASSES}

    def _run(self, due: Mapping[Path, Plan], output: Path) -> None:
        done: list[RunResult] = []

        def finished(result: RunResult) -> None:
            done.append(result)
            self._on_progress(f"Proving {len(done)} of {len(due)}: {result.scenario}")
            self._note(Path(result.file), due[Path(result.file)], result)
            write_proof(self._writer.dump, self._proof)

        run_suite(list(due), **self._options, strict=True, screenshots=False, output=output, on_result=finished)
        if failed := next(filter(_set_up_failed, done), None):
            self._mend_sign_in(failed)

    def _note(self, file: Path, plan: Plan, result: RunResult) -> None:
        if result.error and result.error.code == DeviceError.code:
            raise DeviceError(result.error.likely_cause, f"{result.error.next_step} Then run the same command again.")
        if _set_up_failed(result) or result.lacked_its_setup:
            return
        self._proved.left_behind += result.left_behind
        if result.status != "skipped":
            self._proved.first_round.setdefault(file.name, result.passed)
        if result.status == "skipped":
            self._proved.not_run[file.name] = result.skip_reason
        elif result.passed:
            # Each run of a journey that cannot delete leaves a record, so it is run once.
            digest = _digest(file)
            self._proof.passes[digest] = self._proof.passes.get(digest, 0) + (PASSES if result.left_behind else 1)
            note_writes(self._proof, plan, result)
        else:
            self._proof.passes.pop(_digest(file), None)
            self._failures[plan.subject] += 1
            if self._failures[plan.subject] > _MAX_FAILURES:
                give_up(self._proof, plan.subject, result)
            else:
                mend(self._proof, plan, result)

    def _mend_sign_in(self, result: RunResult) -> None:
        """Check less after the sign-in, and accept the crashes that it meets. Raise if that has been tried."""
        assert result.error
        own = self._proof.scenarios.setdefault(SIGN_IN_STEM, ScenarioProof())
        crash = result.error.likely_cause.partition("The app crashed: ")[2]
        if crash and crash not in own.known_crashes:
            own.known_crashes.append(crash)
        elif not own.loose:
            own.loose = True
        else:
            raise SetupError(
                f"The suite could not sign in. {result.error.likely_cause}",
                "Check the --input values, or script the sign-in with --setup, and run the same command again.",
            )


def _set_up_failed(result: RunResult) -> bool:
    return result.error is not None and result.error.message.startswith("The set-up ")


def _digest(file: Path) -> str:
    return hashlib.sha256(read_text(file).encode("utf-8", "replace")).hexdigest()
