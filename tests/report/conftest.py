import shutil

import pytest

from converter import load
from crawler.crawl import crawl
from executor.search import ocr
from schemas.config import CrawlConfig
from tapatlas import running
from tapatlas.report import write_report
from tests.report.hostile_app import PACKAGE, hostile_device


def _crawled(tmp_path_factory, release):
    dump = tmp_path_factory.mktemp("抓取 #1") / "dump"
    crawl(CrawlConfig(package=PACKAGE, output=dump), [lambda: hostile_device(release, painted=True)])
    return dump


@pytest.fixture(scope="session")
def first_dump(tmp_path_factory):
    return _crawled(tmp_path_factory, 1)


@pytest.fixture(scope="session")
def second_dump(tmp_path_factory):
    return _crawled(tmp_path_factory, 2)


@pytest.fixture
def dump(first_dump, tmp_path):
    """A copy that a test may damage."""
    return shutil.copytree(first_dump, tmp_path / "dump")


@pytest.fixture
def run_on(monkeypatch, tmp_path):
    """Runs scenario files on a device, and returns the suite's result."""

    def run_on(device, files, **options):
        monkeypatch.setattr(running, "open_device", lambda _app, _serial: device)
        monkeypatch.setattr(ocr, "installed", lambda: False)  # it would be loaded for each step that fails
        return running.run_suite(files, output=tmp_path / "runs", **options)

    return run_on


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_context(permissions=["clipboard-read"]).new_page()


@pytest.fixture
def visit(tab, tmp_path):
    """Opens a copy of a report, far from its files. A console error, a dialog or a request fails the test."""
    trouble, copy = [], tmp_path / "alone" / "report.html"
    listeners = {
        "console": lambda message: trouble.append(message.text),
        "pageerror": lambda error: trouble.append(error),
        "dialog": lambda dialog: (trouble.append(dialog), dialog.dismiss()),
        "request": lambda request: request.url.startswith((copy.as_uri(), "data:")) or trouble.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def visit(report, address="", width=1400):
        copy.parent.mkdir(exist_ok=True)
        tab.goto("about:blank")
        tab.set_viewport_size({"width": width, "height": 900})
        tab.goto(shutil.copy(report, copy).as_uri() + address)
        return tab

    yield visit
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert trouble == []
    assert tab.locator("img:not([src^='data:']):visible").count() == 0


@pytest.fixture(scope="session")
def report(first_dump):
    return write_report(first_dump)


@pytest.fixture(scope="session")
def pages(first_dump):
    return {page.title: page for page in load(first_dump).pages.values()}
