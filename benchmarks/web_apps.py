"""Builds a suite for each of some real web apps, as a new user would, runs it, and prints one table.

python -m benchmarks.web_apps [APP...] [--work DIR] [--minutes N] [--runs N] [--create] [--export] [--regressions]

The apps are installed into --work on first use, and each one's dump, suite and runs are left in its `out` there.
The suite runs --runs times with --strict, and once more with every record renamed. --create adds journeys, and
--export runs the Playwright export too. --regressions runs the suites of Django and Roundup on sites that lack a part.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import converter
from benchmarks.crawl_table import TAPATLAS, table
from benchmarks.web_servers import APPS, PASSWORD, WebApp, serving, stored_data, with_other_data
from converter.model import Page
from device.web import find_browser

_VIEWPORT = ("--viewport", "1280x800")
# For each app and regression: a file, a regular expression, and what takes its place.
_REGRESSIONS = {
    "django": {
        "a column": ("shop/admin.py", '"category", "price", "active"', '"category", "active"'),
        "a field": ("shop/admin.py", r'(\["name", "email"\]);', r'\1; exclude = ["email"];'),
        "a menu entry": ("shop/admin.py", r"(class C\(.*)", r"\1\n    has_module_permission = lambda *_: False"),
        "a page": ("shop/admin.py", r"(class O\(.*)", r"\1\n    has_add_permission = lambda *_: False"),
    },
    "roundup": {
        "a column": ("home/html/user.index.html", r"<th[^>]*>Organisation</th>", ""),
        "a field": ("home/html/issue.item.html", r"(?s)<th[^>]*>Priority</th>.*?</td>", ""),
        "a menu entry": ("home/html/page.html", r"(?s)<a [^>]*>Add User</a>", ""),
        "a page": ("home/html/query.edit.html", r"(?s)\A.*", "<h1>Not found</h1>"),
    },
}


def call(*command: object, cwd: Path | None = None) -> Any:
    """Run a command with --json. Status 1 is a result: a test has failed."""
    run = subprocess.run([*map(str, command), "--json"], capture_output=True, encoding="utf-8", check=False, cwd=cwd)
    if run.returncode not in (0, 1) or not run.stdout:
        sys.exit(f"{command} ended with status {run.returncode}:\n{run.stderr[-2000:]}")
    return json.loads(run.stdout)


def run_suite(out: Path, *options: str) -> str:
    return passes(call(*TAPATLAS, "run", "--strict", *options, cwd=out))


def passes(suite: dict[str, Any]) -> str:
    """Return how many tests passed, of those that ran. `suite` is what `run --json` prints."""
    runs = [run["status"] for run in suite["runs"]]
    return f"{runs.count('ok')} of {len(runs) - runs.count('skipped')}"


def build_figures(built: dict[str, Any]) -> dict[str, object]:
    """Return the table's cells for what `build --json` prints."""
    return {
        "pass unproved": f"{built['tests'] - len(built['mended'])} of {built['tests']}",
        "skipped": len(built["skipped"]),
        "checks dropped": f"{built['dropped_checks'] / (built['checks'] + built['dropped_checks']):.0%}",
    }


def run_export(app: WebApp, out: Path) -> str:
    """Return how many tests of the Playwright export pass, in pytest's words."""
    call(*TAPATLAS, "generate", "--out", "export", "--format", "playwright", cwd=out)
    given = [f"--input={app.user_field}={app.user}", f"--input={app.password_field}={PASSWORD}"]
    command = [sys.executable, "-m", "pytest", "-q", "export", f"--browser-path={find_browser()}", *given]
    report = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, cwd=out).stdout
    (out / "export.log").write_text(report, "utf-8")
    return report.splitlines()[-1].partition(" in ")[0]


def address_of(page: Page) -> str:
    """Return the page's path, with the parameter by which Roundup's menu chooses a template or a saved search."""
    chosen = re.search(r"@(?:template|dispname)=[^&]+", unquote(page.address))
    return f"{page.activity}?{chosen[0].replace(' ', '+')}" if chosen else page.activity


def duplicates(app: WebApp, pages: Sequence[Page], signed_out: Collection[str]) -> int:
    """Count pages with another's address, selected tab and account, and dialogs with another's controls."""

    def truth(page: Page) -> object:
        path = address_of(page)
        for pattern, replacement in app.items:
            path = re.sub(pattern, replacement, path)
        labels = frozenset(element.label for element in page.elements if element.view == page.first_view)
        return path if page.shape == "page" else labels, page.clues.tab, page.id in signed_out

    return len(pages) - len(set(map(truth, pages)))


def changes(before: dict[str, object], after: dict[str, object]) -> str:
    """Name the tables and files that differ."""
    keys = (key for key in before.keys() | after.keys() if before.get(key) != after.get(key))
    return (
        ", ".join(sorted({"/".join(key.split("/")[:2]) if "/" in key else key.partition(".")[0] for key in keys}))
        or "nothing"
    )


def measure(name: str, folder: Path, options: argparse.Namespace) -> dict[str, object]:
    app, out = APPS[name], folder / "out"
    may = ["--may", "create"] if options.create else []
    shutil.rmtree(out, ignore_errors=True)
    with serving(app, folder) as url:
        out.mkdir()
        before = stored_data(app, folder)
        given = [*app.inputs, *_VIEWPORT, "--max-minutes", options.minutes, *may]
        built = call(*TAPATLAS, "build", "--url", url, *given, cwd=out)
        passed = [run_suite(out, *may) for _ in range(options.runs)]
        changed = changes(before, stored_data(app, folder))
        exported = run_export(app, out) if options.export else ""
    renamed = ""
    if app.other_data:
        with with_other_data(app, folder), serving(app, folder):
            renamed = run_suite(out)
    return {
        "app": name,
        **reach(app, out / "dump"),
        **build_figures(built),
        "then pass": ", ".join(passed),
        "with other data": renamed,
        "export": exported,
        "tables changed": changed,
    }


def reach(app: WebApp, dump: Path) -> dict[str, object]:
    """Return what the crawl found. The wanted pages that it lacks are printed."""
    app_map = converter.load(dump)
    pages, kinds = list(app_map.pages.values()), app_map.record_kinds
    missed = [want for want in app.wanted if not any(re.search(want, f"{address_of(p)} {p.name}") for p in pages)]
    if missed:
        print(f"{dump} lacks {missed}", file=sys.stderr)
    edited, deleted = sum(bool(kind.edit) for kind in kinds), sum(bool(kind.delete) for kind in kinds)
    return {
        "pages": f"{len(pages)}{'' if app_map.ended_by == 'normal' else ', stopped'}",
        "wanted pages": f"{len(app.wanted) - len(missed)} of {len(app.wanted)}",
        "duplicates": duplicates(app, pages, app_map.signed_out_pages),
        "kinds created, edited, deleted": f"{len(kinds)}, {edited}, {deleted}",
    }


def regression(name: str, folder: Path, lacking: str) -> str:
    """Return how much of the app's suite passes on a site that lacks something. All of it must not."""
    path, pattern, replacement = _REGRESSIONS[name][lacking]
    file = folder / path
    original = file.read_text("utf-8")
    altered, count = re.subn(pattern, replacement, original, count=1)
    if not count:
        sys.exit(f"{file} has no {pattern}, so {lacking} cannot be taken out of it.")
    try:
        file.write_text(altered, "utf-8")
        with serving(APPS[name], folder):
            return run_suite(folder / "out")
    finally:
        file.write_text(original, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("apps", nargs="*", metavar="APP", help=", ".join(APPS))
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir(), "webapps"))
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--runs", type=int, default=3)
    for flag in ("--create", "--export", "--regressions"):
        parser.add_argument(flag, action="store_true")
    options = parser.parse_args()
    work, names = options.work.resolve(), options.apps or list(APPS)
    if unknown := set(names) - APPS.keys():
        parser.error(f"there is no app {min(unknown)}; choose from {', '.join(APPS)}")
    rows = [measure(name, work / name, options) for name in names]
    table(list(rows[0]), [list(row.values()) for row in rows])
    if options.regressions:
        cases = [(name, lacking) for name in names for lacking in _REGRESSIONS.get(name, ())]
        results = [[name, lacking, regression(name, work / name, lacking)] for name, lacking in cases]
        table(["app", "without", "suite passes"], [list(result) for result in results])


if __name__ == "__main__":
    main()
