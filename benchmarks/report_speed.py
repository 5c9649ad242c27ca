"""How long a large map's report takes to write, to open and to search.

    python benchmarks/report_speed.py [--pages 1000] [--keep DIR]

The dump is a crawl of an in-process virtual app. Each page then gets a screenshot of its own with a photograph's worth
of noise on it, since the virtual phone's flat screens would compress far better than a real app's.
"""

import argparse
import random
import statistics
import tempfile
import time
from pathlib import Path

from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

from crawler.crawl import crawl
from device.virtual import INSTANT, Phone, Row, Screen, Spec, Text, VirtualDevice
from device.web import FLAGS, find_browser
from schemas.config import CrawlConfig
from tapatlas.report import write_report

PACKAGE = "org.example.large"
_SYLLABLES = ("ba", "ko", "mi", "nu", "ra", "ti", "vo", "ze", "山", "水", "云", "林")
_PAINTED = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


def large_app(pages: int) -> Spec:
    rng = random.Random(0)
    names: dict[str, None] = {}
    while len(names) < pages:
        names["".join(rng.choices(_SYLLABLES, k=5))] = None
    screens = [Screen(name, name, [Text(f"All about {name}")], activity=f"A{i}") for i, name in enumerate(names)]
    for number, screen in enumerate(screens[1:]):
        screens[number // 5].body.append(Row(screen.title, screen.name, rid=f"row_{number}"))
    return Spec(PACKAGE, "views", screens)


def make_dump(dump: Path, pages: int) -> None:
    # The made-up names are in no language, so the guard would skip them.
    config = CrawlConfig(package=PACKAGE, output=dump, max_pages=pages + 1, max_minutes=10_000, may="destroy")
    crawl(config, [lambda: VirtualDevice(Phone(large_app(pages), timing=INSTANT))])
    rng = random.Random(0)
    for file in sorted(dump.glob("page_*/screenshot.png")):
        image = Image.new("RGB", (1080, 2400), "white")
        photograph = Image.frombytes("RGB", (90, 60), rng.randbytes(90 * 60 * 3))
        image.paste(photograph.resize((1080, 720), Image.Resampling.BICUBIC), (0, 250))
        for top in range(1020, 2300, 90):
            ImageDraw.Draw(image).text((50, top), rng.randbytes(20).hex(), "black", font_size=42)
        image.save(file, compress_level=1)


def measure(dump: Path) -> None:
    start = time.perf_counter()
    report = write_report(dump)
    print(f"write   {time.perf_counter() - start:6.2f} s   {report.stat().st_size / 1e6:.1f} MB")
    seconds: dict[str, list[float]] = {"open": [], "search": [], "select": []}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(), args=FLAGS)
        for _ in range(5):
            tab = browser.new_page(viewport={"width": 1440, "height": 900})
            actions = {
                "open": (tab.goto, report.resolve().as_uri()),
                "search": (tab.fill, "#search", "shanshui"),
                "select": (tab.keyboard.press, "Enter"),
            }
            for name, (action, *arguments) in actions.items():
                start = time.perf_counter()
                action(*arguments)
                tab.evaluate(_PAINTED)
                seconds[name].append(time.perf_counter() - start)
            pages = tab.locator(".node").count()
            tab.close()
    for name, taken in seconds.items():
        print(f"{name:7} {statistics.median(taken):6.2f} s   slowest of {len(taken)}: {max(taken):.2f} s")
    print(f"pages   {pages:6}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pages", type=int, default=1000)
    parser.add_argument("--keep", type=Path, help="make the dump here, or use the one that is here")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        dump = arguments.keep or Path(scratch, "dump")
        if not dump.exists():
            make_dump(dump, arguments.pages)
        measure(dump)


if __name__ == "__main__":
    main()
