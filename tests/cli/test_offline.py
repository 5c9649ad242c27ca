"""`convert`, `generate` and `diff` as their users meet them."""

import json
import shutil

import pytest

from schemas.journal import Ended, Started
from tapatlas.cli.main import main
from tests.converter.dumps import three_pages, tree, write_journal


@pytest.fixture
def cli(capsys):
    def call(*arguments):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as ended:
            return ended.code or 0, *capsys.readouterr()
        return 0, *capsys.readouterr()

    return call


@pytest.fixture
def dump(tmp_path):
    return three_pages(tmp_path / "dump")


def test_convert_takes_a_hometrans_command_line(cli, dump, tmp_path):
    out = tmp_path / "maps" / "jobs.json"
    status, said, _ = cli(
        "convert", "--dump", dump, "--out", out, "--app-name", "就业", "--package", "a.b", "--description", "Jobs"
    )
    info = json.loads(out.read_text("utf-8"))["app_info"]
    assert (status, info["app_name"], info["package_name"], info["description"]) == (0, "就业", "a.b", "Jobs")
    assert said == f"Wrote {out}: 3 pages, 4 elements, 2 flows, no gaps.\n"


@pytest.mark.parametrize("command", ["convert", "generate"])
@pytest.mark.parametrize("name", ["missing", ".", "dump/page_0001_Main/view.xml"])
def test_no_dump_is_one_line_and_status_2(cli, dump, tmp_path, command, name):
    status, said, complained = cli(command, tmp_path / name)
    assert (status, said, complained.count("\n")) == (2, "", 1)


def test_convert_warns_of_a_damaged_page(cli, dump):
    (dump / "page_0002_Main" / "view.xml").write_text("ERROR: could not get idle state.")
    status, said, warned = cli("convert", dump)
    assert (status, "1 page gap" in said, "p0002" in warned) == (0, True, True)
    assert json.loads(cli("convert", dump, "--json")[1])["gaps"][0]["type"] == "page"


@pytest.mark.parametrize(
    ("events", "stats", "said"),
    [
        (
            [Ended(reason="max_pages")],
            {"terminated_by": "max_pages", "queue_remaining_at_end": 7},
            "--max-pages, with 7",
        ),
        ([Ended(reason="normal")], {"terminated_by": "normal", "complete": False}, "what gaps.json lists"),
        ([], {"terminated_by": "normal", "complete": True}, "killed"),
        (None, {"terminated_by": "timeout"}, "ended early (timeout)"),
    ],
)
def test_the_summary_and_the_map_say_that_a_cut_crawl_is_partial(cli, dump, events, stats, said):
    if events is not None:
        write_journal(dump, Started(package="org.example.app"), *events)
    (dump / "crawl_stats.json").write_text(json.dumps(stats))
    status, summary, _ = cli("convert", dump)
    assert (status, "no gaps" in summary, said in summary) == (0, False, True)
    ui = json.loads((dump / "ui_elements.json").read_text("utf-8"))
    assert ui["extraction_note"].startswith("This map is partial.")
    assert (said in ui["_partial"]["reason"], ui["gaps"], cli("validate", dump / "ui_elements.json")[0]) == (
        True,
        [],
        0,
    )


def test_convert_takes_a_folder_that_does_not_exist_yet(cli, dump, tmp_path):
    assert cli("convert", dump, "--out", f"{tmp_path}/maps/")[0] == 0
    assert (tmp_path / "maps/ui_elements.json").is_file()


def test_generate_writes_scenarios_that_validate(cli, dump, tmp_path):
    status, said, _ = cli("generate", dump, "--out", tmp_path / "suite", "--json")
    files = json.loads(said)["scenarios"]
    assert (status, len(files), cli("validate", *files)[0]) == (0, 3, 0)
    status, _, complained = cli("generate", dump, "--out", tmp_path / "suite", "--format", "appium")
    assert (status, "maestro" in complained) == (2, True)


def test_diff_is_a_gate(cli, dump, tmp_path):
    new = shutil.copytree(dump, tmp_path / "new")
    assert cli("diff", dump, new, "--fail-on", "any")[:2] == (0, "No differences.\n")
    (new / "page_0003_Main" / "view.xml").write_text(tree("Settings", "About", "\x9b[31mSync"), "utf-8")
    status, said, _ = cli("diff", dump, new)
    assert (status, 'control "\\x9b[31mSync"' in said) == (0, True)
    assert cli("diff", dump, new, "--fail-on", "removed,dead")[0] == 0
    status, said, _ = cli(
        "diff", dump, new, "--fail-on", "crash", "--fail-on", "added", "--json", "--html", tmp_path / "d.html"
    )
    assert (status, json.loads(said)["counts"]) == (1, {"added": 1})
    assert "Sync" in (tmp_path / "d.html").read_text("utf-8")
    assert cli("diff", dump, new, "--fail-on", "gone")[0] == 2
