"""A crawl that reads the app's own package: its language, its declared entries, and its activities."""

from dataclasses import replace

import pytest

import tapatlas
from device.virtual import Phone, VirtualDevice
from tests.apk.notes_app import thai_notes
from tests.apk.packages import NOTES, needs_extra
from tests.crawler.crawls import crawled

pytestmark = needs_extra
TAPPED = ["about", "help", "home", "menu", "settings"]


@pytest.mark.parametrize("source", ["the phone", "--apk"])
def test_an_app_in_a_language_without_a_vocabulary_is_mapped_whole(tmp_path, source):
    spec, options = (thai_notes(), {}) if source == "the phone" else (replace(thai_notes(), apk=()), {"apk": NOTES})
    run = crawled(Phone(spec), tmp_path, **options)
    assert run.screens == sorted([*TAPPED, "offer"])
    assert (run.phone.harm, run.stats.warnings) == ([], [])
    assert run.skipped("entry_skipped") == ["notes://account/logout"]


def test_without_its_package_the_crawl_goes_on_does_no_harm_and_says_why(tmp_path):
    run = crawled(Phone(replace(thai_notes(), apk=())), tmp_path)
    assert (run.phone.harm, run.stats.complete, run.stats.activities) == ([], False, None)
    assert "--apk" in run.stats.package_not_read
    assert "language" in run.stats.warnings[0]


def test_without_the_extra_nothing_is_copied_and_only_the_summary_says_so(tmp_path, monkeypatch, caplog):
    pulled = []
    monkeypatch.setattr("device.apk.reading.find_spec", lambda name: None)
    monkeypatch.setattr(VirtualDevice, "pull_package", lambda _, folder: pulled.append(folder))
    caplog.set_level("INFO")
    run = crawled(Phone(thai_notes()), tmp_path)
    assert pulled == []
    assert "`apk` extra" in run.stats.package_not_read
    assert "without the app's package" not in caplog.text


def test_a_broken_package_costs_the_crawl_nothing_else(tmp_path):
    (broken := tmp_path / "broken.apk").write_bytes(NOTES.read_bytes()[:300])
    run = crawled(Phone(replace(thai_notes(), apk=[broken])), tmp_path / "dump")
    assert (run.stats.terminated_by, run.phone.harm) == ("normal", [])
    assert run.stats.package_not_read


def test_coverage_counts_the_apps_own_activities_and_exported_ones_need_an_option(tmp_path):
    phone, diagnostics = Phone(thai_notes()), "com.example.notes.DiagnosticsActivity"
    assert diagnostics in crawled(phone, tmp_path).stats.activities.never_reached
    run = crawled(phone, tmp_path, start_activities=True)
    assert "diagnostics" in run.screens
    assert diagnostics in run.stats.activities.reached
    assert all(name.startswith("com.example.notes.") for name in run.stats.activities.never_reached)


def test_a_crash_on_a_declared_entry_is_kept_apart(tmp_path):
    spec = thai_notes()
    run = crawled(Phone(replace(spec, links=spec.links | {"https://notes.example.com/offer": "crash"})), tmp_path)
    assert run.stats.crashes == []
    assert [line.rpartition("on opening ")[2] for line in run.stats.entry_crashes] == [
        "https://notes.example.com/offer)"
    ]


def test_pages_that_no_tap_reaches_are_in_passing_scenarios(tmp_path, monkeypatch):
    crawled(Phone(thai_notes()), tmp_path / "dump", start_activities=True)
    tapatlas.generate(tmp_path / "dump", tmp_path / "suite")
    phone, shown = Phone(thai_notes()), set()

    class Watched(VirtualDevice):
        def hierarchy(self):
            shown.add(phone.screen)
            return super().hierarchy()

    monkeypatch.setattr("device.android.connect", lambda *_, **__: Watched(phone))
    suite = tapatlas.run_suite(tmp_path / "suite", output=tmp_path / "runs", map=tmp_path / "dump")
    assert {run.status for run in suite.runs} == {"ok"}
    assert shown >= {*TAPPED, "offer", "diagnostics"}
    assert phone.harm == []
