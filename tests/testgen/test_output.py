"""The folder of a suite, and its review notes."""

import shutil

import pytest

from schemas.errors import InputError
from tapatlas.generating import generate
from tests.converter.dumps import step, three_pages, tree, write_page
from tests.testgen.apps import first_crawl, shop


@pytest.fixture
def dump(tmp_path):
    return three_pages(tmp_path / "dump")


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


def test_unedited_files_follow_the_map_and_edited_ones_are_never_deleted(dump, tmp_path):
    home, plain, edited = generate(dump, tmp_path / "suite").scenarios
    walks = generate(dump, tmp_path / "suite", cover="flows").scenarios
    edited.write_text("mine")
    for name in ("page_0002_Main", "page_0003_Main"):
        shutil.rmtree(dump / name)
    done = generate(dump, tmp_path / "suite", force=True)
    assert (done.scenarios, done.removed, done.kept) == ((home,), (plain,), (edited,))
    assert all(file.exists() for file in (edited, *walks))


def test_the_same_dump_gives_the_same_bytes(tmp_path):
    for name in ("a", "b"):
        generate(shutil.copytree(first_crawl(shop).dump, tmp_path / f"dump {name}"), tmp_path / name, cover="flows")
    a, b = ({file.name: file.read_bytes() for file in (tmp_path / name).iterdir()} for name in ("a", "b"))
    assert a == b


def test_a_null_source_is_a_navigation_gap_and_gets_no_invented_way(dump, tmp_path):
    write_page(dump, 4, tree("Licence", "Print"), [step("Missing", 4), step("Licence", 0)])
    done = generate(dump, tmp_path / "suite")
    notes = done.review_notes.read_text("utf-8")
    assert "navigation gap: p0004_e1 has no source page. It reaches p0004 「Licence」 by 「Licence」" in notes
    assert "flow gap at p0004" in notes
    assert not any(file.name.startswith("p0004") for file in done.scenarios)


def test_the_notes_say_what_the_crawl_skipped_and_why(tmp_path):
    notes = generate(first_crawl(shop).dump, tmp_path).review_notes.read_text("utf-8")
    assert "**setting_skipped**" in notes
    assert "「Option A」" in notes
    assert "a value for 「Name」, 「Password」" in notes


def test_names_in_the_requirements_that_the_crawl_never_saw(dump, tmp_path):
    requirements = """# Jobs
Tap 「全部职业」, then **“名企招聘”**, then 「简历中心」. It's the user's own page.
Open **settings** and "Setting sync"; "About" and __Dark mode__ are there, and so is 'Wallet'.
```
"code"
```
Again: **简历中心**
"""
    (tmp_path / "req.md").write_bytes(requirements.encode("gbk"))
    notes = generate(dump, tmp_path / "suite", requirements=tmp_path / "req.md").review_notes.read_text("utf-8")
    assert notes.split("never reached\n\n")[1].splitlines() == [
        "- 「简历中心」, line 2",
        "- 「Setting sync」, line 3 (similar: 「Settings」)",
        "- 「Dark mode」, line 3",
        "- 「Wallet」, line 3",
    ]


def test_a_newer_record_is_refused(dump, tmp_path):
    (tmp_path / ".tapatlas-generated").write_text('{"version": 99}')
    with pytest.raises(InputError, match="newer release"):
        generate(dump, tmp_path)
