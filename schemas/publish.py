"""The JSON Schema of every file format. `python -m schemas.publish` rewrites `schemas/json/`."""

import json
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from schemas.config import CrawlConfig
from schemas.diff import MapDiff
from schemas.dump import CrawlDecision, CrawlGap, CrawlStats, PageMeta
from schemas.files import write_file
from schemas.generated import Generated
from schemas.journal import Event
from schemas.parsed import ParsedPage
from schemas.project import Project
from schemas.proof import Proof
from schemas.result import BenchmarkResult, RunResult, SuiteResult
from schemas.scenario import Scenario
from schemas.selector import Selector
from schemas.selector_cache import SelectorCacheFile
from schemas.ui_elements import UiElements
from schemas.vocabulary import VocabularyFile

FOLDER = Path(__file__).parent / "json"
FORMATS: dict[str, Any] = {
    "ui_elements": UiElements,
    "page_parsed": ParsedPage,
    "meta": PageMeta,
    "index": list[PageMeta],
    "gaps": list[CrawlGap],
    "crawl_stats": CrawlStats,
    "crawl_decision": CrawlDecision,
    "crawl_journal_event": Event,
    "crawl_config": CrawlConfig,
    "vocabulary": VocabularyFile,
    "selector": Selector,
    "scenario": Scenario,
    "run_result": RunResult,
    "suite_result": SuiteResult,
    "benchmark_result": BenchmarkResult,
    "selector_cache": SelectorCacheFile,
    "generated": Generated,
    "diff": MapDiff,
    "proof": Proof,
    "project": Project,
}


def documents() -> dict[str, str]:
    """Each schema's file name and text."""
    texts = {}
    for name, model in FORMATS.items():
        schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **TypeAdapter(model).json_schema()}
        texts[f"{name}.schema.json"] = json.dumps(schema, ensure_ascii=False, indent=2) + "\n"
    return texts


if __name__ == "__main__":
    for file, text in documents().items():
        write_file(FOLDER / file, text)
