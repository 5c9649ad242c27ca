import shutil

import pytest

from crawler.crawl import crawl
from schemas.config import CrawlConfig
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
