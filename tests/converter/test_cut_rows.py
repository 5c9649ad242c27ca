"""A row that the screen's edge cuts is one control, wherever the edge falls."""

import pytest

import converter
from device.virtual import Row, Screen, Switch, Text
from testgen.diff.changes import compare
from tests.crawler.crawls import TOPICS, crawled, leaves, phone_with


def settings_map(folder, toolkit, notices=0, without=""):
    switches = [Switch(name) for name in TOPICS[:16] if name != without]
    body = [*[Text("These are kept on the phone")] * notices, *switches, Row("Imprint", "Imprint")]
    screens = Screen("home", "Home", [Row("Options", "options")]), Screen("options", "Options", body)
    return converter.load(crawled(phone_with(*screens, *leaves(["Imprint"]), toolkit=toolkit), folder).dump)


@pytest.mark.parametrize("toolkit", ["views", "compose", "flutter"])
def test_a_cut_row_is_listed_once_and_is_no_change(tmp_path, toolkit):
    old, shifted = settings_map(tmp_path / "old", toolkit), settings_map(tmp_path / "shifted", toolkit, 1)
    for app_map in (old, shifted):
        labels = [element.label for element in app_map.pages["p0002"].elements if element.label in TOPICS]
        assert sorted(labels) == TOPICS[:16]
    assert compare(old, shifted).changes == []
    shorter = settings_map(tmp_path / "shorter", toolkit, 1, without="Email")
    assert [(change.change, change.what) for change in compare(old, shorter).changes] == [("removed", '"Email"')]
