"""Builds a suite for each of some real web apps, as a new user would, runs it, and prints one table.

python -m benchmarks.web_apps [APP...] [--work DIR] [--minutes N] [--regressions]

The apps are installed into --work on first use, and each one's dump, suite and runs are left in its `out` there.
--regressions runs Django's suite on three altered sites.
"""

import argparse
import contextlib
import json
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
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


def call(*command: object, cwd: Path | None = None) -> Any:
    """Run a command with --json. Status 1 is a result: a test has failed."""
    run = subprocess.run([*map(str, command), "--json"], capture_output=True, encoding="utf-8", check=False, cwd=cwd)
    if run.returncode not in (0, 1) or not run.stdout:
        sys.exit(f"{command} ended with status {run.returncode}:\n{run.stderr[-2000:]}")
    return json.loads(run.stdout)


def run_suite(out: Path, *options: str) -> str:
    runs = [run["status"] for run in call(*TAPATLAS, "run", "--strict", *options, cwd=out)["runs"]]
    return f"{runs.count('ok')} of {len(runs) - runs.count('skipped')}"


def duplicates(app: WebApp, pages: Sequence[Page]) -> int:
    """Count pages with the address and the selected tab of another, and dialogs with the controls of another."""

    def truth(page: Page) -> object:
        path = page.activity
        for pattern, replacement in app.items:
            path = re.sub(pattern, replacement, path)
        labels = frozenset(element.label for element in page.elements if element.view == page.first_view)
        return path if page.shape == "page" else labels, page.clues.tab

    return len(pages) - len(set(map(truth, pages)))


def changes(before: dict[str, object], after: dict[str, object]) -> str:
    """Name the tables and files that differ."""
    keys = (key for key in before.keys() | after.keys() if before.get(key) != after.get(key))
    return (
        ", ".join(sorted({"/".join(key.split("/")[:2]) if "/" in key else key.partition(".")[0] for key in keys}))
        or "nothing"
    )


def measure(name: str, folder: Path, minutes: float) -> list[object]:
    app, out = APPS[name], folder / "out"
    shutil.rmtree(out, ignore_errors=True)
    with serving(app, folder) as url:
        out.mkdir()
        before = stored_data(app, folder)
        options = [*app.inputs, *_VIEWPORT, "--max-minutes", minutes, "--may", "create"]
        built = call(*TAPATLAS, "build", "--url", url, *options, cwd=out)
        passed = run_suite(out, "--may", "create")
        after = stored_data(app, folder)
    app_map = converter.load(out / "dump")
    pages, kinds = list(app_map.pages.values()), app_map.record_kinds
    missed = [want for want in app.wanted if not any(re.search(want, f"{p.activity} {p.name}") for p in pages)]
    if missed:
        print(f"{name} lacks {missed}", file=sys.stderr)
    return [
        name,
        f"{len(pages)}{'' if app_map.ended_by == 'normal' else ', stopped'}",
        f"{len(app.wanted) - len(missed)} of {len(app.wanted)}",
        duplicates(app, pages),
        f"{len(built['skipped'])} of {built['tests']}",
        f"{built['dropped_checks'] / (built['checks'] + built['dropped_checks']):.0%}",
        passed,
        f"{len(kinds)}, {sum(bool(kind.edit) for kind in kinds)}, {sum(bool(kind.delete) for kind in kinds)}",
        changes(before, after),
    ]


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
                rows.append([change, run_suite(folder / "out")])
        finally:
            for file, content in originals.items():
                file.write_bytes(content)
    return [list(row) for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("apps", nargs="*", metavar="APP", help=", ".join(APPS))
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir(), "webapps"))
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--regressions", action="store_true")
    options = parser.parse_args()
    work, names = options.work.resolve(), options.apps or list(APPS)
    if unknown := set(names) - APPS.keys():
        parser.error(f"there is no app {min(unknown)}; choose from {', '.join(APPS)}")
    header = ["app", "pages", "wanted pages", "duplicates", "skipped", "checks dropped", "then pass"]
    header += ["kinds created, edited, deleted", "tables changed"]
    table(header, [measure(name, work / name, options.minutes) for name in names])
    if options.regressions:
        table(["Django with", "suite passes"], regressions(work / "django"))


if __name__ == "__main__":
    main()
