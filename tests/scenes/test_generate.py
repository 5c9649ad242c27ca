"""`generate --requirements`: the files, and what they do when they are run."""

import csv
from dataclasses import replace

import docx
import openpyxl
import pytest

import tapatlas
from device.virtual import Phone, Row
from schemas.errors import InputError
from tests.journeys.apps import NOTES, crawl_with_records, notebook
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


def test_hometrans_signs_in_by_steps_and_keeps_unresolved_wording(tmp_path):
    text = (
        "## 场景一\n用户已登录，点击「Orders」，显示「Nothing yet」\n## 场景二\n点击「Help」，摇一摇手机，显示「Legal」"
    )
    (file,) = generate(tmp_path, text, shop, format="hometrans").scenarios
    first, second = (line for line in file.read_text("utf-8").split("\n") if line.startswith("- 动作"))
    assert first.index("输入测试数据中的Password") < first.rindex("点击「Orders」")
    assert second.endswith("点击「Help」 -> 摇一摇手机")
    assert "pattern" not in file.read_text("utf-8")


ROWS = [
    ["ID", "Title", "Steps", "Expected result"],
    ["TC-1", "Read help", 'Open Me, and tap "Help"', 'The page shows "Write to us"'],
    ["TC-2", "Read terms", '1. Open Legal\n2. Tap "Terms"', "Small print"],
]


def write_table(file, rows):
    if file.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(file)
    elif file.suffix == ".docx":
        document = docx.Document()
        document.add_heading("Shop", 1)
        table = document.add_table(len(rows), 4)
        for cells, row in zip(table.rows, rows, strict=True):
            for cell, text in zip(cells.cells, row, strict=False):
                cell.text = text
        document.save(file)
    else:
        with file.open("w", encoding="utf-8-sig", newline="") as stream:
            csv.writer(stream, delimiter={"semicolons": ";", "tabs": "\t"}.get(file.stem, ",")).writerows(rows)


@pytest.mark.parametrize("name", ["semicolons.csv", "tabs.tsv", "cases.xlsx", "cases.docx"])
def test_each_kind_of_table_gives_the_same_cases(tmp_path, name):
    def files_from(file, rows):
        write_table(file, rows)
        done = tapatlas.generate(first_crawl(shop).dump, tmp_path / f"{file.name} suite", requirements=file)
        assert (done.cases, done.skipped, done.unmet) == (2, 0, 0)
        return {file.name: file.read_text("utf-8") for file in scene_files(done)}

    turned = [[cell.replace("Read ", "Read\xa0") for cell in row[::-1]] for row in ROWS]
    with_title = [["Shop test cases"], [], *turned[:2], ["", "", "", ""], turned[2]]
    assert files_from(tmp_path / name, with_title) == files_from(tmp_path / "plain.csv", ROWS)


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.docx", b"text", "no valid .docx"),
        ("a.csv", b"a,b\n1,2", "no header row"),
        ("a.feature", b"Scenario: a\nWhen b\nHi", "Gherkin"),
    ],
)
def test_a_file_that_is_not_what_its_name_says_is_refused(tmp_path, name, content, said):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=said):
        tapatlas.generate(first_crawl(shop).dump, tmp_path / "suite", requirements=tmp_path / name)


def test_no_section_is_lost_and_typed_values_are_not_called_missing(tmp_path):
    text = """# Shop\n## Glossary\nA shop sells.\n## Scene 1: Help\nTap "Assistance". It shows "Write to us".
## Sceen 2: Name\nOpen Sign in, and type "张三" into Name. "张三" is shown.\n## Edge case\nOpen Wallet."""
    done = generate(tmp_path, text, shop, glossary={"assistance": "Help"})
    assert statuses(scene_files(done), Phone(shop())) == ["ok", "ok", "skipped"]
    missing, _, others = done.review_notes.read_text("utf-8").partition("never reached")[2].partition("not read as")
    assert ("Wallet" in missing, "张三" in missing, "Assistance" in missing) == (True, False, False)
    assert "Glossary" in others


def test_what_the_app_lacks_fails_until_it_is_there(tmp_path):
    done = generate(tmp_path, '## Scene 1\nOpen Help. It shows "Call us".', shop)
    later = shop()
    next(screen for screen in later.screens if screen.name == "help").body.append(Row("Call us"))
    assert (done.unmet, statuses(scene_files(done), Phone(shop()))) == (1, ["fail"])
    assert statuses(scene_files(done), Phone(later)) == ["ok"]


def test_a_scene_can_make_a_record(tmp_path):
    (tmp_path / "req.md").write_text('## Scene 1\nCreate a note named "Milk". "Milk" is listed.', "utf-8")
    done = tapatlas.generate(crawl_with_records().dump, tmp_path / "suite", requirements=tmp_path / "req.md")
    phone = Phone(notebook())
    assert "Milk {{unique}}" in scene_files(done)[0].read_text("utf-8")
    assert statuses(scene_files(done), phone) == ["skipped"]
    assert statuses(scene_files(done), phone, may="create") == ["ok"]
    assert list(phone.app.saved.records["note"]) == NOTES
    assert statuses(scene_files(done), Phone(notebook(stores=False)), may="create") == ["fail"]


def test_hometrans_needs_scenes(tmp_path):
    with pytest.raises(InputError, match="No scene was found"):
        generate(tmp_path, "", format="hometrans")
    with pytest.raises(InputError, match="--requirements"):
        tapatlas.generate(first_crawl(library).dump, tmp_path / "suite", format="hometrans")
