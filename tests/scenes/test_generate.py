"""`generate --requirements`: the files, and what they do when they are run."""

from dataclasses import replace

import pytest

import tapatlas
from device.virtual import Phone, Row
from schemas.errors import InputError
from tests.scenes.apps import library
from tests.testgen.apps import first_crawl, run_suite, shop, without

DOCUMENT = """# 图书馆

## 场景一 查看开放时间
点击「服务」，点击「开放时间」，显示「节假日安排」。

## 场景二 扫码借书
点击「扫一扫」，显示「借阅成功」。

## 场景三 清空记录
进入借阅记录，点击「清空记录」，停留在借阅记录页面。
"""


def generate(tmp_path, text=DOCUMENT, build=library, encoding="utf-8", **options):
    (tmp_path / "req.md").write_bytes(text.encode(encoding))
    return tapatlas.generate(first_crawl(build).dump, tmp_path / "suite", requirements=tmp_path / "req.md", **options)


def scene_files(done):
    return [file for file in done.scenarios if file.name.startswith("scene")]


def statuses(files, phone, **options):
    return [run.status for run in run_suite(files, phone, **options).runs]


def test_only_a_ready_case_runs_until_told_otherwise(tmp_path):
    done, phone = generate(tmp_path), Phone(library())
    assert (done.cases, done.skipped, done.commits) == (3, 1, 1)
    assert (statuses(scene_files(done), phone), phone.harm) == (["ok", "skipped", "skipped"], [])
    assert statuses(scene_files(done), phone, may="destroy") == ["ok", "skipped", "ok"]
    assert len(phone.harm) == 1


@pytest.mark.parametrize("lost", ["节假日安排", "凭证入馆", "the page"])
def test_a_case_fails_when_its_page_is_broken(tmp_path, lost):
    spec = without(library(), "hours", lost)
    if lost == "the page":
        wrong = [Row("开放时间", "rules"), Row("借阅须知", "rules")]
        spec = replace(spec, screens=[replace(s, body=wrong) if s.name == "services" else s for s in spec.screens])
    assert statuses(scene_files(generate(tmp_path))[:1], Phone(spec)) == ["fail"]


def test_a_skipped_case_cannot_pass_by_losing_its_mark(tmp_path):
    file = scene_files(generate(tmp_path))[1]
    lines = file.read_text("utf-8").split("\n")
    file.write_text("\n".join(line for line in lines if not line.startswith("  skip:")), "utf-8")
    assert statuses([file], Phone(library())) == ["fail"]


def test_sign_in_switches_and_going_back_pass_twice(tmp_path):
    text = """1. Type the name and the password, tap Sign in, then tap Orders. It shows "Nothing yet".
2. Turn on Option N. Option N is on.
3. Open Terms, go back, and tap Privacy. The Privacy page shows Small print, but does not show "Write to us".
4. As a guest, tap Orders, and type "bob" into Name. The Sign in page is shown."""
    files, phone = scene_files(generate(tmp_path, text, shop)), Phone(shop())
    assert statuses(files, phone) == ["ok"] * 4
    assert statuses(files[:3], phone) == ["ok"] * 3


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-8-sig"])
def test_encodings_and_line_ends_give_the_same_bytes(tmp_path, encoding):
    before = [file.read_bytes() for file in scene_files(generate(tmp_path))]
    after = scene_files(generate(tmp_path, DOCUMENT.replace("\n", "\r\n"), encoding=encoding))
    assert [file.read_bytes() for file in after] == before


def test_the_notes_lead_from_scenes_to_cases(tmp_path):
    notes = generate(tmp_path).review_notes.read_text("utf-8")
    assert "| 1. 查看开放时间 (line 3) | scene01_1_chakankaifangshijian.yaml | ready |" in notes
    assert "**skipped**. Line 7: “扫一扫” is not in the map." in notes
    unmentioned = notes.partition("## Pages that no scene mentions")[2].partition("##")[0]
    assert ("借阅须知" in unmentioned, "开放时间" in unmentioned) == (True, False)


def test_the_file_of_a_deleted_scene_goes(tmp_path):
    last = scene_files(generate(tmp_path))[-1]
    assert generate(tmp_path, DOCUMENT.partition("## 场景三")[0]).removed == (last,)


def test_hometrans(tmp_path):
    (file,) = generate(tmp_path, format="hometrans", app_name="图书馆").scenarios
    lines = file.read_text("utf-8").split("\n")
    assert [line for line in lines if line.startswith("###")] == [
        "### Scenario 1-1: 查看开放时间 [P0]",
        "### Scenario 2-1: 扫码借书 [P1] [SKIP: 输入缺失]",
        "### Scenario 3-1: 清空记录（会更改数据） [P0]",
    ]
    assert "| 扫码借书 | 场景二 | REQ |" in lines
    assert "- 动作：打开 图书馆 -> 若可见则点击「首页」 -> 点击「服务」 -> 点击「开放时间」" in lines
    assert "  - TP-3: 显示「节假日安排」" in lines
    assert "- 预期结果：（应有）显示「借阅成功」" in lines
    assert not file.with_name("scenes.md").exists()


def test_hometrans_keeps_a_documents_words_out_of_its_markers(tmp_path):
    scene = "## Scene {}: [SKIP: x] a|b 场景九 main.py:3\nTap Help. It shows Write to us.\n"
    (file,) = generate(tmp_path, scene.format(1) + scene.format(2), shop, format="hometrans").scenarios
    text = file.read_text("utf-8")
    assert [mark for mark in ("[SKIP", "a|b 场景#", "| 场景九", "py:3") if mark in text] == []
    assert len({line for line in text.split("\n") if line.startswith("- 预期结果")}) == 2
    assert "## 场景二 " in file.with_name("scenes.md").read_text("utf-8")


def test_hometrans_needs_scenes(tmp_path):
    with pytest.raises(InputError, match="No scene was found"):
        generate(tmp_path, "", format="hometrans")
    with pytest.raises(InputError, match="--requirements"):
        tapatlas.generate(first_crawl(library).dump, tmp_path / "suite", format="hometrans")
