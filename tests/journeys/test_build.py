"""`build`, `accept` and `run --update`, as a team uses them over two releases."""

from dataclasses import replace
from pathlib import Path

import pytest

from device.virtual import Button, Field, Phone, Row, Screen, Spec, Text, Ticker
from tests.crawler.crawls import leaves, rows
from tests.executor.play import check, tap, write
from tests.testgen.apps import INPUTS, shop

PACKAGE = "org.example.app"


def app(**changes):
    """Each keyword replaces the row of that name, or with None removes it."""
    names = ["Account", "Battery", "Calendar"]
    menu = [changes.get(row.label, row) for row in rows(names)]
    pages = [Screen("settings", "Settings", [row for row in menu if row]), *leaves([*names, "Weather"])]
    home = Screen("home", "Home", [Row("Settings", "settings"), *changes.get("more", ())])
    return Phone(Spec(PACKAGE, "views", [home, *pages]))


def texts():
    return {file.name: file.read_text("utf-8") for file in Path("suite").glob("*.yaml")}


@pytest.fixture
def built(command):
    assert command(app(), "build", "-p", PACKAGE)[0] == 0
    return texts()


def test_a_built_suite_passes_strictly_with_no_options_and_keeps_no_secret(command):
    inputs = ["--input", "Name=ada", "--input", "Password=open-sesame"]
    status, out = command(Phone(shop()), "build", "-p", shop().package, *inputs, "--may", "change")
    project = Path("tapatlas.toml").read_text("utf-8")
    assert (status, "open-sesame" in project, "may" in project) == (0, False, False)
    assert out.splitlines()[-1] == "Next: tapatlas run"
    status, result = command(Phone(shop()), "run", "--strict", "--json", *inputs[2:])
    assert (status, result["failures"], result["total"]) == (0, 0, len(texts()) - 1)
    assert "Using tapatlas.toml" in command.errors
    assert "Legal" in command(None, "path", "Terms")[1]


def test_each_scenario_behind_a_way_that_fails_gets_another(command):
    def phone():
        home = Screen("home", "Home", [Row("Recent", "settings"), Row("More", "more")])
        more = Screen("more", "More", [Text("The rest of it"), Row("Settings", "settings")])
        settings = Screen("settings", "Settings", rows(["Account", "Battery"]))
        return Phone(Spec(PACKAGE, "views", [home, more, settings, *leaves(["Account", "Battery"])]))

    command(phone(), "crawl", "-p", PACKAGE)
    later = phone()
    later.reroute = lambda _, control: "" if control == "Recent" else None
    _, built = command(later, "build", "-p", PACKAGE, "--json")
    assert (built["tests"], built["skipped"], len(built["mended"])) == (5, {}, 3)


def test_a_new_title_after_the_sign_in_stops_no_other_test_and_can_be_accepted(command):
    def phone(title):
        form = [Field("Name"), Field("Password"), Button("Sign in", "=home", needs=INPUTS)]
        home = Screen("home", title, [Text("Where do you want to go"), *rows(["Account", "Battery"])])
        screens = [Screen("sign in", "Sign in", form), home, *leaves(["Account", "Battery"])]
        return Phone(Spec(PACKAGE, "views", screens, sign_in="sign in", remembers_tab=True))

    inputs = ["--input", "Name=ada", "--input", "Password=open-sesame"]
    command(phone("Main office"), "build", "-p", PACKAGE, *inputs)
    _, result = command(phone("Workspace"), "run", "--json", *inputs)
    assert {run["scenario"]: run["status"] for run in result["runs"]}["Open Battery"] == "ok"
    assert command(phone("Workspace"), "run", "--update", *inputs)[0] == 0
    assert "Workspace" in texts()["sign_in.yaml"]


def test_proving_drops_a_check_that_does_not_hold(command):
    def phone():
        made = app()
        made.app.screens["Battery"].body.append(Ticker("Charging slowly", "Almost full now", "Power saver ready"))
        return made

    assert command(phone(), "build", "-p", PACKAGE)[0] == 0
    assert command(phone(), "run", "--strict")[0] == 0
    assert "The way of the yrettab" in "".join(texts().values())


def test_a_second_build_keeps_names_and_edits_and_adds_the_new_page(command, built):
    edited = next(Path("suite").glob("*battery.yaml"))
    edited.write_text(f"# Ours\n{edited.read_text('utf-8')}", "utf-8")
    status, out = command(app(more=[Row("Weather", "Weather")]), "build")
    (added,) = texts().keys() - built.keys()
    assert (status, added.endswith("_weather.yaml"), texts().keys() > built.keys()) == (0, True, True)
    assert edited.read_text("utf-8").startswith("# Ours\n")
    assert added in out and edited.name in out


def test_one_removed_control_is_one_cause_and_update_writes_only_that(command, built):
    status, result = command(app(Battery=None), "run", "--json")
    assert (status, [(cause["kind"], cause["failed"]) for cause in result["causes"]]) == (1, [("gone", 2)])
    assert command(app(Battery=None), "run", "--update")[0] == 0
    changed = sorted(name.partition("_")[2] for name, text in texts().items() if text != built[name])
    assert changed == ["battery.yaml", "settings.yaml"]
    assert command(app(Battery=None), "run", "--strict")[0] == 0


def test_accept_keeps_the_comments_and_the_order_of_a_file_that_a_person_wrote(command, built):
    own = Path("own.yaml")
    written = """# Why we test this
meta: {name: Battery}
steps:
  - {command: tap, args: {target: {innerText: Settings}}}
  # the second row
  - command: tap
    args:
      target: {innerText: Battery, role: button}  # by its words
"""
    own.write_text(written, "utf-8")
    later = app(Battery=Row("Battery", "Battery", wording="Battery use"))
    assert command(later, "run", own, "--strict")[0] == 1
    status, out = command(None, "accept", "artifacts")
    assert (status, "“Battery” now reads “Battery use”" in out) == (0, True)
    now = own.read_text("utf-8")
    assert [line for line in written.splitlines() if "innerText: Battery" not in line] == [
        line for line in now.splitlines() if "innerText: Battery use" not in line
    ]
    assert "# by its words" in now
    assert command(later, "run", own, "--strict")[0] == 0


@pytest.mark.parametrize(("target", "kind"), [("crash", "crashed"), ("", "no_effect"), ("Calendar", "wrong_page")])
def test_what_broke_is_still_red_after_update(command, built, target, kind):
    status, result = command(app(Battery=Row("Battery", target)), "run", "--update", "--json")
    assert (status, {cause["kind"] for cause in result["causes"]}, texts()) == (1, {kind}, built)
    assert command(None, "accept", "artifacts", "--only", result["causes"][0]["id"])[0] == 2
    assert "the app broke" in command.errors


def test_tags_shards_and_the_last_failures_pick_scenarios(command, built):
    def names(phone, *options):
        return sorted(run["scenario"] for run in command(phone, "run", "--json", *options)[1]["runs"])

    file = next(Path("suite").glob("*account.yaml"))
    file.write_text(file.read_text("utf-8").replace("meta:\n", "meta:\n  tags: [smoke]\n"), "utf-8")
    every = names(app())
    assert names(app(), "--tag", "smoke") == ["Open Account"]
    assert sorted([*names(app(), "--exclude-tag", "smoke"), "Open Account"]) == every
    assert sorted([*names(app(), "--shard", "1/2"), *names(app(), "--shard", "2/2")]) == every
    file.write_text(file.read_text("utf-8").replace("config:\n", "config:\n  skip: It needs a new set-up.\n"), "utf-8")
    names(app(Calendar=Row("Calendar", "")))
    assert names(app(), "--last-failed") == ["Open Calendar"]


def test_a_pass_on_a_retry_is_flaky_in_the_summary_the_report_and_junit(command, built):
    phone = app()
    phone.reroute = lambda _, control: "" if control == "Battery" and phone.launches < 2 else None
    status, out = command(
        phone, "run", *Path("suite").glob("*battery.yaml"), *Path("suite").glob("*home.yaml"), "--retries", "1"
    )
    assert (status, "1 flaky" in out) == (0, True)
    (folder,) = Path("artifacts").glob("suite_*")
    assert "flakyFailure" in (folder / "suite.xml").read_text("utf-8")
    assert "Flaky" in (folder / "report.html").read_text("utf-8")


def test_what_has_committed_is_not_retried(command):
    phone = Phone(Spec(PACKAGE, "views", [Screen("home", "Home", [Row("Delete all", "harm:deleted", toast="Done")])]))
    file = write(Path("delete.json"), [tap("text=Delete all")], [check("visible", "text=Empty")], waitMs=0)
    assert (command(phone, "run", file, "--retries", "2")[0], phone.harm) == (1, ["deleted"])


def test_a_step_runs_another_file_with_variables_after_a_launch_that_clears_data(command):
    phone = Phone(replace(app().app.spec, first_run="hello", screens=[*app().app.spec.screens, HELLO]))
    write(Path("open.json"), [tap("text=Settings"), tap("text={{row}}")])
    steps = [
        {"command": "launch", "args": {"clearData": True}},
        tap("text=OK"),
        {"command": "runFile", "args": {"file": "open.json", "variables": {"row": "Battery"}}},
    ]
    file = write(Path("main.json"), steps, [check("visible", "text=The way of the yrettab")])
    assert [command(phone, "run", file)[0] for _ in range(2)] == [0, 0]


HELLO = Screen("hello", "Welcome", [Text("Glad you came"), Row("OK", "back")], "dialog")


def test_a_swipe_turns_a_page_and_a_selected_tab_may_be_tapped(command):
    pager = ("one", "two")
    slides = [Screen(name, name.title(), [Text(f"Slide {name}")], pager=pager) for name in pager]
    file = write(
        Path("swipe.json"), [{"command": "swipe", "args": {"direction": "left"}}], [check("visible", "text=Slide two")]
    )
    assert command(Phone(Spec(PACKAGE, "views", slides)), "run", file)[0] == 0
    file = write(Path("tab.json"), [tap("text=Agree"), tap("text=Shop")], [check("enabled", "text=Me")])
    assert command(Phone(shop()), "run", file, "-p", shop().package)[0] == 0
