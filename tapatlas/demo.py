"""The whole story on the virtual phone, through the same calls and the same adb protocol as on a real one."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from crawler.planning.scheduler import Progress
from device.virtual import INSTANT, Phone, SkippingClock, serve
from device.virtual.demo import PACKAGE, demo_app
from schemas.dump import CrawlStats
from schemas.errors import InputError
from schemas.files import write_file
from schemas.result import RunResult, SuiteResult
from tapatlas.converting import Conversion, convert
from tapatlas.crawling import crawl
from tapatlas.generating import Generation, generate
from tapatlas.running import run_suite

PHONES_FOR_A_SUITE = 3
_MARK = ".tapatlas-demo"
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


class Demo:
    """Its stages, to be called in order. A second demo in one folder moves the first one's dump aside."""

    def __init__(self, folder: Path) -> None:
        self.dump, self.suite, self._folder = folder / "dump", folder / "suite", folder
        _claim(folder)

    def crawl(self, on_progress: Callable[[Progress], None]) -> CrawlStats:
        with _phones(release=1, count=1):
            return crawl(PACKAGE, self.dump, fresh=True, create=True, on_progress=on_progress)

    def convert(self) -> Conversion:
        return convert(self.dump, app_name="Pantry")

    def generate(self) -> Generation:
        return generate(self.dump, self.suite, may="create")

    def run(self, suite: Generation, release: int, on_result: Callable[[RunResult], None]) -> SuiteResult:
        with _phones(release, PHONES_FOR_A_SUITE):
            return run_suite(
                suite.scenarios,
                package=PACKAGE,
                all_devices=True,
                map=self.dump,
                may="create",
                output=self._folder / f"release-{release}",
                on_result=on_result,
            )


def _phones(release: int, count: int) -> AbstractContextManager[int]:
    """While they are served, this process finds no other adb server."""
    serials = (f"virtual-{number + 1}" for number in range(count))
    return serve(*(Phone(demo_app(release), serial=s, clock=SkippingClock(), timing=INSTANT) for s in serials))


def _claim(folder: Path) -> None:
    elsewhere = "Choose a new or empty folder with --output."
    try:
        names = {entry.name for entry in folder.iterdir()} - _LITTER if folder.exists() else set()
    except OSError as error:
        raise InputError(f"Cannot use {folder} as a folder: {error.strerror}.", elsewhere) from error
    if names and _MARK not in names:
        raise InputError(f"{folder} holds files that the demo did not write, such as {min(names)}.", elsewhere)
    write_file(folder / _MARK, "`tapatlas demo` wrote this folder, and may write to it again.\n")
