"""`tapatlas crawl` as its user sees it, on the in-process virtual phone."""

import io
import json
import signal
import sys
import threading

import pytest

from crawler.planning.scheduler import Progress
from device.virtual import INSTANT, Button, Choice, Phone, Row, Screen, Spec, Text, serve
from schemas.errors import DeviceError
from tapatlas.cli.progress import ProgressDisplay

PACKAGE = "org.example.notes"


def notes(*more, kind="page"):
    rows = [Row("Theme", "theme"), Row("关于", "about"), Button("Log out", "harm:signed out"), *more]
    screens = [
        Screen("home", "Notes", rows),
        Screen("theme", "Theme", [Choice("theme", "Light|Dark|Sepia")]),
        Screen("about", "关于", [Text("Version one")], kind),
    ]
    return Phone(Spec(PACKAGE, "views", screens), timing=INSTANT)


def interrupt_on(phone, label, *signals):
    plain_tap = phone.tap

    def tap(*arguments):
        plain_tap(*arguments)
        for number in signals if label in phone.taps[-1][1] else ():
            signal.raise_signal(number)

    phone.tap = tap


def test_the_summary_says_what_was_left_what_broke_and_what_is_next(crawl, tmp_path):
    status, out, err = crawl(notes(Row("Details", "crash")), "--avoid", "text=Nowhere", "--input", "City=Oslo")
    assert status == 0
    first, second = out.splitlines()[:2]
    assert first.startswith("The --input 'City' was never typed")
    assert second == "The map is partial. 1 control that could lead to more pages went untried."
    for part in ("1  Skipped as destructive", "(after launch → Details)", "text=Nowhere", "--allow 'text=Log out"):
        assert part in out
    assert out.endswith("Next: tapatlas convert dump\n")
    assert (tmp_path / "dump" / "report.html").is_file()
    assert "1 page, " in err
    assert "\x1b" not in err


def test_a_bare_page_keeps_the_word_complete_out(crawl):
    status, out, _ = crawl(notes(kind="canvas"))
    assert status == 0
    assert "complete" not in out.lower()
    assert "Pages with a bare tree" in out


def test_a_budget_is_named_and_still_leaves_a_report(crawl, tmp_path):
    status, out, _ = crawl(notes(), "--max-pages", "2")
    assert status == 0
    assert out.startswith("Stopped at --max-pages")
    assert (tmp_path / "dump" / "report.html").is_file()


def test_a_lost_phone_still_leaves_a_report_of_what_was_seen(crawl, tmp_path):
    phone = notes()
    plain_tap = phone.tap

    def tap(*arguments):
        if phone.taps:
            raise DeviceError("The phone is gone.", "Plug it in.")
        plain_tap(*arguments)

    phone.tap = tap
    status, _, err = crawl(phone)
    assert status == 3
    assert "The phone is gone." in err
    assert "Theme" in (tmp_path / "dump" / "report.html").read_text("utf-8")


def test_someone_elses_report_is_kept_and_not_offered(crawl, tmp_path):
    crawl(notes(), "--max-pages", "2")
    (tmp_path / "dump" / "report.html").write_text("mine")
    status, out, err = crawl(notes())
    assert (status, (tmp_path / "dump" / "report.html").read_text()) == (0, "mine")
    assert "its report was not written" in err
    assert "report.html" not in out


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_puts_the_choice_back_and_closes_the_dump(number, crawl, tmp_path):
    phone = notes()
    interrupt_on(phone, "Dark", number)
    status, out, _ = crawl(phone, "--json")
    assert (status, json.loads(out)["terminated_by"]) == (130, "interrupted")
    chosen = [control for screen, control in phone.taps if screen == "theme"]
    assert chosen[-2:] == ["Dark", "Light"]
    assert (tmp_path / "dump" / "report.html").is_file()


def test_a_second_interrupt_stops_at_once_and_the_crawl_resumes(crawl):
    phone = notes()
    interrupt_on(phone, "关于", signal.SIGINT, signal.SIGINT)
    status, out, err = crawl(phone)
    assert (status, out) == (130, "")
    assert err.endswith("Interrupted.\n")
    assert json.loads(crawl(notes(), "--json")[1])["pages_committed"] == 3


class InterruptedInput(io.StringIO):
    def readline(self):
        return super().readline() or signal.raise_signal(signal.SIGINT) or "never read\n"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [(io.StringIO("首页\n\nq\n\n"), 0), (io.StringIO("首页\n\n"), 0), (InterruptedInput("首页\n\n"), 130)],
)
def test_manual_captures_until_q_the_end_or_ctrl_c(typed, expected, crawl, monkeypatch, tmp_path):
    phone = notes()
    phone.launch()
    monkeypatch.setattr(sys, "stdin", typed)
    assert crawl(phone, "--manual")[0] == expected
    metas = [json.loads(meta.read_bytes()) for meta in sorted(tmp_path.glob("dump/manual_*/meta.json"))]
    assert [meta.get("description") or "" for meta in metas] == ["首页", ""]


def test_without_a_package_it_names_the_app_in_front(crawl, tmp_path):
    phone = notes()
    with serve(phone):
        assert "none is open on the phone" in crawl(None)[2]
        phone.launch()
        status, _, err = crawl(None)
    assert status == 2
    assert err.endswith(f"tapatlas crawl --package {PACKAGE}\n")
    assert not list(tmp_path.iterdir())


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_terminal_gets_a_live_line_that_reads_no_markup(monkeypatch):
    monkeypatch.delenv("CI", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    with ProgressDisplay(threading.Event()) as display:
        display.update(Progress(3, 7, 65, "[red]设置\x1b[2J"))
    assert r"3 pages, 7 controls left, 1 min 05 s: [red]设置\x1b[2J" in screen.getvalue()
    assert "\x1b[?25h" in screen.getvalue()  # the cursor is given back
