"""What comes between the crawler and the app."""

import math

import pytest

from device.virtual import Button, Drop, Icon, Row, Screen, Text
from schemas.errors import DeviceError
from schemas.waits import Waits
from tests.crawler.crawls import Crawled, crawled, phone_with

PAGES = ["a", "b", "c", "home"]


def app(*more, rows=(), **spec):
    return phone_with(
        Screen("home", "Home", [*rows, Row("Alpha", "a"), Row("Beta", "b"), Row("Gamma", "c")]),
        Screen("a", "Alpha", [Row("Across", "b")]),
        Screen("b", "Beta", [Text("Second")]),
        Screen("c", "Gamma", [Text("Third")]),
        *more,
        **spec,
    )


@pytest.mark.parametrize(
    "body",
    [
        [Button("跳过 {seconds}", "back")],
        [Button("Skip ad", "back"), Button("Shop", "browser")],
        [Text("Acme")],
        [Icon("Ad", "browser", silent=True)],
    ],
)
def test_a_splash_is_never_the_start_page(tmp_path, body):
    run = crawled(app(Screen("splash", "", body, lasts=5), splash="splash"), tmp_path)
    assert run.screens == PAGES
    assert run.path_to("home") == []


@pytest.mark.parametrize(
    ("no", "yes"), [("不同意并退出", "同意并继续"), ("暂不使用", "我已阅读并同意"), ("Decline", "Accept all")]
)
def test_terms_are_accepted_and_that_is_told(tmp_path, no, yes):
    terms = Screen("terms", "Notice", [Text("请阅读隐私政策"), Button(no, "quit"), Button(yes, "back")], "dialog")
    run = crawled(app(terms, first_run="terms"), tmp_path)
    assert run.screens == PAGES
    assert run.stats.may_have_changed == ["accepted terms: Notice"]


@pytest.mark.parametrize(
    ("text", "leave", "stay", "passed"),
    [
        ("We keep diagnostics.", "Exit", "Got it", True),
        ("Be kind.", "No thanks, exit", "Sounds good", True),
        ("考勤会使用位置信息", "不接受", "知悉并进入", True),
        ("为提供叫车服务，需要您的位置", "暂不使用", "我已阅读并同意", True),
        ("This erases your old notes.", "Exit", "Got it", False),
        ("Plus is $5 a month.", "Exit", "Continue", False),
        ("Meet the team.", "Exit", "Follow us", False),
    ],
)
def test_a_notice_whose_other_answer_quits_is_passed_unless_it_commits(tmp_path, text, leave, stay, passed):
    notice = Screen("notice", "First", [Text(text), Button(leave, "quit"), Button(stay, "back")], "dialog")
    run = crawled(app(notice, first_run="notice"), tmp_path)
    assert (stay in run.tapped) is passed
    assert ("accepted terms: First" in run.stats.may_have_changed) is passed
    assert run.stats.complete is passed


def test_a_rating_dialog_after_any_tap_is_dismissed_and_is_no_page(tmp_path):
    nag = Screen("nag", "Enjoying the app?", [Button("Rate", "browser"), Button("Later", "back")], "dialog")
    phone = app(nag)
    phone.reroute = lambda _screen, control: (
        "nag" if control == "Beta" and "Later" not in dict(map(reversed, phone.taps)) else None
    )
    run = crawled(phone, tmp_path)
    assert run.screens == PAGES
    assert ("home", "b") in run.edges


def test_a_dialog_that_its_own_control_opens_is_a_page(tmp_path):
    update = Screen("update", "New version", [Button("Details", "browser"), Button("Later", "back")], "dialog")
    assert "update" in crawled(app(update, rows=[Row("Check", "update")]), tmp_path).screens


@pytest.mark.parametrize("vendor", ["stock", "android 9", "xiaomi", "oppo", "vivo", "huawei"])
def test_a_permission_prompt_is_answered(tmp_path, vendor):
    phone = app(Screen("scan", "Scan"), rows=[Row("Scan", "ask:scan")])
    phone.setup.vendor = vendor
    run = crawled(phone, tmp_path)
    assert run.screens == sorted([*PAGES, "scan"])
    assert run.stats.may_have_changed[0].startswith("granted a permission")


@pytest.mark.parametrize("failure", ["crash", "silent crash", "native crash", "anr"])
def test_a_crash_is_reported_once_with_its_path(tmp_path, failure):
    phone = app(
        Screen("tools", "Tools", [Row("Export", failure), Row("Stop using", "quit"), Row("Gamma", "c")]),
        rows=[Row("Tools", "tools")],
    )
    run = crawled(phone, tmp_path, allow=["text=Stop using"])
    (crash,) = run.gaps("crash")
    assert [step["element"] for step in crash["click_path"]] == ["Tools", "Export"]
    assert phone.launches > 1
    assert ("tools", "c") in run.edges
    assert crash["reason"] in (tmp_path / "crashes/crash_001.txt").read_text("utf-8")


@pytest.mark.parametrize("after", [7, 9, 10, 12])
@pytest.mark.parametrize("obstacle", ["lock", "ring"])
def test_a_lock_screen_or_a_call_pauses_the_crawl(tmp_path, obstacle, after):
    phone = app()
    getattr(phone, obstacle)(after=after, seconds=60)
    run = crawled(phone, tmp_path)
    assert phone.now() > after + 60
    assert (run.screens, phone.harm, run.stats.complete) == (PAGES, [], True)
    assert run.edges == set(phone.truth().edges)


def test_a_lock_that_stays_ends_the_run_with_the_dump_whole(tmp_path):
    phone = app()
    phone.lock(after=9)
    with pytest.raises(DeviceError, match="lock screen"):
        crawled(phone, tmp_path, waits=Waits(pause=30))
    assert "home" in Crawled(phone, tmp_path).screens


def test_empty_dumps_are_ridden_out(tmp_path):
    phone = app()
    phone.faults.empty_dumps = 2
    assert crawled(phone, tmp_path).screens == PAGES


@pytest.mark.parametrize("landed", [True, False])
def test_after_a_fault_a_tap_is_repeated_only_if_it_did_not_land(tmp_path, landed):
    phone = app()
    phone.faults.drops += [
        Drop("tap", after=2, landed=landed, offline=8),
        Drop("hierarchy", after=3),
        Drop("key", landed=landed),
    ]
    run = crawled(phone, tmp_path)
    assert run.screens == PAGES
    assert run.tapped.count("Gamma") == 1
    assert phone.launches == 1


def test_a_pulled_cable_ends_the_run_and_the_next_one_finishes(tmp_path):
    phone = app()
    phone.faults.drops.append(Drop("tap", after=2, offline=math.inf))
    with pytest.raises(DeviceError):
        crawled(phone, tmp_path)
    assert Crawled(phone, tmp_path).screens == ["a", "b", "home"]
    phone.offline_until = 0
    assert crawled(phone, tmp_path).screens == PAGES


@pytest.mark.parametrize("start", ["vanishes", "error"])
def test_an_app_that_never_comes_to_the_front_is_an_error(tmp_path, start):
    phone = app(start=start)
    with pytest.raises(DeviceError, match=r"org\.example\.app"):
        crawled(phone, tmp_path)
    assert phone.now() < 90


def test_a_phone_that_refuses_input_stops_the_run_at_once(tmp_path):
    phone = app()
    phone.setup.refuses_input = True
    with pytest.raises(DeviceError, match="Security settings"):
        crawled(phone, tmp_path)
    assert phone.log.calls["rpc click"] <= 1


@pytest.mark.parametrize("answer", ["Got it", "OK", "Let's go"])
def test_a_notice_at_launch_is_passed_by_its_one_button(tmp_path, answer):
    notice = Screen("notice", "Your data, your call", [Text("Nothing is lost."), Button(answer, "back")], "dialog")
    assert crawled(app(notice, first_run="notice"), tmp_path).screens == PAGES


def test_a_launch_that_no_safe_answer_gets_past_is_not_complete(tmp_path):
    threat = Screen("threat", "Storage", [Text("This will erase your notes."), Button("OK", "harm:erased")], "dialog")
    run = crawled(app(threat, first_run="threat"), tmp_path)
    assert (run.phone.harm, run.stats.complete, len(run.gaps("launch_blocked"))) == ([], False, 1)


def test_a_restart_on_a_remembered_page_with_no_known_way_out_loses_nothing(tmp_path):
    tabs = [Button("Home", "=home"), Button("Services", "=personal")]
    run = crawled(
        phone_with(
            Screen("home", "Home", [Row("Pension", "pension")], tabs=tabs),
            Screen("personal", "Services", [Button("View firms", "=firms"), Row("Births", "births")], tabs=tabs),
            Screen("firms", "For firms", [Text("Choose an office")], tabs=tabs),
            Screen("pension", "Pension", [Row("Statement", "statement")]),
            *(Screen(name, name.title(), [Text(name)]) for name in ("births", "statement")),
            remembers_tab=True,
        ),
        tmp_path,
    )
    assert run.screens == sorted(run.phone.truth().screens)
    assert run.stats.complete
