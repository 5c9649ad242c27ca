"""`run`, `benchmark`, `validate` and `locate` at the command line, and the Python calls behind them."""

import json
import math
import threading
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from device.virtual import Button, Drop, Field, Row, Screen, Text, virtual_device
from executor.runner import run_job
from executor.search import ocr
from executor.steps.permission import Permission
from navigation.session import DeviceSession
from schemas.errors import InputError, TapatlasError
from tapatlas import crawling, running
from tapatlas.cli.main import main
from tests.executor.play import check, step, tap, tapped, type_in, write
from viewtree.safety.guard import Guard

ABOUT = ([tap("text=About")], [check("visible", "text=Made by us")])


def shop():
    needs = {"Pass phrase": "open sesame"}
    return virtual_device(
        Screen("home", "Shop", [Row("About", "about"), Row("Orders", "login:orders")]),
        Screen("about", "About", [Text("Made by us")]),
        Screen("sign in", "Sign in", [Field("Pass phrase", secret=True), Button("Continue", "back", needs)]),
        Screen("orders", "Orders", [Text("None yet, open sesame")]),
        sign_in="sign in",
    )


@pytest.fixture
def phones(tmp_path, monkeypatch):
    """By serial; None is the only phone."""
    devices = {serial: shop() for serial in (None, "one", "two")}
    monkeypatch.setattr(running, "open_device", lambda app, serial: devices[serial])
    monkeypatch.setattr(ocr, "installed", lambda: False)
    monkeypatch.chdir(tmp_path)
    return devices


@pytest.fixture
def tapatlas(phones, capsys):
    def command(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        return ended.value.code, json.loads(printed.out) if "--json" in arguments else printed.out, printed.err

    return command


def test_run_prints_its_result_and_leaves_its_files(tapatlas, phones):
    status, result, _ = tapatlas("run", write(Path("about.json"), *ABOUT), "--json", "--output", "out")
    assert (status, result["status"], result["error"], phones[None].phone.screen) == (0, "ok", None, "about")
    folder = Path("out", result["run_id"])
    assert json.loads((folder / "result.json").read_text("utf-8")) == result
    assert all((folder / name).is_file() for name in ("suite.xml", "report.html", result["steps"][0]["screenshot"]))


def test_run_shows_a_heal_and_strict_fails_it(tapatlas):
    file = write(Path("about.json"), [tap({"innerText": "ABOUT"})], waitMs=100)
    status, printed, _ = tapatlas("run", file, "--enable-selector-cache")
    assert status == 0 and 'write instead: {"innerText": "About"' in printed
    assert Path(".tapatlas/selector-cache.json").is_file()
    status, printed, _ = tapatlas("run", file, "--strict", "--enable-selector-cache")
    assert status == 1 and "ACTION_ERROR" in printed and "nearest: “About”" in printed


def test_one_invalid_file_stops_a_suite_before_the_first_tap(tapatlas, phones):
    write(Path("a.json"), *ABOUT)
    write(Path("b.json"), [step("tapp")])
    status, result, said = tapatlas("run", ".", "--json")
    assert (status, result["error"]["code"], phones[None].phone.launches) == (2, "INPUT_ERROR", 0)
    assert "b.json:1" in said and "Did you mean 'tap'?" in said


def test_a_scenario_must_name_its_app(tapatlas):
    Path("a.yaml").write_text("meta: {name: x}\nsteps: [{command: launch}]")
    status, _, said = tapatlas("run", "a.yaml")
    assert status == 2 and "--package" in said
    assert tapatlas("run", "a.yaml", "--app-id", "org.example.app")[0] == 0


def test_a_lost_phone_is_status_3(tapatlas, phones):
    phones[None].phone.faults.drops.append(Drop("tap", offline=math.inf))
    status, result, _ = tapatlas("run", write(Path("about.json"), *ABOUT), "--json")
    assert (status, result["error"]["code"]) == (3, "TARGET_ERROR")


@pytest.mark.parametrize("drops_out", [False, True])
def test_a_folder_is_shared_over_devices(tapatlas, phones, monkeypatch, drops_out):
    both_have_work = threading.Barrier(2, timeout=20)
    opened = set()

    def open_device(app, serial):
        if serial not in opened:
            opened.add(serial)
            both_have_work.wait()
        return phones[serial]

    monkeypatch.setattr(running, "open_device", open_device)
    phones["two"].phone.faults.drops += [Drop("tap", offline=math.inf)] * drops_out
    Path("suite").mkdir()
    for name in "abc":
        write(Path("suite", f"{name}.json"), *ABOUT)
    write(Path("suite/d.json"), ABOUT[0], [check("visible", "text=Imprint")], waitMs=0)
    status, suite, _ = tapatlas("run", "suite", "--device", "one", "--device", "two", "--json")
    assert (status, [(run["scenario"], run["status"]) for run in suite["runs"]]) == (
        1,
        [("a", "ok"), ("b", "ok"), ("c", "ok"), ("d", "fail")],
    )
    assert tapped(phones["one"]) and bool(tapped(phones["two"])) != drops_out
    totals = ElementTree.parse(Path(suite["folder"], "suite.xml")).find("testsuite")
    assert (totals.get("tests"), totals.get("failures")) == ("4", "1")


def test_ctrl_c_leaves_a_report_of_what_had_finished(tapatlas, phones):
    def interrupt(screen, control):
        if phones[None].phone.launches == 3:
            raise KeyboardInterrupt

    phones[None].phone.reroute = interrupt
    Path("suite").mkdir()
    for name in "abcd":
        write(Path("suite", f"{name}.json"), *ABOUT)
    status, _, said = tapatlas("run", "suite")
    (junit,) = Path("artifacts").rglob("*.xml")
    totals, suite = ElementTree.parse(junit).find("testsuite"), json.loads(junit.with_suffix(".json").read_text())
    assert (status, totals.get("tests"), totals.get("errors")) == (130, "3", "1") and "2 of 4 finished" in said
    assert (suite["status"], suite["interrupted"]) == ("fail", True) and junit.with_name("report.html").is_file()


def test_a_vocabulary_file_reaches_the_guard_of_a_run(tapatlas, phones):
    Path("words.toml").write_text('harm = ["about"]')
    file = write(Path("about.json"), [tap("text=Nothing"), tap("text=About")], waitMs=0)
    statuses = [
        tapatlas("run", file, "--json", *flags)[1]["steps"][1]["status"]
        for flags in ([], ["--vocabulary", "words.toml"])
    ]
    assert statuses == ["ok", "skipped"]


def test_a_scenario_can_be_skipped_always_or_unless_it_may_destroy(tapatlas, phones):
    write(Path("a.json"), [type_in("text=Name", "{{unset}}")], skip="No page was found for it")
    write(Path("b.json"), *ABOUT, commits="an order")
    status, printed, _ = tapatlas("run", "a.json", "b.json")
    assert (
        (status, phones[None].phone.launches) == (1, 0)
        and "nothing was tested" in printed
        and "--may destroy" in printed
    )
    runs = tapatlas("run", "a.json", "b.json", "--may", "destroy", "--json")[1]["runs"]
    assert [run["status"] for run in runs] == ["skipped", "ok"]


def test_a_job_can_refuse_what_commits(phones):
    device = virtual_device(Screen("home", "Home", [Button("Delete all", "harm:deleted")]))
    steps = [tap("text=Delete all", optional=True), step("navigate", to="shop://account/delete")]
    (job,) = running.jobs_for([running.load(write(Path("a.json"), steps, stopOnError=False))], running.RunOptions())
    result = run_job(replace(job, permission=Permission(Guard(), "open")), DeviceSession(device))
    assert ["guard refuses" in s.error.likely_cause for s in result.steps] == [True, True] and not device.phone.harm


def test_may_destroy_lets_a_scenario_delete_and_never_pay(tapatlas, phones):
    phones[None] = device = virtual_device(
        Screen("home", "Home", [Button("Delete all", "harm:deleted"), Button("Pay now", "harm:paid")])
    )
    write(Path("delete.json"), [tap("text=Delete all", expect="noCrash")], commits="it deletes")
    write(Path("pay.json"), [tap("text=Pay now", expect="noCrash")], commits="it pays")
    runs = tapatlas("run", "delete.json", "pay.json", "--may", "destroy", "--json")[1]["runs"]
    assert ([run["status"] for run in runs], device.phone.harm) == (["ok", "skipped"], ["deleted"])
    assert "--allow" in runs[1]["skip_reason"]
    tapatlas("run", "pay.json", "--may", "destroy", "--allow", "text=Pay now")
    assert device.phone.harm == ["deleted", "paid"]


def test_a_steady_app_scores_100_from_fresh_launches(tapatlas, phones):
    status, printed, _ = tapatlas("benchmark", write(Path("about.json"), *ABOUT), "--runs", 3)
    assert (status, phones[None].phone.launches) == (0, 3)
    assert "determinism 100.00" in printed


def test_a_flaky_app_scores_80_and_fails_the_gate(tapatlas, phones):
    phone = phones[None].phone
    phone.reroute = lambda screen, control: "" if phone.launches == 4 else None
    file = write(Path("about.json"), [*ABOUT[0], tap("Navigate up")], waitMs=100)
    status, result, said = tapatlas("benchmark", file, "--runs", 5, "--threshold", 80, "--json")
    assert (status, result["determinismScore"], result["pass"], result["failures"]) == (1, 80, False, 1)
    assert (result["firstDifference"]["id"], result["firstDifference"]["run_id"]) == ("s1", result["runIds"][3])
    assert "determinism 80.00" in said and "first differ at step s1" in said


def test_validate_tells_scenarios_from_maps_and_lists_every_fault(tapatlas):
    write(Path("good.json"), *ABOUT)
    Path("bad.yaml").write_text("meta: {nam: x}\nsteps:\n- command: wiat\n")
    Path("map.json").write_text('{"pages": 1}')
    assert tapatlas("validate", "good.json")[:2] == (0, "good.json: a valid scenario\n")
    status, result, _ = tapatlas("validate", "bad.yaml", "map.json", "--json")
    bad, broken_map = result["files"]
    assert (status, [fault["line"] for fault in bad["findings"]]) == (1, [1, 1, 3])
    assert (broken_map["kind"], broken_map["valid"]) == ("map", False)
    assert tapatlas("validate", "absent.yaml")[0] == 2


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("text=Ord", (0, "found", 1, ["Orders"])),
        ('{"innerText": "My orders"}', (0, "found", 2, ["Orders"])),
        ('{"role": "button"}', (1, "ambiguous", 1, ["About", "Orders"])),
        ("id=cart", (1, "missing", None, [])),
    ],
)
def test_locate(tapatlas, target, expected):
    Path("view.xml").write_text(DeviceSession(shop()).launch().xml, "utf-16")
    status, found, _ = tapatlas("locate", "view.xml", target, "--json")
    assert (status, found["status"], found["stage"], [m["selector"]["innerText"] for m in found["matches"]]) == expected
    assert tapatlas("locate", "view.xml", target)[0] == status


def test_locate_names_the_fault_in_a_selector(tapatlas):
    status, _, said = tapatlas("locate", "view.xml", '{"inerText": "x"}')
    assert status == 2 and "Did you mean 'innerText'?" in said


class TestSetup:
    steps = (tap("text=Orders"), type_in({"placeholder": "Pass phrase"}, "{{phrase}}"), tap("text=Continue"))

    def test_signs_a_crawl_in_and_keeps_its_secret_out_of_the_dump(self, phones, monkeypatch):
        monkeypatch.setattr(crawling, "open_device", lambda *_: phones[None])
        setup = write(Path("setup.json"), self.steps)
        crawling.crawl("org.example.app", "dump", setup=setup, inputs={"phrase": "open sesame"})
        saved = b"".join(file.read_bytes() for file in Path("dump").rglob("*.*"))
        assert b"None yet" in saved and b"sesame" not in saved

    def test_is_checked_at_once_and_raises_when_it_fails(self, phones):
        with pytest.raises(InputError, match="has no value"):
            running.setup_script(write(Path("setup.json"), self.steps), {})
        set_up = running.setup_script(write(Path("setup.json"), [tap("text=Log in")], waitMs=0), {})
        with pytest.raises(TapatlasError, match="set-up scenario"):
            set_up(DeviceSession(phones[None]))
        assert not Path("artifacts").exists()


def test_the_python_calls_return_results(phones):
    file = write(Path("about.json"), *ABOUT)
    assert running.run(file, screenshots=False).passed
    assert running.benchmark(file, runs=2).determinismScore == 100
