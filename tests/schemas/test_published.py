"""The published JSON Schemas are current, and describe what is really written."""

import json

import jsonschema
import pytest

from schemas import publish
from tapatlas.converting import convert
from tapatlas.diffing import diff
from tests.testgen.apps import crawl_of, shop


def test_the_files_are_current():
    found = {path.name: path.read_text("utf-8") for path in publish.FOLDER.iterdir()}
    assert found == publish.documents(), "run: python -m schemas.publish"


def check(name, document):
    schema = json.loads((publish.FOLDER / f"{name}.schema.json").read_text("utf-8"))
    jsonschema.Draft202012Validator(schema).validate(document)


def test_a_crawl_and_its_map_fit_their_schemas(tmp_path):
    dump = crawl_of(shop, tmp_path)
    convert(dump)
    files = {name: f"{name}.json" for name in ("ui_elements", "gaps", "crawl_stats", "index")}
    for name, pattern in (files | {"meta": "page_0001*/meta.json", "page_parsed": "*/page.parsed.json"}).items():
        paths = list(dump.glob(pattern))
        assert paths
        for path in paths:
            check(name, json.loads(path.read_text("utf-8")))
    for name, file in (("crawl_journal_event", "crawl_journal.jsonl"), ("crawl_decision", "crawl_decisions.jsonl")):
        lines = (dump / file).read_text("utf-8").splitlines()[:20]
        assert lines
        for line in lines:
            check(name, json.loads(line))
    check("diff", diff(dump, dump).model_dump(mode="json"))


def test_the_maps_schema_takes_only_underscored_extras():
    info = dict.fromkeys(("app_name", "package_name", "description")) | {"tech_stack": "", "source": ""}
    empty = {"app_info": info, "pages": [], "flows": [], "gaps": [], "extraction_note": ""}
    check("ui_elements", empty | {"_mine": 1})
    with pytest.raises(jsonschema.ValidationError):
        check("ui_elements", empty | {"audit_hooks": []})
