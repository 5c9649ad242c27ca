"""Forms, signing in, and secrets."""

import math

import pytest

import converter
from crawler.crawl import Hooks
from device.virtual import Button, Field, Gap, Row, Screen, Text, Timing
from schemas.errors import InputError, TapatlasError
from tests.crawler.crawls import crawled, phone_with

ACCOUNT = {"Email": "sam@example.org", "Password": "p<a>ss&wörd-1"}


def walled(toolkit="views", password=None):
    return phone_with(
        Screen("home", "Home", [Row("Orders", "login:orders"), Row("Wallet", "login:wallet"), Row("Help", "help")]),
        Screen(
            "sign in",
            "Welcome",
            [
                Field("Email"),
                password or Field("Password"),
                Button("Log in", "back", needs=ACCOUNT),
                Row("Forgot password?", "forgot"),
                Row("Sign up", "register"),
            ],
        ),
        Screen(
            "register",
            "Sign up",
            [Field("Email"), Field("Password"), Button("Sign up", "harm:registered"), Row("Log in", "back")],
        ),
        Screen("orders", "Orders", [Text("Hello"), Row("Invoice", "invoice")]),
        *(Screen(name, name.title(), [Text(name)]) for name in ("wallet", "help", "forgot", "invoice")),
        sign_in="sign in",
        inputs=ACCOUNT,
        toolkit=toolkit,
    )


def saved_text(dump):
    return "".join(path.read_text("utf-8") for path in dump.rglob("*") if path.is_file() and path.suffix != ".png")


@pytest.mark.parametrize("toolkit", ["views", "compose", "flutter"])
def test_signing_in_comes_after_the_forms_links_and_reopens_what_led_to_it(tmp_path, toolkit):
    run = crawled(walled(toolkit), tmp_path, inputs=ACCOUNT)
    assert run.screens == ["forgot", "help", "home", "invoice", "orders", "register", "sign in", "wallet"]
    assert run.path_to("invoice") == ["Orders", "Invoice"]
    assert run.phone.harm == []
    assert run.phone.taps.count(("sign in", "Log in")) == 1
    assert ("register", "Password") not in run.phone.taps


def behind_a_form(title, button, *links):
    form = [Field("Email"), Field("Password"), Button(button, "back", needs=ACCOUNT), *map(Row, links)]
    return phone_with(
        Screen("home", "Home", [Row("Vault", "login:vault")]),
        Screen("form", title, form),
        Screen("vault", "Vault", [Text("Empty")]),
        sign_in="form",
        inputs=ACCOUNT,
    )


@pytest.mark.parametrize(
    "form", [("Confirm it's you", "Continue"), ("身份验证", "验证"), ("Safe", "Unlock"), ("Hello", "Next", "Sign up")]
)
def test_a_sign_in_need_not_call_itself_one(tmp_path, form):
    assert "vault" in crawled(behind_a_form(*form), tmp_path, inputs=ACCOUNT).screens


@pytest.mark.parametrize("links", [(), ("Sign up with Apple",), ("Register", "Log in")])
def test_a_form_that_might_register_gets_no_secret_and_the_gap_says_why(tmp_path, links):
    run = crawled(behind_a_form("Get started", "Continue", *links), tmp_path, inputs=ACCOUNT)
    assert "vault" not in run.screens
    assert [gap["label"] for gap in run.gaps("input_required") if "--setup" in gap["reason"]] == ["Password"]


@pytest.mark.parametrize("button", ["登录", "同意协议并登录"])
def test_a_fixed_code_signs_in_and_reopens_what_led_to_the_form(tmp_path, button):
    account = {"手机号": "13100000000", "验证码": "246810"}
    phone = phone_with(
        Screen("home", "首页", [Row("钱包", "login:wallet")]),
        Screen("form", "验证手机号", [*map(Field, account), Button(button, "back", needs=account)]),
        Screen("wallet", "钱包", [Text("余额")]),
        sign_in="form",
        inputs=account,
    )
    assert crawled(phone, tmp_path, inputs=account).screens == ["form", "home", "wallet"]
    assert [flow.label for flow in converter.load(tmp_path).flows if flow.signs_in] == [button]


def test_without_a_value_a_field_is_a_gap_and_a_later_input_reopens_only_that(tmp_path):
    phone = walled()
    first = crawled(phone, tmp_path)
    assert {"Email", "Password", "Log in"} <= set(first.skipped("input_required"))
    assert ("sign in", "Log in") not in phone.taps
    phone.taps.clear()
    second = crawled(phone, tmp_path, inputs=ACCOUNT)
    assert "invoice" in second.screens
    assert not {"Help", "Forgot password?", "Sign up"} & set(second.tapped)


def test_a_secret_is_in_no_file_and_its_eye_is_left_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", ACCOUNT["Password"])
    phone = walled(password=Field("Password", reveal="Show password"))
    phone.app.screens["orders"].body.append(Text(f"Your password is {ACCOUNT['Password']}"))
    run = crawled(phone, tmp_path, inputs=ACCOUNT | {"Password": "env:SHOP_PASSWORD"})
    assert "Show password" not in run.tapped
    assert "Your password is ••••••" in saved_text(tmp_path)
    assert "wörd" not in saved_text(tmp_path)
    assert "w\\u00f6rd" not in saved_text(tmp_path)


def test_a_missing_variable_is_refused(tmp_path):
    with pytest.raises(InputError, match="NO_SUCH_VARIABLE"):
        crawled(walled(), tmp_path, inputs={"Password": "env:NO_SUCH_VARIABLE"})


def test_a_wrong_password_is_not_tried_over_and_over(tmp_path):
    run = crawled(walled(), tmp_path, inputs=ACCOUNT | {"Password": "wrong-one"})
    assert 1 <= run.phone.taps.count(("sign in", "Log in")) <= 2
    assert run.gaps("sign_in_failed")
    assert not run.stats.complete


def test_a_sign_in_made_by_hand_is_kept(tmp_path):
    phone = walled()
    phone.app.saved.signed_in = True
    assert "invoice" in crawled(phone, tmp_path).screens


def script(runs, signs_in=True, fails=False):
    def run(session):
        def control(label):
            return next(c for c in session.snapshot.screen.controls if c.label == label)

        runs.append(session.tap(control("Orders").point))
        for label, value in ACCOUNT.items() if signs_in else ():
            session.type_into(control(label), value)
        session.tap(control("Log in").point)
        if fails:
            raise TapatlasError("Step s1 failed.", "Mend it.")

    return Hooks(setup=run)


@pytest.mark.parametrize("fails", [False, True])
def test_a_scripted_sign_in_and_the_sign_in_pages_links_are_both_crawled(tmp_path, fails):
    runs = []
    assert {"forgot", "invoice", "wallet"} <= set(crawled(walled(), tmp_path, script(runs, fails=fails)).screens)
    assert len(runs) == 1


def test_a_script_that_fails_to_sign_in_is_an_error_and_the_dump_is_kept(tmp_path):
    with pytest.raises(TapatlasError, match="Step s1 failed"):
        crawled(walled(), tmp_path, script([], signs_in=False, fails=True))
    assert '"terminated_by": "error"' in (tmp_path / "crawl_stats.json").read_text("utf-8")


@pytest.mark.parametrize("keyboard", [0, 0.3, 1.0, math.inf])
def test_a_form_is_sent_whenever_the_keyboard_comes(tmp_path, keyboard):
    phone = phone_with(
        Screen("home", "Home", [Row("Find", "form")]),
        Screen("form", "Find", [Field("City"), Gap(1300), Button("Go", "results", needs={"City": "Oulu"})]),
        Screen("results", "Results", [Row("Map", "map")]),
        Screen("map", "Map"),
    )
    phone.timing = Timing(keyboard=keyboard)
    run = crawled(phone, tmp_path, inputs={"city": "Oulu", "Town": "unused"})
    assert run.path_to("map") == ["Find", "Go", "Map"]
    assert phone.log.calls["keyboard hits"] == 0
    assert run.stats.unused_inputs == ["Town"]


def test_enter_is_pressed_in_a_search_box_but_not_in_a_message_box(tmp_path):
    phone = phone_with(
        Screen("home", "Home", [Field("Search", enter="results"), Row("Chat", "chat")]),
        Screen("chat", "Chat", [Field("Message", enter="harm:sent"), Button("Send", "harm:sent")]),
        Screen("results", "Results", [Row("Map", "map")]),
        Screen("map", "Map"),
    )
    run = crawled(phone, tmp_path, inputs={"Search": "tea", "Message": "hello"})
    assert run.screens == ["chat", "home", "map", "results"]
    assert phone.harm == []


def test_a_forms_button_may_stand_above_its_field(tmp_path):
    form = Screen("form", "Find", [Button("Show", "results", needs={"City": "*"}), Field("City")])
    assert (
        "results" in crawled(phone_with(form, Screen("results", "Results")), tmp_path, inputs={"City": "Oulu"}).screens
    )


def test_a_field_that_ignores_input_is_a_gap(tmp_path):
    run = crawled(
        phone_with(Screen("home", "Home", [Field("Code", deaf=True), Button("Go")])), tmp_path, inputs={"Code": "1"}
    )
    assert [gap["reason"] for gap in run.gaps("input_required")] == [
        "the field did not take the value of the input 'Code'"
    ]


@pytest.mark.parametrize(
    ("title", "button", "link", "signs_in"),
    [
        ("欢迎回来", "进入", "社区公约", True),
        ("Unlock Pocket", "Continue", "Help", True),
        ("Acme", "Enter", "Forgot password?", True),
        ("Acme", "Get started", "Log in", False),
        ("Acme", "Create account", "Log in", False),
        ("Confirm it is you", "Proceed", "Help", False),
    ],
)
def test_a_secret_goes_only_into_a_form_that_signs_in(tmp_path, title, button, link, signs_in):
    form = Screen("form", title, [Field("Email"), Field("Password"), Button(button, "in", needs=ACCOUNT), Row(link)])
    run = crawled(phone_with(form, Screen("in", "Inside")), tmp_path, inputs=ACCOUNT)
    assert ("in" in run.screens, "Password" in run.phone.app.saved.values) == (signs_in, signs_in)
