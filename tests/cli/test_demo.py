import re
import sys
from pathlib import Path

import pytest

from device.virtual import SkippingClock
from schemas.errors import InputError
from tapatlas.cli.main import main
from tapatlas.demo import Demo


def test_the_whole_story_over_adb(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("device.android.driver.SystemClock", SkippingClock)
    monkeypatch.setitem(sys.modules, "rapidocr", None)  # as in a base install
    with pytest.raises(SystemExit) as ended:
        main(["demo", "--output", str(tmp_path / "演示 1")])
    out, progress = capsys.readouterr()
    assert "APK" not in progress
    assert ended.value.code == 0
    assert "virtual" in out.splitlines()[0]
    assert re.findall(r"(\d+) of (\d+) passed", out) == [("21", "21"), ("17", "21")]
    assert len(re.findall(r"^ +healed ", out, re.MULTILINE)) == 4
    assert re.findall(r"^ +broke +(.*?):", out, re.MULTILINE) == [
        "Open 我的",
        "Open Settings",
        "Open Kitchen timer",
        "New note",
    ]
    reports = re.findall(rf"{re.escape(str(tmp_path))}.*report\.html", out)
    assert [Path(report).is_file() for report in reports] == [True] * 3
    assert "tapatlas build --package" in out


def test_it_takes_its_own_folder_again_and_refuses_any_other(tmp_path):
    Demo(tmp_path / "ours").dump.mkdir()
    Demo(tmp_path / "ours")
    with pytest.raises(InputError, match="did not write, such as ours"):
        Demo(tmp_path)
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="as a folder"):
        Demo(tmp_path / "file")
    assert sorted(entry.name for entry in tmp_path.iterdir()) == ["file", "ours"]
