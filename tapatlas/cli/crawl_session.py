"""A crawl at the terminal."""

from crawler.crawl import Hooks
from schemas.config import CrawlConfig
from tapatlas.crawling import run_crawl


def crawl_with_display(config: CrawlConfig, as_json: bool) -> int:
    print(run_crawl(config, Hooks()).model_dump_json(indent=2 if as_json else None))
    return 0
