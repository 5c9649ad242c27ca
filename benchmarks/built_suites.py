"""Builds a suite for each rig app, and runs it with --strict several times on that same phone.

python -m benchmarks.built_suites [APP...] [--runs N]      names of modelled apps, or paths of recordings
"""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.crawl_table import TAPATLAS, table
from benchmarks.web_apps import build_figures, passes

MODELLED = ["podcasts", "mall", "trips", "bank", "mail"]


def measure(app: str, runs: int, folder: Path) -> dict[str, object]:
    tapatlas = shlex.join(TAPATLAS)
    commands = [f"cd {shlex.quote(str(folder))}", f"{tapatlas} build --package {{package}} --json > built.json"]
    commands += [f"{tapatlas} run --strict --no-screenshots --json > run{n}.json" for n in range(runs)]
    rig = [sys.executable, "-m", "benchmarks.rig", app, "--", "sh", "-c", "; ".join(commands)]
    session = subprocess.run(rig, capture_output=True, encoding="utf-8", check=False)
    outputs = [(folder / name).read_text("utf-8") for name in ("built.json", *(f"run{n}.json" for n in range(runs)))]
    if not all(outputs):
        sys.exit(f"A command on {app} gave no result:\n{session.stderr[-2000:]}")
    built, *results = map(json.loads, outputs)
    return {
        "app": Path(app).name.split(".")[0],
        **build_figures(built),
        "then pass": ", ".join(map(passes, results)),
        "harm": len(json.loads(session.stdout)["harm"]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("apps", nargs="*", default=MODELLED, metavar="APP")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    rows = []
    for app in options.apps:
        with tempfile.TemporaryDirectory() as scratch:
            rows.append(measure(app, options.runs, Path(scratch)))
    table(list(rows[0]), [list(row.values()) for row in rows])


if __name__ == "__main__":
    main()
