"""Generated scenarios, run by the executor on the virtual phone."""

import pytest
import yaml

from benchmarks.regressions import KINDS, seeded, with_other_data
from converter import load
from device.virtual import Button, Feed, Field, Icon, Phone, Row, Screen, Spec, Switch, Text
from tapatlas.generating import generate
from testgen.planning import Planner
from testgen.routes.walks import covering_walks
from tests.converter.dumps import step, three_pages, tree, write_page
from tests.crawler.crawls import crawled, phone_with
from tests.testgen.apps import INPUTS, awkward, first_crawl, next_shop, run, run_suite, shop, suite_of, without
from tests.viewtree.trees import button, label, window, xml


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    return dict(suite_of(shop, tmp_path_factory.mktemp("suite")))


def test_every_page_has_a_scenario_that_ends_on_it(suite):
    assert suite.keys() == {screen.name for screen in shop().screens} - {"consent"}
    assert {name: run(file, Phone(shop())) for name, file in suite.items()} == {name: name for name in suite}


def test_the_suite_runs_in_a_row_on_a_phone_that_remembers_its_tab_and_its_sign_in(suite):
    phone, names = Phone(shop()), ["orders", "product", "orders", "shop"]
    assert [run(suite[name], phone) for name in names] == names
    assert phone.harm == []


def test_on_the_next_release_what_is_gone_fails_and_what_moved_passes(suite):
    ends = {
        name: run(suite[name], Phone(next_shop()), strict=True) for name in ("terms", "reviews", "privacy", "product")
    }
    assert ends == {"terms": None, "reviews": None, "privacy": "privacy", "product": "product"}


def test_the_suite_passes_twice_on_one_phone_and_with_other_data(suite):
    folder, phone = suite["shop"].parent, Phone(shop())
    first, second = (run_suite(folder, phone) for _ in range(2))
    assert [(result.total, result.failures) for result in (first, second)] == [(len(suite), 0)] * 2
    assert [[r.scenario for r in result.runs if r.status == "skipped"] for result in (first, second)] == [
        [],
        ["Open Sign in"],
    ]
    assert run_suite(folder, Phone(with_other_data(shop()))).failures == 0


def test_a_look_alike_page_does_not_pass(suite):
    phone = Phone(shop())
    phone.reroute = lambda _, control: "privacy" if control == "Terms" else None
    assert run(suite["terms"], phone) is None


def test_a_failure_names_all_that_is_missing_scrolled_or_not(suite):
    (result,) = run_suite([suite["settings"]], Phone(without(shop(), "settings", "Option B", "Option O"))).runs
    assert [letter for letter in "ABCNO" if f"Option {letter}" in result.error.likely_cause] == ["B", "O"]


def test_a_reworded_control_fails_its_page_with_the_old_and_the_new_words(suite):
    (result,) = run_suite([suite["me"]], Phone(next_shop())).runs
    assert not result.passed
    assert [(cause.kind, cause.words, cause.instead) for cause in result.causes] == [
        ("reworded", "Help", "Help centre")
    ]


def desk():
    tabs = [Button("Desk", "=desk"), Button("Archive", "=archive")]
    body = [Row("Options", "options"), Row("Website", "browser"), Button("Details"), Button("Delete all", "harm:gone")]
    screens = [
        Screen("desk", "My desk", [Text("Welcome back"), *body], actions=[Icon("About", "about")], tabs=tabs),
        Screen("archive", "Old letters", [Feed("letter", "Invoice|Postcard|Reminder", "letter")], tabs=tabs),
        Screen("letter", "{}", [Text("Sent as {}"), Row("Sender", "sender")]),
        Screen("options", "Options", [Switch("Night light"), Field("Signature")]),
        Screen("about", "About", [Text("Made with care"), Button("Close", "back")], "dialog"),
        Screen("sender", "Sender", [Text("Someone you know")]),
    ]
    return Spec("org.example.desk", "views", screens)


@pytest.fixture(scope="module")
def desk_suite(tmp_path_factory):
    files = [file for _, file in suite_of(desk, tmp_path_factory.mktemp("desk"))]
    phone = Phone(desk())
    assert (run_suite(files, phone).failures, phone.harm) == (0, [])
    return files


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_regression_is_caught(desk_suite, kind):
    spec, (fits, change) = desk(), KINDS[kind]
    screen, item = next((screen, item) for screen in spec.screens for item in screen.items() if fits(screen, item))
    assert run_suite(desk_suite, Phone(seeded(spec, screen.name, item, change))).failures


def test_steps_take_any_item_share_the_sign_in_and_dismiss_the_launch_dialog(suite):
    product, orders = (yaml.safe_load(suite[name].read_text("utf-8")) for name in ("product", "orders"))
    assert product["config"]["stopOnError"]
    assert product["steps"][1] == {"command": "tap", "optional": True, "args": {"target": {"innerText": "Agree"}}}
    assert "anyItem" in product["steps"][-1]["args"]["target"]
    assert product["assertions"][-1]["texts"] == [{"contains": "All about"}]
    files = list(suite["orders"].parent.iterdir())
    (sign_in,) = (file for file in files if "{{Password}}" in file.read_text("utf-8"))
    assert orders["config"]["setup"] == sign_in.name
    assert yaml.safe_load(sign_in.read_text("utf-8"))["config"]["secrets"] == ["Password"]
    assert not any(INPUTS["Password"] in file.read_text("utf-8") for file in files)


def test_a_few_walks_take_every_flow_and_pass(tmp_path):
    app_map = load(first_crawl(shop).dump)
    walks = list(covering_walks(app_map, app_map.flows, app_map.routes.path_to, app_map.routes))
    assert {flow for walk in walks for flow in walk} == set(app_map.flows)
    assert len(walks) < len(app_map.flows) * 0.7
    files = suite_of(shop, tmp_path, cover="flows")
    assert [run(file, Phone(shop())) for _, file in files] == [name for name, _ in files]


def test_awkward_copy_stays_text_for_the_executor(tmp_path):
    files = suite_of(awkward, tmp_path)
    assert len(files) == len(awkward().screens)
    assert [run(file, Phone(awkward())) for _, file in files] == [name for name, _ in files]


def test_a_numbered_title_is_kept_where_the_number_tells_pages_apart(tmp_path):
    write_page(tmp_path, 1, tree("Rooms", "First", "Second"), [])
    for place, name in enumerate(("First", "Second")):
        write_page(tmp_path, place + 2, tree(f"Room {place + 1}", "Lights"), [step(name, place)])
    plans = Planner(load(tmp_path)).suite("pages").plans
    assert [part.words for plan in plans for part in plan.arrival.present] == ["Rooms", "Room 1", "Room 2"]


def test_another_tools_harmful_tap_is_not_repeated(tmp_path):
    write_page(three_pages(tmp_path / "dump"), 4, tree("Gone", "Undo"), [step("Settings", 1), step("Delete all", 1)])
    done = generate(tmp_path / "dump", tmp_path / "suite")
    assert [file.name for file in done.scenarios] == ["p0001_shouye.yaml", "p0002_jiuye.yaml", "p0003_settings.yaml"]
    assert "“Delete all” may do harm" in done.review_notes.read_text("utf-8")


def test_what_a_bolder_crawl_tapped_is_written_only_when_allowed(tmp_path):
    home = Screen("home", "Home", [Row("Delete all", "gone"), Row("Help", "help")])
    phone = phone_with(home, Screen("gone", "Emptied"), Screen("help", "Help"))
    dump = crawled(phone, tmp_path / "dump", may="destroy").dump
    counts = [len(generate(dump, tmp_path / may, may=may).scenarios) for may in ("open", "destroy")]
    assert counts == [2, 3]
    assert len(generate(dump, tmp_path / "allowed", allow=["Delete all"]).scenarios) == 3
    named = crawled(phone, tmp_path / "named", allow=["Delete all"]).dump
    assert len(generate(named, tmp_path / "as crawled").scenarios) == 3


def test_a_dialog_that_another_tool_took_for_the_start_page_is_dismissed(tmp_path):
    consent = xml(window(label("Privacy policy", 820), button("Agree", 1300), box=(60, 800, 1020, 1600)))
    write_page(tmp_path / "dump", 1, consent, [])
    write_page(tmp_path / "dump", 2, tree("Home", "Help"), [{"element": "Agree", "center": [250, 1360]}])
    (file,) = generate(tmp_path / "dump", tmp_path / "suite").scenarios
    steps = yaml.safe_load(file.read_text("utf-8"))["steps"]
    assert (file.name, [s.get("optional", False) for s in steps]) == ("p0002_home.yaml", [False, True])
