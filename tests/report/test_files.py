"""What `tapatlas report` does with the dumps and the files that it may meet."""

import base64
import json
import shutil

import pytest
from lxml import etree, html

from converter import load
from schemas.errors import InputError
from tapatlas.cli.main import main
from tapatlas.report import write_report
from tests.report.hostile_app import MARKUP, TEMPLATE
from tests.shared import SHARED, needs_shared


def embedded(report, name):
    return json.loads(html.fromstring(report.read_bytes()).get_element_by_id(name).text)


def without_journal(dump):
    """As another tool leaves it: only the pages' folders and their click paths."""
    (dump / "crawl_journal.jsonl").unlink()
    return dump


def test_the_command_writes_the_same_bytes_wherever_the_dump_lies(dump, tmp_path, capsys):
    with pytest.raises(SystemExit) as ended:
        main(["report", str(dump), "--json"])
    assert ended.value.code == 0
    assert json.loads(capsys.readouterr().out) == {"path": str(dump / "report.html")}
    moved = shutil.copytree(dump, tmp_path / "elsewhere")
    assert write_report(moved).read_bytes() == (dump / "report.html").read_bytes()


def test_a_file_of_the_dump_stands_for_the_dump(dump):
    assert write_report(dump / "index.json") == dump / "report.html"


def test_a_file_that_is_not_our_report_is_kept(dump):
    (dump / "report.html").write_text("<p>My notes</p>")
    with pytest.raises(InputError, match="not a report that tapatlas wrote"):
        write_report(dump)
    assert (dump / "report.html").read_text() == "<p>My notes</p>"


def test_no_dump_is_an_input_error_and_writes_nothing(tmp_path):
    with pytest.raises(InputError):
        write_report(tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_missing_or_damaged_screenshot_becomes_a_wireframe_of_the_same_words(dump, caplog):
    pages = {page.title: page for page in load(dump).pages.values()}
    (dump / pages[MARKUP].screenshot).unlink()
    (dump / pages["Archive"].screenshot).write_bytes(b"\x89PNG\r\n\x1a\n cut short")
    report = write_report(dump)
    pictures = embedded(report, "pictures")
    uris = {page["id"]: pictures[page["views"][0]["picture"]] for page in embedded(report, "map-data")["pages"]}
    kinds = {title: uris[page.id].partition(";")[0] for title, page in pages.items()}
    assert {title for title, kind in kinds.items() if kind == "data:image/svg+xml"} == {MARKUP, "Archive"}
    drawing = etree.fromstring(base64.b64decode(uris[pages[MARKUP].id].partition(",")[2]))
    assert TEMPLATE in drawing.itertext()
    assert "it is not a picture" in caplog.text


def test_a_page_whose_parent_is_missing_is_on_the_map_with_no_invented_way(dump):
    pages = {page.title: page for page in load(dump).pages.values()}
    shutil.rmtree(without_journal(dump) / pages["我的"].folder)
    data = embedded(write_report(dump), "map-data")
    entries = {page["id"]: page["entry"] for page in data["pages"] if page["entry"]}
    assert entries == {pages["Lobby"].id: "launch", pages["通知设置"].id: "unknown", pages["Terms"].id: "unknown"}
    [gaps] = [group["items"] for group in data["findings"] if group["kind"] == "gap"]
    assert (pages["通知设置"].id, "flow gap") in [(item["page"], item["label"]) for item in gaps]


@needs_shared
def test_a_hometrans_dump_has_a_picture_and_a_way_for_each_page(tmp_path):
    pages = embedded(write_report(SHARED / "dumps" / "musicplayer", tmp_path / "map.html"), "map-data")["pages"]
    assert all(page["views"] for page in pages)
    assert [page["entry"] for page in pages if page["entry"]] == ["launch"]
