import json

import pytest

import tapatlas
from device.virtual import Phone
from tapatlas.cli.main import main
from tests.scenes.apps import library
from tests.testgen.apps import first_crawl, run, shop


@pytest.fixture
def path(capsys):
    def call(build, *words):
        with pytest.raises(SystemExit) as ending:
            main(["path", str(first_crawl(build).dump), *words])
        return ending.value.code, *capsys.readouterr()

    return call


@pytest.mark.parametrize("words", ["开放时间", "开放", "kaifangshijian", "Kai Fang", "kfsj", "凭证入馆"])
def test_by_text_a_part_or_pinyin(words):
    (route,) = tapatlas.path(first_crawl(library).dump, words)
    assert [step["words"] for step in route.steps if "on" in step] == ["服务", "开放时间"]


def test_several_are_listed_and_make_no_scenario(path):
    status, out, _ = path(library, "借阅")
    assert (status, out.split("\n")[0], "借阅记录" in out, "借阅须知" in out) == (0, "2 fit “借阅”.", True, True)
    status, out, error = path(library, "借阅", "--scenario")
    assert (status, out, "2 pages fit" in error) == (2, "", True)


def test_nothing_fits(path):
    assert path(shop, "Setings") == (1, "", "The map has nothing like “Setings”. Did you mean “Settings”?\n")


def test_the_way_to_a_control_that_commits_stops_before_it(path, tmp_path):
    (route,) = json.loads(path(library, "清空记录", "--json")[1])["routes"]
    assert (route["effect"], route["steps"][-1]["words"]) == ("commits", "借阅记录")
    (tmp_path / "way.yaml").write_text(path(library, "清空记录", "--scenario")[1], "utf-8")
    phone = Phone(library())
    assert (run(tmp_path / "way.yaml", phone), phone.harm) == ("loans", [])


@pytest.mark.parametrize(("words", "screen"), [("storage", "storage"), ("Nothing yet", "orders")])
def test_a_scenario_arrives_whether_or_not_the_app_is_signed_in(path, tmp_path, words, screen):
    (tmp_path / "way.yaml").write_text(path(shop, words, "--scenario")[1], "utf-8")
    phone = Phone(shop())
    assert [run(tmp_path / "way.yaml", phone) for _ in range(2)] == [screen, screen]
