"""No command overwrites or moves what tapatlas did not write."""

import json
import shutil

import pytest

from schemas.errors import InputError
from schemas.journal import JOURNAL_FILE, Started
from schemas.outputs import MAP, REPORT, check_dump_folder, move_dump_aside, output_file, output_folder
from tapatlas.converting import convert
from tests.converter.dumps import three_pages, write_journal


def names(folder):
    return sorted(entry.name for entry in folder.iterdir())


@pytest.fixture
def dump(tmp_path):
    return three_pages(tmp_path / "dump")


@pytest.mark.parametrize("content", ["# Notes on app_info", '{"name": "x", "app_info": 1}', "\0\1"])
def test_convert_keeps_a_file_that_is_no_map(dump, tmp_path, content):
    for out, path in ((tmp_path / "notes.md",) * 2, (None, dump / "ui_elements.json")):
        path.write_text(content)
        with pytest.raises(InputError, match="exists, and is not a map"):
            convert(dump, out=out)
        assert path.read_text() == content


@pytest.mark.parametrize("name", [JOURNAL_FILE, "gaps.json", "page_0001_Main/view_scroll_1.xml"])
def test_no_file_of_another_dump_is_an_output_even_before_it_exists(dump, tmp_path, name):
    other = shutil.copytree(dump, tmp_path / "other")
    with pytest.raises(InputError, match="belongs to the crawl"):
        convert(dump, out=other / name)
    assert output_file(tmp_path / "index.json", MAP) == tmp_path / "index.json"


def test_a_path_that_ends_in_a_slash_is_a_folder(dump, tmp_path):
    assert convert(dump, out=f"{tmp_path}/maps/").path == tmp_path / "maps/ui_elements.json"
    assert names(tmp_path / "maps") == ["ui_elements.json"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_our_own_map_and_an_empty_file_are_replaced_but_only_by_their_kind(dump, tmp_path, encoding):
    (out := tmp_path / "map.json").touch()
    out.write_text(convert(dump, out=out).path.read_text("utf-8"), encoding)
    convert(dump, out=out, app_name="New")
    assert json.loads(out.read_bytes())["app_info"]["app_name"] == "New"
    assert names(tmp_path) == ["dump", "map.json"]
    with pytest.raises(InputError, match="is not a report"):
        output_file(out, REPORT)


def test_another_tools_map_is_kept_beside_ours(dump):
    (dump / "ui_elements.json").write_text(theirs := '{\n  "app_info": {}, "pages": []}')
    convert(dump)
    convert(dump)
    assert [path.read_text() for path in dump.glob("ui_elements.json.*")] == [theirs]


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "notes").touch()
    for check in (lambda: output_folder(tmp_path / "notes/runs"), lambda: output_file(f"{tmp_path}/notes/", MAP)):
        with pytest.raises(InputError, match="notes is a file"):
            check()


@pytest.mark.parametrize("name", ["page_0001_front.png", "page_0001_front/scan.png", "index.json"])
def test_a_users_folder_is_no_dump(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).touch()
    with pytest.raises(InputError, match="holds files that tapatlas did not write"):
        check_dump_folder(tmp_path, fresh=True)


def test_a_dump_without_a_journal_needs_fresh(dump, tmp_path):
    with pytest.raises(InputError, match="--fresh"):
        check_dump_folder(dump, fresh=False)
    assert (check_dump_folder(dump, fresh=True), check_dump_folder(tmp_path / "new", fresh=False)) == (True, False)


def test_only_the_dump_is_moved_aside(dump, tmp_path):
    write_journal(dump, Started(package="org.example.app"))
    convert(dump)
    parts = names(dump)
    (dump / "notes.md").touch()
    (tmp_path / "dump.old1").touch()
    assert move_dump_aside(dump) == tmp_path / "dump.old2"
    assert (names(dump), names(tmp_path / "dump.old2")) == (["notes.md"], parts)
