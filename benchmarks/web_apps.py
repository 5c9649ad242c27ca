"""Crawls real web apps as a new user would, then generates and runs each one's suite, and prints one table.

python -m benchmarks.web_apps [APP...] [--work DIR] [--old TAPATLAS] [--regressions]

The apps are installed into --work on first use, and each one's dump, suite and runs are left in its `out` there.
--old also times another release's crawl of each. --regressions runs Django's suite on three altered sites.
"""

import argparse
import contextlib
import json
import re
import resource
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import converter
from benchmarks.crawl_table import TAPATLAS, table
from benchmarks.web_servers import APPS, WebApp, serving, stored_data
from converter.model import Page

_VIEWPORT = ("--viewport", "1280x800")
_EDITS = {  # of shop/admin.py
    "a column removed": ('"category", "price", "active"]', '"category", "active"]'),
    "a field removed": ('search_fields = ["name"]\n@admin.register(Order)', 'fields = ["name"]; {}'),
}


def call(*command: object) -> Any:
    """Run a command with --json. Status 1 is a result: a test has failed."""
    run = subprocess.run([*map(str, command), "--json"], capture_output=True, encoding="utf-8", check=False)
    if run.returncode not in (0, 1) or not run.stdout:
        sys.exit(f"{command} ended with status {run.returncode}:\n{run.stderr[-2000:]}")
    return json.loads(run.stdout)


def crawl(program: Sequence[str], app: WebApp, url: str, dump: Path) -> list[str]:
    """Return the table's cells for a crawl: its minutes, CPU seconds with the browser's, and inputs."""
    started, before = time.monotonic(), resource.getrusage(resource.RUSAGE_CHILDREN)
    stats = call(*program, "crawl", "--url", url, *app.inputs, *_VIEWPORT, "--max-minutes", 5, "-o", dump)
    minutes, after = (time.monotonic() - started) / 60, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    inputs = sum(stats["stats"]["this_run"].get(name, 0) for name in ("taps", "backs", "swipes", "links", "launches"))
    return [f"{minutes:.1f}{'' if stats['terminated_by'] == 'normal' else ' (stopped)'}", f"{cpu:.0f}", str(inputs)]


def run_suite(app: WebApp, out: Path) -> str:
    suite = call(*TAPATLAS, "run", out / "suite", "--map", out / "dump", *app.inputs, *_VIEWPORT, "-o", out / "runs")
    return f"{sum(run['status'] == 'ok' for run in suite['runs'])} of {suite['total']}"


def duplicates(app: WebApp, pages: Sequence[Page]) -> int:
    """Count pages with the address and the selected tab of another, and dialogs with the controls of another."""

    def truth(page: Page) -> object:
        path = page.activity
        for pattern, replacement in app.items:
            path = re.sub(pattern, replacement, path)
        labels = frozenset(element.label for element in page.elements if element.view == page.first_view)
        return path if page.shape == "page" else labels, page.clues.tab

    return len(pages) - len(set(map(truth, pages)))


def own_names(pages: Sequence[Page]) -> int:
    """Count the pages whose name is made of words. The converter adds its id to a name that another page has."""
    return sum(page.id not in page.name for page in pages)


def changes(before: dict[str, object], after: dict[str, object]) -> str:
    """Name the tables and files that differ."""
    keys = (key for key in before.keys() | after.keys() if before.get(key) != after.get(key))
    return ", ".join(sorted({key if "/" in key else key.partition(".")[0] for key in keys})) or "nothing"


def measure(name: str, folder: Path, old: str | None) -> list[list[object]]:
    app, out = APPS[name], folder / "out"
    shutil.rmtree(out, ignore_errors=True)
    with serving(app, folder) as url:
        before = stored_data(app, folder)
        cost = crawl(TAPATLAS, app, url, out / "dump")
        between = stored_data(app, folder)
        call(*TAPATLAS, "generate", out / "dump", "--out", out / "suite")
        passed = run_suite(app, out)
        after = stored_data(app, folder)
        pages = list(converter.load(out / "dump").pages.values())
        missed = [want for want in app.wanted if not any(re.search(want, f"{p.activity} {p.name}") for p in pages)]
        if missed:
            print(f"{name} lacks {missed}", file=sys.stderr)
        found = f"{len(app.wanted) - len(missed)} of {len(app.wanted)}"
        counts = len(pages), found, duplicates(app, pages), f"{own_names(pages) / len(pages):.0%}"
        rows: list[list[object]] = [[name, *counts, *cost, passed, changes(before, between), changes(between, after)]]
        if old:
            cost = crawl([old], app, url, out / "old")
            rows.append([f"{name}, --old", len(converter.load(out / "old").pages), "", "", "", *cost, "", "", ""])
    return rows


def regressions(folder: Path) -> list[list[object]]:
    """Run Django's suite with other data, which it must pass, and with two faults, which it must not."""
    app, rows = APPS["django"], []
    admin, database = folder / "shop" / "admin.py", folder / "db.sqlite3"
    originals = {file: file.read_bytes() for file in (admin, database)}
    for change in ("every product renamed", *_EDITS):
        try:
            if change in _EDITS:
                old, new = _EDITS[change]
                admin.write_text(admin.read_text("utf-8").replace(old, new.format(old)), "utf-8")
            else:
                with contextlib.closing(sqlite3.connect(database)) as connection, connection:
                    connection.execute("update shop_product set name = 'Ware ' || char(64 + id) || 'x'")
            with serving(app, folder):
                rows.append([change, run_suite(app, folder / "out")])
        finally:
            for file, content in originals.items():
                file.write_bytes(content)
    return [list(row) for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("apps", nargs="*", metavar="APP", help=", ".join(APPS))
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir(), "webapps"))
    parser.add_argument("--old")
    parser.add_argument("--regressions", action="store_true")
    options = parser.parse_args()
    work, names = options.work.resolve(), options.apps or list(APPS)
    if unknown := set(names) - APPS.keys():
        parser.error(f"there is no app {min(unknown)}; choose from {', '.join(APPS)}")
    header = ["app", "pages", "wanted pages", "duplicates", "own names", "minutes", "CPU s", "inputs", "suite passes"]
    header += ["changed by the crawl", "by the suite"]
    table(header, [row for name in names for row in measure(name, work / name, options.old)])
    if options.regressions:
        table(["Django with", "suite passes"], regressions(work / "django"))


if __name__ == "__main__":
    main()
