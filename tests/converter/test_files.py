"""Dumps as people have them: saved anyhow, damaged, hostile, on a full disk."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import converter
from schemas import journal as j
from schemas.errors import InputError, StorageError
from tapatlas.converting import convert
from testgen.diff.changes import compare
from testgen.planning import Planner
from tests.converter.dumps import converted, edges, gaps, ref, step, three_pages, tree, write_journal, write_page


def outputs(dump):
    names = ("ui_elements.json", "*/page.parsed.json")
    return {path.relative_to(dump): path.read_bytes() for name in names for path in dump.glob(name)}


SAVED_AS = {
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 without a BOM": lambda text: text.encode("utf-16-be"),
    "GBK": lambda text: text.encode("gbk"),
    "adb's chatter": lambda t: (
        f"WARNING: linker: x\n{t}UI hierchary dumped to: /dev/tty" if t[0] == "<" else t
    ).encode(),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_however_and_wherever_it_was_saved_the_bytes_are_the_same(tmp_path, form):
    plain, other = three_pages(tmp_path / "plain"), three_pages(tmp_path / "我的 dump")
    for path in other.glob("*/*"):
        path.write_bytes(SAVED_AS[form](path.read_text("utf-8")))
    for stray in (".DS_Store", "page_0009_Main.zip", "_tmp_capture/view.xml", "page_0001_Main/Thumbs.db"):
        (other / stray).parent.mkdir(exist_ok=True)
        (other / stray).write_bytes(b"\0")
    convert(plain)
    convert(other)
    assert outputs(other) == outputs(plain)


def test_another_process_with_another_hash_seed_writes_the_same_bytes(tmp_path):
    here, there = three_pages(tmp_path / "a"), three_pages(tmp_path / "b")
    for dump in (here, there):
        (dump / "page_0002_Main" / "meta.json").write_text("{")
        (dump / "page_0003_Main" / "view.xml").unlink()
    convert(here)
    command = [sys.executable, "-c", "from tapatlas.converting import convert; convert('.')"]
    subprocess.run(command, cwd=there, env=os.environ | {"PYTHONHASHSEED": "7", "LC_ALL": "C"}, check=True)
    assert outputs(there) == outputs(here)


@pytest.mark.parametrize(
    "path", [r"page_0001_Main\extra.xml", r"C:\Users\x\dump\page_0001_Main\extra.xml", "/old/extra.xml"]
)
def test_paths_from_another_machine_find_the_pages_own_files(tmp_path, path):
    folder = write_page(tmp_path, 1, tree("Home", "Alpha"), [], view_xmls=["view.xml", path])
    (folder / "extra.xml").write_text(tree("Home", "Beta"), "utf-8")
    assert [e["element_name"] for e in converted(tmp_path)["pages"][0]["elements"]] == ["Alpha", "Beta"]


forks = pytest.mark.skipif(sys.platform != "linux", reason="only Linux reads on several cores")
ON_TWO_CORES = """import os, sys, time
from converter import parallel
from tapatlas.converting import convert
parallel.MIN_ITEMS, os.sched_getaffinity = 1, lambda _: {0, 1}
"""


@forks
def test_several_cores_write_the_same_bytes_as_one(tmp_path):
    one, several = three_pages(tmp_path / "a"), three_pages(tmp_path / "b")
    for dump in (one, several):
        write_page(dump, 4, tree("Settings", "About", "Help"), [step("全部职业", 0), step("名企招聘", 0)])
        write_page(dump, 5, "", [step("Settings", 1), step("About", 0)])
    convert(one)
    # In a new process, since one with threads does not fork.
    script = "os.register_at_fork(after_in_parent=lambda: print('forked')); convert(sys.argv[1])"
    done = subprocess.run([sys.executable, "-c", ON_TWO_CORES + script, several], capture_output=True, check=True)
    assert done.stdout.split() == [b"forked"] * 4  # two each for the folders and for their trees
    assert outputs(several) == outputs(one)


@forks
def test_no_worker_outlives_a_convert_that_is_killed():
    script = "list(parallel.in_order(lambda _: os.write(1, b'%d\\n' % os.getpid()) and time.sleep(600), range(40)))"
    with subprocess.Popen([sys.executable, "-c", ON_TWO_CORES + script], stdout=subprocess.PIPE) as process:
        workers = [int(process.stdout.readline()) for _ in range(2)]
        process.kill()
        try:
            assert process.communicate(timeout=20)[0] == b""  # the pipe closes with the last process that holds it
        except subprocess.TimeoutExpired:
            for worker in workers:
                os.kill(worker, signal.SIGKILL)
            raise


def test_page_numbers_past_9999_and_numbers_used_twice(tmp_path):
    for name in ("page_10000", "page_9999_A", "page_9999_B"):
        write_page(tmp_path, name, tree(f"Title {name}", "Row"), "manual")
    assert [page["page_id"] for page in converted(tmp_path)["pages"]] == ["p9999", "p9999-2", "p10000"]


BOMB = '<!DOCTYPE x [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><hierarchy><node text="&b;"/></hierarchy>'


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("view.xml", "", "It is empty"),
        ("view.xml", '<hierarchy rotation="0"/>', "empty view tree"),
        ("view.xml", "<hierarchy><node text=", "damaged or cut short"),
        ("view.xml", BOMB, "entities are refused"),
        ("view.xml", "<hierarchy>" + "<node>" * 600 + "</node>" * 600 + "</hierarchy>", "over the limit"),
        ("view.xml", 1 << 30, "1024 MB, over the limit"),
        ("view.xml", None, "Cannot read page_0002_Main/view.xml"),
        ("meta.json", "{", "not valid JSON"),
        ("meta.json", "[" * 100_000, "nested too deeply"),
        ("meta.json", "[]", "not a JSON object"),
        ("meta.json", '{"click_path": 3}', "no usable click_path"),
        ("meta.json", None, "Cannot read page_0002_Main/meta.json"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_one_damaged_page_is_a_gap_and_the_rest_converts(tmp_path, file, content, cause):
    path = three_pages(tmp_path) / "page_0002_Main" / file
    if content is None:
        path.unlink()
    elif isinstance(content, int):
        os.truncate(path, content)
    else:
        path.write_text(content)
    ui = converted(tmp_path)
    assert (gaps(ui), edges(ui)[-1]) == ([("page", "p0002")], ("p0001", "Settings", "p0003"))
    assert cause in ui["gaps"][0]["reason"]


def test_a_fault_in_a_key_that_the_map_does_not_need_costs_nothing(tmp_path):
    write_page(three_pages(tmp_path), 4, tree("Help", "FAQ"), [step("Help", 2)], view_xmls=7, clickable_elements="?")
    for name in ("gaps.json", "crawl_stats.json", "index.json"):
        (tmp_path / name).write_text("{")
    assert converted(tmp_path)["gaps"] == []


def test_no_path_or_link_leads_out_of_the_dump(tmp_path):
    dump, outside = three_pages(tmp_path / "dump"), write_page(tmp_path, "outside", tree("Private", "Secret"), [])
    write_page(dump, 4, tree("Help", "FAQ"), "manual", view_xmls=["../outside/view.xml", str(outside / "view.xml")])
    try:
        (dump / "page_0005_Main").symlink_to(outside, target_is_directory=True)
        (dump / "page_0001_Main" / "view_scroll_1.xml").symlink_to(outside / "view.xml")
        (dump / "page_0003_Main" / "view.xml").unlink()
        (dump / "page_0003_Main" / "view.xml").symlink_to(outside / "view.xml")
        (dump / "page_0002_Main" / "page.parsed.json").symlink_to(outside / "meta.json")
    except OSError:
        pytest.skip("this account may not make links")
    before = {path: path.read_bytes() for path in outside.iterdir()}
    assert gaps(converted(dump)) == [("page", "p0001"), ("page", "p0003"), ("page", "p0005")]
    assert {path: path.read_bytes() for path in outside.iterdir()} == before
    assert not any(b"Secret" in content for content in outputs(dump).values())


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_failed_write_is_told_and_leaves_the_earlier_output_whole(tmp_path, monkeypatch, code):
    convert(three_pages(tmp_path))
    before, write = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}, Path.write_bytes

    def half(path, data):
        write(path, data[: len(data) // 2])
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(Path, "write_bytes", half)
    with pytest.raises(StorageError, match=f"ui_elements.json: {os.strerror(code)}"):
        convert(tmp_path, app_name="Another")
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before


def test_the_crawls_own_files_are_never_the_output(tmp_path):
    with pytest.raises(InputError, match="belongs to the crawl"):
        convert(three_pages(tmp_path), out=tmp_path / "page_0001_Main" / "meta.json")


def test_a_newer_format_is_refused(tmp_path):
    write_page(tmp_path, 1, tree("Home", "Row"), [], _format_version=99)
    with pytest.raises(InputError, match="version 99, from a newer release"):
        convert(tmp_path)


WORDS = st.sampled_from(["Home", "设置", "OK", "Back", "unknown", "7", "a\nb", "{{x}}", "'\"<&", ""])
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS | st.just("\ud83d"),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=5,
)
PLACES = st.integers(0, 2)
STEP_KEYS = st.sampled_from(["element", "text", "center", "bounds", "scroll_info", "long-clickable", "deep_link"])
STEPS = st.builds(
    lambda words, place, odd: step(words, place) | odd,
    WORDS,
    PLACES,
    st.just({}) | st.dictionaries(STEP_KEYS, ANY_JSON, max_size=1),
)
META_KEYS = st.sampled_from(["click_path", "description", "activity_info", "view_xml", "view_xmls", "_merged_variants"])
METAS = st.builds(
    lambda path, odd: {"click_path": path} | odd,
    st.lists(STEPS, max_size=2),
    st.dictionaries(META_KEYS, ANY_JSON, max_size=1),
)
TREES = st.builds(
    lambda words, cut: tree(*words)[:cut],
    st.lists(WORDS, min_size=1, max_size=4),
    st.sampled_from([None, None, None, 90]),
)
FOLDERS = st.integers(1, 5).map("page_{:04}_Main".format)
REFS = st.builds(ref, WORDS, PLACES)
EVENTS = st.one_of(
    st.builds(j.PageFound, page=FOLDERS, link=st.sampled_from(["", "app://x"])),
    *[st.builds(j.Moved, page=FOLDERS, control=REFS, target=FOLDERS, outcome=st.just("page"), inferred=st.booleans())]
    * 2,
    st.builds(
        j.Moved,
        page=FOLDERS,
        control=REFS,
        target=FOLDERS,
        typed=st.tuples(st.builds(j.Typed, field=REFS, input=WORDS, secret=st.booleans())),
    ),
    st.builds(j.Merged, page=FOLDERS, into=FOLDERS),
    st.builds(j.Entered, page=FOLDERS),
    st.builds(j.ListLearned, page=FOLDERS, group=WORDS, target=FOLDERS),
    st.builds(j.DataPage, page=FOLDERS, words=st.tuples(WORDS), any_title=st.booleans()),
    st.builds(j.SignInTried, page=FOLDERS),
    st.builds(j.Crashed, page=FOLDERS, control=st.none() | REFS, summary=WORDS),
)


@settings(max_examples=60, deadline=None, derandomize=True, database=None, phases=[Phase.generate])
@given(st.lists(st.tuples(TREES, METAS), min_size=1, max_size=4), st.none() | st.lists(EVENTS, max_size=12))
def test_any_dump_converts_to_a_valid_map_that_can_be_used(pages, events):
    dump = Path(tempfile.mkdtemp())
    try:
        for number, (view, meta) in enumerate(pages, 1):
            (write_page(dump, number, view, []) / "meta.json").write_text(json.dumps(meta))
        if events is not None:
            write_journal(dump, j.Started(package="org.example.app"), *events)
        assert converted(dump)["pages"]
        app_map = converter.load(dump)
        for cover in ("pages", "flows"):
            assert all(plan.arrival.page in app_map.pages for plan in Planner(app_map).suite(cover).plans)
        assert compare(app_map, converter.load(dump)).counts.keys() <= {"not_reached", "newly_reached"}
    finally:
        shutil.rmtree(dump)
