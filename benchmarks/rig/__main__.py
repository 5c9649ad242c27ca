"""python -m benchmarks.rig APP [options] -- COMMAND..."""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks.rig.catalogue import load
from benchmarks.rig.clock import SharedClock
from benchmarks.rig.score import accuracy, effort
from device.virtual import Faults, Phone, Setup, serve
from device.virtual.log import Log
from schemas.errors import InputError, TapatlasError
from schemas.files import write_json

_SHIM = Path(__file__).resolve().parent / "shim"


def main() -> int:
    parser = _parser()
    options = parser.parse_args()
    if options.devices < 1:
        parser.error("--devices must be at least 1")
    try:
        status, score = _run(options)
        if options.score:
            write_json(options.score, score)
        else:
            print(json.dumps(score, ensure_ascii=False, indent=1))
    except TapatlasError as error:
        parser.exit(error.exit_status, f"error: {error}\n")
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks.rig", description="Runs COMMAND against a phone with APP.")
    parser.add_argument("app")
    parser.add_argument("command", nargs="+", help="{package} and {inputs} are filled in")
    parser.add_argument("--dump", type=Path, help="score this dump and the ui_elements.json in it afterwards")
    parser.add_argument("--score", type=Path, help="write the score here, not to standard output")
    parser.add_argument("--edition", type=int, default=1, choices=[1, 2], help="2: the app's next release")
    parser.add_argument("--faults", action="store_true", help="empty dumps, a dying server, a pulled cable")
    parser.add_argument("--devices", type=int, default=1, help="more than one implies --realtime")
    parser.add_argument("--realtime", action="store_true", help="really wait")
    parser.add_argument("--trace", action="store_true", help="add every tap, the last screen and the true screens")
    return parser


def _run(options: argparse.Namespace) -> tuple[int, dict[str, object]]:
    realtime, log = options.realtime or options.devices > 1, Log()
    with tempfile.TemporaryDirectory() as scratch, closing(SharedClock(Path(scratch, "clock"), realtime)) as clock:
        phones = [
            Phone(
                load(options.app, options.edition),
                serial=f"emulator-{5554 + 2 * i}",
                clock=clock,
                setup=Setup(taps_on_set_text=True),
                faults=Faults(periodic=options.faults),
                log=log,
            )
            for i in range(options.devices)
        ]
        phone, truth = phones[0], phones[0].truth()
        skipping = {} if realtime else {"RIG_CLOCK": str(Path(scratch, "clock")), "PYTHONPATH": str(_SHIM)}
        with serve(*phones):
            status = _execute(_filled(options.command, phone.app.package, truth.inputs), skipping)
        score = {"app": Path(options.app).name, "exit_status": status, **effort(log, truth)}
        if options.dump and (options.dump / "ui_elements.json").exists():
            score |= accuracy(phone, options.dump)
        if options.trace:
            score |= {"tapped": log.taps, "ended_on": phone.screen, "reachable": sorted(truth.screens)}
    return status, score


def _filled(command: list[str], package: str, inputs: dict[str, str]) -> list[str]:
    flags = [word for label, value in inputs.items() for word in ("--input", f"{label}={value}")]
    words = []
    for word in command:
        filled = word.replace("{package}", package).replace("{inputs}", shlex.join(flags))
        words += flags if word == "{inputs}" else [filled]
    return words


def _execute(command: list[str], environment: dict[str, str]) -> int:
    try:
        return subprocess.run(command, env=os.environ | environment, stdout=sys.stderr, check=False).returncode
    except OSError as error:
        raise InputError(f"Cannot run {command[0]}: {error.strerror}.", "Put it on the PATH.") from error


if __name__ == "__main__":
    sys.exit(main())
