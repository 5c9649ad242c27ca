"""Each value that has a copy button is pasted where its label says, and must do there what the label says."""

import json
import shlex
from collections import defaultdict

import pytest
import yaml

from converter import load
from device.virtual import INSTANT, Phone, VirtualDevice
from schemas.result import STAGES
from schemas.selector import Selector
from tapatlas import crawling
from tapatlas.cli.main import main
from tapatlas.report import write_run_report
from tapatlas.report.targets import pasteable
from tests.apk.notes_app import thai_notes
from tests.apk.packages import NOTES
from tests.report.hostile_app import AWKWARD, MARKUP, NOTICES, PACKAGE, hostile_app, hostile_device, write_scenario

expect = pytest.importorskip("playwright.sync_api", reason="needs the web extra").expect


def copied(tab, within):
    """Press each copy button, and return what the clipboard then holds, by its use."""
    values = defaultdict(list)
    for box in tab.locator(f"{within} .copyable").all():
        box.locator("button").click()
        expect(box.locator("button")).to_have_text("Copied")
        values[box.get_attribute("data-use")].append(tab.evaluate("navigator.clipboard.readText()"))
    assert set(values) <= {"target", "option", "stack", "command"}
    return values


def pasted_scenario(folder, targets):
    """Return a YAML scenario, as a person would paste it together, that taps each target."""
    steps = "".join(f"  - command: tap\n    args:\n      target: {target}\n" for target in targets)
    file = folder / "pasted.yaml"
    file.write_text(f"meta: {{name: Pasted, package: {PACKAGE}}}\nsteps:\n{steps}", "utf-8")
    return file


def command(*words):
    with pytest.raises(SystemExit) as ended:
        main(list(map(str, words)))
    return ended.value.code


def test_each_target_of_the_map_taps_its_control(visit, report, first_dump, run_on, tmp_path, capsys):
    app_map, tab, targets = load(first_dump), visit(report), {}
    for page in app_map.pages.values():
        for element in page.elements:
            tab.evaluate("address => location.hash = address", f"{page.id}/{element.id}")
            expect(tab.locator("#page")).to_have_attribute("data-page", page.id)
            expect(tab.locator("#control code")).to_contain_text(element.id)
            [targets[element]] = copied(tab, "#control")["target"]
    assert {MARKUP, AWKWARD, ""} < {element.label for element in targets}
    for page in app_map.pages.values():
        way = [targets[flow.element] for flow in app_map.path_to(page.id)]
        for element in page.elements:
            scenario = pasted_scenario(tmp_path, [*way, targets[element]])
            [run] = run_on(hostile_device(), scenario, screenshots=False).runs
            hit = run.steps[-1].hit
            assert hit.words == element.label, targets[element]
            assert [STAGES[heal.stage] for heal in run.heals] == ["scroll"] * bool(element.scroll_index)
            assert hit.box == element.box or element.scroll_index
            if element.label != AWKWARD:  # only a scenario has variables, and so a way to escape their braces
                capsys.readouterr()
                assert command("locate", first_dump / element.view, targets[element], "--strict", "--json") == 0
                assert json.loads(capsys.readouterr().out)["matches"][0]["box"] == list(element.box)


def test_each_option_of_the_map_has_the_crawl_try_that_control_and_no_other(
    visit, report, first_dump, tmp_path, monkeypatch
):
    skipped = [omission for omission in load(first_dump).omissions if omission.type.endswith(("_skipped", "_required"))]
    tab, options = visit(report), {}
    for omission in skipped:
        tab.evaluate("address => location.hash = address", f"{omission.page}/{omission.element.id}")
        expect(tab.locator("#control code")).to_contain_text(omission.element.id)
        [options[omission]] = copied(tab, "#control")["option"]
    tab.click("#show-findings")
    listed = copied(tab, "#findings details")
    assert sorted(listed["option"]) == sorted(options.values())
    assert listed["stack"] == [crash.stack for crash in load(first_dump).crashes]
    assert [omission.label for omission in skipped].count("Delete") == 2

    def left_out(dump):
        app_map = load(dump)
        return {(o.type, o.label, o.element.box) for o in app_map.omissions if o.remedy}

    monkeypatch.setattr(crawling, "serials", lambda *_: [None])
    monkeypatch.setattr(crawling, "open_device", lambda *_: hostile_device())
    stats = load(first_dump).stats
    assert stats.would_open
    for suggestion, option in zip(stats.would_open, copied(tab, "#coverage")["option"], strict=True):
        assert (
            command("crawl", "--package", PACKAGE, "--output", tmp_path / "more", "--fresh", *shlex.split(option)) == 0
        )
        assert len(left_out(first_dump) - left_out(tmp_path / "more")) >= suggestion.controls, option
    for number, (omission, option) in enumerate(options.items()):
        dump = tmp_path / str(number)
        assert command("crawl", "--package", PACKAGE, "--output", dump, *shlex.split(option)) == 0
        assert left_out(first_dump) - left_out(dump) == {(omission.type, omission.label, omission.element.box)}, option


@pytest.mark.parametrize("kind", ["avoided", "entry_skipped"])
def test_an_option_added_to_the_same_command_closes_its_finding(visit, tmp_path, monkeypatch, kind):
    if kind == "avoided":
        app, words = hostile_app(), ["--avoid", "Archive"]
    else:
        pytest.importorskip("androguard", reason="needs the apk extra")
        app, words = thai_notes(), ["--apk", NOTES]
    phone = Phone(app, timing=INSTANT)
    monkeypatch.setattr(crawling, "serials", lambda *_: [None])
    monkeypatch.setattr(crawling, "open_device", lambda *_: VirtualDevice(phone))
    words = ["crawl", "--package", app.package, "--output", tmp_path / "dump", *words]
    assert command(*words) == 0
    tab = visit(tmp_path / "dump" / "report.html")
    tab.click("#show-findings")
    [option] = copied(tab, f"[data-kind={kind}]")["option"]
    before = len(load(tmp_path / "dump").pages), len(phone.harm)
    assert command(*words, *shlex.split(option)) == 0
    after = len(load(tmp_path / "dump").pages), len(phone.harm)
    assert after == ((before[0] + 1, 0) if kind == "avoided" else (before[0], 1))  # the link signs out


def test_each_target_of_a_run_taps_its_control_with_no_heal(visit, run_on, tmp_path):
    files = [
        write_scenario(tmp_path, "Healed", "text=我的", NOTICES),
        write_scenario(tmp_path, "Broken", "text=我的", {"innerText": "Hi name it's gone HOME", "role": "switch"}),
    ]
    suite = run_on(hostile_device(2), files, screenshots=False)
    tab = visit(write_run_report(suite))
    for near in tab.locator(".near summary").all():
        near.click()
    meant = [*(near.words for near in suite.runs[1].steps[-1].evidence.candidates[:3]), "消息通知设置"]
    assert AWKWARD in meant
    for target, words in zip(copied(tab, "main")["target"], meant, strict=True):
        [run] = run_on(hostile_device(2), pasted_scenario(tmp_path, ["text=我的", target]), screenshots=False).runs
        assert (run.steps[-1].hit.words, run.heals) == (words, [])


def test_a_target_reads_the_same_as_yaml_and_as_json():
    selector = Selector(innerText="a\x85b\u2028c\x7f\ufffe\n\t: #🙂")
    assert yaml.safe_load(pasteable(selector)) == json.loads(pasteable(selector)) == {"innerText": selector.innerText}
