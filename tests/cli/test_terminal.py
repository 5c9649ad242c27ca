import io
import json
import logging
import sys

import pytest

from tapatlas.cli import terminal


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("\x1b[2J\x1b]0;title\x07", r"\x1b[2J\x1b]0;title\x07"),
        ("\x9b31m", r"\x9b31m"),
        ("ok\rPASS\nall", r"ok\rPASS\nall"),
        ("\u202egnp.exe", r"\u202egnp.exe"),
        ("half \ud83d", r"half \ud83d"),
        ("[red]设置\u3000👨\u200d👩\u200d👧 :smile:", "[red]设置\u3000👨\u200d👩\u200d👧 :smile:"),
    ],
)
def test_app_text_stays_one_inert_line(text, shown, capsys, monkeypatch):
    monkeypatch.setattr(logging.getLogger(), "handlers", [])  # pytest's own cannot report half an emoji
    terminal.say(text)
    with terminal.logging_to_stderr():
        logging.getLogger("crawler.page").warning("%s", text)
    assert tuple(capsys.readouterr()) == (f"{shown}\n", f"warning: {shown}\n")


def test_json_keeps_the_text_and_holds_no_control_code(capsys):
    terminal.say_json({"label": "设置\x1b\x7f\x9b"})
    printed = capsys.readouterr().out
    assert printed.replace("\n", "").isprintable()
    assert json.loads(printed) == {"label": "设置\x1b\x7f\x9b"}


@pytest.mark.parametrize(
    ("encoding", "written"),
    [("ascii", "设置👍\n".encode()), ("cp1252", "设置👍\n".encode()), ("gbk", "设置\\U0001f44d\n".encode("gbk"))],
)
def test_chinese_survives_the_streams_encoding(encoding, written, monkeypatch):
    raw = io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(raw, encoding, newline="\n"))
    monkeypatch.setattr(sys, "stderr", io.StringIO())
    terminal.prepare_streams()
    terminal.say("设置👍")
    assert raw.getvalue() == written


def test_verbose_shows_our_debug_lines_but_not_a_librarys(capsys, caplog):
    caplog.set_level(logging.DEBUG, "uiautomator2")
    with terminal.logging_to_stderr():
        logging.getLogger("crawler").debug("quiet")
        terminal.be_verbose()
        logging.getLogger("crawler").debug("loud")
        logging.getLogger("uiautomator2").debug("setText hunter2")
    assert capsys.readouterr().err == "debug: loud\n"
    assert not terminal.is_verbose()
