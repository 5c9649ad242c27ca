"""Tries the journeys of a built Django suite against faults in its database, and against `kill -9`.

python -m benchmarks.journeys [--work DIR] [--kills N]

Run `python -m benchmarks.web_apps django --create` first, with the same --work: it leaves the suite there.
"""

import argparse
import contextlib
import random
import re
import sqlite3
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.crawl_table import TAPATLAS, table
from benchmarks.web_apps import call
from benchmarks.web_servers import APPS, serving, stored_data

_TABLES = {"group": "auth_group", "category": "shop_category", "customer": "shop_customer", "product": "shop_product"}
_FAULTS = {
    "a lost edit": "AFTER UPDATE ON {0} BEGIN UPDATE {0} SET {1} WHERE id = NEW.id; END",
    "a lost delete": "BEFORE DELETE ON {0} BEGIN SELECT RAISE(IGNORE); END",
    "a failed create": "BEFORE INSERT ON {0} BEGIN SELECT RAISE(ABORT, 'seeded'); END",
    "a cut text": "AFTER INSERT ON {0} BEGIN UPDATE {0} SET name = substr(name, 2) WHERE id = NEW.id; END",
}
_RUN = (*TAPATLAS, "run", "--may", "create", "--strict")


@contextlib.contextmanager
def seeded(database: Path, name: str, fault: str) -> Iterator[None]:
    with contextlib.closing(sqlite3.connect(database, isolation_level=None)) as connection:
        columns = [row[1] for row in connection.execute(f"PRAGMA table_info({name})")]
        old_values = ", ".join(f'"{column}" = OLD."{column}"' for column in columns)
        connection.execute(f"CREATE TRIGGER seeded_{name} {fault.format(name, old_values)}")
        try:
            yield
        finally:
            connection.execute(f"DROP TRIGGER seeded_{name}")


def caught(result: dict[str, Any]) -> bool:
    return any(cause["kind"] in ("not_stored", "error_page") for cause in result["causes"])


def records(folder: Path) -> dict[str, object]:
    return {key: value for key, value in stored_data(APPS["django"], folder).items() if re.match("shop_|auth_", key)}


def measure(folder: Path, kills: int) -> Iterator[list[object]]:
    out, before, chance = folder / "out", records(folder), random.Random(1)
    files = {kind: next((out / "suite").glob(f"*_add_{kind}_journey.yaml")) for kind in _TABLES}
    runs = call(*_RUN, "--tag", "journey", "--browsers", 2, cwd=out)["runs"]
    yield [
        "Journeys that pass, from two browsers at once",
        f"{sum(run['status'] == 'ok' for run in runs)} of {len(runs)}",
    ]
    seconds = [run["duration_ms"] / 1000 for run in runs if run["file"].endswith("_journey.yaml")]
    yield ["Seconds for a journey, median and longest", f"{statistics.median(seconds):.0f}, {max(seconds):.0f}"]
    for fault, trigger in _FAULTS.items():
        with contextlib.ExitStack() as faults:
            for name in _TABLES.values():
                faults.enter_context(seeded(folder / "db.sqlite3", name, trigger))
            runs = call(*_RUN, *files.values(), "--browsers", 2, cwd=out)["runs"]
        yield [f"Tables in which {fault} is caught", f"{sum(map(caught, runs))} of {len(runs)}"]
    for _ in range(kills):
        command = [*_RUN, str(chance.choice(list(files.values())))]
        with subprocess.Popen(command, cwd=out, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
            time.sleep(chance.uniform(4, 12))
            run.kill()
    call(*_RUN, files["group"], cwd=out)
    yield [
        f"Records as before, after all that, {kills} kills and a new start",
        "yes" if records(folder) == before else "no",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir(), "webapps"))
    parser.add_argument("--kills", type=int, default=10)
    options = parser.parse_args()
    folder = options.work.resolve() / "django"
    with serving(APPS["django"], folder):
        table(["measure", "result"], list(measure(folder, options.kills)))


if __name__ == "__main__":
    main()
