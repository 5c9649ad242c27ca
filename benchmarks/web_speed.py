"""Times a crawl of Django's admin and its suite, each beside plain Playwright.

python -m benchmarks.web_speed [--work DIR]

The crawl stands beside a script that signs in and then loads, reads and photographs the same pages. The suite stands
beside its own Playwright export. Each time includes starting the program and its browser.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.crawl_table import TAPATLAS, table
from benchmarks.web_servers import APPS, PASSWORD, serving
from device.web import find_browser
from schemas.journal import JOURNAL_FILE, PageFound, read_journal

_WIDTH, _HEIGHT = 1280, 800


def timed(*command: object, cwd: Path) -> float:
    """Return the seconds that a command takes. It must succeed."""
    started = time.monotonic()
    run = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", check=False, cwd=cwd)
    if run.returncode:
        sys.exit(f"{command} ended with status {run.returncode}:\n{run.stdout[-2000:]}{run.stderr[-2000:]}")
    return time.monotonic() - started


def plain_visit(url: str, user: str, addresses: Sequence[str]) -> float:
    """Return the seconds in which Playwright signs in, and then loads, reads and photographs each address."""
    started = time.monotonic()
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=find_browser()) as browser:
        page = browser.new_page(viewport={"width": _WIDTH, "height": _HEIGHT})
        page.goto(url)
        page.get_by_label("Username").fill(user)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Log in").click()
        for address in addresses:
            page.goto(address)
            page.locator("body").aria_snapshot()
            page.screenshot()
    return time.monotonic() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir(), "webapps"))
    app, folder = APPS["django"], parser.parse_args().work.resolve() / "django"
    out = folder / "speed"
    shutil.rmtree(out, ignore_errors=True)
    with serving(app, folder) as url:
        out.mkdir()
        viewport = f"{_WIDTH}x{_HEIGHT}"
        crawl = timed(*TAPATLAS, "crawl", "--url", url, *app.inputs, "--viewport", viewport, "-o", "dump", cwd=out)
        pages = [event for event in read_journal(out / "dump" / JOURNAL_FILE) if isinstance(event, PageFound)]
        visit = plain_visit(url, app.user, [page.address for page in pages if page.address])
        timed(*TAPATLAS, "generate", "dump", "--out", "suite", cwd=out)
        timed(*TAPATLAS, "generate", "dump", "--out", "export", "--format", "playwright", cwd=out)
        suite = timed(*TAPATLAS, "run", "suite", *app.inputs, cwd=out)
        values = ["--input", f"{app.user_field}={app.user}", "--input", f"{app.password_field}={PASSWORD}"]
        export = timed(sys.executable, "-m", "pytest", "export", f"--browser-path={find_browser()}", *values, cwd=out)
    times = {f"crawl of {len(pages)} pages": (crawl, visit), "suite": (suite, export)}
    rows = [[name, f"{ours:.0f}", f"{plain:.0f}", f"{ours / plain:.2f}"] for name, (ours, plain) in times.items()]
    table(["", "tapatlas, seconds", "Playwright, seconds", "ratio"], [list(row) for row in rows])


if __name__ == "__main__":
    main()
