"""`--may create`: what the crawl makes and removes, and what the journeys catch."""

import json
from pathlib import Path

import pytest

import tapatlas
from device.virtual import Phone, VirtualDevice
from tests.crawler.crawls import crawled
from tests.executor.play import step, tap, write
from tests.journeys.apps import NOTES, crawl_with_records, notebook


class Killed(BaseException):
    """Ends a run as `kill -9` would: no handler for exceptions sees it, and the phone takes no further input."""


def notes(phone):
    return list(phone.app.saved.records["note"])


@pytest.fixture
def suite(tmp_path):
    tapatlas.generate(crawl_with_records().dump, tmp_path / "suite")
    return "suite"


def test_the_crawl_makes_edits_and_deletes_its_own_record_and_invites_nobody():
    crawl = crawl_with_records()
    assert crawl.stats.records[0] == "New note: created, edited, deleted"
    assert crawl.phone.app.saved.records["note"] == {title: {} for title in NOTES}
    assert crawl.phone.harm == []


def test_without_the_permission_nothing_is_made_and_the_forms_are_counted(command):
    phone = Phone(notebook())
    status, out = command(phone, "crawl", "-p", phone.app.package)
    assert (status, "Save" in [control for _, control in phone.taps]) == (0, False)
    assert "--may create" in out and "1 form" in out


def test_journeys_are_skipped_without_the_permission_and_pass_with_it(command, suite):
    phone = Phone(notebook())
    _, result = command(phone, "run", suite, "--tag", "journey", "--json")
    assert {(run["status"], "--may create" in run["skip_reason"]) for run in result["runs"]} == {("skipped", True)}
    assert phone.taps == []
    for _ in range(3):
        status, result = command(phone, "run", suite, "--tag", "journey", "--may", "create", "--strict", "--json")
        assert (status, result["skipped"], notes(phone)) == (0, 0, NOTES)


@pytest.mark.parametrize("fault", ["stores", "edits", "deletes"])
def test_a_journey_catches_an_app_that_only_says_saved(command, suite, fault):
    phone = Phone(notebook(**{fault: False}))
    status, result = command(phone, "run", suite, "--tag", "journey", "--may", "create", "--update", "--json")
    assert (status, {cause["kind"] for cause in result["causes"]}) == (1, {"not_stored"})
    assert notes(phone)[:3] == NOTES
    assert (len(notes(phone)) > 3) == (fault == "deletes")


def killed_after(phone, taps, monkeypatch):
    original = VirtualDevice.tap

    def tap_until_killed(device, *arguments):
        if len(phone.taps) >= taps:
            raise Killed
        return original(device, *arguments)

    monkeypatch.setattr(VirtualDevice, "tap", tap_until_killed)


@pytest.mark.parametrize("taps", range(5, 16, 2))
def test_the_next_run_removes_what_a_killed_one_left(command, suite, monkeypatch, taps):
    phone = Phone(notebook())
    with monkeypatch.context() as patch, pytest.raises(Killed):
        killed_after(phone, taps, patch)
        command(phone, "run", next(Path(suite).glob("*_journey.yaml")), "--may", "create")
    assert len(notes(phone)) == 4
    assert command(phone, "run", next(Path(suite).glob("*_about.yaml")), "--may", "create")[0] == 0
    assert notes(phone) == NOTES


def test_the_next_crawl_removes_what_a_killed_one_left(tmp_path, monkeypatch):
    saves = [place for place, (_, control) in enumerate(crawl_with_records().phone.taps) if control == "Save"]
    for taps in (saves[-2] + 1, saves[-1] + 1, saves[-1] + 3):
        phone = Phone(notebook())
        with monkeypatch.context() as patch, pytest.raises(Killed):
            killed_after(phone, taps, patch)
            crawled(phone, tmp_path / str(taps), create=True)
        assert len(notes(phone)) == 4
        crawled(phone, tmp_path / str(taps), create=True)
        assert notes(phone) == NOTES


def test_a_clean_up_goes_on_after_a_record_that_was_never_made(command):
    to_list = [step("launch"), tap("text=Notes")]
    make = [*to_list, tap("Add note"), step("fill", field="Title", value="{{unique}}"), tap("text=Save")]

    def removal(words):
        return [*to_list, step("find", text=words, open=True) | {"optional": True}, *[tap("text=Delete")] * 2]

    scenario = {"meta": {"name": "Two"}, "config": {"creates": "note"}, "steps": make}
    Path("two.json").write_text(json.dumps(scenario | {"cleanUp": [*removal("x{{unique}}"), *removal("{{unique}}")]}))
    phone = Phone(notebook())
    assert (command(phone, "run", "two.json", "-p", phone.app.package, "--may", "create")[0], notes(phone)) == (
        0,
        NOTES,
    )


def test_a_journey_deletes_no_record_but_its_own(command):
    steps = [tap("text=Notes"), step("find", text=NOTES[0], open=True), tap("text=Delete"), tap("text=Delete")]
    phone, file = Phone(notebook()), write(Path("other.json"), steps, creates="note")
    status, out = command(phone, "run", file, "-p", phone.app.package, "--may", "create")
    assert (status, notes(phone), "not the record that the run made" in out) == (1, NOTES, True)
