import json
import shlex

import pytest

from tapatlas.cli.main import main
from tests.viewtree.trees import label, node, row, window, xml


@pytest.fixture
def explain(capsys, tmp_path):
    bare = node((940, 100, 1060, 220), rid="action_delete", flags="clickable")
    tree = xml(window(label("Einstellungen", 100), row(550, "Abmelden"), row(400, "Hilfe"), bare))
    (tmp_path / "view.xml").write_text(tree, "utf-8")

    def call(*options):
        try:
            main(["explain", str(tmp_path), *map(str, options)])
        except SystemExit as ended:
            return ended.code or 0, *capsys.readouterr()
        return 0, *capsys.readouterr()

    return call


def controls(result):
    return json.loads(result[1])["screens"][0]["controls"]


def test_json_has_each_control_in_reading_order(explain):
    found = controls(explain("--json"))
    assert [(one["words"], one["effect"], one["tap"]) for one in found] == [
        ("", "commits", False),
        ("Hilfe", "opens", True),
        ("Abmelden", "commits", False),
    ]
    assert (found[2]["box"], found[2]["why"]) == ([0, 550, 1080, 700], "it says “abmelden”")


def test_each_printed_remedy_taps_exactly_its_control(explain):
    remedies = [shlex.split(line)[:2] for line in explain()[1].splitlines() if "--allow" in line]
    taps = [[one["tap"] for one in controls(explain("--json", *remedy))] for remedy in remedies]
    assert taps == [[True, True, False], [False, True, True]]


def test_may_and_vocabulary_change_the_answer(explain, tmp_path):
    (tmp_path / "own.toml").write_text('harm = ["hilfe"]', "utf-8")
    found = controls(explain("--json", "--may", "destroy", "--vocabulary", tmp_path / "own.toml"))
    assert [one["tap"] for one in found] == [True, False, True]


def test_a_missing_file_is_bad_input_and_prints_no_result(explain):
    status, out, err = explain("nowhere.xml")
    assert (status, out, "nowhere.xml" in err) == (2, "", True)
