"""Generated scenarios, run by the executor on the virtual phone."""

import pytest
import yaml

from converter import load
from device.virtual import Phone, VirtualDevice
from executor import loading
from executor.assertions import exact_matches
from executor.context import Aids
from executor.runner import prepare, run_job
from navigation.session import DeviceSession
from tapatlas.generating import generate
from testgen.planning import Planner
from testgen.steady import ItemWords, steady_part
from testgen.walks import covering_walks
from tests.converter.dumps import step, three_pages, tree, write_page
from tests.testgen.apps import INPUTS, awkward, first_crawl, next_shop, shop
from tests.viewtree.trees import button, label, window, xml


def suite_of(build, folder, **options):
    """Each file, by the true name of the screen that it should end on."""
    crawl = first_crawl(build)
    app_map = load(crawl.dump)
    files = generate(crawl.dump, folder, **options).scenarios
    return [(crawl.screen(app_map.pages[file.name[:5]].folder), file) for file in files]


def run(file, phone, strict=False):
    """The screen that it ended on, or None if it failed. There is no map to route by."""
    result = run_job(prepare(loading.load(file), INPUTS, {}, Aids(strict=strict)), DeviceSession(VirtualDevice(phone)))
    return phone.screen if result.passed else None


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


def test_no_scenarios_checks_hold_on_another_page(suite):
    app_map = load(first_crawl(shop).dump)
    screens = [(page.id, app_map.screen(view.path)) for page in app_map.pages.values() for view in page.views]
    for file in suite.values():
        checks = loading.load(file).scenario.assertions
        passing = {
            page
            for page, screen in screens
            if all(bool(exact_matches(check.target, screen)) == (check.type == "visible") for check in checks)
        }
        assert passing == {file.name[:5]}


def test_steps_take_any_item_use_variables_and_dismiss_the_launch_dialog(suite):
    product, orders = (yaml.safe_load(suite[name].read_text("utf-8")) for name in ("product", "orders"))
    assert product["config"]["stopOnError"]
    assert product["steps"][1] == {"command": "tap", "optional": True, "args": {"target": {"innerText": "Agree"}}}
    assert "anyItem" in product["steps"][-1]["args"]["target"]
    assert product["assertions"] == [{"type": "visible", "target": "text=All about"}]
    assert [s["args"]["value"] for s in orders["steps"] if s["command"] == "act"] == ["{{Name}}", "{{Password}}"]
    assert orders["config"]["secrets"] == ["Password"]
    assert not any(INPUTS["Password"] in file.read_text("utf-8") for file in suite["orders"].parent.iterdir())


def test_a_few_walks_take_every_flow_and_pass(tmp_path):
    app_map = load(first_crawl(shop).dump)
    walks = list(covering_walks(app_map, app_map.flows, app_map.routes))
    assert {flow for walk in walks for flow in walk} == set(app_map.flows)
    assert len(walks) < len(app_map.flows) * 0.7
    files = suite_of(shop, tmp_path, cover="flows")
    assert [run(file, Phone(shop())) for _, file in files] == [name for name, _ in files]


def test_awkward_copy_stays_text_for_the_executor(tmp_path):
    files = suite_of(awkward, tmp_path)
    assert len(files) == len(awkward().screens)
    assert [run(file, Phone(awkward())) for _, file in files] == [name for name, _ in files]


@pytest.mark.parametrize(
    ("line", "steady"),
    [
        ("Settings", "Settings"),
        ("Inbox (12)", "Inbox"),
        ("已连续签到 3 天", "已连续签到"),
        ("Notes for Green tea", "Notes for"),
        ("Green tea", ""),
        ("12:30", ""),
        ("Updated 3 March", ""),
        ("星期五", ""),
        ("Good morning, Ada", ""),
        ("¥39.90", ""),
    ],
)
def test_a_check_has_no_clock_counter_or_item(line, steady):
    assert steady_part(line, ItemWords(["Green tea"])) == steady


def test_a_numbered_title_is_kept_where_the_number_tells_pages_apart(tmp_path):
    write_page(tmp_path, 1, tree("Rooms", "First", "Second"), [])
    for place, name in enumerate(("First", "Second")):
        write_page(tmp_path, place + 2, tree(f"Room {place + 1}", "Lights"), [step(name, place)])
    plans = Planner(load(tmp_path)).suite("pages").plans
    assert [match.value for plan in plans for match in plan.steps[-1].present] == ["Rooms", "Room 1", "Room 2"]


def test_another_tools_harmful_tap_is_not_repeated(tmp_path):
    write_page(three_pages(tmp_path / "dump"), 4, tree("Gone", "Undo"), [step("Settings", 1), step("Delete all", 1)])
    done = generate(tmp_path / "dump", tmp_path / "suite")
    assert [file.name for file in done.scenarios] == ["p0001_shouye.yaml", "p0002_jiuye.yaml", "p0003_settings.yaml"]
    assert "“Delete all” may do harm" in done.review_notes.read_text("utf-8")


def test_a_dialog_that_another_tool_took_for_the_start_page_is_dismissed(tmp_path):
    consent = xml(window(label("Privacy policy", 820), button("Agree", 1300), box=(60, 800, 1020, 1600)))
    write_page(tmp_path / "dump", 1, consent, [])
    write_page(tmp_path / "dump", 2, tree("Home", "Help"), [{"element": "Agree", "center": [250, 1360]}])
    (file,) = generate(tmp_path / "dump", tmp_path / "suite").scenarios
    steps = yaml.safe_load(file.read_text("utf-8"))["steps"]
    assert (file.name, [s.get("optional", False) for s in steps]) == ("p0002_home.yaml", [False, True])
