"""What the manual shows as a command's output is what the command prints."""

import re
import shlex
from pathlib import Path

import pytest

from device.virtual import Phone, VirtualDevice
from device.virtual.demo import PACKAGE, demo_app
from tapatlas import crawl
from tapatlas.cli.main import main

ROOT = Path(__file__).resolve().parents[1]


def first_block(page, language):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.search(rf"^```{language}\n(.*?)^```", text, re.S | re.M)[1]


def printed_by_first_example(page, capsys):
    for line in first_block(page, "sh").splitlines():
        if line.startswith("tapatlas "):
            with pytest.raises(SystemExit):
                main(shlex.split(line)[1:])
    return capsys.readouterr().out


@pytest.fixture(scope="module")
def demo_folder(tmp_path_factory):
    folder, phone = tmp_path_factory.mktemp("demo"), Phone(demo_app(1))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("device.android.connect", lambda *_: VirtualDevice(phone))
        crawl(PACKAGE, folder / "dump", create=True)
    return folder


@pytest.mark.parametrize("page", ["formats.md", "selectors.md", "generate.md", "mcp.md", "requirements.md"])
def test_an_example_on_the_demos_dump_prints_what_its_page_shows(page, demo_folder, monkeypatch, capsys):
    monkeypatch.chdir(demo_folder)
    Path("req.md").write_text(first_block("requirements.md", "markdown"), "utf-8")
    assert printed_by_first_example(page, capsys) == first_block(page, "text")


def test_the_apk_example_prints_what_its_page_shows(monkeypatch, capsys):
    pytest.importorskip("androguard")
    monkeypatch.chdir(ROOT)
    assert printed_by_first_example("apk.md", capsys) == first_block("apk.md", "text")


def test_the_live_app_example_saves_a_test(demo_folder, monkeypatch):
    phone = Phone(demo_app(1))
    monkeypatch.setattr("device.android.connect", lambda *_: VirtualDevice(phone))
    monkeypatch.chdir(demo_folder)
    exec(first_block("api.md", "py"), {})
    assert "Wi-Fi" in Path("storage-opens.yaml").read_text("utf-8")
