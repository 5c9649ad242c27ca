import json
import os
import re
import subprocess
import sys

import pytest

from schemas.errors import DeviceError
from tapatlas.cli import main as entry

COMMANDS = [command.name for command in entry.build_app().registered_commands]


@pytest.fixture
def tapatlas(capsys):
    def tapatlas(*arguments):
        with pytest.raises(SystemExit) as ended:
            entry.main(arguments)
        return ended.value.code, *capsys.readouterr()

    return tapatlas


@pytest.fixture
def convert_raises(monkeypatch):
    def convert_raises(error):
        def load(*_):
            raise error

        monkeypatch.setattr("tapatlas.converting.load", load)

    return convert_raises


def test_help_lists_the_commands_in_the_order_of_use(tapatlas):
    status, out, _ = tapatlas()
    assert status == 0
    listed = re.findall(r"^  (\w+) ", out.partition("Commands:")[2], re.MULTILINE)
    assert listed[:7] == ["demo", "doctor", "build", "run", "accept", "record", "crawl"]


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_an_example(command, tapatlas):
    status, out, _ = tapatlas(command, "--help")
    assert status == 0
    assert re.search(rf"Examples?:\n +tapatlas {command}\b", out)


def test_help_imports_nothing_heavy():
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "tapatlas", "--help"], capture_output=True)
    imported = set(re.findall(r"\| +(\w+)$", done.stderr.decode(), re.MULTILINE))
    assert "typer" in imported
    assert not imported & {"rich", "lxml", "networkx", "uiautomator2", "jinja2", "PIL", "yaml", "crawler", "converter"}


def test_the_programs_of_their_own_take_the_same_flags(monkeypatch, capsys):
    for program, flag, expected in (
        (entry.crawl_main, "--help", r"Usage: crawl \[OPTIONS\](?s:.*)--verbose"),
        (entry.convert_main, "--version", r"tapatlas \d+\.\d+"),
    ):
        monkeypatch.setattr(sys, "argv", ["program", flag])
        with pytest.raises(SystemExit, match=r"^0$"):
            program()
        assert re.match(expected, capsys.readouterr().out)


@pytest.mark.parametrize(
    ("raised", "status", "code", "line"),
    [
        (DeviceError("No \x1b[31mphone.", "Plug it in."), 3, "TARGET_ERROR", r"error: No \x1b[31mphone. Plug it in."),
        (ValueError("two\nlines"), 3, "SYSTEM_ERROR", "error: Unexpected ValueError: two lines. Run it again with"),
        (KeyboardInterrupt(), 130, "INTERRUPTED", "Interrupted."),
    ],
)
def test_an_error_is_one_line_and_one_json_document(raised, status, code, line, tapatlas, convert_raises):
    convert_raises(raised)
    ended, out, err = tapatlas("convert", "dump", "--json")
    assert (ended, json.loads(out)["error"]["code"]) == (status, code)
    assert err.startswith(line)
    assert err.count("\n") == 1
    assert tapatlas("convert", "dump") == (status, "", err)


def test_a_usage_error_is_bad_input(tapatlas):
    status, out, err = tapatlas("crawl", "--max-pages", "many", "--json")
    assert (status, json.loads(out)["error"]["code"]) == (2, "INPUT_ERROR")
    assert "--max-pages" in err
    assert "tapatlas crawl --help" in err


@pytest.mark.parametrize("arguments", [("--verbose", "convert", "dump"), ("convert", "dump", "--verbose")])
def test_verbose_shows_the_traceback(arguments, tapatlas, convert_raises):
    convert_raises(ValueError("odd"))
    status, _, err = tapatlas(*arguments)
    assert status == 3
    assert err.startswith("Traceback")


def test_a_chinese_argument_survives_a_c_locale():
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "ascii"}
    done = subprocess.run([sys.executable, "-m", "tapatlas", "抓取"], env=plain, capture_output=True)
    assert done.returncode == 2
    assert "No such command '抓取'" in done.stderr.decode()


@pytest.mark.skipif(os.name == "nt", reason="Windows reports a closed pipe in another way")
def test_a_closed_pipe_ends_in_silence():
    unread, pipe = os.pipe()
    os.close(unread)
    done = subprocess.run([sys.executable, "-m", "tapatlas", "--version"], stdout=pipe, stderr=subprocess.PIPE)
    os.close(pipe)
    assert (done.returncode, done.stderr) == (141, b"")
