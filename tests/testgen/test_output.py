"""The folder of a suite, and its review notes."""

import errno
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from device.virtual import Phone
from schemas.errors import InputError, StorageError
from tapatlas.generating import generate
from tests.converter.dumps import step, three_pages, tree, write_page
from tests.crawler.crawls import crawled
from tests.testgen.apps import INPUTS, awkward, first_crawl, next_shop, shop

RELEASED = Path(__file__).resolve().parents[2] / "fixtures/v1"


@pytest.fixture
def dump(tmp_path):
    return three_pages(tmp_path / "dump")


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def names(files):
    return sorted(file.stem.partition("_")[2] for file in files)


def section(done, heading):
    return done.review_notes.read_text("utf-8").split(f"{heading}\n\n")[1].split("\n\n")[0].splitlines()


def test_an_edited_file_is_kept_until_forced(dump, tmp_path):
    edited, resaved, _ = generate(dump, tmp_path / "suite").scenarios
    original = edited.read_text("utf-8")
    edited.write_text(original + "# mine\n", "utf-8")
    resaved.write_bytes(resaved.read_text("utf-8").replace("\n", "\r\n").encode("utf-8-sig"))
    for _ in range(2):
        assert generate(dump, tmp_path / "suite").kept == (edited,)
    assert edited.read_text("utf-8").endswith("# mine\n")
    assert generate(dump, tmp_path / "suite", force=True).kept == ()
    assert edited.read_text("utf-8") == original


def test_a_file_that_was_never_ours_is_kept(dump, tmp_path):
    (tmp_path / "conftest.py").write_text("mine")
    assert generate(dump, tmp_path, format="pytest").kept == (tmp_path / "conftest.py",)
    assert (tmp_path / "conftest.py").read_text() == "mine"


def test_only_a_page_whose_control_is_gone_loses_its_scenario(tmp_path):
    walks = generate(first_crawl(shop).dump, tmp_path, cover="flows").scenarios
    generate(first_crawl(shop).dump, tmp_path)
    done = generate(first_crawl(next_shop).dump, tmp_path)
    assert names(done.removed) == ["terms"]
    assert names(done.not_renewed) == ["reviews", "storage"]  # their controls are broken, which is what tests are for
    assert all(file.exists() for file in walks)


def test_an_edited_file_is_never_deleted(tmp_path):
    (terms,) = (file for file in generate(first_crawl(shop).dump, tmp_path).scenarios if "terms" in file.name)
    terms.write_text("mine")
    done = generate(first_crawl(next_shop).dump, tmp_path, force=True)
    assert (done.removed, done.kept, terms.read_text()) == ((), (terms,), "mine")


@pytest.mark.parametrize("cover", ["pages", "flows"])
@pytest.mark.parametrize("options", [{"max_pages": 3, "inputs": INPUTS}, {}], ids=["cut short", "not signed in"])
def test_a_crawl_that_saw_less_removes_no_page_from_the_suite(tmp_path, options, cover):
    files = generate(first_crawl(shop).dump, tmp_path / "suite", cover=cover).scenarios
    before = contents(tmp_path / "suite")
    done = generate(crawled(Phone(shop()), tmp_path / "less", **options).dump, tmp_path / "suite", cover=cover)
    assert "orders" in " ".join(names(done.not_renewed))
    if options or cover == "pages":
        assert done.removed == ()
    if options:
        assert all(file.read_bytes() == before[file.name] for file in files)


def test_pages_that_are_numbered_otherwise_keep_their_files(tmp_path):
    first = generate(first_crawl(shop).dump, tmp_path / "suite").scenarios
    (edited,) = (file for file in first if "help" in file.name)
    edited.write_text("mine")
    spec = shop()
    me = next(screen for screen in spec.screens if screen.name == "me")
    me.body = [replace(item, wording=f"My {item.label.lower()}") for item in reversed(me.body)]
    next(screen for screen in spec.screens if screen.name == "help").title = "Get in touch"
    dump = crawled(Phone(spec), tmp_path / "again", inputs=INPUTS).dump
    assert {file.name for file in generate(dump, tmp_path / "new").scenarios} != {file.name for file in first}
    done = generate(dump, tmp_path / "suite")
    assert (set(done.scenarios), done.kept, done.removed, done.not_renewed) == (set(first), (edited,), (), ())


def test_files_of_the_first_release_are_recognised_by_their_names(tmp_path):
    shutil.copytree(RELEASED / "suite", tmp_path / "suite")
    record = tmp_path / "suite/.tapatlas-generated"
    record.write_text(record.read_text("utf-8").replace("p0003_shezhi", "p0009_shezhi"), "utf-8")
    (tmp_path / "suite/p0003_shezhi.yaml").rename(tmp_path / "suite/p0009_shezhi.yaml")
    with pytest.raises(InputError, match="another app"):
        generate(first_crawl(shop).dump, tmp_path / "suite")
    before = contents(tmp_path / "suite").keys()
    done = generate(RELEASED / "dump", tmp_path / "suite")
    assert (contents(tmp_path / "suite").keys(), done.not_renewed) == (before, ())


@pytest.mark.parametrize(
    ("build", "form", "cause"), [(awkward, "tapatlas", "org.example.awkward"), (shop, "maestro", "tapatlas format")]
)
def test_a_suite_is_not_replaced_by_another_apps_or_another_formats(tmp_path, build, form, cause):
    generate(first_crawl(shop).dump, tmp_path)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=cause):
        generate(first_crawl(build).dump, tmp_path, format=form, force=True)
    assert contents(tmp_path) == before


def test_after_a_kill_the_files_are_still_known_and_renewed(tmp_path):
    script = """
import os, sys, testgen.writing.output, tapatlas.generating
write, left = testgen.writing.output.write_file, iter(range(4))
testgen.writing.output.write_file = lambda *file: write(*file) if next(left, None) is not None else os._exit(9)
tapatlas.generating.generate(*sys.argv[1:])"""
    killed = subprocess.run([sys.executable, "-c", script, first_crawl(shop).dump, tmp_path / "suite"], check=False)
    assert killed.returncode == 9
    assert generate(first_crawl(next_shop).dump, tmp_path / "suite").kept == ()


@pytest.mark.parametrize("room", [0, 1, 3, 6])
def test_after_a_full_disk_the_files_are_still_known_and_renewed(tmp_path, monkeypatch, room):
    generate(first_crawl(shop).dump, tmp_path)
    write, left = Path.write_bytes, iter(range(room))

    def write_while_there_is_room(path, data):
        if next(left, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return write(path, data)

    with monkeypatch.context() as patch, pytest.raises(StorageError):
        patch.setattr(Path, "write_bytes", write_while_there_is_room)
        generate(first_crawl(next_shop).dump, tmp_path)
    assert generate(first_crawl(shop).dump, tmp_path).kept == ()


def test_the_same_dump_gives_the_same_bytes(tmp_path):
    for name in ("a", "b"):
        generate(shutil.copytree(first_crawl(shop).dump, tmp_path / f"dump {name}"), tmp_path / name, cover="flows")
    generate(first_crawl(shop).dump, tmp_path / "b", cover="flows")
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_a_null_source_is_a_navigation_gap_and_gets_no_invented_way(dump, tmp_path):
    write_page(dump, 4, tree("Licence", "Print"), [step("Missing", 4), step("Licence", 0)])
    done = generate(dump, tmp_path / "suite")
    notes = done.review_notes.read_text("utf-8")
    assert "navigation gap: p0004_e1 has no source page. It reaches p0004 「Licence」 by 「Licence」" in notes
    assert "p0004 「Licence」: flow gap" in notes
    assert not any(file.name.startswith("p0004") for file in done.scenarios)


def test_the_notes_say_what_the_crawl_skipped_and_why(tmp_path):
    done = generate(first_crawl(shop).dump, tmp_path)
    assert any("「Option A」 on" in line for line in section(done, "Skipped by the crawl"))
    assert "a value for 「Name」, 「Password」" in " ".join(section(done, "Before you run"))


def test_names_in_the_requirements_that_the_crawl_never_saw(dump, tmp_path):
    requirements = """# Jobs
Tap 「全部职业」, then **“名企招聘”**, then 「简历中心」. It's the user's own page.
Open **settings** and "Setting sync"; swipe to __Dark mode__ or 'Wallet'. Somebody writes "Ada Obi" there.

- 打开**我的
  钱包**和**名企
  招聘**，在「备注」输入「张三」
"""
    (tmp_path / "req.md").write_bytes(requirements.encode("gbk"))
    assert section(generate(dump, tmp_path / "suite", requirements=tmp_path / "req.md"), "never reached") == [
        "- 「简历中心」, line 2",
        "- 「Setting sync」, line 2 (similar: 「Settings」)",
        "- 「Dark mode」, line 2",
        "- 「Wallet」, line 2",
        "- 「我的钱包」, line 5",
        "- 「备注」, line 5",
    ]


def test_a_newer_record_is_refused(dump, tmp_path):
    (tmp_path / ".tapatlas-generated").write_text('{"version": 99}')
    with pytest.raises(InputError, match="newer release"):
        generate(dump, tmp_path)
