"""Crawls a site that a test has written."""

import converter
import tapatlas
from tests.web.sites import QUICK


def crawled(site, tmp_path):
    tapatlas.crawl(url=site.origin, output=tmp_path / "dump", waits=QUICK, viewport="1280x800", browsers=1)
    return converter.load(tmp_path / "dump")


def titles(app):
    return sorted(page.title for page in app.pages.values())
